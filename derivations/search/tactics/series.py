"""Infinite series: known values, convergence by comparison, and bounds through the partial sums."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, product

from derivations.kernel import polynomials as poly
from derivations.kernel.claims import Goal, RejectedError
from derivations.kernel.context import context_of
from derivations.kernel.facts import FACTS
from derivations.kernel.intervals import NEGATIVE, NOUGHT, POSITIVE
from derivations.kernel.polynomials import Monomial, monomial_term, term_of
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import (
    FALSE,
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Term,
    all_of,
    body_at,
    eq,
    make,
    mentions,
    num,
    substitute,
    subterms,
    variables,
)
from derivations.search.engine import Line, Search, final
from derivations.search.tactics import closed_forms, elimination, known, ratios, smt
from derivations.search.tactics.folds import Fold, finite_folds, is_series, termwise
from derivations.search.tactics.shapes import Gap, coefficient, inequality, occurs, outer_subterms, replaced, root_of

LARGE = 10**6


def converges(series: Term) -> Term:
    return make("converges", series)


def _stated(search: Search, start: Line, line: Line | None, series: Term, value: Term) -> tuple[Line, Term] | None:
    """Keep, of all that a line has gathered, only that the series converges to the value."""
    if line is None:
        return None
    statement = all_of(converges(series), eq(series, value))
    gathered = [h for h in line.goal.given if h not in start.goal.given]
    end = line.goal.showing(statement)
    proof = smt.solve(search, end, gathered, "linear", smt.MEDIUM) or smt.solve(search, end, gathered, "cylindrical")
    if not proof:
        return None
    return line.have(statement, proof).keep(dict.fromkeys((*start.goal.given, *statement.args))), value


def evaluated(search: Search, start: Line, series: Term) -> tuple[Line, Term] | None:
    """The line with the series' convergence and value, if each monomial of its term has a known sum."""
    fold = Fold(search, start.goal, series)
    if not mentions(fold.body, fold.i) or any(
        t.op in ("entry", "call") and fold.i in t.free for t in subterms(fold.body)
    ):
        return None
    if found := _as_wave(search, start, fold):
        return found
    line: Line | None = start
    total, value = None, ZERO
    for m, c in fold.poly.items():
        varying = tuple(power for power in m if mentions(power[0], fold.i))
        weight, part = (
            term_of({tuple(power for power in m if power not in varying): c}),
            fold.of(monomial_term(varying)),
        )
        if not line or not (found := _one_monomial(search, line, Fold(search, start.goal, part), varying)):
            return None
        line = search.use(found[0], "series_linear", total or part, part, ONE if total else ZERO, weight)
        total, value = line and line.goal.given[-1].left, value + weight * found[1]
    if total:
        line = termwise(search, line, "fold_congruent", series, total, by=lambda g: search.prove(g, 0))
    return _stated(search, start, line, series, value)


def _as_wave(search: Search, start: Line, fold: Fold) -> tuple[Line, Term] | None:
    """The series of the sine or the cosine, circular or hyperbolic."""
    parts = [t for t in subterms(fold.body) if fold.i in t.free]
    counts = [t.argument for t in parts if t.op == "factorial"]
    if fold.low is not ZERO or len(counts) != 1 or closed_forms.slope_of(fold.context, counts[0], fold.i) is not num(2):
        return None
    bases = [t.base for t in parts if t.op == "pow" and not mentions(t.base, fold.i) and variables(t.base)]
    for args in product(bases or [ONE], (ZERO, ONE), (ONE, -ONE)):
        reference, value = FACTS["wave_series"](*args).args[-1].args
        if not search.samples.refute(fold.pointwise(eq(fold.body, body_at(reference, fold.i)))):
            line = start.fact("wave_series", *args)
            same = termwise(search, line, "fold_congruent", fold.term, reference, by=lambda g: search.deepen(g, 1))
            return _stated(search, start, same, fold.term, value)
    return None


