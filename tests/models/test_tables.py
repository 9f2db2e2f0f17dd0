"""A counterexample on a few outcomes is shown as a table, from which its sides can be worked out by hand."""

from fractions import Fraction

import pytest
from sympy import Abs, Eq, Sum, symbols

from derivations import Lemma, check, export
from derivations.lemmas import Event, ForAll, P, Random, Var
from derivations.reports.details import point_details

a, i = symbols("a"), symbols("i", integer=True)
X, A, B = Random("X"), Event("A"), Event("B")


@pytest.fixture(scope="module")
def report():
    pair = (i, 1, 2)
    return check(
        Lemma("scaled", given=Abs(X) <= 1, shows=Eq(Var(a * X), a * Var(X))),
        Lemma("added", given=ForAll(pair, Abs(X[i]) <= 1), shows=Eq(Var(Sum(X[i], pair)), Sum(Var(X[i]), pair))),
        Lemma("events", shows=Eq(P(A | B), P(A) + P(B))),
        jobs=1,
    )


def test_the_table_gives_the_left_side(report):
    found = report["added"].counterexample
    rows = [[Fraction(cell) for cell in row] for row in found.outcomes]
    mean, square = (sum(mass * sum(values) ** power for mass, *values in rows) for power in (1, 2))
    assert list(map(repr, found.quantities)) == ["X(1)", "X(2)"]
    assert sum(row[0] for row in rows) == 1
    assert square - mean**2 == Fraction(found.sides[0])


def test_events_are_true_or_false(report):
    lines = [detail.text for detail in point_details(report["events"].counterexample, "") if detail.label == "outcomes"]
    assert [cell.strip() for cell in lines[0].split("|")] == ["probability", "A", "B"]
    assert lines[-1].count("true") == 2


def test_an_export_has_the_outcomes_and_says_what_is_random(report):
    text = " ".join(export(report).split())
    assert "Here $X$ is random." in text
    assert "Here $A$ and $B$ are random." in text
    assert f"With probability {report['scaled'].counterexample.outcomes[0][0]}, $X$ is" in text
