"""Divergences and entropies of distributions on 1, …, N. Each result sums one inequality between two masses."""

from sympy import Abs, Eq, IndexedBase, Ne, Sum, exp, log, sqrt, symbols

from derivations.lemmas import KL, TV, ForAll, Indicator, Lemma, cases, rule, xlogy
from proofs_checked.classical.notation import N, j, k, x

a, b, s = symbols("a b s")
p, q, f, r = map(IndexedBase, "pqfr")
each, within = (j, 1, N), [j >= 1, j <= N]
distributions = [N >= 1, ForAll(each, (p[j] >= 0) & (q[j] > 0)), Eq(Sum(p[j], each), 1), Eq(Sum(q[j], each), 1)]
divergence, _term = KL(p[j], q[j], each), xlogy(a, a) - xlogy(a, b)

tangent = Lemma(
    "divergence-tangent",
    title="A term of a divergence lies above its tangents",
    given=[a >= 0, b > 0],
    shows=_term >= a * (s + 1) - b * exp(s),
)

gibbs = Lemma("gibbs", title="Gibbs's inequality", given=distributions, shows=divergence >= 0)
gibbs.chain(divergence).ge(Sum(p[j] - q[j], each), by=gibbs.use(tangent(a=p[j], b=q[j], s=0), given=within)).eq(0)

_partition = Sum(q[j] * exp(f[j]), each)
donsker_varadhan = Lemma(
    "donsker-varadhan",
    title="The change of measure of Donsker and Varadhan",
    given=distributions,
    shows=Sum(p[j] * f[j], each) <= divergence + log(_partition),
)
_tangents = donsker_varadhan.use(tangent(a=p[j], b=q[j], s=f[j] - s), given=within)
_summed = (
    donsker_varadhan.chain(divergence)
    .ge(Sum(p[j] * (f[j] - s + 1) - q[j] * exp(f[j] - s), each), by=_tangents)
    .eq(Sum(p[j] * f[j], each) - s + 1 - exp(-s) * _partition)
)
donsker_varadhan.qed(by=[donsker_varadhan.step(_partition > 0), _summed(s=log(_partition))])

_below, _between = a - b + s * Abs(a - b) - s**2 * (a + 2 * b) / 6, a - b + 3 * (a - b) ** 2 / (2 * a + 4 * b)
curved = Lemma(
    "divergence-distance",
    title="A term of a divergence grows with the distance between its masses",
    given=[a >= 0, b > 0],
    shows=_term >= _below,
)
_ratio = curved.step(x * log(x) - x + 1 >= 3 * (x - 1) ** 2 / (2 * x + 4), given=x > 0, alone=True)
_sides = [curved.step(_term >= _between, given=a > 0, by=_ratio(x=a / b)), curved.step(_term >= _between, given=a <= 0)]
curved.qed(by=[*_sides, curved.step(_between >= _below), cases(a > 0)])

distance = TV(p[j], q[j], each)
pinsker = Lemma("pinsker", title="Pinsker's inequality", given=distributions, shows=distance <= sqrt(divergence / 2))
_summed = (
    pinsker.chain(divergence)
    .ge(Sum(_below.subs({a: p[j], b: q[j]}), each), by=pinsker.use(curved(a=p[j], b=q[j]), given=within))
    .eq(2 * s * distance - s**2 / 2)
)
pinsker.qed(by=_summed(s=2 * distance))

_wrong, _right = Indicator(Ne(j, k)), Indicator(Eq(j, k))
one_guess = Lemma(
    "fano-one-guess",
    title="The part of the conditional entropy in which the guess is k",
    given=[k >= 1, k <= N, b > 0, ForAll(each, p[j] >= 0), Eq(Sum(p[j], each), b)],
    shows=KL(p[j], b, each) >= -b * log(2) - log(N) * Sum(p[j] * _wrong, each),
)
_below = p[j] * (1 - log(2) - _wrong * log(N)) - b * (_right + 1 / N) / 2
_guess = [tangent(a=p[j], s=-log(2)), tangent(a=p[j], s=-log(2 * N)), cases(Eq(j, k))]
_terms = one_guess.step(_term.subs(a, p[j]) >= _below, given=within, by=_guess)
_slack = Sum(_term.subs(a, p[j]) - _below, each)
_all = one_guess.step(_slack >= 0, by=[_terms, rule("sum_nonnegative", _slack)])
one_guess.qed(by=[_all, one_guess.step(Eq(Sum(_right, each), 1))])

guesses, _missed = (k, 1, N), Sum(r[j, k] * _wrong, each)
equivocation, error = -Sum(KL(r[j, k], q[k], each), guesses), Sum(_missed, guesses)
fano = Lemma(
    "fano",
    title="Fano's inequality",
    note="r[j, k] is the chance that the truth is j and the guess k. The left side is H(truth | guess).",
    given=[
        N >= 1,
        ForAll([each, guesses], r[j, k] >= 0),
        ForAll(guesses, (q[k] > 0) & Eq(Sum(r[j, k], each), q[k])),
        Eq(Sum(q[k], guesses), 1),
    ],
    shows=equivocation <= log(2) + error * log(N),
)
_columns = fano.use(one_guess({p[j]: r[j, k]}, b=q[k]), given=[k >= 1, k <= N])
_slack = Sum(KL(r[j, k], q[k], each) + q[k] * log(2) + log(N) * _missed, guesses)
fano.qed(by=fano.step(_slack >= 0, by=[_columns, rule("sum_nonnegative", _slack)]))
