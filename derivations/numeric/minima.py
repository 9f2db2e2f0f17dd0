"""The infimum or supremum of a formula over an interval of reals, certified by branch and bound.

A stretch on which the formula is monotone yields the value at one end, or the limit there if that end is left out.
Any other is dropped once it cannot beat the best value so far, or else is split.
"""

from __future__ import annotations

from contextlib import closing, suppress
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from flint import arb, ctx, fmpq

from derivations.kernel.analysis import slopes
from derivations.kernel.claims import RejectedError
from derivations.kernel.context import context_of
from derivations.kernel.definedness import defined
from derivations.kernel.enclosures import (
    OPERATIONS,
    Evaluator,
    Number,
    OutOfReachError,
    UndefinedError,
    UnknownError,
    compare,
    rational,
)
from derivations.kernel.terms import (
    INFINITY,
    TRUE,
    Term,
    all_of,
    conjuncts,
    is_infinite,
    make,
    mentions,
    num,
    precedes,
    substitute,
)
from derivations.numeric.boxes import Box
from derivations.numeric.intervals import INF, WHOLE, Interval, around
from derivations.rewriting import MIRRORED

MOST_BITS, MOST_STRETCHES = 3_000, 2_000


class _End(NamedTuple):
    place: Term
    is_open: bool = False


def optimum(at: Evaluator, term: Term) -> Number:
    if ctx.prec > MOST_BITS:
        raise OutOfReachError(term)
    try:
        return _Search(at, term).run()
    except UnknownError as error:
        raise type(error)(term) from None


