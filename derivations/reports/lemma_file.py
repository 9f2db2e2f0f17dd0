"""The steps of a document as a Python lemma file.

The document's text reaches that file only through `repr`, and its names only as identifiers that are made here.
"""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterator
from itertools import count

from derivations.kernel import terms
from derivations.kernel.terms import BINDERS, FORMULA, HALF, INTEGER, OUTCOME, REAL, UNARY, Symbol, Term
from derivations.printing import show, unnegated
from derivations.theory.readings import Readings
from derivations.theory.statements import Step, Theory

_HEADER = '''"""Displayed steps, each as a lemma with the hypotheses that were read for it.

An Opaque stands for a quantity whose meaning was not read. To check the probability too, put P(…) or E(…) in its place.
"""

'''
_SYMPY = {
    **{op: op for op in (*UNARY, "binomial", "sqrt", "tan", "atan", "asin", "acos", "erf", "erfc", "gamma")},
    **{op: op.capitalize() for op in ("abs", "min", "max", "sum", "product", "and", "or", "not", "implies")},
    **dict(zip(terms.RELATIONS, ("Le", "Lt", "Ge", "Gt", "Eq", "Ne"), strict=True)),
}
_OURS = ("ForAll", "IsInteger", "Lemma", "Opaque")
_OTHERS = ("Function", "IndexedBase", "Integer", "Piecewise", "Rational", "Symbol", "oo", "pi")
_SUM, _PRODUCT, _POWER, _ATOM = range(4)


def lemma_file(document: Theory) -> str:
    writer = _Writer()
    body = [
        line for display in document.statements for step in display.steps for line in writer.lemma(step, display.title)
    ]
    imports = [
        f"from {module} import {', '.join(sorted(names))}\n\n"
        for module, names in (("sympy", writer.used - set(_OURS)), ("derivations.lemmas", writer.used & set(_OURS)))
        if names
    ]
    return _HEADER + "".join(imports) + "\n".join([*writer.declarations, *body]) + "\n"


_WRITTEN = {
    *_SYMPY,
    "num",
    "var",
    "pi",
    "oo",
    "entry",
    "call",
    "add",
    "mul",
    "div",
    "pow",
    "if",
    "forall",
    "integer",
    "finite",
}


def _without_chance(term: Term, bound: tuple[Term, ...] = ()) -> Term:
    """With an opaque quantity, named by its text, for each average and whatever else a lemma file cannot say yet."""
    if term.op == "forall" and term.args[0].sort == OUTCOME:
        return _without_chance(term.args[1], bound)
    has_other_parts = any(terms.is_array(arg) or (term.op == "call" and arg.sort == FORMULA) for arg in term.args)
    if term.op not in _WRITTEN or has_other_parts:
        symbol, args = Symbol(show(term), opaque=True), [v for v in bound if v in term.free and not terms.is_array(v)]
    elif term.op == "call":
        symbol = term.data._replace(sort=INTEGER if term.sort == INTEGER else REAL)
        args = [_without_chance(arg, bound) for arg in term.args if arg.sort != OUTCOME]
    else:
        inside = (*bound, *term.args[: term.op in BINDERS])
        return terms.rebuilt(term, (_without_chance(arg, inside) for arg in term.args))
    value = Term("call" if args else "var", tuple(args), symbol)
    return value > 0 if term.sort == FORMULA else value


