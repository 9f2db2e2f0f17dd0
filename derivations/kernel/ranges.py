"""Where the value of a term can lie, by interval arithmetic over a table of known ranges."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial, reduce

from flint import arb, fmpq

from derivations.kernel.arrays.forms import NORMS
from derivations.kernel.enclosures import OPERATIONS, Number, OutOfReachError
from derivations.kernel.intervals import (
    BOTTOM,
    EVERYTHING,
    NOUGHT,
    OF_SIGNS,
    SIGNS_OF,
    TOP,
    Interval,
    around,
    point,
)
from derivations.kernel.operators import OPERATORS, Operator
from derivations.kernel.polynomials import Monomial, Poly, monomial_term
from derivations.kernel.precision import precision
from derivations.kernel.terms import BINDERS, Term, conjuncts, is_comparison, negation


class Ranges:
    def __init__(self, bounds: dict[Term, Interval]) -> None:
        self.bounds = bounds
        self._ranges: dict[Term, Interval] = {}
        self._monomial_ranges: dict[Monomial, Interval] = {}

    def forget_ranges(self, is_stale: Callable[[Term], bool]) -> None:
        self._ranges = {t: known for t, known in self._ranges.items() if not is_stale(t)}
        self._monomial_ranges = {}

    def range(self, term: Term) -> Interval:
        if term not in self._ranges:
            self._ranges[term] = self._bounded(term, self._natural_range(term))
        return self._ranges[term]

    def poly_range(self, p: Poly) -> Interval:
        total = point(p[()]) if () in p else None
        for m, c in p.items():
            if m:
                part = self.monomial_range(m).scaled(c)
                total = total.plus(part) if total else part
                if total.low is BOTTOM and total.high is TOP:
                    break
        return total or OF_SIGNS[NOUGHT]

    def monomial_range(self, m: Monomial) -> Interval:
        if len(m) == 1 and m[0][1] == 1:
            return self.range(m[0][0])
        if m not in self._monomial_ranges:
            product = reduce(Interval.times, (self.range(base).raised(e) for base, e in m))
            self._monomial_ranges[m] = self._bounded(monomial_term(m), product)
        return self._monomial_ranges[m]

    def binder_range(self, term: Term) -> Interval:
        return EVERYTHING

    def _bounded(self, term: Term, interval: Interval) -> Interval:
        return interval.meet(self.bounds[term]) if term in self.bounds else interval

    def _natural_range(self, term: Term) -> Interval:
        op = term.op
        if op in BINDERS:
            return self.binder_range(term)
        if op in (*NORMS, "weighted_norm", "dimension"):
            return Interval(fmpq(op == "dimension"), TOP, False, True)
        if op not in OPERATORS:
            return point(term.data) if op == "num" else self._choice_range(term) if op == "if" else EVERYTHING
        row, parts = OPERATORS[op], [self.range(a) for a in term.args]
        if row.minds_domain:
            return row.range(*parts)
        inside = _image(row, parts)
        if all(map(self._surely, conjuncts(row.domain(*term.args)))):
            return inside
        return self.range(row.means(*term.args)) if row.means else inside.join(point(fmpq(0)))

    def _choice_range(self, term: Term) -> Interval:
        return self.range(term.then).join(self.range(term.otherwise))

    def _surely(self, condition: Term) -> bool:
        if condition.op == "implies":
            return self._surely(negation(condition.premise)) or self._surely(condition.conclusion)
        if not is_comparison(condition):
            return False
        return not self.range(condition.left - condition.right).signs & ~SIGNS_OF[condition.op]


def _image(row: Operator, parts: list[Interval]) -> Interval:
    """Of those arguments that are in the domain: from its ends where it is monotone, else from one ball."""
    value, codomain = OPERATIONS[row.name], row.range(*parts)
    with precision(64), suppress(ArithmeticError):
        for region, sign in ((row.rises, 1), (row.falls, -1)):
            if region and parts[-1].meet(region) == parts[-1]:
                return (
                    parts[-1]
                    .image(partial(_signed, sign, value, *map(_ball, parts[:-1])), codomain.scaled(sign))
                    .scaled(sign)
                )
        return codomain.meet(around(value(*map(_ball, parts))))
    return codomain


def _signed(sign: int, function: Callable[..., Number], *args: Number) -> Number:
    return sign * function(*args)


def _ball(x: Interval) -> Number:
    if not x.is_bounded or max(-x.low, x.high) > 10**9:
        raise OutOfReachError
    return x.low if x.low == x.high else arb(x.low).union(arb(x.high))
