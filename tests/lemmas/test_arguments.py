"""Each argument proves what it should, and no plausible wrong use of it gets through."""

import pytest
from sympy import Abs, Eq, Function, IndexedBase, Sum, ceiling, exp, floor, log, oo, pi, sqrt, symbols

from derivations import InputError, check
from derivations.kernel.proofs import replay
from derivations.lemmas import (
    E,
    Event,
    Exists,
    F,
    ForAll,
    Independent,
    Inner,
    Known,
    Lemma,
    Norm,
    P,
    Random,
    Space,
    Sup,
    cauchy_schwarz,
    chernoff,
    confidence,
    independent_sum,
    jensen,
    markov,
    martingale,
    operator_norm,
    peeling,
    sample_size,
    solving,
    tower,
    triangle,
    union_bound,
)
from derivations.lemmas.plans import Plan
from derivations.search import prover
from derivations.search.pruning import Samples
from derivations.search.scripts import StuckError

x, t, s, delta, theta = symbols("x t s delta theta")
n, i, j, k = symbols("n i j k", integer=True)
X, Y, A, B = Random("X"), Random("Y"), Event("A"), Event("B")
u, v, M, f, g = IndexedBase("u"), IndexedBase("v"), IndexedBase("M"), Function("f"), Function("g")
h, each = Space("hypothesis").element("h"), (i, 1, n)

gaussian = E(exp(theta * X)) <= exp(theta**2 / 2)
tail = ForAll(t, P(t <= X) <= exp(-n * t**2), where=t >= 0)
unit = [delta > 0, delta < 1]
levels = ForAll((k, 1, oo), P(X(k) > k) <= s / k**2)
increasing = ForAll([x, t], X(x) <= X(t), where=x <= t)
peeled = P(Exists(x, X(x) > x + 1, where=x > 0)) <= pi**2 * s / 6
steps = [n >= 1, ForAll(each, E(exp(X[i]), given=i - 1) <= exp(s))]
adapted, product = ForAll(each, Known(X[i], i)), E(exp(Sum(X[i], each))) <= exp(n * s)
marginals = [n >= 1, ForAll(each, E(exp(X[i])) <= exp(s))]
image = Norm(Sum(M[i, j] * v[j], (j, 1, k)), each)

