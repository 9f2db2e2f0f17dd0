"""Each fact is true on random arguments, which often break its premises or clash with its bound variables."""

import pytest

from derivations.kernel.claims import RejectedError
from derivations.kernel.facts import FACTS
from derivations.kernel.operators import OPERATORS
from derivations.kernel.terms import (
    FORMULA,
    INFINITY,
    PI,
    RELATIONS,
    IllFormedError,
    Symbol,
    call,
    entry,
    eq,
    exp,
    log,
    make,
    ne,
    num,
    sqrt,
    substitute,
)
from tests.kernel.drawing import A, X, applied, i, k, n, real_i, repeat, w, x, y
from tests.kernel.test_analysis_facts import ANALYSIS
from tests.kernel.test_arrays import ARRAYS
from tests.kernel.test_information import ROWS as ENTROPIES
from tests.kernel.test_probability import ROWS


def real(d):
    return d.one(x, y, n, i, k, d.number, d.number)


def count(d):
    return d.one(n, i, k, num(d.randint(0, 5)), num(d.randint(0, 5)), num(d.randint(-2, 9), 2))


def degree(d):
    return d.one(*[num(d.randint(0, 4))] * 4, num(-1), num(3, 2))


def parity(d):
    return num(d.choice([0, 1, 0, 1, 2]))


def angle(d):
    return d.one(3 * x, num(d.randint(-8, 8), 2) * PI, num(d.randint(-8, 8)))


def comparison(d):
    return make(d.choice(RELATIONS), real(d), real(d))


def for_elimination(d):
    goal, known = (make(d.choice([">", ">", ">=", "=="]), d.number(), d.choice([d.number(), x])) for _ in range(2))
    return goal, known, num(d.randint(-1, 2)), num(d.randint(-1, 2))


def body(d):
    a, c = entry(A, i), d.number()
    return d.choice([a, a * a, make("abs", a) + c, i + c, i * k, c, x, a * n, make("if", i > c, 1, -1)])


def fold(d, op=None):
    return make(op or d.choice(["sum", "sum", "product"]), i, body(d), d.one(d.limit, num(0), num(1)), d.limit())


def total(d):
    return fold(d, d.choice(["sum"] * 5 + ["product"]))


def product(d):
    return fold(d, d.choice(["product"] * 5 + ["sum"]))


def series(d):
    terms = [i**-2, 1 / i, 2**-i, (-1) ** i / i, 1 / (i * (i + 1)), num(1), (-1) ** i, i * 2**-i]
    return make("sum", i, d.choice([1, 1, 1, -1, 2]) * d.choice(terms), d.choice([1, 1, 2, num(3, 2)]), INFINITY)


def any_fold(d):
    return series(d) if d.random() < 0.12 else fold(d)


def any_sum(d):
    return series(d) if d.random() < 0.1 else total(d)


def mostly_series(d):
    return series(d) if d.random() < 0.85 else make("sum", i, d.choice([2**-i, 1 / i, num(1)]), 1, d.randint(0, 2))


def curve(d, ends):
    """Its poles, kinks, jumps and minima lie on the reference's grid."""
    u = x - d.choice([d.number(), d.number(), *ends])
    shapes = [u, u**2, u**3, 1 / u, u**-1, u**-2, log(u), sqrt(u), u ** num(-1, 2), make("abs", u), exp(u), 0**u]
    shapes += [make("xlogy", 1, u), make("log1p", u - 1)]
    shapes += [u**y, u / make("abs", u), make("floor", u), u**3 - 3 * u, u + 1 / u, log(u * u), 1 / u**2 + u**2]
    return d.choice([1, -1]) * d.choice(shapes) + d.choice([0, 0, 1, -1, 2])


