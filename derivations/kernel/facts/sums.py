"""Facts on sums, products and series. A sum runs over the integers between its limits, whatever those are."""

from math import comb, factorial

from flint import fmpq, fmpz

from derivations.kernel.claims import RejectedError
from derivations.kernel.definedness import is_integer
from derivations.kernel.facts.table import fact, parts, small, unit
from derivations.kernel.operators.rows import natural
from derivations.kernel.terms import (
    INFINITY,
    INTEGER,
    PI,
    TRUE,
    Operand,
    Term,
    all_of,
    any_of,
    body_at,
    eq,
    exp,
    fresh,
    implies,
    in_range,
    log,
    make,
    mul,
    ne,
    num,
    substitute,
    var,
)


class _Fold:
    """A sum or product, with an index that is new to it and to the other terms."""

    def __init__(self, term: Term, *others: Term, op: str | None = None, infinite: bool | None = None) -> None:
        _, _, self.low, self.high = parts(term, *([op] if op else ["sum", "product"]))
        self.is_series = self.high is INFINITY
        if infinite not in (None, self.is_series) or (self.is_series and term.op == "product"):
            raise RejectedError("the wrong kind of upper limit")
        self.op, self.i = term.op, fresh(term.variable, term, *others)
        self.body = body_at(term, self.i)
        self.whole_limits = all_of(is_integer(self.low), TRUE if self.is_series else is_integer(self.high))
        self.converges = make("converges", term) if self.is_series else TRUE

    def at(self, index: Term) -> Term:
        return substitute(self.body, {self.i: index})

    def of(self, body: Term, low: Operand | None = None, high: Operand | None = None, op: str | None = None) -> Term:
        return make(op or self.op, self.i, body, self.low if low is None else low, self.high if high is None else high)

    def always(self, formula: Term) -> Term:
        return make("forall", self.i, implies(in_range(self.i, self.low, self.high), formula))


def _index(*avoid: Term) -> Term:
    return fresh(var("k", INTEGER), *avoid)


@fact
def sum_nonnegative(total: Term) -> Term:
    s = _Fold(total, op="sum")
    return implies(s.always(s.body >= 0), total >= 0)


@fact
def fold_congruent(total: Term, other: Term) -> Term:
    """`other` gives only its term."""
    s = _Fold(total, other)
    body = _Fold(other).at(s.i)
    together = implies(make("converges", s.of(body)), s.converges) if s.is_series else TRUE
    return implies(s.always(eq(s.body, body)), all_of(eq(total, s.of(body)), together))


@fact
def sum_exceeds_term(total: Term, index: Term) -> Term:
    s = _Fold(total, op="sum")
    premises = is_integer(index), in_range(index, s.low, s.high), s.converges, s.always(s.body >= 0)
    return implies(all_of(*premises), total >= s.at(index))


@fact
def cauchy_schwarz(total: Term, first: Term, second: Term) -> Term:
    """`first` and `second` give only their terms: all three sums have the limits of `total`."""
    s = _Fold(total, first, second, op="sum", infinite=False)
    a, b = (_Fold(other, op="sum").at(s.i) for other in (first, second))
    return implies(s.always(all_of(a >= 0, b >= 0, s.body**2 <= a * b)), total**2 <= s.of(a) * s.of(b))


@fact
def fold_split(total: Term, middle: Term) -> Term:
    """The terms up to `middle`, and those after it. A series converges if and only if its tail does."""
    s = _Fold(total)
    head, tail = s.of(s.body, high=middle), s.of(s.body, low=middle + 1)
    whole = eq(total, head + tail if s.op == "sum" else head * tail)
    if s.is_series:
        either = s.converges, make("converges", tail)
        whole = implies(any_of(*either), all_of(*either, whole))
    return implies(all_of(s.whole_limits, is_integer(middle), in_range(middle, s.low - 1, s.high)), whole)


@fact
def fold_shift(total: Term, offset: Term) -> Term:
    s = _Fold(total, offset)
    shifted = s.of(s.at(s.i + offset), s.low - offset, INFINITY if s.is_series else s.high - offset)
    together = implies(make("converges", shifted), s.converges) if s.is_series else TRUE
    return implies(is_integer(offset), all_of(eq(total, shifted), together))


