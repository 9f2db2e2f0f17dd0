"""Section 2.2.1 and Appendix B: what the inner product gives for the class (1), in (46) to (50) and (83) to (89)."""

from typing import Any

from sympy import Abs, Eq, Function, Sum, oo, sqrt

from derivations.lemmas import *
from derivations.lemmas import words as w
from proofs_checked.mixed_mkl.notation import *

# The reproducing spaces are taken inside one Hilbert space, such as their direct sum.
Hilbert, Reproducing = Space("vector"), Space("reproducing kernel")
first, second, combined = Hilbert.elements("v_1 v_2 combined")
kernel, point = Reproducing.element("kernel"), w.State.function("x_")
inner, feature = Opaque("inner"), Hilbert.function("Phi", opaque=True)
in_family = Predicate("in_family", opaque=True)
ball = w.kernel_ball(K, B)
own_kernel = Reproducing.function("kernel_of", opaque=True)(f, K, B)
weights = Hilbert.function("weights_of", opaque=True)(f, K, B)
kappa, BOUNDED = w.kappa(K), w.bounded_kernels(K)
IN_BALL = w.member(f, ball)
kernel_at = Let("K_", inner(feature(kernel, x), feature(kernel, x2)), of=[kernel, x, x2])

definition_kernels = Definition(
    "definition-kernels", title="Reproducing kernels, and the multi-kernel class", eq=[1, 2, 16, 17]
)
inner_product = Citation(
    "meaning-of-inner-product",
    source=f"{DEFINED}: it is symmetric and positive",
    shows=[
        ForAll([first, second], Eq(inner(first, second), inner(second, first))),
        ForAll(first, inner(first, first) >= 0),
    ],
)
linearity = Citation(
    "meaning-of-linear-combination",
    source=f"{DEFINED}: an inner product is linear",
    shows=Exists(
        combined,
        ForAll(first, Eq(inner(first, combined), Sum(a[i] * inner(first, feature(kernel, point(i))), samples))),
    ),
)
schwarz = Citation(
    "hilbert-cauchy-schwarz",
    source="The Cauchy–Schwarz inequality, as in Rudin 1987, Real and Complex Analysis, Theorem 4.2",
    shows=inner(first, second) ** 2 <= inner(first, first) * inner(second, second),
)
members = Citation(
    "meaning-of-kernel-ball",
    source=f"{DEFINED}, (1)",
    given=B > 0,
    shows=[
        w.member(w.constant(0), ball),
        ForAll(f, in_family(own_kernel, K) & (inner(weights, weights) <= B**2), where=IN_BALL),
        ForAll(f, ForAll(x, Eq(f(x), inner(weights, feature(own_kernel, x)))), where=IN_BALL),
    ],
    uses=definition_kernels,
)
diagonal = Citation(
    "meaning-of-kappa",
    source=f"{DEFINED}: the supremum of √K(x, x)",
    given=BOUNDED,
    shows=[kappa >= 0, ForAll(kernel, ForAll(x, kernel_at(kernel, x, x) <= kappa**2), where=in_family(kernel, K))],
)


def norm(vector: Any) -> Any:
    return sqrt(inner(vector, vector))


uniformly_bounded = proof = Lemma(
    "kernel-ball-bounded",
    title="The multi-kernel class is bounded by Bκ",
    given=[B > 0, BOUNDED],
    shows=within(ball, -B * kappa, B * kappa),
    eq=50,
)
member, at_x = proof.use(members), feature(own_kernel, x)
positive = proof.step(inner(first, first) >= 0, by=inner_product)
both = [positive({first: weights}), positive({first: at_x})]
chain = (
    proof.chain(Abs(f(x)), given=IN_BALL)
    .eq(Abs(inner(weights, at_x)), by=member, eq=46)
    .le(norm(weights) * norm(at_x), by=[*both, schwarz({first: weights, second: at_x})], eq=47)
    .eq(norm(weights) * sqrt(kernel_at(own_kernel, x, x)), by=both, eq=48)
    .le(B * kappa, by=[*both, member, diagonal], eq=49)
)


def gram(of: Any, sample: Any = point, sizes: Any = a) -> Any:
    """Σ a_i a_j K(x_i, x_j)"""
    return Sum(Sum(sizes[i] * sizes[j] * kernel_at(of, sample(i), sample(j)), samples), (j, 1, n))


