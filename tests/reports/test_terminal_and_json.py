import io
import json
from dataclasses import replace
from itertools import product

import pytest

from derivations import export
from derivations.audit.results import Counterexample, Result, Step, Verdict, verdict_of_proof, worst
from derivations.kernel.terms import num
from derivations.readers.text import Reader
from derivations.reports import progress
from derivations.reports.diagnostics import Diagnoser
from derivations.reports.json_report import write_json
from derivations.reports.report import Report
from derivations.reports.terminal import Terminal
from derivations.theory.statements import Severity

read = Reader().relation
FALSE = read("x + a[1] <= x**2")
POINT = Counterexample({"x": num(1, 2), "a": {1: num(0)}}, fails=FALSE, sides=("1/2", "1/4"))
REFUTED = Step(
    verdict=Verdict.REFUTED,
    claim=FALSE,
    given=(read("x > 0"),),
    reason="false at a point",
    equation="7",
    file="paper.py",
    line=12,
    counterexample=POINT,
    suggestion="assume x >= 1",
    erratum="The square is smaller.",
    severity=Severity.FALSE,
)
PROVED = Step(verdict=Verdict.PROVED, claim=read("x <= x + 1"), equation="6")
OPEN = Step(verdict=Verdict.OPEN, claim=read("0 < y < 1"), reason="no proof", stuck=read("y < 1"), by="convexity")
THEOREM = Result(
    id="theorem-1",
    source="paper",
    verdict=Verdict.REFUTED,
    kind="theorem",
    title="Squares grow",
    statement=FALSE,
    given=REFUTED.given,
    steps=(PROVED, replace(PROVED, equation=None), REFUTED, OPEN),
    counterexample=POINT,
    model={"P": [["1/2", "1/2"], ["1", "0"]]},
    erratum="Fails below 1.",
    severity=Severity.EDGE_CASE,
    corrected="theorem-1-corrected",
    uses=("lemma-2",),
    rests_on=("coupling",),
    seconds=0.25,
)


class Screen(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def ordinary_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)


def shown(*results, kind=io.StringIO, verbose=False, strict=False):
    file = kind()
    terminal = Terminal(file, verbose, strict)
    for result in results:
        terminal.add(result)
    terminal.finish()
    return file.getvalue()


def as_json(*results):
    file = io.StringIO()
    write_json(results, file)
    return json.loads(file.getvalue())


def test_the_json_format_is_pinned():
    witness = {
        "counterexample": {"x": "1/2", "a": {"1": "0"}},
        "violation": {"relation": "x + a[1] <= x**2", "left": "1/2", "right": "1/4", "undefined": None},
    }
    step = {
        "claim": "x + a[1] <= x**2",
        "given": ["x > 0"],
        "provided": [],
        "equation": "7",
        "file": "paper.py",
        "line": 12,
        "column": None,
        "verdict": "refuted",
        "reason": "false at a point",
        "by": "",
        "conventions": [],
        **witness,
        "model": None,
        "suggestion": "assume x >= 1",
        "stuck": None,
        "erratum": "The square is smaller.",
        "severity": "false",
        "uses": [],
    }
    result = {
        "id": "theorem-1",
        "source": "paper",
        "verdict": "refuted",
        "kind": "theorem",
        "title": "Squares grow",
        "statement": "x + a[1] <= x**2",
        "given": ["x > 0"],
        "reason": "",
        **witness,
        "model": {"P": [["1/2", "1/2"], ["1", "0"]]},
        "erratum": "Fails below 1. The square is smaller.",
        "severity": "edge-case",
        "corrected": "theorem-1-corrected",
        "citation": None,
        "uses": ["lemma-2"],
        "rests_on": ["coupling"],
        "file": None,
        "line": None,
        "seconds": 0.25,
        "steps": [step],
    }
    assert as_json(replace(THEOREM, steps=(REFUTED,))) == {"format": 1, "results": [result]}


@pytest.mark.parametrize("count", [0, 1, 3])
def test_any_number_of_results_is_valid_json(count):
    assert len(as_json(*[THEOREM] * count)["results"]) == count


