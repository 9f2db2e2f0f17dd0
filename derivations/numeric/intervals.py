"""Interval arithmetic on two endpoints, which may be infinite. Arb's balls are too coarse for a wide range.

An operation encloses its values at those arguments where it is defined, and raises `UndefinedError` if there are none.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial, reduce
from operator import add, mul

from flint import arb

from derivations.kernel import enclosures
from derivations.kernel import intervals as exact
from derivations.kernel.enclosures import Number, UndefinedError
from derivations.kernel.intervals import NEGATIVE, NOUGHT, OF_SIGNS, SIGNS_OF
from derivations.kernel.operators import OPERATORS, Operator
from derivations.kernel.operators.rows import everywhere
from derivations.kernel.terms import Term, any_of, negation, var

INF, NEGATIVE_INF = arb.pos_inf(), arb.neg_inf()
_ZERO, _ONE = arb(0), arb(1)


@dataclass(frozen=True, slots=True)
class Interval:
    """Its ends are balls of radius 0, so comparing them is exact."""

    low: arb
    high: arb

    def __add__(self, other: Interval) -> Interval:
        return between(self.low + other.low, self.high + other.high)

    def __neg__(self) -> Interval:
        return between(-self.high, -self.low)

    def __sub__(self, other: Interval) -> Interval:
        return between(self.low - other.high, self.high - other.low)

    def __mul__(self, other: Interval) -> Interval:
        if self.low >= 0 and other.low >= 0:
            return between(_times(self.low, other.low), _times(self.high, other.high))
        return hull(*(_times(a, b) for a in (self.low, self.high) for b in (other.low, other.high)))

    def __truediv__(self, other: Interval) -> Interval:
        if other.low.is_zero() and other.high.is_zero():
            raise UndefinedError
        if self.is_point and other.is_point:
            return around(self.low / other.low)
        if other.low < 0 < other.high:
            return self * WHOLE
        low = NEGATIVE_INF if other.high.is_zero() else 1 / other.high
        return self * between(low, INF if other.low.is_zero() else 1 / other.low)

    def __abs__(self) -> Interval:
        return self if self.low >= 0 else -self if self.high <= 0 else Interval(_ZERO, max((-self).high, self.high))

    def __or__(self, other: Interval) -> Interval:
        return Interval(min(self.low, other.low), max(self.high, other.high))

    def contains(self, number: int | float) -> bool:
        return bool(self.low <= number <= self.high)

    @property
    def is_point(self) -> bool:
        return bool(self.low == self.high)

    @property
    def is_bounded(self) -> bool:
        return self.low.is_finite() and self.high.is_finite()


WHOLE, POSITIVE, UNIT = Interval(NEGATIVE_INF, INF), Interval(_ZERO, INF), Interval(_ZERO, _ONE)


def between(low: arb, high: arb) -> Interval:
    """From below one ball to above another."""
    low, high = low.lower(), high.upper()
    return Interval(NEGATIVE_INF if low.is_nan() else low, INF if high.is_nan() else high)


def around(number: Number | int | float) -> Interval:
    ball = arb(number)
    return Interval(ball, ball) if ball.is_exact() and not ball.is_nan() else between(ball, ball)


def hull(*balls: arb) -> Interval:
    return reduce(Interval.__or__, map(around, balls))


def _times(a: arb, b: arb) -> arb:
    return _ZERO if a.is_zero() or b.is_zero() else a * b  # an infinite end is never reached


def _increasing(function: Callable[[arb], arb], image: Interval = WHOLE) -> Callable[[Interval], Interval]:
    def apply(x: Interval) -> Interval:
        y = between(function(x.low), function(x.high))
        return Interval(max(y.low, image.low), min(y.high, image.high))

    return apply


exp = _increasing(arb.exp, POSITIVE)
floor, ceiling = _increasing(lambda x: _rounded(arb.floor, x)), _increasing(lambda x: _rounded(arb.ceil, x))


def _rounded(rounding: Callable[[arb], arb], x: arb) -> arb:
    return rounding(x) if x.is_finite() else x


def log(x: Interval) -> Interval:
    if x.high <= 0:
        raise UndefinedError
    return between(x.low.log() if x.low > 0 else NEGATIVE_INF, x.high.log())


def power(base: Interval, exponent: Interval) -> Interval:
    if exponent.is_point and exponent.low.is_integer():
        return _integer_power(base, exponent.low)
    if base.low >= 0 or not holds_integer(exponent):
        return _positive_power(base, exponent)
    size = _positive_power(abs(base), exponent)
    return size | -size


def _integer_power(base: Interval, count: arb) -> Interval:
    if count < 0:
        return around(1) / _integer_power(base, count.neg(exact=True))
    if count.is_zero():
        return around(1)
    if count.man_exp()[1] > 0:  # even
        return _increasing(lambda x: x**count, POSITIVE)(abs(base))
    return _increasing(lambda x: x**count if x >= 0 else -(abs(x) ** count))(base)


def _positive_power(base: Interval, exponent: Interval) -> Interval:
    if base.high < 0 or (base.high.is_zero() and exponent.high < 0):
        raise UndefinedError
    if base.high.is_zero():
        return around(0) if exponent.low > 0 else UNIT
    if exponent.is_point and exponent.low == 0.5:
        return between(max(base.low, _ZERO).sqrt(), base.high.sqrt())
    return exp(exponent * log(base))


def holds_integer(x: Interval) -> bool:
    return bool(ceiling(x).low <= x.high)


def _naturals(x: Interval) -> Interval:
    low, high = max(ceiling(x).low, _ZERO), floor(x).high
    if low > high:
        raise UndefinedError
    return Interval(low, high)


def _factorial(x: Interval) -> Interval:
    return _increasing(lambda n: (n + 1).gamma(), Interval(_ONE, INF))(_naturals(x))


def _binomial(top: Interval, bottom: Interval) -> Interval:
    n, k = _naturals(top), _naturals(bottom)
    if n.high < k.low:
        return around(0)
    value = _factorial(n) / (_factorial(k) * _factorial(n - k))
    return value if k.high <= n.low else value | around(0)


def _tabled(row: Operator, *args: Interval) -> Interval:
    """From its ends where its row says that it is monotone, else from one ball; and within the row's range."""
    if _in_domain(row, args) is False:
        raise UndefinedError
    *others, x = args
    whole = _converted(row.range(*(OF_SIGNS[_signs(a)] for a in args)))

    def at(last: Interval) -> Interval:
        try:
            balls = [a.low if a.is_point else a.low.union(a.high) for a in (*others, last)]
            return around(enclosures.OPERATIONS[row.name](*balls)) if all(b.is_finite() for b in balls) else WHOLE
        except ArithmeticError:
            return WHOLE

    if row.rises and _is_within(x, row.rises):
        found = Interval(at(around(x.low)).low, at(around(x.high)).high)
    elif row.falls and _is_within(x, row.falls):
        found = Interval(at(around(x.high)).low, at(around(x.low)).high)
    else:
        found = at(x)
    return Interval(max(found.low, whole.low), min(found.high, whole.high))


