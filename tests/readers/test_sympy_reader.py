import pytest
import sympy
from sympy import Abs, Eq, Function, IndexedBase, Piecewise, Product, Rational, Sum, Symbol, exp, log, oo, sqrt, symbols

from derivations.errors import InputError
from derivations.readers.sympy_reader import OMEGA, SympyReader
from derivations.readers.sympy_vocabulary import (
    E,
    Event,
    Exists,
    ForAll,
    Indicator,
    Opaque,
    P,
    Random,
    Space,
    Sup,
)
from derivations.readers.sympy_writer import to_sympy

x, y, t = symbols("x y t")
n, i, j = symbols("n i j", integer=True)
a, f = IndexedBase("a"), Function("f")
X, A = Random("X"), Event("A")
h = Space("hypothesis").element("h")

READINGS = [
    (sqrt(log(2 / x) / (2 * n)), "sqrt(2)*sqrt(log(2/x)/n)/2"),
    (1 - x, "1 - x"),
    (x**-2, "1/x**2"),
    (-3 * x / 2, "-3*x/2"),
    (Sum(a[i] * a[j], (i, 1, j), (j, 1, n)), "Sum(Sum(a[i]*a[j], (i, 1, j)), (j, 1, n))"),
    (Product(1 - a[i], (i, 0, oo)), "Product(1 - a[i], (i, 0, oo))"),
    (Piecewise((x, x > 0), (y, True)), "Piecewise((x, x > 0), (y, True))"),
    (P(Sum(X[i], (i, 1, n)) >= t), "P(Sum(X(i), (i, 1, n)) >= t)"),
    (E(exp(t * X), given=n - 1), "E[exp(X*t) | F[n - 1]]"),
    (E(Indicator(A[i] & (X > 0))), "E[indicator(A(i) and X > 0)]"),
    (Sup(Abs(f(h)), h), "sup(Abs(f(h)) for h)"),
    (P(Exists((i, 1, oo), A[i])), "P(for some integer i: 1 <= i and A(i))"),
    (ForAll([x, y], f(x) <= f(y), where=x <= y), "for all x: for all y: x <= y implies f(x) <= f(y)"),
    (E(X) < oo, "E[X] < oo"),
]


@pytest.mark.parametrize(("expr", "text"), READINGS)
def test_reads(expr, text):
    assert repr(SympyReader().term(expr)) == text


@pytest.mark.parametrize("expr", [expr for expr, _ in READINGS[:9]])
def test_round_trip(expr):
    assert to_sympy(SympyReader().term(expr)) == expr


def test_assumptions_become_hypotheses():
    p, w, g = Symbol("p", positive=True), IndexedBase("w", nonnegative=True), Function("g", positive=True)
    claim = SympyReader().claim(p * w[n] * g(x) <= y, [y > 1])
    assert {repr(hypothesis) for hypothesis in claim.given} == {
        "p > 0",
        "for all integer i: w[i] >= 0",
        "for all i: g(i) > 0",
        "y > 1",
    }


def test_a_random_hypothesis_is_said_of_every_outcome():
    reader = SympyReader()
    assert OMEGA in reader.formula(X > 0).free
    assert reader.sentence(X > 0).args[0] is OMEGA
    assert reader.term(Opaque("tau")).data.opaque


@pytest.mark.parametrize(
    ("expr", "advice"),
    [
        (x ** (1 / 3), r"Rational\(1, 3\)"),
        (Symbol("p", positive=True) > 0, "already reduced"),
        (x == y, r"Eq\(a, b\)"),
        ("print('ran')", "expected a SymPy expression"),
        (x - Symbol("x", real=True), "two different symbols"),
        (Sum(Symbol("k", positive=True), (Symbol("k", positive=True), 0, n)), "its range from 0 does not give"),
        (Symbol("q", prime=True), "prime=True"),
        (Symbol("q", complex=True), "complex=True"),
        (Symbol("q", finite=True), "finite=True"),
        (Symbol("q", extended_positive=True), "extended_positive=True"),
        (Symbol("q", commutative=False), "commutative=False"),
        (Symbol("q", transcendental=True, real=True), "transcendental=True"),
        (Symbol("q", noninteger=True), "noninteger=True"),
        (IndexedBase("q", complex=True)[n], "complex=True"),
        (Function("q", complex=True)(x), "complex=True"),
        (Symbol("q", imaginary=True), "assumed imaginary=True,"),
        (sympy.zeta(x), "unknown function zeta"),
        (sympy.LambertW(x, -1), "principal branch"),
        (sympy.uppergamma(x, y), "gammaincc"),
        (x + sympy.I, "not a real number"),
        (X + X[i], "is used with the arguments"),
        (h + Rational(1, 2), "mixes numbers"),
        (Eq(h, 1), "mixes numbers"),
        (Piecewise((1, x > 0)), "must end with"),
    ],
)
def test_refuses(expr, advice):
    with pytest.raises(InputError, match=advice):
        SympyReader().term(expr)


def test_sympy_cannot_lift_a_case_distinction_out_of_an_expectation():
    with pytest.raises(InputError, match="Indicator"):
        E(Piecewise((1, X > 0), (0, True)))


def test_subs_respects_binders():
    assert ForAll((i, 1, n), a[i] > x).subs({i: 1, n: 5, x: y}) == ForAll((i, 1, 5), a[i] > y)
    with pytest.raises(InputError, match="capture"):
        Sup(x * y, x).subs(y, x)
