"""Section 5.2: the SGD chain converges (Lemmas 43 and 46, Corollary 47), and so does its average (Theorem 48)."""

from typing import Any

from sympy import Abs, Eq, Equivalent, Function, Implies, IndexedBase, Max, Product, Sum, Symbol, log, oo, sqrt

from derivations.lemmas import (
    Citation,
    Definition,
    E,
    Exists,
    ForAll,
    Inf,
    Lemma,
    Let,
    Random,
    Sup,
    Surely,
    at,
    have,
    rule,
    union_bound,
)
from derivations.lemmas import words as w
from proofs_checked.markov_hoeffding import basics, identities, martingale_bound, meanings, textbook
from proofs_checked.markov_hoeffding.applications import models
from proofs_checked.markov_hoeffding.applications.descent import (
    axes,
    between,
    d,
    distance,
    euclidean,
    lemma_45,
    square,
    update,
)
from proofs_checked.markov_hoeffding.decomposition import lemma_55
from proofs_checked.markov_hoeffding.identities import Q, p, q, termwise
from proofs_checked.markov_hoeffding.notation import (
    B,
    F,
    Gamma,
    M,
    P,
    Pr,
    X,
    a,
    act,
    alpha,
    b,
    c,
    chain,
    delta,
    difference,
    dirac,
    eps,
    evolve,
    f,
    f_,
    g,
    gaussian_tail,
    i,
    integrable,
    ipm,
    j,
    k,
    m,
    mean,
    member,
    metric,
    pi,
    row,
    scaled,
    span,
    spread,
    t,
    within,
    x,
    y,
    z,
)
from proofs_checked.markov_hoeffding.wasserstein import R, corollary_40, spanless, unshifted

W, BL = w.lipschitz_ball(metric), w.bounded_lipschitz_ball(metric)
D, _coefficient, _from_zero = Symbol("diam"), Random("alpha_hat"), (k, 0, oo)


def lipschitz(function: Any, constant: Any) -> Any:
    return ForAll([x, y], function(x) - function(y) <= constant * distance(x, y))


lipschitz_ball_is = Citation(
    "meaning-of-lipschitz-ball",
    source=f"{meanings.MEANING}: Section 5.2",
    shows=Equivalent(member(f, W), lipschitz(f, 1)),
)
balls_are = Citation(
    "meaning-of-bounded-lipschitz-ball-pointwise",
    source=f"{meanings.MEANING}: Section 4.2.1",
    shows=Equivalent(member(f, BL), member(f, W) & member(f, w.sup_ball())),
)
_all_finite = ForAll([x, k], w.finite_ipm(F, row(x, k), pi), where=k >= 0)
_series = Sum(ipm(F, row(x, k), pi), _from_zero)
finite_gamma = Citation(
    "meaning-of-concentrable-with-start",
    source=f"{meanings.MEANING}: (36)",
    given=[w.unique_invariant(P, pi), _all_finite, Sup(_series, x) < oo],
    shows=w.concentrable_with_start(F, P),
)

assumption_3 = Definition(
    "assumption-3",
    title="The operators of different steps are independent copies of one",
    note="So the iterates are a Markov chain, whose kernel P is the law of that operator's value.",
    states=ForAll([g, x], Eq(act(P, 1, g)(x), E(g(update(x))))),
    eq=48,
)
assumption_4 = Definition(
    "assumption-4",
    title="The operator moves some point by little, and contracts on average",
    states=[
        [w.polish(metric), a > 0, b > 0, ForAll(eps, Pr(distance(update(z), z) > eps) <= a / eps**b, where=eps > 0)],
        [ForAll([x, y], distance(update(x), update(y)) <= _coefficient * distance(x, y))],
        [E(_coefficient) < oo, E(log(_coefficient)) < 0],
    ],
    eq=[49, 50],
)


def _tends_to_zero(error: Any) -> Any:
    """As k grows."""
    return ForAll(eps, Exists(m, ForAll((k, m, oo), error <= eps), where=m >= 1), where=eps > 0)


lemma_43 = Citation(
    "lemma-43",
    title="Iterated random operators converge weakly to one invariant law",
    source="Diaconis and Freedman 1999, Iterated random functions, Theorem 5.1",
    given=[assumption_3, assumption_4],
    shows=Exists(
        pi,
        w.unique_invariant(P, pi) & ForAll([f, x], _tends_to_zero(difference(row(x, k), pi, f)), where=member(f, BL)),
    ),
)

