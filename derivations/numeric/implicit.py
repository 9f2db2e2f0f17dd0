"""The least or the largest number that meets some conditions, certified without assuming monotonicity.

Branch and bound: stretches of the line are taken in order from the end that is sought, and each is shown to hold
no solution, or is split. Where a condition is monotone, a step of interval Newton says where to split. The answer lies
between the first point that is not ruled out and a point at which the conditions certainly hold.
"""

from __future__ import annotations

from contextlib import closing

from flint import arb, ctx, fmpq

from derivations.kernel.enclosures import (
    OPERATIONS,
    Evaluator,
    Number,
    OutOfReachError,
    UndefinedError,
    UnknownError,
    rational,
)
from derivations.kernel.precision import precision
from derivations.kernel.terms import INTEGER, REAL, Term, conjuncts, is_comparison, mentions, substitute
from derivations.numeric import intervals
from derivations.numeric.boxes import Box
from derivations.numeric.intervals import INF, NEGATIVE_INF, WHOLE, Interval, around, verdict
from derivations.numeric.tails import Tail
from derivations.rewriting import MIRRORED

MOST_STRETCHES = 3_000
MOST_UNDECIDED = 8
_FAR = {INTEGER: arb(2) ** 8192, REAL: arb(2) ** 2**48}


def extremum(at: Evaluator, term: Term) -> Number:
    """The `inf` or `sup` of a variable under a condition, or of any term over finitely many integers."""
    variable, body, condition = term.args
    tolerance = arb(2) ** (16 - ctx.prec)
    if body is not variable:
        return _Search(at, term, conjuncts(condition), tolerance).enumerated()
    with precision(2 * ctx.prec):  # near a tangent, the conditions lose half their bits
        return _Search(at, term, conjuncts(condition), tolerance).run()


