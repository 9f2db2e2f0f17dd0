from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from mpmath import mpf

from derivations import Bound, InputError, PrecisionError

WIDTH = Bound("sqrt(log(2/delta)/(2*n))", given=["0 < delta < 1", "n >= 1"], integer=["n"])


def assert_digits(value, expected, digits=50):
    """`expected` is a function, so that it runs at a high precision."""
    with mpmath.workdps(digits + 700):
        assert abs(value - expected()) <= abs(expected()) * mpf(10) ** -digits


@pytest.mark.parametrize("digits", [1, 15, 50, 3000])
def test_every_digit_is_right(digits):
    value = WIDTH.evaluate(n=1000, delta="1e-9", digits=digits)
    assert isinstance(value, mpf) and mpmath.mp.dps == 15
    assert_digits(value, lambda: mpmath.sqrt(mpmath.log(2 * 10**9) / 2000), digits)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("log(1 + 1e-300)", lambda: mpmath.log1p(mpf(10) ** -300)),
        ("log(1 + exp(-10**6))", lambda: mpmath.exp(-(10**6))),
        ("exp(-10**6) + 1 - 1", lambda: mpmath.exp(-(10**6))),
        ("1 - exp(-1e-3000)", lambda: mpf(10) ** -3000),
        ("exp(1e-100) - 1 - 1e-100", lambda: mpf(10) ** -200 / 2),
        ("sqrt(10**400 + 1) - 10**200", lambda: mpf(10) ** -200 / 2),
        ("exp(-10**30)", lambda: mpmath.exp(-(10**30))),
        ("(1 + 1/10**100)**(10**100)", lambda: +mpmath.e),
        ("binomial(10**9, 5*10**8)/2**(10**9)", lambda: mpmath.binomial(10**9, 5 * 10**8) / mpf(2) ** 10**9),
        ("ceiling(exp(10**6))", lambda: mpmath.exp(10**6)),
    ],
)
def test_cancellation_and_extremes(formula, expected):
    assert_digits(Bound(formula).evaluate(), expected)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("floor(log(2**31 - 1, 2))", 30),
        ("floor(log(2**31, 2))", 31),
        ("ceiling(log(1/8, 1/2))", 3),
        ("floor(2*log(8, 4))", 3),
        ("floor(sqrt(2)*sqrt(8))", 4),
        ("ceiling(exp(log(3)))", 3),
        ("floor(1 - exp(-10**9))", 0),
        ("ceiling(1 + exp(-10**9))", 2),
        ("floor(Sum(2**-k, (k, 0, oo)))", 2),
        ("log(6) - log(2) - log(3)", 0),
        ("sqrt(sqrt(2)*sqrt(2) - 2)", 0),
        ("sin(pi)", 0),
        ("floor(cos(pi/2) + sin(5*pi/2))", 1),
        ("Sum(k, (k, 1, sqrt(2)*sqrt(8)))", 10),
    ],
)
def test_ties_are_settled_exactly(formula, expected):
    assert Bound(formula).evaluate() == expected


def test_a_tie_in_a_hypothesis():
    assert Bound("x**2", "x**2 <= 2").evaluate(x="sqrt(2)") == 2
    with pytest.raises(ValueError, match=r"x\*\*2 < 2"):
        Bound("x", "x**2 < 2").evaluate(x="sqrt(2)")


@pytest.mark.parametrize("formula", ["9**9**9**9", "Sum(sin(k**2)/k**2, (k, 1, oo))", "Sum((-1)**k/k, (k, 1, 10**15))"])
def test_what_cannot_be_certified_says_so(formula):
    with pytest.raises(PrecisionError, match="cannot certify 50 digits"):
        Bound(formula).evaluate()


@pytest.mark.parametrize(
    "tenth", ["0.1", "1/10", " 1e-1 ", "10**-1", Fraction(1, 10), Decimal("0.1"), sympy.Rational(1, 10)]
)
def test_exact_inputs_stand_for_themselves(tenth):
    assert Bound("10*x - 1").evaluate(x=tenth) == 0


@pytest.mark.parametrize("tenth", [0.1, np.float64(0.1), mpf(0.1), sympy.Float(0.1)])
def test_a_float_stands_for_its_binary_value(tenth):
    assert Bound("10*x - 1").evaluate(x=tenth) == 2**-54


