"""That an expectation exists, and that a quantity is bounded.

An expectation exists if the quantity is built from bounded parts, is a combination of quantities whose expectations
do, or is dominated by one. Bounds are read off the hypotheses that mention the same function.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from derivations.kernel.claims import Goal
from derivations.kernel.context import context_of
from derivations.kernel.intervals import NOUGHT
from derivations.kernel.operators import BOUNDED
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import (
    INFINITY,
    ONE,
    ZERO,
    Term,
    add,
    body_at,
    conjuncts,
    is_comparison,
    is_number,
    make,
    mentions,
    mul,
    substitute,
    subterms,
    variables,
)
from derivations.search.engine import Search
from derivations.search.probability import algebras, independence
from derivations.search.probability.quantities import exists, named_in, random_parts
from derivations.search.scripts import Moves, Script, having, scripted, using


def at_first(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Where no universal hypothesis could say it outright, there is no need to instantiate any."""
    if goal.shows.op not in ("converges", "known", "independent"):
        return None
    universal = (t for h in goal.given if h.op == "forall" for t in subterms(h) if t.op == goal.shows.op)
    if any(named_in(t) == named_in(goal.shows) for t in universal):
        return None
    tactic = conditions if goal.shows.op == "converges" else algebras.relations
    return tactic(search, goal, 0) if search.is_new("at first", goal) else None


def conditions(search: Search, goal: Goal, depth: int) -> Proof | None:
    shows = goal.shows
    if shows.op == "converges" and shows.argument.op == "expect":
        ways = _integrable(goal, shows.argument.variable, shows.argument.body, depth)
    elif shows.op == "exists" and (atom := _bounded_atom(shows)):
        ways = _bounded(goal, atom)
    else:
        return None
    return next(filter(None, (scripted(search, goal, depth, moves) for moves in ways)), None)


def _integrable(goal: Goal, w: Term, x: Term, depth: int) -> Iterator[Moves]:
    if not mentions(x, w):
        yield using("mean_of_constant", w, x)
        return
    known = [body_at(h.argument, w) for h in goal.given if h.op == "converges" and h.argument.op == "expect"]
    known = [y for y in known if named_in(y) & named_in(x)]
    parts = random_parts(context_of(goal.given), w, x)
    yield from _by_elimination(goal, w, x, parts, known)
    is_combination = all(part.op == "conditional" or part in (ONE, *known) for part in parts)
    if not is_combination and all(_pieces(goal, atom) for atom in _random_calls(x, w)):
        yield using("bounded_from_parts", w, x)
    if list(parts.values()) != [ONE] or ONE in parts:
        first, factor = next(iter(parts.items()), (ZERO, ONE))
        yield partial(_combine, w, x, factor, first, add(c * part for part, c in parts.items() if part is not first))
    else:
        yield from _by_form(w, x, next(iter(parts)), known if depth else [])
    if list(parts.values()) == [ONE] and ONE not in parts and independence.is_said_of(goal, x):
        yield from independence.factorings(w, next(iter(parts)))
    if x.op in ("abs", "sum"):
        yield from _by_form(w, x, x, [])
    if x.op == "call" and depth:
        bounds = dict.fromkeys(side for side in _pieces(goal, x) if x.data not in named_in(side))
        if any(mentions(bound, w) for bound in bounds):
            yield partial(_dominate, w, x, add(make("abs", bound) for bound in bounds))


def _by_elimination(goal: Goal, w: Term, x: Term, parts: dict[Term, Term], known: list[Term]) -> Iterator[Moves]:
    """Take off a multiple of a quantity whose expectation exists, so that only smaller parts are left."""
    context = context_of(goal.given)
    for y in known:
        largest, factor = next(iter(random_parts(context, w, y).items()), (ONE, ONE))
        if largest is not ONE and largest in parts and not context.sign(context.poly(factor)) & NOUGHT:
            ratio = parts[largest] / factor
            rest = add(c * part for part, c in random_parts(context, w, x - ratio * y).items())
            yield partial(_combine, w, x, ratio, y, rest)


def _combine(w: Term, x: Term, factor: Term, y: Term, rest: Term, script: Script) -> None:
    script.fact("mean_linear", w, factor, y, ONE, rest)
    _same(w, x, factor * y + ONE * rest, script)


def _same(w: Term, x: Term, y: Term, script: Script) -> None:
    if script.context.formula(exists(w, x)) is not script.context.formula(exists(w, y)):
        script.fact("dominated", w, x, y, y)


def _by_form(w: Term, x: Term, part: Term, known: list[Term]) -> Iterator[Moves]:
    """`part` is x in normal form, and no sum of others."""
    if part.op == "sum" and part.high is not INFINITY:
        yield using("mean_of_sum", w, part)
    elif part.op == "conditional" and part.args[3] is w:
        yield using("tower", w, body_at(part, w), part.level)
    elif part.op == "abs":
        yield using("absolutely_integrable", w, part.argument)
    elif part.op in ("min", "max"):
        yield partial(_dominate, w, x, add(make("abs", a) for a in part.args))
    elif part.op in ("sup", "inf") and (total := finite_total(part, make("abs", part.body))):
        yield partial(_dominate_extremum, w, part, total)
    elif part.op == "mul" and (chances := [f for f in part.args if f.op == "if" and f.args[1:] == (ONE, ZERO)]):
        yield partial(_dominate, w, x, make("abs", mul(f for f in part.args if f not in chances)))
    elif part.op == "mul" and known:
        yield partial(_dominate, w, x, part.args[0] ** 2 + mul(part.args[1:]) ** 2)
    elif part.op == "if" and not mentions(part.condition, w):
        yield partial(_by_branches, w, part)
    for y in known[:4]:
        yield partial(_dominate, w, x, 1 + make("abs", y))