class _Search:
    """Always looks for an infimum: of the variable, or of its negative."""

    def __init__(self, at: Evaluator, term: Term, conditions: tuple[Term, ...], tolerance: arb) -> None:
        self.at, self.term, self.tolerance = at, term, tolerance
        self.variable, self.conditions = term.variable, conditions
        self.sign = 1 if term.op == "inf" else -1
        self.is_integer = self.variable.sort == INTEGER
        self.limits: list[Number] = []
        self.inner: list[Term] = []  # the conditions that the domain does not settle
        self.domain = WHOLE
        for condition in conditions:
            if not self._narrows_domain(condition):
                self.inner.append(condition)

    def _narrows_domain(self, condition: Term) -> bool:
        """Use a condition such as `q < 1`. True if it then holds everywhere inside the domain."""
        if condition.op not in ("<=", "<", ">=", ">") or self.variable not in condition.args:
            return False
        left, right = condition.args
        op, limit = (condition.op, right) if left is self.variable else (MIRRORED[condition.op], left)
        if mentions(limit, self.variable):
            return False
        value = self.sign * self.at.value(limit)
        self.limits.append(value)
        ends, low, high = around(value), self.domain.low, self.domain.high
        from_below = (">" in op) == (self.sign > 0)
        self.domain = Interval(max(low, ends.low), high) if from_below else Interval(low, min(high, ends.high))
        return ends.is_point and not self.is_integer

    def run(self) -> Number:
        pending, undecided = [self.domain], list[arb]()
        for _ in range(MOST_STRETCHES):
            if not pending:
                raise UnknownError(self.term) if undecided else UndefinedError(self.term)
            stretch = self._trimmed(pending.pop())
            if stretch.low > stretch.high:
                continue
            if stretch.is_point:
                holds, cuts = self._holds(_exact(stretch.low)), list[arb]()
            else:
                holds, cuts = self._examine(stretch)
            if holds:
                return self._answer(undecided, stretch.low)
            if holds is False:
                continue
            if not self._is_tiny(stretch):
                pending += reversed(self._pieces(stretch, cuts))
                continue
            undecided.append(stretch.low)
            if any(map(self._holds, self._candidates(stretch))):
                return self._answer(undecided, stretch.high)
            if len(undecided) > MOST_UNDECIDED:
                raise UnknownError(self.term) if ctx.prec < 2_000 else OutOfReachError(self.term)
        raise OutOfReachError(self.term)

    def enumerated(self) -> Number:
        span = self._trimmed(self.domain)
        if not (self.is_integer and span.high - span.low < self.at.terms_left):
            raise OutOfReachError(self.term)
        members = [fmpq(self.sign * k) for k in range(int(rational(span.low).p), int(rational(span.high).p) + 1)]
        self.at.terms_left -= len(members)
        with closing(self.at.each(self.variable, members)) as bound:
            values = [self.at.value(self.term.body) for _ in bound if self.at.holds(self.term.condition)]
        if not values:
            raise UndefinedError(self.term)
        return OPERATIONS["min" if self.sign > 0 else "max"](*values)

    def _answer(self, undecided: list[arb], solution: arb) -> Number:
        if not solution.is_finite():
            raise UndefinedError(self.term)
        return self.sign * (undecided[0].union(solution) if undecided else _exact(solution))

    def _trimmed(self, stretch: Interval) -> Interval:
        if not self.is_integer:
            return stretch
        return Interval(intervals.ceiling(stretch).low, intervals.floor(stretch).high)

    def _is_tiny(self, stretch: Interval) -> bool:
        if self.is_integer and not stretch.is_point and abs(stretch.low) * self.tolerance < 1:
            return False
        return stretch.is_bounded and bool(stretch.high - stretch.low <= self.tolerance * abs(stretch.low))

    def _candidates(self, stretch: Interval) -> list[Number]:
        limits = [x for x in self.limits if isinstance(x, fmpq) and stretch.low <= x <= stretch.high]
        points = [_exact(stretch.high), _exact(stretch.low), *limits]
        return [x for x in points if not self.is_integer or (isinstance(x, fmpq) and x.q == 1)]

    def _holds(self, x: Number) -> bool | None:
        with closing(self.at.each(self.variable, [self.sign * x])) as bound:
            next(bound)
            try:
                return all(map(self.at.holds, self.conditions))
            except UndefinedError:
                return False
            except UnknownError:
                if self.is_integer:  # a tie, which more precision or the prover may settle
                    raise
                return None

    def _box(self, stretch: Interval) -> Box:
        return Box(self.at, {self.variable: stretch if self.sign > 0 else -stretch})

    def _examine(self, stretch: Interval) -> tuple[bool | None, list[arb]]:
        """Whether the conditions hold throughout or nowhere, and if neither, some good places to cut."""
        if (throughout := self._by_growth(stretch)) is not None:
            return throughout, []
        box, unsettled = self._box(stretch), []
        try:
            for condition in self.inner:
                holds = box.truth(condition)
                if holds is False:
                    return False, []
                if holds is None:
                    unsettled.append(condition)
        except UndefinedError:
            return False, []
        if box.doubtful or not stretch.is_bounded:
            return None if box.doubtful or unsettled else True, []
        refined = [self._by_slope(condition, box, stretch) for condition in unsettled]
        verdicts = [holds for holds, _ in refined]
        cuts = [cut for _, places in refined for cut in places]
        return False if False in verdicts else None if None in verdicts else True, cuts

    def _by_growth(self, stretch: Interval) -> bool | None:
        """Whether the solutions start at the low end of a stretch that reaches infinity or 0, or it has none.

        There, ranges cannot tell that n outgrows log(n), or that 1/x is defined.
        """
        x, low, high = self.variable, stretch.low, stretch.high
        if high == INF and low >= 3:
            start, value = low, self.sign * x
        elif low == NEGATIVE_INF and high <= -3:
            start, value = high.neg(exact=True), -self.sign * x
        elif low.is_zero() and high < 0.25 and not self.is_integer:
            start, value = (1 / high).lower(), self.sign / x
        elif high.is_zero() and low > -0.25 and self.domain.high > 0 and not self.is_integer:  # the next one has 0
            start, value = (-1 / low).lower(), -self.sign / x
        else:
            return None
        tail = Tail(self.at, x, start)
        verdicts = [tail.truth(substitute(condition, {x: value})) for condition in self.inner]
        if False in verdicts:  # which says nothing of 0 itself
            return low.is_zero() and self._holds(fmpq(0))
        return None if None in verdicts else True

    def _by_slope(self, condition: Term, box: Box, stretch: Interval) -> tuple[bool | None, list[arb]]:
        if not is_comparison(condition):
            return None, []
        gap = condition.left - condition.right
        slope = box.slope(gap, self.variable) * around(self.sign)
        if not slope.is_bounded:
            return None, []
        start, end = (self._box(around(x)).range(gap) for x in (stretch.low, stretch.high))
        if slope.contains(0):
            return verdict(condition.op, start + slope * (stretch - around(stretch.low))), []
        holds = verdict(condition.op, start | end)
        first, second = around(stretch.low) - start / slope, around(stretch.high) - end / slope
        root = max(first.low, second.low, stretch.low), min(first.high, second.high, stretch.high)
        if holds is not None or not 2 * (root[1] - root[0]) < stretch.high - stretch.low:
            return holds, []
        margin = self.tolerance * abs(root[0]) / 4  # so that the condition is settled outside the cuts
        return None, [(root[0] - margin).lower(), (root[1] + margin).upper()]

    def _pieces(self, stretch: Interval, cuts: list[arb]) -> list[Interval]:
        inside = sorted(cut for cut in cuts if stretch.low < cut < stretch.high) or [self._middle(stretch)]
        if self.is_integer:  # so that no integer is in two pieces
            inside = [(cut.floor() + 0.5).mid() if abs(cut) * self.tolerance < 1 else cut for cut in inside]
        ends = [stretch.low, *inside, stretch.high]
        return list(map(Interval, ends, ends[1:]))

    def _middle(self, stretch: Interval) -> arb:
        """Halves the orders of magnitude while there are many, and then the length."""
        low, high = stretch.low, stretch.high
        if low < 0 < high:
            return arb(0)
        if high <= 0:
            return (-self._middle(-stretch)).mid()
        if low > _FAR[self.variable.sort] or high * _FAR[REAL] < 1:
            raise OutOfReachError(self.term)
        if high == INF:
            return max(arb(1), (2 * low).mid(), (low * low).mid())
        if low.is_zero():
            return arb(1) if high > 2 else min((high / 2).mid(), (high * high).mid())
        return ((low * high).sqrt() if high > 4 * low else (low + high) / 2).mid()


def _exact(end: arb) -> Number:
    """As a rational, unless that would be too long."""
    try:
        return rational(end)
    except OutOfReachError:
        return end
