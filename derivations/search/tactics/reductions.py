"""Restatements of a comparison: without its factors of known sign, in logarithms, squared, or by an equation."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from flint import fmpq

from derivations.kernel import polynomials as poly
from derivations.kernel.claims import Goal
from derivations.kernel.context import Context, context_of
from derivations.kernel.intervals import NEGATIVE, POSITIVE
from derivations.kernel.polynomials import Poly, term_of
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import ONE, TRUE, Term, eq, exp, is_comparison, log, make, subterms
from derivations.search.engine import EVIDENT, Line, Search, final
from derivations.search.tactics import smt
from derivations.search.tactics.shapes import (
    SPECIAL,
    Gap,
    all_atoms,
    atoms_of,
    coefficient,
    essential,
    gap_of,
    occurs,
    root_of,
    sides_by_sign,
    varying_exp,
)


def suffices(search: Search, goal: Goal, formula: Term, depth: int) -> Proof | None:
    """Prove a formula from which the conclusion plainly follows."""
    return smt.follows(search, search.have(Line(goal), formula, depth)) if formula is not goal.shows else None


def drop_factors(search: Search, goal: Goal, depth: int) -> Proof | None:
    context = context_of(goal.given)
    if not (gap := gap_of(context, goal.shows)):
        return None
    strong, weak = essential(context, gap), essential(context, gap, weakly=True)
    if len(weak.p) < len(strong.p) or len(poly.atoms(weak.p)) < len(poly.atoms(gap.p)):
        proof = suffices(search, goal, weak.formula, depth)
        return final(proof) if weak == strong else proof
    _, factors = context.factor(strong.p)
    if len(factors) > 1 and gap.op != "!=":
        # The signs of a product: that of its first factor, then the rest.
        first = min((base for base, _ in factors), key=lambda base: base.rank)
        conditions = [make("==", base, 0) for base, _ in factors] if gap.op == "==" else [first >= 0, first <= 0]
        for condition in conditions:
            if condition not in goal.given and not search.samples.refute(goal.showing(condition)):
                return search.finish(search.have(Line(goal), condition, depth - 1), depth)
        if gap.op != "==" and context.factor_sign(first) & NEGATIVE and context.factor_sign(first) & POSITIVE:
            return search.cases(goal, first >= 0, lambda case: search.prove(case, depth - 1))
    return None


def two_sides(context: Context, gap: Gap) -> Iterator[tuple[Poly, Poly]]:
    """Ways to write p as A - B such that taking logarithms would remove an exponential."""
    for p in (gap.p, essential(context, gap).p):
        groups = list(dict.fromkeys(map(varying_exp, p)))
        if len(groups) == 2:
            first = context.mul(coefficient(p, max(groups, key=len)), {max(groups, key=len): poly.UNIT[()]})
            second = poly.minus(first, p)
            signs = context.sign(first), context.sign(second)
            is_flipped = any(not s & POSITIVE for s in signs) or all(c < 0 for c in first.values())
            yield (poly.scaled(second, -1), poly.scaled(first, -1)) if is_flipped else (first, second)
            return
    if any(a.op in ("exp", "factorial") and a.free for a in all_atoms(context, gap.p)) or _has_high_power(gap.p):
        for p in (essential(context, gap).p, gap.p):
            if all(sides := sides_by_sign(p)) and min(map(len, sides)) == 1:
                yield sides


def _has_high_power(p: Poly) -> bool:
    return any(e.denominator > 4 or abs(int(e.numerator)) > 12 for m in p for _, e in m)


def plain_logs(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Where both sides are products, logarithms lose nothing, and z3 could do little before them."""
    if any(a.op in SPECIAL for a in atoms_of(context_of(goal.given), goal.shows)):
        return None  # their laws bound them, and not their logarithms
    context = context_of(goal.given)
    gap = gap_of(context, goal.shows)
    if gap and (len(gap.p) == 2 or _is_pair_of_products(context, goal.shows)):
        for sides in _written_and_found(context, goal.shows, gap):
            if all(context.sign(side) == POSITIVE for side in sides):
                is_plain = len(gap.p) == 2 and not any(a.has_binder and a.op != "exp" for a in poly.atoms(gap.p))
                proof = _by_logs(search, goal, make(gap.op, *map(term_of, sides)), depth if is_plain else 0)
                return final(proof) if is_plain and depth else proof
    return None


