"""What the tactics of this package share: the terms in sight, an integral's inside, and a few moves."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property, lru_cache

from derivations.kernel import polynomials as poly
from derivations.kernel.claims import Goal
from derivations.kernel.context import Context, context_of
from derivations.kernel.facts.table import converges
from derivations.kernel.polynomials import Monomial, Poly, term_of
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import (
    CALCULUS,
    TRUE,
    Term,
    between,
    body_at,
    eq,
    fresh,
    is_comparison,
    make,
    mentions,
    precedes,
    subterms,
    var,
)
from derivations.search.engine import Line, Search
from derivations.search.tactics import smt
from derivations.search.tactics.shapes import gap_of, outer_subterms, replaced

Valued = tuple[Term, Proof]  # a term's value, with a proof that it is that


@lru_cache(maxsize=4096)
def _binders(formula: Term) -> tuple[Term, ...]:
    if formula.op in ("converges", "not") or not formula.has_binder:
        return ()
    return tuple(t for t in outer_subterms(formula) if t.has_binder and t.args and t.args[0].op == "var")


def written(formula: Term, *ops: str) -> list[Term]:
    """Those that stand under no binder, the inner ones first."""
    return [t for t in _binders(formula) if t.op in ops]


def stated(goal: Goal, *ops: str) -> list[Term]:
    """Those that the hypotheses compare with something. That a condition holds eventually is left out."""
    found = (t for h in goal.given if h.has_binder and is_comparison(h) for t in written(h, *ops))
    return [t for t in dict.fromkeys(found) if t.op == "integral" or t.body.op != "if"]


def existing(goal: Goal, *ops: str) -> list[Term]:
    return [h.argument for h in goal.given if h.op == "converges" and h.argument.op in ops]


def is_explicit(term: Term, x: Term) -> bool:
    return not any(t.op in ("call", "entry") and x in t.free for t in subterms(term))


def by_variable(p: Poly, x: Term) -> dict[Monomial, Poly]:
    """Each product of the atoms that mention x, with its coefficient."""
    found: dict[Monomial, Poly] = {}
    for m, c in p.items():
        varying = tuple(power for power in m if mentions(power[0], x))
        found.setdefault(varying, {})[tuple(power for power in m if power not in varying)] = c
    return found


def weighed(goal: Goal, terms: Iterable[Term]) -> tuple[dict[Term, Term], Term] | None:
    """The gap of the conclusion, which is to be positive or 0, as a weight on each of these terms and a rest."""
    names = {term: fresh(var(f"·{k}"), goal.shows, *goal.given) for k, term in enumerate(terms)}
    shows, context = goal.shows, context_of(goal.given)
    for size in (t for t in outer_subterms(shows) if t.op == "abs" and t.has_binder):
        sign = next((sign for sign in (1, -1) if context.formula(sign * size.argument >= 0) is TRUE), None)
        shows = replaced(shows, size, sign * size.argument) if sign else shows
    for term in sorted(names, key=lambda t: -t.size):
        shows = replaced(shows, term, names[term])
    if not (gap := gap_of(context, shows)):
        return None
    weights, rest = dict[Term, Poly](), dict(gap.p)
    for m in gap.p:
        if factor := next((t for t, name in names.items() if dict(m).get(name, 0) >= 1), None):
            weights.setdefault(factor, {})[poly.times(m, ((names[factor], -1),))] = rest.pop(m)

    def restored(p: Poly) -> Term:
        found = term_of(p)
        for term, name in names.items():
            found = replaced(found, name, term)
        return found

    return {term: restored(weight) for term, weight in weights.items()}, restored(rest)


def put(line: Line, term: Term, found: Valued) -> Line:
    """Write its value for a term, and forget the term."""
    line = line.then("rewrite", term, found[0], sides=(found[1],))
    return line.keep(h for h in line.goal.given if h is not eq(term, found[0]))


def concluded(search: Search, start: Goal, line: Line | None) -> Proof | None:
    """The conclusion is little more than what the line has added to the hypotheses."""
    added = sum(h not in start.given for h in line.goal.given) if line else 0
    return smt.follows(search, line, max(added, 1))


def holds(search: Search, goal: Goal, formula: Term) -> bool:
    """At a glance."""
    normal = context_of(goal.given).formula(formula)
    return normal is TRUE or bool(normal.args and smt.directly(search, goal.showing(formula)))


@lru_cache(maxsize=4096)
def _is_about_calculus(formula: Term) -> bool:
    return formula.has_binder and any(t.op in CALCULUS for t in subterms(formula))


class Integral:
    """With a variable that is new to the goal."""

    def __init__(self, search: Search, goal: Goal, term: Term) -> None:
        self.search, self.goal, self.term = search, goal, term
        self.x = fresh(term.variable, goal.shows, *goal.given, term)
        self.body, self.limits = body_at(term, self.x), (term.low, term.high)
        self.low, self.high = self.limits
        self.exists = converges(term)

    def of(self, body: Term, *limits: Term) -> Term:
        return make("integral", self.x, body, *(limits or self.limits))

    def has_limits_of(self, other: Term) -> bool:
        normal = context_of(self.goal.given).normal
        return all(normal(a) is normal(b) for a, b in zip(self.limits, other.args[2:], strict=True))

    def alike(self, other: Term) -> Term:
        """Its body between these limits."""
        return other if other.args[2:] == self.limits else self.of(body_at(other, self.x))

    @cached_property
    def is_forward(self) -> bool:
        return holds(self.search, self.goal, precedes(self.low, self.high, strictly=False))

    def pointwise(self, formula: Term) -> Goal:
        """The goal of showing the formula between the limits, or anywhere if their order is not known."""
        return self.goal.assuming(between(self.x, *self.limits) if self.is_forward else TRUE).showing(formula)

    def seems(self, formula: Term) -> bool:
        given = (h for h in self.pointwise(formula).given if not _is_about_calculus(h))  # which are slow to sample
        return not self.search.samples.refute(Goal(tuple(given), formula))

    @cached_property
    def context(self) -> Context:
        return context_of(self.pointwise(TRUE).given)

    @cached_property
    def parts(self) -> dict[Monomial, Poly]:
        return by_variable(self.context.poly(self.body), self.x)
