"""Uniform bounds: over a class of hypotheses, over time, and over margins."""

from sympy import Abs, Eq, Function, IndexedBase, Sum, exp, floor, log, oo, pi, sqrt, symbols

from derivations.lemmas import (
    KL,
    E,
    Exists,
    ForAll,
    Independent,
    Lemma,
    P,
    Random,
    Space,
    Sup,
    at,
    markov,
    peeling,
    rule,
    union_bound,
)
from proofs_checked.classical import information
from proofs_checked.classical.bounded import hoeffding_mean, hoeffding_mgf
from proofs_checked.classical.information import donsker_varadhan
from proofs_checked.classical.notation import N, X, a, b, delta, i, j, k, mu, n, t, theta
from proofs_checked.classical.tails import sub_gaussian_maximum

each = (i, 1, n)
r, C, gamma, rho = symbols("r C gamma rho")
sign, v = Random("sigma"), IndexedBase("v")

_correlation = Sum(sign[i] * v[j, i], each)
massart = Lemma(
    "massart",
    title="Massart's lemma",
    given=[
        n >= 1,
        N >= 1,
        r > 0,
        Independent(sign[i], each),
        ForAll(each, Eq(Abs(sign[i]), 1) & Eq(E(sign[i]), 0)),
        ForAll((j, 1, N), Sum(v[j, i] ** 2, each) <= r**2),
    ],
    shows=E(Sup(_correlation, (j, 1, N))) <= r * sqrt(2 * log(N)),
)
_centred = massart.step(Eq(Sum(E(sign[i]) * v[j, i], each), 0))
_mgf = (
    massart.chain(E(exp(theta * _correlation)), given=[j >= 1, j <= N])
    .le(
        exp(theta**2 * Sum(v[j, i] ** 2, each) / 2),
        by=[_centred, hoeffding_mgf({X[i]: sign[i] * v[j, i], a[i]: -Abs(v[j, i]), b[i]: Abs(v[j, i])})],
    )
    .le(exp(theta**2 * r**2 / 2))
)
massart.qed(by=[_mgf, sub_gaussian_maximum({X[j]: _correlation}, sigma=r)])

Examples = Space("example")
Z, z = Examples.random("Z"), Examples.element("z")
loss, risk, prior = Function("loss"), IndexedBase("R"), IndexedBase("p")
_empirical = Sum(loss(j, Z[i]), each) / n


def _learning(hypotheses: tuple[object, ...]) -> list[object]:
    """Hypothesis j has a loss in [0, 1] on each example, and the risk R[j]."""
    return [
        n >= 1,
        delta > 0,
        delta < 1,
        Independent(Z[i], each),
        ForAll(hypotheses, ForAll(z, (loss(j, z) >= 0) & (loss(j, z) <= 1))),
        ForAll(hypotheses, ForAll(each, Eq(E(loss(j, Z[i])), risk[j]))),
    ]


def _hoeffding_at(radius: object) -> object:
    return hoeffding_mean({X[i]: loss(j, Z[i])}, mu=risk[j], epsilon=radius)


_radius = sqrt(log(2 * N / delta) / (2 * n))
finite_class = Lemma(
    "finite-class",
    title="Uniform convergence over a finite class",
    given=[N >= 1, *_learning((j, 1, N))],
    shows=P(ForAll((j, 1, N), Abs(_empirical - risk[j]) < _radius)) >= 1 - delta,
    bound=_radius,
)
_one = finite_class.step(
    P(Abs(_empirical - risk[j]) >= _radius) <= delta / N, given=[j >= 1, j <= N], by=_hoeffding_at(_radius)
)
finite_class.qed(by=union_bound(_one))

_radius = sqrt((log(1 / prior[j]) + log(1 / delta)) / (2 * n))
occam = Lemma(
    "occam",
    title="Occam's razor: a countable class with a prior",
    given=[*_learning((j, 1, oo)), ForAll((j, 1, oo), prior[j] > 0), Sum(prior[j], (j, 1, oo)) <= 1],
    shows=P(ForAll((j, 1, oo), risk[j] < _empirical + _radius)) >= 1 - delta,
    bound=(sqrt((log(1 / rho) + log(1 / delta)) / (2 * n)), [rho > 0, rho <= 1]),
)
_small = occam.step(prior[j] <= 1, given=j >= 1, by=rule("sum_exceeds_term", Sum(prior[j], (j, 1, oo)), j))
_one = occam.step(
    P(risk[j] >= _empirical + _radius) <= delta * prior[j], given=j >= 1, by=[_small, _hoeffding_at(_radius)]
)
occam.qed(by=[_small, union_bound(_one)])

