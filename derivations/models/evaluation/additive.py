"""Dynamic programming for a term that depends on the outcome only through sums along one process."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from flint import fmpq

from derivations.errors import InputError
from derivations.kernel.terms import BINDERS, INFINITY, Term, is_number, mentions, rebuilt, var
from derivations.models.chains.outcomes import NotLocalError, Probe
from derivations.models.chains.processes import Process
from derivations.models.chains.sums import joint_law
from derivations.models.evaluation.base import BaseEvaluator
from derivations.models.exact.numbers import ZERO, Number, TooLargeError

SHORTEST_HORIZON = 5  # below which enumeration is as quick


class Reduced(NamedTuple):
    """The term with a variable in place of each sum, and the joint law of those variables."""

    body: Term
    sums: tuple[Term, ...]
    masses: Mapping[tuple[fmpq, ...], Number]


class _Summand(NamedTuple):
    coordinate: int
    term: Term
    variable: Term | None = None  # the index of its sum
    position: fmpq | None = None


def reduce_to_sums(evaluator: BaseEvaluator, outcome: Term, body: Term) -> Reduced | None:
    """None if the term is not of that kind."""
    shape = _shape(outcome, body)
    try:
        return shape and _reduce(evaluator, outcome, *shape)
    except TooLargeError:
        raise
    except (NotLocalError, ArithmeticError, InputError):  # a guard may keep the term away from what failed here
        return None


@lru_cache(maxsize=256)
def _shape(outcome: Term, body: Term) -> tuple[Term, dict[Term, Term]] | None:
    pieces: dict[Term, Term] = {}
    try:
        return _abstract(body, outcome, frozenset(), pieces), pieces
    except NotLocalError:
        return None


def _abstract(term: Term, outcome: Term, bound: frozenset[Term], pieces: dict[Term, Term]) -> Term:
    """Put a variable for each sum over the path, and each single observation, that no inner binder reaches into."""
    if not mentions(term, outcome):
        return term
    if term is outcome:
        raise NotLocalError
    is_sum = term.op == "sum" and term.high is not INFINITY and not any(mentions(a, outcome) for a in term.args[2:])
    is_single = term.op == "call" and is_number(term)
    if (is_sum or is_single) and term.free.isdisjoint(bound):
        return pieces.setdefault(term, var(f"{outcome.data.name} sum {term.rank[1]} {len(pieces)}"))
    scope = BINDERS.get(term.op, 0)
    inner = bound | set(term.args[: min(scope, 1)])
    if outcome in inner:  # rebound in a part of the term, and free in another
        raise NotLocalError
    return rebuilt(
        term, (_abstract(a, outcome, inner if k < scope else bound, pieces) for k, a in enumerate(term.args))
    )


def _reduce(evaluator: BaseEvaluator, outcome: Term, body: Term, pieces: dict[Term, Term]) -> Reduced | None:
    by_place: dict[tuple[Process, int], list[_Summand]] = defaultdict(list)
    fixed = [ZERO] * len(pieces)
    for summand in _summands(evaluator, pieces):
        try:
            fixed[summand.coordinate] += _value(evaluator, outcome, summand, Probe())
        except NotLocalError as asked:
            if not asked.args:
                raise
            by_place[asked.args].append(summand)
    if len({process for process, _ in by_place}) != 1:
        return None
    process, last = max(by_place, key=lambda place: place[1])
    if last - process.first < SHORTEST_HORIZON or (process.is_memoryless and len(by_place) < SHORTEST_HORIZON):
        return None

    def gain(time: int, hidden: Any) -> list[fmpq]:
        gains = list(fixed) if time == last else [ZERO] * len(pieces)
        for summand in by_place.get((process, time), ()):
            gains[summand.coordinate] += _value(evaluator, outcome, summand, Probe(process, time, hidden))
        return gains

    masses = joint_law(process, last, gain, evaluator.table_work())
    evaluator.spend(len(masses) * (last - process.first) // 200)
    return Reduced(body, tuple(pieces.values()), masses)


def _summands(evaluator: BaseEvaluator, pieces: Mapping[Term, Term]) -> list[_Summand]:
    summands = []
    for coordinate, piece in enumerate(pieces):
        if piece.op == "sum":
            summands += [_Summand(coordinate, piece.body, piece.variable, fmpq(i)) for i in evaluator.indices(piece)]
        else:
            summands.append(_Summand(coordinate, piece))
    return summands


def _value(evaluator: BaseEvaluator, outcome: Term, summand: _Summand, probe: Probe) -> fmpq:
    bindings = {outcome: probe} | ({} if summand.variable is None else {summand.variable: summand.position})
    with evaluator.at(bindings):
        value = evaluator.value(summand.term)
    if not isinstance(value, fmpq):
        raise NotLocalError
    return value
