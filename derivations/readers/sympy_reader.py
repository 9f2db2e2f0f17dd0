"""SymPy expressions, read into kernel terms as SymPy built them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import sympy
from sympy.core.assumptions import _assume_defined
from sympy.core.function import AppliedUndef
from sympy.core.symbol import Str

from derivations.errors import InputError
from derivations.kernel import terms
from derivations.kernel.arrays.forms import entrywise, size
from derivations.kernel.claims import Claim
from derivations.kernel.composition import FILTRATION
from derivations.kernel.definitions import Abbreviation, Recursion
from derivations.kernel.sorts import SINGLE
from derivations.kernel.terms import ALGEBRA, FORMULA, INFINITY, INTEGER, REAL, TRUE, Symbol, Term, make
from derivations.readers import chance, laws, sympy_arrays
from derivations.readers import sympy_vocabulary as words
from derivations.readers.chance import OMEGA as OMEGA
from derivations.readers.sympy_functions import CLASSES, COMPOSED
from derivations.readers.sympy_vocabulary import Name, expression
from derivations.readers.text import HIGHEST_ORDER

OPERATIONS: dict[type, str] = {
    **{kind: op for op, kind in CLASSES.items()},
    **{kind: kind.__name__.lower() for kind in (sympy.And, sympy.Or, sympy.Not, sympy.Implies)},
    **{kind: kind.rel_op for kind in (sympy.Le, sympy.Lt, sympy.Ge, sympy.Gt, sympy.Eq, sympy.Ne)},
    words.IsInteger: "integer",
}
BINDERS: dict[type, str] = {words.ForAll: "forall", words.Exists: "exists", words.Sup: "sup", words.Inf: "inf"}
BINDERS |= {words.Joined: "joined", words.Mutual: "mutual"}
_SIGNS = {"positive": ">", "nonnegative": ">=", "negative": "<", "nonpositive": "<=", "nonzero": "!="}
_ASSUMPTIONS = sorted(_assume_defined)  # all that SymPy has

_Scope = Mapping[sympy.Symbol, Term]


class SympyReader:
    """Reads the expressions of one lemma or claim, so that a name means the same in all of them.

    If `for_display`, what `Let` or `Define` names is read as its name, and `definitions` collects what those stand for.
    """

    def __init__(self, for_display: bool = False) -> None:
        self.for_display = for_display
        self.definitions: dict[Term, Term] = {}
        self._introduced: dict[words.Defining, Abbreviation | Recursion] = {}
        self._abbreviations: dict[Symbol, Abbreviation] = {}
        self._symbols: dict[str, Any] = {}
        self._uses: dict[str, tuple[str, ...]] = {}
        self._assumed: dict[Symbol, Term] = {}
        self._dimensions: dict[str, Term] = {}
        self._known: dict[Any, Term] = {}  # the steps of a proof repeat their parts

    def term(self, expr: Any) -> Term:
        """A term or a formula. `OMEGA` is free in it if it is random."""
        return self._read(expression(expr), {})

    def formula(self, expr: Any) -> Term:
        """One formula, or a list of them that all hold."""
        if isinstance(expr, list):
            return terms.all_of(*map(self.formula, expr))
        if isinstance(expr, words.Defining):
            made = self.define(expr)
            return made.formula if isinstance(made, Recursion) and not self.for_display else TRUE
        formula = self.term(expr)
        if formula.sort != FORMULA:
            raise InputError(f"expected a relation such as a <= b, not {expr}")
        return formula

    def define(self, defining: words.Defining) -> Abbreviation | Recursion:
        """From now on an abbreviation is written out. A recursion is only checked: its formula says what it is."""
        if defining not in self._introduced:
            made = self._introduced[defining] = self._definition(defining)
            if self.for_display:
                self.definitions.update(made.equations if isinstance(made, Recursion) else [(made.head, made.body)])
            elif isinstance(made, Abbreviation):
                self._abbreviations[made.head.data] = made
                self._known.clear()
        return self._introduced[defining]

    def _definition(self, defining: words.Defining) -> Abbreviation | Recursion:
        taken = set(self._symbols)
        head, body = self.term(defining.name), self.term(defining.value)
        if not isinstance(head.data, Symbol) or head.data.name in taken:
            raise InputError(f"{defining.name} is no new name: define a symbol once, and before all that mentions it")
        if self.assumptions(head):
            raise InputError(f"in {defining.name}, neither the name nor a parameter may be assumed to have a sign")
        if not defining.start:
            return Abbreviation(head, body)
        starts = {self.term(left): self.term(right) for left, right in defining.start.items()}
        first = min((int(t.args[0].data.floor()) for t in starts if t.args and t.args[0].op == "num"), default=0)
        lefts = [terms.rebuilt(head, (terms.num(first + k), *head.args[1:])) for k in range(len(starts)) if head.args]
        if set(lefts) != starts.keys():
            raise InputError(f"the start of {defining.name} gives its first values, as in {{a[0]: 0, a[1]: 1}}")
        return Recursion(head, body, first, tuple(starts[left] for left in lefts))

    def sentence(self, expr: Any) -> Term:
        """A formula, which if random is said of every outcome."""
        formula = self.formula(expr)
        parts = terms.conjuncts(formula) if self.for_display else _distributed(formula)
        return terms.all_of(*(terms.forall(OMEGA, part) for part in parts))

    def assumptions(self, *read: Term) -> tuple[Term, ...]:
        """What the SymPy assumptions on the symbols of these terms say, as hypotheses."""
        free = {v for term in read for v in terms.variables(term)}
        used = (t.data for t in terms.subterms(*read) if t in free or t.op in ("entry", "call"))
        return terms.conjuncts(*(self._assumed.get(symbol, TRUE) for symbol in used), *self._sizes(read, free))

    def _sizes(self, read: Iterable[Term], free: set[Term]) -> list[Term]:
        """That a dimension is the number which it was given as, where that number matters."""
        sides = {side for t in terms.subterms(*read) if terms.is_array(t) for side in t.sort.parts} - {SINGLE}
        known = ((side, count) for side, count in self._dimensions.items() if side in sides)
        sizes = [(count, size(side)) for side, count in known if count.op == "num" or count in free]
        if self.for_display:
            return []
        return [*(count >= 1 for count, _ in sizes if count.op == "var"), *(terms.eq(*pair) for pair in sizes)]

    def claim(self, shows: Any, given: Iterable[Any] = ()) -> Claim:
        given = sorted(given, key=lambda item: not isinstance(item, words.Defining))
        hypotheses = terms.conjuncts(*map(self.sentence, given))
        conclusion = self.sentence(shows)
        return Claim(terms.conjuncts(*self.assumptions(*hypotheses, conclusion), *hypotheses), conclusion)

    def _read(self, expr: Any, scope: _Scope) -> Term:
        key = expr, *scope.items()
        try:
            if key not in self._known:
                self._known[key] = self._written_out(self._build(expr, scope), scope)
            return self._known[key]
        except TypeError as error:
            raise InputError(
                f"{expr} mixes numbers, conditions, elements of sets or shapes of arrays: {error}"
            ) from None

    def _written_out(self, term: Term, scope: _Scope) -> Term:
        short = self._abbreviations.get(term.data) if isinstance(term.data, Symbol) else None
        return short.at(term.args) if short and term not in scope.values() else term

    def _build(self, expr: Any, scope: _Scope) -> Term:
        kind = type(expr)
        if expr.is_Atom and not isinstance(expr, sympy.Indexed | sympy.IndexedBase):
            return self._symbol(expr, scope) if isinstance(expr, sympy.Symbol) else _constant(expr)
        if sympy_arrays.is_of_arrays(expr):
            return self._array(expr, scope)
        if kind in (sympy.Sum, sympy.Product):
            return self._fold(kind.__name__.lower(), expr.function, expr.limits, scope)
        if kind is sympy.Integral:
            return self._integral(expr.function, expr.limits, scope)
        if kind in (sympy.Derivative, sympy.Subs, sympy.Limit):
            return {sympy.Derivative: self._derivative, sympy.Subs: self._at_point}.get(kind, self._limit)(expr, scope)
        if kind is words.Member:
            return self._member(expr, scope)
        if kind in (words.Distributed, words.SubGaussian, words.SubExponential):
            return self._law(expr, scope)
        if kind in (words.Entropy, words.Information):
            groups = [[self._read(part, scope) for part in group] for group in expr.args]
            if not all(groups[:-1]):
                raise InputError(f"{kind.__name__} needs a random quantity, not an empty list")
            return (
                chance.entropy(groups[0], groups[1])
                if kind is words.Entropy
                else chance.information(groups[0], groups[1], groups[2])
            )
        if kind is words.Let:
            return self._defined(expr, scope)
        if kind in BINDERS:
            return self._binder(BINDERS[kind], expr, scope)
        if isinstance(expr, words.Applied | words.Holds | sympy.Indexed | AppliedUndef):
            return self._application(expr, scope)
        if kind in (sympy.Mul, sympy.Pow):
            return self._product(expr, scope)
        if kind is sympy.Piecewise:
            return self._cases(expr.args, scope)
        if kind in (sympy.Lt, sympy.Le, sympy.Gt, sympy.Ge) and expr.gts is sympy.oo:
            return make("finite", self._read(expr.lts, scope))
        parts = _summands(expr) if kind is sympy.Add else expr.args
        if kind in (words.E, words.P) and isinstance(parts[-1], words.Generated):
            parts = (*parts[:-1], *parts[-1].args)  # an event among them is given to have happened
        return _compound(expr, [self._read(part, scope) for part in parts])

    def _law(self, expr: Any, scope: _Scope) -> Term:
        name = str(expr.args[1]) if isinstance(expr, words.Distributed) else type(expr).__name__
        x, *parameters = (self._read(part, scope) for part in expr.args if not isinstance(part, Str))
        if any(terms.mentions(parameter, OMEGA) for parameter in parameters):
            raise InputError(f"the parameters of a law must not be random, as they are in {expr}")
        if self.for_display:
            return terms.call(Symbol(name.capitalize() if name.islower() else name, FORMULA), x, *parameters)
        return (
            laws.distributed(x, laws.LAWS[name](*parameters))
            if name in laws.LAWS
            else laws.sub_exponential(x, *parameters)
        )

    def _array(self, expr: Any, scope: _Scope) -> Term:
        for count in expr.shape if words.is_array(expr) else ():
            self._dimensions[str(count)] = self._read(expression(count), {})
        if isinstance(expr, sympy.MatrixSymbol):
            return scope.get(expr) or self._variable(expr)
        if isinstance(expr, sympy_arrays.ArrayOf):
            use = self._call(expr.args[2], [self._read(a, scope) for a in expr.args[3:]])
            return (
                terms.entry(use.data, *use.args) if len(use.args) == 1 and terms.plainly_integer(use.args[0]) else use
            )
        return sympy_arrays.read(expr, lambda part: self._read(part, scope))

    def _claim_name(self, name: str, symbol: Any, use: tuple[str, ...] | None = None) -> None:
        if self._symbols.setdefault(name, symbol) != symbol:
            raise InputError(f"two different symbols are named {name}; make it once, with one set of assumptions")
        if use is not None and self._uses.setdefault(name, use) != use:
            first, second = (f"({', '.join(sorts)})" for sorts in (self._uses[name], use))
            raise InputError(f"{name} is used with the arguments {first} and also with {second}")

    def _symbol(self, symbol: sympy.Symbol, scope: _Scope) -> Term:
        if symbol in scope:
            return scope[symbol]
        if isinstance(symbol, Name) and symbol.is_call:
            return self._call(symbol, [])
        variable = self._variable(symbol)
        self._assumed[variable.data] = _assumed(symbol, variable)
        return variable

    def _variable(self, symbol: sympy.Symbol, integer: bool = False) -> Term:
        self._claim_name(symbol.name, symbol, ())
        if isinstance(symbol, sympy.MatrixSymbol):
            return terms.var(symbol.name, sympy_arrays.sort_of(symbol))
        _stated(symbol)  # also refuses a parameter or a bound variable
        if not isinstance(symbol, Name):
            return terms.var(symbol.name, INTEGER if integer or symbol.is_integer else REAL)
        if symbol.random or symbol.sort in (FORMULA, ALGEBRA) or (integer and symbol.sort not in (REAL, INTEGER)):
            raise InputError(f"{symbol} cannot be bound here; use a plain symbol")
        return terms.var(symbol.name, INTEGER if integer else symbol.sort, symbol.opaque)

    def _application(self, expr: Any, scope: _Scope) -> Term:
        if isinstance(expr, words.Applied | words.Holds):
            if not isinstance(expr.args[0], Name) or expr.args[0] in scope:
                raise InputError(f"{expr.args[0]} takes no arguments, in {expr}")
            return self._call(expr.args[0], [self._read(a, scope) for a in expr.args[1:]])
        indexed = isinstance(expr, sympy.Indexed)
        if indexed and expr.base.name == FILTRATION.name:
            return self._read(expr.indices[0], scope)
        head, parts = (expr.base, expr.indices) if indexed else (expr.func, expr.args)
        args = tuple(self._read(a, scope) for a in parts)
        self._claim_name(head.name, head, _sorts(args))
        symbol = Symbol(head.name, INTEGER if expr.is_integer else REAL)
        op = "entry" if indexed and _sorts(args) == (REAL,) else "call"
        anywhere = [terms.var("i" + "'" * k, INTEGER if op == "entry" else s) for k, s in enumerate(_sorts(args))]
        assumed = _assumed(expr, Term(op, tuple(anywhere), symbol))
        for variable in anywhere:
            assumed = terms.forall(variable, assumed)
        self._assumed[symbol] = assumed
        return Term(op, args, symbol)

    def _call(self, name: Name, args: list[Term]) -> Term:
        self._claim_name(name.name, name, _sorts(args))
        if name.takes is not None and _sorts(args) != tuple(REAL if s == INTEGER else s for s in name.takes):
            raise InputError(f"{name} takes ({', '.join(name.takes)}), not ({', '.join(a.sort for a in args)})")
        return terms.call(Symbol(name.name, name.sort, name.opaque), *args, *[OMEGA] * name.random)

    def _defined(self, expr: words.Let, scope: _Scope) -> Term:
        name, value, parameters, arguments = expr.args
        if len(arguments) != len(parameters):
            raise InputError(f"{name} takes {len(parameters)} arguments, not {len(arguments)}")
        self._claim_name(name.name, (value, parameters))
        variables = [self._variable(parameter) for parameter in parameters]
        body = self._read(value, {**scope, **dict(zip(parameters, variables, strict=True))})
        args = [self._read(argument, scope) for argument in arguments]
        if not self.for_display:
            return terms.substitute(body, dict(zip(variables, args, strict=True)))
        symbol, op = Symbol(name.name, body.sort), "call" if args else "var"
        self.definitions.setdefault(Term(op, tuple(variables), symbol), body)
        return Term(op, tuple(args), symbol)

    def _product(self, expr: Any, scope: _Scope) -> Term:
        """A product or power, with its negative powers written as a denominator."""
        top: list[Term] = []
        bottom: list[Term] = []
        for factor in sorted(sympy.Mul.make_args(expr), key=lambda f: f.sort_key()):
            if factor.is_Rational:
                top += [terms.num(factor.p)] * (factor.p != 1)
                bottom += [terms.num(factor.q)] * (factor.q != 1)
            elif not factor.is_Pow:
                top.append(self._read(factor, scope))
            elif factor.exp.is_Rational and factor.exp < 0:
                base = self._read(factor.base, scope)
                bottom.append(base if factor.exp == -1 else base ** _constant(-factor.exp))
            else:
                top.append(self._read(factor.base, scope) ** self._read(factor.exp, scope))
        return terms.mul(top) / terms.mul(bottom) if bottom else terms.mul(top)

    def _cases(self, cases: Any, scope: _Scope) -> Term:
        if not cases:
            raise InputError("a Piecewise must end with a case (value, True)")
        value, condition = (self._read(part, scope) for part in cases[0])
        return value if condition is TRUE else make("if", condition, value, self._cases(cases[1:], scope))

    def _range(self, symbol: Any, low: Any, high: Any, scope: _Scope) -> tuple[Term, Term, Term]:
        index = self._variable(symbol, integer=True)
        gives = {"positive": low.is_positive, "nonnegative": low.is_nonnegative, "nonzero": low.is_positive}
        for assumption in _stated(symbol):
            if not gives.get(assumption):
                raise InputError(
                    f"the index {symbol} is assumed {assumption}, which its range from {low} does not give; "
                    f"write Symbol({symbol.name!r}, integer=True)"
                )
        return index, self._read(low, scope), INFINITY if high is sympy.oo else self._read(high, scope)

    def _fold(self, op: str, body: Any, limits: Any, scope: _Scope) -> Term:
        if not limits:
            return self._read(body, scope)
        symbol, low, high = limits[-1]
        index, first, last = self._range(symbol, low, high, scope)
        inside = self._fold(op, body, limits[:-1], {**scope, symbol: index})
        if op == "sum" and terms.is_array(inside):
            return entrywise(lambda entry: make(op, index, entry, first, last), inside)
        return make(op, index, inside, first, last)

    def _bound(self, symbol: Any, within: Any, scope: _Scope) -> Term:
        """A variable of the calculus. SymPy's own dummies get a name that nothing else has."""
        if not isinstance(symbol, sympy.Dummy):
            return self._variable(symbol)
        others = [terms.var(other.name) for other in within.free_symbols if other != symbol and other.is_Symbol]
        return terms.fresh(terms.var("ξ"), *others, *scope.values())

    def _end(self, end: Any, scope: _Scope) -> Term:
        return INFINITY if end is sympy.oo else -INFINITY if end is -sympy.oo else self._read(end, scope)

    def _integral(self, body: Any, limits: Any, scope: _Scope) -> Term:
        if not limits:
            return self._read(body, scope)
        symbol, *ends = limits[-1]
        if len(ends) != 2 or symbol.is_integer:
            raise InputError(f"an integral needs a real variable and two limits, as in ({symbol}, 0, 1)")
        _check_sign(symbol, *ends)
        x = self._bound(symbol, body, scope)
        inside = self._integral(body, limits[:-1], {**scope, symbol: x})
        return make("integral", x, inside, *(self._end(end, scope) for end in ends))

    def _derivative(self, expr: Any, scope: _Scope) -> Term:
        *earlier, (last, count) = expr.variable_count
        if not count.is_Integer or count > HIGHEST_ORDER:
            raise InputError(f"the order of {expr} must be a whole number, up to {HIGHEST_ORDER}")
        orders = [*earlier, *[(last, count - 1)] * bool(count > 1)]
        body = sympy.Derivative(expr.expr, *orders) if orders else expr.expr
        if not last.is_Symbol:  # as in the chain rule, which SymPy writes with respect to g(x)
            dummy = sympy.Dummy()
            x = self._bound(dummy, body, scope)
            return make(
                "derivative", x, self._read(body.subs(last, dummy), {**scope, dummy: x}), self._read(last, scope)
            )
        x = self._read(last, scope)
        if x.op != "var" or x.sort != REAL:
            raise InputError(f"a derivative is taken in a real variable, which {last} is not")
        return make("derivative", x, self._read(body, scope), x)

    def _at_point(self, expr: Any, scope: _Scope) -> Term:
        inner = dict(scope)
        for symbol in expr.variables:
            inner[symbol] = self._bound(symbol, expr.expr, inner)
        values = {inner[symbol]: self._read(at, scope) for symbol, at in zip(expr.variables, expr.point, strict=True)}
        return terms.substitute(self._read(expr.expr, inner), values)

    def _limit(self, expr: Any, scope: _Scope) -> Term:
        body, symbol, point, side = expr.args
        x, end = self._bound(symbol, body, scope), self._end(point, scope)
        op = "limit" if terms.is_infinite(end) else {"+": "right_limit", "-": "left_limit", "+-": "limit"}[str(side)]
        if x.sort != REAL and not terms.is_infinite(end):
            raise InputError(f"an integer cannot tend to {point}; make {symbol} real")
        _check_sign(
            symbol, point, *{"right_limit": [point + 1], "left_limit": [point - 1]}.get(op, [point - 1, point + 1])
        )
        return make(op, x, self._read(body, {**scope, symbol: x}), end)

    def _member(self, expr: words.Member, scope: _Scope) -> Term:
        """The members of a finite set all differ."""
        members, size, index = expr.args
        member, count = self._call(members, [self._read(index, scope)]), self._read(size, scope)
        member = terms.entry(member.data, *member.args) if member.sort == REAL else member
        i = terms.fresh(terms.var("i", INTEGER), count)
        j = terms.fresh(terms.var("j", INTEGER), count, i)
        differ = terms.ne(terms.rebuilt(member, [i]), terms.rebuilt(member, [j]))
        others = terms.forall(
            j, terms.implies(terms.all_of(terms.in_range(j, terms.ONE, count), terms.ne(i, j)), differ)
        )
        self._assumed[member.data] = terms.forall(i, terms.implies(terms.in_range(i, terms.ONE, count), others))
        return member

    def _binder(self, op: str, expr: Any, scope: _Scope) -> Term:
        (symbol, *limits), body, where = expr.args
        if limits:
            variable, low, high = self._range(symbol, limits[0], limits[1], scope)
            condition = terms.in_range(variable, low, high)
            if terms.mentions(low, variable) or terms.mentions(high, variable):
                raise InputError(f"the range of {symbol} mentions {symbol} itself")
        else:
            variable = self._variable(symbol)
            condition = TRUE if terms.is_array(variable) else _assumed(symbol, variable)
        inner = {**scope, symbol: variable}
        condition, inside = terms.all_of(condition, self._read(where, inner)), self._read(body, inner)
        if op in ("joined", "mutual"):
            return make(op, variable, chance.algebra(inside), condition)
        if op in ("sup", "inf"):
            return make(op, variable, inside, condition)
        return make(op, variable, (terms.implies if op == "forall" else terms.all_of)(condition, inside))


