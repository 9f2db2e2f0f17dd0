"""Each fact on integrals, derivatives and limits is true on random arguments, which often break its premises."""

import pytest

from derivations.kernel.analysis.asymptotics import ORDERS, tends_to
from derivations.kernel.claims import RejectedError
from derivations.kernel.facts import FACTS
from derivations.kernel.numbers import UnknownError
from derivations.kernel.terms import INFINITY as OO
from derivations.kernel.terms import IllFormedError, call, exp, log, make, ne, num, rebuilt, sqrt, substitute
from tests.kernel.analysis import F, G, X, c, k, n, share_useful, w, x, y


def with_body(binder, body):
    return rebuilt(binder, (binder.variable, body, *binder.args[2:]))


def alike(d, binder):
    """With a body that is the same everywhere, on one side only, or nowhere."""
    f = binder.body
    others = [f + 0, make("abs", f), f * x / make("abs", x), make("if", x > 1, 0, f), 2 * f, d.function()]
    return with_body(binder, d.choice(others))


def pair(d):
    return (first := d.integral()), alike(d, first)


def weighted(d):
    first = d.integral()
    second = d.choice([with_body(first, d.function())] * 4 + [with_body(first, 1 - first.body), d.integral()])
    return d.whole(), first, d.whole(), second


PRIMITIVES = [
    (2 * x, x**2),
    (1 / x, log(make("abs", x))),
    (x**-2, -1 / x),
    (1 / sqrt(x), 2 * sqrt(x)),
    (exp(-x), -exp(-x)),
    (log(x), x * log(x) - x),
    (num(0), make("floor", x)),
    (num(0), make("if", x > 0, 1, 0)),
    (num(0), 0**x),
    (num(0), x / make("abs", x)),
    (num(0), make("if", x > 0, 1, 0) + make("if", x < 1, 1, 0)),
    (-1 / (1 + x**2), make("atan", 1 / x)),
    (1 / (1 + x**2), make("atan", x)),
    (make("derivative", x, call(G, x), x), call(G, x)),
    (n * x ** (n - 1), x**n),
]


def with_primitive(d):
    body, primitive = d.choice(PRIMITIVES)
    total = d.integral(d.choice([body, body, body, body + 1]))
    return total, with_body(total, primitive)


def with_ratio(d):
    """A series, and a bound on its growth that may be false, or not tend to less than 1."""
    base = d.choice([num(1, 4), num(-1, 4), num(1), num(-1), num(2), num(-2)])
    bound = d.choice([make("abs", base), make("abs", base), base, num(1, 2), 2 + make("sin", k), 1 + 1 / (k + 9)])
    ratio = make("limit", k, bound, d.choice([OO] * 4 + [-OO]))
    ratio = d.choice([ratio] * 4 + [make("limit", k, make("if", k > -9, 2, 0), -OO)])
    return make("sum", k, base**k, 0, OO), ratio


def changed(d):
    changes = [
        (2 * x, 0, 1, 0, 2),
        (-x, 0, OO, -OO, 0),
        (x**2, 0, 1, 0, 1),
        (x**2, -1, 1, 1, 1),
        (log(x), 0, 1, -OO, 0),
    ]
    changes += [(1 / x, 1, OO, 0, 1), (x**2, -1, 0, 0, 1), (1 / x, -1, 1, -1, 1), (x + make("floor", x), 0, 2, 0, 3)]
    change, *ends = d.choice(changes)
    ends = d.choice([ends] * 5 + [ends[1::-1] + ends[2:], ends[:2] + d.ends(), ends[1::-1] + ends[:1:-1]])
    return d.integral(ends=ends[2:]), make("integral", x, change, *ends[:2]), num(d.choice([1, -1, 1, -1, 1, -1, 2]))


def double(d):
    def measure(variable, index):
        return d.choice(
            [("integral", variable, 0, 1), ("integral", variable, 1, 0), ("sum", index, 0, 2), ("expect", w)]
        )

    if d.random() < 0.3:  # the rows of this series sum to 0, and its first column to 1
        body = make("if", make("==", k, n), 1, make("if", make("==", k, n + 1), -1, 0))
        return [make("sum", n, make("sum", k, d.choice([body, 2 ** (-k - n)]), 0, d.choice([OO, n])), 0, OO)]
    (op, u, *outer), (inner_op, v, *inner) = measure(x, n), measure(y, k)
    first, second = (call(X, t) if t is w else t for t in (u, v))
    body = d.choice([first * second + c, first / (1 + second), second / first, (first - 1) / second])
    return [make(op, u, make(inner_op, v, body, *d.choice([inner] * 5 + [[0, first][: len(inner)]])), *outer)]


def steps(d):
    f, low = d.choice([1 / x, exp(-x), -exp(-x), x, x**-2, c * exp(-x)]), d.choice([1, 1, 1, 2, num(3, 2)])
    high, shift = d.choice([OO, num(3), num(3), num(-1), num(5, 2)]), d.choice([0, -1])
    end = d.choice([high if high is OO else high + 1 + shift] * 5 + [num(2), OO])
    term = d.choice([substitute(f, {x: k})] * 5 + [num(-1), num(1)])
    return make("sum", k, term, low, high), make("integral", x, f, low + shift, end), num(d.choice([1, -1]))


