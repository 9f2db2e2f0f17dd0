"""The named distributions. To say that a quantity has one is to say all of its row, so each column is trusted.

The masses or the distribution function fix the law. The rest follows from them, and spares the prover an integral.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from inspect import signature
from typing import NamedTuple

from derivations.kernel.definedness import is_integer
from derivations.kernel.terms import (
    HALF,
    INTEGER,
    ONE,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    eq,
    exp,
    forall,
    fresh,
    implies,
    lift,
    make,
    mul,
    sqrt,
    var,
)
from derivations.readers.chance import OMEGA, mean, probability

Partial = Callable[[Term], tuple[Term, Term]]  # where a function is given by a formula, and that formula


class Law(NamedTuple):
    domain: Term  # of its parameters
    support: Callable[[Term], Term]
    moments: Sequence[Term]  # the first four
    mgf: Partial | None
    mass: Partial | None = None  # at an integer
    cdf: Partial | None = None


def _rising(x: Term, count: int) -> Term:
    return mul(x + j if j else x for j in range(count))


def _from_factorial_moments(a: Term, b: Term, c: Term, d: Term) -> list[Term]:
    return [a, b + a, c + 3 * b + a, d + 6 * c + 7 * b + a]


def bernoulli(p: Term) -> Law:
    return Law(
        all_of(p >= 0, p <= 1),
        lambda x: any_of(eq(x, 0), eq(x, 1)),
        [p] * 4,
        lambda s: (TRUE, 1 - p + p * exp(s)),
        mass=lambda k: (all_of(k >= 0, k <= 1), k * p + (1 - k) * (1 - p)),
    )


def rademacher() -> Law:
    return Law(
        TRUE,
        lambda x: eq(make("abs", x), 1),
        [ZERO, ONE, ZERO, ONE],
        lambda s: (TRUE, make("cosh", s)),
        mass=lambda k: (eq(make("abs", k), 1), HALF),
    )


def binomial(n: Term, p: Term) -> Law:
    return Law(
        all_of(is_integer(n), n >= 0, p >= 0, p <= 1),
        lambda x: all_of(is_integer(x), x >= 0, x <= n),
        _from_factorial_moments(*(mul((n - j if j else n) * p for j in range(k)) for k in (1, 2, 3, 4))),
        lambda s: (TRUE, (1 - p + p * exp(s)) ** n),
        mass=lambda k: (all_of(k >= 0, k <= n), make("binomial", n, k) * p**k * (1 - p) ** (n - k)),
    )


def poisson(rate: Term) -> Law:
    return Law(
        rate > 0,
        lambda x: all_of(is_integer(x), x >= 0),
        _from_factorial_moments(rate, rate**2, rate**3, rate**4),
        lambda s: (TRUE, exp(rate * (exp(s) - 1))),
        mass=lambda k: (k >= 0, exp(-rate) * rate**k / make("factorial", k)),
    )


def geometric(p: Term) -> Law:
    """The number of trials up to and with the first success."""
    q = 1 - p
    return Law(
        all_of(p > 0, p <= 1),
        lambda x: all_of(is_integer(x), x >= 1),
        _from_factorial_moments(1 / p, 2 * q / p**2, 6 * q**2 / p**3, 24 * q**3 / p**4),
        lambda s: (q * exp(s) < 1, p * exp(s) / (1 - q * exp(s))),
        mass=lambda k: (k >= 1, p * q ** (k - 1)),
    )


def uniform(low: Term, high: Term) -> Law:
    width = high - low
    return Law(
        low < high,
        lambda x: all_of(x >= low, x <= high),
        [(low + high) / 2, *((high**k - low**k) / (k * width) for k in (3, 4, 5))],
        lambda s: (make("!=", s, 0), (exp(s * high) - exp(s * low)) / (s * width)),
        cdf=lambda t: (all_of(t >= low, t <= high), (t - low) / width),
    )


def _symmetric(centre: Term, second: Term, fourth: Term) -> list[Term]:
    """The moments about 0, from the central ones."""
    return [centre, centre**2 + second, centre**3 + 3 * centre * second, centre**4 + 6 * centre**2 * second + fourth]


def gaussian(centre: Term, variance: Term) -> Law:
    return Law(
        variance > 0,
        lambda x: TRUE,
        _symmetric(centre, variance, 3 * variance**2),
        lambda s: (TRUE, exp(s * centre + s**2 * variance / 2)),
        cdf=lambda t: (TRUE, make("Phi", (t - centre) / sqrt(variance))),
    )


def exponential(rate: Term) -> Law:
    return gamma(ONE, rate)._replace(
        mgf=lambda s: (s < rate, rate / (rate - s)), cdf=lambda t: (t >= 0, 1 - exp(-rate * t))
    )


def laplace(centre: Term, scale: Term) -> Law:
    return Law(
        scale > 0,
        lambda x: TRUE,
        _symmetric(centre, 2 * scale**2, 24 * scale**4),
        lambda s: (make("abs", s) < 1 / scale, exp(s * centre) / (1 - scale**2 * s**2)),
        cdf=lambda t: (TRUE, make("if", t <= centre, exp((t - centre) / scale) / 2, 1 - exp((centre - t) / scale) / 2)),
    )


def gamma(shape: Term, rate: Term) -> Law:
    return Law(
        all_of(shape > 0, rate > 0),
        lambda x: x >= 0,
        [_rising(shape, k) / rate**k for k in (1, 2, 3, 4)],
        lambda s: (s < rate, (rate / (rate - s)) ** shape),
        cdf=lambda t: (t >= 0, make("gammainc", shape, rate * t)),
    )


def beta(a: Term, b: Term) -> Law:
    return Law(
        all_of(a > 0, b > 0),
        lambda x: all_of(x >= 0, x <= 1),
        [_rising(a, k) / _rising(a + b, k) for k in (1, 2, 3, 4)],
        None,
        cdf=lambda t: (all_of(t >= 0, t <= 1), make("betainc", a, b, t)),
    )


_ROWS: list[Callable[..., Law]] = [bernoulli, rademacher, binomial, poisson, geometric]
_ROWS += [uniform, gaussian, exponential, laplace, gamma, beta]
LAWS = {row.__name__: row for row in _ROWS}


def parameters_of(name: str) -> list[str]:
    return list(signature(LAWS[name]).parameters)


def moments(x: Term, law: Law, highest: int = 4) -> Iterator[Term]:
    return (eq(mean(x**k if k > 1 else x), value) for k, value in enumerate(law.moments[:highest], 1))


def _for_each(like: Term, x: Term, law: Law, formula: Partial | None, subject: Callable[[Term], Term]) -> Term:
    if formula is None:
        return TRUE
    v = fresh(like, x, law.domain, *law.moments)
    where, value = formula(v)
    return forall(v, implies(where, eq(subject(v), lift(value))))


def generating_function(x: Term, law: Law) -> Term:
    return _for_each(var("theta"), x, law, law.mgf, lambda s: mean(exp(s * x)))


def chances(x: Term, law: Law) -> Term:
    """Its masses; or its distribution function, which has no jump."""
    cdf = law.cdf
    tail = cdf and (lambda t: (cdf(t)[0], 1 - cdf(t)[1]))
    return all_of(
        _for_each(var("k", INTEGER), x, law, law.mass, lambda k: probability(eq(x, k))),
        _for_each(var("t"), x, law, law.cdf, lambda t: probability(x <= t)),
        _for_each(var("t"), x, law, law.cdf, lambda t: probability(x < t)),
        _for_each(var("t"), x, law, tail, lambda t: probability(x > t)),
        _for_each(var("t"), x, law, tail, lambda t: probability(x >= t)),
    )


def distributed(x: Term, law: Law) -> Term:
    support = forall(OMEGA, law.support(x))
    return all_of(law.domain, support, *moments(x, law), generating_function(x, law), chances(x, law))


def sub_exponential(x: Term, variance: Term, scale: Term | None = None, centre: Term | None = None) -> Term:
    """About its mean, which is the centre if that is known. With no scale it is sub-Gaussian."""
    s = fresh(var("theta"), x, variance, scale or x, centre or x)
    where = TRUE if scale is None else make("abs", s) <= 1 / scale
    return forall(
        s, implies(where, mean(exp(s * (x if centre is ZERO else x - (centre or mean(x))))) <= exp(s**2 * variance / 2))
    )
