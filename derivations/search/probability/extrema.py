"""Suprema and infima: each bounds its terms, and is bounded by whatever bounds them all."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from derivations.kernel.claims import Goal
from derivations.kernel.context import context_of
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import INTEGER, ZERO, Term, add, make
from derivations.search.engine import Search
from derivations.search.probability.existence import attain, finite_total
from derivations.search.probability.quantities import atoms_in, named_in, wanted_sides
from derivations.search.scripts import Moves, Script, StuckError, scripted
from derivations.search.tactics.shapes import gap_of, root_of

EXTREMA = ("sup", "inf")


def existence(search: Search, goal: Goal, depth: int) -> Proof | None:
    if goal.shows.op != "converges" or goal.shows.argument.op not in EXTREMA:
        return None
    return next(filter(None, (scripted(search, goal, depth, moves) for moves in _ways_to_exist(goal))), None)


def _ways_to_exist(goal: Goal) -> Iterator[Moves]:
    extremum = goal.shows.argument
    sign = 1 if extremum.op == "sup" else -1
    if finite_total(extremum, ZERO):
        yield lambda script: attain(script, extremum)
    known = [h.argument for h in goal.given if h.op == "converges" and h.argument.op in EXTREMA]
    known = [other for other in known if named_in(other) & named_in(extremum)]
    yield partial(_from_parts, extremum, known)
    yield partial(_least, extremum, sign * add(make("abs", other) for other in known), known)
    body = extremum.body
    for h in goal.given:  # a bound on one side is enough
        while h.op in ("forall", "implies"):
            h = h.args[1]
        if h.op in ("<=", "<", ">=", ">") and named_in(h) & named_in(body):
            yield partial(_least, extremum, h.args[("<" in h.op) == (sign > 0)], known)


def _from_parts(extremum: Term, others: list[Term], script: Script) -> None:
    bound_terms(script, others)
    script.fact("extremum_from_parts", extremum)


def _least(extremum: Term, bound: Term, others: list[Term], script: Script) -> None:
    bound_terms(script, others)
    script.fact("extremum_least", extremum, bound)


def bound_terms(script: Script, extrema: list[Term]) -> None:
    for extremum in extrema:
        script.attempt(partial(_bounds, extremum))


def _bounds(extremum: Term, script: Script) -> None:
    script.fact("extremum_bounds", extremum)


def at_its_index(search: Search, goal: Goal, depth: int) -> Proof | None:
    """That some index has a property, where a hypothesis speaks of the largest of finitely many terms."""

    def witness(extremum: Term, script: Script) -> None:
        script.fact("witness", goal.shows, attain(script, extremum))

    if goal.shows.op != "exists" or goal.shows.variable.sort != INTEGER:
        return None
    atoms = [a for a in atoms_in(context_of(goal.given), goal.given, *EXTREMA) if named_in(a) & named_in(goal.shows)]
    proofs = (scripted(search, goal, depth, partial(witness, atom)) for atom in atoms if finite_total(atom, ZERO))
    return next(filter(None, proofs), None)


def compare(search: Search, goal: Goal, depth: int) -> Proof | None:
    context = context_of(goal.given)
    own, every = atoms_in(context, [goal.shows], *EXTREMA), atoms_in(context, [goal.shows, *goal.given], *EXTREMA)
    gap = gap_of(context, goal.shows)
    if not every or not gap:
        return None
    ways: list[Moves] = []
    for atom in own if ">" in gap.op else ():
        is_outward = wanted_sides(goal, atom) == ["above" if atom.op == "sup" else "below"]
        if is_outward and (bound := root_of(context, gap.p, atom)):
            ways.append(partial(_least, atom, bound, [other for other in every if other is not atom]))
    ways.append(partial(_only_bounds, every))
    if finite := [atom for atom in own if finite_total(atom, ZERO) and search.is_new("attained", atom, depth)]:
        ways.append(lambda script: [attain(script, atom) for atom in finite])
    return next(filter(None, (scripted(search, goal, depth - 1, moves) for moves in ways)), None)


def _only_bounds(extrema: list[Term], script: Script) -> None:
    before = script.goal
    bound_terms(script, extrema)
    if script.goal == before:
        raise StuckError(before.shows)
