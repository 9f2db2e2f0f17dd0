"""Vectors and matrices for lemmas, beside SymPy's own `MatrixSymbol`, `Trace` and `Determinant`."""

from __future__ import annotations

from typing import Any

import sympy
from sympy import Abs, Eq, MatrixSymbol
from sympy.core.symbol import Str

from derivations.errors import InputError
from derivations.kernel.arrays.forms import GRADIENT
from derivations.readers.sympy_arrays import Family, dimensions
from derivations.readers.sympy_vocabulary import Applied, ForAll, Measure, Name, Order, expression


def Vector(name: str, size: Any, random: bool = False) -> Any:
    """A column of that many real numbers."""
    return Vectors(name, size, random)() if random else MatrixSymbol(name, *dimensions(size, 1))


def Vectors(name: str, size: Any, random: bool = False) -> Family:
    """A sequence of them `x[t]`, or a function `g(x)` whose values they are."""
    return Family(name, size, 1, random)


def Matrices(name: str, rows: Any, columns: Any, random: bool = False) -> Family:
    """Written as `Vectors` is."""
    return Family(name, rows, columns, random)


def measure(op: str, *args: Any) -> Any:
    if not isinstance(args[0], sympy.MatrixExpr):
        raise InputError(
            f"expected a vector or a matrix, not {args[0]}; or give a range of coordinates, as over=(i, 1, d)"
        )
    return Measure(Str(op), *args)


def OperatorNorm(matrix: Any) -> Any:
    """The most by which it stretches a vector."""
    return measure("operator_norm", matrix)


def AnyNorm(vector: Any) -> Any:
    """One norm, of which nothing is known but that it is one."""
    return measure("any_norm", vector, 0)


def DualNorm(vector: Any) -> Any:
    """That of `AnyNorm`."""
    return measure("dual_norm", vector, 0)


def LargestEigenvalue(matrix: Any) -> Any:
    """Defined if the matrix is symmetric."""
    return measure("largest_eigenvalue", matrix)


def SmallestEigenvalue(matrix: Any) -> Any:
    """Defined if the matrix is symmetric."""
    return measure("smallest_eigenvalue", matrix)


def Symmetric(matrix: Any) -> Any:
    return Eq(sympy.Transpose(matrix), matrix, evaluate=False)


def Invertible(matrix: Any) -> Any:
    return sympy.Ne(sympy.Determinant(matrix), 0, evaluate=False)


def Orthogonal(matrix: Any) -> Any:
    """Its columns are orthonormal; and so are its rows, if it is square."""
    columns = Eq(matrix.T * matrix, sympy.Identity(matrix.cols))
    return columns & Eq(matrix * matrix.T, sympy.Identity(matrix.rows)) if matrix.rows == matrix.cols else columns


def Loewner(smaller: Any, larger: Any) -> Any:
    """The second less the first is positive semidefinite."""
    return Order(Str("loewner"), smaller, larger)


def PositiveSemidefinite(matrix: Any) -> Any:
    """It is symmetric too."""
    return Loewner(sympy.ZeroMatrix(*matrix.shape), matrix)


def PositiveDefinite(matrix: Any) -> Any:
    """It is symmetric too."""
    return Order(Str("strict_loewner"), sympy.ZeroMatrix(*matrix.shape), matrix)


def Stochastic(matrix: Any) -> Any:
    """No entry is negative, and each row sums to 1."""
    rows = Eq(matrix * sympy.OneMatrix(matrix.cols, 1), sympy.OneMatrix(matrix.rows, 1))
    return Order(Str("entries_le"), sympy.ZeroMatrix(*matrix.shape), matrix) & rows


def RealFunction(name: str) -> Name:
    """Any function `f(x)` or `f(t, x)` with real values, whose arguments may be vectors."""
    return Name(name)


def Gradient(value: Any) -> Any:
    """`Gradient(f(x))` is ∇f at x, the last argument. Only the properties that are assumed of f say what it is."""
    if not isinstance(value, Applied) or not isinstance(value.args[-1], sympy.MatrixExpr):
        raise InputError(f"a gradient is taken of f(x), where f is a RealFunction and x a vector; not of {value}")
    name, *args = value.args
    return Family(GRADIENT + name.name, args[-1].rows, args[-1].cols, name.random)(*args)


def _moved(value: Any, x: Any) -> tuple[Any, Any]:
    """Another vector, and the value there."""
    if not isinstance(x, MatrixSymbol):
        raise InputError(f"a property is stated of f(x) at a Vector x that stands for every one, not at {x}")
    y = MatrixSymbol(f"{x.name}'", *x.shape)
    return y, expression(value).xreplace({x: y})


def _above_tangent(value: Any, relation: Any) -> Any:
    """For all x and y, a relation between f(y), its tangent at x, and the square of their distance."""
    slope, x = Gradient(value), value.args[-1]
    y, there = _moved(value, x)
    return ForAll([x, y], relation(there, value + measure("inner", slope, y - x), measure("norm", y - x) ** 2))


def Convex(value: Any) -> Any:
    """`Convex(f(x))`: f lies above its tangents. Where f has a kink, `Gradient` is any one subgradient."""
    return _above_tangent(value, lambda there, tangent, square: there >= tangent)


def StronglyConvex(value: Any, mu: Any) -> Any:
    """It lies above each tangent by `mu/2` times the square of the distance."""
    return _above_tangent(value, lambda there, tangent, square: there >= tangent + mu * square / 2)


def Smooth(value: Any, L: Any) -> Any:
    """It lies within `L/2` times the square of the distance of each tangent, which is to say that ∇f is L-Lipschitz."""
    above = _above_tangent(value, lambda there, tangent, square: there <= tangent + L * square / 2)
    return above & _above_tangent(value, lambda there, tangent, square: there >= tangent - L * square / 2)


def Lipschitz(value: Any, G: Any) -> Any:
    """Of `f(x)`, or of a vector such as `g(x)` or `Gradient(f(x))`."""
    y, there = _moved(value, x := value.args[-1])
    change = measure("norm", there - value) if isinstance(value, sympy.MatrixExpr) else Abs(there - value)
    return ForAll([x, y], change <= G * measure("norm", y - x))


def ConvexSet(member: Any) -> Any:
    """`ConvexSet(K(x))`, where K is a `Predicate`."""
    (y, other), x, share = _moved(member, member.args[-1]), member.args[-1], sympy.Symbol("theta'")
    between = member.xreplace({x: x + share * (y - x)})
    return ForAll([x, y, share], between, where=[member, other, share >= 0, share <= 1])


def Projection(nearest: Any, point: Any, member: Any) -> Any:
    """`Projection(p, y, K(x))`: p is in K, and no member of K is nearer to y."""
    z, other = _moved(member, member.args[-1])
    is_nearest = ForAll(z, measure("norm", point - nearest) <= measure("norm", point - z), where=other)
    return member.xreplace({member.args[-1]: nearest}) & is_nearest