def _distributed(formula: Term) -> list[Term]:
    """The parts of a conjunction, also of one that is said of all values of a variable, or under a premise."""
    if formula.op in ("forall", "implies"):
        return [make(formula.op, formula.args[0], part) for part in _distributed(formula.args[1])]
    return [part for arg in formula.args for part in _distributed(arg)] if formula.op == "and" else [formula]


@lru_cache(maxsize=4096)
def _summands(expr: sympy.Add) -> list[sympy.Expr]:
    """In SymPy's printing order, but with what is subtracted last, as in `1 - x`."""
    return sorted(expr.as_ordered_terms(), key=lambda part: bool(part.as_coeff_Mul()[0].is_negative))


def _sorts(args: Iterable[Term]) -> tuple[str, ...]:
    return tuple(REAL if a.sort == INTEGER else a.sort for a in args)


def _constant(expr: Any) -> Term:
    if expr.is_Rational:
        return terms.num(expr.p, expr.q)
    if expr.is_Float:
        exact = sympy.nsimplify(expr, rational=True).limit_denominator(10**12)
        raise InputError(
            f"the float {float(expr)} is not exact; write a fraction, as in Rational({exact.p}, {exact.q})"
        )
    known = {sympy.pi: terms.PI, sympy.E: terms.exp(1), sympy.true: TRUE, sympy.false: terms.FALSE}
    if expr not in known:
        raise InputError(f"{expr} is not a real number ('oo' can only end a range, or follow '<')")
    return known[expr]