multiple = Lemma("lipschitz-multiple", given=[M > 0, lipschitz(f, M)], shows=w.in_multiple(f, M, W))
_unit = scaled(1 / M, f)
_value = multiple.step(Eq(_unit(z), f(z) / M), by=meanings.combination_is(a=1 / M, b=0, c=0, g=f, x=z))
_pairs = multiple.step(_unit(x) - _unit(y) <= distance(x, y), by=[_value(z=x), _value(z=y)])
multiple.qed(by=[multiple.step(lipschitz(_unit, 1), by=_pairs), lipschitz_ball_is(f=_unit), meanings.multiple_is(F=W)])

_operator = [assumption_3, alpha > 0, ForAll([x, y], distance(update(x), update(y)) <= alpha * distance(x, y))]
smoothing = Lemma(
    "lemma-46-one-step",
    title="P multiplies a Lipschitz constant by at most α",
    given=[_operator, M > 0, lipschitz(f, M)],
    shows=act(P, 1, f)(x) - act(P, 1, f)(y) <= M * alpha * distance(x, y),
)
_near = smoothing.step(f(update(x)) - f(update(y)) <= M * distance(update(x), update(y)), by=at(update(x), update(y)))
_surely = smoothing.step(Surely(f(update(x)) <= f(update(y)) + M * alpha * distance(x, y)), by=_near)
_kernel = smoothing.step(Eq(act(P, 1, f)(z), E(f(update(z)))), by=at(f, z))
_U, _Z = identities.U, identities.Z
_means = Lemma("close-means", given=[_U <= _Z + c, E(_U) < oo, E(_Z) < oo], shows=E(_U) <= E(_Z) + c)
_apart = _means({_U: f(update(x)), _Z: f(update(y))}, c=M * alpha * distance(x, y))
(
    smoothing.chain(act(P, 1, f)(x))
    .eq(E(f(update(x))), by=_kernel(z=x))
    .le(E(f(update(y))) + M * alpha * distance(x, y), by=[_surely, _apart])
    .eq(act(P, 1, f)(y) + M * alpha * distance(x, y), by=_kernel(z=y))
)

iterated = Lemma(
    "lemma-46-k-steps",
    given=[_operator, lipschitz(f, 1), integrable(f, pi), k >= 0],
    shows=lipschitz(act(P, k, f), alpha**k),
)
_power = iterated.step(
    [Eq(act(P, 0, f)(z), f(z)), Eq(act(P, 1, act(P, j, f))(z), act(P, j + 1, f)(z))],
    given=j >= 0,
    by=textbook.semigroup(k=j, x=z, mu=pi),
)
_base = iterated.step(act(P, 0, f)(x) - act(P, 0, f)(y) <= distance(x, y), by=[_power(j=0, z=x), _power(j=0, z=y)])
_next = iterated.step(
    act(P, j + 1, f)(x) - act(P, j + 1, f)(y) <= alpha ** (j + 1) * distance(x, y),
    given=[j >= 0, lipschitz(act(P, j, f), alpha**j)],
    by=[_power(z=x), _power(z=y), smoothing(f=act(P, j, f), M=alpha**j)],
)
_whole = iterated.step(lipschitz(act(P, j + 1, f), alpha ** (j + 1)), given=_next.given, by=_next)
iterated.qed(by=[_base, _whole, identities.induction({Q(j): lipschitz(act(P, j, f), alpha**j)})])

_start = ipm(W, dirac(x), pi)
_invariant = [
    w.unique_invariant(P, pi),
    ForAll(x, w.finite_ipm(W, dirac(x), pi)),
    ForAll(f, integrable(f, pi), where=member(f, W)),
]
decay = Lemma(
    "lemma-46-decay",
    title="The Wasserstein distance to π falls by α at each step",
    given=[_operator, _invariant, k >= 0],
    shows=[w.finite_ipm(W, row(x, k), pi), ipm(W, row(x, k), pi) <= alpha**k * _start],
)
_witness, _moved = member(f, W), act(P, k, f)
_smooth = decay.use(iterated, given=_witness, by=lipschitz_ball_is)
_stretch = decay.use(multiple(f=_moved, M=alpha**k), given=_witness, by=_smooth)
_same = decay.step(
    Eq(difference(row(x, k), pi, f), difference(dirac(x), pi, _moved)),
    given=_witness,
    by=[
        basics.from_point,
        textbook.at_point(f=_moved),
        textbook.duality(mu=pi),
        meanings.invariant_is,
        rule("congruence", mean(evolve(pi, P, k), f), mean(pi, f)),
    ],
)
_each = decay.step(
    difference(row(x, k), pi, f) <= alpha**k * _start,
    given=_witness,
    by=[_stretch, _same, lemma_55(f=_moved, M=alpha**k, F=W, mu=dirac(x), nu=pi)],
)
decay.qed(by=[_each, basics.least(F=W, mu=row(x, k), nu=pi, c=alpha**k * _start)])

