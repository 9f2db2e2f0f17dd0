"""A point that breaks a claim, as a reader wants it: the values, the link that fails, and what its sides come to."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from flint import arb, fmpq

from derivations.kernel.claims import Claim
from derivations.kernel.counterexamples import Counterexample, K, Point, PointEvaluator
from derivations.kernel.enclosures import Number, OutOfReachError, UndefinedError, UnknownError, precisions, rational
from derivations.kernel.precision import precision
from derivations.kernel.terms import (
    BINDERS,
    INTEGER,
    Term,
    conjuncts,
    is_comparison,
    is_number,
    num,
    rebuilt,
    substitute,
    var,
)
from derivations.printing import show, unnegated
from derivations.search.points import Sample
from derivations.search.points.estimates import UNKNOWN, estimator, tester

_DIGITS = (6, 9, 12, 16, 20, 30, 50, 100)
_MOST_ZEROS = 6


class Witness(NamedTuple):
    values: dict[str, Term | dict[int, Term]]  # by name; a sequence as its consecutive entries
    failing: Term | None = None
    left: str | None = None  # with digits enough to tell it from `right`
    right: str | None = None
    undefined: Term | None = None
    small: Claim | None = None  # the instance that it refutes, if the claim was cut down to one


def witness(found: Counterexample, failing: Term) -> Witness:
    """For a counterexample that the kernel has confirmed, with the link that it named."""
    values: dict[str, Term | dict[int, Term]] = {v.data.name: _compact(value) for v, value in found.values}
    for head, first, entries, _ in found.tables:
        values[head.data.name] = {first + k: _compact(value) for k, value in enumerate(entries)}
    point, best = Point(found, lambda _: None), Witness(values, failing)
    for bits in precisions(failing)[:3]:
        with precision(bits), suppress(UnknownError):
            try:
                best = _described(values, failing, (evaluator := PointEvaluator(point)).value, evaluator.holds)
            except OutOfReachError:
                break
            if best.left is None or (
                best.left != best.right and all(map(_is_sharp, map(evaluator.value, failing.args)))
            ):
                break
    return best


def continuations(found: Counterexample) -> list[str]:
    """How each sequence goes on after its listed entries."""
    k = {K: var("k", INTEGER)}
    return [
        f"{show(substitute(head, k))} = {show(_compact(substitute(tail, k)))} from k = {first + len(entries)} on"
        for head, first, entries, tail in found.tables
    ]


def sketch(claim: Claim, sample: Sample) -> Witness | None:
    """For a claim with opaque quantities: the value of each at the sample. No kernel has seen this point."""
    values: dict[str, Term | dict[int, Term]] = {}
    with precision(sample.bits):
        for quantity in dict.fromkeys(q for formula in (claim.shows, *claim.given) for q in _quantities(formula)):
            with suppress(ArithmeticError):
                values[show(quantity)] = _nearby(estimator(quantity)(sample))
        for link in conjuncts(claim.shows):
            with suppress(UnknownError):
                found = _described(values, link, lambda t: estimator(t)(sample), lambda f: tester(f)(sample))
                if found.undefined or tester(link)(sample) < UNKNOWN:
                    return found
    return None


def _described(
    values: dict[str, Term | dict[int, Term]], link: Term, value: Callable[[Term], Number], test: Callable[[Term], int]
) -> Witness:
    try:
        if not is_comparison(link):
            test(link)
            return Witness(values, link)
        return Witness(values, link, *told_apart(*map(value, link.args)))
    except UndefinedError as error:
        return Witness(values, undefined=error.args[0])


def told_apart(left: Number, right: Number) -> tuple[str, str]:
    """Two numbers as text, with the fewest digits that show them to differ, if they do."""
    for digits in _DIGITS if not arb(left).overlaps(arb(right)) else ():
        if _decimal(left, digits) != _decimal(right, digits):
            return _decimal(left, digits), _decimal(right, digits)
    return _decimal(left, _DIGITS[0]), _decimal(right, _DIGITS[0])


def _is_sharp(x: Number) -> bool:
    return isinstance(x, fmpq) or x.rel_accuracy_bits() > 30


def _decimal(x: Number, digits: int) -> str:
    if isinstance(x, fmpq) and x.height_bits() < (64 if x.q == 1 else 10):
        return str(x)
    if arb(x).contains(0):
        return "0"
    mantissa, e, exponent = arb(x).str(digits, radius=False).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + e + exponent.lstrip("+")


def _compact(term: Term) -> Term:
    """The term with long runs of zeros written as powers of ten."""
    if (positive := unnegated(term)) and (again := unnegated(positive)):
        return _compact(again)
    if term.op != "num":
        return rebuilt(term, map(_compact, term.args))
    top, bottom = (str(part) for part in (term.data.p, term.data.q))
    return (
        _scaled(top) / _scaled(bottom)
        if bottom.endswith("0" * _MOST_ZEROS)
        else _scaled(top)
        if bottom == "1"
        else term
    )


def _scaled(digits: str) -> Term:
    zeros = len(digits) - len(digits.rstrip("0"))
    if zeros < _MOST_ZEROS:
        return num(fmpq(digits))
    lead, power = num(fmpq(digits[:-zeros])), num(10) ** zeros
    return power if lead.data == 1 else lead * power


def _quantities(term: Term) -> list[Term]:
    """The variables, and the largest parts whose value is not a matter of arithmetic."""
    if term.op in ("forall", "exists"):
        return []
    if is_number(term) and (term.op in ("var", "entry", "call") or term.op in BINDERS):
        return [term, *(v for v in sorted(term.free, key=lambda v: v.rank) if is_number(v))]
    return [quantity for arg in term.args for quantity in _quantities(arg)]


def _nearby(value: arb) -> Term:
    exact = rational(value.mid())
    plain = Fraction(int(exact.p), int(exact.q)).limit_denominator(10**6)
    if abs(value - fmpq(plain.numerator, plain.denominator)) <= abs(value) * 1e-20:
        return num(plain.numerator, plain.denominator)
    return _compact(num(*Fraction(value.mid().str(12, radius=False)).as_integer_ratio()))
