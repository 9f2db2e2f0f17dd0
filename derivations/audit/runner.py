"""How a target has its claims decided: on all cores, each under a timeout, through the cache."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import replace
from functools import partial
from operator import length_hint
from typing import Any, NamedTuple, Self

from derivations.audit import BUDGET, TIMEOUT
from derivations.audit.cache import Cache, default_folder
from derivations.audit.certificates import settle_and_suggest
from derivations.audit.processes import cores
from derivations.audit.results import Result, Step, Verdict
from derivations.audit.workers import Done, Pool
from derivations.errors import InputError
from derivations.kernel.claims import Claim
from derivations.search.hints import Hint

LONGEST_TIMEOUT = 1_000_000
MOST_JOBS = 256


class Task(NamedTuple):
    claim: Claim
    hints: tuple[Hint, ...] = ()


class Runner:
    """A context manager that leaves no worker behind.

    `watch` is told how many checks are done, and of how many. `announce` is told early of a step that is surely a
    finding, as a result that has only that step.
    """

    def __init__(
        self,
        timeout: float | None = None,
        jobs: int | None = None,
        cache: bool = True,
        watch: Callable[[int, int], object] = lambda done, total: None,
        budget: float | None = None,
        announce: Callable[[Result], object] = lambda result: None,
    ) -> None:
        timeout = _seconds("DERIVATIONS_TIMEOUT", TIMEOUT) if timeout is None else timeout
        self.budget, self.announce = _seconds("DERIVATIONS_BUDGET", BUDGET) if budget is None else budget, announce
        if not self.budget >= 0:
            raise InputError(f"the budget must be at least 0 seconds, or inf, not {self.budget:g}")
        if not 0 < timeout <= LONGEST_TIMEOUT:
            raise InputError(f"the timeout must be above 0 and at most {LONGEST_TIMEOUT:,} seconds, not {timeout:g}")
        if jobs is not None and not 1 <= jobs <= MOST_JOBS:
            raise InputError(f"the number of jobs must be from 1 to {MOST_JOBS}, not {jobs}")
        self.timeout, self.jobs = timeout, jobs or min(cores(), MOST_JOBS)
        self.cache = Cache(default_folder()) if cache else None
        self._watch, self._done, self._total = watch, 0, 0
        self._deciders = Pool(partial(_decide, self.cache), self.jobs, timeout)
        self._pools = [self._deciders]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for pool in self._pools:
            pool.close()
        if self.cache:
            self.cache.prune()

    def decide(self, tasks: Iterable[Task]) -> Iterator[Step]:
        """A step for each task, in order. The workers stay warm from one call to the next."""
        for done in self._watched(self._deciders, tasks, length_hint(tasks)):
            yield step_from(done, done.item.claim)

    def map(
        self,
        function: Callable[[Any], Any],
        items: Iterable[Any],
        count: int | None = None,
        timeout: float | None = None,
    ) -> Generator[Done, None, None]:
        """For other work that may stall or crash. The function, the items and the values must pickle."""
        pool = Pool(function, self.jobs, timeout or self.timeout)
        self._pools.append(pool)
        try:
            yield from self._watched(pool, items, length_hint(items) if count is None else count)
        finally:
            pool.close()
            self._pools.remove(pool)

    def _watched(self, pool: Pool, items: Iterable[Any], count: int) -> Iterator[Done]:
        self._total += count
        return pool.map(items, self._tick)

    def _tick(self, finished: int) -> None:
        self._done += finished
        self._total = max(self._total, self._done)
        self._watch(self._done, self._total)


def _decide(cache: Cache | None, task: Task) -> object:
    return settle_and_suggest(*task, cache)


def _seconds(variable: str, default: float) -> float:
    text = os.environ.get(variable)
    try:
        return float(text or default)
    except ValueError:
        raise InputError(f"{variable} must be a number of seconds, not {text!r}") from None


def step_from(done: Done, claim: Claim) -> Step:
    """The step that a worker returned, or an open one that says why it did not."""
    step = done.value or Step(verdict=Verdict.OPEN, claim=claim.shows, given=claim.given, reason=done.failure or "")
    return replace(step, seconds=done.seconds)
