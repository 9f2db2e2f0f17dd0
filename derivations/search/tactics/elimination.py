"""Fourier-Motzkin with sample points: take a multiple of a known inequality off the goal, so that an atom goes.

This is the everyday "bound this term by that". Most choices make the goal false, and the samples discard those.
The best move costs no depth if it leaves a simpler goal, or uses the only bound that an unknown has.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from derivations.kernel import polynomials as poly
from derivations.kernel.claims import Goal
from derivations.kernel.context import Context, context_of
from derivations.kernel.facts import FACTS
from derivations.kernel.intervals import NEGATIVE, NOUGHT, POSITIVE
from derivations.kernel.polynomials import Monomial, Poly, term_of
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import Term
from derivations.search.engine import Line, Prover, Search
from derivations.search.tactics import known, reductions, smt
from derivations.search.tactics.known import Known
from derivations.search.tactics.shapes import (
    TRANSCENDENTAL,
    Gap,
    all_atoms,
    coefficient,
    count_ops,
    essential,
    gap_of,
    inequality,
    occurs,
    varying_exp,
)

WIDEST = 4
_AWKWARD = (*TRANSCENDENTAL, "sum", "product", "expect", "probability", "floor", "ceiling", "abs", "min", "max")


class Move(NamedTuple):
    """scale * goal = weight * known + rest."""

    known: Known
    bound: Gap
    scale: Poly
    weight: Poly
    rest: Gap
    pivot: Monomial = ()


def eliminate(search: Search, goal: Goal, depth: int) -> Proof | None:
    context = context_of(goal.given)
    if not (gap := inequality(goal)):
        return None
    gap = gap if any(map(varying_exp, gap.p)) else essential(context, gap)
    key = ("moves", goal, depth > 1)
    if key not in search.memo:
        knowns = [*known.from_hypotheses(goal, gap.p), *known.classical(goal, gap.p, depth > 1)]
        knowns += [*known.under_roots(goal, gap.p, knowns), *known.ranges(context, gap.p)]
        search.spend(len(knowns) / 3)
        search.memo[key] = _plausible(search, goal, gap, moves(context, gap, knowns))
    for move, is_free in search.memo[key][: WIDEST + depth]:
        if proof := _make(search, goal, gap, move, depth + is_free):
            return proof
    return None


def moves(context: Context, gap: Gap, knowns: Iterable[Known]) -> Iterator[Move]:
    for fact in dict.fromkeys(knowns):
        bound = gap_of(context, fact.formula)
        assert bound
        for pivot in _pivots(bound.p, is_fact=bool(fact.fact)):
            weight, scale = coefficient(gap.p, pivot), coefficient(bound.p, pivot)
            if not weight or (signs := context.sign(scale)) not in (NEGATIVE, POSITIVE):
                continue
            if signs == NEGATIVE:
                weight, scale = poly.scaled(weight, -1), poly.scaled(scale, -1)
            if len(scale) == 1:
                weight, scale = context.mul(weight, context.inverse(scale)), poly.UNIT
            for part in _parts(context, weight, bound.op == "=="):
                is_strict = bound.op == gap.op == ">" and not context.sign(part) & NOUGHT
                rest = poly.minus(context.mul(scale, gap.p), context.mul(part, bound.p))
                op = ">=" if gap.op == bound.op == ">" and not is_strict else bound.op
                yield Move(fact, Gap(bound.p, op), scale, part, Gap(rest, ">=" if is_strict else gap.op), pivot)


def _parts(context: Context, weight: Poly, any_sign: bool) -> Iterator[Poly]:
    """The weight, if it may be right, and else its plainly positive monomials."""
    signs = context.sign(weight)
    if any_sign or signs & POSITIVE:
        yield weight
    if not any_sign and signs & NEGATIVE and signs & POSITIVE:
        positive = {m: c for m, c in weight.items() if not context.sign({m: c}) & NEGATIVE}
        yield from [positive] if positive else []


def _pivots(p: Poly, is_fact: bool) -> list[Monomial]:
    """A fact is there to remove a function. A hypothesis may remove anything."""
    found: list[Monomial] = []
    for m in p:
        varying = tuple(power for power in m if power[0].op == "var" or power[0].free)
        awkward = [(power,) for power in varying if power[0].op in _AWKWARD and power[0].op != "exp"]
        found += [varying_exp(m), *awkward] if is_fact else [varying_exp(m), varying, *((power,) for power in varying)]
    return list(dict.fromkeys(filter(None, found)))


def difficulty(context: Context, p: Poly) -> tuple[int, int, int]:
    """The functions that z3 cannot see into, and the variables that are both in one and beside it; then the size."""
    atoms = all_atoms(context, p)
    exponentials = len(set(filter(None, map(varying_exp, p))))
    functions = [a for a in poly.atoms(p) if a.op in TRANSCENDENTAL]
    mixed = sum(any(a in f.free for f in functions) for a in poly.atoms(p))
    return count_ops(atoms, *_AWKWARD) + exponentials + mixed, len([a for a in atoms if a.op != "num"]), len(p)


def _plausible(search: Search, goal: Goal, gap: Gap, candidates: Iterable[Move]) -> list[tuple[Move, bool]]:
    """The moves that the samples allow, best first, each with whether it is free."""
    context = context_of(goal.given)
    found: dict[Term, Move] = {}
    bounds_on: dict[Monomial, set[Term]] = {}
    for move in candidates:
        search.spend(0.1 + len(move.rest.p) / 30)
        formula = move.rest.formula
        if move.bound.op != "==" and len(move.bound.p) > 1:
            bounds_on.setdefault(move.pivot, set()).add(formula)
        if formula not in found and len(move.rest.p) < 3 * len(gap.p) + 12:
            conditions = [formula] if move.bound.op == "==" else [formula, term_of(move.weight) >= 0]
            if not any(search.samples.refute(goal.showing(c)) for c in conditions):
                found[formula] = move

    def is_forced(move: Move) -> bool:
        unknown = move.pivot[0][0]
        is_gone = not any(occurs(unknown, a) for a in poly.atoms(move.rest.p))
        is_given = move.known.formula in goal.given or move.known.fact in ("by_squares", "take_logs")
        return is_given and is_gone and bounds_on.get(move.pivot) == {move.rest.formula}

    def entries(p: Poly) -> int:
        """A recurrence only puts the question back by one step, where the hypothesis of an induction answers it."""
        return sum(a.op == "entry" for a in poly.atoms(p))

    def is_simpler(p: Poly) -> bool:
        is_easier = difficulty(context, p)[:2] < difficulty(context, gap.p)[:2] or entries(p) < entries(gap.p)
        return is_easier and len(p) < len(gap.p) + 4

    ranked = sorted(found.values(), key=lambda m: (not is_forced(m), entries(m.rest.p), difficulty(context, m.rest.p)))
    return [(move, move is ranked[0] and (is_forced(move) or is_simpler(move.rest.p))) for move in ranked]


def _make(search: Search, goal: Goal, gap: Gap, move: Move, depth: int) -> Proof | None:
    args = gap.formula, move.bound.formula, term_of(move.scale), term_of(move.weight)
    remainder = FACTS["elimination"](*args).premise.args[-1]
    if not search.prove(goal.showing(move.rest.formula), depth - 1):
        return None
    by: dict[Term, Prover] = {
        remainder: lambda part: reductions.suffices(search, part, move.rest.formula, depth - 1),
        move.bound.formula: lambda part: move.known.prove(search, part),
    }
    return smt.follows(search, search.use(Line(goal), "elimination", *args, depth=depth - 1, by=by))
