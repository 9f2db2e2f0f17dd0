"""A model: values for the symbols of a statement, by name. It gives primitives only, never a computed quantity."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from flint import fmpq

from derivations.errors import InputError
from derivations.kernel.terms import FORMULA, INTEGER, OUTCOME, REAL, Symbol
from derivations.models.chains.finite import Chain, chain
from derivations.models.chains.functions import Curve, Geometric, Observed, PathTable, SumOf
from derivations.models.chains.processes import Pool, Process
from derivations.models.exact.numbers import Unlisted, describe, flat, law, listed, natural, number, vector
from derivations.models.learning.kernels import KernelFamily
from derivations.models.metrics.classes import Finite, FunctionClass

STATE, FUNCTION, LAW, KERNEL, PROCESS = "state", "function", "law", "kernel", "process"
CLASS, POOL, KERNELS, STATISTIC, CURVE = "class", "pool", "kernels", "statistic", "curve"


class Table(dict[int, Any]):
    """Values at consecutive integers. The first also holds before them, and the last after."""

    def at(self, index: int) -> Any:
        return self[index] if index in self else self[min(self) if index < min(self) else max(self)]


class Model:
    """`Model(P=[[...]], f=[-1, 1], n=300)`. The sort of a symbol says how its value is read.

    A sequence or family is a dict by index, or one value for all indices. `sizes` gives the number of points of a sort
    that is a plain set: of `state` only if no value shows it, and of any other if it differs from that.
    """

    def __init__(
        self, values: Mapping[str, Any] | None = None, /, sizes: Mapping[str, int] | None = None, **named: Any
    ) -> None:
        self.values = {**(values or {}), **named}
        self.sizes = {sort: natural(size, f"the size of {sort}", 1) for sort, size in (sizes or {}).items()}

    def __repr__(self) -> str:
        return f"Model({self.describe()})"

    def but(self, **named: Any) -> Model:
        """This model, with some values added or changed."""
        return Model({**self.values, **named}, sizes=self.sizes)

    def describe(self) -> dict[str, Any]:
        """As JSON data. Processes are numbered, since two that look alike are independent unless they are one."""
        numbers: dict[Process, int] = {}

        def shown(value: Any) -> Any:
            if isinstance(value, Mapping):
                return {str(key): shown(item) for key, item in value.items()}
            if isinstance(value, Observed):
                return {**value.describe(), "process": shown(value.process)}
            if not isinstance(value, Process):
                return describe(value)
            if value in numbers:
                return {"process": numbers[value]}
            return {"process": numbers.setdefault(value, len(numbers) + 1), **value.describe()}

        return {**shown(self.values), **({"sizes": self.sizes} if self.sizes else {})}

    def read(self, symbols: Iterable[Symbol]) -> tuple[dict[Symbol, Any], int]:
        """The values of those of the symbols that the model names, and the number of states."""
        named = sorted(s for s in set(symbols) if s.name in self.values and not s.opaque and s.sort != OUTCOME)
        values = {symbol: self._read(symbol) for symbol in named}
        sizes = {name: size for (name, sort, _), value in values.items() for size in _sizes(value, sort)}
        found = {size for symbol, value in values.items() for size in _sizes(value, symbol.sort)}
        found |= {self.sizes[STATE]} if STATE in self.sizes else set()
        if len(found) > 1:
            counts = ", ".join(f"{name} has {size}" for name, size in sizes.items())
            raise InputError(f"the model's values differ in their number of states: {counts}")
        size = found.pop() if found else 1
        return {symbol: _fitted(value, symbol, size) for symbol, value in values.items()}, size

    def _read(self, symbol: Symbol) -> Any:
        try:
            return _read(self.values[symbol.name], symbol.sort)
        except InputError as error:
            raise InputError(f"in the model's {symbol.name}: {error.message}") from None


def _read(value: Any, sort: str) -> Any:
    is_list = isinstance(value, list | tuple) or getattr(value, "shape", ()) != ()
    if is_list and (sort in (REAL, INTEGER, FORMULA) or sort not in READERS):
        value = dict(enumerate(listed(value)))
    if not isinstance(value, Mapping):
        return READERS.get(sort, _state)(value)
    if not value or not all(isinstance(k, int) for k in value) or len(value) != max(value) - min(value) + 1:
        raise InputError("a family is a dict whose keys are consecutive integers")
    return Table({index: _read(item, sort) for index, item in value.items()})


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, Table):
        for item in value.values():
            yield from leaves(item)
    else:
        yield value


def _sizes(value: Any, sort: str) -> Iterator[int]:
    for leaf in leaves(value):
        size = len(leaf) if sort in (FUNCTION, LAW) and isinstance(leaf, tuple) else getattr(leaf, "size", None)
        if size is not None:
            yield size


def _fitted(value: Any, symbol: Symbol, size: int) -> Any:
    """Finish what needs the number of states."""
    if isinstance(value, Table):
        return Table({index: _fitted(item, symbol, size) for index, item in value.items()})
    if symbol.sort == FUNCTION and not isinstance(value, tuple | Unlisted):
        return flat(value, size)
    return value


def _state(value: Any) -> Any:
    return value if isinstance(value, Process | Observed) else natural(value, "a state")


def _real(value: Any) -> Any:
    return value if isinstance(value, Observed | Curve | Geometric) else number(value)


def _function(value: Any) -> Any:
    many = isinstance(value, list | tuple | Unlisted) or getattr(value, "shape", ()) != ()
    return vector(value) if many else number(value)


def _integer(value: Any) -> Any:
    if isinstance(value, Observed):
        return value  # each of its values is checked as it is used
    count = number(value)
    if not isinstance(count, fmpq) or count.q != 1:
        raise InputError(f"{value} is not an integer")
    return count


def instance_of(*kinds: type) -> Callable[[Any], Any]:
    def check(value: Any) -> Any:
        if not isinstance(value, kinds):
            raise InputError(f"expected a {' or '.join(k.__name__ for k in kinds)}, not {type(value).__name__}")
        return value

    return check


# How a value of each sort is read. A paper may add a sort. Any other is a plain set, of the points 0, 1, 2, …
READERS: dict[str, Callable[[Any], Any]] = {
    REAL: _real,
    INTEGER: _integer,
    FORMULA: _real,  # true where it is not 0
    FUNCTION: _function,
    LAW: law,
    KERNEL: chain,
    PROCESS: instance_of(Process),
    CLASS: lambda value: value if isinstance(value, FunctionClass) else Finite(value),
    POOL: lambda value: value if isinstance(value, Pool) else Pool([value] if isinstance(value, Chain) else value),
    KERNELS: lambda value: value if isinstance(value, KernelFamily) else KernelFamily(value),
    STATISTIC: instance_of(SumOf, PathTable),
    CURVE: instance_of(Curve),
}
