"""Kernel terms as Python source, in SymPy and the words of `derivations.lemmas`.

A document's names reach that source only through `repr`, and as identifiers that are made here.
"""

from __future__ import annotations

import builtins
import keyword
import re
from collections.abc import Container, Iterable
from itertools import count
from typing import TypeAlias

import sympy

from derivations import lemmas
from derivations.kernel import terms
from derivations.kernel.arrays.forms import is_column
from derivations.kernel.terms import ALGEBRA, FORMULA, HALF, INTEGER, ONE, OUTCOME, REAL, TRUE, ZERO, Symbol, Term
from derivations.printing import entropy_of, moments_of, on_an_event, unnegated
from derivations.readers.sympy_functions import CLASSES
from derivations.reports.lemma_file.outcomes import unknown
from derivations.search.slips.outcomes import alike

_Source: TypeAlias = tuple[str, int]  # with how tightly it binds
_RELATION, _SUM, _PRODUCT, _POWER, _ATOM = range(5)
_RELATIONS = dict(zip(terms.RELATIONS, ("Le", "Lt", "Ge", "Gt", "Eq", "Ne"), strict=True))
_SIDES = {"limit": "'+-'", "right_limit": "'+'", "left_limit": "'-'"}
_FUNCTIONS = {
    **{op: name for op, kind in CLASSES.items() if (name := kind.__name__) in (*lemmas.__all__, *sympy.__all__)},
    "and": "And",
    "or": "Or",
    "integer": "IsInteger",
    "exists": "Exists",
    "join": "Generated",
    "coarser": "Known",
    "apart": "Independent",
    "inner": "Inner",
    "norm": "Norm",
    "operator_norm": "OperatorNorm",
    "trace": "Trace",
    "det": "Determinant",
    "inverse": "Inverse",
    "transpose": "Transpose",
    "loewner": "Loewner",
    "largest_eigenvalue": "LargestEigenvalue",
    "smallest_eigenvalue": "SmallestEigenvalue",
    "probability": "P",
    "known": "Known",
    "independent": "Independent",
    "generated": "Generated",
}
_SIGNS = {"add": " + ", "plus": " + ", "mul": " * ", "scaled": " * ", "times": " * ", "div": " / "}
_SIGNS |= {"pow": " ** ", "matrix_power": " ** "}
_RESERVED = {*keyword.kwlist, *vars(builtins), *lemmas.__all__, *_FUNCTIONS.values(), *_RELATIONS.values()}
_RESERVED |= {"Function", "IndexedBase", "Integer", "MatrixSymbol", "Rational", "Sum", "Symbol", "oo", "pi", "sqrt"}
_RESERVED |= {"Derivative", "Identity", "Implies", "Integral", "Limit", "Not", "OneMatrix", "Product", "Subs"}
_RESERVED |= {"MatrixElement", "ZeroMatrix"}


class Module:
    """The imports and the symbols of one file."""

    def __init__(self) -> None:
        self.used, self.taken = set[str](), set(_RESERVED)
        self.identifiers: dict[str, str] = {}  # by their declarations

    def use(self, name: str) -> str:
        self.used.add(name)
        return name

    def unused(self, name: str) -> str:
        stem = "_".join(re.findall(r"[A-Za-z0-9]+", name.replace("'", " prime")))[:40].rstrip("_")
        stem = f"{stem}_" if stem in _RESERVED else stem if stem[:1].isalpha() else f"q{stem}"
        names = (stem if number == 1 else f"{stem.rstrip('_')}_{number}" for number in count(1))
        self.taken.add(found := next(name for name in names if name not in self.taken))
        return found

    def declared(self, kind: str, name: str, *more: str) -> str:
        declaration = f"{self.use(kind)}({', '.join((repr(name), *more))})"
        if declaration not in self.identifiers:
            self.identifiers[declaration] = self.unused(name)
        return self.identifiers[declaration]

    def preamble(self) -> list[str]:
        ours, inner = self.used & {*lemmas.__all__}, self.used & {"MatrixElement"}
        modules = {"sympy": self.used - ours - inner, "sympy.matrices.expressions.matexpr": inner}
        imports = ((module, names) for module, names in (modules | {"derivations.lemmas": ours}).items() if names)
        declarations = (f"{identifier} = {declaration}" for declaration, identifier in self.identifiers.items())
        return [*(f"from {module} import {', '.join(sorted(names))}" for module, names in imports), "", *declarations]


