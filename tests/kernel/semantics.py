"""The total interpretation that `terms.py` states, written again in 60-digit decimals with none of the kernel's code.

Numbers that agree to 24 digits are taken to be equal, and sizes at which that could mislead raise `UnsureError`.
A quantifier runs over a window of integers or a grid of reals, and a series is extrapolated, so the tests draw guards
that stay inside the window, and series whose terms are a rational function times a power or a factorial.
"""

import decimal
import math
import operator
from decimal import Decimal
from functools import cache
from random import Random

import mpmath

from tests.reference import REFERENCE

DIGITS = decimal.Context(prec=60, Emin=-(10**9), Emax=10**9)
TIE, LARGEST, ZERO, ONE = Decimal("1e-24"), Decimal(10**9), Decimal(0), Decimal(1)
WEIGHTS = {0: Decimal("0.5"), 1: Decimal("0.125"), 2: Decimal("0.375")}  # from level 1 on, outcome 0 is told apart
DOMAINS = {
    "integer": [Decimal(k) for k in (*range(-12, 21), 400)],
    "real": [Decimal(k) / 8 for k in range(-32, 33)],
    "outcome": list(WEIGHTS),
}
RELATIONS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt}
RELATIONS |= {"==": operator.eq, "!=": operator.ne}
VALUES = [Decimal(k) / 2 for k in (-6, -4, -3, -2, -2, -1, 0, 0, 1, 1, 2, 2, 3, 4, 6)]
_NODES, _FAR = range(120, 280, 12), 3000


class UnsureError(Exception):
    """The reference cannot tell."""


def decimal_of(rational):
    return DIGITS.divide(int(rational.p), int(rational.q))


def total(parts):
    """The sum, which is exactly 0 if the parts cancel."""
    parts = list(parts)
    result = sum(parts, ZERO)
    return result if parts and abs(result) > TIE * max(map(abs, parts)) else ZERO


def gap(a, b):
    with decimal.localcontext(DIGITS):
        return total([a, -b])


def whole(x):
    """The integer that x is, or None."""
    if abs(x) > LARGEST**2:
        raise UnsureError
    return round(x) if gap(x, Decimal(round(x))) == 0 else None


def floor(x):
    return math.floor(x) if whole(x) is None else whole(x)


@cache
def _analytic(name, *xs):
    """None outside the domain."""
    size = max(map(abs, xs))
    if size > (LARGEST if name in ("sin", "cos") else 20):
        raise UnsureError
    with mpmath.workdps(62):
        value = REFERENCE[name](*(mpmath.mpf(str(x) if whole(x) is None else whole(x)) for x in xs))
        value = None if value is None else Decimal(str(value))
    if value is not None and abs(value) < TIE * size and name not in ("sin", "cos", "sinh", "tanh") and value:
        raise UnsureError
    return value and (ZERO if abs(value) < TIE * size else value)


@cache
def _log(x):
    return x.ln() if gap(x, ONE) else ZERO


@cache
def _factorial(n):
    if n > 2 * _FAR + 9:
        raise UnsureError
    return +Decimal(math.factorial(n))


with mpmath.workdps(62):
    PI = Decimal(str(+mpmath.pi))


