"""Random terms, formulas and hypotheses. There are few names and few values, so that captures and ties are common.

`KERNEL_SEED` and `KERNEL_SCALE` in the environment give other seeds, and that many times the trials.
"""

import os
from contextlib import suppress
from decimal import Decimal
from random import Random

from derivations.kernel.enclosures import OutOfReachError
from derivations.kernel.operators import OPERATORS
from derivations.kernel.terms import (
    INTEGER,
    OUTCOME,
    PI,
    RELATIONS,
    Symbol,
    all_of,
    call,
    entry,
    exp,
    in_range,
    is_number,
    log,
    make,
    negation,
    num,
    sqrt,
    substitute,
    subterms,
    var,
    variables,
)
from tests.kernel.semantics import VALUES, UnsureError, World, gap, whole

SEED, SCALE = os.environ.get("KERNEL_SEED", ""), float(os.environ.get("KERNEL_SCALE", 1))

x, y, w = var("x"), var("y"), var("ω", OUTCOME)
n, i, k = (var(name, INTEGER) for name in "nik")
real_i = var("i")  # shares its name with the index, and with the normal form's standard one
A, X = Symbol("a"), Symbol("X")
NUMBERS = [num(p, 2) for p in (-4, -2, -2, -1, 0, 1, 2, 2, 3, 4, 6)]
EXPONENTS = [*map(num, (-2, -1, 0, 2, 2, 3)), num(1, 2), num(1, 2), num(-1, 2), num(3, 2), num(1, 3), num(2, 3)]


def repeat(name, count, trial):
    """Run a trial on many seeds. Gives the share in which it had something to check, as it tells by its result."""
    count, useful = round(count * SCALE), 0
    for number in range(count):
        with suppress(UnsureError, OutOfReachError):
            useful += bool(trial(Draw(f"{name} {SEED} {number}")))
    return useful / count


def applied(draw, op):
    """The operator at simple arguments, which are mostly small and positive. The last is the likeliest to have x."""

    def argument(*more):
        return draw.one(x, y, n, x / 4, x * x / 8, y + 3, n + 2, x - 1, num(1), num(1, 2), num(0), draw.number, *more)

    return make(op, *(argument() for _ in range(len(OPERATORS[op].takes or "xy") - 1)), argument(x / 4, x + 2, -x / 3))


