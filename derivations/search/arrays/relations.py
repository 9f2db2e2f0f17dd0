"""An equation or an order between arrays, brought down to one between numbers."""

from __future__ import annotations

from collections.abc import Iterator

from derivations.kernel.arrays import forms
from derivations.kernel.arrays.forms import columns, inner, rows
from derivations.kernel.arrays.measures import is_array_relation
from derivations.kernel.claims import Goal
from derivations.kernel.facts import FACTS
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import Term, conjuncts, eq, make
from derivations.search.arrays import matrices
from derivations.search.arrays.views import in_sight, named_arrays
from derivations.search.engine import EVIDENT, Line, Search, is_evident
from derivations.search.tactics import logic


def between_arrays(search: Search, goal: Goal, depth: int) -> Proof | None:
    if not is_array_relation(goal.shows) or goal.shows.op == "!=":
        return None
    line = matrices.with_signs(search, Line(goal))
    if is_evident(line.goal):
        return line.closed(EVIDENT)
    prove = {"==": _equal, "entries_le": _entry_by_entry}.get(goal.shows.op, _in_order)
    return line.closed(prove(search, line.goal, depth))


def _equal(search: Search, goal: Goal, depth: int) -> Proof | None:
    left, right = goal.shows.args
    line = matrices.pushed_through(search, Line(goal))
    if is_evident(line.goal):
        return line.closed(EVIDENT)
    for products in _multiples(line, left, right):
        if is_evident(goal.showing(eq(*products))):
            return search.finish(search.use(Line(goal), "cancellation", *products), 0)
    premise = FACTS["extensionality"](left, right).premise
    tested = search.use(Line(goal), "extensionality", left, right, by={premise: lambda g: _tested(search, g, depth)})
    return tested and tested.closed(EVIDENT)


def _multiples(line: Line, left: Term, right: Term) -> Iterator[tuple[Term, Term]]:
    """Both sides times a matrix whose inverse is in sight."""
    parts = in_sight(line.goal.shows, *(h for h in line.goal.given if h.op != "forall"))
    for matrix in dict.fromkeys(t.argument for t in parts if t.op in ("inverse", "det")):
        if line.context.is_invertible(matrix):
            yield from [(matrix * left, matrix * right)] if rows(matrix) == rows(left) else []
            yield from [(left * matrix, right * matrix)] if rows(matrix) == columns(left) else []


def _tested(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Against a new array, as are the equations that the normal form could not use."""
    line = logic.fixed(Line(goal))
    t, own = line.goal.shows.left.right, named_arrays(goal.shows)
    for h in goal.given:
        if h.op == "==" and h.left.sort == t.sort and named_arrays(h) & own and line.context.words(h.left - h.right):
            line = matrices.evidently(line, "congruence", inner(h.left, t), inner(h.right, t))
    return search.finish(line, depth)


def _in_order(search: Search, goal: Goal, depth: int) -> Proof | None:
    line = Line(goal)
    for order in [h for h in goal.given if h.op in matrices.ORDERS and h.left.op != "zeros"]:
        line = matrices.evidently(line, "loewner_monotone", *order.args)
    if is_evident(line.goal):
        return line.closed(EVIDENT)
    return _by_definition(search, line, "loewner_by_forms", depth)


def _entry_by_entry(search: Search, goal: Goal, depth: int) -> Proof | None:
    line, gap = Line(goal), goal.shows.right - goal.shows.left
    for h in [h for h in goal.given if h.op == "entries_le" and h.left.op != "zeros"]:
        line = line.have(make(h.op, forms.zeros(h.left), h.right - h.left))
    line = matrices.with_entries(line, [h for h in line.goal.given if h.op == "entries_le"])
    if is_evident(line.goal):
        return line.closed(EVIDENT)
    for h in [h for h in line.goal.given if h.op == "entries_le" and h.left.sort == gap.sort]:
        line = matrices.evidently(line, "in_coordinates", h)
    return _by_definition(search, line, "in_coordinates", depth)


def _by_definition(search: Search, line: Line, name: str, depth: int) -> Proof | None:
    """By a fact that says that the conclusion is the same as another."""
    shows = line.goal.shows
    backwards = conjuncts(FACTS[name](shows))[-1]
    if not (proof := search.prove(line.goal.showing(backwards.premise), depth)):
        return None
    kept = tuple(h for h in line.goal.given if h is not backwards)
    return line.fact(name, shows).then("detach", backwards, sides=(Proof("keep", kept, (proof,)),)).closed(EVIDENT)
