"""The value of an integral, a derivative or a limit at a point."""

from __future__ import annotations

from contextlib import closing, suppress
from functools import partial

from flint import fmpq

from derivations.kernel.analysis.asymptotics import ORDERS, sides_of
from derivations.kernel.analysis.holomorphic import Evaluates
from derivations.kernel.analysis.quadrature import integral
from derivations.kernel.analysis.slopes import slope_at
from derivations.kernel.claims import RejectedError
from derivations.kernel.numbers import Number, OutOfReachError, UndefinedError, UnknownError, compare
from derivations.kernel.terms import Term, body_at, conjuncts, fresh, is_infinite, make, subterms, var


def calculus_value(at: Evaluates, term: Term) -> Number:
    try:
        return {"integral": integral, "derivative": _derivative}.get(term.op, _limit)(at, term)
    except RejectedError:
        raise OutOfReachError(term) from None


def _derivative(at: Evaluates, term: Term) -> Number:
    for part in (term.point, body_at(term, term.point)):
        at.value(part)
    found = slope_at(term, term.point)
    assumed = [t for t in subterms(found.condition) if t.op == "converges" and t.argument.op == "derivative"]
    with suppress(UndefinedError):  # of the formula, which says nothing of the derivative
        if not assumed and _holds(at, found.condition):
            return at.value(found.value)  # type: ignore[no-any-return]
    h = fresh(var("·h"), term)  # at a corner, or where the rules do not reach
    quotient = make("limit", h, (body_at(term, term.point + h) - body_at(term, term.point)) / h, 0)
    try:
        return _limit(at, quotient)
    except UndefinedError:
        raise UndefinedError(term) from None
    except OutOfReachError:
        raise OutOfReachError(term) from None


def _holds(at: Evaluates, condition: Term) -> bool:
    """One that a slope asks for. What it asks of each term of a sum is under the sum's range."""
    match condition.op:
        case "and":
            return all(_holds(at, part) for part in condition.args)
        case "implies":
            return not at.holds(condition.premise) or _holds(at, condition.conclusion)
        case "forall":
            above, below = conjuncts(condition.body.premise)
            first, last = (int(at.integer(limit, condition)) for limit in (above.left, below.right))
            with closing(at.each(condition.variable, map(fmpq, range(first, last + 1)))) as indices:
                return all(_holds(at, condition.body.conclusion) for _ in indices)
    return at.holds(condition)


def _limit(at: Evaluates, term: Term) -> Number:
    if not is_infinite(term.point):
        at.value(term.point)
    for order in ORDERS:
        try:
            sides = list(dict.fromkeys(sides_of(term, partial(_surely, at), order)))
        except UnknownError:
            continue
        if any(map(is_infinite, sides)):
            raise UndefinedError(term)
        try:
            first, *others = map(at.value, sides)
        except UndefinedError:
            break
        if any(compare(first, other) for other in others):
            raise UndefinedError(term)
        return first  # type: ignore[no-any-return]
    raise OutOfReachError(term)


def _surely(at: Evaluates, formula: Term) -> bool:
    with suppress(UndefinedError, UnknownError):
        return at.holds(formula)
    return False
