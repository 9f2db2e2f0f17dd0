"""The total interpretation of integrals, derivatives and limits, by plain numerics with none of the kernel's code.

An integral is cut at the integers, so the tests draw functions whose poles, kinks and jumps lie there. A quantifier
runs over a grid. The unknown function f is smooth, and g has a kink.
"""

import math
import operator
from functools import cache
from itertools import pairwise
from random import Random

import mpmath

from derivations.kernel.terms import (
    HALF,
    INFINITY,
    INTEGER,
    LIMITS,
    MINUS_INFINITY,
    OUTCOME,
    Symbol,
    call,
    exp,
    log,
    make,
    num,
    sqrt,
    var,
)
from tests.kernel.drawing import SCALE, SEED
from tests.kernel.semantics import RELATIONS, UnsureError

x, y, c, w = var("x"), var("y"), var("c"), var("ω", OUTCOME)
n, k = var("n", INTEGER), var("k", INTEGER)
F, G, X = Symbol("f"), Symbol("g"), Symbol("X")
WEIGHTS, RANDOM = (0.5, 0.125, 0.375), (0, 1, 3)
DOMAINS = {
    "real": [j / 4 for j in range(-16, 17)] + [j + d for j in range(-3, 4) for d in (-1 / 64, 1 / 64)] + [-20, 20],
    "integer": [*range(-4, 12), 40],
    "outcome": range(3),
}
_NODES = [(math.exp(math.pi / 2 * math.sinh(j / 12)), math.pi / 24 * math.cosh(j / 12)) for j in range(-48, 49)]


class World:
    def __init__(self, point):
        self.point, self.depth, self._known = point, 0, {}

    def __call__(self, term):
        try:
            with mpmath.workdps(200):
                return self.value(term, self.point)
        except OverflowError:
            raise UnsureError from None

    def value(self, t, scope):
        op, args = t.op, t.args
        match op:
            case "var":
                return scope[t]
            case "num":
                return (mpmath.mpf(int(t.data.p)) if self.depth else int(t.data.p)) / int(t.data.q)
            case "and" | "or":
                return (all if op == "and" else any)(self.value(a, scope) for a in args)
            case "implies":
                return not self.value(args[0], scope) or self.value(args[1], scope)
            case "if":
                return self.value(args[1] if self.value(args[0], scope) else args[2], scope)
            case "converges":
                return self._binder(args[0], scope) is not None
        if op in _BINDERS:
            found = self._binder(t, scope)
            return 0 if found is None else found
        values = [self.value(a, scope) for a in args]
        if op in RELATIONS:
            gap, tie = values[0] - values[1], 2e-4 if t.has_binder else 0 if self.depth else 1e-12
            if t.has_binder and 1e-5 < abs(gap) < 1e-3 * (1 + abs(values[0])):
                raise UnsureError
            return RELATIONS[op](gap if abs(gap) > tie * (t.has_binder + abs(values[0])) else 0, 0)
        return _applied(t, values, mpmath if self.depth else math)

    def _binder(self, t, scope):
        key = t, self.depth, *(scope[v] for v in t.free)
        if key not in self._known:
            ends = [{"oo": math.inf, "-oo": -math.inf}.get(a.op) or self.value(a, scope) for a in t.args[2:]]
            self._known[key] = _BINDERS[t.op](self, t, lambda v: self.value(t.body, {**scope, t.variable: v}), *ends)
        return self._known[key]

    def _at_depth(self, depth, compute):
        before, self.depth = self.depth, depth
        try:
            return compute()
        finally:
            self.depth = before

    def _integral(self, t, f, low, high):
        a, b = sorted(float(end) if abs(end) < 1e20 else math.copysign(math.inf, end) for end in (low, high))
        cuts = [a, *(j for j in range(-3, 4) if a + 1e-6 < j < b - 1e-6), b]
        parts = self._at_depth(0, lambda: [_piece(f, *ends) for ends in pairwise(cuts)] if a < b else [])
        return None if None in parts else sum(parts) * (1 if low < high else -1)

    def _derivative(self, t, f, at):
        is_rough = "Integral" in str(t)
        if is_rough and self.depth:
            raise UnsureError
        h, at = mpmath.mpf(10) ** (-5 if is_rough else -10 * 2**self.depth), mpmath.mpf(at)
        before, here, after = self._at_depth(self.depth + 1, lambda: [f(at - h), f(at), f(at + h)])
        left, right = (here - before) / h, (after - here) / h
        if 1e-4 < abs(left - right) < 0.1 or (abs(left) > 100 and abs(left - right) < 0.1):
            raise UnsureError
        return self._plain((left + right) / 2) if abs(left - right) <= 1e-4 and abs(left) <= 100 else None

    def _limit(self, t, f, at):
        far = [mpmath.mpf(10) ** e + j for e, j in ((24, 0), (32, 1), (40, 2), (48, 0))]
        signs = {"limit": (1, -1), "right_limit": (1,), "left_limit": (-1,)}[t.op]
        places = [u * math.copysign(1, at) for u in far] if math.isinf(at) else [at + s / u for s in signs for u in far]
        values = self._at_depth(self.depth + 2, lambda: [f(place) for place in places])
        spread = max(values) - min(values)
        if 1e-6 < spread < 0.3:
            raise UnsureError
        return self._plain(mpmath.nint(values[-1] * 10**12) / 10**12) if spread <= 1e-6 else None

    def _plain(self, value):
        return value if self.depth else float(value)

    def _fold(self, t, f, low, high):
        if high - low < 50:
            return (sum if t.op == "sum" else math.prod)(map(f, range(math.ceil(low), math.floor(high) + 1)))
        near, far = self._at_depth(0, lambda: [sum(map(f, range(math.ceil(low), end))) for end in (30, 60)])
        if 1e-6 < abs(far - near) + abs(f(60)) < 0.3:
            raise UnsureError
        return far if abs(far - near) + abs(f(60)) <= 1e-6 else None


