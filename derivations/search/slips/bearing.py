"""Which of many formulas can bear on a step at all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from derivations.kernel import terms
from derivations.kernel.terms import BINDERS, OUTCOME, Term


class Unknowns(NamedTuple):
    """Of a formula. An entry under a binder, or a random one, stands for its whole symbol."""

    every: frozenset[object]
    loose: frozenset[Term]  # those that could be chosen so as to meet it
    symbols: frozenset[object]


@lru_cache(maxsize=4096)
def unknowns(formula: Term) -> Unknowns:
    leaves = [part for part in terms.subterms(formula) if isinstance(part.data, terms.Symbol) and part.sort != OUTCOME]
    bound = {part.args[0] for part in terms.subterms(formula) if part.op in BINDERS}
    every = frozenset(leaf.data if leaf.free & bound else leaf for leaf in leaves if leaf not in bound)
    return Unknowns(
        every, frozenset(_loose(formula, formula.op == "==")) - bound, frozenset(leaf.data for leaf in leaves)
    )


def _loose(term: Term, is_equation: bool) -> Iterator[Term]:
    if isinstance(term.data, terms.Symbol):
        yield term
    elif is_equation or term.op not in ("abs", "pow", "probability"):
        yield from (leaf for arg in term.args[term.op in BINDERS :] for leaf in _loose(arg, is_equation))


def bearing(core: Sequence[Term], formulas: Sequence[Term]) -> list[Term]:
    """Without each that has an unknown to itself, and so says nothing of the others; and without what is far off."""
    kept = list(dict.fromkeys(formulas))
    while True:
        ties = [formula for formula in kept if len(unknowns(formula).every) > 1 or formula.op == "=="]
        useful = [f for f in kept if not _has_its_own(f, [*core, *(other for other in ties if other is not f)])]
        if len(useful) == len(kept):
            break
        kept = useful
    near = frozenset[object]().union(*(unknowns(formula).symbols for formula in core))
    for _ in range(2):
        near = near.union(*(unknowns(formula).symbols for formula in kept if unknowns(formula).symbols & near))
    return [formula for formula in kept if unknowns(formula).symbols & near]


def _has_its_own(formula: Term, others: Sequence[Term]) -> bool:
    own, around = unknowns(formula), [unknowns(other) for other in others]

    def is_shared(leaf: Term) -> bool:
        if leaf not in own.every:
            return any(leaf.data in other.symbols for other in around)
        return any(leaf in other.every or leaf.data in other.every for other in around)

    return not all(map(is_shared, own.loose))
