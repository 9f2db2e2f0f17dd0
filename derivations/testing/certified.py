"""The value of a formula at a point, where it can be certified quickly."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache

from flint import arb

from derivations.errors import InputError
from derivations.kernel.enclosures import OutOfReachError, UnknownError
from derivations.kernel.precision import precision
from derivations.kernel.terms import CALCULUS, INFINITY, REAL, Term, subterms
from derivations.numeric.evaluation import MOST_TERMS, bits_for, settled
from derivations.numeric.evaluator import PointEvaluator
from derivations.numeric.inputs import Point

BITS = 200  # at which results are compared
_DEEP_BITS = 1_500  # with which the fifth power of 1e-100 still shows beside 1


def certified(term: Term, point: Point, digits: int) -> arb:
    """Raises `UndefinedError`, with the part that is undefined, or `UnknownError`."""
    bits = bits_for(digits)

    def accurate(evaluator: PointEvaluator) -> arb:
        value = arb(evaluator.value(term))
        if value.rel_accuracy_bits() < bits:
            raise UnknownError(term)
        return value

    try:
        if _has_sum(term) and not is_slow(term):  # in which exact powers of floats get very long
            with suppress(UnknownError), precision(bits + 64):
                return accurate(_in_balls(point))
        return settled(accurate, point, bits, patient=False)
    except InputError:  # a sequence is too short
        raise OutOfReachError(term) from None
    except UnknownError as error:
        if isinstance(error, OutOfReachError) or is_slow(term):
            raise
    with precision(_DEEP_BITS):
        return accurate(PointEvaluator(point, MOST_TERMS // 10, ask_prover=False))


def _in_balls(point: Point) -> PointEvaluator:
    evaluator = PointEvaluator(point, MOST_TERMS, ask_prover=False)
    evaluator.point = {v: arb(x) if v.sort == REAL else x for v, x in evaluator.point.items()}
    return evaluator


@lru_cache(maxsize=256)
def _has_sum(term: Term) -> bool:
    return any(t.op in ("sum", "product") for t in subterms(term))


@lru_cache(maxsize=256)
def is_slow(term: Term) -> bool:
    """Whether its value takes a search, a series or quadrature."""
    extrema = (t for t in subterms(term) if t.op in ("sup", "inf"))
    is_searched = any(t.variable is t.body or t.variable.sort == REAL for t in extrema)
    return is_searched or any(t is INFINITY or t.op in CALCULUS for t in subterms(term))
