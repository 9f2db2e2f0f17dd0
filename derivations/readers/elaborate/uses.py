"""What the use of each symbol shows of its sort: whatever is transposed is no number, and so on."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from derivations.readers.elaborate.operators import Operator, is_transpose, operator_of, stem
from derivations.readers.math.names import INDEX_LETTERS, label
from derivations.readers.math.notation import FUNCTIONS
from derivations.readers.math.tree import Kind, Node, arguments, bound_by, core, names_in, number, summands, walk

_OF_ARRAYS = (r"\lVert \rVert", r"\langle \rangle")
_LOEWNER = frozenset((r"\succeq", r"\succ", r"\preceq", r"\prec"))

_EUCLID = re.compile(r"\b(euclidean|l_?2)[ -](norm|length|distance)|\b(hilbert|inner[ -]product) space", re.IGNORECASE)
_OTHER_NORMS = re.compile(
    r"\b(any|arbitrary|general|some|dual|sup|supremum|max|maximum|infinity|uniform)[ -]norms?\b"
    r"|\b(banach|normed) space",
    re.IGNORECASE,
)
_STRUCTURE = re.compile(
    r"symmetr|commut|diagonal|triangular|orthog|orthonorm|unitary|hermit|definite|\bunit\b|normali[sz]|project|eigen"
    r"|\bpsd\b|perpendicular|stochastic|rank|sparse|parallel",
    re.IGNORECASE,
)


class Uses:
    """Of grouped trees. `is_array` tells what is known to be an array in some other way, and `text` is the prose."""

    def __init__(
        self, trees: Iterable[Node], is_array: Callable[[Node], bool] = lambda name: False, text: str = ""
    ) -> None:
        self.numbers, self.arrays, self.sets, self.random = set[str](), set[str](), set[str](), set[str]()
        self.iterates = set[str]()  # have an index for a superscript
        self.differentiated = set[str]()  # stand alone under a derivative, so they are functions
        self.has_array_notation = self.has_inner_products = self.has_dual_norm = False
        self.transposes = self.primes = 0  # how often a transpose is written with a T, and as in X'X
        self.speaks_of_euclid, self.speaks_of_other_norms = (
            bool(said.search(text)) for said in (_EUCLID, _OTHER_NORMS)
        )
        self.speaks_of_structure = bool(_STRUCTURE.search(text))
        self._is_array, alike = is_array, list[tuple[Node, ...]]()
        for node in (node for tree in trees for node in walk(tree)):
            self._note(node)
            if node.kind is Kind.SUM or node.is_a(Kind.RELATION, "=", ":="):
                alike.append(node.parts)
            elif node.kind is Kind.PRODUCT and any(map(self.is_array, node.parts[:-1])):
                alike.append(node.parts[-1:] * 2)
        for _ in range(3):
            for parts in alike:
                if any(map(self.is_array, parts)):
                    self.arrays.update(key for part in parts for key in _carried_keys(part) if key not in self.numbers)

    def _note(self, node: Node) -> None:
        parts = node.parts
        self._note_notation(node)
        if of_arrays := array_operands(node):
            self.has_array_notation = True
            self.arrays.update(key for operand in of_arrays for key in _carried_keys(operand))
        elif node.kind is Kind.POWER:
            is_order = parts[1].is_a(Kind.BRACKET, "( )") and parts[1].parts[0].kind in (Kind.NAME, Kind.NUMBER)
            if parts[0].kind is Kind.NAME and (is_order or parts[1] in (number(0), number(1))):
                self.iterates.add(parts[0].key)
            elif parts[0].kind is not Kind.NAME or parts[0].text in ("e", "ⅇ") or parts[1].kind is not Kind.NAME:
                self.numbers.update(_operands(parts[1]))
            if parts[1] == number(2) and parts[0].kind is Kind.NAME and _is_small(parts[0]):
                self.numbers.add(parts[0].key)
        elif node.kind in (Kind.FRACTION, Kind.ROOT, Kind.BINOMIAL):
            self.numbers.update(_operands(parts[node.kind is Kind.FRACTION]))
        elif node.kind is Kind.APPLIED and parts[0].text in FUNCTIONS:
            self.numbers.update(key for key in _operands(parts[1]) if key.islower() or parts[0].text != r"\exp")
        elif node.kind is Kind.APPLIED and (operator := operator_of(core(parts[0]))) and operator.averages:
            self.random.update(
                name.key for index in core(parts[0]).parts if index.kind is Kind.RELATION for name in bound_by(index)
            )
            if len(keys := {name.key for name in quantities(parts[1])}) == 1:
                self.random |= keys
        elif node.kind is Kind.DERIVATIVE and parts[2].kind is Kind.NAME and parts[2].key != parts[0].key:
            self.differentiated.add(parts[2].key)
        elif node.kind is Kind.RELATION:
            self._note_relation(node)

    def _note_notation(self, node: Node) -> None:
        if node.kind is Kind.PRODUCT:
            rows = sum(map(_may_be_transposed, node.parts[:-1]))
            is_dotted = r"\cdot" in node.text and sum(map(self.is_array, node.parts)) > 1
            self.transposes += rows
            self.has_inner_products |= bool(rows) or is_dotted
            for primed, other in pairwise(node.parts):
                is_array = primed.text.startswith("bf") or not _is_small(primed)
                if primed.kind is Kind.NAME and primed != other == unprimed(primed) and is_array:
                    self.primes += 1
                    self.arrays.add(other.key)
        self.has_inner_products |= node.is_a(Kind.BRACKET, r"\langle \rangle") and len(arguments(node.parts[0])) == 2
        is_norm = node.kind is Kind.INDEXED and node.parts[0].is_a(Kind.BRACKET, r"\lVert \rVert")
        self.has_dual_norm |= is_norm and label(node.parts[1].tokens) == "star"

    def _note_relation(self, node: Node) -> None:
        left, right, sign = *node.parts[:2], node.signs[0]
        if sign in (r"\in", r"\notin", r"\subset", r"\subseteq") and right.kind is Kind.NAME:
            self.sets.add(right.key)
        elif sign == r"\sim" and left.kind is Kind.NAME and right.kind is not Kind.FRACTION:
            self.random.add(left.key)
        elif sign in ("<", ">", r"\le", r"\ge"):
            self.numbers.update(key for side in node.parts for key in _operands(side))

    def is_array(self, node: Node) -> bool:
        match node.kind:
            case Kind.NAME:
                return node.key in self.arrays or self._is_array(node)
            case Kind.SUM | Kind.SIGNED:
                return any(map(self.is_array, node.parts))
            case Kind.BRACKET if node.text in ("( )", "[ ]"):
                return self.is_array(node.parts[0])
            case Kind.FRACTION | Kind.CALL | Kind.POWER | Kind.MARKED:
                return self.is_array(node.parts[0])
            case Kind.APPLIED:
                is_linear = node.parts[0].text == r"\sum" or operator_of(node.parts[0]) is Operator.EXPECTATION
                return node.parts[0].text == r"\nabla" or (is_linear and self.is_array(node.parts[1]))
            case Kind.PRODUCT:
                arrays = [part for part in node.parts if self.is_array(part)]
                return bool(arrays) and not (arrays[1:] and _is_small(arrays[0]))
        return node.kind is Kind.TABLE and node.text != "cases"


def unprimed(name: Node) -> Node:
    return Node(Kind.NAME, name.text.removesuffix("'"), name.parts)


def _is_small(node: Node) -> bool:
    """Whether its letter is in lower case, as a vector's is."""
    names = names_in(node)
    return not names or re.sub("^(bf|bb|cal|scr)", "", stem(names[0]))[:1].islower()


