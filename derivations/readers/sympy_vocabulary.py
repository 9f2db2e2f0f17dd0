"""What a paper needs and SymPy lacks: random quantities, `P`, `E`, quantifiers, suprema and abstract sets.

These classes only hold their arguments. SymPy knows nothing of them, not even that they are real, so it never
rewrites one. A random quantity is written without its outcome, which the reader supplies.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import sympy
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean
from sympy.matrices.expressions.matexpr import MatrixElement

from derivations.errors import InputError, did_you_mean
from derivations.kernel.terms import ALGEBRA as ALGEBRA
from derivations.kernel.terms import FORMULA, INTEGER, OUTCOME, REAL
from derivations.readers.laws import LAWS, parameters_of

# For a set whose elements can be applied, as in `f(x)`, the function that this stands for.
APPLICATIONS: dict[str, Name] = {}


class Name(sympy.Symbol):  # type: ignore[misc]
    """A symbol that is random, opaque or no number. With arguments, `X[i]` or `f(x, y)`, it is a family.

    `takes` lists the sorts of the arguments, where they are fixed. An element of a `Space` takes none.
    """

    __slots__ = ("opaque", "random", "sort", "takes")
    opaque: bool
    random: bool
    sort: str
    takes: tuple[str, ...] | None
    _iterable = False

    def __new__(
        cls,
        name: str,
        sort: str = REAL,
        opaque: bool = False,
        random: bool = False,
        takes: tuple[str, ...] | None = None,
    ) -> Name:
        self: Name = sympy.Symbol.__xnew__(cls, name)
        self.sort, self.opaque, self.random, self.takes = sort, opaque, random, takes
        return self

    def __getnewargs_ex__(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        return (self.name, self.sort, self.opaque, self.random, self.takes), {}

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.name, self.sort, self.opaque, self.random, str(self.takes)

    @property
    def is_call(self) -> bool:
        """Whether it is read as a call even with no arguments. An opaque name with fixed arguments is a word."""
        return self.random or self.sort in (FORMULA, ALGEBRA) or (self.opaque and self.takes is not None)

    def __call__(self, *args: Any) -> Any:
        if self.takes == () and self.sort in APPLICATIONS:
            return APPLICATIONS[self.sort](self, *args)
        return (Holds if self.sort == FORMULA else Applied)(self, *args)

    def __getitem__(self, indices: Any) -> Any:
        return self(*indices) if isinstance(indices, tuple) else self(indices)


def Random(name: str, integer: bool = False) -> Name:
    """A real random variable `X`, a sequence of them `X[i]`, or a random function `X(h)`."""
    return Name(name, INTEGER if integer else REAL, random=True)


def Event(name: str) -> Name:
    """An event `A`, or a family of them `A[i]`."""
    return Name(name, FORMULA, random=True)


def SigmaAlgebra(name: str) -> Name:
    """Any σ-algebra `G`, or a family of them `G[i]`."""
    return Name(name, ALGEBRA)


def Opaque(name: str, integer: bool = False) -> Name:
    """A number or function with a meaning of its own. No counterexample and no use of a result may choose it."""
    return Name(name, INTEGER if integer else REAL, opaque=True)


def Predicate(name: str, opaque: bool = False) -> Name:
    """A property of its arguments: any at all, or if opaque, one with a meaning of its own."""
    return Name(name, FORMULA, opaque)


class Space:
    """A non-empty set, such as the states of a chain or a class of hypotheses."""

    def __init__(self, name: str) -> None:
        if name in (REAL, INTEGER, FORMULA, OUTCOME, ALGEBRA):
            raise InputError(f"{name!r} is reserved; give the set another name")
        self.name = name

    def element(self, name: str) -> Name:
        return Name(name, self.name, takes=())

    def elements(self, names: str) -> tuple[Name, ...]:
        return tuple(map(self.element, names.split()))

    def function(self, name: str, opaque: bool = False) -> Name:
        """A function or sequence with values in this set."""
        return Name(name, self.name, opaque)

    def random(self, name: str) -> Name:
        """A random element of this set, or a sequence of them."""
        return Name(name, self.name, random=True)


def expression(value: Any) -> sympy.Basic:
    """A Python number or SymPy object as SymPy. A string is refused, since SymPy would run it as code."""
    if isinstance(value, bool | sympy.logic.boolalg.BooleanAtom):
        raise InputError(
            f"SymPy has already reduced this relation to {value}. Write Eq(a, b) for a == b, use symbols without "
            "assumptions, or keep the relation with evaluate=False, as in Le(a, b, evaluate=False)"
        )
    try:
        return sympy.sympify(value, strict=True)
    except sympy.SympifyError:
        raise InputError(f"expected a SymPy expression, not the {type(value).__name__} {value!r}") from None


class _Form(sympy.Basic):  # type: ignore[misc]
    def __new__(cls, *args: Any) -> Any:
        parts = [a if a is sympy.true else expression(a) for a in args]
        # SymPy lifts a Piecewise out of whatever holds it, an expectation too.
        if any(part.has(sympy.Piecewise) for part in parts):
            raise InputError(f"write a case distinction inside {cls.__name__} with Indicator, not Piecewise")
        return sympy.Basic.__new__(cls, *parts)


class _Quantity(_Form, sympy.Expr):  # type: ignore[misc]
    is_commutative = True
    is_number = False


class _Statement(_Form, Boolean):  # type: ignore[misc]
    pass


class Shaped(sympy.MatrixExpr):  # type: ignore[misc]
    """A vector or a matrix, whose first two arguments are its numbers of rows and columns."""

    def __new__(cls, *args: Any) -> Any:
        return sympy.Basic.__new__(cls, *map(expression, args))

    @property
    def shape(self) -> tuple[Any, ...]:
        return tuple(self.args[:2])

    def _entry(self, i: Any, j: Any, **options: Any) -> Any:
        return MatrixElement(self, i, j)


class Entrywise(Shaped):
    """Its shape, and a sum or a mean in which a `Probe` stands for each entry of an array."""

    def _sympystr(self, printer: Any) -> str:
        return str(printer.doprint(self.args[2]))


class Probe(_Quantity):
    def _sympystr(self, printer: Any) -> str:
        return str(printer.doprint(self.args[0]))


class _Operation(_Form):
    """The name of one of the kernel's operations on arrays, and its arguments."""

    def _sympystr(self, printer: Any) -> str:
        return f"{self.args[0]}({', '.join(map(printer.doprint, self.args[1:]))})"


