"""Arithmetic, order, rounding and counting."""

from functools import reduce
from math import comb, factorial
from operator import add

from flint import arb, fmpq, fmpz

from derivations.kernel.intervals import EVERYTHING, NEGATIVE, NOUGHT, OF_SIGNS, POSITIVE, Interval, point
from derivations.kernel.numbers import (
    EXACT_BITS,
    Number,
    UndefinedError,
    bounded,
    exponential,
    floor,
    logarithm,
    power,
    product,
    quotient,
    whole,
)
from derivations.kernel.operators.rows import Operator, always, everywhere, natural, reals, span
from derivations.kernel.terms import ONE, TRUE, ZERO, Term, all_of, any_of, eq, implies, is_integer, log, make, mul, ne

_UP_TO_ONE = span("[0, 1)")


def _larger(a: Number, b: Number) -> Number:
    return a if a >= b else b if b >= a else arb(a).max(arb(b))


def _natural(x: Number) -> int:
    count = whole(x)
    if count is None or count < 0:
        raise UndefinedError
    return int(count)


def _factorial(x: Number) -> Number:
    n = _natural(x)
    return fmpq(factorial(n)) if n * n.bit_length() <= EXACT_BITS else arb(n + 1).gamma()


def _binomial(top: Number, bottom: Number) -> Number:
    n, k = _natural(top), _natural(bottom)
    if k > n:
        return fmpq(0)
    if min(n, min(k, n - k) * n.bit_length()) <= EXACT_BITS:
        return fmpq(fmpz.bin_uiui(n, k) if n < 2**32 else comb(n, k))
    return arb(n + 1).gamma() / arb(k + 1).gamma() / arb(n - k + 1).gamma()


def _power_domain(base: Term, exponent: Term) -> Term:
    if base.op == "num" and base.data > 0:
        return TRUE
    if exponent.op == "num":
        if exponent.data.q == 1:
            return TRUE if exponent.data >= 0 else ne(base, 0)
        return base >= 0 if exponent.data > 0 else base > 0
    return all_of(_either(base >= 0, is_integer(exponent)), any_of(ne(base, 0), exponent >= 0))


def _either(first: Term, second: Term) -> Term:
    return TRUE if second is TRUE else any_of(first, second)


def _power_range(base: Interval, exponent: Interval) -> Interval:
    if base == point(fmpq(-1)):
        return span("[-1, 1]")
    if exponent.low == exponent.high:
        e = exponent.low
        outside = (NOUGHT if e < 0 else 0) | (NEGATIVE if e.q != 1 else 0)
        return point(fmpq(1)) if e == 0 else EVERYTHING if base.signs & outside else base.raised(e)
    if base.signs == POSITIVE:
        return base.image(logarithm, EVERYTHING).times(exponent).image(exponential, OF_SIGNS[POSITIVE])
    if (base.signs | exponent.signs) & NEGATIVE:
        return EVERYTHING
    return span("[0, 1]") if base.high <= 1 else OF_SIGNS[POSITIVE | NOUGHT]


def _power_partials(base: Term, exponent: Term) -> list[Term]:
    lower = base ** (exponent.data - 1 if exponent.op == "num" else exponent - 1)
    return [ZERO if exponent is ZERO else lower if exponent is ONE else exponent * lower, base**exponent * log(base)]


def _power_smooth(base: Term, exponent: Term) -> Term:
    return _power_domain(base, exponent) if exponent.op == "num" and exponent.data.q == 1 else base > 0


def _power_continuous(base: Term, exponent: Term) -> Term:
    if exponent.op == "num" and exponent.data.q == 1:
        return _power_domain(base, exponent)
    return any_of(base > 0, all_of(base >= 0, exponent > 0))


def _root(root: Term, base: Term, exponent: Term) -> Term:
    if exponent.op != "num" or exponent.data.q == 1 or exponent.data.height_bits() > 4:
        return TRUE
    p, q = int(exponent.data.p), int(exponent.data.q)
    equation = eq(root**q, base**p) if p > 0 else eq(root**q * base**-p, 1)
    return implies(base >= 0 if p > 0 else base > 0, all_of(root >= 0, equation))


def _rounded_to(value: Term) -> list[Term]:
    return [value, value + 1, value - 1]