class World:
    """Values for the variables, and seeded ones for each sequence and function. `outside` notes a left domain."""

    def __init__(self, point, seed=0):
        self.point, self.seed, self.outside, self._is_far, self._series = point, seed, False, False, {}

    def at(self, variable, value):
        return World({**self.point, variable: value}, self.seed)

    def __call__(self, term):
        try:
            with decimal.localcontext(DIGITS):
                return self._value(term, self.point)
        except decimal.Overflow:
            raise UnsureError from None

    def _value(self, t, scope):
        op, args = t.op, t.args
        if op == "num":
            return decimal_of(t.data)
        if op == "var":
            return scope[t]
        if op in ("and", "or"):
            return (all if op == "and" else any)(self._value(a, scope) for a in args)
        if op == "implies":
            return not self._value(args[0], scope) or self._value(args[1], scope)
        if op == "if":
            return self._value(args[1] if self._value(args[0], scope) else args[2], scope)
        if op in ("forall", "exists", "sum", "product", "sup", "inf", "expect", "probability", "conditional"):
            return self._binder(t, scope)
        if op == "converges":
            return args[0].op == "expect" or self._limit(args[0], scope) is not None
        return self._apply(t, [self._value(a, scope) for a in args])

    def _apply(self, t, xs):
        match t.op:
            case "add":
                return total(xs)
            case "mul":
                return math.prod(xs)
            case op if op in RELATIONS:
                return RELATIONS[op](gap(*xs), 0)
            case "div":
                return xs[0] / xs[1] if xs[1] else self._left(ZERO)
            case "pow":
                return self._moderate(self._power(*xs))
            case "exp":
                return self._moderate(xs[0].exp())
            case "log":
                return _log(xs[0]) if xs[0] > 0 else self._left(ZERO)
            case "abs":
                return abs(xs[0])
            case "min" | "max":
                return min(xs) if t.op == "min" else max(xs)
            case "floor" | "ceiling":
                return Decimal(floor(xs[0]) if t.op == "floor" else -floor(-xs[0]))
            case "factorial" | "binomial":
                if not all(whole(x) is not None and x >= 0 for x in xs):
                    return self._left(Decimal(t.op == "factorial"))
                if t.op == "binomial" and xs[0] > 100:
                    raise UnsureError
                counts = map(whole, xs)
                return self._moderate(_factorial(*counts) if t.op == "factorial" else Decimal(math.comb(*counts)))
            case "entry" | "call":
                self.outside |= t.op == "entry" and whole(xs[0]) is None
                value = Random(f"{self.seed} {t.data} {[float(x) + 0 for x in xs]}").choice(VALUES)
                return {"formula": value > 0, "integer": Decimal(math.floor(value))}.get(t.sort, value)
            case "not":
                return not xs[0]
            case "integer":
                return whole(xs[0]) is not None
            case "finite":
                return True
            case "pi":
                return PI
        value = _analytic(t.op, *xs)
        if value is not None:
            return self._moderate(value) if t.op not in ("sin", "cos", "sinh", "cosh", "tanh") else value
        if t.op == "atanh":
            return self._left(total(sign * _log(1 + sign * xs[0]) for sign in (1, -1) if sign * xs[0] > -1) / 2)
        return self._left({"acos": PI / 2, "gammaincc": ONE}.get(t.op, ZERO))

    def _left(self, value):
        self.outside = True
        return value

    def _moderate(self, x):
        if x and not self._is_far and not 1 / LARGEST < abs(x) < LARGEST:
            raise UnsureError
        return x

    def _power(self, base, exponent):
        if abs(exponent) > 10**5:
            raise UnsureError
        count = whole(exponent)
        if base == 0:
            return self._left(ZERO) if exponent < 0 else Decimal(exponent == 0)
        if count is not None:
            return base**count
        return (exponent * _log(base)).exp() if base > 0 else self._left(ONE)

    def _binder(self, t, scope):
        variable, body, *rest = t.args

        def at(value):
            return self._value(body, {**scope, variable: value})

        if t.op in ("forall", "exists"):
            domain = DOMAINS[variable.sort]
            return self._far(lambda: (all if t.op == "forall" else any)(map(at, domain)), _is_endless(t))
        if t.op in ("sup", "inf") or (t.op == "sum" and rest[1].op == "oo"):
            value = self._limit(t, scope)
            return self._left(ZERO) if value is None else value
        if t.op in ("sum", "product"):
            low, high = (self._value(limit, scope) for limit in rest)
            self.outside |= None in (whole(low), whole(high))
            if high - low > 500:
                raise UnsureError
            parts = (at(Decimal(k)) for k in range(-floor(-low), floor(high) + 1))
            return total(parts) if t.op == "sum" else math.prod(parts, start=ONE)
        outcomes = list(WEIGHTS)
        if t.op == "conditional":
            level, seen = (self._value(a, scope) for a in rest)
            self.outside |= whole(level) is None
            everywhere = {w: at(w) for w in outcomes}  # it is defined only if the whole expectation is
            outcomes = [w for w in everywhere if floor(level) < 1 or (w == 0) == (seen == 0)]
        return total(WEIGHTS[w] * at(w) for w in outcomes) / sum(WEIGHTS[w] for w in outcomes)

    def _far(self, compute, is_far=True):
        before, self._is_far = self._is_far, self._is_far or is_far
        try:
            return compute()
        finally:
            self._is_far = before

    def _limit(self, t, scope):
        """The value of a series or an extremum, or None if it has none."""
        variable, body, third = t.args[:3]
        if t.op != "sum":
            scopes = ({**scope, variable: value} for value in DOMAINS[variable.sort])
            values = [self._value(body, s) for s in scopes if self._value(third, s)]
            return (max if t.op == "sup" else min)(values, default=None)
        key = (t, *(scope[v] for v in t.free))
        if key not in self._series:
            low = self._value(third, scope)
            self.outside |= whole(low) is None
            self._series[key] = self._far(
                lambda: _series(lambda k: self._value(body, {**scope, variable: Decimal(k)}), -floor(-low))
            )
        return self._series[key]


def _series(term, low):
    """Richardson's extrapolation of the partial sums of even length."""
    first, second = term(_FAR), term(_FAR + 1)
    if abs(first) > Decimal("0.02") or abs(first + second) * _FAR * 8 > Decimal("0.4"):
        return None
    partial, sums = ZERO, []
    for k in range(low, _NODES[-1] + 1):
        partial += term(k)
        sums += [partial] if k in _NODES else []
    for step in range(1, len(_NODES)):
        before = sums[-1]
        ends = zip(_NODES, _NODES[step:], sums, sums[1:], strict=False)
        sums = [(n * later - m * earlier) / (n - m) for m, n, earlier, later in ends]
    if abs(before - sums[0]) > TIE * 100:
        raise UnsureError
    return sums[0] if abs(sums[0]) > TIE else ZERO


def _is_endless(quantified):
    """Whether it starts `for all k >= low`, with no upper limit."""
    body = quantified.args[1]
    return body.op == "implies" and body.args[0].op == "<="