class Measure(_Operation, _Quantity):
    pass


class Order(_Operation, _Statement):
    pass


def is_array(value: Any) -> bool:
    return isinstance(value, sympy.MatrixExpr)


class _Application(_Form):
    _iterable = False

    def _sympystr(self, printer: Any) -> str:
        return f"{self.args[0].name}({', '.join(map(printer.doprint, self.args[1:]))})"


class Applied(_Application, _Quantity):
    """A `Name` and its arguments."""

    def __call__(self, *args: Any) -> Any:
        if self.args[0].sort not in APPLICATIONS:
            raise InputError(f"{self} takes no further arguments")
        return APPLICATIONS[self.args[0].sort](self, *args)

    def __getitem__(self, index: Any) -> Any:
        return self(index)


class Let(_Quantity):
    """A name for an expression, `Let("A", expr)`, or for a function, `Let("g", expr, of=[i, x])`.

    Reports show the name. What is checked is the expression, as if it were written out in its place.
    """

    _iterable = False

    def __new__(cls, name: Any, value: Any, of: Any = (), at: Any = ()) -> Any:
        parameters = [of] if isinstance(of, sympy.Symbol) else of
        if not all(isinstance(parameter, sympy.Symbol) for parameter in parameters):
            raise InputError(f"the parameters of {name} must be symbols")
        arguments = sympy.Tuple(*map(expression, at))
        return super().__new__(cls, Str(str(name)), value, sympy.Tuple(*parameters), arguments)

    def __call__(self, *args: Any) -> Any:
        return Let(self.args[0], self.args[1], of=self.args[2], at=args)

    def __getitem__(self, indices: Any) -> Any:
        return self(*indices) if isinstance(indices, tuple) else self(indices)

    @property
    def free_symbols(self) -> set[sympy.Basic]:
        _, value, parameters, arguments = self.args
        return set((value.free_symbols - set(parameters)) | arguments.free_symbols)

    def _eval_subs(self, old: sympy.Basic, new: sympy.Basic) -> Any:
        name, value, parameters, arguments = self.args
        if old not in parameters and value.has(old):
            raise InputError(f"{name} is defined by {old}, so substituting for it needs {old} as a parameter")
        return Let(name, value, parameters, arguments.subs(old, new))

    def _sympystr(self, printer: Any) -> str:
        name, _, _, arguments = self.args
        return f"{name}({', '.join(map(printer.doprint, arguments))})" if arguments else str(name)