class Writer:
    """For one lemma, in which a name may stand for one symbol only. `opaque` are those with a meaning of their own."""

    def __init__(self, module: Module, opaque: Container[Symbol] = ()) -> None:
        self.module, self.opaque = module, opaque
        self.names: dict[object, str] = {}

    def adopts(self, other: Writer) -> bool:
        """The names of another lemma, unless one of them means something else here."""
        together = self.names | other.names
        if is_consistent := len({*together.values()}) == len(together) and together == other.names | self.names:
            self.names = together
        return is_consistent

    def sentence(self, formula: Term) -> str:
        """A whole hypothesis or conclusion, which is said of every outcome without saying so."""
        return self.code(_at_any_outcome(formula))

    def code(self, term: Term, level: int = _RELATION) -> str:
        text, binds = self._written(term) or self._leaf(unknown(term, _outcome_of(term)))
        return text if binds >= level else f"({text})"

    def _applied(self, function: str, *arguments: Term | str) -> _Source:
        return f"{self.module.use(function)}({self._listed(arguments)})", _ATOM

    def _listed(self, parts: Iterable[Term | str]) -> str:
        return ", ".join(part if isinstance(part, str) else self.code(part) for part in parts)

    def _written(self, term: Term) -> _Source | None:
        op, args = term.op, term.args
        if positive := unnegated(term):
            return "-" + self.code(positive, _PRODUCT), _SUM
        match op:
            case "num":
                whole = str(term.data), _ATOM
                return whole if term.data.q == 1 else self._applied("Rational", str(term.data.p), str(term.data.q))
            case "pi" | "oo" | "-oo":
                return "-" * (op == "-oo") + self.module.use(op.lstrip("-")), _ATOM
            case "var" | "entry" | "call":
                return self._leaf(term)
            case "pow" if term.exponent is HALF:
                return self._applied("sqrt", term.base)
            case "abs" if term.has_array:  # SymPy would look for a sign inside, and fail on a difference of matrices
                return self._applied("Abs", term.argument, "evaluate=False")
            case "div" if pair := on_an_event(term):
                return self._applied("P" if pair[0].sort == FORMULA else "E", pair[0], f"given={self.code(pair[1])}")
            case _ if op in _SIGNS:
                return self._arithmetic(term)
            case "if" if args[1:] == (ONE, ZERO):
                return self._applied("Indicator", term.condition)
            case "if":
                return self._applied("When", *args)
        special = self._of_logic(term) or self._of_chance(term) or self._of_binders(term) or self._of_arrays(term)
        if special or op not in _FUNCTIONS or any(arg.op == "basis" for arg in args):
            return special
        return self._applied(_FUNCTIONS[op], *(arg for arg in args if arg.sort != OUTCOME))

    def _leaf(self, term: Term) -> _Source:
        symbol, args = term.data, [arg for arg in term.args if arg.sort != OUTCOME]
        is_random, sorts = len(args) < len(term.args), (REAL if terms.is_number(arg) else arg.sort for arg in args)
        own = symbol._replace(opaque=False) if term.op == "var" else symbol  # whether a number is plain varies by step
        name = self._name((term.op, own, is_random, *sorts), symbol.name)
        integer = ["integer=True"] * (symbol.sort == INTEGER)
        if terms.is_array(term):
            shape = self._shape(term)
            kind = "MatrixSymbol" if term.op == "var" else "Vectors" if is_column(term) else "Matrices"
            head = self.module.declared(
                kind, name, *shape[: 1 if kind == "Vectors" else 2], *["random=True"] * is_random
            )
            return head + f"({self._listed(args)})" * (term.op != "var"), _ATOM
        if not terms.is_number(term):
            kind = "SigmaAlgebra" if symbol.sort == ALGEBRA else "Event" if is_random else "Predicate"
        elif is_random or symbol in self.opaque:
            kind = "Random" if is_random else "Opaque"
        elif any(not terms.is_number(arg) for arg in args):
            kind, integer = "RealFunction", []
        else:
            kind = "Symbol" if not args else "IndexedBase" if term.op == "entry" else "Function"
        listed = (self._applied("Indicator", arg)[0] if arg.sort == FORMULA else arg for arg in args)
        opener, closer = "[]" if term.op == "entry" else "()"
        return self.module.declared(kind, name, *integer) + f"{opener}{self._listed(listed)}{closer}" * bool(
            args
        ), _ATOM

    def _name(self, key: object, name: str) -> str:
        if key not in self.names:
            names = ((name.rstrip("_·") or name) + "'" * primes for primes in count())
            self.names[key] = next(name for name in names if name not in self.names.values())
        return self.names[key]

    def _shape(self, array: Term) -> list[str]:
        def size(side: str) -> str:
            name = self._name(("dimension", side), "_".join(("dim", *re.findall("[A-Za-z0-9]+", side))))
            return self.module.declared("Symbol", name, "integer=True")

        return [str(int(side)) if side.isdecimal() else size(side) for side in array.sort.parts]

    def _arithmetic(self, term: Term) -> _Source:
        (first, *rest), sign = term.args, _SIGNS[term.op]
        level = {" + ": _SUM, " ** ": _POWER}.get(sign, _PRODUCT)
        text = self.code(first, _ATOM if level == _POWER else level)
        if term.op in ("div", "pow") and not term.free and re.fullmatch(r"[\d +*()-]+", text):
            text = self._applied("Integer", first)[0]  # Python's own 1 / 3 is a float
        for arg in rest:
            positive = unnegated(arg) if level == _SUM else None
            text += (" - " if positive else sign) + self.code(positive or arg, level + 1)
        return text, level

    def _of_logic(self, term: Term) -> _Source | None:
        op, args = term.op, term.args
        if term in (TRUE, terms.FALSE):
            return self._applied("Eq", ZERO, ZERO if term is TRUE else ONE, "evaluate=False")
        if op in _RELATIONS:
            is_simple = term.free and all(side.op in ("var", "num") for side in args)
            if op[0] in "<>" and term.left is not term.right and (is_simple or any(map(_is_unknown_to_sympy, args))):
                return f"{self.code(term.left, _SUM)} {op} {self.code(term.right, _SUM)}", _RELATION
            return self._applied(_RELATIONS[op], *args, "evaluate=False")
        match op:
            case "not" if (opposite := terms.negation(term.argument)) is not term:
                return self._written(opposite)
            case "not" | "implies":
                return self._applied(op.capitalize(), *args, "evaluate=False")
            case "finite":
                return self._applied("Lt", term.argument, terms.INFINITY, "evaluate=False")
        return None

    def _of_chance(self, term: Term) -> _Source | None:
        match term.op:
            case "expect" if measured := entropy_of(term):
                return self._applied("Entropy", f"[{self._listed(measured)}]")
            case "expect" | "conditional":
                moments, given = moments_of(term), self._given(term)
                return self._applied(("E", "Var", "Cov")[len(moments)], *(moments or [term.body]), *given)
            case "forall" if pair := alike(term):
                return self._applied("SameLaw", *pair)
            case "forall" if term.variable.sort == OUTCOME:
                return self._applied("Surely", term.body)
            case "joined":
                over, *where = self._range(term.variable, term.condition)
                return self._applied("Generated", _generator(term.body), f"over={over}", *where)
            case "mutual":
                over, *where = self._range(term.variable, term.condition)
                span = f"({over},)" if term.condition is TRUE else over
                return None if where else self._applied("Independent", _generator(term.body), span)
        return None

    def _range(self, variable: Term, condition: Term) -> list[str]:
        if variable.sort == INTEGER and condition.op == "and" and [part.op for part in condition.args] == ["<="] * 2:
            low, high = condition.args[0].left, condition.args[1].right
            if condition is terms.in_range(variable, low, high) and variable not in (low + high).free:
                return [f"({self._listed((variable, low, high))})"]
        return [self.code(variable), *([] if condition is TRUE else [f"where={self.code(condition)}"])]

    def _of_binders(self, term: Term) -> _Source | None:
        op = term.op
        if op == "forall":
            condition, body = term.body.args if term.body.op == "implies" else (TRUE, term.body)
            over, *where = self._range(term.variable, condition)
            return self._applied("ForAll", over, body, *where)
        if op in ("sup", "inf"):
            return self._applied(op.capitalize(), term.body, *self._range(term.variable, term.condition))
        if op in ("sum", "product", "integral"):
            span = f"({self._listed((term.variable, term.low, term.high))})"
            return self._applied(op.capitalize(), term.body, span)
        if op == "derivative":
            slope = self._applied("Derivative", term.body, term.variable)
            is_at_itself = self.code(term.point) == self.code(term.variable)
            return slope if is_at_itself else self._applied("Subs", slope[0], term.variable, term.point)
        return self._applied("Limit", term.body, term.variable, term.point, _SIDES[op]) if op in _SIDES else None

    def _of_arrays(self, term: Term) -> _Source | None:
        match term.op:
            case "entrywise":
                return self._by_entries(term.body, term.variable)
            case "inner" if term.left.op == "basis":
                is_of_a_matrix = term.right.op == "times" and term.right.right.op == "basis"
                whole, column = (term.right.left, term.right.right.index - 1) if is_of_a_matrix else (term.right, ZERO)
                return self._applied("MatrixElement", whole, term.left.index - 1, column)
            case "identity" | "zeros" | "ones":
                kind = {"identity": "Identity", "zeros": "ZeroMatrix", "ones": "OneMatrix"}[term.op]
                return self._applied(kind, *self._shape(term)[: 1 if term.op == "identity" else 2])
            case "dimension":
                return self._shape(term.argument)[0], _ATOM
            case "p_norm" | "max_norm":
                return self._applied("Norm", term.argument, f"p={self.code((*term.args, terms.INFINITY)[1])}")
            case "weighted_norm":
                return self._applied("Norm", term.argument, f"weight={self.code(term.args[1])}")
            case "any_norm" | "dual_norm" if term.index is ZERO:
                return self._applied("AnyNorm" if term.op == "any_norm" else "DualNorm", term.argument)
            case "strict_loewner" if term.left.op == "zeros":
                return self._applied("PositiveDefinite", term.right)
        return None

    def _by_entries(self, term: Term, probe: Term) -> _Source | None:
        """Sums and means of an array."""
        if term.op == "inner" and term.right is probe and probe not in terms.variables(term.left):
            return self.code(term.left), _RELATION
        if term.op not in ("sum", "expect", "conditional") or not (inner := self._by_entries(term.body, probe)):
            return None
        if term.op == "sum":
            return self._applied("SumOver", inner[0], f"({self._listed((term.variable, term.low, term.high))})")
        return self._applied("E", inner[0], *self._given(term))

    def _given(self, mean: Term) -> list[str]:
        return [f"given={self.code(_generator(level))}" for level in mean.args[2:3]]


def _outcome_of(term: Term) -> Term | None:
    return next((v for v in term.free if v.sort == OUTCOME), None)


def _at_any_outcome(formula: Term) -> Term:
    if formula.op == "forall" and formula.variable.sort == OUTCOME:
        return formula.body
    if formula.op in ("forall", "implies") and not _outcome_of(formula) and not alike(formula):
        return terms.rebuilt(formula, (formula.args[0], _at_any_outcome(formula.args[1])))
    return formula


def _generator(algebra: Term) -> Term:
    return algebra.body if algebra.op == "generated" and algebra.variable in algebra.body.free else algebra


def _is_unknown_to_sympy(side: Term) -> bool:
    """Not even to be real, so that SymPy decides no comparison with it."""
    return side.sort == REAL and side.op in ("var", "entry", "call", "probability", "expect", "conditional", "norm")
