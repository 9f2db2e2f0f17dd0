"""The registry of facts, the checks on their arguments, and formulas that several of them state."""

from collections.abc import Callable
from types import MappingProxyType
from typing import TypeVar

from derivations.kernel.claims import RejectedError
from derivations.kernel.terms import INFINITY, TRUE, Term, all_of, eq, implies, make

_FACTS: dict[str, Callable[..., Term]] = {}
FACTS = MappingProxyType(_FACTS)
Fact = TypeVar("Fact", bound=Callable[..., Term])


def fact(function: Fact) -> Fact:
    _FACTS[function.__name__] = function
    return function


def parts(term: Term, *ops: str) -> tuple[Term, ...]:
    """The arguments of a term that must be one of these operations."""
    if term.op not in ops:
        raise RejectedError(f"expected {' or '.join(ops)}, not {term.op}")
    return term.args


def small(term: Term, most: int) -> int:
    """The value of a term that must be a whole number from 0 to `most`."""
    if term.op != "num" or term.data.q != 1 or not 0 <= term.data <= most:
        raise RejectedError(f"expected a whole number up to {most}")
    return int(term.data.p)


def unit(term: Term) -> int:
    """The value of a term that must be 1 or -1."""
    if term.op != "num" or abs(term.data) != 1:
        raise RejectedError("expected 1 or -1")
    return int(term.data.p)


def converges(binder: Term) -> Term:
    """That its value exists, as that of a finite sum always does."""
    return TRUE if binder.op == "sum" and binder.high is not INFINITY else make("converges", binder)


def together(first: Term, second: Term) -> Term:
    """Two binders are equal, and either exists if the other does."""
    one, other = converges(first), converges(second)
    return all_of(eq(first, second), implies(one, other), implies(other, one))
