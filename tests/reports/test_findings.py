"""A document's findings, in each form that `check` writes."""

import json
import os
import pty
import re
import select
import signal
import subprocess
import sys
import zipfile
from functools import partial
from pathlib import Path

import pytest

from derivations import InputError, Lemma, check
from derivations.cli import main
from derivations.reports.quotes import as_typed
from derivations.reports.repairs import in_latex

MANUAL = Path(__file__).parents[2] / "docs" / "commands.md"
PAPER = r"""Let $\delta > 0$. Then
\begin{align*}
	(\delta + 1)^2 - 1 &= \delta^2 + 3\delta \\
  &\ge \delta^2.
\end{align*}
Let $f$ be the loss. Then
\[ f(\delta) \le f(2\delta + 1). \]
"""
MENDED = PAPER.replace("3", "2")


@pytest.fixture(autouse=True)
def paper(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("paper.tex").write_text(PAPER)


@pytest.fixture
def run(capfd):
    return lambda *arguments: (main(["check", *arguments, "--jobs", "1"]), capfd.readouterr().out)


def test_a_finding_has_its_place_the_source_the_evidence_and_the_repair(run):
    status, output = run("paper.tex")
    lines = output.splitlines()
    assert (status, lines[:4]) == (
        1,
        [
            "paper.tex:3:22: error: this equation is false [refuted]",
            r"    3 |  (\delta + 1)^2 - 1 &= \delta^2 + 3\delta \\",
            r"      |                      ^          ~~~~~~~~~",
            r"  step: (\delta+1)^2-1 = \delta^2+3\delta",
        ],
    )
    assert lines[4].startswith(r"  counterexample: \delta = ") and lines[5].startswith("  there: the left side is ")
    assert lines[6:9] == [r"  repair: write `+ 2\delta` for `+ 3\delta`", "", "1 finding."]
    assert lines[9] == "3 steps: 1 refuted, 1 proved, 1 not decided"
    assert len(lines) < 16 and "**" not in output


def test_a_repair_that_is_no_edit_is_in_latex_too():
    assert in_latex("delta**2 <= 2*x holds if also x >= 1 (proved)") == r"`\delta^{2} \le 2 x` holds if also `x \ge 1`"
    assert in_latex("it holds if also x > 0 and y > 0 (proved)") == "it holds if also `x > 0` and `y > 0`"


def test_no_finding_does_not_read_as_correct(run):
    Path("paper.tex").write_text(MENDED)
    status, output = run("paper.tex")
    assert (status, output.splitlines()[0]) == (0, "No finding in the steps that were checked.")
    assert "Not checked: 1 of 3 steps." in output and re.search(r"reasons.*\n +1  \w", output)
    assert "paper.tex:7:14" not in output and "paper.tex:7:14" in run("paper.tex", "-v")[1]
    status, output = run("paper.tex", "--strict")
    assert status == 1 and output.startswith("paper.tex:7:14: warning: this inequality is not decided")


def test_a_step_that_two_lemmas_share_is_a_finding_in_each():
    from sympy import Symbol

    lemmas = [Lemma(name, shows=Symbol("x") ** 2 >= 0) for name in "ab"]
    for lemma in lemmas:
        lemma.step(Symbol("x") > 0)
    assert re.findall(r"error: a step of (\w) is false", str(check(*lemmas, jobs=1))) == ["a", "b"]


def test_the_source_line_comes_from_an_archive_or_a_notebook_too(run):
    with zipfile.ZipFile("paper.zip", "w") as archive:
        archive.writestr("main.tex", PAPER)
    cell = {"cell_type": "markdown", "source": ["So\n", r"$$2 \cdot 3 = 5$$"]}
    Path("notes.ipynb").write_text(json.dumps({"cells": [cell]}, indent=1))
    assert r"    3 |  (\delta + 1)^2 - 1 &=" in run("paper.zip")[1]
    assert " | $$2 \\cdot 3 = 5$$\n      |             ^" in run("notes.ipynb")[1]


def test_a_long_line_is_shown_around_its_mark_which_wide_characters_do_not_move(run):
    Path("paper.tex").write_text("word " * 200 + "漢字\x1b So \\[ 2 + 2 = 5. \\] " + "More " * 200)
    _, source, marks, *_ = run("paper.tex")[1].splitlines()
    assert len(source) < 130 and "\x1b" not in source
    assert marks.index("^") == source.index("=") + 2


@pytest.mark.parametrize(
    ("name", "source", "typed"),
    [
        ("x(5)", "x_t = 1", "x_5"),
        ("f(5)", "f(t) = 1", "f(5)"),
        ("alpha[12]", "", r"\alpha_{12}"),
        ("mu_hat", "", r"\hat{\mu}"),
        ("x_star", "", "x^*"),
        ("nabla f(x(3))", "f(x_s)", r"\nabla f(x_3)"),
        ("2*sqrt(3)/10**12", "", r"2 \cdot \sqrt{3}/10^{12}"),
    ],
)
def test_names_and_values_are_given_in_latex(name, source, typed):
    assert as_typed(name, source) == typed


def test_the_fix_in_sarif_mends_the_paper(run):
    Path("paper.tex").rename("my paper.tex")
    status, output = run("my paper.tex", "--format", "sarif")
    (log,) = json.loads(output)["runs"]
    (result,) = log["results"]
    assert (status, result["level"], log["tool"]["driver"]["rules"][result["ruleIndex"]]["id"]) == (
        1,
        "error",
        "refuted",
    )
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"] == {"uri": "my%20paper.tex"}
    assert place["region"] == {"startLine": 3, "startColumn": 22, "endColumn": 23}
    (replacement,) = result["fixes"][0]["artifactChanges"][0]["replacements"]
    lines, region = PAPER.split("\n"), replacement["deletedRegion"]
    line = lines[region["startLine"] - 1]
    mended = (
        line[: region["startColumn"] - 1] + replacement["insertedContent"]["text"] + line[region["endColumn"] - 1 :]
    )
    assert mended == MENDED.split("\n")[2]
    assert any(
        "Not checked: 1 of 3" in n["message"]["text"] for n in log["invocations"][0]["toolExecutionNotifications"]
    )


def test_github_gets_one_command_to_a_line_whatever_the_names(run):
    Path("paper.tex").rename("a,b%\n::error.tex")
    finding, coverage = run("a,b%\n::error.tex", "--format", "github")[1].splitlines()
    assert finding.startswith(
        "::error file=a%2Cb%25 %3A%3Aerror.tex,line=3,col=22,endColumn=22,title=derivations (refuted)::"
    )
    assert "%0Arepair: write" in finding
    assert coverage.startswith("::notice ") and "Not checked: 1 of 3" in coverage


def test_json_is_a_format_and_goes_with_no_other(run):
    assert json.loads(run("paper.tex", "--format", "json")[1])["format"] == 1
    assert run("paper.tex", "--json", "--format", "sarif") == (2, "")


def test_the_manuals_problem_matcher_finds_the_finding(run):
    tasks = next(
        block for block in re.findall(r"```json\n(.*?)```", MANUAL.read_text(), re.DOTALL) if "Matcher" in block
    )
    pattern = json.loads(tasks)["tasks"][0]["problemMatcher"]["pattern"]
    (found,) = filter(None, (re.match(pattern["regexp"], line) for line in run("paper.tex")[1].splitlines()))
    assert [found[pattern[part]] for part in ("file", "line", "column", "severity")] == [
        "paper.tex",
        "3",
        "22",
        "error",
    ]


def test_an_erratum_is_graded():
    from sympy import Symbol

    x = Symbol("x")
    plain, graded = Lemma("a", shows=x > 0, erratum="No."), Lemma("b", shows=x > 1, erratum="No.", severity="misprint")
    graded.step(x > 2, erratum="Nor this.")
    gap = Lemma("c", shows=x**2 >= 0)
    gap.step(x > 3, erratum="No.", severity="edge-case")
    gap.step(x > 4, erratum="No.", severity="constant")
    report = check(graded, gap, plain, Lemma("d", shows=x**2 >= 0), jobs=1)
    assert [result.severity for result in report.results] == ["misprint", "constant", "false", None]
    assert report["b"].steps[0].severity == "misprint"
    assert re.findall(r"note: (?:a step of )?(\w) is false", str(report)) == ["a", "c", "c", "b", "b"]
    with pytest.raises(InputError, match="one of false, constant, edge-case, misprint"):
        Lemma("e", shows=x > 0, erratum="No.", severity="typo")
    with pytest.raises(InputError, match="give 'erratum' too"):
        gap.step(x > 0, severity="false")


class Session:
    """The command, with a terminal for its output."""

    def __init__(self, *arguments):
        self.screen, theirs = pty.openpty()
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "1"}
        heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A run in the background ignores it.
        command = [sys.executable, *arguments]
        self.process = subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment, preexec_fn=heed_ctrl_c)
        self.unread = ""
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.screen)

    def until(self, text):
        while text not in self.unread:
            assert select.select([self.screen], [], [], 90)[0], self.unread
            self.unread += os.read(self.screen, 4096).decode()
        before, _, self.unread = self.unread.partition(text)
        return before


