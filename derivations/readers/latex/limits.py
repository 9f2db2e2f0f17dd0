"""The index of a sum or a product, and its first and last value, from what is written under and over the sign."""

from __future__ import annotations

import re
from typing import NamedTuple

from derivations.kernel import terms
from derivations.kernel.terms import INFINITY, Term
from derivations.readers.latex.names import NameReader
from derivations.readers.latex.symbols import read_name, whole_name
from derivations.readers.math.notation import RELATIONS, typed
from derivations.readers.tex.tokens import Tokens, commas, split

_COUNTS = frozenset("nmkNMKT")  # letters that are integers when they limit a sum


class Limits(NamedTuple):
    name: Tokens
    first: Term
    last: Term


def limits_of(reader: NameReader, below: Tokens, above: Tokens, body: Tokens) -> Limits | None:
    """None if the sum runs over a set that is not known."""
    sides, signs = split(below, RELATIONS.__contains__)
    shape = [sign.text for sign in signs]
    if not signs:
        return _of_list(reader, below, body) if len(below) == 1 and not above else None
    if not whole_name(index := sides[len(signs) - 1]):
        return None
    if above:
        if shape != ["="] or len(commas(below)) > 1:
            return None
        last = INFINITY if typed(above) in (r"\infty", r"+\infty") else reader.term(above)
        return Limits(index, reader.term(sides[1]), last)
    listed = commas(sides[1][1:-1] if shape == [r"\in"] else sides[1])
    if re.fullmatch(r"(0,(1,)?|1,(2,)?)\\dots,[^,]+", ",".join(map(typed, listed))) and shape in (["="], [r"\in"]):
        return Limits(index, reader.term(listed[0]), reader.term(listed[-1]))
    if len(commas(below)) > 1:
        return None
    if shape == [r"\in"] and re.fullmatch(r"\[\w\]", typed(sides[1])):
        return Limits(index, terms.ONE, reader.term(sides[1][1:-1]))
    if shape in ([r"\ge"], [">"]) and typed(sides[1]).isdigit():
        return Limits(index, terms.num(int(typed(sides[1])) + (shape == [">"])), INFINITY)
    if shape in ([r"\ge"], [">"]) and _is_integer(reader, sides[1]) and "_" not in typed(body):  # a list would end
        first = reader.term(sides[1])
        return Limits(index, first + 1 if shape == [">"] else first, INFINITY)
    if shape in ([r"\le", r"\le"], [r"\le", "<"]) and typed(sides[0]).isdigit() and _is_integer(reader, sides[2]):
        last = reader.term(sides[2])
        return Limits(index, reader.term(sides[0]), last - 1 if shape[1] == "<" else last)
    return None


def _is_integer(reader: NameReader, tokens: Tokens) -> bool:
    name = whole_name(tokens)
    key = reader.key(name) if name and not name.exponent else ""
    return typed(tokens).isdigit() or key in _COUNTS or key in reader.symbols.integers


def _of_list(reader: NameReader, index: Tokens, body: Tokens) -> Limits | None:
    """A sum with a bare index runs over the whole of the lists `a_1, …, a_n` in it."""
    names = (found[0] for position in range(len(body)) if (found := read_name(body, position)))
    indexed = [name for name in names if index[0].text in (token.text for token in name.subscript)]
    lengths = {reader.symbols.lengths.get(name.base + "_") if len(name.subscript) == 1 else None for name in indexed}
    length = lengths.pop() if len(lengths) == 1 else None
    return Limits(index, terms.ONE, reader.term([index[0].respelt(length)])) if length else None
