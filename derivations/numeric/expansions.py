"""The term of a series, far out, as a sum of monomials c * k**a * log(k)**b and a proved remainder.

A function is applied by its Taylor series about the leading monomial. Rational coefficients stay exact, so the leading
orders of 1/k - log(1 + 1/k) cancel. Products of fast-growing factors are taken in logarithms, by Stirling's series.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import reduce
from math import factorial
from typing import NamedTuple

from flint import arb, ctx, fmpq

from derivations.kernel.definedness import plainly_integer
from derivations.kernel.enclosures import OPERATIONS, Number, UnknownError, power
from derivations.kernel.terms import Term, exp, mentions
from derivations.numeric.intervals import Interval, around
from derivations.numeric.tails import LEVEL, LOGARITHMIC, Growth, Order, Tail, unfolded

MOST_TERMS = 48
Monomials = dict[Order, Number]
_SIGNS = around(-1) | around(1)


class Expansion(NamedTuple):
    terms: Monomials
    rest: Growth | None = None


def collected(monomials: Iterable[tuple[Order, Number]]) -> Monomials:
    terms: Monomials = {}
    for order, c in monomials:
        terms[order] = terms.get(order, 0) + c
    return {order: c for order, c in terms.items() if not c == 0}  # noqa: SIM201 (a ball may be neither)


def _constant(c: Number | int) -> Expansion:
    return Expansion(collected([(LEVEL, fmpq(c) if isinstance(c, int) else c)]))


class Expander:
    """Raises `UnknownError` unless the term is defined from the tail's start on, and has such an expansion."""

    def __init__(self, tail: Tail) -> None:
        self.tail, self.start, self.log_start = tail, tail.start.low, tail.start.low.log()
        self.negligible = arb(2) ** -ctx.prec / self.start**3  # a few orders may cancel later

    def of(self, term: Term) -> Expansion:
        if not mentions(term, self.tail.index):
            return _constant(self.tail.at.value(term))
        if term.op not in ("mul", "div", "factorial", "binomial"):
            return self._direct(term)
        try:
            return self._direct(term)
        except UnknownError:
            return self._exp(self._log_of(term))

    def weight(self, order: Order) -> arb:
        """The monomial at the start."""
        return self.start ** arb(order[0]) * self.log_start ** arb(order[1])

    def hull(self, x: Expansion) -> Growth:
        parts = [Growth(around(c), order) for order, c in x.terms.items()] + [x.rest] * bool(x.rest)
        return self.tail.total(*filter(None, parts)) if parts else Growth(around(0))

    def _direct(self, term: Term) -> Expansion:
        args = term.args
        match term.op:
            case "var":
                return Expansion({(fmpq(1), fmpq(0)): fmpq(1)})
            case "add":
                return self._add(*map(self.of, args))
            case "mul":
                return reduce(self._times, map(self.of, args))
            case "div":
                return self._times(self.of(args[0]), self._power(self.of(args[1]), fmpq(-1)))
            case "pow" if (exponent := self.tail.rational(args[1])) is not None:
                return self._power(self.of(args[0]), exponent)
            case "pow":
                return self._exp(self._log_of(term))
            case "exp":
                return self._exp(self.of(args[0]))
            case "log":
                with suppress(UnknownError):  # as a whole, where log(4*k) - log(4*k - 1) would not cancel exactly
                    return self._log(self.of(args[0]))
                return self._log_of(args[0])
            case "sin" | "cos":
                return self._wave(self.of(args[0]), term.op == "cos")
            case "tanh":
                return self.of(2 / (1 + exp(-2 * args[0])) - 1)
            case "abs":
                return self._extreme([self.of(args[0]), self.of(-args[0])], 1)
            case "max" | "min":
                return self._extreme(list(map(self.of, args)), 1 if term.op == "max" else -1)
        if unfolded(term) is term:
            raise UnknownError(term)
        return self.of(unfolded(term))

    def _log_of(self, term: Term) -> Expansion:
        """Of a positive term, which may itself grow too fast to be expanded."""
        args = term.args
        match term.op if mentions(term, self.tail.index) else None:
            case "mul":
                return self._add(*map(self._log_of, args))
            case "div":
                return self._minus(*map(self._log_of, args))
            case "pow":
                return self._times(self.of(args[1]), self._log_of(args[0]))
            case "exp":
                return self.of(args[0])
            case "factorial":
                return self._log_factorial(args[0])
            case "binomial":
                top, *bottom = map(self._log_factorial, (*args, args[0] - args[1]))
                return self._minus(top, self._add(*bottom))
        return self._log(self.of(term))

    def _log(self, x: Expansion) -> Expansion:
        order, c, small = self._factored(x)
        if order[1] != 0 or not c > 0:
            raise UnknownError
        leading = Expansion(collected([(LOGARITHMIC, order[0]), (LEVEL, OPERATIONS["log"](c))]))
        return self._add(leading, self._log1p(small))

    def _log_factorial(self, count: Term) -> Expansion:
        """The error of Stirling's series is below the first term that is left out."""
        n = self.of(count)
        if n.rest is None and n.terms.keys() <= {LEVEL} and (value := n.terms.get(LEVEL, fmpq(0))) >= 0:
            return _constant(OPERATIONS["log"](OPERATIONS["factorial"](value)))
        if not plainly_integer(count):
            raise UnknownError(count)
        inverse = self._power(n, fmpq(-1))
        series = self._polynomial(
            self._times(inverse, inverse), lambda j: fmpq.bernoulli(2 * j + 2) / ((2 * j + 1) * (2 * j + 2)), True
        )
        main = self._minus(self._times(self._add(n, _constant(fmpq(1, 2))), self._log_of(count)), n)
        return self._add(main, _constant((2 * arb.pi()).log() / 2), self._times(inverse, series))

    def _factored(self, x: Expansion) -> tuple[Order, Number, Expansion]:
        """The order, c and u of c * monomial * (1 + u)."""
        order = max(x.terms, default=LEVEL)
        c = x.terms.get(order, fmpq(0))
        if not (c > 0 or c < 0):
            raise UnknownError
        others = Expansion({o: d for o, d in x.terms.items() if o != order}, x.rest)
        return order, c, self._times(others, Expansion({(-order[0], -order[1]): 1 / c}))

    def _power(self, x: Expansion, exponent: fmpq) -> Expansion:
        if exponent.q == 1 and 0 <= exponent <= 8:
            return reduce(self._times, [x] * int(exponent.p), _constant(1))
        order, c, small = self._factored(x)
        if exponent.q != 1 and c < 0:
            raise UnknownError
        if exponent == -1:
            near_one = self._polynomial(small, lambda j: fmpq((-1) ** j))
        else:
            near_one = self._exp(self._times(_constant(exponent), self._log1p(small)))
        return self._times(Expansion({(order[0] * exponent, order[1] * exponent): power(c, exponent)}), near_one)

    def _log1p(self, small: Expansion) -> Expansion:
        return self._polynomial(small, lambda j: fmpq((-1) ** (j + 1), j) if j else fmpq(0))

    def _exp(self, x: Expansion) -> Expansion:
        if max(x.terms, default=LEVEL) > LOGARITHMIC:
            size = self.tail.exp(self.hull(x))
            if not size.scale.is_bounded:
                raise UnknownError
            return Expansion({}, size)
        terms = dict(x.terms)
        degree, c = terms.pop(LOGARITHMIC, fmpq(0)), terms.pop(LEVEL, fmpq(0))
        if not isinstance(degree, fmpq):
            raise UnknownError
        near_one = self._polynomial(Expansion(terms, x.rest), lambda j: fmpq(1, factorial(j)))
        return self._times(Expansion({(degree, fmpq(0)): OPERATIONS["exp"](c)}), near_one)

    def _wave(self, x: Expansion, quarter_turns: int) -> Expansion:
        terms = dict(x.terms)
        c = terms.pop(LEVEL, fmpq(0))
        sine, cosine = OPERATIONS["sin"](c), OPERATIONS["cos"](c)
        slopes = sine, cosine, -sine, -cosine
        return self._polynomial(Expansion(terms, x.rest), lambda j: slopes[(j + quarter_turns) % 4] / factorial(j))

    def _extreme(self, parts: list[Expansion], sign: int) -> Expansion:
        for part in parts:
            gaps = (self.hull(self._minus(part, other)).scale * around(sign) for other in parts if other is not part)
            if all(gap.low >= 0 for gap in gaps):
                return part
        raise UnknownError

    def _polynomial(self, u: Expansion, coefficient: Callable[[int], Number], envelops: bool = False) -> Expansion:
        """A power series whose coefficients are at most 1 in size, or which `envelops` its value."""
        size = abs(self.tail.within(self.hull(u), LEVEL)).high
        if not size <= 0.5:
            raise UnknownError
        count = next((j for j in range(1, MOST_TERMS) if size**j < self.negligible), MOST_TERMS)
        total = Expansion({}, Growth(_SIGNS * around(coefficient(count) if envelops else 2)))
        for j in reversed(range(count)):
            total = self._add(_constant(coefficient(j)), self._times(u, total))
        return total

    def _add(self, *parts: Expansion) -> Expansion:
        return self._trimmed((item for part in parts for item in part.terms.items()), [part.rest for part in parts])

    def _minus(self, x: Expansion, y: Expansion) -> Expansion:
        return self._add(x, self._times(_constant(-1), y))

    def _times(self, x: Expansion, y: Expansion) -> Expansion:
        products = (((a[0] + b[0], a[1] + b[1]), c * d) for a, c in x.terms.items() for b, d in y.terms.items())
        rests = [x.rest and x.rest.times(self.hull(y)), y.rest and y.rest.times(self.hull(Expansion(x.terms)))]
        return self._trimmed(products, rests)

    def _trimmed(self, monomials: Iterable[tuple[Order, Number]], rests: list[Growth | None]) -> Expansion:
        """Monomials that are negligible, or no larger than the remainder, become part of it."""
        terms = collected(monomials)
        parts = [rest for rest in rests if rest and not _largest(rest.scale).is_zero()]
        sizes = {order: (abs(arb(c)) * self.weight(order)).mid() for order, c in terms.items()}
        noise = [(_largest(rest.scale) * self.weight(rest.order)).mid() for rest in parts]
        least = max([(max(sizes.values(), default=0) * self.negligible).mid(), *noise])
        for rank, order in enumerate(sorted(sizes, key=sizes.__getitem__, reverse=True)):
            if rank >= MOST_TERMS or (rank and sizes[order] < least):
                parts.append(Growth(around(terms.pop(order)), order))
        return Expansion(terms, self.tail.total(*parts) if parts else None)


def _largest(scale: Interval) -> arb:
    return abs(scale).high