_most = Function("most")
gamma_below = Lemma(
    "gamma-at-most",
    title="Γ is at most any bound on the summed distances",
    given=[
        w.unique_invariant(P, pi),
        _all_finite,
        ForAll([x, k], ipm(F, row(x, k), pi) <= _most(x, k), where=k >= 0),
        ForAll(x, Sum(_most(x, k), _from_zero) <= c),
    ],
    shows=[w.concentrable_with_start(F, P), w.concentrability_with_start(F, P) <= c],
)
_signs = gamma_below.use(basics.nonnegative(mu=row(x, k), nu=pi), given=k >= 0)
_terms = gamma_below.step(ipm(F, row(x, k), pi) <= _most(x, k), given=k >= 0)
_total = gamma_below.step(Sum(_most(x, k), _from_zero) <= c)
_termwise = identities.series_bound({p[k]: ipm(F, row(x, k), pi), q[k]: _most(x, k)}, c=1)
_sums = gamma_below.step(_series <= c, by=[_signs, _terms, _total, _termwise])
_supremum = gamma_below.step(Sup(_series, x) <= c, by=[_sums, rule("extremum_least", Sup(_series, x), c)])
gamma_below.qed(by=[_supremum, finite_gamma, meanings.gamma_with_start_is])

_gamma_w, _gamma_bl = w.concentrability_with_start(W, P), w.concentrability_with_start(BL, P)
_sgd, _small = w.sgd_chain(P, metric, alpha), models.two_ends("-1/20", "1/20")
lemma_46 = Lemma(
    "lemma-46",
    title="The SGD chain converges in the Wasserstein distance",
    note="Every α̂_i is α, by Lemma 45, so the series is α²/(1 − α).",
    given=[_sgd, w.unique_invariant(P, pi), alpha > 0, alpha < 1],
    shows=[w.concentrable_with_start(W, P), Eq(_gamma_w, Sup(_start, x) * alpha**2 / (1 - alpha))],
    erratum="The proof gives an upper bound, and its series starts with 1 + α, not with α².",
    severity="constant",
    model=_small,
    uses=[lemma_43, lemma_45],
)
lemma_46.step(Eq(Sum(alpha ** (k + 1), (k, 1, oo)), alpha**2 / (1 - alpha)), given=[alpha > 0, alpha < 1], alone=True)
lemma_46.step(
    ipm(W, row(x, k), pi) <= _start * Product(alpha, (i, 0, k)),
    given=k >= 0,
    erratum="k steps give k factors, not k + 1.",
    model=_small.but(x=0, k=0),
)
lemma_46_corrected = lemma_46.corrected(
    note="Γ_W is at most sup W(δ_θ, π)/(1 − α), for any operator that contracts by α, as in Lemma 45.",
    given=[_operator, _invariant, alpha < 1, Eq(c, Sup(_start, x))],
    shows=[w.concentrable_with_start(W, P), _gamma_w <= c / (1 - alpha)],
    bound=(c / (1 - alpha), [c >= 0]),
)
_proof = lemma_46_corrected
_furthest = _proof.step(_start <= c, by=rule("extremum_bounds", Sup(_start, x)))
_each = _proof.use(decay, given=k >= 0)
_finite = _proof.step(w.finite_ipm(W, row(x, k), pi), given=k >= 0, by=_each)
_terms = _proof.step(ipm(W, row(x, k), pi) <= c * alpha**k, given=k >= 0, by=[_each, _furthest])
_total = _proof.step(Sum(c * alpha**k, _from_zero) <= c / (1 - alpha), given=[alpha > 0, alpha < 1], alone=True)
_proof.qed(by=[_finite, _terms, _total, gamma_below({_most(x, k): c * alpha**k}, F=W, c=c / (1 - alpha))])

