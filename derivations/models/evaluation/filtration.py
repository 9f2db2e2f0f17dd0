"""σ-algebras on a model. Each is a partition, into the outcomes that agree up to a time and in some quantities."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from derivations.kernel.enclosures import OutOfReachError, UnknownError
from derivations.kernel.terms import INTEGER, Term, all_of, implies, is_number, make
from derivations.models.chains.outcomes import Outcome, outcomes
from derivations.models.chains.processes import Options
from derivations.models.evaluation.base import BaseEvaluator
from derivations.models.evaluation.domains import domain
from derivations.models.exact.numbers import ZERO, Number, is_exact, same, total


class _Partition(NamedTuple):
    """Each generator comes with the values of the indices in it."""

    time: int | None = None
    generators: tuple[tuple[Term, Mapping[Term, Any]], ...] = ()

    def values(self, evaluator: BaseEvaluator, outcome: Outcome) -> tuple[Any, ...]:
        found = []
        for generated, indices in self.generators:
            with evaluator.at({**indices, generated.variable: outcome}):
                found.append(_distinct(evaluator.value(generated.body)))
        return tuple(found)

    def law(self, evaluator: BaseEvaluator, past: Outcome, read: Callable[[Outcome], Any]) -> Options:
        """Of what is read off an outcome, within the cell of `past`."""
        wanted, law = self.values(evaluator, past), []
        for outcome in outcomes() if self.time is None else outcomes(past, self.time):
            if self.values(evaluator, outcome) == wanted:
                law.append((read(outcome), outcome.weight))
            evaluator.spend(len(outcome.drawn) // 8)
        whole = total(mass for _, mass in law) if self.generators else 1
        return [(value, mass / whole) for value, mass in law]


def _joined(parts: list[_Partition]) -> _Partition:
    times = [part.time for part in parts if part.time is not None]
    return _Partition(max(times, default=None), tuple(g for part in parts for g in part.generators))


def _partition(evaluator: BaseEvaluator, level: Term, indices: Mapping[Term, Any]) -> _Partition:
    if evaluator.jumps:
        raise OutOfReachError("a structured model has no filtration")
    if is_number(level):
        return _Partition(int(evaluator.integer(level, level)))
    match level.op:
        case "generated":
            return _Partition(None, ((level, indices),))
        case "join":
            return _joined([_partition(evaluator, part, indices) for part in level.args])
        case "joined":
            return _joined(list(_members(evaluator, level, indices)))
    return _Partition(evaluator.value(level))  # a model gives a named σ-algebra as a time


def _members(evaluator: BaseEvaluator, family: Term, indices: Mapping[Term, Any]) -> Iterator[_Partition]:
    values = domain(evaluator, make("exists", family.variable, family.condition))
    for value in values.values:
        with evaluator.at({family.variable: value}):
            is_member = evaluator.holds(family.condition)
            member = is_member and _partition(evaluator, family.body, {**indices, family.variable: value})
        yield from [member] if member else []
    if not values.is_complete or not _is_bounded(family):
        raise OutOfReachError(f"{family!r} may have infinitely many members")


def _is_bounded(family: Term) -> bool:
    """Far indices may all look alike to the condition, but each has a draw of its own."""
    v, said = family.variable, all_of(family.condition)
    sides = {(part.op[0] == "<") == (part.left is v) for part in said.args if part.op[0] in "<>" and v in part.args}
    return not is_number(v) or len(sides) == 2


def given(evaluator: BaseEvaluator, level: Term, past: Outcome, variable: Term, read: Callable[[], Any]) -> Options:
    """The conditional law of what is read with the variable at each outcome."""

    def at(outcome: Outcome) -> Any:
        with evaluator.at({variable: outcome}):
            return read()

    return _partition(evaluator, level, {}).law(evaluator, past, at)


def holds(evaluator: BaseEvaluator, formula: Term) -> bool:
    """A term is known if its conditional law is always a point mass, and independent if that law is always the same."""
    if formula.op == "mutual":
        return _are_mutual(evaluator, formula)
    if formula.op in ("known", "independent"):
        read = partial(given, evaluator, formula.level)
        laws = [read(past, formula.variable, lambda: evaluator.value(formula.body)) for past in outcomes()]
        return _are_points(laws) if formula.op == "known" else _are_alike(laws)
    left, right = (_partition(evaluator, level, {}) for level in formula.args)
    if formula.op == "apart":
        return _are_apart(evaluator, left, right)
    if left.time is not None and (right.time is None or right.time < left.time):
        raise OutOfReachError("all that is known at a time cannot be listed")
    return _are_points([right.law(evaluator, past, partial(left.values, evaluator)) for past in outcomes()])


def _are_apart(evaluator: BaseEvaluator, left: _Partition, right: _Partition) -> bool:
    left, right = (left, right) if left.time is None else (right, left)
    if left.time is not None:
        raise OutOfReachError("all that is known at a time cannot be listed")
    return _are_alike([right.law(evaluator, past, partial(left.values, evaluator)) for past in outcomes()])


def _are_mutual(evaluator: BaseEvaluator, family: Term) -> bool:
    i, member, where = family.args
    with suppress(UnknownError):  # the quick way, which also serves for infinitely many
        if i.sort == INTEGER and member.op == "generated":
            in_turn = all_of(make("known", *member.args, i), make("independent", *member.args, i - 1))
            if evaluator.holds(make("forall", i, implies(where, in_turn))):
                return True
    earlier: list[_Partition] = []
    for own in _members(evaluator, family, {}):
        if earlier and not _are_apart(evaluator, own, _joined(earlier)):
            return False
        earlier.append(own)
    return True


def _are_points(laws: list[Options]) -> bool:
    return all(len(law) == 1 or len(_merged(law)) == 1 for law in laws)


def _are_alike(laws: list[Options]) -> bool:
    if len(laws) == 1:
        return True
    first, *others = map(_merged, laws)
    return all(law.keys() == first.keys() and same([*first.values()], [law[x] for x in first]) for law in others)


def _merged(law: Options) -> dict[Any, Number]:
    masses: dict[Any, Number] = defaultdict(lambda: ZERO)
    for value, mass in law:
        masses[_distinct(value)] += mass
    return masses


def _distinct(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_distinct, value))
    if not (isinstance(value, int) or is_exact([value])):
        raise OutOfReachError("the values of a random quantity cannot be told apart")
    return value
