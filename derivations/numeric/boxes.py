"""The range and the slope of a term while some of its variables run over intervals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import reduce
from operator import add, mul

from flint import fmpq

from derivations.kernel.calculus import continuous, derivative
from derivations.kernel.claims import RejectedError
from derivations.kernel.definedness import plainly_integer
from derivations.kernel.enclosures import Evaluator, OutOfReachError, UndefinedError, rational
from derivations.kernel.terms import (
    INFINITY,
    Term,
    body_at,
    is_comparison,
    make,
    mentions,
    num,
    rebuilt,
    var,
    variables,
)
from derivations.numeric import intervals
from derivations.numeric.intervals import OPERATIONS, WHOLE, Interval, around, surely_defined, verdict

LONGEST_FOLD = 5_000
_ZERO, _ONE = around(0), around(1)


class Box:
    """`ranges` holds some variables; `at` gives the value of all that does not mention them.

    An enclosure covers the points where the term is defined, and `doubtful` turns true unless that is all of them.
    """

    def __init__(self, at: Evaluator, ranges: Mapping[Term, Interval]) -> None:
        self.at, self.ranges = at, ranges
        self.doubtful = False
        self._known = dict(ranges)

    def range(self, term: Term) -> Interval:
        if term not in self._known:
            self._known[term] = self.compute(term) if self.varies(term) else around(self.at.value(term))
        return self._known[term]

    def varies(self, term: Term) -> bool:
        return not variables(term).isdisjoint(self.ranges)

    def compute(self, term: Term) -> Interval:
        op, args = term.op, term.args
        if op == "if":
            return self._branches(term)
        if op in ("sum", "product") and args[3] is not INFINITY:
            return self._fold(term)
        if op not in OPERATIONS:
            return self._anything()
        ranges = [self.range(a) for a in args]
        if op == "pow" and ranges[0].high <= 0 and self._is_nonzero(args[0]) and not intervals.holds_integer(ranges[1]):
            raise UndefinedError(term)
        self.doubtful |= not surely_defined(op, ranges, lambda k: self._is_integer(args[k]))
        value = OPERATIONS[op](*ranges)
        return (self._entropy(term) or value) if op in ("mul", "div") and not value.is_bounded else value

    def truth(self, formula: Term) -> bool | None:
        """Whether it holds throughout, fails throughout, or (None) neither is certain."""
        return intervals.truth(formula, self._atom) if self.varies(formula) else self.at.holds(formula)

    def _atom(self, formula: Term) -> bool | None:
        if not self.varies(formula):
            return self.at.holds(formula)
        if is_comparison(formula):
            return verdict(formula.op, self.range(formula.left) - self.range(formula.right))
        self._anything()
        return None

    def slope(self, term: Term, variable: Term) -> Interval:
        """Encloses each difference quotient over the box, provided that nothing in the term is `doubtful`."""
        if term is variable or variable not in term.free:
            return _ONE if term is variable else _ZERO
        op, args, value = term.op, term.args, self.range(term)
        if op == "if" and (taken := self.truth(args[0])) is not None:
            return self.slope(args[1 if taken else 2], variable)
        if op == "sum" and args[3] is not INFINITY and not any(map(self.varies, args[2:])):
            first, last = (int(self.at.integer(limit, term)) for limit in args[2:])
            return sum((self.slope(body_at(term, k), variable) for k in range(first, last + 1)), _ZERO)
        if op == "abs":
            x, slope = self.range(args[0]), self.slope(args[0], variable)
            return slope if x.low >= 0 else -slope if x.high <= 0 else slope | -slope
        if op in ("min", "max"):
            active = (a for a in args if self.range(a).low <= value.high and value.low <= self.range(a).high)
            return reduce(Interval.__or__, (self.slope(a, variable) for a in active))
        if op in OPERATIONS:
            with suppress(RejectedError, UndefinedError):
                return self._chain_rule(term, variable)
        return _ZERO if value.is_point else WHOLE

    def _chain_rule(self, term: Term, variable: Term) -> Interval:
        """The table's derivative, with a new variable for each argument that is no fixed rational."""
        places = {var(f"·{k}"): a for k, a in enumerate(term.args)}
        fixed = {p: num(x) for p, a in places.items() if not self.varies(a) and isinstance(x := self.at.value(a), fmpq)}
        outer = rebuilt(term, (fixed.get(p, p) for p in places))
        box, total = Box(self.at, {p: self.range(a) for p, a in places.items()}), _ZERO
        for place, argument in places.items():
            if mentions(argument, variable):
                if not box.truth(continuous(outer, place)):
                    return WHOLE
                total += box.range(derivative(outer, place)) * self.slope(argument, variable)
        return total

    def combine(self, op: str, parts: Iterable[Interval]) -> Interval:
        return reduce(add, parts, _ZERO) if op == "sum" else reduce(mul, parts, _ONE)

    def _entropy(self, product: Term) -> Interval | None:
        """u*log(u*v) stays bounded as u falls to 0, which the ranges of its factors do not show."""
        tops, bottoms = factors(product)
        for logarithm in (top for top in tops if top.op == "log"):
            above, below = factors(logarithm.argument)
            for u in (u for u in above if u in tops):
                size = self.range(u)
                if size.low >= 0 and 0 < size.high < 0.25:
                    near_zero = _ZERO | around(size.high) * intervals.log(around(size.high))
                    value = near_zero + size * intervals.log(self._quotient(_without(above, u), below))
                    return value * self._quotient(_without(tops, u, logarithm), bottoms)
        return None

    def _quotient(self, tops: list[Term], bottoms: list[Term]) -> Interval:
        return reduce(mul, map(self.range, tops), _ONE) / reduce(mul, map(self.range, bottoms), _ONE)

    def _anything(self) -> Interval:
        self.doubtful = True
        return WHOLE

    def _is_integer(self, term: Term) -> bool:
        value = self.range(term)
        return plainly_integer(term) or (value.is_point and value.low.is_integer())

    def _is_nonzero(self, term: Term) -> bool:
        """The range of 1/n over all negative n ends at 0, but never gets there."""
        factors = term.args if term.op == "mul" else term.args[:1] if term.op == "div" else ()
        return all(map(self._is_nonzero, factors)) if factors else not self.range(term).contains(0)

    def _branches(self, term: Term) -> Interval:
        condition, first, second = term.args
        taken = self.truth(condition)
        if taken is not None:
            return self.range(first if taken else second)
        try:
            return self.range(first) | self.range(second)
        except UndefinedError:
            return self._anything()

    def _fold(self, term: Term) -> Interval:
        """The terms that every point of the box has, then a bound on those that only some have."""
        index, body, low, high = term.args
        start, end = self.range(low), self.range(high)
        if not (start.is_point and self._is_integer(low) and self._is_integer(high)):
            return self._anything()
        first = int(rational(start.low).floor())
        last = first - 1 if end.low < first else int(rational(end.low).ceil())
        if not self.varies(shared := make(term.op, index, body, first, last)):
            common = around(self.at.value(shared))
        elif last - first < LONGEST_FOLD:
            common = self.combine(term.op, (self.range(body_at(term, k)) for k in range(first, last + 1)))
        else:
            raise OutOfReachError(term)
        if end.high <= last:
            return common
        rest = Box(self.at, {**self.ranges, index: Interval(around(last + 1).low, end.high)})
        try:
            each = rest.range(body)
            self.doubtful |= rest.doubtful
        except UndefinedError:
            return self._anything()
        count = Interval(_ZERO.low, (end - around(last)).high)
        return common + count * each if term.op == "sum" else common * intervals.power(each, count)


def factors(term: Term) -> tuple[list[Term], list[Term]]:
    """Those of its numerator, and those of its denominator."""
    if term.op not in ("mul", "div"):
        return [term], []
    parts = [factors(a)[:: -1 if k and term.op == "div" else 1] for k, a in enumerate(term.args)]
    return [factor for part in parts for factor in part[0]], [factor for part in parts for factor in part[1]]


def _without(terms: list[Term], *dropped: Term) -> list[Term]:
    return list((Counter(terms) - Counter(dropped)).elements())
