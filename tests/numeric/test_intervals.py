"""Each interval operation contains its values, and each slope its difference quotients."""

from random import Random

import mpmath
import pytest
from flint import arb, ctx

from derivations.kernel.enclosures import Evaluator, UndefinedError
from derivations.kernel.operators import OPERATORS
from derivations.kernel.terms import SIGNATURES, make, var
from derivations.numeric.boxes import Box
from derivations.numeric.intervals import INF, NEGATIVE_INF, OPERATIONS, Interval, around, surely_defined
from tests.reference import REFERENCE, mpf


def random_float(rng):
    return rng.choice((rng.randint(-3, 6), rng.randint(-9, 9) / 4, rng.uniform(-1, 1) * 10 ** rng.randint(-9, 2)))


def interval_about(x, rng):
    low = rng.choice((x, x, x - abs(random_float(rng)), min(x, 0), None))
    high = rng.choice((x, x, x + abs(random_float(rng)), max(x, 0), None))
    return Interval(NEGATIVE_INF if low is None else arb(low), INF if high is None else arb(high))


def contains(interval, value):
    slack = mpmath.ldexp(abs(value), -300)
    return mpf(interval.low) - slack <= value <= mpf(interval.high) + slack


@pytest.mark.parametrize("op", [op for op in OPERATIONS if op != "pi"])
def test_containment(op):
    rng = Random(op)
    for _ in range(1500 if OPERATORS[op].minds_domain else 200):
        point = [random_float(rng) for _ in range(len(SIGNATURES[op].takes or ()) or rng.randint(1, 3))]
        args = [interval_about(x, rng) for x in point]
        with mpmath.workprec(400), ctx.workprec(rng.choice((8, 53, 120))):
            expected = REFERENCE[op](*map(mpmath.mpf, point))
            if surely_defined(op, args, lambda k, point=point: point[k] % 1 == 0):
                assert expected is not None, args
            try:
                result = OPERATIONS[op](*args)
            except UndefinedError:
                assert expected is None, args
            else:
                assert expected is None or contains(result, expected), (point, args)


@pytest.mark.parametrize("op", [op for op in OPERATIONS if op != "pi"])
def test_slopes(op):
    rng, x = Random(op), var("x")
    for _ in range(300 if OPERATORS[op].minds_domain else 100):
        ends = sorted(random_float(rng) for _ in range(2))
        lines = [(rng.randint(-2, 2), rng.randint(-2, 4)) for _ in range(len(SIGNATURES[op].takes or ()) or 2)]
        term = make(op, *(a * x + b if a else b for a, b in lines))
        box = Box(Evaluator({}), {x: around(ends[0]) | around(ends[1])})
        with mpmath.workprec(400):
            try:
                box.range(term)
            except UndefinedError:
                continue
            if ends[0] < ends[1] and not box.doubtful:
                first, last = (REFERENCE[op](*(a * mpmath.mpf(end) + b for a, b in lines)) for end in ends)
                assert contains(box.slope(term, x), (last - first) / (mpmath.mpf(ends[1]) - ends[0])), (term, ends)
