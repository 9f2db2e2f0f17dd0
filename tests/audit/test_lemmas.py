"""Verdicts through the graph, and lemma files as targets."""

import warnings

import pytest
from sympy import Eq, Function, IndexedBase, Sum, Symbol, exp, log, oo, sqrt, symbols

from derivations import InputError, check
from derivations.lemmas import (
    Citation,
    Definition,
    E,
    ForAll,
    Lemma,
    Let,
    Opaque,
    P,
    Random,
    Space,
    at,
    cases,
    have,
    induct,
    results_of,
    substitute,
)
from derivations.models import Model, Observed, independent

x, y, t = symbols("x y t")
n, i, k = symbols("n i k", integer=True)
X, f, a, tau = Random("X"), Function("f"), IndexedBase("a"), Opaque("tau")


def judged(*results):
    return check(*results).results


def verdicts(result):
    return result.verdict, [step.verdict for step in result.steps]


def test_a_chain_reaches_its_statement():
    lemma = Lemma("log", given=x > 0, shows=log(x) < x)
    lemma.chain(log(x)).le(x - 1, eq=1).lt(x, eq=2)
    (result,) = judged(lemma)
    assert verdicts(result) == ("proved", ["proved", "proved"])
    assert [(step.equation, step.line - result.line) for step in result.steps] == [("1", 1), ("2", 1)]
    assert lemma.equations == ["1", "2"]


def test_true_steps_do_not_prove_another_statement():
    lemma = Lemma("beside", given=x > 0, shows=tau * x > 0)
    lemma.step(log(x) <= x - 1)
    assert verdicts(*judged(lemma)) == ("open", ["proved", "open"])


def test_an_error_spreads_as_a_gap():
    broken = Lemma("broken", given=[x > 0, x < 1], shows=sqrt(x) <= 1)
    wrong = broken.step(sqrt(x) <= x, eq=3, erratum="the root is the larger")
    broken.step(sqrt(x) <= 1, by=wrong)
    heir = Lemma("heir", given=[y > 0, y < 1], shows=sqrt(y) <= 2, by=broken(x=y))
    first, second = report = judged(broken, heir)
    assert verdicts(first) == ("gap", ["refuted", "gap"])
    assert first.steps[1].reason == "follows from (3), which is refuted"
    assert verdicts(second) == ("gap", ["gap"])
    assert second.uses == ("broken",)
    assert not any(result.fails() for result in report)
    assert check(heir).exit_status() == 0
    wrong.erratum = None
    assert check(heir).exit_status() == 1


def test_a_false_statement_is_refuted_and_its_repair_proved():
    theorem = Lemma("theorem-1", given=x > 0, shows=log(x) <= x - 2, erratum="off by one")
    theorem.step(log(x) <= x - 1)
    repair = theorem.corrected(shows=log(x) <= x - 1)
    first, second = judged(theorem, repair)
    assert (first.verdict, first.kind, first.corrected) == ("refuted", "theorem", "theorem-1-corrected")
    assert first.counterexample is not None
    assert second.verdict == "proved"
    assert not first.fails()
    with pytest.warns(UserWarning, match="theorem-1 is refuted; use theorem-1-corrected"):
        theorem.bound.evaluate(x=5)
    with warnings.catch_warnings(action="error"):
        assert repair.bound.evaluate(x=5) == 4


def test_a_refuted_step_gets_its_suggestion_whatever_it_leans_on():
    lemma = Lemma("sum", shows=(x + y) ** 2 <= x**2 + y**2)
    lemma.step(x + 1 <= x, by=lemma.step(x**2 >= 0))
    assert judged(lemma)[0].steps[1].suggestion == "x + 1 >= x holds (proved)"
    (cited,) = judged(Citation("false", source="A book", shows=x + 1 <= x))
    assert cited.verdict == "refuted"


def test_a_lemma_prints_what_it_says():
    lemma = Lemma("named", title="Squares", given=(h for h in [x > 0]), shows=[Let("g", t**2, of=t)(y) > -x, x > -1])
    assert str(lemma).splitlines() == [
        "named: Squares",
        "  given x > 0",
        "  shows g(y) > -x",
        "  shows x > -1",
        "  where g(t) = t**2",
    ]


