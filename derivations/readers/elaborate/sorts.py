"""The sort of each symbol in one step: from the text, from its use there, and from its use in the whole document."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cached_property

from derivations.readers.elaborate.conditions import informed_by, is_algebra, is_average, split
from derivations.readers.elaborate.entries import Entries
from derivations.readers.elaborate.operators import Operator, operator_of, stem
from derivations.readers.elaborate.uses import Uses, quantities, unprimed
from derivations.readers.elaborate.variation import Variation
from derivations.readers.math.names import EVERY
from derivations.readers.math.tree import Kind, Node, core, index_keys, names_in, walk
from derivations.readers.prose.randomness import names_of
from derivations.readers.prose.scopes import Scope

_CONSTANT_CAPITALS = frozenset("CKLMNT")
_PARAMETERS = frozenset(("lambda", "alpha", "beta", "gamma", "delta", "Delta", "mu", "rho", "kappa", "c"))
_DRAWS = frozenset(("x", "y", "z", "w", "g", "epsilon", "varepsilon", "xi", "zeta", "omega"))
_ORDERS = ("<", ">", r"\le", r"\ge")


class Shape(Enum):
    NUMBER = auto()
    COLUMN = auto()
    ROW = auto()
    MATRIX = auto()  # or whatever else may not commute


class Sorts:
    """`step` is the grouped tree of the step, and `others` are those of all that is read along with it."""

    def __init__(self, scope: Scope, document: Uses, step: Node, others: Sequence[Node]) -> None:
        self.scope, self.document, self.trees = scope, document, (step, *others)
        self.here = Uses([step], self._is_said_to_be_array)
        self.around = Uses(self.trees, self._is_said_to_be_array) if others else self.here
        self.indices = index_keys(*self.trees)
        self.variation = Variation(scope, self.trees, document.differentiated)
        self.averages = [node for tree in self.trees for node in walk(tree) if is_average(node)]
        self.random, self.presumed_fixed = self._chance()
        measured = (informed_by(scope, node) for tree in self.trees * scope.has_entropy for node in walk(tree))
        self.random |= {name.key for groups in measured for names in groups for name in names}

    @cached_property
    def behind(self) -> list[Node]:
        """The random names in the definitions of what is averaged, as `X_i` is behind a sample mean."""
        return self._draws_behind({name.key for node in self.averages for name in node.parts[1].names})

    def _draws_behind(self, keys: set[str]) -> list[Node]:
        defined = {fact.defines: fact.relation.parts[1] for fact in self.scope.facts if fact.defines}
        pending, found = sorted(keys), dict[str, Node]()
        while pending:
            definition = self.scope[key := pending.pop()].definition
            body = definition.body if definition else defined.get(key)
            new = {name.key: name for name in (_outside(body) if body else ()) if name.key not in found}
            found |= new
            pending += new
        return list(filter(self._is_said_to_be_random, found.values()))

    def _is_said_to_be_random(self, name: Node) -> bool:
        subjects = (one for said in self.scope.chance if said.kind != "apart" for one in said.subjects)
        return self.scope[name.key].is_random or any(name.key == own.key for one in subjects for own in names_of(one))

    def _is_said_to_be_array(self, name: Node) -> bool:
        return kind_of(self.scope, name) not in ("", "number")

    @cached_property
    def has_matrices(self) -> bool:
        """Whether a capital that does not commute is surely a matrix, and no operator or random variable."""
        names = names_in(*self.trees)
        is_said = any(kind_of(self.scope, name) == "matrix" or self.is_transposed(name) for name in names)
        return is_said or self.around.transposes > 0

    @cached_property
    def is_euclidean(self) -> bool:
        """A norm with no subscript is so if the text says it, or if it stands with inner products and no other does."""
        document, is_primed = self.document, any(map(self.is_transposed, names_in(self.trees[0])))
        if self.around.has_dual_norm or (document.speaks_of_other_norms and not document.speaks_of_euclid):
            return False
        if document.speaks_of_other_norms or document.has_dual_norm:
            return self.here.has_inner_products or is_primed
        return document.speaks_of_euclid or self.around.has_inner_products or is_primed

    @cached_property
    def entries(self) -> Entries:
        return Entries(self.trees[0], lambda name: self._shape(name) is not Shape.NUMBER)

    def is_transposed(self, name: Node) -> bool:
        """Whether its prime is a transpose, as is the habit of some authors."""
        is_habit = self.document.primes > self.document.transposes
        return is_habit and name.text.endswith("'") and self.shape(unprimed(name)) is not Shape.NUMBER

    def shape(self, name: Node) -> Shape:
        return Shape.NUMBER if self.entries.of(name) else Shape.ROW if name in self.entries.rows else self._shape(name)

    def _shape(self, name: Node) -> Shape:
        key, binding = name.key, self.scope[name.key]
        is_capital = re.sub("^(bf|bb|cal|scr)", "", stem(name))[:1].isupper()
        array = Shape.MATRIX if binding.sort == "matrix" or (is_capital and binding.sort != "vector") else Shape.COLUMN
        if binding.is_pinned or binding.sort in ("real", "integer"):
            return array if binding.sort in ("vector", "matrix") else Shape.NUMBER
        if key in self.here.numbers and key not in self.here.arrays and not name.text.startswith("bf"):
            return Shape.NUMBER
        if self._is_said_to_be_array(name) or key in self.here.arrays:
            return array
        if binding.is_declared and not self.scope.is_defined(key):
            return Shape.NUMBER
        if key in self.around.arrays:
            return array
        is_at_home = self.here.has_array_notation or array is Shape.MATRIX
        return array if key in self.document.arrays - self.document.numbers and is_at_home else Shape.NUMBER

    def is_surely_a_number(self, name: Node) -> bool:
        is_used_so = name.key in self.around.numbers or name.key in self.document.numbers or name.key in self.indices
        return is_used_so or self.scope.is_known(name.key) or bool(self.entries.of(name))

    def is_set(self, name: Node) -> bool:
        is_used_so = name.key in self.around.sets or name.key in self.document.sets - self.around.numbers
        is_named_so = name.text.startswith(("cal", "scr")) or self.scope[name.key].sort == "set"
        return is_named_so or (is_used_so and not self.scope[name.key].is_declared)

    def is_iterate(self, name: Node) -> bool:
        """Whether a superscript on it is an index."""
        is_used_so = name.key in self.document.iterates and not self.scope[name.key].is_declared
        return is_used_so and name.key not in ("e", "ⅇ")

    def _chance(self) -> tuple[set[str], set[str]]:
        """What varies with the outcome, and what is moved out of an average on no more than custom."""
        if not (averages := self.averages):
            return set(), set()
        outside = {name.key for tree in self.trees if any(map(is_average, walk(tree))) for name in _outside(tree)}
        inside = {n.key: n for node in averages for n in quantities(node.parts[1]) if not is_algebra(self.scope, n)}
        parameters = {key for key, name in inside.items() if self._looks_fixed(name)}
        random = {key for key, name in inside.items() if self._is_random(name, key in outside | parameters)}
        given = (name for node in averages for name in split(node.parts[1])[1] if name.kind is Kind.NAME)
        random |= {name.key for name in given if name.key in inside and self._is_random(name, is_outside=False)}
        if self.behind:
            random |= {name.key for name in self.behind} | {key for key in inside if self._draws_behind({key})}
        for average in averages:
            keys = {name.key for name in quantities(split(average.parts[1])[0])} & inside.keys()
            if not keys & random:
                unsure = {key for key in keys if not self.scope.is_plain(key)}
                is_event = operator_of(core(average.parts[0])) is Operator.PROBABILITY  # whose subject must vary
                subject = [*quantities(average.parts[1]), *average.parts[1].names][:is_event]
                random |= unsure - parameters or unsure or {name.key for name in subject}
        for fact in self.scope.facts:
            if fact.defines and any(name.key in random for name in _outside(fact.relation.parts[1])):
                random.add(fact.defines)
        functions = {core(n.parts[0]) for a in averages for n in walk(a.parts[1]) if n.kind is Kind.CALL}
        random |= {
            f.key
            for f in functions
            if f.kind is Kind.NAME and (self._is_known_random(f) or not self._has_random(f, random))
        }
        fixed = inside.keys() & (outside | parameters) - random - ({"T"} if self.here.has_array_notation else set())
        return random, {key for key in fixed if not self.scope.is_known(key)}

    def _looks_fixed(self, name: Node) -> bool:
        """By its letter, beside capitals or not; by its range; or since it is a threshold, or a limit of a sum."""
        if any(index.kind is not Kind.NUMBER for index in name.parts) or "hat" in name.text:
            return False
        nodes = [node for average in self.averages for node in walk(average.parts[1])]
        is_limit = any(name in node.parts[1].names for node in nodes if node.is_a(Kind.PREFIX, r"\sum", r"\prod"))
        is_threshold = any(node.parts[1:] == (name,) for node in nodes if node.is_a(Kind.RELATION, *_ORDERS))
        is_small = stem(name).islower() and not name.text.startswith("bf")
        has_capital = any(re.fullmatch("[A-Z]", stem(node)) for a in self.averages for node in quantities(a.parts[1]))
        if is_small and has_capital and not name.parts and stem(name) not in _DRAWS:
            return True
        return stem(name) in _PARAMETERS or (
            is_small and (is_limit or is_threshold or self.scope[name.key].is_declared)
        )

    def _has_random(self, function: Node, random: set[str]) -> bool:
        """Whether each call of it under an average has a random argument, so that it need not be random itself."""
        calls = (
            n
            for tree in self.trees
            for a in walk(tree)
            if is_average(a)
            for n in walk(a.parts[1])
            if n.kind is Kind.CALL
        )
        return all(
            random & {name.key for name in names_in(call.parts[1])} for call in calls if core(call.parts[0]) == function
        )

    def _is_known_random(self, name: Node) -> bool:
        is_fixed_here = name.text.islower() and (name.key in self.indices or name.text.endswith("_star"))
        is_used_so = name.key in self.around.random or (name.key in self.document.random and not is_fixed_here)
        return self.scope[name.key].is_random or (is_used_so and not self.scope.is_plain(name.key))

    def _is_random(self, name: Node, is_outside: bool) -> bool:
        binding, letter = self.scope[name.key], stem(name).removeprefix("bf")
        if binding.is_pinned or name.key == EVERY:
            return False
        if self._is_known_random(name):
            return True
        if self.scope.is_plain(name.key) or (name.key in self.indices and letter.islower()):
            return False
        is_capital = len(letter) == 1 and letter.isupper() and (letter not in _CONSTANT_CAPITALS or bool(name.parts))
        return not is_outside or (is_capital and not binding.is_number) or "hat" in name.text


def kind_of(scope: Scope, name: Node) -> str:
    """What the text says that it is: a `number`, a `vector` or a `matrix`; or an `array`, by its font."""
    sort = scope[name.key].sort
    if sort in ("real", "integer", "vector", "matrix"):
        return sort if sort in ("vector", "matrix") else "number"
    if len(name.parts) > 1:
        return ""
    is_bold = name.text.startswith("bf") or "vec" in name.text.split("_")
    return "array" * (is_bold or (scope[stem(name)].sort == "matrix" and not name.text[-2:].isdigit()))


def _outside(node: Node) -> Iterator[Node]:
    """The names that stand under no average."""
    if node.kind is Kind.NAME:
        yield node
    elif not is_average(node) and not (node.kind is Kind.ROW and any(map(operator_of, node.parts))):
        for part in node.parts:
            yield from _outside(part)
