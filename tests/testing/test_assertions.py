import math
from fractions import Fraction
from functools import cache

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings, strategies
from hypothesis.database import InMemoryExampleDatabase

from derivations import Bound
from derivations.models import Markov, sum_law
from derivations.testing import assert_implements, assert_monotone, assert_valid
from tests.testing import fresh
from tests.testing.seeded import BUGS, CORRECT, HOEFFDING, TAIL

FORGETFUL, BRIEF = settings(database=None, max_examples=100), settings(database=None, max_examples=20)
LOG_SUM_EXP = Bound("log(Sum(exp(x[i]), (i, 1, n)))", "n >= 1")


def width(n, delta):
    return math.sqrt(math.log(2 / delta) / (2 * n))


def failure(f, bound=HOEFFDING, **options):
    with pytest.raises(AssertionError) as caught:
        assert_implements(f, bound, **{"settings": FORGETFUL, **options})
    return str(caught.value)


@pytest.mark.parametrize("name", BUGS)
def test_each_seeded_bug_is_caught_and_told_from_rounding(name):
    bound, function, options = BUGS[name]
    message = failure(function, bound, **options)
    is_rounding = name in ("small delta: through the confidence", "single precision", "large n: 32-bit overflow")
    assert ("numerically unstable" in message, "wrong formula" in message) == (is_rounding, not is_rounding)


@pytest.mark.parametrize("name", CORRECT)
def test_no_false_alarm(name):
    bound, function, options = CORRECT[name]
    assert_implements(function, bound, settings=BRIEF, **options)


def test_a_logarithm_may_be_split_into_those_of_its_factors():
    bound, function, _ = fresh.CORRECT["moss, by logarithms"]
    assert_implements(function, bound, settings=BRIEF, ranges={"s": (3, 3), "K": (2, 1000), "T": (6, 30)})


def test_rounding_at_an_edge_is_told_from_a_wrong_formula():
    partial_sum = Bound("Sum(g**k, (k, 0, n - 1))", ["0 <= g < 1", "n >= 1"], "n")
    assert "looks like rounding" in failure(lambda g, n: (1 - g**n) / (1 - g), partial_sum)


def test_a_ceiling_of_an_exact_zero_gets_no_allowance():
    assert "n = 1\n" in failure(lambda n: n.bit_length(), Bound("ceiling(log(n, 2))", "n >= 1", "n"))


def test_the_report_shrinks_and_reproduces():
    def capped(n, delta):
        return width(min(n, 5000), delta)

    message = failure(capped)
    assert "delta = 0.5, n = 5001" in message and "relative error  0.0001 (too large" in message
    line = message.partition("to reproduce")[2].splitlines()[0].strip()
    got, expected = eval(line, {"capped": capped, "bound": HOEFFDING})
    assert repr(got) in message and mpmath.nstr(expected, 15)[:-1] in message


def test_a_rearrangement_at_a_point_where_the_formula_is_exact():
    bound = Bound("sqrt(Max(0, log(a/(b*c))))", ["a == 30", "b == 5", "c == 6"], ["a", "b", "c"])

    def by_logs(a, b, c):
        return math.sqrt(max(0, math.log(a) - math.log(b) - math.log(c)))

    assert by_logs(30, 5, 6) > 1e-8
    assert_implements(by_logs, bound, settings=settings(BRIEF, max_examples=1))
    failure(lambda a, b, c: 100 * by_logs(a, b, c), bound)


def test_sides():
    for side, other, factor in ("upper", "lower", 1.01), ("lower", "upper", 0.99):
        assert_implements(lambda n, delta: factor * width(n, delta), HOEFFDING, side=side, settings=BRIEF)  # noqa: B023
        failure(lambda n, delta: factor * width(n, delta), side=other)  # noqa: B023
    assert_implements(lambda n, delta: math.inf, HOEFFDING, side="upper", settings=BRIEF)
    assert "nan" in failure(lambda n, delta: math.nan, side="upper")


def test_tolerances():
    assert_implements(lambda n, delta: width(n, delta) * 1.0001, HOEFFDING, rtol=1e-3, settings=BRIEF)
    assert_implements(lambda n, delta: width(n, delta) + 1e-4, HOEFFDING, atol=1e-3, settings=BRIEF)
    assert_implements(width, HOEFFDING, rtol=0, atol=0, settings=BRIEF)
    failure(lambda n, delta: width(n, delta) * (1 + 1e-13), rtol=0)


@pytest.mark.parametrize("result", [None, "1", 1j, True, [1.0], np.ones(2), math.inf])
def test_what_is_no_finite_number_fails(result):
    assert repr(result) in failure(lambda n, delta: result)


