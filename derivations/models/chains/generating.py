"""Generating functions of sums along a hidden chain: one sparse polynomial with integer coefficients for each state."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from itertools import groupby
from math import lcm
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq, fmpz, fmpz_mpoly_ctx

from derivations.models.chains.processes import Options
from derivations.models.exact.numbers import TooLargeError

MOST_VALUES = 10**6
FAST_PRODUCT_WORK = 12  # for each word of a product by FFT, against 1 for a multiple

Sums: TypeAlias = tuple[fmpq, ...]
_Row: TypeAlias = dict[Hashable, Any]  # a polynomial for each hidden state


class Layer(NamedTuple):
    """One step: the moves from each hidden state that can be reached before it, and what each arrival adds."""

    moves: dict[Hashable, Options]
    gains: dict[Hashable, Sums]


def convolve(layers: list[Layer], rounded: Callable[[Any], fmpq], work: int) -> dict[Sums, fmpq]:
    """The law of the total gain, with each probability passed through `rounded`."""
    columns = zip(*(gains for layer in layers for gains in layer.gains.values()), strict=True)
    table = _Table([lcm(*(int(x.q) for x in column)) for column in columns], work)
    for layer, run in groupby(layers):
        table.advance(layer, rounded, len(list(run)))
    return table.law()


class _Table:
    """A term c·zᵏ stands for the sums offset + k/scale, with the probability c/denominator."""

    def __init__(self, scales: list[int], work: int) -> None:
        self.scales, self.work_left = scales, work
        self.ring = fmpz_mpoly_ctx.get(("z", len(scales)), "lex")
        self.row: _Row = {None: self.ring.constant(1)}
        self.offsets, self.denominator = [fmpq(0)] * len(scales), fmpz(1)

    def advance(self, layer: Layer, rounded: Callable[[Any], fmpq], steps: int) -> None:
        common = lcm(*(int(rounded(p).q) for moves in layer.moves.values() for _, p in moves))
        least = [min(column) for column in zip(*layer.gains.values(), strict=True)]
        exponents = {
            hidden: tuple(((x - low) * scale).p for x, low, scale in zip(gain, least, self.scales, strict=True))
            for hidden, gain in layer.gains.items()
        }
        matrix: dict[Hashable, _Row] = {before: {} for before in layer.moves}
        for before, moves in layer.moves.items():
            for hidden, p in moves:
                term = self.ring.from_dict({exponents[hidden]: (rounded(p) * common).p})
                matrix[before][hidden] = matrix[before].get(hidden, 0) + term
        self.offsets = [offset + steps * x for offset, x in zip(self.offsets, least, strict=True)]
        degree = int(max(map(max, exponents.values())))
        if len(self.scales) == 1 and degree <= 64 and steps >= 16 * len(matrix):
            self._leap(matrix, steps, degree, common)
            return
        for _ in range(steps):
            self.denominator *= common
            self._spend(sum(len(matrix[before]) * len(polynomial) for before, polynomial in self.row.items()))
            self.row = _times(self.row, matrix)

    def _leap(self, matrix: dict[Hashable, _Row], steps: int, degree: int, common: int) -> None:
        """Many equal steps on few states, by squaring: products of dense polynomials cost little more than sums."""
        self.denominator *= fmpz(common) ** steps
        terms = max(map(len, self.row.values())) * (1 + steps * degree)
        terms = min(terms, max(int(p.total_degree()) for p in self.row.values()) + 1 + steps * degree)
        self._spend(FAST_PRODUCT_WORK * len(matrix) ** 3 * terms)
        while steps > len(matrix):
            self.row = _times(self.row, matrix) if steps % 2 else self.row
            matrix, steps = {before: _times(row, matrix) for before, row in matrix.items()}, steps // 2
        for _ in range(steps):
            self.row = _times(self.row, matrix)

    def _spend(self, terms: int) -> None:
        self.work_left -= terms * (8 + self.denominator.bit_length() // 64)
        if self.work_left < 0 or sum(map(len, self.row.values())) > MOST_VALUES:
            raise TooLargeError("the exact law of the sum is too large: take fewer steps, or round the terms")

    def law(self) -> dict[Sums, fmpq]:
        def sums(exponents: tuple[int, ...]) -> Sums:
            return tuple(x + fmpq(k, scale) for x, k, scale in zip(self.offsets, exponents, self.scales, strict=True))

        polynomial = sum(self.row.values(), self.ring.constant(0))
        return {sums(exponents): fmpq(c, self.denominator) for exponents, c in polynomial.terms()}


def _times(row: _Row, matrix: Mapping[Hashable, _Row]) -> _Row:
    product: _Row = {}
    for before, polynomial in row.items():
        for hidden, factor in matrix[before].items():
            term = polynomial * factor
            product[hidden] = product[hidden] + term if hidden in product else term
    return product
