"""Moves that put a classical bound in the place of a probability, a supremum or the square of a mean."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from derivations.kernel.calculus import derivative
from derivations.kernel.claims import RejectedError
from derivations.kernel.context import Context
from derivations.kernel.facts import FACTS
from derivations.kernel.terms import (
    INFINITY,
    ONE,
    REAL,
    TRUE,
    ZERO,
    Term,
    add,
    all_of,
    body_at,
    conjuncts,
    eq,
    exp,
    forall,
    fresh,
    implies,
    in_range,
    is_comparison,
    make,
    mentions,
    negation,
    substitute,
    var,
)
from derivations.rewriting import replaced
from derivations.search.probability.events import covered, pay_for, without_range
from derivations.search.probability.existence import attain, finite_total, integer_range
from derivations.search.probability.extrema import EXTREMA
from derivations.search.probability.quantities import exists, has_mean, levels, means_in, named_in, outcome_for
from derivations.search.probability.sides import Place, Sides, total
from derivations.search.probability.tails import chernoff
from derivations.search.probability.unions import families
from derivations.search.scripts import Moves, Script, using
from derivations.search.tactics.matching import matches
from derivations.search.tactics.shapes import Gap, essential, outer_subterms, root_of

MOST_TRIED = 3


def _through(sides: Sides, place: Place, bound: Term, by: Moves | None, script: Script) -> None:
    """The comparison holds with the bound in that place, and it is one."""
    script.have(sides.putting(place, bound))
    script.have(place.factor <= bound if place.is_small else place.factor >= bound, by)
    script.have(place.weight >= 0)


def union_bounds(script: Script, sides: Sides) -> Iterator[Moves]:
    w = outcome_for(script.goal.shows, *script.goal.given)
    for place in sides.places("probability") if sides.op != "==" else ():
        event = body_at(place.factor, w)
        if place.is_small:
            yield from (partial(_through, sides, place, *way) for way in _unions(sides, w, event))
        elif any(_unions(sides, w, negation(event))):
            bound = 1 - make("probability", w, negation(event))
            yield partial(_through, sides, place, bound, using("complement", w, event))


def _unions(sides: Sides, w: Term, event: Term) -> Iterator[tuple[Term, Moves]]:
    """Bounds on the probability of the event, each with its proof."""
    if event.op == "or" and event.args:
        parts = list(event.args)
        yield add(make("probability", w, part) for part in parts), partial(covered, w=w, event=event, events=parts)
    elif event.op == "exists" and (limits := integer_range(*event.args)):
        k = event.variable
        costs = [make("probability", w, without_range(k, event.body, limits))]
        if limits[1] is INFINITY:  # only a series in sight is known to converge
            costs = [p.weight * body_at(p.factor, k) for p in sides.places("sum") if p.factor.high is INFINITY]
        for cost in costs:
            yield make("sum", k, cost, *limits), partial(pay_for, w=w, union=event, cost=cost)
    elif is_comparison(event):
        for extremum in [t for t in outer_subterms(event) if t.op in EXTREMA and finite_total(t, ZERO)][:1]:
            k = fresh(extremum.variable, event)
            condition = substitute(extremum.condition, {extremum.variable: k})
            union = make("exists", k, all_of(condition, replaced(event, extremum, body_at(extremum, k))))
            yield make("probability", w, union), partial(_attained, w, event, union, extremum)
        if any(t.op == "sum" or (t.op in EXTREMA and not finite_total(t, ZERO)) for t in outer_subterms(event)):
            yield from _in_sight(sides, w, event)


def _in_sight(sides: Sides, w: Term, event: Term) -> Iterator[tuple[Term, Moves]]:
    """A sum is large only if one of its terms is, in a sense that the sum of probabilities in sight tells."""

    def unless_none(union: Term, script: Script) -> None:
        script.have(forall(w, implies(negation(union), negation(event))))
        script.fact("probability_monotone", w, event, union)

    for fold in (place.factor for place in sides.places("sum") if place.factor.body.op == "probability"):
        k = fresh(fold.variable, fold, event)
        union = make("exists", k, all_of(in_range(k, fold.low, fold.high), body_at(body_at(fold, k), w)))
        yield make("probability", w, union), partial(unless_none, union)


def _attained(w: Term, event: Term, union: Term, extremum: Term, script: Script) -> None:
    def at_its_index(side: Script) -> None:
        there = substitute(extremum, {w: side.introduce()[0]})
        k = attain(side, there)
        side.apply("rewrite", there, body_at(there, k))
        side.fact("witness", side.goal.shows, k)

    script.fact("probability_monotone", w, event, union, by=at_its_index)


def moment_bounds(script: Script, sides: Sides) -> Iterator[Moves]:
    """Markov's inequality, for a mean that a hypothesis speaks of, or for the quantity of the event."""

    def markov(place: Place, x: Term, level: Term, trial: Script) -> None:
        trial.have(level > 0)
        trial.have(exists(w, x))
        _through(sides, place, make("expect", w, x) / level, None, trial)

    w = outcome_for(script.goal.shows, *script.goal.given)
    said = means_in(*(c for h in script.goal.given if has_mean(h) for c in _comparisons(h, script.goal.shows)))
    for place in sides.places("probability") if sides.op != "==" else ():
        event = body_at(place.factor, w)
        known = [body_at(m, w) for m in said if m.op == "expect" and named_in(m) & named_in(event)]
        if place.is_small and is_comparison(event) and known:
            quantities = dict.fromkeys([*known, event.left if ">" in event.op else event.right])
            ways = [(x, level) for x in quantities for level in levels(event, x, w)]
            yield from (partial(markov, place, *way) for way in list(dict.fromkeys(ways))[-MOST_TRIED:])


