"""What the variable of a quantifier or a supremum has to range over, given the conditions that guard it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, product
from typing import Any, NamedTuple

from flint import fmpq

from derivations.kernel.definedness import defined
from derivations.kernel.enclosures import UnknownError, floor
from derivations.kernel.terms import (
    INTEGER,
    OUTCOME,
    Term,
    conjuncts,
    is_comparison,
    is_number,
    make,
    mentions,
    subterms,
)
from derivations.models.chains.outcomes import Outcome
from derivations.models.evaluation.base import BaseEvaluator
from derivations.models.evaluation.settling import settling_index
from derivations.models.exact.numbers import HALF, MOST_STATES, ONE, ZERO, Number, ends, flat, unit
from derivations.models.jumps import AnyMember, AnyState, Memoriser
from derivations.models.metrics.classes import Between, FunctionClass
from derivations.models.model import FUNCTION, LAW, READERS
from derivations.models.vocabulary.metrics import member
from derivations.models.vocabulary.words import word_of
from derivations.rewriting import MIRRORED

_STEPS = (ZERO, ONE, HALF, fmpq(2), fmpq(1, 10), fmpq(3))
_FAR_STEPS = (fmpq(10), fmpq(1000))


class Domain(NamedTuple):
    """If it is complete, the guards fail at every other value. If not, these values are mere witnesses."""

    values: Iterable[Any]
    is_complete: bool
    generic: Any = None  # one value that stands for all that meet the guards


def domain(evaluator: BaseEvaluator, binder: Term) -> Domain:
    variable, guards = binder.variable, usable_guards(evaluator, binder)
    if is_number(variable):
        return _numbers(evaluator, binder, guards)
    size = evaluator.space.size
    if variable.sort not in READERS:
        count = evaluator.points(variable.sort)
        return Domain(range(count), True) if count <= MOST_STATES else Domain([0], False, AnyState())
    given = evaluator.values_of_sort(variable.sort)
    if variable.sort == FUNCTION:
        return _functions(evaluator, binder, class_of(evaluator, variable, guards), given)
    if variable.sort == LAW and size <= MOST_STATES:
        return Domain([*given, *(unit(x, size) for x in range(size)), flat(fmpq(1, size), size)], size == 1)
    return Domain(given, False)


def usable_guards(evaluator: BaseEvaluator, binder: Term) -> list[Term]:
    """The leading conditions that are defined whatever the variable is, so that nothing is lost outside them."""
    variable, guards = binder.variable, []
    for guard, inner in _guards(binder):
        conditions = defined(guard)
        if (
            mentions(conditions, variable)
            or not inner.isdisjoint(conditions.free)
            or not _is_sure(evaluator, conditions)
        ):
            break
        if inner.isdisjoint(guard.free):
            guards.append(guard)
    return guards


def _is_sure(evaluator: BaseEvaluator, formula: Term) -> bool:
    with suppress(UnknownError):
        return evaluator.holds(formula)
    return False


def _guards(binder: Term) -> Iterator[tuple[Term, frozenset[Term]]]:
    """Each condition, with the variables of the like quantifiers that stand between it and the binder."""
    op, inner = ("exists" if binder.op in ("sup", "inf") else binder.op), frozenset[Term]()
    rest = binder.args[-1]
    while True:
        if rest.op == op:
            inner, rest = inner | {rest.variable}, rest.body
        elif op == "forall" and rest.op == "implies":
            yield from ((guard, inner) for guard in conjuncts(rest.premise))
            rest = rest.conclusion
        elif op == "exists" and len(parts := conjuncts(rest)) > 1:
            yield from ((guard, inner) for guard in parts[:-1])
            rest = parts[-1]
        else:
            yield from [(rest, inner)] if op == "exists" else []
            return


def bounds(variable: Term, formulas: Iterable[Term]) -> Iterator[tuple[str, Term]]:
    """The relations `variable op term` among the formulas."""
    for formula in filter(is_comparison, formulas):
        left, right = formula.args
        if left is variable and not mentions(right, variable):
            yield formula.op, right
        elif right is variable and not mentions(left, variable):
            yield MIRRORED[formula.op], left


def _numbers(evaluator: BaseEvaluator, binder: Term, guards: list[Term]) -> Domain:
    variable = binder.variable
    limits: list[tuple[str, Number]] = []
    for op, term in bounds(variable, guards):
        with suppress(UnknownError):
            limits.append((op, evaluator.value(term)))
    low = max((ends(x)[0] for op, x in limits if op in (">=", ">", "==")), default=None)
    high = min((ends(x)[1] for op, x in limits if op in ("<=", "<", "==")), default=None)
    is_integer = variable.sort == INTEGER or make("integer", variable) in guards
    if low is not None and high is not None:
        if is_integer:
            return Domain(map(fmpq, range(int(low.ceil()), int(high.floor()) + 1)), True)
        if low >= high:
            return Domain([low], True)
        return Domain([low + (high - low) * t for t in (ONE, ZERO, HALF, fmpq(1, 10), fmpq(9, 10))], False)
    if variable.sort == INTEGER and (far := settling_index(evaluator, binder)) is not None:
        first, last = -far if low is None else int(low.ceil()), far if high is None else int(high.floor())
        return Domain(map(fmpq, range(min(first, last), max(first, last) + 1)), True)
    # A far time is costly to draw, but a far number is cheap.
    steps = _STEPS if any(t.sort == OUTCOME for t in subterms(binder)) and is_integer else (*_STEPS, *_FAR_STEPS)
    origin = low if low is not None else high if high is not None else ZERO
    values = [origin + sign * step for step in steps for sign in (1, -1)]
    return Domain(dict.fromkeys(map(floor, values) if is_integer else values), False)


def class_of(evaluator: BaseEvaluator, variable: Term, guards: list[Term]) -> FunctionClass | None:
    for guard in guards:
        if word_of(guard) is member and guard.args[0] is variable and not mentions(guard.args[1], variable):
            return evaluator.value(guard.args[1])  # type: ignore[no-any-return]
    return None


def _functions(evaluator: BaseEvaluator, binder: Term, functions: FunctionClass | None, given: list[Any]) -> Domain:
    size = evaluator.space.size
    if evaluator.space.is_structured:
        levels: list[tuple[Number, Number]] = [(ONE, ZERO), (ONE, -ONE)]
        levels += [(functions.high, functions.low)] if isinstance(functions, Between) else []
        witnesses = [*_memorisers(evaluator, binder, levels), *given, flat(ZERO, size)]
        return Domain(witnesses, False, functions and AnyMember(functions, size))
    members = functions and functions.members(size)
    if members:
        return Domain(members, True)
    return Domain([*given, *islice(product((ZERO, ONE, -ONE), repeat=size), 81)], False)


def _memorisers(evaluator: BaseEvaluator, binder: Term, levels: list[tuple[Number, Number]]) -> list[Memoriser]:
    """Of each sample that the term sums over, at each outcome in scope."""
    lengths = set()
    for term in subterms(binder):
        with suppress(ArithmeticError):
            if term.op == "sum" and term.high.free <= evaluator.point.keys():
                lengths.add(int(floor(evaluator.value(term.high)).p))
    in_scope = [value for value in evaluator.point.values() if isinstance(value, Outcome)]
    return [
        Memoriser(outcome, process, max(lengths), *level)
        for outcome, process, level in product(in_scope, evaluator.jumps, levels)
        if lengths and max(lengths) >= 1
    ]
