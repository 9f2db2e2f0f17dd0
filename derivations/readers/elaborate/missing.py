"""The smallest fact that might finish a step: what is left of its sides, without all that they share."""

from __future__ import annotations

from collections import Counter
from typing import TypeAlias

from derivations.readers.math.notation import COMPARISONS
from derivations.readers.math.tree import Kind, Node, bound_by, joined, number, relation

_Sides: TypeAlias = tuple[Node, Node]
_OPENED = (Kind.SIGNED, Kind.FRACTION, Kind.ROOT, Kind.POWER)
_NO_TERMS = (Kind.RELATION, Kind.GIVEN, Kind.LIST, Kind.BLANK)
_OPPOSITE = {r"\le": r"\ge", r"\ge": r"\le", "<": ">", ">": "<"}


def reductions(step: Node) -> tuple[list[Node], frozenset[str]]:
    """Of a grouped tree, with the indices that they are about. Which way an inequality runs is left to the prover."""
    if step.kind is not Kind.RELATION or step.text not in COMPARISONS:
        return [], frozenset()
    sides, indices = (step.parts[0], step.parts[1]), set[str]()
    while inner := _inner(*sides):
        if sides[0].kind is Kind.APPLIED and sides[0].parts[0].kind is Kind.PREFIX:
            indices.update(name.key for name in bound_by(sides[0].parts[0].parts[0])[:1])
        sides = inner
    signs = (step.text, _OPPOSITE[step.text]) if step.text in _OPPOSITE else (step.text,)
    return [relation(sides[0], sign, sides[1]) for sign in signs if sides != step.parts], frozenset(indices)


def _inner(left: Node, right: Node) -> _Sides | None:
    kinds = {left.kind, right.kind}
    for kind, empty in ((Kind.SUM, number(0)), (Kind.PRODUCT, number(1))):
        if kind in kinds and (rest := _unshared(kind, left, right, empty)):
            return rest
    if (left.kind, left.text, len(left.parts)) != (right.kind, right.text, len(right.parts)):
        return None
    differing = [(a, b) for a, b in zip(left.parts, right.parts, strict=True) if a != b]
    is_opened = left.kind in _OPENED or left.is_a(Kind.BRACKET, "( )", "[ ]")
    is_opened = is_opened or (left.kind is Kind.APPLIED and left.parts[0] == right.parts[0])
    is_term = all(part.kind not in _NO_TERMS for pair in differing for part in pair)
    return differing[0] if is_opened and is_term and len(differing) == 1 else None


def _unshared(kind: Kind, left: Node, right: Node, empty: Node) -> _Sides | None:
    ours, theirs = ([_unsigned(part) for part in side.parts] if side.kind is kind else [side] for side in (left, right))
    if not (shared := Counter(ours) & Counter(theirs)):
        return None
    first, second = ([*(Counter(parts) - shared).elements()] for parts in (ours, theirs))
    return _whole(kind, first, empty), _whole(kind, second, empty)


def _unsigned(term: Node) -> Node:
    return term.parts[0] if term.is_a(Kind.SIGNED, "+") else term


def _whole(kind: Kind, parts: list[Node], empty: Node) -> Node:
    if len(parts) < 2:
        return parts[0] if parts else empty
    whole = joined(kind, *parts)
    if kind is Kind.PRODUCT:
        return whole
    pluses = ([part.tokens[0].respelt("+")] * (k > 0 and part.kind is not Kind.SIGNED) for k, part in enumerate(parts))
    return Node(
        kind, "", whole.parts, [t for plus, part in zip(pluses, parts, strict=True) for t in (*plus, *part.tokens)]
    )
