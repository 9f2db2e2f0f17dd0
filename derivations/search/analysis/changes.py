"""Changes to the range or the variable of an integral: turn it, cut it, substitute, or exchange it with another."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from derivations.kernel.analysis.slopes import slope
from derivations.kernel.claims import Goal
from derivations.kernel.context import context_of
from derivations.kernel.facts import FACTS
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import (
    FALSE,
    INFINITY,
    ONE,
    TRUE,
    Term,
    between,
    body_at,
    eq,
    fresh,
    is_comparison,
    is_infinite,
    make,
    mentions,
    mul,
    negation,
    precedes,
    rebuilt,
    subterms,
)
from derivations.search.analysis.integrals import PIECEWISE, branches
from derivations.search.analysis.shared import (
    Integral,
    by_variable,
    concluded,
    existing,
    holds,
    is_explicit,
    put,
    stated,
    written,
)
from derivations.search.engine import EVIDENT, Line, Search
from derivations.search.tactics.anchors import roots
from derivations.search.tactics.shapes import outer_subterms, root_of

MEASURES = ("integral", "sum", "expect")


def is_backward(term: Term) -> Term:
    return precedes(term.high, term.low, strictly=False)


def forwards(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Write the lower limit first."""
    for term in written(goal.shows, "integral"):
        if context_of(goal.given).formula(is_backward(term)) is TRUE:
            is_empty = context_of(goal.given).formula(precedes(term.low, term.high, strictly=False)) is TRUE
            value = 0 * ONE if is_empty else -make("integral", term.variable, term.body, term.high, term.low)
            return search.finish(put(Line(goal), term, (value, EVIDENT)), depth)
    return None


