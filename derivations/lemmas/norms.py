"""Norms and inner products. A vector may also be written as its coordinate at an index that runs `over` `(i, 1, d)`.

The facts on coordinates are lemmas like any other: an audit that uses one checks it.
"""

from __future__ import annotations

from typing import Any

from sympy import Abs, IndexedBase, Sum, Tuple, oo, sqrt, symbols

from derivations.errors import InputError
from derivations.lemmas.arrays import measure
from derivations.lemmas.hints import rule
from derivations.lemmas.proofs import Lemma
from derivations.lemmas.statements import Use
from derivations.readers.sympy_vocabulary import ForAll

Range = tuple[Any, Any, Any]


def Inner(u: Any, v: Any, over: Range | None = None) -> Any:
    """Of two vectors, or of two matrices entry by entry."""
    return measure("inner", u, v) if over is None else Sum(u * v, over)


def Norm(u: Any, over: Range | None = None, *, p: Any = 2, weight: Any = None) -> Any:
    """Euclid's, or Frobenius's of a matrix. With `p` it is the ℓp norm, and with a `weight` A the root of uᵀAu."""
    if over is not None and not isinstance(over, tuple | list | Tuple):
        raise InputError(f"{over} is no range of coordinates; write Norm(u, p=…) or Norm(u, weight=…)")
    if (over is not None) + (p != 2) + (weight is not None) > 1:
        raise InputError("a norm takes only one of over, p and weight")
    if over is not None:
        return sqrt(Sum(u**2, over))
    if weight is not None:
        return measure("weighted_norm", u, weight)
    return measure("norm", u) if p == 2 else measure("max_norm", u) if p is oo else measure("p_norm", u, p)


i, j, first, last, top, bottom = symbols("i j first last top bottom", integer=True)
u, v, A = IndexedBase("u"), IndexedBase("v"), IndexedBase("A")
R, C = symbols("R C")
_columns, _rows = (j, first, last), (i, top, bottom)
_u, _v, _image = Norm(u[j], _columns), Norm(v[j], _columns), Sum(A[i, j] * v[j], _columns)

_cauchy_schwarz = Lemma("cauchy-schwarz", shows=Abs(Inner(u[j], v[j], _columns)) <= _u * _v)
_cauchy_schwarz.step(Inner(u[j], v[j], _columns) ** 2 <= Sum(u[j] ** 2, _columns) * Sum(v[j] ** 2, _columns))

_triangle = Lemma("triangle-inequality", shows=Norm(u[j] + v[j], _columns) <= _u + _v)
_triangle.step(Sum((u[j] + v[j]) ** 2, _columns) <= (_u + _v) ** 2, by=_cauchy_schwarz)

_frobenius = Lemma("frobenius-bound", shows=Norm(_image, _rows) <= sqrt(Sum(A[i, j] ** 2, _columns, _rows)) * _v)
_row = _frobenius.step(
    _image**2 <= Sum(A[i, j] ** 2, _columns) * Sum(v[j] ** 2, _columns), by=_cauchy_schwarz({u[j]: A[i, j]})
)
_frobenius.step(Sum(_image**2, _rows) <= Sum(A[i, j] ** 2, _columns, _rows) * Sum(v[j] ** 2, _columns), by=_row)

_schur = Lemma(
    "schur-test",
    given=[
        R >= 0,
        C >= 0,
        ForAll(_rows, ForAll(_columns, A[i, j] >= 0)),
        ForAll(_rows, Sum(A[i, j], _columns) <= R),
        ForAll(_columns, Sum(A[i, j], _rows) <= C),
    ],
    shows=Norm(_image, _rows) <= sqrt(R * C) * _v,
)
_weighted = Sum(A[i, j] * v[j] ** 2, _columns)
_each_row = (
    _schur.chain(_image**2, given=[i >= top, i <= bottom])
    .le(Sum(A[i, j], _columns) * _weighted, by=_cauchy_schwarz({u[j]: sqrt(A[i, j]), v[j]: sqrt(A[i, j]) * v[j]}))
    .le(R * _weighted)
)
(
    _schur.chain(Sum(_image**2, _rows))
    .le(R * Sum(_weighted, _rows), by=_each_row)
    .eq(
        R * Sum(v[j] ** 2 * Sum(A[i, j], _rows), _columns),
        by=rule("sum_swap", Sum(_weighted, _rows), first, last, top, bottom, j),
    )
    .le(R * C * Sum(v[j] ** 2, _columns))
)


def _for_vectors(lemma: Lemma, one: Any, other: Any, over: Range) -> Use:
    return lemma({u[over[0]]: one, v[over[0]]: other}, first=over[1], last=over[2])


def cauchy_schwarz(one: Any, other: Any, over: Range) -> Use:
    """`Abs(Inner(one, other, over)) <= Norm(one, over) * Norm(other, over)`."""
    return _for_vectors(_cauchy_schwarz, one, other, over)


def triangle(one: Any, other: Any, over: Range) -> Use:
    """`Norm(one + other, over) <= Norm(one, over) + Norm(other, over)`."""
    return _for_vectors(_triangle, one, other, over)


def operator_norm(entry: Any, vector: Any, rows: Range, columns: Range, sums: tuple[Any, Any] | None = None) -> Use:
    """A matrix stretches a vector by at most its Frobenius norm.

    If it has no negative entry, and `sums` bound those of each row and of each column, by at most their geometric mean.
    """
    values = {A[rows[0], columns[0]]: entry, v[columns[0]]: vector}
    limits = {"top": rows[1], "bottom": rows[2], "first": columns[1], "last": columns[2]}
    return _frobenius(values, **limits) if sums is None else _schur(values, R=sums[0], C=sums[1], **limits)