def test_other_kinds_of_input():
    assert WIDTH.evaluate(n=1e3, delta=0.5) == WIDTH.evaluate(n=np.int64(1000), delta=np.float32(0.5))
    assert_digits(Bound("log(x)").evaluate(x=mpmath.ldexp(1, -(10**9))), lambda: -(10**9) * mpmath.log(2))
    assert_digits(Bound("x").evaluate(x=sympy.pi), lambda: +mpmath.pi)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"n": 10, "delta": 1}, "delta < 1 fails at delta = 1"),
        ({"n": 0, "delta": 0.5}, "n >= 1 fails"),
        ({"n": 2.5, "delta": 0.5}, "n must be an integer"),
        ({"n": 10}, "missing input: delta"),
        ({"n": 10, "detla": 0.5}, "did you mean 'delta'"),
        ({"n": 10, "delta": float("nan")}, "delta must be a finite number"),
        ({"n": mpmath.inf, "delta": 0.5}, "n must be a finite number"),
        ({"n": 10, "delta": "print('ran')"}, "the value of delta"),
        ({"n": 10, "delta": "x"}, "delta must be a finite number"),
        ({"n": [10], "delta": 0.5}, "n must be a real number"),
        ({"n": 10, "delta": 1j}, "delta must be a real number"),
        ({"n": 10, "delta": 0.5, "digits": 0}, "digits must be"),
    ],
)
def test_bad_values(values, message):
    with pytest.raises(ValueError, match=message):
        WIDTH.evaluate(**values)


@pytest.mark.parametrize("formula", ["x/x", "sqrt(x - 1)**2", "0*log(x)", "1/(1 + 1/x)", "1/(log(4) - 2*log(2) + x)"])
def test_undefined_input(formula):
    with pytest.raises(ValueError, match="undefined"):
        Bound(formula).evaluate(x=0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["x <= 1"], "expected the end"),
        (["x", "x + 1"], "relation"),
        (["x", [True]], "had become True"),
        (["x", (), "n"], "'n' is declared an integer"),
        ([0.5], "as text"),
        ([sympy.Function("f")(sympy.Symbol("x"))], "no numeric value"),
        ([sympy.Symbol("x") * 0.1], "not exact"),
    ],
)
def test_bad_bounds(arguments, message):
    with pytest.raises(InputError, match=message):
        Bound(*arguments)


def test_sympy_expressions_and_their_assumptions():
    n, delta = sympy.Symbol("n", integer=True, positive=True), sympy.Symbol("delta")
    expr = sympy.sqrt(sympy.log(2 / delta) / (2 * n))
    bound = Bound(expr, given=[delta > 0, "delta < 1", "n <= 100"])
    assert bound.inputs == ("delta", "n")
    assert bound.evaluate({n: 7, delta: "1/3"}) == WIDTH.evaluate(n=7, delta="1/3")
    assert Bound(bound.expr).evaluate(n=7, delta="1/3") == WIDTH.evaluate(n=7, delta="1/3")
    with pytest.raises(ValueError, match="n > 0"):
        bound.evaluate(n=0, delta=0.5)


@pytest.mark.parametrize("name", ["lambda", "e", "δ", "ϵ", "self", "values", "gamma", "mpf", "v0", "part", "x'", "N"])
def test_any_name(name):
    bound = Bound(f"{name}*E/exp(1)")
    for function in bound.evaluate, bound.lambdify(), bound.lambdify(module="numpy"):
        assert function(**{name: 3}) == pytest.approx(3)


def test_names_as_python_spells_them():
    assert Bound("lambda + ϵ").evaluate(lambda_=1, ϵ=2) == 3


def test_an_input_named_digits():
    bound = Bound("1/digits")
    with pytest.raises(ValueError, match=r"evaluate\(\{'digits'"):
        bound.evaluate(digits=3)
    assert_digits(bound.evaluate({"digits": 3}, digits=80), lambda: 1 / mpf(3), 80)
    assert bound.lambdify()(digits=4) == 0.25


def test_sequences():
    bound = Bound("Sum(i*w[i], (i, 1, n))", ["w[i] >= 0", "Sum(w[j], (j, 1, n)) == 1"])
    assert bound.inputs == ("n", "w")
    for w in [0.25, "3/4"], np.array([0.25, 0.75]), {1: 0.25, 2: 0.75}:
        assert bound.evaluate(n=2, w=w) == 1.75
    assert Bound("Sum(2**i*a[i - 1], (i, 1, 2))").evaluate(a=[1, 10]) == 42
    for w, message in ([2, -1], r"w\[i\] >= 0"), ([1, 1], "== 1"), ([1], r"w\[2\] is needed"), (1, "is a sequence"):
        with pytest.raises(ValueError, match=message):
            bound.evaluate(n=2, w=w)


def test_a_maximum_over_a_range():
    from derivations.readers.sympy_vocabulary import Inf, Sup

    a, (i, n) = sympy.IndexedBase("a"), sympy.symbols("i n", integer=True)
    assert Bound(Sup(a[i], (i, 0, n)) - Inf(a[i], (i, 0, n))).evaluate(n=2, a=[3, 7, -1]) == 8


