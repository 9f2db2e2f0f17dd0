"""Formulas that differ only in how they are written. Normal forms would show the same, far more slowly."""

from collections import Counter
from functools import lru_cache

from derivations.kernel.claims import RejectedError
from derivations.kernel.facts.table import fact
from derivations.kernel.terms import BINDERS, Term, make


@fact
def renamed(formula: Term, other: Term) -> Term:
    """The names of bound variables do not matter, nor does the order of a sum."""
    if nameless(formula) != nameless(other):
        raise RejectedError("the formulas differ")
    return make("implies", formula, other)


@lru_cache(maxsize=4096)
def nameless(term: Term, bound: tuple[Term, ...] = ()) -> object:
    if term in bound:
        return bound.index(term), term.sort
    scope = BINDERS.get(term.op, 0)
    parts = (nameless(a, (term.variable, *bound) if k < scope else bound) for k, a in enumerate(term.args))
    if term.op in ("add", "mul", "min", "max", "and", "or"):
        return term.op, frozenset(Counter(parts).items())
    return (term.op, term.data, *parts) if term.args else term
