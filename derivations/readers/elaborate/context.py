"""What the elaboration of one formula carries along, and the terms for operations that have no theory."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from derivations.kernel import terms
from derivations.kernel.context import context_of
from derivations.kernel.terms import BINDERS, REAL, Symbol, Term
from derivations.printing import show
from derivations.readers.chance import OMEGA as OMEGA
from derivations.readers.elaborate.grouping import Grouper
from derivations.readers.elaborate.marks import Marks, meaning, shown_as
from derivations.readers.elaborate.sorts import Shape, Sorts
from derivations.readers.math.tree import Node
from derivations.readers.prose.scopes import Scope
from derivations.theory.readings import Meaning, Part


class Value(NamedTuple):
    """A vector or a matrix is a real term too, but is only ever added, scaled or handed to an operation.

    What holds of such terms for all reals holds in every dimension, since a generic linear map to the line keeps
    finitely many vectors apart.
    """

    term: Term
    shape: Shape = Shape.NUMBER


@dataclass
class Notes:
    """What the formulas of one step turn out to need."""

    marks: Marks = field(default_factory=Marks)
    keys: dict[Symbol, Node] = field(default_factory=dict)  # the name of each of the author's symbols
    operations: dict[Symbol, Meaning] = field(default_factory=dict)
    remarks: dict[str, None] = field(default_factory=dict)  # the conventions and definitions that were used
    presumed: dict[str, None] = field(default_factory=dict)
    commuted: dict[str, None] = field(default_factory=dict)  # taken for real numbers on no evidence
    domain: list[Term] = field(default_factory=list)  # where the functions that it calls were defined
    orders: int = 0  # terms such as O(n)
    aside: str = ""  # why no point can tell against it


@dataclass(frozen=True)
class Context(ABC):
    sorts: Sorts
    group: Grouper
    notes: Notes
    serials: Mapping[str, int] = field(default_factory=dict)  # of the names, where the formula was written
    bound: Mapping[str, Value] = field(default_factory=dict)
    outcome: Term = OMEGA
    known: Mapping[Node, Term] = field(default_factory=dict)  # the outcome at which each condition was read
    drawn: tuple[Node, ...] = ()  # by the laws under the averages around it
    moved: tuple[tuple[str, tuple[Term, ...], Term], ...] = ()  # a family, the indices of one entry, and its value
    is_editable: bool = False
    depth: int = 0  # of binders and definitions

    @abstractmethod
    def value(self, node: Node) -> Value: ...

    @abstractmethod
    def factor(self, node: Node) -> Value: ...

    @abstractmethod
    def formula(self, node: Node) -> Term: ...

    @property
    def scope(self) -> Scope:
        return self.sorts.scope

    def term(self, node: Node) -> Term:
        return self.value(node).term

    def binding(self, values: Mapping[str, Value]) -> Self:
        return replace(self, bound={**self.bound, **values}, depth=self.depth + 1)

    def variable(self, name: Node, sort: str) -> Term:
        """For a binder: named as the author's is, unless that would capture what is in scope."""
        return terms.fresh(
            terms.var(name.text, sort), *(value.term for key, value in self.bound.items() if key != name.key)
        )

    def site(self, part: Part, node: Node, term: Term) -> Term:
        return self.notes.marks.at(part, node, term) if self.is_editable and node.tokens else term

    def operation(self, name: str, *arguments: Term, means: Meaning = Meaning.UNKNOWN, sort: str = REAL) -> Term:
        symbol = Symbol(name, sort, opaque=True)
        self.notes.operations[symbol] = means
        return terms.call(symbol, *arguments)

    def size(self, name: str, *arguments: Term, means: Meaning = Meaning.UNKNOWN, sort: str = REAL) -> Term:
        """An operation that is never negative."""
        value = self.operation(name, *arguments, means=means, sort=sort)
        return shown_as(terms.make("abs", value), value)

    def abstraction(self, name: str, variables: list[Term], body: Term, *arguments: Term) -> Term:
        """An operation on a function of some variables. Equal normal forms give one symbol, of the parts left fixed."""
        places = [terms.var(f"·{k}", variable.sort) for k, variable in enumerate(variables)]
        inside, fixed = terms.substitute(meaning(body), dict(zip(variables, places, strict=True))), list[Term]()
        with suppress(ArithmeticError):
            inside = context_of(()).normal(inside) if terms.is_number(inside) else inside

        def outline(term: Term, own: frozenset[Term]) -> Term:
            if term.op in ("num", "oo") or (not term.args and term.op != "var") or term in own:
                return term
            if not term.free & own:
                fixed.extend([term] * (term not in fixed))
                return terms.var(
                    f"#{fixed.index(term)}", term.sort if term.op == "var" or not terms.is_number(term) else REAL
                )
            return terms.rebuilt(term, (outline(a, own | {*term.args[: term.op in BINDERS]}) for a in term.args))

        form = outline(inside, frozenset(places))
        numbers = [terms.make("if", part, 1, 0) if part.sort == terms.FORMULA else part for part in fixed]
        value = self.operation(f"{name}[{show(form)}]", *numbers, *map(meaning, arguments))
        return shown_as(value, terms.call(Symbol(name, opaque=True), body, *variables, *arguments))
