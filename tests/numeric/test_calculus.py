"""Integrals, derivatives, limits and optima over a real parameter, as bounds."""

import mpmath
import pytest
import sympy

from derivations import Bound, InputError, PrecisionError


@pytest.mark.parametrize(
    ("formula", "inputs", "expected"),
    [
        ("Integral(exp(-x**2/2), (x, t, oo))", {"t": 30}, lambda m: m.sqrt(m.pi / 2) * m.erfc(30 / m.sqrt(2))),
        ("Integral(Min(1, n*exp(-t)), (t, 0, oo))", {"n": 1000}, lambda m: 1 + m.log(1000)),
        ("Integral(sqrt(log(1/x)), (x, 0, b))", {"b": "1/2"}, lambda m: m.gammainc(1.5, m.log(2))),
        ("Integral(x**(a - 1)*(1 - x)**(a - 1), (x, 0, 1))", {"a": "1/3"}, lambda m: m.beta(*[m.mpf(1) / 3] * 2)),
        ("Integral(x - 1/2, (x, 0, b))", {"b": 1}, lambda m: 0),
        ("Derivative(gamma(x), x)", {"x": 1}, lambda m: -m.euler),
        ("Limit((1 + x/n)**n, n, oo)", {"x": 2}, lambda m: m.exp(2)),
        ("inf(exp(l**2/2 - l*t) for l if l > 0)", {"t": "10/3"}, lambda m: m.exp(-m.mpf(50) / 9)),
        ("inf(exp(l**2/2 - l*t) for l if l > 0)", {"t": -1}, lambda m: 1),
        ("min(log(n)/l + l/2 for l if l > 0)", {"n": 10}, lambda m: m.sqrt(2 * m.log(10))),
        ("sup(l*t - log(1 - p + p*exp(l)) for l)", {"t": "1/2", "p": "1/4"}, lambda m: m.log(m.mpf(4) / 3) / 2),
        ("min(x**4 - 2*x**2 + c*x for x if -2 <= x <= 1/3)", {"c": -9}, lambda m: m.mpf(-260) / 81),
        ("max(sin(x) + sin(x)**3 for x if 0 <= x <= b)", {"b": 7}, lambda m: 2),
        ("inf(c + 1/x for x if x > 1)", {"c": 3}, lambda m: 3),
    ],
)
def test_every_digit_is_right(formula, inputs, expected):
    value = Bound(formula).evaluate(inputs, digits=30)
    with mpmath.workdps(50):
        assert abs(value - expected(mpmath)) <= mpmath.mpf(10) ** -30 * abs(value)


@pytest.mark.parametrize(
    ("formula", "error", "message"),
    [
        ("Integral(c/x, (x, 1, oo))", InputError, "diverges"),
        ("Integral(c*sin(x)/x, (x, 0, oo))", PrecisionError, "a simple bound towards each"),
        ("Limit(c/x, x, 0, '+')", InputError, "no finite value"),
        ("inf(c*log(x) for x if x > 0)", InputError, "no least"),
        ("inf(x**2 for x if c < x < 1)", InputError, "no least"),
        ("inf(x**2 for x if x**2 > c)", PrecisionError, "an interval of reals"),
    ],
)
def test_what_has_no_value_says_why(formula, error, message):
    with pytest.raises(error, match=message):
        Bound(formula).evaluate(c=1, digits=5)


def test_from_sympy_and_back():
    x, t = sympy.symbols("x t")
    tail = sympy.Integral(sympy.exp(-x), (x, t, sympy.oo))
    bound = Bound(tail)
    assert (bound.inputs, bound.expr) == (("t",), tail)
    assert float(bound.lambdify(digits=15)(t=1)) == pytest.approx(float(mpmath.exp(-1)))
    assert bound._repr_latex_().count(r"\int_{t}^{\infty} e^{-x} \, \mathrm{d}x") == 1
