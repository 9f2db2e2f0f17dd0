"""A bound that is tight only in the limit, at an end of its range where it is undefined, as x*log(x) is at 0."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from flint import fmpq

from derivations.kernel.calculus import derivative
from derivations.kernel.claims import Goal
from derivations.kernel.context import context_of
from derivations.kernel.definedness import defined
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import FALSE, INFINITY, ONE, ZERO, Term, is_infinite, make, num, substitute
from derivations.search.analysis.limits import expansion
from derivations.search.analysis.shared import concluded
from derivations.search.engine import Line, Search
from derivations.search.tactics.anchors import Function, functions_of
from derivations.search.tactics.calculus import along
from derivations.search.tactics.shapes import inequality


def from_open_ends(search: Search, goal: Goal, depth: int) -> Proof | None:
    """The gap rises from a limit of 0, or is concave between two limits."""
    if not (gap := inequality(goal)) or goal.shows.has_binder:
        return None
    for function in islice(functions_of(goal, gap), 4):
        f, c, x = function
        if not any(_is_open(goal, function, limit) for limit in _limits(goal, function)):
            continue
        values = {limit: found for limit in _limits(goal, function) if (found := expansion(search, goal, limit))}
        normal = context_of(goal.given).normal
        tight = [
            limit for limit, (value, _) in values.items() if normal(value) is ZERO and _is_open(goal, function, limit)
        ]
        for limit in tight:
            sign = -1 if limit.op == "left_limit" or limit.point is INFINITY else 1
            if not search.samples.refute(goal.showing(sign * function.slope >= 0)):
                line = search.use(Line(goal), "limit_value", *values[limit][1])
                args = limit, x, ONE if gap.op == ">" else ZERO
                if proof := line and concluded(
                    search, goal, along(search, line, "rises_from_limit", args, x, depth - 1)
                ):
                    return proof
        bends = substitute(derivative(derivative(f, c), c), {c: x}) <= 0
        is_finite = len(values) == 2 and not any(
            is_infinite(t) for limit in values for t in (limit.point, values[limit][0])
        )
        if tight and is_finite and gap.op == ">=" and not search.samples.refute(goal.showing(bends)):
            low, high = values
            line = search.use(search.use(Line(goal), "limit_value", *values[low][1]), "limit_value", *values[high][1])
            args = low, high.point, x
            if proof := line and concluded(
                search, goal, along(search, line, "concave_between_limits", args, x, depth - 1)
            ):
                return proof
    return None


def _limits(goal: Goal, function: Function) -> Iterator[Term]:
    """At the two ends of the range of its variable."""
    f, c, x = function
    for end, op, far in zip(
        context_of(goal.given).range(x), ("right_limit", "left_limit"), (-INFINITY, INFINITY), strict=False
    ):
        yield make(op, c, f, num(end)) if isinstance(end, fmpq) else make("limit", c, f, far)


def _is_open(goal: Goal, function: Function, limit: Term) -> bool:
    """Whether the function has no value at that end, which is finite unless the goal has one variable."""
    if is_infinite(limit.point):
        return len(goal.shows.free) == 1
    return context_of(goal.given).formula(defined(function.at(limit.point))) is FALSE
