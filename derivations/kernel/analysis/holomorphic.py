"""A term in one real variable, continued to complex balls, as Arb's quadrature needs it."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable
from functools import reduce
from operator import add, mul
from typing import Any, Protocol, TypeAlias

from flint import acb, fmpq

from derivations.kernel.analysis.slopes import slope_at
from derivations.kernel.intervals import NEGATIVE, POSITIVE, SIGNS_OF
from derivations.kernel.numbers import OutOfReachError, UndefinedError, UnknownError
from derivations.kernel.operators import OPERATORS
from derivations.kernel.terms import INFINITY, Term, body_at, fresh, is_comparison, log, make, mentions, rebuilt

LONGEST_UNROLLED = 200

# It raises `UnknownError` unless the term is defined at each real point of the ball. If its second argument is true,
# the result also encloses a function that is holomorphic on the ball, and that is the term at those points.
Function: TypeAlias = Callable[[acb, bool], acb]


class Evaluates(Protocol):
    """What gives values to all that does not move."""

    terms_left: int

    def value(self, term: Term) -> Any: ...
    def holds(self, formula: Term) -> bool: ...
    def integer(self, term: Term, within: Term) -> Any: ...
    def each(self, variable: Term, values: Iterable[Any]) -> Generator[Any, None, None]: ...


# Each function, and where it has no branch cut and stays within its real domain. A pole gives no finite ball.
_FUNCTIONS: dict[str, tuple[Callable[[acb], acb], Callable[[acb], bool]]] = {
    **{op: (getattr(acb, op), lambda z: True) for op in ("exp", "sin", "cos", "erfc", "gamma")},
    "log": (acb.log, lambda z: z.real > 0),
    "loggamma": (acb.lgamma, lambda z: z.real > 0),
    "asin": (acb.asin, lambda z: abs(z.real) < 1),
    "atan": (acb.atan, lambda z: abs(z.imag) < 1 or not z.real.contains(0)),
}
_PIECEWISE = {"abs": "real_abs", "floor": "real_floor", "ceiling": "real_ceil", "max": "real_max", "min": "real_min"}


def written_out(at: Evaluates, term: Term, x: Term) -> Term:
    """With no sum, derivative or abbreviation in what moves. It is defined only where the term is, and equal there."""
    op, args = term.op, term.args
    if x not in term.free:
        return term
    if op in ("sum", "product") and term.high is not INFINITY and not any(mentions(a, x) for a in args[2:]):
        first, last = (int(at.integer(limit, term)) for limit in args[2:])
        if last - first < LONGEST_UNROLLED:
            parts = (body_at(term, k) for k in range(first, last + 1))
            return written_out(at, make("add", 0, *parts) if op == "sum" else make("mul", 1, *parts), x)
    if op == "derivative":
        y = fresh(x, term, x)
        plain = make(op, y, written_out(at, body_at(term, y), y), term.point)
        if (found := slope_at(plain, term.point)).is_open:
            return written_out(at, make("if", found.condition, found.value + 0 * body_at(plain, term.point), log(0)), x)
    if op in OPERATORS and (means := OPERATORS[op].means):
        return written_out(at, means(*args), x)
    if op not in (*OPERATORS, *SIGNS_OF, "if", "and", "or", "not", "implies"):
        raise OutOfReachError(term)
    return rebuilt(term, (written_out(at, a, x) for a in args))


def continued(at: Evaluates, term: Term, x: Term) -> Function:
    """Of a term that is `written_out`."""
    if term is x:
        return lambda z, analytic: z
    if not mentions(term, x):
        return _constant(at, term)
    if term.op == "if":
        return _choice(_test(at, term.condition, x), *(continued(at, a, x) for a in term.args[1:]))
    op, parts = term.op, [continued(at, a, x) for a in term.args]
    first = parts[0]
    match op:
        case "add" | "mul":
            join = add if op == "add" else mul
            return reduce(lambda f, g: lambda z, analytic: join(f(z, analytic), g(z, analytic)), parts)
        case "div":
            return lambda z, analytic: first(z, analytic) * _finite(1 / parts[1](z, analytic))
        case "pow":
            return _power(first, parts[1], not mentions(term.exponent, x) and _is_whole(at, term.exponent))
        case "max" | "min":
            pick = getattr(acb, _PIECEWISE[op])
            return reduce(lambda f, g: lambda z, a: _finite(pick(f(z, a), g(z, a), analytic=a)), parts)
        case "abs" | "floor" | "ceiling":
            method = getattr(acb, _PIECEWISE[op])
            return lambda z, analytic: _finite(method(first(z, analytic), analytic=analytic))
    if op not in _FUNCTIONS:
        raise OutOfReachError(term)
    function, is_clear = _FUNCTIONS[op]
    return lambda z, analytic: _finite(function(w := first(z, analytic)), is_clear(w))


def _finite(value: acb, provided: bool = True) -> acb:
    if not (provided and value.is_finite()):
        raise UnknownError
    return value


def _constant(at: Evaluates, term: Term) -> Function:
    try:
        ball = acb(at.value(term))
    except UndefinedError:  # perhaps in a case that is never taken
        return lambda z, analytic: _finite(z, False)
    return lambda z, analytic: ball


def _is_whole(at: Evaluates, term: Term) -> bool:
    try:
        return isinstance(value := at.value(term), fmpq) and value.q == 1
    except UndefinedError:
        return False


def _power(base: Function, exponent: Function, is_whole: bool) -> Function:
    def power(z: acb, analytic: bool) -> acb:
        w = base(z, analytic)
        return _finite(w ** exponent(z, analytic), is_whole or w.real > 0)

    return power


_Test: TypeAlias = Callable[[acb, bool], bool | None]  # None unless it is the same throughout the ball


def _test(at: Evaluates, formula: Term, x: Term) -> _Test:
    op = formula.op
    if not mentions(formula, x):
        try:
            truth = at.holds(formula)
        except UndefinedError:
            raise OutOfReachError(formula) from None
        return lambda z, analytic: truth
    if is_comparison(formula):
        gap = continued(at, formula.left - formula.right, x)
        above, below = bool(SIGNS_OF[op] & POSITIVE), bool(SIGNS_OF[op] & NEGATIVE)
        return lambda z, analytic: above if (real := gap(z, analytic).real) > 0 else below if real < 0 else None
    if op == "implies":
        return _test(at, make("or", make("not", formula.premise), formula.conclusion), x)
    parts = [_test(at, part, x) for part in formula.args]

    def test(z: acb, analytic: bool) -> bool | None:
        truths = [part(z, analytic) for part in parts]
        if op == "not":
            return None if truths[0] is None else not truths[0]
        decisive = op == "or"
        return decisive if decisive in truths else None if None in truths else not decisive

    return test


def _choice(test: _Test, then: Function, otherwise: Function) -> Function:
    def choice(z: acb, analytic: bool) -> acb:
        if (truth := test(z, analytic)) is not None:
            return (then if truth else otherwise)(z, analytic)
        return then(_finite(z, not analytic), False).union(otherwise(z, False))

    return choice
