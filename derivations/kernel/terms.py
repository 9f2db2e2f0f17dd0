"""Immutable terms and formulas of a many-sorted first-order language over the reals.

Nothing is simplified on construction, so `x/x` keeps its domain. Equal terms are one object, so `==` is identity.
A set of terms iterates in an order that changes from run to run: pass it through `ordered` first.

Every operation is total here, as in Lean; `definedness.py` states what keeps a claim inside the domains. Every rule
is sound in this one interpretation, and may rely on it:

- Outside its domain an operation is 0: `x/0`, `0**-1`, `log(-1)`, `binomial(-1, 2)`, an infinite product, and a series,
  expectation, extremum, integral, derivative or limit that does not exist. Only `factorial`, and a power of a negative
  base, are 1 there, and an operator that `means` another term is that term.
- `0**0` is 1. A sum or product runs over the integers between its limits, which may be any reals. A sequence has an
  entry at every real, and the level of the filtration at a real is that at its floor.
- An `integral` is Lebesgue's, so it exists if it converges absolutely, and it changes sign with the order of its
  limits. Either may be `INFINITY` or `MINUS_INFINITY`. Every function is taken to be measurable.
- A `derivative` is that of its body in its variable, from both sides, at its point: f'(x) binds x, and has x as point.
- A `limit` is finite. At a real point it is from both sides; `right_limit` is from above, and `left_limit` from below.
  The variable of a `limit` at an infinite point may be an integer.
- Equal terms can stand for each other anywhere but directly under `converges`, which speaks of a binder's terms and
  not of its value.

A random variable is a function of a variable of sort `outcome`, which `expect` and `probability` bind as a sum binds
its index. "Does not depend on the data" is then no more than "does not mention the bound variable". A level is a
σ-algebra, or a number k that stands for the σ-algebra F[k] of one filtration.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import count
from operator import attrgetter
from threading import RLock
from typing import Any, NamedTuple, TypeAlias, Union
from weakref import WeakValueDictionary
from zlib import crc32

from flint import fmpq, fmpz

from derivations.kernel.sorts import ALGEBRA as ALGEBRA
from derivations.kernel.sorts import FORMULA as FORMULA
from derivations.kernel.sorts import INTEGER as INTEGER
from derivations.kernel.sorts import OUTCOME as OUTCOME
from derivations.kernel.sorts import REAL as REAL
from derivations.kernel.sorts import Sort, matrix, sort_of

UNARY = ("exp", "log", "abs", "floor", "ceiling", "factorial", "sinh", "cosh", "tanh", "sin", "cos")
RELATIONS = ("<=", "<", ">=", ">", "==", "!=")
# Which arguments are levels.
LEVELS: dict[str, tuple[int, ...]] = dict.fromkeys(("conditional", "known", "independent"), (2,))
LEVELS |= dict.fromkeys(("join", "coarser", "apart"), (0, 1))
LIMITS = ("limit", "right_limit", "left_limit")
CALCULUS = ("integral", "derivative", *LIMITS)


class Signature(NamedTuple):
    """The name and sort of each argument, or None for any number of them. An integer may stand for a real.

    A binder's first argument is its variable, which is in `scope` in so many arguments, itself included.
    """

    takes: Mapping[str, str] | None
    gives: str = REAL
    scope: int = 0


_ANY, _SQUARE, _COLUMN = matrix("?r", "?c"), matrix("?r", "?r"), matrix("?r")
# Vectors and matrices. The `data` of an identity is its dimension, and other constants take their shapes from one.
ARRAY_SIGNATURES: dict[str, Signature] = {
    "identity": Signature({}),
    "zeros": Signature({"left": _SQUARE, "right": matrix("?c", "?c")}, _ANY),
    "ones": Signature({"argument": _SQUARE}, _COLUMN),
    "basis": Signature({"argument": _SQUARE, "index": REAL}, _COLUMN),
    "dimension": Signature({"argument": _SQUARE}, INTEGER),
    "plus": Signature({"left": _ANY, "right": _ANY}, _ANY),
    "scaled": Signature({"left": REAL, "right": _ANY}, _ANY),
    "times": Signature({"left": matrix("?r", "?m"), "right": matrix("?m", "?c")}, _ANY),
    "transpose": Signature({"argument": _ANY}, matrix("?c", "?r")),
    "inverse": Signature({"argument": _SQUARE}, _SQUARE),
    "matrix_power": Signature({"base": _SQUARE, "exponent": REAL}, _SQUARE),
    "entrywise": Signature({"variable": _ANY, "body": REAL}, _ANY, 2),
    "inner": Signature({"left": _ANY, "right": _ANY}),
    **dict.fromkeys(("trace", "det", "largest_eigenvalue", "smallest_eigenvalue"), Signature({"argument": _SQUARE})),
    **dict.fromkeys(("norm", "max_norm", "operator_norm"), Signature({"argument": _ANY})),
    **dict.fromkeys(("p_norm", "any_norm", "dual_norm", "induced_norm"), Signature({"argument": _ANY, "index": REAL})),
    "weighted_norm": Signature({"argument": _COLUMN, "weight": _SQUARE}),
    **dict.fromkeys(("loewner", "strict_loewner"), Signature({"left": _SQUARE, "right": _SQUARE}, FORMULA)),
    "entries_le": Signature({"left": _ANY, "right": _ANY}, FORMULA),
}
# The forms of the language. The table of operators adds the functions of numbers.
SIGNATURES: dict[str, Signature] = {
    **dict.fromkeys(("num", "var", "pi"), Signature({})),
    **dict.fromkeys(("oo", "-oo"), Signature({}, "oo")),  # a sort of their own, so that no variable can be one
    "call": Signature(None),
    "entry": Signature({"index": REAL}),  # of a sequence
    "if": Signature({"condition": FORMULA, "then": REAL, "otherwise": REAL}),
    **dict.fromkeys(
        ("sum", "product", "integral"), Signature({"variable": REAL, "body": REAL, "low": REAL, "high": REAL}, scope=2)
    ),
    **dict.fromkeys(("derivative", *LIMITS), Signature({"variable": REAL, "body": REAL, "point": REAL}, scope=2)),
    **dict.fromkeys(("sup", "inf"), Signature({"variable": "?a", "body": REAL, "condition": FORMULA}, scope=3)),
    "expect": Signature({"variable": OUTCOME, "body": REAL}, scope=2),
    "probability": Signature({"variable": OUTCOME, "body": FORMULA}, scope=2),
    "conditional": Signature({"variable": OUTCOME, "body": REAL, "level": "?", "outcome": OUTCOME}, scope=2),
    **dict.fromkeys(("<=", "<", ">=", ">"), Signature({"left": REAL, "right": REAL}, FORMULA)),
    **dict.fromkeys(("==", "!="), Signature({"left": "?a", "right": "?a"}, FORMULA)),
    **dict.fromkeys(("and", "or"), Signature(None, FORMULA)),
    "not": Signature({"argument": FORMULA}, FORMULA),
    "implies": Signature({"premise": FORMULA, "conclusion": FORMULA}, FORMULA),
    **dict.fromkeys(("forall", "exists"), Signature({"variable": "?a", "body": FORMULA}, FORMULA, 2)),
    # The body is measurable for that level of the filtration, or independent of it.
    **dict.fromkeys(("known", "independent"), Signature({"variable": OUTCOME, "body": "?a", "level": "?"}, FORMULA, 2)),
    # The σ-algebra of a random quantity; the least that holds two, or all of a family.
    "generated": Signature({"variable": OUTCOME, "body": "?a"}, ALGEBRA, 2),
    "join": Signature({"left": "?", "right": "?"}, ALGEBRA),
    "joined": Signature({"variable": "?a", "body": ALGEBRA, "condition": FORMULA}, ALGEBRA, 3),
    # The left lies in the right; the two are independent; those of a family are mutually independent.
    **dict.fromkeys(("coarser", "apart"), Signature({"left": "?", "right": "?"}, FORMULA)),
    "mutual": Signature({"variable": "?a", "body": ALGEBRA, "condition": FORMULA}, FORMULA, 3),
    # A series converges, a supremum is finite, any other binder's value exists. `t < oo` says only that t is defined.
    **dict.fromkeys(("integer", "converges", "finite"), Signature({"argument": REAL}, FORMULA)),
    **ARRAY_SIGNATURES,
}
BINDERS = {op: signature.scope for op, signature in SIGNATURES.items() if signature.scope}


class IllFormedError(TypeError):
    """An operation was given arguments of the wrong number or sort."""


class Symbol(NamedTuple):
    """The name of a variable, sequence or function, and the sort of its values.

    A sort other than `real`, `integer` and `formula` stands for some non-empty set. An opaque symbol has a meaning
    that its hypotheses may not tell in full, so no counterexample may choose its value.
    """

    name: str
    sort: str = REAL
    opaque: bool = False


Operand: TypeAlias = Union["Term", int, fmpq]


def _part(name: str) -> Any:
    places: dict[str, int] = {}  # filled on demand, since the table of operators comes later

    def get(term: Term) -> Term:
        if term.op not in places:
            names = list(SIGNATURES[term.op].takes or ())
            if name not in names:
                raise IllFormedError(f"{term.op} has no {name}")
            places[term.op] = names.index(name)
        return term.args[places[term.op]]

    return property(get)


class Term:
    """A term or a formula. `data` is the rational of a `num`, and the `Symbol` of a `var`, `entry` or `call`."""

    __slots__ = (
        "__weakref__",
        "args",
        "data",
        "free",
        "has_array",
        "has_binder",
        "is_plain",
        "op",
        "rank",
        "size",
        "sort",
    )
    op: str
    args: tuple[Term, ...]
    data: Any
    sort: Sort
    free: frozenset[Term]  # a variable is not in its own set, which would keep it alive: see `variables`
    has_array: bool
    has_binder: bool
    is_plain: bool  # made of symbols, rationals, sums and products alone, so that no hypothesis can simplify it
    size: int
    rank: tuple[int, int]  # a sort key that is the same in every process

    # The arguments, by the names that its signature gives them.
    argument: Term = _part("argument")
    base: Term = _part("base")
    exponent: Term = _part("exponent")
    numerator: Term = _part("numerator")
    denominator: Term = _part("denominator")
    index: Term = _part("index")
    left: Term = _part("left")
    right: Term = _part("right")
    premise: Term = _part("premise")
    conclusion: Term = _part("conclusion")
    variable: Term = _part("variable")
    body: Term = _part("body")
    low: Term = _part("low")
    high: Term = _part("high")
    point: Term = _part("point")
    level: Term = _part("level")
    condition: Term = _part("condition")
    then: Term = _part("then")
    otherwise: Term = _part("otherwise")

    def __new__(cls, op: str, args: tuple[Term, ...] = (), data: Any = None) -> Term:
        key = (op, args, (data.p, data.q) if op == "num" else data)
        self = _interned.get(key)
        if self is None:
            with _INTERNING:
                self = _interned.setdefault(key, _build(op, args, data))
        return self

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a term cannot be changed")

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.data)

    def __repr__(self) -> str:
        from derivations.printing import show

        return show(self)

    def __add__(self, other: Operand) -> Term:
        return Term("plus" if is_array(self) else "add", (self, lift(other)))

    def __radd__(self, other: Operand) -> Term:
        return lift(other) + self

    def __neg__(self) -> Term:
        if self.sort == "oo":
            return MINUS_INFINITY if self is INFINITY else INFINITY
        return num(-self.data) if self.op == "num" else -1 * self

    def __sub__(self, other: Operand) -> Term:
        return self + -lift(other)

    def __rsub__(self, other: Operand) -> Term:
        return lift(other) - self

    def __mul__(self, other: Operand) -> Term:
        other = lift(other)
        if is_array(self):
            return Term("times", (self, other)) if is_array(other) else other * self
        return Term("scaled" if is_array(other) else "mul", (self, other))

    def __rmul__(self, other: Operand) -> Term:
        return lift(other) * self

    def __truediv__(self, other: Operand) -> Term:
        return 1 / lift(other) * self if is_array(self) else Term("div", (self, lift(other)))

    def __rtruediv__(self, other: Operand) -> Term:
        return lift(other) / self

    def __pow__(self, other: Operand) -> Term:
        return Term("matrix_power" if is_array(self) else "pow", (self, lift(other)))

    def __rpow__(self, other: Operand) -> Term:
        return lift(other) ** self

    def __le__(self, other: Operand) -> Term:
        return Term("<=", (self, lift(other)))

    def __lt__(self, other: Operand) -> Term:
        return Term("<", (self, lift(other)))

    def __ge__(self, other: Operand) -> Term:
        return Term(">=", (self, lift(other)))

    def __gt__(self, other: Operand) -> Term:
        return Term(">", (self, lift(other)))


class _Draft(Term):
    """A term while it is built."""

    __slots__ = ()
    __setattr__ = object.__setattr__  # type: ignore[assignment]


_interned: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()
_INTERNING = RLock()  # two threads must not each make their own x
_PLAIN = ("num", "var", "pi", "entry", "call", "add", "mul")
_NOTHING: frozenset[Term] = frozenset()


def variables(term: Term) -> frozenset[Term]:
    """The free variables."""
    return frozenset((term,)) if term.op == "var" else term.free


def is_array(term: Term) -> bool:
    return term.sort.kind == "matrix" and len(term.sort.parts) == 2


def _build(op: str, args: tuple[Term, ...], data: Any) -> Term:
    sort = _checked_sort(op, args, data)
    term: Term = object.__new__(_Draft)
    term.op, term.args, term.data, term.sort = op, args, data, sort
    scope = BINDERS.get(op, 0)
    free = variables(args[0]) if len(args) == 1 else _NOTHING.union(*map(variables, args[scope:]))
    term.free = free | _NOTHING.union(*map(variables, args[:scope])) - {args[0]} if scope else free
    term.has_binder = scope > 0 or True in [a.has_binder for a in args]
    term.has_array = is_array(term) or True in [a.has_array for a in args]
    term.is_plain = op in _PLAIN and sort != FORMULA and not term.has_array and False not in [a.is_plain for a in args]
    term.size = 1 + sum([a.size for a in args])
    term.rank = (term.size, hash((crc32(f"{op}{data}".encode()), *[a.rank[1] for a in args])))
    term.__class__ = Term
    return term


def _checked_sort(op: str, args: tuple[Term, ...], data: Any) -> Sort:
    """Terms also come from certificates, so the rules may rely on nothing that is not checked here."""
    takes, gives, scope = SIGNATURES[op]
    if op == "identity" and not args and type(data) is str and matrix(data, data).parts == (data, data):
        return matrix(data, data)
    kinds = [REAL if a.sort == INTEGER else a.sort for a in args]
    expected = list(takes.values()) if takes is not None else ["?"] * len(args) if op == "call" else [gives] * len(args)
    if op in ("sum", "product") and "oo" in kinds:
        expected[-1] = "oo"
    if op in ("integral", "limit"):
        expected[2:] = ["oo" if kinds[k : k + 1] == ["oo"] else REAL for k in range(2, len(expected))]
    chosen: dict[str, str] = {}
    data_type: type = fmpq if op == "num" else Symbol if op in ("var", "entry", "call") else type(None)
    is_formed = kinds == expected or (len(kinds) == len(expected) and _fit(kinds, expected, chosen))
    if not (is_formed and isinstance(data, data_type) and _is_allowed(op, args, data)) or (
        scope and args[0].op != "var"
    ):
        raise IllFormedError(f"ill-formed {op} of {', '.join(kinds) or 'nothing'}")
    sort = sort_of(data.sort if isinstance(data, Symbol) else gives)
    return sort.with_sorts(chosen) if chosen else sort


def _fit(sorts: list[str], patterns: list[str], chosen: dict[str, str]) -> bool:
    """A bare `?` is any sort, each time anew."""
    pairs = zip(sorts, patterns, strict=True)
    return all(sort_of(sort).fits(sort_of(pattern), {} if pattern == "?" else chosen) for sort, pattern in pairs)


def _is_allowed(op: str, args: tuple[Term, ...], data: Any) -> bool:
    """What a signature cannot say."""
    if op in LEVELS and not all(args[k].sort in (REAL, INTEGER, ALGEBRA) for k in LEVELS[op]):
        return False
    match op:
        case "var" | "entry" | "call":
            return bool(data.sort != "oo")
        case "add" | "mul" | "min" | "max" | "identity":
            return bool(args)
        case "==" | "!=":
            return args[0].sort != FORMULA
        case "sum" | "product":
            return args[0].sort == INTEGER and args[3] is not MINUS_INFINITY
        case _ if op in CALCULUS:
            return args[0].sort == REAL or (op == "limit" and is_infinite(args[2]))
        case "known" | "independent" | "generated":
            return args[1].sort not in (FORMULA, OUTCOME, ALGEBRA)
        case "joined" | "mutual":
            return args[0].sort not in (FORMULA, OUTCOME)
        case "converges":
            return args[0].op in ("expect", "conditional", "sup", "inf", *CALCULUS) or INFINITY in args[0].args
    return True


def num(value: int | fmpz | fmpq, denominator: int = 1) -> Term:
    return Term("num", (), fmpq(value) if denominator == 1 else fmpq(value) / denominator)


def lift(value: Operand) -> Term:
    return value if isinstance(value, Term) else _whole_number(value) if type(value) is int else num(value)


_whole_number = lru_cache(maxsize=256)(num)


def var(name: str, sort: str = REAL, opaque: bool = False) -> Term:
    return Term("var", (), Symbol(name, sort, opaque))


def make(op: str, *args: Operand) -> Term:
    return Term(op, tuple(map(lift, args)))


def entry(sequence: Symbol, index: Operand) -> Term:
    return Term("entry", (lift(index),), sequence)


def call(function: Symbol, *args: Operand) -> Term:
    return Term("call", tuple(map(lift, args)), function)


ZERO, ONE, HALF = num(0), num(1), num(1, 2)
PI, TRUE, FALSE = Term("pi"), Term("and"), Term("or")
INFINITY, MINUS_INFINITY = Term("oo"), Term("-oo")


def exp(x: Operand) -> Term:
    return make("exp", x)


def log(x: Operand) -> Term:
    return make("log", x)


def sqrt(x: Operand) -> Term:
    return make("pow", x, HALF)


def eq(left: Operand, right: Operand) -> Term:
    return make("==", left, right)


def ne(left: Operand, right: Operand) -> Term:
    return make("!=", left, right)


def _joined(op: str, parts: Iterable[Term], empty: Term) -> Term:
    args = tuple(parts)
    return Term(op, args) if len(args) > 1 else args[0] if args else empty


def add(parts: Iterable[Term]) -> Term:
    return _joined("add", parts, ZERO)


def mul(parts: Iterable[Term]) -> Term:
    return _joined("mul", parts, ONE)


def conjuncts(*formulas: Term) -> tuple[Term, ...]:
    """The formulas with every `and` opened, each once."""
    return tuple({c: None for f in formulas for c in (conjuncts(*f.args) if f.op == "and" else (f,))})


def all_of(*formulas: Term) -> Term:
    return _joined("and", conjuncts(*formulas), TRUE)


def any_of(*formulas: Term) -> Term:
    return _joined("or", formulas, FALSE)


def implies(premise: Term, conclusion: Term) -> Term:
    return conclusion if TRUE in (premise, conclusion) else make("implies", premise, conclusion)


def forall(variable: Term, formula: Term) -> Term:
    return make("forall", variable, formula) if mentions(formula, variable) else formula


_OPPOSITE = {"<=": ">", "<": ">=", ">=": "<", ">": "<=", "==": "!=", "!=": "=="}


@lru_cache(maxsize=4096)
def negation(formula: Term) -> Term:
    """The negation, pushed down to the atoms."""
    op, args = formula.op, formula.args
    match op:
        case "not":
            return args[0]
        case "and" | "or":
            return Term("or" if op == "and" else "and", tuple(map(negation, args)))
        case "implies":
            return all_of(args[0], negation(args[1]))
        case "forall" | "exists":
            return make("exists" if op == "forall" else "forall", args[0], negation(args[1]))
    return Term(_OPPOSITE[op], args) if op in _OPPOSITE else make("not", formula)


def is_number(term: Term) -> bool:
    return term.sort in (REAL, INTEGER)


def is_integer(term: Term) -> Term:
    return TRUE if plainly_integer(term) else make("integer", term)


def plainly_integer(term: Term) -> bool:
    """Whether the form of the term alone makes it an integer."""
    match term.op:
        case "num":
            return bool(term.data.q == 1)
        case "add" | "mul" | "abs" | "min" | "max":
            return all(map(plainly_integer, term.args))
        case "if":
            return all(map(plainly_integer, term.args[1:]))
        case "pow":
            base, exponent = term.args
            return exponent.op == "num" and exponent.data >= 0 and plainly_integer(exponent) and plainly_integer(base)
    return term.sort == INTEGER or term.op in ("floor", "ceiling")


def is_comparison(formula: Term) -> bool:
    return formula.op in RELATIONS and is_number(formula.left)


def in_range(index: Term, low: Term, high: Term) -> Term:
    return low <= index if high is INFINITY else all_of(low <= index, index <= high)


def is_infinite(end: Term) -> bool:
    return end.sort == "oo"


def precedes(first: Term, second: Term, strictly: bool = True) -> Term:
    """That one is below the other, where either may be infinite. `TRUE` or `FALSE` if their form settles it."""
    if first is second:
        return FALSE if strictly else TRUE
    if is_infinite(first) or is_infinite(second):
        return TRUE if first is MINUS_INFINITY or second is INFINITY else FALSE
    if first.op == second.op == "num":
        return TRUE if first.data < second.data else FALSE
    return first < second if strictly else first <= second


def between(x: Term, low: Term, high: Term, strictly: bool = True) -> Term:
    return all_of(precedes(low, x, strictly), precedes(x, high, strictly))


def on_the_way(op: str, x: Term, point: Term) -> Term:
    """A condition that x meets as it nears the point, in that kind of limit."""
    if is_infinite(point):
        return x >= 1 if point is INFINITY else x <= -1
    return make({"limit": "!=", "right_limit": ">", "left_limit": "<"}[op], x, point)


def mentions(term: Term, variable: Term) -> bool:
    return term is variable or variable in term.free


def ordered(terms: Iterable[Term]) -> list[Term]:
    """Small terms first, in an order that is the same in every run."""
    return sorted(terms, key=attrgetter("rank"))


def subterms(*terms: Term, under_binders: bool = True) -> Iterator[Term]:
    """Each distinct subterm once, arguments before what is made of them."""
    found: dict[Term, None] = {}

    def visit(term: Term) -> None:
        for arg in term.args if under_binders else term.args[BINDERS.get(term.op, 0) :]:
            if arg not in found:
                visit(arg)
        found[term] = None

    for term in terms:
        if term not in found:
            visit(term)
    return iter(found)


def fresh(like: Term, *avoid: Term, sort: str | None = None) -> Term:
    """A variable named after `like`, with a name that is free in none of the terms."""
    taken = {v.data.name for term in avoid for v in variables(term)}
    names = (like.data.name + "'" * primes for primes in count())
    return var(next(name for name in names if name not in taken), sort or like.sort, like.data.opaque)


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Put terms for free variables, all at once, renaming a bound variable that would capture one."""
    done = dict(values)

    def visit(t: Term) -> Term:
        if t not in done:
            if t.free.isdisjoint(values):
                return t
            done[t] = _through_binder(t, values, visit) if t.op in BINDERS else rebuilt(t, map(visit, t.args))
        return done[t]

    return visit(term)


def _through_binder(term: Term, values: Mapping[Term, Term], outside: Callable[[Term], Term]) -> Term:
    bound, scope = term.variable, BINDERS[term.op]
    inner = {v: value for v, value in values.items() if v is not bound and v in term.free}
    if any(mentions(value, bound) for value in inner.values()):
        inner[bound] = fresh(bound, *term.args[:scope], *inner.values())
    return rebuilt(term, (*(substitute(a, inner) for a in term.args[:scope]), *map(outside, term.args[scope:])))


def rebuilt(term: Term, args: Iterable[Term]) -> Term:
    args = tuple(args)
    return term if args == term.args else Term(term.op, args, term.data)


def body_at(binder: Term, value: Operand) -> Term:
    """The term or formula under a binder, at a value of its variable."""
    return substitute(binder.body, {binder.variable: lift(value)})