def _compound(expr: Any, args: list[Term]) -> Term:
    kind = type(expr)
    if kind is sympy.LambertW and len(args) == 2:
        raise InputError(f"only the principal branch of LambertW is known, not {expr}")
    if kind is sympy.uppergamma and not expr.args[0].is_positive:  # it has values where the regularised one has none
        raise InputError(f"in {expr}, make {expr.args[0]} positive=True, or write gamma(a)*gammaincc(a, x)")
    if kind is sympy.beta and len(args) == 1:
        args = args * 2
    if kind in COMPOSED:
        return COMPOSED[kind](*args)
    if kind in OPERATIONS:
        return make(OPERATIONS[kind], *args)
    match expr:
        case words.E():
            return chance.mean(*args)
        case words.P():
            return chance.probability(*args)
        case words.Surely():
            return make("forall", OMEGA, *args)
        case words.Generated():
            return chance.joined(args)
        case words.Known():
            return chance.known(*args)
        case words.Independent():
            return chance.independent(*args)
        case words.SameLaw():
            return chance.same_law(*args)
        case sympy.Add():
            return terms.add(args)
        case words.Indicator():
            return make("if", *args, 1, 0)
        case words.When():
            return make("if", *args)
        case sympy.Equivalent():
            return terms.all_of(*(terms.implies(args[k - 1], args[k]) for k in range(len(args))))
        case sympy.re() | sympy.UnevaluatedExpr():  # SymPy makes exp(re(x)) of Abs(exp(x))
            return args[0]
    raise InputError(f"unknown function {kind.__name__}, in {expr}")


