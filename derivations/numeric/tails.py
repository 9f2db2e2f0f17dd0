"""Proved bounds on the tail of a series.

For all k from some start on, each subterm lies in an interval times k**a * log(k)**b. Products are taken in
logarithms, so that x**k/factorial(k) is in reach too. That gives |term| <= k**-p, and the integral bounds the tail.
"""

from __future__ import annotations

from functools import reduce
from typing import NamedTuple

from flint import arb, fmpq

from derivations.kernel.definedness import plainly_integer
from derivations.kernel.enclosures import Evaluator, Number, UndefinedError, UnknownError, rational, whole
from derivations.kernel.operators import OPERATORS
from derivations.kernel.tails import is_linear
from derivations.kernel.terms import INFINITY, ONE, Term, add, is_comparison, mentions, num, substitute
from derivations.numeric import intervals
from derivations.numeric.boxes import Box
from derivations.numeric.intervals import INF, OPERATIONS, POSITIVE, UNIT, Interval, around, surely_defined, verdict

Order = tuple[fmpq, fmpq]
LEVEL = fmpq(0), fmpq(0)
LOGARITHMIC = fmpq(0), fmpq(1)


class Growth(NamedTuple):
    """A number in `scale`, times k**order[0] * log(k)**order[1]."""

    scale: Interval
    order: Order = LEVEL

    def times(self, other: Growth) -> Growth:
        return Growth(self.scale * other.scale, (self.order[0] + other.order[0], self.order[1] + other.order[1]))

    def scaled(self, factor: Interval) -> Growth:
        return Growth(self.scale * factor, self.order)

    def raised(self, exponent: fmpq) -> Growth:
        order = self.order[0] * exponent, self.order[1] * exponent
        return Growth(intervals.power(self.scale, around(exponent)), order)


def excess_over_one(term: Term) -> Term | None:
    """The u of 1 + u."""
    return add(a for a in term.args if a is not ONE) if term.op == "add" and term.args.count(ONE) == 1 else None


def unfolded(term: Term) -> Term:
    """What its outermost operator means. Where that is defined, it is the term's value."""
    means = OPERATORS[term.op].means if term.op in OPERATORS else None
    return means(*term.args) if means else term


def line(at: Evaluator, term: Term, index: Term) -> tuple[Number, Number] | None:
    """The slope and offset of a term that is linear in the index."""
    if not is_linear(term, index):
        return None
    offset, one = (at.value(substitute(term, {index: num(k)})) for k in (0, 1))
    return one - offset, offset


