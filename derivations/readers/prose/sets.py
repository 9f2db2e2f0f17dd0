r"""A clause as relations of two. Membership of a set of numbers, such as `(0, 1]` or `[n]`, becomes comparisons."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import NamedTuple

from derivations.readers.math.notation import COMPARISONS
from derivations.readers.math.tree import DOTS, INFINITY, Kind, Node, items, names_in, number, relation, summands
from derivations.readers.prose.clauses import Clause

_NUMBER_SETS = re.compile(r"(?:\\math(?:bb|bf)\{([RNZ])\})(.*)")
_SIGNS = {"": "", "+": "+", "0": "≥0", r"\ge0": "≥0", r"\ge1": "≥1", r"\ge2": "≥2"}
_SIGNS |= dict.fromkeys(("++", "*", "+*", "*+", ">0"), ">0")


class Condition(NamedTuple):
    relations: tuple[Node, ...]
    sort: str = ""  # "real" or "integer", if it says so of its subject
    perhaps: Node | None = None  # what it also says by some conventions: 0 is no natural number


def condition(clause: Clause) -> Condition | None:
    """None if it is more than a matter of comparing numbers."""
    if clause.signs[-1:] == (r"\in",):
        member, rest = membership(*clause.sides[-2:]), condition(Clause(clause.sides[:-1], clause.signs[:-1]))
        if not member or not rest or (member.sort == "integer" and clause.sides[-2].kind is not Kind.NAME):
            return None
        return member._replace(relations=rest.relations + member.relations)
    if not set(clause.signs) <= COMPARISONS.keys():
        return None
    links = zip(pairwise(clause.sides), clause.signs, strict=True)
    relations = tuple(relation(a, sign, b) for (a, b), sign in links if not _is_infinite(a) and not _is_infinite(b))
    return Condition(relations, "real" if _is_infinite(clause.sides[0]) else "")


def _is_infinite(side: Node) -> bool:
    return summands(side) == (INFINITY,)


def membership(x: Node, space: Node) -> Condition | None:
    if space.is_a(Kind.INFIX, r"\setminus") and space.parts[1].is_a(Kind.BRACKET, r"\{ \}"):
        whole, left_out = membership(x, space.parts[0]), items(space.parts[1].parts[0])
        return whole and Condition((*whole.relations, *(relation(x, r"\ne", y) for y in left_out)), whole.sort)
    if numbers := _NUMBER_SETS.fullmatch(str(space)):
        sign = _SIGNS.get(re.sub(r"[_^{} ]", "", numbers[2]))
        return None if sign is None else _in_number_set(x, numbers[1], sign)
    if space.kind is not Kind.BRACKET:
        return None
    inside = space.parts[0]
    if space.text == r"\{ \}":
        return _in_listed_set(x, items(inside))
    if space.text == "[ ]" and inside.is_a(Kind.BRACKET, "[ ]") and len(ends := items(inside.parts[0])) == 2:
        return _in_integers(x, *ends)
    if space.text == "[ ]" and inside.kind is not Kind.LIST:
        return _in_integers(x, *inside.parts) if inside.is_a(Kind.GIVEN, ":") else _in_integers(x, number(1), inside)
    if space.text == "[ ]" and DOTS in inside.parts:
        return _in_listed_set(x, inside.parts)
    if inside.kind is Kind.LIST and len(inside.parts) == 2 and space.text[0] in "([":
        signs = (">" if space.text[0] == "(" else r"\ge", "<" if space.text[-1] == ")" else r"\le")
        ends_of = zip(signs, inside.parts, strict=True)
        return Condition(tuple(relation(x, sign, end) for sign, end in ends_of if not _is_infinite(end)), "real")
    return None


def _in_integers(x: Node, first: Node, last: Node) -> Condition:
    upper = () if last in (DOTS, INFINITY) else (relation(x, r"\le", last),)
    return Condition((relation(x, r"\ge", first), *upper), "integer")


def _in_listed_set(x: Node, members: tuple[Node, ...]) -> Condition | None:
    if DOTS in members[1:]:
        shown = members[: members.index(DOTS)]
        is_counted = all(m.text.isdigit() for m in shown) and int(shown[-1].text) - int(shown[0].text) == len(shown) - 1
        is_from_a_name = len(shown) == 1 and not any(name.parts for name in names_in(*members))
        return _in_integers(x, shown[0], members[-1]) if is_counted or is_from_a_name else None
    if not all(re.fullmatch(r"[-+]?\d+", str(member)) for member in members):
        return None
    either = Node(Kind.LOGIC, " ".join(["or"] * (len(members) - 1)), tuple(relation(x, "=", m) for m in members))
    return Condition((either if members[1:] else either.parts[0],), "integer")


def _in_number_set(x: Node, letter: str, sign: str) -> Condition:
    sort, positive = "real" if letter == "R" else "integer", relation(x, ">", number(0))
    if sign == ">0" or (sign == "+" and letter == "N"):
        return Condition((positive if letter == "R" else relation(x, r"\ge", number(1)),), sort)
    if sign.startswith("≥"):
        return Condition((relation(x, r"\ge", number(int(sign[1]))),), sort)
    return (
        Condition((relation(x, r"\ge", number(0)),), sort, positive) if sign or letter == "N" else Condition((), sort)
    )
