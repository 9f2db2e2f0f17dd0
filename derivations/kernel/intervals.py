"""Intervals with rational or infinite ends, each open or closed, and sets of possible signs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from flint import arb, fmpq

from derivations.kernel.numbers import Number, power, rational
from derivations.kernel.precision import precision

# A set of signs is a sum of these.
NEGATIVE, NOUGHT, POSITIVE = 1, 2, 4
ANY_SIGN = 7
SIGNS_OF = {"<": 1, "==": 2, "<=": 3, ">": 4, "!=": 5, ">=": 6}

_LONGEST_END = 400  # bits; longer ends are rounded outwards


def opposite(signs: int) -> int:
    return signs & NOUGHT | (signs & NEGATIVE) << 2 | signs >> 2


def product_signs(a: int, b: int) -> int:
    return (b if a & POSITIVE else 0) | (opposite(b) if a & NEGATIVE else 0) | a & NOUGHT


def power_signs(signs: int, exponent: int | fmpq) -> int:
    """Of a power in a monomial, whose base is within the exponent's domain."""
    if exponent.denominator != 1:
        signs &= ~NEGATIVE
    elif exponent.numerator % 2 == 0 and signs & NEGATIVE:
        signs = signs & NOUGHT | POSITIVE
    return signs & ~NOUGHT if exponent < 0 else signs


class _Infinite:
    def __init__(self, sign: int) -> None:
        self.sign = sign

    def __lt__(self, other: Any) -> bool:
        return self.sign < 0 and other is not self

    def __gt__(self, other: Any) -> bool:
        return self.sign > 0 and other is not self

    def __le__(self, other: Any) -> bool:
        return self.sign < 0 or other is self

    def __ge__(self, other: Any) -> bool:
        return self.sign > 0 or other is self

    def __neg__(self) -> _Infinite:
        return TOP if self is BOTTOM else BOTTOM

    def __add__(self, other: Any) -> _Infinite:
        return self

    def __mul__(self, other: Any) -> Any:
        return self if other > 0 else -self if other < 0 else other

    __radd__, __rmul__ = __add__, __mul__


TOP, BOTTOM = _Infinite(1), _Infinite(-1)