def on_a_stretch(d):
    low, high = sorted(d.randint(-5, 5) for _ in range(2))
    ends = [num(low, 2), num(high, 2)] if d.random() < 0.85 else [d.one(d.number, x), d.one(d.number, x)]
    if d.random() < 0.15:
        return [substitute(curve(d, ends), {x: n}), n, *ends]
    return [curve(d, ends), x, *ends]


def within_a_stretch(d):
    stretch = on_a_stretch(d)
    return [*stretch, d.choice([(stretch[2] + stretch[3]) / 2, stretch[2] - 2, stretch[3] + 2])]


def quantified(op):
    def draw(d):
        return d.one(
            lambda: d.quantified(make(d.choice(RELATIONS), body(d), real(d)), d.choice([op] * 4 + [None])),
            make(op, i, (ne if op == "forall" else eq)(2 * i, 2 * y)),
            make(op, i, (make("sum", k, i, 1, 2) >= 2 * i) if op == "forall" else (make("sum", k, i, 1, 2) < 2 * i)),
            make(op, w, call(X, w) > -3),
        )

    return draw


def inductive(d):
    holds = d.choice([i > real(d), i < real(d), i * i > 3, make("integer", i), make("not", make("integer", i))])
    return d.choice([make("forall", i, holds), make("forall", i, ne(i, k)), make("forall", real_i, ne(real_i, i - 1))])


def same_function(d):
    ops = [lambda u: entry(A, u), lambda u: call(Symbol("B", FORMULA), u), lambda u: call(Symbol("f"), x, u)]
    ops += [lambda u: call(Symbol("g"), x, u), lambda u: make("floor", u), lambda u: make("sin", u), lambda u: u**2]
    first, u = d.choice(ops), real(d)
    return first(u), d.choice([first, d.choice(ops)])(d.choice([u + 0, real(d)]))


def two_values(d):
    op = d.choice(["gammainc", "asin", "asin", "cosh"])
    return applied(d, op), applied(d, d.choice([op, op, op, "erf"]))


def alike(first, second):
    def draw(d):
        one = first(d)
        low, high = (d.choice([limit] * 3 + [d.limit()]) if limit is not INFINITY else limit for limit in one.args[2:])
        changed = d.choice([one.args[1] + 0, one.args[1] + 1, make("abs", one.args[1]), second(d).args[1]])
        return one, make(one.op, i, changed, low, high)

    return draw


def three_sums(d):
    a, b = (d.choice([body(d), body(d) ** 2]) for _ in range(2))
    a, b = d.choice([(a, b), (a, make("max", a, 0)), (make("max", b, 0), b)])
    middle = d.choice([sqrt(a * b), sqrt(a * b), make("min", a, b), body(d)])
    return [make("sum", i, term, 0, d.choice([d.limit(), num(3)])) for term in (middle, a, b)]


def double_sum(d):
    j, top = d.choice([k, k, k, n]), d.choice([num(2), n])
    inner = make("sum", k, d.choice([entry(A, i + 3 * k), i + n * k]), *d.choice([(0, i), (i, top), (0, top)]))
    limits = d.choice([(j, top), (num(0), j), (num(0), top)])
    return make("sum", i, inner, 0, top), num(0), d.choice([top, top, j]), *limits, j


def approach(d):
    to_one = make("sum", i, d.choice([2**-i, 1 / (i * (i + 1))]), 1, d.choice([INFINITY] * 5 + [num(1)]))
    limit, scale = d.choice([num(1), num(1), num(1), num(2), num(0)]), num(d.randint(1, 2))
    return d.choice([to_one, to_one, series(d)]), limit, scale, num(d.choice([1, 1, 0, -1]))


def ratio(d):
    return d.choice([num(1, 2), num(-1, 2), num(1, 4), num(0), num(1), num(-1), num(-2), num(2), k / 8])


def each(*kinds):
    return lambda d: [kind(d) for kind in kinds]