def near_derivative(d):
    first = d.derivative(d.choice([make("abs", x), make("max", x, 0), make("if", ne(x, 0), x, 1), x * x / x]))
    conditions = d.choice([[x > 0], [x >= 0], [ne(x, 0)], [make("==", x, 0)], [], [x > -1, x < 1]])
    return first, with_body(first, x), *(make("forall", x, condition) for condition in conditions)


def expanded(d):
    """With all that the expansion asks, answered truly; or now and then with a falsehood."""
    limit, assumed = d.limit(), []

    def knows(formula):
        answer = d.world(formula) or d.random() < 0.05
        assumed.extend([formula] * answer)
        return answer

    order = d.choice(ORDERS[:3])
    try:
        tends_to(limit, knows, order)
    except UnknownError:
        raise RejectedError from None
    return limit, num(order), *assumed


def squeezed(d):
    limit = d.limit(d.choice([x * make("sin", 1 / x), make("sin", x) / x, make("sin", x), d.formula()]))
    size = d.choice([make("abs", x), 1 / make("abs", x), num(1), make("abs", limit.body)])
    return limit, with_body(limit, -size), with_body(limit, d.choice([size, size, num(0)])), reach(d)


def reach(d):
    return num(d.choice([1, 1, 2, 0, -1]))


def in_parts(d):
    inner = d.choice([d.formula(), x, 1 / x, make("sin", x)])
    outer = [
        1 / inner,
        log(inner),
        make("floor", inner),
        inner - inner,
        call(F, inner),
        inner**x,
        make("abs", inner) * x,
    ]
    limit = d.limit(d.choice(outer))
    return limit, with_body(limit, inner)


def from_an_end(d):
    op, point = d.choice(
        [("right_limit", num(0)), ("left_limit", num(1)), ("limit", OO), ("limit", -OO), ("limit", num(0))]
    )
    return make(op, x, d.formula(), point), d.choice(
        [num(1, 2), num(1), num(-1), num(2), point if point.op == "num" else c]
    )


def between_ends(d):
    f = d.choice([-x * log(x), -(x**2), x**2, sqrt(x), -make("floor", x), make("abs", x - 1), 1 / (x - 1), d.formula()])
    op = d.choice(["right_limit"] * 9 + ["limit"])
    return make(op, x, f, d.choice([0, 0, -1])), num(d.choice([1, 2])), num(d.choice([1, 1, 1, 3, 5, -3]), 2)


# For each fact, how its arguments are drawn, and how many times.
ANALYSIS = {
    "integral_congruent": (pair, 60),
    "integral_linear": (weighted, 50),
    "integral_nonnegative": (lambda d: [d.integral()], 60),
    "integral_positive": (lambda d: [d.integral()], 100),
    "integral_split": (lambda d: [d.integral(), d.end()], 50),
    "integral_part": (lambda d: [d.integral(), d.end(), d.end()], 150),
    "integral_dominated": (pair, 80),
    "integral_proper": (lambda d: [d.integral()], 150),
    "integral_improper": (lambda d: [d.integral()], 150),
    "antiderivative": (with_primitive, 250),
    "improper_antiderivative": (with_primitive, 200),
    "substitution": (changed, 150),
    "exchange": (double, 25),
    "tail_integral": (lambda d: [make("expect", w, d.choice([1, 1, -1]) * call(X, w) + d.choice([0, 0, c]))], 12),
    "sum_against_integral": (steps, 200),
    "differentiate": (
        lambda d: [(first := d.derivative()), *d.sample([with_body(first, call(G, x)), first], d.randint(0, 1))],
        300,
    ),
    "derivative_congruent": (near_derivative, 120),
    "difference_quotient": (lambda d: [d.derivative(d.function())], 20),
    "series_as_limit": (lambda d: [make("sum", k, d.choice([c * 2**-k, (c / 4) ** k]), 0, d.choice([OO, OO, n]))], 10),
    "integral_as_limit": (
        lambda d: [d.integral(d.choice([exp(-x), num(1), exp(-(x**2))]), [num(0), d.choice([OO] * 3 + [c])])],
        10,
    ),
    "series_ratio": (with_ratio, 150),
    "limit_value": (expanded, 200),
    "limit_nonnegative": (lambda d: [d.limit(), reach(d)], 80),
    "squeeze": (squeezed, 150),
    "limit_of_parts": (in_parts, 100),
    "rises_from_limit": (lambda d: [*from_an_end(d), num(d.randint(0, 1))], 300),
    "concave_between_limits": (between_ends, 150),
}


@pytest.mark.parametrize("name", ANALYSIS)
def test_holds(name):
    arguments, trials = ANALYSIS[name]

    def trial(draw):
        try:
            formula = FACTS[name](*arguments(draw))
        except (RejectedError, IllFormedError):
            return False
        if formula.op == "implies" and not draw.world(formula.premise):
            return False
        assert draw.world(formula.conclusion if formula.op == "implies" else formula), (formula, draw.world.point)
        return True

    assert share_useful(name, trials, trial) * trials >= 3
