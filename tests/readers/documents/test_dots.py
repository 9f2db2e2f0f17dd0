import pytest

from derivations.printing import show
from tests.readers.reading import readings, steps_of


def read(side):
    (step,) = steps_of(rf"Let $n \ge 3$ be an integer. Then \[ {side} \le 0 \]")
    return readings(step)[0]


@pytest.mark.parametrize(
    ("side", "meant"),
    [
        (r"a_1 + \cdots + a_n", "Sum(a[j], (j, 1, n))"),
        (r"1 + 3 + \dots + (2n - 1)", "Sum(2*j - 1, (j, 1, n))"),
        (r"1 + \frac12 + \dots + \frac1n", "Sum(1/j, (j, 1, n))"),
        (r"1 + q + q^2 + \ldots", "Sum(q**j, (j, 0, oo))"),
        (r"1 + q + \dots + q^n", "Sum(q**j, (j, 0, n))"),
        (r"1 + 2 + 4 + \dots + 2^n", "Sum(2**j, (j, 0, n))"),
        (r"1 + x + \frac{x^2}{2!} + \frac{x^3}{3!} + \dots", "Sum(x**j/factorial(j), (j, 0, oo))"),
        (r"c + a_1 b_n + \dots + a_n b_1", "c + Sum(a[j]*b[n - j + 1], (j, 1, n))"),
        (r"n (n - 1) \cdots (n - k + 1)", "Product(n - j + 1, (j, 1, k))"),
    ],
)
def test_dots_with_one_pattern(side, meant):
    assert show(read(side).claim.shows.left) == meant


@pytest.mark.parametrize(
    "side",
    [
        r"1 + \frac14 + \frac19 + \dots",
        r"1 + 2 + \dots",
        r"2 + \dots + 2n",
        r"x + \dots + x",
        r"a_1 + a_2 + a_4 + \dots + a_n",
        r"1 + 2 + 6 + \dots + n",
        r"a_1 + \dots + b_n",
    ],
)
def test_dots_that_leave_a_choice_are_set_aside(side):
    assert "dots" in read(side).aside