_compared = [w.concentrable_with_start(BL, P), _gamma_bl <= _gamma_w]
compared = Lemma(
    "corollary-47-comparison", given=[w.unique_invariant(P, pi), w.concentrable_with_start(W, P)], shows=_compared
)
_far = ipm(W, row(x, k), pi)
_finite = compared.step(w.finite_ipm(W, row(x, k), pi), given=k >= 0, by=meanings.gamma_with_start_is(F=W))
_each = compared.step(
    difference(row(x, k), pi, g) <= _far,
    given=[k >= 0, member(g, BL)],
    by=[_finite, balls_are(f=g), basics.witness(F=W, f=g, mu=row(x, k), nu=pi)],
)
_terms = compared.use(basics.least(F=BL, mu=row(x, k), nu=pi, c=_far), given=k >= 0, by=_each)
_total = compared.step(
    Sum(_far, _from_zero) <= _gamma_w,
    by=[meanings.gamma_with_start_is(F=W), rule("extremum_bounds", Sup(Sum(_far, _from_zero), x))],
)
compared.qed(by=[_terms, _total, gamma_below({_most(x, k): _far}, F=BL, c=_gamma_w)])

corollary_47 = Lemma(
    "corollary-47", title="Γ_BL ≤ Γ_W < ∞", given=lemma_46.given, shows=_compared, by=[lemma_46, compared]
)
corollary_47_corrected = corollary_47.corrected(
    note="It rests on the corrected Lemma 46, and so has the bound of that.",
    given=lemma_46_corrected.given,
    shows=[_compared, _gamma_bl <= c / (1 - alpha)],
    by=[lemma_46_corrected, compared],
    bound=(c / (1 - alpha), [c >= 0]),
)

_stretch, _steps = Max(1, D / 2), (k, 0, m - 1)
_width = 2 * _stretch * Gamma + D
_converges = [chain, w.concentrable_with_start(BL, P), Eq(Gamma, _gamma_bl), Gamma >= 0, m >= 1]


def _miss(function: Any) -> Any:
    return Sum(function(X[k]), _steps) / m - mean(pi, function)


_centred = w.combination(1, f, -1, w.constant(a + D / 2))
centring = Lemma(
    "theorem-48-centring",
    title="A coordinate, once centred, has a bounded Lipschitz norm of at most max(1, diam/2)",
    given=[D > 0, within(f, a, a + D), lipschitz(f, 1), ForAll([x, y], distance(x, y) >= 0), M >= 1, M >= D / 2],
    shows=[w.in_multiple(_centred, M, BL), spread(_centred, D), ForAll(x, Eq(_centred(x), f(x) - a - D / 2))],
)
_unit = scaled(1 / M, _centred)
_value = centring.step(
    Eq(_centred(z), f(z) - a - D / 2), by=meanings.combination_is(a=1, b=-1, c=a + D / 2, g=w.constant(a + D / 2), x=z)
)
_shrunk = centring.step(
    Eq(_unit(z), (f(z) - a - D / 2) / M),
    by=[_value, meanings.combination_is(a=1 / M, b=0, c=0, f=_centred, g=_centred, x=z)],
)
_range = centring.step((a <= f(z)) & (f(z) <= a + D), by=at(z))
_in_ball = centring.step(
    within(_unit, -1, 1), by=centring.step((_unit(z) >= -1) & (_unit(z) <= 1), by=[_shrunk, _range])
)
_pairs = centring.step(_unit(x) - _unit(y) <= distance(x, y), by=[_shrunk(z=x), _shrunk(z=y)])
_member = centring.step(
    member(_unit, BL),
    by=[
        _in_ball,
        centring.step(lipschitz(_unit, 1), by=_pairs),
        meanings.ball_is(f=_unit),
        lipschitz_ball_is(f=_unit),
        balls_are(f=_unit),
    ],
)
_spread = centring.step(_centred(x) - _centred(y) <= D, by=[_value(z=x), _value(z=y), _range(z=x), _range(z=y)])
centring.qed(by=[_member, meanings.multiple_is(f=_centred, F=BL), _spread, _value])

