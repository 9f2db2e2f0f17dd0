"""Looks for an input at which a property fails, and makes it as simple as it can.

It replays the failures in Hypothesis's database, sweeps seeded points, and then lets Hypothesis draw some. The sweep is
there because it is several times cheaper a point, and covers the orders of magnitude evenly.
"""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.errors import Unsatisfiable

from derivations.kernel.terms import INFINITY, REAL, subterms
from derivations.numeric.inputs import Point
from derivations.testing.numbers import ROUND
from derivations.testing.sampling import Sampler, Values
from derivations.testing.strategies import drawn

LEAST_SHARE = 0.05  # of the inputs tried, which must have put the function to the test
MOST_SHRINKS = 600


class Failure(NamedTuple):
    explain: Callable[[], str]
    size: float = math.inf
    cause: Exception | None = None


# True if the input passes, False if it shows nothing either way.
Check = Callable[[Values, Point], bool | Failure]


class Search:
    def __init__(self, sampler: Sampler, check: Check, effort: tuple[float, float] | None = None) -> None:
        self.sampler, self.check, self.effort = sampler, check, effort or _effort(sampler)
        self.tried = self.tested = 0
        self._outcomes: dict[str, bool | Failure] = {}

    def run(self, key: str, seed: int | None, settings: hypothesis.settings | None) -> None:
        """Raises `AssertionError` with the simplest failure, or if almost nothing was tested."""
        __tracebackhide__ = True
        settings = settings or hypothesis.settings()
        saved = _Saved(settings, key)
        values = next(filter(self._fails, saved.inputs()), None)
        values = self._find(seed, settings) if values is None else values
        if values is None:
            saved.replace(None)
            return self._require_enough()
        if Phase.shrink in settings.phases:
            values = self._shrunk(values)
        saved.replace(values)
        failure = self.outcome(values)
        assert isinstance(failure, Failure)
        raise AssertionError(failure.explain()) from failure.cause

    def outcome(self, values: Values) -> bool | Failure:
        key = repr(values)
        if key not in self._outcomes:
            point = self.sampler.point(values)
            self._outcomes[key] = point is not None and self.check(values, point)
        return self._outcomes[key]

    def _fails(self, values: Values) -> bool:
        return isinstance(self.outcome(values), Failure)

    def _counted(self, values: Values | None) -> bool:
        """Whether it fails."""
        self.tried += 1
        self.tested += values is not None and self.outcome(values) is not False
        return values is not None and self._fails(values)

    def _find(self, seed: int | None, settings: hypothesis.settings) -> Values | None:
        swept, generated = (math.ceil(share * settings.max_examples) for share in self.effort)
        dice = Random(seed).randrange
        for done in range(swept):
            values = self.sampler.draw(dice, tame=done < swept // 8)
            if self._counted(values):
                return values
            if values is None and done >= 20 and not self.tested:
                return None
        # Hypothesis refuses to run inside one of its own tests.
        return None if hypothesis.currently_in_test_context() else self._by_hypothesis(seed, settings, generated)

    def _by_hypothesis(self, seed: int | None, settings: hypothesis.settings, count: int) -> Values | None:
        failing: list[Values] = []

        @hypothesis.settings(
            settings,
            max_examples=count,
            phases=[Phase.generate],
            deadline=None,
            database=None,
            derandomize=False,
            verbosity=Verbosity.quiet,
            suppress_health_check=list(HealthCheck),
        )
        @hypothesis.given(drawn(self.sampler))
        def record(values: Values) -> None:
            if not failing and self._counted(values):
                failing.append(values)

        with suppress(Unsatisfiable):
            (record if seed is None else hypothesis.seed(seed)(record))()
        return failing[0] if failing else None

    def _require_enough(self) -> None:
        __tracebackhide__ = True
        if self.tested <= LEAST_SHARE * self.tried:
            raise AssertionError(
                f"almost no valid input was tested: {self.tested} of {self.tried}, for {self.sampler.bound}.\n"
                "Either no floats meet the hypotheses exactly, or the formula is undefined, overflows or underflows "
                "nearly everywhere. Check the hypotheses, or give ranges={name: (low, high)}."
            )

    def _shrunk(self, values: Values) -> Values:
        """Greedy: one number at a time gives way to a simpler one."""
        if self.sampler.has_equation:  # which no single number can leave
            dice = Random(0).randrange
            fresh = filter(None, (self.sampler.draw(dice, tame=True) for _ in range(40)))
            values = min([values, *filter(self._fails, fresh)], key=lambda found: len(repr(found)))
        limit = len(self._outcomes) + MOST_SHRINKS * min(1, self.effort[0] / 10)
        while len(self._outcomes) < limit:
            simpler = next(filter(self._fails, map(self.sampler.trimmed, _simpler(values, self.sampler.lengths))), None)
            if simpler is None:
                break
            values = simpler
        for name in values:
            if isinstance(values[name], int) and not self.sampler.inputs.first_index:
                values = self._least(values, name)
        return values

    def _least(self, values: Values, name: str) -> Values:
        """Bisects an integer down to where the failure sets in, unless it only fades away there."""
        passing, failing = 0, values[name]
        while abs(failing - passing) > 1:
            middle = (passing + failing) // 2
            passing, failing = (passing, middle) if self._fails({**values, name: middle}) else (middle, failing)
        last = self.outcome({**values, name: failing})
        assert isinstance(last, Failure)
        return {**values, name: failing} if last.size > 1e-7 else values


def _effort(sampler: Sampler) -> tuple[float, float]:
    """How many points to sweep and to draw, for each example that the settings ask for: fewer where one is slow."""
    parts = list(subterms(sampler.bound.term))
    is_searched = any(t.op in ("sup", "inf") and (t.variable is t.body or t.variable.sort == REAL) for t in parts)
    if is_searched or any(t is INFINITY or t.op == "integral" for t in parts):
        return 1, 0.15
    return (3, 0.3) if any(t.op in ("sum", "product", "entry") for t in parts) else (10, 1)


def _simpler(values: Values, lengths: set[str]) -> Iterator[Values]:
    sequences = {name: value for name, value in values.items() if isinstance(value, list)}
    shorter = {name: value - 1 for name, value in values.items() if name in lengths and isinstance(value, int)}
    for k in range(min(map(len, sequences.values())) if shorter and sequences else 0):
        yield values | shorter | {name: entries[:k] + entries[k + 1 :] for name, entries in sequences.items()}
    for name, value in values.items():
        if not isinstance(value, list):
            yield from ({**values, name: x} for x in _simpler_numbers(value))
            continue
        for k, entry in enumerate(value):
            yield from ({**values, name: [*value[:k], x, *value[k + 1 :]]} for x in _simpler_numbers(entry))


def _simpler_numbers(x: int | float) -> list[Any]:
    decades = range(0, round(math.log10(abs(x) or 1)), 1 if abs(x) > 1 else -1)
    powers = [math.copysign(float(f"1e{k}"), x) for k in decades[:: 1 + len(decades) // 20]]
    options = {*ROUND[:8], -1, -x, *powers, *(float(f"{x:.{digits}e}") for digits in range(15))}
    typed = {type(x)(y) for y in options if math.isfinite(y)}
    return sorted((y for y in typed if _complexity(y) < _complexity(x)), key=_complexity)


def _complexity(x: float) -> tuple[int, float, bool]:
    digits = repr(abs(x)).partition("e")[0].replace(".", "").strip("0")
    return max(len(digits), 1), abs(math.log10(abs(x))) if x else 0.1, x < 0


class _Saved:
    """The last failure, kept in Hypothesis's database."""

    def __init__(self, settings: hypothesis.settings, key: str) -> None:
        self.database, self.key = settings.database, f"derivations.testing {key}".encode()
        self.found = sorted(self.database.fetch(self.key)) if self.database and Phase.reuse in settings.phases else []

    def inputs(self) -> Iterator[Values]:
        for saved in self.found:
            with suppress(ValueError, TypeError):
                yield dict(json.loads(saved))

    def replace(self, values: Values | None) -> None:
        if self.database:
            for saved in self.found:
                self.database.delete(self.key, saved)
            if values is not None:
                self.database.save(self.key, json.dumps(values).encode())
