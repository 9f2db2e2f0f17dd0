"""A second set, written after the defaults were fixed, on other formulas."""

import math
import statistics
from math import ceil, comb, exp, expm1, log, log1p, log2, sqrt

import numpy as np
from scipy.special import xlog1py, xlogy

from derivations import Bound
from tests.testing.seeded import Case

UNIT = ["0 < delta < 1", "n >= 2"]
MAURER = Bound("sqrt(2*V*log(2/delta)/n) + 7*log(2/delta)/(3*(n - 1))", [*UNIT, "0 <= V <= 1/4"], "n")
PAC_BAYES = Bound("risk + sqrt((KL + log(2*sqrt(n)/delta))/(2*n))", [*UNIT, "0 <= risk <= 1", "KL >= 0"], "n")
VC = Bound("sqrt(8*(d*log(2*E*n/d) + log(4/delta))/n)", [*UNIT, "1 <= d <= n"], ["n", "d"])
MOSS = Bound("sqrt(4/s*Max(0, log(T/(K*s))))", ["1 <= s <= T", "2 <= K <= T"], ["s", "K", "T"])
COMPOSITION = Bound("sqrt(2*k*log(1/delta))*eps + k*eps*(exp(eps) - 1)", ["0 < delta < 1", "eps > 0", "k >= 1"], "k")
CHERNOFF = Bound("(exp(d)/(1 + d)**(1 + d))**mu", ["d >= 0", "mu > 0"])
KL = Bound("p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))", ["0 < p < 1", "0 < q < 1"])
MIXING = Bound("ceiling(log(1/(eps*least))/gap)", ["0 < eps < 1", "0 < least <= 1/2", "0 < gap <= 1"])
BINOMIAL = Bound("Sum(binomial(n, j)*p**j*(1 - p)**(n - j), (j, k, n))", ["0 <= k <= n", "0 <= p <= 1"])
VARIANCE = Bound("Sum((x[i] - Sum(x[j], (j, 1, n))/n)**2, (i, 1, n))/(n - 1)", "n >= 2")
SUB_EXPONENTIAL = Bound("exp(-Min(t**2/(2*v), t/(2*b)))", ["t >= 0", "v > 0", "b > 0"])
DISCOUNTED = Bound("r*Sum(g**k, (k, H, oo))", ["r > 0", "0 < g < 1", "H >= 0"])
SAMPLE_SIZE = Bound("2*exp(-2*n*eps**2)", ["n >= 1", "0 < eps <= 1"], "n").inverse(
    "n", at_most="delta", given="0 < delta < 1"
)


def maurer(V, n, delta, less=1, factor=7 / 3):
    return (2 * V * log(2 / delta) / n) ** 0.5 + factor * log(2 / delta) / (n - less)


def divergence(a, b, gap):
    """a*log(a/b) - a + b, which is never negative, so that two of them do not cancel."""
    u = gap / b
    return a * log(a / b) - gap if abs(u) > 0.01 else b * sum((-u) ** k / (k * (k - 1)) for k in range(2, 12))


def binomial_tail(n, k, p, shift=0):
    """In logarithms, since p**j underflows before the term does."""
    return math.fsum(exp(log(comb(n, j)) + xlogy(j, p) + xlog1py(n - j, -p)) for j in range(k + shift, n + 1))


