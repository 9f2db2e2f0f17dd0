"""Each page of errata gives the grades that its audit records."""

import re
from importlib import import_module
from pathlib import Path

import pytest

from derivations.lemmas import results_of


def grades(name):
    """A result's id, with the grade of its statement or else the gravest of its steps."""
    for result in results_of(import_module(f"proofs_checked.{name}")):
        of_steps = [step.severity for step in getattr(result, "steps", ()) if step.severity]
        if grade := getattr(result, "severity", None) or min(of_steps, key=lambda s: s.rank, default=None):
            yield result.id, grade


@pytest.mark.parametrize("name", ["markov_hoeffding", "mixed_mkl"])
def test_the_page_has_the_grades(name):
    page = (Path(__file__).parents[2] / "docs" / f"errata-{name.replace('_', '-')}.md").read_text("utf-8")
    rows = re.findall(r"^\| `(false|constant|edge-case|misprint)` \|(.*)", page, re.MULTILINE)
    assert {id: grade for grade, ids in rows for id in re.findall("`(.*?)`", ids)} == dict(grades(name))
