import math
from collections import namedtuple
from itertools import accumulate

import numpy as np
import pytest
from scipy import special, stats

from derivations import Bound
from derivations.testing import assert_implements, assert_monotone
from tests.testing.test_assertions import HOEFFDING, failure, width
from tests.testing.test_stability import TINY
from tests.testing.unstable import EXPONENTIAL, SOFTMAX, VARIANCE

GIVEN = ["1 <= m <= 2", "0 <= s <= 1/2", "n >= 1"]
LOW, HIGH = Bound("m - s/sqrt(n)", GIVEN, "n"), Bound("m + s/sqrt(n)", GIVEN)
Ends = namedtuple("Ends", "low high")


def passes(function, bound, **options):
    return assert_implements(function, bound, **{"settings": TINY, **options})


def widths(n, delta):
    return np.sqrt(np.log(2 / delta) / (2 * n))


def interval(m, s, n, reach=1):
    return Ends(m - s / np.sqrt(n), m + reach * s / np.sqrt(n))


def test_batches_come_flat_as_tables_and_broadcast():
    shapes = set()
    coverage = passes(lambda n, delta: shapes.add((n.shape, delta.shape)) or widths(n, delta), HOEFFDING, arrays=True)
    assert {((1,), (1,)), ((40,), (40,)), ((2, 3), (2, 3)), ((3, 1), (2,)), ((2,), (3, 1))} <= shapes
    assert coverage.batches >= 10
    passes(lambda n, delta: widths(int(n), delta), HOEFFDING, arrays=["delta"])


@pytest.mark.parametrize(
    ("function", "said"),
    [
        (lambda n, delta: widths(n, delta.max()), "too small"),
        (lambda n, delta: np.sort(widths(n, delta)), "relative error"),
        (lambda n, delta: widths(n, delta) if n > 0 else 0, "truth value"),
        (lambda n, delta: widths(n, delta).ravel(), "not of shape (2, 3)"),
        (lambda n, delta: widths(n.ravel(), delta.ravel()).reshape(n.shape), "could not be broadcast"),
    ],
)
def test_code_that_is_right_only_one_input_at_a_time(function, said):
    message = failure(function, arrays=True, settings=TINY)
    assert said in message and "right for this input alone" in message


def test_a_batch_meets_coupled_hypotheses():
    def checking(k, n):
        assert (k <= n).all()
        return k / n

    assert passes(checking, Bound("k/n", "1 <= k <= n", ["k", "n"]), arrays=True).batches > 6


def test_a_number_beside_a_sequence_is_not_batched():
    passes(lambda x, mu: ((x - mu) ** 2).sum(), Bound("Sum((x[i] - mu)**2, (i, 1, n))", "n >= 1"), arrays=True)


@pytest.mark.parametrize("bounds", [(LOW, HIGH), [None, HIGH], {"high": HIGH, "low": LOW}])
def test_several_outputs(bounds):
    passes(interval, bounds, arrays=True)
    message = failure(lambda m, s, n: interval(m, s, n, reach=2), bounds)
    assert message.startswith(("f(…)[1] is not m + s", "f(…)['high'] is not m + s"))


def test_each_output_may_have_its_side():
    passes(lambda m, s, n: interval(m, s, n, reach=2), (LOW, HIGH), side=("lower", "upper"))
    failure(lambda m, s, n: interval(m, s, n, reach=2), (LOW, HIGH), side=("upper", "lower"))
    passes(lambda m, s, n: interval(m, s, n)._asdict(), {"low": LOW})
    assert "3 outputs were expected" in failure(interval, (LOW, HIGH, LOW))
    assert "it has no 'top'" in failure(interval, {"top": HIGH})
    with pytest.raises(ValueError, match="one for each output"):
        passes(interval, (LOW, HIGH), side=["upper"])


def test_a_vector_has_an_entry_for_each_value_of_the_index_that_the_code_does_not_take():
    passes(special.softmax, Bound(SOFTMAX.term))
    assert "f(…)[" in failure(lambda x: special.softmax(x)[::-1], SOFTMAX)
    assert "1 entries were expected" in failure(lambda x: [*special.softmax(x), 0], SOFTMAX)
    passes(lambda x: list(accumulate(x)), Bound("Sum(x[j], (j, 1, i))", "1 <= i <= n", "n"))
    passes(lambda x: sum(x), Bound("Sum(x[j], (j, 1, i))", "1 <= i <= n", "n"))
    failure(lambda x: [sum(x)] * len(x), Bound("Sum(x[j], (j, 1, i))", "1 <= i <= n", "n"))
    mass = Bound("binomial(n, k)/2**n", "0 <= k <= n")
    passes(lambda n: stats.binom.pmf(np.arange(n + 1), n, 0.5), mass)
    failure(lambda n: stats.binom.pmf(np.arange(1, n + 2), n, 0.5), mass)
    outer = Bound("x[i]*y[j]", ["1 <= i <= n", "1 <= j <= m"], ["n", "m"])
    passes(lambda x, y: np.outer(x, y), outer)
    with pytest.raises(TypeError, match="no parameter k"):
        passes(lambda n: 1.0, mass)


