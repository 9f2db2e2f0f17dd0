"""Two potentials of online learning: the total weight of the experts, and the determinant of a design matrix."""

from typing import Any

from sympy import Determinant, Eq, Identity, IndexedBase, Min, Sum, Trace, exp, log, symbols

from derivations.lemmas import ForAll, Lemma, Matrices, Norm, PositiveDefinite, Vectors, induct, rule
from proofs_checked.classical.notation import N, i, j

d, s, t, T = symbols("d s t T", integer=True)
eta, lam, L, v, y, z = symbols("eta lambda L v y z")
rounds, a_round, experts = (t, 1, T), [t >= 1, t <= T], (i, 1, N)
loss = IndexedBase("ell")


def _weight(time: Any) -> Any:
    return exp(-eta * Sum(loss[s, i], (s, 1, time - 1)))


def _total(time: Any) -> Any:
    return Sum(_weight(time), experts)


w, c = IndexedBase("w"), IndexedBase("c")
_before, _after = Sum(w[i], experts), Sum(w[i] * exp(-eta * c[i]), experts)
reweighting = Lemma(
    "exponential-weights",
    title="One round of exponential weights",
    given=[N >= 1, eta > 0, ForAll(experts, (w[i] > 0) & (c[i] >= 0) & (c[i] <= 1))],
    shows=Sum(w[i] * c[i], experts) / _before <= (log(_before) - log(_after)) / eta + eta / 2,
)
_each = reweighting.step(exp(-eta * c[i]) <= 1 - eta * c[i] + eta**2 / 2, given=[i >= 1, i <= N])
_all = reweighting.step(_after <= Sum(w[i] * (1 - eta * c[i] + eta**2 / 2), experts), by=_each)
reweighting.qed(by=[_all, rule("log_tangent", _after / _before)])

_mean_loss = Sum(_weight(t) * loss[t, i], experts) / _total(t)
hedge = Lemma(
    "hedge",
    title="The regret of Hedge against any expert",
    given=[T >= 1, N >= 1, eta > 0, ForAll([rounds, experts], (loss[t, i] >= 0) & (loss[t, i] <= 1)), j >= 1, j <= N],
    shows=Sum(_mean_loss, rounds) <= Sum(loss[t, j], rounds) + log(N) / eta + eta * T / 2,
)
_reweighted = Sum(_weight(t) * exp(-eta * loss[t, i]), experts)
_next = hedge.step(Eq(_reweighted, _total(t + 1)), given=a_round)
_drop = (log(_total(t)) - log(_total(t + 1))) / eta + eta / 2
_round = hedge.step(
    _mean_loss <= _drop,
    given=a_round,
    by=[
        _next,
        rule("congruence", log(_reweighted), log(_total(t + 1))),
        reweighting({w[i]: _weight(t), c[i]: loss[t, i]}),
    ],
)
_best = hedge.step(log(_total(T + 1)) >= -eta * Sum(loss[t, j], rounds), by=rule("sum_exceeds_term", _total(T + 1), j))
(
    hedge.chain(Sum(_mean_loss, rounds))
    .le(Sum(_drop, rounds), by=_round)
    .eq((log(N) - log(_total(T + 1))) / eta + eta * T / 2)
    .le(hedge.shows[0].rhs, by=_best)
)

x, V = Vectors("x", d), Matrices("V", d, d)
_width = Norm(x[t], weight=V[t].inv()) ** 2
elliptical_potential = Lemma(
    "elliptical-potential",
    title="The elliptical potential lemma",
    given=[
        *(T >= 1, lam > 0, Eq(V[1], lam * Identity(d))),
        ForAll(rounds, Eq(V[t + 1], V[t] + x[t] * x[t].T) & (Norm(x[t]) <= L)),
    ],
    shows=Sum(Min(1, _width), rounds) <= 2 * d * log(1 + T * L**2 / (d * lam)),
)
_so_far = [t >= 1, t <= T + 1]
_definite = elliptical_potential.step(PositiveDefinite(V[t]), given=_so_far, by=induct(t))
_trace = elliptical_potential.step(Trace(V[t]) <= d * lam + (t - 1) * L**2, given=_so_far, by=induct(t))
_gain = 2 * log(Determinant(V[t + 1])) - 2 * log(Determinant(V[t]))
_small = elliptical_potential.step(
    Min(1, z) <= 2 * log(v) - 2 * log(y), given=[z >= 0, y > 0, Eq(v, y * (1 + z))], alone=True
)
_grows = elliptical_potential.step(
    Eq(Determinant(V[t + 1]), Determinant(V[t]) * (1 + _width)), given=a_round, by=_definite
)
_growth = elliptical_potential.step(
    Min(1, _width) <= _gain,
    given=a_round,
    by=[_definite, _grows, _small(z=_width, y=Determinant(V[t]), v=Determinant(V[t + 1]))],
)
_volume, _spread = Determinant(V[T + 1]), Trace(V[T + 1])
_means = elliptical_potential.step([_volume <= (_spread / d) ** d, _spread > 0], by=_definite(t=T + 1))
_logs = elliptical_potential.step(
    log(z) - d * log(lam) <= d * log(1 + T * L**2 / (d * lam)),
    given=[d >= 1, lam > 0, T >= 1, z > 0, z <= (y / d) ** d, y > 0, y <= d * lam + T * L**2],
    alone=True,
)
(
    elliptical_potential.chain(Sum(Min(1, _width), rounds))
    .le(Sum(_gain, rounds), by=[_definite, _growth])
    .eq(2 * log(_volume) - 2 * d * log(lam), by=_definite)
    .le(
        elliptical_potential.shows[0].rhs, by=[_definite(t=T + 1), _trace(t=T + 1), _means, _logs(z=_volume, y=_spread)]
    )
)
