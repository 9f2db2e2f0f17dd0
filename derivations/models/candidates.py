"""Small values of each sort, drawn at random with a taste for extremes. Nothing here is trusted."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import count, product
from random import Random
from typing import Any

from flint import fmpq

from derivations.kernel.definedness import plainly_integer
from derivations.kernel.terms import FORMULA, INTEGER, OUTCOME, REAL, Term, is_number
from derivations.models.chains.finite import Chain
from derivations.models.chains.functions import Curve, Geometric, Observed, PathTable, SumOf
from derivations.models.chains.processes import Markov, Mixed, Pool, Process, independent
from derivations.models.exact.numbers import Vector, dot, unit
from derivations.models.learning.kernels import Diagonal, KernelFamily
from derivations.models.metrics.classes import Ball, Finite, Indicators, TotalVariation
from derivations.models.metrics.generators import L1, L2, BoundedLipschitz, Wasserstein
from derivations.models.model import CLASS, CURVE, FUNCTION, KERNEL, KERNELS, LAW, POOL, PROCESS, STATISTIC

LONGEST_TABLE = 4
_REALS = [fmpq(x) for x in "1 1 1/2 1/2 2 0 -1 1/4 3/4 1/3 2/3 3/5 1/10 9/10 1/100 3/2 3 4 10 -2 -1/2".split()]  # noqa: SIM905
_POSITIONS = [fmpq(x) for x in ("0", "1/10", "1", "2", "10")]
_RATES = [fmpq(x) for x in ("1/2", "1/4", "1/4", "1/3", "1/10", "3/4", "1/100", "1")]


class Draws:
    """The random choices of one attempt, on this many states and with integers up to the horizon.

    Random variables read the first of some draws; or, so that they can be independent, any of the first `spread`.
    """

    def __init__(self, rng: Random, states: int, horizon: int, spread: int = 1) -> None:
        self.rng, self.states, self.horizon, self.spread = rng, states, horizon, spread
        self.chosen: dict[str, list[Any]] = {}  # the values so far, by sort
        self.seen: list[fmpq] = []  # extreme values of the functions and random variables, which make tight bounds
        start, rate = self.law(), self.pick((1, 1, 1, 1, 0, fmpq(1, 4)))
        self.process = Markov(_lazy([start] * states, rate), start, 1)  # behind the random variables

    def pick(self, choices: Sequence[Any]) -> Any:
        return self.rng.choice(choices)

    def values(self, term: Term) -> Iterator[Any]:
        """Candidates for the symbol of a variable, entry or call."""
        if term.sort == PROCESS:
            yield from self._processes()
        for _ in count():
            yield self._family([a for a in term.args if a.sort != OUTCOME], term)

    def _family(self, args: list[Term], term: Term) -> Any:
        is_random = any(a.sort == OUTCOME for a in term.args)
        if not args:
            time = self.rng.randint(1, self.spread) if self.spread > 1 else 1
            return self._random(term.sort, time) if is_random else self.of_sort(term.sort)
        if not is_number(args[0]):
            return {x: self._family(args[1:], term) for x in range(self.states)}
        if term.op == "call" and term.sort == REAL and not plainly_integer(args[0]):
            if self.rng.random() < 0.4:
                return self.real()
            return self._random(REAL, 1) if is_random else self.curve()
        indices = range(min(self.horizon, LONGEST_TABLE) + 1)
        if is_random and len(args) == 1 and self.spread > 1 and self.rng.random() < 0.3:
            times = self.rng.sample(indices[1:], len(indices) - 1)
            return {index: self._random(term.sort, time) for index, time in enumerate(times, 1)}
        if is_random and len(args) == 1:
            varies = self.horizon <= LONGEST_TABLE and self.rng.random() < 0.3
            return self._adapted(term.sort, indices) if varies else self._random(term.sort, None)
        if not is_random and len(args) == 1 and term.sort == REAL and self.rng.random() < 0.15:
            return Geometric("1/2")
        if not is_random and self.rng.random() < 0.6:
            return self.of_sort(term.sort)
        return {i: self._family(args[1:], term) for i in indices}

    def of_sort(self, sort: str) -> Any:
        return GENERATORS[sort](self) if sort in GENERATORS else self.rng.randrange(self.states)

    def real(self) -> fmpq:
        x = self.pick(self.seen if self.seen and self.rng.random() < 0.4 else _REALS)
        return fmpq(x * self.horizon if self.rng.random() < 0.25 else x)

    def integer(self) -> int:
        return self.horizon if self.rng.random() < 0.6 else self.rng.randint(0, min(self.horizon, LONGEST_TABLE))

    def law(self) -> Vector:
        if self.rng.random() < 0.35:
            return (fmpq(1, self.states),) * self.states
        weights = [self.pick((1, 1, 1, 2, 3, 9, 99, 0)) for _ in range(self.states - 1)]
        weights.insert(self.rng.randrange(self.states), 1)
        return tuple(fmpq(weight, sum(weights)) for weight in weights)

    def start(self) -> Vector:
        chains = [*self.chosen.get(KERNEL, ()), *(c for pool in self.chosen.get(POOL, ()) for c in pool.chains)]
        invariant = [c.stationary for c in chains if isinstance(c, Chain) and c.has_one_stationary_law]
        if invariant and self.rng.random() < 0.6:
            return tuple(self.pick(invariant))
        return self.law() if self.rng.random() < 0.6 else unit(self.rng.randrange(self.states), self.states)

    def kernel(self) -> Chain:
        states, rate, style = range(self.states), self.pick(_RATES), self.rng.random()
        if style < 0.3:
            return Chain([self.law() for _ in states])
        target = self.law()
        rows = [target if style < 0.8 else unit((x + 1) % self.states, self.states) for x in states]
        return _lazy(rows, rate)

    def function(self) -> Vector:
        levels = self.pick([(0, 1), (-1, 1), (-1, 1), (-1, 0, 1), (0, fmpq(1, 2), 1), (0, 1, 2), (-2, 1, 10)])
        values = [*self.rng.sample(levels, 2), *(self.pick(levels) for _ in range(self.states - 2))]
        return self._noted([fmpq(self.pick((0, 1)))] * self.states if self.rng.random() < 0.08 else values)

    def _noted(self, values: Sequence[Any]) -> Vector:
        exact = [fmpq(x) for x in values]
        self.seen += [min(exact), max(exact), max(exact) - min(exact), max(map(abs, exact))]
        return tuple(exact)

    def centred(self) -> Vector:
        f = self.function()
        return self._noted([x - dot(self.process.start, f) for x in f])

    def functions(self) -> Any:
        points, pi = sorted(self.rng.sample(_POSITIONS, self.states)), self.start()
        choices: list[Callable[[], Any]] = [Ball, Ball, TotalVariation, Indicators]
        choices += [lambda: Finite([self.function() for _ in range(self.rng.randint(1, 3))])] * 3
        choices += [lambda: Wasserstein(points), lambda: BoundedLipschitz(points)]
        choices += [lambda: L1(pi), lambda: L2(pi)] if all(p > 0 for p in pi) else []
        return self.pick(choices)()

    def pool(self) -> Pool:
        size = self.pick((1, 2, 2))
        return Pool([self.kernel() for _ in range(size)], self.pick([None, ["1/4", "3/4"]]) if size == 2 else None)

    def kernels(self) -> KernelFamily:
        features = [self.function() for _ in range(self.rng.randint(0, 2))]
        bases = [[[a * b for b in f] for a in f] for f in features]
        return KernelFamily([Diagonal(self.pick((1, "1/2"))), *bases], self.pick((1, 1, 2)))

    def statistic(self, length: int | None = None) -> SumOf | PathTable:
        length = length or self.horizon
        if length > LONGEST_TABLE or self.rng.random() < 0.5:
            return SumOf(self.function())
        return PathTable({path: self.pick((0, 1)) for path in product(range(self.states), repeat=length)}, self.states)

    def curve(self) -> Curve:
        shapes = [
            {0: 1, 1: 0},
            {0: 0, 1: 1},
            {-10: 10, 0: 0, 10: 10},
            {-10: -10, 10: 10},
            {0: 2, 2: 0},
            {0: self.real()},
        ]
        return Curve(self.pick(shapes))

    def _random(self, sort: str, time: int | None) -> Observed:
        if sort != REAL:
            return Observed(
                self.process,
                [self.rng.randrange(2 if sort == FORMULA else self.states) for _ in self.process.start],
                time,
            )
        style = self.rng.random()
        if style < 0.15:  # a random walk, or a function of the whole sample
            walk = SumOf(self.centred()) if time is None else self.statistic()
            return Observed(self.process, walk, time and self.horizon)
        return Observed(self.process, self.centred() if style < 0.55 else self.function(), time)

    def _adapted(self, sort: str, times: range) -> dict[int, Observed]:
        """Terms with different laws; or martingale differences whose size depends on the past."""
        if sort != REAL or self.rng.random() < 0.5:
            return {time: self._random(sort, time) for time in times}
        step, stakes = self.centred(), [self.pick((0, 1, -1)) for _ in range(self.states)]
        tables = (
            {
                path: step[path[-1]] * (stakes[path[-2]] if time > 1 else 1)
                for path in product(range(self.states), repeat=time)
            }
            for time in times[1:]
        )
        return {
            time: Observed(self.process, PathTable(table, self.states), time) for time, table in enumerate(tables, 1)
        }

    def _processes(self) -> list[Process]:
        """Those that the kernels, pools, laws and processes so far can make."""

        def plain(sort: str) -> list[Any]:
            return [value for value in self.chosen.get(sort, ()) if not isinstance(value, dict)]

        starts, made = plain(LAW) or [self.start()], list[Process]()
        made += [Markov(P, mu, first) for P in plain(KERNEL) for mu in starts for first in (0, 1)]
        made += [Markov(X.chain, X.start, X.first) for X in plain(PROCESS) if isinstance(X, Markov)]
        for pool in plain(POOL):
            designs = [[p for p, w in enumerate(pool.weights) for _ in range(int(w * n))] for n in plain(INTEGER)]
            beginnings = [*starts, None] if all(c.has_one_stationary_law for c in pool.chains) else starts
            made += [Mixed(pool, mu, design) for mu in beginnings for design in (None, *filter(None, designs))]
        self.rng.shuffle(made)
        return [*made, *(independent(mu, 1) for mu in plain(LAW))]


def _lazy(rows: Sequence[Vector], rate: Any) -> Chain:
    """The chain that moves by these rows at this rate, and otherwise stays."""
    return Chain([[rate * p + (1 - rate) * int(x == y) for y, p in enumerate(row)] for x, row in enumerate(rows)])


# How to draw a value of each sort. A paper that adds a sort may add a row.
GENERATORS: dict[str, Callable[[Draws], Any]] = {
    REAL: Draws.real,
    INTEGER: Draws.integer,
    FORMULA: lambda draws: draws.pick((0, 1)),
    FUNCTION: Draws.function,
    LAW: Draws.start,
    KERNEL: Draws.kernel,
    PROCESS: lambda draws: Markov(draws.kernel(), draws.law(), draws.pick((0, 1))),
    CLASS: Draws.functions,
    POOL: Draws.pool,
    KERNELS: Draws.kernels,
    STATISTIC: Draws.statistic,
    CURVE: Draws.curve,
}