WAITING = """
import os, sys, time
from functools import wraps
from derivations.audit import readings
from derivations.cli import main

def examine(task, cache, examine=readings.examine):
    while "f(" in str(task.readings[0].claim.shows) and not os.path.exists("go"):
        time.sleep(0.05)
    return examine(task, cache)

readings.examine = wraps(readings.examine)(examine)
sys.exit(main(["check", "paper.tex", "--no-cache", "--jobs", "1"]))
"""


def test_a_terminal_gets_a_finding_while_other_steps_are_still_checked_and_gets_it_once():
    with Session("-c", WAITING) as session:
        session.until("this equation is false")
        session.until("2 of 3 checks")
        Path("go").touch()
        assert "is false" not in session.until("1 finding.")


def test_watch_checks_again_when_an_included_file_is_saved_or_appears():
    Path("main.tex").write_text(r"\input{paper} \input{later}")
    with Session("-m", "derivations", "check", "main.tex", "--watch", "--jobs", "1") as session:
        assert re.search("is missing.*is false", session.until("Watching"), re.DOTALL)
        Path("later.tex").write_text("The end.")
        assert "is missing" not in session.until("Watching")
        Path("paper.tex").write_text(MENDED)
        assert "No finding" in session.until("Watching")
        Path("main.tex").unlink()
        assert "no such file" in session.until("Watching")
        session.process.send_signal(signal.SIGINT)
        assert "Traceback" not in session.until("interrupted") and session.process.wait() == 130


def test_watch_imports_a_lemma_files_neighbour_afresh():
    Path("mine.py").write_text("from derivations import Lemma\nfrom near import *\nLemma('a', shows=x**2 >= least)")
    Path("near.py").write_text("import sympy\nx, least = sympy.Symbol('x'), 1")
    with Session("-m", "derivations", "check", "mine.py", "--watch", "--jobs", "1") as session:
        assert "mine.py:3:1: error: a is false" in session.until("Watching")
        Path("near.py").write_text("import sympy\nx, least = sympy.Symbol('x'), -1")
        assert "No finding." in session.until("Watching")
