"""Random sequences of states: one Markov chain, or samples taken from a pool of chains."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable
from functools import cached_property
from typing import Any, TypeAlias

from flint import fmpq

from derivations.errors import InputError
from derivations.models.chains.finite import Chain, chain
from derivations.models.exact.numbers import (
    ONE,
    Number,
    Vector,
    describe,
    largest,
    law,
    listed,
    natural,
    precise,
    root,
    smallest,
    total,
)

Options: TypeAlias = list[tuple[Any, Number]]  # values, each with its probability


def options(masses: Vector) -> Options:
    return [(x, p) for x, p in enumerate(masses) if not p == 0]  # noqa: SIM201 (a ball may be neither)


class Pool:
    """Chains on one state space, and the share of the samples that each supplies."""

    def __init__(self, chains: Any, weights: Any = None) -> None:
        self.chains = tuple(map(chain, listed(chains)))
        if len({c.size for c in self.chains}) != 1:
            raise InputError("a pool needs one or more chains, all with the same number of states")
        count, self.size = len(self.chains), self.chains[0].size
        self.weights = law([fmpq(1, count)] * count if weights is None else weights, name="the list of weights")
        if len(self.weights) != count:
            raise InputError(f"the pool has {count} chains but {len(self.weights)} weights")

    def describe(self) -> dict[str, Any]:
        return {"chains": describe(self.chains), "weights": describe(self.weights)}

    @property
    @precise
    def stationary(self) -> Vector:
        """The mixture of the stationary laws."""
        if len(self.chains) == 1:
            return self.chains[0].stationary
        parts = list(zip(self.weights, self.chains, strict=True))
        return tuple(total(w * c.stationary[x] for w, c in parts) for x in range(self.size))

    @precise
    def aggregated_gap(self) -> Number:
        """The least pseudo spectral gap."""
        return smallest(c.pseudo_gap() for c in self.chains)

    def mixing_time(self, epsilon: Any = "1/4", between_rows: bool = False) -> int:
        """The largest mixing time."""
        return max(c.mixing_time(epsilon, between_rows) for c in self.chains)

    @precise
    def tau_min(self, between_rows: bool = False) -> Number:
        """(Σ √(weight · τ_min))² over the chains."""
        parts = [w * c.tau_min(between_rows) for w, c in zip(self.weights, self.chains, strict=True)]
        most = largest(parts)  # taken out so that equal parts stay exact
        return parts[0] if len(parts) == 1 else most * total(root(part / most) for part in parts) ** 2


class Process(ABC):
    """States at the times `first`, `first` + 1, …, read off a hidden chain. Two objects are independent processes."""

    first: int
    pool: Pool
    starts: tuple[Vector, ...]  # for each chain of the pool, the law of its first sample
    is_memoryless = False

    @property
    def size(self) -> int:
        return self.pool.size

    @abstractmethod
    def step(self, time: int, before: Hashable) -> Options:
        """The law of the hidden state, given the one before it, which is None at the first time."""

    @abstractmethod
    def state(self, hidden: Any) -> int: ...

    @abstractmethod
    def source(self, hidden: Any) -> int:
        """The position in the pool of the chain that supplied the sample."""

    @abstractmethod
    def describe(self) -> dict[str, Any]: ...

    def origin(self, time: int) -> tuple[Process, int]:
        """The process and time whose hidden state this one reads. A view, such as a subsequence, names another."""
        return self, time

    def require_time(self, time: int) -> None:
        if time < self.first:
            raise InputError(f"the process starts at time {self.first}, so it has no state at time {time}")


class Markov(Process):
    """A chain whose state at the time `first` has the law `start`: by default, the stationary one."""

    def __init__(self, transition: Any, start: Any = None, first: int = 0) -> None:
        self.chain: Chain = chain(transition)
        self.start = self.chain.stationary if start is None else law(start, self.chain.size, "the start")
        self.first, self.pool, self.starts = natural(first, "the first time"), Pool([self.chain]), (self.start,)

    @cached_property
    def is_memoryless(self) -> bool:  # type: ignore[override]
        return all(row == self.chain.rows[0] for row in self.chain.rows)

    def step(self, time: int, before: Any) -> Options:
        return options(self.start if time == self.first else self.chain.rows[before or 0])

    def state(self, hidden: int) -> int:
        return hidden

    def source(self, hidden: int) -> int:
        return 0

    def describe(self) -> dict[str, Any]:
        return {"transition": describe(self.chain), "start": describe(self.start), "first time": self.first}


def independent(masses: Any, first: int = 0) -> Markov:
    """Independent states with one law."""
    row = law(masses)
    return Markov([row] * len(row), row, first)


class Mixed(Process):
    """Samples 1, 2, … from a pool of independent chains, each of which moves only when it is sampled.

    The chain is drawn afresh for each sample, by the weights. With `design`, a list of positions in the pool, sample i
    comes from the chain design[i − 1]. Every chain begins with the law `start`, or else its own stationary law.
    """

    first = 1

    def __init__(self, pool: Pool, start: Any = None, design: Any = None) -> None:
        self.pool = pool
        self.starts = tuple(c.stationary if start is None else law(start, pool.size, "the start") for c in pool.chains)
        self.design = None if design is None else [natural(p, "a position in the pool") for p in listed(design)]
        if self.design and max(self.design) >= len(pool.chains):
            raise InputError(f"the design names chain {max(self.design)}, but the last is {len(pool.chains) - 1}")
        self._last_use = {p: time for time, p in enumerate(self.design or (), 1)}

    def require_time(self, time: int) -> None:
        super().require_time(time)
        if self.design is not None and time > len(self.design):
            raise InputError(f"the design has {len(self.design)} samples, so there is no sample {time}")

    def step(self, time: int, before: Any) -> Options:
        # Chains that a design has done with are forgotten, which keeps the hidden states few.
        latest = {p: x for p, x in (before[1] if before else ()) if self._last_use.get(p, time) >= time}
        sources = options(self.pool.weights) if self.design is None else [(self.design[time - 1], ONE)]
        return [
            ((p, tuple(sorted({**latest, p: x}.items()))), weight * mass)
            for p, weight in sources
            for x, mass in options(self.pool.chains[p].rows[latest[p]] if p in latest else self.starts[p])
        ]

    def state(self, hidden: Any) -> int:
        return int(dict(hidden[1])[hidden[0]])

    def source(self, hidden: Any) -> int:
        return int(hidden[0])

    def describe(self) -> dict[str, Any]:
        return {**self.pool.describe(), "starts": describe(self.starts), "design": self.design or "random"}
