"""Comparisons of probabilities: one event implies another, or its complement; a union costs at most the sum."""

from __future__ import annotations

from functools import partial, reduce

from derivations.kernel.claims import Goal
from derivations.kernel.context import context_of
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import (
    INFINITY,
    Term,
    add,
    all_of,
    any_of,
    body_at,
    fresh,
    in_range,
    make,
    negation,
    substitute,
)
from derivations.search.engine import Search
from derivations.search.probability.existence import integer_range
from derivations.search.probability.means import pointwise
from derivations.search.probability.quantities import atoms_in, named_in, outcome_for, wanted_sides
from derivations.search.relevance import bearing_on
from derivations.search.scripts import Moves, Script, scripted

MOST_PAIRS = 4


def compare(search: Search, goal: Goal, depth: int) -> Proof | None:
    context = context_of(goal.given)
    own = atoms_in(context, [goal.shows], "probability")
    if not own:
        return None
    others = atoms_in(context, [goal.shows, *goal.given[::-1]], "probability")
    ways: list[Moves] = []
    for a in own:
        sides, related = wanted_sides(goal, a), [b for b in others if b is not a and named_in(a) & named_in(b)]
        ways += [partial(_relate, a, b, sides, flip) for flip in (False, True) for b in related[:MOST_PAIRS]]
        if "above" in sides and a.body.op in ("or", "exists") and a.body.args:
            ways.append(partial(_split, a))
    if not atoms_in(context, [goal.shows], "expect", "conditional"):
        ways.append(pointwise)
    return next(filter(None, (scripted(search, goal, depth - 1, moves) for moves in ways)), None)


def _relate(a: Term, b: Term, sides: list[str], flip: bool, script: Script) -> None:
    w = outcome_for(a, b)
    event, other = body_at(a, w), body_at(b, w)
    other = negation(other) if flip else other
    for side in sides:
        script.fact("probability_monotone", w, *((event, other) if side == "above" else (other, event)))
    if flip:
        script.fact("complement", w, body_at(b, w))


def _split(chance: Term, script: Script) -> None:
    w, event = chance.args
    if event.op == "or":
        covered(script, w, event, list(event.args))
    else:
        pay_for(script, w, event, None)


def covered(script: Script, w: Term, event: Term, events: list[Term]) -> None:
    """The event implies one of a few others, so it is at most as likely as the sum of their probabilities."""

    def add_up(side: Script) -> None:
        union = events[0]
        side.line = side.line.keep(bearing_on(side.goal.showing(event)))
        side.fact("probability_monotone", w, event, reduce(any_of, events))
        for other in events[1:]:
            side.fact("probability_additive", w, union, other)
            union = any_of(union, other)

    script.have(make("probability", w, event) <= add(make("probability", w, other) for other in events), add_up)


def pay_for(script: Script, w: Term, union: Term, cost: Term | None, by: Moves | None = None) -> None:
    """Bound the probability that some integer meets a condition by a sum of costs, by default the probabilities."""
    k, limits = union.variable, integer_range(*union.args)
    if limits is None or (cost is None and limits[1] is INFINITY):
        return
    index = fresh(k, union)
    event = without_range(index, body_at(union, index), limits)
    cost = make("probability", w, event) if cost is None else substitute(cost, {k: index})
    script.fact("countable_union", w, event, make("sum", index, cost, *limits), by=by)
    script.fact("probability_monotone", w, union, make("exists", index, all_of(in_range(index, *limits), event)))


def without_range(index: Term, condition: Term, limits: tuple[Term, Term]) -> Term:
    said = {limits[0] <= index, index >= limits[0]}
    said |= set() if limits[1] is INFINITY else {index <= limits[1], limits[1] >= index}
    return all_of(*(part for part in (condition.args if condition.op == "and" else [condition]) if part not in said))
