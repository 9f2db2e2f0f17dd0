"""How well a formula from elsewhere fits a step, going by their print alone."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import sqrt
from typing import NamedTuple

from derivations.readers.math.tree import Kind, Node, index_keys, summands, walk
from derivations.readers.prose.scopes import free_keys
from derivations.readers.prose.sources import Source

LEAST_SCORE = 1.6
_GRADIENT, _NORM, _SIZE = r"\nabla", r"\lVert \rVert", r"\lvert \rvert"


class Offer(NamedTuple):
    source: Source
    closeness: float  # from 0, for what is far off and not mentioned, to 1, for what the step refers to
    is_sure: bool  # its letters surely mean what they do in the step, so that an alarm may rest on it


class Interest:
    """Most in a name that one side alone has, and least in one that stands only in terms that both share."""

    def __init__(self, tree: Node, keys: set[str]) -> None:
        left, right = tree.parts if len(tree.parts) == 2 else (tree, tree)
        differing = set(summands(left)) ^ set(summands(right)) or {left, right}
        lone = {name.key for name in set(left.names) ^ set(right.names)}
        self.weights = dict.fromkeys(keys, 1.0) | dict.fromkeys(free_keys(tree), 0.4)
        self.weights |= dict.fromkeys(free_keys(*differing), 1.0) | dict.fromkeys(lone & keys, 2.0)
        self.weights |= dict.fromkeys(index_keys(tree), 0.0)
        self.is_equation = tree.text == "="
        self.telling = {key for key, weight in self.weights.items() if weight >= 1}
        self.notation = _notation(tree)
        self.outlines = {_outline(part) for term in differing for part in _parts(term)} | {*map(_outline, tree.parts)}

    def best(self, offers: Sequence[Offer], count: int) -> list[Offer]:
        """Each that is taken lessens the interest in its names, so that the others have their turn."""
        weights, chosen = dict(self.weights), list[Offer]()
        offers = [offer for offer in offers if not offer.source.word or _suits(offer.source.relation, self.notation)]
        offers = [offer for offer in offers if offer.source.relation.text == "=" or not self.is_equation]
        rest = sorted(offers, key=lambda offer: -self._score(offer, weights))[: 4 * count]
        while rest and len(chosen) < count:
            rest.remove(offer := max(rest, key=lambda offer: self._score(offer, weights)))
            if self._score(offer, weights) < LEAST_SCORE:
                break
            chosen.append(offer)
            weights |= {key: 0.7 * weights[key] for key in offer.source.quantities & weights.keys()}
        return chosen

    def _score(self, offer: Offer, weights: dict[str, float]) -> float:
        source = offer.source
        shared = sum(weights.get(key, -0.7) for key in source.quantities) / sqrt(len(source.quantities) or 1)
        sides = sum(_outline(side) in self.outlines for side in source.relation.parts if side.names)
        return shared + 1.5 * sides + 3 * offer.closeness + 1.5 * bool(source.word)


def _notation(node: Node) -> set[str]:
    parts = list(walk(node))
    return {part.text for part in parts} & {_GRADIENT, _NORM, _SIZE} | {
        "'" for part in parts if part.text.endswith("'")
    }


def _suits(meaning: Node, notation: set[str]) -> bool:
    """A property has a form for numbers and one for vectors. The other would confuse the sorts of the step."""
    own = _notation(meaning)
    is_measured_alike = own.isdisjoint((_NORM, _SIZE)) or (_NORM in own) == (_NORM in notation)
    return own - {_NORM, _SIZE} <= notation and is_measured_alike


def _parts(node: Node) -> list[Node]:
    """With each short run of factors, such as `f(x)` in `2 f(x)`."""
    rows = [part.parts for part in walk(node) if part.kind is Kind.ROW]
    runs = [Node(Kind.ROW, "", row[k : k + n]) for row in rows for n in (2, 3) for k in range(len(row) - n + 1)]
    return [*walk(node), *runs]


@lru_cache(maxsize=16384)
def _outline(node: Node) -> object:
    """Without its indices."""
    return node.key if node.kind is Kind.NAME else (node.kind, node.text, *map(_outline, node.parts))
