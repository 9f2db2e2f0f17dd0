"""The supremum or infimum of a formula over a real parameter, from where its derivative is 0 or its range ends."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from derivations.kernel.analysis.slopes import slope
from derivations.kernel.claims import Goal
from derivations.kernel.context import context_of
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import REAL, ZERO, Term, body_at, conjuncts, eq, fresh, is_comparison, make, substitute
from derivations.search.analysis.shared import is_explicit, put, written
from derivations.search.engine import Line, Search
from derivations.search.scripts import Script, scripted, using
from derivations.search.tactics.anchors import roots
from derivations.search.tactics.shapes import replaced


def optimum(search: Search, goal: Goal, depth: int) -> Proof | None:
    is_existence = goal.shows.op == "converges"
    for term in written(goal.shows.argument if is_existence else goal.shows, "sup", "inf"):
        if term.variable.sort != REAL or term.body is term.variable or not is_explicit(term.body, term.variable):
            continue
        with search.without("optimum"):
            found = next(filter(None, _attempts(search, goal, term, depth)), None)
        if isinstance(found, Line):
            return search.finish(found, depth)
        if found:
            return found
    return None


def _attempts(search: Search, goal: Goal, term: Term, depth: int) -> Iterator[Proof | Line | None]:
    """A proof of the goal, or the goal with the term's value in its place."""
    x, is_existence = fresh(term.variable, goal.shows, *goal.given), goal.shows.op == "converges"
    body, where = body_at(term, x), substitute(term.condition, {term.variable: x})
    inside, beyond = goal.assuming(where), "<=" if term.op == "sup" else ">="
    for place in _places(inside, body, where, x):
        value = context_of(goal.given).normal(body_at(term, place))
        if not search.samples.refute(goal.showing(substitute(where, {x: place}))):
            is_best = not search.samples.refute(inside.showing(make(beyond, body, value)))
            if is_existence:
                for bound in [ZERO] * (not search.samples.refute(inside.showing(make(beyond, body, 0)))) + [
                    value
                ] * is_best:
                    yield scripted(search, goal, depth, partial(_bounded, term, place, bound))
                continue
            there = replaced(goal.shows, term, value)
            # It may be enough that the extremum is as far out as this one value.
            is_hopeful = goal.shows.op != "==" and not search.samples.refute(goal.showing(there))
            if is_hopeful and (enough := scripted(search, goal.assuming(there), 0, partial(_at, term, place))):
                line = search.have(Line(goal), there, depth)
                yield line and line.closed(enough)
            if is_best and (
                proof := scripted(search, goal.showing(eq(term, value)), depth, partial(_both, term, place, value))
            ):
                yield put(Line(goal), term, (value, proof))


def _places(inside: Goal, body: Term, where: Term, x: Term) -> list[Term]:
    context = context_of(inside.given)
    gaps = [context.gap(part)[0] for part in conjuncts(where) if is_comparison(part)]
    found = (root for p in (context.poly(slope(body, x).value), *gaps) for root in roots(context, p, x))
    return list(dict.fromkeys(found))[:4]


def _bounded(term: Term, place: Term, bound: Term, script: Script) -> None:
    some = make("exists", term.variable, term.condition)
    script.have(some, using("witness", some, place))
    script.fact("extremum_least", term, bound)


def _at(term: Term, place: Term, script: Script) -> None:
    each = script.fact("extremum_bounds", term).args[0]
    script.detach(script.instance(each, place))


def _both(term: Term, place: Term, value: Term, script: Script) -> None:
    _bounded(term, place, value, script)
    _at(term, place, script)
