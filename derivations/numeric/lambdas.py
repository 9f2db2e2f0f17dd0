"""Plain mpmath and NumPy functions, through SymPy's `lambdify`. They are not certified.

All names are replaced first, since `lambdify` writes them into source code. A series, an integral or an implicit
quantity is left to the certified evaluator: mpmath's `nsum` and `findroot` are silently wrong on ordinary input.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import mpmath
import sympy
from sympy.printing.numpy import NumPyPrinter
from sympy.printing.pycode import MpmathPrinter

from derivations.errors import InputError
from derivations.kernel.operators import OPERATORS
from derivations.kernel.precision import precision
from derivations.kernel.terms import CALCULUS, INFINITY, UNARY, Symbol, Term, call, ordered, rebuilt, subterms, var
from derivations.numeric.evaluation import MOST_DIGITS, bits_for, enclose, to_mpf
from derivations.numeric.inputs import Inputs, Point, exact
from derivations.readers.sympy_writer import to_sympy

_SEQUENCES = var("sequences")
_NOT_ELEMENTWISE = ("sum", "product", "entry", "factorial", "binomial")
# mpmath and NumPy know these by SymPy's names. Any other function is left to the evaluator.
_PRINTED = {*UNARY, "binomial", "max", "min", "tan", "asin", "acos", "atan", "atanh"}
_EVALUATED = ("sup", "inf", *CALCULUS, *(op for op, row in OPERATORS.items() if row.text and op not in _PRINTED))


class _Mpmath(MpmathPrinter):  # type: ignore[misc]
    """Every number is an mpf, so that no `2/n` runs in floats."""

    def _print_Integer(self, number: Any) -> str:
        return f"mpf({number.p:#x})"

    _print_Zero = _print_Integer

    def _print_Sum(self, fold: Any) -> str:
        ranges = (f"for {i} in indices({self._print(a)}, {self._print(b)})" for i, a, b in reversed(fold.limits))
        name = "fsum" if isinstance(fold, sympy.Sum) else "fprod"
        return f"{name}(({self._print(fold.function)}) {' '.join(ranges)})"

    _print_Product = _print_Sum

    def _print_binomial(self, term: Any) -> str:
        return f"binomial({', '.join(map(self._print, term.args))})"  # SymPy's gamma functions have a pole at k > n


class _NumPy(NumPyPrinter):  # type: ignore[misc]
    def _print_Integer(self, number: Any) -> str:
        return f"{number.p}.0"  # NumPy has no logarithm of a long integer


class _Source:
    """A term under safe names, with calls in the place of entries and of what only the evaluator can do."""

    def __init__(self, term: Term) -> None:
        self.inputs = Inputs(term)
        self.parts: list[Term] = []
        self._names: dict[Term, Term] = {}
        self.arguments = [to_sympy(self._safe(v)) for v in self.inputs.variables.values()]
        self.expr = to_sympy(self._safe(term))

    def _safe(self, term: Term) -> Term:
        if term.op == "var":
            return self._names.setdefault(term, var(f"v{len(self._names)}", term.sort))
        if term.op == "entry" or term.op in _EVALUATED or INFINITY in term.args:
            self.parts.append(term)
            place, needs = len(self.parts) - 1, term.args if term.op == "entry" else ordered(term.free)
            return call(Symbol("part"), _SEQUENCES, place, *map(self._safe, needs))
        return rebuilt(term, map(self._safe, term.args))

    def compile(self, arguments: list[Any], modules: list[Any], printer: type) -> Any:
        settings = {"fully_qualified_modules": False, "inline": True, "allow_unknown_functions": True}
        return sympy.lambdify(arguments, self.expr, modules, printer(settings), docstring_limit=0)


def mpmath_function(term: Term, inputs: Inputs, digits: int) -> Callable[..., Any]:
    bits = bits_for(digits)
    source = _Source(term)

    def part(sequences: Mapping[str, Mapping[int, Term]], place: Any, *values: Any) -> Any:
        wanted = source.parts[int(place)]
        variables = [var("index")] if wanted.op == "entry" else ordered(wanted.free)
        point = Point({v: exact(x, v.data.name) for v, x in zip(variables, values, strict=True)}, sequences)
        if wanted.op == "entry":
            return to_mpf(enclose(rebuilt(wanted, variables), point, mpmath.mp.dps), mpmath.mp.dps)
        return to_mpf(enclose(wanted, point, digits + 5), digits + 5)

    def snapped(rounding: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """Drops the last bits first, so that log(8)/log(2) is 3."""
        return lambda x: rounding(mpmath.mpf(x, dps=mpmath.mp.dps - 10))

    extras = {"part": part, "indices": _indices, "floor": snapped(mpmath.floor), "ceil": snapped(mpmath.ceil)}
    compiled = source.compile([*source.arguments, to_sympy(_SEQUENCES)], [extras, "mpmath"], _Mpmath)

    def function(values: Mapping[Any, Any] | None = None, /, **more: Any) -> Any:
        point = inputs.point({**(values or {}), **more}, source.inputs.names)
        numbers = [point.numbers[v] for v in source.inputs.variables.values()]
        working = min(2 * (digits + max(map(_decades, numbers), default=0)) + 20, MOST_DIGITS)
        with precision(), mpmath.workdps(working):  # mpmath's precision is one for all threads, too
            value = compiled(*(_as_mpf(x, working) for x in numbers), point.sequences)
        if not isinstance(value, mpmath.mpf) and not hasattr(value, "_mpf_"):
            raise InputError(f"{term} is undefined at this input")
        return mpmath.mpf(value, prec=bits)

    return function


def _as_mpf(number: Term, digits: int) -> Any:
    return to_mpf(enclose(number, Point({}, {}), digits), digits)


def _decades(number: Term) -> int:
    """How far it is from 1, in powers of ten. Twice as many digits cancel in exp(x) - 1 - x."""
    value = _as_mpf(number, 1)
    return abs(int(mpmath.mag(value))) // 3 if value else 0


def _indices(low: Any, high: Any) -> Any:
    return map(mpmath.mpf, range(int(mpmath.nint(low)), int(mpmath.nint(high)) + 1))


def numpy_function(term: Term, inputs: Inputs) -> Callable[..., Any]:
    import numpy

    source = _Source(term)
    names = list(source.inputs.variables)
    is_elementwise = not any(t.op in _NOT_ELEMENTWISE + _EVALUATED for t in subterms(term))
    compiled = source.compile(source.arguments, ["numpy"], _NumPy) if is_elementwise else None
    scalar = None if is_elementwise else mpmath_function(term, inputs, 17)

    def function(values: Mapping[Any, Any] | None = None, /, **more: Any) -> Any:
        named = inputs.named({**(values or {}), **more}, source.inputs.names)
        arrays = {name: numpy.asarray(x, dtype=float) for name, x in named.items() if name in inputs.variables}
        result = numpy.zeros(numpy.broadcast_shapes(*(array.shape for array in arrays.values())))
        if compiled:
            return result + compiled(*(arrays[name] for name in names))
        assert scalar
        for at in numpy.ndindex(result.shape):
            result[at] = scalar(named | {name: numpy.broadcast_to(x, result.shape)[at] for name, x in arrays.items()})
        return result[()]

    return function
