"""Claims on the special functions, with no hint. Each true one has a false neighbour."""

import pickle

import mpmath
import pytest
import sympy

from derivations import Bound, InputError, Lemma, check
from derivations.lemmas import Phi, betainc, gammainc, log1p, xlogy
from derivations.printing import show
from derivations.readers.text import Reader
from derivations.search.decide import decide

PAIRS = [
    ("x > 0", "erfc(x) <= exp(-x**2)", "erfc(x) <= exp(-2*x**2)"),
    ("x > 0", "erfc(x) < exp(-x**2)/(x*sqrt(pi))", "erfc(x) < exp(-x**2)/(2*x*sqrt(pi))"),
    ("x > 0", "1 - Phi(x) <= exp(-x**2/2)/2", "1 - Phi(x) <= exp(-x**2/2)/3"),
    ("", "Phi(x) + Phi(-x) == 1", "Phi(x) == Phi(-x)"),
    ("", "erf(-x) == -erf(x)", "erf(x) + erfc(-x) == 1"),
    ("x >= 0", "erf(x) <= 2*x/sqrt(pi)", "erf(x) <= x"),
    ("x < y", "erf(x) < erf(y)", "erfc(x) < erfc(y)"),
    ("-1 < y < 1", "erf(erfinv(y)) == y", "erfinv(y) <= y"),
    ("", "erfinv(erf(x)) == x", "erf(erfinv(x)) == x"),
    ("x > 0", "gamma(x + 1) == x*gamma(x)", "gamma(x + 1) == (x + 1)*gamma(x)"),
    ("x > 1", "gamma(x + 2) == (x + 1)*x*(x - 1)*gamma(x - 1)", "gamma(x) >= 1"),
    ("-1 < x < 0", "gamma(x + 1) == x*gamma(x)", "gamma(x) > 0"),
    ("n >= 0", "gamma(n + 1) == factorial(n)", "gamma(n) == factorial(n - 1)"),
    ("", "gamma(5/2) == 3*sqrt(pi)/4", "gamma(-1) != 0"),
    ("x > 0", "gamma(x + 1/2) <= sqrt(x)*gamma(x)", "gamma(x + 1/2) <= x*gamma(x)"),
    ("x > 0", "loggamma(x + 1) == loggamma(x) + log(x)", "loggamma(x) >= 0"),
    ("a > 0; b > 0", "beta(a + 1, b) == beta(a, b)*a/(a + b)", "beta(a + 1, b) == beta(a, b)*b/(a + b)"),
    ("x > -1", "log1p(x) <= x", "log1p(x) <= x - x**2/2"),
    ("", "expm1(x) >= x", "expm1(x) >= x + x**2/2"),
    ("0 <= x < 1", "atanh(x) >= x", "atanh(x) <= 2*x"),
    ("0 <= x <= 1", "tan(x) >= x", "tan(x) <= 3*x/2"),
    ("x >= 0", "atan(x) <= x", "atan(x) <= 3/2"),
    ("", "Abs(atan(x)) < pi/2", "atan(x) <= x"),
    ("0 <= x <= 1", "asin(x) >= x", "asin(x) <= 3*x/2"),
    ("-1 <= x <= 1", "cos(acos(x)) == x", "acos(x) <= 3"),
    ("x >= 0", "LambertW(x)*exp(LambertW(x)) == x", "LambertW(x) <= x/2"),
    ("x >= 0", "LambertW(x) <= x", "LambertW(x - 1) <= x"),
    ("0 <= p <= 1", "xlogy(p, p) <= 0", "p*log(p) <= 0"),
    ("a > 0; 0 <= x < y", "gammainc(a, x) < gammainc(a, y)", "gammaincc(a, x) < gammaincc(a, y)"),
    ("x >= 0", "gammaincc(1, x) == exp(-x)", "gammaincc(2, x) == exp(-x)"),
    ("a > 0; b > 0; 0 <= x <= 1", "betainc(a, b, x) + betainc(b, a, 1 - x) == 1", "betainc(a, b, x) <= x"),
    ("", "Piecewise((x, x > 0), (-x, True)) == Abs(x)", "Piecewise((x, x > 1), (-x, True)) == Abs(x)"),
    ("", "Piecewise((log(x), x > 0), (x - 1, True)) <= x - 1", "Piecewise((log(x), x >= 0), (-1, True)) <= x**2"),
]


