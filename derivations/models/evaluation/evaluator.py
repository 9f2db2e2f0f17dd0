"""The one evaluator of statements on a model: probability, quantifiers and the vocabulary, from primitives alone.

It answers with a value or a truth that is certain, or raises `UnknownError`. A model gives values only to symbols that
are not opaque, and an opaque symbol has a value only if it is a word of the vocabulary.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from flint import fmpq

from derivations.errors import InputError
from derivations.kernel.definedness import defined
from derivations.kernel.enclosures import OutOfReachError, UndefinedError, UnknownError, whole
from derivations.kernel.terms import (
    ALGEBRA,
    FORMULA,
    INFINITY,
    INTEGER,
    OUTCOME,
    TRUE,
    Term,
    is_comparison,
    is_number,
    mentions,
    subterms,
)
from derivations.models.chains.functions import Curve, Geometric, Observed
from derivations.models.chains.outcomes import Outcome, outcomes
from derivations.models.chains.processes import Process
from derivations.models.evaluation import filtration, suprema
from derivations.models.evaluation.additive import reduce_to_sums
from derivations.models.evaluation.base import BaseEvaluator
from derivations.models.evaluation.domains import domain
from derivations.models.exact.numbers import ZERO, Flat, Number, TooLargeError, ends, hull, same, total
from derivations.models.jumps import AnyState, Times
from derivations.models.model import CLASS, CURVE, FUNCTION, KERNEL, LAW, PROCESS, READERS, Table
from derivations.models.vocabulary import Word
from derivations.models.vocabulary.chains import same_chain
from derivations.models.vocabulary.states import state
from derivations.models.vocabulary.words import certified, word_of

REFUSAL_WORK = 2_000  # what a slow word is taken to have spent before it gives up


class ModelEvaluator(BaseEvaluator):
    """Evaluates these terms, and their parts, on the model.

    With `presuming_defined`, answers are right provided the term is defined. That is enough for a conclusion, which
    fails if it is undefined, and it lets one witness settle a quantifier over an infinite set. Hypotheses get no such
    benefit. `TooLargeError` is raised when the work runs out.
    """

    def holds(self, formula: Term) -> bool:
        op, args = formula.op, formula.args
        if self.presuming_defined and op in ("and", "or"):
            return self._any(args, lambda part: self.holds(part) == (op == "or")) == (op == "or")
        if self.presuming_defined and op == "implies":
            return self._any((0, 1), lambda k: self.holds(args[k]) == bool(k))
        try:
            return super().holds(formula)
        except UnknownError:
            if not (self.presuming_defined and is_comparison(formula) and {a.op for a in args} & {"sup", "inf"}):
                raise
            return self._by_witness(formula)

    def _any(self, items: Iterable[Any], test: Callable[[Any], bool]) -> bool:
        """Whether some item passes, if need be despite others that cannot be tested."""
        unknown, passed = None, False
        for item in items:
            try:
                passed = test(item) or passed
            except UnknownError as error:
                if not self.presuming_defined:
                    raise
                unknown = self.obstacle = error
            if passed and self.presuming_defined:
                break
        if unknown and not passed:
            raise unknown
        return passed

    def _witnessed(self, values: Iterable[Any], test: Callable[[Any], bool]) -> bool:
        return bool(self._presuming(True, lambda: self._any(values, test)))

    def _by_witness(self, formula: Term) -> bool:
        """A supremum is at least any of its terms, which may settle a comparison."""
        left, right = formula.args
        extremum, other = (left, right) if left.op in ("sup", "inf") else (right, left)
        found = suprema.attained(self, extremum, domain(self, extremum)._replace(is_complete=False))
        margin = (found - self.value(other)) * (1 if extremum.op == "sup" else -1)
        beyond = ">" if (extremum.op == "sup") == (extremum is left) else "<"
        if margin > 0:
            return formula.op in (beyond, beyond + "=", "!=")
        if margin >= 0 and formula.op in (beyond + "=", "<>".replace(beyond, "")):
            return formula.op == beyond + "="
        raise UnknownError(formula)

    def _compute(self, term: Term) -> Any:
        if term.op in ("sum", "product") and term.high is not INFINITY:
            if term.op == "sum" and self._is_along_jumps(term):
                return self._sum_along_jumps(term)
            self.terms_left = len(self.indices(term))  # the budget is `work_left`
        if term.op == "if" and self.jumps and self._truth(term.condition) is None:
            return hull(*map(self.value, term.args[1:]))
        return ZERO if term.op == "mul" and self._cancels_constant(term) else super()._compute(term)

    def _cancels_constant(self, product: Term) -> bool:
        """An unspecified constant plays no part beside a factor 0."""
        others = [a for a in product.args if not (a.op == "var" and a.data.opaque)]
        return len(others) < len(product.args) and ZERO in [self.value(a) for a in others]

    def _is_along_jumps(self, fold: Term) -> bool:
        """Whether the index serves only to pick states of a structured process."""
        index, body = fold.args[:2]
        users = [t for t in subterms(body) if index in t.args] if self.jumps and body is not index else [fold]
        return all(word_of(t) is state and t.args[1] is index for t in users)

    def _sum_along_jumps(self, fold: Term) -> Number:
        first, last = (int(self.integer(limit, fold)) for limit in fold.args[2:])
        if last < first:
            return ZERO
        with self.at({fold.variable: Times(first, last)}):
            return (last - first + 1) * self.value(fold.body)  # type: ignore[no-any-return]

    def other(self, term: Term) -> Any:
        match term.op:
            case "var" | "entry" | "call":
                return self._named(term)
            case "expect" | "probability" | "conditional":
                return self._average(term)
            case "forall" | "exists":
                return self._quantified(term)
            case "known" | "independent" | "coarser" | "apart" | "mutual":
                return filtration.holds(self, term)
            case "sup" | "inf":
                return suprema.extremum(self, term)
            case "==" | "!=":
                return self._equal(*term.args) == (term.op == "==")
            case "converges" if term.argument.op in ("expect", "conditional", "sup", "inf"):
                return self._presuming(False, lambda: self.value(term.argument)) is not None
        return super().other(term)

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Presume definedness for the length of a block; and keep nothing that was computed in it."""
        before = self.presuming_defined, self.obstacle, self._scopes
        self.presuming_defined, self._scopes = True, [(bindings, {}) for bindings, _ in self._scopes]
        try:
            yield
        finally:
            self.presuming_defined, self.obstacle, self._scopes = before

    def _presuming(self, presuming: bool, compute: Callable[[], Any]) -> Any:
        before, self.presuming_defined = self.presuming_defined, presuming
        try:
            return compute()
        finally:
            self.presuming_defined = before

    def _named(self, term: Term) -> Any:
        if term in self.point:
            return self.point[term]
        entry = word_of(term)
        if entry is None and term.data not in self.given:
            reason = "has a meaning that no model can choose" if term.data.opaque else "has no value in the model"
            raise OutOfReachError(f"{term.data.name} {reason}")
        values = [self.holds(a) if a.sort == FORMULA else self.value(a) for a in term.args]
        try:
            value = self._word(entry, term, values) if entry else self._given(term, values)
        except UndefinedError:  # the kernel holds every call to be defined
            raise OutOfReachError(term) from None
        except InputError as error:
            self.spend(REFUSAL_WORK if isinstance(error, TooLargeError) and entry and entry.is_slow else 0)
            raise OutOfReachError(f"{term!r}: {error.message}") from None
        return fmpq(value) if is_number(term) and isinstance(value, int) else value

    def _word(self, entry: Word, term: Term, values: list[Any]) -> Any:
        arguments = (_index(v, term) if sort == INTEGER else v for v, sort in zip(values, entry.sorts, strict=True))
        self.spend(10 if entry.is_slow else 0)
        return entry.value(self.space, tuple(arguments))

    def _given(self, term: Term, values: list[Any]) -> Any:
        value = self.given[term.data]
        indices = [v for v in values if not isinstance(v, Outcome)]
        drawn = [v for v in values if isinstance(v, Outcome)]
        if term.op == "entry" and whole(values[0]) is None:
            raise OutOfReachError(term)
        while isinstance(value, Table) and indices:
            value = value.at(_index(indices.pop(0), term))
        is_timed = isinstance(value, Process) or (isinstance(value, Observed) and value.time is None)
        time = _index(indices[0], term) if indices and is_timed and drawn else None
        if isinstance(value, Curve | Geometric) and is_number(term) and indices and isinstance(indices[0], Number):
            value = value(indices[0])
        elif isinstance(value, Observed) and drawn:
            value = value.at(drawn[0], time)
        elif isinstance(value, Process) and term.sort != PROCESS and drawn:
            value = state.compute(value, max(value.first, time or 0), drawn[0])
        elif isinstance(value, Table | Observed | Geometric) or isinstance(value, Curve | Process) != (
            term.sort in (CURVE, PROCESS)
        ):
            raise InputError("the model's value takes other arguments than these")
        if term.sort == INTEGER:
            _index(value, term)
        if term.sort not in READERS and not isinstance(value, AnyState):
            value = _index(value, term)
            if not 0 <= value < self.points(term.sort):
                raise InputError(f"{value} is not one of the {self.points(term.sort)} points of its sort")
        return not same([value], [ZERO]) if term.sort == FORMULA else value

    def _equal(self, left: Term, right: Term) -> bool:
        certified(left.sort != ALGEBRA, "two σ-algebras are compared by `Known`")
        a, b = self.value(left), self.value(right)
        if left is right or (isinstance(a, int) and isinstance(b, int)):
            return left is right or bool(a == b)
        try:
            if left.sort in (FUNCTION, LAW) and isinstance(a, tuple | list) == isinstance(b, tuple | list):
                certified(isinstance(a, tuple | list | Flat), "the functions are not listed")
                return same(a, b)
            if left.sort == KERNEL:
                return same_chain(a, b)
        except InputError as error:
            raise OutOfReachError(error.message) from None
        if left.sort == CLASS:
            return certified(a.is_built_like(b), f"{left!r} and {right!r} may differ")
        return certified(a is b and not isinstance(a, AnyState), f"{left!r} and {right!r} may differ")

    def _cases(self, binder: Term, read: Callable[[Term], Any]) -> Iterator[tuple[Any, Number]]:
        """What is read off the body in each cell of a partition of the outcomes, and the cell's probability."""
        variable, body = binder.args[:2]
        if binder.op == "conditional":
            yield from filtration.given(self, binder.level, self.value(binder.args[3]), variable, lambda: read(body))
            return
        if mentions(body, variable) and not self.jumps and (reduced := reduce_to_sums(self, variable, body)):
            for values, mass in reduced.masses.items():
                with self.at(dict(zip(reduced.sums, values, strict=True))):
                    result = read(reduced.body)
                yield result, mass
            return
        for outcome in outcomes():
            with self.at({variable: outcome}):
                result = read(body)
            self.spend(len(outcome.drawn) // 8)
            yield result, outcome.weight

    def _average(self, term: Term) -> Number:
        if term.op != "probability":
            return total(value * mass for value, mass in self._cases(term, self.value))
        masses: dict[bool | None, Number] = {True: ZERO, False: ZERO, None: ZERO}
        for truth, mass in self._cases(term, self._truth):
            masses[truth] += mass
        if masses[None] == 0 and not self.jumps:
            return masses[True]
        sure, possible = ends(masses[True])[0], ends(masses[True] + masses[None])[1]
        return hull(max(sure, 1 - ends(masses[False] + masses[None])[1]), min(possible, 1 - ends(masses[False])[0]))

    def _truth(self, event: Term) -> bool | None:
        try:
            return self.holds(event)
        except UnknownError as error:
            if not self.presuming_defined:
                raise
            self.obstacle = error
            return None

    def _quantified(self, formula: Term) -> bool:
        """Look for a value that is decisive: an example for "exists", a counterexample for "for all"."""
        (variable, body), wanted = formula.args, formula.op == "exists"
        if variable.sort == OUTCOME:
            return (
                self._any(self._cases(formula, self._truth), lambda case: _occurs(case[0], case[1], wanted)) == wanted
            )

        def decisive(value: Any) -> bool:
            with self.at({variable: value}):
                return self.holds(body) == wanted

        values = domain(self, formula)
        if values.is_complete:
            return self._any(values.values, decisive) == wanted
        with suppress(UnknownError):
            if values.generic is not None and not decisive(values.generic):
                return not wanted
        with suppress(UnknownError):
            if (self.presuming_defined or defined(formula) is TRUE) and self._witnessed(values.values, decisive):
                return wanted
        raise OutOfReachError(f"{formula!r} ranges over infinitely many values, and none that was tried settles it")


def _index(value: Any, within: Term) -> Any:
    if isinstance(value, int | Times):
        return value
    count = whole(value) if isinstance(value, Number) else None
    if count is None:
        raise OutOfReachError(f"{within!r} has an argument or a value that should be an integer")
    return int(count)


def _occurs(truth: bool | None, mass: Number, wanted: bool) -> bool:
    if truth is None or (truth == wanted and not mass > 0):
        raise UnknownError("the event is not settled on every outcome")
    return truth == wanted
