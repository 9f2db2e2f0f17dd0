import math
import re
from fractions import Fraction
from random import Random

import mpmath
import pytest
from mpmath import mpf

from derivations import Bound, PrecisionError
from tests.numeric.test_bound import WIDTH, assert_digits
from tests.testing.seeded import KL_UCB


@pytest.mark.parametrize("eps", ["0.01", "1e-20", "1e-30", "1e-40", "1e-400", "5"])
def test_the_least_n(eps):
    least = WIDTH.inverse("n", at_most="eps", given="eps > 0").evaluate(eps=eps, delta="0.05")
    rounded_up = Bound("ceiling(log(40)/(2*eps**2))").evaluate(eps=eps, digits=5)
    with mpmath.workdps(1000):
        assert least == rounded_up == mpmath.ceil(mpmath.log(40) / 2 / mpf(eps) ** 2)


@pytest.mark.parametrize("n", [100, 10**9])
def test_the_least_delta(n):
    least = WIDTH.inverse("delta", at_most=Fraction(1, 10)).evaluate(n=n)
    assert_digits(least, lambda: 2 * mpmath.exp(-mpf(n) / 50))


@pytest.mark.parametrize(
    ("bound", "target", "expected"),
    [
        (Bound("1/sqrt(x)", integer="x"), {"at_most": "1/100"}, lambda: 10_000),
        (Bound("log(x, 2)", integer="x"), {"at_least": 10}, lambda: 1024),
        (Bound("exp(-x)"), {"at_most": "1e-100"}, lambda: 100 * mpmath.log(10)),
        (Bound("x*exp(x)"), {"at_most": 1, "largest": True}, lambda: mpmath.lambertw(1)),
        (Bound("Sum(1/k, (k, 1, x))"), {"at_least": 10}, lambda: 12_367),
        (Bound("Sum(x**k, (k, 1, 2))", "x >= 0"), {"at_least": 1}, lambda: mpmath.phi - 1),
        (Bound("factorial(x)"), {"at_least": 10**6}, lambda: 10),
        (Bound("ceiling(1/x)", "x > 0"), {"at_most": 3}, lambda: 1 / mpf(3)),
        (Bound("Min(1, 2*exp(-x**2))", "x > 0"), {"at_most": "1/2"}, lambda: mpmath.sqrt(mpmath.log(4))),
        (Bound("x", "1/3 < x < 1"), {"at_most": 5}, lambda: 1 / mpf(3)),
        # Not monotone: the first solution is in a narrow dip, which bisection would miss.
        (Bound("Min(1/x, 10**12*Abs(x - 7))", "x > 0"), {"at_most": "1/100"}, lambda: 7 - mpf(10) ** -14),
        (Bound("log(x)/x", "x >= 1", "x"), {"at_most": "1/100"}, lambda: 1),
        (Bound("log(x)/x", "x >= 2", "x"), {"at_most": "1/100"}, lambda: 648),
    ],
)
def test_inverses(bound, target, expected):
    assert_digits(bound.inverse("x", **target).evaluate(), expected)


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("n <= 100*log(n)", lambda n: n <= 100 * math.log(n)),
        ("sqrt(n) <= 5*log(n + 1)", lambda n: n**0.5 <= 5 * math.log(n + 1)),
        ("sqrt(log(n)/n) >= 1/20", lambda n: math.log(n) / n >= 1 / 400),
        ("n*log(n) <= 40*log(n)**3 + n", lambda n: n * math.log(n) <= 40 * math.log(n) ** 3 + n),
        ("2**n <= n**10", lambda n: 2**n <= n**10),
        ("n**2 - 90*n < 7", lambda n: n * n - 90 * n < 7),
        ("n*exp(-n/100) >= 1", lambda n: n * math.exp(-n / 100) >= 1),
        ("factorial(n) <= 30**n", lambda n: math.lgamma(n + 1) <= n * math.log(30)),
    ],
)
def test_the_last_n_before_one_side_outgrows_the_other(condition, holds):
    last = max(filter(holds, range(2, 10_000)))
    assert Bound.implicit(largest="n", where=["n >= 2", condition], integer="n").evaluate() == last
    mirrored = re.sub(r"\bn\b", "(-m)", condition)
    assert Bound.implicit(least="m", where=["m <= -2", mirrored], integer="m").evaluate() == -last


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        (["x > 0", "1/x >= 5"], 0),
        (["1/x >= 5"], 0),
        (["x > 0", "log(1/x) >= 500"], 0),
        (["0 < x < 1", "x*log(1/x) <= 1e-9"], 0),
        (["x > 0", "sqrt(log(2/x)/20) >= 3"], 0),
        (["x > 1", "1/(x - 1) >= 5"], 1),
        (["x > 0", "1/x >= 5", "x >= 1e-40*log(1/x)**0"], 1e-40),
        (["x >= 0", "x*(x - 1) >= 0"], 0),  # which fails just above 0
    ],
)
def test_an_infimum_at_an_open_end(where, expected):
    assert float(Bound.implicit(least="x", where=where).evaluate()) == expected
    mirrored = [re.sub(r"\bx\b", "(-y)", condition) for condition in where]
    assert float(Bound.implicit(largest="y", where=mirrored).evaluate()) == -expected


