"""Inequalities that are known of the atoms of a goal: hypotheses, their logarithms, and the classical bounds."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations, product
from math import factorial
from typing import NamedTuple

from flint import fmpq

from derivations.kernel import polynomials as poly
from derivations.kernel.claims import Goal
from derivations.kernel.context import Context, context_of
from derivations.kernel.facts import FACTS
from derivations.kernel.intervals import NEGATIVE, POSITIVE
from derivations.kernel.polynomials import Poly, term_of
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import (
    ONE,
    PI,
    TRUE,
    ZERO,
    Term,
    add,
    all_of,
    exp,
    is_comparison,
    log,
    make,
    mentions,
    num,
    sqrt,
    subterms,
)
from derivations.search.engine import Line, Search
from derivations.search.tactics import smt
from derivations.search.tactics.shapes import (
    SPECIAL,
    Gap,
    all_atoms,
    coefficient,
    essential,
    gap_of,
    part_with,
    root_of,
    sides_by_sign,
)


class Known(NamedTuple):
    """A comparison, and the fact from which it follows. With no fact it follows from the hypotheses at once."""

    formula: Term
    fact: str = ""
    args: tuple[Term, ...] = ()
    depth: int = 0  # for the premises of the fact

    def prove(self, search: Search, goal: Goal) -> Proof | None:
        if not self.fact:
            return smt.directly(search, goal)
        line = search.use(Line(goal), self.fact, *self.args, depth=self.depth)
        return line and (smt.follows(search, line, len(line.goal.given) - len(goal.given)) or search.finish(line, 0))


def from_hypotheses(goal: Goal, p: Poly) -> Iterator[Known]:
    context = context_of(goal.given)
    wants_logs = any(a.op == "log" and a.free for a in all_atoms(context, p))
    for h in goal.given:
        gap = gap_of(context, h)
        if gap and gap.op != "!=" and gap.p:
            yield Known(h)
            yield from _opened(context, gap)
            if wants_logs or any(a.op == "exp" for a in poly.atoms(gap.p)):
                yield from _in_logs(context, h, gap)


def between_bounds(goal: Goal, p: Poly) -> Iterator[Known]:
    """A square is at most the chord between the bounds of its base."""
    context = context_of(goal.given)
    gaps = [gap for fact in from_hypotheses(goal, {}) if (gap := gap_of(context, fact.formula)) and ">" in gap.op]
    for x in dict.fromkeys(a for m in p for a, e in m if e == 2 and a.op in ("entry", "call")):
        limits = [root for gap in gaps if (root := root_of(context, gap.p, x))][:3]
        for low, high in permutations(limits, 2):
            stated = {context.formula(gap.formula) for gap in gaps} | {TRUE}
            if {context.formula(low <= x), context.formula(x <= high)} <= stated:
                yield Known((x - low) * (high - x) >= 0)


def _opened(context: Context, gap: Gap) -> Iterator[Known]:
    """A bound on an absolute value, a maximum or a ceiling is a bound on what is inside."""
    for atom in poly.atoms(gap.p):
        weight = coefficient(gap.p, ((atom, 1),)) if atom.op in ("abs", "max", "min", "ceiling", "floor") else {}
        if weight and not context.sign(weight) & (NEGATIVE if atom.op in ("min", "floor") else POSITIVE):
            for inner in (atom.argument, -atom.argument) if atom.op == "abs" else atom.args:
                change = context.mul(weight, context.poly(inner - atom))
                yield Known(Gap(poly.plus(gap.p, change), ">=").formula)


def _in_logs(context: Context, h: Term, gap: Gap) -> Iterator[Known]:
    written = tuple(map(context.poly, h.args[:: -1 if "<" in h.op else 1]))
    for sides in (written, sides_by_sign(essential(context, gap).p)):
        if all(side and context.sign(side) == POSITIVE for side in sides):
            comparison = make(gap.op, *map(term_of, sides))
            yield Known(make(gap.op, *map(log, comparison.args)), "take_logs", (comparison,))


def under_roots(goal: Goal, p: Poly, knowns: list[Known]) -> Iterator[Known]:
    """A bound on what is under a square root is a bound on the root."""
    context = context_of(goal.given)
    rooted = dict.fromkeys(a for m in p for a, e in m if e.denominator == 2 and a.op not in ("exp", "num"))
    for x, fact in product(rooted, knowns):
        gap = gap_of(context, fact.formula)
        if gap and (limit := root_of(context, gap.p, x)) and limit.op != "num" and context.formula(limit >= 0) is TRUE:
            is_lower = context.sign(coefficient(gap.p, ((x, 1),))) == POSITIVE
            bound = sqrt(x) >= sqrt(limit) if is_lower else sqrt(limit) >= sqrt(x)
            yield Known(bound, "by_squares", (bound,), depth=1)


def classical(goal: Goal, p: Poly, finely: bool) -> Iterator[Known]:
    """Bounds for the functions in p. `finely` adds those of higher order."""
    context = context_of(goal.given)
    for u in dict.fromkeys([*smt.log_arguments(context, goal.shows), *_merged_logs(context, p)]):
        if context.formula(u > 0) is TRUE:
            yield from _log_bounds(context, u, finely)
    for u, v in permutations([a.argument for a in all_atoms(context, p) if a.op == "log" and a.free][:4], 2):
        if context.formula(all_of(u >= v, v > 0)) is TRUE:
            yield Known(log(u) >= log(v), "take_logs", (u >= v,))
    for u in smt.exponents(context, goal.shows):
        yield from _exp_bounds(context, u, finely)
    for power in smt.real_powers(goal.shows):
        for bound in FACTS["bernoulli"](*power.args).args[-1].args:
            if context.formula(all_of(power.base > 0, bound.premise)) is TRUE:
                yield Known(bound.conclusion, "bernoulli", power.args)
    for atom in all_atoms(context, p):
        yield from _other_bounds(context, atom, finely)
    yield from _ratios_of_factorials(context, p)


def ranges(context: Context, p: Poly) -> Iterator[Known]:
    for atom in poly.atoms(p):
        low, high, *_ = context.range(atom)
        ends = [(op, end) for op, end in ((">=", low), ("<=", high)) if isinstance(end, fmpq)]
        yield from (Known(make(op, atom, _short(end, op))) for op, end in ends)


def _short(end: fmpq, op: str) -> fmpq:
    scale = 2**24
    return end if end.height_bits() < 48 else fmpq((end * scale).floor() if op == ">=" else (end * scale).ceil(), scale)


def _merged_logs(context: Context, p: Poly) -> Iterator[Term]:
    """Products whose logarithm, times something, is part of p."""
    groups: dict[Term, Poly] = {}
    for atom in (a for a in poly.atoms(p) if a.op == "log"):
        if weight := coefficient(p, ((atom, 1),)):
            content, plain = poly.primitive(weight)
            groups[term_of(plain)] = poly.plus(groups.get(term_of(plain), {}), poly.scaled(poly.atom(atom), content))
    for shape, group in groups.items():
        # One more term of the same weight joins the product as an exponential.
        others = {m: c for m, c in coefficient(p, ((shape, 1),)).items() if not part_with(m, "log")}
        if any(others) and len(others) == 1:
            yield context.normal(exp(term_of(poly.plus(group, others))))
        reduced = poly.primitive(group)[1]
        if len(group) > 1 and any(a.free for a in poly.atoms(group)) and all(-4 <= c <= 4 for c in reduced.values()):
            yield context.normal(exp(term_of(reduced)))
    logs = [a.argument for a in poly.atoms(p) if a.op == "log" and a.free]
    yield from (context.normal(u / v) for u, v in combinations(logs, 2) if len(logs) <= 4)


def _log_bounds(context: Context, u: Term, finely: bool) -> Iterator[Known]:
    yield Known(log(u) <= u - 1, "log_tangent", (u,))
    yield Known(log(u) >= 1 - 1 / u, "log_tangent", (1 / u,))
    summands = [term_of({m: c}) for m, c in context.poly(u).items()]
    for part in summands if len(summands) > 1 else ():
        if context.formula(all_of(part > 0, part <= u)) is TRUE:
            yield Known(log(u) >= log(part), "take_logs", (u >= part,))
    for side, op in ((u >= 1, ">="), (u <= 1, "<=")) if finely else ():
        if context.formula(side) is TRUE:
            yield Known(make(op, log(u), 2 * (u - 1) / (u + 1)), "log_pade", (u,))
            yield Known(make(op, (u - 1 / u) / 2, log(u)), "log_pade", (u,))
    if finely:
        yield Known(log(u) <= 2 * (u ** num(1, 2) - 1), "log_tangent", (u ** num(1, 2),))


def _exp_bounds(context: Context, u: Term, finely: bool) -> Iterator[Known]:
    if context.formula(u <= 1) is TRUE:
        yield Known(exp(u) <= 1 + u + 3 * u**2 / 4, "exp_quadratic", (u,))
    for v in (u, -u):
        signs = context.sign(context.poly(v))
        for degree in range(5 if finely else 3):
            partial = add(v**k / factorial(k) for k in range(degree + 1))
            op = ">=" if degree % 2 or not signs & NEGATIVE else "<=" if not signs & POSITIVE else None
            if op:
                bound = make(op, exp(v), partial) if v is u else make(op, 1, partial * exp(u))
                yield Known(bound, "exp_taylor", (v, num(degree)))


def _other_bounds(context: Context, atom: Term, finely: bool) -> Iterator[Known]:
    match atom.op, atom.args:
        case "floor", (u,):
            yield from (
                Known(atom <= u),
                Known(atom >= u - most if (most := _most_rounded(context, u)) else atom > u - 1),
            )
        case "ceiling", (u,):
            yield from (
                Known(atom >= u),
                Known(atom <= u + most if (most := _most_rounded(context, u)) else atom < u + 1),
            )
        case "abs", (u,):
            yield from (Known(atom >= u), Known(atom >= -u))
        case "max" | "min", parts:
            yield from (Known(atom >= u if atom.op == "max" else atom <= u) for u in parts)
        case "factorial", (n,) if context.formula(n >= 1) is TRUE:
            error = log(atom) - (log(2 * PI * n) / 2 + n * log(n) - n)
            yield from (Known(bound, "stirling", (n,)) for bound in (error > 1 / (12 * n + 1), error < 1 / (12 * n)))
        case "sum", (i, body, low, high) if low is ZERO and high.op != "oo":
            tops = [
                t.args[0] for t in subterms(body) if t.op in ("binomial", "factorial") and not mentions(t.args[0], i)
            ]
            tops += [
                context.normal(t.args[0] + i) for t in subterms(body) if t.op == "factorial" and t.args[0] is not i
            ]
            for n in (n for n in tops[:1] if not mentions(n, i) and context.formula(high <= n) is TRUE):
                yield from _binomial_bounds(context, n, high, slice(2, 3))
        case "sin" | "cos", _:
            yield from _wave_bounds(context, atom, finely)
        case op, _ if op in SPECIAL:
            yield from (Known(law, "laws", (atom,)) for law in _comparisons(context, FACTS["laws"](atom)))


def _most_rounded(context: Context, u: Term) -> fmpq | None:
    """An integer over q is at most 1 - 1/q from its floor and its ceiling."""
    q = next((q for q in range(2, 9) if context.is_integer(context.normal(q * u))), None)
    return fmpq(q - 1, q) if q else None


def _comparisons(context: Context, formula: Term) -> Iterator[Term]:
    """Those that it concludes, under premises that evidently hold."""
    if formula.op == "implies" and context.formula(formula.premise) is TRUE:
        yield from _comparisons(context, formula.conclusion)
    elif formula.op == "and":
        for part in formula.args:
            yield from _comparisons(context, part)
    elif is_comparison(formula):
        yield formula


def _wave_bounds(context: Context, wave: Term, finely: bool) -> Iterator[Known]:
    (u,) = wave.args
    signs = context.sign(context.poly(u))
    for n in range(1 if wave.op == "sin" else 2, 9 if finely else 5, 2):
        partial = add((-1) ** (k // 2) * u**k / factorial(k) for k in range(n % 2, n + 1, 2))
        if n % 2 == 0 or not (signs & NEGATIVE and signs & POSITIVE):
            is_above = (n // 2 % 2 == 0) != bool(n % 2 and signs & NEGATIVE)
            yield Known(wave <= partial if is_above else wave >= partial, "wave_taylor", (u, num(n)))


def _ratios_of_factorials(context: Context, p: Poly) -> Iterator[Known]:
    counts = [a.argument for a in all_atoms(context, p) if a.op == "factorial"]
    for n, m in permutations(counts, 2):
        if context.formula(all_of(m <= n, n > 0)) is TRUE:
            ratio, k = log(make("factorial", n) / make("factorial", m)), context.normal(n - m)
            yield Known(ratio <= k * log(n), "falling_factorial", (n, k))
            yield Known(ratio >= k * log(m + 1), "falling_factorial", (n, k))
            if k in counts:
                yield from _binomial_bounds(context, n, k, slice(2))


def _binomial_bounds(context: Context, n: Term, k: Term, which: slice) -> Iterator[Known]:
    for x in (ONE, k / n, k / (n - k)):
        if context.formula(x > 0) is TRUE:
            for bound in FACTS["binomial_bounds"](n, k, x).args[-1].args[which]:
                yield Known(bound.args[1] if bound.op == "implies" else bound, "binomial_bounds", (n, k, x))
