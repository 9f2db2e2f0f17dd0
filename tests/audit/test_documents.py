import json
from pathlib import Path

import pytest

from derivations import check
from derivations.cli import main

ROOT = Path(__file__).parents[2]
OWN, SHARED = ROOT / "tests" / "readers" / "documents" / "samples", ROOT.parent / "shared" / "latex"
WRONG = {"true": "refuted", "false": "proved", "outside": "refuted"}
GOAL = {"true": "proved", "false": "refuted"}


def steps_of(path):
    return [step for result in check(path, cache=False).results for step in result.steps]


@pytest.fixture
def checked(tmp_path):
    def checked(source):
        (tmp_path / "paper.tex").write_text(source)
        return steps_of(tmp_path / "paper.tex")

    return checked


@pytest.mark.parametrize(
    ("folder", "names"),
    [(OWN, ("journal.tex", "appendix.tex", "channel.tex", "post.md", "entropy.md", "traps.tex")), (SHARED, ())],
)
def test_labelled_documents(folder, names):
    if not folder.is_dir():
        pytest.skip("the shared documents are not beside this checkout")
    labels = json.loads((folder / "expected.json").read_text())
    steps = [(labels[name].get(str(step.line)), step) for name in names or labels for step in steps_of(folder / name)]
    found = [(label, step) for label, step in steps if label]  # Claims in the running text have no label.
    assert [(step.file, step.line) for label, step in found if step.verdict == WRONG[label]] == []
    for label, goal in GOAL.items():
        verdicts = [step.verdict for own, step in found if own == label]
        assert verdicts.count(goal) >= 0.9 * len(verdicts) > 0


def test_no_wrong_verdict_where_the_prose_only_hints_at_a_hypothesis():
    labels = json.loads((OWN / "expected.json").read_text())["asides.tex"]
    verdicts = {str(step.line): step.verdict for step in steps_of(OWN / "asides.tex")}
    assert [line for line, label in labels.items() if verdicts[line] == WRONG[label]] == []


def test_a_symbol_with_a_meaning_is_refuted_only_once_a_directive_frees_it(checked):
    source = r"Let $v > 0$ be the variance. Then \[ v \le v^2 + \tfrac18. \]"
    (step,) = checked(source)
    assert step.verdict == "needs-fact"
    assert "variance" in step.reason
    assert checked("% derivations: real v\n" + source)[0].verdict == "refuted"


def test_a_step_that_leans_on_an_undecided_one_names_it(checked):
    source = "Let $p, q > 0$. Then\n%s\\[ p \\le \\Pr(A) \\le q/2. \\]\nSo\n\\[ p \\le p q + q. \\]"
    last = checked(source % "")[-1]
    assert last.verdict == "holds-if"
    assert any("line 2" in premise for premise in last.provided)
    assert [step.verdict for step in checked(source % "% derivations: cite Chernoff\n")] == ["cited", "cited", "proved"]


def test_a_refuted_step_is_never_used(checked):
    steps = checked(r"Let $x > 0$. Then \[ x^2 \le x. \] So \[ x^2 \le 2x. \]")
    assert [step.verdict for step in steps] == ["refuted", "refuted"]


@pytest.mark.parametrize(
    ("step", "verdict"), [(r"1/2n \le n", "proved"), (r"1/2n \ge n", "refuted"), (r"1/2n \le 1", "unread")]
)
def test_an_ambiguous_step_is_decided_only_if_every_reading_agrees(checked, step, verdict):
    assert checked(rf"Let $n \ge 1$. Then \[ {step}. \]")[0].verdict == verdict


@pytest.mark.parametrize(
    "source",
    [
        r"Let $n \ge 1$. Then \[ 3n \le n^2 + 2. \]",  # fails only between 1 and 2
        r"Let $p \in [0, 1]$. Then \[ p \ln p \le 0. \]",  # fails only where it is undefined
        r"Let $n \ge 1$ and $\epsilon, \delta > 0$. Then \[ e^{-n\epsilon} \le \delta. \]",  # nothing relates the sides
    ],
)
def test_no_refutation_at_a_point_that_the_author_may_not_mean(checked, source):
    assert checked(source)[0].verdict in ("needs-fact", "holds-if")


def test_a_skipped_display_has_no_step(checked):
    assert checked("% derivations: skip\n\\[ 1 < 0 \\]") == []


def test_a_directive_at_the_end_of_a_row_is_for_that_row(checked):
    rows = ("\\Pr(A) &\\le p \\\\ % derivations: cite Doob", "&\\le \\Pr(B) \\\\ % derivations: skip", "&\\le q")
    steps = checked("\n".join((r"\begin{align}", *rows, r"\end{align}")))
    assert [(step.line, step.verdict) for step in steps] == [(2, "cited"), (4, "needs-fact")]


def test_the_lemma_file_checks_the_same_and_holds_no_code_of_the_document(tmp_path, capsys):
    paper, program = tmp_path / "paper.tex", tmp_path / "paper.py"
    paper.write_text(
        "Let $\\lambda \\in (0,1)$ and $a_1, \\dots, a_n > 0$. Then\n"
        "\\[ 0 \\le \\sum_{i=1}^n \\lambda a_i / 2^{3} \\tag{'); exit(9) \\#} \\]\n"
        "\\[ \\lambda \\le \\lambda^2 \\]\n"
        "\\[ \\Pr(\\text{'''\"\"\"); exit(9)}) \\le 1 \\]\n"
    )
    assert main(["lemmas", str(paper), "-o", str(program)]) == 0
    assert [result.verdict for result in check(program, cache=False).results] == ["proved", "refuted", "proved"]
    assert main(["lemmas", str(paper), "-o", str(program)]) == 2
    assert "File exists" in capsys.readouterr().err
