"""Moves that take off what the two sides of a comparison share, to reach the place where they differ."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from derivations.kernel.intervals import NEGATIVE, POSITIVE
from derivations.kernel.operators import OPERATORS
from derivations.kernel.terms import (
    BINDERS,
    HALF,
    INFINITY,
    INTEGER,
    ONE,
    TRUE,
    Term,
    add,
    body_at,
    eq,
    fresh,
    is_number,
    make,
    mul,
    substitute,
    subterms,
)
from derivations.search.probability.quantities import ORDERS, means_in, named_in, outcome_for
from derivations.search.probability.sides import Sides, Summand, total, without
from derivations.search.scripts import Moves, Script, having, using
from derivations.search.tactics.shapes import atoms_of


def common_factors(script: Script, sides: Sides) -> Iterator[Moves]:
    if sides.op == "<" or not sides.small or not sides.large:
        return
    normal, rest, common = script.context.normal, sides.both, []
    for factor in sides.small[0]:
        same = [next((f for f in summand if normal(f) is normal(factor)), None) for summand in rest]
        if all(same):
            rest = [without(summand, f) for summand, f in zip(rest, same, strict=True) if f]
            common.append(factor)
    if not common:
        return
    small, large = total(rest[: len(sides.small)]), total(rest[len(sides.small) :])
    if sides.op == "==":
        yield having(eq(small, large))
    elif script.context.sign(script.context.poly(mul(common))) & POSITIVE:
        yield _having_all(mul(common) >= 0, small <= large)
    else:
        yield having(small >= large)


def _having_all(*formulas: Term) -> Moves:
    return lambda script: [script.have(formula) for formula in formulas]


def same_operation(script: Script, sides: Sides) -> Iterator[Moves]:
    if sides.op == "<" or [len(summand) for summand in sides.both] != [1, 1] or len(sides.small) != 1:
        return
    (a,), (b,) = sides.both
    if (a.op, a.data, len(a.args)) != (b.op, b.data, len(b.args)):
        return
    if a.op == "probability":
        yield partial(_included, [(a, b), (b, a)] if sides.op == "==" else [(a, b)])
    elif a.op == "product" or (a.op == "sum" and a.high is INFINITY):
        yield partial(_folds, a, b, sides.op)
    elif a.op == "call" or a.op in OPERATORS:
        pairs = zip(a.args, b.args, strict=True)
        differ = [(u, v) for u, v in pairs if script.context.normal(u) is not script.context.normal(v)]
        if sides.op == "==" and all(is_number(u) for u, _ in differ):
            yield using("congruence", a, b)
        elif sides.op == "<=" and a.op not in ("call", "abs"):
            yield _having_all(*(v <= u if _falls(script, a, u) else u <= v for u, v in differ))


def _falls(script: Script, term: Term, argument: Term) -> bool:
    if term.op == "pow" and argument is term.base:
        return script.context.sign(script.context.poly(term.exponent)) == NEGATIVE
    return term.op == "div" or (bool(OPERATORS[term.op].falls) and not OPERATORS[term.op].rises)


def _included(pairs: list[tuple[Term, Term]], script: Script) -> None:
    for small, large in pairs:
        w = outcome_for(small, large)
        script.fact("probability_monotone", w, body_at(small, w), body_at(large, w), by=_by_margins)


def _by_margins(script: Script) -> None:
    """One comparison of sums or suprema implies another if that holds by a wider margin."""
    w, implication = script.goal.shows.args if script.goal.shows.op == "forall" else (None, script.goal.shows)
    if w and implication.op == "implies" and all(event.op in ORDERS for event in implication.args):
        narrow, wide = (e.left - e.right if ">" in e.op else e.right - e.left for e in implication.args)
        folds = [{t for t in atoms_of(script.context, e) if t.op in BINDERS} for e in implication.args]
        if folds[0] != folds[1]:
            script.attempt(having(substitute(narrow <= wide, {w: script.introduce()[0]})))


def _folds(small: Term, large: Term, op: str, script: Script) -> None:
    if op == "==":
        script.fact("fold_congruent", small, large)
    elif small.op == "product":
        script.fact("product_monotone", small, large)
    else:
        exists, _ = script.fact("series_linear", small, large, -ONE, ONE).args
        script.fact("sum_nonnegative", exists.argument)


def term_by_term(script: Script, sides: Sides) -> Iterator[Moves]:
    """Sums over one range. A summand that is no sum is spread evenly over it."""
    first = next((place.factor for place in sides.places("sum") if place.factor.high is not INFINITY), None)
    if first is None:
        return
    context, limits = script.context, first.args[2:]
    i, count = fresh(first.variable, script.goal.shows, *script.goal.given), first.high - first.low + 1

    def fits(f: Term) -> bool:
        return f.op == "sum" and list(map(context.normal, f.args[2:])) == list(map(context.normal, limits))

    def term(summand: Summand) -> Term:
        fold = next(filter(fits, summand), None)
        return mul(summand) / count if fold is None else mul((*without(summand, fold), body_at(fold, i)))

    others = [mul(summand) for summand in sides.both if not any(map(fits, summand))]
    is_indexed = any(t.op == "sum" for t in subterms(*others)) or any(map(_has_index, means_in(*others)))
    if others and (is_indexed or context.formula(count > 0) is not TRUE):
        return
    small, large = (add(map(term, side)) for side in (sides.small, sides.large))
    if sides.op == "==":
        yield using("fold_congruent", make("sum", i, small, *limits), make("sum", i, large, *limits))
    else:
        gap = make("sum", i, large - small, *limits)
        yield using("sum_nonnegative", gap) if sides.op == "<=" else partial(_positive, gap)


def _has_index(term: Term) -> bool:
    return any(t.op in BINDERS and t.variable.sort == INTEGER for t in subterms(term))


def _positive(gap: Term, script: Script) -> None:
    script.have(body_at(gap, gap.low) > 0)
    script.fact("sum_exceeds_term", gap, gap.low)


def in_pairs(script: Script, sides: Sides) -> Iterator[Moves]:
    """Each summand against the one most like it, or else each factor."""
    small, large = (list(map(mul, side)) for side in (sides.small, sides.large))
    if len(small) == len(large) == 1:
        small, large = (list(summand) for summand in sides.both)
    if sides.op == "<" or len(small) != len(large) or len(small) < 2:
        return
    formulas = []
    for a in small:
        large.remove(b := min(large, key=partial(_distance, a)))
        formulas.append(make(sides.op, a, b))
    yield _having_all(*formulas)


def _distance(a: Term, b: Term) -> tuple[int, bool]:
    return len(named_in(a) ^ named_in(b)), a.op != b.op


def squared(script: Script, sides: Sides) -> Iterator[Moves]:
    """A root has no tangent at 0, so it is better off."""

    def is_root(f: Term) -> bool:
        return f.op == "pow" and script.context.normal(f.exponent) is HALF

    def square(summand: Summand) -> Term:
        return mul(f.base if is_root(f) else (f.argument if f.op == "abs" else f) ** 2 for f in summand)

    if sides.op == "<=" and len(sides.small) == len(sides.large) == 1:
        small, large = sides.both
        if any(is_root(f) and f.has_binder for f in large):
            yield _having_all(square(small) <= square(large))


def by_branches(script: Script, sides: Sides) -> Iterator[Moves]:
    """A choice, and the larger of several numbers, are each of their values in turn."""

    def choose(condition: Term, then: Term, otherwise: Term, trial: Script) -> None:
        trial.apply("cases", condition, by=having(then))
        trial.have(otherwise)

    for place in sides.places("if", "abs", "max", "min"):
        f = place.factor
        values = f.args[1:] if f.op == "if" else (f.argument, -f.argument) if f.op == "abs" else f.args
        if any(value.has_binder for value in values):
            formulas = [sides.putting(place, value) for value in values]
            if f.op == "if":
                yield partial(choose, f.condition, formulas[0], formulas[1])
                return
            if sides.op != "==" and place.is_small == (f.op != "min"):
                yield _having_all(*formulas)
                return