@pytest.mark.parametrize(
    ("function", "bound", "options"),
    [
        (np.expm1, Bound("exp(t) - 1"), {"arrays": True}),
        (math.log1p, Bound("log(1 + t)", "t > -1"), {}),
        (math.log, Bound("log(t)", "t > 0"), {}),  # which has no signature
        (math.hypot, Bound("sqrt(a**2 + b**2)"), {}),
        (math.fsum, Bound("Sum(v[i], (i, 1, n))", "n >= 0"), {}),
        (math.pow, Bound("1/(1/x)**y", ["x > 0", "0 <= y <= 2"]), {}),
        (math.comb, Bound("factorial(n)/factorial(k)/factorial(n - k)", "0 <= k <= n"), {}),
        (special.rel_entr, Bound("q*log(q/p)", ["p > 0", "q > 0"]), {}),  # as they first appear
        (np.arctan2, Bound("pi/2 - atan(x/y)", ["x >= 0", "y > 0"]), {"names": {"y": 0, "x": 1}}),
        (lambda a, /, c: a - 2 * c, Bound("-2*c + b"), {}),
        (lambda *pair: pair[0] - 2 * pair[1], Bound("b - 2*a"), {}),
    ],
)
def test_ufuncs_and_positional_parameters(function, bound, options):
    passes(function, bound, **options)


def test_a_positional_call_is_shown_as_one():
    assert "arctan2(" in (message := failure(np.arctan2, Bound("pi/2 - atan(x/y)", ["x >= 0", "y > 0"])))
    assert "arctan2(x" not in message
    assert_monotone(np.tanh, Bound("t"), increasing="t", settings=TINY)
    with pytest.raises(TypeError, match="cannot call"):
        passes(np.hypot, Bound("t"))


def test_single_precision():
    seen = set()
    passes(lambda x: seen.add(type(x)) or -np.expm1(-x), EXPONENTIAL, dtype="float32")
    passes(lambda x: seen.add(x.dtype.type) or -np.expm1(-x), EXPONENTIAL, dtype=np.float32, arrays=True, accurate=True)
    passes(lambda x: seen.add(x.dtype.type) or x.var(ddof=1), VARIANCE, dtype=np.dtype("float32"))
    assert seen == {np.float32}
    assert "numpy.float32(" in failure(lambda x: -np.expm1(-x) * np.float32(1.00001), EXPONENTIAL, dtype="float32")
    passes(np.exp, Bound("exp(x)"), dtype="float32")  # which overflows from 89 on
    with pytest.raises(ValueError, match="dtype"):
        passes(np.exp, Bound("exp(x)"), dtype="int8")


def test_examples_are_tried_as_they_are():
    def wrong_once(n, delta):
        return 0.0 if n == 1234 else width(n, delta)

    passes(wrong_once, HOEFFDING)
    example = {"n": 1234, "delta": "1/20"}
    assert "delta = 0.05, n = 1234" in failure(wrong_once, examples=[example], ranges={"n": (1, 5)})
    clustered = {"x": [1e9 + 4, 1e9 + 7, 1e9 + 13]}
    assert "n = 3, x = [1000000004.0," in failure(lambda x: np.var(x), VARIANCE, examples=[clustered])

    def wrong_at_the_end(x):
        return [*special.softmax(x)[:-1], 0] if x == [1, 2, 3.5] else special.softmax(x)

    assert "i = 3, n = 3" in failure(wrong_at_the_end, SOFTMAX, examples=[{"x": [1, 2, 3.5]}])
    with pytest.warns(UserWarning, match="example .* was not tested, since the value is too large"):
        passes(math.exp, Bound("exp(x)"), examples=[{"x": 1000}])


@pytest.mark.parametrize(
    ("example", "said"),
    [
        ({"n": 1}, "missing input: delta"),
        ({"n": 0, "delta": 0.5}, "n >= 1 fails"),
        ({"m": 1}, "not an input"),
        (3, "3"),
    ],
)
def test_a_bad_example(example, said):
    with pytest.raises(ValueError, match=said):
        passes(width, HOEFFDING, examples=[example])
