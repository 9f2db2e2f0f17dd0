"""The Hypothesis strategy of a bound's valid inputs."""

from __future__ import annotations

from operator import methodcaller

from hypothesis import reject, strategies

from derivations.errors import InputError
from derivations.kernel.enclosures import UndefinedError, UnknownError
from derivations.numeric import Bound
from derivations.numeric.evaluation import settled
from derivations.testing.sampling import Ranges, Sampler, Values


def points(bound: Bound, ranges: Ranges | None = None) -> strategies.SearchStrategy[Values]:
    """Inputs `{name: int, float or list}` at which every hypothesis holds exactly, and the formula is defined.

    It draws the closed boundaries, and the whole of a range that the hypotheses state. Where they state none, reals
    have sizes from 1e-100 to 1e6, and integers go up to 1e9.
    `ranges={"delta": (1e-300, 1)}` changes that.
    """
    sampler = Sampler(checked(bound), ranges)
    usual, far = drawn(sampler), _far(sampler)
    mixed = strategies.integers(0, 15).flatmap(lambda k: far if k == 7 else usual) if sampler.far_points else usual
    return mixed.filter(lambda values: _has_value(sampler, values))


def checked(bound: Bound) -> Bound:
    if not isinstance(bound, Bound):
        raise TypeError(f"expected a Bound, such as Bound('1/n', given=['n >= 1']) or a lemma's .bound, not {bound!r}")
    bound.warn()
    return bound


@strategies.composite
def drawn(draw: strategies.DrawFn, sampler: Sampler) -> Values:
    values = sampler.draw(lambda count: draw(strategies.integers(0, count - 1)) if count > 1 else 0)
    return reject() if values is None else values


@strategies.composite
def _far(draw: strategies.DrawFn, sampler: Sampler) -> Values:
    rng = draw(strategies.randoms(use_true_random=True))  # a long sequence takes more choices than Hypothesis keeps
    return sampler.draw_far(rng.randrange, rng.randrange(100)) or reject()


def _has_value(sampler: Sampler, values: Values) -> bool:
    try:
        settled(methodcaller("value", sampler.bound.term), sampler.inputs.point(values, ()), bits=24, patient=False)
    except (InputError, UndefinedError, UnknownError):
        return False
    return True