def array_operands(node: Node) -> tuple[Node, ...]:
    if node.is_a(Kind.BRACKET, *_OF_ARRAYS):
        return arguments(node.parts[0])
    if node.kind is Kind.POWER and is_transpose(node.parts[1]):
        return node.parts[:1]
    if node.kind is Kind.PRODUCT:  # a transpose, which may be a plain `T`, and what it multiplies
        starts = [k for k, part in enumerate(node.parts[:-1]) if _may_be_transposed(part)]
        return tuple(operand for k in starts for operand in (node.parts[k].parts[0], *node.parts[k + 1 : k + 3]))
    if node.kind is Kind.APPLIED and operator_of(node.parts[0]) is Operator.TRACE:
        return node.parts[1:]
    return node.parts if node.kind is Kind.RELATION and node.signs[0] in _LOEWNER else ()


def _may_be_transposed(factor: Node) -> bool:
    if factor.kind is not Kind.POWER:
        return False
    base, script = factor.parts
    is_a_rate = (
        base.kind is Kind.NUMBER
        or base.text in ("e", "gamma", "rho", "lambda")
        or number(1) in summands(base.parts[0] if base.kind is Kind.BRACKET else base)
    )
    return is_transpose(script) or (script.is_a(Kind.NAME, "T") and not is_a_rate)


