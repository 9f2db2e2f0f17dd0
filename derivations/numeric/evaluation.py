"""Certified answers: precision rises until the enclosure is narrow enough, or the comparison is settled."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from math import ceil, log2
from operator import methodcaller
from typing import Any, TypeVar

from flint import arb, ctx, fmpq

from derivations.errors import InputError
from derivations.kernel.enclosures import Number, OutOfReachError, UndefinedError, UnknownError
from derivations.kernel.precision import precision
from derivations.kernel.terms import CALCULUS, INFINITY, LIMITS, Term, plainly_integer
from derivations.numeric.evaluator import PointEvaluator
from derivations.numeric.inputs import Point

MOST_DIGITS = 10_000
MOST_TERMS = 1_100_000  # that are added one by one
EXTRA_BITS = (32, 128, 512, 2_048, 8_192, 70_000)  # so a formula may cancel some 20,000 digits
PROVER_FROM = 2_048
_GUARD_BITS = 12
_EXACT_COUNT_BITS = 8_192  # a larger count is only as accurate as any other number

T = TypeVar("T")


class PrecisionError(ArithmeticError):
    """The value could not be certified to the digits asked for."""


def bits_for(digits: int) -> int:
    if not isinstance(digits, int) or not 1 <= digits <= MOST_DIGITS:
        raise InputError(f"digits must be an integer from 1 to {MOST_DIGITS:,}")
    return ceil(digits * log2(10)) + _GUARD_BITS


def settled(question: Callable[[PointEvaluator], T], point: Point, bits: int = 64, patient: bool = True) -> T:
    """The answer, at the first precision that gives one. Unless patient, it gives up before the prover's turn."""
    extras = [extra for extra in EXTRA_BITS if patient or extra < PROVER_FROM]

    def attempt(extra: int, ask_prover: bool) -> T:
        most_terms = MOST_TERMS * 512 // max(512, extra)  # a term costs more at a high precision
        with precision(bits + extra):
            return question(PointEvaluator(point, most_terms, ask_prover))

    for extra in extras[:-1]:
        try:
            return attempt(extra, extra >= PROVER_FROM)
        except OutOfReachError:
            if patient and extra > extras[0]:  # a series gives out before the prover's turn has come
                with suppress(UnknownError):
                    return attempt(extras[0], True)
            raise
        except UnknownError:
            continue
    return attempt(extras[-1], patient)


def enclose(term: Term, point: Point, digits: int, patient: bool = True) -> Number:
    """The exact value, or a ball whose relative radius is well below 10^-digits."""
    bits = bits_for(digits)

    def accurate(evaluator: PointEvaluator) -> Number:
        value: Number = evaluator.value(term)
        if isinstance(value, arb) and value.rel_accuracy_bits() < bits:
            raise UnknownError(term)
        if patient and isinstance(value, arb) and is_count(term) and _is_within_reach(value):
            raise UnknownError(term)
        return value

    try:
        return settled(accurate, point, bits, patient)
    except UndefinedError as error:
        raise InputError(_why_undefined(error.args[0] if error.args else term)) from None
    except UnknownError as error:
        raise PrecisionError(_why_unknown(error, term, digits)) from None


def is_count(term: Term) -> bool:
    """Whether it is an integer that was solved for or rounded to, such as a sample size. Its last digit matters."""
    return term.op in ("floor", "ceiling") or (term.op in ("inf", "sup") and plainly_integer(term.body))


def _is_within_reach(count: arb) -> bool:
    """Whether it is for want of precision that the integer is not known."""
    return bool(arb(2) ** (ctx.prec - 64) < abs(count) < arb(2) ** _EXACT_COUNT_BITS)


def _why_undefined(part: Term) -> str:
    if part.op in ("inf", "sup"):
        end = "least" if part.op == "inf" else "largest"
        return f"at this input there is no {end} {part.body} with {part.condition}"
    if part.op in LIMITS:
        return f"{part} has no finite value at this input"
    return f"{part} {'diverges' if INFINITY in part.args or part.op == 'integral' else 'is undefined'} at this input"


def _why_unknown(error: UnknownError, term: Term, digits: int) -> str:
    part = error.args[0] if error.args else term
    if not isinstance(error, OutOfReachError):
        why = "it is too large, or in a tie that the prover did not settle (at 0, a jump or the edge of a domain)"
    elif part.op in ("inf", "sup") and part.variable is not part.body:
        why = "no bound on it was found; its variable must run over an interval of reals, or finitely many integers"
    elif part.op == "integral":
        why = "its body must be a formula with no pole between the limits, and a simple bound towards each of them"
    elif part.op in CALCULUS:
        why = "no formula for it was found that holds at this input"
    elif part.op in ("inf", "sup"):
        why = "the search could not rule out other solutions; it may help to bound the unknown on both sides"
    elif INFINITY in part.args:
        why = "no small enough bound on its tail was found; fewer digits may be in reach"
    else:
        why = "it is too large or too long"
    return f"cannot certify {digits} digits of {part}: {why}"


def broken(hypotheses: Iterable[Term], point: Point, patient: bool = True) -> Term | None:
    """The first hypothesis that fails or is undefined at the point."""
    for hypothesis in hypotheses:
        try:
            if not settled(methodcaller("holds", hypothesis), point, patient=patient):
                return hypothesis
        except UndefinedError:
            return hypothesis
        except UnknownError:
            raise PrecisionError(f"cannot tell whether {hypothesis} holds at this input") from None
    return None


def to_mpf(value: Number, digits: int) -> Any:
    """Built from its bits, so that mpmath's own precision plays no part."""
    from mpmath import libmp, mp

    bits = bits_for(digits)
    if isinstance(value, fmpq):
        if value.q == 1:
            return mp.make_mpf(libmp.from_int(int(value.p)))
        return mp.make_mpf(libmp.from_rational(int(value.p), int(value.q), bits, "n"))
    mantissa, exponent = value.mid().man_exp()
    return mp.make_mpf(libmp.from_man_exp(int(mantissa), int(exponent), bits, "n"))
