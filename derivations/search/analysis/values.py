"""Put in the value of a derivative, a limit or an integral."""

from __future__ import annotations

from collections.abc import Iterator

from derivations.kernel.claims import Goal
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import CALCULUS, FALSE, LIMITS, Term, is_comparison
from derivations.search.analysis import derivatives, integrals, limits
from derivations.search.analysis.shared import put, stated, written
from derivations.search.engine import EVIDENT, Line, Search

_WAYS = {"derivative": derivatives.differentiated, "integral": integrals.integrated}


def ways(search: Search, goal: Goal, term: Term, depth: int) -> Iterator[tuple[Line, Term]]:
    """Lines that have the term's value as a hypothesis, each with that value."""
    return _WAYS.get(term.op, limits.limited)(search, goal, term, depth)


def _with_value(search: Search, goal: Goal, terms: list[Term], depth: int) -> Proof | None:
    for term in terms:
        with search.without("in_hypotheses"):
            found = next(ways(search, goal, term, depth), None)
        if found:
            line, value = found
            return search.finish(put(line, term, (value, EVIDENT)), depth)
    return None


def differentiated(search: Search, goal: Goal, depth: int) -> Proof | None:
    return _with_value(search, goal, written(goal.shows, "derivative"), depth)


def evaluated(search: Search, goal: Goal, depth: int) -> Proof | None:
    return _with_value(search, goal, written(goal.shows, *LIMITS, "integral"), depth)


def in_hypotheses(search: Search, goal: Goal, depth: int) -> Proof | None:
    is_wanted = is_comparison(goal.shows) or goal.shows is FALSE
    return _with_value(search, goal, stated(goal, *CALCULUS), depth) if is_wanted else None
