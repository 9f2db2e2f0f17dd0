"""Which of the facts in force bear on a step."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from derivations.readers.math.tree import Node, index_keys
from derivations.readers.prose.scopes import Earlier, Fact, Scope, free_keys

MOST_NEW_SYMBOLS = 4  # that one hypothesis may bring into a claim on quantities with a meaning
MOST_FACTS = 40
MOST_EARLIER = 6  # steps that one may lean on


class Relevance:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.definitions = {fact.defines: fact for fact in scope.facts if fact.defines and not fact.is_doubt}
        self._keys: dict[Fact, set[str]] = {}

    def expanded(self, keys: Iterable[str]) -> set[str]:
        """With the symbols that their definitions use."""
        found = set(keys)
        pending = list(found)
        while pending:
            key = pending.pop()
            used = self.definitions[key].keys if key in self.definitions else self.written_out(key)
            pending += used - found
            found |= used
        return found

    def written_out(self, key: str) -> frozenset[str]:
        definition = self.scope[key].definition or self.scope[key.rstrip("'")].definition
        return frozenset(definition.serials) if definition else frozenset()

    def bodies(self, keys: Iterable[str]) -> list[Node]:
        found = (self.scope[key].definition or self.scope[key.rstrip("'")].definition for key in sorted(keys))
        return [definition.body for definition in found if definition]

    def keys(self, fact: Fact) -> set[str]:
        if fact not in self._keys:
            self._keys[fact] = self.expanded(fact.keys - {key for key, _ in fact.over} - {"e"})
        return self._keys[fact]

    def connected(self, keys: set[str], among: Sequence[Fact]) -> list[Fact]:
        """All that a chain of hypotheses ties to these symbols, but for bounds on what is not at issue: `|X| <= b`."""

        def is_tied(fact: Fact, keys: set[str]) -> bool:
            hidden = {key for key in self.keys(fact) if not self.is_plain(key)} - index_keys(fact.relation)
            return bool(self.keys(fact) & keys or not self.keys(fact)) and not (
                hidden and self.is_aside(fact, hidden, keys)
            )

        return self.closure(keys, among, is_tied)

    def is_plain(self, key: str) -> bool:
        return self.scope.is_plain(key) or bool(self.scope[key].definition)

    def is_aside(self, fact: Fact, hidden: set[str], keys: set[str]) -> bool:
        said = fact.relation
        if hidden & keys:
            return False
        if said.text not in ("<", r"\le", ">", r"\ge"):
            return not fact.keys - hidden - index_keys(said)
        smaller = said.parts[said.text in (">", r"\ge")]
        is_bounded = not (self.expanded(free_keys(smaller)) - index_keys(smaller)) & keys
        is_interval = any(
            f.when == fact.when and f.subjects == fact.subjects and f is not fact for f in self.scope.facts
        )
        return is_bounded or (is_interval and bool(fact.subjects) and fact.subjects <= hidden)

    def needed(self, keys: set[str], among: Sequence[Fact]) -> list[Fact]:
        """What is said of its own symbols, and of those that this brings in."""

        def is_about(fact: Fact, keys: set[str]) -> bool:
            new, subjects = self.keys(fact) - keys, fact.subjects or self.keys(fact) - index_keys(fact.relation)
            return not new or (bool(subjects & keys) and len(new) <= MOST_NEW_SYMBOLS)

        return self.closure(keys, among, is_about)[-MOST_FACTS:]

    def closure(self, keys: set[str], among: Sequence[Fact], bears: Callable[[Fact, set[str]], bool]) -> list[Fact]:
        keys, found = self.expanded(keys), set[Fact]()
        while new := [f for f in among if f not in found and (f.defines in keys if f.defines else bears(f, keys))]:
            found.update(new)
            keys = keys.union(*map(self.keys, new))
        return [fact for fact in among if fact in found]

    def earlier(self, keys: set[str], step: Node) -> list[Earlier]:
        """The last steps that share a symbol with this one, were claimed in its case, and are no copy of it."""
        in_force = {fact.relation for fact in self.scope.facts if not fact.is_doubt}
        usable = (
            other
            for other in self.scope.earlier
            if all(case.relation in in_force for case in other.cases if self.keys(case) & self.keys(other.fact))
            and {*other.fact.relation.parts} != {*step.parts}
            and (other.fact.keys - index_keys(other.fact.relation)) & keys
        )
        return list(usable)[-MOST_EARLIER:]
