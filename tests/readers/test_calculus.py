"""Integrals, derivatives, limits and finite sets, from text and SymPy, and back."""

import pytest
import sympy
from sympy import Derivative, Eq, Function, Integral, Limit, Ne, Subs, exp, oo

from derivations.errors import InputError
from derivations.kernel.facts.renaming import nameless
from derivations.lemmas import ArgMax, ArgMin, FiniteSubset, ForAll, ProductOver, SumOver
from derivations.printing import show
from derivations.readers.sympy_reader import SympyReader
from derivations.readers.sympy_writer import to_sympy
from derivations.readers.text import Reader
from derivations.reports.typesetting.formulas import Printer
from derivations.reports.typesetting.mathml import mathml
from derivations.reports.typesetting.symbols import Symbols
from derivations.search.decide import decide

x, y, t, best = sympy.symbols("x y t best")
n, i, j = sympy.symbols("n i j", integer=True)
a, f, g = sympy.IndexedBase("a"), Function("f"), Function("g")


@pytest.mark.parametrize(
    ("text", "expr", "latex"),
    [
        ("Integral(exp(x), (x, -oo, t))", Integral(exp(x), (x, -oo, t)), r"\int_{-\infty}^{t} e^{x} \, \mathrm{d}x"),
        (
            "Integral(Integral(x + y, (y, 0, x)), (x, 0, 1))",
            Integral(x + y, (y, 0, x), (x, 0, 1)),
            r"\int_{0}^{1} \int_{0}^{x} (x + y) \, \mathrm{d}y \, \mathrm{d}x",
        ),
        (
            "Derivative(Derivative(x**3, x), x)",
            Derivative(x**3, x, 2),
            r"\frac{\mathrm{d}^{2}}{\mathrm{d}x^{2}} (x^{3})",
        ),
        (
            "Subs(Derivative(t*x, x), x, t)",
            Subs(Derivative(t * x, x), x, t),
            r"\left( \frac{\mathrm{d}}{\mathrm{d}x} (t x) \right)\big|_{x=t}",
        ),
        ("Limit(x**x, x, 0, '+')", Limit(x**x, x, 0), r"\lim_{x \to 0^{+}} x^{x}"),
        ("Limit(exp(x), x, t)", Limit(exp(x), x, t, "+-"), r"\lim_{x \to t} e^{x}"),
        ("Limit(a[n], n, oo)", Limit(a[n], n, oo), r"\lim_{n \to \infty} a_{n}"),
    ],
)
def test_one_term_in_each_notation(text, expr, latex):
    term = Reader().term(text)
    assert show(term) == text
    assert SympyReader().term(expr) is SympyReader().term(to_sympy(term)) is term
    assert Printer(Symbols([term]))(term).tex == latex
    assert "\\" not in "".join(mathml(latex).itertext())


def test_other_spellings():
    read = Reader().term
    assert read("Derivative(x*y, (x, 2), y)") is read("Derivative(Derivative(x*y, x, 2), y)")
    assert read("min(x**2 for x if x > t)") is read("inf(x**2 for x if x > t)")
    assert read("max(a[k] for k if 1 <= k <= 3)").variable.sort == "integer"
    assert read("Limit + Integral").op == "add"  # a name that is not called is a variable


def test_the_chain_rule_as_sympy_writes_it():
    inner = nameless(SympyReader().term(Subs(Derivative(f(y), y), y, g(x))))
    assert nameless(SympyReader().term(Derivative(f(g(x)), g(x)))) == inner
    given = [sympy.Lt(side, oo, evaluate=False) for side in (Derivative(f(g(x)), g(x)), Derivative(g(x), x))]
    assert decide(SympyReader().claim(Eq(Derivative(f(g(x)), x), f(g(x)).diff(x)), given)).verdict == "proved"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("Integral(x, x)", "a range, as in Integral"),
        ("Derivative(x, 2)", "in a real variable"),
        ("Derivative(x, x, 1000)", "up to 12"),
        ("Limit(x)", "a variable and a point"),
        ("Limit(x, x, 0, 1)", "'.' or '-'"),
        ("Subs(x, x, oo)", "'oo' can only"),
        ("diff(x, x)", "write Derivative"),
        (Integral(x, x), "two limits"),
        (Derivative(f(x), (x, n)), "whole number"),
        (Limit(a[n], n, 0), "an integer cannot"),
        (Integral(p := sympy.Symbol("p", positive=True), (p, -1, 1)), "assumed positive"),
        (Limit(p, p, 0, "-"), "assumed positive"),
    ],
)
def test_refused(source, message):
    with pytest.raises(InputError, match=message):
        (Reader() if isinstance(source, str) else SympyReader()).term(source)


S = FiniteSubset("S")


@pytest.mark.parametrize(
    ("given", "shows", "verdict"),
    [
        ([], Eq(SumOver(f(x) + 2, (x, S)), SumOver(f(x), (x, S)) + 2 * S.size), "proved"),
        ([], Eq(SumOver(f(x) * g(y), [(x, S), (y, S)]), SumOver(f(x), (x, S)) * SumOver(g(x), (x, S))), "proved"),
        ([], Eq(SumOver(x, (x, S), where=x > 0) + SumOver(x, (x, S), where=x <= 0), SumOver(x, (x, S))), "proved"),
        ([ForAll((x, S), x <= 1)], SumOver(x, (x, S)) <= S.size, "proved"),
        ([], Eq(ProductOver(exp(x), (x, S)), exp(SumOver(x, (x, S)))), "proved"),
        ([], SumOver(x**2, (x, S)) >= S.size, "refuted"),
        ([j >= 1, j <= n], SumOver(1 / (i - j) ** 2, (i, 1, n), where=Ne(i, j)) >= 0, "proved"),
        ([ArgMax(best, f(x), x, where=x >= 0)], f(best) >= f(1), "proved"),
        ([ArgMin(j, a[i], (i, 1, n))], n * a[j] <= SumOver(a[i], (i, 1, n)), "proved"),
        ([ArgMax(best, -(x**2), x)], best >= 1, "refuted"),
    ],
)
def test_sets_conditions_and_optimisers(given, shows, verdict):
    assert decide(SympyReader().claim(shows, given)).verdict == verdict


def test_the_members_of_a_set_differ():
    assert decide(SympyReader().claim(Ne(S[1], S[2]), [S.size >= 2])).verdict == "proved"
