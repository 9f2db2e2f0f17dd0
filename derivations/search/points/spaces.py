"""Builds points that meet a set of hypotheses, one value after another."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from random import Random
from typing import Any, TypeAlias

from flint import arb

from derivations.kernel.arrays.coordinates import on_a_line
from derivations.kernel.enclosures import UndefinedError, UnknownError
from derivations.kernel.precision import precision
from derivations.kernel.terms import FORMULA, INTEGER, OUTCOME, REAL, TRUE, Symbol, Term
from derivations.search.points.estimates import NIL, NO, UNIT, UNKNOWN, YES, Values, degree, estimator, tester
from derivations.search.points.genes import Choice, Genome, Slot, Style
from derivations.search.points.plans import MEMBER, Condition, Plan, Planner, Unknown, argument, unknowns
from derivations.search.points.ranges import End, Range, allows, interval, pieces

Chooser: TypeAlias = Callable[[Slot, list[Range], Values], Choice]

BITS = 128
LONGEST_RECURRENCE = 3_000
_CHOICE_WORK = 50  # choosing a value takes about as long as this many operations
_STYLES = (Style(0.7, 0.8, 0.1, 0.1), Style(boundary=0.7), Style(1, 0.6, 0.4, 0.5), Style(3, 1.2, 0.1, 0.35))
_TWO_VALUES = Range(End(NIL, True), End(UNIT, True), True)


class NoValueError(UnknownError):
    """The hypotheses leave no value to an unknown, given those before it."""


class Sample(Values):
    """A point that meets the hypotheses. An unknown that has no value yet gets one when it is asked for."""

    def __init__(self, plan: Plan, choose: Chooser, bits: int) -> None:
        super().__init__()
        self.plan, self.choose, self.bits = plan, choose, bits
        self.chosen: dict[Slot, Choice] = {}
        self.ranges: dict[Slot, list[Range]] = {}
        self.closed: set[Unknown] = set()  # a new entry of these might break a hypothesis that was only tested
        self._choosing: set[Slot] = set()

    def holds(self, formula: Term) -> bool | None:
        """None unless it is certain."""
        truth = self._surely(tester(on_a_line(formula)))
        return True if truth == YES else False if truth == NO else None

    def value(self, term: Term) -> arb | None:
        """None where it is undefined or uncertain."""
        number: arb | None = self._surely(estimator(on_a_line(term)))
        return number if number is not None and number.is_finite() else None

    def _surely(self, compiled: Callable[[Values], Any]) -> Any:
        self.guesses = self.work = 0
        with precision(self.bits):
            try:
                result = compiled(self)
            except (UndefinedError, UnknownError):
                return None
        return None if self.guesses else result

    def __missing__(self, variable: Term) -> arb:
        return self._fill(variable, variable, variable, variable.sort)

    def member(self, symbol: Symbol, args: tuple[arb, ...]) -> arb:
        slot = (symbol, *map(_key, args))
        if slot in self:
            return self[slot]
        if symbol in self.closed:
            raise UnknownError
        if symbol in self.plan.recurrent and len(slot) == 2 and isinstance(index := slot[1], int):
            if index > LONGEST_RECURRENCE:
                raise UnknownError
            for earlier in range(index) if (symbol, index - 1) not in self else ():
                if (symbol, earlier) not in self._choosing:  # under `a[m] > a[k]`, an entry may wait for a later one
                    self.member(symbol, (arb(earlier),))
            if slot in self:
                return self[slot]
        self.spend(_CHOICE_WORK)
        placed = {name: arg for place, arg in enumerate(args) for name in _arguments(place)}
        outer = {name: self.get(name, NIL) for name in (MEMBER, *placed)}
        self.update(placed)
        try:
            return self._fill(slot, symbol, MEMBER, symbol.sort)
        finally:
            self.update(outer)

    def _fill(self, slot: Slot, unknown: Unknown, x: Term, sort: str) -> arb:
        if slot in self._choosing:
            raise NoValueError
        self._choosing.add(slot)
        self.work += _CHOICE_WORK
        try:
            conditions = [c for c in self.plan.conditions.get(unknown, ()) if self._applies(c)]
            number = self._pick(slot, conditions, x, sort)
            if number is None and any(c.soft for c in conditions):
                number = self._pick(slot, [c for c in conditions if not c.soft], x, sort)
        except UndefinedError:
            number = None
        finally:
            self._choosing.remove(slot)
            self.pop(x, None)
        if number is None:
            raise NoValueError
        self[slot] = number
        return number

    def _applies(self, condition: Condition) -> bool:
        return condition.guard is TRUE or tester(condition.guard)(self) >= UNKNOWN

    def _pick(self, slot: Slot, conditions: list[Condition], x: Term, sort: str) -> arb | None:
        whole = _TWO_VALUES if sort in (OUTCOME, FORMULA) else interval(conditions, self, sort != REAL)
        if whole is None:
            return None
        others = [c for c in conditions if c.limit is None]
        shaping = [c for c in others if c.shapes]
        for cutting in (shaping, others) if len(shaping) < len(others) else (shaping,):
            ranges = pieces(whole, cutting, x, self) if cutting else [whole]
            if not ranges:
                return None
            is_fixed = len(ranges) == 1 and ranges[0].low is ranges[0].high
            choice = (is_fixed and ranges[0].low) or self.choose(slot, ranges, self)
            number = choice.number if isinstance(choice, End) else arb(choice)
            if whole.integer and not number.is_integer():
                choice = number = (number.mid() + 0.5).floor().mid()
            if not others or allows(others, x, number, self):
                self.chosen[slot], self.ranges[slot] = choice, ranges
                return number
        return None


@lru_cache
def _arguments(place: int) -> tuple[Term, ...]:
    return tuple(argument(place, sort) for sort in (INTEGER, REAL, OUTCOME))


def _key(number: arb) -> int | float:
    rough = float(number)
    if not abs(rough) < 1e15:
        raise UnknownError
    return int(rough) if rough.is_integer() else rough


class Space:
    """The points, on a line, that meet some hypotheses. They also give values to the variables of the extra terms."""

    def __init__(self, given: Iterable[Term], extra_terms: Iterable[Term] = ()) -> None:
        self.planner = Planner(map(on_a_line, given))
        self.extra = [u for term in map(on_a_line, extra_terms) for u in unknowns(term) if isinstance(u, Term)]
        self.work = 0
        self._plans: dict[int, Plan] = {}

    def plan(self, number: int) -> Plan:
        if number not in self._plans:
            self._plans[number] = self.planner.plan(number)
            self.work += 30 * sum(f.size for f in self.planner.given)
        return self._plans[number]

    def sample(self, choose: Chooser, plan: int = 0, bits: int = BITS, most_work: int = 6_000) -> Sample | None:
        """The point that these choices give, or None if they lead nowhere."""
        sample = Sample(self.plan(plan), choose, bits)
        sample.most_work = most_work
        try:
            with precision(bits):
                return sample if self._complete(sample) else None
        except (UndefinedError, UnknownError):
            return None
        finally:
            self.work += sample.work

    def goes_on(self, sample: Sample) -> bool:
        """Whether the universal hypotheses hold at the first few indices, for which the sample makes entries."""
        with precision(sample.bits):
            return all(degree(tester(f), sample) > UNKNOWN for f in self.planner.given if f.op == "forall")

    def _complete(self, sample: Sample) -> bool:
        for unknown in (*sample.plan.order, *self.extra):
            if isinstance(unknown, Term):
                sample[unknown]
        return all(degree(tester(formula), sample) > UNKNOWN for formula in sample.plan.unowned)


def samples(
    given: Iterable[Term],
    extra_terms: Iterable[Term] = (),
    count: int = 12,
    seed: int = 0,
    styles: Sequence[Style] = _STYLES,
) -> tuple[Sample, ...]:
    """Up to `count` points of moderate size that meet the hypotheses, some of them on boundaries."""
    space, rng = Space(given, extra_terms), Random(seed)
    found: list[Sample] = []
    for attempt in range(3 * count + 12):
        genome = Genome(Random(rng.getrandbits(32)), styles[attempt % len(styles)])
        sample = space.sample(genome, plan=(attempt - len(found)) // 8)
        if sample is None or not space.goes_on(sample):
            continue
        sample.closed = {u for f in sample.plan.unowned if f.op == "forall" for u in unknowns(f)}
        found.append(sample)
        if len(found) == count:
            break
    return tuple(found)


def falsified(points: Iterable[Sample], formula: Term) -> bool:
    """Whether the formula certainly fails at one of the points."""
    return any(point.holds(formula) is False for point in points)
