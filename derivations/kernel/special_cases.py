"""A claim on arrays and functions in a special case that is one on plain numbers. What refutes that refutes the claim.

Each dimension has a small size and each count a small value, so sums and ranges are written out. A value of a function
at numerals is then a variable of its own. Any other function is given a polynomial, or a truth if it is a property.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from derivations.kernel import polynomials as poly
from derivations.kernel import terms
from derivations.kernel.arrays.coordinates import Coordinates
from derivations.kernel.claims import Claim, RejectedError
from derivations.kernel.composition import Instance, Value
from derivations.kernel.context import own_context
from derivations.kernel.definedness import defined
from derivations.kernel.normal import plain_poly
from derivations.kernel.terms import BINDERS, FALSE, INTEGER, TRUE, Symbol, Term, body_at, conjuncts, subterms

LONGEST_RANGE = 12
LARGEST_CASE = 20_000


class Case(NamedTuple):
    sizes: tuple[tuple[str, int], ...] = ()  # of the dimensions; by default 1
    counts: tuple[tuple[Term, int], ...] = ()  # the values of some variables
    functions: tuple[tuple[Term, Term], ...] = ()  # a function at variables, with its arrays written out, and its value


def written_out(claim: Claim, sizes: tuple[tuple[str, int], ...] = ()) -> Claim:
    """With each array by its entries, at the points where the claim is defined."""
    if not any(formula.has_array for formula in (*claim.given, claim.shows)):
        return claim
    _check_names(*claim.given, claim.shows)
    entries = Coordinates(dict(sizes))
    given = [part for h in claim.given for part in (*_array_domain(h), h)]
    shows = entries(claim.shows)
    return Claim(conjuncts(*map(entries, (*given, *_array_domain(claim.shows))), defined(shows)), shows)


def _array_domain(formula: Term) -> list[Term]:
    return [condition for condition in conjuncts(defined(formula)) if condition.has_array]


def _check_names(*formulas: Term) -> None:
    """No new variable may be captured."""
    for term in subterms(*formulas):
        is_odd = term.op == "var" and not {"[", "("}.isdisjoint(term.data.name)
        if is_odd or (
            term.op in BINDERS and any(v.data.name == term.variable.data.name for v in term.body.free - {term.variable})
        ):
            raise RejectedError("a name may clash with that of an entry")


def special_case(claim: Claim, case: Case) -> Claim:
    """Raises `RejectedError` or `ArithmeticError` if there is none of this kind."""
    _check_names(*claim.given, claim.shows)
    values = {variable.data: Value((), terms.num(count)) for variable, count in case.counts}
    values |= {head.data: Value(head.args, body) for head, body in case.functions}
    is_total = all(body.is_plain or body in (TRUE, FALSE) for _, body in case.functions)
    is_whole = all(v.op == "var" and type(count) is int for v, count in case.counts)
    if not is_total or not is_whole or any(symbol.opaque for symbol in values):
        raise RejectedError("only a symbol that stands for any can be given a value, and that must be a polynomial")
    claim = written_out(claim, case.sizes)
    instance = Instance(claim, values, {})
    shows, *given = (_unrolled(instance.of(formula)) for formula in (claim.shows, *claim.given))
    loose = {t.data for t in subterms(shows, *given) if t.op in ("entry", "call") and not _is_at_numerals(t)}
    named = (_named(formula, loose) for formula in given)
    kept = (h for h in conjuncts(*named) if h.free or h.has_binder or defined(h) is not TRUE or not _is_true(h))
    return Claim(tuple(kept), _named(shows, loose))


def _is_true(formula: Term) -> bool:
    return own_context(()).formula(formula) is TRUE


def _whole(term: Term) -> int | None:
    value = poly.value_of(plain_poly(term)) if term.is_plain and terms.is_number(term) else None
    return int(value.p) if value is not None and value.q == 1 else None


def _range(low: Term, high: Term) -> range | None:
    first, last = _whole(low), _whole(high)
    return None if first is None or last is None or last - first > LONGEST_RANGE else range(first, last + 1)


def _guards(quantified: Term) -> Iterator[tuple[Term, Term]]:
    """The limits of an integer, where the formula starts with them."""
    v, body = quantified.args
    guard = (
        body.premise
        if (quantified.op, body.op) == ("forall", "implies")
        else body
        if quantified.op == "exists"
        else TRUE
    )
    match conjuncts(guard):
        case (low, high, *_) if v.sort == INTEGER and low.op == high.op == "<=" and low.right is v is high.left:
            yield low.left, high.right


def _unrolled(term: Term) -> Term:
    if term.size > LARGEST_CASE:
        raise RejectedError("the case is too large")
    limits = (
        [term.args[2:]] if term.op in ("sum", "product") else _guards(term) if term.op in ("forall", "exists") else []
    )
    for indices in (found for low, high in limits if (found := _range(low, high)) is not None):
        parts = [_unrolled(body_at(term, k)) for k in indices]
        if term.op in ("sum", "product"):
            return terms.add(parts) if term.op == "sum" else terms.mul(parts)
        return terms.all_of(*parts) if term.op == "forall" else terms.any_of(*parts)
    if term.op == "implies" and not term.premise.free and defined(term.premise) is TRUE and _is_true(term.premise):
        return _unrolled(term.conclusion)
    return terms.rebuilt(term, map(_unrolled, term.args))


def _is_at_numerals(term: Term) -> bool:
    return terms.is_number(term) and all(_whole(argument) is not None for argument in term.args)


def _named(term: Term, loose: set[Symbol]) -> Term:
    if term.op not in ("entry", "call") or term.data in loose:
        return terms.rebuilt(term, (_named(argument, loose) for argument in term.args))
    place = ", ".join(str(_whole(argument)) for argument in term.args)
    return Term("var", (), term.data._replace(name=f"{term.data.name}({place})"))