@dataclass(frozen=True, eq=False)
class Defining:
    """What `Define` states. To read it is to define the name for that reader."""

    name: Any
    value: Any
    start: Mapping[Any, Any]


class Holds(_Application, _Statement):
    """A predicate or a family of events, and its arguments."""


class P(_Quantity):
    """`P(event)`, with `given` as for `E`. Join events with `&`, `|` and `~`; a union is `Exists`."""

    def __new__(cls, event: Any, given: Any = None) -> Any:
        return super().__new__(cls, event, *_condition(given))


class E(_Quantity):
    """`E(X)`. It may be `given` a time k for F[k], a random quantity, a σ-algebra, an event, or a list of these."""

    def __new__(cls, quantity: Any, given: Any = None) -> Any:
        if is_array(quantity):
            return Entrywise(*quantity.shape, cls(Probe(quantity), given))
        return super().__new__(cls, quantity, *_condition(given))


def _condition(given: Any) -> list[Any]:
    return [] if given is None else [Generated(*given) if isinstance(given, list | tuple) else given]


def Cov(first: Any, second: Any, given: Any = None) -> Any:
    """The covariance, which of vectors is a matrix; with `given` as for `E`."""
    other = second - E(second, given)
    return E((first - E(first, given)) * (other.T if is_array(other) else other), given)


def Var(quantity: Any, given: Any = None) -> Any:
    """The variance, with `given` as for `E`."""
    return Cov(quantity, quantity, given)


class Generated(_Quantity):
    """The σ-algebra of some random quantities, times and σ-algebras; with `over=(j, 1, k)`, that of a family."""

    def __new__(cls, *parts: Any, over: Any = None, where: Any = sympy.true) -> Any:
        if not parts:
            raise InputError("a σ-algebra is generated by one or more things")
        whole = super().__new__(cls, *parts)
        return whole if over is None else Joined.bind(over, whole if parts[1:] else parts[0], where)


class Indicator(_Quantity):
    """1 where the condition holds, and 0 elsewhere."""


class When(_Quantity):
    """A condition, the value where it holds, and the value elsewhere. Each need be defined only where it is taken."""


class Member(_Quantity):
    """The names of a finite set's members and of its size, and an index."""

    def _sympystr(self, printer: Any) -> str:
        return f"{self.args[0]}[{printer.doprint(self.args[2])}]"


class FiniteSubset:
    """A finite set of numbers, or of elements of a `Space`. Its members are `S[1]` to `S[S.size]`, and all differ."""

    def __init__(self, name: str, of: Space | None = None) -> None:
        self.size = sympy.Abs(sympy.Symbol(name, integer=True))
        self._members = Name(name.lower() if name.lower() != name else f"{name}_", of.name if of else REAL)

    def __getitem__(self, index: Any) -> Any:
        return Member(self._members, self.size, index)


def _listed(over: Any, *parts: Any) -> tuple[Any, ...]:
    """A range over a finite set, `(x, S)`, as one over the indices of its members; and the parts in terms of those."""
    if not (isinstance(over, tuple) and len(over) == 2 and isinstance(over[1], FiniteSubset)):
        return over, *parts
    (x, members), index = over, sympy.Symbol(f"i_{over[0]}", integer=True)
    return (index, 1, members.size), *(
        part if part is sympy.true else expression(part).subs(x, members[index]) for part in parts
    )


