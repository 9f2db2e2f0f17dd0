"""Right formulas in code that loses its digits, each with the cure that the message should name, and stable code."""

import math
import statistics
from math import exp, expm1, log, log1p, sqrt

import numpy as np
from scipy import special, stats

from derivations import Bound
from tests.testing.fresh import CHERNOFF, KL, VARIANCE
from tests.testing.seeded import ANY_FAILURE, BENNETT, Case

EXPONENTIAL = Bound("1 - exp(-x)", "x > 0")
SOFTPLUS = Bound("log(1 + exp(x))")
LOG_SUM_EXP = Bound("log(Sum(exp(x[i]), (i, 1, n)))", "n >= 1")
SOFTMAX = Bound("exp(x[i])/Sum(exp(x[j]), (j, 1, n))", "1 <= i <= n")
NORMAL_TAIL = Bound("1 - Phi(x)")
ROOT = Bound("sqrt(b**2 + c) - b", ["b > 0", "c > 0"])
COMPOUND = Bound("(1 + r/n)**n", ["0 < r <= 10", "1 <= n <= 10**18"], "n")
FAIR_COINS = Bound("binomial(2*n, n)/4**n", "0 <= n <= 2000")
LAPLACE = Bound("-Abs(x) - log(2)")
HAVERSINE = Bound("1 - cos(x)", "-3 <= x <= 3")
LOGISTIC = Bound("1/(1 + exp(-x))")
GEOMETRIC_MEAN = Bound("Product(x[i], (i, 1, n))**(1/n)", ["n >= 1", "x[i] > 0"])
ENTROPY = Bound("-Sum(xlogy(p[i], p[i]), (i, 1, n))", ["n >= 1", "p[i] >= 0", "Sum(p[i], (i, 1, n)) == 1"])
HARMONIC = Bound("Sum(g**k/(k + 1), (k, 0, n - 1))", ["1 <= n <= 2000", "0 < g <= 1"])
MEAN = Bound("Sum(x[i], (i, 1, n))/n", "1 <= n <= 2000")
SINGLE = {"dtype": "float32"}


def shifted(x):
    return max(x) + log(sum(exp(v - max(x)) for v in x))


def one_pass(x):
    return (sum(v * v for v in x) - sum(x) ** 2 / len(x)) / (len(x) - 1)


def bennett(n, v, b, t):
    return exp(-n * v / b**2 * ((1 + b * t / v) * log(1 + b * t / v) - b * t / v))


def welford(x):
    mean = squares = 0.0
    for count, v in enumerate(x, 1):
        step = v - mean
        mean += step / count
        squares += step * (v - mean)
    return squares / (len(x) - 1)