def _signs(x: Interval) -> int:
    return NEGATIVE * bool(x.low < 0) | NOUGHT * x.contains(0) | SIGNS_OF[">"] * bool(x.high > 0)


def _converted(x: exact.Interval) -> Interval:
    return between(NEGATIVE_INF if x.low is exact.BOTTOM else arb(x.low), INF if x.high is exact.TOP else arb(x.high))


def _is_within(x: Interval, region: exact.Interval) -> bool:
    above = region.low is exact.BOTTOM or (x.low > region.low if region.low_open else x.low >= region.low)
    return bool(
        above and (region.high is exact.TOP or (x.high < region.high if region.high_open else x.high <= region.high))
    )


OPERATIONS: dict[str, Callable[..., Interval]] = {
    **{op: partial(_tabled, row) for op, row in OPERATORS.items() if not row.minds_domain},
    "pi": lambda: around(arb.pi()),
    "add": lambda *parts: reduce(add, parts),
    "mul": lambda *parts: reduce(mul, parts),
    "div": Interval.__truediv__,
    "pow": power,
    "exp": exp,
    "log": log,
    "abs": abs,
    "max": lambda *parts: Interval(max(x.low for x in parts), max(x.high for x in parts)),
    "min": lambda *parts: Interval(min(x.low for x in parts), min(x.high for x in parts)),
    "floor": floor,
    "ceiling": ceiling,
    "factorial": _factorial,
    "binomial": _binomial,
}


def surely_defined(op: str, args: Sequence[Interval], is_integer: Callable[[int], bool]) -> bool:
    """Whether the operation is defined throughout. `is_integer(k)` says if argument k takes only integer values."""
    return OPERATORS[op].domain is everywhere or _in_domain(OPERATORS[op], args, is_integer) is True


def _in_domain(
    row: Operator, args: Sequence[Interval], is_integer: Callable[[int], bool] = lambda k: False
) -> bool | None:
    places, domain = _domain(row.name)

    def value(term: Term) -> Interval:
        if term.op in ("var", "num"):
            return args[places.index(term)] if term.op == "var" else around(term.data)
        return OPERATIONS[term.op](*map(value, term.args))

    def atom(formula: Term) -> bool | None:
        if formula.op != "integer":
            return verdict(formula.op, value(formula.left) - value(formula.right))
        return (
            True
            if is_integer(places.index(formula.argument))
            else None
            if holds_integer(value(formula.argument))
            else False
        )

    return truth(domain, atom)


@cache
def _domain(op: str) -> tuple[list[Term], Term]:
    places = [var(name) for name in OPERATORS[op].takes or ()]
    return places, OPERATORS[op].domain(*places)


def truth(formula: Term, atom: Callable[[Term], bool | None]) -> bool | None:
    """Whether it holds throughout, fails throughout, or (None) neither is certain, given the same of its atoms."""
    if formula.op == "not":
        return None if (inner := truth(formula.argument, atom)) is None else not inner
    if formula.op == "implies":
        formula = any_of(negation(formula.premise), formula.conclusion)
    if formula.op not in ("and", "or"):
        return atom(formula)
    decisive, parts = formula.op == "or", [truth(part, atom) for part in formula.args]
    return decisive if decisive in parts else None if None in parts else not decisive


def verdict(relation: str, gap: Interval) -> bool | None:
    """Whether left `relation` right holds, given the range of left - right."""
    holds, fails = _signs(gap) & SIGNS_OF[relation], _signs(gap) & ~SIGNS_OF[relation]
    return None if bool(holds) == bool(fails) else bool(holds)