class Draw(Random):
    """Also a point, `world`, at which `true` makes formulas hold."""

    def __init__(self, seed):
        super().__init__(seed)
        reals = {v: self.choice(VALUES) for v in (x, y, real_i)}
        self.world = World(
            {**reals, **{v: Decimal(self.randint(-2, 4)) for v in (n, i, k)}, w: self.randrange(3)}, seed
        )

    def one(self, *options):
        """One of the options, called if it is a function."""
        option = self.choice(options)
        return option() if callable(option) else option

    def number(self):
        return self.choice(NUMBERS)

    def integer(self):
        return self.one(n, i, n + 1, n - i, n - 1, num(0), num(1), num(2), num(3))

    def limit(self):
        return self.one(self.integer, self.integer, self.integer, x, self.number)

    def leaf(self):
        sequence, random = entry(A, self.choice([i, i, n])), call(X, w)
        return self.one(x, x, x, y, y, n, n, i, self.number, self.number, self.choice([real_i, PI, sequence, random]))

    def polynomial(self, depth=2):
        if depth == 0 or self.random() < 0.2:
            return self.one(x, x, y, y, n, self.number)
        a, b = self.polynomial(depth - 1), self.polynomial(depth - 1)
        return self.choice([a + b, a - b, a * b, a * b, a**2])

    def algebraic(self, depth=2):
        """Quotients, roots and logarithms of products, where laws depend on signs."""
        if depth == 0:
            return self.polynomial(self.randint(0, 2))
        a, b = self.algebraic(depth - 1), self.algebraic(self.randrange(depth))
        powers = a ** self.choice(EXPONENTS), (a * b) ** self.choice(EXPONENTS), a ** self.limit()
        return self.choice([a + b, a * b, a / b, a / b, *powers, sqrt(a), log(a), exp(a), make("abs", a)])

    def smooth(self, depth=2):
        """A function of x and y that has a derivative in most places."""
        if depth == 0 or self.random() < 0.15:
            return self.one(x, x, x, y, self.number)
        a, b = self.smooth(depth - 1), self.smooth(depth - 1)
        unary = make(self.choice(["exp", "log", "abs", "sin", "cos", "sinh", "cosh", "tanh"]), a)
        return self.choice([a + b, a - b, a * b, a / b, a**b, a ** self.choice(EXPONENTS), unary, unary])

    def counting(self):
        a, b = self.limit(), self.limit()
        top = self.choice([a, a + 1, a - 1, a + 2, a + num(1, 2), 2 * a])
        power = self.choice([b, x, num(-1), -x]) ** top
        rounded = make(self.choice(["floor", "ceiling"]), self.choice([a / 2 + b, a * b, power, a / b]))
        return self.choice([make("factorial", top), make("binomial", top, b), power, make("abs", power), rounded])

    def term(self, depth=2):
        if depth == 0 or self.random() < 0.1:
            return self.leaf()
        a, b = self.term(depth - 1), self.term(self.randrange(depth))
        unary = ["exp", "log", "abs", "floor", "ceiling", "factorial", "sinh", "cosh", "tanh"]
        return self.one(
            *(a + b, a - b, a * b, a * b, a / b, a**b, a ** self.choice(EXPONENTS), make(self.choice(unary), a)),
            make(self.choice(["min", "max"]), a, b),
            make(self.choice(["sin", "cos"]), self.choice([a, self.number() * PI - a, self.number() * PI])),
            lambda: make("if", self.comparison(0), a, b),
            lambda: self.binder(a),
            self.counting,
        )

    def fold(self, body=None, op=None):
        body = body or self.one(lambda: self.term(1), entry(A, i), x * i, 1 / i, entry(A, i) * self.leaf())
        return make(op or self.choice(["sum", "sum", "product"]), i, body, self.limit(), self.limit())

    def binder(self, body=None):
        body = body or self.one(lambda: self.term(1), lambda: self.algebraic(1), self.fold)
        body = self.choice([body, body * entry(A, i), body + i, substitute(body, {y: i}), body / (n - i)])
        random = substitute(body, {y: call(X, w)})
        return self.one(
            *(lambda: self.fold(body),) * 4,
            make("expect", w, random),
            make("conditional", w, random, self.limit(), w),
            make("probability", w, random > 0),
            make(self.choice(["sup", "inf"]), i, body, in_range(i, self.limit(), self.limit())),
        )

    def anything(self):
        return self.one(self.term, self.term, self.algebraic, self.algebraic, self.binder, self.counting)

    def comparison(self, depth=1):
        return make(self.choice(RELATIONS), self.term(depth), self.one(self.leaf, self.number, num(0)))

    def quantified(self, body=None, op=None):
        guard, body = in_range(i, self.limit(), self.limit()), body or self.comparison()
        op = op or self.choice(["forall", "exists"])
        return make(op, i, make("implies", guard, body) if op == "forall" else all_of(guard, body))

    def formula(self, depth=1):
        if depth == 0 or self.random() < 0.3:
            return self.one(self.comparison, self.comparison, lambda: make("integer", self.term(1)))
        a, b = self.formula(depth - 1), self.formula(depth - 1)
        return self.one(make(self.choice(["and", "or", "implies"]), a, b), make("not", a), lambda: self.quantified(a))

    def true(self, formula):
        return formula if self.world(formula) else negation(formula)

    def near(self, term):
        """A number that is the term's value, or close to it."""
        value = self.world(term)
        return num(round(2 * value) + self.choice([0, 0, 0, -1, 1]), 2)

    def fact_about(self, term):
        """A true formula that says something of the term."""
        if whole(self.world(term)) is not None and self.random() < 0.15:
            return make("integer", term)
        other = self.one(num(0), num(0), lambda: self.near(term), self.leaf)
        difference = gap(self.world(term), self.world(other))
        ops = ("<", "<=", "!=") if difference < 0 else (">", ">=", "!=") if difference else ("==", "<=", ">=")
        return make(self.choice(ops), term, other)

    def hypotheses(self, *about):
        """True formulas, mostly on parts of these terms, which may also occur there under a binder."""
        known = self.world.point.keys()
        parts = [t for t in subterms(*about, x) if is_number(t) and t.op != "num" and variables(t) <= known]
        options = [lambda: self.fact_about(self.choice(parts))] * 8
        options += [lambda: self.fact_about(self.polynomial()), lambda: self.true(self.formula())]
        options += [lambda: self.true(self.quantified(self.fact_about(self.choice(parts)), "forall"))]
        options += [lambda: make("implies", negation(self.true(self.comparison(0))), self.comparison(0))]
        return tuple(self.one(*options) for _ in range(self.randint(0, 5)))
