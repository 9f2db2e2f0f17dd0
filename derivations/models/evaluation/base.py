"""What the evaluator knows of its model. The parts that it calls on, for sums or suprema, see only this of it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from derivations.kernel.enclosures import UnknownError
from derivations.kernel.terms import Symbol, Term, subterms
from derivations.models.chains.sums import MOST_WORK as MOST_TABLE_WORK
from derivations.models.evaluation.scopes import ScopedEvaluator
from derivations.models.jumps import Jumps
from derivations.models.model import Model, leaves
from derivations.models.vocabulary import Space
from derivations.models.vocabulary.words import word_of

MOST_WORK = 1_000_000  # bindings of a variable, about half a minute


@lru_cache(maxsize=256)
def symbols(*terms: Term) -> tuple[Symbol, ...]:
    """Those that are free in the terms, apart from the vocabulary."""
    found = [t.data for t in subterms(*terms) if t.op in ("call", "entry") and not word_of(t)]
    free = [v.data for term in terms for v in ([term] if term.op == "var" else term.free)]
    return tuple(sorted({*found, *free}))


class BaseEvaluator(ScopedEvaluator):
    def __init__(self, model: Model, terms: Iterable[Term], work: int = MOST_WORK) -> None:
        super().__init__(work)
        self.given, size = model.read(symbols(*terms))
        parts = [getattr(leaf, "process", leaf) for value in self.given.values() for leaf in leaves(value)]
        self.jumps = list(dict.fromkeys(part for part in parts if isinstance(part, Jumps)))
        self.space = Space(size, bool(self.jumps))
        self.sizes = model.sizes
        self.presuming_defined = False
        self.obstacle: UnknownError | None = None  # the last that was passed over

    def values_of_sort(self, sort: str) -> list[Any]:
        return [leaf for symbol, value in self.given.items() if symbol.sort == sort for leaf in leaves(value)]

    def points(self, sort: str) -> int:
        """The size of a sort that is a plain finite set."""
        return self.sizes.get(sort, self.space.size)

    def table_work(self) -> int:
        """The allowance for one run of dynamic programming."""
        return MOST_TABLE_WORK * max(self.work_left, 0) // MOST_WORK
