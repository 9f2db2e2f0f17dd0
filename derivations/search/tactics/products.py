"""Finite products, as exponentials of sums or term by term."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from derivations.kernel import polynomials as poly
from derivations.kernel.claims import Goal
from derivations.kernel.context import context_of
from derivations.kernel.polynomials import term_of
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import TRUE, Term, body_at, is_comparison, log, make
from derivations.search.engine import Line, Search
from derivations.search.tactics import known, reductions, sum_bounds
from derivations.search.tactics.folds import Fold, finite_folds, termwise, written
from derivations.search.tactics.shapes import (
    atoms_of,
    gap_of,
    inequality,
    outer_subterms,
    replaced,
    root_of,
)


def products(search: Search, goal: Goal, depth: int) -> Proof | None:
    """A product of positive terms is the exponential of a sum. Others are compared term by term."""
    context = context_of(goal.given)
    atoms = finite_folds(atoms_of(context, goal.shows), "product")
    for atom in atoms:
        if line := termwise(search, Line(goal), "product_as_sum", atom, by=lambda g: search.prove(g, 0)):
            value = line.goal.given[-1].args[1]
            if proof := line.closed(reductions.rewritten(search, line.goal, atom, value, depth)):
                return proof
    line = Line(goal)
    for fold in (Fold(search, goal, atom) for atom in atoms):
        others = [*(a for a in atoms if a is not fold.term), *map(fold.of, _larger_terms(fold))]
        for other in (t for t in dict.fromkeys(others) if _could_bound(fold, t)):
            below = partial(search.prove, depth=depth - 1)
            line = termwise(search, line, "product_monotone", fold.term, other, by=below) or line
            line = termwise(search, line, "product_as_sum", other, by=partial(search.prove, depth=0)) or line
    return search.finish(line, depth - 1) if line.steps else None


def stated_products(search: Search, goal: Goal, depth: int) -> Proof | None:
    """What a hypothesis says of a product of positive terms, it says of the sum of their logarithms."""
    if not is_comparison(goal.shows) or not written(goal.shows):
        return None
    for h in (h for h in goal.given if h.op in ("==", ">=", "<=", ">", "<") and h.left.op == "product"):
        line = termwise(search, Line(goal), "product_as_sum", h.left, by=lambda g: search.prove(g, 0))
        if line and h.left not in outer_subterms(goal.shows):
            in_logs = make(h.op, value := line.goal.given[-1].right, h.right)
            line = search.use(search.have(line, in_logs), "take_logs", in_logs)
            line = search.have(line, said := make(h.op, value.argument, log(h.right)))
            return search.finish(line and line.keep([*(g for g in goal.given if g is not h), said]), depth)
    return None


def _could_bound(fold: Fold, larger: Term) -> bool:
    gap, samples = inequality(fold.goal), fold.search.samples
    if (fold.term <= larger) in fold.goal.given or samples.refute(fold.pointwise(fold.body <= body_at(larger, fold.i))):
        return False
    return not (gap and samples.refute(fold.goal.showing(replaced(gap.formula, fold.term, larger))))


def _larger_terms(fold: Fold) -> Iterator[Term]:
    goal, p = fold.inside, fold.poly
    for fact in (*known.from_hypotheses(goal, {}), *known.classical(goal.showing(poly.term_of(p) >= 0), p, False)):
        gap = gap_of(fold.context, fact.formula)
        for atom in (a for a in poly.atoms(p) if a.op in ("entry", "call")):
            if gap and (root := root_of(fold.context, gap.p, atom)):
                yield replaced(term_of(p), atom, root)
    yield Term("exp", (fold.body - 1,))
    outer = context_of(fold.goal.given)
    gap = inequality(fold.goal)
    if gap and (limit := root_of(outer, gap.p, fold.term)) and outer.formula(limit > 0) is TRUE:
        for exponent, _ in sum_bounds.merged(fold.search, fold.goal, outer.log(outer.poly(limit))):
            yield Term("exp", (exponent.at(fold.i),))
