import ast
import math
import warnings

import numpy as np
import pytest
from hypothesis import settings
from scipy import special

from derivations import Bound
from derivations.testing import assert_implements
from tests.testing.test_assertions import BRIEF, HOEFFDING, failure, width
from tests.testing.unstable import CORRECT, CURES, EXPONENTIAL, LAPLACE, MEAN, SOFTPLUS

TINY = settings(BRIEF, max_examples=8)


@pytest.mark.parametrize("name", [name for name in CURES if name not in ("bennett", "geometric mean")])  # both slow
def test_unstable_code_fails_and_its_cure_is_named(name):
    (bound, function, options), cure = CURES[name]
    message = failure(function, bound, settings=settings(BRIEF, max_examples=100 if "shift" in name else 40), **options)
    assert "numerically unstable" in message and "wrong formula" not in message
    assert cure in message.partition("  Try ")[2]


@pytest.mark.parametrize("name", CORRECT)
def test_stable_code_passes(name):
    bound, function, options = CORRECT[name]
    assert assert_implements(function, bound, settings=TINY, **options).tested > 20


@pytest.mark.parametrize(
    ("function", "bound", "where"),
    [
        (lambda x: 1 - math.exp(-x), EXPONENTIAL, "x is from 1e-100 to"),
        (lambda x: np.log(np.exp(-abs(x)) / 2), LAPLACE, "x is from -1e+06 to"),
    ],
)
def test_the_ranges_that_it_offers_let_the_code_pass(function, bound, where):
    message = failure(function, bound)
    assert where in message
    ranges = ast.literal_eval(message.partition("ranges=")[2].rstrip("."))
    assert assert_implements(function, bound, ranges=ranges, settings=BRIEF, seed=5).tested > 150


def test_no_tolerance_is_too_tight_to_see_a_lost_value():
    assert "returned 0.0" in failure(lambda x: 1 - math.exp(-x), EXPONENTIAL, rtol=1e-14, ranges={"x": (1e-30, 1e-20)})


def test_three_digits_are_enough_unless_it_is_to_be_accurate():
    options = {"ranges": {"x": (1e-11, 1)}, "settings": BRIEF}
    assert_implements(lambda x: 1 - math.exp(-x), EXPONENTIAL, **options)
    assert "expm1" in failure(lambda x: 1 - math.exp(-x), EXPONENTIAL, accurate=True, **options)
    assert_implements(lambda x: 1 - math.exp(-x), EXPONENTIAL, accurate=True, rtol=1e-4, **options)
    assert_implements(lambda x: -math.expm1(-x), EXPONENTIAL, accurate=True, rtol=0, **options)


def test_the_conditioning_of_the_problem_is_allowed_for():
    """Rounding the quotient costs log(x/3) its digits near 3, and so would an ulp in x."""
    near_3 = {"ranges": {"x": (3 - 1e-9, 3 + 1e-9)}, "accurate": True, "rtol": 0, "settings": BRIEF}
    assert_implements(lambda x: math.log(x / 3), Bound("log(x/3)"), **near_3)
    failure(lambda x: math.log(x / 3) + 1e-14, Bound("log(x/3)"), **near_3)


def test_a_jump_is_no_excuse():
    for accurate in False, True:
        assert "x = 1.0" in failure(lambda x: math.floor(x) + 1, Bound("ceiling(x)"), accurate=accurate)
    digits = Bound("floor(log(n, 10))", "n >= 1", "n")
    assert "n = 1000\n" in failure(lambda n: math.floor(math.log(n) / math.log(10)), digits)


def test_a_value_outside_the_floats_is_counted_and_not_held_against_the_code():
    coverage = assert_implements(math.exp, Bound("exp(x)"), accurate=True, settings=BRIEF)
    assert set(coverage.skipped) == {"the value is too large for a float", "the value is too small for a float"}
    assert coverage.tried == coverage.tested + sum(coverage.skipped.values()) > 200
    assert -709 < coverage.spans["x"][0] < coverage.spans["x"][1] < 710
    assert str(coverage).startswith(f"tested {coverage.tested} of {coverage.tried} inputs, with x from")
    failure(lambda x: math.exp(min(x, 709.7)), Bound("exp(x)"))


@pytest.mark.parametrize(
    ("bound", "function", "said"),
    [
        (Bound("-p*log(p)", "0 <= p <= 1"), lambda p: -p * math.log(p), r"p = 0.0\n.*xlogy\(p, p\).*Piecewise"),
        (
            Bound("-Sum(p[i]*log(p[i]), (i, 1, n))", ["n >= 1", "0 <= p[i] <= 1"]),
            lambda p: special.entr(p).sum(),
            r"xlogy\(p\[i\], p\[i\]\)",
        ),
        (Bound("sin(x)/x"), lambda x: math.sin(x) / x, r"undefined at x = 0.0\n.*Piecewise"),
        (Bound("1/(x - 7*y)", ["x > 0", "y > 0"]), lambda x, y: 1 / (x - 7 * y), "undefined at x = "),
        (Bound("1/(n - 37)", "n >= 1", "n"), lambda n: 1 / (n - 37), "n = 37"),
        (Bound("Sum(x**k, (k, 0, oo))", "0 <= x <= 1"), lambda x: 1 / (1 - x), "x = 1.0"),
    ],
)
def test_it_says_where_the_formula_is_undefined(bound, function, said):
    with pytest.warns(UserWarning, match=said) as caught:
        assert_implements(function, bound, settings=BRIEF)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("formula", ["-xlogy(p, p)", "Piecewise((0, p == 0), (-p*log(p), True))"])
def test_what_it_offers_puts_that_point_to_the_test(formula):
    entropy = Bound(formula, "0 <= p <= 1")
    assert "p = 0.0" in failure(lambda p: -p * np.log(p), entropy)
    with warnings.catch_warnings(action="error"):
        assert_implements(special.entr, entropy, settings=BRIEF)


def test_it_says_when_little_was_tested_or_a_range_was_cut_short():
    with pytest.warns(UserWarning, match="most inputs showed nothing(.|\n)*too small for a float"):
        assert_implements(lambda x: math.exp(-x), Bound("exp(-x)", "x >= 400"), settings=BRIEF)
    with pytest.warns(UserWarning, match="n was drawn up to 5,000, though the hypotheses allow 1,000,000"):
        assert_implements(lambda n: n * (n + 1) // 2, Bound("Sum(k, (k, 1, n))", "0 <= n <= 10**6"), settings=TINY)


def test_a_fault_at_the_far_end_of_a_stated_range():
    harmonic = Bound("Sum(1/k, (k, 1, n))", "1 <= n <= 600")
    no_shrinking = settings(TINY, phases=["generate"])
    assert "too small" in failure(
        lambda n: sum(1 / k for k in range(1, min(n, 550) + 1)), harmonic, settings=no_shrinking
    )
    assert " more]" in failure(lambda x: np.mean(x[:64]), Bound(MEAN.term, "1 <= n <= 80"), settings=no_shrinking)


def test_what_rounding_leaves_of_an_exact_zero():
    gap = Bound("Max(0, x - 1)", "0 <= x <= 2")
    assert "atol can allow it" in failure(lambda x: max(x - 1, 1e-17), gap)
    assert_implements(lambda x: max(x - 1, 1e-17), gap, atol=1e-16, settings=TINY)


def test_tiny_inputs_are_drawn():
    assert "delta = 1e-" in failure(lambda n, delta: width(n, max(delta, 1e-80)), HOEFFDING)
    assert "x = -" in failure(lambda x: np.logaddexp(0, x) if x > -200 else 0.0, SOFTPLUS)
