"""Series of distances along a chain: the concentrability constant Γ, and the sum of the Dobrushin coefficients.

A series that turns geometric is summed exactly. Any other is enclosed, by a partial sum and a bound on the rest.
"""

from __future__ import annotations

from itertools import combinations
from typing import Any

from flint import arb, fmpq

from derivations.errors import InputError
from derivations.models.chains.finite import Chain, chain
from derivations.models.exact.numbers import (
    HALF,
    ONE,
    ZERO,
    Number,
    Vector,
    hull,
    is_exact,
    largest,
    law,
    magnitude,
    matrix,
    minus,
    precise,
    scaled,
    times,
    total,
    unit,
)
from derivations.models.metrics.classes import FunctionClass, dipole

TOLERANCE = fmpq(1, 10**15)  # relative
MOST_TERMS = 20_000  # after which the enclosure stays wider than the tolerance
MOST_COEFFICIENTS = 500


@precise
def concentrability(generator: FunctionClass, transition: Any, start: Any = None) -> Number:
    """Γ, the largest Σ_{i≥1} IPM(Pⁱ(x, ·), π) over the states x. With a start μ, Σ_{i≥1} IPM(μPⁱ, π)."""
    P = _converging(generator, transition)
    starts = [unit(x, P.size) for x in range(P.size)] if start is None else [law(start, P.size, "the start")]
    return largest(_summed_distance(generator, P, times(minus(mu, P.stationary), P.matrix)) for mu in starts)


def _summed_distance(generator: FunctionClass, P: Chain, gap: Vector) -> Number:
    partial: Number = ZERO
    for _ in range(P.size):  # by then, all that dies out has done so
        following = times(gap, P.matrix)
        for block in ([gap], [gap, following]):
            ratio = _ratio(gap, times(block[-1], P.matrix))
            if ratio is not None:
                return partial + total(map(generator.norm, block)) / (1 - magnitude(ratio))
        partial, gap = partial + generator.norm(gap), following
    # The IPM is at most `diameter`·‖gap‖₁/2, and ‖gap‖₁ halves every `halving` steps.
    diameter = largest([ZERO, *(generator.norm(dipole(x, y, ONE, P.size)) for x, y in combinations(range(P.size), 2))])
    halving = P.mixing_time(HALF - TOLERANCE, between_rows=True)
    gap = [arb(x) for x in gap]
    for _ in range(MOST_TERMS):
        rest = diameter * halving * total(map(magnitude, gap))
        if rest <= TOLERANCE * (partial + TOLERANCE * diameter):
            break
        partial, gap = partial + generator.norm(gap), times(gap, P.matrix)
    return hull(partial, partial + rest)


@precise
def dobrushin_sum(generator: FunctionClass, transition: Any) -> Number:
    """Σ_{i≥0} Δ(Pⁱ)."""
    P = _converging(generator, transition)
    partial, centred = generator.dobrushin(P, 0), P.matrix - matrix([P.stationary] * P.size)
    ratio = _ratio(centred.entries(), (centred * centred).entries())
    if ratio is not None:
        return partial + generator.dobrushin(P) / (1 - magnitude(ratio))
    for steps in range(1, MOST_COEFFICIENTS):
        coefficient = generator.dobrushin(P, steps)
        if coefficient <= TOLERANCE:
            break
        partial += coefficient
    else:
        coefficient = generator.dobrushin(P, MOST_COEFFICIENTS)
    if not coefficient < 1:
        raise InputError(f"the chain does not contract this metric within {MOST_COEFFICIENTS} steps")
    return hull(partial, partial / (1 - coefficient))  # Δ is submultiplicative


def _converging(generator: FunctionClass, transition: Any) -> Chain:
    P = chain(transition)
    generator.require_size(P.size)
    P.require_convergence()
    return P


def _ratio(earlier: Vector, later: Vector) -> Number | None:
    """The r with later = r·earlier, if that is certain."""
    if not is_exact([*earlier, *later]):
        return None
    ratio = next((b / a for a, b in zip(earlier, later, strict=True) if a != 0), ZERO)
    return ratio if scaled(ratio, earlier) == tuple(later) else None