@fact
def fold_reverse(total: Term) -> Term:
    s = _Fold(total, infinite=False)
    return implies(s.whole_limits, eq(total, s.of(s.at(s.low + s.high - s.i))))


@fact
def sum_swap(total: Term, low: Term, high: Term, first: Term, last: Term, j: Term) -> Term:
    """A double sum in the other order: j from low to high, and for each j the outer index from first to last."""
    outer = _Fold(total, low, high, first, last, j, op="sum", infinite=False)
    _, _, inner_low, inner_high = parts(outer.body, "sum")
    if j in total.free | low.free | high.free | {low, high} or INFINITY in (inner_high, high, last):
        raise RejectedError("the new index must be new, and the sums finite")
    before = all_of(in_range(outer.i, outer.low, outer.high), in_range(j, inner_low, inner_high))
    after = all_of(in_range(j, low, high), in_range(outer.i, first, last))
    same_pairs = make("forall", outer.i, make("forall", j, all_of(implies(before, after), implies(after, before))))
    swapped = make("sum", j, outer.of(body_at(outer.body, j), first, last), low, high)
    return implies(same_pairs, eq(total, swapped))


@fact
def telescope(total: Term) -> Term:
    """The sum of the differences between each term and the one before."""
    s = _Fold(total, op="sum", infinite=False)
    differences = s.of(s.body - s.at(s.i - 1))
    return implies(all_of(s.whole_limits, s.low - 1 <= s.high), eq(differences, s.at(s.high) - s.at(s.low - 1)))


@fact
def telescope_product(total: Term) -> Term:
    """The product of the quotients of each term by the one before."""
    s = _Fold(total, op="product")
    before = s.at(s.i - 1)
    premises = s.whole_limits, s.low - 1 <= s.high, ne(s.at(s.low - 1), 0), s.always(ne(s.body, 0))
    return implies(all_of(*premises), eq(s.of(s.body / before), s.at(s.high) / s.at(s.low - 1)))


@fact
def product_as_sum(total: Term) -> Term:
    s = _Fold(total, op="product")
    return implies(s.always(s.body > 0), eq(total, exp(s.of(log(s.body), op="sum"))))


@fact
def equal_factors(total: Term, value: Term) -> Term:
    s = _Fold(total, value, op="product")
    premises = s.whole_limits, s.low - 1 <= s.high, s.always(eq(s.body, value))
    return implies(all_of(*premises), eq(total, value ** (s.high - s.low + 1)))


@fact
def product_monotone(smaller: Term, larger: Term) -> Term:
    s, t = _Fold(smaller, larger, op="product"), _Fold(larger, op="product")
    premises = eq(s.low, t.low), eq(s.high, t.high), s.always(all_of(s.body >= 0, s.body <= t.at(s.i)))
    return implies(all_of(*premises), smaller <= larger)


@fact
def binomial_theorem(x: Term, y: Term, n: Term, degree: Term) -> Term:
    """Differentiated so many times in x, which gives the factorial moments of the binomial law."""
    k, d = _index(x, y, n), small(degree, 4)
    total = make("sum", k, mul([*(k - j for j in range(d)), make("binomial", n, k), x**k, y ** (n - k)]), 0, n)
    value = mul([*((n - j) * x for j in range(d)), (x + y) ** make("max", n - d, 0)])
    return implies(natural(n), eq(total, value))


@fact
def series_comparison(series: Term, larger: Term) -> Term:
    s, t = _Fold(series, larger, infinite=True), _Fold(larger, infinite=True)
    return implies(all_of(t.converges, s.always(make("abs", s.body) <= t.at(s.i))), s.converges)


@fact
def series_ratio(series: Term, ratio: Term) -> Term:
    """The ratio test. `ratio` is a limit at infinity, whose body bounds the growth from each term to the next."""
    s = _Fold(series, ratio, infinite=True)
    if parts(ratio, "limit")[2] is not INFINITY:
        raise RejectedError("the limit must be at infinity")
    slow = s.always(make("abs", s.at(s.i + 1)) <= body_at(ratio, s.i) * make("abs", s.body))
    return implies(all_of(make("converges", ratio), ratio < 1, slow), s.converges)