CURES = {
    "1 - exp": (Case(EXPONENTIAL, lambda x: 1 - exp(-x)), "expm1(-x)"),
    "1 - exp, in single precision": (Case(EXPONENTIAL, lambda x: 1 - np.exp(-x), SINGLE), "expm1(-x)"),
    "1 - exp, stated with expm1": (Case(Bound("-expm1(-x)", "x > 0"), lambda x: 1 - exp(-x)), "expm1(-x)"),
    "softplus, small": (Case(SOFTPLUS, lambda x: log(1 + exp(x)), {"ranges": {"x": (None, 0)}}), "log1p(exp(x))"),
    "softplus, large": (Case(SOFTPLUS, lambda x: log1p(exp(x))), "shift by the maximum"),
    "log-sum-exp": (
        Case(LOG_SUM_EXP, lambda x: np.log(np.exp(x).sum()), {"ranges": {"x": (-900, -700)}}),
        "shift by the maximum",
    ),
    "log-sum-exp, shifted": (Case(LOG_SUM_EXP, shifted), "log1p"),
    "softmax": (Case(SOFTMAX, lambda x: np.exp(x) / np.exp(x).sum()), "shift by the maximum"),
    "variance in one pass": (Case(VARIANCE, one_pass), "subtracting the mean"),
    "any failure": (Case(ANY_FAILURE, lambda p, n: 1 - (1 - p) ** n), "expm1(n*log1p(-p))"),
    "normal tail": (Case(NORMAL_TAIL, lambda x: 1 - special.ndtr(x)), "Phi(-x)"),
    "root of a quadratic": (Case(ROOT, lambda b, c: sqrt(b * b + c) - b), "/(sqrt(a) + b)"),
    "compound interest": (Case(COMPOUND, lambda r, n: (1 + r / n) ** n), "log1p(r/n)"),
    "central binomial": (Case(FAIR_COINS, lambda n: special.comb(2 * n, n) * 0.25**n), "lgamma"),
    "logarithm of a density": (Case(LAPLACE, lambda x: np.log(np.exp(-abs(x)) / 2)), "logarithm directly"),
    "1 - cos": (Case(HAVERSINE, lambda x: 1 - math.cos(x)), "2*sin(x/2)**2"),
    "logistic": (Case(LOGISTIC, lambda x: exp(x) / (1 + exp(x))), "shift by the maximum"),
    "chernoff": (Case(CHERNOFF, lambda d, mu: (exp(d) / (1 + d) ** (1 + d)) ** mu), "logarithms"),
    "kl": (Case(KL, lambda p, q: p * log(p / q) + (1 - p) * log((1 - p) / (1 - q))), "log1p"),
    "bennett": (Case(BENNETT, bennett), "log1p(b*t/v)"),
    "geometric mean": (Case(GEOMETRIC_MEAN, lambda x: math.prod(x) ** (1 / len(x))), "logarithms"),
}
BUGS = {name: case for name, (case, _) in CURES.items()}

CORRECT = {
    "expm1": Case(EXPONENTIAL, lambda x: -expm1(-x)),
    "expm1, in single precision": Case(EXPONENTIAL, lambda x: -np.expm1(-x), SINGLE),
    "logaddexp": Case(SOFTPLUS, lambda x: np.logaddexp(0, x), {"arrays": True}),
    "logaddexp, in single precision": Case(SOFTPLUS, lambda x: np.logaddexp(np.float32(0), x), SINGLE),
    "logsumexp": Case(LOG_SUM_EXP, lambda x: special.logsumexp(x)),
    "softmax": Case(SOFTMAX, special.softmax),
    "softmax, in single precision": Case(SOFTMAX, special.softmax, SINGLE),
    "variance in two passes": Case(VARIANCE, lambda x: np.var(x, ddof=1)),
    "variance, in single precision": Case(VARIANCE, lambda x: np.var(x, ddof=1), SINGLE),
    "variance, exact": Case(VARIANCE, lambda x: statistics.variance(x)),
    "welford": Case(VARIANCE, welford),
    "any failure": Case(ANY_FAILURE, lambda p, n: 1.0 if p == 1 else -expm1(n * log1p(-p))),
    "normal tail": Case(NORMAL_TAIL, stats.norm.sf, {"arrays": True}),
    "root of a quadratic": Case(ROOT, lambda b, c: c / (np.sqrt(b * b + c) + b), {"arrays": True}),
    "compound interest": Case(COMPOUND, lambda r, n: exp(n * log1p(r / n))),
    "central binomial": Case(FAIR_COINS, lambda n: exp(math.lgamma(2 * n + 1) - 2 * math.lgamma(n + 1) - n * log(4))),
    "haversine": Case(HAVERSINE, lambda x: 2 * math.sin(x / 2) ** 2),
    "logistic": Case(LOGISTIC, special.expit),
    "geometric mean": Case(GEOMETRIC_MEAN, lambda x: exp(sum(map(log, x)) / len(x))),
    "entropy": Case(ENTROPY, lambda p: special.entr(p).sum()),
    "long sum": Case(HARMONIC, lambda n, g: sum(g**k / (k + 1) for k in range(n))),
    "long mean": Case(MEAN, lambda x: np.mean(x)),
}
