"""Functions that a model may give beside those on the states: of a number, of a path, and of the outcome."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise, product
from typing import Any

from derivations.errors import InputError
from derivations.kernel.enclosures import power
from derivations.models.chains.outcomes import Outcome
from derivations.models.chains.processes import Process
from derivations.models.exact.numbers import (
    ZERO,
    Number,
    describe,
    largest,
    listed,
    magnitude,
    natural,
    number,
    smallest,
    span,
    total,
    vector,
)


class Curve:
    """The broken line through the points {x: y}, level before the first and after the last."""

    def __init__(self, points: Mapping[Any, Any]) -> None:
        if not isinstance(points, Mapping) or not points:
            raise InputError("a curve is given by one or more points, as {x: y}")
        self.points = sorted(((number(x), number(y)) for x, y in points.items()), key=lambda point: float(point[0]))
        if not all(a[0] < b[0] for a, b in pairwise(self.points)):
            raise InputError("a curve has two points with the same x")
        self.slopes = [(b[1] - a[1]) / (b[0] - a[0]) for a, b in pairwise(self.points)]

    def describe(self) -> Any:
        return {"broken line through": describe(self.points)}

    def __call__(self, x: Number) -> Number:
        runs = (largest([ZERO, smallest([x, b[0]]) - a[0]]) for a, b in pairwise(self.points))
        return self.points[0][1] + total(slope * run for slope, run in zip(self.slopes, runs, strict=True))


class Geometric:
    """The sequence ratioᵏ, for a statement that needs infinitely many positive numbers with a finite sum."""

    def __init__(self, ratio: Any) -> None:
        self.ratio = number(ratio)
        if not self.ratio > 0:
            raise InputError(f"the ratio must be positive, not {ratio}")

    def describe(self) -> Any:
        return {"powers of": describe(self.ratio)}

    def __call__(self, k: Number) -> Number:
        return power(self.ratio, k)


class SumOf:
    """The statistic Σ f(xᵢ) of a path."""

    def __init__(self, f: Any) -> None:
        self.f = vector(f)
        self.size = len(self.f)

    def describe(self) -> Any:
        return {"sum of": describe(self.f)}

    def __call__(self, path: Sequence[int]) -> Number:
        return total(self.f[x] for x in path)

    def difference(self, n: int, i: int) -> Number:
        """The most that the statistic of n states changes with the state at position i, counted from 0."""
        return span(self.f)


class PathTable:
    """A statistic of the paths of one length, as {path: value}. It is 0 on those that are not listed."""

    def __init__(self, values: Mapping[Any, Any], size: int) -> None:
        self.values = {tuple(natural(x, "a state") for x in listed(path)): number(y) for path, y in values.items()}
        self.size = natural(size, "the number of states", 1)
        if any(x >= self.size for path in self.values for x in path):
            raise InputError(f"a path leaves the {size} states")

    def describe(self) -> Any:
        return {"on paths": {" ".join(map(str, path)): describe(y) for path, y in self.values.items()}}

    def __call__(self, path: Sequence[int]) -> Number:
        return self.values.get(tuple(path), ZERO)

    def difference(self, n: int, i: int) -> Number:
        pairs = product((path for path in self.values if len(path) == n), range(self.size))
        return largest([ZERO, *(magnitude(self(path) - self((*path[:i], x, *path[i + 1 :]))) for path, x in pairs)])


class Observed:
    """A random variable: a function of the state of a process at one time, or a statistic of its path up to then.

    Without `time` it is the sequence of these, by its index. An index before the process's first time reads that time.
    """

    def __init__(self, process: Process, values: Any, time: int | None = None) -> None:
        self.process, self.time, self.size = process, time, process.size
        self.values = values if isinstance(values, SumOf | PathTable) else vector(values, self.size)
        if getattr(self.values, "size", self.size) != self.size:
            raise InputError("the statistic and the process have different states")

    def describe(self) -> Any:
        when = {} if self.time is None else {"time": self.time}
        return {"values": describe(self.values), **when, "process": self.process.describe()}

    def at(self, outcome: Outcome, index: int | None) -> Number:
        process = self.process
        time = max(process.first, (index or 0) if self.time is None else self.time)
        if isinstance(self.values, SumOf | PathTable):
            return self.values([process.state(outcome.hidden(process, t)) for t in range(process.first, time + 1)])
        return self.values[process.state(outcome.hidden(process, time))]