@fact
def series_linear(first: Term, second: Term, a: Term, b: Term) -> Term:
    s, t = _Fold(first, second, a, b, infinite=True), _Fold(second, infinite=True)
    both = s.of(a * s.body + b * t.at(s.i))
    premises = all_of(eq(s.low, t.low), s.converges, t.converges)
    return implies(premises, all_of(make("converges", both), eq(both, a * first + b * second)))


@fact
def series_bounded(series: Term, bound: Term) -> Term:
    s = _Fold(series, bound, infinite=True)
    premises = all_of(s.always(s.body >= 0), s.always(s.of(s.body, high=s.i) <= bound))
    return implies(premises, all_of(s.converges, series <= bound))


@fact
def series_limit(series: Term, limit: Term, scale: Term, rate: Term) -> Term:
    """The partial sums approach the limit at least as fast as some negative power."""
    s = _Fold(series, limit, scale, rate, infinite=True)
    close = make("abs", s.of(s.body, high=s.i) - limit) <= scale * (s.i - s.low + 1) ** -rate
    return implies(all_of(rate > 0, s.always(close)), all_of(s.converges, eq(series, limit)))


@fact
def series_diverges(series: Term, start: Term, scale: Term) -> Term:
    """From some index on, the terms stay beyond a multiple of 1/(k log k), on one side, or away from 0."""
    s = _Fold(series, start, scale, infinite=True)
    tail = _Fold(s.of(s.body, low=start))
    slow = tail.always(scale * tail.body >= 1 / (tail.i * log(tail.i)))
    large = tail.always(make("abs", scale * tail.body) >= 1)
    return implies(all_of(start >= 2, any_of(slow, large)), make("not", s.converges))


def _known(body: Term, k: Term, low: int, value: Term) -> Term:
    series = make("sum", k, body, low, INFINITY)
    return all_of(make("converges", series), eq(series, value))


@fact
def geometric_series(ratio: Term, degree: Term) -> Term:
    """The sum of k**degree * ratio**k, by the Eulerian numbers."""
    k, n = _index(ratio), small(degree, 12)
    eulerian = [sum((-1) ** j * comb(n + 1, j) * (m - j) ** n for j in range(m + 1)) for m in range(n + 1)]
    numerator = make("add", *(count * ratio**m for m, count in enumerate(eulerian)))
    return implies(all_of(ratio > -1, ratio < 1), _known(k**n * ratio**k, k, 0, numerator / (1 - ratio) ** (n + 1)))


@fact
def zeta_series(half: Term) -> Term:
    """Euler's value of the zeta function at twice `half`."""
    k, n = _index(), 2 * small(half, 20)
    value = num(abs(fmpq.bernoulli(n)) * 2**n / (2 * factorial(n))) * PI**n
    return implies(half >= 1, _known(k**-n, k, 1, value))


@fact
def exponential_series(x: Term, degree: Term) -> Term:
    """The sum of k**degree * x**k / k!, by the Stirling numbers of the second kind."""
    k, n = _index(x), small(degree, 12)
    touchard = make("add", *(num(fmpz.stirling_s2(n, j)) * x**j for j in range(n + 1)))
    return _known(k**n * x**k / make("factorial", k), k, 0, touchard * exp(x))


@fact
def wave_series(x: Term, parity: Term, sign: Term) -> Term:
    """The even or odd terms of the exponential series. With the sign -1 they alternate."""
    k, odd = _index(x), small(parity, 1)
    function = {1: ("cosh", "sinh"), -1: ("cos", "sin")}[unit(sign)][odd]
    return _known(sign**k * x ** (2 * k + odd) / make("factorial", 2 * k + odd), k, 0, make(function, x))


@fact
def logarithmic_series(x: Term) -> Term:
    k = _index(x)
    return implies(all_of(x >= -1, x < 1), _known(x**k / k, k, 1, -log(1 - x)))
