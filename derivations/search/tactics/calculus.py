"""Derivatives, concavity and boxes.

Bounds in this field are tight at a point, where bisection never ends. So `monotone` looks for an anchor, at which
the gap has the right sign, and from which it only grows.
"""

from __future__ import annotations

from itertools import islice

from derivations.kernel import polynomials as poly
from derivations.kernel.calculus import derivative
from derivations.kernel.claims import Goal
from derivations.kernel.context import context_of
from derivations.kernel.facts import FACTS
from derivations.kernel.intervals import TOP
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import (
    Term,
    conjuncts,
    fresh,
    is_comparison,
    make,
    negation,
    ordered,
    substitute,
    var,
)
from derivations.search.engine import Line, Prover, Search, closes
from derivations.search.tactics import elimination, hypotheses, logic, smt
from derivations.search.tactics.anchors import Function, anchors_of, functions_of, plausible
from derivations.search.tactics.shapes import (
    inequality,
)

WIDEST = 3


def monotone(search: Search, goal: Goal, depth: int) -> Proof | None:
    if not (gap := inequality(goal)):
        return None
    key = ("anchors", goal)
    if key not in search.memo:
        search.memo[key] = plausible(search, goal, gap)
    now = list(elimination.difficulty(context_of(goal.given), gap.p))
    for rank, (cost, function, anchor) in enumerate(search.memo[key][: WIDEST + depth // 2]):
        is_free = rank == 0 and cost[:2] < now[:2]
        if proof := _from_anchor(search, goal, gap.op, function, anchor, depth + is_free):
            return proof
    return None


def further(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Differentiate a derivative again at once, if that leaves something simpler."""
    gap = inequality(goal)
    if not gap or search.moving not in goal.shows.free:
        return None
    now = elimination.difficulty(context_of(goal.given), gap.p)[0]
    for cost, function, anchor in plausible(search, goal, gap, search.moving)[:1]:
        if cost[0] < now:
            return _from_anchor(search, goal, gap.op, function, anchor, depth + 1)
    return None


def where_anchored(search: Search, goal: Goal, depth: int) -> Proof | None:
    """The least value over one variable may be good for only some values of the others. Split those off."""
    gap = inequality(goal)
    for function in islice(functions_of(goal, gap), 4) if gap and len(goal.shows.free) > 1 else ():
        for anchor in anchors_of(goal, function):
            good = context_of(goal.given).formula(function.at(anchor) >= 0)
            is_mixed = all(search.samples.refute(goal.showing(side)) for side in (good, negation(good)))
            if is_mixed and not search.samples.refute(goal.showing((function.x - anchor) * function.slope >= 0)):
                with search.without("where_anchored"):
                    return search.cases(goal, good, lambda case: search.deepen(case, depth))
    return None


def _from_anchor(search: Search, goal: Goal, op: str, function: Function, anchor: Term, depth: int) -> Proof | None:
    start = function.at(anchor)
    strictly = op == ">" and not search.samples.allow(goal.showing(start > 0), strictly=True)
    if not (line := search.have(Line(goal), make(">=" if strictly else op, start, 0), depth - 1)):
        return None

    def side(case: Goal, is_above: bool) -> Proof | None:
        f, c, x = function
        args = (f, c, anchor, x) if is_above else (-f, c, x, anchor)
        longer = along(search, Line(case), "strictly_increasing" if strictly else "increasing", args, x, depth - 1)
        if longer is None:
            return None
        used = (make(">=" if strictly else op, start, 0), longer.goal.given[-1])
        end = longer.goal.showing(make(op, function.at(x), 0))
        proof = smt.solve(search, end, used, "linear", smt.MEDIUM)
        return proof and smt.follows(search, longer.have(end.shows, proof))

    for is_above in (True, False):
        order = function.x >= anchor if is_above else function.x <= anchor
        if not search.samples.refute(goal.showing(order)) and (ordered_line := search.have(line, order, depth - 1)):
            return ordered_line.closed(side(ordered_line.goal, is_above))
    above = function.x >= anchor
    return line.closed(search.cases(line.goal, above, lambda case: side(case, above in case.given)))


def along(search: Search, line: Line, name: str, args: tuple[Term, ...], x: Term, depth: int) -> Line | None:
    """Use a fact with premises on a segment, along which a new variable takes the place of x."""

    def on_segment(goal: Goal) -> Proof | None:
        inner = logic.fixed(Line(goal))
        (c,) = inner.goal.shows.free - goal.shows.free or (x,)
        inner = inner.then("suppose") if inner.goal.shows.op == "implies" else inner
        if x.op == "var" and x not in inner.goal.shows.free:
            moved = _moved(search, inner, x, c)
            if not search.samples.refute(moved.goal):
                inner = moved
        with search.setting(moving=c):
            return search.finish(inner, depth)

    premises = conjuncts(FACTS[name](*args).premise)
    by: dict[Term, Prover] = {p: on_segment for p in premises if p.op == "forall" and p.body.op == "implies"}
    return search.use(line, name, *args, depth=depth, by=by)


def _moved(search: Search, line: Line, x: Term, c: Term) -> Line:
    """Keep what is said of x only where it also holds of c."""
    for h in line.goal.given:
        if x in h.free and c not in h.free and is_comparison(h):
            formula = substitute(h, {x: c})
            for variant in (
                formula,
                make(
                    formula.op.rstrip("=") if "=" in formula.op[1:] and formula.op[0] in "<>" else formula.op,
                    *formula.args,
                ),
            )[::-1]:
                if proof := smt.directly(search, line.goal.showing(variant)):
                    line = line.have(variant, proof)
                    break
    return hypotheses.forgetting(line, lambda h: x in h.free)


def concave(search: Search, goal: Goal, depth: int) -> Proof | None:
    """A concave gap is least at an end."""
    return _by_ends(search, goal, depth, "concave")


def turning_points(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Any gap is least at an end, or where it turns upwards."""
    return _by_ends(search, goal, depth, "least_value")


def _by_ends(search: Search, goal: Goal, depth: int, fact: str) -> Proof | None:
    gap, samples = inequality(goal), search.samples
    for function in islice(functions_of(goal, gap), 6) if gap and gap.op == ">=" else ():
        f, c, x = function
        if fact == "concave" and samples.refute(goal.showing(substitute(derivative(derivative(f, c), c), {c: x}) <= 0)):
            continue
        anchors = [a for a in anchors_of(goal, function) if samples.allow(goal.showing(function.at(a) >= 0))]
        low = next((a for a in anchors if not samples.refute(goal.showing(a <= x))), None)
        high = next((a for a in anchors if not samples.refute(goal.showing(x <= a))), None)
        if low and high and (line := along(search, Line(goal), fact, (f, c, low, high, x), x, depth - 1)):
            return smt.follows(search, line)
    return None


def from_infinity(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Write 1/t for a variable that is unbounded above, so that its limit at infinity is a value at t = 0."""
    context = context_of(goal.given)
    gap = inequality(goal)
    if (
        not gap
        or goal.shows.has_binder
        or len(goal.shows.free) > 2
        or not any(a.op == "log" for a in poly.atoms(gap.p))
    ):
        return None
    for x in ordered(goal.shows.free):
        if context.range(x).low > 0 and context.range(x).high is TOP:
            t = fresh(var("t"), goal.shows, *goal.given)
            line = search.have(search.have(Line(goal).then("define", t, 1 / x), t > 0), t <= 1 / context.range(x).low)
            if line := search.rewrite(line, x, 1 / t):
                line = line.keep(h for h in line.goal.given if x not in h.free and not (h.op == "==" and h.left is t))
                if proof := search.finish(line, depth - 1):
                    return proof
    return None


def _boxes(search: Search, goal: Goal, count: int) -> Proof | None:
    context = context_of(goal.given)
    if not inequality(goal) or len(goal.shows.free) > 3 or not search.is_new("boxes", goal, count):
        return None
    if not all(context.range(x).is_bounded for x in goal.shows.free) or search.samples.are_tight(goal):
        return None
    search.spend(min(count * goal.shows.size / 100, search.work / 3))
    return closes(goal, "boxes", count)


def few_boxes(search: Search, goal: Goal, depth: int) -> Proof | None:
    return _boxes(search, goal, 24)


def many_boxes(search: Search, goal: Goal, depth: int) -> Proof | None:
    return _boxes(search, goal, 1500 if depth > 2 else 200)
