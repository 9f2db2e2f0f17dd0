"""Which number to try within a range: boundaries, round values, and every order of magnitude."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from derivations.search.points import End, Range
from derivations.testing.formats import Format, Sizes

T = TypeVar("T")
Dice: TypeAlias = Callable[[int], int]  # a number below the one given; 0 leads to the simplest choice

ROUND = (1, 0, 2, 0.5, 3, 0.1, 4, 10, 0.25, 0.05, 5, 8, 0.01, 100, 0.75, 0.9, 16, 1000, 0.001, 1024)


class Stretch(NamedTuple):
    """The floats or integers from one to another, and which of the two are closed ends of the range."""

    low: float
    high: float
    closed: tuple[float, ...] = ()


def pick(dice: Dice, options: Sequence[T]) -> T:
    return options[dice(len(options))]


def floats_in(within: Range, format: Format) -> Stretch:
    low, high = _inward(within.low, math.inf), _inward(within.high, -math.inf)
    if not within.integer:
        low, high = format.towards(low, 1), format.towards(high, -1)
    ends = zip((low, high), within[:2], strict=True)
    return Stretch(low, high, tuple(x for x, end in ends if end and end.closed and math.isfinite(x)))


def _inward(end: End | None, direction: float) -> float:
    if end is None:
        return -direction
    x = float(end.number)
    is_inside = end.number < x if direction > 0 else end.number > x
    return x if is_inside or (end.closed and end.number == x) else math.nextafter(x, direction)


def draw(dice: Dice, stretch: Stretch, sizes: Sizes, integer: bool, wild: bool) -> float | None:
    """None if the stretch has no number of these sizes. A wild draw is over all of them, a tame one near 1."""
    sides = [(sign, part) for sign in (1, -1) if (part := _sized(stretch, sign, sizes))]
    if not sides:
        return 0.0 if stretch.low <= 0 <= stretch.high else None
    # The same rolls whatever comes of them, so that Hypothesis can shrink each alone.
    kind, (sign, (low, high)), variant, place = dice(10), pick(dice, sides), dice(4), fraction(dice)
    if kind < (1 if wild else 3):
        fitting = [sign * x for x in ROUND if (low <= x <= high or x == 0) and (x % 1 == 0 or not integer)]
        if fitting := [x for x in fitting if stretch.low <= x <= stretch.high]:
            return float(fitting[min(int(place * len(fitting)), len(fitting) - 1)])
    if not wild:
        size = low + (high - low) * place if high <= 10 and variant % 2 else _moderate(low, high, place)
    elif kind < 4:
        end, other = (low, high) if variant % 2 else (high, low)
        step = math.copysign(min(end, high - low), other - end) * log_uniform(1e-12, 1, place)
        size = end if end in sizes and variant < 2 else end + step
    else:
        size = log_uniform(low, high, place)
    return sign * min(max(round(size) if integer else size, low), high)


def _sized(stretch: Stretch, sign: int, sizes: Sizes) -> Sizes | None:
    low, high = sorted((sign * stretch.low, sign * stretch.high))
    part = Sizes(max(low, sizes.least), min(high, sizes.most))
    return part if part.least <= part.most else None


def _moderate(low: float, high: float, place: float) -> float:
    least = max(low, min(high, 1) / 100)
    return log_uniform(least, min(high, max(least, 1) * 100), place)


def log_uniform(low: float, high: float, place: float) -> float:
    return math.exp(math.log(low) + (math.log(high) - math.log(low)) * place)


def fraction(dice: Dice) -> float:
    """In two draws, since Hypothesis favours the small numbers of a wide range."""
    return (dice(100) + dice(2**46) / 2**46) / 100


def shortened(x: float, bits: int, stretch: Stretch) -> float:
    """With few bits, if that stays in range, so that an equation can be met exactly in floats."""
    mantissa, exponent = math.frexp(x)
    near = (math.ldexp(rounding(mantissa * 2**bits), exponent - bits) for rounding in (round, math.floor, math.ceil))
    return next((y for y in near if stretch.low <= y <= stretch.high), x)
