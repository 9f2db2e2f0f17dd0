"""A sum or product as the tactics see it, and the moves on it that several of them share."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from derivations.kernel.claims import Goal
from derivations.kernel.context import Context, context_of
from derivations.kernel.facts import FACTS
from derivations.kernel.polynomials import Poly
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import (
    INFINITY,
    Operand,
    Term,
    body_at,
    conjuncts,
    fresh,
    in_range,
    make,
    substitute,
    subterms,
)
from derivations.search.engine import INDUCTIONS, Line, Prover, Search
from derivations.search.tactics import hypotheses, logic
from derivations.search.tactics.shapes import outer_subterms


class Fold:
    """With an index that is new to the goal."""

    def __init__(self, search: Search, goal: Goal, term: Term) -> None:
        self.search, self.goal, self.term = search, goal, term
        self.i = fresh(term.variable, goal.shows, *goal.given, term)
        self.body, self.limits = body_at(term, self.i), term.args[2:]
        self.low, self.high = self.limits

    def at(self, index: Term) -> Term:
        return substitute(self.body, {self.i: index})

    def of(self, body: Term, low: Operand | None = None, high: Operand | None = None) -> Term:
        return make(self.term.op, self.i, body, self.low if low is None else low, self.high if high is None else high)

    def pointwise(self, formula: Term) -> Goal:
        """The goal of showing the formula at any index in the range, with the hypotheses used there."""
        return hypotheses.prepared(
            self.search, self.goal.assuming(in_range(self.i, *self.limits)).showing(formula)
        ).goal

    @cached_property
    def inside(self) -> Goal:
        return self.pointwise(self.body >= 0)

    @property
    def context(self) -> Context:
        return context_of(self.inside.given)

    @property
    def poly(self) -> Poly:
        return self.context.poly(self.body)


def is_series(term: Term) -> bool:
    return term.op == "sum" and term.high is INFINITY


def finite_folds(terms: Iterable[Term], *ops: str) -> list[Term]:
    return [t for t in dict.fromkeys(terms) if t.op in (ops or ("sum", "product")) and t.high is not INFINITY]


def written(*formulas: Term, op: str = "sum") -> list[Term]:
    return finite_folds(outer_subterms(*formulas), op)


def termwise(search: Search, line: Line | None, name: str, *args: Term, by: Prover) -> Line | None:
    """Use a fact, and prove what it asks of every term by the given prover, once an index in the range is fixed."""

    def at_any_index(goal: Goal) -> Proof | None:
        inner = logic.fixed(Line(goal)).then("suppose")
        (index,) = inner.goal.shows.free - goal.shows.free or (None,)
        is_nested = any(t.op == "sum" and index in t.free for t in subterms(inner.goal.shows))
        has_factorial = any(t.op == "factorial" for t in subterms(inner.goal.shows))
        with (
            search.without(*INDUCTIONS[: 1 if has_factorial else 2]),
            search.setting(is_termwise=not is_nested or search.is_termwise),
        ):
            return inner.closed(by(inner.goal))

    premises = conjuncts(FACTS[name](*args).args[0])
    return search.use(line, name, *args, by={p: at_any_index for p in premises if p.op == "forall"})
