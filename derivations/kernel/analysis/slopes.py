"""The derivative of any term, with a condition under which it exists and is that.

`calculus.py` knows operators alone. This adds cases, sums, limits of integration, higher orders and unknown functions.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache, reduce
from typing import NamedTuple

from derivations.kernel.calculus import derivative, smooth
from derivations.kernel.claims import RejectedError
from derivations.kernel.operators import OPERATORS
from derivations.kernel.terms import (
    INFINITY,
    ONE,
    REAL,
    TRUE,
    ZERO,
    Term,
    add,
    all_of,
    any_of,
    body_at,
    conjuncts,
    forall,
    fresh,
    implies,
    in_range,
    is_comparison,
    is_number,
    make,
    mentions,
    mul,
    ne,
    negation,
    plainly_integer,
    rebuilt,
    substitute,
    var,
)


class Slope(NamedTuple):
    """Both are terms in the variable. If `is_open`, the condition holds around each point at which it holds."""

    condition: Term
    value: Term
    is_open: bool = True

    def at(self, x: Term, point: Term) -> Slope:
        return Slope(substitute(self.condition, {x: point}), substitute(self.value, {x: point}), self.is_open)


def slope_at(binder: Term, point: Term, kept: Iterable[Term] = ()) -> Slope:
    """Of a binder's body. The bodies of the binders in `kept` are not taken apart: their derivatives are assumed."""
    kept = tuple(kept)
    x = fresh(binder.variable, binder, *kept, sort=REAL)
    return slope(body_at(binder, x), x, frozenset(body_at(other, x) for other in kept)).at(x, point)


@lru_cache(maxsize=4096)
def slope(term: Term, x: Term, kept: frozenset[Term] = frozenset()) -> Slope:
    if term is x or not mentions(term, x):
        return Slope(TRUE, ONE if term is x else ZERO)

    def of(part: Term) -> Slope:
        return slope(part, x, kept)

    op, args = term.op, term.args
    match op:
        case _ if term in kept:
            pass
        case "max" | "min":
            return of(reduce(lambda a, b: make("if", make(">" if op == "max" else "<", a, b), a, b), args))
        case "if":
            test, (then, otherwise) = term.condition, map(of, args[1:])
            taken = implies(test, then.condition), implies(negation(test), otherwise.condition)
            either = Slope(all_of(*taken), ZERO, then.is_open and otherwise.is_open)
            return _joined(make("if", test, then.value, otherwise.value), _steady(test, of), either)
        case "floor" | "ceiling":
            return _joined(ZERO, of(args[0]), condition=negation(make("integer", args[0])))
        case "sum" | "product" if term.high is not INFINITY and not any(mentions(a, x) for a in args[2:]):
            return _of_fold(term, fresh(term.variable, term, x, *kept), of)
        case "integral" if term.variable is x or not mentions(term.body, x):
            ends = [(sign, end) for sign, end in ((1, term.high), (-1, term.low)) if mentions(end, x)]
            value = add(sign * _times(body_at(term, end), of(end).value) for sign, end in ends)
            parts = [part for _, end in ends for part in (of(end), slope_at(term, end))]  # so the body is continuous
            return _joined(value, Slope(make("converges", term), ZERO, False), *parts)
        case "derivative":
            return _of_derivative(term, x, of)
        case "call" if len(moving := [a for a in args if mentions(a, x)]) == 1 and is_number(moving[0]):
            y = fresh(x, term)
            return _chain(make("derivative", y, rebuilt(term, (y if a in moving else a for a in args)), moving[0]), of)
        case _ if op in OPERATORS:
            return _of_operator(term, x, of)
    return _assumed(make("derivative", x, term, x))


_Of = Callable[[Term], Slope]


def _joined(value: Term, *parts: Slope, condition: Term = TRUE) -> Slope:
    return Slope(all_of(*(part.condition for part in parts), condition), value, all(part.is_open for part in parts))


def _times(*factors: Term) -> Term:
    return ZERO if ZERO in factors else mul(factor for factor in factors if factor is not ONE)


def _assumed(unknown: Term) -> Slope:
    return Slope(make("converges", unknown), unknown, False)


def _chain(outer: Term, of: _Of) -> Slope:
    inner = of(outer.point)
    return _joined(_times(outer, inner.value), inner, _assumed(outer))


def _steady(test: Term, of: _Of) -> Slope:
    """Its condition makes the test keep its truth around the point."""
    if is_comparison(test):
        sides = [of(side) for side in test.args]
        is_fixed = all(side == Slope(TRUE, ZERO) for side in sides)
        return _joined(ZERO, *sides, condition=TRUE if is_fixed else ne(*test.args))
    if test.op not in ("and", "or", "not", "implies"):
        raise RejectedError(f"no derivative across {test.op}")
    return _joined(ZERO, *(_steady(part, of) for part in test.args))


def _of_operator(term: Term, x: Term, of: _Of) -> Slope:
    row, args = OPERATORS[term.op], term.args
    if row.partials is None and row.means:
        return of(row.means(*args))
    y, parts, conditions = fresh(var("·y"), term), list[Term](), list[Term]()
    for place, argument in enumerate(args):
        if mentions(argument, x):
            outer = rebuilt(term, (*args[:place], y, *args[place + 1 :]))
            conditions.append(substitute(smooth(outer, y), {y: argument}))
            parts.append(_times(substitute(derivative(outer, y), {y: argument}), of(argument).value))
    if term.op == "pow" and args[1].op != "num" and plainly_integer(args[1]) and not mentions(args[1], x):
        conditions = [any_of(args[1] >= 0, ne(args[0], 0))]
    return _joined(add(part for part in parts if part is not ZERO), *map(of, args), condition=all_of(*conditions))


def _of_fold(fold: Term, i: Term, of: _Of) -> Slope:
    body = body_at(fold, i)
    each, is_sum = of(body), fold.op == "sum"
    needed = conjuncts(each.condition, TRUE if is_sum else ne(body, 0))
    condition = all_of(*(forall(i, implies(in_range(i, fold.low, fold.high), c)) for c in needed))
    total = make("sum", i, each.value if is_sum else each.value / body, fold.low, fold.high)
    return Slope(condition, total if is_sum else fold * total, each.is_open)


def _of_derivative(term: Term, x: Term, of: _Of) -> Slope:
    """A formula for the inner derivative can be differentiated if it is valid all around, as both variables move."""
    y = fresh(term.variable, term, x)
    body = body_at(term, y)
    inner, across = slope(body, y).at(y, term.point), slope(body, x).at(y, term.point)
    if inner.is_open and across.is_open:
        outer = of(inner.value)
        return _joined(outer.value, of(term.point), inner, across, outer)
    if mentions(body, x):
        return _assumed(make("derivative", x, term, x))
    return _chain(make("derivative", y, make("derivative", y, body, y), term.point), of)
