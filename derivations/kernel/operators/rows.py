"""The columns of the table of operators, and shorthands to fill them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from flint import arb, fmpq

from derivations.kernel.intervals import BOTTOM, EVERYTHING, TOP, Interval
from derivations.kernel.numbers import Number
from derivations.kernel.terms import REAL, TRUE, Operand, Term, all_of, is_integer


def reals(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, REAL)


def everywhere(*args: Term) -> Term:
    return TRUE


def nothing(*args: Term) -> tuple[()]:
    return ()


class Operator(NamedTuple):
    """A column that is a function takes the arguments: as numbers for `value`, intervals for `range`, else terms."""

    name: str
    value: Callable[..., Number]  # the exact value, or a ball that contains it, within the domain
    takes: Mapping[str, str] | None = reals("argument")  # the name and sort of each; None for any number of reals
    gives: str = REAL
    domain: Callable[..., Term] = everywhere
    range: Callable[..., Interval] = lambda *args: EVERYTHING  # within the domain
    minds_domain: bool = False  # `value` raises `UndefinedError` outside it, and `range` is right there too
    rises: Interval | None = None  # strictly, in the last argument, on the part of the domain that lies here
    falls: Interval | None = None

    # The partial derivatives, with None for one that is not known. They hold where `smooth` does, which makes it
    # analytic. It is continuous on the set where `continuous` holds.
    partials: Callable[..., Sequence[Term | None]] | None = None
    smooth: Callable[..., Term] | None = None  # by default the domain
    continuous: Callable[..., Term] | None = None  # by default `smooth`

    # What the normal form uses. `means` is equal to it also outside the domain, and is defined only inside.
    means: Callable[..., Term] | None = None
    cases: Callable[..., Iterable[tuple[Term, Operand]]] = nothing  # a condition, and its value there, in the domain
    mirror: int | None = None  # f(x) + f(-x), if that is a constant, also outside the domain
    ratio: Callable[[Term], Term] | None = None  # f(x + 1)/f(x), for x in the domain, where it is not 0

    # These two take the term itself, and then its arguments.
    algebra: Callable[..., Term] | None = None  # what z3 is always told of it
    laws: Callable[..., Iterable[Term]] = nothing  # what else holds in the domain: the fact `laws`

    # Nothing that follows is trusted. Of several spellings all are read, and the first is written.
    inverse: Callable[[Term], Sequence[Term]] = nothing  # the arguments at which it may have a value
    text: tuple[str, ...] = ()  # its names as a function in formula text
    sympy: str = ""  # the class in SymPy, or in `sympy.codegen.cfunctions`; without one, the reader makes a class
    latex: tuple[str, ...] = ()  # what stands before its arguments; nothing if it has a notation of its own


def by_arb(method: Callable[[arb], arb], exact: Mapping[int, int]) -> Callable[[Number], Number]:
    """`exact` has its rational values, so that a tie at one of them is settled."""

    def value(x: Number) -> Number:
        return fmpq(exact[int(x.p)]) if isinstance(x, fmpq) and x.q == 1 and int(x.p) in exact else method(arb(x))

    return value


def span(text: str) -> Interval:
    """An interval as it is written, such as `[-1, 3/2)` or `(0, oo)`."""
    low, high = text[1:-1].split(", ")
    ends = BOTTOM if low == "-oo" else fmpq(low), TOP if high == "oo" else fmpq(high)
    return Interval(*ends, text[0] == "(", text[-1] == ")")


def always(text: str) -> Callable[..., Interval]:
    """A range that does not depend on the arguments."""
    interval = span(text)
    return lambda *args: interval


def natural(*terms: Term) -> Term:
    return all_of(*(all_of(is_integer(t), t >= 0) for t in terms))


def named(*names: str) -> tuple[str, ...]:
    return tuple(rf"\operatorname{{{name}}}" for name in names)
