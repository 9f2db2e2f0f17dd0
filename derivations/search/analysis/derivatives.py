"""The value of a derivative, by the rules."""

from __future__ import annotations

from collections.abc import Iterator

from derivations.kernel.analysis.slopes import slope_at
from derivations.kernel.claims import Goal
from derivations.kernel.context import context_of
from derivations.kernel.facts.table import converges
from derivations.kernel.terms import TRUE, Term, body_at, conjuncts, fresh, make, substitute
from derivations.search.analysis.integrals import guessed
from derivations.search.analysis.shared import Integral, existing, is_explicit
from derivations.search.engine import Line, Search
from derivations.search.tactics.shapes import outer_subterms, replaced


def differentiated(search: Search, goal: Goal, term: Term, depth: int) -> Iterator[tuple[Line, Term]]:
    """Lines that say what the derivative is, and that it exists if its value does, each with that value."""
    normal, form = context_of(goal.given).normal, context_of(()).formula
    own = form(converges(term))
    kept = [
        other
        for other in existing(goal, "derivative")
        if normal(other.point) is normal(term.point)
        and not is_explicit(other.body, other.variable)
        and form(converges(other)) is not own
    ]
    found = slope_at(term, term.point, kept)
    is_circular = own in map(form, conjuncts(found.condition))
    is_new = goal.shows.op == "converges" or normal(found.value) is not normal(term)
    if is_new and not is_circular and (line := search.use(Line(goal), "differentiate", term, *kept, depth=depth)):
        yield line, found.value
    yield from _inner_first(search, goal, term, depth)


def _inner_first(search: Search, goal: Goal, term: Term, depth: int) -> Iterator[tuple[Line, Term]]:
    """A higher order, where the rules for the lower one hold all around the point; or an integral with a formula."""
    x = fresh(term.variable, goal.shows, *goal.given, term)
    body, context = body_at(term, x), context_of(goal.given)
    for inner in (t for t in outer_subterms(body) if x in t.free):
        value, conditions = None, list[Term]()
        if inner.op == "integral":
            conditions = [c for c in (x > 0, x < 0) if context.formula(substitute(c, {x: term.point})) is TRUE]
            value = guessed(Integral(search, goal.assuming(*conditions), inner))
        elif inner.op == "derivative" and not (found := slope_at(inner, inner.point)).is_open:
            value, conditions = found.value, list(conjuncts(found.condition))
        if value and context.normal(value) is not context.normal(inner):
            other = make("derivative", x, replaced(body, inner, value), term.point)
            carried = (make("forall", x, condition) for condition in conditions)
            if line := search.use(Line(goal), "derivative_congruent", term, other, *carried, depth=depth):
                yield line, other
