"""Moves on the range of a sum: split off its end terms, shift it, or cancel it against its own shift."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from derivations.kernel import polynomials as poly
from derivations.kernel.claims import Goal
from derivations.kernel.context import Context, context_of
from derivations.kernel.normal import plain_poly
from derivations.kernel.polynomials import term_of
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import TRUE, Term, add, all_of, eq, in_range, is_comparison, make, num, subterms
from derivations.search.engine import Line, Search, final
from derivations.search.tactics import reductions, smt
from derivations.search.tactics.folds import Fold, finite_folds, termwise
from derivations.search.tactics.shapes import (
    atoms_of,
    gap_of,
    outer_subterms,
    replaced,
    root_of,
)
from derivations.search.tactics.sum_bounds import Use


def align(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Split off the few terms by which a range exceeds another, cut at a corner or a case, and spot empty ranges."""
    context = context_of(goal.given)
    own = finite_folds(atoms_of(context, goal.shows))
    in_sight = finite_folds(atoms_of(context, goal.shows, *goal.given)) if own else []
    for fold in own:
        for middle in _cuts(context, fold, own, in_sight):
            if line := search.use(Line(goal), "fold_split", fold, middle):
                parts = context.normal(line.goal.given[-1].right)
                if proof := smt.follows(search, Line(line.goal.showing(eq(fold, parts)))):
                    line = line.have(eq(fold, parts), proof).keep(dict.fromkeys((*goal.given, eq(fold, parts))))
                    return final(line.closed(reductions.rewritten(search, line.goal, fold, parts, depth)))
    for _, _, low, high in (fold.args for fold in own):
        if not smt.directly(search, goal.showing(low - 1 <= high)) and (high < low) not in goal.given:
            return final(search.cases(goal, high < low, lambda case: search.deepen(case, depth)))
    return None


def _cuts(context: Context, fold: Term, own: list[Term], others: list[Term]) -> Iterator[Term]:
    index, _, low, high = fold.args
    for size in (t for t in outer_subterms(fold.body) if t.op == "abs" and index in t.free):
        corner = root_of(context, context.poly(size.argument), index)
        if corner and context.is_integer(corner) and context.formula(all_of(low <= corner, corner <= high)) is TRUE:
            yield corner
    for turn in turning_points(context, fold):
        yield from (cut for cut in (turn - 1, turn) if context.poly(cut - low + 1) and context.poly(cut - high))
    for other in (t for t in others if t.op == fold.op):
        before, after = (poly.value_of(context.poly(t)) for t in (other.low - low, high - other.high))
        is_unrolled = poly.value_of(context.poly(other.high - other.low)) is not None
        is_part = before == 0 and after is None and other.args[:2] == fold.args[:2] and other in own
        if is_part and context.formula(other.args[3] <= high) is TRUE:
            yield other.args[3]
        if before is not None and after is not None and not is_unrolled:
            yield from [other.high] if 0 < after <= 4 else [other.low - 1] if 0 < before <= 4 else []


def turning_points(context: Context, fold: Term) -> Iterator[Term]:
    """The indices in its range at which a condition in its term, such as `i != j` or `i < j`, changes."""
    index = fold.variable
    for case in (t for t in outer_subterms(fold.body) if t.op == "if"):
        for test in (t for t in outer_subterms(case.condition) if is_comparison(t) and index in t.free):
            turn = (
                root_of(context, plain_poly(test.left - test.right), index)
                if test.left.is_plain and test.right.is_plain
                else None
            )
            if turn and context.is_integer(turn) and context.formula(in_range(turn, fold.low, fold.high)) is TRUE:
                yield turn


def inner_conditions(search: Search, goal: Goal, depth: int) -> Proof | None:
    """In a double sum over `i != j` or `i < j`, cut the inner sum where it meets the outer index."""
    for atom in finite_folds(atoms_of(context_of(goal.given), goal.shows), "sum"):
        if not any(t.op == "if" for inner in finite_folds(outer_subterms(atom.body), "sum") for t in subterms(inner)):
            continue
        fold = Fold(search, goal, atom)
        for inner in finite_folds(outer_subterms(fold.body), "sum"):
            for turn in turning_points(fold.context, inner):
                spans = (inner.low, turn - 1), (turn, turn), (turn + 1, inner.high)
                pieces = add(make("sum", inner.variable, inner.body, *span) for span in spans)
                other = fold.of(fold.context.normal(replaced(fold.body, inner, pieces)))
                line = termwise(search, Line(goal), "fold_congruent", atom, other, by=lambda g: search.deepen(g, depth))
                return line and line.closed(reductions.rewritten(search, line.goal, atom, other, depth))
    return None


def telescopes(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Cancel a sum against the same sum of the terms before."""
    context = context_of(goal.given)
    gap = gap_of(context, goal.shows)
    atoms = finite_folds(poly.atoms(gap.p), "sum") if gap else []
    for atom in atoms if len(atoms) > 1 else ():
        equation = gap_of(context, Use("telescope", (atom,)).conclusion)
        if gap and equation and (value := root_of(context, equation.p, atom)):
            left = finite_folds(poly.atoms(context.poly(replaced(term_of(gap.p), atom, value))), "sum")
            if len(left) < len(atoms) - 1 and (line := search.use(Line(goal), "telescope", atom)):
                return final(line.closed(reductions.rewritten(search, line.goal, atom, value, depth)))
    return None


def by_parts(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Abel's summation: where a sequence is read at i in one sum and at i + 1 in another, shift the second."""
    context = context_of(goal.given)
    atoms = finite_folds(atoms_of(context, goal.shows), "sum")
    places = {
        a: {(t.data, poly.value_of(context.poly(t.index - a.variable))) for t in subterms(a) if t.op == "entry"}
        for a in atoms
    }
    for atom, other in permutations(atoms, 2):
        if any(offset == 1 and (name, offset - 1) in places[other] - places[atom] for name, offset in places[atom]):
            line = Line(goal).fact("fold_shift", atom, num(-1))
            with search.without("by_parts"):
                return line.closed(reductions.rewritten(search, line.goal, atom, line.goal.given[-1].args[1], depth))
    return None
