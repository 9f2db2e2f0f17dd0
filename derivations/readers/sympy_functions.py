"""The SymPy class of each operator, and the functions of SymPy that are made of operators."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import sympy
from sympy.codegen import cfunctions

from derivations.kernel.operators import OPERATORS, Operator
from derivations.kernel.terms import Term, make


def _class_of(row: Operator) -> Any:
    if row.sympy:
        return getattr(sympy, row.sympy, None) or getattr(cfunctions, row.sympy)
    # SymPy has none, so this one only holds its arguments.
    return type(row.text[0], (sympy.Function,), {"nargs": len(row.takes or ()), "__module__": __name__})


CLASSES = {op: _class_of(row) for op, row in OPERATORS.items() if row.text}


def __getattr__(name: str) -> Any:
    """Each class by its name in formula text, which is also where `pickle` looks for it."""
    for op, kind in CLASSES.items():
        if OPERATORS[op].text[0] == name:
            return kind
    raise AttributeError(f"there is no function {name!r}")


def _regularised_beta(a: Term, b: Term, low: Term, high: Term) -> Term:
    whole = make("betainc", a, b, high)
    return whole if low.op == "num" and low.data == 0 else whole - make("betainc", a, b, low)


COMPOSED: dict[type, Callable[..., Term]] = {
    sympy.lowergamma: lambda a, x: make("gamma", a) * make("gammainc", a, x),
    sympy.uppergamma: lambda a, x: make("gamma", a) * make("gammaincc", a, x),
    sympy.betainc_regularized: _regularised_beta,
    sympy.betainc: lambda a, b, low, high: make("beta", a, b) * _regularised_beta(a, b, low, high),
    sympy.erfcinv: lambda y: make("erfinv", 1 - y),
    sympy.cot: lambda x: make("cos", x) / make("sin", x),  # which SymPy makes of tan(pi/2 - x)
}