class Interval(NamedTuple):
    low: Any = BOTTOM
    high: Any = TOP
    low_open: bool = True
    high_open: bool = True

    @property
    def signs(self) -> int:
        low, high, low_open, high_open = self
        below, above = low is BOTTOM or low < 0, high is TOP or high > 0
        has_zero = (below or (low == 0 and not low_open)) and (above or (high == 0 and not high_open))
        return int(NEGATIVE * below + NOUGHT * has_zero + POSITIVE * above)

    @property
    def is_empty(self) -> bool:
        return bool(self.low > self.high or (self.low == self.high and (self.low_open or self.high_open)))

    @property
    def is_bounded(self) -> bool:
        return self.low is not BOTTOM and self.high is not TOP

    def plus(self, other: Interval) -> Interval:
        return Interval(self[0] + other[0], self[1] + other[1], self[2] or other[2], self[3] or other[3])

    def scaled(self, factor: fmpq | int) -> Interval:
        """By a factor that is not 0."""
        if factor == 1 or self is EVERYTHING:
            return self
        if factor > 0:
            return Interval(self.low * factor, self.high * factor, self.low_open, self.high_open)
        return Interval(self.high * factor, self.low * factor, self.high_open, self.low_open)

    def times(self, other: Interval) -> Interval:
        if self is other is EVERYTHING:
            return self
        if self.low > 0 and other.low > 0:
            return Interval(self[0] * other[0], self[1] * other[1], self[2] or other[2], self[3] or other[3])
        corners = [
            (a * b, (a_open or b_open) and (a_open or a != 0) and (b_open or b != 0))
            for a, a_open in (self[0::2], self[1::2])
            for b, b_open in (other[0::2], other[1::2])
        ]
        low, low_open = min(corners)
        high, high_closed = max((value, not is_open) for value, is_open in corners)
        return Interval(low, high, low_open, not high_closed)

    def meet(self, other: Interval) -> Interval:
        low, low_open = max(self[0::2], other[0::2])
        high, high_closed = min((self.high, not self.high_open), (other.high, not other.high_open))
        return Interval(low, high, low_open, not high_closed)

    def join(self, other: Interval) -> Interval:
        low, low_open = min(self[0::2], other[0::2])
        high, high_closed = max((self.high, not self.high_open), (other.high, not other.high_open))
        return Interval(low, high, low_open, not high_closed)

    def larger(self, other: Interval) -> Interval:
        """Of the maximum of two numbers."""
        low, high = self.meet(other), self.join(other)
        return Interval(low.low, high.high, low.low_open, high.high_open)

    def magnitude(self) -> Interval:
        return self.larger(self.scaled(-1)).meet(OF_SIGNS[SIGNS_OF[">="]])

    def integers(self) -> Interval:
        """The least interval with the same integers in it."""
        low, high, low_open, high_open = self
        if low is not BOTTOM:
            low, low_open = fmpq(low.floor() + 1 if low_open else low.ceil()), False
        if high is not TOP:
            high, high_open = fmpq(high.ceil() - 1 if high_open else high.floor()), False
        return Interval(low, high, low_open, high_open)

    def image(self, increasing: Callable[[fmpq], Number], codomain: Interval) -> Interval:
        """Under a strictly increasing function. An end that cannot be computed is that of the codomain."""
        low, high = _end(increasing, self.low, arb.lower), _end(increasing, self.high, arb.upper)
        return codomain.meet(
            Interval(
                BOTTOM if low is None else low,
                TOP if high is None else high,
                self.low_open or low is None,
                self.high_open or high is None,
            )
        )

    def raised(self, exponent: int | fmpq) -> Interval:
        """Of those of its numbers that are within the exponent's domain."""
        if exponent == 1:
            return self
        signs = power_signs(self.signs, exponent)
        if self.high is TOP and self.low == 0:
            return OF_SIGNS[signs]
        if signs == NEGATIVE:
            return self.scaled(-1).raised(exponent).scaled(-1)
        if signs & NEGATIVE and exponent < 0:
            return OF_SIGNS[signs]
        if signs & NEGATIVE:
            return self.image(lambda x: power(x, fmpq(exponent)), OF_SIGNS[signs])
        base = self.magnitude() if exponent.denominator == 1 else self.meet(OF_SIGNS[SIGNS_OF[">="]])
        if exponent > 0:
            return base.image(lambda x: power(x, fmpq(exponent)), OF_SIGNS[signs])
        return base.image(lambda x: -power(x, fmpq(exponent)), OF_SIGNS[NEGATIVE]).scaled(-1)


def point(value: fmpq) -> Interval:
    return Interval(value, value, False, False)


def around(ball: Number) -> Interval:
    return (
        point(ball)
        if isinstance(ball, fmpq)
        else Interval(rational(ball.lower()), rational(ball.upper()), False, False)
    )


def _end(function: Callable[[fmpq], Number], at: Any, side: Callable[[arb], arb]) -> fmpq | None:
    if isinstance(at, _Infinite):
        return None
    try:
        with precision(64):
            value = function(at)
            if isinstance(value, fmpq) and value.height_bits() <= _LONGEST_END:
                return value
            return rational(side(arb(value)))
    except ArithmeticError:
        return None


EVERYTHING = Interval()
OF_SIGNS = {
    signs: Interval(
        BOTTOM if signs & NEGATIVE else fmpq(0),
        TOP if signs & POSITIVE else fmpq(0),
        signs & (NEGATIVE | NOUGHT) != NOUGHT,
        signs & (POSITIVE | NOUGHT) != NOUGHT,
    )
    for signs in range(1, 8)
} | {0: EVERYTHING}
