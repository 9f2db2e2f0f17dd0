"""What margin bounds build from a class: its losses, its products with labels, and its uniform deviation."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise, product
from typing import Any

from derivations.kernel.terms import INTEGER, OUTCOME, REAL
from derivations.models.chains.functions import Curve
from derivations.models.chains.outcomes import Outcome
from derivations.models.chains.processes import Process
from derivations.models.exact.numbers import ONE, Number, Vector, describe, largest, smallest, total, unit
from derivations.models.learning.kernels import KernelFamily
from derivations.models.metrics.classes import MOST_MEMBERS, Finite, FunctionClass
from derivations.models.model import CLASS, CURVE, FUNCTION, KERNELS, LAW, PROCESS, STATISTIC
from derivations.models.vocabulary.words import Space, certified, word

MOST_SIGNS = 4  # they are enumerated anew at each outcome


class Deviation:
    """The statistic sup |Σ f(xᵢ)/n − μ(f)|."""

    def __init__(self, functions: FunctionClass, mu: Vector) -> None:
        self.functions, self.mu = functions, mu

    def __call__(self, path: Sequence[int]) -> Number:
        certified(len(path) > 0, "the sample is empty")
        return self.functions.absolute_support([ONE * path.count(x) / len(path) - p for x, p in enumerate(self.mu)])

    def difference(self, n: int, i: int) -> Number:
        states = range(len(self.mu))
        certified(len(states) ** n <= MOST_MEMBERS, "there are too many paths")
        values = ([self((x, *rest)) for x in states] for rest in product(states, repeat=n - 1))
        return largest(largest(row) - smallest(row) for row in values)


class Labelled(FunctionClass):
    def __init__(self, labels: Vector, functions: FunctionClass) -> None:
        self.labels, self.functions, self.size = labels, functions, len(labels)

    def describe(self) -> Any:
        return {"labels": describe(self.labels), "times": self.functions.describe()}

    def support(self, weights: Vector) -> Number:
        return self.functions.support(pointwise.compute(self.labels, weights))

    def contains(self, f: Vector) -> bool:
        certified(all(y * y == 1 for y in self.labels), "membership is computed for the labels ±1 only")
        return self.functions.contains(pointwise.compute(self.labels, f))

    def members(self, size: int) -> Sequence[Vector] | None:
        few = self.functions.members(size)
        return few and [pointwise.compute(self.labels, f) for f in few]


@word(CLASS, LAW, to=STATISTIC)
def deviation(F: FunctionClass, mu: Vector) -> Any:
    """The statistic sup |Σ f(x_i)/n − μ(f)| over F, which is 0 if F is empty."""
    return Deviation(F, mu)


@word(to=CURVE)
def ramp() -> Curve:
    """The curve min(1, max(0, 1 − u))."""
    return Curve({0: 1, 1: 0})


@word(CURVE, REAL, to=CURVE)
def clipped(phi: Curve, delta: Number) -> Curve:
    """The curve min(1, φ(u/δ)) − 1, for δ > 0."""
    certified(delta > 0, "the margin is not positive")
    pieces = zip(pairwise(phi.points), phi.slopes, strict=True)
    crossings = [a + (1 - low) / slope for ((a, low), (_, high)), slope in pieces if (low - 1) * (high - 1) < 0]
    return Curve({delta * u: smallest([ONE, phi(u)]) - 1 for u in [*(u for u, _ in phi.points), *crossings]})


@word(CURVE, FUNCTION, to=FUNCTION)
def after(phi: Curve, f: Vector) -> Vector:
    """The function φ(f(x))."""
    return tuple(map(phi, f))


@word(CURVE, CLASS, to=CLASS, space=True)
def composed(space: Space, phi: Curve, F: FunctionClass) -> FunctionClass:
    """The functions φ(f(x)), for f in F."""
    few = F.members(space.size)
    certified(few is not None, "the class is too large to list")
    return Finite([after.compute(phi, f) for f in few or ()])


@word(FUNCTION, FUNCTION, to=FUNCTION)
def pointwise(y: Vector, f: Vector) -> Vector:
    """The function y(x)·f(x)."""
    return tuple(a * b for a, b in zip(y, f, strict=True))


@word(FUNCTION, CLASS, to=CLASS)
def labelled(y: Vector, F: FunctionClass) -> FunctionClass:
    """The functions y(x)·f(x), for f in F."""
    return Labelled(y, F)


@word(KERNELS, PROCESS, INTEGER, OUTCOME, space=True)
def one_sided_chaos(space: Space, family: KernelFamily, X: Process, n: int, outcome: Outcome) -> Number:
    """E sup_K Σ_{i<j} ε_i ε_j K(X_i, X_j)/n over the signs alone, with no absolute value."""
    certified(1 <= n <= MOST_SIGNS, "there are too many signs, or none")
    sample = [X.state(outcome.hidden(X, i)) for i in range(1, n + 1)]
    traces = [total(family.entry(j, x, x) for x in sample) for j in range(len(family.bases))]

    def supremum(signs: Sequence[int]) -> Number:
        sums = [
            total(s * unit(x, space.size)[z] for s, x in zip(signs, sample, strict=True)) for z in range(space.size)
        ]
        return family.best_mixture([(form - trace) / 2 for form, trace in zip(family.forms(sums), traces, strict=True)])

    return total(supremum(signs) / (n * 2**n) for signs in product((1, -1), repeat=n))
