"""Facts on the elementary functions, factorials and binomials."""

from collections.abc import Iterator
from math import factorial

from derivations.kernel.claims import RejectedError
from derivations.kernel.definedness import is_integer
from derivations.kernel.facts.table import fact, parts, small
from derivations.kernel.intervals import BOTTOM, TOP, Interval
from derivations.kernel.operators import OPERATORS
from derivations.kernel.operators.rows import natural
from derivations.kernel.terms import (
    INTEGER,
    PI,
    RELATIONS,
    TRUE,
    Term,
    add,
    all_of,
    any_of,
    eq,
    exp,
    fresh,
    implies,
    log,
    make,
    ne,
    num,
    var,
)


def _same_order(x: Term, y: Term, fx: Term, fy: Term) -> Term:
    return any_of(all_of(x < y, fx < fy), all_of(eq(x, y), eq(fx, fy)), all_of(x > y, fx > fy))


@fact
def laws(term: Term) -> Term:
    """What the row of its operator says of the term."""
    args, row = parts(term, *OPERATORS), OPERATORS[term.op]
    said = [*row.laws(term, *args), *(implies(condition, eq(term, value)) for condition, value in row.cases(*args))]
    return implies(row.domain(*args), all_of(*said))


@fact
def monotone(first: Term, second: Term) -> Term:
    """Two values of an operator that differ in the last argument, where its row says that it rises or falls."""
    (*others, x), (*same, y), row = parts(first, *OPERATORS), parts(second, first.op), OPERATORS[first.op]
    if others != same:
        raise RejectedError("another argument differs")
    orders = (
        implies(all_of(*_inside(x, region), *_inside(y, region)), _same_order(x, y, *values))
        for region, values in ((row.rises, (first, second)), (row.falls, (second, first)))
        if region
    )
    return implies(all_of(row.domain(*first.args), row.domain(*second.args)), all_of(*orders))


def _inside(x: Term, region: Interval) -> Iterator[Term]:
    if region.low is not BOTTOM:
        yield x > region.low if region.low_open else x >= region.low
    if region.high is not TOP:
        yield x < region.high if region.high_open else x <= region.high


@fact
def exp_increases(x: Term, y: Term) -> Term:
    return _same_order(x, y, exp(x), exp(y))


@fact
def log_increases(x: Term, y: Term) -> Term:
    return implies(all_of(x > 0, y > 0), _same_order(x, y, log(x), log(y)))


@fact
def take_logs(comparison: Term) -> Term:
    x, y = parts(comparison, *RELATIONS)
    return implies(all_of(x > 0, y > 0, comparison), make(comparison.op, log(x), log(y)))


@fact
def by_logs(comparison: Term) -> Term:
    x, y = parts(comparison, *RELATIONS)
    return implies(all_of(x > 0, y > 0, make(comparison.op, log(x), log(y))), comparison)


@fact
def by_squares(comparison: Term) -> Term:
    x, y = parts(comparison, ">", ">=", "==")
    return implies(
        all_of(x >= 0, y >= 0 if comparison.op == "==" else TRUE, make(comparison.op, x**2, y**2)), comparison
    )


@fact
def exp_taylor(x: Term, degree: Term) -> Term:
    """The remainder has the sign of the next term."""
    n = small(degree, 20)
    remainder = exp(x) - add(x**k / factorial(k) for k in range(n + 1))
    return _same_order(x if n % 2 == 0 else x**2, num(0), remainder, num(0))


def _between(first: Term, middle: Term, last: Term) -> Term:
    return any_of(*(all_of(a <= middle, middle <= b) for a, b in ((first, last), (last, first))))


@fact
def exp_remainder(x: Term, n: Term) -> Term:
    """At any order. Lagrange's form: the next term times the exponential of something between 0 and x. And near 0,
    the geometric series that starts with the next term."""
    k, size = fresh(var("k", INTEGER), x, n), make("abs", x)
    remainder = exp(x) - make("sum", k, x**k / make("factorial", k), 0, n)
    following, most = (base ** (n + 1) / make("factorial", n + 1) for base in (x, size))
    near = implies(size < n + 2, make("abs", remainder) <= most * (n + 2) / (n + 2 - size))
    return implies(natural(n), all_of(_between(following, remainder, exp(x) * following), near))


@fact
def log_remainder(x: Term, n: Term) -> Term:
    """Of -log(1 - x), at any order. It is the integral of t**n/(1 - t) from 0 to x."""
    k = fresh(var("k", INTEGER), x, n)
    remainder, following = -log(1 - x) - make("sum", k, x**k / k, 1, n), x ** (n + 1) / (n + 1)
    size = make("abs", remainder) <= make("abs", x) ** (n + 1) / ((n + 1) * make("min", 1, 1 - x))
    return implies(all_of(natural(n), x < 1), all_of(_between(following, remainder, following / (1 - x)), size))


@fact
def wave_remainder(x: Term, parity: Term, n: Term) -> Term:
    """Of the cosine (parity 0) or the sine (1), at any order: it is at most the size of the next term."""
    k, odd = fresh(var("k", INTEGER), x, n), small(parity, 1)
    partial = make("sum", k, (-1) ** k * x ** (2 * k + odd) / make("factorial", 2 * k + odd), 0, n)
    following = make("abs", x) ** (2 * n + (2 + odd)) / make("factorial", 2 * n + (2 + odd))
    return implies(natural(n), make("abs", make("sin" if odd else "cos", x) - partial) <= following)


