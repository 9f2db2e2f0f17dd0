"""That the mean of a norm or an inner product exists: from the mean of an array, or from second moments."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from derivations.kernel.arrays.forms import identity, norm, rows, transpose, zeros
from derivations.kernel.arrays.words import Word, array_of, order, word_term
from derivations.kernel.claims import Goal
from derivations.kernel.context import Context, context_of
from derivations.kernel.facts.arrays import multiplied_out
from derivations.kernel.intervals import NOUGHT
from derivations.kernel.polynomials import term_of
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import ONE, TRUE, Term, body_at, is_array, mentions, subterms
from derivations.search.arrays.views import in_sight, partners, word_of
from derivations.search.engine import Search, is_evident
from derivations.search.probability.quantities import exists
from derivations.search.scripts import Moves, Script, StuckError, scripted, using
from derivations.search.tactics.matching import applications

DEEPEST = 5


def mean_exists(search: Search, goal: Goal, depth: int) -> Proof | None:
    shows = goal.shows
    if shows.op != "converges" or shows.argument.op != "expect" or not shows.has_array:
        return None
    w, x = shows.argument.args
    if not mentions(x, w) or not search.is_new("mean exists", goal) or _is_said(goal, shows):
        return None
    return next(filter(None, (scripted(search, goal, 0, moves) for moves in _ways(goal, w, x))), None)


def _is_said(goal: Goal, formula: Term) -> bool:
    return any(next(applications(h, formula), None) for h in goal.given if h.op == "forall")


def _ways(goal: Goal, w: Term, x: Term) -> Iterator[Moves]:
    inside = context_of(goal.given).inside(w, TRUE, x)
    yield from _at_partners(goal, inside, w, x)
    if x.op == "inner":
        yield partial(_from_second_moments, w, x.left, x.right)
    elif (measure := x.base if _is_square_norm(x) else x).op == "norm":
        yield partial(_from_second_moments, w, measure.argument, zeros(measure.argument))
    elif inside.poly(opened := multiplied_out(inside.normal(x))) != inside.poly(x) and opened.size < 4 * x.size:
        yield using("same_mean", w, x, opened)


def _at_partners(goal: Goal, inside: Context, w: Term, x: Term) -> Iterator[Moves]:
    """It is the inner product of an array that has a mean, and of a fixed one."""
    for h in goal.given:
        if h.op == "forall" and is_array(h.variable) and h.body.op == "converges" and h.body.argument.op == "expect":
            for other in (t for t in _fixed_arrays(inside, w, x, rows(h.variable)) if t.sort == h.variable.sort):
                if inside.poly(body_at(body_at(h, other).argument, w)) == inside.poly(multiplied_out(x)):
                    yield partial(_instance, h, other, w, x)


def _fixed_arrays(inside: Context, w: Term, x: Term, side: str) -> Iterator[Term]:
    """The partners of its letters; the identity; and each matrix in sight between another and its transpose."""
    entries = [t for t in subterms(inside.normal(x), under_binders=False) if t.op in ("inner", "trace", "norm")]
    yield from dict.fromkeys(other for t in entries for _, other in partners(word_of(t)) if not mentions(other, w))
    yield identity(side)
    matrices = [t for t in in_sight(x) if t.op == "var"]
    yield from (transpose(b) * a * b for a in matrices for b in matrices if a.sort.parts == (rows(b), rows(b)))


def _instance(universal: Term, value: Term, w: Term, x: Term, script: Script) -> None:
    script.fact("same_mean", w, x, body_at(script.instance(universal, value).argument, w))


def _is_square_norm(x: Term) -> bool:
    return x.op == "pow" and x.base.op == "norm" and x.exponent.op == "num" and x.exponent.data == 2


def _from_second_moments(w: Term, left: Term, right: Term, script: Script) -> None:
    for array in (left, right):
        _second_moment(w, array, script, DEEPEST)
    script.fact("second_moments", w, ONE, left, right)


def _second_moment(w: Term, array: Term, script: Script, depth: int) -> None:
    """Takes off a multiple of an array that has one, so that the largest random word goes."""
    wanted, inside = exists(w, norm(array) ** 2), script.context.inside(w, TRUE, array)
    words = inside.words(array)
    random = [word for word in words if any(mentions(letter, w) for letter in word)]
    if not mentions(array, w):
        script.fact("mean_of_constant", w, norm(array) ** 2)
    elif is_evident(script.goal.showing(wanted)) or _is_said(script.goal, wanted):
        script.have(wanted)
    elif not depth or any(mentions(term_of(p), w) for p in words.values()):
        raise StuckError(wanted)
    else:
        factor, part = _part(script.goal, inside, w, array, max(random, key=order)) if random else (ONE, zeros(array))
        rest = array_of(inside.words(array - factor * part), array)
        for each in (part, rest):
            _second_moment(w, each, script, depth - 1)
        script.fact("second_moments", w, factor, part, rest)
        script.fact("same_mean", w, norm(array) ** 2, norm(factor * part + rest) ** 2)


def _part(goal: Goal, inside: Context, w: Term, array: Term, word: Word) -> tuple[Term, Term]:
    """A fixed number or matrix, and an array, whose product has that word as the array has it."""
    said = (body_at(h.argument, w) for h in goal.given if h.op == "converges" and h.argument.op == "expect")
    share = inside.words(array)[word]
    for other in (y.base.argument for y in said if _is_square_norm(y) and y.base.argument.sort == array.sort):
        if (own := inside.words(other).get(word)) and not inside.sign(own) & NOUGHT:
            return term_of(share) / term_of(own), other
    if word[1:] and not mentions(word[0], w):
        return term_of(share) * word[0], word_term(word[1:])
    if inside.normal(array) is word_term(word):
        raise StuckError(exists(w, norm(array) ** 2))
    return term_of(share), word_term(word)
