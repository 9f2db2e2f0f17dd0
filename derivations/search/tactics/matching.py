"""Values at which a quantified formula speaks of terms that are already in the goal.

Matching is syntactic, but for the names of bound variables and for indices such as `i + 1`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from derivations.kernel import polynomials as poly
from derivations.kernel.context import context_of
from derivations.kernel.terms import (
    BINDERS,
    INTEGER,
    OUTCOME,
    Term,
    is_number,
    mentions,
    substitute,
    subterms,
    var,
    variables,
)
from derivations.search.tactics.shapes import TRANSCENDENTAL, root_of

_NAMED = ("entry", "call")
_FUNCTIONS = ("pow", "abs", *TRANSCENDENTAL)


def patterns(variable: Term, body: Term) -> list[Term]:
    """The subterms that are worth matching: those of named functions if there are any."""
    found = [t for t in subterms(body) if variable in t.free]
    named = [t for t in found if t.op in _NAMED or (t.op in BINDERS and is_number(t))]
    return named or [t for t in found if t.op in _FUNCTIONS]


def matches(variable: Term, body: Term, terms: Iterable[Term]) -> list[Term]:
    terms = list(terms)
    in_scope = frozenset().union(*map(variables, terms))
    if variable.sort == OUTCOME:
        return sorted((v for v in in_scope if v.sort == OUTCOME), key=lambda v: v.rank)
    wanted = patterns(variable, body)
    heads = {(p.op, p.data) for p in wanted}
    targets = [(t, variables(term)) for term in terms for t in subterms(term) if (t.op, t.data) in heads]
    values = (
        value
        for pattern in wanted
        for target, scope in targets
        for value in _match(pattern, target, variable, variables(body))
        if variables(value) <= scope and (value.sort == variable.sort or (is_number(value) and is_number(variable)))
    )
    return list(dict.fromkeys(values))


def _match(pattern: Term, target: Term, variable: Term, fixed: frozenset[Term]) -> Iterator[Term]:
    """Variables of the pattern that are not `fixed` are bound further in, and match anything."""
    if target.op == "oo":
        return
    if pattern is variable:
        yield target
    elif not mentions(pattern, variable):
        return
    elif (
        variable.sort == INTEGER and pattern.op in ("add", "mul") and variables(pattern) <= fixed and is_number(target)
    ):
        context = context_of(())
        unknown = var("?")
        shifted = context.poly(substitute(pattern, {variable: unknown}))
        if root := root_of(context, poly.minus(shifted, context.poly(target)), unknown):
            yield root
    elif (pattern.op, pattern.data, len(pattern.args)) == (target.op, target.data, len(target.args)):
        pairs = list(zip(pattern.args, target.args, strict=True))
        if pattern.op in _NAMED and any(_differ(a, b, variable, fixed) for a, b in pairs):
            return
        for a, b in pairs:
            yield from _match(a, b, variable, fixed)


def _differ(pattern: Term, target: Term, variable: Term, fixed: frozenset[Term]) -> bool:
    return not is_number(pattern) and variables(pattern) <= fixed - {variable} and pattern is not target
