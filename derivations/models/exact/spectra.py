"""Eigenvalues and quadratic forms of small matrices."""

from __future__ import annotations

from typing import Any, NamedTuple

from flint import acb_mat, fmpq_mat

from derivations.errors import InputError
from derivations.kernel.enclosures import UnknownError
from derivations.models.exact.numbers import ZERO, Matrix, Number, Vector, dot, is_exact, largest, matrix, root


class Eigenvalue(NamedTuple):
    real: Number
    modulus: Number


def eigenvalues(square: Matrix) -> list[Eigenvalue]:
    """Each eigenvalue at least once."""
    if not isinstance(square, fmpq_mat):
        try:
            return [Eigenvalue(z.real, abs(z)) for z in acb_mat(square).eig(multiple=True)]
        except ValueError:
            raise UnknownError("the eigenvalues could not be told apart") from None
    return [value for factor, _ in square.charpoly().factor()[1] for value in _roots(factor)]


def _roots(factor: Any) -> list[Eigenvalue]:
    c = factor.coeffs()
    if len(c) == 2:
        return [Eigenvalue(-c[0] / c[1], abs(c[0] / c[1]))]
    if len(c) == 3 and c[1] ** 2 < 4 * c[0] * c[2]:
        return [Eigenvalue(-c[1] / c[2] / 2, root(c[0] / c[2]))]
    return [Eigenvalue(z.real, abs(z)) for z, _ in factor.complex_roots()]


def top_eigenvalue(square: Matrix) -> Number:
    """Of a matrix that is similar to a positive semidefinite one."""
    return largest([ZERO, *(value.real for value in eigenvalues(square))])


def operator_norm(rectangle: Matrix) -> Number:
    """The largest singular value."""
    return root(top_eigenvalue(rectangle.transpose() * rectangle))


def on_differences(transition: Matrix) -> Matrix:
    """How a stochastic matrix acts on differences of laws. It has the same eigenvalues, less one eigenvalue 1."""
    *rows, last = transition.tolist()
    return matrix([a - b for a, b in zip(row[:-1], last[:-1], strict=True)] for row in rows)


def is_semidefinite(symmetric: Matrix) -> bool:
    """Whether it is certain that no eigenvalue is negative: then the characteristic polynomial alternates in sign."""
    coefficients = symmetric.charpoly().coeffs()[::-1]
    return all((-1) ** k * c >= 0 for k, c in enumerate(coefficients))


def inverse_form(gram: Matrix, f: Vector) -> Number | None:
    """fᵀK⁺f, the squared norm of f in the space that the Gram matrix K reproduces. None if f is not in that space."""
    if not (isinstance(gram, fmpq_mat) and is_exact(f)):
        return dot(f, (inverse(gram) * matrix([x] for x in f)).entries())
    reduced, rank = matrix([*row, x] for row, x in zip(gram.tolist(), f, strict=True)).rref()
    rows = reduced.tolist()[:rank]
    pivots = [row.index(1) for row in rows]
    return None if len(f) in pivots else dot([f[x] for x in pivots], [row[-1] for row in rows])


def inverse(square: Matrix) -> Matrix:
    try:
        return square.inv()
    except ZeroDivisionError:
        raise InputError("the matrix is singular, or too nearly so: its kernel does not tell all laws apart") from None
