"""Properties of generators, and the generators that a metric or a law gives."""

from __future__ import annotations

from functools import cache

from derivations.kernel.terms import FORMULA, REAL
from derivations.models.candidates import GENERATORS
from derivations.models.chains.finite import Chain
from derivations.models.exact.numbers import ONE, Number, Vector, at_most, largest, same, unit
from derivations.models.metrics import series
from derivations.models.metrics.classes import Ball, FunctionClass, Maximal
from derivations.models.metrics.generators import L1, L2, BoundedLipschitz, Wasserstein
from derivations.models.model import CLASS, FUNCTION, KERNEL, LAW, READERS
from derivations.models.vocabulary.metrics import concentrable
from derivations.models.vocabulary.words import Space, certified, word

METRIC = "metric"  # on the states: their positions on the line, or the matrix of their distances
_on_the_line = cache(Wasserstein)
READERS[METRIC] = lambda space: space if isinstance(space, Wasserstein) else Wasserstein(space)
GENERATORS[METRIC] = lambda draws: _on_the_line(tuple(draws.rng.sample((0, "1/10", 1, 2, 10), draws.states)))


@word(CLASS, LAW, LAW, to=FORMULA)
def finite_ipm(F: FunctionClass, mu: Vector, nu: Vector) -> bool:
    """IPM_F(μ, ν) is finite."""
    return F.distance(mu, nu) is not None


@word(CLASS, CLASS, to=FORMULA, space=True)
def subclass(space: Space, F: FunctionClass, D: FunctionClass) -> bool:
    """Every function of F is in D."""
    if F.is_built_like(D) or (isinstance(D, Maximal) and F.is_built_like(D.generator)):
        return True
    members = F.members(space.size) or []
    return certified(bool(members), "the functions of the class are not listed") and all(map(D.contains, members))


def _is_seminorm_ball(F: FunctionClass) -> bool:
    return certified(isinstance(F, Maximal | Wasserstein), "the class is not built as the unit ball of a seminorm")


@word(CLASS, to=FORMULA)
def absolutely_convex(F: FunctionClass) -> bool:
    """a·f + b·g is in F whenever f and g are, and |a| + |b| ≤ 1."""
    return _is_seminorm_ball(F)


@word(CLASS, to=FORMULA)
def holds_constants(F: FunctionClass) -> bool:
    """Every constant function is in F."""
    return _is_seminorm_ball(F)


@word(CLASS, to=FORMULA)
def pointwise_closed(F: FunctionClass) -> bool:
    """F is closed in the topology of pointwise convergence."""
    return _is_seminorm_ball(F)


@word(CLASS, LAW, to=FORMULA)
def norm_ball(F: FunctionClass, pi: Vector) -> bool:
    """F is the unit ball of the sup norm, or of Lᵖ(π) for some p from 1 to ∞."""
    built = isinstance(F, Ball) or (isinstance(F, L1 | L2) and same(F.pi, pi))
    return certified(built, "the class is not built as such a ball")


@word(CLASS, KERNEL, to=FORMULA)
def nonexpansive(F: FunctionClass, P: Chain) -> bool:
    """IPM_F(μP, νP) ≤ IPM_F(μ, ν) for all laws."""
    return at_most(F.dobrushin(P), ONE)


@word(CLASS, KERNEL, to=FORMULA)
def concentrable_with_start(F: FunctionClass, P: Chain) -> bool:
    """P has just one invariant law, and Γ_F is finite even with the term i = 0."""
    return bool(concentrable.compute(F, P))


@word(CLASS, KERNEL, slow=True)
def concentrability_with_start(F: FunctionClass, P: Chain) -> Number:
    """The supremum over x of Σ_{i≥0} IPM_F(Pⁱ(x, ·), π), which is Γ_F with the term i = 0."""
    starts = [unit(x, P.size) for x in range(P.size)]
    return largest(F.distance(mu, P.stationary) + series.concentrability(F, P, mu) for mu in starts)


@word(KERNEL, FUNCTION, to=FORMULA)
def v_uniformly_ergodic(P: Chain, V: Vector) -> bool:
    """V ≥ 1, and Pⁿ(x, ·) is within R·V(x)·βⁿ of an invariant law in the V-weighted metric, for some R and β < 1."""
    return all(at_most(ONE, v) for v in V) and P.converges


@word(LAW, to=CLASS)
def essential_ball(pi: Vector) -> FunctionClass:
    """The unit ball of L^∞(π)."""
    certified(all(p > 0 for p in pi), "π is not positive at every state")
    return Ball()


@word(METRIC, to=CLASS)
def lipschitz_ball(d: Wasserstein) -> FunctionClass:
    """The functions with Lip f ≤ 1. Their IPM is the Wasserstein-1 distance."""
    return d


@word(METRIC, to=CLASS, slow=True)
def bounded_lipschitz_ball(d: Wasserstein) -> FunctionClass:
    """The functions with max(sup |f|, Lip f) ≤ 1."""
    return BoundedLipschitz(d.distances) if d.size > 1 else Ball()


@word(METRIC, FUNCTION, to=FORMULA)
def bounded_lipschitz(d: Wasserstein, f: Vector) -> bool:
    """f is bounded and Lipschitz, as every function on a finite space is."""
    return True


@word(METRIC, FUNCTION, to=REAL)
def lipschitz(d: Wasserstein, f: Vector) -> Number:
    """Lip f, the least Lipschitz constant."""
    return d.lipschitz(f)
