"""Values at which a quantified formula concludes the goal, or speaks of terms that are already in it.

Matching is syntactic, but for the names of bound variables, the order of terms and factors, and indices like `i + 1`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from derivations.kernel import polynomials as poly
from derivations.kernel.context import context_of
from derivations.kernel.terms import (
    BINDERS,
    INTEGER,
    OUTCOME,
    Term,
    body_at,
    conjuncts,
    fresh,
    is_number,
    mentions,
    substitute,
    subterms,
    var,
    variables,
)
from derivations.rewriting import MIRRORED
from derivations.search.tactics.shapes import TRANSCENDENTAL, root_of

_NAMED = ("entry", "call")
_FUNCTIONS = ("pow", "abs", *TRANSCENDENTAL)

Values = Mapping[Term, Term]
Path = tuple[Term | int | None, ...]  # into a formula: under a variable, to a conjunct, or past a premise


def applications(formula: Term, target: Term) -> Iterator[tuple[Path, Values]]:
    """Each conclusion of the formula that some values of its variables make the target."""
    for path, conclusion in _conclusions(formula, (), target):
        unknown = frozenset(step for step in path if isinstance(step, Term))
        if (values := next(_unify(conclusion, target, unknown, {}), None)) is not None:
            yield path, values


def _conclusions(formula: Term, path: Path, target: Term) -> Iterator[tuple[Path, Term]]:
    """What the formula concludes with the relation of the target, its variables made clear of the target's."""
    if formula.op == "forall":
        variable = fresh(formula.variable, target, formula, *(step for step in path if isinstance(step, Term)))
        yield from _conclusions(body_at(formula, variable), (*path, variable), target)
    elif formula.op == "implies":
        yield from _conclusions(formula.conclusion, (*path, None), target)
    elif formula.op == "and":
        for k, part in enumerate(conjuncts(formula)):
            yield from _conclusions(part, (*path, k), target)
    elif target.op in (formula.op, MIRRORED.get(formula.op)):
        yield path, formula


def _unify(pattern: Term, target: Term, unknown: frozenset[Term], values: Values) -> Iterator[Values]:
    """Each way to extend the values of the unknowns so that the pattern becomes the target."""
    if pattern in unknown:
        fits = pattern.sort == target.sort or (is_number(pattern) and is_number(target))
        if fits and values.get(pattern, target) is target:
            yield {**values, pattern: target}
    elif pattern is target:
        yield values
    elif len(pattern.args) == len(target.args) and pattern.args:
        if (pattern.op, pattern.data) == (target.op, target.data):
            yield from _arguments(pattern, target, unknown, values)
        if MIRRORED.get(pattern.op) == target.op:
            yield from _in_order(pattern.args, target.args[::-1], unknown, values)


def _arguments(pattern: Term, target: Term, unknown: frozenset[Term], values: Values) -> Iterator[Values]:
    if pattern.op in ("add", "mul"):
        yield from _in_any_order(pattern.args, target.args, unknown, values)
    elif pattern.op not in BINDERS:
        yield from _in_order(pattern.args, target.args, unknown, values)
    elif pattern.variable.sort == target.variable.sort:
        bound, scope = fresh(target.variable, pattern, target, *unknown), BINDERS[pattern.op]
        ours, theirs = (
            [*(substitute(a, {t.variable: bound}) for a in t.args[1:scope]), *t.args[scope:]] for t in (pattern, target)
        )
        for found in _in_order(ours, theirs, unknown, values):
            if not any(value is bound or bound in value.free for v, value in found.items() if v not in values):
                yield found


def _in_order(
    ours: Sequence[Term], theirs: Sequence[Term], unknown: frozenset[Term], values: Values
) -> Iterator[Values]:
    if not ours:
        yield values
        return
    for found in _unify(ours[0], theirs[0], unknown, values):
        yield from _in_order(ours[1:], theirs[1:], unknown, found)


def _in_any_order(
    ours: Sequence[Term], theirs: Sequence[Term], unknown: frozenset[Term], values: Values
) -> Iterator[Values]:
    if not ours or len(ours) > 6:
        yield from _in_order(ours, theirs, unknown, values)
        return
    for k, other in enumerate(theirs):
        for found in _unify(ours[0], other, unknown, values):
            yield from _in_any_order(ours[1:], [*theirs[:k], *theirs[k + 1 :]], unknown, found)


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
