"""Families of reproducing kernels, and the multi-kernel classes that they make."""

from __future__ import annotations

from typing import Any, NamedTuple

from derivations.errors import InputError
from derivations.kernel.enclosures import OutOfReachError, power
from derivations.models.exact.numbers import (
    ONE,
    ZERO,
    Number,
    Vector,
    at_most,
    describe,
    dot,
    largest,
    listed,
    number,
    precise,
    root,
    times,
    total,
)
from derivations.models.exact.spectra import inverse_form
from derivations.models.metrics.classes import FunctionClass
from derivations.models.metrics.generators import gram_matrix


class Diagonal(NamedTuple):
    """The kernel K(x, y) = height·1{x = y}, on any number of states."""

    height: Any = 1

    def describe(self) -> str:
        return f"{describe(self.height)} on the diagonal, 0 elsewhere"


class KernelFamily:
    """The kernels Σ ηⱼKⱼ with η ≥ 0 and Σ ηⱼ^q = 1. Each base kernel is a Gram matrix on the states, or `Diagonal`."""

    def __init__(self, bases: Any, q: Any = 1) -> None:
        self.bases = [Diagonal(number(K.height)) if isinstance(K, Diagonal) else gram_matrix(K) for K in listed(bases)]
        self.q = number(q)
        sizes = {K.nrows() for K in self.bases if not isinstance(K, Diagonal)}
        if not self.bases or len(sizes) > 1:
            raise InputError("a family needs one or more base kernels, all on the same states")
        if not (self.q == 1 or self.q > 1):
            raise InputError(f"q must be at least 1, not {q}")
        if not all(K.height > 0 for K in self.bases if isinstance(K, Diagonal)):
            raise InputError("the height of a diagonal kernel must be positive")
        self.size: int | None = sizes.pop() if sizes else None

    def describe(self) -> dict[str, Any]:
        return {"base kernels": describe(self.bases), "q": describe(self.q)}

    def entry(self, base: int, x: int, y: int) -> Number:
        K = self.bases[base]
        return (K.height if x == y else ZERO) if isinstance(K, Diagonal) else K[x, y]

    def best_mixture(self, scores: Vector) -> Number:
        """The supremum of Σ ηⱼ·scoreⱼ: the dual norm of the positive part, or else the best score."""
        best = largest(scores)
        if self.q == 1 or len(scores) == 1 or at_most(best, ZERO):
            return best
        r = self.q / (self.q - 1)
        return root(total(root(largest([score, ZERO]), 1 / r) for score in scores), r)

    def forms(self, weights: Vector) -> Vector:
        """cᵀKc for each base kernel."""
        return [
            K.height * dot(weights, weights) if isinstance(K, Diagonal) else dot(times(weights, K), weights)
            for K in self.bases
        ]

    @precise
    def kappa(self) -> Number:
        """The supremum of √K(x, x)."""
        diagonals = ([self.entry(j, x, x) for j in range(len(self.bases))] for x in range(self.size or 1))
        return root(largest(map(self.best_mixture, diagonals)))


class KernelBall(FunctionClass):
    """The functions of norm at most `radius` in the space of some kernel of the family."""

    def __init__(self, family: KernelFamily, radius: Any = 1) -> None:
        self.family, self.radius, self.size = family, number(radius), family.size
        if not self.radius > 0:
            raise InputError(f"the radius must be positive, not {radius}")

    def describe(self) -> dict[str, Any]:
        return {**self.family.describe(), "radius": describe(self.radius)}

    def support(self, weights: Vector) -> Number:
        return self.radius * root(self.family.best_mixture(self.family.forms(weights)))

    def absolute_support(self, weights: Vector) -> Number:
        return self.support(weights)

    def bound(self, size: int) -> Number:
        return self.radius * self.family.kappa()

    def holds_energy(self, energy: Number) -> bool:
        """For diagonal kernels: whether the functions with this Σ f(x)² belong to the class."""
        height = self.family.best_mixture([K.height for K in self.family.bases])
        return at_most(energy, power(self.radius, 2 * ONE) * height)

    def contains(self, f: Vector) -> bool:
        if self.size is None:
            return self.holds_energy(dot(f, f))
        bases = self.family.bases
        norms = [dot(f, f) / K.height if isinstance(K, Diagonal) else inverse_form(K, f) for K in bases]
        if any(norm is not None and at_most(norm, self.radius**2) for norm in norms):
            return True
        if len(bases) == 1 or dot(f, f) > self.support(f):
            return False
        raise OutOfReachError("it is not known whether a mixture of the kernels holds this function")
