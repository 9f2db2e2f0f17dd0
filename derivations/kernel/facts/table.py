"""The registry of facts, and the checks on their arguments."""

from collections.abc import Callable
from types import MappingProxyType
from typing import TypeVar

from derivations.kernel.claims import RejectedError
from derivations.kernel.terms import Term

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
