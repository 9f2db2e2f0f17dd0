"""Evaluation under deeply nested binders, within a budget of work."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from flint import arb

from derivations.kernel.enclosures import Evaluator, UnknownError
from derivations.kernel.terms import Term
from derivations.models.exact.numbers import TooLargeError


class ScopedEvaluator(Evaluator):
    """Keeps each value for as long as the variables in it keep theirs, so an inner expectation is computed once."""

    def __init__(self, work: int) -> None:
        super().__init__({})
        self.work_left = work
        self._scopes: list[tuple[Mapping[Term, Any], dict[Term, Any]]] = [({}, {})]  # bindings, and values under them

    def spend(self, work: int) -> None:
        self.work_left -= work
        if self.work_left < 0:
            raise TooLargeError("the instance is too large to enumerate")

    def value(self, term: Term) -> Any:
        if term.op == "num":
            return term.data
        if term.op == "var" and term in self.point:
            return self.point[term]
        for bindings, known in reversed(self._scopes):  # noqa: B007 (`known` is used after the loop)
            if not term.free.isdisjoint(bindings):
                break
        if term not in known:
            value = self._compute(term)
            if isinstance(value, arb) and not value.is_finite():
                raise UnknownError(term)
            known[term] = value
        return known[term]

    @contextmanager
    def at(self, bindings: Mapping[Term, Any]) -> Iterator[None]:
        """Bind variables for the length of a block."""
        self.spend(1)
        point, self.point = self.point, {**self.point, **bindings}
        self._scopes.append((bindings, {}))
        try:
            yield
        finally:
            self.point = point
            self._scopes.pop()

    def each(self, variable: Term, values: Iterable[Any]) -> Generator[Any, None, None]:
        for value in values:
            with self.at({variable: value}):
                yield value

    def indices(self, fold: Term) -> range:
        """The range of a finite sum or product, if the work that is left allows it."""
        first, last = (int(self.integer(limit, fold)) for limit in fold.args[2:])
        if last - first >= self.work_left:
            self.spend(last - first + 1)
        return range(first, last + 1)