def _one_monomial(search: Search, start: Line, fold: Fold, m: Monomial) -> tuple[Line, Term] | None:
    shifts = [poly.value_of(fold.context.poly(fold.i - base)) for base, _ in m if base.op == "add"]
    if len(shifts) == 1 and shifts[0] and shifts[0].q == 1 and all(base is not fold.i for base, _ in m):
        shifted = start.fact("fold_shift", fold.term, num(shifts[0]))
        found = evaluated(search, shifted, FACTS["fold_shift"](fold.term, num(shifts[0])).args[0].args[1])
        return found and _stated(search, start, found[0], fold.term, found[1])
    for name, args in _references(fold, m):
        if line := search.use(start, name, *args):
            reference, value = line.goal.given[-1].args
            other = Fold(search, start.goal, reference)
            if fold.context.poly(other.at(fold.i)) != fold.poly:  # as for x**(2*k), where x may not be positive
                same = fold.of(fold.body, low=other.low)
                line = termwise(search, line, "fold_congruent", same, reference, by=lambda g: search.deepen(g, 1))
            is_later = start.context.formula(fold.low >= other.low).op == "and"
            longer, shorter = (other, fold) if is_later else (fold, other)
            head = longer.of(longer.body, high=shorter.low - 1)
            line = search.use(line, "fold_split", longer.term, shorter.low - 1)
            return _stated(search, start, line, fold.term, value - head if is_later else value + head)
    return _telescoping(search, start, fold, m)


