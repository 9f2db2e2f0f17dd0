"""Shorthands to build arrays, and the domain of each operation on them."""

from __future__ import annotations

from collections.abc import Callable

from derivations.kernel.sorts import SINGLE, matrix
from derivations.kernel.terms import (
    BINDERS,
    CALCULUS,
    INFINITY,
    TRUE,
    ZERO,
    Operand,
    Term,
    all_of,
    any_of,
    eq,
    fresh,
    is_array,
    is_integer,
    make,
    mentions,
    ne,
    var,
)

NORMS = ("norm", "p_norm", "max_norm", "operator_norm", "any_norm", "dual_norm", "induced_norm")
GRADIENT = "∇"  # before the name of a function. It means nothing to the kernel
PROBE = "□"  # the name of the variable of an `entrywise`


def rows(array: Term) -> str:
    return array.sort.parts[0]


def columns(array: Term) -> str:
    return array.sort.parts[1]


def is_square(array: Term) -> bool:
    return rows(array) == columns(array)


def is_column(array: Term) -> bool:
    return columns(array) == SINGLE


def identity(dimension: str) -> Term:
    return Term("identity", (), str(dimension))


def size(dimension: str) -> Term:
    return make("dimension", identity(dimension))


def zeros(like: Term) -> Term:
    return make("zeros", identity(rows(like)), identity(columns(like)))


def ones(dimension: str) -> Term:
    return make("ones", identity(dimension))


def basis(dimension: str, index: Operand) -> Term:
    """Indices start at 1."""
    return make("basis", identity(dimension), index)


def transpose(array: Term) -> Term:
    return make("transpose", array)


def inverse(array: Term) -> Term:
    return make("inverse", array)


def det(array: Term) -> Term:
    return make("det", array)


def inner(left: Term, right: Term) -> Term:
    return make("inner", left, right)


def norm(array: Term) -> Term:
    return make("norm", array)


def symmetric(array: Term) -> Term:
    return eq(transpose(array), array)


def semidefinite(array: Term) -> Term:
    return make("loewner", zeros(array), array)


def definite(array: Term) -> Term:
    return make("strict_loewner", zeros(array), array)


def entry_of(array: Term, row: Operand, column: Operand | None = None) -> Term:
    picked = array if column is None else array * basis(columns(array), column)
    return inner(basis(rows(array), row), picked)


def probe(like: Term, *avoid: Term) -> Term:
    """A new variable of the same shape."""
    return fresh(var(PROBE, like.sort), like, *avoid)


def column_for(dimension: str, *avoid: Term) -> Term:
    return fresh(var("v", matrix(dimension)), *avoid)


def entrywise(operation: Callable[..., Term], *arrays: Term, avoiding: tuple[Term, ...] = ()) -> Term:
    """An operation on numbers, such as a sum or an expectation, done to each entry. It must not mention a probe."""
    t = probe(*arrays, *avoiding)
    return make("entrywise", t, operation(*(inner(array, t) for array in arrays)))


def is_linear(term: Term, t: Term, wherever_defined: bool = False) -> bool:
    """Whether its form makes it linear in the array t. A series or a mean is so only where it exists."""

    def linear(part: Term) -> bool:
        moving = [k for k, arg in enumerate(part.args) if mentions(arg, t)]
        if not moving or (part.op in BINDERS and part.variable is t):
            return part is t or part is ZERO
        if part.op in ("add", "plus", "if"):
            return not (part.op == "if" and 0 in moving) and all(map(linear, part.args[part.op == "if" :]))
        if part.op in BINDERS:
            is_finite = part.op == "sum" and part.high is not INFINITY
            is_additive = is_finite or (wherever_defined and part.op in ("sum", "expect", "conditional", *CALCULUS))
            return is_additive and moving == [1] and linear(part.body)
        is_product = part.op in ("mul", "scaled", "times", "inner", "trace", "transpose")
        return len(moving) == 1 and (is_product or (part.op, *moving) == ("div", 0)) and linear(part.args[moving[0]])

    return is_array(t) and linear(term)


def _power_domain(base: Term, exponent: Term) -> Term:
    whole, is_invertible = is_integer(exponent), ne(det(base), 0)
    if exponent.op == "num" and exponent.data.q == 1:
        return TRUE if exponent.data >= 0 else is_invertible
    if exponent.op == "num":
        return semidefinite(base) if exponent.data > 0 else definite(base)
    return all_of(TRUE if whole is TRUE else any_of(whole, semidefinite(base)), any_of(exponent >= 0, is_invertible))


DOMAINS: dict[str, Callable[..., Term]] = {
    "inverse": lambda a: ne(det(a), 0),
    "matrix_power": _power_domain,
    "basis": lambda whole, i: all_of(is_integer(i), i >= 1, i <= make("dimension", whole)),
    "p_norm": lambda a, p: TRUE if p.op == "num" and p.data >= 1 else p >= 1,
    "weighted_norm": lambda x, weight: semidefinite(weight),
    "largest_eigenvalue": symmetric,
    "smallest_eigenvalue": symmetric,
}
