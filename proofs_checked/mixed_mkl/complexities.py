"""Section 3: the Rademacher complexity of the multi-kernel class (Lemmas 8, 11 and 14, and (87) to (94))."""

from typing import Any

from sympy import Abs, Eq, Rational, Sum, ceiling, exp, log, oo, sqrt, symbols

from derivations.lemmas import *
from derivations.lemmas import words as w
from proofs_checked.mixed_mkl.hilbert import (
    BOUNDED,
    IN_BALL,
    A,
    ball,
    diagonal,
    gram,
    in_family,
    inner_product,
    kappa,
    kernel,
    kernel_at,
    members,
    off_diagonal,
    own_kernel,
    point,
    root_mean,
    signed_sum,
)
from proofs_checked.mixed_mkl.notation import *

q, C, dimension = symbols("q"), Opaque("C"), w.pseudo_dimension(K)
eta_0, independent_ = Rational(23, 22), w.independent_states(law)
CONVEX = [w.lq_combinations(K, m, 1), BOUNDED, m > 1, B > 0]
POWERS = [w.lq_combinations(K, m, q), BOUNDED, m > 1, B > 0, q >= 1, r >= 1, Eq(1 / q + 1 / r, 1)]
FINITE_DIMENSION = w.finite_pseudo_dimension(K)
empirical = w.empirical_rademacher(ball, Z, n)


# Each bound on the complexity is one of these, divided by √n.
def for_kernels(scale: Any) -> Any:
    return 2 * B * scale + 8 * B * scale * sqrt(log(2 * (m + 1) / alpha) / 2)


def for_powers(scale: Any) -> Any:
    return B * scale * sqrt(eta_0 * r * m ** (1 / r))


def for_convex(scale: Any) -> Any:
    return B * scale * sqrt(eta_0 * exp(1) * ceiling(log(m)))


def chaos_bound(scale: Any = kappa, pairs: Any = dimension, constant: Any = C) -> Any:
    return constant * (1 + scale) ** 2 * pairs * log(2 * exp(1) * n**2)


lemma_14 = Citation(
    "lemma-14",
    title="The Rademacher complexity of L_q combinations of kernels",
    source="Cortes, Mohri and Rostamizadeh 2010, Theorem 4 (the paper's [7])",
    given=[*POWERS, n >= 1],
    shows=empirical <= for_powers(kappa) / sqrt(n),
    eq=62,
    bound=(for_powers(scale) / sqrt(n), [scale >= 0]),
)
lemma_14_convex = Citation(
    "lemma-14-convex",
    title="The Rademacher complexity of convex combinations of kernels",
    source="Cortes, Mohri and Rostamizadeh 2010, Theorem 2 (the paper's [7])",
    given=[*CONVEX, n >= 1],
    shows=empirical <= for_convex(kappa) / sqrt(n),
    eq=63,
    bound=(for_convex(scale) / sqrt(n), [scale >= 0]),
)

lemma_8 = proof = Lemma(
    "lemma-8",
    title="The Rademacher complexity of the multi-kernel class",
    given=[*CONVEX, n >= 1, alpha > 0, alpha < 1],
    shows=empirical <= for_kernels(kappa) / sqrt(n),
    eq=44,
    note="The paper takes this from its [8] and [4], with probability 1 − α/2. By (63) it holds for every sample.",
    bound=(for_kernels(scale) / sqrt(n), [scale >= 0]),
)
weaker = proof.step(
    sqrt(eta_0 * exp(1) * ceiling(log(m))) <= 8 * sqrt(log(2 * (m + 1) / alpha) / 2),
    given=[m >= 2, alpha > 0, alpha < 1],
    by=[have(ceiling(log(m)) <= 2 * log(2 * (m + 1) / alpha))],
    alone=True,
)
signs = proof.step(kappa >= 0, by=diagonal)
scaled = proof.step(for_convex(kappa) <= for_kernels(kappa), by=[weaker, signs])
proof.qed(by=[scaled, lemma_14_convex])

definition_10 = Definition(
    "definition-10",
    title="The pseudo-dimension of a family of kernels",
    eq=[56, 57],
    note="(57), on Gaussian kernels, is quoted from the paper's [18] as an example. Nothing uses it.",
)
lemma_11 = Citation(
    "lemma-11",
    title="The Rademacher chaos complexity",
    source="Ying and Campbell 2009, Theorem 6 (the paper's [23])",
    given=[BOUNDED, FINITE_DIMENSION, n >= 1],
    shows=[C >= 0, dimension >= 0, w.one_sided_chaos(K, Z, n) <= chaos_bound()],
    eq=[58, 59],
    uses=definition_10,
    note="C is universal. (59) is read with a supremum, and as printed without bars.",
    bound=(chaos_bound(scale, pairs, universal), [scale >= 0, pairs >= 0, universal >= 0]),
)