def test_a_warning_is_given_at_each_use():
    bound = Bound("1/n", "n >= 1", "n", warning="refuted; use the corrected one")
    for use in lambda: bound.evaluate(n=1), bound.lambdify, bound.inverse("n", at_most="1/2").evaluate:
        with pytest.warns(UserWarning, match="corrected") as caught:
            use()
        assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("formula", "values"),
    [
        ("log(2/n)", {"n": 3}),
        ("Sum(1/k, (k, 1, n)) + 2/Max(3, x)", {"n": 7, "x": 1}),
        ("Product(1 + 1/k**2, (k, 1, n))", {"n": 7}),
        ("Sum(k, (k, 5, n)) + Product(k, (k, 5, n))/3", {"n": 2}),
        ("Sum(Sum(j/i, (j, 1, i)), (i, 1, n))*Sum(k*x**k, (k, 0, oo))", {"n": 4, "x": 0.3}),
        ("Sum(a[i]/i, (i, 1, n))", {"n": 3, "a": [1, 2, 0.1]}),
        ("floor(log(n, 10)) + ceiling(x/3) + binomial(n, 3)/factorial(5) + Abs(x)", {"n": 1000, "x": -4}),
        ("log(10**30*x) + Min(x, 1/3) - x**-2 + 2**-x + x**(1/3)", {"x": 3}),
        ("pi", {}),
    ],
)
def test_lambdify_works_at_its_own_precision(formula, values):
    bound = Bound(formula)
    expected = bound.evaluate(digits=70, **values)
    assert_digits(bound.lambdify(digits=60)(**values), lambda: expected, 60)
    assert mpmath.mp.dps == 15
    assert bound.lambdify(module="numpy")(**values) == pytest.approx(float(expected), rel=1e-14)


def test_lambdify_outside_the_domain_leaves_mpmath_alone():
    with pytest.raises(ValueError, match="undefined"):
        Bound("log(x)").lambdify()(x=-1)
    assert mpmath.mp.dps == 15


@pytest.mark.parametrize("formula", ["x*n*(n + 1)/2", "x*Sum(k, (k, 1, n))"])
def test_numpy_broadcasts(formula):
    values = Bound(formula).lambdify(module="numpy")(n=np.arange(4), x=[[1], [2]])
    assert values.tolist() == [[0, 1, 3, 6], [0, 2, 6, 12]]


@pytest.mark.parametrize(
    ("formula", "x"),
    [("1 - (1 - x)**3", "1e-300"), ("exp(x) - 1 - x", "1e-80"), ("binomial(2, x)", 5), ("1 - (1 - exp(-x))**10", 300)],
)
def test_the_plain_function_keeps_its_digits_at_awkward_inputs(formula, x):
    value = Bound(formula).evaluate(x=x)
    assert abs(Bound(formula).lambdify()(x=x) - value) <= value * 1e-49


def test_the_plain_function_says_when_it_cannot_have_the_digits():
    with pytest.raises(PrecisionError):
        Bound("1 - (1 - exp(-x))**10").lambdify()(x=10**6)


@pytest.mark.parametrize(
    ("limit", "given", "integers"),
    [
        ("n - 1", [], "n"),
        ("2*n + m", [], "mn"),
        ("n*(n + 1)/2", [], "n"),
        ("Min(n, 2**m)", [], "mn"),
        ("n*m", [], "mn"),
        ("n*p", ["0 < p < 1"], "n"),
        ("ceiling(n/m)", [], ""),
        ("n/m", [], ""),
        ("n + 1/2", [], ""),
        ("3", ["Sum(1/k, (k, 1, n - 1)) <= factorial(m + 1)"], "mn"),
    ],
)
def test_a_name_in_a_limit_is_an_integer(limit, given, integers):
    bound = Bound(f"Sum(k, (k, 0, {limit}))", given)
    assert "".join(filter(bound.signature.is_integer, bound.inputs)) == integers


@pytest.mark.parametrize(
    ("a", "b", "x"),
    [
        (500, 501, 0.47),
        (500, 501, 0.53),
        (82, 182.5, 0.01),
        (21, 30, 0.999),
        (2, 999, 0.5),
        (0.5, 60, 1e-30),
        (900, 2, 0.999),
    ],
)
def test_the_incomplete_beta_function_at_large_shapes(a, b, x):
    value = Bound("betainc(a, b, x)").evaluate(a=a, b=b, x=x, digits=30)
    with mpmath.workdps(60):
        assert abs(value / mpmath.betainc(a, b, 0, x, regularized=True) - 1) < 1e-30
