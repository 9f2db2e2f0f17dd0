"""A supermartingale that is not negative is unlikely ever to be large."""

from typing import Any

from sympy import Eq, Equivalent, Sum, oo

from derivations.lemmas import (
    E,
    Event,
    Exists,
    ForAll,
    Indicator,
    Known,
    Lemma,
    P,
    Random,
    cases,
    induct,
    rule,
    tower,
)
from proofs_checked.classical.notation import X, i, j, k, n, t

A, B, M, Y = Event("A"), Event("B"), Random("M"), Random("Y")


def _stopped(running: Any, value: Any) -> Any:
    """The mean of a process that counts as t once it has reached t."""
    return E(Indicator(running) * value) + t * (1 - P(running))


one_step = Lemma(
    "stopped-step",
    title="One step of a stopped supermartingale",
    given=[t > 0, X >= 0, Y >= 0, E(X) < oo, Known(A, k), E(Y, given=k) <= X, Equivalent(B, A & (t > Y))],
    shows=_stopped(B, Y) <= _stopped(A, X),
)
_exist = one_step.step([E(Indicator(event) * value) < oo for event, value in ((A, X), (A, Y), (B, Y))])
_falls = one_step.step(E(Indicator(A) * Y) <= E(Indicator(A) * X), by=[_exist, tower(k)])
_stops = one_step.step(E(Indicator(B) * Y) + t * P(A) <= E(Indicator(A) * Y) + t * P(B), by=_exist)
one_step.qed(by=[_falls, _stops])

steps = (i, 0, oo)
supermartingale = [t > 0, E(M[0]) < oo, ForAll(steps, (M[i] >= 0) & Known(M[i], i) & (E(M[i + 1], given=i) <= M[i]))]


def _below(end: Any) -> Any:
    return ForAll((j, 0, end), M[j] < t)


maximal = Lemma(
    "supermartingale-maximal",
    title="The maximal inequality, up to a fixed time",
    given=[n >= 0, *supermartingale],
    shows=P(_below(n)) >= 1 - E(M[0]) / t,
)
_so_far = _stopped(_below(k), M[k]) <= E(M[0])
_last = maximal.step(M[i] < t, given=[i >= 0, i <= k + 1, _below(k), M[k + 1] < t], by=cases(i <= k), alone=True)
_longer = maximal.step(Equivalent(_below(k + 1), _below(k) & (M[k + 1] < t)), given=k >= -1, by=_last, alone=True)
_exists = maximal.step(E(M[k]) < oo, given=k >= 0, by=cases(k >= 1))
_first = maximal.step(
    _stopped(_below(0), M[0]) <= E(M[0]), by=maximal.step(Equivalent(_below(0), M[0] < t), alone=True)
)
_next = maximal.use(
    one_step({A: _below(k), B: _below(k + 1), X: M[k], Y: M[k + 1]}), given=k >= 0, by=[_longer, _exists]
)
_always = maximal.step(_so_far, given=k >= 0, by=[_first, _next, induct(k)])
maximal.qed(by=[_always(k=n), maximal.step(E(Indicator(_below(n)) * M[n]) >= 0, by=_always(k=n))])

continuity = Lemma(
    "growing-union",
    title="The chance of a growing union is at most what bounds the chance of each event",
    given=ForAll(steps, (~A[i] | A[i + 1]) & (P(A[i]) <= t)),
    shows=P(Exists(steps, A[i])) <= t,
)
_new = A[i + 1] & ~A[i]
_costs = Sum(P(A[i + 1]) - P(A[i]), steps)
_each = continuity.step([P(_new) <= _costs.function, _costs.function >= 0], given=i >= 0)
_partial = continuity.step(
    Sum(_costs.function, (i, 0, k)) <= t - P(A[0]), given=k >= 0, by=rule("telescope", Sum(P(A[i + 1]), (i, 0, k)))
)
_later = continuity.chain(P(Exists(steps, _new))).le(
    t - P(A[0]),
    by=[_each, _partial, rule("series_bounded", _costs, t - P(A[0])), rule("countable_union", _new, _costs)],
)
_never, _still = ForAll(steps, ~A[i]), ForAll(steps, ~_new)
_stays = continuity.step(~A[k], given=[k >= 0, ~A[0], _still], by=induct(k), alone=True)
_flat = continuity.step(P(~A[0] & _still) <= P(_never), by=_stays, alone=True)
_rest = continuity.step(P(~A[0] & _still) >= 1 - P(A[0]) - P(Exists(steps, _new)), alone=True)
continuity.qed(by=[_later, _flat, _rest, continuity.step(Eq(P(Exists(steps, A[i])), 1 - P(_never)), alone=True)])

ville = Lemma(
    "ville", title="Ville's inequality", given=supermartingale, shows=P(Exists(steps, M[i] >= t)) <= E(M[0]) / t
)
_each = ville.step(P(~_below(n)) <= E(M[0]) / t, given=n >= 0, by=maximal())
_union = ville.use(continuity({A[i]: ~_below(i)}, t=E(M[0]) / t), by=_each)
ville.chain(P(Exists(steps, M[i] >= t))).le(P(Exists(steps, ~_below(i)))).le(E(M[0]) / t, by=_union)