class _Writer:
    def __init__(self) -> None:
        self.identifiers: dict[tuple[str, Symbol], str] = {}
        self.taken = {*_SYMPY.values(), *_OURS, *_OTHERS}
        self.used: set[str] = set()
        self.declarations: list[str] = []

    def lemma(self, step: Step, heading: str) -> Iterator[str]:
        yield ""
        task = step.task if isinstance(step.task, Readings) else Readings((), step.problem)
        if len(task.readings) != 1:
            yield f"# Line {step.line} was not read: {task.question!r}"
            return
        (reading,) = task.readings
        chances = [p for p in terms.subterms(reading.claim.shows, under_binders=False) if p.op == "probability"]
        given = [*reading.claim.given, *(limit for chance in chances for limit in (chance >= 0, chance <= 1))]
        if not reading.is_plain:
            yield f"# It may lack a hypothesis: {reading.aside or reading.obstacle!r}"
        name = self.unused(f"line_{step.line}")
        yield f"{name} = {self.use('Lemma')}("
        yield f"    {name.replace('_', '-')!r},"
        if heading:
            yield f"    title={heading!r},"
        yield f"    given=[{', '.join(self.code(_without_chance(formula)) for formula in given)}],"
        yield f"    shows={self.code(_without_chance(reading.claim.shows))},"
        if step.equation:
            yield f"    eq={step.equation!r},"
        yield ")"

    def use(self, name: str) -> str:
        self.used.add(name)
        return name

    def unused(self, stem: str) -> str:
        names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        name = next(name for name in names if name not in self.taken)
        self.taken.add(name)
        return name

    def identifier(self, leaf: Term) -> str:
        name, sort, opaque = leaf.data
        if (leaf.op, leaf.data) not in self.identifiers:
            stem = "_".join(re.findall(r"[A-Za-z0-9]+", name.replace("'", " prime")))[:30].rstrip("_")
            stem = f"{stem}_" if keyword.iskeyword(stem) else stem if stem[:1].isalpha() else f"q{stem}"
            identifier = self.identifiers[leaf.op, leaf.data] = self.unused(stem)
            kind = "Opaque" if opaque else {"var": "Symbol", "entry": "IndexedBase", "call": "Function"}[leaf.op]
            self.declarations.append(f"{identifier} = {self.use(kind)}({name!r}{', integer=True' * (sort == INTEGER)})")
        return self.identifiers[leaf.op, leaf.data]

    def code(self, term: Term, level: int = _SUM) -> str:
        text, binds = self.written(term)
        return text if binds >= level else f"({text})"

    def applied(self, function: str, *arguments: Term | str) -> tuple[str, int]:
        listed = (argument if isinstance(argument, str) else self.code(argument) for argument in arguments)
        return f"{self.use(function)}({', '.join(listed)})", _ATOM

    def written(self, term: Term) -> tuple[str, int]:
        op, args = term.op, term.args
        if positive := unnegated(term):
            return "-" + self.code(positive, _PRODUCT), _SUM
        match op:
            case "num":
                return (
                    (str(term.data), _ATOM)
                    if term.data.q == 1
                    else self.applied("Rational", str(term.data.p), str(term.data.q))
                )
            case "pi" | "oo":
                return self.use(op), _ATOM
            case "var":
                return self.identifier(term), _ATOM
            case "entry" | "call":
                opener, closer = "[]" if op == "entry" else "()"
                return f"{self.identifier(term)}{opener}{', '.join(map(self.code, args))}{closer}", _ATOM
            case "pow" if args[1] is HALF:
                return self.applied("sqrt", args[0])
            case "add" | "mul" | "div" | "pow":
                return self.arithmetic(term)
            case "sum" | "product":
                return self.applied(_SYMPY[op], args[1], f"({', '.join(map(self.code, (args[0], *args[2:])))})")
            case "if":
                return self.applied(
                    "Piecewise", f"({self.code(args[1])}, {self.code(args[0])})", f"({self.code(args[2])}, True)"
                )
            case "forall":
                return self.applied("ForAll", *args)
            case "integer":
                return self.applied("IsInteger", *args)
            case "finite":
                return self.applied("Lt", args[0], terms.INFINITY, "evaluate=False")
        if op in ("<=", "<", ">=", ">") and term.free and all(arg.op in ("var", "num") for arg in args):
            return f"{self.code(args[0])} {op} {self.code(args[1])}", _SUM
        return self.applied(_SYMPY[op], *args, *["evaluate=False"] * (op in terms.RELATIONS))

    def arithmetic(self, term: Term) -> tuple[str, int]:
        first, *rest = term.args
        level = {"add": _SUM, "pow": _POWER}.get(term.op, _PRODUCT)
        text = self.code(first, _ATOM if term.op == "pow" else level)
        if term.op in ("div", "pow") and not term.free:  # Python's own 1 / 3 is a float
            text = self.applied("Integer", first)[0] if re.fullmatch(r"[\d +*()-]+", text) else text
        for arg in rest:
            positive = unnegated(arg) if term.op == "add" else None
            sign = " - " if positive else {"add": " + ", "mul": " * ", "div": " / ", "pow": " ** "}[term.op]
            text += sign + self.code(positive or arg, level + 1)
        return text, level
