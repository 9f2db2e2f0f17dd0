"""Numbers for certain: an exact rational where it can be had, else an Arb ball that contains it."""

from __future__ import annotations

from functools import reduce
from typing import Any, TypeAlias

from flint import arb, fmpq, fmpz

Number: TypeAlias = fmpq | arb

EXACT_BITS = 40_000  # FLINT stalls or aborts on huge exact numbers, so larger ones become balls


class UndefinedError(ArithmeticError):
    """The term, which is the argument, certainly has no real value at the point."""


class UnknownError(ArithmeticError):
    """The value cannot be enclosed or the comparison settled. More precision may help."""


class OutOfReachError(UnknownError):
    """As `UnknownError`, but more precision will not help."""


def compare(left: Number, right: Number) -> int:
    """-1, 0 or 1, for certain. Arb's own comparisons answer False where they cannot tell."""
    gap = left - right
    if gap > 0:
        return 1
    if gap < 0:
        return -1
    if gap == 0:
        return 0
    raise UnknownError


def rational(point: arb) -> fmpq:
    """The exact value of a ball of radius 0. `arb.fmpq` is silently wrong on large exponents."""
    if not point.is_finite():
        raise UnknownError
    mantissa, exponent = point.man_exp()
    if abs(exponent) > EXACT_BITS:
        raise OutOfReachError
    return mantissa * fmpq(2) ** int(exponent)


def floor(x: Number) -> fmpq:
    if isinstance(x, fmpq):
        return fmpq(x.floor())
    low, high = rational(x.lower().floor().lower()), rational(x.upper().floor().upper())
    if low != high:
        raise UnknownError
    return low


def whole(x: Number) -> fmpz | None:
    """The integer that x is, or None if it certainly is none."""
    below = floor(x)
    return below.p if compare(x, below) == 0 else None


def bounded(x: Any) -> Any:
    return arb(x) if isinstance(x, fmpq) and x.height_bits() > EXACT_BITS else x


def product(*factors: Number) -> Number:
    if any(isinstance(x, fmpq) and x == 0 for x in factors):
        return fmpq(0)
    return reduce(lambda a, b: bounded(a * b), factors)


def quotient(numerator: Number, denominator: Number) -> Number:
    if compare(denominator, fmpq(0)) == 0:
        raise UndefinedError
    return product(numerator, 1 / denominator)


def power(base: Number, exponent: Number) -> Number:
    if isinstance(exponent, fmpq) and exponent.q == 1 and exponent >= 0:
        return _natural_power(base, int(exponent.p))
    sign = compare(base, fmpq(0))
    if sign == 0:
        direction = compare(exponent, fmpq(0))
        if direction < 0:
            raise UndefinedError
        return fmpq(direction == 0)
    if sign < 0:
        count = whole(exponent)
        if count is None:
            raise UndefinedError
        return (-1 if count % 2 else 1) * power(-base, fmpq(count))
    if isinstance(base, fmpq) and base == 1:
        return base
    if isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q <= base.height_bits():
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) == base:
            return _natural_power(root if exponent > 0 else 1 / root, abs(int(exponent.p)))
    return arb(base) ** arb(exponent)


def _natural_power(base: Number, count: int) -> Number:
    if count == 0:
        return fmpq(1)
    if isinstance(base, fmpq):
        if base.q == 1 and abs(base) <= 1:
            return base if count % 2 else base * base
        if base.height_bits() * count <= EXACT_BITS:
            return base**count
    ball = arb(base)
    if ball.contains(0):  # where Arb's power is NaN
        return arb(0, (ball.abs_upper() ** count).upper())
    return ball**count


def logarithm(x: Number) -> Number:
    if compare(x, fmpq(0)) <= 0:
        raise UndefinedError
    if isinstance(x, fmpq) and abs(x - 1) < fmpq(1, 2):
        return fmpq(0) if x == 1 else arb(x - 1).log1p()
    return arb(x).log()


def exponential(x: Number) -> Number:
    return fmpq(1) if isinstance(x, fmpq) and x == 0 else arb(x).exp()
