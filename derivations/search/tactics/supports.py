"""Sums and products of terms that may be 0, where a logarithm needs them positive."""

from __future__ import annotations

from derivations.kernel.claims import Goal
from derivations.kernel.context import context_of
from derivations.kernel.intervals import NOUGHT, POSITIVE
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import ZERO, Term, eq, fresh, implies, in_range, is_comparison, make, negation
from derivations.search.engine import INDUCTIONS, Line, Search
from derivations.search.tactics import smt
from derivations.search.tactics.folds import Fold, finite_folds, termwise, written
from derivations.search.tactics.shapes import atoms_of


def positive_sum(search: Search, goal: Goal, depth: int) -> Proof | None:
    """A weighted sum of positive numbers is positive if the weights are not all 0: were it 0, each term would be."""
    total = goal.shows.left if goal.shows.op in (">", "!=") and goal.shows.right is ZERO else ZERO
    if not finite_folds([total], "sum") or not _may_vanish(fold := Fold(search, goal, total)):
        return None

    def each_is_0(part: Goal) -> Proof | None:
        (index,) = part.shows.free - goal.shows.free
        line = termwise(search, Line(part), "sum_exceeds_term", total, index, by=lambda g: search.prove(g, 0))
        return search.finish(line, 0)

    def all_weights_0(case: Goal, weights: Term) -> Proof | None:
        zeros = Fold(search, goal, weights).of(ZERO)
        return search.finish(termwise(search, Line(case), "fold_congruent", weights, zeros, by=each_is_0), 0)

    stated = written(*(h for h in goal.given if is_comparison(h)))
    for weights in (t for t in stated if t.args[2:] == fold.limits and t is not total):
        for_now = goal.assuming(total <= 0)
        if proof := all_weights_0(for_now, weights):
            plain = search.prove(goal.assuming(total > 0), 0)
            return plain and Proof("cases", (total <= 0,), (proof, plain))
    return None


def zero_factor(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Either every factor of a product is positive, or one is 0 and so is the product."""
    for product in finite_folds(atoms_of(context_of(goal.given), goal.shows), "product"):
        fold = Fold(search, goal, product)
        if not _may_vanish(fold) or not is_comparison(goal.shows):
            continue
        always = make("forall", fold.i, implies(in_range(fold.i, *fold.limits), fold.body > 0))
        with search.without("zero_factor", *INDUCTIONS):
            if (line := _vanished(search, fold, negation(always))) and (other := search.finish(line, depth)):
                proof = search.deepen(goal.assuming(always), depth + 1)
                return proof and Proof("cases", (always,), (proof, other))
    return None


def _may_vanish(fold: Fold) -> bool:
    return fold.context.sign(fold.poly) == POSITIVE | NOUGHT


def _vanished(search: Search, fold: Fold, some_is_not_positive: Term) -> Line | None:
    """The goal in that case, with 0 for the product."""
    j = fresh(fold.i, fold.goal.shows, *fold.goal.given)
    start = Line(fold.goal.assuming(some_is_not_positive)).then("obtain", some_is_not_positive, j)
    start = start.keep(h for h in start.goal.given if h is not some_is_not_positive)
    line = search.have(Line(start.goal.showing(eq(fold.term, 0))), eq(fold.at(j), 0))
    line = search.use(search.use(line, "fold_split", fold.term, j), "fold_split", fold.of(fold.body, high=j), j - 1)
    proof = smt.follows(search, line, 3)
    return start.then("rewrite", fold.term, ZERO, sides=(proof,)) if proof else None
