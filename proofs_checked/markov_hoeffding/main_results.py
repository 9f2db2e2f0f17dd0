"""Section 3.1: Theorems 9 and 13, with the proof in Appendix A.1."""

from sympy import Abs, Eq, Max, Product, Sum, exp, oo

from derivations.lemmas import Definition, E, ForAll, Indicator, Lemma, Let, rule
from derivations.lemmas import words as w
from proofs_checked.markov_hoeffding import martingale_bound, models, spans
from proofs_checked.markov_hoeffding.chernoff import exponential_markov, optimum
from proofs_checked.markov_hoeffding.decomposition import D_, S_from, decomposition, lemma_56, lemma_57
from proofs_checked.markov_hoeffding.identities import U, Z, termwise
from proofs_checked.markov_hoeffding.notation import (
    A_,
    M_,
    B,
    F,
    Gamma,
    M,
    M_max,
    P,
    Pr,
    S,
    V,
    X,
    a,
    a_,
    b_,
    centre,
    chain,
    concentrable,
    eps,
    evolve,
    f,
    f_,
    gaussian_tail,
    h,
    i,
    ipm,
    l,
    mean,
    minimal,
    mu,
    n,
    pi,
    s,
    signs,
    span,
    spread,
    t,
    theta,
    times,
    within,
    x,
)
from proofs_checked.markov_hoeffding.spans import range_58, setting, shift

_from = (i, s, n - 1)
_centre = Sum(mean(pi, f_(l)), (l, s, n - 1))
_bound = gaussian_tail(t - B, V)
from_any_time = Lemma(
    "concentrable-tails",
    title="Both tails under the concentrability condition, for a sum from the time s",
    given=[
        [w.markov_chain(X, P, mu), setting, s >= 0, n >= s + 1],
        [Sum(range_58(i) ** 2, _from) <= V, V > 0, shift(s) <= B, t >= B],
    ],
    shows=[
        Pr(S_from - _centre >= t) <= _bound,
        Pr(S_from - _centre <= -t) <= _bound,
        Pr(Abs(S_from - _centre) > t) <= 2 * _bound,
    ],
)
_pairs = from_any_time.use(spans.pairwise, given=[i >= s, i <= n - 1])
_ranges = from_any_time.step(ForAll(_from, spread(lambda x: h(i, x), range_58(i))), by=_pairs)
_offset = from_any_time.step(Abs(h(s, x) - _centre) <= B, by=spans.offset(i=s))
_integrable = from_any_time.use(spans.summands)
_bias = from_any_time.use(martingale_bound.bias(c=_centre), by=[_integrable, _offset])
from_any_time.qed(by=[_integrable, _ranges, _bias, martingale_bound.tails({A_[i]: range_58(i)}, c=_centre)])

_printed, _squares = Sum(shift(i) ** 2, times), Sum(range_58(i) ** 2, times)
_hypotheses = [w.markov_chain(X, P, mu), setting, n >= 1]
_tail = Pr(Abs(S - centre) > n * eps)

theorem_9 = Lemma(
    "theorem-9",
    title="Hoeffding's inequality for time-dependent functions",
    note="The denominator is taken to be positive. From (89) on, D_0 is read as g_0(X_0) − E g_0(X_0).",
    given=[_hypotheses, minimal, _printed > 0, eps > shift(0) / n],
    shows=_tail <= 2 * gaussian_tail(n * eps - shift(0), _printed),
    bound=(2 * gaussian_tail(n * eps - shift(0), _printed), signs),
    eq=[5, 6],
    erratum="The denominator needs 2·M_max·Γ + span f_i, which is the A_i of (82).",
    severity="constant",
    model=models.headline,
    uses=[lemma_57, optimum],
)
_short = models.signs(models.STICKY, 2, 1, epsilon=2, theta=1)
_centred, _increments = S - E(S), Sum(D_(i), (i, 1, n - 1))
_start = Let("D_0", h(0, X[0]) - E(h(0, X[0])))
theorem_9.step(
    Eq(_centred, f_(0)(X[0]) - E(f_(0)(X[0])) + _increments),
    erratum="This is (80), whose first term is wrong.",
    severity="misprint",
    model=_short,
)
theorem_9.step(
    Eq(
        E(exp(theta * (_start + _increments))),
        E(exp(theta * _start)) * Product(E(exp(theta * D_(i)), given=i - 1), (i, 1, n - 1)),
    ),
    given=theta >= 0,
    eq=89,
    erratum="The left side is a number, and the right side is random.",
    severity="misprint",
    model=_short,
)
_pairs = theorem_9.use(spans.pairwise, given=spans.now)
_ranges = theorem_9.step(ForAll(times, spread(lambda x: h(i, x), range_58(i))), by=_pairs)
_integrable = theorem_9.use(spans.summands(s=0))
_mgf = theorem_9.step(
    E(exp(theta * _centred)) <= exp(theta**2 * _squares / 8),
    by=[_integrable, _ranges, martingale_bound.mgf({A_[i]: range_58(i)}, s=0, V=_squares)],
)
_exists = theorem_9.step(E(S) < oo, by=[_integrable, decomposition(s=0)])
_generating = E(exp(theta * _centred))
(
    theorem_9.chain(Pr(_centred > n * eps), given=theta >= 0)
    .le(exp(-n * eps * theta) * _generating, by=[_mgf, exponential_markov({Z: _centred}, t=n * eps)])
    .le(exp(-n * eps * theta + theta**2 * _squares / 8), by=_mgf)
)
_chernoff = martingale_bound.shifted({U: S}, V=_squares, c=E(S), B=0, t=n * eps)
theorem_9.step(
    [
        Pr(_centred >= n * eps) <= gaussian_tail(n * eps, _squares),
        Pr(Abs(_centred) > n * eps) <= 2 * gaussian_tail(n * eps, _squares),
    ],
    given=[_squares > 0, eps >= 0],
    by=[_exists, _mgf, _chernoff],
    eq=90,
)
_bias = Sum(M_[i] * ipm(F, evolve(mu, P, i), pi), times)
_finite = ForAll(times, w.finite_ipm(F, evolve(mu, P, i), pi))
_with_bias = Pr(Abs(_centred) + _bias > n * eps)
_end = 2 * gaussian_tail(n * eps - range_58(0), _squares)
_near = theorem_9.step(
    Abs(E(S) - centre) <= _bias,
    given=_finite,
    by=[_integrable, lemma_56, rule("mean_of_sum", Sum(f_(i)(X[i]), times))],
)
theorem_9.step(
    _tail <= _with_bias,
    given=_finite,
    by=["(a)", _near, rule("probability_monotone", Abs(S - centre) > n * eps, Abs(_centred) + _bias > n * eps)],
)
theorem_9.step(
    _with_bias <= _end,
    given=_finite,
    by="(b)",
    erratum="The sum of the M_i·IPM(μPⁱ, π) can exceed A_0, since Γ leaves out i = 0.",
    severity="false",
    model=models.far_start.but(epsilon=3),
)
theorem_9.step(
    _tail <= _end,
    given=[_hypotheses, minimal, eps >= ipm(F, mu, pi) * range_58(0) / n],
    alone=True,
    erratum="This range lets nε − A_0 be negative. It should be ε ≥ A_0/n.",
    severity="edge-case",
    model=models.signs(models.COIN, 1, 0, epsilon="1/2"),
)
theorem_9.step(
    Eq(_squares, _printed),
    by="expanding A_i with (82)",
    erratum="The factor 2 of (82) is lost here.",
    model=_short,
)