@fact
def exp_quadratic(x: Term) -> Term:
    return implies(x <= 1, exp(x) <= 1 + x + 3 * x**2 / 4)


@fact
def log_tangent(x: Term) -> Term:
    return implies(x > 0, any_of(log(x) < x - 1, all_of(eq(x, 1), eq(log(x), 0))))


@fact
def log_pade(x: Term) -> Term:
    """The logarithmic mean lies between the harmonic and the arithmetic mean."""
    near, far = 2 * (x - 1) / (x + 1), (x - 1 / x) / 2
    return implies(x > 0, all_of(_same_order(x, num(1), log(x), near), _same_order(x, num(1), far, log(x))))


@fact
def power_laws(base: Term, exponent: Term) -> Term:
    """What the normal form cannot say of a power whose base may not be positive."""
    power, is_whole = base**exponent, all_of(is_integer(exponent), any_of(ne(base, 0), exponent >= 0))
    return all_of(
        implies(base > 0, power > 0),
        implies(eq(exponent, 0), eq(power, 1)),
        implies(all_of(eq(base, 0), exponent > 0), eq(power, 0)),
        implies(is_whole, eq(make("abs", power), make("abs", base) ** exponent)),
        implies(is_whole, eq(base ** (exponent + 1), base * power)),
        implies(all_of(is_whole, is_integer(exponent / 2)), power >= 0),
        implies(all_of(is_whole, is_integer((exponent + 1) / 2), base < 0), power < 0),
        implies(all_of(is_integer(base), natural(exponent)), make("integer", power)),
    )


@fact
def bernoulli(base: Term, exponent: Term) -> Term:
    power, tangent = base**exponent, 1 + exponent * (base - 1)
    above = implies(any_of(exponent >= 1, exponent <= 0), power >= tangent)
    return implies(base > 0, all_of(above, implies(all_of(exponent >= 0, exponent <= 1), power <= tangent)))


@fact
def pythagoras(x: Term) -> Term:
    return eq(make("sin", x) ** 2 + make("cos", x) ** 2, 1)


@fact
def angle_sum(x: Term, y: Term) -> Term:
    (sx, cx), (sy, cy), (s, c) = ((make("sin", t), make("cos", t)) for t in (x, y, x + y))
    return all_of(eq(s, sx * cy + cx * sy), eq(c, cx * cy - sx * sy))


@fact
def wave_signs(x: Term) -> Term:
    sine, cosine = make("sin", x), make("cos", x)
    return all_of(
        implies(all_of(x > -PI, x < PI), _same_order(x, num(0), sine, num(0))),
        implies(all_of(x > -3 * PI / 2, x < 3 * PI / 2), _same_order(x**2, PI**2 / 4, num(0), cosine)),
        implies(eq(x**2, PI**2), eq(sine, 0)),
    )


@fact
def wave_taylor(x: Term, degree: Term) -> Term:
    """The partial sums of the sine (odd degree) and the cosine (even) lie above and below it in turn, for x > 0."""
    n = small(degree, 20)
    partial = add((-1) ** (k // 2) * x**k / factorial(k) for k in range(n % 2, n + 1, 2))
    excess: Term = (-1) ** (n // 2) * (partial - make("sin" if n % 2 else "cos", x))
    if n == 0:
        return excess >= 0
    return _same_order(x if n % 2 else x**2, num(0), excess, num(0))


@fact
def stirling(n: Term) -> Term:
    """H. Robbins, "A remark on Stirling's formula", Amer. Math. Monthly 62 (1955)."""
    error = log(make("factorial", n)) - (log(2 * PI * n) / 2 + n * log(n) - n)
    return implies(all_of(is_integer(n), n >= 1), all_of(1 / (12 * n + 1) < error, error < 1 / (12 * n)))


@fact
def factorial_increases(m: Term, n: Term) -> Term:
    return implies(all_of(natural(m, n), m <= n), make("factorial", m) <= make("factorial", n))


@fact
def falling_factorial(n: Term, k: Term) -> Term:
    """n!/(n - k)! has k factors, from n - k + 1 to n."""
    ratio = log(make("factorial", n) / make("factorial", n - k))
    return implies(all_of(natural(n, k), k <= n), all_of(k * log(n - k + 1) <= ratio, ratio <= k * log(n)))


@fact
def binomial_bounds(n: Term, k: Term, x: Term) -> Term:
    """From below by comparing factors, and from above as one term, or the first terms, of (1 + x)**n."""
    i = fresh(var("i", INTEGER), n, k)
    size, most = log(make("binomial", n, k)), n * log(1 + x) - k * log(x)
    first_terms = make("sum", i, make("binomial", n, i), 0, k)
    bounds = all_of(k * log(n) - k * log(k) <= size, size <= most, implies(x <= 1, first_terms <= exp(most)))
    return implies(all_of(natural(n, k), k <= n, x > 0), bounds)
