"""Verdicts through the graph of a document, whose steps discover what they lean on."""

import pickle

import pytest

from derivations.audit import tasks
from derivations.audit.graph import judge
from derivations.audit.results import Counterexample, Step, Verdict
from derivations.audit.runner import Runner
from derivations.audit.tasks import Outcome
from derivations.kernel.terms import ONE
from derivations.lemmas import results_of
from derivations.lemmas.theories import theory_of
from derivations.theory import statements
from derivations.theory.statements import DISPLAY, Statement, Theory

POINT = Counterexample({"x": ONE})


def as_told(task, cache):
    return task


@pytest.fixture(autouse=True)
def an_outcome_is_its_own_task(monkeypatch):
    monkeypatch.setitem(tasks.EXAMINERS, Outcome, f"{__name__}:as_told")


def found(verdict, premise="p"):
    verdict = Verdict(verdict)
    provided = (premise,) if verdict == "holds-if" else ()
    return Step(verdict=verdict, provided=provided, counterexample=POINT if verdict.alarm else None)


def displays(*steps):
    """Each step is a display of its own, on the lines 1, 2, …."""
    made = (statements.Step(id=k, line=k, text=f"s{k}", **step) for k, step in enumerate(steps, 1))
    theory = Theory(tuple(Statement(id=f"line-{s.id}", source="a.tex", kind=DISPLAY, steps=(s,)) for s in made))
    with Runner(jobs=1, cache=False) as runner:
        return list(judge(theory, runner))


@pytest.mark.parametrize(
    ("earlier", "own", "helped", "verdict", "provided"),
    [
        ("proved cited", "open", "proved", "proved", ()),
        ("proved", "open", "holds-if", "holds-if", ("q",)),
        ("holds-if proved", "open", "holds-if", "holds-if", ("q", "p")),
        ("open", "open", "proved", "holds-if", ("the step on line 1: s1",)),
        ("holds-if needs-fact", "refuted", "proved", "holds-if", ("p", "the step on line 2: s2")),
        ("refuted", "open", "proved", "gap", ()),
        ("suspect open", "open", "holds-if", "gap", ()),
        ("gap", "suspect", "proved", "gap", ()),
        ("vacuous", "open", "proved", "gap", ()),
        # An alarm stands only if all that speaks for the step is itself at fault.
        ("refuted gap", "refuted", "proved", "refuted", ()),
        ("refuted open", "refuted", "proved", "gap", ()),
        ("proved", "refuted", "proved", "proved", ()),
        ("suspect", "suspect", "needs-fact", "suspect", ()),
        ("refuted open", "refuted", "needs-fact", "needs-fact", ()),
        # Help is taken only where it helps.
        ("refuted", "holds-if", "proved", "holds-if", ("p",)),
        ("proved", "holds-if", "proved", "proved", ()),
        ("open", "open", "suspect", "suspect", ()),
    ],
)
def test_what_a_step_leans_on_decides_its_verdict(earlier, own, helped, verdict, provided):
    before = [{"task": Outcome(found(name))} for name in earlier.split()]
    last = Outcome(found(own), found(helped, "q"), tuple(range(1, len(before) + 1)))
    result = displays(*before, {"task": last})[-1]
    assert (result.verdict, result.steps[0].verdict, result.steps[0].provided) == (verdict, verdict, provided)
    assert result.counterexample == (POINT if verdict == "refuted" else None)


@pytest.mark.parametrize(
    ("own", "verdict"), [("proved", "proved"), ("refuted", "refuted"), ("suspect", "cited"), ("holds-if", "cited")]
)
def test_a_cited_step_is_trusted_unless_it_is_decided(own, verdict):
    (result,) = displays({"task": Outcome(found(own)), "citation": "A book"})
    assert (result.verdict, result.steps[0].provided) == (verdict, ())


def test_a_step_with_no_task_is_unread():
    (result,) = displays({"problem": "no such file", "is_missing_file": True})
    assert [(s.verdict, s.reason, s.text, s.is_missing_file) for s in result.steps] == [
        ("unread", "no such file", "s1", True)
    ]


def test_a_theory_of_lemmas_is_data_without_sympy():
    from proofs_checked import classical

    theory = theory_of(results_of(classical), {})
    pickled = pickle.dumps(theory)
    assert b"sympy" not in pickled
    assert [s.shows for s in pickle.loads(pickled).statements] == [s.shows for s in theory.statements]
