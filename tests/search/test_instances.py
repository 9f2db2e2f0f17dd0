"""An alarm trusts that a point of an instance is a point of the step. So no true step may fail at one."""

import pytest

from derivations.search.slips.points import Points
from tests.readers.reading import readings, steps_of

SETTING = r"Let $X, Y$ be random variables, $u, v$ be vectors and $M$ be a matrix. Then \[ %s \]"
TRUE_ONE_WAY = [
    (r"\mathbb{E}[X]^2", r"\mathbb{E}[X^2]"),
    (r"\mathbb{E}[X Y]^2", r"\mathbb{E}[X^2] \cdot \mathbb{E}[Y^2]"),
    (r"\mathbb{E}[X \mid Y]^2", r"\mathbb{E}[X^2 \mid Y]"),
    (r"\Pr(X + Y > 2)", r"\Pr(X > 1) + \Pr(Y > 1)"),
    (r"\Pr(|X| \ge 1)", r"\mathbb{E}|X|"),
    (r"\mathrm{Var}(X)", r"\mathbb{E}[X^2]"),
    (r"\|u - v\|", r"\|u\| + \|v\|"),
    (r"2 \langle u, v \rangle", r"\|u\|^2 + \|v\|^2"),
    (r"2 u^\top M^\top M v", r"\|M u\|^2 + \|M v\|^2"),
    (r"\max_{s \in S} (f(s) + g(s))", r"\max_{s \in S} f(s) + \max_{s \in S} g(s)"),
    (r"\sum_{s \in S} f(s)", r"|S| \max_{s \in S} f(s)"),
    (r"\left(\sum_{i=1}^n a_i\right)^2", r"n \sum_{i=1}^n a_i^2"),
    (r"\sum_{i \ne j} a_i^2", r"\sum_i a_i^2"),
]


@pytest.mark.parametrize(("smaller", "larger"), TRUE_ONE_WAY)
def test_a_true_inequality_never_fails_and_its_reverse_does(smaller, larger):
    right, wrong = (readings(steps_of(SETTING % f"{smaller} {sign} {larger}")[0])[0] for sign in (r"\le", ">"))
    points = Points(right, right.claim.given)
    assert points.always(right.claim.shows)
    assert points.confirmed() is None
    assert Points(wrong, wrong.claim.given).confirmed()
