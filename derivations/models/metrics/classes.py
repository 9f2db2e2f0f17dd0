"""Classes of functions on a finite space. Each generates an integral probability metric (IPM)."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, product
from typing import Any

from flint import fmpq

from derivations.errors import InputError
from derivations.models.chains.finite import chain
from derivations.models.exact.numbers import (
    ONE,
    ZERO,
    Matrix,
    Number,
    TooLargeError,
    Vector,
    at_most,
    describe,
    dot,
    is_exact,
    largest,
    law,
    listed,
    magnitude,
    minus,
    number,
    precise,
    same,
    scaled,
    sup_norm,
    times,
    total,
    unit,
    vector,
)
from derivations.models.exact.programs import Polyhedron

MOST_MEMBERS = 2**14


class InfiniteError(InputError):
    """The quantity is infinite."""


class FunctionClass(ABC):
    """A non-empty set of real functions on the states. `size` is None if it makes sense on any number of states."""

    size: int | None = None

    @abstractmethod
    def support(self, weights: Vector) -> Number:
        """The supremum of Σ weights(x)·f(x) over the class."""

    @abstractmethod
    def describe(self) -> Any: ...

    def absolute_support(self, weights: Vector) -> Number:
        return largest([self.support(weights), self.support(scaled(-ONE, weights))])

    def norm(self, difference: Vector) -> Number:
        """The IPM between two laws with this difference, which is known to sum to 0."""
        return self.absolute_support(difference)

    @precise
    def distance(self, mu: Any, nu: Any) -> Number:
        """The IPM: the supremum of |μ(f) − ν(f)| over the class."""
        first = law(mu, self.size)
        return self.norm(minus(first, law(nu, len(first))))

    @precise
    def stretch(self, f: Any) -> Number:
        """The Minkowski functional: the infimum of the m > 0 with f in m times the class."""
        return self._stretch(vector(f, self.size))

    @precise
    def maximal_stretch(self, f: Any) -> Number:
        """That of the maximal generator: the least m with |μ(f) − ν(f)| ≤ m·IPM(μ, ν) for all laws."""
        values = vector(f, self.size)
        return self._maximal_stretch(values) if len(values) > 1 else ZERO

    @precise
    def dobrushin(self, transition: Any, steps: int = 1) -> Number:
        """The Dobrushin coefficient of Pᵗ: the supremum of IPM(μPᵗ, νPᵗ)/IPM(μ, ν)."""
        P = chain(transition)
        self.require_size(P.size)
        return self.contraction(P.power(steps)) if P.size > 1 else ZERO

    def is_built_like(self, other: FunctionClass) -> bool:
        """Whether the two are plainly one class: they have the same description, with no enclosure in it."""
        return self is other or (self.describe() == other.describe() and "+/-" not in str(self.describe()))

    def require_size(self, size: int) -> None:
        if self.size not in (None, size):
            raise InputError(f"the metric is on {self.size} states, but the chain has {size}")

    def contains(self, f: Vector) -> bool:
        try:
            return at_most(self.stretch(f), ONE)
        except InfiniteError:
            return False

    def bound(self, size: int) -> Number:
        """The supremum of |f(x)| over the class and the states."""
        return largest(self.absolute_support(unit(x, size)) for x in range(size))

    def members(self, size: int) -> Sequence[Vector] | None:
        """All of them, if they are few."""
        return None

    def contraction(self, transition: Matrix) -> Number:
        return largest(self.norm(times(d, transition)) for d in self.directions(transition.nrows()))

    def directions(self, size: int) -> Iterator[Vector]:
        """Differences of laws, scaled, whose absolutely convex hull is the unit ball of the IPM."""
        raise InputError(f"this is not available for the class {self.describe()}")

    def _maximal_stretch(self, f: Vector) -> Number:
        return largest(magnitude(dot(d, f)) for d in self.directions(len(f)))

    def _stretch(self, f: Vector) -> Number:
        raise InputError("the stretch needs a convex, symmetric class: take the maximal generator of this one")


def dipole(x: int, y: int, length: Number, size: int) -> Vector:
    """(δ_x − δ_y)/length."""
    return tuple(1 / length if z == x else -1 / length if z == y else ZERO for z in range(size))


class Between(FunctionClass):
    """All functions with values from `low` to `high`; with `corners`, those that take only these two values."""

    def __init__(self, low: Any, high: Any, corners: bool = False) -> None:
        self.low, self.high, self.corners = number(low), number(high), corners
        if not self.low < self.high:
            raise InputError(f"the lower end {low} must be below the upper end {high}")

    def describe(self) -> str:
        low, high = describe(self.low), describe(self.high)
        return f"all functions with values {low} or {high}" if self.corners else f"all functions into [{low}, {high}]"

    def support(self, weights: Vector) -> Number:
        return total(largest([c * self.low, c * self.high]) for c in weights)

    def norm(self, difference: Vector) -> Number:
        return (self.high - self.low) * total(map(magnitude, difference)) / 2

    def directions(self, size: int) -> Iterator[Vector]:
        return (dipole(x, y, self.high - self.low, size) for x, y in combinations(range(size), 2))

    def allows(self, value: Number) -> bool:
        inside = at_most(self.low, value) and at_most(value, self.high)
        return inside and (not self.corners or at_most(value, self.low) or at_most(self.high, value))

    def contains(self, f: Vector) -> bool:
        return all(map(self.allows, f))

    def bound(self, size: int) -> Number:
        return sup_norm([self.low, self.high])

    def members(self, size: int) -> Sequence[Vector] | None:
        few = self.corners and size < MOST_MEMBERS.bit_length()
        return list(product((self.low, self.high), repeat=size)) if few else None

    def _stretch(self, f: Vector) -> Number:
        return sup_norm(f) / self.high if self.low == -self.high and not self.corners else super()._stretch(f)


class Ball(Between):
    """The unit ball of the sup norm. Its IPM is twice the total variation distance."""

    def __init__(self) -> None:
        super().__init__(-1, 1)


class Indicators(Between):
    """The indicators of all sets. Their IPM is the total variation distance."""

    def __init__(self) -> None:
        super().__init__(0, 1, corners=True)


class Finite(FunctionClass):
    """The functions that are listed, each by its values on the states."""

    size: int

    def __init__(self, functions: Any) -> None:
        rows = listed(functions)
        if not rows:
            raise InputError("a class needs at least one function")
        if len(rows) > MOST_MEMBERS:
            raise TooLargeError(f"the class has {len(rows)} functions; the limit is {MOST_MEMBERS}")
        self.size = len(vector(rows[0]))
        self.functions = [vector(f, self.size) for f in rows]

    def describe(self) -> Any:
        return describe(self.functions)

    def support(self, weights: Vector) -> Number:
        return largest(dot(weights, f) for f in self.functions)

    def contains(self, f: Vector) -> bool:
        return any(f is g for g in self.functions) or any(same(f, g) for g in self.functions)

    def members(self, size: int) -> Sequence[Vector] | None:
        return self.functions

    @cached_property
    def _unit_ball(self) -> Polyhedron:
        """Of the IPM, in all coordinates but the last."""
        rows = [scaled(sign, _grounded(f)) for f in self.functions for sign in (ONE, -ONE)]
        return Polyhedron(rows, [ONE] * len(rows))

    def _maximal_stretch(self, f: Vector) -> Number:
        if not all(map(is_exact, [f, *self.functions])):
            raise InputError("the maximal generator of a finite class needs rational values")
        stretch = self._unit_ball.maximum(_grounded(f))
        if stretch is None:
            raise InfiniteError("the stretch is infinite: the function tells apart laws that the class does not")
        return stretch

    def contraction(self, transition: Matrix) -> Number:
        return largest(self._maximal_stretch(times(f, transition.transpose())) for f in self.functions)


def _grounded(f: Vector) -> Vector:
    return [x - f[-1] for x in f[:-1]]


class Maximal(FunctionClass):
    """The maximal generator of a class: all f with |μ(f) − ν(f)| ≤ IPM(μ, ν). It has the same IPM."""

    def __init__(self, generator: FunctionClass) -> None:
        self.generator, self.size = generator, generator.size

    def describe(self) -> Any:
        return {"maximal generator of": self.generator.describe()}

    def support(self, weights: Vector) -> Number:
        require_balanced(weights)
        return self.norm(weights)

    def norm(self, difference: Vector) -> Number:
        return self.generator.norm(difference)

    def contraction(self, transition: Matrix) -> Number:
        return self.generator.contraction(transition)

    def _maximal_stretch(self, f: Vector) -> Number:
        return self.generator.maximal_stretch(f)

    _stretch = _maximal_stretch


class TotalVariation(Maximal):
    """The functions of span at most 1. Their IPM is the total variation distance, and the stretch is the span."""

    def __init__(self) -> None:
        super().__init__(Indicators())

    def describe(self) -> str:
        return "all functions of span at most 1"


def require_balanced(weights: Vector) -> None:
    if not same([total(weights)], [fmpq(0)]):
        raise InfiniteError("the supremum is infinite, as the class holds every constant")
