"""Each row is a slip that nothing can meet, and its repair, which something does."""

# ruff: noqa: SIM300

import pytest
from sympy import Abs, Eq, Function, Implies, IndexedBase, Rational, exp, log, symbols

from derivations.kernel.claims import Goal
from derivations.kernel.proofs import replay
from derivations.kernel.terms import FALSE
from derivations.lemmas import E, ForAll, Lemma, P, Random
from derivations.search.contradictions import contradiction_among

X, Y, f, a = Random("X"), Random("Y"), Function("f"), IndexedBase("a")
t, s, b, c, sigma = symbols("t s b c sigma")
i, n, k = symbols("i n k", integer=True)
half = Rational(1, 2)


def beyond_0(variable, formula):
    return ForAll(variable, Implies(variable >= 0, formula))


def mgf(variance):
    return ForAll(t, E(exp(t * X)) <= exp(variance * t**2 / 2))


GAUSS, SCALED = P(t <= X) <= exp(-(t**2) / 2), P(X - b >= t) <= 2 * exp(-(t**2) / (2 * sigma**2))
HOEFFDING, COUNT = P(Abs(X) >= n * t) <= 2 * exp(-2 * n * t**2), P(k <= X) <= half

ROWS = {  # what they share, the slip, and the repair
    "a tail at every t": ([], ForAll(t, GAUSS), beyond_0(t, GAUSS)),
    "with a scale": ([sigma > 0], ForAll(t, SCALED), beyond_0(t, SCALED)),
    "two-sided": ([n >= 1], ForAll(t, HOEFFDING), beyond_0(t, HOEFFDING)),
    "at every integer": ([], ForAll(k, COUNT), beyond_0(k, COUNT)),
    "a lower tail": ([], ForAll(t, P(X <= t) <= half), ForAll(t, P(X <= t) <= 1)),
    "a tail that stays": ([c > 0], beyond_0(t, P(X > t) >= c), beyond_0(t, P(X > t) >= c * exp(-t))),
    "a negative bound": (
        [],
        ForAll(t, Implies(t != 0, P(X > t) <= 1 / t)),
        ForAll(t, Implies(t > 0, P(X > t) <= 1 / t)),
    ),
    "signs": ([Eq(X**2, 1)], mgf(Rational(1, 4)), mgf(1)),
    "a variance": ([Eq(E(X**2), 1)], mgf(half), mgf(1)),
    "not centred": ([mgf(1)], Eq(E(X), half), Eq(E(X), 0)),
    "a mean": ([X >= 0, X <= 1], Eq(E(X), 2), Eq(E(X), 1)),
    "a mean, by letters": ([Abs(X) <= b, c > b], E(X) >= c, E(X) <= c),
    "a second moment": ([Abs(X) <= b], E(X**2) > b**2, E(X**2) >= b**2),
    "each of many": (
        [n >= 1, ForAll((i, 1, n), X[i] <= 1)],
        ForAll((i, 1, n), E(X[i]) > 1),
        ForAll((i, 1, n), E(X[i]) >= 1),
    ),
    "a conditional mean": ([X <= 1], E(X, given=1) >= 2, E(X, given=1) >= 1),
    "a negative variance": ([Eq(E(X), 2)], E(X**2) <= 3, E(X**2) <= 4),
    "a logarithm": ([X > 0, Eq(E(X), 1)], E(log(X)) > 0, E(log(X)) >= 0),
    "ordered means": ([X <= Y], E(X) > E(Y), E(X) >= E(Y)),
    "a sum of means": ([Eq(E(X), 1), Eq(E(Y), 1)], Eq(E(X + Y), 3), Eq(E(X + Y), 2)),
    "Markov": ([X >= 0, E(X) <= 1], P(X >= 4) >= half, P(X >= 2) >= half),
    "Chebyshev": ([E(X**2) <= 1], P(Abs(X) >= 2) >= half, P(Abs(X) >= 1) >= half),
    "an impossible event": ([X <= 1], P(X > 1) > 0, P(X >= 1) > 0),
    "disjoint events": ([P(X > 0) > half], P(X < 0) >= half, P(X < 1) >= half),
    "nested events": ([P(X > 1) >= half], P(X > 0) < half, P(X > 2) < half),
    "a function": ([ForAll(t, f(t) >= 0)], ForAll(t, f(t) <= t), ForAll(t, f(t) <= t**2)),
    "two variables": (
        [Eq(f(0), 0), Eq(f(1), 2)],
        *(ForAll(s, ForAll(t, f(s) - f(t) <= L * Abs(s - t))) for L in (1, 2)),
    ),
    "a sequence": ([n >= 1, ForAll((i, 1, n), a[i] > 1)], ForAll((i, 1, n), a[i] < i), ForAll((i, 1, n), a[i] < 2 * i)),
}


def hypotheses(*given):
    return Lemma("any", given=given, shows=c > 7).claim.goal().given


@pytest.mark.parametrize("name", ROWS)
def test_the_slip_is_found_and_the_repair_is_let_be(name):
    shared, slip, repair = ROWS[name]
    given = hypotheses(*shared, slip)
    proof = contradiction_among(given)
    assert proof
    replay(Goal(given, FALSE), proof)
    assert contradiction_among(hypotheses(*shared, repair)) is None
