"""The gap of a goal as a function of one of its atoms, and the points from which that function only grows.

The samples choose the variable, the anchor, and a form of the gap whose derivative is simpler: one in which a
logarithm, an exponential or the variable itself stands alone.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from flint import fmpq

from derivations.kernel import polynomials as poly
from derivations.kernel.calculus import derivative, smooth
from derivations.kernel.claims import Goal, RejectedError
from derivations.kernel.context import Context, context_of
from derivations.kernel.intervals import NEGATIVE, NOUGHT, POSITIVE
from derivations.kernel.polynomials import Poly, term_of
from derivations.kernel.terms import (
    ZERO,
    Term,
    conjuncts,
    fresh,
    make,
    mentions,
    num,
    ordered,
    sqrt,
    substitute,
    subterms,
    var,
)
from derivations.search.engine import Search
from derivations.search.tactics import elimination, known, smt
from derivations.search.tactics.shapes import (
    TRANSCENDENTAL,
    Gap,
    all_atoms,
    coefficient,
    essential,
    gap_of,
    occurs,
    replaced,
    root_of,
    sides_by_sign,
    varying_exp,
)

_MOVABLE = ("var", "floor", "ceiling", "entry", "call", "sum", "expect", "probability", "min", "max", "abs")


class Function(NamedTuple):
    """The gap, or a positive multiple of it, is f at c = x."""

    f: Term
    c: Term
    x: Term

    def at(self, value: Term) -> Term:
        return substitute(self.f, {self.c: value})

    @property
    def slope(self) -> Term:
        return substitute(derivative(self.f, self.c), {self.c: self.x})


def functions_of(goal: Goal, gap: Gap, only: Term | None = None) -> Iterator[Function]:
    context = context_of(goal.given)
    atoms = all_atoms(context, gap.p)
    if not any(a.op in TRANSCENDENTAL and a.free for a in atoms) and len(atoms) < 5:
        return
    c = fresh(var("c"), goal.shows, *goal.given)
    for x in (a for a in atoms if a.op in _MOVABLE and only in (None, a)):
        forms = (poly.scaled(p, 1 / abs(poly.primitive(p)[0])) for p in _forms(context, gap, x) if p)
        for form in dict.fromkeys([*map(term_of, forms), *_as_written(goal.shows, x)]):
            f = replaced(form, x, c)
            try:
                smooth(f, c)
            except RejectedError:
                break
            yield Function(f, c, x)


def _as_written(comparison: Term, x: Term) -> list[Term]:
    """A power is continuous where its base reaches 0, but its normal form, with a logarithm, is not."""
    larger, smaller = comparison.args[:: -1 if "<" in comparison.op else 1]
    has_power = any(t.op == "pow" and t.exponent.op != "num" and occurs(x, t.base) for t in subterms(comparison))
    return [larger - smaller] if has_power else []


def _forms(context: Context, gap: Gap, x: Term) -> Iterator[Poly]:
    p = essential(context, gap).p
    logs = [((a, 1),) for a in poly.atoms(p) if a.op == "log" and occurs(x, a)]
    exponentials = [part for m in p if (part := tuple(e for e in varying_exp(m) if occurs(x, e[0])))]
    bare = [((x, 1),)] if exponentials else []
    for pivot in dict.fromkeys([*logs, *bare, *exponentials]):
        weight = coefficient(p, pivot)
        positive = tuple((base, -e) for base, e in context.factor(weight)[1] if context.factor_sign(base) == POSITIVE)
        if weight:
            yield context.mul(p, context.expand(fmpq(1), positive))
        if pivot in exponentials:
            yield context.mul(p, {poly.raised(pivot, -1): fmpq(1)})
    yield from (gap.p, p)


def anchors_of(goal: Goal, function: Function) -> list[Term]:
    context, x = context_of(goal.given), function.x
    p, slope = context.poly(function.at(x)), context.poly(function.slope)
    candidates = [context.poly(base) for base, e in context.factor(slope)[1] if e > 0]
    candidates += [context.poly(u - 1) for u in smt.log_arguments(context, goal.shows)]
    candidates += map(context.poly, smt.exponents(context, goal.shows))
    candidates += [
        context.poly(x - y)
        for y in ordered(goal.shows.free)
        if y is not x and y.sort in ("real", "integer") and len(goal.shows.free) <= 3
    ]
    found = [root for q in candidates if (root := root_of(context, q, x) or _through_function(context, q, x))]
    return list(dict.fromkeys([*_limits(goal, p, x), *found, ZERO]))


def _limits(goal: Goal, p: Poly, x: Term) -> list[Term]:
    """Values that a hypothesis or a definition puts above or below x."""
    context = context_of(goal.given)
    facts = [*known.from_hypotheses(goal, {}), *(known.classical(goal, poly.atom(x), False) if x.op != "var" else ())]
    gaps = (gap_of(context, fact.formula) for fact in facts if not fact.fact)
    found = [
        root for gap in gaps if gap and (root := root_of(context, gap.p, x) or _through_function(context, gap.p, x))
    ]
    return list(dict.fromkeys([*found, *(num(end) for end in context.range(x)[:2] if isinstance(end, fmpq))]))


def roots(context: Context, p: Poly, x: Term) -> Iterator[Term]:
    """Values of x at which a factor of p is 0."""
    for factor in (context.poly(base) for base, e in context.factor(p)[1] if e > 0 and mentions(base, x)):
        if root := root_of(context, factor, x) or _through_function(context, factor, x):
            yield root
        elif square := _root_of_square(context, factor, x):
            yield from (sqrt(square), -sqrt(square))


def _root_of_square(context: Context, p: Poly, x: Term) -> Term | None:
    """The value of x**2 at which p is 0, if x is only in its square, which may be in an exponent."""
    sides = sides_by_sign(p)
    if any(a.op == "exp" for a in poly.atoms(p)) and all(len(s) == 1 and context.sign(s) == POSITIVE for s in sides):
        p = poly.minus(*map(context.log, sides))
    weight = coefficient(p, ((x, 2),))
    rest = poly.minus(context.mul(weight, {((x, 2),): fmpq(1)}), p)
    if not weight or any(occurs(x, a) for a in poly.atoms(weight, rest)) or context.sign(weight) & NOUGHT:
        return None
    square = context.mul(rest, context.inverse(weight))
    return None if context.sign(square) & NEGATIVE else term_of(square)


def _through_function(context: Context, p: Poly, x: Term) -> Term | None:
    """The root of p where x is only in one exponential or logarithm, or where p is the gap between two products."""
    for atom in poly.atoms(p):
        if atom.op in ("exp", "log") and occurs(x, atom) and (value := root_of(context, p, atom)):
            inverse = make("log" if atom.op == "exp" else "exp", value)
            return root_of(context, context.poly(atom.argument - inverse), x)
    sides = sides_by_sign(p)
    if all(len(side) == 1 and context.sign(side) == POSITIVE for side in sides):
        in_logs = poly.minus(*map(context.log, sides))
        logarithm = root_of(context, in_logs, make("log", x))
        return make("exp", logarithm) if logarithm else root_of(context, in_logs, x)
    return None


def plausible(search: Search, goal: Goal, gap: Gap, only: Term | None = None) -> list[tuple[list[int], Function, Term]]:
    """Functions with their anchors and the difficulty that is left, best first. An anchor where f is 0 is best."""
    context, found = context_of(goal.given), []
    for function in functions_of(goal, gap, only):
        search.spend(1 + function.f.size / 30)
        for anchor in anchors_of(goal, function):
            if _rises_from(search, goal, function, anchor):
                slope = essential(context, Gap(context.poly(function.slope), ">="), weakly=True).p
                start = context.poly(function.at(anchor))
                cost = list(map(max, *(elimination.difficulty(context, q) for q in (slope, start))))
                found.append((2 * cost[0] + len(slope) + len(start), cost, function, anchor))
                if not start:
                    break
    return [row[1:] for row in sorted(found, key=lambda row: row[0])]


def _rises_from(search: Search, goal: Goal, function: Function, anchor: Term) -> bool:
    f, c, x = function
    conditions = [(x - anchor) * substitute(derivative(f, c), {c: at}) >= 0 for at in (x, (x + 7 * anchor) / 8)]
    poles = (part.left for part in conjuncts(smooth(f, c)) if part.op == "!=")
    conditions += [substitute(u, {c: x}) * substitute(u, {c: anchor}) >= 0 for u in poles]
    is_refuted = any(search.samples.refute(goal.showing(condition)) for condition in conditions)
    return not is_refuted and search.samples.allow(goal.showing(function.at(anchor) >= 0))
