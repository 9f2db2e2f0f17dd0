"""What the function returns: one number, several, or a vector with an entry for each value of an index."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence, Sized
from typing import Any, NamedTuple, TypeAlias

from derivations.errors import InputError
from derivations.kernel.enclosures import Evaluator
from derivations.kernel.terms import (
    Term,
    add,
    in_range,
    make,
    num,
    plainly_integer,
    substitute,
    subterms,
    variables,
)
from derivations.numeric import Bound
from derivations.numeric.inputs import Inputs, Point
from derivations.testing.sampling import lengths
from derivations.testing.strategies import checked
from derivations.testing.subjects import Reply

Bounds: TypeAlias = Bound | Sequence[Bound | None] | Mapping[str, Bound]
Key: TypeAlias = int | str | None  # of an output: its position, its name, or None for the only one


class Index(NamedTuple):
    variable: Term
    first: Term
    last: Term

    def values(self, point: Point) -> range:
        at = Evaluator({v: x.data for v, x in point.numbers.items()})
        return range(int(at.integer(self.first, self.first)), int(at.integer(self.last, self.last)) + 1)

    def place(self, point: Point) -> tuple[int, int]:
        """Which entry it stands at, from 0, and how many there are."""
        values = self.values(point)
        return values.index(int(point.numbers[self.variable].data)), len(values)


class Outputs:
    """`joint` has the inputs and hypotheses of all, and is defined where all are."""

    def __init__(self, bounds: Bounds) -> None:
        self.count = len(bounds) if isinstance(bounds, tuple | list) else None
        keyed: dict[Key, Any] = (
            dict(bounds.items())
            if isinstance(bounds, Mapping)
            else {k: bound for k, bound in enumerate(bounds) if bound is not None}
            if isinstance(bounds, tuple | list)
            else {None: bounds}
        )
        if not keyed:
            raise InputError("give a Bound for at least one output")
        parts = {key: checked(bound) for key, bound in keyed.items()}
        given = [h for bound in parts.values() for h in bound.given]
        self.joint = parts.get(None) or Bound(add(bound.term for bound in parts.values()), given)
        typed = self.joint.signature.variables  # an input that is an integer in one is so in all
        self.terms = {
            key: substitute(bound.term, {v: typed[v.data.name] for v in variables(bound.term)})
            for key, bound in parts.items()
        }
        self.indices: list[Index] = []

    @property
    def in_order(self) -> list[str]:
        return in_order(self.joint.term)

    def possible_indices(self) -> dict[str, Index]:
        """The integer inputs that run over a known range: as the hypotheses say, or as a sum over the same sequence."""
        inputs = self.joint.signature
        found = (self._as_index(inputs.variables[name]) for name in self.in_order if inputs.is_integer(name))
        return {index.variable.data.name: index for index in found if index}

    def _as_index(self, variable: Term) -> Index | None:
        lows, highs = [], []
        for h in self.joint.given:
            if h.op in ("<", "<=", ">", ">=") and not any(t.op == "entry" for t in subterms(h)):
                small, large = h.args if "<" in h.op else h.args[::-1]
                is_strict = "=" not in h.op
                lows += [make("floor", small) + 1 if is_strict else make("ceiling", small)] * (large is variable)
                highs += [make("ceiling", large) - 1 if is_strict else make("floor", large)] * (small is variable)
        indexed = {t.data for t in subterms(self.joint.term) if t.op == "entry" and t.index is variable}
        for fold in (t for t in subterms(self.joint.term) if t.op in ("sum", "product") and variable not in t.free):
            if any(t.op == "entry" and t.data in indexed and t.index is fold.variable for t in subterms(fold.body)):
                lows, highs = lows or [fold.low], highs or [fold.high]
        if indexed and not lows:
            lows = [num(min(self.joint.signature.first_index[symbol.name] for symbol in indexed))]
        return Index(variable, _one("max", lows), _one("min", highs)) if lows and highs else None

    def run_over(self, indices: Collection[Index]) -> None:
        """Each output is a vector, or an array with an axis for each index. Its inputs are drawn for all entries."""
        self.indices, whole = list(indices), self.joint.term
        for index in indices:
            whole = make("sum", index.variable, whole, index.first, index.last)
        within = [in_range(*index) for index in indices]
        integers = [name for name in self.joint.inputs if self.joint.signature.is_integer(name)]
        self.joint = Bound(self.joint.term + whole, [*self.joint.given, *within], integers)

    def optional_inputs(self) -> set[str]:
        """Those of the formulas that a function need not take."""
        return lengths(self.joint.term) | set(self.possible_indices())

    def label(self, key: Key, point: Point) -> str:
        """As a subscript of the call."""
        places = "".join(f"[{index.place(point)[0]}]" for index in self.indices)
        return f"[{key!r}]" * (key is not None) + places

    def part(self, reply: Reply, key: Key) -> Reply:
        result = reply.result
        if reply.error or key is None:
            return reply
        if isinstance(key, int):
            is_whole = size(result) == self.count
            return Reply(result[key]) if is_whole else _misshapen(result, f"{self.count} outputs were expected")
        if isinstance(result, Mapping) and key in result:
            return Reply(result[key])
        return Reply(getattr(result, key)) if hasattr(result, key) else _misshapen(result, f"it has no {key!r}")

    def entry(self, reply: Reply, point: Point) -> Reply:
        for index in self.indices:
            if reply.error or isinstance(reply.result, _Misshapen):
                break
            place, count = index.place(point)
            expected = f"{count} entries were expected, for {index.variable} from {index.first} to {index.last}"
            reply = Reply(reply.result[place]) if size(reply.result) == count else _misshapen(reply.result, expected)
        return reply


class _Misshapen(str):
    """A result that has not the outputs or entries that it should. It is shown with the reason."""

    __repr__ = str.__str__


def _misshapen(result: Any, why: str) -> Reply:
    return Reply(_Misshapen(f"{result!r}, but {why}"))


def size(result: Any) -> int | None:
    """Its length, if it is a sequence or an array."""
    is_listed = isinstance(result, Sized) and not isinstance(result, str | Mapping)
    return len(result) if is_listed and getattr(result, "shape", None) != () else None


def in_order(term: Term) -> list[str]:
    """Its inputs, as they first appear when it is read."""
    names = set(Inputs(term).names)

    def read(t: Term) -> list[str]:
        own = [t.data.name] if t.op in ("var", "entry") else []
        return own + [name for a in t.args for name in read(a)]

    return [name for name in dict.fromkeys(read(term)) if name in names]


def _one(op: str, ends: list[Term]) -> Term:
    plain = [end.argument if end.op in ("floor", "ceiling") and plainly_integer(end.argument) else end for end in ends]
    return make(op, *plain) if len(plain) > 1 else plain[0]
