"""A formula as it is printed. What a symbol is, and so how a row of factors groups, is settled later."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from operator import is_

from derivations.readers.math.notation import typed
from derivations.readers.tex.tokens import Tokens


class Kind(Enum):
    """Beside each is what its `text` and its `parts` hold."""

    BLANK = auto()  # where something could stand, and nothing does
    NUMBER = auto()  # the numeral
    NAME = auto()  # an identifier with its accents, primes and marks; its indices
    SYMBOL = auto()  # dots, infinity, words, or a script that is no formula
    BRACKET = auto()  # the two brackets; what is inside
    LIST = auto()  # the commas; the items
    GIVEN = auto()  # the bars or colons; what they separate
    LOGIC = auto()  # "and", "or" or the arrows; the formulas
    RELATION = auto()  # the signs; the sides
    INFIX = auto()  # signs such as a union; the operands
    SUM = auto()  # no text; the terms
    SIGNED = auto()  # the sign; the term
    ROW = auto()  # no text; factors, prefixes and signs side by side. It may group in several ways
    SIGN = auto()  # in a row: a dot, a slash or the like
    PREFIX = auto()  # in a row: a logarithm, a sum, a gradient; its subscript and its superscript
    EVALUATED = auto()  # in a row: a bar; its subscript and its superscript
    FRACTION = auto()  # no text; top and bottom
    BINOMIAL = auto()  # the same
    ROOT = auto()  # no text; the radicand and the degree
    POWER = auto()  # no text; the base and the superscript
    INDEXED = auto()  # no text; what is no name, and its subscript
    MARKED = auto()  # a prime, an accent or `!`; what has it
    TABLE = auto()  # the environment; a LIST of cells for each row
    # These come of a row, once it is grouped.
    PRODUCT = auto()  # no text; the factors
    CALL = auto()  # no text; the function and its bracket
    APPLIED = auto()  # no text; a PREFIX or an operator's name, and its operand
    DERIVATIVE = auto()  # no text; the variable, the order and the operand
    INTEGRAL = auto()  # no text; the PREFIX, the variable and the integrand


@dataclass(frozen=True)
class Node:
    """Two nodes are equal if they print the same. `tokens` is the span that it was read from."""

    kind: Kind
    text: str = ""
    parts: tuple[Node, ...] = ()
    tokens: Tokens = field(default=(), compare=False, repr=False)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.kind.value, self.text, self.parts))

    @cached_property
    def names(self) -> tuple[Node, ...]:
        return (self,) * (self.kind is Kind.NAME) + tuple(name for part in self.parts for name in part.names)

    def __bool__(self) -> bool:
        return self.kind is not Kind.BLANK

    def __str__(self) -> str:
        return typed(self.tokens) or " ".join([self.text, *map(str, self.parts)]).strip()

    @property
    def signs(self) -> tuple[str, ...]:
        return tuple(self.text.split())

    @property
    def key(self) -> str:
        """Of a name: how scopes know it. The entries of a family `a` share the key `a_`."""
        return self.text + "_" * bool(self.parts)

    def is_a(self, kind: Kind, *texts: str) -> bool:
        return self.kind is kind and (not texts or self.text in texts)

    def with_parts(self, parts: Iterable[Node]) -> Node:
        parts = tuple(parts)
        is_same = len(parts) == len(self.parts) and all(map(is_, parts, self.parts))
        return self if is_same else Node(self.kind, self.text, parts, self.tokens)


BLANK = Node(Kind.BLANK)
DOTS, INFINITY = Node(Kind.SYMBOL, r"\dots"), Node(Kind.SYMBOL, r"\infty")


def joined(kind: Kind, *parts: Node, text: str = "") -> Node:
    """A node that spans its parts."""
    return Node(kind, text, parts, [token for part in parts for token in part.tokens])


def number(value: int) -> Node:
    return Node(Kind.NUMBER, str(value))


def relation(left: Node, sign: str, right: Node) -> Node:
    return Node(Kind.RELATION, sign, (left, right))


def walk(node: Node, into_indices: bool = True) -> Iterator[Node]:
    pending = [node]
    while pending:
        yield (node := pending.pop())
        if into_indices or node.kind is not Kind.NAME:
            pending += reversed(node.parts)


def names_in(*nodes: Node, into_indices: bool = True) -> list[Node]:
    if into_indices:
        return [name for node in nodes for name in node.names]
    return [part for node in nodes for part in walk(node, into_indices) if part.kind is Kind.NAME]


def keys_in(*nodes: Node, into_indices: bool = True) -> set[str]:
    return {name.key for name in names_in(*nodes, into_indices=into_indices)}


def index_keys(*nodes: Node) -> set[str]:
    return {inner.key for node in nodes for name in node.names for index in name.parts for inner in index.names}


def items(node: Node) -> tuple[Node, ...]:
    """What the commas separate."""
    return node.parts if node.kind is Kind.LIST else (node,)


def arguments(node: Node) -> tuple[Node, ...]:
    """What the commas and the bars separate."""
    if node.kind not in (Kind.LIST, Kind.GIVEN):
        return (node,) if node else ()
    return tuple(argument for part in node.parts for argument in arguments(part))


def summands(node: Node) -> tuple[Node, ...]:
    """The terms, without their signs."""
    terms = node.parts if node.kind is Kind.SUM else (node,)
    return tuple(term.parts[0] if term.kind is Kind.SIGNED else term for term in terms)


def unbracketed(node: Node) -> Node:
    return unbracketed(node.parts[0]) if node.is_a(Kind.BRACKET, "( )", "[ ]", "{ }") else node


def core(node: Node) -> Node:
    """Without the scripts and marks that follow it."""
    return core(node.parts[0]) if node.kind in (Kind.POWER, Kind.INDEXED, Kind.MARKED) else node


def with_core(node: Node, new: Node) -> Node:
    """The same scripts and marks, on something else."""
    if core(node) is node:
        return new
    inner = with_core(node.parts[0], new)
    return Node(
        node.kind, node.text, (inner, *node.parts[1:]), [*inner.tokens, *node.tokens[len(node.parts[0].tokens) :]]
    )


def bound_by(script: Node) -> list[Node]:
    r"""The names that what stands under a sum or a supremum may bind: `i` and `j` of `1 \le i < j \le n`."""
    match script.kind:
        case Kind.NAME:
            return [script]
        case Kind.BRACKET | Kind.GIVEN | Kind.POWER:
            return bound_by(script.parts[0]) or (bound_by(script.parts[-1]) if script.kind is Kind.GIVEN else [])
        case Kind.LIST:
            ranged = next(
                (k for k, part in enumerate(script.parts) if DOTS in script.parts[k:] and part.signs[:1] == ("=",)),
                None,
            )
            return list(
                dict.fromkeys(
                    n for part in script.parts[: None if ranged is None else ranged + 1] for n in bound_by(part)
                )
            )
        case Kind.RELATION:
            inner = script.parts[1:-1] if len(script.parts) > 2 and script.signs[-1] != r"\in" else ()
            sides = inner or script.parts[:-1]
            return [name for side in sides for name in bound_by(side)] or bound_by(script.parts[-1])
    return []
