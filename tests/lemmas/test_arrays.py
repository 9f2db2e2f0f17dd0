"""Vectors and matrices in SymPy: how they are read, refuted, typeset and handed back."""

import pytest
from sympy import Determinant, Eq, Identity, IndexedBase, Matrix, MatrixSymbol, Sum, Trace, oo, sqrt, symbols

from derivations import check
from derivations.errors import InputError
from derivations.kernel.claims import RejectedError
from derivations.kernel.counterexamples import refute
from derivations.kernel.proofs import Proof
from derivations.kernel.special_cases import Case, special_case
from derivations.kernel.terms import var
from derivations.lemmas import (
    E,
    ForAll,
    Gradient,
    Inner,
    Invertible,
    LargestEigenvalue,
    Lemma,
    Lipschitz,
    Loewner,
    Norm,
    Opaque,
    Orthogonal,
    PositiveDefinite,
    PositiveSemidefinite,
    RealFunction,
    Smooth,
    Stochastic,
    StronglyConvex,
    SumOver,
    Symmetric,
    Var,
    Vector,
    Vectors,
)
from derivations.printing import show
from derivations.readers.sympy_reader import SympyReader
from derivations.readers.sympy_writer import to_sympy
from derivations.reports.typesetting.formulas import Printer
from derivations.reports.typesetting.symbols import Symbols
from derivations.search.decide import in_a_special_case, replayed
from derivations.search.prover import prove

d, m, n, i, t = symbols("d m n i t", integer=True)
eta, L, mu = symbols("eta L mu")
x, y, g = (Vector(name, d) for name in "xyg")
A, B, X = MatrixSymbol("A", d, d), MatrixSymbol("B", d, d), MatrixSymbol("X", m, d)
f, a, R, each = RealFunction("f"), Vectors("a", d), Vector("R", d, random=True), (i, 1, n)
slope, z, u = Gradient(f(y)), IndexedBase("z"), IndexedBase("u")


def claim(shows, *given):
    return SympyReader().claim(shows, given)


TRUE = {
    "the dimension is a number": claim(Eq(Trace(A * B + Identity(d)), Trace(B * A) + d)),
    "norms compared": claim(Norm(x, p=1) <= sqrt(d) * Norm(x)),
    "an average": claim(Norm(SumOver(a[i], each) / n) ** 2 <= Sum(Norm(a[i]) ** 2, each) / n, n >= 1),
    "an entry": claim(x[0, 0] ** 2 <= Norm(x, p=oo) ** 2),
    "a monotone gradient": claim(
        Inner(Gradient(f(g)) - slope, g - y) >= mu * Norm(g - y) ** 2, StronglyConvex(f(x), mu)
    ),
    "a lipschitz gradient": claim(
        Inner(Gradient(f(g)) - slope, g - y) <= L * Norm(g - y) ** 2, Lipschitz(Gradient(f(x)), L)
    ),
    "a rotation": claim(Eq(Norm(A * x), Norm(x)), Orthogonal(A)),
    "an average of entries": claim(Norm(A * x, p=oo) <= Norm(x, p=oo), Stochastic(A)),
    "a covariance": claim(Eq(Var(X * R), X * A * X.T), Eq(Var(R), A)),
}

FALSE = {
    "commuting": claim(Eq(A * B, B * A)),
    "a lost factor": claim(Eq(Norm(x - eta * g) ** 2, Norm(x) ** 2 - eta * Inner(x, g) + eta**2 * Norm(g) ** 2)),
    "the hat matrix": claim(Eq(X * (X.T * X).inv() * X.T, Identity(m)), Invertible(X.T * X)),
    "squares in order": claim(Loewner(A * A, B * B), PositiveSemidefinite(A), Loewner(A, B)),
    "a lost count": claim(Norm(SumOver(a[i], each)) ** 2 <= Sum(Norm(a[i]) ** 2, each), n >= 1),
    "norms the wrong way": claim(Norm(x, p=1) <= Norm(x)),
    "an additive determinant": claim(Eq(Determinant(A + B), Determinant(A) + Determinant(B))),
    "the largest of a sum": claim(
        LargestEigenvalue(A + B) >= LargestEigenvalue(A) + LargestEigenvalue(B), Symmetric(A), Symmetric(B)
    ),
    "too much descent": claim(f(y - slope / L) <= f(y) - Norm(slope) ** 2 / L, Smooth(f(x), L), L > 0),
    "by coordinates": claim(
        Eq(Norm(z[t + 1, i], each) ** 2, Norm(z[t, i], each) ** 2 - Inner(z[t, i], u[i], each) + Norm(u[i], each) ** 2),
        ForAll(each, Eq(z[t + 1, i], z[t, i] - u[i])),
    ),
}


