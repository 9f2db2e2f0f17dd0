"""The function under test: how it is called, and what its answer is as a number."""

from __future__ import annotations

import inspect
import math
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from flint import arb

from derivations.errors import InputError
from derivations.kernel.precision import precision
from derivations.numeric.evaluation import enclose
from derivations.numeric.inputs import Inputs, Point, exact, keyword
from derivations.testing.certified import BITS
from derivations.testing.formats import DOUBLE, Format
from derivations.testing.sampling import Values, numbers_in

Names: TypeAlias = Mapping[str, str | int]  # a parameter, by its name or its position from 0


class Answer(NamedTuple):
    """`number` may be infinite. Where there is none, `shown` says what happened instead."""

    number: arb | None
    shown: str
    error: Exception | None = None

    @property
    def is_breakdown(self) -> bool:
        """Whether it is what Python or NumPy gives on overflow, or outside a domain."""
        if self.error:
            return isinstance(self.error, ArithmeticError | ValueError)
        return self.shown.endswith(("nan", "inf", "j)"))


class Reply(NamedTuple):
    result: Any
    error: Exception | None = None

    def answer(self) -> Answer:
        if self.error:
            return Answer(None, f"raised {self.error!r}", self.error)
        result = self.result
        if hasattr(result, "item") and math.prod(getattr(result, "shape", ())) == 1:
            result = result.item()
        number = _number(result)
        is_long = number is not None and isinstance(result, int) and abs(result) > 10**40
        return Answer(number, f"returned {number.str(20, radius=False) if number and is_long else repr(result)}")