_BINDERS = {
    "integral": World._integral,
    "derivative": World._derivative,
    **dict.fromkeys(LIMITS, World._limit),
    **dict.fromkeys(("sum", "product"), World._fold),
    **dict.fromkeys(("expect", "probability"), lambda _, t, f: sum(p * f(j) for j, p in enumerate(WEIGHTS))),
    "forall": lambda _, t, f: all(map(f, DOMAINS[t.variable.sort])),
}


def _piece(f, a, b):
    """None if it diverges at an end. At infinity that is judged from values nearby, which do not overflow."""
    if math.isinf(a) and math.isinf(b):
        raise UnsureError
    for end, inwards in ((a, 1), (b, -1)):
        distances = (
            [(d, -inwards * d) for d in (16, 128)]
            if math.isinf(end)
            else [(d, end + inwards * d) for d in (1e-6, 1e-12)]
        )
        near, nearer = (
            d * max(abs(f(place * (1 + j / 9) if math.isinf(end) else place)) for j in range(3))
            for d, place in distances
        )
        if nearer > 0.6 * near and nearer > 1e-3:
            return None
    if math.isinf(a) or math.isinf(b):
        places = [(a + u if math.isinf(b) else b - u, u * weight) for u, weight in _NODES]
    else:
        places = [(a + (b - a) * u / (1 + u), (b - a) * u * weight / (1 + u) ** 2) for u, weight in _NODES]
    parts = [weight * f(place) if a < place < b else 0 for place, weight in places]
    if not abs(sum(parts) - 2 * sum(parts[::2])) < 2e-5:
        raise UnsureError
    return sum(parts)


def _applied(t, xs, m):
    match t.op:
        case "add":
            return sum(xs)
        case "mul":
            return math.prod(xs)
        case "div":
            return xs[0] / xs[1] if xs[1] else 0
        case "pow":
            return _power(*xs)
        case "exp" if abs(xs[0]) > 1e200:
            raise UnsureError
        case "log":
            return m.log(xs[0]) if xs[0] > 0 else 0
        case "call":
            return RANDOM[xs[0]] if t.data == X else abs(xs[0]) if t.data == G else m.sin(xs[0]) + xs[0] ** 2
        case "pi":
            return +m.pi
        case "factorial":
            return m.gamma(xs[0] + 1) if xs[0] >= 0 and xs[0] == int(xs[0]) else 1
        case "gammainc" if min(xs) <= 0 or xs[1] > 1e3:
            return int(min(xs) > 0)
        case "gammainc":
            with mpmath.workdps(30):
                return mpmath.gammainc(xs[0], 0, xs[1], regularized=True)
    return (_PLAIN.get(t.op) or getattr(m, t.op.replace("ceiling", "ceil")))(*xs)