sign = w.sign
pairs_above = Let(
    "pairs", Sum(Sum(sign(i) * sign(j) * kernel_at(kernel, Z[i], Z[j]), (i, 1, j - 1)), (j, 1, n)), of=kernel
)
chaos = Let("chaos", Sup(pairs_above(kernel), kernel, where=in_family(kernel, K)))
chaos_value = Citation(
    "meaning-of-chaos",
    source=f"{DEFINED}, (59), averaged over the sample",
    given=[BOUNDED, n >= 1],
    shows=Eq(E(chaos), n * E(w.one_sided_chaos(K, Z, n))),
)
sign_value = Citation("meaning-of-sign", source=DEFINED, shows=ForAll(i, Eq(sign(i) ** 2, 1)))
empirical_mean = Citation(
    "meaning-of-empirical-rademacher",
    source=f"{DEFINED}: (20) is its average over the sample",
    given=[within(F, -M, M), n >= 1],
    shows=Eq(w.iid_rademacher(F, law, n), E(w.empirical_rademacher(F, independent_, n))),
)
rademacher_least = Citation(
    "meaning-of-rademacher",
    source=f"{DEFINED}, (20): a supremum is the least upper bound",
    given=[
        n >= 1,
        U >= 0,
        E(U) < oo,
        ForAll(f, Abs(Sum(sign(i) * f(independent_[i]), samples)) <= n * U, where=MEMBER),
    ],
    shows=w.iid_rademacher(F, law, n) <= E(U),
)

form = Let("form", 2 * chaos + n * kappa**2)
signed_kernels = proof = Lemma(
    "kernel-ball-chaos",
    title="(86) to (90), corrected: signed sums are bounded by the chaos, counted twice",
    given=[B > 0, BOUNDED, n >= 1],
    shows=[form >= 0, ForAll(f, Abs(Sum(sign(i) * f(Z[i]), samples)) <= B * sqrt(form), where=IN_BALL)],
)
own_form = gram(own_kernel, Z, sign)
bounded = proof.use(signed_sum({a[i]: sign(i), point(i): Z[i]}), given=IN_BALL)
symmetric = proof.step(Eq(kernel_at(kernel, x, x2), kernel_at(kernel, x2, x)), by=inner_product)
product_ = Let("product", sign(i) * sign(j) * kernel_at(own_kernel, Z[i], Z[j]), of=[i, j])
swapped = proof.step(Eq(product_(i, j), product_(j, i)), by=symmetric({kernel: own_kernel, x: Z[i], x2: Z[j]}))
split = proof.use(off_diagonal({A(i, j): product_(i, j)}), by=swapped)
family = proof.step(in_family(own_kernel, K), given=IN_BALL, by=members)
one = proof.step(product_(j, j) <= kappa**2, given=IN_BALL, by=[family, diagonal, sign_value])
trace = proof.step(
    Sum(product_(j, j), (j, 1, n)) <= n * kappa**2,
    given=IN_BALL,
    by=[one, termwise(product_(j, j), kappa**2, (j, 1, n))],
)
exists = proof.step(chaos < oo, by=chaos_value)
largest = proof.step(
    pairs_above(own_kernel) <= chaos, given=IN_BALL, by=[exists, family, rule("extremum_bounds", chaos), at(own_kernel)]
)
below = proof.step((own_form >= 0) & (own_form <= form), given=IN_BALL, by=[exists, bounded, split, trace, largest])
zero = proof.step(w.member(w.constant(0), ball), by=members)
positive = proof.step(form >= 0, by=[exists, zero, below(f=w.constant(0))])
each = proof.step(Abs(Sum(sign(i) * f(Z[i]), samples)) <= B * sqrt(form), given=IN_BALL, by=[positive, bounded, below])
proof.qed(by=[positive, each])


def for_dimension(scale: Any, *others: Any) -> Any:
    return B * (sqrt(2 * chaos_bound(scale, *others)) + scale)


by_dimension = proof = Lemma(
    "kernel-ball-dimension",
    title="(94), corrected: the Rademacher complexity by the pseudo-dimension",
    given=[B > 0, BOUNDED, FINITE_DIMENSION, n >= 1],
    shows=w.iid_rademacher(ball, law, n) <= for_dimension(kappa) / sqrt(n),
)
at_random = Sup(pairs_above.args[1].subs(Z, independent_), kernel, where=in_family(kernel, K))
random_form = 2 * at_random + n * kappa**2
cited, defined = proof.use(lemma_11(Z=independent_)), proof.use(chaos_value(Z=independent_))
signs = proof.step([C >= 0, dimension >= 0, kappa >= 0], by=[cited, diagonal])
averaged = proof.step(E(w.one_sided_chaos(K, independent_, n)) <= chaos_bound(), by=[defined, cited])
linear = proof.step(
    Eq(E(random_form), 2 * E(at_random) + n * kappa**2),
    by=[defined, rule("mean_linear", 2, at_random, 1, n * kappa**2)],
)
scaled = proof.step(2 * u + n * kappa**2 <= n * (2 * c + kappa**2), given=[n >= 1, Eq(u, n * v), v <= c], alone=True)
in_chaos = scaled(u=E(at_random), v=E(w.one_sided_chaos(K, independent_, n)), c=chaos_bound())
mean = proof.step(E(random_form) <= n * (2 * chaos_bound() + kappa**2), by=[defined, averaged, linear, in_chaos])
sums = proof.use(signed_kernels(Z=independent_))
concave = proof.use(root_mean({U: random_form}), by=[sums, mean])
smallest = proof.use(rademacher_least({U: B / n * sqrt(random_form)}, F=ball), by=[sums, concave])
roots = proof.step(
    B / n * sqrt(u) <= B * (sqrt(2 * c) + v) / sqrt(n),
    given=[B > 0, n >= 1, u >= 0, c >= 0, v >= 0, u <= n * (2 * c + v**2)],
    alone=True,
)
(
    proof.chain(w.iid_rademacher(ball, law, n))
    .le(B / n * E(sqrt(random_form)), by=[concave, smallest])
    .le(B / n * sqrt(E(random_form)), by=concave)
    .le(for_dimension(kappa) / sqrt(n), by=[concave, mean, signs, roots(u=E(random_form), c=chaos_bound(), v=kappa)])
)