@lru_cache(maxsize=4096)
def _stated(symbol: Any) -> list[str]:
    """The sign that SymPy assumes of a symbol, if any. Other assumptions than that, real and integer are refused."""
    signs = [sign for sign in ("positive", "negative") if getattr(symbol, f"is_{sign}")]
    signs = signs or [sign for sign in _SIGNS if getattr(symbol, f"is_{sign}")]
    understood = sympy.Dummy(**dict.fromkeys([*signs, "integer" if symbol.is_integer else "real"], True))
    facts = {name: holds for name in _ASSUMPTIONS if (holds := getattr(symbol, f"is_{name}")) is not None}
    is_real = symbol.is_real or facts.keys() <= {"commutative"}  # a plain symbol is taken for a real
    if not is_real or any(holds != getattr(understood, f"is_{name}") for name, holds in facts.items()):
        written = getattr(symbol, "_assumptions_orig", None) or facts
        said = ", ".join(f"{name}={holds}" for name, holds in written.items() if (name, holds) != ("commutative", True))
        raise InputError(
            f"{symbol} is assumed {said}, but a symbol can only be real or an integer, and have a sign; "
            "drop that, and state it as a hypothesis"
        )
    return signs


def _check_sign(symbol: Any, *ends: Any) -> None:
    """SymPy may have simplified by the sign of a variable, which must then hold between these ends."""
    for assumption in _stated(symbol):
        sides = {"positive": ["nonnegative"], "negative": ["nonpositive"], "nonzero": ["nonnegative", "nonpositive"]}
        if not any(
            all(getattr(end, f"is_extended_{side}") for end in ends) for side in sides.get(assumption, [assumption])
        ):
            raise InputError(
                f"{symbol} is assumed {assumption}, which its range does not give; write Symbol({symbol.name!r})"
            )


def _assumed(symbol: Any, term: Term) -> Term:
    return terms.all_of(*(make(_SIGNS[assumption], term, 0) for assumption in _stated(symbol)))
