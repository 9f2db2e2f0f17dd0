import pytest

from derivations.audit.results import Result, Step, Verdict, verdict_of_proof, worst
from derivations.reports.report import Report


def result(verdict, *steps, id="lemma", source="paper", **more):
    """A step is its verdict, with a star if an erratum names it."""
    made = tuple(Step(verdict=Verdict(s.rstrip("*")), erratum="wrong" if "*" in s else None) for s in steps)
    return Result(id=id, source=source, verdict=Verdict(verdict), steps=made, **more)


def test_verdicts_run_from_worst_to_best():
    assert " ".join(Verdict) == "refuted vacuous suspect gap unread needs-fact open holds-if cited proved definition"
    assert worst([Verdict.PROVED, Verdict.UNREAD, Verdict.OPEN]) == "unread"


@pytest.mark.parametrize(
    ("steps", "used", "verdict"),
    [
        ([], [], "definition"),
        (["proved", "cited"], ["definition"], "proved"),
        (["open", "refuted"], [], "gap"),
        (["proved"], ["refuted"], "gap"),
        (["proved"], ["gap"], "gap"),
        (["proved"], ["suspect"], "gap"),
        (["proved", "holds-if"], ["cited"], "holds-if"),
        (["proved"], ["open"], "open"),
        (["open", "needs-fact"], [], "needs-fact"),
    ],
)
def test_the_verdict_of_a_proof(steps, used, verdict):
    assert verdict_of_proof(result("open", *steps).steps, map(Verdict, used)) == verdict


@pytest.mark.parametrize(
    ("found", "plain", "strict"),
    [
        (result("proved", "proved", "cited"), 0, 0),
        (result("open", "open", "proved"), 0, 1),
        (result("holds-if", "holds-if"), 0, 1),
        (result("suspect", "suspect", "proved"), 1, 1),
        (result("vacuous", "vacuous"), 1, 1),
        (result("proved", "vacuous", "proved"), 0, 1),
        (result("refuted"), 1, 1),
        (result("gap", "refuted"), 1, 1),
        (result("gap", "proved"), 1, 1),
        (result("gap", "gap", inherited_errata=("wrong",)), 0, 0),
        (result("gap", "gap", inherited_errata=("wrong", None)), 1, 1),
        (result("gap", "refuted*", "gap", inherited_errata=(None,)), 1, 1),
        (result("gap", "refuted*", "proved"), 0, 0),
        (result("refuted", "refuted*", erratum="false"), 0, 0),
        # An erratum covers only what it names.
        (result("gap", "refuted*", "refuted"), 1, 1),
        (result("gap", "refuted*", "open"), 0, 1),
        (result("refuted", "refuted*"), 1, 1),
        (result("refuted", "refuted", erratum="false"), 1, 1),
        # What it names must still be refuted.
        (result("proved", "proved*"), 1, 1),
        (result("open", "open*"), 1, 1),
        (result("gap", "refuted*", erratum="false"), 1, 1),
        # Something must be decided or cited.
        (result("definition"), 1, 1),
        (result("unread", "unread", "needs-fact", "open"), 1, 1),
        (result("cited"), 0, 1),
    ],
)
def test_exit_status(found, plain, strict):
    report = Report((found,))
    assert (report.exit_status(), report.exit_status(strict=True)) == (plain, strict)


def test_an_empty_report_fails():
    assert (Report(()).exit_status(), Report(()).exit_status(strict=True)) == (1, 1)


def test_a_result_is_found_by_its_id_unless_two_share_it():
    report = Report((result("proved", source="a"), result("open", source="b"), result("gap", id="other")))
    assert (report["other"].verdict, report["b:lemma"].verdict) == ("gap", "open")
    with pytest.raises(KeyError, match="2 results"):
        report["lemma"]