_PLAIN = {"abs": abs, "min": min, "max": max, "not": operator.not_, "integer": lambda v: v == int(v)}
_PLAIN["finite"] = lambda v: True


def _power(base, exponent):
    if base == 0:
        return int(exponent == 0)
    if base > 0:
        return (
            mpmath.mpf(base) ** exponent if abs(exponent) > 1e6 and isinstance(exponent, mpmath.mpf) else base**exponent
        )
    return (-1) ** (int(exponent) % 2) * _power(-base, exponent) if exponent == int(exponent) else 1


class Draw(Random):
    """Functions of x. The point gives x a value too, so that a capture shows."""

    def __init__(self, seed):
        super().__init__(seed)
        self.world = World({v: self.randint(-2, 2) for v in (x, y, c, n, k)} | {w: 0})

    def whole(self):
        return self.choice([*map(num, (-2, -1, 0, 0, 1, 1, 2)), c, x])

    def end(self):
        return self.choice([self.whole()] * 5 + [INFINITY, MINUS_INFINITY])

    def ends(self):
        low, high = self.choice([(0, 1), (0, 2), (-1, 1), (1, 3), (0, INFINITY), (1, INFINITY), (-INFINITY, 0)])
        usual = [end if end in (INFINITY, MINUS_INFINITY) else num(end) for end in (low, high)]
        return self.choice([usual, usual, usual, usual[::-1], [self.end(), self.end()]])

    def shape(self):
        u = self.choice([x, x, x, x - 1, x + 1, -x, x - c])
        return self.choice(_shapes(u))

    def function(self):
        a, b = self.shape(), self.shape()
        return self.choice([a, a, a, -a, c * a, a + b, a * b, a - 1])

    def formula(self):
        """A function with nothing unknown in it."""
        found = self.function()
        return self.formula() if "f(" in str(found) or "g(" in str(found) else found

    def integral(self, body=None, ends=None):
        return make("integral", x, body or self.function(), *(ends or self.ends()))

    def derivative(self, body=None):
        a, b = self.function(), self.shape()
        inner = [make(op, k, a + k * x, 1, n + 1) for op in ("sum", "product")] + [make("derivative", x, a, x)]
        inner += [make("derivative", y, call(self.choice([F, G]), x * y), b), call(self.choice([F, G]), b), x**n]
        inner += [make("derivative", y, make("max", x, y) * y, 1), make("sum", k, x, 0, x)]
        inner += [make("integral", y, self.choice([make("floor", y), exp(y), 1 / y, x * y]), self.whole(), x)]
        return make("derivative", x, body or self.choice([a, a, a / b, *self.sample(inner, 4)]), self.whole())

    def limit(self, body=None):
        a, b = self.formula(), self.formula()
        if body is None and self.random() < 0.15:
            return make("limit", n, self.choice(_sequences()), INFINITY)
        point = self.end()
        op = "limit" if point.sort == "oo" else self.choice(LIMITS)
        rarer = [a**b, log(a), make("abs", a) ** c, make("gammainc", c, a), x * exp(x * x) * make("erfc", x)]
        return make(op, x, body or self.choice([a, a / b, a / b, a - b, a * b, *self.sample(rarer, 2)]), point)


@cache
def _shapes(u):
    shapes = [u, u**2, 1 / u, u**-2, log(u), sqrt(u), u**-HALF, exp(-u), exp(-(u**2)), u * exp(-u), 1 / (1 + u**2)]
    shapes += [make(op, u) for op in ("abs", "floor", "sin", "atan", "erfc")] + [make("max", u, 0), num(1), c]
    return [*shapes, make("if", u > 0, 1, u), make("min", 1, exp(-u)), call(F, u), call(G, u), exp(u) - 1]


def _sequences():
    count = make("factorial", n)
    return [
        (c / 2) ** n,
        (-1) ** n,
        c**n / n,
        (1 + c / n) ** n,
        n**c,
        count ** (1 / n) / n,
        make("factorial", n + c) / count,
    ]


def share_useful(name, count, trial):
    """As `drawing.repeat`."""
    count, useful = round(count * SCALE), 0
    for number in range(count):
        try:
            useful += bool(trial(Draw(f"{name} {SEED} {number}")))
        except UnsureError:
            continue
    return useful / count