def _references(fold: Fold, m: Monomial) -> Iterator[tuple[str, tuple[Term, ...]]]:
    ratio, power, rest = closed_forms.geometric(fold.context, m, fold.i)
    degree = closed_forms.degree(rest, fold.i)
    moment = closed_forms.degree(poly.times(rest, ((make("factorial", fold.i), 1),)), fold.i)
    if isinstance(moment, int) and 0 <= moment <= 12:
        yield "exponential_series", (ratio, num(moment))
    elif isinstance(degree, int) and power is ONE:
        yield from [("zeta_series", (num(-degree // 2),))] if -40 <= degree < 0 and degree % 2 == 0 else []
    elif isinstance(degree, int) and -1 <= degree <= 12:
        yield ("geometric_series", (ratio, num(degree))) if degree >= 0 else ("logarithmic_series", (ratio,))


def _telescoping(search: Search, start: Line, fold: Fold, m: Monomial) -> tuple[Line, Term] | None:
    if closed_forms.geometric(fold.context, m, fold.i).power is not ONE or closed_forms.degree(m, fold.i) is not None:
        return None
    F = closed_forms.antidifference(fold.context, m, fold.i)
    if F is None:
        return None
    value = -substitute(F, {fold.i: fold.low - 1})
    line = termwise(search, start, "series_limit", fold.term, value, num(LARGE), ONE, by=lambda g: search.deepen(g, 2))
    return (line, value) if line else None


def side_by_side(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Two series, term by term, before the value of one takes its terms out of sight."""
    if goal.shows.op not in ("<=", ">=") or not all(map(is_series, goal.shows.args)):
        return None
    smaller, larger = goal.shows.args[:: 1 if goal.shows.op == "<=" else -1]
    return search.finish(_below(search, Line(goal), Fold(search, goal, smaller), larger, depth), 0)


def values(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Put in the value of a series that has a known one."""
    if goal.shows.op == "converges":
        return None
    parts = list(outer_subterms(goal.shows))
    for series in filter(is_series, parts):
        if found := evaluated(search, Line(goal), series):
            is_zeta = not any(series.variable in u.free | {u} for u in _exponents(series.body))
            if is_zeta and inequality(goal) and series.low.op != "num" and not finite_folds(parts):
                continue  # the whole series less its first n terms is harder to bound than the tail itself
            line = search.rewrite(found[0], series, found[1])
            spent = (converges(series), eq(series, found[1]), eq(found[1], found[1]))
            return final(search.finish(line and line.keep(h for h in line.goal.given if h not in spent), depth))
    return None


def convergence(search: Search, goal: Goal, depth: int) -> Proof | None:
    if goal.shows is FALSE:
        said = (h.argument for h in goal.given if h.op == "converges" and is_series(h.argument))
        return next(filter(None, (_divergence(search, Fold(search, goal, series), depth) for series in said)), None)
    shows = goal.shows.argument if goal.shows.op == "not" else goal.shows
    if shows.op != "converges" or not is_series(series := shows.argument):
        return None
    fold = Fold(search, goal, series)
    if goal.shows.op == "not":
        return _divergence(search, fold, depth)
    if found := evaluated(search, Line(goal), series):
        return search.finish(found[0], 0)
    if proof := ratios.ratio_test(search, fold, depth):
        return proof
    context = context_of(goal.given)
    for base in (t.base for t in subterms(fold.body) if t.op == "pow" and mentions(t.exponent, fold.i)):
        if not mentions(base, fold.i) and context.sign(context.poly(base)) == POSITIVE | NOUGHT:  # it has no logarithm
            return search.cases(goal, base > 0, lambda case: search.deepen(case, depth))
    for bound in _integral_bounds(fold):
        if line := termwise(search, Line(goal), "series_bounded", series, bound, by=lambda g: search.deepen(g, depth)):
            return search.finish(line, 0)
    others = [h.argument for h in goal.given if h.op == "converges" and is_series(h.argument)]
    for larger in dict.fromkeys([*others, *map(fold.of, _majorants(fold))]):
        is_larger = make("abs", fold.body) <= Fold(search, goal, larger).at(fold.i)
        if not search.samples.refute(fold.pointwise(is_larger)):
            line = search.have(Line(goal), converges(larger), depth - 1)
            if line := termwise(
                search, line, "series_comparison", series, larger, by=lambda g: search.deepen(g, depth)
            ):
                return search.finish(line, 0)
    return None


def _integral_bounds(fold: Fold) -> Iterator[Term]:
    """The first term and the integral after it, if the antiderivative is negative and so has a limit."""
    if len(fold.poly) == 1:
        ((m, c),) = fold.poly.items()
        try:
            F = closed_forms.antiderivative(fold.context, m, fold.i)
        except RejectedError:
            return
        if F and not fold.search.samples.refute(fold.inside.showing(c * F <= 0)):
            yield fold.at(fold.low) - c * substitute(F, {fold.i: fold.low})


def _majorants(fold: Fold) -> Iterator[Term]:
    for term in _larger_terms(fold):
        near, far = (count * substitute(term, {fold.i: fold.low + count}) for count in (LARGE, LARGE**2))
        if not fold.search.samples.refute(fold.goal.showing(far <= near)):  # else its series would diverge
            yield term


def _larger_terms(fold: Fold) -> Iterator[Term]:
    """The term with one factor bounded, a known series that is far larger, or the term's monomials one by one."""
    context, p = fold.context, fold.poly
    size = context.abs(p) if len(p) == 1 or not context.sign(p) & NEGATIVE else p
    for power in (t for t in subterms(term_of(size)) if t.op == "pow" and t.base is fold.i and t.exponent.op == "num"):
        if power.exponent.data > 1:
            yield replaced(term_of(size), power, fold.i)
    for power in (t for t in subterms(fold.body) if t.op == "pow" and t.base.op == "num" and t is not fold.body):
        base, exponent = power.args
        if base.data > 1 and mentions(exponent, fold.i) and any(occurs(power, u) for u in _exponents(fold.body)):
            yield replaced(fold.body, power, 1 + (base - 1) * exponent)  # by Bernoulli's inequality
    for count in (t for t in subterms(fold.body) if t.op == "factorial" and t.args[0].op != "var"):
        if context.formula(count.args[0] >= fold.i) is TRUE:
            yield replaced(fold.body, count, make("factorial", fold.i))
    if len(size) == 1:
        ((m, c),) = size.items()
        for base, e in m:
            bounds = context.monomial_range(((base, e),))
            if mentions(base, fold.i) and bounds.is_bounded and sum(mentions(a, fold.i) for a, _ in m) > 1:
                yield term_of({poly.times(m, ((base, -e),)): abs(c) * max(bounds.high, -bounds.low)})
    goal = fold.pointwise(term_of(size) >= 0)
    knowns = [
        k for k in (*known.from_hypotheses(goal, size), *known.classical(goal, size, False)) if fold.i in k.formula.free
    ]
    for move in elimination.moves(context, Gap(poly.scaled(size, -1), ">="), knowns):
        if move.scale == poly.UNIT and move.rest.p and all(mentions(monomial_term(m), fold.i) for m in move.rest.p):
            yield term_of(poly.scaled(move.rest.p, -1))
    yield from ratios.geometric_majorant(fold)
    if fold.body.free <= {fold.i}:
        yield from (LARGE * (fold.i - fold.low + 1) ** power for power in (num(-2), num(-9, 8)))


def _exponents(term: Term) -> Iterator[Term]:
    return (t.args[-1] for t in subterms(term) if t.op in ("exp", "pow"))


def _divergence(search: Search, fold: Fold, depth: int) -> Proof | None:
    start = make("max", fold.low, 30)
    for scale in (num(LARGE**2), num(-(LARGE**2))):
        args = fold.term, start, scale
        for reason in FACTS["series_diverges"](*args).premise.args[-1].args[::-1]:
            if line := search.use(search.have(Line(fold.goal), reason, depth), "series_diverges", *args):
                return search.finish(line, 0)
    return None


def compare(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Bound a series by another, term by term, or by a bound on its partial sums. Or bound it below by one."""
    context = context_of(goal.given)
    if not (gap := inequality(goal)):
        return None
    if not any(map(is_series, poly.atoms(gap.p))):
        return _finite_by_series(search, goal, gap, depth)
    sides = [t for t in outer_subterms(goal.shows) if is_series(t)]
    for series in sides:
        fold, whole = Fold(search, goal, series), context.poly(series)
        atom = next(filter(is_series, poly.atoms(whole)), None)
        if atom is None or not (root := root_of(context, gap.p, atom)):
            continue
        limit = context.normal(term_of(coefficient(whole, ((atom, 1),))) * root)
        is_upper = (
            not context.sign(context.mul(coefficient(gap.p, ((atom, 1),)), coefficient(whole, ((atom, 1),)))) & POSITIVE
        )
        attempts = _from_above(search, fold, limit, sides, depth) if is_upper else _from_below(search, fold, depth)
        for line in attempts:
            if proof := search.finish(line, depth - 1):
                return proof
    return None


def _from_above(search: Search, fold: Fold, limit: Term, others: list[Term], depth: int) -> Iterator[Line | None]:
    start, context = Line(fold.goal), context_of(fold.goal.given)
    parts = context.poly(limit)
    within = [(a, coefficient(parts, ((a, 1),))) for a in poly.atoms(parts) if is_series(a)]
    larger = [
        fold.of(term_of(weight) * Fold(search, fold.goal, a).at(fold.i))
        for a, weight in within
        if a.args[2] is context.normal(fold.low)
    ]

    def by_other_series() -> Iterator[Line | None]:
        rivals = (t for t in others if t is not fold.term)
        for other in dict.fromkeys([*larger, *rivals, *_expansions(fold), *map(fold.of, _majorants(fold))]):
            rest = replaced(fold.goal.shows, fold.term, other)
            if not search.samples.refute(fold.goal.showing(rest)) and (
                line := _below(search, start, fold, other, depth)
            ):
                found = evaluated(search, line, other)
                yield found[0] if found else line
                yield search.have(line, rest, depth - 1 if found is None else depth) if other not in others else None

    def by_partial_sums() -> Iterator[Line | None]:
        if not within and (fold.term <= limit) not in fold.goal.given:
            for bound in (limit, limit - num(1, LARGE**2)) if fold.goal.shows.op in "<>" else (limit,):
                yield termwise(search, start, "series_bounded", fold.term, bound, by=lambda g: search.deepen(g, depth))

    has_integral = any(_integral_bounds(fold))
    return chain(by_partial_sums(), by_other_series()) if has_integral else chain(by_other_series(), by_partial_sums())


def _expansions(fold: Fold) -> Iterator[Term]:
    """The series of each exponential in the goal, to set beside one with factorials."""
    if fold.low is ZERO and any(t.op == "factorial" for t in subterms(fold.body)):
        for u in (t.argument for t in outer_subterms(fold.goal.shows) if t.op == "exp"):
            yield fold.of(u**fold.i / make("factorial", fold.i))


def _below(search: Search, start: Line, fold: Fold, larger: Term, depth: int) -> Line | None:
    """The line with the fact that the series is at most the larger one."""
    term = Fold(search, fold.goal, larger).at(fold.i)
    if (fold.term <= larger) in start.goal.given or search.samples.refute(fold.pointwise(fold.body <= term)):
        return None
    line = search.have(search.have(start, converges(fold.term), depth), converges(larger), depth)
    line = search.use(line, "series_linear", larger, fold.term, ONE, -ONE)
    if line is None:
        return None
    difference = line.goal.given[-1].left
    line = termwise(search, line, "sum_nonnegative", difference, by=lambda g: search.deepen(g, depth))
    proof = line and smt.follows(search, Line(line.goal.showing(fold.term <= larger)), 2)
    if not line or not proof:
        return None
    return line.have(fold.term <= larger, proof).keep(
        h for h in (*line.goal.given, fold.term <= larger) if difference not in subterms(h)
    )


def _from_below(search: Search, fold: Fold, depth: int) -> Iterator[Line | None]:
    for count in (1, 4, 12, 200):
        middle = context_of(()).normal(fold.low + (count - 1))
        line = search.use(search.have(Line(fold.goal), converges(fold.term), depth), "fold_split", fold.term, middle)
        if line and line.goal.given[-1].op == "implies":
            line = search.have(line, fold.of(fold.body, low=middle + 1) >= 0, depth)
            yield search.have(line, fold.term >= fold.of(fold.body, high=middle)) if line else None


def _finite_by_series(search: Search, goal: Goal, gap: Gap, depth: int) -> Proof | None:
    """A sum of terms that are not negative is at most the whole series, from any earlier start."""
    context = context_of(goal.given)
    for atom in (a for a in poly.atoms(gap.p) if a.op == "sum"):
        fold, least = Fold(search, goal, atom), context.range(atom.low).low
        if context.sign(coefficient(gap.p, ((atom, 1),))) & POSITIVE or not context.range(atom.low).low > -LARGE:
            continue
        whole, tail = fold.of(fold.body, low=num(least), high=INFINITY), fold.of(fold.body, high=INFINITY)
        found = evaluated(search, Line(goal), whole)
        if not found and depth > 1 and not any(t.op in ("entry", "call") for t in subterms(atom)):
            line = search.have(Line(goal), converges(whole), depth)
            found = (line, whole) if line else None
        if found and (atom <= found[1]) not in goal.given:
            line = search.use(search.use(found[0], "fold_split", whole, fold.low - 1), "fold_split", tail, fold.high)
            line = search.have(
                search.have(line, fold.of(fold.body, low=fold.high + 1, high=INFINITY) >= 0), atom <= found[1]
            )
            line = line and line.keep((*goal.given, atom <= found[1]))
            if found[1] is whole:
                line = search.have(line, replaced(gap.formula, atom, whole), depth)
            if proof := search.finish(line, depth - 1):
                return proof
    return None
