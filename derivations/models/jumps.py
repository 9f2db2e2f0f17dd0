"""A structured model for huge instances: the chain that stays put, or jumps to a uniform state.

Its paths are never listed. Outcomes fall into two cells, by whether few states are visited or many; a state is known
only as visited or freshly drawn; and the function that memorises the sample is a witness for a supremum or an "exists".
Every value is an enclosure that holds throughout its cell, so what is certain here is certain of the real chain.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import isqrt
from typing import Any, NamedTuple

from flint import arb, fmpq

from derivations.errors import InputError
from derivations.kernel.enclosures import OutOfReachError, power
from derivations.models.chains.finite import Chain
from derivations.models.chains.outcomes import Outcome
from derivations.models.chains.processes import Markov, Options
from derivations.models.exact.numbers import (
    MOST_STATES,
    ONE,
    ZERO,
    Flat,
    Number,
    TooLargeError,
    Unlisted,
    Vector,
    describe,
    ends,
    flat,
    hull,
    largest,
    natural,
    number,
    precise,
    root,
    same,
    smallest,
)
from derivations.models.learning.kernels import KernelBall
from derivations.models.metrics.classes import Between, FunctionClass


class JumpChain(Chain):
    """(1 − q)I + qΠ on any number of states, where Π draws a uniform state. Its quantities have closed forms."""

    has_one_stationary_law = is_irreducible = is_reversible = True
    period = 1

    def __init__(self, size: int, rate: Any) -> None:
        self.size, self.rate = natural(size, "the number of states", 2), number(rate)
        if not (isinstance(self.rate, fmpq) and 0 < self.rate <= 1):
            raise InputError(f"the rate of jumps must be a rational in (0, 1], not {rate}")
        self.stationary = flat(fmpq(1, self.size), self.size)

    def describe(self) -> Any:
        return {"jump chain": {"states": self.size, "rate": describe(self.rate)}}

    @cached_property
    def rows(self) -> tuple[Vector, ...]:  # type: ignore[override]
        if self.size > MOST_STATES:
            raise TooLargeError(f"a chain with {self.size} states is too large to write out")
        states = range(self.size)
        return tuple(tuple(self.rate / self.size + (1 - self.rate) * int(x == y) for y in states) for x in states)

    def reversal(self) -> Chain:
        return self

    def spectral_gap(self) -> Number:
        return self.rate

    absolute_gap = spectral_gap

    def norm(self) -> Number:
        return 1 - self.rate

    def pseudo_gap(self) -> Number:
        return 1 - (1 - self.rate) ** 2

    @precise
    def row_distance(self, steps: int) -> Number:
        return power(1 - self.rate, fmpq(natural(steps, "the number of steps")))

    @precise
    def distance(self, steps: int) -> Number:
        return self.row_distance(steps) * (1 - fmpq(1, self.size))


class Jumps(Markov):
    """The stationary jump chain at the times 1, 2, …, evaluated by cells and not path by path."""

    chain: JumpChain

    def __init__(self, transition: JumpChain) -> None:
        if not isinstance(transition, JumpChain):
            raise InputError("only a jump chain can be evaluated by cells")
        super().__init__(transition, first=1)

    is_memoryless = False

    def step(self, time: int, before: Any) -> Options:
        raise TooLargeError("the paths of this chain are not enumerated")

    def cells(self, n: int) -> Options:
        """Upper bounds on the number of states visited up to time n: the usual one holds, or else the trivial one."""
        jumps, most = ends((n - 1) * self.chain.rate)[1], min(n, self.size)
        usual = int(jumps.ceil()) + 6 * isqrt(int(jumps.ceil())) + 12
        if usual >= most:
            return [(most, ONE)]
        # More states take `usual` jumps or more, and Chernoff's bound applies to the binomial number of jumps.
        rare = min(ONE, ends((usual - jumps + usual * arb(jumps / usual).log()).exp().max(arb(2) ** -200))[1])
        return [(usual, hull(1 - rare, ONE)), (most, hull(ZERO, rare))]

    def rademacher(self, functions: FunctionClass, n: int) -> Number:
        """An enclosure that is sharp from above only."""
        if isinstance(functions, KernelBall) and functions.size is None:
            return hull(ZERO, functions.bound(self.size) * root(fmpq(1, n)))
        # A state seen k times adds at most √k; then Cauchy–Schwarz over the visited states, and Jensen.
        visited = min(1 + (n - 1) * self.chain.rate, fmpq(self.size))
        return hull(ZERO, functions.bound(self.size) * root(visited / n))


class Times(NamedTuple):
    """Any one of a range of times."""

    first: int
    last: int


@dataclass(frozen=True)
class AnyState:
    """A state of which nothing is known."""


@dataclass(frozen=True)
class Visited(AnyState):
    """The state of the path at some time up to `last`."""

    outcome: Outcome
    process: Jumps
    last: int


@dataclass(frozen=True)
class Fresh(AnyState):
    """The uniform state that an outcome draws, independently of all else."""

    outcome: Outcome


@dataclass(frozen=True)
class AnyMember(Unlisted):
    """A function of which it is known only that it is in the class."""

    functions: FunctionClass
    size: int

    def extremes(self) -> tuple[Number, Number]:
        if isinstance(self.functions, Between):
            return self.functions.low, self.functions.high
        return -self.functions.bound(self.size), self.functions.bound(self.size)


class Memoriser(Unlisted):
    """The function that is `inside` on the states which a path visits up to time n, and `outside` on the others."""

    def __init__(self, outcome: Outcome, process: Jumps, n: int, inside: Number, outside: Number) -> None:
        self.outcome, self.process, self.n, self.inside, self.outside = outcome, process, n, inside, outside
        self.size = process.size

    def extremes(self) -> tuple[Number, Number]:
        return smallest([self.inside, self.outside]), largest([self.inside, self.outside])

    def most_visited(self) -> int:
        # Counts up to two times are not independent, so an outcome has one of them, and the other is bounded trivially.
        if self.outcome.draw("counted", lambda: [((self.process, self.n), ONE)]) != (self.process, self.n):
            return min(self.n, self.size)
        return int(self.outcome.draw("visited", lambda: self.process.cells(self.n)))

    def share(self) -> Number:
        """Of the states, that which is visited."""
        return hull(fmpq(1, self.size), fmpq(self.most_visited(), self.size))

    def at(self, x: Any) -> Number:
        if isinstance(x, Visited) and (x.outcome, x.process) == (self.outcome, self.process) and x.last <= self.n:
            return self.inside
        if isinstance(x, Fresh) and x.outcome.serial >= self.outcome.serial:
            share, sample = self.share(), (self.outcome, self.process, self.n)
            if x.outcome.draw("compared", lambda: [(sample, ONE)]) == sample:
                return (
                    self.inside if x.outcome.draw("seen", lambda: [(True, share), (False, 1 - share)]) else self.outside
                )
        return hull(*self.extremes())

    def energy(self) -> Number:
        """An upper bound on Σ f(x)²."""
        return self.inside * self.inside * self.most_visited() + self.outside * self.outside * self.size


def is_uniform(masses: Vector) -> bool:
    return same(masses, flat(fmpq(1, len(masses)), len(masses)))


def value_at(f: Vector, x: int | AnyState) -> Number:
    if isinstance(f, Memoriser):
        return f.at(x)
    if isinstance(x, AnyState):
        return hull(*f.extremes()) if isinstance(f, Unlisted) else hull(smallest(f), largest(f))
    return f[x]


def unlisted_mean(masses: Vector, f: Unlisted) -> Number:
    if isinstance(f, Memoriser) and is_uniform(masses):
        return f.outside + (f.inside - f.outside) * f.share()
    return hull(*f.extremes())


def unlisted_member(f: Unlisted, functions: FunctionClass) -> bool:
    """True if that is certain. These functions serve as witnesses, so it is never needed that one is not a member."""
    if isinstance(f, AnyMember):
        certain = f.functions is functions
    elif isinstance(functions, Between):
        certain = all(map(functions.allows, f.extremes()))
    elif isinstance(functions, KernelBall) and functions.size is None and isinstance(f, Flat | Memoriser):
        certain = functions.holds_energy(f.value * f.value * f.size if isinstance(f, Flat) else f.energy())
    else:
        certain = False
    if not certain:
        raise OutOfReachError("it is not known whether the function is in the class")
    return True
