"""Rademacher averages, by enumeration. Samples in the same state are counted together, so n may be in the tens."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from math import comb, prod
from typing import Any

from flint import fmpq

from derivations.errors import InputError
from derivations.models.chains.processes import Process
from derivations.models.chains.sums import joint_law
from derivations.models.exact.numbers import (
    Number,
    TooLargeError,
    Vector,
    largest,
    listed,
    natural,
    precise,
    total,
    unit,
)
from derivations.models.learning.kernels import KernelFamily
from derivations.models.metrics.classes import FunctionClass

MOST_PATTERNS = 300_000


@precise
def empirical_rademacher(functions: FunctionClass, sample: Any, absolute: bool = True) -> Number:
    """E sup |Σ εᵢf(xᵢ)|/n over the signs, for a list of states. With `absolute=False`, without the bars."""
    counts = _counts(sample, functions.size)
    _require_few([counts])
    return _average(functions, counts, absolute)


@precise
def rademacher(functions: FunctionClass, process: Process, n: int, absolute: bool = True, skip: int = 0) -> Number:
    """The same, averaged over n states of the process as well, after the first `skip`."""
    functions.require_size(process.size)
    begin, nothing = process.first + natural(skip, "skip"), [fmpq(0)] * process.size
    visits = joint_law(
        process,
        begin + natural(n, "n", 1) - 1,
        lambda time, hidden: unit(process.state(hidden), process.size) if time >= begin else nothing,
        most_work=100 * MOST_PATTERNS,
    )
    masses = {tuple(int(c.p) for c in counts): mass for counts, mass in visits.items()}
    _require_few(list(masses))
    return total(mass * _average(functions, counts, absolute) for counts, mass in masses.items())


@precise
def rademacher_chaos(family: KernelFamily, sample: Any) -> Number:
    """E sup |Σ_{i<j} εᵢεⱼK(xᵢ, xⱼ)|/n over the signs, the supremum being over the family."""
    counts = _counts(sample, family.size)
    _require_few([counts])
    traces = [total(c * family.entry(j, x, x) for x, c in enumerate(counts)) for j in range(len(family.bases))]

    def supremum(sums: Vector) -> Number:
        scores = [(form - trace) / 2 for form, trace in zip(family.forms(sums), traces, strict=True)]
        return largest([family.best_mixture(scores), family.best_mixture([-score for score in scores])])

    return total(mass * supremum(sums) for sums, mass in _signed_sums(counts)) / sum(counts)


def _counts(sample: Any, size: int | None) -> list[int]:
    visits = Counter(natural(x, "a state") for x in listed(sample))
    if not visits:
        raise InputError("the sample is empty")
    if size is not None and max(visits) >= size:
        raise InputError(f"the sample has the state {max(visits)}, but the last state is {size - 1}")
    return list(visits.values()) if size is None else [visits[x] for x in range(size)]


def _require_few(samples: Sequence[Sequence[int]]) -> None:
    if sum(prod(c + 1 for c in counts) for counts in samples) > MOST_PATTERNS:
        raise TooLargeError(f"the sample is too large to enumerate: it has over {MOST_PATTERNS} patterns of signs")


def _signed_sums(counts: Sequence[int]) -> Iterator[tuple[Vector, fmpq]]:
    """The law of the sum of the signs at each state."""
    patterns = 2 ** sum(counts)
    for pluses in product(*(range(c + 1) for c in counts)):
        sums = [fmpq(2 * k - c) for k, c in zip(pluses, counts, strict=True)]
        yield sums, fmpq(prod(map(comb, counts, pluses)), patterns)


def _average(functions: FunctionClass, counts: Sequence[int], absolute: bool) -> Number:
    supremum = functions.absolute_support if absolute else functions.support
    return total(mass * supremum(sums) for sums, mass in _signed_sums(counts)) / sum(counts)