def _comparisons(hypothesis: Term, shows: Term) -> Iterator[Term]:
    """What it concludes of the terms in sight."""
    if hypothesis.op == "forall":
        for value in matches(hypothesis.variable, hypothesis.body, [shows])[:MOST_TRIED]:
            yield from _comparisons(body_at(hypothesis, value), shows)
    elif hypothesis.op == "implies":
        yield from _comparisons(hypothesis.conclusion, shows)
    elif is_comparison(hypothesis):
        yield hypothesis


def chernoff_bounds(script: Script, sides: Sides) -> Iterator[Moves]:
    """From a bound on a moment generating function, at the best of its arguments."""

    def best(bound: Term, theta: Term, threshold: Term) -> list[Term]:
        return _stationary(script.context, bound * exp(-theta * threshold), theta)

    is_tail = sides.op == "<=" and any(sides.places("probability"))
    if is_tail and any(family.quantity.body.op == "exp" for family in families(script, "expect")):
        yield partial(chernoff, theta=None, exponents=best)


def _stationary(context: Context, f: Term, x: Term) -> list[Term]:
    """Where the derivative is 0, if that is a linear equation."""
    with suppress(RejectedError):  # it has no derivative
        slope = essential(context, Gap(context.poly(derivative(f, x)), "=="))
        return list(filter(None, [root_of(context, slope.p, x)]))
    return []


def extrema(script: Script, sides: Sides) -> Iterator[Moves]:
    """A supremum is at most what bounds all its terms, and at least any one of them."""
    places = list(sides.places(*EXTREMA))
    if places and sides.op == "==":
        small, large = sides.formula.args
        yield lambda trial: trial.have(all_of(small <= large, large <= small))
        return
    outward = [place for place in places if place.is_small == (place.factor.op == "sup")]
    if len(outward) == 1 and sides.op == "<=" and [(place.factor,) for place in places] == sides.both:
        for other in places:
            if other.factor.op == outward[0].factor.op and other not in outward:
                yield partial(_at_the_same_place, outward[0].factor, other.factor)
    if outward and sides.op == "<=":
        yield partial(_all_terms, sides, outward[0])
    for place in [place for place in places if place not in outward][:1]:
        v, body, _ = place.factor.args
        others = total(sides.small if not place.is_small else sides.large)
        values = [*matches(v, body, [others]), *([v] if mentions(others, v) else [])]
        values += _stationary(script.context, body, v) if v.sort == REAL else []
        yield from (partial(_one_term, sides, place, value) for value in list(dict.fromkeys(values))[:MOST_TRIED])


