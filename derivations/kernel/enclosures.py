"""The value of a term at a point: an exact rational where it can be had, else an Arb ball that contains it.

Three outcomes are kept apart: a value, `UndefinedError` (certainly outside a domain) and `UnknownError` (cannot
tell, at this precision or within the size limits). Callers set the precision, with `precision`.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing
from functools import reduce
from math import comb, factorial
from operator import add, mul
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq, fmpz

from derivations.kernel.precision import precision
from derivations.kernel.tails import Tail
from derivations.kernel.terms import INFINITY, RELATIONS, Term, is_number, make

Number: TypeAlias = fmpq | arb

EXACT_BITS = 40_000  # FLINT stalls or aborts on huge exact numbers, so larger ones become balls
MOST_TERMS = 200_000  # over all the sums and products of one evaluation
SERIES_TERMS = 4_000
PRECISIONS = (64, 256, 2048, 12_000)

HOLDS_AT = {"<=": (-1, 0), "<": (-1,), ">=": (0, 1), ">": (1,), "==": (0,), "!=": (-1, 1)}


class UndefinedError(ArithmeticError):
    """The term, which is the argument, certainly has no real value at the point."""


class UnknownError(ArithmeticError):
    """The value cannot be enclosed or the comparison settled. More precision may help."""


class OutOfReachError(UnknownError):
    """As `UnknownError`, but more precision will not help."""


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
                total = _bounded(operation(total, self.value(body)))
        return total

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


def truth(formula: Term, point: Mapping[Term, Any] | None = None) -> bool | None:
    """Whether the formula holds, at rising precision; None if that stays unknown. May raise `UndefinedError`."""
    for bits in PRECISIONS:
        with precision(bits):
            try:
                return Evaluator(point or {}).holds(formula)
            except OutOfReachError:
                break
            except UnknownError:
                continue
    return None


def compare(left: Number, right: Number) -> int:
    """-1, 0 or 1, for certain. Arb's own comparisons answer False where they cannot tell."""
    gap = left - right
    if gap > 0:
        return 1
    if gap < 0:
        return -1
    if gap == 0:
        return 0
    raise UnknownError


def rational(point: arb) -> fmpq:
    """The exact value of a ball of radius 0. `arb.fmpq` is silently wrong on large exponents."""
    if not point.is_finite():
        raise UnknownError
    mantissa, exponent = point.man_exp()
    if abs(exponent) > EXACT_BITS:
        raise OutOfReachError
    return mantissa * fmpq(2) ** int(exponent)


def floor(x: Number) -> fmpq:
    if isinstance(x, fmpq):
        return fmpq(x.floor())
    low, high = rational(x.lower().floor().lower()), rational(x.upper().floor().upper())
    if low != high:
        raise UnknownError
    return low


def whole(x: Number) -> fmpz | None:
    """The integer that x is, or None if it certainly is none."""
    below = floor(x)
    return below.p if compare(x, below) == 0 else None


def _bounded(x: Any) -> Any:
    return arb(x) if isinstance(x, fmpq) and x.height_bits() > EXACT_BITS else x


def _product(*factors: Number) -> Number:
    if any(isinstance(x, fmpq) and x == 0 for x in factors):
        return fmpq(0)
    return reduce(lambda a, b: _bounded(a * b), factors)


def _quotient(numerator: Number, denominator: Number) -> Number:
    if compare(denominator, fmpq(0)) == 0:
        raise UndefinedError
    return _product(numerator, 1 / denominator)


def power(base: Number, exponent: Number) -> Number:
    if isinstance(exponent, fmpq) and exponent.q == 1 and exponent >= 0:
        return _natural_power(base, int(exponent.p))
    sign = compare(base, fmpq(0))
    if sign == 0:
        direction = compare(exponent, fmpq(0))
        if direction < 0:
            raise UndefinedError
        return fmpq(direction == 0)
    if sign < 0:
        count = whole(exponent)
        if count is None:
            raise UndefinedError
        return (-1 if count % 2 else 1) * power(-base, fmpq(count))
    if isinstance(base, fmpq) and base == 1:
        return base
    if isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q <= base.height_bits():
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) == base:
            return _natural_power(root if exponent > 0 else 1 / root, abs(int(exponent.p)))
    return arb(base) ** arb(exponent)


def _natural_power(base: Number, count: int) -> Number:
    if count == 0:
        return fmpq(1)
    if isinstance(base, fmpq):
        if base.q == 1 and abs(base) <= 1:
            return base if count % 2 else base * base
        if base.height_bits() * count <= EXACT_BITS:
            return base**count
    ball = arb(base)
    if ball.contains(0):  # where Arb's power is NaN
        return arb(0, (ball.abs_upper() ** count).upper())
    return ball**count


def _log(x: Number) -> Number:
    if compare(x, fmpq(0)) <= 0:
        raise UndefinedError
    if isinstance(x, fmpq) and abs(x - 1) < fmpq(1, 2):
        return fmpq(0) if x == 1 else arb(x - 1).log1p()
    return arb(x).log()


def _analytic(name: str, at_zero: int) -> Callable[[Number], Number]:
    return lambda x: fmpq(at_zero) if isinstance(x, fmpq) and x == 0 else getattr(arb(x), name)()


def _larger(a: Number, b: Number) -> Number:
    return a if a >= b else b if b >= a else arb(a).max(arb(b))


def _natural(x: Number) -> int:
    count = whole(x)
    if count is None or count < 0:
        raise UndefinedError
    return int(count)


def _factorial(x: Number) -> Number:
    n = _natural(x)
    return fmpq(factorial(n)) if n * n.bit_length() <= EXACT_BITS else arb(n + 1).gamma()


def _binomial(top: Number, bottom: Number) -> Number:
    n, k = _natural(top), _natural(bottom)
    if k > n:
        return fmpq(0)
    if min(n, min(k, n - k) * n.bit_length()) <= EXACT_BITS:
        return fmpq(fmpz.bin_uiui(n, k) if n < 2**32 else comb(n, k))
    return arb(n + 1).gamma() / arb(k + 1).gamma() / arb(n - k + 1).gamma()


OPERATIONS: dict[str, Callable[..., Number]] = {
    "pi": arb.pi,
    "add": lambda *parts: _bounded(reduce(add, sorted(parts, key=lambda x: isinstance(x, arb)))),  # exact ones first
    "mul": _product,
    "div": _quotient,
    "pow": power,
    "log": _log,
    "abs": abs,
    "max": lambda *parts: reduce(_larger, parts),
    "min": lambda *parts: -reduce(_larger, (-x for x in parts)),
    "floor": floor,
    "ceiling": lambda x: -floor(-x),
    "factorial": _factorial,
    "binomial": _binomial,
    **{name: _analytic(name, 1) for name in ("exp", "cosh", "cos")},
    **{name: _analytic(name, 0) for name in ("sinh", "tanh", "sin")},
}
