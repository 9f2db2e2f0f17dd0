"""A term with each array written out by its entries, at given sizes. Where the term is defined, the value is the same.

An unknown array becomes one real unknown for each entry, and a norm of which nothing is known becomes Euclid's.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, reduce
from itertools import combinations, product
from typing import TypeAlias

from derivations.kernel.arrays.forms import columns, is_linear, rows
from derivations.kernel.arrays.words import HIGHEST_WRITTEN_POWER
from derivations.kernel.numbers import OutOfReachError
from derivations.kernel.sorts import REAL, SINGLE
from derivations.kernel.terms import (
    ARRAY_SIGNATURES,
    BINDERS,
    ONE,
    TRUE,
    ZERO,
    Symbol,
    Term,
    add,
    all_of,
    eq,
    is_array,
    make,
    mul,
    negation,
    num,
    rebuilt,
    sqrt,
    substitute,
)

Grid: TypeAlias = list[list[Term]]
LARGEST_SIZE = 4


class Coordinates:
    """`sizes` has the size of each dimension, and one that it lacks has the size `usual`."""

    def __init__(self, sizes: Mapping[str, int], usual: int = 1) -> None:
        if not all(type(size) is int and 1 <= size <= LARGEST_SIZE for size in (*sizes.values(), usual)):
            raise OutOfReachError("no small size")
        self.sizes, self.usual = {**sizes, SINGLE: 1}, usual
        self._terms: dict[Term, Term] = {}
        self._grids: dict[Term, Grid] = {}

    def __call__(self, term: Term) -> Term:
        """Of a number or a formula."""
        if term.has_array and term not in self._terms:
            self._terms[term] = self._term(term)
        return self._terms.get(term, term)

    def grid(self, array: Term) -> Grid:
        if array not in self._grids:
            self._grids[array] = self._grid(array)
        return self._grids[array]

    def parts(self, term: Term) -> list[Term]:
        return [x for row in self.grid(term) for x in row] if is_array(term) else [self(term)]

    def shape(self, array: Term) -> tuple[int, int]:
        return self.sizes.get(rows(array), self.usual), self.sizes.get(columns(array), self.usual)

    def _filled(self, like: Term, entry: Callable[[int, int], Term]) -> Grid:
        height, width = self.shape(like)
        return [[entry(i, j) for j in range(width)] for i in range(height)]

    def symbols(self, array: Term) -> list[Symbol]:
        """Those for the entries of an unknown, row by row."""
        (height, width), symbol = self.shape(array), array.data._replace(sort=REAL)
        places = (f"[{i + 1}, {j + 1}]" if width > 1 else f"[{i + 1}]" for i in range(height) for j in range(width))
        return [symbol._replace(name=symbol.name + place * (height * width > 1)) for place in places]

    def _grid(self, array: Term) -> Grid:
        args = array.args
        match array.op:
            case "var" | "entry" | "call":
                symbols, inside = iter(self.symbols(array)), tuple(x for arg in args for x in self.parts(arg))
                return self._filled(array, lambda i, j: Term(array.op, inside, next(symbols)))
            case "identity" | "zeros" | "ones":
                return self._filled(array, lambda i, j: num(array.op == "ones" or (array.op == "identity" and i == j)))
            case "basis":
                return self._filled(array, lambda i, j: make("if", eq(self(args[1]), i + 1), 1, 0))
            case "entrywise":
                values = self._at_units(array)
                return self._filled(array, lambda i, j: next(values))
            case "scaled":
                return self._filled(array, lambda i, j: self(args[0]) * self.grid(args[1])[i][j])
            case "plus":
                return self._filled(array, lambda i, j: self.grid(args[0])[i][j] + self.grid(args[1])[i][j])
            case "times":
                return _product(*map(self.grid, args))
            case "transpose":
                return _transposed(self.grid(args[0]))
            case "inverse":
                a = self.grid(args[0])
                return self._filled(array, lambda i, j: _cofactor(a, j, i) / _determinant(a))
        base, exponent = self.grid(array.base), self(array.exponent)
        if len(base) == 1:
            return [[base[0][0] ** exponent]]
        if exponent.op != "num" or exponent.data.q != 1 or abs(exponent.data) > HIGHEST_WRITTEN_POWER:
            raise OutOfReachError(array)
        factor = base if exponent.data >= 0 else self.grid(make("inverse", array.base))
        return reduce(_product, [factor] * abs(int(exponent.data.p)), self._filled(array, lambda i, j: num(i == j)))

    def _term(self, term: Term) -> Term:
        op, args = term.op, term.args
        if op == "call":
            return rebuilt(term, (x for arg in args for x in self.parts(arg)))
        if op == "forall" and _says_that_a_mean_exists(term):
            return all_of(*self._at_units(term))
        if op in ("forall", "exists", "sup", "inf"):
            *outer, last = self.parts(term.variable)
            inside = make(op, last, *map(self, args[1:]))
            return reduce(lambda body, v: make(op, v, body, *[TRUE] * (BINDERS[op] - 2)), reversed(outer), inside)
        if op in ("known", "independent") and is_array(term.body):
            if op == "independent" and self.shape(term.body) != (1, 1):
                raise OutOfReachError(term)
            return all_of(*(make(op, args[0], x, self(args[2])) for x in self.parts(term.body)))
        if op == "generated" and is_array(term.body):
            return reduce(lambda a, b: make("join", a, b), (make(op, args[0], x) for x in self.parts(term.body)))
        if op in ("==", "!=", "entries_le") and is_array(term.left):
            each = all_of(*(a <= b if op == "entries_le" else eq(a, b) for a, b in self._pairs(*args)))
            return negation(each) if op == "!=" else each
        if op in ("loewner", "strict_loewner"):
            return _is_semidefinite(self.grid(args[1] - args[0]), strictly=op != "loewner")
        return self._measure(term) if op in ARRAY_SIGNATURES else rebuilt(term, map(self, args))

    def _at_units(self, binder: Term) -> Iterator[Term]:
        """Its body at each array that has one 1, row by row."""
        own, body = self.parts(binder.variable), self(binder.body)
        return (_without_units(substitute(body, {t: num(t is chosen) for t in own})) for chosen in own)

    def _pairs(self, left: Term, right: Term) -> Iterator[tuple[Term, Term]]:
        return zip(self.parts(left), self.parts(right), strict=True)

    def _measure(self, term: Term) -> Term:
        array, *others = term.args
        a, entries = self.grid(array), self.parts(array)
        match term.op:
            case "dimension":
                return num(len(a))
            case "inner":
                return add(x * y for x, y in self._pairs(array, others[0]))
            case "trace":
                return add(row[i] for i, row in enumerate(a))
            case "det":
                return _determinant(a)
            case "largest_eigenvalue" | "smallest_eigenvalue":
                return _eigenvalue(a, 1 if term.op == "largest_eigenvalue" else -1)
            case "weighted_norm":
                return sqrt(self(make("inner", array, others[0] * array)))
            case _ if len(entries) == 1:
                return make("abs", entries[0])
            case "max_norm":
                return make("max", *(make("abs", x) for x in entries))
            case "p_norm":
                p = self(others[0])
                return (
                    add(make("abs", x) for x in entries)
                    if p is ONE
                    else add(make("abs", x) ** p for x in entries) ** (1 / p)
                )
            case "operator_norm" | "induced_norm" if min(self.shape(array)) > 1:
                wide = a if len(a) <= len(a[0]) else _transposed(a)
                return sqrt(_eigenvalue(_product(wide, _transposed(wide)), 1))
        return sqrt(add(x**2 for x in entries))


@lru_cache(maxsize=4096)
def on_a_line(term: Term) -> Term:
    """With every dimension of size 1, so that an array is a number."""
    return Coordinates({}).parts(term)[0] if term.has_array else term


def _says_that_a_mean_exists(universal: Term) -> bool:
    """That of an array, which exists if those of its entries do."""
    t, said = universal.args
    return said.op == "converges" and said.argument.op == "expect" and is_linear(said.argument.body, t)


def _without_units(term: Term) -> Term:
    """Without the factors 1 and the terms with a factor 0 that picking an entry leaves."""
    args = [*map(_without_units, term.args)]
    if term.op == "mul":
        return ZERO if ZERO in args else mul(a for a in args if a is not ONE)
    return add(a for a in args if a is not ZERO) if term.op == "add" else rebuilt(term, args)


def _transposed(a: Grid) -> Grid:
    return [list(column) for column in zip(*a, strict=True)]


def _product(a: Grid, b: Grid) -> Grid:
    return [[add(x * y for x, y in zip(row, column, strict=True)) for column in _transposed(b)] for row in a]


def _cofactor(a: Grid, i: int, j: int) -> Term:
    minor = _determinant([row[:j] + row[j + 1 :] for row in a[:i] + a[i + 1 :]])
    return -minor if (i + j) % 2 else minor


def _determinant(a: Grid) -> Term:
    return add(x * _cofactor(a, 0, j) for j, x in enumerate(a[0])) if a[1:] else a[0][0] if a else ONE


def _eigenvalue(a: Grid, sign: int) -> Term:
    """The largest or the smallest of a symmetric matrix."""
    if len(a) > 2:
        raise OutOfReachError("an eigenvalue has no short formula")
    return (a[0][0] + a[1][1] + sign * sqrt((a[0][0] - a[1][1]) ** 2 + 4 * a[0][1] ** 2)) / 2 if a[1:] else a[0][0]


def _is_semidefinite(a: Grid, strictly: bool) -> Term:
    """By Sylvester's criterion: the leading minors if strictly, and else all the principal ones."""
    places = range(len(a))
    chosen = [places[: k + 1] for k in places] if strictly else [c for k in places for c in combinations(places, k + 1)]
    minors = (_determinant([[a[i][j] for j in some] for i in some]) for some in chosen)
    mirrored = (eq(a[j][i], a[i][j]) for i, j in product(places, places) if i < j)
    return all_of(*mirrored, *(minor > 0 if strictly else minor >= 0 for minor in minors))