def _all_terms(sides: Sides, place: Place, script: Script) -> None:
    own, other = (sides.small, sides.large) if place.is_small else (sides.large, sides.small)
    k = own.index(place.summand)
    bound = total(other) - total(own[:k] + own[k + 1 :])
    script.have(place.weight > 0)
    _has_terms(place.factor, script)
    script.fact("extremum_least", place.factor, bound if place.weight is ONE else bound / place.weight)


def _has_terms(extremum: Term, script: Script) -> None:
    script.have(conjuncts(FACTS["extremum_bounds"](extremum).conclusion)[-1], using("extremum_bounds", extremum))


def _at_the_same_place(inner: Term, outer: Term, script: Script) -> None:
    """Each term of the one extremum lies within the term of the other that has the same argument."""

    def each_term(side: Script) -> None:
        v = side.introduce()[0]
        side.have(make("<=" if inner.op == "sup" else ">=", body_at(inner, v), body_at(outer, v)))
        _instance(outer, v, side)

    _has_terms(inner, script)
    script.fact("extremum_least", inner, outer, by=lambda side: side.have(conjuncts(side.goal.shows)[-1], each_term))


def _instance(extremum: Term, value: Term, script: Script) -> None:
    universal = conjuncts(script.fact("extremum_bounds", extremum))[0]
    script.detach(script.instance(universal, value))


def _one_term(sides: Sides, place: Place, value: Term, script: Script) -> None:
    v, _, condition = place.factor.args
    script.have(substitute(condition, {v: value}))
    _through(sides, place, body_at(place.factor, value), partial(_instance, place.factor, value), script)


def attained(script: Script, sides: Sides) -> Iterator[Moves]:
    """Inside a function, the largest of finitely many terms is one of them."""

    def at_its_index(extremum: Term, trial: Script) -> None:
        trial.apply("rewrite", extremum, body_at(extremum, attain(trial, extremum)))
        trial.have(trial.goal.shows)

    factors = {f for summand in sides.both for f in summand}
    inside = [t for t in outer_subterms(sides.formula) if t.op in EXTREMA and t not in factors]
    if any(sides.places("sum")):
        yield from (partial(at_its_index, t) for t in inside[:1] if finite_total(t, ZERO))


def single_terms(script: Script, sides: Sides) -> Iterator[Moves]:
    """A sum with no negative term is at least the one in sight, as when it bounds a maximum."""
    folds = list(sides.places("sum"))
    for place in folds if len(folds) == 1 and not folds[0].is_small and sides.op != "==" else ():
        for k in matches(place.factor.variable, place.factor.body, [total(sides.small)])[:1]:
            yield partial(_through, sides, place, body_at(place.factor, k), using("sum_exceeds_term", place.factor, k))


def cauchy_schwarz(script: Script, sides: Sides) -> Iterator[Moves]:
    means = [place.factor for place in sides.places("expect", "probability") if not place.is_small]
    for place in sides.places("pow") if sides.op == "<=" and len(means) == 2 and len(sides.large) == 1 else ():
        base, exponent = place.factor.args
        product = base.argument if base.op == "abs" else base
        if (
            place.is_small
            and product.op in ("expect", "probability")
            and script.context.formula(eq(exponent, 2)) is TRUE
        ):
            yield partial(_discriminant, means[0], means[1], product)


def _discriminant(a: Term, b: Term, c: Term, script: Script) -> None:
    """c² is at most ab, since a quadratic form is never negative. Three of its values show that, also where ab is 0."""
    s = fresh(var("s"), script.goal.shows, *script.goal.given)
    t = fresh(var("t"), script.goal.shows, *script.goal.given)
    form = script.have(forall(s, forall(t, 2 * s * t * c <= s**2 * a + t**2 * b)))
    for first, second in ((c, a), (b, c), (c, ONE)):
        script.instance(script.instance(form, first), second)