shifting = Lemma(
    "average-of-a-shifted-function",
    given=[m >= 1, ForAll(x, Eq(g(x), f(x) - c)), Eq(mean(pi, g), mean(pi, f) - c)],
    shows=Pr(Abs(_miss(f)) > t) <= Pr(Abs(Sum(g(X[k]), _steps) - m * mean(pi, g)) > m * t),
)
_term = shifting.step(Eq(g(X[k]), f(X[k]) - c), by=at(X[k]))
_sum = shifting.step(Eq(Sum(g(X[k]), _steps), Sum(f(X[k]) - c, _steps)), by=_term)
_same = shifting.step(Eq(Sum(g(X[k]), _steps) - m * mean(pi, g), m * _miss(f)), by=_sum)
shifting.qed(by=[_same, rule("probability_monotone", *(side.args[0] for side in shifting.shows[0].args))])

_bounded = [D > 0, ForAll([x, y], (distance(x, y) >= 0) & (distance(x, y) <= D))]


def _one_coordinate(id: str, given: Any, variance: Any, tail: Lemma, signs: Any, **values: Any) -> Lemma:
    """A tail bound for the chain's sums, applied to a coordinate once it is centred."""
    proof = Lemma(
        id,
        given=[_converges, _bounded, given, lipschitz(f, 1), t >= 0],
        shows=Pr(Abs(_miss(f)) > t) <= 2 * gaussian_tail(m * t, variance),
    )
    inside = within(f, a, a + D)
    centre = proof.use(centring(M=_stretch), given=inside)
    shifted = proof.step(
        Eq(mean(pi, _centred), mean(pi, f) - a - D / 2),
        by=textbook.linear(mu=pi, a=1, b=-1, c=a + D / 2, g=w.constant(a + D / 2)),
    )
    signed = proof.step([signs, m * t >= 0], given=[given, D > 0, Gamma >= 0, m >= 1, t >= 0], alone=True)
    used = [shifting(g=_centred, c=a + D / 2), tail(F=BL, f=_centred, M=_stretch, n=m, t=m * t, **values)]
    bounded = proof.step(proof.shows[0], given=inside, by=[centre, shifted, signed, used])
    least, narrow = Inf(f(x), x), proof.step(spread(f, D), by=proof.step(f(x) - f(y) <= D))
    low = proof.use(martingale_bound.infimum({martingale_bound.psi(x): f(x)}, A=D), by=narrow)
    proof.qed(by=[low, proof.step(within(f, least, least + D), by=low), bounded(a=least)])
    return proof


one_coordinate = _one_coordinate("theorem-48-one-coordinate", [], m * _width**2, unshifted, _width > 0, span_f=D)
_large = [D >= 2, R >= D * Gamma, R > 0]
one_wide_coordinate = _one_coordinate(
    "theorem-48-one-wide-coordinate", _large, (m + 1) * R**2, spanless, R >= 2 * _stretch * Gamma
)

v = IndexedBase("v")
_one_norm = Sum(Abs(v[i]), axes)
norms = Lemma("two-norm-below-one-norm", shows=sqrt(square(v[i])) <= _one_norm, eq=56)
_each = norms.step(Abs(v[j]) <= _one_norm, given=[j >= 1, j <= d], by=rule("sum_exceeds_term", _one_norm, j))
_terms = norms.step(v[j] ** 2 <= Abs(v[j]) * _one_norm, given=[j >= 1, j <= d], by=_each)
norms.step(square(v[i]) <= _one_norm**2, by=termwise(v[j] ** 2, Abs(v[j]) * _one_norm, (j, 1, d), _terms))
all_small = Lemma(
    "small-coordinates",
    given=[d >= 1, ForAll(axes, Abs(v[i]) <= eps / d)],
    shows=sqrt(square(v[i])) <= eps,
    by=[norms, termwise(Abs(v[i]), eps / d, axes)],
)

coordinates = Lemma(
    "coordinates-are-lipschitz", given=[euclidean, j >= 1, j <= d], shows=f_(j)(x) - f_(j)(y) <= distance(x, y)
)
_length = coordinates.step(Eq(distance(x, y), sqrt(square(between(x, y)))))
coordinates.qed(by=[_length, rule("sum_exceeds_term", square(between(x, y)), j)])

