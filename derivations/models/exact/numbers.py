"""Numbers, vectors and matrices: exact rationals where they can be had, else Arb balls that contain the value."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import wraps
from math import isfinite
from numbers import Integral, Rational, Real
from typing import Any, ParamSpec, TypeAlias, TypeVar, cast

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat, fmpz

from derivations.errors import InputError
from derivations.kernel import enclosures
from derivations.kernel.enclosures import OPERATIONS, compare, power
from derivations.kernel.precision import precision

Number: TypeAlias = enclosures.Number
Vector: TypeAlias = Sequence[Number]
Matrix: TypeAlias = Any  # an fmpq_mat or an arb_mat

ZERO, ONE, HALF = fmpq(0), fmpq(1), fmpq(1, 2)
LEAST_BITS = 128
MOST_STATES = 2_000  # of a vector or a matrix that is written out
FLOAT_SLACK = fmpq(1, 10**6)  # single precision leaves a sum about 1e-7 from 1

_SYMPY: dict[str, Callable[..., Number]] = {
    **{name: OPERATIONS[name.lower()] for name in ("Add", "Mul", "Pow", "Abs", "Max", "Min", "Pi")},
    **{name: OPERATIONS[name] for name in ("exp", "log", "sin", "cos", "sinh", "cosh", "tanh")},
    "Exp1": arb.const_e,
}

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class TooLargeError(InputError):
    """The instance is too large to compute exactly."""


def precise(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Run at the caller's precision, but never at Arb's default of 53 bits."""

    @wraps(function)
    def wrapper(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        with precision(max(ctx.prec, LEAST_BITS)):
            return function(*args, **kwargs)

    return wrapper


class Unlisted(Sequence[Number]):
    """A function on a state space that is too large to list. Only its range is known."""

    size: int

    def extremes(self) -> tuple[Number, Number]:
        """Bounds on the values from below and above."""
        raise NotImplementedError

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[Number]:
        raise TooLargeError(f"a function on {self.size} states is too large to list")

    def __getitem__(self, index: Any) -> Any:
        return hull(*self.extremes())


@dataclass(frozen=True)
class Flat(Unlisted):
    """The same value at every state."""

    value: Number
    size: int

    def extremes(self) -> tuple[Number, Number]:
        return self.value, self.value

    def describe(self) -> dict[str, Any]:
        return {"constant": describe(self.value), "states": self.size}


def flat(value: Number, size: int) -> Vector:
    return (value,) * size if size <= MOST_STATES else Flat(value, size)


def unit(state: int, size: int) -> Vector:
    return tuple(fmpq(x == state) for x in range(size))


@precise
def number(value: Any) -> Number:
    """Read a number, a text such as "3/5", or a SymPy constant. A float is the short fraction that it rounds."""
    if isinstance(value, fmpq) or (isinstance(value, arb) and value.is_finite()):
        return value
    if isinstance(value, Integral | fmpz):
        return fmpq(int(value))
    if isinstance(value, Rational):
        return fmpq(int(value.numerator), int(value.denominator))
    if isinstance(value, Real) and isfinite(value):
        short = Fraction(float(value)).limit_denominator(10**6)
        return number(short if float(short) == float(value) else Fraction(str(value)))
    with suppress(ValueError, ArithmeticError):
        if isinstance(value, str) and not re.search(r"[eE][-+]?[\d_]{5}", value):
            return number(Fraction(value))
        if type(value).__name__ in _SYMPY and getattr(value, "is_number", False):
            return number(_SYMPY[type(value).__name__](*map(number, value.args)))
    if getattr(value, "shape", None) == () and isinstance(value.item(), int | float) and isfinite(value.item()):
        return number(value.item())
    raise InputError(f"{value!r} is not a real number")


def natural(value: Any, name: str, least: int = 0) -> int:
    count = number(value)
    if not isinstance(count, fmpq) or count.q != 1 or count < least:
        raise InputError(f"{name} must be an integer of at least {least}, not {value}")
    return int(count.p)


def listed(values: Any) -> list[Any]:
    """The items of a list, a NumPy array or a SymPy matrix."""
    values = values.tolist() if hasattr(values, "tolist") else values
    if isinstance(values, str | Mapping | set) or not isinstance(values, Iterable):
        raise InputError(f"expected a list of values, not {values!r}")
    return list(values)


def _entries(values: Any) -> list[Any]:
    """The entries of a vector, which may come as a matrix with one row or one column."""
    items = listed(values)
    if items and all(isinstance(item, list) for item in items) and (len(items) == 1 or {*map(len, items)} == {1}):
        return [x for item in items for x in item]
    return items


def vector(values: Any, size: int | None = None) -> Vector:
    result = values if isinstance(values, Unlisted) else tuple(map(number, _entries(values)))
    if not result:
        raise InputError("expected a value for each state, but the list is empty")
    if size not in (None, len(result)):
        raise InputError(f"expected a value for each of the {size} states, but there are {len(result)}")
    return result


@precise
def law(values: Any, size: int | None = None, name: str = "the law") -> Vector:
    """A probability vector. If rounded or enclosed entries miss 1 by a hair, the largest takes up the difference."""
    if isinstance(values, Flat) and values.value * values.size == 1:
        return vector(values, size)
    entries = _entries(values)
    masses = list(vector(entries, size))
    if not all(mass >= 0 for mass in masses):
        raise InputError(f"{name} has a negative entry")
    excess = total(masses) - 1
    rounded = any(isinstance(x, Real) and not isinstance(x, Rational) for x in entries)
    if not (arb(excess).contains(0) or rounded) or not magnitude(excess) < FLOAT_SLACK:
        raise InputError(f"{name} sums to {describe(excess + 1)}, not 1")
    masses[max(range(len(masses)), key=lambda x: float(masses[x]))] -= excess
    return tuple(masses)


def square(values: Any, name: str) -> list[list[Any]]:
    """The rows of a square matrix, their entries not yet read."""
    items = [listed(row) for row in listed(values)]
    if not items or any(len(row) != len(items) for row in items):
        raise InputError(f"{name} must be square, and not empty")
    if len(items) > MOST_STATES:
        raise TooLargeError(f"{name} has {len(items)} states; the limit is {MOST_STATES}")
    return items


def matrix(rows: Iterable[Iterable[Number]]) -> Matrix:
    table: list[list[Any]] = [list(row) for row in rows]
    return fmpq_mat(table) if all(map(is_exact, table)) else arb_mat(table)


def times(row: Vector, right: Matrix) -> Vector:
    return tuple((matrix([row]) * right).entries())


def is_exact(values: Iterable[Number]) -> bool:
    return all(isinstance(x, fmpq) for x in values)


def total(values: Iterable[Number]) -> Number:
    return sum(values, ZERO)


def dot(left: Vector, right: Vector) -> Number:
    return total(a * b for a, b in zip(left, right, strict=True) if not (a == 0 or b == 0))


def minus(left: Vector, right: Vector) -> Vector:
    return tuple(a - b for a, b in zip(left, right, strict=True))


def scaled(factor: Number, values: Vector) -> Vector:
    return tuple(factor * x for x in values)


def magnitude(value: Number) -> Number:
    return cast(Number, abs(value))  # FLINT's stubs lose the type


def largest(values: Iterable[Number]) -> Number:
    return OPERATIONS["max"](*values)


def smallest(values: Iterable[Number]) -> Number:
    return OPERATIONS["min"](*values)


def at_most(left: Number, right: Number) -> bool:
    """Certainly true or certainly false; `UnknownError` otherwise."""
    return bool(left <= right) or compare(left, right) <= 0


def same(left: Vector, right: Vector) -> bool:
    if left is right or (isinstance(left, Flat) and left == right):
        return True
    if any(a != b for a, b in zip(left, right, strict=True)):
        return False
    return all(a is b or compare(a, b) == 0 for a, b in zip(left, right, strict=True))


def hull(low: Number, high: Number) -> Number:
    """A number of which it is known only that it lies between these two."""
    return low if low == high else arb(low).union(arb(high))


def ends(value: Number) -> tuple[fmpq, fmpq]:
    if isinstance(value, fmpq):
        return value, value
    return enclosures.rational(value.lower()), enclosures.rational(value.upper())


def root(value: Number, degree: Number | int = 2) -> Number:
    """The root of a number that is known not to be negative."""
    if isinstance(value, arb) and not value > 0:
        return hull(ZERO, power(max(ends(value)[1], ZERO), ONE / degree))
    return power(value, ONE / degree)


def span(f: Vector) -> Number:
    return ZERO if isinstance(f, Flat) else largest(f) - smallest(f)


def sup_norm(f: Vector) -> Number:
    return magnitude(f.value) if isinstance(f, Flat) else largest(map(magnitude, f))


def total_variation(mu: Vector, nu: Vector) -> Number:
    return ZERO if mu is nu or mu == nu else total(map(magnitude, minus(mu, nu))) / 2


def describe(value: Any) -> Any:
    """A value as JSON data, with numbers as strings."""
    if hasattr(value, "describe"):
        return value.describe()
    if isinstance(value, bool | str):
        return value
    if isinstance(value, arb):
        return f"{value.mid().str(20, radius=False)} +/- {value.rad().str(2, radius=False)}"
    if isinstance(value, Mapping):
        return {str(key): describe(item) for key, item in value.items()}
    if isinstance(value, list | tuple) or (hasattr(value, "tolist") and getattr(value, "shape", None) != ()):
        return [describe(item) for item in listed(value)]
    exact = number(value)
    return str(exact if isinstance(exact, fmpq) else value)
