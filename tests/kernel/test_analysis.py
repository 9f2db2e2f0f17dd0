"""Integrals, derivatives and limits: their form, domains, normal forms and values."""

import pytest
from flint import arb, fmpq

from derivations.kernel.context import context_of
from derivations.kernel.definedness import defined
from derivations.kernel.enclosures import Evaluator, UndefinedError, UnknownError
from derivations.kernel.facts import FACTS
from derivations.kernel.precision import precision
from derivations.kernel.terms import FALSE, HALF, PI, TRUE, IllFormedError, call, eq, exp, log, make, num, sqrt
from derivations.kernel.terms import INFINITY as OO
from derivations.search.points.estimates import Values, estimator
from tests.kernel.analysis import Draw, F, X, c, k, n, share_useful, w, x, y


def integral(body, low, high):
    return make("integral", x, body, low, high)


def derivative(body, at):
    return make("derivative", x, body, at)


def limit(body, at, op="limit"):
    return make(op, n if n in body.free else x, body, at)


def sin(u):
    return make("sin", u)


VALUES = [
    (integral(x**2, 1, 0), num(-1, 3)),
    (integral(exp(-(x**2) / 2), -OO, OO), sqrt(2 * PI)),
    (integral(exp(-(x**2)), 20, OO), sqrt(PI) / 2 * make("erfc", 20)),
    (integral(1 / sqrt(1 - x**2), -1, 1), PI),
    (integral(log(1 - x) / x, 0, 1), -(PI**2) / 6),
    (integral(1 / (1 + x**2), OO, -OO), -PI),
    (integral(x / (exp(x) - 1), 0, OO), PI**2 / 6),
    (integral(make("min", 1, 10 * exp(-x)), 0, OO), 1 + log(10)),
    (integral(exp(-sqrt(x)), 0, OO), num(2)),
    (integral(x**PI * exp(-x), 0, OO), make("gamma", PI + 1)),
    (integral(1 - make("Phi", x), 0, OO), 1 / sqrt(2 * PI)),
    (integral(derivative(make("sum", k, x**k, 1, 3), x), 0, 1), num(3)),
    (derivative(derivative(x * sin(x), x), 0), num(2)),
    (derivative(make("product", k, x + k, 1, 3), 0), num(11)),
    (derivative(make("integral", y, exp(y), 0, x**2), 1), 2 * exp(1)),
    (limit((x - sin(x)) / x**3, 0), num(1, 6)),
    (limit((1 + 2 / n) ** n, OO), exp(2)),
    (limit(x * log(x), 0, "right_limit"), num(0)),
    (limit(sqrt(n**2 + n) - n, OO), HALF),
    (limit(make("binomial", n, 3) / n**3, OO), num(1, 6)),
    (limit(make("factorial", n) ** (1 / n) / n, OO), exp(-1)),
    (limit(make("atan", x), -OO), -PI / 2),
]


@pytest.mark.parametrize(("term", "value"), VALUES, ids=str)
def test_values(term, value):
    with precision(64):
        found, true = (arb(Evaluator({}).value(t)) for t in (term, value))
        assert found.overlaps(true)
        assert found.rad() <= 1e-14 * abs(true)
    with precision(128):
        rough = estimator(term)(Values())
        assert rough.overlaps(true)
        assert rough.rad() < 0.02 * (1 + abs(true))


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (derivative(x * make("abs", x), 0), 0),
        (limit(make("floor", 1 - x**2), 0), 0),
        (limit(make("floor", 1 + x**2), 0), 1),
        (limit(make("ceiling", 1 + 1 / n), OO), 2),
        (limit(make("ceiling", x - HALF), 0), 0),
        (make("sup", k, k * (5 - k), make("and", k >= HALF, k <= 9)), 6),
        (make("inf", k, 1 / k, make("and", k > 0, k < 4, k * k < 5)), HALF.data),
    ],
    ids=str,
)
def test_exact_values_at_corners_jumps_and_over_a_few_integers(term, value):
    assert Evaluator({}).value(term) == value


@pytest.mark.parametrize(
    "term",
    [
        *(integral(1 / x, *ends) for ends in ((0, 1), (1, OO))),
        integral(sqrt(x), -1, 1),
        derivative(log(x), -1),
        limit(make("abs", x) / x, 0),
        limit(log(x), OO),
        integral(x**-2, -1, 1),
        integral(exp(-x) / (2 * x - 3), 0, OO),
        derivative(make("abs", x), 0),
        derivative(make("floor", x), 1),
        limit(make("ceiling", x), 2),
        make("sup", k, k, make("and", k > 2, k < 3)),
    ],
    ids=str,
)
def test_certainly_undefined(term):
    with precision(64), pytest.raises(UndefinedError):
        Evaluator({}).value(term)


@pytest.mark.parametrize(
    "term", [integral(sin(x) / x, 0, OO), integral(sin(x) / x, -1, 1), limit(x * log(x), 0)], ids=str
)
def test_what_an_author_may_well_mean_is_not_called_undefined(term):
    with precision(64), pytest.raises(UnknownError):
        Evaluator({}).value(term)


@pytest.mark.parametrize(("kind", "count"), [(Draw.integral, 200), (Draw.derivative, 300), (Draw.limit, 200)])
def test_a_value_and_the_normal_form_agree_with_the_reference(kind, count):
    def trial(draw):
        term, true = kind(draw), draw.world
        context = context_of(tuple(h for h in (c > 0, c < x, x <= 0, c <= 0) if true(h)))
        for formula in (
            eq(term, context.normal(term)),
            *(h for h in (term >= 0, term <= 0) if context.formula(h) is TRUE),
        ):
            assert true(formula), (formula, true.point)
        assert true(make("converges", term)) == true(context.formula(make("converges", term))), (term, true.point)
        try:
            with precision(32):
                found = arb(Evaluator({v: fmpq(value) for v, value in true.point.items()}).value(term))
        except UndefinedError:
            assert not true(defined(term)), (term, true.point)
            return False
        except UnknownError:
            return False
        assert true(defined(term)), (term, true.point)
        assert abs(found - true(term)) < 1e-3 + 2 * found.rad(), (term, true.point)
        return True

    assert share_useful(kind.__name__, count, trial) > 0.25


def test_constants_come_out_and_names_do_not_matter():
    other = make("integral", y, call(F, y), 0, c)
    context = context_of((c > 0,))
    assert context.formula(eq(integral(3 * c * call(F, x), c, 0), -3 * c * other)) is TRUE
    assert context.formula(eq(integral(call(F, x) + 1, 0, c), other + c)) is not TRUE  # it may not exist


@pytest.mark.parametrize(
    "parts",
    [
        ("integral", n, n, 0, 1),
        ("derivative", x, x, OO),
        ("limit", n, n, 0),
        ("left_limit", x, x, OO),
        ("sum", n, n, 0, -OO),
    ],
)
def test_ill_formed(parts):
    with pytest.raises(IllFormedError):
        make(*parts)


def test_an_integral_with_a_random_limit_is_not_known_from_its_body():
    assert FACTS["known_from_parts"](w, integral(x, 0, call(X, w)), num(0)).premise is FALSE
