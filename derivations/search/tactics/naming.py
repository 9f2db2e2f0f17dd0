"""A sum, an integral or an average that a step only carries along is first tried as a plain number."""

from __future__ import annotations

from derivations.kernel.claims import Goal
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import BINDERS, fresh, is_comparison, var
from derivations.search.engine import Line, Search
from derivations.search.tactics import smt
from derivations.search.tactics.shapes import outer_subterms, replaced


def carried_along(search: Search, goal: Goal, depth: int) -> Proof | None:
    if not is_comparison(goal.shows) or not goal.shows.has_binder:
        return None
    left, right = ([t for t in outer_subterms(side) if t.op in BINDERS] for side in goal.shows.args)
    if not left or {*left} != {*right} or not search.is_new("carried along", goal.shows):
        return None
    line, plain = Line(goal), goal.shows
    for part in left:
        name = fresh(var("u"), line.goal.shows, *line.goal.given)
        line, plain = line.then("define", name, part), replaced(plain, part, name)
    kept = Goal(tuple(h for h in goal.given if not h.has_binder), plain)
    if search.samples.refute(kept) or not (proof := search.prove(kept, depth)):
        return None
    line = line.have(plain, Proof("keep", kept.given, (proof,)))
    for equation in line.goal.given[len(goal.given) : -1]:
        line = line.then("rewrite", *equation.args, sides=(Proof("evident"),))
    return smt.follows(search, line)
