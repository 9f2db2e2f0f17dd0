"""A tail probability tends to 0 or 1, so a bound on it that holds however far out must allow for that limit."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from derivations.kernel.context import context_of
from derivations.kernel.intervals import NEGATIVE, POSITIVE
from derivations.kernel.terms import (
    FALSE,
    INTEGER,
    ONE,
    REAL,
    ZERO,
    Term,
    body_at,
    fresh,
    is_comparison,
    make,
    mentions,
    negation,
    ordered,
    sqrt,
    substitute,
    var,
)
from derivations.search.probability.quantities import ORDERS, outcome_for, random_parts
from derivations.search.scripts import Moves, Script


def limits(given: tuple[Term, ...]) -> Iterator[Moves]:
    """Each, if it succeeds, leaves hypotheses that clash."""
    context = context_of(tuple(h for h in given if not h.has_binder))
    for h in given:
        if h.op != "forall" or h.variable.sort not in (REAL, INTEGER):
            continue
        t, body = h.args
        guard, said = body.args if body.op == "implies" else (None, body)
        for chance, bound in permutations(said.args) if is_comparison(said) else ():
            if chance.op != "probability" or chance.body.op not in ORDERS or bound.has_binder:
                continue
            w, event = chance.args
            large, small = event.args if ">" in event.op else event.args[::-1]
            parts = random_parts(context, t, large - small)  # The event is that x + slope * t is positive.
            if set(parts) != {t, ONE} or mentions(parts[t], w):
                continue
            sign = context.sign(context.poly(parts[t]))
            is_above = ("<" in said.op) == (chance is said.left)
            for limit in (1, 0) if said.op == "==" else (int(is_above),) if said.op in ORDERS else ():
                way = 1 if (sign == POSITIVE) == bool(limit) else -1
                is_barred = guard and context.formula(substitute(guard, {t: way * ONE * 10**9})) is FALSE
                if sign in (POSITIVE, NEGATIVE) and not is_barred:
                    for start in _starts(bound, t):
                        yield partial(_far_out, h, chance, bound, parts[ONE], parts[t], limit, way, way * start)


def _starts(bound: Term, t: Term) -> list[Term]:
    """Distances from which on the bound may leave no room for the limit."""
    scales = [make("abs", v) for v in ordered(bound.free) if v is not t and v.sort in (REAL, INTEGER)][:3]
    return [10 * scale for scale in (ONE, *scales, *map(sqrt, scales), *(1 / s for s in scales), 100 * ONE)]


def _far_out(
    h: Term, chance: Term, bound: Term, x: Term, slope: Term, limit: int, way: int, start: Term, script: Script
) -> None:
    t, w = h.variable, outcome_for(*script.goal.given)
    x, at_start = substitute(x, {chance.variable: w}), substitute(bound, {t: start})
    numeric = [p for p in script.goal.given if not p.has_binder]
    script.line = script.line.keep([*numeric, h])
    room = (1 - at_start if limit else at_start - ZERO) / 2
    script.have(room > 0)
    tight = script.fact("tails_vanish", w, x, room)
    size = script.obtain(tight)
    beyond = make("abs", x) >= size
    distance = make("abs", start) + (make("abs", size) + 1) / make("abs", slope)
    far = fresh(var("t"), *script.goal.given)
    script.apply("define", far, way * (make("ceiling", distance) if t.sort == INTEGER else distance))
    definition = script.goal.given[-1]
    value = definition.right if t.sort == INTEGER else far
    script.have(way * value >= way * start)
    script.have((2 * limit - 1) * slope * value > size)
    script.line = script.line.keep(p for p in script.goal.given if p is not definition)
    script.detach(script.instance(h, value))
    script.line = script.line.keep(p for p in script.goal.given if p is not h)
    at_far = substitute(bound, {t: value})
    script.have(at_far <= at_start if limit else at_far >= at_start)
    event = body_at(substitute(chance, {t: value}), w)
    script.fact("probability_monotone", w, negation(event) if limit else event, beyond)
    script.fact("complement", w, event)