error = Let("error", sqrt(square(_miss(f_(i)))))
_level, _log = [eps > 0, delta > 0, delta < 1], log(2 * d / delta)
_printed = d**2 / (4 * eps**2) * _log * D**2 * (2 * Gamma + 1) ** 2
_example = _small.but(Gamma="1/20", diam="1/10", epsilon="1/20", delta="2/5", m=2)
theorem_48 = Lemma(
    "theorem-48",
    title="How many steps bring the averaged iterate within ε of the invariant mean",
    given=[_sgd, euclidean, Eq(D, w.diameter(metric)), D > 0, _converges, _level, m >= _printed],
    shows=Pr(error < eps) >= 1 - delta,
    eq=55,
    bound=_printed,
    erratum="The quadratic for m is solved wrongly, and ‖f_i‖_BL is not at most the diameter. "
    "For a diameter of 2 or more, it is true as printed.",
    severity="edge-case",
    model=_example,
    uses=[corollary_40, corollary_47, norms],
)
_norm, _far_off = Max(w.sup_norm(f_(i)), w.lipschitz(metric, f_(i))), {"Gamma": "1/2", "diam": 1, "epsilon": 1}
_axis = [i >= 1, i <= d]
theorem_48.step(
    _norm <= Max(1, D / 2),
    given=_axis,
    erratum="This needs the coordinate to be centred: Θ may lie far from 0.",
    model=models.two_ends(2, 3, delta="2/5", m=2, i=1, **_far_off),
)
_own = 2 * M * Gamma + span
theorem_48.step(
    Pr(Abs(Sum(g(X[k]), _steps) - m * mean(pi, g)) > m * eps) <= 2 * gaussian_tail(m * eps - _own, m * _own**2),
    given=[M > 0, w.in_multiple(g, M, BL), spread(g, span), span >= 0, _own > 0, m * eps >= _own],
    by=[
        unshifted(F=BL, f=g, n=m, t=m * eps),
        identities.weaker(t=m * eps, B=m * eps - _own, V=m * _own**2, c=m * _own**2),
    ],
    eq=57,
)
theorem_48.step(
    _norm <= D,
    given=_axis,
    eq=58,
    erratum="(58) has the diameter for ‖f_i‖_BL, which is at least Lip f_i = 1.",
    model=_example.but(i=1),
)
theorem_48.step(
    w.sup_norm(f_(i)) <= D,
    given=_axis,
    erratum="A coordinate can exceed the diameter.",
    model=models.two_ends(2, 3, delta="2/5", m=2, i=1, **_far_off),
)
# B is diam·(2Γ + 1).
_a, _b = 2 * eps**2 / d**2, -_log * B**2 - 4 * B * eps / d
_root, _numbers = (-_b + sqrt(_b**2 - 4 * _a * 2 * B)) / (2 * _a), [_level, d >= 1, m >= 1, B > 0, _b**2 >= 8 * _a * B]
theorem_48.step(
    2 * d * gaussian_tail(m * eps / d - B, m * B**2) <= delta,
    given=[_numbers, m >= _root],
    alone=True,
    erratum="The constant coefficient of the quadratic is 2B², not 2B.",
    severity="constant",
)
theorem_48.step(
    m >= _root,
    given=[_numbers, m >= d**2 / (4 * eps**2) * _log * B**2],
    alone=True,
    erratum="The root is near −b/a, which is at least twice the value in (55).",
    severity="constant",
)

