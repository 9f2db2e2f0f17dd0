"""The value of a term at a point: an exact rational where it can be had, else an Arb ball that contains it.

Three outcomes are kept apart: a value, `UndefinedError` (certainly outside a domain) and `UnknownError` (cannot
tell, at this precision or within the size limits). Callers set the precision, with `precision`.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing
from operator import add, mul
from types import MappingProxyType
from typing import Any

from flint import arb, ctx, fmpq, fmpz

from derivations.kernel.analysis.values import calculus_value
from derivations.kernel.numbers import (
    EXACT_BITS,
    Number,
    OutOfReachError,
    UndefinedError,
    UnknownError,
    bounded,
    compare,
    floor,
    power,
    rational,
    whole,
)
from derivations.kernel.operators import OPERATORS, Operator
from derivations.kernel.operators.rows import everywhere
from derivations.kernel.precision import precision
from derivations.kernel.tails import Tail
from derivations.kernel.terms import (
    CALCULUS,
    INFINITY,
    INTEGER,
    RELATIONS,
    Term,
    conjuncts,
    is_number,
    make,
    mentions,
    subterms,
    var,
)

__all__ = [
    "EXACT_BITS",
    "HOLDS_AT",
    "OPERATIONS",
    "PRECISIONS",
    "Evaluator",
    "Number",
    "OutOfReachError",
    "UndefinedError",
    "UnknownError",
    "compare",
    "floor",
    "limits_of",
    "power",
    "precisions",
    "rational",
    "truth",
    "whole",
]

MOST_TERMS = 200_000  # over all the sums and products of one evaluation
SERIES_TERMS = 4_000
PRECISIONS = (64, 256, 2048, 12_000)

HOLDS_AT = {"<=": (-1, 0), "<": (-1,), ">=": (0, 1), ">": (1,), "==": (0,), "!=": (-1, 1)}


class Evaluator:
    """Evaluates at one point. A subclass gives a meaning to sequences, functions and probability, in `other`."""

    def __init__(self, point: Mapping[Term, Any]) -> None:
        self.point = dict(point)
        self.terms_left = MOST_TERMS
        self._known: dict[Term, Any] = {}

    def value(self, term: Term) -> Any:
        if term.op == "num":
            return term.data
        if term in self.point:
            return self.point[term]
        if term not in self._known:
            value = self._compute(term)
            if isinstance(value, arb) and not value.is_finite():
                raise UnknownError(term)
            self._known[term] = value
        return self._known[term]

    def holds(self, formula: Term) -> bool:
        args = formula.args
        match formula.op:
            case op if op in RELATIONS and is_number(args[0]):
                left, right = map(self.value, args)
                return (0 if args[0] is args[1] else compare(left, right)) in HOLDS_AT[op]
            case "and":
                return all(map(self.holds, args))
            case "or":
                return True in [self.holds(a) for a in args]  # every part must be defined
            case "not":
                return not self.holds(args[0])
            case "implies":
                return not self.holds(args[0]) or self.holds(args[1])
            case "integer":
                return whole(self.value(args[0])) is not None
            case "finite":
                return self.value(args[0]) is not None
        return bool(self.other(formula))

    def other(self, term: Term) -> Any:
        """The value of a term, or the truth of a formula, that arithmetic alone does not give."""
        if term.op == "sum":
            return self._series(term)
        if term.op in ("sup", "inf"):
            return self._extremum(term)
        if term.op in CALCULUS:
            return calculus_value(self, term)
        if term.op == "converges" and term.argument.op in CALCULUS:
            return self.value(term.argument) is not None
        raise OutOfReachError(term)

    def each(self, variable: Term, values: Iterable[Any]) -> Generator[Any, None, None]:
        """Bind the variable to each value in turn, for the length of a loop. Use it inside `closing`."""
        point, known = self.point, self._known
        unaffected = {t: v for t, v in known.items() if t is not variable and variable not in t.free}
        try:
            for value in values:
                self.point, self._known = {**point, variable: value}, dict(unaffected)
                yield value
                unaffected = {t: v for t, v in self._known.items() if t is not variable and variable not in t.free}
        finally:
            self.point, self._known = point, known

    def integer(self, term: Term, within: Term) -> fmpz:
        """The value of an argument that `within` needs to be an integer."""
        value = whole(self.value(term))
        if value is None:
            raise UndefinedError(within)
        return value

    def _compute(self, term: Term) -> Any:
        op, args = term.op, term.args
        if op == "if":
            return self.value(args[1] if self.holds(args[0]) else args[2])
        if op in ("sum", "product") and args[3] is not INFINITY:
            return self._fold(term)
        if op not in OPERATIONS:
            return self.other(term)
        values = [self.value(a) for a in args]
        try:
            return OPERATIONS[op](*values)
        except UndefinedError:
            raise UndefinedError(term) from None

    def _fold(self, term: Term) -> Number:
        index, body, low, high = term.args
        first, last = self.integer(low, term), self.integer(high, term)
        self.terms_left -= max(0, int(last - first) + 1)
        if self.terms_left < 0:
            raise OutOfReachError(term)
        operation, total = (add, fmpq(0)) if term.op == "sum" else (mul, fmpq(1))
        with closing(self.each(index, map(fmpq, range(int(first), int(last) + 1)))) as indices:
            for _ in indices:
                total = bounded(operation(total, self.value(body)))
        return total

    def _extremum(self, term: Term) -> Number:
        """Over finitely many integers."""
        index, body, condition = term.args
        if (limits := limits_of(term)) is None:
            raise OutOfReachError(term)
        first, last = (int(floor(self.value(limit)).p) for limit in limits)
        self.terms_left -= max(0, last - first + 1)
        if self.terms_left < 0:
            raise OutOfReachError(term)
        with closing(self.each(index, map(fmpq, range(first, last + 1)))) as indices:
            values = [self.value(body) for _ in indices if self.holds(condition)]
        if not values:
            raise UndefinedError(term)
        return OPERATIONS["max" if term.op == "sup" else "min"](*values)

    def _series(self, series: Term) -> arb:
        """The first terms, and a proved tail. Good to a few digits at least, as a counterexample needs."""
        index, body, low, _ = series.args
        start = max(int(self.integer(low, series)), 0) + min(SERIES_TERMS, 4 * ctx.prec)
        head = self._fold(make("sum", index, body, low, start - 1))
        tail = Tail(self.value, index, start).total(body)
        if tail is None:
            raise UndefinedError(series)
        if not tail.is_finite():
            raise UnknownError(series) if start < SERIES_TERMS else OutOfReachError(series)
        return tail + head


def limits_of(extremum: Term) -> tuple[Term, Term] | None:
    """Those between which its integer variable lies, if its condition states them first."""
    index = extremum.variable
    orders = [c for c in conjuncts(extremum.condition)[:2] if c.op in ("<", "<=", ">", ">=")]
    pairs = [c.args if "<" in c.op else c.args[::-1] for c in orders]
    lows = [small for small, large in pairs if large is index and not mentions(small, index)]
    highs = [large for small, large in pairs if small is index and not mentions(large, index)]
    return (lows[0], highs[0]) if index.sort == INTEGER and lows and highs else None


def precisions(formula: Term) -> tuple[int, ...]:
    """The error of a series is that of its tail, which more digits only make slower to find. Quadrature is slow too."""
    if any(term.op == "integral" for term in subterms(formula)):
        return 48, 128
    return (64, 256, 1_000) if INFINITY in subterms(formula) else PRECISIONS


def truth(formula: Term, point: Mapping[Term, Any] | None = None) -> bool | None:
    """Whether the formula holds, at rising precision; None if that stays unknown. May raise `UndefinedError`."""
    for bits in precisions(formula):
        with precision(bits):
            try:
                return Evaluator(point or {}).holds(formula)
            except OutOfReachError:
                break
            except UnknownError:
                continue
    return None


def _within_domain(row: Operator) -> Callable[..., Number]:
    if row.minds_domain or row.domain is everywhere:
        return row.value
    places = [var(name) for name in row.takes or ()]
    domain = row.domain(*places)

    def value(*args: Number) -> Number:
        if not Evaluator(dict(zip(places, args, strict=True))).holds(domain):
            raise UndefinedError
        return row.value(*args)

    return value


# Each operator on numbers. It raises `UndefinedError` outside its domain.
OPERATIONS = MappingProxyType({name: _within_domain(row) for name, row in OPERATORS.items()})
