"""Inequalities about the finite sums of a goal, each with the fact that gives it.

Most come from a term that is not negative at any index: a known inequality times a weight, the terms of the goal
taken together, or the gap between a convex function and its tangent at the mean, which is Jensen's inequality.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations_with_replacement, permutations, product
from typing import NamedTuple

from flint import fmpq

from derivations.kernel import polynomials as poly
from derivations.kernel.calculus import derivative
from derivations.kernel.claims import Goal, RejectedError
from derivations.kernel.context import context_of
from derivations.kernel.facts import FACTS
from derivations.kernel.intervals import NEGATIVE, POSITIVE
from derivations.kernel.polynomials import Poly, term_of
from derivations.kernel.terms import (
    ONE,
    ZERO,
    Term,
    add,
    body_at,
    fresh,
    is_number,
    make,
    mentions,
    substitute,
    subterms,
    var,
)
from derivations.search.engine import Search
from derivations.search.tactics import elimination, known
from derivations.search.tactics.closed_forms import slope_of
from derivations.search.tactics.folds import Fold, finite_folds
from derivations.search.tactics.known import Known
from derivations.search.tactics.shapes import (
    Gap,
    all_atoms,
    atoms_of,
    coefficient,
    count_ops,
    gap_of,
    outer_subterms,
    replaced,
    root_of,
)


class Use(NamedTuple):
    name: str
    args: tuple[Term, ...]
    is_hard: bool = False  # what it asks of each term is more than a known inequality

    @property
    def conclusion(self) -> Term:
        formula = FACTS[self.name](*self.args)
        return formula.conclusion if formula.op == "implies" else formula


def _nonnegative(fold: Fold, term: Term, is_hard: bool = False) -> Iterator[Use]:
    if not fold.search.samples.refute(fold.pointwise(term >= 0) if is_hard else fold.inside.showing(term >= 0)):
        yield Use("sum_nonnegative", (fold.of(term),), is_hard)


def merged(search: Search, goal: Goal, p: Poly) -> list[tuple[Fold, Poly]]:
    """For each range, p as one sum over it, plus the rest. Weights that sum to 1 can carry the rest into the sum."""
    ranges = {a.args[2:]: a for a in finite_folds(poly.atoms(p), "sum")}
    found = []
    for limits, example in ranges.items():
        i, parts, rest = Fold(search, goal, example).i, [], dict(p)
        for m, c in p.items():
            if total := next((a for a, e in m if a.op == "sum" and a.args[2:] == limits and e >= 1), None):
                parts.append(term_of({poly.times(m, ((total, -1),)): c}) * body_at(total, i))
                del rest[m]
        if parts:
            fold = Fold(search, goal, make("sum", i, make("add", *parts), *limits))
            found.append((fold, rest))
            found += [(Fold(search, goal, fold.of(fold.body + share)), {}) for share in _shares(fold, term_of(rest))]
    return found


def _shares(fold: Fold, whole: Term) -> list[Term]:
    """Terms that sum to the whole. For 0, they are multiples of the difference of two laws."""
    context = context_of(fold.goal.given)
    totals = finite_folds(atoms_of(context, *(h for h in fold.goal.given if h.op == "==")), "sum")
    masses = [(t, _values(fold.goal, t)[0]) for t in totals if t.args[2:] == fold.limits]
    weights = [body_at(t, fold.i) / mass for t, mass in masses if mass.op == "num"][:2]
    if whole is ZERO:
        return [(first - second) / k for first, second in permutations(weights, 2) for k in (2, 1)]
    return [whole * w for w in ([*weights, add(weights) / 2] if len(weights) == 2 else weights)]


def all_terms_at_once(fold: Fold, rest: Poly) -> Iterator[Use]:
    """The sum is not negative term by term, alone or with an equal share of the rest."""
    context = context_of(fold.goal.given)
    count = context.poly(fold.high - fold.low + 1)
    shares: list[Poly] = [{}]
    if rest and count and context.sign(count) == POSITIVE:
        growing = {m: c for m, c in rest.items() if any(a in poly.atoms(count) and e > 0 for a, e in m)}
        parts = [part for part in (rest, growing) if part and not any(a.has_binder for a in poly.atoms(part))]
        shares += [context.mul(part, context.inverse(count)) for part in parts]
    for share in dict.fromkeys(map(term_of, shares)):
        yield from _nonnegative(fold, fold.body + share, is_hard=True)


def term_by_term(fold: Fold, sign: int) -> Iterator[Use]:
    """Lower bounds of the sum, or of its negative, from what is known of a term. The simplest come first."""
    context, p = fold.context, poly.scaled(fold.poly, sign)
    signs = context.sign(p)
    lower = list(_lower_bounds(fold, p))
    if len(p) == 1 and signs & NEGATIVE and signs & POSITIVE:
        lower += _lower_bounds(fold, poly.scaled(context.abs(p), -1), only_given=True)

    def difficulty(q: Poly) -> tuple[int, ...]:
        return count_ops(all_atoms(context, q), "entry", "call"), *elimination.difficulty(context, q)

    for bound in sorted({term_of(q): q for q in lower}.values(), key=difficulty)[:5]:
        yield from _nonnegative(fold, term_of(poly.minus(p, bound)))


def _lower_bounds(fold: Fold, p: Poly, only_given: bool = False) -> Iterator[Poly]:
    goal = fold.inside
    knowns = [k for k in known.from_hypotheses(goal, p) if any(t.op in ("entry", "call") for t in subterms(k.formula))]
    if not only_given:
        knowns += [k for k in known.classical(goal, p, False) if not _is_geometric(fold, k)]
        knowns += [*known.between_bounds(goal, p), *known.ranges(fold.context, p)]
    knowns = [k for k in knowns if fold.i in k.formula.free]
    fold.search.spend(len(knowns) / 2)
    for move in elimination.moves(fold.context, Gap(p, ">="), knowns):
        if move.scale == poly.UNIT and not fold.search.samples.refute(goal.showing(term_of(p) >= term_of(move.rest.p))):
            yield move.rest.p


def _is_geometric(fold: Fold, fact: Known) -> bool:
    """Such a factor has a closed form, which a Taylor bound would only spoil."""
    return fact.fact == "exp_taylor" and slope_of(fold.context, fact.args[0], fold.i) is not None


def by_size(fold: Fold, sign: int, others: list[Term]) -> Iterator[Use]:
    """The triangle inequality, where a sum of absolute values is in sight."""
    if any(t.op == "abs" and t.free for t in subterms(*others)):
        yield from _nonnegative(fold, make("abs", fold.body) + sign * fold.body)


def single_terms(fold: Fold) -> Iterator[Use]:
    """A sum of terms that are not negative is at least any one of them."""
    context = context_of(fold.goal.given)
    heads = {t.data for t in subterms(fold.body) if t.op in ("entry", "call")}
    entries = (t for t in outer_subterms(fold.goal.shows) if t.op in ("entry", "call") and t.data in heads)
    indices = [a for t in entries for a in t.args if is_number(a) and context.is_integer(a)]
    if not fold.context.sign(fold.poly) & NEGATIVE:
        yield from (Use("sum_exceeds_term", (fold.term, index)) for index in dict.fromkeys(indices))


def cauchy_schwarz(fold: Fold, others: list[Term]) -> Iterator[Use]:
    alike = [fold.of(ONE), *(t for t in others if t.args[2:] == fold.limits)][:10]
    context = context_of(fold.pointwise(make("add", *(body_at(t, fold.i) for t in alike)) >= 0).given)
    bodies = {t: context.poly(body_at(t, fold.i)) for t in alike}
    positive = [t for t in alike if not context.sign(bodies[t]) & NEGATIVE]
    for first, second in combinations_with_replacement(positive, 2):
        square = context.mul(bodies[first], bodies[second])
        for t in alike if bodies[first] != bodies[second] else ():
            if context.mul(bodies[t], bodies[t]) == square:
                yield Use("cauchy_schwarz", (t, first, second))


def jensen(fold: Fold, sign: int, others: list[Term]) -> Iterator[Use]:
    """A lower bound of the sum, or of its negative."""
    alike = [fold.of(ONE), *(t for t in others if t.args[2:] == fold.limits and t is not fold.term)][:6]
    context, c = fold.context, fresh(var("c"), fold.goal.shows, *fold.goal.given)
    for weights, weighted in permutations(alike, 2):
        w, wx = (context.poly(body_at(t, fold.i)) for t in (weights, weighted))
        if len(w) != 1 or len(wx) != 1 or len(fold.poly) != 1:
            continue
        inverse = poly.raised(next(iter(w)), -1)
        x, f = (poly.monomial_term(poly.times(next(iter(p)), inverse)) for p in (wx, fold.poly))
        f = replaced(f, x, c)
        if x.op in ("entry", "call") and not mentions(f, fold.i) and f is not c and c in f.free:
            for total, mass in product(_values(fold.goal, weighted), _values(fold.goal, weights)):
                try:
                    mean = context_of(fold.goal.given).normal(total / mass)
                    tangent = substitute(f + derivative(f, c) * (x - c), {c: mean})
                except RejectedError:
                    break
                gap = term_of(w) * (substitute(f, {c: x}) - tangent)
                yield from _nonnegative(fold, gap if sign > 0 else -gap, is_hard=True)


def means(logs: Fold, others: list[Term]) -> Iterator[Use]:
    """The arithmetic mean of some power of the terms against their geometric mean, which is a sum of logarithms."""
    context = logs.context
    found = [a for a in poly.atoms(logs.poly) if a.op == "log" and mentions(a, logs.i)]
    if len(logs.poly) != 1 or len(found) != 1 or not (w := coefficient(logs.poly, ((found[0], 1),))):
        return
    weight = term_of(w)
    for weighted in (t for t in others if t.args[2:] == logs.limits and t is not logs.term):
        x = context.mul(context.poly(body_at(weighted, logs.i)), {poly.raised(next(iter(w)), -1): fmpq(1)})
        power = context.mul(context.log(x), {((found[0], -1),): fmpq(1)}) if context.sign(x) == POSITIVE else {}
        if power and not mentions(term_of(power), logs.i):
            total, mass = (_values(logs.goal, t)[0] for t in (weighted, logs.of(weight)))
            share = term_of(x) * mass / total
            yield from _nonnegative(logs, weight * (share - 1 - make("log", share)), is_hard=True)


def _values(goal: Goal, total: Term) -> list[Term]:
    """What a hypothesis says that the sum is or is bounded by, and the sum itself."""
    context = context_of(goal.given)
    gaps = (gap_of(context, h) for h in goal.given if h.op != "!=")
    roots = [root for gap in gaps if gap and (root := root_of(context, gap.p, total)) and context.poly(root)]
    return [*roots[:1], total]


def rearrangements(fold: Fold, others: list[Term]) -> Iterator[Use]:
    """Shifts, reversals, splits, swaps and telescopes that lead to another sum in sight."""
    context = context_of(fold.goal.given)
    uses = [Use("telescope", (fold.term,)), Use("fold_reverse", (fold.term,)), *swaps(fold)]
    for other in (t for t in others if t.args[2:] != fold.limits):
        uses += [
            Use("fold_shift", (fold.term, context.normal(a - b)))
            for a, b in zip(fold.limits, other.args[2:], strict=True)
            if a is not b
        ]
        uses += [Use("fold_split", (fold.term, middle)) for middle in (other.high, other.low - 1)]
    for use in dict.fromkeys(uses):
        fold.search.spend(0.5)
        gap = gap_of(context, use.conclusion)
        if gap and any(a in others and a is not fold.term for a in poly.atoms(gap.p)):
            yield use


def swaps(fold: Fold) -> Iterator[Use]:
    """Over a rectangle, or a triangle on the diagonal."""
    i, factors = fold.i, fold.body.args if fold.body.op == "mul" else (fold.body,)
    for inner in (f for f in factors if f.op == "sum"):
        j = fresh(inner.variable, i, fold.body, fold.goal.shows, *fold.goal.given)
        body = make("mul", body_at(inner, j), *(f for f in factors if f is not inner))
        low, high = inner.args[2:]
        total = fold.of(make("sum", j, body, low, high))
        outer_low, outer_high = substitute(low, {i: fold.low}), substitute(high, {i: fold.high})
        first = j + i - high if mentions(high, i) else fold.low
        last = j + i - low if mentions(low, i) else fold.high
        limits = map(context_of(()).normal, (outer_low, outer_high, first, last))
        yield Use("sum_swap", (total, *limits, j))