def test_a_name_in_a_shifted_limit_is_solved_for_as_an_integer():
    clash = Bound("1 - Product(1 - k/365, (k, 0, n - 1))", "1 <= n <= 365")
    assert clash.inverse("n", at_least="1/2").evaluate() == 23


def test_integer_inverses_agree_with_trying_every_value():
    rng = Random(0)
    for _ in range(60):
        a, b, c, target = (rng.randint(-40, 40) for _ in range(4))
        bound = Bound(f"(x - {a})*(x - {b})*(x - {c}) + 50*floor(x/7)", "-60 <= x <= 60", "x")
        solutions = [x for x in range(-60, 61) if (x - a) * (x - b) * (x - c) + 50 * (x // 7) <= target]
        assert bound.inverse("x", at_most=target, largest=True).evaluate() == max(solutions)
        assert bound.inverse("x", at_least=target + 1).evaluate() == min({*range(-60, 61)} - {*solutions})


@pytest.mark.parametrize(("p", "n", "t"), [("0.3", 10, 100), ("1e-12", 10**9, 10**9 + 1), ("0.999", 500, 600)])
def test_the_kl_ucb_index(p, n, t):
    q = KL_UCB.evaluate(p=p, n=n, t=t)
    with mpmath.workdps(120):
        p = mpf(p)
        below, above = (
            p * mpmath.log(p / x) + (1 - p) * mpmath.log((1 - p) / (1 - x)) for x in (q - q / 10**50, q + q / 10**50)
        )
        assert below < mpmath.log(t) / n < above


def test_a_solution_that_only_touches():
    assert_digits(
        Bound.implicit(largest="q", where=["q >= p", "(q - p)**2 <= 0"]).evaluate(p="1/3"), lambda: 1 / mpf(3)
    )


@pytest.mark.parametrize("bound", [Bound("1 + 1/n", "n >= 1", "n"), Bound("n"), Bound("n", integer="n")])
def test_no_solution(bound):
    with pytest.raises(ValueError, match="there is no least n"):
        bound.inverse("n", at_most="1/2").evaluate()


def test_a_search_that_cannot_end_says_so():
    with pytest.raises(PrecisionError, match="could not rule out"):
        Bound("sin(x)", "x > 0").inverse("x", at_most=0, largest=True).evaluate()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: WIDTH.inverse("m", at_most=1), "not an input"),
        (lambda: WIDTH.inverse("n"), "one of at_most and at_least"),
        (lambda: WIDTH.inverse("n", at_most=1).evaluate(delta=2), "delta < 1"),
        (lambda: Bound.implicit(least="q", where="q**2 == 2"), "as an inequality"),
        (lambda: Bound.implicit(least="q", where="p > 0"), "no condition mentions"),
        (lambda: Bound.implicit(where="p > 0"), "one of least and largest"),
    ],
)
def test_misuse(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.parametrize("largest", [False, True])
@pytest.mark.parametrize(
    "entropy", ["-p*log(p, 2) - (1 - p)*log(1 - p, 2)", "1 - (p*log(2*p) + (1 - p)*log((1 - p)/(1/2)))/log(2)"]
)
def test_p_log_p_is_seen_to_be_small_near_0(entropy, largest):
    p = Bound(entropy, "0 < p < 1").inverse("p", at_least="1/2", largest=largest).evaluate(digits=20)
    assert float(1 - p if largest else p) == pytest.approx(0.11002786443835955, rel=1e-14)