classes, posterior = (j, 1, N), Random("Q")
_divergence = KL(posterior[j], prior[j], classes)
_masses = [
    N >= 1,
    ForAll(classes, (prior[j] > 0) & (posterior[j] >= 0)),
    *(Eq(Sum(masses[j], classes), 1) for masses in (prior, posterior)),
]
_mixture, _level = Sum(prior[j] * exp(X[j]), classes), exp(t) / delta
_holds = Sum(posterior[j] * X[j], classes) < _divergence + t + log(1 / delta)
change_of_measure = Lemma(
    "pac-bayes-general",
    title="Exponential moments bound the average under any posterior Q, even one that is random",
    given=[*_masses, delta > 0, ForAll(classes, E(exp(X[j])) <= exp(t))],
    shows=P(_holds) >= 1 - delta,
)
_proof = change_of_measure
_each = _proof.step(prior[j] * E(exp(X[j])) <= prior[j] * exp(t), given=[j >= 1, j <= N])
_mean = (
    _proof.chain(E(_mixture))
    .eq(Sum(prior[j] * E(exp(X[j])), classes))
    .le(Sum(prior[j] * exp(t), classes), by=_each)
    .eq(exp(t))
)
_positive = _proof.step(_mixture > 0)
_rare = _proof.step(P(_mixture >= _level) <= delta, by=[_mean, _positive, markov(_mixture, _level)])
_logs = _proof.step(log(_mixture) < t + log(1 / delta), given=_mixture < _level, by=_positive)
_change = donsker_varadhan({information.p[j]: posterior[j], information.q[j]: prior[j], information.f[j]: X[j]})
_good = _proof.step(_holds, given=_mixture < _level, by=[_logs, _change])
_proof.chain(P(_holds)).ge(P(_mixture < _level), by=_good).eq(1 - P(_mixture >= _level)).ge(1 - delta, by=_rare)

_gap, _exponent = theta * (risk[j] - _empirical), theta**2 / (8 * n)
pac_bayes = Lemma(
    "pac-bayes",
    title="Catoni's PAC-Bayes bound, for a posterior Q that may depend on the sample in any way",
    given=[*_masses, *_learning(classes)],
    shows=P(Sum(posterior[j] * _gap, classes) < _divergence + _exponent + log(1 / delta)) >= 1 - delta,
)
_centred = pac_bayes.step(Eq(Sum(E(loss(j, Z[i])), each), n * risk[j]), given=[j >= 1, j <= N])
_hoeffding = hoeffding_mgf({X[i]: loss(j, Z[i]), a[i]: 0, b[i]: 1}, theta=-theta / n)
_moment = pac_bayes.step(E(exp(_gap)) <= exp(_exponent), given=[j >= 1, j <= N], by=[_centred, _hoeffding])
pac_bayes.qed(by=[_moment, change_of_measure({X[j]: _gap}, t=_exponent)])

_radius, _error = sqrt(log(pi**2 * n**2 / (3 * delta)) / (2 * n)), Abs(Sum(X[i], each) / n - mu)
anytime_hoeffding = Lemma(
    "anytime-hoeffding",
    title="Hoeffding's inequality at all times at once",
    given=[
        delta > 0,
        delta < 1,
        Independent(X[i], (i, 1, oo)),
        ForAll((i, 1, oo), (X[i] >= 0) & (X[i] <= 1) & Eq(E(X[i]), mu)),
    ],
    shows=P(ForAll((n, 1, oo), _error < _radius)) >= 1 - delta,
    bound=(_radius, [n >= 1]),
)
_one = anytime_hoeffding.step(
    P(_error >= _radius) <= 6 * delta / (pi**2 * n**2), given=n >= 1, by=hoeffding_mean(epsilon=_radius)
)
anytime_hoeffding.qed(by=union_bound(_one))

h, true_risk, margin_loss = Space("hypothesis").element("h"), Function("R"), Random("L")


def _fails(margin: object, complexity: object, slack: object) -> object:
    return Exists(h, true_risk(h) > margin_loss(h, margin) + complexity + slack / sqrt(n))


_price = sqrt(log(log(2 / gamma, 2)))
margin_peeling = Lemma(
    "margin-peeling",
    title="A margin bound that holds for each margin holds for all at once, at the price of an iterated logarithm",
    note="L(h, gamma) is the empirical loss of h at the margin gamma, and C/gamma the complexity term.",
    given=[
        n >= 1,
        t >= 0,
        C >= 0,
        ForAll([h, rho, gamma], margin_loss(h, rho) <= margin_loss(h, gamma), where=[rho > 0, rho <= gamma]),
        ForAll([rho, r], P(_fails(rho, C / rho, r)) <= exp(-2 * r**2), where=[rho > 0, rho <= 1, r >= 0]),
    ],
    shows=P(Exists(gamma, _fails(gamma, 2 * C / gamma, t + _price), where=[gamma > 0, gamma <= 1]))
    <= pi**2 / 6 * exp(-2 * t**2),
)
_level, _margins = floor(log(2 / gamma, 2)), [gamma > 0, gamma <= 1]
_at_level = _fails(2**-k, C * 2**k, t + sqrt(log(k)))
_tail = (
    margin_peeling.chain(P(_at_level), given=k >= 1)
    .le(exp(-2 * (t + sqrt(log(k))) ** 2), by=at(2**-k, t + sqrt(log(k))))
    .le(exp(-2 * t**2) / k**2)
)
_dyadic = margin_peeling.step(
    [k >= 1, 2**-k <= gamma, 2**k <= 2 / gamma, sqrt(log(k)) <= _price],
    given=[*_margins, k <= log(2 / gamma, 2), log(2 / gamma, 2) < k + 1],
    alone=True,
)
_covers = margin_peeling.step(
    _at_level,
    given=[*_margins, k <= log(2 / gamma, 2), log(2 / gamma, 2) < k + 1, _fails(gamma, 2 * C / gamma, t + _price)],
    by=_dyadic,
)
margin_peeling.qed(by=peeling(_tail, _covers, level=_level))
