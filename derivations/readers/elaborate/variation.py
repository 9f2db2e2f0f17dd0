"""Which symbols vary with the variable of a derivative, an integral or a limit, though print does not show it."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence

from derivations.readers.elaborate.operators import operator_of
from derivations.readers.math.tree import Kind, Node, core, index_keys, keys_in, walk
from derivations.readers.prose.scopes import Scope

_CONSTANTS = ("e", "ⅇ", "pi")


def variables_in(nodes: Iterable[Node]) -> set[Node]:
    """Of the derivatives and integrals among them."""
    kinds = (Kind.DERIVATIVE, Kind.INTEGRAL)
    return {node.parts[node.kind is Kind.INTEGRAL] for node in nodes if node.kind in kinds}


class Variation:
    """For one step. `differentiated` has the keys that stand alone under a derivative anywhere in the document."""

    def __init__(self, scope: Scope, trees: Sequence[Node], differentiated: set[str]) -> None:
        self.scope, self.differentiated = scope, differentiated
        derivatives = [node for node in walk(trees[0]) if node.kind is Kind.DERIVATIVE]
        variables = variables_in(derivatives)
        self.has_calculus = bool(variables_in(walk(trees[0])))
        self.variable = min(variables, key=str) if len(variables) == 1 else None
        # With one variable, as in dy/dx, such a symbol is read as a function of it throughout the step.
        under = {name.key for node in derivatives for name in self.bare(node.parts[2]) if name not in variables}
        is_simple = self.variable and self.variable.kind is Kind.NAME and self.variable.key not in under
        self.functions = under & differentiated if is_simple else set()
        self.equations = [node for tree in trees[1:] for node in walk(tree) if node.is_a(Kind.RELATION, "=", ":=")]

    def bare(self, body: Node) -> list[Node]:
        """The names in it that are not called, defined or an index."""
        heads = {core(node.parts[0]) for node in walk(body) if node.kind in (Kind.CALL, Kind.APPLIED)}
        skipped = {*_CONSTANTS, *index_keys(body)}
        names = (name for name in dict.fromkeys(body.names) if name not in heads and name.key not in skipped)
        return [
            n for n in names if not (self.scope[n.key].definition or self.scope.is_defined(n.key) or operator_of(n))
        ]

    def is_clear(self, variable: Node, body: Node) -> bool:
        """Whether all that varies with the variable is written so, or is one of the `functions`."""
        if variable.kind is not Kind.NAME:
            return False
        known = self.functions if variable == self.variable else set()
        others = [name for name in self.bare(body) if name.key != variable.key and name.key not in known]
        is_hidden = any(name.key in self.differentiated or self._is_tied(name, variable) for name in others)
        is_of_a_whole = variable.parts and variable.text in keys_in(body)
        is_idle = variable.key not in self._reached(body) and not known & keys_in(body)
        return not (is_hidden or is_of_a_whole or (is_idle and not all(self.scope.is_plain(n.key) for n in others)))

    def presumed_fixed(self, variable: Node, body: Node, bound: Container[str]) -> list[str]:
        names = (name for name in self.bare(body) if name.key not in (variable.key, *self.functions))
        return sorted({name.text for name in names if name.key not in bound and not self.scope.is_plain(name.key)})

    def _is_tied(self, name: Node, variable: Node) -> bool:
        return any(e.parts[0] == name and variable.key in keys_in(*e.parts[1:]) for e in self.equations)

    def _reached(self, body: Node) -> set[str]:
        keys = keys_in(body)
        return keys.union(*(fact.keys for fact in self.scope.facts if fact.defines in keys))
