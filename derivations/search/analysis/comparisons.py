"""Integrals against one another, against sums and against means: by linearity, and then point by point."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations, product

from derivations.kernel.analysis.slopes import slope
from derivations.kernel.claims import Goal
from derivations.kernel.context import context_of
from derivations.kernel.facts import FACTS
from derivations.kernel.facts.table import converges
from derivations.kernel.intervals import NEGATIVE, POSITIVE
from derivations.kernel.polynomials import monomial_term, term_of
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import (
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Term,
    add,
    body_at,
    eq,
    is_comparison,
    is_infinite,
    make,
    mentions,
    num,
    substitute,
)
from derivations.search.analysis import integrals
from derivations.search.analysis.shared import (
    Integral,
    concluded,
    is_explicit,
    put,
    stated,
    weighed,
    written,
)
from derivations.search.engine import Line, Search
from derivations.search.relevance import mean_of, says_of_averages, tail_bound
from derivations.search.tactics.shapes import outer_subterms, replaced


def together(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Take all the integrals over one range as one, and settle the matter by its body."""
    own = written(goal.shows, "integral")
    if not own or not is_comparison(goal.shows) or goal.shows.op == "!=":
        return None
    for size in (t for t in outer_subterms(goal.shows) if t.op == "abs" and written(t, "integral")):
        if all(context_of(goal.given).formula(side >= 0) is not TRUE for side in (size.argument, -size.argument)):
            is_new = (size.argument >= 0) not in goal.given and (size.argument < 0) not in goal.given
            return search.cases(goal, size.argument >= 0, lambda case: search.prove(case, depth)) if is_new else None
    op, done = goal.shows.op.replace("<", ">"), set[Term]()
    for s in (Integral(search, goal, term) for term in own if term not in done):
        group = [t for t in own if s.has_limits_of(t)]
        done.update(group)
        if not (found := weighed(goal, group)) or not found[0]:
            continue
        weights, rest = {s.alike(t): weight for t, weight in found[0].items()}, found[1]
        if len(group) == 1 and is_explicit(s.body, s.x) and (op == "==" or (not depth and integrals.primitive_of(s))):
            continue
        if len(group) == 1 and op == "==" and rest.has_binder:
            continue
        whole = Combined(s, weights)
        if proof := whole.pointwise(rest, op, depth) or whole.by_parts(rest, op, depth):
            return proof
        for share in _shares(s, rest) if op != "==" else ():
            if proof := Combined(s, weights, share).pointwise(ZERO, op, depth, eq(share, rest)):
                return proof
    return None


def _shares(s: Integral, rest: Term) -> Iterator[Term]:
    """Integrals that may come to the rest: against densities, as a constant, or as a derivative in a limit."""
    alike = (t for t in stated(s.goal, "integral") if s.has_limits_of(t))
    densities = [body_at(t, s.x) for t in alike if eq(t, ONE) in s.goal.given or eq(ONE, t) in s.goal.given]
    if not context_of(s.goal.given).poly(rest):
        yield from (s.of(first - second) for first, second in permutations(densities[:2], 2))
        return
    yield from (s.of(rest * density) for density in densities)
    if not any(map(is_infinite, s.limits)) and not rest.has_binder:
        yield s.of(rest / (s.high - s.low))
    for end, sign in ((s.high, 1), (s.low, -1)):
        if end.op == "var" and mentions(rest, end) and not mentions(s.body, end) and not rest.has_binder:
            yield s.of(slope(sign * substitute(rest, {end: s.x}), s.x).value)


class Combined:
    """The integral of a weighted sum of bodies."""

    def __init__(self, like: Integral, weights: dict[Term, Term], *more: Term) -> None:
        self.search, self.goal, self.terms = like.search, like.goal, list(weights)
        self.args = [part for term, w in (*weights.items(), *((t, ONE) for t in more)) for part in (w, term)]
        self.whole = Integral(self.search, self.goal, FACTS["integral_linear"](*self.args).conclusion.args[-1].left)

    def linear(self, line: Line | None, depth: int) -> Line | None:
        return self.search.use(line, "integral_linear", *self.args, depth=depth)

    def pointwise(self, rest: Term, op: str, depth: int, *needed: Term) -> Proof | None:
        """The body is 0 or is not negative, and so is the rest."""
        search, goal, whole, weak = self.search, self.goal, self.whole, ">=" if op == ">" else op
        if search.samples.refute(goal.showing(make(weak, rest, 0))) or not whole.seems(make(weak, whole.body, 0)):
            return None
        if rest.has_binder and not search.prove(goal.showing(make(weak, rest, 0)), 0):  # on which samples are silent
            return None
        is_strict = op == ">" and not search.samples.allow(goal.showing(rest > 0), strictly=True)
        if op == "==":
            line = search.use(Line(goal), "integral_congruent", whole.term, whole.of(ZERO), depth=depth)
        elif is_strict:
            line = search.use(self.linear(Line(goal), depth), "integral_positive", whole.term, depth=depth)
        else:
            line = search.use(Line(goal), "integral_nonnegative", whole.term, depth=depth)
        with search.without("together"):
            for formula in needed:
                line = search.have(line, formula, depth)
        line = search.have(line, make(weak if is_strict else op, rest, 0), depth)
        return concluded(search, goal, line if is_strict else self.linear(line, depth))

    def by_parts(self, rest: Term, op: str, depth: int) -> Proof | None:
        """The sum has an antiderivative, though some of its parts have none."""
        search, goal = self.search, self.goal
        if len(self.terms) < 2 or all(integrals.primitive_of(Integral(search, goal, t)) for t in self.terms):
            return None
        if not (primitive := integrals.primitive_of(self.whole)) or not (start := self.linear(Line(goal), depth)):
            return None
        for line, value in integrals.by_primitive(Integral(search, start.goal, self.whole.term), primitive, depth):
            return start.closed(concluded(search, goal, search.have(line, make(op, rest + value, 0), depth)))
        return None