def _over(fold: Any, empty: int, term: Any, over: Any, where: Any) -> Any:
    where = sympy.And(*where) if isinstance(where, list) else where
    term = term if where is sympy.true else When(where, term, empty)
    for span in reversed(over) if isinstance(over, list) else [over]:
        term = fold(*reversed(_listed(span, term)))
    return term


def SumOver(term: Any, over: Any, where: Any = sympy.true) -> Any:
    """Over `(i, 1, n)`, a `FiniteSubset` set `(x, S)` or a list of such ranges; and only `where` a condition holds."""
    if is_array(term):
        return Entrywise(*term.shape, SumOver(Probe(term), over, where))
    return _over(sympy.Sum, 0, term, over, where)


def ProductOver(term: Any, over: Any, where: Any = sympy.true) -> Any:
    """Written as `SumOver` is."""
    return _over(sympy.Product, 1, term, over, where)


class IsInteger(_Statement):
    """The number is an integer."""


class Surely(_Statement):
    """The event is sure. A whole hypothesis or statement on random quantities means this without saying so."""


class Known(_Statement):
    """`Known(X, k)`: X is F[k]-measurable. A σ-algebra may stand for either, and a random quantity for k."""

    def __new__(cls, quantity: Any, given: Any) -> Any:
        return super().__new__(cls, quantity, *_condition(given))


class Independent(_Statement):
    """`Independent(X, Y, …)`, or of a family `Independent(X[i], (i, 1, n))`. A time k stands for F[k]."""

    def __new__(cls, quantity: Any, of: Any, *others: Any) -> Any:
        if isinstance(of, tuple) and not others:
            return Mutual.bind(of, _condition(quantity)[0], sympy.true)
        return super().__new__(cls, *(part for item in (quantity, of, *others) for part in _condition(item)))


def AlmostSurely(event: Any) -> Any:
    """The event has probability 1."""
    return sympy.Eq(P(event), 1)


class SameLaw(_Statement):
    """`SameLaw(X, Y)`: two real random variables are identically distributed."""


def IID(quantity: Any, over: tuple[Any, Any, Any]) -> Any:
    """`IID(X[i], (i, 1, n))`: they are independent, and each has the law of the first."""
    first = expression(quantity).subs(over[0], over[1])
    return sympy.And(Independent(quantity, over), ForAll(over, SameLaw(quantity, first)))


class Distributed(_Statement):
    """`Distributed(X, "gaussian", mu, sigma**2)`. docs/probability.md lists the laws and their parameters."""

    def __new__(cls, quantity: Any, law: Any, *parameters: Any) -> Any:
        if str(law) not in LAWS:
            raise InputError(f"no law is named {law!r}{did_you_mean(str(law), LAWS, 'there are ' + ', '.join(LAWS))}")
        if len(parameters) != len(wanted := parameters_of(str(law))):
            raise InputError(f"the law {law} takes ({', '.join(wanted)})")
        return super().__new__(cls, quantity, Str(str(law)), *parameters)


class SubExponential(_Statement):
    """`SubExponential(X, variance, scale)`: as `SubGaussian`, for `|theta| <= 1/scale`."""

    def __new__(cls, quantity: Any, variance: Any, scale: Any) -> Any:
        return super().__new__(cls, quantity, variance, scale)


class SubGaussian(_Statement):
    """`SubGaussian(X, variance)`: `E(exp(theta*(X - E(X)))) <= exp(theta**2*variance/2)` for every theta."""

    def __new__(cls, quantity: Any, variance: Any) -> Any:
        return super().__new__(cls, quantity, variance)


def _group(quantities: Any) -> Any:
    return sympy.Tuple(
        *map(expression, quantities if isinstance(quantities, list | tuple | sympy.Tuple) else [quantities])
    )


class Entropy(_Quantity):
    """`Entropy(X)` or `Entropy([X, Y], given=Z)`, of discrete random quantities, in nats."""

    def __new__(cls, quantities: Any, given: Any = ()) -> Any:
        return super().__new__(cls, _group(quantities), _group(given))


