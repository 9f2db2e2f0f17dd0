"""Mixing times and τ_min, from a distance to equilibrium that does not increase with time."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from flint import fmpq

from derivations.models.exact.numbers import Number, TooLargeError, at_most, smallest

LONGEST_TIME = 2**60


def first_time_within(distance: Callable[[int], Number], epsilon: Number) -> int:
    """The least t ≥ 1 with distance(t) ≤ ε."""
    early, late = 0, 1
    while not at_most(distance(late), epsilon):
        early, late = late, 2 * late
        if late > LONGEST_TIME:
            raise TooLargeError("the chain needs more than 2^60 steps to mix")
    while late - early > 1:
        middle = (early + late) // 2
        early, late = (early, middle) if at_most(distance(middle), epsilon) else (middle, late)
    return late


def tau_min(distance: Callable[[int], Number]) -> Number:
    """The infimum of t_mix(ε)·((2 − ε)/(1 − ε))² over 0 ≤ ε < 1.

    It is attained at some ε = distance(t). The factor falls with t, and is at least 4, so branch and bound finds t.
    """

    @cache
    def factor(t: int) -> Number | None:
        d = distance(t)
        return None if at_most(fmpq(1), d) else ((2 - d) / (1 - d)) ** 2

    quarter = first_time_within(distance, fmpq(1, 4))
    best: Number = fmpq(49 * quarter, 9)
    ranges = [(1, 2 * quarter)]
    while ranges:
        low, high = ranges.pop()
        least = factor(high)
        if least is None or low * least >= best:
            continue
        best = smallest([best, high * least])
        middle = (low + high) // 2
        ranges += [(middle + 1, high), (low, middle)] if low < high else []
    return best
