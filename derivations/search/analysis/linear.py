"""One function of x as a linear combination of others, with weights that may be any terms free of x."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq

from derivations.kernel import polynomials as poly
from derivations.kernel.context import Context
from derivations.kernel.intervals import NOUGHT
from derivations.kernel.polynomials import Monomial, Poly, term_of
from derivations.kernel.terms import Term, make, mentions
from derivations.search.analysis.shared import by_variable

LONGEST_WEIGHT = 100  # past it, cancelling takes too long
_Row = dict[Monomial | int, Poly]  # a function by its monomials, and under each number the share of that one in it


def combination(context: Context, x: Term, target: Poly, functions: Sequence[Poly]) -> dict[int, Poly] | None:
    """The weight of each function that is used, by its place. Earlier ones are preferred."""
    *rows, wanted = (_Row(by_variable(p, x).items()) for p in _comparable(context, x, [*functions, target]))
    basis: list[tuple[Monomial, _Row]] = []
    for k, row in enumerate(rows):
        row = _reduced(context, {**row, k: poly.UNIT}, basis)
        pivots = [m for m, c in row.items() if isinstance(m, tuple) and not context.sign(c) & NOUGHT]
        if pivots and all(term_of(c).size <= LONGEST_WEIGHT for c in row.values()):
            pivot = min(pivots, key=lambda m: len(row[m]))
            inverse = context.inverse(row[pivot])
            basis.append((pivot, {key: context.cancelled(context.mul(c, inverse)) for key, c in row.items()}))
    rest = _reduced(context, wanted, basis)
    weights = {k: poly.scaled(c, -1) for k, c in rest.items() if isinstance(k, int)}
    return weights if len(weights) == len(rest) else None


def _reduced(context: Context, row: _Row, basis: list[tuple[Monomial, _Row]]) -> _Row:
    for pivot, other in basis:
        if factor := row.get(pivot):
            changed = {key: poly.minus(row.get(key, {}), context.mul(factor, c)) for key, c in other.items()}
            row = {key: kept for key, c in (row | changed).items() if c and (kept := context.cancelled(c))}
    return row


def _comparable(context: Context, x: Term, polys: list[Poly]) -> list[Poly]:
    """Over one denominator, and with no square of a cosine, so that different monomials are independent."""
    depths: dict[Term, int] = {}
    for base, e in (power for p in polys for m in p for power in m):
        if e < 0 and base.op in ("add", "cos") and mentions(base, x):
            depths[base] = max(depths.get(base, 0), int(fmpq(-e).ceil()))
    denominator = {poly.monomial(depths.items()): fmpq(1)}
    return [_by_sines(context, context.mul(p, denominator)) for p in polys]


def _by_sines(context: Context, p: Poly) -> Poly:
    for m, c in p.items():
        if cosine := next((base for base, e in m if base.op == "cos" and e >= 2), None):
            square = context.poly(1 - make("sin", cosine.argument) ** 2)
            instead = context.mul({poly.times(m, ((cosine, -2),)): c}, square)
            return _by_sines(context, poly.plus(p, {m: -c}, instead))
    return p
