"""Plain functions of a formula's inputs.

The mpmath one is the certified evaluator, since no working precision is enough for every input, and two precisions
can agree on a wrong value. The NumPy one goes through SymPy's `lambdify`, where NumPy has all that the formula needs.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from derivations.kernel.terms import RELATIONS, UNARY, Term, substitute, subterms, var
from derivations.numeric.evaluation import bits_for, enclose, to_mpf
from derivations.numeric.inputs import Inputs

_IN_NUMPY = {
    *("num", "var", "pi", "add", "mul", "div", "pow", "max", "min", "tan", "asin", "acos", "atan", "atanh"),
    *("if", "and", "or", "not", *RELATIONS),
    *UNARY,
} - {"factorial"}


def mpmath_function(term: Term, inputs: Inputs, digits: int) -> Callable[..., Any]:
    bits_for(digits)  # which refuses a bad number of them now, and not at the first call
    needed = Inputs(term).names

    def function(values: Mapping[Any, Any] | None = None, /, **more: Any) -> Any:
        return to_mpf(enclose(term, inputs.point({**(values or {}), **more}, needed), digits), digits)

    return function


def numpy_function(term: Term, inputs: Inputs) -> Callable[..., Any]:
    import numpy

    needed = Inputs(term)
    compiled = _compiled(term, needed) if all(t.op in _IN_NUMPY for t in subterms(term)) else None
    scalar = mpmath_function(term, inputs, 17)

    def function(values: Mapping[Any, Any] | None = None, /, **more: Any) -> Any:
        named = inputs.named({**(values or {}), **more}, needed.names)
        arrays = {name: numpy.asarray(x, dtype=float) for name, x in named.items() if name in inputs.variables}
        result = numpy.zeros(numpy.broadcast_shapes(*(array.shape for array in arrays.values())))
        if compiled:
            return result + compiled(*(arrays[name] for name in needed.variables))
        for at in numpy.ndindex(result.shape):
            result[at] = scalar(named | {name: numpy.broadcast_to(x, result.shape)[at] for name, x in arrays.items()})
        return result[()]

    return function


def _compiled(term: Term, inputs: Inputs) -> Any:
    import sympy
    from sympy.printing.numpy import NumPyPrinter

    from derivations.readers.sympy_writer import to_sympy

    class Printer(NumPyPrinter):  # type: ignore[misc]
        def _print_Integer(self, number: Any) -> str:
            return f"{number.p}.0"  # NumPy has no logarithm of a long integer

    # The names are replaced, since `lambdify` writes them into source code.
    safe = {v: var(f"v{k}", v.sort) for k, v in enumerate(inputs.variables.values())}
    printer = Printer({"fully_qualified_modules": False, "inline": True, "allow_unknown_functions": True})
    arguments = list(map(to_sympy, safe.values()))
    return sympy.lambdify(arguments, to_sympy(substitute(term, safe)), ["numpy"], printer, docstring_limit=0)