def either_way(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Cases on the order of two limits, or on whether a corner lies between them."""
    shows = goal.shows.argument if goal.shows.op == "converges" else goal.shows
    for s in (Integral(search, goal, term) for term in written(shows, "integral")):
        orders = [precedes(s.low, s.high, strictly=False), precedes(s.low, s.high)]
        orders += [precedes(*pair) for corner in _corners(s) for pair in ((s.low, corner), (corner, s.high))]
        for order in orders:
            if order is not FALSE and not holds(search, goal, order) and not holds(search, goal, negation(order)):
                return search.cases(goal, order, lambda case: search.deepen(case, depth))
    return None


def _corners(s: Integral) -> Iterator[Term]:
    for term in (t for t in outer_subterms(s.body) if t.op in PIECEWISE and s.x in t.free):
        for test in filter(is_comparison, subterms(branches(term)[0][0])):
            yield from roots(s.context, s.context.gap(test)[0], s.x) if is_explicit(test, s.x) else ()


def middles(s: Integral, others: list[Term]) -> Iterator[Term]:
    """Where to cut: at a corner of the body or another integral's limit within its range, or where two others meet."""
    normal = context_of(s.goal.given).normal
    own, spans = tuple(map(normal, s.limits)), [tuple(map(normal, t.args[2:])) for t in others]
    ends = [end for span in spans for end in span if not is_infinite(end)]
    for middle in dict.fromkeys((*map(normal, _corners(s)), *ends)):
        is_joint = {(own[0], middle), (middle, own[1])} <= {*spans}
        is_within = middle not in own and (is_joint or holds(s.search, s.goal, between(middle, *s.limits, False)))
        if is_within and not any(holds(s.search, s.goal, eq(middle, end)) for end in own if not is_infinite(end)):
            yield middle


def splits(search: Search, goal: Goal, depth: int) -> Proof | None:
    own = written(goal.shows, "integral")
    for s in (Integral(search, goal, term) for term in own):
        heads = {t.data for t in subterms(s.body) if t.op == "call"}
        others = [t for t in (*own, *stated(goal, "integral")) if heads & {u.data for u in subterms(t.body)}]
        others += [t for t in own if not heads and s.context.poly(body_at(t, s.x)) == s.context.poly(s.body)]
        for middle in middles(s, others):
            if line := search.use(Line(goal), "integral_split", s.term, middle, depth=depth):
                parts = FACTS["integral_split"](s.term, middle).conclusion.args[-1].right
                return search.finish(put(line, s.term, (parts, EVIDENT)), depth)
    return None


def substituted(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Give one integral the variable of another, if their bodies are then made of the same monomials."""
    own = written(goal.shows, "integral")
    for term, other in permutations(dict.fromkeys([*own, *stated(goal, "integral")]) if own else (), 2):
        s = Integral(search, goal, other)
        if (
            term not in own
            or not s.is_forward
            or (set(Integral(search, goal, term).parts) == set(s.parts) and s.has_limits_of(term))
        ):
            continue
        for change in _changes(s, term):
            search.spend(0.5)
            speed = slope(change, s.x).value
            if set(by_variable(s.context.poly(body_at(term, change) * speed), s.x)) == set(s.parts):
                for sign in (sign for sign in (ONE, -ONE) if s.seems(sign * speed > 0)):
                    with search.without("substituted"):
                        if line := search.use(Line(goal), "substitution", term, s.of(change), sign, depth=depth):
                            new = FACTS["substitution"](term, s.of(change), sign).conclusion.args[0].right
                            if proof := search.finish(put(line, term, (new, EVIDENT)), depth):
                                return proof
    return None


def _changes(s: Integral, term: Term) -> list[Term]:
    """The old variable in terms of the new: from the arguments of a function that both have, or from their limits."""
    y, x = fresh(term.variable, s.x, s.goal.shows, *s.goal.given), s.x
    theirs = [t for t in outer_subterms(s.body) if x in t.free]
    found = [
        root
        for old in outer_subterms(body_at(term, y))
        for new in theirs
        if y in old.free and old.op not in ("add", "mul", "div") and (old.op, old.data) == (new.op, new.data)
        for a, b in zip(old.args, new.args, strict=False)
        if mentions(a, y) and not old.has_binder and (root := root_of(s.context, s.context.poly(a - b), y))
    ]
    for low, high in (term.args[2:], term.args[:1:-1]):
        pairs = [
            (a, b) for a, b in zip((low, high), s.limits, strict=True) if not is_infinite(a) and not is_infinite(b)
        ]
        found += [low + (high - low) * (x - s.low) / (s.high - s.low)] if len(pairs) == 2 else []
        found += [change for a, b in pairs for change in (a + (x - b), a - (x - b), a / b * x)]
    found += [-x, *theirs]
    normals = dict.fromkeys(map(s.context.normal, found))
    return [change for change in normals if change is not x and mentions(change, x) and is_explicit(change, x)][:16]


def _nested(goal: Goal, term: Term) -> Term | None:
    """The same, with the other factors of its body moved inside the one measure among them."""
    x = fresh(term.variable, goal.shows, *goal.given, term)
    factors = _factors(body_at(term, x))
    inner = next((f for f in factors if f.op in MEASURES and "integral" in (f.op, term.op) and x in f.free), None)
    if inner is None or any(mentions(limit, x) for limit in inner.args[2:]):
        return None
    if len(factors) == 1:
        return term
    y = fresh(inner.variable, *factors, x)
    body = mul(body_at(inner, y) if f is inner else f for f in factors)
    return rebuilt(term, (x, rebuilt(inner, (y, body, *inner.args[2:])), *term.args[2:]))


def _factors(term: Term) -> list[Term]:
    return [f for a in term.args for f in _factors(a)] if term.op == "mul" else [term]


def _swapped(double: Term) -> Term:
    formula = FACTS["exchange"](double)
    return next(t for t in reversed(list(subterms(formula, under_binders=False))) if t.op == "==").right


def exchanges(search: Search, goal: Goal, term: Term, depth: int) -> Iterator[Line | None]:
    """Lines which say that the term exists, and is the same in the other order."""
    if double := _nested(goal, term):
        both = [double, _swapped(double)]
        for outer in sorted(both, key=lambda t: t.op != "sum" or t.high is INFINITY):
            yield search.use(Line(goal), "exchange", outer, depth=depth)


def exchanged(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Take a finite sum out of an integral, or exchange two measures if the other order is in sight."""
    own = written(goal.shows, *MEASURES)
    if not any(t.op == "integral" for t in subterms(*own)):
        return None
    for term in own:
        if not (double := _nested(goal, term)):
            continue
        other = _swapped(double)
        in_sight = [*own, *stated(goal, *MEASURES), *existing(goal, *MEASURES)]
        is_finite = other.op == "sum" and other.high is not INFINITY
        if is_finite or any(t is not term and (t.op, t.args[2:]) == (other.op, other.args[2:]) for t in in_sight):
            with search.without("exchanged"):
                for line in exchanges(search, goal.showing(eq(term, other)), term, depth):
                    if proof := concluded(search, goal, line):
                        return search.finish(put(Line(goal), term, (other, proof)), depth)
    return None
