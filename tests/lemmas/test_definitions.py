"""Definitions of terms, predicates and recursions, as an author writes them."""

import pytest
from sympy import Abs, Eq, Function, IndexedBase, Sum, Symbol, log, oo, symbols

from derivations import InputError, check, export
from derivations.lemmas import Citation, Define, E, Lemma, Opaque, Predicate, Random

x, y, c = symbols("x y c")
n, t, j = symbols("n t j", integer=True)
f, g, small, a, X = Function("f"), Function("g"), Predicate("small"), IndexedBase("a"), Random("X")

SQUARE = Define("square", f(x), x**2)
QUARTIC = Define("quartic", g(x), f(f(x)), uses=SQUARE)
SMALL = Define("small", small(x), Abs(x) < 1)
CONSTANT = Define("constant", c, log(1 + y**2))
DOUBLING = Define("doubling", a[t + 1], 2 * a[t], start={a[0]: 1})
FIBONACCI = Define("fibonacci", a[t], a[t - 1] + a[t - 2], start={a[1]: 1, a[2]: 1})
TOTALS = Define("totals", a[t + 1], Sum(a[j], (j, 0, t)), start={a[0]: 1})
POLE = Define("pole", a[t + 1], 1 / (a[t] - 1), start={a[0]: 2})
POWERS = Define("powers", f(t + 1, x), x * f(t, x), start={f(0, x): 1})


def verdict(**statement):
    return check(Lemma("lemma", **statement), jobs=1)["lemma"].verdict


@pytest.mark.parametrize(
    ("given", "true", "false"),
    [
        ([QUARTIC], Eq(g(y), y**4), g(y) >= f(y)),
        ([small(y), SMALL, SQUARE], small(f(y)), small(2 * y)),
        ([CONSTANT], c >= 0, c > 0),
        ([DOUBLING, n >= 0], Eq(a[n], 2**n), a[n] <= n + 1),
        ([FIBONACCI], Eq(a[3], 2), Eq(a[3], 3)),
    ],
)
def test_a_statement_with_a_defined_name(given, true, false):
    assert [verdict(given=given, shows=shows) for shows in (true, false)] == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("given", "shows"), [(TOTALS, Eq(a[1], 1)), (POWERS, Eq(f(1, y), y)), (POLE, Eq(a[1], 1))], ids=str
)
def test_other_recursions(given, shows):
    assert verdict(given=given, shows=shows) == "proved"


def test_a_recursion_that_meets_a_pole_proves_nothing_by_it():
    assert verdict(given=POLE, shows=a[2] > 5) not in ("proved", "vacuous")


def test_a_recursion_that_only_the_proof_needs():
    lemma = Lemma("lemma", given=n >= 0, shows=2**n >= 1)
    lemma.step(Eq(a[n], 2**n), by=DOUBLING)
    lemma.step(a[n] >= 1, by=DOUBLING)
    result = check(lemma, jobs=1)["lemma"]
    assert (result.verdict, result.uses, result.rests_on) == ("proved", ("doubling",), ())


def test_a_step_that_does_not_cite_its_recursion_is_not_refuted_against_it():
    lemma = Lemma("lemma", shows=x**2 >= 0)
    lemma.step(a[0] > 0, by=DOUBLING)
    lemma.step(Eq(a[0], 1))
    assert [step.verdict for step in check(lemma, jobs=1)["lemma"].steps[:2]] == ["proved", "open"]


@pytest.mark.parametrize(("definition", "shows"), [(DOUBLING, Eq(a[0], 1)), (SQUARE, f(y) >= 0)])
def test_a_proof_cannot_define_a_symbol_of_the_statement(definition, shows):
    with pytest.raises(InputError, match="new name"):
        verdict(shows=shows, by=definition)


@pytest.mark.parametrize(
    ("name", "value", "start", "problem"),
    [
        (f(x), f(x) + 1, None, "by itself"),
        (small(x), ~small(x), None, "by itself"),
        (f(x, x), x, None, "different variables"),
        (f(2 * x), x, None, "different variables"),
        (x + 1, y, None, "no new name"),
        (Opaque("tau"), x, None, "opaque"),
        (n, x, None, "not seen to be integer"),
        (small(x), x, None, "not seen to be formula"),
        (Symbol("p", positive=True), x, None, "sign"),
        (a[t], a[t] + 1, {a[0]: 0}, "come before"),
        (a[t], a[t + 1], {a[0]: 0}, "come before"),
        (a[t], a[n] + 1, {a[0]: 0}, "come before"),
        (a[t], 1 + Sum(a[j], (j, 0, t)), {a[0]: 0}, "come before"),
        (a[t], 1 + Sum(a[t - 1], (t, 0, 9)), {a[0]: 0}, "bound again"),
        (a[2 * t], a[t], {a[0]: 0}, "first argument"),
        (a[t + 1], a[t], {a[0]: a[0] + 1}, "outright"),
        (a[t + 1], a[t], {a[0]: 0, a[2]: 1}, "first values"),
        (a[t + 1], a[t] + Sum(1 / j, (j, 1, oo)), {a[0]: 0}, "limit"),
        (a[t + 1], a[t] + E(X), {a[0]: 0}, "limit"),
        (a[t + 1], a[t] + X, {a[0]: 0}, "not random"),
        (a[t + 1], a[t], [1], "first values"),
    ],
)
def test_what_might_assume_something_is_refused(name, value, start, problem):
    with pytest.raises(InputError, match=problem):
        check(Define("bad", name, value, start=start))


def test_a_name_is_defined_once():
    with pytest.raises(InputError, match="no new name"):
        verdict(given=[DOUBLING, FIBONACCI], shows=x > 0)


def test_reports_tell_a_definition_from_a_citation(tmp_path):
    cited = Citation("cited", source="a book", given=SQUARE, shows=f(x) >= 0)
    lemma = Lemma("lemma", given=[SQUARE, SMALL, DOUBLING], shows=f(y) + a[0] >= 1, by=cited(x=y))
    report = check(SQUARE, SMALL, DOUBLING, lemma, jobs=1)
    assert (report["square"].verdict, report["square"].kind) == ("definition", "definition")
    assert (report["lemma"].verdict, report["lemma"].rests_on) == ("cited", ("cited",))
    assert "where a[t + 1] = 2*a[t]" in str(lemma)
    export(SQUARE, SMALL, DOUBLING, lemma, output=tmp_path / "notes.tex", jobs=1)
    assert ":= x^{2}" in (tmp_path / "notes.tex").read_text("utf-8")


def test_a_bound_with_a_defined_name():
    assert Lemma("lemma", given=[QUARTIC, y > 1], shows=g(y) >= X).bound.evaluate(y=2) == 16