ROWS = (
    Operator("pi", arb.pi, takes={}),
    Operator(
        "add",
        lambda *parts: bounded(reduce(add, sorted(parts, key=lambda x: isinstance(x, arb)))),  # exact ones first
        takes=None,
        range=lambda *parts: reduce(Interval.plus, parts),
        minds_domain=True,
        partials=lambda *parts: [ONE] * len(parts),
    ),
    Operator(
        "mul",
        product,
        takes=None,
        range=lambda *parts: reduce(Interval.times, parts),
        minds_domain=True,
        partials=lambda *parts: [mul(parts[:k] + parts[k + 1 :]) for k in range(len(parts))],
    ),
    Operator(
        "div",
        quotient,
        takes=reals("numerator", "denominator"),
        domain=lambda top, bottom: TRUE if bottom.op == "num" and bottom.data != 0 else ne(bottom, 0),
        range=lambda top, bottom: EVERYTHING if bottom.signs & NOUGHT else top.times(bottom.raised(-1)),
        minds_domain=True,
        partials=lambda top, bottom: [1 / bottom, -top / bottom**2],
        smooth=lambda top, bottom: ne(bottom, 0),
        algebra=lambda f, top, bottom: implies(ne(bottom, 0), eq(f * bottom, top)),
    ),
    Operator(
        "pow",
        power,
        takes=reals("base", "exponent"),
        domain=_power_domain,
        range=_power_range,
        minds_domain=True,
        partials=_power_partials,
        smooth=_power_smooth,
        continuous=_power_continuous,
        algebra=_root,
    ),
    Operator(
        "abs",
        abs,
        range=Interval.magnitude,
        minds_domain=True,
        partials=lambda x: [x / make("abs", x)],
        smooth=lambda x: ne(x, 0),
        continuous=everywhere,
        algebra=lambda f, x: any_of(all_of(x >= 0, eq(f, x)), all_of(x < 0, eq(f, -x))),
        inverse=lambda y: [y, -y],
        text=("Abs", "abs"),
        sympy="Abs",
    ),
    Operator(
        "max",
        lambda *parts: reduce(_larger, parts),
        takes=None,
        range=lambda *parts: reduce(Interval.larger, parts),
        minds_domain=True,
        algebra=lambda f, *parts: all_of(*(f >= x for x in parts), any_of(*(eq(f, x) for x in parts))),
        inverse=lambda y: [y],
        text=("Max", "max"),
        sympy="Max",
    ),
    Operator(
        "min",
        lambda *parts: -reduce(_larger, (-x for x in parts)),
        takes=None,
        range=lambda *parts: reduce(Interval.larger, (x.scaled(-1) for x in parts)).scaled(-1),
        minds_domain=True,
        algebra=lambda f, *parts: all_of(*(f <= x for x in parts), any_of(*(eq(f, x) for x in parts))),
        inverse=lambda y: [y],
        text=("Min", "min"),
        sympy="Min",
    ),
    Operator(
        "floor",
        floor,
        range=lambda x: x.plus(_UP_TO_ONE.scaled(-1)).integers(),
        minds_domain=True,
        algebra=lambda f, x: all_of(f <= x, x < f + 1),
        inverse=lambda y: _rounded_to(make("floor", y)),
        text=("floor",),
        sympy="floor",
    ),
    Operator(
        "ceiling",
        lambda x: -floor(-x),
        range=lambda x: x.plus(_UP_TO_ONE).integers(),
        minds_domain=True,
        algebra=lambda f, x: all_of(f >= x, x > f - 1),
        inverse=lambda y: _rounded_to(make("ceiling", y)),
        text=("ceiling", "ceil"),
        sympy="ceiling",
    ),
    Operator(
        "factorial",
        _factorial,
        domain=natural,
        range=always("[1, oo)"),
        minds_domain=True,
        ratio=lambda n: n + 1,
        text=("factorial",),
        sympy="factorial",
    ),
    Operator(
        "binomial",
        _binomial,
        takes=reals("top", "bottom"),
        domain=natural,
        range=always("[0, oo)"),
        minds_domain=True,
        text=("binomial",),
        sympy="binomial",
    ),
)
