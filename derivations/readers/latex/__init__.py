"""LaTeX and Markdown, read straight into kernel terms. Nothing is guessed, and TeX is never run."""

from __future__ import annotations

from collections.abc import Mapping

from derivations.errors import InputError
from derivations.kernel.terms import Symbol, Term
from derivations.readers.latex.choices import Choices, readings
from derivations.readers.latex.formulas import Grammar
from derivations.readers.latex.symbols import Symbols, label, whole_name
from derivations.readers.math.notation import GAP, RELATIONS, plain
from derivations.readers.tex.displays import rows
from derivations.readers.tex.tokens import UnreadError, split, tokenise


def symbol_table(spellings: Mapping[str, Term | Symbol]) -> Symbols:
    """A table in which a spelling stands for a term, `a_` for a sequence's symbol and `f()` for a function's."""
    fixed = {}
    for spelling, meaning in spellings.items():
        stem = spelling.removesuffix("()").removesuffix("_")
        name = whole_name(plain(list(tokenise(stem))))
        if not name or name.exponent or name.order:
            raise InputError(f"{spelling!r} is no name")
        fixed[name.base + ("_" + label(name.subscript) if name.subscript else "") + spelling[len(stem) :]] = meaning
    return Symbols(fixed=fixed)


def read_formula(source: str, spellings: Mapping[str, Term | Symbol] | None = None) -> Term:
    """One term, relation or chain of relations, in its only reading."""

    def read(choices: Choices) -> Term:
        grammar = Grammar(symbols, choices)
        return grammar.chain(tokens) if split(tokens, RELATIONS.__contains__)[1] else grammar.term(tokens)

    symbols = symbol_table(spellings or {})
    try:
        tokens = plain(list(tokenise(source)))
        tokens = [token for row in rows(tokens) for token in row]
        tokens = [token for part in split(tokens, ("&", GAP).__contains__)[0] for token in part]
        return readings(read).only()
    except UnreadError as error:
        raise InputError(f"{error}, in {source!r}") from None