RIGHT = {
    "implication": ([], P(X > 2) <= P(X > 1), None),
    "complement": ([P(X > 1) <= s], P(X <= 2) >= 1 - s, None),
    "linearity": ([E(X) < oo, E(Y) < oo], Eq(E(2 * X + Y + 1), 2 * E(X) + E(Y) + 1), None),
    "bounded": ([X >= 0, X <= 1], E(X**2) <= E(X), None),
    "sum of means": ([n >= 1, ForAll(each, E(X[i]) <= t)], E(Sum(X[i], each)) <= n * t, None),
    "two events": ([P(A) <= s, P(B) <= t], P(A | B) <= s + t, union_bound()),
    "n events": ([n >= 1, ForAll(each, P(A[i]) <= s / n)], P(Exists(each, A[i])) <= s, union_bound()),
    "countably many": ([ForAll((i, 1, oo), P(A[i]) <= s / 2**i)], P(Exists((i, 1, oo), A[i])) <= s, union_bound()),
    "markov": ([X >= 0, t > 0, E(X) <= s], P(t <= X) <= s / t, markov()),
    "lower tail": ([t >= 0, ForAll(theta, gaussian)], P(-t >= X) <= exp(-(t**2) / 2), chernoff()),
    "theta in range": (
        [t >= 0, t <= 1, ForAll(theta, gaussian, where=[theta >= 0, theta <= 1])],
        P(t <= X) <= exp(-(t**2) / 2),
        chernoff(),
    ),
    "sub-gamma": (
        [t >= 0, ForAll(theta, E(exp(theta * X)) <= exp(theta**2 / (2 * (1 - theta))), where=[theta >= 0, theta < 1])],
        P(t <= X) <= exp(-(t**2) / (2 * (1 + t))),
        chernoff(),
    ),
    "peeling": ([levels, increasing], peeled, peeling(None, level=ceiling(x))),
    "confidence": ([n >= 1, *unit, tail], P(sqrt(log(1 / delta) / n) > X) >= 1 - delta, confidence()),
    "sample size": ([s > 0, *unit, n >= log(1 / delta) / s**2, tail], P(s <= X) <= delta, sample_size()),
    "tower": ([E(X, given=k) <= t], E(X) <= t, tower(k)),
    "known factor": ([Known(Y, k), Abs(X) <= 1, Abs(Y) <= 1], Eq(E(X * Y, given=k), Y * E(X, given=k)), None),
    "independent": ([Independent(X, k), Abs(X) <= 1], Eq(E(X**2, given=k), E(X**2)), None),
    "martingale": ([*steps, adapted], product, martingale(X[i], s, each)),
    "independent sum": ([*marginals, Independent(X[i], each)], product, independent_sum(X[i], s, each)),
    "jensen": ([Abs(X) <= 1], exp(E(X)) <= E(exp(X)), jensen(exp(x), x, at=X)),
    "jensen at a kink": ([Abs(X) <= 1], 2 * Abs(E(X)) <= E(2 * Abs(X)), jensen(2 * Abs(x), x, at=X)),
    "cauchy-schwarz": (
        [],
        Inner(u[i], X[i], each) <= Norm(u[i], each) * Norm(X[i], each),
        cauchy_schwarz(u[i], X[i], each),
    ),
    "triangle": ([], Norm(u[i] - v[i], each) <= Norm(u[i], each) + Norm(v[i], each), triangle(u[i], -v[i], each)),
    "operator norm": (
        [Sum(M[i, j] ** 2, (j, 1, k), each) <= 4],
        image <= 2 * Norm(v[j], (j, 1, k)),
        operator_norm(M[i, j], v[j], each, (j, 1, k)),
    ),
    "suprema": ([Sup(f(h), h) < oo, Sup(g(h), h) < oo], Sup(f(h) + g(h), h) <= Sup(f(h), h) + Sup(g(h), h), None),
    "mean of a supremum": ([ForAll(h, Abs(X(h)) <= t)], E(Sup(X(h), h)) <= t, None),
}

