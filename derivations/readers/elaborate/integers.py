"""What is an integer by where it stands, and which families are then sequences."""

from __future__ import annotations

from collections.abc import Iterable

from derivations.kernel import terms
from derivations.kernel.definedness import plainly_integer
from derivations.kernel.terms import CALCULUS, INTEGER, Symbol, Term
from derivations.readers.elaborate.context import Notes
from derivations.readers.elaborate.shapes import Shapes
from derivations.readers.elaborate.sorts import kind_of
from derivations.readers.prose.scopes import Scope


class Sorter:
    """Makes an integer of each limit, index and argument of a factorial, in all the formulas of one step.

    Then it gives the vectors and matrices their shapes.
    """

    def __init__(self, scope: Scope, notes: Notes, formulas: Iterable[Term]) -> None:
        parts = list(terms.subterms(*(formulas := list(formulas))))
        self.names, self.done = notes.keys, dict[Term, Term]()
        entries = [
            part for part in parts if part.op == "call" and part.data in self.names and part.data.name.endswith("_")
        ]
        limits = [limit for part in parts if part.op in ("sum", "product") for limit in part.args[2:]]
        ranges = (part.condition for part in parts if part.op in ("sup", "inf") and part.variable.sort == INTEGER)
        limits += [end for where in ranges for said in where.args[1:2] if said.op == "<=" for end in said.args[1:]]
        limits += [arg for part in parts if part.op in ("factorial", "binomial") for arg in part.args]
        indices = {v for entry in entries for arg in entry.args for v in _counted(arg) if v.data in self.names}
        whole = {
            v for v in indices if scope[self.names[v.data].key].sort != "real" and v.data.name.rstrip("'").isalpha()
        }
        whole |= {
            v
            for limit in limits
            for v in _counted(limit)
            if v.data in self.names
            and not (scope[self.names[v.data].key].is_pinned and scope[self.names[v.data].key].sort == "real")
        }
        self.symbols: dict[Symbol, Symbol] = {v.data: v.data._replace(sort=INTEGER) for v in whole}
        # What only picks an entry has no meaning of its own to hide.
        pickers = (indices & whole) - {arg for part in parts if part not in entries for arg in _operands(part)}
        for symbol in (v.data for v in pickers if not scope[self.names[v.data].key].meaning):
            self.symbols[symbol] = symbol._replace(sort=INTEGER, opaque=False)
        self.sequences: set[Symbol] = set()
        loose = {e.data for e in entries if len(e.args) != 1 or not plainly_integer(self.counted(e.args[0]))}
        self.sequences, self.done = {entry.data for entry in entries} - loose, {}
        said = {self._symbol(symbol): kind for symbol, name in self.names.items() if (kind := kind_of(scope, name))}
        self.shapes = Shapes(map(self.counted, formulas), said, notes.operations)

    def __call__(self, term: Term) -> Term:
        return self.shapes(self.counted(term))

    def symbol(self, symbol: Symbol) -> Symbol:
        return self.shapes.symbol(self._symbol(symbol))

    def _symbol(self, symbol: Symbol) -> Symbol:
        symbol = self.symbols.get(symbol, symbol)
        is_sequence = symbol._replace(sort=terms.REAL) in self.sequences or symbol in self.sequences
        return symbol._replace(name=symbol.name[:-1]) if is_sequence else symbol

    def counted(self, term: Term) -> Term:
        """With its integers, and no shapes yet."""
        if term.op in (*CALCULUS, "sup", "inf") and term.variable.data in self.symbols:  # it only shares the name
            own, scope = terms.fresh(term.variable, term, term.variable), terms.BINDERS[term.op]
            inside = (terms.substitute(part, {term.variable: own}) for part in term.args[:scope])
            term = terms.rebuilt(term, (*inside, *term.args[scope:]))
        if term not in self.done:
            op = "entry" if term.op == "call" and term.data in self.sequences and len(term.args) == 1 else term.op
            data = self._symbol(term.data) if isinstance(term.data, Symbol) else term.data
            self.done[term] = Term(op, tuple(map(self.counted, term.args)), data)
        return self.done[term]


def _operands(term: Term) -> tuple[Term, ...]:
    return () if term.op == "forall" else term.args


def _counted(term: Term) -> list[Term]:
    """What must be an integer if this is one, as `n` in `n - 1`, and both in `n - k`."""
    if term.op in ("var", "call"):
        return [term] * terms.is_number(term)
    is_whole = all(arg.data.q == 1 for arg in term.args if arg.op == "num")
    return [v for arg in term.args for v in _counted(arg)] if term.op in ("add", "mul") and is_whole else []
