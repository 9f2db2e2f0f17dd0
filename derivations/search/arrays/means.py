"""The mean of a vector or a matrix. An inner product with it goes inside, which leaves means of numbers.

A series, an integral or a limit of arrays is treated alike.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce
from typing import NamedTuple

from derivations.kernel import polynomials as poly
from derivations.kernel.arrays.forms import entrywise, inner, is_linear, rows, zeros
from derivations.kernel.arrays.words import word_term
from derivations.kernel.claims import Goal
from derivations.kernel.context import Context, context_of
from derivations.kernel.facts.arrays import multiplied_out
from derivations.kernel.intervals import NOUGHT
from derivations.kernel.polynomials import Poly, term_of
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import (
    BINDERS,
    ONE,
    TRUE,
    ZERO,
    Term,
    add,
    body_at,
    eq,
    is_comparison,
    make,
    mentions,
    subterms,
)
from derivations.search.arrays.views import in_sight, named_arrays, partners, word_of
from derivations.search.engine import Line, Search
from derivations.search.probability.means import Mean
from derivations.search.scripts import Script, StuckError, linearly, scripted
from derivations.search.tactics.shapes import outer_subterms

_DEGREES = {"norm": 2, "inner": 1, "trace": 1}  # at which an atom is the trace of a word


class Entry(NamedTuple):
    """A letter of one monomial, and the array whose inner product with it is that monomial."""

    letter: Term
    partner: Term


def moved_inside(search: Search, goal: Goal, depth: int) -> Proof | None:
    if not (goal.shows.has_array and is_comparison(goal.shows)) or depth > 1:
        return None
    said = [h for h in goal.given if h.has_array and named_arrays(h) & named_arrays(goal.shows)]
    sides = [pair for h in said if h.op == "==" for pair in (h.args, h.args[::-1])]
    if any(one.op == "inner" and _is_mean(one.left) and other.op in BINDERS for one, other in sides):
        return None  # it has been done
    means = [t for t in in_sight(goal.shows, *said) if _is_mean(t)]
    if not means or not search.is_new("moved inside", goal, depth):
        return None
    ways = (partial(way, means) for way in (_by_what_is_known, _by_tangents, _by_linear_parts))
    return next(filter(None, (scripted(search, goal, depth + 1, moves) for moves in ways)), None)


def factors_outside(search: Search, goal: Goal, depth: int) -> Proof | None:
    """The mean of `A*X + b`, where it stands inside another mean, is first shown to be `A*E[X] + b`."""
    if not goal.shows.has_array:
        return None
    nested = (t for outer in subterms(goal.shows) if outer.op == "expect" and outer.has_array for t in in_sight(outer))
    means = [t for t in dict.fromkeys(nested) if _is_mean(t) and t.body.op == "expect" and t.body.body.op == "inner"]
    line: Line | None = Line(goal)
    for mean in (mean for mean in means if search.is_new("outside", mean, goal.shows)):
        w, value = mean.body.variable, zeros(mean)
        for word, p in context_of(goal.given).words(mean.body.body.left).items():
            random = [k for k, letter in enumerate(word) if mentions(letter, w)]
            start, stop = (random[0], random[-1] + 1) if random else (0, 0)
            middle = [entrywise(partial(make, "expect", w), word_term(word[start:stop]))] if random else []
            value = value + term_of(p) * word_term((*word[:start], *middle, *word[stop:]), rows(mean))
        if not mentions(value, w) and context_of(goal.given).words(mean - value):
            line = search.have(line, eq(mean, value), 1) or line
    return search.finish(line, depth) if line and line.steps else None


def _is_mean(term: Term) -> bool:
    if term.op != "entrywise" or is_linear(term.body, term.variable):
        return False
    return is_linear(term.body, term.variable, wherever_defined=True)


def _entries(p: Poly) -> Iterator[Entry]:
    for m, c in p.items():
        for atom, e in (power for power in m if power[1] == _DEGREES.get(power[0].op)):
            weight = term_of({poly.times(m, ((atom, -e),)): c})
            yield from (Entry(letter, weight * other) for letter, other in partners(word_of(atom)))


def _lone_letter(context: Context, array: Term) -> tuple[Term, Term] | None:
    """The letter of which it is a multiple, and the factor."""
    (word, share), *others = context.words(array).items() or [((), {})]
    return None if others or len(word) != 1 or context.sign(share) & NOUGHT else (word[0], term_of(share))


def _polarised(script: Script, term: Term) -> Poly:
    """With the squares of norms multiplied out, but for those under a binder."""
    p = script.context.poly(term)
    outer = {m: c for m, c in p.items() if any(atom.op == "norm" for atom, _ in m)}
    script.fact("polarised", term_of(outer))
    return poly.plus(poly.minus(p, outer), script.context.poly(multiplied_out(term_of(outer))))


def _by_what_is_known(means: list[Term], script: Script) -> None:
    """Under a condition, one side of an inner product may be known, and the other have a mean in sight."""

    def taken_out(average: Term, x: Term, z: Term, trial: Script) -> None:
        trial.instance(trial.fact("known_array", average.variable, z, x, average.level), average.args[3])

    averaged = frozenset[object]().union(*(named_arrays(mean) for mean in means if mean.body.op == "conditional"))
    found = [t for t in outer_subterms(script.goal.shows) if t.op == "conditional" and t.body.op == "inner"]
    pairs = ((t, x, z) for t in found for x, z in (t.body.args, t.body.args[::-1]) if named_arrays(x) <= averaged)
    if not [script.attempt(partial(taken_out, *each)) for each in pairs].count(True):
        raise StuckError(script.goal.shows)


def _by_tangents(means: list[Term], script: Script) -> None:
    """A product of means is the mean of its tangent, so that E|X|^2 - |EX|^2 is the mean of |X - EX|^2."""
    shows, context = script.goal.shows, script.context
    letters = {found[0]: (mean, found[1]) for mean in means if (found := _lone_letter(context, mean))}
    p = _polarised(script, shows.left - shows.right)
    summands = [term_of(p)]
    for letter, partner in (entry for entry in _entries(p) if entry.letter in letters):
        mean, share = letters[letter]
        script.fact("entrywise_linear", mean, other := context.normal(partner / share))
        summands.append(body_at(mean, other) - inner(mean, other))
    if not summands[1:]:
        raise StuckError(shows)
    script.have(make(shows.op, add(summands), ZERO))
    linearly(script)


def _by_linear_parts(means: list[Term], script: Script) -> None:
    """In each mean of a number, what is linear in a random array becomes an inner product with the mean of that."""
    goal = script.goal
    formulas = [goal.shows, *(h for h in goal.given if is_comparison(h) and named_arrays(h) & named_arrays(goal.shows))]
    plain = [mean for mean in means if mean.body.op == "expect" and mean.body.body.op == "inner"]
    found = [t for t in outer_subterms(*formulas) if t.op == "expect" and t.has_array]
    if not [script.attempt(partial(_split, plain, average)) for average in found].count(True):
        raise StuckError(script.goal.shows)


def _split(means: list[Term], average: Term, script: Script) -> None:
    mean = Mean.of(average, script.goal.shows, *means)
    w, body = mean.w, mean.body(average)
    inside = script.context.inside(w, TRUE, body)
    rest, linear = inside.poly(multiplied_out(inside.normal(body))), dict[Term, Term]()
    for whole in means:
        if found := _lone_letter(inside, body_at(whole.body, w).left):
            own = [e for e in _entries(rest) if e.letter is found[0] and not mentions(e.partner, w)]
            if own:
                other = script.context.normal(reduce(Term.__add__, (e.partner for e in own)) / found[1])
                script.fact("entrywise_linear", whole, other)
                linear[part := body_at(body_at(whole, other), w)] = -ONE
                rest = poly.minus(rest, inside.poly(part))
    fixed = {m: c for m, c in rest.items() if not any(mentions(atom, w) for atom, _ in m)}
    if not linear:
        raise StuckError(script.goal.shows)
    total = mean.linear(script, {body: ONE, **linear}, -term_of(fixed))
    script.fact("same_mean", w, term_of(poly.minus(rest, fixed)), total)
