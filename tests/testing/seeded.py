"""Implementations of well-known bounds: correct ones, and ones with a seeded bug."""

from functools import partial
from math import ceil, exp, expm1, factorial, floor, log, log1p, log2, log10, nan, pi, sqrt
from typing import NamedTuple

import numpy as np

from derivations import Bound

CONFIDENCE = ["0 < delta < 1", "n >= 1"]
HOEFFDING = Bound("sqrt(log(2/delta)/(2*n))", CONFIDENCE, "n")
TAIL = Bound("Min(1, 2*exp(-2*n*eps**2))", ["n >= 1", "eps > 0"], "n")
BERNSTEIN = Bound("sqrt(2*v*log(1/delta)/n) + b*log(1/delta)/(3*n)", [*CONFIDENCE, "b > 0", "0 <= v <= b**2/4"], "n")
UCB = Bound("mean + sqrt(2*log(t)/n)", ["0 <= mean <= 1", "1 <= n <= t"], ["n", "t"])
SAMPLES = Bound("ceiling(log(2/delta)/(2*eps**2))", ["0 < delta < 1", "0 < eps <= 1"])
HALVING = Bound("ceiling(n/2)*floor(log(n, 2))", "n >= 1", "n")
ANYTIME = Bound("sqrt(log(pi**2*n**2/(3*delta))/(2*n))", CONFIDENCE, "n")
BENNETT = Bound("exp(-n*v/b**2*((1 + b*t/v)*log(1 + b*t/v) - b*t/v))", ["n >= 1", "v > 0", "b > 0", "t >= 0"], "n")
WILSON = Bound(
    "(p + z**2/(2*n) + z*sqrt(p*(1 - p)/n + z**2/(4*n**2)))/(1 + z**2/n)", ["0 <= p <= 1", "n >= 1", "0 < z <= 10"], "n"
)
GEOMETRIC = Bound("Sum(gamma**k, (k, 0, n - 1))", ["0 <= gamma < 1", "n >= 1"], "n")
STEPS = Bound("Sum(1/sqrt(k), (k, 1, n))", "n >= 0", "n")
WEIGHTED = Bound(
    "sqrt(Sum(w[i]**2, (i, 1, n))*log(2/delta)/2)", [*CONFIDENCE, "w[i] >= 0", "Sum(w[i], (i, 1, n)) == 1"], "n"
)
REGRET = Bound("Sum(8*log(T)/gap[i] + (1 + pi**2/3)*gap[i], (i, 1, K))", ["1 <= K <= T", "0 < gap[i] <= 1"], ["K", "T"])
ANY_FAILURE = Bound("1 - (1 - p)**n", ["0 <= p <= 1", "n >= 1"], "n")
POISSON = Bound("exp(-rate)*rate**k/factorial(k)", ["0 < rate <= 50", "0 <= k <= 100"], "k")
KL_UCB = Bound.implicit(
    largest="q",
    where=["p <= q < 1", "n*(p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))) <= log(t)"],
    given=["0 < p < 1", "1 <= n < t"],
    integer=["n", "t"],
)


def kl_ucb(p, n, t, rounds=100, budget=log):
    low, high = p, 1.0
    for _ in range(rounds):
        q = (low + high) / 2
        inside = q < 1 and n * (p * log(p / q) + (1 - p) * log((1 - p) / (1 - q))) <= budget(t)
        low, high = (q, high) if inside else (low, q)
    return low


def bennett(n, v, b, t):
    u = b * t / v
    h = (1 + u) * log1p(u) - u if u > 0.01 else sum((-u) ** k / (k * (k - 1)) for k in range(2, 12))
    return exp(-n * v / b**2 * h)


class Case(NamedTuple):
    bound: Bound
    function: object
    options: dict = {}  # noqa: RUF012


