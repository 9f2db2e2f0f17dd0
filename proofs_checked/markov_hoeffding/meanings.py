"""What the words mean. The kernel knows nothing of them, so each meaning is listed among what a proof rests on."""

from sympy import Abs, Eq, Equivalent, Max, Sum, oo

from derivations.lemmas import Citation, Exists, ForAll, Inf, Sup
from derivations.lemmas import words as w
from proofs_checked.markov_hoeffding.notation import (
    D,
    F,
    M,
    P,
    a,
    act,
    after,
    b,
    ball,
    c,
    difference,
    evolve,
    f,
    g,
    indicators,
    ipm,
    k,
    lam,
    m,
    mean,
    member,
    metric,
    mu,
    nu,
    phi,
    pi,
    row,
    scaled,
    within,
    x,
)

MEANING = "the meaning of the word"

_supremum = Sup(difference(mu, nu, g), g, where=member(g, F))

nonempty = Citation("meaning-of-generator", source=f"{MEANING}: Section 3", shows=Exists(g, member(g, F)))
ipm_is = Citation(
    "meaning-of-ipm", source=f"{MEANING}: (3)", given=w.finite_ipm(F, mu, nu), shows=Eq(ipm(F, mu, nu), _supremum)
)
ipm_is_finite = Citation(
    "meaning-of-finite-ipm", source=f"{MEANING}: (3)", given=_supremum < oo, shows=w.finite_ipm(F, mu, nu)
)
combination_is = Citation(
    "meaning-of-combination",
    source=f"{MEANING}: functions are added pointwise",
    shows=[Eq(w.combination(a, f, b, g)(x), a * f(x) + b * g(x)), Eq(w.constant(c)(x), c)],
)
action_is = Citation(
    "meaning-of-action",
    source=f"{MEANING}: Pᵏf(x) is the integral of f under Pᵏ(x, ·), and P⁰ is the identity",
    given=k >= 0,
    shows=[Eq(act(P, k, f)(x), mean(row(x, k), f)), Eq(after(mu, 0), mu)],
)
multiple_is = Citation(
    "meaning-of-multiple",
    source=f"{MEANING}: Section 1.2",
    given=M > 0,
    shows=Equivalent(w.in_multiple(f, M, F), member(scaled(1 / M, f), F)),
)
invariant_is = Citation(
    "meaning-of-invariant",
    source=f"{MEANING}: an invariant law",
    given=[w.unique_invariant(P, pi), k >= 0],
    shows=[w.invariant(P, pi), Eq(evolve(pi, P, k), pi)],
)
_concentrable = [w.concentrable(F, P), w.unique_invariant(P, pi)]
rows_are_finite = Citation(
    "meaning-of-concentrable",
    source=f"{MEANING}: (5)",
    given=[_concentrable, k >= 1],
    shows=w.finite_ipm(F, row(x, k), pi),
)
gamma_is = Citation(
    "meaning-of-concentrability",
    source=f"{MEANING}: (5)",
    given=_concentrable,
    shows=Eq(w.concentrability(F, P), Sup(Sum(ipm(F, row(x, k), pi), (k, 1, oo)), x)),
)
subclass_is = Citation(
    "meaning-of-subclass",
    source=f"{MEANING}: inclusion of sets",
    given=[w.subclass(F, D), member(f, F)],
    shows=member(f, D),
)
_dominated = ForAll([mu, nu], difference(mu, nu, f) <= ipm(F, mu, nu), where=w.finite_ipm(F, mu, nu))
maximal_has = Citation(
    "meaning-of-maximal-generator", source=f"{MEANING}: (4)", given=_dominated, shows=member(f, w.maximal(F))
)
maximal_only = Citation(
    "meaning-of-maximal-generator-conversely",
    source=f"{MEANING}: (4)",
    given=[member(f, w.maximal(F)), w.finite_ipm(F, mu, nu)],
    shows=difference(mu, nu, f) <= ipm(F, mu, nu),
)
ball_is = Citation(
    "meaning-of-ball", source=f"{MEANING}: Proposition 18", shows=Equivalent(member(f, ball), within(f, -1, 1))
)
indicators_are = Citation(
    "meaning-of-indicator",
    source=f"{MEANING}: a function with the values 0 and 1",
    given=member(f, indicators),
    shows=Eq(f(x), 0) | Eq(f(x), 1),
)
span_is = Citation(
    "meaning-of-span-and-norm",
    source=f"{MEANING}: Section 3.1, and (2) with V = 1",
    given=w.bounded(f),
    shows=[Eq(w.span(f), Sup(f(x), x) - Inf(f(x), x)), Eq(w.sup_norm(f), Sup(Abs(f(x)), x))],
)

_coefficient = w.dobrushin(F, w.kernel_power(P, k))
dobrushin_is = Citation(
    "meaning-of-dobrushin-coefficient",
    source=f"{MEANING}: the Lipschitz constant of μ ↦ μPᵏ",
    given=[w.dobrushin_summable(F, P), k >= 0, w.finite_ipm(F, mu, nu)],
    shows=[
        w.finite_ipm(F, after(mu, k), after(nu, k)),
        ipm(F, after(mu, k), after(nu, k)) <= _coefficient * ipm(F, mu, nu),
    ],
)
dobrushin_sum_is = Citation(
    "meaning-of-dobrushin-sum",
    source=f"{MEANING}: (9)",
    given=w.dobrushin_summable(F, P),
    shows=[ForAll(k, _coefficient >= 0, where=k >= 0), Eq(w.dobrushin_sum(F, P), Sum(_coefficient, (k, 0, oo)))],
)
minorised_is = Citation(
    "meaning-of-minorisation",
    source=f"{MEANING}: Assumption 1",
    given=[w.minorised(P, m, lam, phi), m >= 1, within(g, 0, c)],
    shows=act(P, m, g)(x) >= lam * mean(phi, g),
)
_with_start = [w.concentrable_with_start(F, P), w.unique_invariant(P, pi)]
gamma_with_start_is = Citation(
    "meaning-of-concentrability-with-start",
    source=f"{MEANING}: (36)",
    given=_with_start,
    shows=[
        ForAll([x, k], w.finite_ipm(F, row(x, k), pi), where=k >= 0),
        Eq(w.concentrability_with_start(F, P), Sup(Sum(ipm(F, row(x, k), pi), (k, 0, oo)), x)),
    ],
)
bounded_lipschitz_is = Citation(
    "meaning-of-bounded-lipschitz-ball",
    source=f"{MEANING}: Section 4.2.1",
    shows=Equivalent(
        member(f, w.bounded_lipschitz_ball(metric)),
        w.bounded_lipschitz(metric, f) & (Max(w.sup_norm(f), w.lipschitz(metric, f)) <= 1),
    ),
)
