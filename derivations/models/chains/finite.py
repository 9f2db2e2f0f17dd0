"""Finite Markov chains: their structure, stationary law, gaps and mixing times."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from itertools import combinations
from math import gcd
from typing import Any

from flint import arb_mat, fmpq, fmpq_mat

from derivations.errors import InputError
from derivations.kernel.enclosures import EXACT_BITS
from derivations.models.chains import mixing
from derivations.models.exact.numbers import (
    ONE,
    ZERO,
    Matrix,
    Number,
    Vector,
    describe,
    hull,
    largest,
    law,
    matrix,
    natural,
    number,
    precise,
    root,
    same,
    square,
    times,
    total_variation,
    unit,
)
from derivations.models.exact.spectra import Eigenvalue, eigenvalues, on_differences, top_eigenvalue

MOST_POWERS = 500  # tried for the pseudo spectral gap; the later ones are enclosed


class Chain:
    """A transition matrix, by rows, on the states 0, 1, 2, …"""

    rows: tuple[Vector, ...]

    def __init__(self, transition: Any) -> None:
        rows = square(transition.rows if isinstance(transition, Chain) else transition, "a transition matrix")
        self.size = len(rows)
        self.rows = tuple(law(row, name=f"the matrix is not stochastic: row {x}") for x, row in enumerate(rows))

    def __repr__(self) -> str:
        return f"Chain({self.describe()})"

    def describe(self) -> Any:
        return describe(self.rows)

    @cached_property
    @precise
    def matrix(self) -> Matrix:
        return matrix(self.rows)

    @precise
    def power(self, steps: int) -> Matrix:
        """Exact until its entries would pass 40,000 bits."""
        steps = natural(steps, "the number of steps")
        exact = isinstance(self.matrix, fmpq_mat) and steps * self.matrix.numer_denom()[1].bit_length() <= EXACT_BITS
        return (self.matrix if exact else arb_mat(self.matrix)) ** steps

    @cached_property
    def _successors(self) -> list[list[int]]:
        if not all(p == 0 or p > 0 for row in self.rows for p in row):
            raise InputError("it cannot be told which transitions have probability 0")
        return [[y for y, p in enumerate(row) if p > 0] for row in self.rows]

    def _depths(self, start: int) -> dict[int, int]:
        depths, queue = {start: 0}, [start]
        for x in queue:
            for y in self._successors[x]:
                if y not in depths:
                    depths[y] = depths[x] + 1
                    queue.append(y)
        return depths

    @cached_property
    def closed_classes(self) -> list[list[int]]:
        """The recurrent classes."""
        reach = [self._depths(x) for x in range(self.size)]
        return [sorted(r) for x, r in enumerate(reach) if x == min(r) and all(x in reach[y] for y in r)]

    @property
    def has_one_stationary_law(self) -> bool:
        return len(self.closed_classes) == 1

    @property
    def is_irreducible(self) -> bool:
        return len(self.closed_classes[0]) == self.size

    @cached_property
    def period(self) -> int:
        """Of the one recurrent class."""
        depths = self._depths(self._recurrent()[0])
        return gcd(*(depths[x] + 1 - depths[y] for x in depths for y in self._successors[x]))

    @property
    def converges(self) -> bool:
        """Whether it tends to one law from every start. Transient states are allowed."""
        return self.has_one_stationary_law and self.period == 1

    def _recurrent(self) -> list[int]:
        if not self.has_one_stationary_law:
            classes = " and ".join(map(str, self.closed_classes))
            raise InputError(f"the chain is reducible, with closed classes {classes}: its stationary law is not unique")
        return self.closed_classes[0]

    def require_convergence(self) -> None:
        if self.period > 1:
            raise InputError(f"the chain is periodic, with period {self.period}: it does not converge")

    def _require_irreducible(self) -> None:
        if not self.is_irreducible:
            raise InputError(f"the chain is reducible: it cannot leave the states {self.closed_classes[0]}")

    @cached_property
    @precise
    def stationary(self) -> Vector:
        states = self._recurrent()
        balance = [[self.rows[x][y] - fmpq(x == y) for x in states] for y in states[1:]]
        system = matrix([[ONE] * len(states), *balance])
        masses = dict(zip(states, system.solve(matrix([x] for x in unit(0, len(states)))).entries(), strict=True))
        return tuple(masses.get(x, ZERO) for x in range(self.size))

    @precise
    def leaves_invariant(self, pi: Vector) -> bool:
        return same(pi, self.stationary if self.has_one_stationary_law else times(pi, self.matrix))

    @precise
    def reversal(self) -> Chain:
        """The chain run backwards in equilibrium, which is the adjoint on L²(π)."""
        self._require_irreducible()
        pi, states = self.stationary, range(self.size)
        return Chain([[ZERO if (p := self.rows[y][x]) == 0 else pi[y] * p / pi[x] for y in states] for x in states])

    @property
    @precise
    def is_reversible(self) -> bool:
        pi, pairs = self.stationary, list(combinations(range(self.size), 2))
        flows = [pi[x] * self.rows[x][y] for x, y in pairs], [pi[y] * self.rows[y][x] for x, y in pairs]
        return self.size <= 2 or same(*flows)

    def _spectrum(self) -> list[Eigenvalue]:
        return eigenvalues(on_differences(self.matrix)) if self.size > 1 else [Eigenvalue(ZERO, ZERO)]

    @precise
    def spectral_gap(self) -> Number:
        """1 less the second largest eigenvalue, of a reversible chain."""
        if not self.has_one_stationary_law:
            return ZERO
        self._require_irreducible()
        # With irrational entries detailed balance can be seen to fail, but never seen to hold.
        if not self.is_reversible:
            raise InputError("the chain is not reversible: use its absolute or its pseudo spectral gap")
        return 1 - largest(value.real for value in self._spectrum())

    @precise
    def absolute_gap(self) -> Number:
        """1 less the largest modulus of an eigenvalue on L²(π), apart from a simple eigenvalue 1."""
        if not self.converges:
            return ZERO
        states = self._recurrent()
        core = self if self.is_irreducible else Chain([[self.rows[x][y] for y in states] for x in states])
        return 1 - largest(value.modulus for value in core._spectrum())

    def _squared_norm(self, backward: Matrix, forward: Matrix) -> Number:
        return top_eigenvalue(on_differences(backward * forward)) if self.size > 1 else ZERO

    @precise
    def norm(self) -> Number:
        """The norm of P − Π on L²(π). It is 1 less the absolute gap if the chain is reversible, and may be more."""
        return root(self._squared_norm(self.reversal().matrix, self.matrix))

    @precise
    def pseudo_gap(self) -> Number:
        """The largest γ(P*ᵏPᵏ)/k over k ≥ 1."""
        reversal, best = self.reversal(), largest([ZERO])
        if self.period > 1:
            return ZERO
        backward, forward = reversal.matrix, self.matrix
        normal = backward * forward == forward * backward  # then the gaps are 1 − λ²ᵏ, and k = 1 wins
        for k in range(1, MOST_POWERS):
            best = largest([best, (1 - self._squared_norm(backward, forward)) / k])
            if normal or best * (k + 1) >= 1:
                return best
            backward, forward = backward * reversal.matrix, forward * self.matrix
        return hull(best, largest([best, fmpq(1, MOST_POWERS)]))

    @precise
    def distance(self, steps: int) -> Number:
        """d(t): the largest total variation distance from a row of Pᵗ to π."""
        return largest(total_variation(row, self.stationary) for row in self.power(steps).tolist())

    @precise
    def row_distance(self, steps: int) -> Number:
        """The largest total variation distance between two rows of Pᵗ."""
        return largest([ZERO, *(total_variation(*rows) for rows in combinations(self.power(steps).tolist(), 2))])

    def _distances(self, between_rows: bool) -> Callable[[int], Number]:
        self.require_convergence()
        return self.row_distance if between_rows else self.distance

    @precise
    def mixing_time(self, epsilon: Any = "1/4", between_rows: bool = False) -> int:
        """The least t ≥ 1 with d(t) ≤ ε; or with all rows of Pᵗ within ε of each other."""
        distance, level = self._distances(between_rows), number(epsilon)
        if not (level > 0 or (level == 0 and distance(self.size) == 0)):
            raise InputError(f"the chain never comes within {epsilon} of equilibrium")
        return mixing.first_time_within(distance, level)

    @precise
    def tau_min(self, between_rows: bool = False) -> Number:
        """The infimum of t_mix(ε)·((2 − ε)/(1 − ε))² over 0 ≤ ε < 1."""
        return mixing.tau_min(self._distances(between_rows))

    @precise
    def marton_entry(self, row: int, column: int, block: int = 1) -> Number:
        if column <= row:
            return fmpq(column == row)
        return self.row_distance((column - row - 1) * natural(block, "the length of a block", 1) + 1)

    @precise
    def marton_matrix(self, blocks: int, block: int = 1) -> Matrix:
        """The least mixing matrix of a Marton coupling, for consecutive blocks of this many samples.

        Paths from two states differ after t steps at least as often as the laws do, and a maximal coupling attains it.
        """
        first = [self.marton_entry(0, j, block) for j in range(natural(blocks, "the number of blocks", 1))]
        return matrix([ZERO] * i + first[: len(first) - i] for i in range(len(first)))


def chain(transition: Any) -> Chain:
    return transition if isinstance(transition, Chain) else Chain(transition)
