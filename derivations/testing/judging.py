"""Whether one result is close enough to the value of one formula."""

from __future__ import annotations

import math
from functools import cached_property
from typing import NamedTuple

from flint import arb

from derivations.errors import InputError
from derivations.kernel.enclosures import UndefinedError, UnknownError
from derivations.kernel.precision import precision
from derivations.kernel.terms import Term
from derivations.numeric.inputs import Point
from derivations.numeric.intervals import Interval, around
from derivations.testing.certified import BITS, certified
from derivations.testing.conditioning import Spread, spread
from derivations.testing.coverage import Skip
from derivations.testing.formats import DOUBLE, ULPS, Format
from derivations.testing.rounding import Rounded, rounded
from derivations.testing.subjects import Answer

SIDES = ("both", "upper", "lower")
THREE_DIGITS = 1e-3


class Tolerance:
    def __init__(self, rtol: float, atol: float) -> None:
        if not (0 <= rtol < math.inf and 0 <= atol < math.inf):
            raise InputError(f"rtol and atol must be finite and not negative, not {rtol} and {atol}")
        self.rtol, self.atol = float(rtol), float(atol)
        self.digits = 3 + math.ceil(-math.log10(min(max(rtol, 1e-17), 1e-9)))

    def slack(self, value: arb) -> Interval:
        return _within(abs(value) * self.rtol + self.atol)


class Standard(NamedTuple):
    """What one output is held to."""

    term: Term
    tolerance: Tolerance
    side: str = "both"
    accurate: bool = False
    format: Format = DOUBLE

    def truth(self, point: Point) -> arb | Skip:
        try:
            return certified(self.term, point, self.tolerance.digits)
        except UndefinedError:
            return Skip.UNDEFINED
        except UnknownError:
            return Skip.UNCERTIFIED


class Trial:
    """A result beside the certified value. The allowances are slow to find, so each waits until it is needed."""

    def __init__(self, standard: Standard, point: Point, truth: arb, answer: Answer) -> None:
        self.standard, self.point, self.truth, self.answer = standard, point, truth, answer

    @precision(BITS)
    def verdict(self) -> bool | Skip:
        size, normal = abs(self.truth), self.standard.format.normal
        underflows = not size.is_zero() and size < max(normal.least, min(self.standard.tolerance.atol, 1e-300))
        if self._is_within(0):
            return Skip.UNDERFLOWS if underflows else True
        if size > normal.most:
            return (self.answer.is_breakdown or self.is_as_written) and Skip.OVERFLOWS
        # An exact 0 has no digits to count.
        has_digits = self._is_within(size * THREE_DIGITS) or (size.is_zero() and not self.answer.is_breakdown)
        if has_digits and not self.standard.accurate and self.is_as_written:
            return True
        is_hopeless = bool(self.spread.total > size * THREE_DIGITS)
        if self._is_within(self.spread.smooth) or (self._is_within(self.spread.total) and self.is_as_written):
            return Skip.ILL_CONDITIONED if is_hopeless else True
        if self.standard.accurate:
            return is_hopeless and self.answer.is_breakdown and self.is_explained and Skip.ILL_CONDITIONED
        if underflows:
            return self.is_explained and Skip.UNDERFLOWS
        return not self.is_well_conditioned and self.is_explained and Skip.ILL_CONDITIONED

    @property
    def error(self) -> float:
        """Relative, with its sign."""
        number = self.answer.number
        if number is None or not number.is_finite() or self.truth.is_zero():
            return 0.0 if number is not None and number == self.truth else math.inf
        with precision(BITS):
            return float((number - self.truth) / abs(self.truth))

    @cached_property
    def spread(self) -> Spread:
        standard = self.standard
        with precision(BITS):
            return spread(standard.term, self.point, self.truth, standard.tolerance.digits, standard.format)

    @property
    def is_well_conditioned(self) -> bool:
        return self.spread.is_known and not self.spread.total > abs(self.truth) * self.standard.format.steady

    @cached_property
    def floats(self) -> Rounded:
        return rounded(self.standard.term, self.point, self.standard.format)

    @property
    def is_as_written(self) -> bool:
        """Whether the formula, computed in floats as it is written, could give this result."""
        return self._is_allowed(self.floats.values)

    @property
    def is_explained(self) -> bool:
        """Or could break down as the code did."""
        return self.is_as_written or (self.floats.may_fail and self.answer.is_breakdown)

    def _is_within(self, distance: arb | int) -> bool:
        return self._is_allowed(around(self.truth) + _within(arb(distance)))

    @precision(BITS)
    def _is_allowed(self, values: Interval) -> bool:
        x, side = self.answer.number, self.standard.side
        if x is None:
            return False
        allowed = values + self._slack
        return not ((x < allowed.low and side != "lower") or (x > allowed.high and side != "upper"))

    @cached_property
    def _slack(self) -> Interval:
        """The tolerance, and the rounding of the result itself, which may be flushed to 0."""
        format, size = self.standard.format, abs(self.truth)
        last_places = format.normal.least if size < format.normal.least else size * (ULPS * 2.0**-format.bits)
        return self.standard.tolerance.slack(self.truth) + _within(arb(last_places))


def _within(distance: arb) -> Interval:
    most = distance.abs_upper()
    return Interval(most.neg(exact=True), most)