def test_an_expectation_between_two_others_exists():
    Y = Random("Y")
    assert judged(Lemma("between", given=[X >= 0, X <= Y + 1, E(Y) <= 1], shows=E(X) < oo))[0].verdict == "proved"


def test_an_erratum_that_is_not_confirmed_fails():
    assert judged(Lemma("fine", shows=x**2 >= 0, erratum="said to be false"))[0].fails()


def test_a_result_that_leans_on_an_open_one_is_open():
    unknown = Lemma("unknown", shows=tau >= 1)
    heir = Lemma("heir", shows=tau >= 0, by=unknown)
    assert verdicts(*judged(heir)) == ("open", ["open"])


def test_citations_are_counted_transitively():
    source = Citation("source", source="A book", given=t > 0, shows=tau * t >= t)
    restated = Lemma("restated", given=x > 1, shows=tau * (x - 1) >= x - 1, by=source(t=x - 1))
    further = Lemma("further", shows=tau >= 0)
    further.step(tau >= 1, by=restated(x=2))
    results = judged(source, restated, further)
    assert [(r.verdict, r.rests_on) for r in results] == [
        ("cited", ()),
        ("cited", ("source",)),
        ("proved", ("source",)),
    ]


def test_the_hypotheses_of_a_citation_are_obligations():
    source = Citation("source", source="A book", given=t > 0, shows=tau * t >= t)
    (result,) = judged(Lemma("careless", shows=tau * x >= x, by=source(t=x)))
    assert (result.verdict, repr(result.steps[0].stuck)) == ("open", "x > 0")
    assert "a hypothesis of source" in result.steps[0].reason


def test_a_false_citation_is_refuted_by_a_point_or_a_model():
    coin = Model(X=Observed(independent(["1/2", "1/2"]), [0, 1], time=0))
    by_point = Citation("point", source="A book", shows=exp(x) >= 2 * x + 1)
    by_model = Citation("model", source="A book", shows=E(X**2) <= E(X) ** 2, model=coin)
    first, second = judged(by_point, by_model)
    assert (first.verdict, second.verdict) == ("refuted", "refuted")
    assert second.model is not None


def test_small_models_are_searched_for_what_stays_open():
    (result,) = judged(Lemma("markov-without-a-sign", given=E(X) <= 1, shows=2 * P(X >= 2) <= 1))
    assert result.verdict == "refuted"
    assert result.model is not None


@pytest.mark.parametrize(
    "given",
    [[x > 1, log(x) < 0], [f(x) > 1, f(x) < 0], [ForAll(t, f(t) > 1), f(x) < 0], [P(X > 0) > 1], [X > 1, X < 0]],
)
def test_contradictory_hypotheses_are_vacuous(given):
    assert judged(Lemma("empty", given=given, shows=tau > 0))[0].verdict == "vacuous"


def test_a_tail_bound_at_every_threshold_is_vacuous():
    lemma = Lemma("tail", given=ForAll(t, P(t <= X) <= exp(-(t**2) / 2)), shows=P(X >= -10) <= exp(-50))
    assert judged(lemma)[0].verdict == "vacuous"


def test_a_citation_is_tried_on_small_models():
    markov = Citation("markov", source="A book", given=[t > 0, E(X) < oo], shows=P(t <= X) <= E(X) / t)
    heir = Lemma("heir", given=[X >= 0, E(X) <= 1], shows=P(X >= 2) <= E(X) / 2, by=markov(t=2))
    assert [result.verdict for result in judged(markov, heir)] == ["refuted", "gap"]


@pytest.mark.parametrize("is_general", [False, True])
def test_citations_that_contradict_each_other_prove_nothing(is_general):
    q = Opaque("q")(t) if is_general else tau
    above, below = Citation("above", source="A book", shows=q > 1), Citation("below", source="Another", shows=q < 0)
    at_0 = {t: 0} if is_general else {}
    one = Lemma("one", shows=q.subs(at_0) > 0, by=above(at_0))
    both = Lemma("both", shows=tau * x > 7, by=[one, below(at_0)])
    heir = Lemma("heir", shows=tau * x > 6, by=both)
    report = check(above, below, one, both, heir)
    assert [result.verdict for result in report.results] == ["cited", "cited", "cited", "vacuous", "vacuous"]
    assert report.exit_status() == 1


