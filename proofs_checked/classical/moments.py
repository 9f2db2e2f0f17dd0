"""What two moments say of a tail, and what a tail says of a mean."""

from sympy import exp, log, oo, symbols

from derivations.lemmas import E, ForAll, Indicator, Lemma, P, Sup, Var, markov, rule
from proofs_checked.classical.notation import N, X, j, sigma, t, theta

cantelli = Lemma(
    "cantelli",
    title="Cantelli's inequality",
    given=[t > 0, Var(X) <= sigma**2],
    shows=P(X - E(X) >= t) <= sigma**2 / (sigma**2 + t**2),
)
_shift = sigma**2 / t
_square, _level = (X - E(X) + _shift) ** 2, (t + _shift) ** 2
_moment = cantelli.step(E(_square) <= sigma**2 + _shift**2)
(
    cantelli.chain(P(X - E(X) >= t))
    .le(E(_square) / _level, by=[_moment, markov(_square, _level)])
    .le(sigma**2 / (sigma**2 + t**2), by=_moment)
)

_large = theta * E(X) < X
_part = X * Indicator(_large)
paley_zygmund = Lemma(
    "paley-zygmund",
    title="The Paley–Zygmund inequality",
    given=[X >= 0, theta >= 0, theta <= 1, E(X**2) > 0],
    shows=P(_large) >= (1 - theta) ** 2 * E(X) ** 2 / E(X**2),
)
_means = paley_zygmund.step([E(X) >= 0, E(_part) < oo], by=rule("dominated", _part, 0, X))
_split = paley_zygmund.step(
    E(X) <= theta * E(X) + E(_part), by=[_means, rule("mean_monotone", X, theta * E(X) + _part)]
)
_schwarz = paley_zygmund.step(E(_part) ** 2 <= E(X**2) * P(_large), by=_means)
paley_zygmund.qed(by=[_means, _split, _schwarz])

mean_from_tail = Lemma(
    "mean-from-tail",
    title="The integral of an exponential tail, cut where it falls below 1",
    given=[N >= 1, X >= 0, ForAll(t, P(t < X) <= N * exp(-t), where=t > 0)],
    shows=E(X) <= 1 + log(N),
)

alpha, each = symbols("alpha"), (j, 1, N)
_largest = Sup(X[j], each)
expected_maximum = Lemma(
    "expected-maximum",
    title="The expected maximum of variables with exponential tails, dependent or not",
    given=[
        N >= 1,
        alpha > 0,
        ForAll(each, X[j] >= 0),
        ForAll(each, ForAll(t, P(X[j] > t) <= exp(-t / alpha), where=t >= 0)),
    ],
    shows=E(_largest) <= alpha * (1 + log(N)),
)
_union = expected_maximum.step(P(_largest > t) <= N * exp(-t / alpha), given=t >= 0)
_tail = (
    expected_maximum.chain(P(_largest / alpha > t), given=t > 0)
    .le(P(_largest > alpha * t))
    .le(N * exp(-t), by=_union(t=alpha * t))
)
_sign = expected_maximum.step(_largest >= 0)
expected_maximum.qed(by=expected_maximum.use(mean_from_tail({X: _largest / alpha}), by=[_tail, _sign]))