signed_sum = proof = Lemma(
    "kernel-ball-sums",
    title="A weighted sum of values of f is at most B times the root of a Gram form",
    given=[B > 0, IN_BALL],
    shows=Abs(Sum(a[i] * f(point(i)), samples)) <= B * sqrt(gram(own_kernel)),
)
member, features = proof.use(members), Hilbert.element("features")
linear = proof.choose(
    features,
    ForAll(first, Eq(inner(first, features), Sum(a[i] * inner(first, feature(own_kernel, point(i))), samples))),
    by=linearity(kernel=own_kernel),
)
positive = proof.step(inner(first, first) >= 0, by=inner_product)
both = [positive({first: weights}), positive({first: features})]
turned = proof.step(Eq(inner(first, second), inner(second, first)), by=inner_product)
at_j = feature(own_kernel, point(j))
along = proof.step(Eq(inner(first, features), Sum(a[j] * inner(first, at_j), (j, 1, n))), by=linear)
row = (
    proof.chain(inner(features, at_j))
    .eq(inner(at_j, features), by=turned)
    .eq(Sum(a[i] * inner(at_j, feature(own_kernel, point(i))), samples), by=linear)
    .eq(Sum(a[i] * kernel_at(own_kernel, point(i), point(j)), samples), by=turned)
)
square = (
    proof.chain(inner(features, features))
    .eq(Sum(a[j] * inner(features, at_j), (j, 1, n)), by=along)
    .eq(gram(own_kernel), by=row)
)
value_ = proof.step(Eq(f(x), inner(weights, feature(own_kernel, x))), by=member)
paired = proof.step(
    Eq(Sum(a[i] * f(point(i)), samples), inner(weights, features)), by=[value_, along({first: weights})]
)
(
    proof.chain(Abs(Sum(a[i] * f(point(i)), samples)))
    .eq(Abs(inner(weights, features)), by=paired, eq=83)
    .le(norm(weights) * norm(features), by=[*both, schwarz({first: weights, second: features})], eq=84)
    .le(B * norm(features), by=[*both, member], eq=85)
    .le(B * sqrt(gram(own_kernel)), by=[*both, square], eq=86)
)

A = Function("A")
off_diagonal = proof = Lemma(
    "symmetric-double-sum",
    title="A symmetric double sum is its diagonal and twice what lies above",
    given=[n >= 0, ForAll([i, j], Eq(A(i, j), A(j, i)))],
    shows=Eq(
        Sum(Sum(A(i, j), samples), (j, 1, n)), 2 * Sum(Sum(A(i, j), (i, 1, j - 1)), (j, 1, n)) + Sum(A(j, j), (j, 1, n))
    ),
)
corner = Let("corner", Sum(Sum(A(i, j), (i, 1, k)), (j, 1, k)), of=k)
edge = 2 * Sum(A(i, j), (i, 1, j - 1)) + A(j, j)
mirrored = proof.step(Eq(Sum(A(k, i), (i, 1, k - 1)), Sum(A(i, k), (i, 1, k - 1))))
column = proof.step(Eq(Sum(A(i, j), (i, 1, k)), Sum(A(i, j), (i, 1, k - 1)) + A(k, j)), given=k >= 1, alone=True)
earlier = proof.step(
    Eq(Sum(Sum(A(i, j), (i, 1, k)), (j, 1, k - 1)), Sum(Sum(A(i, j), (i, 1, k - 1)) + A(k, j), (j, 1, k - 1))),
    given=k >= 1,
    by=column,
    alone=True,
)
grown = proof.step(
    Eq(corner(k) - corner(k - 1), 2 * Sum(A(i, k), (i, 1, k - 1)) + A(k, k)),
    given=k >= 1,
    by=[mirrored, earlier, column(j=k), rule("fold_split", corner(k), k - 1)],
    alone=True,
)
steps = Sum(corner(k) - corner(k - 1), (k, 1, n))
(
    proof.chain(corner(n))
    .eq(steps, by=rule("telescope", Sum(corner(k), (k, 1, n))))
    .eq(Sum(edge, (j, 1, n)), by=[grown, rule("fold_congruent", steps, Sum(edge, (j, 1, n)))])
)

root_mean = proof = Lemma(
    "mean-of-root",
    title="Jensen's inequality for the square root",
    given=[U >= 0, E(U) < oo],
    shows=E(sqrt(U)) <= sqrt(E(U)),
)
finite = proof.step(E(sqrt(U)) < oo, by=rule("dominated", sqrt(U), 0, 1 + U))
tangent = proof.step(2 * c * E(sqrt(U)) <= c**2 + E(U), by=finite)
proof.qed(by=[finite, tangent(c=E(sqrt(U)))])