@pytest.mark.parametrize("name", TRUE)
def test_is_proved(name):
    assert isinstance(prove(TRUE[name], effort=0.4), Proof)


@pytest.mark.parametrize("name", ["norms compared", "an average", "a rotation", "a monotone gradient"])
def test_what_is_true_has_no_special_case_that_fails(name):
    assert in_a_special_case(TRUE[name]) is None


@pytest.mark.parametrize("name", FALSE)
def test_is_refuted_and_the_certificate_replays(name):
    decision = in_a_special_case(FALSE[name])
    assert decision.verdict == replayed(FALSE[name], decision.certificate).verdict == "refuted"


def test_a_counterexample_shows_whole_matrices():
    values = in_a_special_case(FALSE["commuting"]).witness.values
    first, second = (Matrix(2, 2, [int(c) for c in show(values[name]) if c.isdigit()]) for name in "AB")
    assert show(values["d"]) == "2"
    assert first * second != second * first


def test_a_special_case_keeps_what_is_opaque_and_what_is_undefined():
    found = in_a_special_case(FALSE["commuting"]).evidence.found
    with pytest.raises(RejectedError):  # there the first matrix is singular
        refute(claim(Eq(A * B, B * A), Trace(A.inv()) >= 0), found)
    opaque = claim(Opaque("c") >= Norm(x))
    with pytest.raises(RejectedError):
        special_case(opaque, Case(counts=((var("c", opaque=True), 0),)))
    assert in_a_special_case(opaque) is None


def test_a_result_is_used_in_another_dimension():
    b = Vector("b", m)
    young = Lemma("young", shows=2 * Inner(x, y) <= Norm(x) ** 2 + Norm(y) ** 2)
    use = Lemma("use", shows=2 * Inner(X * g, b) <= Norm(X * g) ** 2 + Norm(b) ** 2, by=young(x=X * g, y=b))
    assert check(use)["use"].verdict == "proved"


@pytest.mark.parametrize(
    ("expr", "tex"),
    [
        (Norm(x - eta * g) ** 2, r"\lVert x - \eta g \rVert^{2}"),
        (Inner(slope, A.T * x), r"\langle \nabla f(y), A^{\top} x \rangle"),
        (Norm(A) + Norm(x, p=oo), r"\lVert x \rVert_{\infty} + \lVert A \rVert_{F}"),
        (PositiveDefinite((A + B).inv()), r"(A + B)^{-1} \succ 0"),
        (Norm(SumOver(a[i], each)), r"\sum_{i=1}^{n} a_{i}"),
        (Trace(E(R * R.T)), r"\operatorname{tr}(\mathbb{E}[R R^{\top}])"),
    ],
)
def test_is_typeset_and_handed_back(expr, tex):
    term = SympyReader().term(expr)
    assert tex in Printer(Symbols([term]))(term).tex
    assert SympyReader().term(to_sympy(term)) is term


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Vector("x", eta), "a dimension is"),
        (lambda: Norm(eta), "expected a vector"),
        (lambda: Norm(x, 1), "p="),
        (lambda: Gradient(Norm(x)), "RealFunction"),
        (lambda: claim(Inner(x, X) >= 0), "shapes of arrays"),
        (lambda: claim(Norm(Matrix([1, 2]).as_immutable()) >= 0), "MatrixSymbol"),
    ],
)
def test_bad_input(build, message):
    with pytest.raises(InputError, match=message):
        build()
