"""Solves a relation for one variable, where its form allows. Every answer is a candidate, to be tested at a point."""

from __future__ import annotations

from collections.abc import Collection
from functools import lru_cache
from itertools import zip_longest
from typing import TypeAlias

from derivations.kernel.operators import OPERATORS
from derivations.kernel.terms import HALF, ONE, ZERO, Term, add, log, make, mentions, mul, sqrt
from derivations.rewriting import MIRRORED

Polynomial: TypeAlias = list[Term]  # coefficients, the constant first


def is_positive(term: Term, positives: Collection[Term]) -> bool:
    """Whether the form of the term shows it, given some terms that are."""
    match term.op:
        case "num":
            return bool(term.data > 0)
        case "exp" | "pi" | "cosh":
            return True
        case "add" | "mul" | "div" | "min" if all(is_positive(a, positives) for a in term.args):
            return True
        case "pow" if is_positive(term.base, positives):
            return True
    return term in positives


def bound(relation: Term, x: Term, positives: Collection[Term]) -> tuple[str, Term] | None:
    """The relation as `x op limit`, if shifts and factors of known sign are all that stand around x."""
    op, (left, right) = relation.op, relation.args
    if mentions(right, x):
        op, left, right = MIRRORED[op], right, left
    if mentions(right, x):
        return None
    while left is not x:
        inside = [a for a in left.args if mentions(a, x)]
        if (
            len(inside) > 1
            or left.op not in ("add", "mul", "div")
            or (left.op == "div" and inside[0] is left.denominator)
        ):
            return None
        for factor in left.args if left.op != "add" else ():
            if factor.op == "num" and factor.data < 0:
                op = MIRRORED[op]
            elif factor is not inside[0] and not is_positive(factor, positives):
                return None
        left, right = inside[0], _inverted(left, left.args.index(inside[0]), right)[0]
    return op, right


@lru_cache(maxsize=2048)
def roots(left: Term, right: Term, x: Term) -> tuple[Term, ...] | None:
    """Terms among which are the values of x that make the sides equal; None if there is no telling."""
    if mentions(right, x):
        return _algebraic_roots(left - right, x) if mentions(left, x) else roots(right, left, x)
    if left is x:
        return (right,)
    places = [k for k, a in enumerate(left.args) if mentions(a, x)]
    if len(places) > 1 and not (left.op in ("min", "max") or (left.op == "mul" and right is ZERO)):
        return _algebraic_roots(left - right, x)
    found = [roots(left.args[k], value, x) for k in places for value in _inverted(left, k, right)]
    return None if not found or None in found else tuple(root for some in found for root in some or ())


def _inverted(term: Term, place: int, value: Term) -> list[Term]:
    """What one argument can be, where the term has this value."""
    others = [a for k, a in enumerate(term.args) if k != place]
    match term.op:
        case "add":
            return [-add(others) if value is ZERO else value - add(others)]
        case "mul":
            return [ZERO if value is ZERO else value / mul(others)]
        case "div":
            return [others[0] / value] if place else [_times(value, others[0])]
        case "pow" if place:
            return [log(value) / log(others[0])]
        case "pow" if others[0] is HALF:
            return [value**2]
        case "pow":
            size = make("abs", value) if others[0].op == "num" and others[0].data.p % 2 else value
            root = size ** (make("div", 1, others[0]))
            return [root, -root]
        case "log" if value.op == "mul" and len(value.args) == 2 and value.args[1].op == "log":
            return [value.args[1].argument ** value.args[0]]
    return list(OPERATORS[term.op].inverse(value)) if term.op in OPERATORS else []


def _algebraic_roots(term: Term, x: Term) -> tuple[Term, ...] | None:
    fraction = _fraction(term, x)
    if fraction is None:
        return None
    top = fraction[0]
    at_zero = (ZERO,) if top[0] is ZERO else ()
    while top and top[0] is ZERO:
        top = top[1:]
    if len(top) < 2:
        return at_zero
    linear = (*at_zero, -top[0] / top[1])
    if len(top) != 3:
        return linear if len(top) == 2 else None
    c, b, a = top
    root = sqrt(b**2 - 4 * a * c)
    return (root - b) / (2 * a), (-root - b) / (2 * a), *linear  # the last is for where `a` vanishes


def _fraction(term: Term, x: Term) -> tuple[Polynomial, Polynomial] | None:
    """The term as a quotient of polynomials in x of low degree."""
    if not mentions(term, x):
        return [term], [ONE]
    if term is x:
        return [ZERO, ONE], [ONE]
    op, args = term.op, term.args
    if op == "pow" and args[1].op == "num" and args[1].data in (2, 3):
        op, args = "mul", args[:1] * int(args[1].data)
    if op not in ("add", "mul", "div"):
        return None
    top, bottom = [ZERO if op == "add" else ONE], [ONE]
    for place, arg in enumerate(args):
        part = _fraction(arg, x)
        if part is None or len(top) > 4 or len(bottom) > 4:
            return None
        above, below = part[::-1] if op == "div" and place else part
        top = _sum(_product(top, below), _product(above, bottom)) if op == "add" else _product(top, above)
        bottom = _product(bottom, below)
    return top, bottom


def _sum(p: Polynomial, q: Polynomial) -> Polynomial:
    return [add(c for c in pair if c is not ZERO) for pair in zip_longest(p, q, fillvalue=ZERO)]


def _product(p: Polynomial, q: Polynomial) -> Polynomial:
    total: Polynomial = []
    for power, a in enumerate(p):
        total = _sum(total, [ZERO] * power + [_times(a, b) for b in q])
    return total


def _times(a: Term, b: Term) -> Term:
    return ZERO if ZERO in (a, b) else b if a is ONE else a if b is ONE else a * b
