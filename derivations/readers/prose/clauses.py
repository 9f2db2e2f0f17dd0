r"""What a formula in the prose says: `v, c > 0`, `\delta \in (0, 1]`, `h(u) := …`, or just a name."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from derivations.readers.math.names import EVERY
from derivations.readers.math.notation import COMPARISONS, DEFINED_AS, DEFINES
from derivations.readers.math.tree import DOTS, Kind, Node, arguments, core, items, joined, keys_in, names_in, number

ORDERS = COMPARISONS.keys() - {"="}


class Clause(NamedTuple):
    """Sides joined by signs. A list of names that shares its relations has become one clause for each."""

    sides: tuple[Node, ...]
    signs: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join(f"{side} {sign}" for side, sign in zip(self.sides, (*self.signs, ""), strict=True)).strip()

    @property
    def keys(self) -> set[str]:
        """Of its names, but not of what stands in a subscript."""
        return keys_in(*self.sides, into_indices=False)

    @property
    def subjects(self) -> list[str]:
        is_member = self.signs[-1:] == (r"\in",)
        is_ordered = set(self.signs[: len(self.signs) - is_member]) <= ORDERS
        sides = self.sides[: len(self.sides) - is_member if is_ordered else 1]
        return [name.key for side in sides if (name := subject(side))]

    @property
    def is_range(self) -> bool:
        """Whether it only puts a name between numbers or other names."""
        if self.signs == (r"\in",):
            return bool(subject(self.sides[0]))
        is_simple = all(subject(side) or not names_in(side) for side in self.sides)
        return bool(self.signs) and is_simple and any(map(subject, self.sides)) and set(self.signs) <= ORDERS

    @property
    def is_figure(self) -> bool:
        """As `n = 10` is."""
        return self.signs == ("=",) and self.sides[0].kind is Kind.NAME and not names_in(self.sides[1])


class Head(NamedTuple):
    """The left side of a definition."""

    name: Node
    parameters: tuple[Node, ...] = ()


def clauses(tree: Node, shares_ends: bool = True) -> Iterator[Clause]:
    """With `shares_ends`, `0 < a, b < 1` puts both in that range."""
    if tree.is_a(Kind.GIVEN, ":"):
        yield from _typed(*tree.parts)
        return
    listed = [inner for item in items(tree) for inner in (item.parts if {*item.signs} == {"and"} else [item])]
    parts = [clause for item in listed if item for clause in _unpaired(_clause(item))]
    names: list[Node] = []
    while parts:
        part, rest = parts[0], parts[1:]
        firsts, parts = [other.sides[0] for other in rest], rest
        is_listing = DOTS in firsts[:3] or (firsts and all(first.kind is Kind.NUMBER for first in firsts))
        if part.signs == ("=",) and is_listing and not any(other.signs for other in rest):
            members = joined(Kind.BRACKET, joined(Kind.LIST, part.sides[1], *firsts), text=r"\{ \}")
            yield Clause((part.sides[0], members), (r"\in",))
            return
        if not part.signs:
            names.append(part.sides[0])
            continue
        opens_range = len(part.signs) == 1 and not names_in(part.sides[0]) and part.sides[1].kind is Kind.NAME
        last = next((k for k, other in enumerate(rest) if other.signs), len(rest) - 1)
        closes_range = rest and (not rest[last].signs or (shares_ends and rest[last].signs in (("<",), (r"\le",))))
        if opens_range and closes_range and all(n.kind is Kind.NAME or n == DOTS for n in firsts[: last + 1]):
            end, parts = rest[last], rest[last + 1 :]
            for name in _listed([part.sides[1], *firsts[: last + 1]]):
                yield Clause((part.sides[0], name, *end.sides[1:]), part.signs + end.signs)
        else:
            sharing = [n for n in names if n == DOTS or (n.kind is Kind.NAME and part.sides[0] not in n.parts)]
            yield from (Clause((name,)) for name in names if name not in sharing)
            yield from (Clause((name, *part.sides[1:]), part.signs) for name in _listed([*sharing, part.sides[0]]))
        names = []
    yield from (Clause((name,)) for name in _listed(names))


def _typed(names: Node, what: Node) -> Iterator[Clause]:
    r"""`f, g : A \to B`, or `f : x \mapsto …` as `f(x) := …`."""
    if what.signs == (r"\mapsto",) and names.kind is what.parts[0].kind is Kind.NAME:
        call = joined(Kind.ROW, names, joined(Kind.BRACKET, what.parts[0], text="( )"))
        yield Clause((call, what.parts[1]), (DEFINES,))
    elif any(r"\to" in part.signs or r"\mapsto" in part.signs for part in items(what)):
        yield from (Clause((name, what), (":",)) for name in items(names))
    else:
        yield from (*clauses(names), *clauses(what))


def _clause(node: Node) -> Clause:
    if node.kind is Kind.RELATION and node.signs[-1] == DEFINED_AS:
        return Clause(node.parts[:-3:-1], (DEFINES,))
    if node.kind is Kind.RELATION and all(node.parts):
        return Clause(node.parts, node.signs)
    inner = core(node).parts[0] if core(node).is_a(Kind.BRACKET, "( )", r"\{ \}") else node
    return Clause((inner if inner.kind is Kind.NAME and inner.parts else node,))  # the sequence (a_t)_{t \ge 1}


def _unpaired(clause: Clause) -> list[Clause]:
    r"""`(a, b) \in A \times B` as a clause for each name."""
    if clause.signs != (r"\in",) or not clause.sides[0].is_a(Kind.BRACKET, "( )"):
        return [clause]
    names, space = _listed(items(clause.sides[0].parts[0])), clause.sides[1]
    if space.kind is Kind.POWER and (space.parts[1] == number(len(names)) or names[0].key.endswith("_")):
        sets = [space.parts[0]] * len(names)
    else:
        sets = [part for part in space.parts if part.kind is not Kind.SIGN] if space.kind is Kind.ROW else []
    if len(sets) != len(names) or any(name.kind is not Kind.NAME for name in names):
        return [clause]
    return [Clause(sides, clause.signs) for sides in zip(names, sets, strict=True)]


def _listed(names: Sequence[Node]) -> list[Node]:
    r"""`a_1, \dots, a_n` as `a_i`."""
    entry = next((name for name in names if name.kind is Kind.NAME and len(name.parts) == 1), None)
    if entry is None or DOTS not in names:
        return list(names)
    rest = [name for name in names if name != DOTS and name.text != entry.text]
    return [entry.with_parts([Node(Kind.NAME, EVERY)]), *_listed(rest)]


def listing(tree: Node) -> tuple[Node, Node] | None:
    r"""The last entry of `a_1, \dots, a_n` or `a = (a_1, \dots, a_n)`, and its index."""
    while tree.kind in (Kind.RELATION, Kind.BRACKET):
        tree = tree.parts[tree.text == "="]
    if DOTS not in (listed := items(tree))[1:-1]:
        return None
    first, last = listed[0], listed[listed.index(DOTS) + 1]
    last = last.parts[0] if last.kind is Kind.RELATION else last
    is_list = first.is_a(Kind.NAME, last.text) and first.parts == (number(1),) and len(last.parts) == 1
    return (last, last.parts[0]) if is_list and last.parts[0].kind is Kind.NAME else None


def subject(side: Node) -> Node | None:
    """The name that a side is about: `x`, `|x|` or `x^2`."""
    if side.is_a(Kind.BRACKET, r"\lvert \rvert") or (side.kind is Kind.POWER and side.parts[1] == number(2)):
        side = side.parts[0]
    return side if side.kind is Kind.NAME else None


def head(side: Node) -> Head | None:
    if side.kind is Kind.NAME:
        return Head(side)
    if side.kind is not Kind.ROW or len(side.parts) != 2 or not side.parts[1].is_a(Kind.BRACKET, "( )"):
        return None
    name, parameters = side.parts[0], arguments(side.parts[1].parts[0])
    return Head(name, parameters) if parameters and all(n.kind is Kind.NAME for n in (name, *parameters)) else None


def bounds(relation: Node, key: str) -> set[str]:
    """From which sides a relation of two bounds a name."""
    if relation.kind is not Kind.RELATION or relation.text not in COMPARISONS.keys() - {r"\ne"}:
        return {"below", "above"} if relation.kind is Kind.LOGIC and key in keys_in(relation) else set()
    found, direction = set[str](), COMPARISONS[relation.text][0]
    for side, is_smaller in zip(relation.parts, (direction == "<", direction == ">"), strict=True):
        if (name := subject(side)) and name.key == key and side.kind is not Kind.POWER:
            is_both = direction == "=" or side is not name
            found |= {"below", "above"} if is_both else {"above" if is_smaller else "below"}
    return found
