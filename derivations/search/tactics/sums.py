"""Goals with finite sums, settled term by term or by a pool of bounds on the sums."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from derivations.kernel import polynomials as poly
from derivations.kernel.claims import Goal
from derivations.kernel.context import context_of
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import FALSE, TRUE, ZERO, Term, is_comparison, subterms
from derivations.search.engine import INDUCTIONS, Line, Search, final
from derivations.search.tactics import smt, sum_bounds
from derivations.search.tactics.folds import Fold, finite_folds, is_series, termwise, written
from derivations.search.tactics.shapes import (
    Gap,
    all_atoms,
    atoms_of,
    directions,
    gap_of,
    inequality,
)
from derivations.search.tactics.sum_bounds import Use

MOST_BOUNDS = 14
_LOOKING_INSIDE = (
    *("as_numbers", "at_once", "bound_terms", "bounds", "compare"),
    *("align", "by_parts", "evaluate", "integrals", "products", "running_totals", "swapped", "telescopes"),
    *("reindexed", "cancelled_in_turn", "positive_sum", "taylor", "zero_factor"),
)


def as_numbers(search: Search, goal: Goal, depth: int) -> Proof | None:
    """In one term or one step, all that is used of a sum is its sign, and that it is at least each of its terms."""
    has_sums = any(h.has_binder for h in (goal.shows, *goal.given))
    if not (search.is_termwise and has_sums and is_comparison(goal.shows)):
        return None
    atoms = atoms_of(context_of(goal.given), goal.shows, *goal.given)
    if any(a.op in ("expect", "probability", "conditional", "sup", "inf") or is_series(a) for a in atoms):
        return None
    uses = [use for a in finite_folds(atoms, "sum") for use in sum_bounds.single_terms(Fold(search, goal, a))]
    with search.without(*_LOOKING_INSIDE):
        line = _with_bounds(search, goal, uses, 0)
        with search.setting(samples=search.blind_samples):
            # Under another name, or the search would take it for a goal that it is already at.
            return final(search.finish(line.have(ZERO <= ZERO), depth))


def bounds(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Prove what can be said of the sums in sight, and leave the rest to algebra."""
    context = context_of(goal.given)
    gap = gap_of(context, goal.shows) or Gap({}, ">=")
    relevant = list(filter(is_comparison, goal.given))
    own = finite_folds(all_atoms(context, gap.p), "sum")
    in_sight = finite_folds([*own, *atoms_of(context, *relevant)], "sum")
    if not in_sight:
        return None
    uses = list(_by_form(search, goal, in_sight))
    if proof := _finish_with(search, goal, uses, depth, then=0):
        return proof
    uses += _by_terms(search, goal, gap, own, in_sight)
    new = finite_folds(atoms_of(context, *(use.conclusion for use in uses)), "sum")
    for atom in [a for a in new if a not in in_sight][:4]:
        uses += sum_bounds.rearrangements(Fold(search, goal, atom), [*in_sight, *new])
    return _finish_with(search, goal, uses, depth)


def at_once(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Take all the sums over one range as one, and settle the matter term by term."""
    if not (gap := gap_of(context_of(goal.given), goal.shows)):
        return None
    for fold, rest in sum_bounds.merged(search, goal, gap.p):
        if gap.op == "==" and not rest and (proof := _equal_terms(search, fold, depth)):
            return proof
        for use in sum_bounds.all_terms_at_once(fold, rest) if ">" in gap.op else ():
            if _could_close(search, goal, gap, use) and (proof := _finish_with(search, goal, [use], depth)):
                return proof
    return None


def bound_terms(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Bound the terms of the sums over one range, and go on with the sum of the bounds."""
    context = context_of(goal.given)
    if not (gap := inequality(goal)):
        return None
    for fold, _ in sum_bounds.merged(search, goal, gap.p):
        uses = (use for use in sum_bounds.term_by_term(fold, 1) if _could_close(search, goal, gap, use))
        for rank, use in enumerate(islice(uses, depth + 1)):
            rest = Gap(poly.minus(gap.p, context.poly(use.args[0])), gap.op).formula
            proof = search.prove(goal.showing(rest), depth - (rank > 0))
            if proof and (line := _with_bounds(search, goal, [use], depth)).steps:
                return smt.follows(search, line.have(rest, Proof("keep", goal.given, (proof,))), 2)
    return None


def _equal_terms(search: Search, fold: Fold, depth: int) -> Proof | None:
    zero = fold.of(fold.body * 0)
    line = termwise(search, Line(fold.goal), "fold_congruent", fold.term, zero, by=lambda g: search.prove(g, depth))
    return search.finish(line, 0)


def _could_close(search: Search, goal: Goal, gap: Gap, use: Use) -> bool:
    context = context_of(goal.given)
    return not search.samples.refute(goal.showing(Gap(poly.minus(gap.p, context.poly(use.args[0])), ">=").formula))


def _by_form(search: Search, goal: Goal, atoms: list[Term]) -> Iterator[Use]:
    whole = list(dict.fromkeys([*atoms, *written(goal.shows, *filter(is_comparison, goal.given))]))
    folds = [Fold(search, goal, atom) for atom in atoms[:8]]
    for fold in folds:
        yield from sum_bounds.single_terms(fold)
        yield from sum_bounds.rearrangements(fold, atoms)
    for fold in {fold.limits: fold for fold in folds}.values():
        yield from sum_bounds.cauchy_schwarz(fold, whole[::-1])


def _by_terms(search: Search, goal: Goal, gap: Gap, own: list[Term], in_sight: list[Term]) -> Iterator[Use]:
    context = context_of(goal.given)
    for fold in (Fold(search, goal, atom) for atom in own[:6]):
        for direction in directions(context, gap.p, fold.term) if ">" in gap.op else (1, -1):
            yield from sum_bounds.jensen(fold, direction, in_sight)
            yield from sum_bounds.term_by_term(fold, direction)
            yield from sum_bounds.by_size(fold, direction, in_sight)
    for atom in in_sight[:6]:
        if any(t.op == "log" for t in subterms(atom)):
            yield from sum_bounds.means(Fold(search, goal, atom), in_sight)


def _with_bounds(search: Search, goal: Goal, uses: Iterable[Use], depth: int) -> Line:
    context, line = context_of(goal.given), Line(goal)
    seen = {TRUE, FALSE}
    for use in uses:
        if len(seen) < MOST_BOUNDS and (normal := context.formula(use.conclusion)) not in seen:
            effort = depth if use.is_hard else max(depth - 1, 1)
            # Each is proved from the goal's own hypotheses, which the bounds before it would only clutter.
            alone = Line(goal.showing(use.conclusion))
            used = termwise(search, alone, use.name, *use.args, by=partial(search.deepen, depth=effort))
            if used and (proof := search.finish(used, 0)):
                seen.add(normal)
                line = line.have(use.conclusion, Proof("keep", goal.given, (proof,)))
    return line


def _finish_with(search: Search, goal: Goal, uses: Iterable[Use], depth: int, then: int | None = None) -> Proof | None:
    line = _with_bounds(search, goal, uses, depth)
    if not line.steps:
        return None
    linear = smt.solve(search, line.goal, smt.relevant(line.goal), "linear", smt.MEDIUM)
    with search.without(*INDUCTIONS):
        return line.closed(linear or search.deepen(line.goal, depth - 1 if then is None else then))
