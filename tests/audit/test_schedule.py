"""What a rerun is spared, what it must do again, and what a document's budget cuts."""

import os
import signal
import time
from functools import wraps
from pathlib import Path

import pytest

from derivations import InputError, check
from derivations.audit import cache, certificates, readings
from derivations.audit.cache import DAY, Cache
from derivations.audit.encoding import decode, encode
from derivations.audit.fingerprints import fingerprint
from derivations.audit.results import Step, Verdict
from derivations.audit.tasks import Outcome
from derivations.kernel.claims import Claim
from derivations.readers.text import Reader
from derivations.search.prover import Stuck

PAPER = r"""
Let $x > 0$. Then
\[ \log x \le x - 1. \]
Also
\[ (x + 1)^2 = x^2 + 3x + 1. \]
Let $f$ be the loss. Then
\[ f(x) \le f(2x + 1). \]
"""
VERDICTS = ["proved", "refuted", "needs-fact"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DERIVATIONS_CACHE", str(tmp_path / "cache"))
    Path("paper.tex").write_text(PAPER)
    return tmp_path / "cache"


def steps(**options):
    return [step for result in check("paper.tex", jobs=1, **options).results for step in result.steps]


def verdicts(**options):
    return [step.verdict for step in steps(**options)]


def replaced(monkeypatch, module, name, function):
    """Under the same name, by which it is sent to a worker."""
    monkeypatch.setattr(module, name, wraps(getattr(module, name))(function))


def logged(monkeypatch, module, name):
    """The calls, from whichever process."""
    function, log = getattr(module, name), Path(f"{name}.log")
    log.write_text("")

    def spy(*arguments):
        with log.open("a") as file:
            print(name, file=file)
        return function(*arguments)

    replaced(monkeypatch, module, name, spy)
    return lambda: len(log.read_text().split())


def test_a_rerun_searches_for_nothing_and_confirms_each_verdict(monkeypatch):
    first = steps()
    searches = [logged(monkeypatch, certificates, name) for name in ("prove", "decide")]
    examined = logged(monkeypatch, readings, "examine")
    again = steps()
    assert [step.verdict for step in first] == VERDICTS
    assert [(s.verdict, s.reason, s.claim, s.given, s.suggestion) for s in again] == [
        (s.verdict, s.reason, s.claim, s.given, s.suggestion) for s in first
    ]
    assert ([count() for count in searches], examined()) == ([0, 0], 2)


def test_what_is_put_in_above_a_step_does_not_have_it_checked_again(monkeypatch):
    text = "Suppose that $y \\oops \\le ($. Then\n\\[ y \\le 5. \\]\nAlso\n\\[ y^2 \\le 7. \\]"
    Path("paper.tex").write_text(text)
    before = [step.reason for step in steps()]
    Path("paper.tex").write_text("We have\n\\[ 1 < 2. \\]\n\n" + text)
    examined = logged(monkeypatch, readings, "examine")
    after = [step.reason for step in steps()[1:]]
    assert "line 1 " in before[0] and examined() == 1
    assert after == [reason.replace("line 1 ", "line 4 ") for reason in before]


def test_no_verdict_comes_back_without_the_kernel(monkeypatch):
    steps()
    replaced(monkeypatch, readings, "examine", lambda *_: None)
    assert verdicts() == ["open", "open", "needs-fact"]


@pytest.mark.parametrize("forged", ["proved", "holds-if", "refuted", "suspect", "cited"])
def test_a_note_cannot_give_a_verdict(folder, forged):
    steps()
    notes = [path for path in folder.glob("*/*/*") if '"needs-fact"' in path.read_text()]
    for path in notes:
        path.write_text(path.read_text().replace('"needs-fact"', f'"{forged}"'))
    assert notes and verdicts() == VERDICTS


@pytest.mark.parametrize(
    "junk", [("1", "0", "", {}, {"step": 3}, ()), ("1", "0", "", {"step": {"claim": 3}}, {}, ()), ("x",), 7]
)
def test_a_damaged_record_is_passed_over(folder, junk):
    steps()
    for path in folder.glob("*/*/*"):
        if decode(path.read_text()) is not True:
            path.write_text(encode(junk))
    assert verdicts() == VERDICTS


def test_a_failed_search_is_tried_again_with_another_effort_or_version(folder, monkeypatch):
    claim, searches = Reader().claim("x <= 1", []), logged(monkeypatch, certificates, "prove")
    for effort in (0.004, 0.004, 0.005):
        assert certificates.theorem_of(claim, effort, Cache(folder)) is None
    assert searches() == 2
    monkeypatch.setattr(cache, "search_version", lambda: "next")
    certificates.theorem_of(claim, 0.004, Cache(folder))
    assert searches() == 3


def test_a_timeout_is_remembered_but_a_crash_is_not(monkeypatch):
    with monkeypatch.context() as patch:
        replaced(patch, readings, "examine", lambda *_: os._exit(1))
        assert verdicts() == ["open"] * 3
        replaced(patch, readings, "examine", lambda *_: signal.raise_signal(signal.SIGPROF))
        assert verdicts(timeout=50) == ["open"] * 3
    assert {step.reason for step in steps(timeout=50)} == {"stopped at the timeout of 50 s"}
    assert verdicts() == VERDICTS


@pytest.fixture
def searches(monkeypatch):
    """The first step needs a dear search, and the others a cheap one. Returns the efforts, in their order."""

    def examine(task, cache):
        shows = task.readings[0].claim.shows
        certificates.theorem_of(Claim((), shows), 1.0 if "log" in str(shows) else 0.01, cache)
        return Outcome(Step(verdict=Verdict.NEEDS_FACT))

    def prove(claim, hints, effort):
        with open("efforts", "a") as file:
            print(effort, file=file)
        return Stuck(claim.goal())

    replaced(monkeypatch, readings, "examine", examine)
    monkeypatch.setattr(certificates, "prove", prove)
    return lambda: Path("efforts").read_text().split()


def test_what_is_cheap_comes_first(searches):
    assert verdicts() == ["needs-fact"] * 3
    assert searches() == ["0.01", "0.01", "1.0"]


def test_a_first_look_that_overruns_is_taken_up_again_last(searches, monkeypatch):
    def examine(task, cache, examine=readings.examine):
        if "3" in str(task.readings[0].claim.shows) and not os.path.exists("overran"):
            Path("overran").touch()
            signal.raise_signal(signal.SIGPROF)
        return examine(task, cache)

    replaced(monkeypatch, readings, "examine", examine)
    assert verdicts() == ["needs-fact"] * 3
    assert searches() == ["0.01", "1.0", "0.01"]


def test_a_budget_cuts_only_dear_searches_and_a_rerun_stops_at_the_same_place(searches):
    for _ in range(2):
        found = steps(budget=1e-9)
        assert [step.is_cut_short for step in found] == [True, False, False]
    assert found[0].verdict == "open" and "budget" in found[0].reason and found[0].claim is not None
    assert not any(step.is_cut_short for step in steps(budget=1000))
    assert searches() == ["0.01", "0.01", "1.0"]


@pytest.mark.parametrize("budget", [-1, float("nan")])
def test_a_bad_budget_is_refused(budget):
    with pytest.raises(InputError, match="the budget must be"):
        steps(budget=budget)


def test_fingerprints_tell_apart_what_differs():
    x, y = map(Reader().term, "xy")
    values = [
        x,
        y,
        x + y,
        y + x,
        (x, y),
        ((x,), y),
        {x: y},
        {y: x},
        {x, y},
        "x",
        1,
        "1",
        0.1,
        None,
        ("a,b",),
        ("a", "b"),
    ]
    assert len(set(map(fingerprint, values))) == len(values)
    assert fingerprint({x: 1, y: 2}) == fingerprint({y: 2, x: 1})


def aged(folder, key, days):
    entry = Cache(folder).entry(key)
    entry.write("stored")
    os.utime(entry.path, (time.time() - days * DAY,) * 2)
    return entry.path


def test_pruning_takes_what_is_old_and_unused_and_nothing_foreign(folder):
    old, used, new = aged(folder, 1, 40), aged(folder, 2, 40), aged(folder, 3, 5)
    foreign = old.with_name("thesis.json")
    foreign.write_text("mine")
    os.utime(foreign, (0, 0))
    assert Cache(folder).entry(2).read() == "stored"
    steps()
    assert [path.exists() for path in (old, used, new, foreign)] == [False, True, True, True]


def test_pruning_keeps_the_newest_that_fit_and_runs_once_a_day(folder, monkeypatch):
    monkeypatch.setattr(cache, "LARGEST_CACHE", 10_000)
    paths = [aged(folder, days, days) for days in range(4)]
    Cache(folder).prune()
    assert [path.exists() for path in paths] == [True, True, False, False]
    late = aged(folder, 9, 40)
    Cache(folder).prune()
    assert late.exists()
