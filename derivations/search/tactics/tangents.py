"""Jensen's inequality for a few points with symbolic weights, by the tangent at their mean."""

from __future__ import annotations

from collections.abc import Iterator

from derivations.kernel import polynomials as poly
from derivations.kernel.calculus import derivative
from derivations.kernel.claims import Goal
from derivations.kernel.context import Context, context_of
from derivations.kernel.polynomials import term_of
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import ONE, Term, add, eq, fresh, rebuilt, substitute, var
from derivations.search.engine import Line, Search
from derivations.search.tactics import smt
from derivations.search.tactics.shapes import coefficient, inequality, outer_subterms

_MOST_POINTS = 4


def tangent_at_the_mean(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Where the gap is just the weighted sum of the points' distances from that tangent."""
    context = context_of(goal.given)
    if not (gap := inequality(goal)) or gap.op != ">=" or goal.shows.has_binder:
        return None
    c = fresh(var("c"), goal.shows, *goal.given)
    for f, inner, points in _convex_combinations(context, goal.shows, c):
        weights = [term_of(coefficient(context.poly(inner), ((x, 1),))) for x in points]
        slope = substitute(derivative(f, c), {c: inner})
        for sign in 1, -1:
            heights = [sign * (substitute(f, {c: x}) - substitute(f, {c: inner}) - slope * (x - inner)) for x in points]
            total = add(w * height for w, height in zip(weights, heights, strict=True))
            if line := search.have(Line(goal), eq(total, term_of(gap.p))) if _is_zero(context, total, gap.p) else None:
                for w, x in zip(weights, points, strict=True):
                    line = line and _above_tangent(search, line, sign, f, c, x, inner, w, depth)
                return smt.follows(search, line, len(line.goal.given) - len(goal.given)) if line else None
    return None


def _is_zero(context: Context, total: Term, p: poly.Poly) -> bool:
    return not context.factor(poly.minus(context.poly(total), p))[0]


def _convex_combinations(context: Context, formula: Term, c: Term) -> Iterator[tuple[Term, Term, list[Term]]]:
    """A function of c, a sum at which it is taken, and the variables in that sum at which it is taken too."""
    taken = [t for t in outer_subterms(formula) if t.op in ("exp", "log") or (t.op == "pow" and t.exponent.op != "num")]
    for term in (t for t in taken if t.args[0].op == "add"):
        f, inner = rebuilt(term, (c, *term.args[1:])), term.args[0]
        points = [x for x in poly.atoms(context.poly(inner)) if substitute(f, {c: x}) in taken]
        if 2 <= len(points) <= _MOST_POINTS:
            yield f, inner, points


def _above_tangent(
    search: Search, line: Line, sign: int, f: Term, c: Term, x: Term, mean: Term, weight: Term, depth: int
) -> Line | None:
    """It is shown for any centre of the mean's sign, where nothing of the weights is in the way."""
    height = sign * (substitute(f, {c: x}) - f - derivative(f, c) * (x - c))
    general = Line(line.goal.showing(substitute(height, {c: mean}) >= 0)).then("define", c, mean)
    signed = search.have(general, c > 0) if f.op != "exp" else general
    proof = signed and search.prove(Goal(_about(signed.goal, height), height >= 0), depth)
    if not (signed and proof):
        return None
    shown = signed.have(height >= 0, Proof("keep", _about(signed.goal, height), (proof,)))
    proof = search.finish(search.rewrite(shown, c, mean), 0)
    if not proof:
        return None
    at_mean = substitute(height, {c: mean})
    args = weight * at_mean >= 0, at_mean >= 0, ONE, weight
    return search.use(line.have(at_mean >= 0, proof), "elimination", *args)


def _about(goal: Goal, term: Term) -> tuple[Term, ...]:
    return tuple(h for h in goal.given if h.free <= term.free)