class Information(_Quantity):
    """`Information(X, Y, given=Z)`: the mutual information. Each may be a list."""

    def __new__(cls, first: Any, second: Any, given: Any = ()) -> Any:
        return super().__new__(cls, _group(first), _group(second), _group(given))


class _Binder(_Form):
    """Its arguments are a symbol or an integer range `(i, low, high)`, a body, and a condition on the symbol."""

    @classmethod
    def bind(cls, over: Any, body: Any, where: Any) -> Any:
        if isinstance(over, list):
            inner = cls.bind(over[1:], body, where) if over[1:] else None
            return cls.bind(over[0], body, where) if inner is None else cls.bind(over[0], inner, sympy.true)
        over, body, where = _listed(over, body, sympy.And(*where) if isinstance(where, list) else where)
        parts = tuple(over) if isinstance(over, tuple | sympy.Tuple) else (over,)
        if len(parts) not in (1, 3) or not isinstance(parts[0], sympy.Symbol | sympy.MatrixSymbol):
            raise InputError(f"{cls.__name__} ranges over a symbol or over (i, low, high), not over {over}")
        span = sympy.Tuple(*map(expression, parts))
        return _Form.__new__(cls, span, body, where)

    @property
    def func(self) -> Any:
        return type(self).bind

    @property
    def bound_symbols(self) -> list[sympy.Symbol]:
        return [self.args[0][0]]

    @property
    def free_symbols(self) -> set[sympy.Basic]:
        (variable, *limits), body, where = self.args
        return set((body.free_symbols | where.free_symbols) - {variable}).union(*(x.free_symbols for x in limits))

    def _eval_subs(self, old: sympy.Basic, new: sympy.Basic) -> Any:
        variable, *limits = self.args[0]
        if variable in old.free_symbols:
            return self.func((variable, *(limit.subs(old, new) for limit in limits)), *self.args[1:])
        if variable in new.free_symbols and self.has(old):
            raise InputError(f"putting {new} for {old} would capture {variable} in {self}")
        return None


class _Quantifier(_Binder, _Statement):
    def __new__(cls, over: Any, body: Any, where: Any = sympy.true) -> Any:
        return cls.bind(over, body, where)


class ForAll(_Quantifier):
    """`ForAll(x, …)`, `ForAll((i, 1, n), …)`, or `ForAll([x, y], …, where=x < y)`."""


class Exists(_Quantifier):
    """Written as `ForAll` is."""


class Mutual(_Quantifier):
    """What `Independent` says of a family."""


class _Extremum(_Binder, _Quantity):
    def __new__(cls, body: Any, over: Any, where: Any = sympy.true) -> Any:
        return cls.bind(over, body, where)


class Sup(_Extremum):
    """`Sup(term, x, where=…)` or `Sup(term, (i, 1, n))`. It is defined if the set is non-empty and bounded above."""


class Inf(_Extremum):
    """Written as `Sup` is."""


class Joined(_Extremum):
    """What `Generated` makes of a family."""


def ArgMax(best: Any, term: Any, over: Any, where: Any = sympy.true) -> Any:
    """The statement that `best` is a value in the range at which the term is largest. Written as `Sup` is."""
    return _attains(sympy.Le, best, term, over, where)


def ArgMin(best: Any, term: Any, over: Any, where: Any = sympy.true) -> Any:
    """Written as `ArgMax` is."""
    return _attains(sympy.Ge, best, term, over, where)


def _attains(order: Any, best: Any, term: Any, over: Any, where: Any) -> Any:
    x, *limits = over if isinstance(over, tuple) else (over,)
    where = sympy.And(*where) if isinstance(where, list) else where
    if len(limits) == 2:
        is_allowed = sympy.And(
            IsInteger(best), sympy.Le(limits[0], best), sympy.Le(best, limits[1]), where.subs(x, best)
        )
    elif limits or x.is_integer or x.is_extended_nonnegative or x.is_extended_nonpositive or x.is_nonzero:
        is_allowed = Exists(over, sympy.Eq(x, best), where)
    else:
        is_allowed = where.subs(x, best)
    return sympy.And(is_allowed, ForAll(over, order(term, expression(term).subs(x, best), evaluate=False), where))
