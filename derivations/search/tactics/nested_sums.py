"""Sums whose terms hold sums: functions of a running total, and double sums that are simpler in the other order."""

from __future__ import annotations

from collections.abc import Iterator

from derivations.kernel import polynomials as poly
from derivations.kernel.claims import Goal
from derivations.kernel.context import context_of
from derivations.kernel.polynomials import term_of
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import Term, body_at, eq, fresh, make, mentions, substitute, subterms, var
from derivations.search.engine import Line, Search
from derivations.search.tactics import closed_forms, induction, reductions, smt, sum_bounds
from derivations.search.tactics.folds import Fold, finite_folds
from derivations.search.tactics.shapes import all_atoms, directions, gap_of, inequality, replaced


def running_totals(search: Search, goal: Goal, depth: int) -> Proof | None:
    """The sum of a[i]*f(a[1] + … + a[i]) is a Riemann sum of f. Induction compares it with the integral."""
    context = context_of(goal.given)
    if not (gap := inequality(goal)):
        return None
    for atom in finite_folds(poly.atoms(gap.p), "sum"):
        for integral in _integrals(Fold(search, goal, atom)):
            for direction in directions(context, gap.p, atom):
                bound = make(">=" if direction > 0 else "<=", atom, integral)
                rest = goal.showing(replaced(gap.formula, atom, integral))
                if any(map(search.samples.refute, (goal.showing(bound), rest))):
                    continue
                with search.without("running_totals"):
                    last = search.deepen(rest, depth)
                    if last and (first := induction.over_terms(search, goal.showing(bound), depth)):
                        line = Line(goal).have(bound, first).have(rest.shows, Proof("keep", goal.given, (last,)))
                        return smt.follows(search, line, 2)
    return None


def _integrals(fold: Fold) -> Iterator[Term]:
    """Of f, between the first and the last value of each running total."""
    x = fresh(var("x"), fold.body, *fold.goal.given)
    context = context_of((*fold.goal.given, x > 0))
    for total in finite_folds(all_atoms(fold.context, fold.poly), "sum"):
        step = fold.context.poly(body_at(total, fold.i))
        if not mentions(total.high, fold.i) or len(step) != 1:
            continue
        ratio = fold.context.mul(fold.poly, {poly.raised(m, -1): 1 / c for m, c in step.items()})
        f = context.poly(replaced(term_of(ratio), total, x))
        for m, c in f.items() if len(f) == 1 and not mentions(term_of(f), fold.i) else ():
            if primitive := closed_forms.antiderivative(context, m, x):
                F = context.normal(c * primitive)
                start, end = (substitute(total, {fold.i: i}) for i in (fold.low - 1, fold.high))
                yield substitute(F, {x: end}) - substitute(F, {x: context.normal(start)})


def swapped(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Where only the inner index picks entries, the other order leaves an inner sum of explicit terms."""
    context = context_of(goal.given)
    gap = gap_of(context, goal.shows)
    for atom in finite_folds(poly.atoms(gap.p), "sum") if gap else ():
        fold = Fold(search, goal, atom)
        entries = [t for t in subterms(fold.body) if t.op in ("entry", "call")]
        if entries and not any(mentions(entry, fold.i) for entry in entries):
            for use in sum_bounds.swaps(fold):
                line = search.use(Line(goal), use.name, *use.args, depth=1)
                equation = eq(atom, use.conclusion.right)
                if proof := line and smt.follows(search, Line(line.goal.showing(equation))):
                    line = line.have(equation, proof).keep((*goal.given, equation))
                    with search.without("swapped"):
                        return line.closed(reductions.rewritten(search, line.goal, atom, equation.right, depth + 1))
    return None