def test_a_referee_sees_the_numbers_the_counterexample_and_both_sides():
    elsewhere = replace(POINT, values={**POINT.values, "y": num(0)})
    assert shown(replace(THEOREM, counterexample=elsewhere)).splitlines() == [
        "note: theorem-1 is false [erratum: edge-case]",
        "  claim: x + a[1] <= x**2",
        "  given: x > 0",
        "  model: P = [[1/2, 1/2], [1, 0]]",
        "  counterexample: x = 1/2, a[1] = 0, y = 0",
        "  left: x + a[1] = 1/2",
        "  right: x**2 = 1/4",
        "  erratum: Fails below 1.",
        "  repair: see theorem-1-corrected",
        "",
        "paper.py:12:1: note: step (7) of theorem-1 is false [erratum: false]",
        "  claim: x + a[1] <= x**2",
        "  given: x > 0",
        "  counterexample: x = 1/2, a[1] = 0",
        "  left: x + a[1] = 1/2",
        "  right: x**2 = 1/4",
        "  erratum: The square is smaller.",
        "  repair: assume x >= 1",
        "",
        "note: a step of theorem-1 is not decided: no proof [open]",
        "  claim: 0 < y < 1",
        "  stuck at: y < 1",
        "",
        "Recorded errata in 1 result: 1 edge-case.",
        "1 result: 1 refuted",
        "4 steps: 1 refuted, 2 proved, 1 not decided",
        "Not checked: 1 of 4 steps. An error there would not have been found.",
    ]


def listed(*results):
    """What -v adds."""
    return shown(*results, verbose=True).partition("\npaper\n")[2]


def test_every_step_is_listed_on_request():
    assert "x <= x + 1" not in shown(THEOREM)
    assert listed(THEOREM).splitlines()[:-5] == [
        "refuted     theorem-1  Squares grow",
        "            states: x + a[1] <= x**2",
        "            given: x > 0",
        "            erratum (edge-case): Fails below 1.",
        "            corrected as: theorem-1-corrected",
        "            uses: lemma-2",
        "            rests on: coupling",
        "    proved      (6)  x <= x + 1",
        "    proved      x <= x + 1",
        "    refuted     paper.py:12  (7)  x + a[1] <= x**2",
        "                given: x > 0",
        "                counterexample: x = 1/2, a[1] = 0",
        "                left: x + a[1] = 1/2",
        "                right: x**2 = 1/4",
        "                suggestion: assume x >= 1",
        "                erratum (false): The square is smaller.",
        "    open        0 < y < 1",
        "                by: convexity",
        "                reason: no proof",
        "                stuck at: y < 1",
    ]


@pytest.mark.parametrize("text", [shown, listed])
def test_a_statement_that_is_its_own_step_is_shown_once(text):
    report = text(replace(THEOREM, steps=(replace(REFUTED, erratum=THEOREM.erratum),)))
    assert [report.count(part) for part in (str(FALSE), "Fails below", "counterexample:", "paper.py:12")] == [1] * 4


def test_a_model_is_cut_short_and_keeps_to_the_names_that_are_used():
    step = replace(REFUTED, model={"x": "1/2", "y": list(range(10_000)), "unused": 1})
    lines = [
        line.strip() for line in listed(replace(THEOREM, steps=(step, step, OPEN))).splitlines() if "model" in line
    ]
    assert lines[0].startswith("model: y = [0, 1, 2, ") and len(lines[0]) < 250
    assert lines[1:] == ["model: as above"]


def test_many_errata_get_two_lines_each_from_the_gravest_down_and_a_new_finding_comes_first():
    graded = [replace(THEOREM, id=grade.value, severity=grade, steps=()) for grade in reversed(Severity)]
    new = replace(THEOREM, id="new", erratum=None, severity=None, steps=())
    first, rest = shown(*graded, new).split("\n\n", 1)
    assert first.startswith("error: new is false [refuted]") and "counterexample: x = 1/2" in first
    assert rest.splitlines()[:8:2] == [f"note: {grade} is false [erratum: {grade}]" for grade in Severity]
    assert rest.splitlines()[1] == "  Fails below 1. See theorem-1-corrected."
    assert "1 finding.\nRecorded errata in 4 results: 1 false, 1 constant, 1 edge-case, 1 misprint." in rest


