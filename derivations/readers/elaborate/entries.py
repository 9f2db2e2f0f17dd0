r"""Coordinates: `x_i`, `A_{ij}`, `x_t^i` or `\nabla_i f(x)`, summed from 1 to n in a step that has the whole array."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from derivations.readers.elaborate.uses import array_operands, carriers
from derivations.readers.math.tree import BLANK, DOTS, Kind, Node, items, number, summands, walk


class Entry(NamedTuple):
    whole: Node
    places: tuple[Node, ...]  # its row, and perhaps its column
    lengths: tuple[Node, ...] = ()  # up to which each is summed, if it is


class Entries:
    """`may_be_an_array` goes by what the document shows of a name."""

    def __init__(self, step: Node, may_be_an_array: Callable[[Node], bool]) -> None:
        self.nodes = nodes = list(walk(step))
        arrays = {part for node in nodes for operand in array_operands(node) for part in carriers(operand)}
        products = (pair for node in nodes if node.kind is Kind.PRODUCT for pair in pairwise(node.parts))
        acting = [pair for pair in products if all(p.kind is Kind.NAME and may_be_an_array(p) for p in pair)]
        wholes = arrays.union(*acting)
        self._kinds: dict[object, Entry] = {}
        for summand, lengths in (pair for node in nodes for pair in _summed(node, {})):
            found = ((node, entry) for node in walk(summand) if node not in arrays for entry in _splits(node))
            for node, entry in (pair for pair in found if pair[1].whole in wholes):
                ends = tuple(lengths.get(place, BLANK) for place in entry.places)
                if all(ends) or (any(ends) and node.text.isupper() and _kind(node) not in self._kinds):
                    self._kinds[_kind(node)] = entry._replace(lengths=ends)
        flat = {entry.whole for entry in self._kinds.values() if not entry.places[1:]}
        self.rows = {first for first, second in acting if first in flat and not self.of(second)}

    def __bool__(self) -> bool:
        return bool(self._kinds)

    def of(self, node: Node) -> Entry | None:
        """At any index, and also in a hypothesis. A number above a name is an exponent, though."""
        known = self._kinds.get(_kind(node)) if self._kinds else None
        if not known or (node.kind is Kind.POWER and not node.parts[1].is_a(Kind.NAME, *"ijkl")):
            return None
        alike = (e for e in _splits(node) if (e.whole.text, len(e.places)) == (known.whole.text, len(known.places)))
        return next((entry._replace(lengths=known.lengths) for entry in alike), None)


def _kind(node: Node) -> object:
    if node.kind is Kind.APPLIED and node.parts[0].text == r"\nabla":
        return bool(node.parts[0].parts[0]), node.parts[0].parts[1], node.parts[1]
    return ("^", _kind(node.parts[0])) if node.kind is Kind.POWER else (node.kind, node.text, len(node.parts))


def _splits(node: Node) -> Iterator[Entry]:
    """Each array of which it may be an entry. That of a bold letter is printed light."""
    if node.kind is Kind.NAME:
        for count in (count for count in (2, 1) if count <= len(node.parts)):
            for text in (node.text, f"bf{node.text}", f"{node.text}_vec"):
                yield Entry(Node(Kind.NAME, text, node.parts[:-count]), node.parts[-count:])
    elif node.kind is Kind.POWER and node.parts[0].kind is Kind.NAME:
        yield Entry(node.parts[0], node.parts[1:])
    elif node.kind is Kind.APPLIED and (prefix := node.parts[0]).text == r"\nabla" and prefix.parts[0]:
        below, above = prefix.parts
        places = below.parts if below.kind in (Kind.ROW, Kind.PRODUCT) else items(below)
        if len(places) == 1 + bool(above):
            yield Entry(node.with_parts((prefix.with_parts((BLANK, above)), node.parts[1])), places)


def _summed(node: Node, around: dict[Node, Node]) -> Iterator[tuple[Node, dict[Node, Node]]]:
    """The term of a sum and of each sum in it, with the last value of each index that starts at 1."""
    if node.kind is Kind.APPLIED and node.parts[0].text == r"\sum":
        below, above = node.parts[0].parts
        *others, last = items(below) or (BLANK,)
        if last.is_a(Kind.RELATION, "=") and last.parts[1] == number(1) and above.kind is Kind.NAME:
            lengths = around | dict.fromkeys((*others, *items(last.parts[0])), above)
            yield node.parts[1], lengths
            yield from (pair for inner in walk(node.parts[1]) for pair in _summed(inner, lengths))
    elif node.kind is Kind.SUM and summands(node)[-2] == DOTS:
        pairs = zip(walk(summands(node)[0]), walk(summands(node)[-1]), strict=False)
        ends = {end for start, end in pairs if start == number(1) and end.kind is Kind.NAME}
        yield from [(summands(node)[-1], {end: end for end in ends})] * (len(ends) == 1)
