"""Linear programs over a fixed polyhedron. z3 proposes a solution and its dual; both are confirmed exactly."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from flint import fmpq

from derivations.kernel.enclosures import OutOfReachError
from derivations.models.exact.numbers import ZERO, Matrix, Vector, dot, matrix, times


class _Vertex(NamedTuple):
    point: Vector
    inverse: Matrix  # of a basis of the rows that are tight there


class Polyhedron:
    """The x with row·x ≤ limit for every row. No limit is negative, so it holds 0."""

    def __init__(self, rows: Sequence[Vector], limits: Vector) -> None:
        self.rows, self.limits = rows, limits
        self._columns = list(zip(*rows, strict=True))
        self._vertices: list[_Vertex] = []

    def maximum(self, objective: Vector) -> fmpq | None:
        """The largest objective·x, or None if there is no bound."""
        # A series asks for many objectives of nearly one direction, so a known vertex usually serves.
        for vertex in reversed(self._vertices):
            if all(price >= 0 for price in times(objective, vertex.inverse)):
                return _exact(dot(objective, vertex.point))
        prices = self._dual(objective)
        if prices is None:
            self._confirm_unbounded(objective)
            return None
        tight = [(row, limit) for row, limit, price in zip(self.rows, self.limits, prices, strict=True) if price != 0]
        point = _solve(list(zip(self.rows, self.limits, strict=True)), tight, len(objective), objective)
        if not (point and self._is_optimal(objective, point, prices)):
            raise OutOfReachError("the solver's answer to a linear program could not be confirmed")
        self._remember(point, prices)
        return _exact(dot(objective, point))

    def _dual(self, objective: Vector) -> Vector | None:
        count = len(self.rows)
        signs = [({k: fmpq(-1)}, ZERO) for k in range(count)]
        return _solve(signs, list(zip(self._columns, objective, strict=True)), count, [-b for b in self.limits])

    def _is_optimal(self, objective: Vector, point: Vector, prices: Vector) -> bool:
        return (
            all(dot(row, point) <= limit for row, limit in zip(self.rows, self.limits, strict=True))
            and all(price >= 0 for price in prices)
            and [dot(column, prices) for column in self._columns] == list(objective)
            and dot(prices, self.limits) == dot(objective, point)
        )

    def _confirm_unbounded(self, objective: Vector) -> None:
        ray = _solve([(row, ZERO) for row in self.rows], [(objective, fmpq(1))], len(objective), objective)
        if not (ray and dot(objective, ray) > 0 and all(dot(row, ray) <= 0 for row in self.rows)):
            raise OutOfReachError("the solver could not solve a linear program")

    def _remember(self, point: Vector, prices: Vector) -> None:
        basis: list[Vector] = []
        for k in sorted(range(len(prices)), key=lambda k: prices[k] == 0):
            if dot(self.rows[k], point) == self.limits[k] and matrix([*basis, self.rows[k]]).rank() > len(basis):
                basis.append(self.rows[k])
        if len(basis) == len(point):
            self._vertices.append(_Vertex(point, matrix(basis).inv()))


def _exact(value: Any) -> fmpq:
    return fmpq(value)


def _solve(below: list[Any], equal: list[Any], count: int, objective: Vector) -> Vector | None:
    """Maximise under constraints (coefficients, limit). None if z3 finds no solution."""
    import z3

    unknowns = [z3.Real(f"x{k}") for k in range(count)]

    def form(coefficients: Any) -> Any:
        pairs = coefficients.items() if isinstance(coefficients, dict) else enumerate(coefficients)
        return z3.Sum([z3.RealVal(0), *(z3.RealVal(str(c)) * unknowns[k] for k, c in pairs if c != 0)])

    solver = z3.Optimize()
    solver.add([form(row) <= z3.RealVal(str(limit)) for row, limit in below])
    solver.add([form(row) == z3.RealVal(str(limit)) for row, limit in equal])
    solver.maximize(form(objective))
    if solver.check() != z3.sat:
        return None
    return [fmpq(solver.model().eval(x, model_completion=True).as_string()) for x in unknowns]