class Subject:
    """`needed` are the inputs that the function must take. It gets the others only if it has a parameter for them.

    Parameters without a name of an input, if they can only be positional, take the inputs in the order of `order`.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        inputs: Inputs,
        needed: Collection[str],
        names: Names | None,
        arrays: bool | Collection[str],
        order: Sequence[str],
        format: Format = DOUBLE,
    ) -> None:
        if not callable(function):
            raise TypeError(f"the first argument is the function to test, not {function!r}")
        self.function, self.label = function, getattr(function, "__name__", "f").replace("<lambda>", "f")
        self.key = f"{getattr(function, '__module__', '')}.{getattr(function, '__qualname__', '')}"
        listed = [arrays] if isinstance(arrays, str) else arrays
        self.arrays = inputs.names if listed is True else tuple(inputs.name(name) for name in listed or ())
        self.format, self._needed, self._order = format, needed, order
        renamed = inputs.named(names or {}, ())
        self.parameters: dict[str, str | int] = {name: renamed.get(name, keyword(name)) for name in inputs.names}
        self._renamed = set(renamed)
        self._signature = _signature(function)
        self._may_refuse_keywords = self._signature is None
        if self._signature:
            self._fit(self._signature)
        elif any(isinstance(p, int) for p in renamed.values()):
            self._place(len(self._renamed | set(order)))

    def _fit(self, signature: inspect.Signature) -> None:
        kinds = {p.kind for p in signature.parameters.values()}
        takes_any_keyword = inspect.Parameter.VAR_KEYWORD in kinds
        unnamed = [p for p in signature.parameters.values() if p.kind is p.POSITIONAL_ONLY]
        places = {p.name: place for place, p in enumerate(unnamed)}
        self.parameters = {name: places.get(str(p), p) for name, p in self.parameters.items()}
        if kinds == {inspect.Parameter.VAR_POSITIONAL}:
            self._place(len(self._renamed | set(self._order)))
        elif unnamed:
            named = {name for name, p in self.parameters.items() if p in signature.parameters}
            left = 0 if takes_any_keyword else len(set(self._needed) - named)
            if count := max(sum(p.default is p.empty for p in unnamed), left):
                self._place(min(count, len(unnamed)), named)
        if not takes_any_keyword:
            self.parameters = {
                name: p
                for name, p in self.parameters.items()
                if isinstance(p, int) or p in signature.parameters or name in self._needed
            }
        try:
            positional, keywords = self._arranged(dict.fromkeys(self.parameters))
            signature.bind(*positional, **keywords)
        except TypeError as error:
            raise self.misfit(str(error)) from None

    def _place(self, count: int, named: Collection[str] = ()) -> None:
        """Fills the first positions that are free, with the inputs that are needed if there is no room for all."""
        taken = {name: p for name, p in self.parameters.items() if isinstance(p, int)}
        free = [place for place in range(count) if place not in taken.values()]
        waiting = [name for name in self._order if name not in taken and name not in named]
        chosen = sorted(waiting, key=lambda name: name not in self._needed)[: len(free)]
        taken |= dict(zip((name for name in waiting if name in chosen), free, strict=False))
        self.parameters = {
            n: taken.get(n, p) for n, p in self.parameters.items() if n in {*taken, *named, *self._needed}
        }
        self._may_refuse_keywords = False

    def misfit(self, why: str) -> TypeError:
        return TypeError(
            f"cannot call {self.label}{self._signature or ''} with the inputs {', '.join(self.parameters)} ({why}). "
            "Give names={input: parameter}, or wrap it in a lambda"
        )

    def _arranged(self, arguments: Mapping[str, Any]) -> tuple[list[Any], dict[str, Any]]:
        by_place = {p: arguments[name] for name, p in self.parameters.items() if isinstance(p, int)}
        if sorted(by_place) != list(range(sum(isinstance(p, int) for p in self.parameters.values()))):
            raise TypeError("the positions must be 0, 1, 2 and so on, each once")
        keywords = {p: arguments[name] for name, p in self.parameters.items() if isinstance(p, str)}
        return [by_place[place] for place in range(len(by_place))], keywords

    def call_text(self, values: Values) -> str:
        positional, keywords = self._arranged({name: self._shown(name, values[name]) for name in self.parameters})
        parts = (f"{p}={x}" if p.isidentifier() else f"**{{{p!r}: {x}}}" for p, x in keywords.items())
        return f"{self.label}({', '.join([*positional, *parts])})"

    def call(self, values: Values) -> Reply:
        positional, keywords = self._arranged({name: self._argument(name, values[name]) for name in self.parameters})
        try:
            with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # NumPy's, on overflow
                return Reply(self.function(*positional, **keywords))
        except Exception as error:
            if not (self._may_refuse_keywords and isinstance(error, TypeError)):
                return Reply(None, error)
        self._place(len(self._needed or self._order))
        return self.call(values)

    def answer(self, values: Values) -> Answer:
        return self.call(values).answer()

    def _dtype(self, value: Any) -> str | None:
        while isinstance(value, list) and value:
            value = value[0]
        return None if self.format.is_double or isinstance(value, int) else self.format.name

    def _argument(self, name: str, value: Any) -> Any:
        dtype = self._dtype(value)
        if name not in self.arrays and not dtype:
            return list(value) if isinstance(value, list) else value  # a copy, which the function may change
        import numpy

        array = numpy.array(value, dtype, ndmin=1)
        return array if name in self.arrays or isinstance(value, list) else array[0]

    def _shown(self, name: str, value: Any) -> str:
        if dtype := self._dtype(value):
            return f"numpy.{dtype}({numbers_in(value) if name in self.arrays else value})"
        return f"numpy.array({numbers_in(value)})" if name in self.arrays else repr(value)


def _signature(function: Callable[..., Any]) -> inspect.Signature | None:
    if isinstance(count := getattr(function, "nin", None), int):  # a ufunc
        names = ["x"] if count == 1 else [f"x{k + 1}" for k in range(count)]
        return inspect.Signature([inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY) for name in names])
    try:
        return inspect.signature(function)
    except ValueError:  # compiled code may have none
        return None


def _number(result: Any) -> arb | None:
    if isinstance(result, float):
        return None if math.isnan(result) else arb(result)
    if isinstance(result, arb):  # as a model gives
        return result.mid() if result.is_finite() else None
    if isinstance(result, bool | str):
        return None
    try:
        value = enclose(exact(result, "the result"), Point({}, {}), 60)
    except InputError:
        return None
    with precision(BITS):
        return arb(value)
