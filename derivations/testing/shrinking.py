"""Makes a failing input as simple as it can: shorter sequences, fewer digits, sizes nearer to 1."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from derivations.kernel.terms import INTEGER, variables
from derivations.testing.formats import Format
from derivations.testing.numbers import ROUND
from derivations.testing.sampling import Sampler, Values, numbers_in

MOST_SHRINKS = 600
_LONG = 12  # entries, beyond which a sequence is halved before anything else is tried


class Shrinker:
    """`failure` gives the relative size of the failure at an input, or None if there is none."""

    def __init__(self, sampler: Sampler, failure: Callable[[Values], float | None], effort: float) -> None:
        self.sampler, self.failure, self.left = sampler, failure, MOST_SHRINKS * effort
        self._tried: set[str] = set()
        self._counts = {v.data.name for t in sampler.extents.counts for v in variables(t) if v.sort == INTEGER}

    def shrunk(self, values: Values) -> Values:
        """Greedy: one number at a time gives way to a simpler one."""
        if self.sampler.has_equation:  # which no single number can leave
            dice = Random(0).randrange
            fresh = filter(None, (self.sampler.draw(dice, tame=True) for _ in range(40)))
            values = min([values, *filter(self._fails, fresh)], key=lambda found: len(repr(found)))
        while (simpler := next(filter(self._fails, self._candidates(values)), None)) is not None:
            values = simpler
        for name in values:
            if isinstance(values[name], int) and not self.sampler.inputs.first_index:
                values = self._least(values, name)
        return values

    def _fails(self, values: Values) -> bool:
        return self.failure(values) is not None

    def _candidates(self, values: Values) -> Iterator[Values]:
        for simpler in self._simpler(values):
            if self.left <= 0:
                return
            if (key := repr(simpler)) not in self._tried:
                self._tried.add(key)
                self.left -= 1 + min(max((abs(simpler[name]) for name in self._counts), default=0) // 100, 20)
                yield self.sampler.trimmed(simpler)

    def _least(self, values: Values, name: str) -> Values:
        """Bisects an integer down to where the failure sets in, unless it only fades away there."""
        passing, failing = 0, values[name]
        while abs(failing - passing) > 1:
            middle = (passing + failing) // 2
            passing, failing = (passing, middle) if self._fails({**values, name: middle}) else (middle, failing)
        return {**values, name: failing} if (self.failure({**values, name: failing}) or 0) > 1e-7 else values

    def _simpler(self, values: Values) -> Iterator[Values]:
        sequences = {name: value for name, value in values.items() if isinstance(value, list)}
        lengths = [name for name in self.sampler.lengths if isinstance(values[name], int)]
        for start, stop in _gaps(min(map(len, sequences.values())) if lengths and sequences else 0):
            shorter = {name: values[name] - (stop - start) for name in lengths}
            yield values | shorter | {name: entries[:start] + entries[stop:] for name, entries in sequences.items()}
        for name, value in values.items():
            for k, number in enumerate(numbers_in(value)[:_LONG]):
                for x in _simpler_numbers(number, self.sampler.format):
                    yield {**values, name: [*value[:k], x, *value[k + 1 :]] if name in sequences else x}


def _gaps(length: int) -> list[tuple[int, int]]:
    """Runs of entries to leave out."""
    if length <= _LONG:
        return [(k, k + 1) for k in range(length)]
    return [(length // 2, length), (0, length // 2), (length - 1 - length // 8, length), (length - 1, length)]


def _simpler_numbers(x: int | float, format: Format) -> list[Any]:
    def complexity(y: float) -> tuple[int, float, bool]:
        digits = (k for k in range(17) if typed(float(f"{y:.{k}e}")) == y)
        return next(digits, 17), abs(math.log10(abs(y))) if y else 0.1, y < 0

    def typed(y: float) -> Any:
        return int(y) if isinstance(x, int) and math.isfinite(y) else format.nearest(float(y))

    decades = range(0, round(math.log10(abs(x) or 1)), 1 if abs(x) > 1 else -1)
    powers = [math.copysign(float(f"1e{k}"), x) for k in decades[:: 1 + len(decades) // 20]]
    options = {*ROUND[:8], -1, -x, *powers, *(float(f"{x:.{digits}e}") for digits in range(15))}
    ranked = sorted((complexity(y), y) for y in set(map(typed, options)) if math.isfinite(y))
    own = complexity(x)
    return [y for rank, y in ranked if rank < own]