CORRECT = {
    "hoeffding": Case(HOEFFDING, lambda n, delta: sqrt(log(2 / delta) / (2 * n))),
    "hoeffding, rearranged": Case(HOEFFDING, lambda n, delta: (0.5 * (log(2) - log(delta))) ** 0.5 / n**0.5),
    "hoeffding, on arrays": Case(HOEFFDING, lambda n, delta: np.sqrt(np.log(2 / delta) / 2 / n), {"arrays": True}),
    "tail": Case(TAIL, lambda n, eps: min(1, 2 * exp(-2 * n * eps * eps))),
    "bernstein": Case(BERNSTEIN, lambda n, delta, v, b: sqrt(-2 * v * log(delta) / n) - b * log(delta) / 3 / n),
    "ucb": Case(UCB, lambda mean, t, n: mean + sqrt(2 * log(t) / n)),
    "samples": Case(SAMPLES, lambda eps, delta: ceil(log(2 / delta) / (2 * eps**2))),
    "halving": Case(HALVING, lambda n: (n + 1) // 2 * (n.bit_length() - 1)),
    "anytime": Case(ANYTIME, lambda n, delta: sqrt((2 * log(pi * n) - log(3 * delta)) / (2 * n))),
    "bennett": Case(BENNETT, bennett),
    "wilson": Case(
        WILSON, lambda p, n, z: (2 * n * p + z * z + z * sqrt(4 * n * p * (1 - p) + z * z)) / (2 * (n + z * z))
    ),
    "geometric": Case(GEOMETRIC, lambda gamma, n: sum(gamma**k for k in range(n))),
    "steps": Case(STEPS, lambda n: np.sum(np.arange(1, n + 1) ** -0.5)),
    "weighted": Case(WEIGHTED, lambda w, delta: np.linalg.norm(w) * sqrt(log(2 / delta) / 2)),
    "regret": Case(REGRET, lambda gap, T: 8 * log(T) * sum(1 / g for g in gap) + (1 + pi**2 / 3) * sum(gap)),
    "any failure, careful": Case(ANY_FAILURE, lambda p, n: 1.0 if p == 1 else -expm1(n * log1p(-p))),
    "poisson": Case(POISSON, lambda rate, k: exp(-rate) * rate**k / factorial(k)),
    "kl-ucb": Case(KL_UCB, kl_ucb),
    "conservative": Case(HOEFFDING, lambda n, delta: sqrt(log(2 / delta) / n), {"side": "upper"}),
}

BUGS = {
    "constant: 1/delta": Case(HOEFFDING, lambda n, delta: sqrt(log(1 / delta) / (2 * n))),
    "constant: pi to six digits": Case(ANYTIME, lambda n, delta: sqrt(log(3.14159**2 * n**2 / (3 * delta)) / (2 * n))),
    "constant: in the lesser term": Case(
        BERNSTEIN, lambda n, delta, v, b: sqrt(-2 * v * log(delta) / n) - 2 * b * log(delta) / 3 / n
    ),
    "constant: pi**2/6": Case(REGRET, lambda gap, T: sum(8 * log(T) / g + (1 + pi**2 / 6) * g for g in gap)),
    "log base: 2": Case(UCB, lambda mean, t, n: mean + sqrt(2 * log2(t) / n)),
    "log base: 10": Case(KL_UCB, partial(kl_ucb, budget=log10)),
    "log base: e": Case(HALVING, lambda n: (n + 1) // 2 * floor(log(n))),
    "bracket: /2*n": Case(HOEFFDING, lambda n, delta: sqrt(log(2 / delta) / 2 * n)),
    "bracket: root ends early": Case(HOEFFDING, lambda n, delta: sqrt(log(2 / delta)) / (2 * n)),
    "bracket: denominator": Case(
        WILSON,
        lambda p, n, z: p + (z * z / (2 * n) + z * sqrt(p * (1 - p) / n + z * z / (4 * n * n))) / (1 + z * z / n),
    ),
    "bracket: square of the sum": Case(WEIGHTED, lambda w, delta: sqrt(sum(w) ** 2 * log(2 / delta) / 2)),
    "swapped counts": Case(UCB, lambda mean, t, n: mean + sqrt(2 * log(n) / t)),
    "swapped arms and horizon": Case(
        REGRET, lambda gap, T: sum(8 * log(len(gap)) / g + (1 + pi**2 / 3) * g for g in gap)
    ),
    "max for min": Case(TAIL, lambda n, eps: max(1, 2 * exp(-2 * n * eps * eps))),
    "no cap at 1": Case(TAIL, lambda n, eps: 2 * exp(-2 * n * eps * eps)),
    "bisection: 20 rounds": Case(KL_UCB, partial(kl_ucb, rounds=20)),
    "bisection: 32 rounds": Case(KL_UCB, partial(kl_ucb, rounds=32)),
    "integer division": Case(HALVING, lambda n: n // 2 * (n.bit_length() - 1)),
    "integer division: by 3": Case(
        ANYTIME, lambda n, delta: sqrt(log(pi**2 * (n * n // 3 or 1 / 3) / delta) / (2 * n))
    ),
    "off by one: n + 1": Case(UCB, lambda mean, t, n: mean + sqrt(2 * log(t + 1) / n)),
    "off by one: range": Case(STEPS, lambda n: sum(k**-0.5 for k in range(1, n))),
    "off by one: exponent": Case(GEOMETRIC, lambda gamma, n: sum(gamma**k for k in range(n + 1))),
    "off by one: at even n only": Case(HALVING, lambda n: (n // 2 + 1) * (n.bit_length() - 1)),
    "off by one: truncation": Case(SAMPLES, lambda eps, delta: int(log(2 / delta) / (2 * eps**2))),
    "off by one: first weight": Case(WEIGHTED, lambda w, delta: np.linalg.norm(w[1:] or w) * sqrt(log(2 / delta) / 2)),
    "clamp: delta": Case(HOEFFDING, lambda n, delta: sqrt(log(2 / max(delta, 1e-10)) / (2 * n))),
    "clamp: result": Case(TAIL, lambda n, eps: min(1, max(2 * exp(-2 * n * eps * eps), 1e-100))),
    "clamp: index at 1": Case(UCB, lambda mean, t, n: min(1, mean + sqrt(2 * log(t) / n))),
    "epsilon: in a denominator": Case(UCB, lambda mean, t, n: mean + sqrt(2 * log(t) / (n + 1e-7))),
    "epsilon: under a root": Case(
        BERNSTEIN, lambda n, delta, v, b: sqrt(-2 * (v + 1e-15) * log(delta) / n) - b * log(delta) / 3 / n
    ),
    "epsilon: in a log": Case(HOEFFDING, lambda n, delta: sqrt(log(2 / (delta + 1e-16)) / (2 * n))),
    "NaN: at v = 0": Case(
        BERNSTEIN,
        lambda n, delta, v, b: np.float64(v) / np.sqrt(v) * sqrt(-2 * log(delta) / n) - b * log(delta) / 3 / n,
    ),
    "NaN: at the largest variance": Case(
        BERNSTEIN,
        lambda n, delta, v, b: nan if v == b * b / 4 else sqrt(-2 * v * log(delta) / n) - b * log(delta) / 3 / n,
    ),
    "exception: at p = 1": Case(ANY_FAILURE, lambda p, n: -expm1(n * log1p(-p))),
    "exception: at n = t": Case(UCB, lambda mean, t, n: mean + sqrt(2 * log(t) / n) * (t - n) / (t - n)),
    "large n: 32-bit overflow": Case(
        ANYTIME, lambda n, delta: np.sqrt(np.log(pi**2 * np.int32(n) ** 2 / (3 * delta)) / (2 * n))
    ),
    "large n: capped": Case(TAIL, lambda n, eps: min(1, 2 * exp(-2 * min(n, 10**8) * eps * eps))),
    "small delta: through the confidence": Case(HOEFFDING, lambda n, delta: sqrt(log(2 / (1 - (1 - delta))) / (2 * n))),
    "single precision": Case(HOEFFDING, lambda n, delta: np.float32(sqrt(log(2 / delta) / (2 * n)))),
    "not conservative": Case(HOEFFDING, lambda n, delta: sqrt(log(3 / delta) / (2 * n + 1)), {"side": "upper"}),
}