def carriers(node: Node) -> Iterator[Node]:
    """What must be arrays if this is one: the last factor of each term, and the capitals before it."""
    yield node
    match node.kind:
        case Kind.SUM | Kind.SIGNED:
            yield from (inner for part in node.parts for inner in carriers(part))
        case Kind.BRACKET if node.text in ("( )", "[ ]", "{ }"):
            yield from carriers(node.parts[0])
        case Kind.FRACTION | Kind.CALL | Kind.POWER | Kind.MARKED | Kind.GIVEN:
            yield from carriers(node.parts[0])
        case Kind.APPLIED if node.parts[0].text == r"\sum" or operator_of(node.parts[0]) is Operator.EXPECTATION:
            yield from carriers(node.parts[1])
        case Kind.PRODUCT:
            capitals = [part for part in node.parts[:-1] if core(part).kind is Kind.NAME and not _is_small(part)]
            yield from (inner for part in (*capitals, node.parts[-1]) for inner in carriers(part))


def _carried_keys(node: Node) -> Iterator[str]:
    return (part.key for part in carriers(node) if part.kind is Kind.NAME)


def _operands(node: Node) -> Iterator[str]:
    """The names that must be numbers if this is one, and holds no product of arrays."""
    is_plain_product = node.kind is Kind.PRODUCT and not node.text and not any(map(_may_be_a_row, node.parts))
    is_grouping = node.kind in (Kind.SUM, Kind.SIGNED, Kind.FRACTION) or node.is_a(Kind.BRACKET, "( )", "[ ]", "{ }")
    if node.kind is Kind.NAME:
        yield node.key
    elif is_grouping or is_plain_product:
        yield from (key for part in node.parts for key in _operands(part))
    elif node.kind is Kind.POWER and node.parts[1].kind is Kind.NUMBER:
        yield from _operands(node.parts[0])


def _may_be_a_row(factor: Node) -> bool:
    return _may_be_transposed(factor) or factor.text.endswith("'")


def quantities(node: Node) -> list[Node]:
    """The names that could be random in it: not its indices, its functions, or what it binds."""
    if node.kind is Kind.NAME:
        return [] if node.key == "e" or node.text in ("ⅇ", "pi") or (node.key in INDEX_LETTERS - {"r", "s"}) else [node]
    parts = node.parts[1:] if node.kind in (Kind.CALL, Kind.APPLIED) else node.parts
    found = [name for part in parts for name in quantities(part)]
    if node.kind is Kind.APPLIED and node.parts[0].kind is Kind.PREFIX:
        return [name for name in found if name not in bound_by(node.parts[0].parts[0])]
    return found
