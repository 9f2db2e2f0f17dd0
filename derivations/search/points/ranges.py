"""The values that its conditions leave to one unknown, once those before it are set.

Plain bounds give an interval. Any other condition cuts it at its roots, found by formula or else by bisection, and
each piece is kept or dropped on the strength of one value inside it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from flint import arb

from derivations.kernel.enclosures import UndefinedError, UnknownError
from derivations.kernel.terms import ZERO, Term, is_comparison, mentions, subterms
from derivations.search.points.estimates import NIL, UNIT, UNKNOWN, Values, as_integer, degree, estimator, floor, tester
from derivations.search.points.plans import Condition
from derivations.search.points.solving import roots

_SCALES = tuple(arb(2) ** k for k in (-60, -20, -8, -4, -2, -1, 0, 1, 2, 4, 8, 20, 60))
_BISECTIONS = 36


class End(NamedTuple):
    """An end of a range. `term` gives it exactly, in the values set before."""

    number: arb
    closed: bool
    term: Term | None = None


class Range(NamedTuple):
    """An interval, or the integers in one. A single value has the same object at both ends."""

    low: End | None
    high: End | None
    integer: bool = False

    def __contains__(self, x: arb) -> bool:  # type: ignore[override]
        low, high = self.low, self.high
        return (low is None or (not low.number > x if low.closed else low.number < x)) and (
            high is None or (not high.number < x if high.closed else high.number > x)
        )

    def inside(self, depth: arb = UNIT, from_high: bool = False) -> arb:
        """A value that moves away from one end as the positive depth grows. Depth 1 is the middle."""
        near, far = (self.high, self.low) if from_high else (self.low, self.high)
        if near is None:
            return self.inside(depth, not from_high) if far else -depth if from_high else depth
        if far is not None:
            return (near.number + (far.number - near.number) * depth / (depth + 1)).mid()
        step = depth * (abs(near.number) if near.number != NIL else UNIT)
        return (near.number - step if near is self.high else near.number + step).mid()


def interval(conditions: list[Condition], point: Values, integer: bool) -> Range | None:
    """What the plain bounds allow."""
    low = high = None
    for condition in conditions:
        if condition.limit is None:
            continue
        op, number = condition.op, estimator(condition.limit)(point)
        if not number.is_finite():
            raise UnknownError
        end = End(number, "=" in op, condition.limit)
        if "<" not in op and (low is None or number > low.number or (op != ">=" and not number < low.number)):
            low = end if low is None or low.closed or number > low.number else low
        if ">" not in op and (high is None or number < high.number or (op != "<=" and not number > high.number)):
            high = end if high is None or high.closed or number < high.number else high
    return _range(low, high, point, integer)


def _range(low: End | None, high: End | None, point: Values, integer: bool) -> Range | None:
    if integer:
        low = low and End(-floor(-low.number, point) if low.closed else floor(low.number, point) + 1, True)
        high = high and End(floor(high.number, point) if high.closed else -floor(-high.number, point) - 1, True)
    if low is None or high is None or low.number < high.number:
        return Range(low, high, integer)
    return Range(low, low, integer) if low.closed and high.closed and not low.number > high.number else None


def allows(conditions: list[Condition], x: Term, value: arb, point: Values) -> bool:
    point[x] = value
    point.work += sum(c.formula.size for c in conditions)
    return all(degree(tester(c.formula), point) > UNKNOWN for c in conditions)


def pieces(whole: Range, conditions: list[Condition], x: Term, point: Values) -> list[Range]:
    """The parts of the interval in which the conditions hold."""
    if whole.low is not None and whole.low is whole.high:
        return [whole] if allows(conditions, x, whole.low.number, point) else []
    equations = [c for c in conditions if c.formula.op == "=="]
    cuts: list[End] = []
    for cut in sorted(_cuts(whole, equations[:1] or conditions, x, point), key=lambda end: end.number.mid()):
        if not cuts or cut.number > cuts[-1].number:
            is_value = cut.closed and (not whole.integer or as_integer(cut.number, point) is not None)
            cuts.append(cut._replace(closed=is_value and allows(conditions, x, cut.number, point)))
    found = []
    for low, high in (
        pairwise([whole.low, *cuts, whole.high]) if not (equations and any(c.closed for c in cuts)) else ()
    ):
        part = _range(low, high, point, whole.integer)
        is_lone = part and part.low is part.high and not part.integer and low and high
        if (
            part
            and not is_lone
            and allows(conditions, x, part.inside().floor().mid() if part.integer else part.inside(), point)
        ):
            found.append(part)
    lone = (cut for cut in cuts if cut.closed and not any(cut.number in part for part in found))
    return found + [part for cut in lone if (part := _range(cut, cut, point, whole.integer))]


def _cuts(whole: Range, conditions: list[Condition], x: Term, point: Values) -> Iterator[End]:
    for condition in conditions:
        solutions, unsolved = _boundary(condition.formula, x)
        for solution in solutions:
            point.work += solution.size + 10
            with suppress(UndefinedError, UnknownError):
                if (number := estimator(solution)(point)).is_finite() and number in whole:
                    yield End(number, True, solution)
        for gap in unsolved:
            yield from _crossings(whole, _sign_at(gap, x, point))


@lru_cache(maxsize=2048)
def _boundary(formula: Term, x: Term) -> tuple[list[Term], list[Term]]:
    """Where the truth of the formula may change: values of x, and terms whose zeros have no formula."""
    solutions, unsolved = [ZERO], []
    for term in subterms(formula, under_binders=False):
        if is_comparison(term) and mentions(term, x):
            found = roots(*term.args, x)
            solutions += found or ()
            unsolved += [term.left - term.right] if found is None else []
        elif term.op in ("div", "log", "pow") and mentions(edge := term.args[term.op == "div"], x):
            solutions += roots(edge, ZERO, x) or ()
    return list(dict.fromkeys(solutions)), unsolved


def _sign_at(gap: Term, x: Term, point: Values) -> Callable[[arb], bool | None]:
    def is_positive(value: arb) -> bool | None:
        point[x] = value
        point.work += gap.size + 5
        with suppress(UndefinedError, UnknownError):
            return bool(estimator(gap)(point) > NIL)
        return None

    return is_positive


def _crossings(whole: Range, sign: Callable[[arb], bool | None]) -> Iterator[End]:
    grid = {whole.inside(scale, side).str(20): whole.inside(scale, side) for scale in _SCALES for side in (False, True)}
    for (left, before), (right, after) in pairwise((v, sign(v)) for v in sorted(grid.values())):
        if before is None or after is None or before == after:
            continue
        for _ in range(_BISECTIONS):
            is_wide = left * right > NIL and not 0.25 < left / right < 4
            middle = (left * (right / left).sqrt() if is_wide else (left + right) / 2).mid()
            left, right = (middle, right) if sign(middle) == before else (left, middle)
        nearest = (left + 0.5).floor().mid()
        yield End(nearest, True) if abs(nearest - left) <= 2 * (right - left) else End(left.union(right), False)
