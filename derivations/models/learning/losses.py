"""A strongly convex loss on a cube, whose minimisers and range are exact."""

from __future__ import annotations

from typing import Any

from derivations.errors import InputError
from derivations.models.exact.numbers import (
    ONE,
    ZERO,
    Number,
    Vector,
    describe,
    dot,
    is_exact,
    largest,
    listed,
    number,
    smallest,
    total,
    vector,
)


class QuadraticLoss:
    """f(u; θ) = ⟨slopes[u], θ⟩ + weight·‖θ − 1‖², for θ in the unit cube."""

    def __init__(self, slopes: Any, weight: Any) -> None:
        self.slopes, self.weight = [vector(row) for row in listed(slopes)], number(weight)
        if len({len(row) for row in self.slopes}) != 1:
            raise InputError("a loss needs one or more rows of slopes, all of one length")
        if not all(map(is_exact, [*self.slopes, [self.weight]])) or self.weight <= 0:
            raise InputError("the slopes must be rational, and the weight rational and positive")
        self.size, self._columns = len(self.slopes), list(zip(*self.slopes, strict=True))

    def describe(self) -> dict[str, Any]:
        return {"slopes": describe(self.slopes), "weight of |θ − 1|²": describe(self.weight)}

    def at(self, theta: Vector) -> Vector:
        """f(·; θ)."""
        return tuple(self._value(row, theta) for row in self.slopes)

    def minimiser(self, masses: Vector) -> Vector:
        """The θ with the least mean loss under this law."""
        return self._lowest([dot(masses, column) for column in self._columns])

    def extremes(self) -> tuple[Number, Number]:
        """The least and the largest loss, over all states and parameters."""
        lows = (self._value(row, self._lowest(row)) for row in self.slopes)
        highs = (total(largest([slope, self.weight]) for slope in row) for row in self.slopes)
        return smallest(lows), largest(highs)

    def _value(self, row: Vector, theta: Vector) -> Number:
        return dot(row, theta) + self.weight * total((x - 1) * (x - 1) for x in theta)

    def _lowest(self, row: Vector) -> Vector:
        return tuple(largest([ZERO, smallest([ONE, 1 - slope / (2 * self.weight)])]) for slope in row)