CORRECT = {
    "maurer": Case(MAURER, maurer),
    "pac-bayes": Case(
        PAC_BAYES, lambda risk, KL, n, delta: risk + sqrt((KL + log(2) + log(n) / 2 - log(delta)) / 2 / n)
    ),
    "vc": Case(VC, lambda n, d, delta: np.sqrt(8 / n * (d * (1 + np.log(2 * n / d)) + np.log(4 / delta)))),
    "moss": Case(MOSS, lambda s, K, T: sqrt(4 / s * log(max(1, T / K / s)))),
    "moss, by logarithms": Case(MOSS, lambda s, K, T: 2 * sqrt(max(0, log(T) - log(K) - log(s)) / s)),
    "composition": Case(COMPOSITION, lambda k, eps, delta: eps * (sqrt(-2 * k * log(delta)) + k * expm1(eps))),
    "chernoff, by logarithms": Case(CHERNOFF, lambda d, mu: exp(mu * (d - (1 + d) * log1p(d)))),
    "kl": Case(KL, lambda p, q: divergence(p, q, p - q) + divergence(1 - p, 1 - q, q - p)),
    "mixing": Case(MIXING, lambda eps, least, gap: ceil(-log(eps * least) / gap)),
    "binomial": Case(BINOMIAL, binomial_tail),
    "variance": Case(VARIANCE, lambda x: np.var(x, ddof=1)),
    "variance, exact": Case(VARIANCE, lambda x: statistics.variance(x)),
    "sub-exponential": Case(SUB_EXPONENTIAL, lambda t, v, b: exp(-t * t / 2 / v) if t <= v / b else exp(-t / 2 / b)),
    "discounted": Case(DISCOUNTED, lambda r, g, H: r * g**H / (1 - g)),
    "sample size": Case(SAMPLE_SIZE, lambda eps, delta: max(1, ceil(log(2 / delta) / (2 * eps * eps)))),
}

BUGS = {
    "n for n - 1": Case(MAURER, lambda V, n, delta: maurer(V, n, delta, less=0)),
    "7//3": Case(MAURER, lambda V, n, delta: maurer(V, n, delta, factor=7 // 3)),
    "floored variance": Case(MAURER, lambda V, n, delta: maurer(max(V, 1e-12), n, delta)),
    "isqrt": Case(PAC_BAYES, lambda risk, KL, n, delta: risk + sqrt((KL + log(2 * math.isqrt(n) / delta)) / 2 / n)),
    "KL capped": Case(
        PAC_BAYES, lambda risk, KL, n, delta: risk + sqrt((min(KL, 1e5) + log(2 * n**0.5 / delta)) / 2 / n)
    ),
    "e to five digits": Case(VC, lambda n, d, delta: sqrt(8 / n * (d * log(2 * 2.7183 * n / d) + log(4 / delta)))),
    "no positive part": Case(MOSS, lambda s, K, T: sqrt(4 / s * abs(log(T / K / s)))),
    "T//K": Case(MOSS, lambda s, K, T: sqrt(4 / s * log(max(1, T // K / s)))),
    "linearised": Case(
        COMPOSITION, lambda k, eps, delta: eps * (sqrt(-2 * k * log(delta)) + k * (eps if eps < 1e-3 else expm1(eps)))
    ),
    "weaker form": Case(CHERNOFF, lambda d, mu: exp(-mu * d * d / (2 + d))),
    "clipped q": Case(KL, lambda p, q: p * log(p / min(q, 1 - 1e-9)) + (1 - p) * log((1 - p) / (1 - min(q, 1 - 1e-9)))),
    "bits": Case(KL, lambda p, q: p * log2(p / q) + (1 - p) * log2((1 - p) / (1 - q))),
    "round for ceil": Case(MIXING, lambda eps, least, gap: round(-log(eps * least) / gap)),
    "strict tail": Case(BINOMIAL, lambda n, k, p: binomial_tail(n, k, p, shift=1)),
    "0 at p = 1": Case(BINOMIAL, lambda n, k, p: binomial_tail(n, k, p) if p < 1 else 0.0),
    "ddof": Case(VARIANCE, lambda x: np.var(x)),
    "wrong switch": Case(SUB_EXPONENTIAL, lambda t, v, b: exp(-t * t / 2 / v) if t <= 1.1 * v / b else exp(-t / 2 / b)),
    "series cut short": Case(DISCOUNTED, lambda r, g, H: r * sum(g**k for k in range(H, H + 2000))),
    "search capped": Case(SAMPLE_SIZE, lambda eps, delta: min(2**31, max(1, ceil(log(2 / delta) / (2 * eps * eps))))),
    "one too many": Case(SAMPLE_SIZE, lambda eps, delta: ceil(log(2 / delta) / (2 * eps * eps)) + 1),
}
