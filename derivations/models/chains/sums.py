"""The exact law of sums along a process, by dynamic programming."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from derivations.errors import InputError
from derivations.models.chains.generating import Layer, Sums, convolve
from derivations.models.chains.processes import Process
from derivations.models.exact.numbers import (
    Number,
    TooLargeError,
    at_most,
    ends,
    hull,
    is_exact,
    magnitude,
    natural,
    number,
    precise,
    total,
    vector,
)

MOST_WORK = 3 * 10**9  # machine words of coefficients that are touched, about a quarter of a minute
MOST_MOVES = 2 * 10**6


@precise
def joint_law(
    process: Process, last: int, gain: Callable[[int, Any], Any], most_work: int = MOST_WORK
) -> dict[Sums, Number]:
    """The joint law of the coordinates of Σ gain(time, hidden state), over the times up to `last`."""
    layers = _layers(process, last, gain, min(MOST_MOVES, most_work // 100))
    if is_exact(p for layer in layers for moves in layer.moves.values() for _, p in moves):
        return dict(convolve(layers, lambda p: p, most_work))
    # Every probability is a polynomial in the transitions with positive coefficients, so their ends give its ends.
    low = convolve(layers, lambda p: max(ends(p)[0], fmpq(0)), most_work)
    high = convolve(layers, lambda p: ends(p)[1], most_work)
    return {sums: hull(low.get(sums, fmpq(0)), mass) for sums, mass in high.items()}


def _layers(process: Process, last: int, gain: Callable[[int, Any], Any], moves_left: int) -> list[Layer]:
    process.require_time(last)
    if last > moves_left:
        raise TooLargeError(f"{last} steps are too many for the exact law of a sum")
    layers: list[Layer] = []
    for time in range(process.first, last + 1):
        moves = {before: process.step(time, before) for before in (layers[-1].gains if layers else [None])}
        moves_left -= sum(map(len, moves.values()))
        if moves_left < 0:
            raise TooLargeError("the process has too many transitions for the exact law of a sum")
        reached = dict.fromkeys(hidden for row in moves.values() for hidden, _ in row)
        layers.append(Layer(moves, {hidden: tuple(gain(time, hidden)) for hidden in reached}))
        if not all(map(is_exact, layers[-1].gains.values())):
            raise InputError("the exact law of a sum needs rational terms")
    return layers


@dataclass(frozen=True)
class SumLaw:
    """The law of a random number with finitely many values."""

    masses: Mapping[fmpq, Number]

    @precise
    def expect(self, function: Callable[[fmpq], Any]) -> Number:
        return total(mass * number(function(value)) for value, mass in self.masses.items())

    @precise
    def probability(self, event: Callable[[fmpq], bool]) -> Number:
        return total(mass for value, mass in self.masses.items() if event(value))

    def mean(self) -> Number:
        return self.expect(lambda value: value)

    @precise
    def variance(self) -> Number:
        return self.expect(lambda value: value * value) - self.mean() * self.mean()

    @precise
    def tail(self, deviation: Any, centre: Any = None) -> Number:
        """P(|S − centre| > deviation). The centre is the mean by default."""
        middle, radius = self.mean() if centre is None else number(centre), number(deviation)
        return self.probability(lambda value: not at_most(magnitude(value - middle), radius))


def sum_law(process: Process, f: Any, n: int, skip: int = 0) -> SumLaw:
    """The law of the sum of f over n states of the process, after the first `skip`.

    `f` lists the values on the states; or it is a function of the time that returns such a list.
    """
    begin = process.first + natural(skip, "skip")
    fixed = None if callable(f) else vector(f, process.size)

    def gain(time: int, hidden: Any) -> list[Number]:
        return [(fixed or vector(f(time), process.size))[process.state(hidden)] if time >= begin else fmpq(0)]

    joint = joint_law(process, begin + natural(n, "n", 1) - 1, gain)
    return SumLaw({value: joint[value,] for (value,) in sorted(joint)})
