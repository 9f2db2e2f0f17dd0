"""Limits: of formulas by their expansions, and of unknown sequences and functions from those of their parts."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from derivations.kernel.analysis.asymptotics import ORDERS, tends_to
from derivations.kernel.claims import Goal
from derivations.kernel.context import context_of
from derivations.kernel.facts import FACTS
from derivations.kernel.facts.table import converges
from derivations.kernel.numbers import UnknownError
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import (
    INFINITY,
    LIMITS,
    ONE,
    TRUE,
    Term,
    add,
    body_at,
    eq,
    fresh,
    is_comparison,
    is_infinite,
    make,
    mentions,
    num,
    substitute,
    subterms,
)
from derivations.search.analysis.shared import concluded, existing, holds, is_explicit, put, weighed, written
from derivations.search.engine import Line, Search
from derivations.search.tactics.closed_forms import antidifference
from derivations.search.tactics.folds import finite_folds
from derivations.search.tactics.shapes import outer_subterms, replaced

_WHOLES = {"sum": "series_as_limit", "integral": "integral_as_limit"}
_Expanded = tuple[Term, tuple[Term, ...]]


def expansion(search: Search, goal: Goal, limit: Term, depth: int = 0) -> _Expanded | None:
    """What the body tends to, which may be an infinity, and the arguments with which `limit_value` says so."""
    context = context_of(goal.given)
    key = "expansion", limit, tuple(h for h in goal.given if not h.has_binder)
    if key not in search.memo:
        search.memo[key] = _expanded(search, limit, lambda formula: context.formula(formula) is TRUE)
    if search.memo[key] is None and depth and search.is_new(*key, "with z3"):
        search.memo[key] = _expanded(search, limit, lambda formula: holds(search, goal, formula))
    return search.memo[key]  # type: ignore[no-any-return]


def _expanded(search: Search, limit: Term, is_true: Callable[[Term], bool]) -> _Expanded | None:
    answers: dict[Term, bool] = {}

    def knows(formula: Term) -> bool:
        if formula not in answers:
            search.spend(0.05)
            answers[formula] = is_true(formula)
        return answers[formula]

    for order in ORDERS if is_explicit(limit.body, limit.variable) else ():
        search.spend(order * (0.2 + limit.size / 50))
        with suppress(UnknownError):
            value = tends_to(limit, knows, order)
            return value, (limit, num(order), *(f for f, answer in answers.items() if answer and f.op != "finite"))
    return None


def limited(search: Search, goal: Goal, limit: Term, depth: int) -> Iterator[tuple[Line, Term]]:
    """Lines that say that the limit exists and what it is, each with that value."""
    if found := expansion(search, goal, limit, depth):
        if not is_infinite(found[0]) and (line := search.use(Line(goal), "limit_value", *found[1])):
            yield line, found[0]
        return
    context, x = context_of(goal.given), fresh(limit.variable, goal.shows, *goal.given, limit)
    body = body_at(limit, x)
    known = [body_at(t, x) for t in existing(goal, limit.op) if t.point is limit.point]
    explicit = [t for t in subterms(body) if mentions(t, x) and not t.has_binder and is_explicit(t, x)]
    kept = [make(limit.op, x, part, limit.point) for part in dict.fromkeys((*known, *explicit)) if part is not body]
    value = FACTS["limit_of_parts"](limit, *kept).conclusion.args[-1].right if mentions(body, x) else limit
    is_new = context.normal(value) is not context.normal(limit) or (
        goal.shows.op == "converges" and value.op != limit.op
    )
    if is_new and (line := search.use(Line(goal), "limit_of_parts", limit, *kept, depth=depth)):
        yield line, value
    for lower, upper, reach in _bounds(goal, limit, x) if depth else ():
        below, above = (make(limit.op, x, bound, limit.point) for bound in (lower, upper))
        if line := search.use(Line(goal), "squeeze", limit, below, above, reach, depth=depth):
            yield line, above


def _universals(goal: Goal, x: Term) -> Iterator[tuple[Term, Term]]:
    """What the hypotheses say of every x, each with the least x of which it is said."""
    for h in (h for h in goal.given if h.op == "forall" and h.variable.sort == x.sort):
        said, start = body_at(h, x), ONE
        if said.op == "implies":
            sides = said.premise.args if is_comparison(said.premise) else ()
            said, start = said.conclusion, next((side + 1 for side in sides if not mentions(side, x)), ONE)
        yield from ((part, start) for part in (said.args if said.op == "and" else [said]) if is_comparison(part))


def _summed(goal: Goal, body: Term) -> Term | None:
    """The body with a guess at the closed form of each of its finite sums."""
    context = context_of(goal.given)
    if not finite_folds(outer_subterms(body), "sum"):
        return None
    body = context.normal(body)  # in which each sum is of one monomial
    for total in finite_folds(outer_subterms(body), "sum"):
        i, inside = total.variable, context_of((*goal.given, total.variable >= total.low))
        p = inside.poly(total.body)
        if list(p.values()) != [1] or (F := antidifference(inside, next(iter(p)), i)) is None:
            return None
        body = replaced(body, total, substitute(F, {i: total.high}) - substitute(F, {i: total.low - 1}))
    return body


def _bounds(goal: Goal, limit: Term, x: Term) -> Iterator[tuple[Term, Term, Term]]:
    """A lower and an upper bound on the body, and the reach within which they may hold."""
    body, lowers, uppers, starts = body_at(limit, x), [], [], [ONE]
    if limit.point is INFINITY and (summed := _summed(goal.assuming(x >= 1), body)):
        yield summed, summed, ONE
    for said, start in _universals(goal, x):
        small, large = said.args[:: -1 if ">" in said.op else 1]
        starts += [start] * is_infinite(limit.point)
        if said.op == "==" and body in said.args:
            small = large = large if small is body else small
            lowers, uppers = [small], [large]
        elif small.op == "abs" and (inner := small.argument).size >= body.size and body in subterms(inner):
            lowers, uppers = [*lowers, body - inner - large], [*uppers, body - inner + large]
        elif body in (small, large):
            (uppers if small is body else lowers).append(large if small is body else small)
    normal = context_of(()).normal
    yield from ((normal(a), normal(b), make("max", *starts)) for a in lowers[:2] for b in uppers[:2])


def by_definition(search: Search, goal: Goal, depth: int) -> Proof | None:
    """A series or an integral is the limit of its first parts, and a derivative that of its difference quotients."""
    is_existence = goal.shows.op == "converges"
    shows, normal = goal.shows.argument if is_existence else goal.shows, context_of(goal.given).normal
    for limit in written(shows, *LIMITS):
        others = [("difference_quotient", t) for t in (*written(shows, "derivative"), *existing(goal, "derivative"))]
        if (op := limit.body.op) in _WHOLES and limit.body.high is limit.variable and limit.point is INFINITY:
            others.append((_WHOLES[op], make(op, *limit.body.args[:3], INFINITY)))
        for name, term in others:
            if any(t.op == "limit" and normal(t) is normal(limit) for t in outer_subterms(FACTS[name](term))):
                line = search.use(
                    Line(goal if is_existence else goal.showing(eq(limit, term))), name, term, depth=depth
                )
                if is_existence:
                    return concluded(search, goal, search.have(line, converges(term), max(depth, 1)))
                found = concluded(search, goal, line)
                return found and search.finish(put(Line(goal), limit, (term, found)), depth)
    return None


def ordered_limits(search: Search, goal: Goal, depth: int) -> Proof | None:
    """An inequality between limits, from the same between their bodies."""
    if not (limits := written(goal.shows, *LIMITS)) or goal.shows.op not in ("<=", ">="):
        return None
    op, point, x = limits[0].op, limits[0].point, fresh(limits[0].variable, goal.shows, *goal.given)
    alike = [t for t in limits if (t.op, t.point, t.variable.sort) == (op, point, x.sort)]
    if not (found := weighed(goal, alike)) or not found[0]:
        return None
    both = make(op, x, add([*(weight * body_at(t, x) for t, weight in found[0].items()), found[1]]), point)
    reach = make("max", 1, *(start for _, start in _universals(goal, x))) if is_infinite(point) else ONE
    with search.without("ordered_limits"):
        line = search.use(Line(goal), "limit_nonnegative", both, reach, depth=depth)
        return concluded(search, goal, search.use(line, "limit_of_parts", both, *alike))
