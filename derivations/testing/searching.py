"""Looks for an input at which a property fails.

It tries the pinned examples and the failures in Hypothesis's database, sweeps seeded points, and then lets Hypothesis
draw some. The sweep is there because it is several times cheaper a point, and covers the orders of magnitude evenly.
"""

from __future__ import annotations

import json
import math
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple, TypeAlias

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.errors import Unsatisfiable

from derivations.kernel.terms import subterms
from derivations.numeric.inputs import Point
from derivations.testing.certified import is_slow
from derivations.testing.coverage import Coverage, Skip
from derivations.testing.sampling import Sampler, Values, numbers_in
from derivations.testing.shrinking import Shrinker
from derivations.testing.strategies import drawn

LEAST_SHARE, FAIR_SHARE = 0.05, 0.25  # of the inputs tried: with fewer tested, a run fails, or warns


class Failure(NamedTuple):
    detail: Any
    size: float = math.inf
    cause: Exception | None = None


Outcome: TypeAlias = bool | Skip | Failure  # True if the input passes, False if it breaks a hypothesis
Check: TypeAlias = Callable[[Values, Point], Outcome]


class Search:
    def __init__(self, sampler: Sampler, check: Check, effort: tuple[float, float] | None = None) -> None:
        self.sampler, self.check, self.effort = sampler, check, effort or _effort(sampler)
        self.coverage = Coverage()
        self._seen: dict[str, tuple[Values, Outcome]] = {}

    def run(
        self,
        key: str,
        seed: int | None,
        settings: hypothesis.settings | None,
        explain: Callable[[Values, Failure], str] = lambda _, failure: failure.detail,
        pinned: Iterable[Values] = (),
    ) -> Coverage:
        """Raises `AssertionError` with the simplest failure, or if almost nothing was tested."""
        __tracebackhide__ = True
        settings = settings or hypothesis.settings()
        values = next(filter(self._fails_pinned, pinned), None)
        if values is None:
            saved = _Saved(settings, key)
            values = next(filter(self.fails, saved.inputs()), None)
            values = self._find(seed, settings) if values is None else values
            if values is not None and Phase.shrink in settings.phases:
                values = Shrinker(self.sampler, self._size_of_failure, min(1, self.effort[0] / 10)).shrunk(values)
            saved.replace(values)
        if values is None:
            return self._enough()
        failure = self.outcome(values)
        assert isinstance(failure, Failure)
        raise AssertionError(explain(values, failure)) from failure.cause

    def outcome(self, values: Values, point: Point | None = None) -> Outcome:
        key = repr(values)
        if key not in self._seen:
            point = point or self.sampler.point(values)
            self._seen[key] = values, point is not None and self.check(values, point)
        return self._seen[key][1]

    def fails(self, values: Values) -> bool:
        return isinstance(self.outcome(values), Failure)

    def having(self, kind: bool | Skip | type[Failure]) -> list[Values]:
        """The inputs so far with this outcome, in the order in which they were tried."""
        return [values for values, outcome in self._seen.values() if kind in (type(outcome), outcome)]

    def sweep(self, count: int, seed: int | None) -> Iterator[Values | None]:
        """Moderate numbers first, and long sums last."""
        dice = Random(seed).randrange
        for done in range(count):
            yield self.sampler.draw(dice, tame=done < count // 8)
        for turn in range(min(self.sampler.far_points, math.ceil(count / 4))):
            yield self.sampler.draw_far(dice, turn)

    def _size_of_failure(self, values: Values) -> float | None:
        return outcome.size if isinstance(outcome := self.outcome(values), Failure) else None

    def _fails_pinned(self, values: Values) -> bool:
        """It may lie outside the ranges."""
        if isinstance(outcome := self.outcome(values, self.sampler.bound.point(values)), Skip):
            warnings.warn(f"the example {values} was not tested, since {outcome.value}", stacklevel=4)
        return self._counted(values)

    def _counted(self, values: Values | None) -> bool:
        """Whether it fails."""
        outcome, spans = Skip.NOT_DRAWN if values is None else self.outcome(values), self.coverage.spans
        if isinstance(outcome, Skip):
            self.coverage.skipped[outcome.value] += 1
        elif values is not None:
            self.coverage.tested += 1
            for name, value in values.items():
                if numbers := [*numbers_in(value), *spans.get(name, ())]:
                    spans[name] = min(numbers), max(numbers)
        return isinstance(outcome, Failure)

    def _find(self, seed: int | None, settings: hypothesis.settings) -> Values | None:
        swept, generated = (math.ceil(share * settings.max_examples) for share in self.effort)
        for done, values in enumerate(self.sweep(swept, seed)):
            if self._counted(values):
                return values
            if values is None and done >= 20 and not self.coverage.tested:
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

    def _enough(self) -> Coverage:
        __tracebackhide__ = True
        coverage = self.coverage
        advice = f"{coverage}\nCheck the hypotheses, or give ranges={{name: (low, high)}}."
        if coverage.tested <= LEAST_SHARE * coverage.tried:
            raise AssertionError(f"almost no valid input was tested, for {self.sampler.bound}: {advice}")
        if coverage.tested <= FAIR_SHARE * coverage.tried:
            warnings.warn(f"most inputs showed nothing, for {self.sampler.bound}: {advice}", stacklevel=4)
        for term, count in self.sampler.extents.counts.items():
            if count.far_points and count.stated > count.far:
                reach = f"{term} was drawn up to {count.far:,}, though the hypotheses allow {count.stated:,.0f}"
                warnings.warn(f"{reach}. To go further, or to accept that, state how far in ranges=", stacklevel=4)
                break
        return coverage


def _effort(sampler: Sampler) -> tuple[float, float]:
    """How many points to sweep and to draw, for each example that the settings ask for: fewer where one is slow."""
    if is_slow(sampler.bound.term):
        return 1, 0.15
    return (3, 0.3) if any(t.op in ("sum", "product", "entry") for t in subterms(sampler.bound.term)) else (10, 1)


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