def _is_pair_of_products(context: Context, comparison: Term) -> bool:
    return all(len(set(map(varying_exp, context.poly(side)))) == 1 for side in comparison.args)


def _written_and_found(context: Context, comparison: Term, gap: Gap) -> Iterator[tuple[Poly, Poly]]:
    yield from two_sides(context, gap)
    left, right = map(context.poly, comparison.args[:: -1 if "<" in comparison.op else 1])
    if left and right and any(map(varying_exp, gap.p)):
        yield left, right


def logs(search: Search, goal: Goal, depth: int) -> Proof | None:
    context = context_of(goal.given)
    gap = gap_of(context, goal.shows)
    return _logs(search, goal, gap, depth) if gap and (depth > 3 or len(set(map(varying_exp, gap.p))) < 3) else None


def _logs(search: Search, goal: Goal, gap: Gap, depth: int) -> Proof | None:
    context = context_of(goal.given)
    for larger, smaller in _written_and_found(context, goal.shows, gap):
        comparison = make(gap.op, term_of(larger), term_of(smaller))
        cost = len(set(map(varying_exp, gap.p))) != 2 and not _is_exponential(larger, smaller)

        def prove(case: Goal, comparison: Term = comparison, cost: int = cost) -> Proof | None:
            if (comparison.right <= 0) in case.given:
                return search.prove(case, depth - 1)
            with search.without("exponentials"):
                return _by_logs(search, case, comparison, depth - cost)

        positive = comparison.right > 0
        if smt.directly(search, goal.showing(positive)):
            proof = prove(goal)
        else:
            proof = None if (comparison.right <= 0) in goal.given else search.cases(goal, positive, prove)
        if proof:
            return proof
    return None


def _is_exponential(*sides: Poly) -> bool:
    return any(len(side) == 1 and varying_exp(next(iter(side))) for side in sides)


def _by_logs(search: Search, goal: Goal, comparison: Term, depth: int) -> Proof | None:
    line: Line | None = Line(goal)
    for side in comparison.args:
        if line and line.context.sign(line.context.poly(side)) != POSITIVE:
            line = search.have(line, side > 0, depth - 1)
    if line is None:
        return None
    in_logs = make(comparison.op, *map(log, comparison.args))
    restated = gap_of(line.context, in_logs)
    assert restated
    by = {in_logs: lambda g: suffices(search, g, restated.formula, depth)}
    return smt.follows(search, search.use(line, "by_logs", comparison, by=by))