class _Search:
    """Always looks for an infimum: of the body, or of its negative."""

    def __init__(self, at: Evaluator, term: Term) -> None:
        self.at, self.term, self.x = at, term, term.variable
        self.sign = 1 if term.op == "inf" else -1
        self.body = term.body if self.sign > 0 else -term.body
        self.best: Number | None = None
        self.known = {v: num(value) for v in term.free if isinstance(value := at.value(v), fmpq)}
        self.is_defined = self._is_plain(term.condition, defined(term.body))

    def _is_plain(self, given: Term, formula: Term) -> bool:
        """By the normal form, which sees what intervals miss at an end that is infinite or left out."""
        return context_of(conjuncts(substitute(given, self.known))).formula(substitute(formula, self.known)) is TRUE

    def run(self) -> Number:
        low, high = self._ends()
        if not is_infinite(low.place) and not is_infinite(high.place) and not self._compare(low.place, high.place):
            return self.sign * self._value(self.at.value(low.place))
        tolerance, order = arb(2) ** (12 - ctx.prec), count()
        pending = [(-INF, next(order), low, high)]
        for _ in range(MOST_STRETCHES + 8 * ctx.prec):
            if self.best is not None and (not pending or pending[0][0] >= self.best):
                return self.sign * self.best
            least, _, low, high = heappop(pending)
            if self.best is not None and self.best - least <= tolerance * (tolerance + arb(self.best).abs_upper()):
                return self.sign * least.union(arb(self.best))
            middle = _End(num(_middle(self._span(low, high))))
            if not self._is_inside(middle.place, low, high):  # the stretch is as narrow as its ends are sharp
                raise UnknownError
            for piece in ((low, middle), (middle, high)):
                if (bound := self._examine(*piece)) is not None:
                    heappush(pending, (bound, next(order), *piece))
        raise OutOfReachError

    def _ends(self) -> tuple[_End, _End]:
        ends = {1: _End(-INFINITY, True), -1: _End(INFINITY, True)}
        for condition in conjuncts(self.term.condition):
            if not mentions(condition, self.x):
                if not self.at.holds(condition):
                    raise UndefinedError(self.term)
                continue
            if condition.op not in ("<", "<=", ">", ">=") or self.x not in condition.args:
                raise OutOfReachError
            op, place = (
                (condition.op, condition.right)
                if condition.left is self.x
                else (MIRRORED[condition.op], condition.left)
            )
            side = 1 if ">" in op else -1
            if mentions(place, self.x):
                raise OutOfReachError
            inwards = 1 if is_infinite(ends[side].place) else side * self._compare(place, ends[side].place)
            if inwards > 0 or (inwards == 0 and "=" not in op):
                ends[side] = _End(place, "=" not in op)
        low, high = ends.values()
        gap = 1 if is_infinite(low.place) or is_infinite(high.place) else self._compare(high.place, low.place)
        if gap < 0 or (gap == 0 and (low.is_open or high.is_open)):
            raise UndefinedError(self.term)
        return low, high

    def _compare(self, first: Term, second: Term) -> int:
        return compare(self.at.value(first), self.at.value(second))

    def _is_inside(self, place: Term, low: _End, high: _End) -> bool:
        return all(is_infinite(e.place) or self._compare(place, e.place) == side for e, side in ((low, 1), (high, -1)))

    def _span(self, low: _End, high: _End) -> Interval:
        return Interval(
            -INF if is_infinite(low.place) else around(self.at.value(low.place)).low,
            INF if is_infinite(high.place) else around(self.at.value(high.place)).high,
        )

    def _examine(self, low: _End, high: _End) -> arb | None:
        """A lower bound on the stretch; or None if its infimum is already taken into account."""
        span = self._span(low, high)
        box = Box(self.at, {self.x: span})
        least = box.range(self.body).low
        if box.doubtful and not self.is_defined:
            return -INF
        slope = WHOLE if box.doubtful else box.slope(self.body, self.x)
        if direction := 1 if slope.low >= 0 else -1 if slope.high <= 0 else self._direction(low, high):
            with suppress(UnknownError):
                self._offer(self._at_end(*((low, "right_limit") if direction > 0 else (high, "left_limit"))))
                return None
        middle = _middle(span)
        if span.is_bounded and self._is_inside(num(middle), low, high):
            self._offer(value := self._value(middle))
            return max(least, (around(value) + slope * (span - around(middle))).low)
        return least

    def _direction(self, low: _End, high: _End) -> int:
        """1 if it plainly rises on a stretch with an open end, -1 if it falls, and else 0."""
        if not (low.is_open or high.is_open):
            return 0
        where = all_of(precedes(low.place, self.x, low.is_open), precedes(self.x, high.place, high.is_open))
        with suppress(RejectedError):
            found = slopes.slope(self.body, self.x)
            return next((s for s in (1, -1) if self._is_plain(where, all_of(found.condition, s * found.value >= 0))), 0)
        return 0

    def _at_end(self, end: _End, op: str) -> Number:
        if not end.is_open:
            return self._value(self.at.value(end.place))
        try:
            return self.at.value(make("limit" if is_infinite(end.place) else op, self.x, self.body, end.place))  # type: ignore[no-any-return]
        except UndefinedError:  # it is monotone, so it has no bound
            raise UndefinedError(self.term) from None

    def _value(self, x: Number) -> Number:
        with closing(self.at.each(self.x, [x])) as bound:
            next(bound)
            return self.at.value(self.body)  # type: ignore[no-any-return]

    def _offer(self, value: Number) -> None:
        self.best = value if self.best is None else OPERATIONS["min"](self.best, value)


def _middle(span: Interval) -> fmpq:
    """Halves the orders of magnitude while there are many, and then the length."""
    low, high = span.low, span.high
    if low < 0 < high:
        return fmpq(0)
    if high <= 0 and low < 0:
        return -_middle(-span)
    if high == INF:
        return rational(max(arb(1), (2 * low).upper(), (low * low).upper()))
    if low.is_zero():
        return rational(arb(1) if high > 2 else min((high / 2).mid(), (high * high).mid()))
    return rational(((low * high).sqrt() if high > 4 * low else (low + high) / 2).mid())