def test_an_impossible_case_does_not_make_a_lemma_vacuous():
    lemma = Lemma("cases", given=x > 1, shows=x**2 > 1)
    lemma.step(x**2 > 1, given=x < 0)
    lemma.step(x**2 > 1, given=x >= 0)
    assert verdicts(*judged(lemma)) == ("proved", ["vacuous", "proved"])


def test_an_assumption_is_a_hypothesis_and_a_definition():
    assumption = Definition("assumption-1", states=[x > 1])
    first, second = judged(assumption, Lemma("positive", given=assumption, shows=log(x) > 0))
    assert (first.verdict, first.kind, second.verdict, second.uses) == (
        "definition",
        "assumption",
        "proved",
        ("assumption-1",),
    )


def test_a_name_is_shown_and_its_expression_checked():
    g = Let("g", t**2 + x, of=t)
    (result,) = judged(Lemma("named", shows=g(y) >= x))
    assert (result.verdict, repr(result.statement), repr(result.definitions)) == (
        "proved",
        "g(y) >= x",
        "((g(t), t**2 + x),)",
    )


def test_a_choice_must_exist_and_is_not_refuted_as_a_free_variable():
    lemma = Lemma("choice", given=x > 0, shows=x + 1 > 0)
    lemma.choose(k, [k <= x, x < k + 1])
    lemma.step(k >= 0)
    lemma.choose(y, y**2 < -x)
    exists, unjustified, impossible = (step.verdict for step in judged(lemma)[0].steps[:3])
    assert (exists, unjustified) == ("proved", "open")
    assert impossible in ("open", "refuted")


def test_functions_and_sets_are_instantiated():
    s, r = Space("set").elements("s r")
    general = Lemma("general", given=ForAll(s, f(s) >= 0), shows=f(r) + 1 > 0)
    special = Lemma("special", shows=y**2 + 1 > 0, by=general({f(x): x**2, r: y}))
    assert judged(special)[0].verdict == "proved"


@pytest.mark.parametrize(
    ("given", "shows", "hint"),
    [
        ([n >= 0], Eq(Sum(2 * i - 1, (i, 1, n)), n**2), induct(n)),
        ([], abs(x) + x >= 0, cases(x > 0)),
        ([x > 0], log(x) < x, have(log(x) <= x - 1)),
        ([], exp(f(x) * y) > f(x) * y, substitute(t, f(x) * y)),
        ([ForAll(t, y <= t**2)], y <= 0, at(0)),
    ],
)
def test_hints(given, shows, hint):
    assert judged(Lemma("hinted", given=given, shows=shows, by=hint))[0].verdict == "proved"


def test_a_false_hint_proves_nothing():
    assert judged(Lemma("hinted", shows=tau > 0, by=have(tau > 1)))[0].verdict == "open"


def test_a_bound_has_the_numeric_hypotheses_on_its_inputs():
    lemma = Lemma("tail", given=[t > 0, y > 0, E(X) <= 1, Eq(x, 2 * t)], shows=P(t <= X) <= exp(-x))
    assert (lemma.bound.inputs, repr(lemma.bound.given)) == (("t",), "(t > 0,)")
    assert Lemma("none", shows=E(X) <= E(X**2)).bound is None


def cycle():
    first, second = Lemma("first", shows=tau > 0), Lemma("second", shows=tau > 0)
    first.qed(by=second)
    second.qed(by=first)
    return first


def foreign_step():
    step = Lemma("other", shows=x > 0).step(x > 0)
    return Lemma("borrower", shows=x > 0, by=step)


def zigzag():
    lemma = Lemma("zigzag", shows=x <= y)
    lemma.chain(x).le(t).ge(y)
    return lemma


