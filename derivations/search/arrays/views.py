"""Views of the arrays in a goal that the tactics share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

from derivations.kernel.arrays.forms import rows, transpose
from derivations.kernel.arrays.words import Word, flipped, letters, word_term
from derivations.kernel.claims import Goal
from derivations.kernel.context import context_of
from derivations.kernel.terms import ARRAY_SIGNATURES, Term, is_array, is_comparison, subterms, variables
from derivations.search.tactics.shapes import atoms_of, outer_subterms


def in_sight(*formulas: Term) -> list[Term]:
    """The parts that have a meaning outside every binder, also those that stand under one."""
    free = frozenset[Term]().union(*map(variables, formulas))
    return [t for t in subterms(*(f for f in formulas if f.has_array)) if t.has_array and variables(t) <= free]


@lru_cache(maxsize=4096)
def named_arrays(formula: Term) -> frozenset[object]:
    return frozenset(t.data for t in subterms(formula) if is_array(t) and t.op in ("var", "entry", "call"))


def bearing(goal: Goal) -> list[Term]:
    """The comparisons that are linked to the conclusion, by a number or by an array."""
    context = context_of(goal.given)

    def marks(formula: Term) -> set[object]:
        return {*atoms_of(context, formula), *named_arrays(formula)}

    own, reached = {h: marks(h) for h in goal.given if is_comparison(h)}, marks(goal.shows)
    chosen = set[Term]()
    while more := {h for h in own if h not in chosen and (own[h] & reached or not reached)}:
        chosen |= more
        reached.update(*(own[h] for h in more))
    return [h for h in own if h in chosen]


def measures(goal: Goal, formulas: Iterable[Term]) -> list[Term]:
    """The numbers that are made of arrays: as they are written, and in normal form."""
    formulas = [formula for formula in formulas if formula.has_array]
    found = (*outer_subterms(*formulas), *atoms_of(context_of(goal.given), *formulas))
    return [t for t in dict.fromkeys(found) if t.op in ARRAY_SIGNATURES and not is_array(t)]


def word_of(atom: Term) -> Word:
    """That whose trace it is; for a norm, whose trace its square is."""
    if atom.op == "trace":
        return letters(atom.argument)
    left, right = (atom.args * 2)[:2]
    return (*map(flipped, reversed(letters(left))), *letters(right))


def partners(word: Word) -> Iterator[tuple[Term, Term]]:
    """Each letter, with the array whose inner product with it is the trace of the word."""
    for k, letter in enumerate(word):
        plain = letter.argument if letter.op == "transpose" else letter
        rest = word_term(word[k + 1 :] + word[:k], rows(letter))
        yield plain, transpose(rest) if plain is letter else rest
