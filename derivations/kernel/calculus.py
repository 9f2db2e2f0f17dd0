"""Derivatives of formulas made of operators alone, and where they are valid."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

from derivations.kernel.claims import RejectedError
from derivations.kernel.operators import OPERATORS, Operator
from derivations.kernel.terms import ONE, TRUE, ZERO, Term, add, all_of, mentions, mul, subterms


@lru_cache(maxsize=4096)
def derivative(term: Term, x: Term) -> Term:
    """Valid wherever `smooth(term, x)` holds."""
    if term is x or not mentions(term, x):
        return ONE if term is x else ZERO
    args = term.args
    if term.op == "mul":
        return _sum(_product(derivative(a, x), *args[:k], *args[k + 1 :]) for k, a in enumerate(args))
    row = _differentiable(term)
    if row.partials is None and row.means:
        return derivative(row.means(*args), x)
    return _sum(_product(partial, derivative(a, x)) for a, partial in _partials(term, x))


def _differentiable(term: Term) -> Operator:
    row = OPERATORS.get(term.op)
    if row is None or not (row.partials or row.means):
        raise RejectedError(f"no derivative of {term.op}")
    return row


def _partials(term: Term, x: Term) -> Iterator[tuple[Term, Term]]:
    """Each argument that mentions x, with the partial derivative in it."""
    partials = OPERATORS[term.op].partials
    for argument, partial in zip(term.args, partials(*term.args) if partials else (), strict=True):
        if mentions(argument, x):
            if partial is None:
                raise RejectedError(f"no derivative of {term.op} in that argument")
            yield argument, partial


def _sum(parts: Iterable[Term]) -> Term:
    return add(part for part in parts if part is not ZERO)


def _product(*factors: Term) -> Term:
    return ZERO if ZERO in factors else mul(factor for factor in factors if factor is not ONE)


def smooth(term: Term, x: Term) -> Term:
    """A condition under which the term is analytic in x at the point."""
    return all_of(*(_condition(part, x, closed=False) for part in subterms(term) if x in part.free))


def continuous(term: Term, x: Term) -> Term:
    """A condition such that the term is continuous in x on any interval throughout which it holds."""
    return all_of(*(_condition(part, x, closed=True) for part in subterms(term) if x in part.free))


def _condition(term: Term, x: Term, closed: bool) -> Term:
    if term.op in ("add", "mul") or (closed and term.op in ("min", "max")):
        return TRUE
    row = _differentiable(term)
    if row.partials is None and row.means:
        return (continuous if closed else smooth)(row.means(*term.args), x)
    list(_partials(term, x))  # which rejects one that is not known
    return ((closed and row.continuous) or row.smooth or row.domain)(*term.args)