def _by_branches(w: Term, choice: Term, script: Script) -> None:
    script.apply("cases", choice.condition, by=having(exists(w, choice.then)))
    script.have(exists(w, choice.otherwise))


def _dominate(w: Term, x: Term, bound: Term, script: Script) -> None:
    script.have(exists(w, bound))
    script.fact("dominated", w, x, -bound, bound)


def _dominate_extremum(w: Term, extremum: Term, total: Term, script: Script) -> None:
    def by_its_term(side: Script) -> None:
        outcome = side.introduce()[0]
        index = attain(side, substitute(extremum, {w: outcome}))
        side.fact("sum_exceeds_term", substitute(total, {w: outcome}), index)

    script.have(exists(w, total))
    script.have(make("forall", w, make("abs", extremum) <= total), by_its_term)
    script.fact("dominated", w, extremum, -total, total)


def attain(script: Script, extremum: Term) -> Term:
    """A name for an index at which a supremum over a finite range is attained."""
    limits = integer_range(extremum.variable, extremum.condition) or ()
    return script.obtain(conjuncts(script.fact("extremum_attained", extremum, *limits))[-1])


def finite_total(extremum: Term, body: Term) -> Term | None:
    """The sum of `body` over a range of integers that holds the set of a supremum, if its condition gives one."""
    v, _, condition = extremum.args
    limits = integer_range(v, condition)
    return make("sum", v, body, *limits) if limits and limits[1] is not INFINITY else None


def integer_range(index: Term, condition: Term) -> tuple[Term, Term] | None:
    lows, highs = [], []
    for part in conjuncts(condition):
        if part.op in ("<=", "<", ">=", ">") and index.sort == "integer":
            small, large = part.args if "<" in part.op else part.args[::-1]
            if large is index and not mentions(small, index):
                lows.append(small if "=" in part.op else make("floor", small) + 1)
            if small is index and not mentions(large, index):
                highs.append(large if "=" in part.op else make("ceiling", large) - 1)
    return (lows[0], highs[0] if highs else INFINITY) if lows else None


def _random_calls(x: Term, w: Term) -> Iterator[Term]:
    """The outermost named functions through which x depends on the outcome, but for those inside a condition."""
    if x.op == "call" and mentions(x, w):
        yield x
    elif x.op not in (*BOUNDED, "probability"):
        yield from (call for a in x.args if is_number(a) for call in _random_calls(a, w))


def _bounded_atom(shows: Term) -> Term | None:
    """The x of `for some c: for all …: |x| <= c`."""
    c, inner = shows.args
    while inner.op in ("forall", "implies"):
        inner = inner.args[1]
    return inner.left.argument if inner.op == "<=" and inner.right is c and inner.left.op == "abs" else None


def _bounded(goal: Goal, atom: Term) -> Iterator[Moves]:
    calls = [atom] if atom.op in ("call", "entry") else [t for t in subterms(atom) if t.op in ("call", "entry")]
    allowed = variables(goal.shows).union(*map(variables, goal.given))
    allowed -= {t.variable for t in subterms(goal.shows) if t.op == "forall"}
    pieces = dict.fromkeys(piece for call in calls for side in _pieces(goal, call) for piece in _within(side, allowed))
    if pieces or calls != [atom]:
        yield using("witness", goal.shows, add([ONE, *(make("abs", piece) for piece in pieces)]))
    inner = goal.shows.body
    if inner.op == "forall" and inner.body.op == "implies":
        v, limits = inner.args[0], integer_range(inner.args[0], inner.args[1].args[0])
        if limits and limits[1] is not INFINITY:
            yield using("witness", goal.shows, make("sum", v, make("abs", atom), *limits))


def _pieces(goal: Goal, call: Term) -> list[Term]:
    """The sides of the comparisons, in any hypothesis, that mention this function; at this call's arguments."""
    sides = []
    for h in goal.given:
        for comparison in filter(is_comparison, subterms(h)):
            for other in subterms(*comparison.args, under_binders=False):
                if other.op == call.op and other.data == call.data and len(other.args) == len(call.args):
                    pairs = zip(other.args, call.args, strict=True)
                    at = {a: b for a, b in pairs if a.op == "var" and a not in h.free}
                    sides += [substitute(side, at) for side in comparison.args]
    return sides


def _within(term: Term, allowed: frozenset[Term]) -> Iterator[Term]:
    """The largest numbers in the term that have no other variables."""
    if is_number(term) and variables(term) <= allowed:
        yield term
    elif term.op in ("add", "mul", "abs", "div", "pow", "min", "max"):
        yield from (piece for a in term.args for piece in _within(a, allowed))
