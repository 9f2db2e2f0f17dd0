"""The formula and hypotheses of a bound, from text, SymPy or kernel terms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from derivations.errors import InputError
from derivations.kernel import terms
from derivations.kernel.terms import (
    FORMULA,
    INTEGER,
    ONE,
    Term,
    conjuncts,
    is_number,
    plainly_integer,
    substitute,
    subterms,
    var,
)
from derivations.numeric.inputs import exact, is_sympy
from derivations.readers.text import Reader

_ORDERS = ("<", "<=", ">", ">=")
_NOT_NUMERIC = ("call", "expect", "probability", "conditional", "known", "independent")


def listed(items: Any) -> list[Any]:
    """One name or hypothesis need not be put in a list."""
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]


def read_formula(formula: Any, given: Any, integer: Any) -> tuple[Term, tuple[Term, ...]]:
    """The formula, and the hypotheses with chains opened and with the assumptions of any SymPy symbols."""
    integers = set(map(str, listed(integer)))
    term, *hypotheses = _read_all([formula, *listed(given)], Reader(dict.fromkeys(integers, "integer")))
    _check_numeric(term, hypotheses)
    free = {v for t in (term, *hypotheses) for v in terms.variables(t)}
    if unknown := sorted(integers - {t.data.name for t in subterms(term, *hypotheses) if t.op == "var"}):
        raise InputError(f"{unknown[0]!r} is declared an integer, but is no variable of the formula or its hypotheses")
    indices = _indices(term, hypotheses)
    integers |= indices | {v.data.name for v in free if v.sort == INTEGER} | _counts(term, hypotheses)
    retyped = {v: var(v.data.name, INTEGER if v.data.name in integers else v.sort) for v in free}
    hypotheses = [_for_every_index(substitute(h, retyped), indices) for h in conjuncts(*hypotheses)]
    return substitute(term, retyped), tuple(dict.fromkeys(hypotheses))


def read_target(target: Any) -> tuple[Term, tuple[Term, ...]]:
    """A formula, or a number in any of the forms that an input may have."""
    if isinstance(target, str | Term) or (is_sympy(target) and target.free_symbols):
        return read_formula(target, (), ())
    return exact(target, "the target"), ()


def read_extremum(
    unknown: str, largest: bool, where: list[Any], given: list[Any], integer: Any
) -> tuple[Term, list[Term]]:
    """The infimum or supremum of the unknown under all that mentions it, and the other hypotheses."""
    relations = read_formula(0, [*where, *given], integer)[1]
    variable = next((v for r in relations for v in r.free if v.data.name == unknown), None)
    if variable is None:
        raise InputError(f"no condition mentions the unknown {unknown!r}")
    conditions = [r for r in relations if variable in r.free]
    if equation := next((c for c in conditions if c.op == "=="), None):
        raise InputError(f"write {equation} as an inequality, whose least or largest solution is the one you mean")
    extremum = terms.make("sup" if largest else "inf", variable, variable, terms.all_of(*conditions))
    return extremum, [r for r in relations if r not in conditions]


def _read_all(sources: list[Any], text: Reader) -> list[Term]:
    """The first as a number and the others as relations, followed by what SymPy assumes of their symbols."""
    read: list[Term] = []
    symbolic = None
    if any(map(is_sympy, sources)):
        from derivations.readers.sympy_reader import SympyReader

        symbolic = SympyReader()
    for source in sources:
        if isinstance(source, bool):
            raise InputError(f"a relation had become {source} before it was read: write it as text, such as 'x == 1'")
        if isinstance(source, str):
            read.append(text.relation(source) if read else text.term(source))
        elif isinstance(source, Term | int):
            read.append(terms.lift(source))
        elif symbolic and is_sympy(source):
            read.append(symbolic.term(source))
        else:
            raise InputError(f"write {source!r} as text, or as a SymPy expression")
    return [*read, *(symbolic.assumptions(*read) if symbolic else ())]


def _check_numeric(term: Term, hypotheses: list[Term]) -> None:
    if not is_number(term):
        raise InputError(f"a bound is a formula with a numeric value, which {term} is not")
    for hypothesis in hypotheses:
        if hypothesis.sort != FORMULA:
            raise InputError(f"a hypothesis is a relation, which {hypothesis} is not")
    for part in subterms(term, *hypotheses):
        if part.op in _NOT_NUMERIC:
            raise InputError(f"{part} has no numeric value: put a variable in its place")


def _counts(term: Term, hypotheses: list[Term]) -> set[str]:
    """The names in a limit of a sum, an index, or the argument of a factorial. The p of `n*p`, with p < 1, is none."""
    first = {"sum": 2, "product": 2, "factorial": 0, "binomial": 0, "entry": 0}
    places = [a for t in subterms(term, *hypotheses) if t.op in first for a in t.args[first[t.op] :]]
    ordered = (h.args if "<" in h.op else h.args[::-1] for h in conjuncts(*hypotheses) if h.op in _ORDERS)
    fractions = {small for small, large in ordered if large is ONE}
    return {v.data.name for place in places for v in _whole_parts(place, fractions)}


def _whole_parts(term: Term, fractions: set[Term]) -> Iterator[Term]:
    """The variables that are meant as integers, if the term is one. Those under a floor, or in `t/h`, are not."""
    parts: Iterable[Term] = ()
    if term.op == "var":
        yield term
    elif term.op == "mul":
        parts = (a for a in term.args if a not in fractions)
    elif term.op == "div" and term.denominator.op == "num":
        parts = [term.numerator]
    elif term.op in ("add", "min", "max", "abs", "pow"):
        parts = term.args if all(plainly_integer(a) for a in term.args if not terms.variables(a)) else ()
    for part in parts:
        yield from _whole_parts(part, fractions)


def _indices(term: Term, hypotheses: list[Term]) -> set[str]:
    """Names like the `i` of `a[i] >= 0`: a hypothesis indexes a sequence by them, and they are no input."""
    parts = list(subterms(term, *hypotheses))
    subscripts = {v.data.name for t in parts if t.op == "entry" for v in terms.variables(t.index)}
    limits = [limit for t in parts if t.op in ("sum", "product") for limit in t.args[2:]]
    bound = {t.variable.data.name for t in parts if t.op in ("sum", "product")}
    lengths = {v.data.name for limit in limits for v in terms.variables(limit)} - bound
    return subscripts - lengths - {v.data.name for v in terms.variables(term)}


def _for_every_index(hypothesis: Term, indices: set[str]) -> Term:
    for index in terms.ordered(v for v in hypothesis.free if v.data.name in indices):
        hypothesis = terms.forall(index, terms.implies(index >= 0, hypothesis))
    return hypothesis
