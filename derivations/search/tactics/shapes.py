"""Views of a goal that several tactics share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from flint import fmpq

from derivations.kernel import polynomials as poly
from derivations.kernel.algebra import COMPOUND
from derivations.kernel.claims import Goal
from derivations.kernel.context import Context, context_of
from derivations.kernel.intervals import NEGATIVE, NOUGHT, POSITIVE
from derivations.kernel.operators import OPERATORS
from derivations.kernel.operators.rows import nothing
from derivations.kernel.polynomials import Monomial, Poly, term_of
from derivations.kernel.terms import BINDERS, ZERO, Term, is_comparison, is_number, make, rebuilt, subterms, variables

# The functions that the normal form keeps, and of which z3 knows nothing.
SPECIAL = tuple(op for op, row in OPERATORS.items() if row.laws is not nothing)
TRANSCENDENTAL = ("exp", "log", "sin", "cos", "factorial", *SPECIAL)


class Gap(NamedTuple):
    """`p op 0`, where op is `>`, `>=`, `==` or `!=`."""

    p: Poly
    op: str

    @property
    def formula(self) -> Term:
        return make(self.op, term_of(self.p), ZERO)


def gap_of(context: Context, formula: Term) -> Gap | None:
    if not is_comparison(formula):
        return None
    p, _ = context.gap(formula)
    return Gap(poly.scaled(p, -1) if "<" in formula.op else p, formula.op.replace("<", ">"))


def inequality(goal: Goal) -> Gap | None:
    gap = gap_of(context_of(goal.given), goal.shows)
    return gap if gap and ">" in gap.op else None


def all_atoms(context: Context, *polys: Poly) -> list[Term]:
    """The atoms, and those of their arguments, outermost first. Nothing under a binder."""
    found = dict.fromkeys(poly.atoms(*polys))
    pending = list(found)
    for a in pending:
        if a.op not in BINDERS and a.op != "num":
            parts = (a,) if a.op in COMPOUND else a.args
            numbers = (b for part in parts for b in ((part,) if is_number(part) else _sides(part)))
            for inner in poly.atoms(*map(context.poly, numbers)):
                if inner not in found:
                    found[inner] = None
                    pending.append(inner)
    return pending


def _sides(formula: Term) -> Iterator[Term]:
    if is_comparison(formula) or formula.op == "integer":
        yield from formula.args
    elif formula.op in ("and", "or", "not", "implies"):
        for part in formula.args:
            yield from _sides(part)


def atoms_of(context: Context, *formulas: Term) -> list[Term]:
    return list(_atoms_of(context, formulas))


@lru_cache(maxsize=512)
def _atoms_of(context: Context, formulas: tuple[Term, ...]) -> list[Term]:
    return all_atoms(context, *(context.poly(side) for f in formulas for side in _sides(f)))


def outer_subterms(*terms: Term) -> Iterator[Term]:
    return subterms(*terms, under_binders=False)


def occurs(part: Term, term: Term) -> bool:
    if part.op == "var":
        return part in variables(term)
    return part.size <= term.size and part.free <= variables(term) and part in subterms(term)


def replaced(term: Term, old: Term, new: Term) -> Term:
    """Only a guess where a binder is in the way, which the kernel will not accept."""
    done = {old: new}

    def visit(t: Term) -> Term:
        if t not in done:
            done[t] = rebuilt(t, map(visit, t.args)) if t.size > old.size and variables(old) <= t.free else t
        return done[t]

    return visit(term)


def coefficient(p: Poly, pivot: Monomial) -> Poly:
    """What multiplies exactly these powers of these atoms in p."""
    bases, inverse = {base for base, _ in pivot}, poly.raised(pivot, -1)
    return {poly.times(m, inverse): c for m, c in p.items() if tuple(x for x in m if x[0] in bases) == pivot}


def part_with(m: Monomial, *ops: str) -> Monomial:
    return tuple(power for power in m if power[0].op in ops)


def varying_exp(m: Monomial) -> Monomial:
    return tuple(power for power in m if power[0].op == "exp" and power[0].free)


def root_of(context: Context, p: Poly, x: Term) -> Term | None:
    """The value of the atom x at which p is 0, if p, over one denominator, is linear in it."""
    if any(e < 0 for m in p for base, e in m if occurs(x, base)):
        scale, factors = context.factor(p)
        p = context.expand(scale, tuple(power for power in factors if power[1] > 0))
    slope = coefficient(p, ((x, 1),))
    rest = poly.minus(p, context.mul(slope, poly.atom(x)))
    if not slope or context.sign(slope) & NOUGHT or any(occurs(x, a) for a in poly.atoms(slope, rest)):
        return None
    return term_of(context.mul(poly.scaled(rest, -1), context.inverse(slope)))


def essential(context: Context, gap: Gap, weakly: bool = False) -> Gap:
    """Without its factors of known sign. If `weakly`, also without those that may be 0, which can only lose."""
    scale, factors = context.factor(gap.p)
    sign, unknown = context.split_by_sign(factors)
    kept = []
    for base, e in unknown:
        signs = context.sign({((base, e),): fmpq(1)})
        if weakly and gap.op == ">=" and not (signs & NEGATIVE and signs & POSITIVE):
            sign = sign if signs & POSITIVE else sign ^ (NEGATIVE | POSITIVE)
        else:
            kept.append((base, -e if e < 0 else e))
    direction = 0 if not scale else 1 if (scale > 0) == (sign == POSITIVE) else -1
    return Gap(context.expand(fmpq(direction), tuple(kept)), gap.op)


def sides_by_sign(p: Poly) -> tuple[Poly, Poly]:
    return {m: c for m, c in p.items() if c > 0}, {m: -c for m, c in p.items() if c < 0}


def count_ops(atoms: Iterable[Term], *ops: str) -> int:
    return sum(a.op in ops and bool(a.free) for a in atoms)


def directions(context: Context, p: Poly, atom: Term) -> list[int]:
    """1 if a lower bound of the atom could serve, and -1 if an upper one could."""
    is_linear = all(a is atom and e == 1 for m in p for a, e in m if occurs(atom, a))
    signs = context.sign(coefficient(p, ((atom, 1),))) if is_linear and atom in poly.atoms(p) else NEGATIVE | POSITIVE
    return [direction for direction, sign in ((1, POSITIVE), (-1, NEGATIVE)) if signs & sign]