WRONG = {
    "an expectation that need not exist": ([X >= 0], E(X) >= 0, None),
    "a square that need not be integrable": ([E(X) < oo], E(X**2) < oo, None),
    "a bounded variable with an unbounded inverse": ([X > 0, X <= 1], E(1 / X) < oo, None),
    "bounds that are not uniform": ([ForAll(h, Abs(X(h)) <= f(h))], E(Sup(X(h), h)) < oo, None),
    "a union at the cost of one event": (
        [n >= 1, ForAll(each, P(A[i]) <= s)],
        P(Exists(each, A[i])) <= s,
        union_bound(),
    ),
    "a divergent budget": ([ForAll((i, 1, oo), P(A[i]) <= s / i)], P(Exists((i, 1, oo), A[i])) <= 2 * s, union_bound()),
    "a union over an uncountable family": ([ForAll(x, P(A(x)) <= 0)], P(Exists(x, A(x))) <= 0, union_bound()),
    "markov for a signed quantity": ([t > 0, E(X) <= s], P(t <= X) <= s / t, markov()),
    "a theta that depends on the data": (
        [t >= 0, ForAll(theta, gaussian)],
        P(t <= X) <= exp(-(t**2)),
        chernoff(theta=X),
    ),
    "a theta outside its range": (
        [t >= 0, ForAll(theta, gaussian, where=Abs(theta) <= 1)],
        P(t <= X) <= exp(-(t**2) / 2),
        chernoff(),
    ),
    "a negative threshold": ([ForAll(theta, gaussian)], P(t <= X) <= exp(-(t**2) / 2), chernoff()),
    "the lower tail from positive theta": (
        [t >= 0, ForAll(theta, gaussian, where=theta >= 0)],
        P(-t >= X) <= exp(-(t**2) / 2),
        chernoff(),
    ),
    "two tails at the cost of one": ([t >= 0, ForAll(theta, gaussian)], P(Abs(X) >= t) <= exp(-(t**2) / 2), chernoff()),
    "level 1 dropped": (
        [ForAll((k, 2, oo), P(X(k) > k) <= s / k**2), increasing],
        peeled,
        peeling(None, level=ceiling(x)),
    ),
    "a level below the parameter": ([levels, increasing], peeled, peeling(None, level=floor(x))),
    "a radius too small": ([n >= 1, *unit, tail], P(sqrt(log(1 / delta) / (2 * n)) > X) >= 1 - delta, confidence()),
    "too few samples": ([s > 0, *unit, n >= log(1 / delta) / s, tail], P(s <= X) <= delta, sample_size()),
    "a conditional expectation moved as a constant": (
        [Abs(X) <= 1, Abs(Y) <= 1],
        Eq(E(Y * E(X, given=k)), E(Y) * E(X, given=k)),
        tower(k),
    ),
    "a factor that is known too late": (
        [Known(Y, k + 1), Abs(X) <= 1, Abs(Y) <= 1],
        Eq(E(X * Y, given=k), Y * E(X, given=k)),
        None,
    ),
    "differences that are not adapted": (steps, product, martingale(X[i], s, each)),
    "terms that are not independent": ([*marginals, adapted], product, independent_sum(X[i], s, each)),
    "jensen the wrong way": ([Abs(X) <= 1], E(exp(X)) <= exp(E(X)), jensen(exp(x), x, at=X)),
    "a supremum moved out of a mean": ([ForAll(h, Abs(X(h)) <= 1)], E(Sup(X(h), h)) <= Sup(E(X(h)), h), None),
    "row sums alone": (
        [ForAll(each, ForAll((j, 1, k), M[i, j] >= 0)), ForAll(each, Sum(M[i, j], (j, 1, k)) <= 1)],
        image <= Norm(v[j], (j, 1, k)),
        operator_norm(M[i, j], v[j], each, (j, 1, k), sums=(1, 1)),
    ),
}


def prove(given, shows, by):
    (obligation,) = Plan(Lemma("claim", given=given, shows=shows, by=by)).obligations
    replay(obligation.goal, solving.solve(obligation))


@pytest.mark.parametrize("name", RIGHT)
def test_right_use(name):
    prove(*RIGHT[name])


@pytest.mark.parametrize("name", WRONG)
def test_wrong_use(name, monkeypatch):
    """Sample points would hide an unsound rule, by turning a false goal away before any rule sees it."""
    monkeypatch.setattr(Samples, "refute", lambda self, goal: False)
    monkeypatch.setattr(prover, "WORK", 200)
    with pytest.raises(StuckError):
        prove(*WRONG[name])


def test_a_random_level_is_refused_where_the_bound_holds_for_fixed_ones():
    fixed = Lemma("fixed", given=[t >= 0, ForAll(theta, gaussian)], shows=P(t <= X) <= exp(-(t**2) / 2))
    with pytest.raises(InputError, match="depends on the data"):
        check(Lemma("by-result", shows=P(Abs(Y) <= X) <= 1, by=fixed(t=Abs(Y))))
    lemma = Lemma("by-step", given=levels, shows=P(X(1) > 1) <= s)
    lemma.qed(by=lemma.step(P(X(k) > k) <= s / k**2, given=k >= 1)(k=Random("K", integer=True)))
    with pytest.raises(InputError, match="depends on the data"):
        check(lemma)


def test_a_result_is_used_along_a_subsequence():
    general = Lemma("general", given=Known(X, k), shows=Known(X**2, k + 1))
    prove([Known(Y, 2 * n)], Known(Y**2, 2 * n + 2), general({X: Y, F[j]: F[2 * j]}, k=n))
    with pytest.raises(StuckError):
        prove([Known(Y, -n)], Known(Y**2, -n - 1), general({X: Y, F[j]: F[-j]}, k=n))


def test_the_lemmas_behind_the_arguments_are_proved():
    from derivations import lemmas

    report = check(*lemmas.results_of(lemmas))
    assert {result.id: result.verdict for result in report.results if result.verdict != "proved"} == {}
    assert len(report.results) == 6
