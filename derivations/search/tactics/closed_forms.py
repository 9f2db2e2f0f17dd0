"""Guesses at antidifferences and antiderivatives of a monomial in an index. The kernel checks each by its use."""

from __future__ import annotations

from math import comb, factorial
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from derivations.kernel import polynomials as poly
from derivations.kernel.calculus import derivative
from derivations.kernel.context import Context, context_of
from derivations.kernel.polynomials import Monomial, Poly, monomial_term, term_of
from derivations.kernel.terms import (
    ONE,
    ZERO,
    Term,
    add,
    exp,
    log,
    mentions,
    mul,
    num,
    ordered,
    substitute,
    subterms,
    variables,
)
from derivations.search.tactics.shapes import coefficient

HIGHEST_MOMENT = 4


class Geometric(NamedTuple):
    """`rest * power`, where power(i + 1) = ratio * power(i)."""

    ratio: Term
    power: Term
    rest: Monomial


def slope_of(context: Context, term: Term, i: Term) -> Term | None:
    """The coefficient of i in a term that is linear in it."""
    step = context.normal(substitute(term, {i: i + 1}) - term)
    return None if mentions(step, i) else step


def geometric(context: Context, m: Monomial, i: Term) -> Geometric:
    ratios, powers = [], []
    for base, e in m:
        if (
            base.op in ("exp", "pow")
            and (slope := slope_of(context, base.args[-1], i))
            and (base.op == "exp" or not mentions(base.base, i))
        ):
            ratios.append(exp(e * slope) if base.op == "exp" else base.base ** context.normal(e * slope))
            powers.append((base, e))
    return Geometric(context.normal(mul(ratios)), monomial_term(tuple(powers)), tuple(x for x in m if x not in powers))


def degree(m: Monomial, i: Term) -> int | fmpq | None:
    """The d for which m is i**d."""
    return 0 if not m else m[0][1] if len(m) == 1 and m[0][0] is i else None


def antidifference(context: Context, m: Monomial, i: Term) -> Term | None:
    """An F with F(i) - F(i - 1) = m: for a power times a geometric term, and for rational terms that telescope."""
    ratio, power, rest = geometric(context, m, i)
    d = degree(rest, i)
    if not isinstance(d, int) or not 0 <= d <= 8:
        return _rational_antidifference(context, m, i)
    if power is ONE:
        return add(c / (d + 1) * (i + 1) ** k for k, c in enumerate(map(num, fmpq_poly.bernoulli_poly(d + 1).coeffs())))
    weights = {d: 1 / (ratio - 1)}
    for j in reversed(range(d)):
        weights[j] = add(c * (comb(k, j) * (-1) ** (k - j)) for k, c in weights.items()) / (ratio - 1)
    return ratio * power * add(c * i**k for k, c in weights.items())


def _in_index(p: Poly, i: Term) -> fmpq_poly | None:
    degrees = [d for m in p if isinstance(d := degree(m, i), int) and 0 <= d <= 20]
    if len(degrees) < len(p):
        return None
    return sum((c * fmpq_poly([0, 1]) ** d for d, c in zip(degrees, p.values(), strict=True)), fmpq_poly())


def _rational_antidifference(context: Context, m: Monomial, i: Term) -> Term | None:
    """Simple poles, whole steps apart, whose residues cancel."""
    top, bottom = fmpq_poly([1]), fmpq_poly([1])
    for base, e in m:
        factor = _in_index(context.poly(base), i)
        if factor is None or not isinstance(e, int) or abs(e) > 8:
            return None
        top, bottom = (top * factor**e, bottom) if e > 0 else (top, bottom * factor**-e)
    poles = [root for root, count in bottom.roots() if count == 1]
    if len(poles) != bottom.degree() or top.degree() >= len(poles):
        return None
    residues = {pole: top(pole) / bottom.derivative()(pole) for pole in sorted(poles, reverse=True)}
    parts = []
    for pole, residue in residues.items():
        kin = [other for other in residues if (other - pole).q == 1]
        if sum(residues[other] for other in kin) or kin[0] - pole > 30:
            return None
        parts += [num(residue) / (i - (kin[0] - k)) for k in range(1, int((kin[0] - pole).p) + 1)]
    return add(parts)


def antiderivative(context: Context, m: Monomial, i: Term) -> Term | None:
    """For u**p, exp(u), u**p * log(u) and log(u)**p / u, with u linear in i, and for i**d * exp(c*i)."""
    body, context = monomial_term(m), context_of((*(context.given or ()), i >= 30))  # where log(i) has a logarithm
    logs = [a for a in poly.atoms(context.poly(log(body)), {m: fmpq(1)}) if a.op == "log" and mentions(a, i)]
    u = min((a.argument for a in logs), key=lambda a: a.rank, default=i)
    rate = context.normal(derivative(log(body), i))
    if not mentions(rate, i):
        return body / rate
    if not (slope := slope_of(context, u, i)):
        return None
    for k in (0, 1):
        power = context.normal(u * derivative(log(body / log(u) ** k), i) / slope)
        if not mentions(power, i) and context.poly(power + 1):
            return body * u / (slope * (power + 1)) * (1 - k / ((power + 1) * log(u)) if k else ONE)
    power = context.normal(u * log(u) * derivative(log(body * u), i) / slope)
    if mentions(power, i):
        return None
    return body * u * log(u) / slope * (1 / (power + 1) if context.poly(power + 1) else log(log(u)))


def binomial_form(context: Context, body: Term, i: Term, n: Term) -> tuple[Term, Term] | None:
    """The x and y for which the body may be a polynomial times binomial(n, i) * x**i * y**(n - i)."""
    factors = list(_factors(body, 1))
    if not any(f.op == "binomial" for f, _ in factors):
        return None
    count = next((v for v in ordered(variables(n)) if slope_of(context, n, v) is ONE), None)
    xs: list[Term] = []
    ys: list[Term] = []
    for f, sign in factors:
        if f.op in ("pow", "exp") and mentions(f.args[-1], i):
            in_i = slope_of(context, f.args[-1], i)
            in_n = term_of(coefficient(context.poly(f.args[-1]), ((count, 1),))) if count else ZERO
            if in_i is None:
                return None
            for side, exponent in ((xs, sign * (in_i + in_n)), (ys, sign * in_n)):
                side.append(exp(exponent) if f.op == "exp" else f.base ** context.normal(exponent))
    return context.normal(mul(xs)), context.normal(mul(ys))


def falling_powers(context: Context, body: Term, i: Term) -> list[Term]:
    """The polynomial factor of a binomial term, as the weights of 1, i, i*(i - 1) and so on: Newton's series."""
    parts = (f**sign for f, sign in _factors(body, 1) if not mentions(f, i) or _is_polynomial(f, i))
    difference, weights = context.normal(mul(parts)), list[Term]()
    while len(weights) <= HIGHEST_MOMENT and (difference is not ZERO or not weights):
        weights.append(context.normal(substitute(difference, {i: ZERO}) / factorial(len(weights))))
        difference = context.normal(substitute(difference, {i: i + 1}) - difference)
    return weights


def _is_polynomial(term: Term, i: Term) -> bool:
    return not any(t.op in ("binomial", "exp", "pow") and mentions(t.args[-1], i) for t in subterms(term))


def _factors(term: Term, sign: int) -> list[tuple[Term, int]]:
    if term.op not in ("mul", "div"):
        return [(term, sign)]
    return [f for k, a in enumerate(term.args) for f in _factors(a, -sign if term.op == "div" and k else sign)]
