"""That an integral, a derivative or a limit exists."""

from __future__ import annotations

from collections.abc import Iterator

from derivations.kernel import polynomials as poly
from derivations.kernel.claims import Goal
from derivations.kernel.facts import FACTS
from derivations.kernel.facts.table import converges
from derivations.kernel.polynomials import monomial_term, term_of
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import CALCULUS, LIMITS, TRUE, Term, add, body_at, conjuncts, is_infinite
from derivations.search.analysis import changes, integrals, limits, values
from derivations.search.analysis.linear import combination
from derivations.search.analysis.shared import Integral, by_variable, concluded, existing, holds, is_explicit
from derivations.search.engine import Line, Prover, Search
from derivations.search.tactics.shapes import outer_subterms


def exists(search: Search, goal: Goal, depth: int) -> Proof | None:
    if goal.shows.op == "not" and goal.shows.argument.op == "converges":
        return _diverges(search, goal, goal.shows.argument.argument, depth)
    if goal.shows.op != "converges" or (term := goal.shows.argument).op not in CALCULUS:
        return None
    with search.without("in_hypotheses"):
        if term.op == "integral":
            lines = _integrable(Integral(search, goal, term), depth)
        else:
            lines = (_through(search, line, value, depth) for line, value in values.ways(search, goal, term, depth))
        return next(filter(None, (concluded(search, goal, line) for line in lines if line)), None)


def _diverges(search: Search, goal: Goal, term: Term, depth: int) -> Proof | None:
    found = limits.expansion(search, goal, term, depth) if term.op in LIMITS else None
    return concluded(search, goal, search.use(Line(goal), "limit_value", *found[1])) if found else None


def _through(search: Search, line: Line | None, other: Term, depth: int) -> Line | None:
    """The line may say only that the term exists if the other one does."""
    return line if not line or line.goal.shows in line.goal.given else search.have(line, converges(other), depth)


def _integrable(s: Integral, depth: int) -> Iterator[Line | None]:
    search, start = s.search, Line(s.goal)
    known = existing(s.goal, "integral")
    yield _by_linearity(s, [s.alike(t) for t in known if s.has_limits_of(t)], depth)
    for other in (t for t in known if not s.has_limits_of(t) and _is_related(s, t)):
        part = s.of(body_at(other, s.x))
        if converges(part) not in s.goal.given and (line := search.use(start, "integral_part", other, *s.limits)):
            yield search.have(line, s.exists, depth)
    if not s.is_forward and holds(search, s.goal, changes.is_backward(s.term)):
        turned = s.of(s.body, s.high, s.low)
        yield search.use(search.have(start, converges(turned), depth), "integral_part", turned, *s.limits)
        return
    is_plain = not any(t.op in ("integral", "derivative") for t in outer_subterms(s.body))
    if is_plain and is_explicit(s.body, s.x):
        yield from _by_bounds(s, depth)
    if (plain := integrals.plainly(s)).body is not s.body:
        yield _through(search, plain.equated(s, depth), s.of(plain.body), depth)
    for middle in changes.middles(s, [t for t in known if _is_related(s, t)]):
        yield search.use(start, "integral_split", s.term, middle, depth=depth)
    yield from changes.exchanges(search, s.goal, s.term, depth)
    for other in (s.alike(t) for t in known if s.has_limits_of(t) and _is_related(s, t)):
        yield search.use(start, "integral_dominated", s.term, other, depth=depth)
    if not (is_plain and is_explicit(s.body, s.x)):
        yield from _by_bounds(s, depth)


def _is_related(s: Integral, other: Term) -> bool:
    """They have an unknown function in common, or neither has any."""
    mine, theirs = ({t.data for t in outer_subterms(u.body) if t.op == "call"} for u in (s.term, other))
    return bool(mine & theirs) or mine == theirs


def _by_bounds(s: Integral, depth: int) -> Iterator[Line | None]:
    search = s.search
    is_finite = not any(map(is_infinite, s.limits))
    if is_finite:
        formula = FACTS["integral_proper"](s.term)
        at_ends = (
            (body_at(c, end) for c in conjuncts(formula.premise) for end in s.limits) if formula.op == "implies" else ()
        )
        if not any(search.samples.refute(s.goal.showing(c)) for c in at_ends if s.context.formula(c) is not TRUE):
            yield search.use(Line(s.goal), "integral_proper", s.term, depth=depth)

    def either(goal: Goal) -> Proof | None:
        bounded, small = goal.shows.args
        line = search.have(Line(goal), bounded if holds(search, goal, bounded) else small, depth)
        return concluded(search, goal, line)

    if s.is_forward:
        premises = conjuncts(FACTS["integral_improper"](s.term).premise)
        by: dict[Term, Prover] = {p: either for p in premises if p.op == "or"}
        yield search.use(Line(s.goal), "integral_improper", s.term, depth=depth, by=by)


def _by_linearity(s: Integral, known: list[Term], depth: int) -> Line | None:
    """The body is a combination of those of integrals that exist, and of a formula."""
    if not known:
        return None
    search, bodies = s.search, [s.context.poly(body_at(t, s.x)) for t in known]
    search.spend(0.3 * len(known))
    weights = combination(s.context, s.x, s.context.poly(s.body), bodies)
    if weights is None and not is_explicit(s.body, s.x):
        parts = (m for p in (s.context.poly(s.body), *bodies) for m in by_variable(p, s.x))
        more = [m for m in dict.fromkeys(parts) if is_explicit(monomial_term(m), s.x)]
        known = [*known, *(s.of(monomial_term(m)) for m in more)]
        weights = combination(s.context, s.x, s.context.poly(s.body), [*bodies, *({m: poly.UNIT[()]} for m in more)])
    if not weights:
        return None
    pairs = [part for k, weight in weights.items() for part in (term_of(weight), known[k])]
    both = s.of(add(term_of(weight) * body_at(known[k], s.x) for k, weight in weights.items()))
    line = search.use(Line(s.goal), "integral_linear", *pairs, depth=depth)
    return search.use(line, "integral_congruent", s.term, both, depth=depth)