_enough = d**2 * _width**2 * _log / (2 * eps**2)
theorem_48_corrected = theorem_48.corrected(
    note="m is at least d²A²·log(2d/δ)/(2ε²), with A = 2·max(1, diam/2)·Γ + diam, and the error is at most ε. "
    "Where diam ≥ 1, twice the printed m is enough. Any Markov chain on Θ will do.",
    given=[euclidean, _bounded, _converges, _level, m >= _enough],
    shows=Pr(error <= eps) >= 1 - delta,
    bound=_enough,
)
_proof = theorem_48_corrected
_pairs = _proof.use(coordinates(j=i), given=_axis)
_solved = _proof.step(
    2 * gaussian_tail(m * eps / d, m * B**2) <= delta / d,
    given=[_level, d >= 1, m >= 1, B > 0, m >= d**2 * B**2 * _log / (2 * eps**2)],
    alone=True,
    by=have(2 * m * eps**2 / (d * B) ** 2 >= _log),
)
_signs = _proof.step([_width > 0, eps / d >= 0], given=[D > 0, Gamma >= 0, d >= 1, eps > 0], alone=True)
_each = _proof.step(
    Pr(Abs(_miss(f_(i))) > eps / d) <= delta / d,
    given=_axis,
    by=[_pairs, _signs, _solved(B=_width), one_coordinate(f=f_(i), t=eps / d)],
)
_misses = Random("miss")
_together = Lemma(
    "theorem-48-union",
    title="The union bound over the coordinates",
    given=[d >= 1, ForAll(axes, Pr(Abs(_misses[i]) > eps / d) <= delta / d)],
    shows=Pr(sqrt(square(_misses[i])) <= eps) >= 1 - delta,
    eq=58,
)
_within, _close = ForAll(axes, Abs(_misses[i]) <= eps / d), sqrt(square(_misses[i])) <= eps
_all = _together.step(
    Pr(_within) >= 1 - delta, by=union_bound(_together.step(Pr(Abs(_misses[i]) > eps / d) <= delta / d, given=_axis))
)
_then = _together.step(Surely(Implies(_within, _close)), by=_together.use(all_small({v[i]: _misses[i]}), given=_within))
_together.qed(by=[_all, _then, rule("probability_monotone", _within, _close)])
_proof.qed(by=[_each, _together({_misses[i]: _miss(f_(i))})])

_wide = Lemma(
    "theorem-48-wide-coordinates",
    given=[euclidean, _bounded, _converges, _large, _level, m >= d**2 * R**2 * _log / eps**2],
    shows=Pr(error <= eps) >= 1 - delta,
)
_pairs = _wide.use(coordinates(j=i), given=_axis)
_solved = _wide.step(
    2 * gaussian_tail(m * eps / d, (m + 1) * R**2) <= delta / d,
    given=[_level, d >= 1, m >= 1, R > 0, m >= d**2 * R**2 * _log / eps**2],
    alone=True,
    by=[have(2 * m * eps**2 / (d * R) ** 2 >= 2 * _log), have(2 * m**2 * eps**2 / ((m + 1) * (d * R) ** 2) >= _log)],
)
_each = _wide.step(
    Pr(Abs(_miss(f_(i))) > eps / d) <= delta / d,
    given=_axis,
    by=[_pairs, _solved, one_wide_coordinate(f=f_(i), t=eps / d)],
)
_wide.qed(by=[_each, _together({_misses[i]: _miss(f_(i))})])

large_diameter = Lemma(
    "theorem-48-large-diameter",
    title="Theorem 48 holds as printed where the diameter is at least 2",
    given=[euclidean, _bounded, D >= 2, _converges, _level, m >= _printed],
    shows=theorem_48.shows,
    bound=_printed,
)
# A little of the room in (55) makes the inequality on the error strict.
_reach, _less = D * (4 * Gamma + 1) / 4, eps * (4 * Gamma + 1) / (4 * Gamma + 2)
_room = large_diameter.step(
    [_reach >= D * Gamma, _reach > 0, _less > 0, _less < eps, m >= d**2 * _reach**2 * _log / _less**2],
    given=[D >= 2, Gamma >= 0, d >= 1, _level, m >= _printed],
    alone=True,
)
_near = large_diameter.use(_wide(R=_reach, epsilon=_less), by=_room)
large_diameter.qed(by=[_near, _room, rule("probability_monotone", error <= _less, error < eps)])

_P, _pi, _T = w.Kernel.function("P"), w.Law.function("pi"), w.State.random("T_hat")
_batches = (k, 1, oo)
Citation(
    "remark-49",
    title="The invariant law gathers at the minimiser as the batch grows",
    note="k is the size of the batch, which must be drawn with replacement to grow without end. z is θ*.",
    source="Gupta et al. 2018, Theorem 2.2",
    given=[
        [_bounded, alpha > 0, alpha < 1, ForAll(_batches, w.invariant(_P(k), _pi(k)))],
        ForAll([_batches, g, x], Eq(act(_P(k), 1, g)(x), E(g(_T(k, x))))),
        ForAll([_batches, x, y], distance(_T(k, x), _T(k, y)) <= alpha * distance(x, y)),
        _tends_to_zero(E(distance(_T(k, z), z))),
    ],
    shows=ForAll(f, _tends_to_zero(Abs(mean(_pi(k), f) - f(z))), where=member(f, BL)),
)