_corrected = 2 * gaussian_tail(n * eps - shift(0), _squares)
theorem_9_corrected = theorem_9.corrected(
    note="The denominator has 2·M_max·Γ for M_max·Γ. The stretches need not be the least.",
    given=[_hypotheses, _squares > 0, eps > shift(0) / n],
    shows=_tail <= _corrected,
    bound=(_corrected, signs),
    by=from_any_time(s=0, V=_squares, B=shift(0), t=n * eps),
)

Definition("remark-10", title="The stretch ties the functions to the generator")
Definition(
    "remark-11",
    title="The shift in the exponent comes from centring at π",
    note="(1), which is centred at the mean, is classical:hoeffding.",
    eq=1,
)
Definition("remark-12", title="The proof needs the supremum in (5)")

deviation = Let("deviation", Sum(f(X[i]), (i, 1, n)) - n * mean(pi, f))
narrow, wide = M * Gamma + span, 2 * M * Gamma + span
fixed = [chain, concentrable, within(f, a, a + span), span >= 0, M > 0, w.in_multiple(f, M, F), narrow > 0, n >= 1]

theorem_13 = Lemma(
    "theorem-13",
    title="Hoeffding's inequality for one function",
    note="The denominator is taken to be positive.",
    given=[fixed, Eq(M, w.stretch(F, f)), eps > narrow / n],
    shows=Pr(Abs(deviation) > n * eps) <= 2 * gaussian_tail(n * eps - narrow, n * narrow**2),
    eq=7,
    erratum="The martingale differences have the range 2MΓ + span f, not MΓ + span f.",
    severity="constant",
    model=models.headline,
    uses=theorem_9,
)

_one_side = gaussian_tail(t - narrow, n * wide**2)
one_sided = Lemma(
    "theorem-13-one-sided",
    title="Each tail of the corrected Theorem 13",
    given=[fixed, t >= narrow],
    shows=[Pr(deviation >= t) <= _one_side, Pr(deviation <= -t) <= _one_side, Pr(Abs(deviation) > t) <= 2 * _one_side],
)
_most = Let("M_max", M * Indicator(i <= n), of=i)
_range = 2 * _most(i + 1) * Gamma + span
_each = one_sided.step(_range**2 <= wide**2, given=[M > 0, Gamma >= 0, span >= 0], alone=True)
_total = one_sided.step(Sum(_range**2, (i, 1, n)) <= n * wide**2, by=termwise(_range**2, wide**2, (i, 1, n), _each))
_maxima = one_sided.step(Eq(_most(i), Max(M, _most(i + 1))), given=i <= n)
_same = {f_(i): f, M_[i]: M, M_max[i]: _most(i), a_[i]: a, b_[i]: a + span}
one_sided.qed(by=[_total, _maxima, from_any_time(_same, s=1, n=n + 1, V=n * wide**2, B=narrow)])

theorem_13_corrected = theorem_13.corrected(
    note="The denominator has 2MΓ + span f for MΓ + span f. The stretch need not be the least.",
    given=[fixed, eps > narrow / n],
    shows=Pr(Abs(deviation) > n * eps) <= 2 * gaussian_tail(n * eps - narrow, n * wide**2),
    by=one_sided(t=n * eps),
)
