"""Suprema and infima: by enumeration, by the support function of a class, or between a witness and a generic member."""

from __future__ import annotations

from contextlib import suppress

from derivations.kernel.definedness import defined
from derivations.kernel.enclosures import OutOfReachError, UnknownError
from derivations.kernel.terms import INFINITY, TRUE, Term, mentions, num
from derivations.models.evaluation.base import BaseEvaluator
from derivations.models.evaluation.domains import Domain, class_of, domain
from derivations.models.exact.numbers import ONE, ZERO, Number, at_most, ends, flat, hull, largest, scaled, unit
from derivations.models.metrics.classes import FunctionClass
from derivations.models.model import FUNCTION
from derivations.models.vocabulary.states import apply, mean
from derivations.models.vocabulary.words import word_of


def extremum(evaluator: BaseEvaluator, term: Term) -> Number:
    variable, body, condition = term.args
    sign = 1 if term.op == "sup" else -1
    functions = class_of(evaluator, variable, [condition]) if variable.sort == FUNCTION else None
    if functions and not evaluator.space.is_structured:
        linear = _over_class(evaluator, variable, body, functions, sign)
        if linear is not None:
            return sign * linear
    values = domain(evaluator, term)
    if values.is_complete:
        return attained(evaluator, term, values)
    if values.generic is None or not (evaluator.presuming_defined or defined(condition) is TRUE):
        raise OutOfReachError(term)
    with evaluator.at({variable: values.generic}):
        generic = evaluator.value(body)
    # The generic value encloses the term at every member, so its far end bounds the extremum.
    return hull(attained(evaluator, term, values), sign * ends(sign * generic)[1])


def attained(evaluator: BaseEvaluator, term: Term, values: Domain) -> Number:
    """The extremum over these values alone."""
    variable, body, condition = term.args
    sign, found = 1 if term.op == "sup" else -1, []
    for value in values.values:
        with evaluator.at({variable: value}), suppress(*([] if values.is_complete else [UnknownError])):
            if evaluator.holds(condition):
                found.append(sign * evaluator.value(body))
    if not found:
        raise OutOfReachError(term)
    return sign * largest(found)


def _over_class(evaluator: BaseEvaluator, f: Term, body: Term, functions: FunctionClass, sign: int) -> Number | None:
    """The supremum of sign·body, if the body is affine in f, or a positive multiple of the absolute value of such."""
    size = evaluator.space.size
    if _is_affine(body, f):
        offset, weights = _coefficients(evaluator, f, body, size)
        return sign * offset + functions.support(scaled(sign * ONE, weights))
    if sign < 0:
        return None
    if body.op == "abs" and _is_affine(body.argument, f):
        offset, weights = _coefficients(evaluator, f, body.argument, size)
        return largest(s * offset + functions.support(scaled(s, weights)) for s in (ONE, -ONE))
    inner = _varying_factor(body, f)
    if inner is None:
        return None
    factor = evaluator.value(Term(body.op, tuple(num(1) if a is inner else a for a in body.args)))
    supremum = _over_class(evaluator, f, inner, functions, sign) if at_most(ZERO, factor) else None
    return None if supremum is None else factor * supremum


def _coefficients(evaluator: BaseEvaluator, f: Term, body: Term, size: int) -> tuple[Number, list[Number]]:
    values = []
    for probe in [flat(ZERO, size), *(unit(x, size) for x in range(size))]:
        with evaluator.at({f: probe}):
            values.append(evaluator.value(body))
    return values[0], [value - values[0] for value in values[1:]]


def _varying_factor(term: Term, f: Term) -> Term | None:
    """The one factor of a product, or the numerator of a quotient, that depends on f."""
    varying = [k for k, a in enumerate(term.args) if mentions(a, f)]
    return (
        term.args[varying[0]]
        if (term.op == "mul" and len(varying) == 1) or (term.op, varying) == ("div", [0])
        else None
    )


def _is_affine(term: Term, f: Term) -> bool:
    if not mentions(term, f):
        return True
    match term.op, term.args:
        case "add", parts:
            return all(_is_affine(part, f) for part in parts)
        case "mul" | "div", _:
            factor = _varying_factor(term, f)
            return factor is not None and _is_affine(factor, f)
        case "sum" | "expect" | "conditional", (_, body, *rest):
            return _is_affine(body, f) and not any(a is INFINITY or mentions(a, f) for a in rest)
        case "if", (condition, *branches):
            return not mentions(condition, f) and all(_is_affine(branch, f) for branch in branches)
    return word_of(term) in (apply, mean) and all(a is f or not mentions(a, f) for a in term.args)