# For each fact, how its arguments are drawn, and how many times.
ARGUMENTS = {
    "increasing": (on_a_stretch, 300),
    "strictly_increasing": (on_a_stretch, 300),
    "concave": (within_a_stretch, 400),
    "least_value": (within_a_stretch, 400),
    "laws": (lambda d: [applied(d, d.choice(list(OPERATORS)[1:]))], 40),  # and row by row in test_operators.py
    "monotone": (two_values, 300),
    "exp_increases": (each(real, real), 40),
    "log_increases": (each(real, real), 80),
    "take_logs": (each(comparison), 150),
    "by_logs": (each(comparison), 150),
    "by_squares": (each(comparison), 200),
    "exp_taylor": (each(real, degree), 80),
    "exp_remainder": (each(real, count), 120),
    "log_remainder": (each(ratio, count), 200),
    "wave_remainder": (each(real, parity, count), 120),
    "exp_quadratic": (each(real), 60),
    "log_tangent": (each(real), 60),
    "log_pade": (each(real), 60),
    "power_laws": (each(real, real), 400),
    "bernoulli": (each(real, real), 200),
    "pythagoras": (each(angle), 20),
    "angle_sum": (each(angle, angle), 20),
    "wave_signs": (each(angle), 100),
    "wave_taylor": (each(real, degree), 80),
    "stirling": (each(count), 80),
    "factorial_increases": (each(count, count), 300),
    "falling_factorial": (each(count, count), 300),
    "binomial_bounds": (each(count, count, real), 400),
    "instance": (each(quantified("forall"), real), 200),
    "witness": (each(quantified("exists"), real), 200),
    "induction": (each(inductive, real, real), 400),
    "elimination": (for_elimination, 1200),
    "congruence": (same_function, 150),
    "sum_nonnegative": (each(any_sum), 80),
    "fold_congruent": (alike(any_fold, fold), 80),
    "sum_exceeds_term": (each(any_sum, real), 400),
    "cauchy_schwarz": (three_sums, 150),
    "fold_split": (each(any_fold, real), 400),
    "fold_shift": (each(any_fold, real), 100),
    "fold_reverse": (each(fold), 100),
    "sum_swap": (double_sum, 40),
    "telescope": (each(total), 150),
    "telescope_product": (each(product), 300),
    "product_as_sum": (each(product), 100),
    "equal_factors": (lambda d: (make("product", i, d.choice([x, x, x + i]), d.limit(), d.limit()), x), 100),
    "product_monotone": (alike(product, product), 300),
    "binomial_theorem": (each(real, real, count, degree), 120),
    "series_comparison": (each(mostly_series, mostly_series), 80),
    "series_linear": (each(mostly_series, mostly_series, real, real), 50),
    "series_bounded": (each(mostly_series, lambda d: num(d.randint(-1, 2))), 50),
    "series_limit": (approach, 50),
    "series_diverges": (each(mostly_series, lambda d: num(d.randint(0, 3)), lambda d: num(d.randint(-1, 1))), 50),
    "geometric_series": (each(ratio, degree), 40),
    "zeta_series": (each(degree), 16),
    "exponential_series": (each(real, degree), 30),
    "wave_series": (each(real, parity, lambda d: num(d.choice([1, -1, 1, -1, 0]))), 30),
    "logarithmic_series": (each(ratio), 30),
}


def test_every_fact_is_tested():
    assert sorted([*ARGUMENTS, *ROWS, *ANALYSIS, *ARRAYS, *ENTROPIES]) == sorted(FACTS)


@pytest.mark.parametrize("name", ARGUMENTS)
def test_holds(name):
    arguments, trials = ARGUMENTS[name]

    def trial(draw):
        try:
            formula = FACTS[name](*arguments(draw))
        except (RejectedError, IllFormedError):
            return False
        if formula.op == "implies" and not draw.world(formula.args[0]):
            return False
        assert draw.world(formula.args[1] if formula.op == "implies" else formula), (formula, draw.world.point)
        return True

    assert repeat(name, trials, trial) * trials >= 3
