"""Connectives and quantifiers in the conclusion."""

from __future__ import annotations

from derivations.kernel.claims import Goal
from derivations.kernel.context import context_of
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import (
    FALSE,
    ZERO,
    Term,
    any_of,
    conjuncts,
    fresh,
    is_comparison,
    is_number,
    negation,
    ordered,
    subterms,
)
from derivations.search.engine import EVIDENT, Line, Prover, Search, closes, final, is_evident
from derivations.search.tactics.matching import matches
from derivations.search.tactics.shapes import atoms_of, gap_of, outer_subterms, root_of

_QUADRATURE = 60  # units of work


def connectives(search: Search, goal: Goal, depth: int) -> Proof | None:
    match goal.shows.op:
        case "and":
            return final(in_turn(search, goal, lambda part: search.deepen(part, depth)))
        case "implies":
            return final(search.finish(Line(goal).then("suppose"), depth))
        case "forall":
            return final(search.finish(fixed(Line(goal)), depth))
    return None


def fixed(line: Line) -> Line:
    return line.then("fix", fresh(line.goal.shows.variable, line.goal.shows, *line.goal.given))


def in_turn(search: Search, goal: Goal, prove: Prover) -> Proof | None:
    """Each part of a conjunction. A side condition that took a proof is assumed for the parts after it."""
    line, parts = Line(goal), conjuncts(goal.shows)
    proofs: list[Proof] = []
    for k, part in enumerate(parts):
        if k < len(parts) - 1 and is_evident(line.goal.showing(part)):
            proofs.append(Proof("keep", line.goal.given, (EVIDENT,)))
        elif not (proof := prove(line.goal.showing(part))):
            return None
        elif k < len(parts) - 1 and part.size < parts[-1].size:
            line = line.have(part, proof)
            proofs.append(EVIDENT)
        else:
            proofs.append(Proof("keep", line.goal.given, (proof,)))
    return line.closed(Proof("split", (), tuple(proofs)))


def compute(search: Search, goal: Goal, depth: int) -> Proof | None:
    if goal.shows.free or not search.is_new("compute", goal.shows):
        return None
    if any(t.op == "integral" for t in subterms(goal.shows)):
        if goal.shows.op == "==":  # which no ball shows
            return None
        search.spend(_QUADRATURE)
    return closes(goal, "compute")


def choose(search: Search, goal: Goal, depth: int) -> Proof | None:
    """One side of an `or` where the others fail, or a witness for an `exists`."""
    if goal.shows.op == "or" and goal.shows.args:
        *others, last = goal.shows.args
        for chosen, rest in [(last, others), *((o, [d for d in goal.shows.args if d is not o]) for o in others)]:
            if proof := _disjunct(search, goal, chosen, rest, depth):
                return proof
    if goal.shows.op == "exists":
        for value in _witnesses(goal):
            if line := search.use(Line(goal), "witness", goal.shows, value, depth=depth):
                return line.closed(EVIDENT)
    return None


def _disjunct(search: Search, goal: Goal, chosen: Term, others: list[Term], depth: int) -> Proof | None:
    def prove(case: Goal) -> Proof | None:
        if any_of(*others) not in case.given and not set(conjuncts(any_of(*others))) <= set(case.given):
            line = search.have(Line(case), chosen, depth)
            return search.finish(line, 0)
        return search.prove(case, 0)

    if set(conjuncts(negation(any_of(*others)))) <= set(goal.given):
        return None
    return search.cases(goal, any_of(*others), prove)


def _witnesses(goal: Goal) -> list[Term]:
    variable, body = goal.shows.args
    context = context_of(goal.given)
    found = matches(variable, body, goal.given)
    if is_number(variable):
        gaps = (gap_of(context, part) for part in conjuncts(body))
        roots = [root for gap in gaps if gap and (root := root_of(context, gap.p, variable))]
        found += [
            *roots,
            *(Term(op, (r,)) + k for r in roots for op, k in (("floor", 0), ("floor", 1), ("ceiling", 0))),
        ]
        found += [ZERO, ZERO + 1]
    found += ordered({v for h in (*goal.given, goal.shows) for v in h.free if v.sort == variable.sort})
    return list(dict.fromkeys(found))[:12]


def backchain(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Prove the premise of a hypothesis whose conclusion bears on the goal; or, to show False, refute a hypothesis."""
    context = context_of(goal.given)
    wanted = {*atoms_of(context, goal.shows), *(t for t in outer_subterms(goal.shows) if not is_number(t))}
    for h in goal.given:
        if h.op == "implies" and (
            goal.shows is FALSE or wanted & {*atoms_of(context, h.conclusion), *conjuncts(h.conclusion)}
        ):
            rest = Goal(tuple(g for g in goal.given if g is not h), h.premise)
            if proof := search.prove(rest, depth - 1):
                return search.finish(Line(goal).then("detach", h, sides=(proof,)), depth)
    if goal.shows is FALSE or goal.shows.op == "not":
        line = Line(goal)
        for h in sorted((h for h in goal.given if is_comparison(h) or h.op == "forall"), key=lambda h: -h.size)[:3]:
            others = tuple(g for g in goal.given if g is not h)
            if proof := search.prove(Goal(others, negation(h)), depth - 1):
                return search.finish(line.have(negation(h), Proof("keep", others, (proof,))), 0)
    return None