def expanded(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Write an integral of a sum as a sum of integrals, if each of those exists."""
    own = written(goal.shows, "integral")
    for s in (Integral(search, goal, term) for term in ([*own, *stated(goal, "integral")] if own else ())):
        if len(s.parts) < 2 or is_explicit(s.body, s.x):
            continue
        weights = {s.of(monomial_term(m)): term_of(weight) for m, weight in s.parts.items()}
        parts = Combined(s, weights)
        line = parts.linear(Line(goal), depth)
        value = add(weight * term for term, weight in weights.items())
        for term in weights:
            line = search.have(line, converges(term), depth)
        if line := search.use(line, "integral_congruent", s.term, parts.whole.term, depth=depth):
            proof = concluded(search, goal, Line(line.goal.showing(eq(s.term, value))))
            return proof and search.finish(put(line, s.term, (value, proof)), depth)
    return None


def against_sums(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Compare each term of a sum with the body of an integral along one step. An end term may be left over."""
    if goal.shows.op not in ("<=", ">=", "<", ">") or not written(goal.shows, "integral"):
        return None
    context = context_of(goal.given)
    for total, integral in product(written(goal.shows, "sum"), written(goal.shows, "integral")):
        if not (found := weighed(goal, [total, integral])) or len(weights := found[0]) < 2:
            continue
        signs = context.sign(context.poly(weights[integral]))
        if signs not in (NEGATIVE, POSITIVE) or context.poly(weights[total] + weights[integral]):
            continue
        direction = num(1 if signs == POSITIVE else -1)
        for line, part, left_over in _cut_sums(search, goal, total):
            rest = make(goal.shows.op.replace("<", ">"), found[1] + weights[total] * left_over, 0)
            with search.without("against_sums"):
                line = None if search.samples.refute(goal.showing(rest)) else search.have(line, rest, depth - 1)
                line = search.use(line, "sum_against_integral", part, integral, direction, depth=depth)
            if proof := concluded(search, goal, line):
                return proof
    return None


def _cut_sums(search: Search, goal: Goal, total: Term) -> Iterator[tuple[Line | None, Term, Term]]:
    """The sum, and the sum without its first or its last term, each with what was left out."""
    index, body, low, high = total.args
    yield Line(goal), total, ZERO
    yield search.use(Line(goal), "fold_split", total, low), make("sum", index, body, low + 1, high), body_at(total, low)
    if high is not INFINITY:
        line = search.use(Line(goal), "fold_split", total, high - 1)
        yield line, make("sum", index, body, low, high - 1), body_at(total, high)


def tails(search: Search, goal: Goal, depth: int) -> Proof | None:
    """A mean is the integral of its tail, and so at most the integral of a bound on that."""
    is_existence = goal.shows.op == "converges"
    shows = goal.shows.argument if is_existence else goal.shows
    with search.without("tails"):
        for term in written(shows, "integral"):
            if term.args[2:] == (ZERO, INFINITY) and (mean := mean_of(term.body, term.variable)):
                return search.finish(search.use(Line(goal), "tail_integral", mean, depth=depth), depth)
        for mean in written(shows, "expect") if depth else ():
            for tail, larger in _tail_bounds(goal, mean):
                line = search.use(Line(goal), "integral_dominated", tail, larger, depth=depth)
                line = search.use(line, "tail_integral", mean, depth=depth)
                if is_existence or not line:
                    return concluded(search, goal, line)
                value = integrals.guessed(Integral(search, goal, larger))
                if value and search.samples.refute(goal.showing(replaced(shows, mean, value))):
                    larger = make("integral", larger.variable, make("min", 1, larger.body), ZERO, INFINITY)
                plain = Goal(tuple(h for h in goal.given if not says_of_averages(h)), replaced(shows, mean, larger))
                if proof := search.deepen(plain, depth):
                    line = line.have(plain.shows, Proof("keep", plain.given, (proof,)))
                    return concluded(search, goal, search.have(line, tail <= larger, depth))
    return None


def _tail_bounds(goal: Goal, mean: Term) -> Iterator[tuple[Term, Term]]:
    """The integral of its tail, and that of a bound which a hypothesis puts on it."""
    for h in goal.given:
        if found := tail_bound(h, mean):
            tail, bound = (make("integral", h.variable, body, ZERO, INFINITY) for body in found)
            yield tail, bound
