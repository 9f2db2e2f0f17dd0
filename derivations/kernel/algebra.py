"""Products, factors, signs, powers, exponentials and logarithms of polynomials, under what is known of signs.

Exponentials of sums become products, logarithms of products become sums, and `x**y` is `exp(y*log(x))`. A sum that
is inverted or put under a root is factored, and each factor becomes an atom. Where a law needs a sign that is not
known, the whole operation is left as an atom.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import lru_cache, reduce

from flint import fmpq

from derivations.kernel import polynomials as poly
from derivations.kernel.enclosures import EXACT_BITS, UndefinedError, truth
from derivations.kernel.intervals import (
    ANY_SIGN,
    NEGATIVE,
    NOUGHT,
    POSITIVE,
    Interval,
    opposite,
    power_signs,
    product_signs,
)
from derivations.kernel.polynomials import HIGHEST_DEGREE, UNIT, Exponent, Monomial, Poly, monomial_term, term_of
from derivations.kernel.ranges import Ranges
from derivations.kernel.terms import Term, exp, log, make, num

COMPOUND = ("add", "mul", "num")  # atoms that are multiplied out once their exponent reaches 1
_MAY_OVERFLOW = {*COMPOUND, "abs"}
STRICT = (NEGATIVE, NOUGHT, POSITIVE)

Factored = tuple[fmpq, Monomial]


class Algebra(Ranges, ABC):
    def __init__(self, bounds: dict[Term, Interval], signs: dict[Term, int], gaps: list[tuple[Poly, int]]) -> None:
        super().__init__(bounds)
        self.signs = signs  # of factors, and of their products
        self.gaps = gaps  # polynomials of several monomials, with their signs
        self._factored: dict[object, Factored] = {}
        self._factor_signs: dict[Term, int] = {}

    @abstractmethod
    def poly(self, term: Term) -> Poly: ...

    def mul(self, p: Poly, q: Poly) -> Poly:
        product = poly.product(p, q)
        if not any(base.op in _MAY_OVERFLOW and _overflows(base, e) for m in product for base, e in m):
            return product
        return poly.plus(*(self.expand(c, m) for m, c in product.items()))

    def expand(self, coefficient: fmpq, m: Monomial) -> Poly:
        for base, e in m:
            if _overflows(base, e):
                whole = int(fmpq(e).floor())
                whole -= whole % 2 if base.op == "abs" else 0
                rest = self.expand(coefficient, poly.times(m, ((base, -whole),)))
                return self.mul(rest, self.power(self.poly(base.argument if base.op == "abs" else base), whole))
        return {m: coefficient} if coefficient else {}

    def factor(self, p: Poly) -> Factored:
        """A constant, and powers of atoms and of irreducible sums, each sum turned to be positive if it can be."""
        if len(p) < 2:
            return next(((c, m) for m, c in p.items()), (fmpq(0), ()))
        key = poly.key(p)
        if key not in self._factored:
            self._factored[key] = self._factor(p)
        return self._factored[key]

    def _factor(self, p: Poly) -> Factored:
        if common := poly.common_monomial(p):
            scale, rest = self.factor(self.mul(p, {poly.raised(common, -1): fmpq(1)}))
            return scale, poly.times(common, rest) if scale else ()
        scale, factors = poly.primitive_factors(poly.key(p))
        powers = []
        for factor, term, count in factors:
            if not self._plain_sign(factor) & POSITIVE:
                scale, term = scale * (-1) ** count, term_of(poly.scaled(factor, -1))
            powers.append((term, count))
        return scale, poly.monomial(powers)

    def cancelled(self, p: Poly) -> Poly:
        """Over one denominator, in lowest terms."""
        return self.expand(*self.factor(p)) if any(a.op == "add" for a in poly.atoms(p)) else p

    def sign(self, p: Poly) -> int:
        """The signs that p may have."""
        signs = self.poly_range(p).signs
        if signs in STRICT:
            return signs
        scale, factors = self.factor(p)
        if not scale:
            return NOUGHT
        known, unknown = self.split_by_sign(factors)
        rest = reduce(product_signs, (power_signs(self.factor_sign(f), e) for f, e in unknown), POSITIVE)
        rest &= self.signs.get(monomial_term(unknown), ANY_SIGN)
        signs &= product_signs(rest, known if scale > 0 else opposite(known))
        return signs if signs in STRICT or len(p) < 2 else signs & self._plain_sign(p)

    def split_by_sign(self, factors: Monomial) -> tuple[int, Monomial]:
        """The sign of the product of those factors that are surely positive or negative, and the other factors."""
        known, unknown = POSITIVE, []
        for base, e in factors:
            signs = power_signs(self.factor_sign(base), e)
            if signs in (NEGATIVE, POSITIVE):
                known = product_signs(known, signs)
            else:
                unknown.append((base, e))
        return known, tuple(unknown)

    def factor_sign(self, factor: Term) -> int:
        if factor not in self._factor_signs:
            signs = self.range(factor).signs & self.signs.get(factor, ANY_SIGN)
            if signs not in STRICT and factor.op == "add":
                signs &= self._plain_sign(self.poly(factor))
            self._factor_signs[factor] = signs
        return self._factor_signs[factor]

    def _plain_sign(self, p: Poly) -> int:
        """Without factoring: from the range of p, or of what is left of it after one known gap is taken off."""
        signs = self.poly_range(p).signs
        for gap, gap_signs in self.gaps:
            ratios = [p[m] / c for m, c in gap.items() if m and m in p]
            for ratio in (r for k, r in enumerate(ratios) if r not in ratios[:k]) if ratios else ():
                if signs in STRICT:
                    return signs
                rest = self.poly_range(poly.plus(p, poly.scaled(gap, -ratio))).signs
                signs &= _sum_signs(rest, gap_signs if ratio > 0 else opposite(gap_signs))
        if signs not in STRICT and not any(a.free or a.has_binder or a.op == "var" for a in poly.atoms(p)):
            signs &= _closed_sign(term_of(p))
        return signs

    def inverse(self, p: Poly) -> Poly:
        if self.sign(p) & NOUGHT:
            return poly.atom(1 / term_of(p))
        scale, factors = self.factor(p)
        return self.expand(1 / scale, poly.raised(factors, -1)) if scale else {}

    def power(self, p: Poly, exponent: Exponent) -> Poly:
        height = max((c.height_bits() for c in p.values()), default=0)
        size = abs(fmpq(exponent))
        is_large = (len(p) > 1 and size > HIGHEST_DEGREE) or (height - 1) * size > EXACT_BITS
        if is_large:
            return poly.atom(term_of(p) ** exponent)
        if exponent.denominator != 1:
            if self.sign(p) & (NEGATIVE if exponent > 0 else NEGATIVE | NOUGHT):
                return poly.atom(term_of(p) ** exponent)
            factors = self._nonnegative_factors(p)
            return {} if factors is None else self.expand(fmpq(1), poly.raised(factors, exponent))
        count = int(exponent.numerator)
        if count < 0:
            return self.power(self.inverse(p), -count)
        if len(p) == 1:
            ((m, c),) = p.items()
            return self.expand(c**count if abs(c) != 1 else c ** (count % 2), poly.raised(m, count))
        return reduce(self.mul, [p] * count, UNIT) if p or not count else {}

    def _nonnegative_factors(self, p: Poly) -> Monomial | None:
        """Powers of non-negative atoms whose product is p, which is not negative. None if p is 0."""
        scale, factors = self.factor(p)
        if not scale:
            return None
        sure, doubtful, flip = _prime_factors(abs(scale)), [], scale < 0
        for base, e in factors:
            signs, is_odd = self.factor_sign(base), e.numerator % 2 == 1
            if e.denominator != 1 or not signs & NEGATIVE:
                sure.append((base, e))
            elif not signs & POSITIVE:
                sure.append((self._negated(base), e))
                flip ^= is_odd
            elif is_odd:
                doubtful.append((base, e))
            else:
                sure.append((make("abs", base), e))
        if doubtful:
            # What is left has the sign of p only if nothing that was taken out can be 0.
            if self.sign(p) & NOUGHT and any(self.factor_sign(base) & NOUGHT for base, _ in sure):
                return ((term_of(p), 1),)
            base, e = doubtful[0] if len(doubtful) == 1 else (monomial_term(tuple(doubtful)), 1)
            sure.append((self._negated(base) if flip else base, e))
        return poly.monomial(sure)

    def _negated(self, base: Term) -> Term:
        return term_of(poly.scaled(self.poly(base), -1)) if base.op == "add" else -base

    def log(self, p: Poly) -> Poly:
        if self.sign(p) != POSITIVE:
            return poly.atom(log(term_of(p)))
        logs = (
            (self.poly(f.argument) if f.op == "exp" else poly.atom(log(f)), e)
            for f, e in self._nonnegative_factors(p) or ()
        )
        return poly.plus(*(poly.scaled(part, e) for part, e in logs))

    def exp(self, p: Poly) -> Poly:
        product = UNIT
        for m, c in self._proper_fractions(self.cancelled(p)).items():
            inner = self.poly(m[0][0].argument) if len(m) == 1 and m[0][0].op == "log" and m[0][1] == 1 else {}
            if inner and self.sign(inner) == POSITIVE:
                product = self.mul(product, self.power(inner, c))
            else:
                product = self.mul(product, {poly.monomial([(exp(monomial_term(m)), c)]): fmpq(1)})
        return product

    def _proper_fractions(self, p: Poly) -> Poly:
        """Divide numerators by denominators, so that `b/(b + 1)` and `1 - 1/(b + 1)` are the same exponent."""
        for _ in range(20):
            for m, base in ((n, base) for n in p for base, e in n if base.op == "add" and e <= -1):
                divisor = self.poly(base)
                lead = poly.leading(divisor) if divisor else ()
                if lead and all(0 < e <= dict(m).get(a, 0) for a, e in lead):
                    quotient = {poly.times(m, poly.raised(lead, -1)): p[m] / divisor[lead]}
                    p = poly.plus(p, self.mul(quotient, poly.minus(poly.atom(base), divisor)))
                    break
            else:
                break
        return p

    def abs(self, p: Poly) -> Poly:
        signs = self.sign(p)
        if not signs & NEGATIVE or not signs & POSITIVE:
            return poly.scaled(p, -1 if signs & NEGATIVE else 1)
        scale, factors = self.factor(p)
        factors = tuple((f, e) for f, e in factors if f.op != "pow" or f.base is not num(-1) or f.exponent.op == "num")
        kept = (f if e.denominator != 1 or not self.factor_sign(f) & NEGATIVE else make("abs", f) for f, e in factors)
        return self.expand(abs(scale), poly.monomial(zip(kept, (e for _, e in factors), strict=True)))


def _overflows(base: Term, exponent: Exponent) -> bool:
    if base.op in COMPOUND:
        return exponent >= 1 or (exponent < 0 and base.op == "num")
    return base.op == "abs" and exponent >= 2


def _sum_signs(a: int, b: int) -> int:
    if (a | b) & NEGATIVE and (a | b) & POSITIVE and NOUGHT not in (a, b):
        return ANY_SIGN
    return (a | b) & ~NOUGHT | a & b & NOUGHT


def _prime_factors(value: fmpq) -> list[tuple[Term, Exponent]]:
    """Small primes are split off; what is left stays whole."""
    return [
        (num(prime), side * int(count))
        for side, whole in ((1, value.p), (-1, value.q))
        for prime, count in (whole.factor_smooth(12) if whole.bit_length() < 300 else [(whole, 1)])
    ]


@lru_cache(maxsize=256)
def _closed_sign(term: Term) -> int:
    try:
        return POSITIVE if truth(term > 0) else NEGATIVE if truth(term < 0) else ANY_SIGN
    except UndefinedError:
        return ANY_SIGN
