"""Which edits of a step that fails are worth a proof, and when failing is itself telling."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from derivations.kernel import terms
from derivations.kernel.terms import BINDERS, IllFormedError, Term
from derivations.rewriting import with_rationals
from derivations.search.slips.edits import Edit, edits
from derivations.search.slips.points import Points

MOST_EDITS = 1_500


def likely_repairs(points: Points) -> Iterator[Edit]:
    """Those that hold at every point, and leave a step that somebody would write."""
    reading = points.reading
    whole = reading.editable
    if whole is None or _has_strangers(points):
        return
    with suppress(IllFormedError):
        for edit in islice(edits(whole, reading.sites), MOST_EDITS):
            shows = with_rationals(edit.shows)
            if points.always(shows) and shows.free <= points.shows.free and _is_telling(points, edit, shows):
                yield edit._replace(shows=shows)


def _has_strangers(points: Points) -> bool:
    """Whether two symbols stand only once, and in no equation, so that no single edit can account for them."""
    counts = Counter[object]()

    def count(term: Term) -> None:
        if isinstance(term.data, terms.Symbol) and term.data not in points.reading.operations:
            counts[term.data] += 1
        for arg in term.args:
            count(arg)

    count(points.shows)
    related = {part.data for h in points.given if len(quantities(h)) > 1 or h.op == "==" for part in terms.subterms(h)}
    return points.shows.op == "==" and sum(n == 1 and symbol not in related for symbol, n in counts.items()) > 1


def _is_telling(points: Points, edit: Edit, shows: Term) -> bool:
    relation = _relation(shows)
    if not terms.is_comparison(relation):
        return False
    left, right = relation.args
    if _plainly(left) == _plainly(right) or relation.free and not quantities(relation):
        return False
    is_alike = has_same_quantities(points.shows)
    if shows.op != points.shows.op:
        return is_alike and points.failures == 1
    if relation.op == "==":
        return not edit.is_of_a_name or _is_computed(relation)
    is_tight = points.always(terms.eq(left, right))
    return not edit.is_of_a_name and (
        (is_tight and (is_alike or points.failures == 1)) or (is_alike and points.failures == 1)
    )


def _relation(formula: Term) -> Term:
    return _relation(formula.args[-1]) if formula.op == "implies" else formula


def _is_computed(relation: Term) -> bool:
    """Whether its sides differ in form, and not just in the order of their terms and factors."""
    return Counter(map(_plainly, _leaves(relation.args[0]))) != Counter(map(_plainly, _leaves(relation.args[1])))


def _leaves(term: Term) -> list[Term]:
    return [leaf for arg in term.args for leaf in _leaves(arg)] if term.op in ("add", "mul", "div") else [term]


def _plainly(term: Term) -> object:
    """Its print, but for a factor of 1, an exponent of 1, and the arithmetic of an edit."""
    from derivations.kernel.context import context_of

    if term.op in ("entry", "call"):
        return term.data, *(
            context_of(()).normal(arg) if terms.is_number(arg) and arg.size < 8 else _plainly(arg) for arg in term.args
        )
    if term.op == "mul":
        factors = [leaf for leaf in _factors(term)]
        scale = 1
        for factor in factors:
            scale *= factor.data if factor.op == "num" else 1
        rest = [_plainly(factor) for factor in factors if factor.op != "num"]
        return rest[0] if scale == 1 and len(rest) == 1 else ("mul", scale, *rest) if rest else ("num", scale)
    if term.op == "pow" and term.args[1] is terms.ONE:
        return _plainly(term.args[0])
    return term.op, term.data, *map(_plainly, term.args)


def _factors(term: Term) -> list[Term]:
    return [factor for arg in term.args for factor in _factors(arg)] if term.op == "mul" else [term]


def quantities(term: Term) -> set[object]:
    """The unknowns of its algebra: variables, and the largest parts whose value is no matter of arithmetic."""
    if term.op in ("var", "entry", "call", "expect", "probability", "sup", "inf"):
        return {term}
    found = set[object]().union(*map(quantities, term.args))
    if term.op in BINDERS:
        return {
            q.data if isinstance(q, Term) and terms.mentions(q, term.args[0]) else q
            for q in found
            if q is not term.args[0]
        }
    return found


def has_same_quantities(shows: Term) -> bool:
    relation = _relation(shows)
    return terms.is_comparison(relation) and quantities(relation.args[0]) == quantities(relation.args[1])


def is_plain_algebra(points: Points) -> bool:
    """An equation between two sides made of the same quantities, which fails wherever it is tried."""
    shows = points.shows
    is_rich = shows.op == "==" and all(
        side.op in ("add", "mul", "div", "pow", "exp", "log", "sum") for side in shows.args
    )
    return is_rich and points.reading.is_bare_algebra and points.failures == 1 and has_same_quantities(shows)