@pytest.mark.parametrize(("given", "true", "false"), PAIRS)
def test_claims(given, true, false):
    claims = (Reader({"n": "integer"}).claim(text, filter(None, given.split(";"))) for text in (true, false))
    assert [decide(claim).verdict for claim in claims] == ["proved", "refuted"]


def test_a_name_that_is_not_called_is_a_variable():
    assert {v.data.name for v in Reader().term("gamma*beta + gamma(tan)").free} == {"gamma", "beta", "tan"}


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("(x > 0) & (y > 0) | ~(x < y)", "(x > 0 and y > 0) or not (x < y)"),
        ("(x + 1)*2 > (y) and not Eq(x, y)", "(x + 1)*2 > y and not (x == y)"),
        ("(0 < x <= 1)", "0 < x <= 1"),
    ],
)
def test_the_conditions_of_a_piecewise(typed, shown):
    term = Reader().term(f"Piecewise((x, {typed}), (2, y < 0), (3, True))")
    assert show(term) == f"Piecewise((x, {shown}), (2, y < 0), (3, True))"
    assert Reader().term(show(term)) is term


@pytest.mark.parametrize("text", ["Piecewise((1, x > 0))", "Piecewise(1, x > 0)", "Piecewise((1, x), (2, True))"])
def test_a_bad_piecewise(text):
    with pytest.raises(InputError, match="column"):
        Reader().term(text)


def test_lemmas():
    x, a = sympy.symbols("x a")
    statements = [
        sympy.erfc(x) <= sympy.exp(-(x**2)),
        sympy.Eq(sympy.gamma(x + 1), x * sympy.gamma(x)),
        sympy.Eq(sympy.lowergamma(a, x), sympy.gamma(a) * gammainc(a, x)),
        sympy.Eq(sympy.betainc_regularized(a, 2, 0, 1 / (1 + x)), betainc(a, 2, 1 / (1 + x))),
        xlogy(a, 1 + x) + Phi(x) > a * log1p(x),
    ]
    assert pickle.loads(pickle.dumps(statements)) == statements
    assert check(Lemma("special", given=[x > 0, a > 0], shows=statements), jobs=1).results[0].verdict == "proved"


def test_bounds_are_inverted_and_summed():
    with mpmath.workdps(40):
        quantile = Bound("1 - Phi(t)").inverse("t", at_most="1/40").evaluate(digits=30)
        assert mpmath.almosteq(quantile, mpmath.sqrt(2) * mpmath.erfinv(mpmath.mpf(19) / 20), 1e-29)
        limit = Bound("betainc(8, 93, p)", given="0 <= p <= 1").inverse("p", at_least="19/20").evaluate(digits=30)
        assert mpmath.almosteq(mpmath.betainc(8, 93, 0, limit, regularized=True), mpmath.mpf(19) / 20, 1e-28)
        assert Bound("1/gamma(n)", given="n >= 2", integer="n").inverse("n", at_most="1e-6").evaluate() == 11
        tiny = Bound("gammainc(301/3, 5)").evaluate(digits=30)
        assert mpmath.almosteq(tiny / mpmath.gammainc(mpmath.mpf(301) / 3, 0, 5, regularized=True), 1, 1e-29)
        series = Bound("Sum(log1p(1/k**2), (k, 1, oo))").evaluate(digits=30)
        assert mpmath.almosteq(series, mpmath.log(mpmath.sinh(mpmath.pi) / mpmath.pi), 1e-29)
        telescoping = Bound("Sum(atan(1/(k**2 + k + 1)), (k, 1, 10**9))").evaluate(digits=30)
        assert mpmath.almosteq(telescoping, mpmath.atan(10**9 + 1) - mpmath.pi / 4, 1e-29)
