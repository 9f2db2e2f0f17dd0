"""The numeric bound that a statement gives."""

from __future__ import annotations

from typing import Any

from derivations.errors import InputError
from derivations.kernel.claims import Claim
from derivations.kernel.terms import (
    INFINITY,
    INTEGER,
    REAL,
    Symbol,
    Term,
    conjuncts,
    is_comparison,
    substitute,
    subterms,
    variables,
)
from derivations.numeric import Bound
from derivations.readers.sympy_reader import SympyReader


def bound_of(claim: Claim, stated: list[Any], name: str, warning: str | None) -> Bound | None:
    """`stated` is the author's own `bound`, if there is one: a formula, and then its ranges."""
    given = claim.given
    if stated:
        reader, (formula, *ranges) = SympyReader(), stated
        term, given = reader.term(formula), (*given, *conjuncts(reader.formula(ranges)))
        if not _is_numeric(term):
            raise InputError(f"the bound {term} is not numeric; name each quantity in it by a symbol")
    elif (side := _numeric_side(claim.shows)) is not None:
        term = side
    else:
        return None
    numeric = [h for h in given if _is_numeric(h)]
    for h in numeric[::-1]:
        if h.op == "==" and h.left.op == "var" and h.left.sort == REAL and h.left not in variables(h.right):
            definition = {h.left: h.right}
            term, numeric = substitute(term, definition), [substitute(o, definition) for o in numeric if o is not h]
    inputs = _inputs(term)
    return Bound(term, [h for h in numeric if _inputs(h) <= inputs], name=name, warning=warning)


def _numeric_side(formula: Term) -> Term | None:
    """Of the first inequality that has one, the side that is a formula in numbers; the right, if both are."""
    for part in conjuncts(formula):
        if part.op == "forall" and part.variable.sort == "outcome":
            part = part.body
        if is_comparison(part) and part.op not in ("==", "!="):
            sides = [side for side in part.args[::-1] if _is_numeric(side) and _inputs(side)]
            if sides and _is_finitely_given(part):
                return sides[0]
    return None


def _is_numeric(term: Term) -> bool:
    return not term.has_array and all(
        t.op != "call" and (t.op != "var" or t.sort in (REAL, INTEGER)) for t in subterms(term)
    )


def _is_finitely_given(term: Term) -> bool:
    """A series over an arbitrary sequence would need infinitely many inputs."""
    series = (t for t in subterms(term) if t.op == "sum" and t.high is INFINITY)
    return not any(t.op == "entry" for t in subterms(*series))


def _inputs(term: Term) -> set[Symbol]:
    return {v.data for v in variables(term)} | {t.data for t in subterms(term) if t.op == "entry"}