def moved_hypothesis():
    lemma = Lemma("moved", given=x > 0, shows=x > -1)
    lemma.qed(by=lemma.step(x > 0)(x=-1))
    return lemma


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (cycle, "a cycle: first uses second uses first|a cycle: second uses first uses second"),
        (foreign_step, "only earlier steps of its own lemma"),
        (zigzag, "in one direction"),
        (moved_hypothesis, "does not hold for every x"),
        (lambda: Lemma("a", shows=x > 0, by=Lemma("b", shows=t > 0)(tt=x)), "did you mean 't'"),
        (lambda: Lemma("a", shows=x > 0, by=Lemma("b", shows=tau > 0)(tau=x)), "tau is opaque"),
        (lambda: Lemma("a", shows=x > 0, by=Lemma("b", shows=a[1] > 0)(a=x)), "takes arguments"),
        (lambda: Lemma("a", shows=x > 0, by=x > 1), "try have"),
        (lambda: Lemma("a", shows=x > 0, by=induct), r"write induct\(…\)"),
        (lambda: Lemma("a", shows=x > 0, by=induct(x)), "integer=True, not x"),
        (lambda: Lemma("a", shows=x > 0, by=cases(x)), "expected a relation"),
        (lambda: Lemma("a", shows=x > 0, by=substitute(x + 1, t)), "takes a new symbol"),
        (lambda: Lemma("a", shows=x > 0, givens=[x > 1]), "no option 'givens' .did you mean 'given'"),
        (lambda: Definition("a", shows=x > 0), "it takes states, title"),
        (lambda: Lemma("a", shows=x > 0, title=3), "'title' takes a text"),
        (lambda: Lemma("a", shows=x > 0).chain(x).ge(0, erratum=True), "'erratum' takes a text"),
        (lambda: Citation("a", shows=x > 0, source=None), "'source' takes a text"),
        (lambda: Lemma("a", shows=x > 0, model={"x": 1}), "expected a Model"),
        (lambda: Lemma("a", shows=f(x) > 0, model=Model(f=lambda x: x)), "a model's values are numbers"),
        (lambda: Lemma("a", shows=x + 1), "expected a relation"),
        (lambda: Lemma("a", shows=Symbol("p", positive=True) > 0), "already reduced"),
    ],
)
def test_bad_input_has_its_place(make, message):
    with pytest.raises(InputError, match=message) as raised:
        check(make())
    assert raised.value.file == __file__


HEAD = "from sympy import *\nfrom derivations.lemmas import *\nx = Symbol('x')\n"


def test_every_result_of_a_file_is_checked(tmp_path, capsys):
    path = tmp_path / "paper.py"
    path.write_text(HEAD + "print('noise')\nL = Lemma('a', shows=x**2 >= 0)\nL = Lemma('b', shows=x**2 > 0)\n")
    report = check(path)
    assert [(r.id, r.verdict, r.source, r.line) for r in report.results] == [
        ("a", "proved", str(path), 5),
        ("b", "refuted", str(path), 6),
    ]
    assert (report.exit_status(), capsys.readouterr().out) == (1, "")


@pytest.mark.parametrize(
    ("text", "message", "line"),
    [
        ("Lemma('a', shows=y > 0)", "NameError", 4),
        ("Lemma('a', given=[0 < x < 1], shows=x > 0)", "cannot chain", 4),
        ("Lemma('a', shows=x > 0", "never closed", 4),
        ("Lemma('a', shows=x > 0.5)", r"Rational\(1, 2\)", 4),
        ("Lemma('a', shows=x > 0)\nLemma('a', shows=x > 1)", "two results have the id 'a'", 5),
        ("raise SystemExit(0)", "exits before", 4),
        ("", "makes no Lemma", None),
    ],
)
def test_a_broken_file_gets_one_message(tmp_path, text, message, line):
    path = tmp_path / "paper.py"
    path.write_text(HEAD + text)
    with pytest.raises(InputError, match=message) as raised:
        check(path)
    assert (raised.value.file, raised.value.line) == (str(path), line)


def test_one_result_of_a_collection():
    from proofs_checked import classical

    assert [(r.source, r.id) for r in judged("classical:chebyshev")] == [("classical", "chebyshev")]
    assert classical.chebyshev in results_of(classical)
    with pytest.raises(InputError, match="did you mean 'chebyshev'"):
        check("classical:chebychev")
