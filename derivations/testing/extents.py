"""How large and how small each input is drawn: as far as the hypotheses say, and otherwise the usual sizes."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from derivations.kernel.definedness import plainly_integer
from derivations.kernel.enclosures import Evaluator, UndefinedError, UnknownError
from derivations.kernel.precision import precision
from derivations.kernel.terms import Term, conjuncts, is_comparison, rebuilt, subterms, var, variables
from derivations.numeric import Bound
from derivations.numeric.boxes import Box
from derivations.numeric.intervals import WHOLE, Interval
from derivations.search.points.plans import opened
from derivations.testing.formats import Format, Sizes

INTEGERS = Sizes(1, 1e9)


class Limit(NamedTuple):
    """An integer that sets how much work there is stays small, or the code under test would never return."""

    usual: int
    farthest: int  # for a few points, where the hypotheses state a range that goes beyond the usual
    budget: int  # for the sum of its values at those points


SUM, FACTORIAL = Limit(200, 5_000, 20_000), Limit(1_000, 20_000, 400_000)
SEQUENCE, DOUBLE_SUM = Limit(12, 5_000, 3_000), Limit(12, 150, 400)


class Count(NamedTuple):
    usual: int
    far: int
    stated: float  # infinite if the hypotheses put no end to it
    far_points: int


class Extents:
    def __init__(self, bound: Bound, conditions: Iterable[Term], ranged: Collection[str], format: Format) -> None:
        inputs = bound.signature
        self.stated = dict.fromkeys(map(var, inputs.names), WHOLE)
        orders = list(_orders(conditions))
        for small, large in orders * 3:  # so that k <= n <= 2000 reaches k
            self._narrow(small, Interval(WHOLE.low, self._range(large).high))
            self._narrow(large, Interval(self._range(small).low, WHOLE.high))
        self._format = format
        self._sizes = {
            name: _sizes(self.stated[var(name)], INTEGERS if inputs.is_integer(name) else format.usual, format)
            for name in inputs.names
        }
        self.counts: dict[Term, Count] = {}
        for term, limit in _counted(bound).items():
            is_asked_for = all(v.data.name in ranged and inputs.is_integer(v.data.name) for v in variables(term))
            self.counts[term] = _count(abs(self._range(_plain(term))), limit, is_asked_for)

    def size(self, name: str, is_integer: bool) -> Sizes:
        least, most = self._sizes.get(name, INTEGERS if is_integer else self._format.usual)
        return Sizes(max(least, 1) if is_integer else least, most)

    def _range(self, term: Term) -> Interval:
        with suppress(UndefinedError, UnknownError), precision(128):
            if not term.has_binder and variables(term) <= self.stated.keys():
                return Box(Evaluator({}), self.stated).range(term)
        return WHOLE

    def _narrow(self, term: Term, within: Interval) -> None:
        if term.op == "abs":
            self._narrow(term.argument, Interval(within.high.neg(exact=True), within.high))
        elif known := self.stated.get(term):
            narrower = Interval(max(known.low, within.low), min(known.high, within.high))
            self.stated[term] = narrower if narrower.low <= narrower.high else known


def _orders(conditions: Iterable[Term]) -> Iterator[tuple[Term, Term]]:
    """The pairs that are said to be in order. A sequence stands for its entries, in what is said of all of them."""
    for condition in opened(conditions):
        is_general = condition.op == "forall"
        while is_general and condition.op in ("forall", "implies"):
            condition = condition.args[1]
        if is_comparison(condition) and condition.op != "!=":
            small, large = map(_plain, condition.args[::-1] if ">" in condition.op else condition.args)
            if is_general or not any(t.op == "entry" for t in subterms(condition)):
                yield from [(small, large), (large, small)][: 1 + (condition.op == "==")]


def _plain(term: Term) -> Term:
    if term.op in ("var", "entry"):
        return var(term.data.name)
    return term if term.has_binder else rebuilt(term, map(_plain, term.args))


def _sizes(stated: Interval, usual: Sizes, format: Format) -> Sizes:
    """All the sizes up to its ends. Towards 0, or where it has no end, the usual ones."""
    ends = (abs(float(end)) for end in (stated.low, stated.high) if end.is_finite())
    sizes = [size for size in ends if size >= format.normal.least]
    most = max(sizes, default=usual.most) if stated.is_bounded else max([usual.most, *(1e6 * s for s in sizes)])
    most = min(most, format.normal.most)
    return Sizes(1 if usual is INTEGERS else min(usual.least, most * 1e-6, *sizes), most)


def _count(stated: Interval, limit: Limit, is_asked_for: bool) -> Count:
    least, most = float(stated.low), float(stated.high)
    usual = max(limit.usual, 2 * math.ceil(min(least, 1e300)))
    far = max(usual, math.floor(most if is_asked_for else min(most, limit.farthest))) if most < math.inf else usual
    return Count(usual, far, most, max(3, limit.budget // far) if far > usual else 0)


def _counted(bound: Bound) -> dict[Term, Limit]:
    """The terms that set the length of a sum or the size of an exact integer, and how large they may be."""
    counts: dict[Term, Limit] = {}
    inputs = set(bound.signature.variables.values())
    for term in subterms(bound.term, *bound.given):
        parts, limit = limits(term), SUM
        if parts:
            inner = [t for t in subterms(term.body) if t.op == "entry" or limits(t)]
            is_double = any(t.op != "entry" and term.variable in t.free for t in inner)
            limit = DOUBLE_SUM if is_double else SEQUENCE if inner else SUM
        elif term.op == "entry":
            parts, limit = term.args, SEQUENCE
        elif term.op in ("factorial", "binomial"):
            parts, limit = term.args, FACTORIAL
        elif term.op == "pow" and plainly_integer(term.base) and plainly_integer(term.exponent):
            parts, limit = term.args[1:], FACTORIAL
        for part in parts:
            if variables(part) and variables(part) <= inputs:
                counts[part] = min(limit, counts.get(part, limit))
    return counts


def limits(term: Term) -> tuple[Term, ...]:
    """The ends of the range of a sum, a product or a maximum over integers."""
    if term.op in ("sup", "inf") and term.variable is not term.body and plainly_integer(term.variable):
        orders = (c for c in conjuncts(term.condition) if c.op == "<=")
        return tuple(side for c in orders for side in c.args if side is not term.variable)
    return term.args[2:] if term.op in ("sum", "product") else ()
