"""Where the value of a term can lie, by interval arithmetic over a table of known ranges."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from flint import arb, fmpq

from derivations.kernel.enclosures import OPERATIONS, Evaluator
from derivations.kernel.intervals import (
    BOTTOM,
    EVERYTHING,
    NEGATIVE,
    NOUGHT,
    OF_SIGNS,
    POSITIVE,
    TOP,
    Interval,
    around,
    point,
)
from derivations.kernel.polynomials import Monomial, Poly, monomial_term
from derivations.kernel.precision import precision
from derivations.kernel.terms import BINDERS, Term

_ONE = point(fmpq(1))
_SIGN = Interval(fmpq(-1), fmpq(1), False, False)
_UP_TO_ONE = Interval(fmpq(0), fmpq(1), False, True)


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
        """Outside its domain an operation may have any value."""
        op = term.op
        if op in BINDERS:
            return self.binder_range(term)
        if op not in OPERATIONS:
            return point(term.data) if op == "num" else self._choice_range(term) if op == "if" else EVERYTHING
        parts = [self.range(a) for a in term.args]
        match op, parts:
            case "add" | "mul" | "max", _:
                return reduce({"add": Interval.plus, "mul": Interval.times, "max": Interval.larger}[op], parts)
            case "min", _:
                return reduce(Interval.larger, (part.scaled(-1) for part in parts)).scaled(-1)
            case "div", [top, bottom] if not bottom.signs & NOUGHT:
                return top.times(bottom.raised(-1))
            case "pow", [base, exponent]:
                return _SIGN if base == _ONE.scaled(-1) else _power_range(base, exponent)  # also outside the domain
            case "exp", [x]:
                return x.image(OPERATIONS["exp"], OF_SIGNS[POSITIVE])
            case "log", [x] if x.signs == POSITIVE:
                return x.image(OPERATIONS["log"], EVERYTHING)
            case "abs", [x]:
                return x.magnitude()
            case "floor" | "ceiling", [x]:
                return x.plus(_UP_TO_ONE.scaled(-1 if op == "floor" else 1)).integers()
            case "factorial" | "binomial", _:  # by our choice, also outside the domain
                return Interval(fmpq(op == "factorial"), TOP, False, True)
            case "sin" | "cos", [x]:
                return _wave_range(op, x)
            case "pi", _:
                with precision(64):
                    return around(Evaluator({}).value(term))
        return EVERYTHING

    def _choice_range(self, term: Term) -> Interval:
        return self.range(term.args[1]).join(self.range(term.args[2]))


def _power_range(base: Interval, exponent: Interval) -> Interval:
    if exponent.low == exponent.high:
        e = exponent.low
        outside = (NOUGHT if e < 0 else 0) | (NEGATIVE if e.q != 1 else 0)
        return _ONE if e == 0 else EVERYTHING if base.signs & outside else base.raised(e)
    if base.signs == POSITIVE:
        return base.image(OPERATIONS["log"], EVERYTHING).times(exponent).image(OPERATIONS["exp"], OF_SIGNS[POSITIVE])
    if (base.signs | exponent.signs) & NEGATIVE:
        return EVERYTHING
    return _UP_TO_ONE.join(_ONE) if base.high <= 1 else OF_SIGNS[POSITIVE | NOUGHT]


def _wave_range(op: str, x: Interval) -> Interval:
    if not x.is_bounded or max(-x.low, x.high) > 10**9:
        return _SIGN
    with precision(64):
        return _SIGN.meet(around(OPERATIONS[op](arb(x.low).union(arb(x.high)))))
