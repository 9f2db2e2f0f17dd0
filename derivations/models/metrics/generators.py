"""The generators of the Wasserstein, bounded Lipschitz, Dudley, weighted and Lᵖ(π) metrics, and of the MMD."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, permutations
from typing import Any

from flint import fmpq

from derivations.errors import InputError
from derivations.models.exact.numbers import (
    ONE,
    ZERO,
    Matrix,
    Number,
    Vector,
    describe,
    dot,
    ends,
    hull,
    is_exact,
    largest,
    law,
    listed,
    magnitude,
    matrix,
    minus,
    precise,
    root,
    scaled,
    square,
    sup_norm,
    times,
    total,
    unit,
    vector,
)
from derivations.models.exact.programs import Polyhedron
from derivations.models.exact.spectra import inverse, inverse_form, is_semidefinite, top_eigenvalue
from derivations.models.metrics.classes import Finite, FunctionClass, InfiniteError, dipole, require_balanced


@precise
def distances(space: Any) -> tuple[Vector, ...]:
    """A metric, from the positions of the states on the line or from the matrix of their distances."""
    items = listed(space)
    if all(isinstance(item, list | tuple) and len(item) == len(items) > 1 for item in items):
        d = tuple(vector(row) for row in square(items, "a matrix of distances"))
    else:
        points = vector(items)
        d = tuple(
            tuple(ZERO if x == y else magnitude(a - b) for y, b in enumerate(points)) for x, a in enumerate(points)
        )
    states = range(len(d))
    if not all(d[x][y] == 0 if x == y else d[x][y] > 0 for x in states for y in states):
        raise InputError("a distance must be 0 from a state to itself, and positive between two states")
    if any(d[x][y] != d[y][x] for x, y in combinations(states, 2)):
        raise InputError("the matrix of distances is not symmetric")
    for x, y, z in permutations(states, 3):
        if d[x][z] > d[x][y] + d[y][z]:
            raise InputError(f"the distances break the triangle inequality at the states {x}, {y} and {z}")
    return d


class Lipschitz(FunctionClass):
    """A unit ball made of the Lipschitz constant and the sup norm. Its suprema are linear programs."""

    name: str
    size: int

    def __init__(self, space: Any) -> None:
        self.distances = distances(space)
        self.size = len(self.distances)

    def describe(self) -> Any:
        return {"generator": self.name, "distances": describe(self.distances)}

    @precise
    def lipschitz(self, f: Vector) -> Number:
        return largest(
            [ZERO, *(magnitude(f[x] - f[y]) / self.distances[x][y] for x, y in combinations(range(self.size), 2))]
        )

    @abstractmethod
    def _program(self, d: list[list[fmpq]]) -> Polyhedron:
        """Its first coordinates are the values of f."""

    def _slopes(self, d: list[list[fmpq]]) -> list[tuple[Vector, fmpq]]:
        return [(dipole(x, y, ONE, self.size), d[x][y]) for x, y in permutations(range(self.size), 2)]

    def _heights(self) -> list[Vector]:
        return [scaled(sign, unit(x, self.size)) for x in range(self.size) for sign in (ONE, -ONE)]

    @cached_property
    def _programs(self) -> list[Polyhedron]:
        """The class grows with the distances, so irrational ones give an inner and an outer program."""
        sides = (0,) if all(map(is_exact, self.distances)) else (0, 1)
        return [self._program([[ends(x)[side] for x in row] for row in self.distances]) for side in sides]

    def _maximum(self, weights: Vector, height: Number) -> Number:
        """`height` bounds |f| on the programs, and so the effect of rounding the weights."""
        low, high = zip(*map(ends, weights), strict=True)
        padding = [ZERO] * (len(self._programs[0].rows[0]) - len(low))
        values = [program.maximum([*low, *padding]) or ZERO for program in self._programs]
        error = height * total(minus(high, low))
        return hull(values[0] - error, values[-1] + error)

    def support(self, weights: Vector) -> Number:
        return self._maximum(weights, ONE)

    def absolute_support(self, weights: Vector) -> Number:
        return self.support(weights)


class Wasserstein(Lipschitz):
    """The 1-Lipschitz functions, whose IPM is the Wasserstein-1 distance."""

    name = "Lipschitz constant at most 1"

    def _program(self, d: list[list[fmpq]]) -> Polyhedron:
        grounded = [(scaled(sign, unit(0, self.size)), ZERO) for sign in (ONE, -ONE)]
        return Polyhedron(*zip(*self._slopes(d), *grounded, strict=True))

    def support(self, weights: Vector) -> Number:
        require_balanced(weights)
        return self.norm(weights)

    def norm(self, difference: Vector) -> Number:
        return self._maximum(difference, ends(largest(self.distances[0]))[1])

    def directions(self, size: int) -> Iterator[Vector]:
        return (dipole(x, y, self.distances[x][y], size) for x, y in combinations(range(size), 2))

    def _stretch(self, f: Vector) -> Number:
        return self.lipschitz(f)


class BoundedLipschitz(Lipschitz):
    """The functions with max(‖f‖∞, Lip f) ≤ 1."""

    name = "sup norm and Lipschitz constant at most 1"

    def _program(self, d: list[list[fmpq]]) -> Polyhedron:
        return Polyhedron(*zip(*self._slopes(d), *((row, ONE) for row in self._heights()), strict=True))

    def directions(self, size: int) -> Iterator[Vector]:
        pairs = combinations(range(size), 2)
        return (dipole(x, y, -largest([-self.distances[x][y], fmpq(-2)]), size) for x, y in pairs)

    def _stretch(self, f: Vector) -> Number:
        return largest([sup_norm(f), self.lipschitz(f)])


class Dudley(Lipschitz):
    """The functions with ‖f‖∞ + Lip f ≤ 1."""

    name = "sup norm plus Lipschitz constant at most 1"

    def _program(self, d: list[list[fmpq]]) -> Polyhedron:
        # The last coordinate is the share of the Lipschitz constant.
        slopes = [((*row, -length), ZERO) for row, length in self._slopes(d)]
        heights = [((*row, ONE), ONE) for row in self._heights()]
        return Polyhedron(*zip(*slopes, *heights, (scaled(-ONE, unit(self.size, self.size + 1)), ZERO), strict=True))

    def directions(self, size: int) -> Iterator[Vector]:
        # The maximal generator is span(f)/2 + Lip f ≤ 1, and each of the two is a maximum over pairs of states.
        for x, y in combinations(range(size), 2):
            for a, b in permutations(range(size), 2):
                yield minus(dipole(x, y, self.distances[x][y], size), dipole(a, b, fmpq(2), size))

    def _stretch(self, f: Vector) -> Number:
        return sup_norm(f) + self.lipschitz(f)


class WeightedBall(FunctionClass):
    """The functions with |f| ≤ V, whose IPM is the V-weighted total variation."""

    def __init__(self, weight: Any) -> None:
        self.weight = vector(weight)
        self.size = len(self.weight)
        if not all(v > 0 for v in self.weight):
            raise InputError("the weight function must be positive")

    def describe(self) -> Any:
        return {"all functions bounded by": describe(self.weight)}

    def support(self, weights: Vector) -> Number:
        return dot(self.weight, [magnitude(c) for c in weights])

    def directions(self, size: int) -> Iterator[Vector]:
        return (dipole(x, y, self.weight[x] + self.weight[y], size) for x, y in combinations(range(size), 2))

    def _stretch(self, f: Vector) -> Number:
        return largest(magnitude(x) / v for x, v in zip(f, self.weight, strict=True))


def _positive_law(pi: Any) -> Vector:
    masses = law(pi)
    if not all(p > 0 for p in masses):
        raise InputError("the Lᵖ(π) metrics need π to be positive at every state, as it is for an irreducible chain")
    return masses


class L1(FunctionClass):
    """The unit ball of L¹(π), which is the convex hull of the spikes ±1_x/π(x)."""

    def __init__(self, pi: Any) -> None:
        self.pi = _positive_law(pi)
        self.size = len(self.pi)
        self._spikes = Finite([scaled(1 / p, unit(x, self.size)) for x, p in enumerate(self.pi)])

    def describe(self) -> Any:
        return {"unit ball of L1 of": describe(self.pi)}

    def support(self, weights: Vector) -> Number:
        return self._spikes.absolute_support(weights)

    def contraction(self, transition: Matrix) -> Number:
        return largest(self._maximal_stretch(times(f, transition.transpose())) for f in self._spikes.functions)

    def _stretch(self, f: Vector) -> Number:
        return dot(self.pi, [magnitude(x) for x in f])

    def _maximal_stretch(self, f: Vector) -> Number:
        # The nearest constant is a median, and so one of the values.
        return -largest(-self._stretch([x - centre for x in f]) for centre in f)


@precise
def gram_matrix(kernel: Any) -> Matrix:
    gram = matrix(vector(row) for row in square(kernel, "a Gram matrix"))
    if any(a != b for a, b in zip(gram.entries(), gram.transpose().entries(), strict=True)):
        raise InputError("the Gram matrix is not symmetric")
    if not is_semidefinite(gram):
        raise InputError("the Gram matrix is not positive semidefinite, or its entries are too coarse to tell")
    return gram


class MMD(FunctionClass):
    """The unit ball of the space that a Gram matrix reproduces, whose IPM is the maximum mean discrepancy."""

    size: int

    def __init__(self, kernel: Any) -> None:
        self.gram = gram_matrix(kernel)
        self.size = self.gram.nrows()

    def describe(self) -> Any:
        return {"unit ball of the kernel": describe(self.gram)}

    def support(self, weights: Vector) -> Number:
        return root(dot(times(weights, self.gram), weights))

    def absolute_support(self, weights: Vector) -> Number:
        return self.support(weights)

    def _differences(self) -> Matrix:
        return matrix(dipole(x, self.size - 1, ONE, self.size) for x in range(self.size - 1))

    def contraction(self, transition: Matrix) -> Number:
        before = self._differences()
        after = before * transition
        ratio = inverse(before * self.gram * before.transpose()) * after * self.gram * after.transpose()
        return root(top_eigenvalue(ratio))

    def _stretch(self, f: Vector) -> Number:
        return _norm(self.gram, f)

    def _maximal_stretch(self, f: Vector) -> Number:
        basis = self._differences()
        return _norm(basis * self.gram * basis.transpose(), times(f, basis.transpose()))


def _norm(gram: Matrix, f: Vector) -> Number:
    squared = inverse_form(gram, f)
    if squared is None:
        raise InfiniteError("the stretch is infinite: the function is not in the kernel's space")
    return root(squared)


class L2(MMD):
    """The unit ball of L²(π)."""

    @precise
    def __init__(self, pi: Any) -> None:
        self.pi = _positive_law(pi)
        self.size = len(self.pi)
        self.gram = matrix(scaled(1 / p, unit(x, self.size)) for x, p in enumerate(self.pi))

    def describe(self) -> Any:
        return {"unit ball of L2 of": describe(self.pi)}
