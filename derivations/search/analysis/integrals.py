"""The value of an integral: from an antiderivative, once its body is written plainly."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from derivations.kernel.analysis.slopes import slope_at
from derivations.kernel.claims import Goal
from derivations.kernel.context import Context, context_of
from derivations.kernel.facts import FACTS
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import (
    TRUE,
    Term,
    conjuncts,
    is_infinite,
    make,
    mentions,
    negation,
    plainly_integer,
    substitute,
)
from derivations.search.analysis.antiderivatives import antiderivative
from derivations.search.analysis.limits import expansion
from derivations.search.analysis.shared import Integral, is_explicit
from derivations.search.engine import Line, Search
from derivations.search.tactics import logic
from derivations.search.tactics.shapes import outer_subterms, replaced

PIECEWISE = ("abs", "min", "max", "if")


def integrated(search: Search, goal: Goal, term: Term, depth: int) -> Iterator[tuple[Line, Term]]:
    """Lines that say what the integral is, each with that value."""
    s = Integral(search, goal, term)
    if (plain := plainly(s)).body is not s.body:
        if line := plain.equated(s, depth):
            yield line, s.of(plain.body)
    elif primitive := primitive_of(s):
        yield from by_primitive(s, primitive, depth)


def primitive_of(s: Integral) -> Term | None:
    """As an integral's body."""
    key = "primitive", s.term, s.x, tuple(h for h in s.goal.given if not h.has_binder)
    if key not in s.search.memo:
        moving = [t for t in outer_subterms(s.body) if s.x in t.free]
        is_hopeless = any(t.op in (*PIECEWISE[1:], "floor", "ceiling", "entry", "sum", "integral") for t in moving)
        is_hopeless |= not is_explicit(s.body, s.x) and not any(t.op == "derivative" for t in moving)
        s.search.memo[key] = (
            None if is_hopeless else antiderivative(_with_roots(s, moving), s.body, s.x, s.search.spend)
        )
    return s.search.memo[key] and s.of(s.search.memo[key])


def _with_roots(s: Integral, parts: list[Term]) -> Context:
    """For a guess, a logarithm under a root is positive, though its sign may take a proof."""
    roots = (t.base for t in parts if t.op == "pow" and t.base.op == "log" and not plainly_integer(t.exponent))
    return context_of((*s.pointwise(TRUE).given, *(base > 0 for base in roots)))


def by_primitive(s: Integral, primitive: Term, depth: int) -> Iterator[tuple[Line, Term]]:
    for name in _ways(s, primitive):
        if line := s.search.use(Line(s.goal), name, s.term, primitive, depth=depth):
            yield line, _value(name, s.term, primitive)


def _ways(s: Integral, primitive: Term) -> list[str]:
    """An end at which the primitive is plainly not continuous is reached by a limit."""
    if any(map(is_infinite, s.limits)):
        return ["improper_antiderivative"]
    context = context_of(s.goal.given)
    closed = conjuncts(FACTS["antiderivative"](s.term, primitive).premise)
    is_plain = all(context.formula(c) is TRUE for c in closed if c.op == "forall" and c.body.conclusion.op != "==")
    ways = ["antiderivative", "improper_antiderivative"]
    return ways[:1] if is_plain or not s.is_forward else ways[::-1] if is_explicit(s.body, s.x) else ways


def _value(name: str, term: Term, primitive: Term) -> Term:
    formula = FACTS[name](term, primitive)
    return formula.conclusion.right


class Plain(NamedTuple):
    """A body with the branch that each case seems to take, and the value that each inner term seems to have."""

    body: Term
    conditions: tuple[Term, ...] = ()  # of those branches

    def equated(self, s: Integral, depth: int) -> Line | None:
        def at_any_point(goal: Goal) -> Proof | None:
            line: Line | None = logic.fixed(Line(goal)).then("suppose")
            assert line
            (x,) = line.goal.shows.free - goal.shows.free or (s.x,)
            for condition in self.conditions:
                line = s.search.have(line, substitute(condition, {s.x: x}), depth)
            return s.search.finish(line, depth)

        args = s.term, s.of(self.body)
        by = {p: at_any_point for p in conjuncts(FACTS["integral_congruent"](*args).args[0]) if p.op == "forall"}
        return s.search.use(Line(s.goal), "integral_congruent", *args, by=by)


def plainly(s: Integral) -> Plain:
    plain = Plain(s.body)
    while part := next(_plainer_parts(s, plain.body), None):
        plain = Plain(replaced(plain.body, *part[:2]), (*plain.conditions, *part[2:]))
    return plain


def _plainer_parts(s: Integral, body: Term) -> Iterator[tuple[Term, ...]]:
    """A part, its value, and any condition for that."""
    for term in (t for t in outer_subterms(body) if mentions(t, s.x)):
        if term.op in PIECEWISE and is_explicit(term, s.x):
            seen = [(term, value, condition) for condition, value in branches(term) if s.seems(condition)]
            yield from seen if len(seen) == 1 else []
        elif term.op == "derivative" and (found := slope_at(term, term.point)).is_open:
            yield term, found.value
        elif term.op == "integral" and (value := guessed(Integral(s.search, s.pointwise(body >= 0), term))):
            yield term, value


def branches(term: Term) -> list[tuple[Term, Term]]:
    """Each condition, with the value that the term has under it."""
    if term.op == "if":
        return [(term.condition, term.then), (negation(term.condition), term.otherwise)]
    if term.op == "abs":
        return [(term.argument >= 0, term.argument), (term.argument <= 0, -term.argument)]
    first, rest = term.args[0], make(term.op, *term.args[1:]) if term.args[2:] else term.args[-1]
    larger, smaller = (first, rest) if term.op == "max" else (rest, first)
    return [(larger >= smaller, first), (larger <= smaller, rest)]


def guessed(s: Integral) -> Term | None:
    """Its value, with no proof."""
    s = Integral(s.search, s.goal, s.of(plainly(s).body))
    if not (primitive := primitive_of(s)):
        return None
    value = _value(_ways(s, primitive)[0], s.term, primitive)
    for limit in [t for t in outer_subterms(value) if t.op.endswith("limit")]:
        if not (found := expansion(s.search, s.goal, limit)) or is_infinite(found[0]):
            return None
        value = replaced(value, limit, found[0])
    return context_of(s.goal.given).normal(value)
