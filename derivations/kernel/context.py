"""What a list of hypotheses tells of signs and ranges. Each is read under those before it, so simple ones go first."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, reduce
from typing import TypeAlias, TypeVar

from derivations.kernel import polynomials as poly
from derivations.kernel.arrays import forms
from derivations.kernel.arrays.measures import is_array_relation
from derivations.kernel.definedness import plainly_integer
from derivations.kernel.enclosures import OutOfReachError
from derivations.kernel.intervals import (
    ANY_SIGN,
    EVERYTHING,
    NOUGHT,
    OF_SIGNS,
    SIGNS_OF,
    Interval,
    opposite,
    point,
    product_signs,
)
from derivations.kernel.normal import Normaliser
from derivations.kernel.polynomials import Poly, Shared, monomial_term, term_of
from derivations.kernel.precision import precision
from derivations.kernel.terms import (
    FALSE,
    INTEGER,
    LEVELS,
    TRUE,
    Term,
    body_at,
    is_comparison,
    make,
    mentions,
    subterms,
    variables,
)

T = TypeVar("T")
LONGEST_GAP = 12
MOST_INHERITED = 300  # cached ranges; a context that many claims share collects so many that copying them is slow


Contexts: TypeAlias = Callable[[tuple[Term, ...]], "Context"]


@lru_cache(maxsize=2048)
def own_context(given: tuple[Term, ...]) -> Context:
    """For replay alone. A context can be changed, so none of these is ever handed out."""
    if not given:
        return Context(own_context)
    context = own_context(given[:-1]).copy()
    context.given = given[:-1]
    context.learn(given[-1])
    context.given = given
    return context


@lru_cache(maxsize=2048)
def context_of(given: tuple[Term, ...]) -> Context:
    """For search: a copy, which shares nothing that can be changed."""
    with precision():
        own = own_context(given)
        context = own.copy()
    context.given, context._store = own.given, context_of
    return context


@lru_cache(maxsize=4096)
def _has_average(term: Term) -> bool:
    """Such a universal hypothesis seldom gives a sign, and would be read again under every binder."""
    return term.op in ("expect", "probability", "generated", *LEVELS) or (
        term.has_binder and any(map(_has_average, term.args))
    )


class Context(Normaliser):
    """Only a fresh copy learns. After that its answers are fixed, whatever the order of the questions."""

    def __init__(self, store: Contexts) -> None:
        super().__init__({}, {}, [])
        self._store = store
        self.truths, self.absurd, self._polys, self._entered = {}, False, {}, {}
        self.given: tuple[Term, ...] | None = None  # unknown under a binder
        self.universals: list[Term] = []
        self.rules, self._words = {}, {}
        self._insides: dict[tuple[object, ...], Context] = {}

    def copy(self, without: Term | None = None) -> Context:
        other = Context(self._store)
        other.absurd = self.absurd
        if len(self._ranges) <= MOST_INHERITED:
            other._ranges = {t: known for t, known in _clear_of(without, self._ranges).items() if not t.has_binder}
        other.bounds, other.signs = _clear_of(without, self.bounds), _clear_of(without, self.signs)
        other.truths = _clear_of(without, self.truths)
        other.universals = [u for u in self.universals if without not in u.free]
        other.gaps = [g for g in self.gaps if not (without and any(mentions(a, without) for a in poly.atoms(g[0])))]
        other.rules = {
            w: new for w, new in self.rules.items() if not any(mentions(t, without) for t in (*w, new) if without)
        }
        return other

    def reader_of(self, binder: Term) -> Context:
        """A context with fewer hypotheses, shared by many, if those on single entries and sums cannot matter."""
        if self.given is None or _has_fixed_part(binder):
            return self
        kept = tuple(h for h in self.given if not _is_about_sums(h))
        return self if kept == self.given else self._store(kept)

    def inside(self, variable: Term | None, guard: Term, body: Term) -> Context:
        outer = variables(guard) | variables(body)
        indices = (a for t in subterms(body, under_binders=False) if t.op in ("entry", "call") for a in t.args)
        places = tuple(dict.fromkeys([*filter(None, [variable]), *(a for a in indices if variables(a) <= outer)]))
        key = (variable, guard, places)
        if key not in self._insides:
            inner = self.copy(without=variable)
            # A binder's range is found inside it, so nothing there may lead back to the same binder.
            inner.gaps = [gap for gap in inner.gaps if not any(a.has_binder for a in poly.atoms(gap[0]))]
            universals, inner.universals = inner.universals, []
            inner.learn(guard)
            for universal in universals:
                sort = universal.variable.sort
                for place in places:
                    if plainly_integer(place) if sort == INTEGER else place.sort == sort:
                        inner.learn(body_at(universal, place))
                # One with a binder would be read again under each later one's, at exponential cost.
                inner.universals += [] if universal.body.has_binder else [universal]
            inner.universals += [universal for universal in universals if universal.body.has_binder]
            inner.forget_answers()
            self._insides[key] = inner
        return self._insides[key]

    def learn(self, formula: Term) -> None:
        with suppress(OutOfReachError):  # too large to read, so it is not used
            self._learn(formula)
        self.truths[formula] = None
        self.forget_answers()

    def forget_answers(self) -> None:
        self._polys, self._factored, self._factor_signs, self._insides = {}, {}, {}, {}
        self._entered, self._words = {}, {}
        self.forget_ranges(lambda term: term.has_binder)

    def _learn(self, formula: Term) -> None:
        op, args = formula.op, formula.args
        if is_comparison(formula):
            self._learn_signs(*self.gap(formula))
        elif op == "and":
            for part in args:
                self.learn(part)
        elif op == "forall":
            self.universals += [] if _has_average(formula) else [formula]
        elif op == "implies":
            if self.formula(args[0]) is TRUE:
                self.learn(args[1])
        elif (normal := self.formula(formula)) is FALSE:
            self.absurd = True
        elif is_comparison(normal):
            self._learn(normal)
        else:
            self.truths[normal] = None
            if is_array_relation(formula):
                self._learn_of_arrays(op, *args)

    def _learn_of_arrays(self, op: str, left: Term, right: Term) -> None:
        if op == "==":
            mirrored = [self.normal(forms.transpose(side)) for side in (left, right)]  # before a rule can hide it
            self.learn_equation(left, right)
            self.learn_equation(*mirrored)
        elif op in ("loewner", "strict_loewner"):
            self.learn(forms.symmetric(gap := right - left))
            self.truths |= dict.fromkeys(self.formula(make(order, left, right)) for order in (op, "loewner"))
            self.learn(make(">=" if op == "loewner" else ">", forms.det(gap), 0))

    def _learn_signs(self, p: Poly, signs: int) -> None:
        scale, factors = self.factor(p)
        if not scale:
            self.absurd |= not signs & NOUGHT
            return
        if not signs & NOUGHT:
            for base, _ in factors:
                self._restrict(base, SIGNS_OF["!="])
        known, unknown = self.split_by_sign(factors)
        rest = product_signs(signs, known if scale > 0 else opposite(known))
        if len(unknown) == 1 and unknown[0][1].numerator % 2:
            self._restrict(unknown[0][0], rest)
        else:
            self._restrict(monomial_term(unknown), rest)
        if signs != SIGNS_OF["!="]:
            self._learn_gap(p, signs)
            if len(unknown) == 1 and unknown[0][1] == 1 and unknown != factors:
                self._learn_gap(self.poly(unknown[0][0]), rest)

    def _restrict(self, factor: Term, signs: int) -> None:
        signs &= self.factor_sign(factor)
        self.absurd |= not signs
        self.signs[factor] = self.signs.get(factor, ANY_SIGN) & signs
        if factor.op == "add":
            self.signs[self._negated(factor)] = opposite(self.signs[factor])
        self._bound(factor, OF_SIGNS[signs])

    def _learn_gap(self, p: Poly, signs: int) -> None:
        if len(p) > LONGEST_GAP:
            return
        if len(p) - (() in p) > 1:
            content, p = poly.primitive(p)
            signs = signs if content > 0 else opposite(signs)
            if not signs & NOUGHT and plainly_integer(term_of(p)):
                p, signs = poly.plus(p, poly.constant(1 if signs == SIGNS_OF["<"] else -1)), signs | NOUGHT
            if (p, signs) not in self.gaps:
                self.gaps.append((p := Shared(p), signs))
        changed = set(self._propagate(p, signs))
        for gap in [*self.gaps[::-1], *self.gaps]:
            if gap[0] is not p and not changed.isdisjoint(poly.atoms(gap[0])):
                changed.update(self._propagate(*gap))

    def _propagate(self, p: Poly, signs: int) -> list[Term]:
        """Bound each monomial by the ranges of the others, and list those whose bounds moved."""
        parts = {m: self.monomial_range(m).scaled(-c) if m else point(-c) for m, c in p.items()}
        moved = []
        for m in filter(None, p):
            bound = reduce(Interval.plus, (part for other, part in parts.items() if other != m), OF_SIGNS[signs])
            if (bound != EVERYTHING and self._bound(monomial_term(m), bound.scaled(1 / p[m]))) or len(p) == 1:
                moved.append(monomial_term(m))
        return moved

    def _bound(self, term: Term, bound: Interval) -> bool:
        before = self.range(term)
        after = before.meet(bound)
        after = after.integers() if plainly_integer(term) else after
        if after.is_empty:
            self.absurd = True
        elif after != before:
            self.bounds[term] = after
            self._factor_signs, own = {}, variables(term)
            self.forget_ranges(lambda other: other is term or other.has_binder or own <= other.free)
        return after != before


def _clear_of(variable: Term | None, table: dict[Term, T]) -> dict[Term, T]:
    return {t: known for t, known in table.items() if not mentions(t, variable)} if variable else table.copy()


@lru_cache(maxsize=4096)
def _is_about_sums(formula: Term) -> bool:
    return formula.op != "forall" and any(t.op in ("entry", "sum", "product") for t in subterms(formula))


@lru_cache(maxsize=4096)
def _has_fixed_part(binder: Term) -> bool:
    parts = (t for t in subterms(*binder.args) if t.op in ("entry", "sum", "product"))
    return binder.op not in ("sum", "product") or any(t.free <= binder.free for t in parts)