def test_an_exception_is_the_cause():
    with pytest.raises(AssertionError, match="raised ZeroDivisionError") as caught:
        assert_implements(lambda n, delta: width(n - 1, delta), HOEFFDING, settings=FORGETFUL)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_sequences_shrink():
    assert "n = 1, x = [" in failure(lambda x: np.logaddexp.reduce(np.minimum(x, 500)), LOG_SUM_EXP)


@pytest.mark.parametrize(
    "bound",
    [Bound("x", ["x > 1", "x < 0"]), Bound("x", "x**2 == 2"), Bound("log(-x**2)"), Bound("exp(-x)", "x > 1000")],
)
def test_a_run_that_tests_nothing_fails(bound):
    assert "almost no valid input" in failure(lambda x: 0.0, bound, settings=BRIEF)


def test_ranges_reach_further():
    def clamped(n, delta):
        return width(n, max(delta, 1e-101))

    assert_implements(clamped, HOEFFDING, settings=BRIEF)
    failure(clamped, ranges={"delta": (1e-300, 1)})


def test_names_and_arrays():
    def on_arrays(count, *, alpha, scale=2):
        return np.sqrt(np.log(2 / alpha) / (scale * count.astype(float)))

    with pytest.raises(TypeError, match="names="):
        assert_implements(on_arrays, HOEFFDING)
    assert_implements(on_arrays, HOEFFDING, names={"n": "count", "delta": "alpha"}, arrays=True, settings=BRIEF)
    assert_implements(lambda lambda_: 2 * lambda_, Bound("2*lambda"), settings=BRIEF)
    assert_implements(lambda digits: digits, Bound("digits", "digits <= b"), settings=BRIEF)
    assert_implements(lambda a, n: a[:n].sum(), Bound("Sum(a[i], (i, 1, n))", "n >= 0"), arrays=["a"], settings=BRIEF)
    assert_implements(HOEFFDING.lambdify(), HOEFFDING, settings=BRIEF)
    assert_implements(lambda n: Fraction(1, n), Bound("1/n", "n != 0", "n"), settings=BRIEF)


def calls(**options):
    seen = []
    assert_implements(lambda n, delta: seen.append((n, delta)) or width(n, delta), HOEFFDING, **options)
    return seen


def test_seeds_and_settings():
    assert calls(settings=BRIEF) == calls(settings=BRIEF) != calls(settings=BRIEF, seed=1)
    assert calls(settings=BRIEF, seed=None) != calls(settings=BRIEF, seed=None)
    assert len(calls(settings=settings(BRIEF, max_examples=2))) < len(calls(settings=BRIEF)) / 5


def test_the_database_replays_a_failure_first():
    remembering, seen, limit = settings(database=InMemoryExampleDatabase(), derandomize=False), [], 5000

    def f(n, delta):
        seen.append(n)
        return width(min(n, limit), delta)

    failure(f, settings=remembering)
    seen.clear()
    limit = math.inf
    assert_implements(f, HOEFFDING, settings=remembering)
    assert seen[0] == 5001
    assert not any(remembering.database.data.values())


@settings(max_examples=2, deadline=None, database=None)
@given(strategies.integers(1, 9))
def test_inside_another_hypothesis_test(factor):
    assert_implements(lambda x: factor * x, Bound(f"{factor}*x"), settings=BRIEF)


@pytest.mark.parametrize("options", [{"side": "above"}, {"rtol": -1}, {"atol": math.nan}, {"names": {"m": "n"}}])
def test_bad_options(options):
    with pytest.raises(ValueError):
        assert_implements(width, HOEFFDING, **options)


def test_monotone():
    assert_monotone(width, HOEFFDING, decreasing="n", settings=BRIEF)
    assert_monotone(lambda n, delta: -width(n, delta), HOEFFDING, increasing="delta", settings=BRIEF)
    with pytest.raises(AssertionError, match="width is not increasing in n"):
        assert_monotone(width, HOEFFDING, increasing="n", settings=BRIEF)
    with pytest.raises(AssertionError, match="not decreasing in n"):
        assert_monotone(lambda n, delta: width(n, delta) * (1 + (n >= 1000)), HOEFFDING, decreasing="n", settings=BRIEF)


@pytest.mark.parametrize(("stay", "is_valid"), [("1/2", True), ("9/10", False)])
def test_valid_against_an_exact_tail(stay, is_valid):
    """Hoeffding's bound holds for independent tosses, and not for a sticky chain."""
    leave = 1 - Fraction(stay)
    law = cache(lambda n: sum_law(Markov([[stay, leave], [leave, stay]]), [0, 1], n))

    def run():
        assert_valid(
            CORRECT["tail"].function,
            TAIL,
            exact=lambda n, eps: law(n).tail(n * Fraction(eps)),
            ranges={"n": (1, 40), "eps": (0.01, 1)},
            settings=FORGETFUL,
        )

    if is_valid:
        run()
    else:
        with pytest.raises(AssertionError, match="not a valid bound"):
            run()