def exponentials(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Exponentiate, where that removes all logarithms or opens one that holds an exponential or a sum."""
    context = context_of(goal.given)
    if not (gap := gap_of(context, goal.shows)):
        return None
    p = essential(context, gap).p
    logs = {a: coefficient(p, ((a, 1),)) for a in poly.atoms(p) if a.op == "log" and (a.free or a.has_binder)}
    if not logs or not all(logs.values()) or len({term_of(poly.primitive(w)[1]) for w in logs.values()}) > 1:
        return None
    shape = poly.primitive(next(iter(logs.values())))[1]
    counts = [w[poly.leading(w)] / shape[poly.leading(shape)] for w in logs.values()]
    unit = poly.scaled(shape, reduce(fmpq.gcd, counts, fmpq(0)))
    if context.sign(unit) not in (NEGATIVE, POSITIVE) or max(map(abs, counts)) > 12 * min(map(abs, counts)):
        return None
    comparison = make(gap.op, exp(term_of(context.mul(p, context.inverse(context.abs(unit))))), ONE)
    restated = essential(context, Gap(context.gap(comparison)[0], gap.op))
    opens = any(t.op in ("exp", "sum", "product", "expect") for a in logs for t in subterms(a))
    if not opens and any(a.op == "exp" and a.free for a in poly.atoms(restated.p)):
        return None
    with search.without("plain_logs", "logs"):
        by = {comparison: lambda g: suffices(search, g, restated.formula, depth)}
        return smt.follows(search, search.use(Line(goal), "take_logs", comparison, by=by))


def squares(search: Search, goal: Goal, depth: int) -> Proof | None:
    context = context_of(goal.given)
    gap = gap_of(context, goal.shows)
    if not gap or gap.op == "!=" or not (before := _roots(gap.p)):
        return None
    for p in (gap.p, essential(context, gap).p):
        rooted = {m: c for m, c in p.items() if _roots({m: c})}
        flip = all(c < 0 for c in rooted.values())
        split = (poly.minus(p, rooted), poly.scaled(rooted, -1)) if flip else (rooted, poly.minus(rooted, p))
        for larger, smaller in (sides_by_sign(p), split):
            difference = poly.minus(context.mul(larger, larger), context.mul(smaller, smaller))
            if _roots(difference) < before:
                comparison = make(gap.op, term_of(larger), term_of(smaller))
                squared = make(gap.op, *(side**2 for side in comparison.args))
                restated = Gap(difference, gap.op).formula
                by = {squared: lambda g, restated=restated: suffices(search, g, restated, depth)}
                if proof := smt.follows(
                    search, search.use(Line(goal), "by_squares", comparison, depth=depth - 1, by=by)
                ):
                    return proof
    return None


def _roots(p: Poly) -> int:
    """How many different products of square roots and absolute values p has."""
    parts = (tuple(a for a, e in m if (e.denominator == 2 and a.op != "exp") or (a.op == "abs" and e == 1)) for m in p)
    return len(set(filter(None, parts)))


def equations(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Rewrite the conclusion by a hypothesis that gives the value of one of its entries, calls or sums."""
    context = context_of(goal.given)
    atoms = [a for a in atoms_of(context, goal.shows) if a.op not in ("var", "add", "num", "pi")]
    for h in goal.given:
        if h.op == "==" and is_comparison(h):
            written = poly.atoms(context.poly(h.left))
            for atom in (a for a in atoms if a in written):
                value = root_of(context, context.gap(h)[0], atom)
                if (
                    value
                    and not (value.has_binder and atom.op == "sum")
                    and (proof := rewritten(search, goal, atom, value, depth - (h in search.instances)))
                ):
                    return proof
    return None


def rewritten(search: Search, goal: Goal, atom: Term, value: Term, depth: int) -> Proof | None:
    """Put a value for an atom of the conclusion's normal form."""
    normal = context_of(goal.given).formula(goal.shows)
    if normal is TRUE:
        return EVIDENT
    line = search.rewrite(Line(goal.showing(normal)), atom, value) if occurs(atom, normal) else None
    if line:
        kept = [h for h in line.goal.given if h is not eq(value, value)]
        is_needed = atom in atoms_of(line.context, *(h for h in kept if h is not eq(atom, value)))
        line = line.keep(h for h in kept if is_needed or atom.op != "sum" or h is not eq(atom, value))
    proof = search.finish(line, depth)
    return proof and smt.follows(search, Line(goal).have(normal, proof))


def both_ways(search: Search, goal: Goal, depth: int) -> Proof | None:
    """An equation as two inequalities, and `!=` as one."""
    if not is_comparison(goal.shows) or goal.shows.op not in ("==", "!="):
        return None
    left, right = goal.shows.args
    if goal.shows.op == "==":
        line = search.have(search.have(Line(goal), left <= right, depth - 1), left >= right, depth - 1)
        return smt.follows(search, line, 2)
    return suffices(search, goal, left > right, depth) or suffices(search, goal, left < right, depth)