def test_an_erratum_that_no_longer_holds_is_pointed_out():
    text = shown(replace(THEOREM, steps=(replace(PROVED, erratum="Was wrong."),)))
    assert text.startswith("error: step (6) of theorem-1 is recorded as false, but is proved [erratum-not-confirmed]")
    assert "erratum: Was wrong." in text and "1 finding." in text


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("column", [None, 1], ids=["lemma", "document"])
def test_whatever_fails_the_run_has_a_diagnostic(column, strict):
    diagnose = Diagnoser(strict)
    verdicts = [verdict for verdict in Verdict if verdict != Verdict.DEFINITION]
    for whole, first, second in product(verdicts, repeat=3):
        steps = (replace(PROVED, verdict=first, column=column), replace(OPEN, verdict=second))
        result = Result(id="lemma-1", source="paper", kind="lemma", verdict=whole, statement=FALSE, steps=steps)
        if worst([whole, verdict_of_proof(steps)]) == whole and result.fails(strict):
            assert any(found.level != "note" for found in diagnose(result)), (whole, first, second)


def test_an_empty_report_says_so():
    assert shown() == "Nothing was checked.\n"


def display(*steps):
    return Result(id="line-1", source="paper.tex", kind="display", verdict=worst(s.verdict for s in steps), steps=steps)


@pytest.mark.parametrize(
    ("last", "notice"),
    [
        (OPEN, "Nothing was decided."),
        (
            Step(verdict=Verdict.UNREAD, reason="no proofs.tex", file="paper.tex", line=9, is_missing_file=True),
            "An included file is missing, at paper.tex:9: no proofs.tex",
        ),
    ],
)
def test_what_fails_the_whole_run_is_said_first(last, notice):
    results = display(PROVED if last.is_missing_file else OPEN), replace(display(last), id="line-9")
    assert shown(*results).splitlines()[0] == notice
    assert as_json(*results)["notices"] == [notice]
    assert Report(results).exit_status() == 1
    assert all(notice in export(Report(results), format=format) for format in ("latex", "html"))


def test_every_report_shows_premises_and_the_evidence_for_a_slip():
    holds = replace(PROVED, verdict=Verdict.HOLDS_IF, provided=("n is a positive integer", "its sums exist"))
    slip = replace(REFUTED, verdict=Verdict.SUSPECT, reason="one sign mends it", suggestion="swap it", erratum=None)
    report = Report((display(holds, slip),))
    for text in (shown(*report.results, verbose=True), export(report, format="latex"), export(report, format="html")):
        assert all(part in text for part in ("holds-if", *holds.provided, "suspect", slip.reason, slip.suggestion))
    assert as_json(*report.results)["results"][0]["steps"][0]["provided"] == list(holds.provided)


def test_colour_is_for_terminals_that_want_it(monkeypatch):
    assert "\x1b[" in shown(THEOREM, kind=Screen)
    assert "\x1b" not in shown(THEOREM)
    monkeypatch.setenv("NO_COLOR", "1")
    assert shown(THEOREM, kind=Screen) == shown(THEOREM)


def test_a_users_text_stays_text():
    text = "[bold]:smile:[/oops]\x1b[2J\u202e\nproved"
    step = Step(verdict=Verdict.UNREAD, text=text, reason=text, equation=text, file=text, by=text)
    report = shown(Result(id=text, source=text, title=text + "!", verdict=Verdict.UNREAD, steps=(step,)), verbose=True)
    assert report.count(r"[bold]:smile:[/oops]\x1b[2J\u202e proved") >= 12
    assert "\x1b" not in report


def test_progress_is_drawn_on_a_terminal_alone_and_then_wiped(monkeypatch):
    monkeypatch.setattr(progress, "QUIET_START", 0)
    screen, pipe = Screen(), io.StringIO()
    for file in (screen, pipe):
        line = progress.ProgressLine(file)
        line.update(5, 10)
        line.clear()
    drawn, wiped, _ = screen.getvalue().split("\r")
    assert drawn.startswith("[##########----------] 5 of 10 checks")
    assert wiped == " " * len(drawn)
    assert pipe.getvalue() == ""


def test_many_hypotheses_take_several_lines():
    given = tuple(read(f"x_{k} + y_{k} <= {k}") for k in range(30))
    lines = [line.strip() for line in shown(replace(THEOREM, given=given, steps=())).splitlines() if "given: " in line]
    assert max(map(len, lines)) < 120
    assert ", ".join(line.removeprefix("given: ") for line in lines) == ", ".join(map(str, given))
