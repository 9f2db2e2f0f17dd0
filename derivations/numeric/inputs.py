"""The inputs of a bound: their names, and the exact meaning of the values that a user gives them."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Mapping
from keyword import iskeyword
from numbers import Rational
from typing import Any, NamedTuple
from unicodedata import normalize

from flint import fmpq, fmpz

from derivations.errors import InputError, did_you_mean
from derivations.kernel import terms
from derivations.kernel.enclosures import EXACT_BITS, Evaluator
from derivations.kernel.terms import INTEGER, Term, conjuncts, num, ordered, substitute, subterms
from derivations.readers.text import Reader


class Point(NamedTuple):
    """Closed terms for the variables, and for the entries of each sequence by index."""

    numbers: Mapping[Term, Term]
    sequences: Mapping[str, Mapping[int, Term]]


class Inputs:
    """The variables and sequences of some terms."""

    def __init__(self, *formulas: Term) -> None:
        free = ordered({v for formula in formulas for v in terms.variables(formula)})
        self.variables = {v.data.name: v for v in free}
        self.first_index: dict[str, int] = {}  # where a list's first item goes: 1, unless a formula reads lower
        for name, index in (use for formula in formulas for use in _lowest_entries(formula)):
            self.first_index[name] = min(index, self.first_index.get(name, 1))
        self.names = tuple(sorted([*self.variables, *self.first_index]))
        if len(set(self.names)) < len(free) + len(self.first_index):
            names = [*(v.data.name for v in free), *self.first_index]
            raise InputError(f"two different inputs are named {max(names, key=names.count)!r}")
        self._spelled = {keyword(name): name for name in self.names} | {name: name for name in self.names}

    def name(self, spelling: str) -> str:
        if spelling not in self._spelled:
            hint = did_you_mean(spelling, self.names, f"the inputs are: {', '.join(self.names) or 'none'}")
            raise InputError(f"{spelling!r} is not an input{hint}")
        return self._spelled[spelling]

    def named(self, values: Mapping[Any, Any], needed: Iterable[str]) -> dict[str, Any]:
        """The values under the inputs' own names."""
        named = {self.name(str(spelling)): value for spelling, value in values.items()}
        if len(named) < len(values):
            raise InputError("an input is given twice, under two spellings")
        if missing := [name for name in needed if name not in named]:
            raise InputError(f"missing input{'s' * (len(missing) > 1)}: {', '.join(missing)}")
        return named

    def point(self, values: Mapping[Any, Any], needed: Iterable[str]) -> Point:
        numbers, sequences = {}, {}
        for name, value in self.named(values, needed).items():
            if name in self.variables:
                numbers[self.variables[name]] = exact(value, name)
            else:
                sequences[name] = {i: exact(x, f"{name}[{i}]") for i, x in self.entries(name, value).items()}
        return Point(numbers, sequences)

    def entries(self, name: str, value: Any) -> dict[int, Any]:
        if isinstance(value, Mapping):
            return {int(index): entry for index, entry in value.items()}
        if isinstance(value, str) or not isinstance(value, Iterable):
            raise InputError(f"{name} is a sequence: give a list, or a mapping from index to entry")
        return dict(enumerate(value, self.first_index[name]))

    def is_integer(self, name: str) -> bool:
        return name in self.variables and self.variables[name].sort == INTEGER


def keyword(name: str) -> str:
    """The name as a keyword argument: Python reads `ϵ` as `ε`, and `lambda` is written `lambda_`."""
    return normalize("NFKC", name) + "_" * iskeyword(name)


def _lowest_entries(term: Term) -> Iterator[tuple[str, int]]:
    """Each sequence that is read, with the index at the start of the sums around it, or 1 if that varies."""
    lows = {t.variable: t.low for t in subterms(term) if t.op in ("sum", "product")}
    extrema = (t for t in subterms(term) if t.op in ("sup", "inf"))
    lows |= {
        t.variable: c.left for t in extrema for c in conjuncts(t.condition) if c.op == "<=" and c.right is t.variable
    }
    for entry in (t for t in subterms(term) if t.op == "entry"):
        index = entry.index
        for _ in lows:
            index = substitute(index, lows)
        try:
            yield entry.data.name, int(Evaluator({}).integer(index, entry))
        except ArithmeticError:
            yield entry.data.name, 1


def exact(value: Any, name: str) -> Term:
    """A float stands for its binary value; a string, which may be a formula such as `1/sqrt(2)`, for itself."""
    if isinstance(value, int | fmpz | fmpq):
        return num(value)
    if isinstance(value, str):
        return _closed(_read(value, name), name)
    if isinstance(value, Term):
        return _closed(value, name)
    if isinstance(value, Rational):
        return num(int(value.numerator), int(value.denominator))
    try:
        if hasattr(value, "_mpf_"):
            return _binary(*value._mpf_)
        if hasattr(value, "as_integer_ratio"):
            return num(*value.as_integer_ratio())
    except (OverflowError, ValueError):
        raise InputError(f"{name} must be a finite number, not {value}") from None
    if is_sympy(value):
        return _closed(_from_sympy(value), name)
    raise InputError(f"{name} must be a real number or a string, not {type(value).__name__}")


def is_sympy(value: object) -> bool:
    return "sympy" in sys.modules and isinstance(value, sys.modules["sympy"].Basic)


def _from_sympy(value: Any) -> Term:
    from derivations.readers.sympy_reader import SympyReader

    return SympyReader().term(value)


def _read(text: str, name: str) -> Term:
    try:
        return Reader().term(text)
    except InputError as error:
        raise InputError(f"the value of {name}: {error}") from None


def _closed(term: Term, name: str) -> Term:
    if term.op != "num" and (terms.variables(term) or any(t.op == "entry" for t in subterms(term))):
        raise InputError(f"{name} must be a finite number, not {term}")
    return term


def _binary(negative: int, mantissa: int, exponent: int, _bits: int) -> Term:
    if exponent and not mantissa:  # how mpmath marks infinity and NaN
        raise ValueError
    signed = -int(mantissa) if negative else int(mantissa)
    return num(signed * fmpq(2) ** exponent) if abs(exponent) < EXACT_BITS else signed * num(2) ** exponent
