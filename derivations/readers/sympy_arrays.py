"""What SymPy's matrix expressions lack, and how they are read. These classes only hold their arguments."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any

import sympy
from sympy.core.symbol import Str
from sympy.matrices.expressions.matexpr import MatrixElement

from derivations.errors import InputError
from derivations.kernel import terms
from derivations.kernel.arrays import forms
from derivations.kernel.sorts import matrix
from derivations.kernel.terms import Term, make
from derivations.readers.sympy_vocabulary import Entrywise, Measure, Name, Order, Probe, Shaped, expression

_PLAIN = {sympy.Transpose: "transpose", sympy.Inverse: "inverse", sympy.MatPow: "matrix_power"}
_PLAIN |= {sympy.Trace: "trace", sympy.Determinant: "det"}


class ArrayOf(Shaped):
    """Its shape, a `Name` and the arguments of that."""

    def _sympystr(self, printer: Any) -> str:
        name, *args = self.args[2:]
        return str(name.name) + f"({', '.join(map(printer.doprint, args))})" * bool(args)


class Family:
    """A sequence `x[t]` or a function `g(x)` whose values are vectors, or matrices."""

    def __init__(self, name: str, rows: Any, columns: Any, random: bool) -> None:
        self.shape = dimensions(rows, columns)
        self.head = Name(name, matrix(*map(str, self.shape)), random=random)

    def __call__(self, *args: Any) -> Any:
        return ArrayOf(*self.shape, self.head, *args)

    def __getitem__(self, indices: Any) -> Any:
        return self(*indices) if isinstance(indices, tuple) else self(indices)


def dimensions(*sizes: Any) -> tuple[Any, ...]:
    for size in map(expression, sizes):
        if not (size.is_Symbol and size.is_integer) and not (size.is_Integer and size > 0):
            raise InputError(f"a dimension is a positive integer, or Symbol(…, integer=True); not {size}")
    return tuple(map(expression, sizes))


def is_of_arrays(expr: Any) -> bool:
    return isinstance(
        expr,
        sympy.MatrixExpr | Measure | Order | Probe | MatrixElement | sympy.DotProduct | sympy.Trace | sympy.Determinant,
    )


def sort_of(array: Any) -> str:
    return matrix(*map(str, dimensions(*array.shape)))


def read(expr: Any, part: Callable[[Any], Term]) -> Term:
    """Of what is no unknown itself. `part` reads an argument."""
    if type(expr) in _PLAIN:
        return make(_PLAIN[type(expr)], *map(part, expr.args[: 1 if isinstance(expr, sympy.Inverse) else None]))
    match expr:
        case sympy.MatAdd():
            return reduce(
                Term.__add__,
                map(part, sorted(expr.args, key=lambda a: bool(a.as_coeff_mmul()[0].could_extract_minus_sign()))),
            )
        case sympy.MatMul():
            factor, arrays = expr.as_coeff_matrices()
            whole = reduce(Term.__mul__, map(part, arrays))
            return whole if factor == 1 else part(factor) * whole
        case sympy.Identity():
            return forms.identity(str(*dimensions(expr.rows)))
        case sympy.ZeroMatrix():
            return forms.zeros(terms.var("", sort_of(expr)))
        case sympy.OneMatrix():
            down, across = (forms.ones(str(size)) for size in dimensions(*expr.shape))
            return down if expr.cols == 1 else down * forms.transpose(across)
        case MatrixElement():  # SymPy counts from 0
            whole, row, column = part(expr.parent), part(expr.i + 1), part(expr.j + 1)
            return (
                make("trace", whole)
                if expr.parent.shape == (1, 1)
                else forms.entry_of(whole, row, None if expr.parent.cols == 1 else column)
            )
        case sympy.DotProduct():
            return forms.inner(*(part(a.T if a.rows == 1 else a) for a in expr.args))
        case Measure() | Order():
            return make(str(expr.args[0]), *map(part, expr.args[1:]))
        case Probe():
            return forms.inner(array := part(expr.args[0]), terms.var(forms.PROBE, array.sort))
        case Entrywise():
            return make("entrywise", terms.var(forms.PROBE, sort_of(expr)), part(expr.args[2]))
    raise InputError(
        f"{type(expr).__name__} is not known, in {expr}: build a matrix from MatrixSymbol, Identity and OneMatrix"
    )


def written(term: Term, args: list[Any]) -> Any:
    """An operation on arrays, given its arguments as SymPy."""
    shape = [sympy.Integer(side) if side.isdigit() else sympy.Symbol(side, integer=True) for side in term.sort.parts]
    match term.op:
        case "var":
            return sympy.MatrixSymbol(term.data.name, *shape)
        case "entry" | "call":
            return Family(term.data.name, *shape, any(a.sort == terms.OUTCOME for a in term.args))(*args)  # type: ignore[call-arg]
        case "identity":
            return sympy.Identity(shape[0])
        case "zeros" | "ones":
            return (sympy.ZeroMatrix if term.op == "zeros" else sympy.OneMatrix)(*shape)
        case "dimension":
            return args[0].rows
        case "plus" | "scaled" | "times":
            return args[0] + args[1] if term.op == "plus" else args[0] * args[1]
        case "entrywise":
            return Entrywise(*shape, args[1])
        case "inner" if term.right.op == "var" and term.right.data.name.startswith(forms.PROBE):
            return Probe(args[0])
        case "inner" if term.left.op == "basis":
            return MatrixElement(args[1], args[0].args[-1] - 1, 0)
        case "basis":
            return ArrayOf(*shape, Name("e", term.sort, opaque=True), args[1])
    kinds = {op: kind for kind, op in _PLAIN.items()}
    return (
        kinds[term.op](*args)
        if term.op in kinds
        else (Order if term.sort == terms.FORMULA else Measure)(Str(term.op), *args)
    )
