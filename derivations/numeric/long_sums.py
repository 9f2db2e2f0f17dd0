"""Sums of too many terms to add one by one.

The range is cut into blocks. On each, the term is a Taylor polynomial, whose sum Bernoulli polynomials give, plus a
Lagrange remainder that Arb bounds. Blocks grow while that is accurate, and shrink to single terms where it is not.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import reduce
from operator import add, mul
from typing import Any

from flint import arb, arb_series, ctx, fmpq

from derivations.kernel.calculus import derivative
from derivations.kernel.claims import RejectedError
from derivations.kernel.enclosures import OPERATIONS, Evaluator, OutOfReachError, UndefinedError, UnknownError, floor
from derivations.kernel.terms import Term, mentions, subterms
from derivations.numeric.tails import excess_over_one, unfolded

SHORTEST_BLOCK = 64
PATIENCE = 20_000  # single terms, after which a sum that is too long to finish in that way is given up
MOST_BITS = 4_000
_EXPANDED = {"var", "add", "mul", "div", "pow", "exp", "log", "sin", "cos"}
_PIECEWISE = {"abs", "min", "max", "floor", "ceiling"}


def is_expandable(body: Term, index: Term) -> bool:
    others = (t for t in subterms(body) if mentions(t, index) and t.op not in _EXPANDED | _PIECEWISE)
    return all((simpler := _simpler(t, index)) and is_expandable(simpler, index) for t in others)


def _simpler(term: Term, index: Term) -> Term | None:
    """What it means, or else its derivative, if that is free of the operator."""
    if unfolded(term) is not term:
        return unfolded(term)
    with suppress(RejectedError):
        slope = derivative(term, index)
        return None if any(t.op == term.op and mentions(t, index) for t in subterms(slope)) else slope
    return None


def long_sum(at: Evaluator, fold: Term, first: int, last: int, scale: arb | None = None) -> arb:
    """The sum of the fold's term from `first` to `last`, to the working precision relative to its size or `scale`."""
    index, body = fold.args[:2]
    if not is_expandable(body, index) or ctx.prec > MOST_BITS:
        return _one_by_one(at, fold, first, last)
    size = max(scale or arb(0), *(_one_by_one(at, fold, k, k).abs_upper() for k in (first, last)))
    total, step, added = arb(0), SHORTEST_BLOCK, 0
    while first <= last:
        count = min(step, last - first + 1)
        tolerance = max(size, total.abs_upper()) * arb(2) ** -ctx.prec
        part = _block(at, fold, first, count, tolerance) if count > SHORTEST_BLOCK else None
        if part is None and count > SHORTEST_BLOCK:
            step = count // 2
            continue
        total += _one_by_one(at, fold, first, first + count - 1) if part is None else part
        first, step, added = first + count, count * 3 // 2 + 1, added + count * (part is None)
        if added > PATIENCE and last - first > at.terms_left:
            raise OutOfReachError(fold)
    return total


def _spend(at: Evaluator, fold: Term, terms: int) -> None:
    at.terms_left -= terms
    if at.terms_left < 0:
        raise OutOfReachError(fold)


def _one_by_one(at: Evaluator, fold: Term, first: int, last: int) -> arb:
    _spend(at, fold, last - first + 1)
    with closing(at.each(fold.variable, map(fmpq, range(first, last + 1)))) as indices:
        return sum((at.value(fold.body) for _ in indices), arb(0))


def _block(at: Evaluator, fold: Term, first: int, count: int, tolerance: arb) -> arb | None:
    """None if the remainder is above the tolerance."""
    centre, radius, most = arb(2 * first + count - 1) / 2, arb(count) / 2, ctx.prec // 3 + 8
    _spend(at, fold, 20 + most * most // 60)  # about what as many single terms cost
    try:
        bounds = _coefficients(at, fold, centre + arb(0, radius), radius, most)
        order = next((j for j, bound in enumerate(bounds) if bound.abs_upper() * count <= tolerance), None)
        if order is None:
            return None
        coefficients = _coefficients(at, fold, centre, radius, order) if order else []
    except OutOfReachError:
        raise
    except UnknownError:
        return None
    total = arb(0, bounds[order].abs_upper() * count)
    for j in range(0, order, 2):  # odd powers cancel about the centre
        total += 2 * coefficients[j] * (radius + 0.5).bernoulli_poly(j + 1) / ((j + 1) * radius**j)
    return total


def _coefficients(at: Evaluator, fold: Term, centre: arb, radius: arb, count: int) -> list[arb]:
    """The first coefficients in t of the term at centre + radius*t."""
    with _series_length(count):
        found = _Expansion(at, fold.variable, arb_series([centre, radius])).of(fold.body).coeffs()
    return [*found, *[arb(0)] * count][:count]


@contextmanager
def _series_length(count: int) -> Iterator[None]:
    previous, ctx.cap = ctx.cap, count
    try:
        yield
    finally:
        ctx.cap = previous


class _Expansion:
    """Raises `UnknownError` unless the term is certainly defined and smooth at the centre, which may be a wide ball."""

    def __init__(self, at: Evaluator, index: Term, series: arb_series) -> None:
        self.at, self.index, self.known = at, index, {index: series}

    def of(self, term: Term) -> arb_series:
        if term not in self.known:
            series = self._compute(term) if mentions(term, self.index) else arb_series([self.at.value(term)])
            if not _constant(series).is_finite():
                raise UnknownError
            self.known[term] = series
        return self.known[term]

    def _compute(self, term: Term) -> Any:
        if unfolded(term) is not term:
            return self.of(unfolded(term))
        op, args = term.op, [self.of(a) for a in term.args]
        x = args[0]
        match op:
            case "add" | "mul":
                return reduce(add if op == "add" else mul, args)
            case "div":
                return x * _inverse(args[1])
            case "pow":
                return self._power(x, term.exponent)
            case "log" if (excess := excess_over_one(term.argument)) is not None:
                return arb_series([_constant(self.of(excess)).log1p(), *_logarithm(x).coeffs()[1:]])
            case "log":
                return _logarithm(x)
            case "abs":
                return _largest([x, -x])
            case "max" | "min":
                return _largest(args) if op == "max" else -_largest([-a for a in args])
            case "floor" | "ceiling":
                return arb_series([floor(_constant(x)) if op == "floor" else -floor(-_constant(x))])
            case "exp" | "sin" | "cos":
                return getattr(x, op)()
        return self._integrated(term, args)

    def _integrated(self, term: Term, args: list[arb_series]) -> Any:
        try:
            value = OPERATIONS[term.op](*map(_constant, args))
        except UndefinedError:  # which the terms will show, one by one
            raise UnknownError from None
        return (self.of(derivative(term, self.index)) * self.known[self.index].derivative()).integral() + arb(value)

    def _power(self, base: arb_series, exponent: Term) -> Any:
        count = None if mentions(exponent, self.index) else self.at.value(exponent)
        if isinstance(count, fmpq) and count.q == 1 and abs(count) <= 64:
            return reduce(mul, [base if count > 0 else _inverse(base)] * abs(int(count.p)), arb_series([1]))
        return (self.of(exponent) * _logarithm(base)).exp()


def _constant(series: arb_series) -> arb:
    return arb(series[0])


def _inverse(series: arb_series) -> Any:
    if _constant(series).contains(0):
        raise UnknownError
    return series.inv()


def _logarithm(series: arb_series) -> Any:
    if not _constant(series) > 0:
        raise UnknownError
    return series.log()


def _largest(parts: list[arb_series]) -> arb_series:
    for part in parts:
        if all(other is part or _constant(part) > _constant(other) for other in parts):
            return part
    raise UnknownError
