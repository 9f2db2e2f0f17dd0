"""Quantifiers over all the integers, where the model is the same at every index beyond some point."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from derivations.kernel.enclosures import floor
from derivations.kernel.terms import BINDERS, LEVELS, OUTCOME, Term, is_comparison, is_number, mentions, subterms
from derivations.models.chains.functions import Curve, Geometric, Observed, PathTable, SumOf
from derivations.models.chains.processes import Process
from derivations.models.evaluation.base import BaseEvaluator
from derivations.models.model import Table, leaves
from derivations.models.vocabulary.words import word_of


class _UnsettledError(Exception):
    pass


def settling_index(evaluator: BaseEvaluator, binder: Term) -> int | None:
    """An H such that the body is the same at H as at every later index, and at −H as at every earlier one.

    That is so if the index, give or take a constant, only picks entries of tables, levels of the filtration and
    states of independent sequences, or is compared with fixed numbers.
    """
    index, scope = binder.variable, binder.args[1 : BINDERS[binder.op]]
    bound = {t.variable for t in subterms(binder) if t.op in BINDERS}
    may_shift = not any(v.sort == OUTCOME for v in binder.free)
    try:
        marks = [mark for part in scope for mark in _marks(evaluator, part, index, bound, may_shift)]
    except (_UnsettledError, ArithmeticError):
        return None
    # The marks are offsets and fixed places alike, and an index meets at most two offsets and one place.
    return 3 * max(map(abs, marks), default=0) + 2


def _marks(evaluator: BaseEvaluator, term: Term, index: Term, bound: set[Term], may_shift: bool) -> Iterator[int]:
    def fixed(part: Term) -> int:
        if part in bound or not part.free.isdisjoint(bound):
            raise _UnsettledError
        return abs(int(floor(evaluator.value(part)).p)) + 1

    if term is index or (word_of(term) and any(a.sort == OUTCOME for a in term.args)):
        raise _UnsettledError
    places: list[Term] = []
    if term.op in LEVELS:
        places = [term.args[k] for k in LEVELS[term.op] if is_number(term.args[k])]
    elif is_comparison(term) and any(_offset(a, index) is not None for a in term.args):
        places = list(term.args)
    elif term.op in ("call", "entry") and not word_of(term):
        if term.data not in evaluator.given:
            raise _UnsettledError
        value = evaluator.given[term.data]
        yield from _landmarks(value, may_shift)
        if any(isinstance(leaf, Geometric) for leaf in leaves(value)):
            raise _UnsettledError
        is_random = any(a.sort == OUTCOME for a in term.args)
        is_table = not any(isinstance(leaf, Curve) for leaf in leaves(value))
        places = [a for a in term.args if is_number(a) and (is_random or (is_table and _offset(a, index) is not None))]
    for place in places:
        offset = _offset(place, index)
        yield fixed(place) if offset is None else offset
    for part in term.args[1:] if term.op in BINDERS else term.args:
        if part not in places:
            yield from _marks(evaluator, part, index, bound, may_shift)


def _offset(term: Term, index: Term) -> int | None:
    """The integer c, if the term is index + c."""
    parts = term.args if term.op == "add" else (term,)
    rest = [part for part in parts if not mentions(part, index)]
    if parts.count(index) != 1 or len(rest) != len(parts) - 1 or any(p.op != "num" or p.data.q != 1 for p in rest):
        return None
    return sum(int(part.data.p) for part in rest)


def _landmarks(value: Any, may_shift: bool) -> Iterator[int]:
    if isinstance(value, Table):
        yield from value
        for item in value.values():
            yield from _landmarks(item, may_shift)
    elif isinstance(value, Observed) and value.time is not None:
        yield from (value.time, value.process.first)
    elif isinstance(value, Observed | Process):
        process = value.process if isinstance(value, Observed) else value
        if not (may_shift and process.is_memoryless) or isinstance(getattr(value, "values", None), SumOf | PathTable):
            raise _UnsettledError
        yield process.first
