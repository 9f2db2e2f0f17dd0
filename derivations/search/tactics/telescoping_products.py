"""Products whose factors cancel in turn."""

from __future__ import annotations

from derivations.kernel.claims import Goal
from derivations.kernel.context import Context
from derivations.kernel.facts import FACTS
from derivations.kernel.polynomials import Monomial
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import ONE, Term, eq, is_comparison, make, mentions, mul, num, substitute
from derivations.search.engine import Line, Search
from derivations.search.tactics import smt
from derivations.search.tactics.closed_forms import slope_of
from derivations.search.tactics.folds import Fold, termwise, written
from derivations.search.tactics.shapes import replaced

_LONGEST_SHIFT = 6


def cancelled_factors(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Put in the value of such a product, also where it is in each term of a sum."""
    if not is_comparison(goal.shows):
        return None
    for product in written(goal.shows, op="product"):
        if found := _value(search, Fold(search, goal, product), depth):
            return search.finish(Line(goal).then("rewrite", product, found[0], sides=(found[1],)), depth)
    for fold in (Fold(search, goal, total) for total in written(goal.shows)):
        for product in written(fold.body, op="product"):
            inner = Fold(search, fold.inside, product)
            if (F := _antiquotient(inner.context, inner)) is None:
                continue

            def by(part: Goal) -> Proof | None:
                with search.setting(is_termwise=False):  # in which the product would be only a number
                    return search.deepen(part, depth)

            other = fold.of(replaced(fold.body, product, _between_ends(inner, F)))
            line = termwise(search, Line(goal.showing(eq(fold.term, other))), "fold_congruent", fold.term, other, by=by)
            if proof := search.finish(line, 0):
                return search.finish(Line(goal).then("rewrite", fold.term, other, sides=(proof,)), depth)
    return None


def _between_ends(fold: Fold, F: Term) -> Term:
    return substitute(F, {fold.i: fold.high}) / substitute(F, {fold.i: fold.low - 1})


def _value(search: Search, fold: Fold, depth: int) -> tuple[Term, Proof] | None:
    if (F := _antiquotient(fold.context, fold)) is None:
        return None
    value, quotients = _between_ends(fold, F), FACTS["telescope_product"](fold.of(F)).conclusion.left
    line: Line | None = Line(fold.goal.showing(eq(fold.term, value)))
    line = termwise(search, line, "telescope_product", fold.of(F), by=lambda g: search.deepen(g, depth))
    line = termwise(search, line, "fold_congruent", fold.term, quotients, by=lambda g: search.deepen(g, depth))
    proof = smt.follows(search, line, 2)
    return (value, proof) if proof else None


def _antiquotient(context: Context, fold: Fold) -> Term | None:
    """An F for which each factor is F(i)/F(i - 1), if some of its parts are others a few steps on."""
    i, (scale, factors) = fold.i, context.factor(fold.poly)
    parts = [(num(scale) * mul(base**e for base, e in factors if not mentions(base, i))) ** i]
    left: Monomial = tuple(power for power in factors if mentions(power[0], i))
    has_cancelled = False
    while left:
        first = max((base for base, _ in left), key=lambda base: len(_shifts(context, base, i, left)))
        shifts = _shifts(context, first, i, left)
        parts += [substitute(first, {i: i + j}) ** e for base, e in left for j in range(1, shifts.get(base, 0) + 1)]
        if excess := sum(e for base, e in left if base in shifts):
            if slope_of(context, first, i) is not ONE or not context.is_integer(first):
                return None
            parts.append(make("factorial", first) ** excess)
        has_cancelled |= len(shifts) > 1
        left = tuple(power for power in left if power[0] not in shifts)
    return mul(context.normal(part) if part is parts[0] else part for part in parts) if has_cancelled else None


def _shifts(context: Context, first: Term, i: Term, factors: Monomial) -> dict[Term, int]:
    """The bases that are the first one so many steps on."""
    moved = {context.normal(substitute(first, {i: i + step})): step for step in range(_LONGEST_SHIFT + 1)}
    return {base: moved[base] for base, _ in factors if base in moved}
