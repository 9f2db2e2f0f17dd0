from fractions import Fraction
from math import floor, log, log10

import pytest
from hypothesis import HealthCheck, find, given, seed, settings
from hypothesis.errors import Unsatisfiable

from derivations import Bound
from derivations.testing import points
from tests.testing.seeded import BERNSTEIN, HOEFFDING, WEIGHTED


def draws(bound, count=100, **options):
    """Under Hypothesis's own health checks, which fail a strategy that filters too much."""
    found = []

    @seed(0)
    @settings(max_examples=count, deadline=None, database=None)
    @given(points(bound, **options))
    def record(values):
        found.append(values)

    record()
    return found


def exactly(value):
    return list(map(Fraction, value)) if isinstance(value, list) else Fraction(value)


@pytest.mark.parametrize(
    ("bound", "holds"),
    [
        (BERNSTEIN, lambda b, delta, n, v: b > 0 and 0 <= v <= b**2 / 4 and 0 < delta < 1 <= n),
        (WEIGHTED, lambda delta, n, w: len(w) == n and sum(w) == 1 and min(w) >= 0),
        (
            Bound("a", ["a > 0", "b > 0", "c > 0", "a + b + c == 1"]),
            lambda a, b, c: a + b + c == 1 and min(a, b, c) > 0,
        ),
        (Bound("x", ["x*y == 6", "x > 0"]), lambda x, y: x * y == 6),
        (
            Bound("n", ["1 <= n*eps**2/log(2/delta) <= 2", "0 < eps < 1/100", "0 < delta < 1/100"], "n"),
            lambda n, eps, delta: 1 - 1e-15 <= n * eps**2 / log(2 / delta) <= 2 + 1e-15,
        ),
        (Bound("x", "1/10 <= x <= 1/3"), lambda x: Fraction(1, 10) <= x <= Fraction(1, 3)),
        (Bound("n", ["n >= 10**12", "0 < x < 1e-30"], "n"), lambda n, x: n >= 10**12 and 0 < x < 1e-30),
        (Bound("log(x - 5)/sqrt(-y)"), lambda x, y: x > 5 and y < 0),
        (Bound("Sum(x**k, (k, 0, oo))"), lambda x: abs(x) < 1),
        (
            Bound("Sum(a[i], (i, 0, n))", ["n >= 2", "0 < a[i] < a[i + 1]"]),
            lambda a, n: len(a) > n and a == sorted(set(a)),
        ),
        (Bound("Sum(1/k, (k, 1, ceiling(1/eps)))", "eps > 0"), lambda eps: 1 / eps <= 200),
    ],
)
def test_every_point_meets_the_hypotheses_exactly(bound, holds):
    found = draws(bound, 60)
    assert len({repr(values) for values in found}) >= 10
    for values in found:
        assert holds(**{name: exactly(value) for name, value in values.items()}), values


def test_types_and_orders_of_magnitude():
    found = draws(HOEFFDING, 400)
    assert {(type(values["n"]), type(values["delta"])) for values in found} == {(int, float)}
    assert {floor(log10(values["delta"]) / 2) for values in found} >= set(range(-6, 0))
    assert 1e-100 <= min(values["delta"] for values in found) < 1e-90
    assert {floor(log10(values["n"]) / 2) for values in found} == set(range(5))
    assert max(values["delta"] for values in found) > 0.9999


@pytest.mark.parametrize(
    ("bound", "least", "usual", "most"),
    [
        (Bound("Sum(1/k, (k, 1, x))", "1 <= x <= 2000"), 1, 200, 2000),
        (Bound("Sum(k, (k, 0, x - 1))", ["0 <= x <= m", "m <= 900"], "m"), 0, 201, 900),
        (Bound("x", "1e-250 <= x <= 1e200"), 1e-250, 1e6, 1e200),
        (Bound("x", "Abs(x) <= 10**15", "x"), -(10**15), 10**9, 10**15),
    ],
)
def test_a_stated_range_is_drawn_from_end_to_end(bound, least, usual, most):
    found = [values["x"] for values in draws(bound, 200)]
    assert (min(found), max(found)) == pytest.approx((least, most), rel=0.02, abs=0)
    assert any(usual < x < most * 0.9 for x in found)


def test_a_sum_that_must_be_long_is_not_made_endless():
    assert max(values["n"] for values in draws(Bound("Sum(1/k, (k, 1, n))", "n >= 1000"), 20)) <= 2000


def test_closed_boundaries_are_drawn():
    found = draws(BERNSTEIN, 200)
    for edge in lambda p: p["v"] == 0, lambda p: p["v"] == p["b"] ** 2 / 4, lambda p: p["n"] == 1:
        assert any(map(edge, found))


def test_ranges():
    found = draws(HOEFFDING, ranges={"delta": (1e-300, 1), "n": (5, 9)})
    assert {values["n"] for values in found} == {5, 6, 7, 8, 9}
    assert 1e-300 <= min(values["delta"] for values in found) < 1e-250
    entries = [x for values in draws(Bound("a[1] + a[2]"), ranges={"a": (2, 3)}) for x in values["a"]]
    assert 2 <= min(entries) < max(entries) <= 3


@pytest.mark.parametrize("ranges", [{"m": (1, 2)}, {"n": (2, 1)}, {"n": 5}, {"n": (1, "many")}])
def test_bad_ranges(ranges):
    with pytest.raises(ValueError):
        points(HOEFFDING, ranges)


def test_it_shrinks():
    assert find(points(HOEFFDING), lambda values: True, settings=settings(database=None)) == {"delta": 0.5, "n": 1}


def test_hypotheses_that_nothing_meets():
    with pytest.raises(Unsatisfiable):
        find(points(Bound("x", ["x > 1", "x < 0"])), lambda values: True)


def test_an_entry_may_be_bounded_by_a_later_one():
    bound = Bound("1/(a[m] - a[k])", given=["1 <= m < k", "a[m] > a[k]"], integer=["m", "k"])

    @settings(max_examples=10, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow])
    @given(points(bound))
    def is_valid(point):
        assert point["a"][point["m"] - 1] > point["a"][point["k"] - 1]

    is_valid()
