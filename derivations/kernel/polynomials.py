"""Sums of monomials, whose atoms are terms and whose exponents are rational. A polynomial is never changed in place.

Whoever builds a monomial knows that an atom with a negative exponent is not 0, and that one with a fractional
exponent is not negative. The laws of exponents then hold.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache, reduce
from itertools import chain
from typing import Any, NoReturn, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx, fmpz

from derivations.kernel.numbers import OutOfReachError
from derivations.kernel.terms import Term, add, mul, num

Exponent: TypeAlias = int | fmpq  # an `int` whenever it is whole, since those hash quickly
Monomial: TypeAlias = tuple[tuple[Term, Exponent], ...]
Poly: TypeAlias = dict[Monomial, fmpq]
Key: TypeAlias = tuple[tuple[Monomial, fmpz, fmpz], ...]

HIGHEST_DEGREE = 64  # FLINT and z3 stall on high degrees
MOST_PRODUCTS = 40_000


class Shared(dict[Monomial, fmpq]):
    """A polynomial that both search and replay may hold, so that neither can change it."""

    def _refuse(self, *args: Any, **more: Any) -> NoReturn:
        raise TypeError("a shared polynomial cannot be changed")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse


UNIT: Poly = Shared({(): fmpq(1)})


def constant(value: int | fmpq) -> Poly:
    return {(): fmpq(value)} if value else {}


def atom(term: Term) -> Poly:
    return {((term, 1),): fmpq(1)}


def value_of(p: Poly) -> fmpq | None:
    """The rational that p is, if it is one."""
    return p.get((), fmpq(0)) if len(p) == (() in p) else None


def key(p: Poly) -> Key:
    """All of it, in its order. A rational is slow to hash, and its two parts are not."""
    return tuple([(m, c.p, c.q) for m, c in p.items()])


def _from_key(parts: Key) -> Poly:
    return {m: fmpq(top, bottom) for m, top, bottom in parts}


def collected(parts: Iterable[tuple[Monomial, fmpq]]) -> Poly:
    total: Poly = {}
    for m, c in parts:
        total[m] = total[m] + c if m in total else c
    return {m: c for m, c in total.items() if c}


def plus(*polys: Poly) -> Poly:
    return collected(chain.from_iterable(map(dict.items, polys)))


def product(p: Poly, q: Poly) -> Poly:
    if len(p) * len(q) > MOST_PRODUCTS:
        raise OutOfReachError("too many monomials")
    return collected([(times(m, n), c * d) for m, c in p.items() for n, d in q.items()])


def scaled(p: Poly, factor: int | fmpq) -> Poly:
    return {m: c * factor for m, c in p.items()} if factor else {}


def minus(p: Poly, q: Poly) -> Poly:
    return plus(p, scaled(q, -1))


def monomial(powers: Iterable[tuple[Term, Exponent]]) -> Monomial:
    total: dict[Term, Exponent] = {}
    for base, exponent in powers:
        total[base] = total.get(base, 0) + exponent
    kept = ((base, int(e.numerator) if e.denominator == 1 else e) for base, e in total.items() if e)
    return tuple(sorted(kept, key=lambda power: power[0].rank))


@lru_cache(maxsize=8192)
def times(m: Monomial, n: Monomial) -> Monomial:
    return monomial(m + n) if m and n else m or n


def raised(m: Monomial, exponent: Exponent) -> Monomial:
    return monomial((base, e * exponent) for base, e in m)


def order(m: Monomial) -> tuple[object, ...]:
    return sum(e for _, e in m), [(base.rank, e) for base, e in reversed(m)]


def leading(p: Poly) -> Monomial:
    return max(p, key=order)


def atoms(*polys: Poly) -> list[Term]:
    return list({base: None for p in polys for m in p for base, _ in m})


@lru_cache(maxsize=8192)
def monomial_term(m: Monomial) -> Term:
    return mul(base if e == 1 else base**e for base, e in m)


def term_of(p: Poly) -> Term:
    """The same term for equal polynomials."""
    return _term_of(key(p))


@lru_cache(maxsize=8192)
def _term_of(parts: Key) -> Term:
    p = _from_key(parts)
    ms = sorted(p, key=order, reverse=True) if len(p) > 1 else p
    return add(num(p[m]) if not m else monomial_term(m) if p[m] == 1 else num(p[m]) * monomial_term(m) for m in ms)


def primitive(p: Poly) -> tuple[fmpq, Poly]:
    """p as a rational times a polynomial with coprime integer coefficients, the leading one positive."""
    content = reduce(fmpq.gcd, p.values(), fmpq(0)) * (1 if p[leading(p)] > 0 else -1)
    return content, p if content == 1 else scaled(p, 1 / content)


def common_monomial(p: Poly) -> Monomial:
    """Each atom to its least exponent in p."""
    if () in p and all(e > 0 for m in p for _, e in m):
        return ()
    powers = [dict(m) for m in p]
    return monomial((base, min(m.get(base, 0) for m in powers)) for base in atoms(p))


def units(*polys: Poly) -> dict[Term, fmpq]:
    """For each atom, a power of it of which all its powers in the polynomials are whole powers."""
    found: dict[Term, fmpq] = {}
    for p in polys:
        for m in p:
            for base, e in m:
                found[base] = found.get(base, fmpq(base.op != "exp")).gcd(fmpq(e))
    return found


@lru_cache(maxsize=2048)
def primitive_factors(parts: Key) -> tuple[fmpq, tuple[tuple[Poly, Term, int], ...]]:
    """Of a polynomial with no common monomial: a constant, and each irreducible factor with its term and its power."""
    (first, _), *factors = _irreducible_factors(_from_key(parts))
    scale, found = first[()], list[tuple[Poly, Term, int]]()
    for factor, count in factors:
        content, factor = primitive(factor)
        scale *= content**count
        found.append((Shared(factor), term_of(factor), count))
    return scale, tuple(found)


def _irreducible_factors(p: Poly) -> list[tuple[Poly, int]]:
    """Factors whose product is p, which has no common monomial. The first is a constant."""
    if all(len(m) < 2 and (not m or m[0][1] == 1) for m in p):
        return [(UNIT, 1), (p, 1)]
    unit = units(p)
    rows = {tuple(int((dict(m).get(base, 0) / u).p) for base, u in unit.items()): c for m, c in p.items()}
    if max(map(sum, rows)) > HIGHEST_DEGREE:
        return [(UNIT, 1), (p, 1)]
    scale, factors = fmpq_mpoly_ctx.get(("x", len(unit))).from_dict(rows).factor()

    def read(row: Iterable[int]) -> Monomial:
        return monomial((base, u * e) for (base, u), e in zip(unit.items(), row, strict=True))

    return [(constant(scale), 1), *(({read(row): c for row, c in f.terms()}, int(e)) for f, e in factors)]
