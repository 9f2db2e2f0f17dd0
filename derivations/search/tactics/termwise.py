"""Two sums whose terms a hypothesis compares, just as they are written. It is the glue of most chains of sums."""

from __future__ import annotations

from derivations.kernel.claims import Goal
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import INFINITY, body_at, fresh, make
from derivations.search.engine import Search
from derivations.search.scripts import Script, scripted
from derivations.search.tactics.matching import applications


def as_written(search: Search, goal: Goal, depth: int) -> Proof | None:
    shows = goal.shows
    if shows.op not in ("<=", ">=", "==") or not shows.left.op == shows.right.op == "sum":
        return None
    left, right = shows.args
    i = fresh(left.variable, shows, *goal.given)
    each = make(shows.op, body_at(left, i), body_at(right, i))
    is_said = any(next(applications(h, each), None) for h in goal.given if h.op == "forall")
    if left.args[2:] != right.args[2:] or left.high is INFINITY or not is_said or not search.is_new("as written", goal):
        return None

    def at_any_index(side: Script) -> None:
        (index,) = side.introduce()
        side.have(make(shows.op, body_at(left, index), body_at(right, index)))

    def moves(script: Script) -> None:
        if shows.op == "==":
            script.fact("fold_congruent", left, right, by=at_any_index)
        else:
            gap = each.right - each.left if shows.op == "<=" else each.left - each.right
            script.fact("sum_nonnegative", make("sum", i, gap, *left.args[2:]), by=at_any_index)

    return scripted(search, goal, 0, moves)
