"""Terms with factorials and powers, by the ratio of each to the one before: their order, and the ratio test."""

from __future__ import annotations

from collections.abc import Iterator

from derivations.kernel import polynomials as poly
from derivations.kernel.claims import Goal
from derivations.kernel.context import Context, context_of
from derivations.kernel.facts import FACTS
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import (
    INFINITY,
    INTEGER,
    ONE,
    ZERO,
    Term,
    conjuncts,
    exp,
    make,
    mentions,
    mul,
    num,
    ordered,
    substitute,
    subterms,
)
from derivations.search.engine import INDUCTIONS, Line, Search
from derivations.search.tactics import logic, smt
from derivations.search.tactics.closed_forms import slope_of
from derivations.search.tactics.folds import Fold, termwise

_LONGEST_STEP = 4  # of the argument of a factorial


def step_ratio(context: Context, term: Term, i: Term) -> Term:
    """What the term is multiplied by as i grows by 1. A base that may be 0 is not divided by."""

    def of(part: Term) -> Term:
        return step_ratio(context, part, i)

    if not mentions(term, i):
        return ONE
    slope = slope_of(context, term.args[-1], i) if term.op in ("pow", "exp", "factorial") else None
    match term.op:
        case "mul":
            return mul(map(of, term.args))
        case "div":
            return of(term.numerator) / of(term.denominator)
        case "pow" if not mentions(term.exponent, i):
            return of(term.base) ** term.exponent
        case "pow" if slope and not mentions(term.base, i):
            return term.base**slope
        case "exp" if slope:
            return exp(slope)
        case "factorial" if slope and (step := poly.value_of(context.poly(slope))) in range(1, _LONGEST_STEP + 1):
            return mul(term.argument + j for j in range(1, int(step or 0) + 1))
        case "binomial":
            top, first, second = (make("factorial", t) for t in (*term.args, term.args[0] - term.args[1]))
            return of(top / first / second)
    return substitute(term, {i: i + 1}) / term


def _counted_in(term: Term) -> list[Term]:
    """The integer variables under a factorial."""
    counts = (t for t in subterms(term) if t.op in ("factorial", "binomial"))
    return ordered({n for t in counts for n in t.free & term.free if n.sort == INTEGER})


def by_ratios(search: Search, goal: Goal, depth: int) -> Proof | None:
    """One side is below the other at the start, and grows by the smaller factor at each step."""
    if goal.shows.op not in ("<=", ">=") or goal.shows.has_binder:
        return None
    context, (small, large) = context_of(goal.given), goal.shows.args[:: 1 if goal.shows.op == "<=" else -1]
    if small is ZERO and large.op == "add" and len(large.args) == 2:  # as a comparison term by term has it
        large, small = large.args[0], -large.args[1]
    for n in _counted_in(goal.shows):
        low = context.range(n).low
        slower, faster = (step_ratio(context, side, n) for side in (small, large))
        is_simpler = not any(t.op == "factorial" for t in subterms(slower, faster))
        if not (is_simpler and low > -(10**6) and search.samples.allow(goal.showing(slower <= faster))):
            continue

        def step(part: Goal, n: Term = n, faster: Term = faster) -> Proof | None:
            line = logic.fixed(Line(part))
            (j,) = line.goal.shows.free - part.shows.free
            line = line.then("suppose")
            now, after = (substitute(large - small, {n: at}) >= 0 for at in (j, j + 1))
            args = after, now, ONE, substitute(faster, {n: j})
            rest = conjuncts(FACTS["elimination"](*args).premise)[-1]
            by = {rest: lambda g: _without(search, g, substitute(large - small, {n: j}), depth)}
            return smt.follows(search, search.use(line, "elimination", *args, depth=1, by=by))

        args = make("forall", n, large - small >= 0), num(low), n
        by = {conjuncts(FACTS["induction"](*args).premise)[-1]: step}
        with search.without("by_ratios", *INDUCTIONS):
            if proof := smt.follows(search, search.use(Line(goal), "induction", *args, depth=depth, by=by)):
                return proof
    return None


def _without(search: Search, goal: Goal, gap: Term, depth: int) -> Proof | None:
    """The hypothesis of the induction has been used, and would only be in the way."""
    line = Line(goal).keep(h for h in goal.given if h is not (gap >= 0))
    return line.closed(search.deepen(line.goal, depth + 1))


def geometric_majorant(fold: Fold) -> Iterator[Term]:
    """The terms as they would be if the first ratio went on. With factorials, later ratios are mostly smaller."""
    if fold.i in _counted_in(fold.body):
        first = substitute(step_ratio(fold.context, fold.body, fold.i), {fold.i: fold.low})
        yield fold.context.normal(fold.at(fold.low)) * fold.context.normal(first) ** (fold.i - fold.low)


def ratio_test(search: Search, fold: Fold, depth: int) -> Proof | None:
    """That a series with factorials converges."""
    if fold.i not in _counted_in(fold.body):
        return None
    ratio = make("limit", fold.i, make("abs", step_ratio(fold.context, fold.body, fold.i)), INFINITY)
    line = search.have(search.have(Line(fold.goal), make("converges", ratio), depth), ratio < 1, depth)
    line = termwise(search, line, "series_ratio", fold.term, ratio, by=lambda g: search.deepen(g, depth))
    return search.finish(line, 0)
