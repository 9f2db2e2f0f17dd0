"""All that a formula may come to in floats, when each intermediate value is off by a few units in the last place."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import NamedTuple

from flint import arb

from derivations.kernel.enclosures import Evaluator, OutOfReachError, UndefinedError, UnknownError
from derivations.kernel.terms import CALCULUS, INFINITY, Term, conjuncts, is_comparison, mentions
from derivations.numeric import intervals
from derivations.numeric.boxes import Box, factors
from derivations.numeric.evaluation import settled
from derivations.numeric.inputs import Point
from derivations.numeric.intervals import INF, NEGATIVE_INF, WHOLE, Interval, around
from derivations.testing.formats import ULPS, Format

_NEVER_ROUNDED = ("abs", "min", "max", "floor", "ceiling", "if")


class Rounded(NamedTuple):
    values: Interval
    may_fail: bool  # an intermediate value overflows, or rounding may carry one out of a domain


def rounded(term: Term, point: Point, format: Format, ulps: int = ULPS) -> Rounded:
    def enclose(at: Evaluator) -> Rounded:
        literal = _Floats(at, {}, format, ulps)
        values = literal.range(term)
        return Rounded(values | _Rearranged(literal).range(term), literal.doubtful)

    try:
        return settled(enclose, point, bits=96, patient=False)
    except (UndefinedError, UnknownError):
        return Rounded(WHOLE, True)


class _Floats(Box):
    """The formula as it is written. What floats do exactly stays exact."""

    def __init__(self, at: Evaluator, ranges: Mapping[Term, Interval], format: Format, ulps: int) -> None:
        super().__init__(at, ranges)
        self.format, self.ulps, self.largest = format, ulps, arb(format.normal.most)
        self.relative, self.absolute = around(ulps * 2.0**-format.bits), around(ULPS * format.ulp(0))

    def varies(self, term: Term) -> bool:
        return True

    def compute(self, term: Term) -> Interval:
        op = term.op
        if op in ("sup", "inf", *CALCULUS):
            value = around(self.at.value(term))
            return (
                self._solved(term)
                if op in ("sup", "inf") and term.variable is term.body
                else self._blurred(value, value)
            )
        if op in ("num", "var", "pi", "entry") or INFINITY in term.args:
            value = around(self.at.value(term))
            return value if self._is_float(value) else self._blurred(value, value)
        try:
            value = super().compute(term)
        except OutOfReachError:  # too long a sum to follow
            value, count = around(self.at.value(term)), self.range(term.args[3]) - self.range(term.args[2])
            return self._blurred(value, value * count)
        if op in _NEVER_ROUNDED or op in ("sum", "product"):
            return value
        parts = [self.range(a) for a in term.args]
        if self._is_exact(parts, value, any_order=_has_orders(term)) or (op in ("mul", "div") and value == around(0)):
            return value
        return self._blurred(value, sum(map(abs, parts), around(0)) if op == "add" and len(parts) > 2 else value)

    def combine(self, op: str, parts: Iterable[Interval]) -> Interval:
        listed = list(parts)
        value = super().combine(op, listed)
        if self._is_exact(listed, value, any_order=True):
            return value
        return self._blurred(value, around(len(listed)) * (sum(map(abs, listed), around(0)) if op == "sum" else value))

    def _blurred(self, value: Interval, size: Interval) -> Interval:
        """Widened by a few units in the last place of the size, and to infinity past the largest float."""
        if size is value:
            ends = [around(end) if end.is_finite() else around(0) for end in (value.low, value.high)]
            below, above = (abs(end) * self.relative + self.absolute for end in ends)
        else:
            below = above = abs(size) * self.relative + self.absolute
        low, high = (value - below).low, (value + above).high
        if size is value and value.low >= 0:  # rounding never changes a sign
            low = max(low, arb(0))
        self.doubtful |= bool(high > self.largest or low < -self.largest)
        return Interval(NEGATIVE_INF if low < -self.largest else low, INF if high > self.largest else high)

    def _solved(self, term: Term) -> Interval:
        """A solution moves by the noise in each condition that is tight there, over that condition's slope."""
        unknown, solution = term.variable, around(self.at.value(term))
        is_integer = unknown.sort == "integer"
        near = solution | solution + around(-is_integer if term.op == "inf" else is_integer)
        noisy, exact = self._with({**self.ranges, unknown: solution}), Box(self.at, {**self.ranges, unknown: solution})
        shift = around(0)
        for condition in conjuncts(term.condition):
            if is_comparison(condition) and mentions(condition, unknown):
                gap = condition.left - condition.right
                if is_integer:
                    at_ends = (self._with({unknown: around(end)}).range(gap) for end in (near.low, near.high))
                    shift |= around(any(not g.is_point and g.contains(0) for g in at_ends))
                elif (noise := noisy.range(gap)).contains(0):
                    slope = exact.slope(gap, unknown)
                    shift |= WHOLE if slope.contains(0) else noise / slope
        value = solution + (shift | -shift)
        return value if is_integer else self._blurred(value, value)

    def _with(self, ranges: Mapping[Term, Interval]) -> _Floats:
        return _Floats(self.at, ranges, self.format, ULPS)

    def _is_float(self, value: Interval) -> bool:
        return value.is_point and value.low.is_finite() and bool(value.low == self.format.nearest(float(value.low)))

    def _is_exact(self, parts: list[Interval], value: Interval, any_order: bool) -> bool:
        """One operation on floats is exact if its result is a float; so are several, on integers."""
        if not (self._is_float(value) and all(map(self._is_float, parts))):
            return False
        return not any_order or all(x.low.is_integer() and abs(x.low) < 2**self.format.bits for x in (*parts, value))


class _Rearranged(_Floats):
    """Where no jump depends on it, code may well round any quotient, and have log(a) - log(b) for log(a/b)."""

    def __init__(self, literal: _Floats) -> None:
        super().__init__(literal.at, {}, literal.format, literal.ulps)
        self.literal = literal

    def compute(self, term: Term) -> Interval:
        if term.op in ("floor", "ceiling", "if", "factorial", "binomial", "sum", "product"):
            return self.literal.range(term)
        value = super().compute(term)
        if term.op == "log" and term.argument.op in ("mul", "div"):
            sizes = [abs(self.range(factor)) for factor in chain(*factors(term.argument))]
            logs = (abs(intervals.log(size)) for size in sizes if size.low > 0)
            return self._blurred(value, sum(logs, around(0)))
        return self._blurred(value, value) if term.op == "div" and value.is_point else value


def _has_orders(term: Term) -> bool:
    """Whether code may well take the same operations in another order."""
    family = ("mul", "div") if term.op in ("mul", "div") else ("add",) if term.op == "add" else ()
    return bool(family) and (len(term.args) > 2 or any(a.op in family for a in term.args))