class Tail:
    """The terms from `start` on, which must be at least 3. `UnknownError` inside means: not seen to be defined."""

    def __init__(self, at: Evaluator, index: Term, start: int | arb) -> None:
        self.at, self.index, self.start = at, index, around(start)
        self.log_start = intervals.log(self.start)

    def bound(self, body: Term) -> arb:
        """At least the sum of the absolute values, all of them defined; infinite if nothing is known."""
        if body.op == "add":
            return sum(map(self.bound, body.args), arb(0)).upper()
        try:
            size = self._log_size(body)
        except (UnknownError, UndefinedError):
            return INF
        if size is None:
            return arb(0)
        decay = around(self.within(size, LOGARITHMIC).high)
        if not decay.high < -1:
            return INF
        return (intervals.exp(decay * self.log_start) * (around(1) - self.start / (decay + around(1)))).high

    def diverges(self, body: Term) -> bool:
        """True if the terms keep one sign and are at least a multiple of 1/k, or do not tend to 0."""
        try:
            size = self._log_size(body)
            if size is not None and self.within(size, LEVEL).low.is_finite():
                return True
            return not self.within(self._growth(body), (fmpq(-1), fmpq(0))).contains(0)
        except (UnknownError, UndefinedError):
            return False

    def truth(self, formula: Term) -> bool | None:
        """Whether a comparison is defined and holds from the start on, or fails there; None if neither is seen."""
        if not is_comparison(formula):
            return None
        try:
            holds = verdict(formula.op, self._growth(formula.left - formula.right).scale)
            if holds is not None or not all(self._growth(side).scale.low > 0 for side in formula.args):
                return holds
            left, right = map(self._nonzero_size, formula.args)  # n! against 100**n shows only in logarithms
            return verdict(formula.op, self.total(left, right.scaled(around(-1))).scale)
        except (UnknownError, UndefinedError):
            return None

    def within(self, growth: Growth, order: Order) -> Interval:
        """The scale that it has in another order."""
        power, logs = growth.order[0] - order[0], growth.order[1] - order[1]
        if power == logs == 0:
            return growth.scale
        first = intervals.power(self.start, around(power)) * intervals.power(self.log_start, around(logs))
        trend = around(power) * self.log_start + around(logs)  # has the sign of the derivative
        if power <= 0 and trend.high <= 0:
            return growth.scale * first * UNIT
        return growth.scale * (Interval(first.low, INF) if power >= 0 and trend.low >= 0 else POSITIVE)

    def total(self, *parts: Growth) -> Growth:
        order = max((part.order for part in parts if part.scale != around(0)), default=LEVEL)
        return Growth(OPERATIONS["add"](*(self.within(part, order) for part in parts)), order)

    def _log(self, growth: Growth) -> Growth:
        power, logs = growth.order
        parts = [Growth(intervals.log(abs(growth.scale)))]
        if power:
            parts.append(Growth(around(power), LOGARITHMIC))
        if logs:  # log(log(k))/log(k) is at most 1/e, and falls from k = 16 on
            most = intervals.log(self.log_start) / self.log_start if self.start.low >= 16 else around(1)
            parts.append(Growth(around(logs) * most * UNIT, LOGARITHMIC))
        return self.total(*parts)

    def exp(self, growth: Growth) -> Growth:
        degree = self.within(growth, LOGARITHMIC)
        if growth.order > LEVEL and degree.high < -1:
            return Growth(UNIT, (rational(max(degree.high, arb(-1000)).ceil()), fmpq(0)))
        if growth.order > LOGARITHMIC and degree.low > 1:
            return Growth(Interval(arb(1), INF), (rational(min(degree.low, arb(1000)).floor()), fmpq(0)))
        return Growth(intervals.exp(self.within(growth, LEVEL)))

    def rational(self, term: Term) -> fmpq | None:
        value = None if mentions(term, self.index) else self.at.value(term)
        return value if isinstance(value, fmpq) else None

    def _is_integer(self, term: Term) -> bool:
        return plainly_integer(term) or (not mentions(term, self.index) and whole(self.at.value(term)) is not None)

    def _growth(self, term: Term) -> Growth:
        if not mentions(term, self.index):
            return Growth(around(self.at.value(term)))
        if term is self.index:
            return Growth(around(1), (fmpq(1), fmpq(0)))
        if term.op == "sum":
            return self._inner_sum(*term.args)
        if term.op in ("log1p", "xlogy"):
            return self._growth(unfolded(term))
        if term.op not in OPERATIONS:
            raise UnknownError(term)
        op, args = term.op, [self._growth(a) for a in term.args]
        # A domain that asks only for signs is decided by the scales.
        sizes = [a.scale if OPERATORS[op].minds_domain else self.within(a, LEVEL) for a in args]
        if not surely_defined(op, sizes, lambda k: self._is_integer(term.args[k])):
            raise UnknownError(term)
        match op:
            case "add":
                return self.total(*args)
            case "mul":
                return reduce(Growth.times, args)
            case "div":
                return args[0].times(args[1].raised(fmpq(-1)))
            case "pow" if (exponent := self.rational(term.exponent)) is not None:
                return args[0].raised(exponent)
            case "pow" if args[0].scale.low > 0:
                return self.exp(args[1].times(self._log(args[0])))
            case "exp":
                return self.exp(args[0])
            case "log":
                return self._log_near_one(term.argument, args[0]) or self._log(args[0])
            case "floor" | "ceiling":
                return self.total(args[0], Growth(UNIT if op == "ceiling" else -UNIT))
            case "abs" | "min" | "max":
                orders = [a.order for a in args]
                order = min(orders) if op == "min" else max(orders)
                return Growth(OPERATIONS[op](*(self.within(a, order) for a in args)), order)
        return Growth(OPERATIONS[op](*(self.within(a, LEVEL) for a in args)))

    def _inner_sum(self, index: Term, body: Term, low: Term, high: Term) -> Growth:
        """The number of terms, times the range of one."""
        if high is INFINITY or not (self._is_integer(low) and self._is_integer(high)):
            raise UnknownError(body)
        count, first = self._growth(high - low + 1), self.within(self._growth(low), LEVEL).low
        box = Box(self.at, {self.index: Interval(self.start.low, INF), index: Interval(first, INF)})
        each = box.range(body)
        if box.doubtful or count.scale.low < 0:
            raise UnknownError(body)
        return count.scaled(each)

    def _log_near_one(self, term: Term, growth: Growth) -> Growth | None:
        """log(1 + u) is u/x, for some x between 1 and 1 + u."""
        excess = excess_over_one(term)
        if excess is None or growth.order != LEVEL:
            return None
        return self._growth(excess).scaled(around(1) / (growth.scale | around(1)))

    def _log_size(self, term: Term) -> Growth | None:
        """The logarithm of the absolute value; None if the term is 0 throughout."""
        if not mentions(term, self.index):
            return None if self.at.value(term) == 0 else self._log(self._growth(term))
        args = term.args
        match term.op:
            case "mul":
                parts = [self._log_size(a) for a in args]
                return None if None in parts else self.total(*filter(None, parts))
            case "div":
                top, bottom = self._log_size(args[0]), self._nonzero_size(args[1])
                return top and self.total(top, bottom.scaled(around(-1)))
            case "exp":
                return self._growth(args[0])
            case "sinh" | "cosh":
                return self._log_size(unfolded(term))
            case "pow":
                return self._power_size(*args)
            case "factorial" if plainly_integer(args[0]) and self.within(self._growth(args[0]), LEVEL).low >= 1:
                count = self._growth(args[0])  # (n/e)**n <= n! <= n**n
                return count.times(self.total(self._log(count), Growth(-UNIT)))
            case "add" if size := self._dominant_size(args):
                return size
        growth = self._growth(term)
        return None if abs(growth.scale).high.is_zero() else self._log(growth)

    def _nonzero_size(self, term: Term) -> Growth:
        size = self._log_size(term)
        if size is None or not size.scale.low.is_finite():
            raise UnknownError(term)
        return size

    def _power_size(self, base: Term, exponent: Term) -> Growth | None:
        count = self._growth(exponent)
        if not (self._is_integer(exponent) or self._growth(base).scale.low >= 0):
            raise UnknownError(base)
        size = self._log_size(base) if count.scale.low > 0 else self._nonzero_size(base)
        return size and count.times(size)

    def _dominant_size(self, parts: tuple[Term, ...]) -> Growth | None:
        """The size of a sum in which one part outweighs all the others."""
        sizes = list(filter(None, map(self._log_size, parts)))
        for leader in sizes:
            gaps = [self.total(size, leader.scaled(around(-1))) for size in sizes if size is not leader]
            share = sum((intervals.exp(self.within(gap, LEVEL)) for gap in gaps), around(0))
            if share.high < 0.5:
                return self.total(leader, Growth(intervals.log(around(1) + (share | -share))))
        return None
