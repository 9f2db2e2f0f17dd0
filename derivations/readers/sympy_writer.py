"""Kernel terms, handed back as SymPy expressions."""

from __future__ import annotations

from typing import Any

import sympy

from derivations.kernel.terms import ARRAY_SIGNATURES, FORMULA, INTEGER, OUTCOME, REAL, Term, is_array
from derivations.readers import sympy_arrays
from derivations.readers import sympy_vocabulary as words
from derivations.readers.sympy_reader import BINDERS, OPERATIONS

_CLASSES = {op: kind for kind, op in OPERATIONS.items()} | {"add": sympy.Add, "mul": sympy.Mul, "pow": sympy.Pow}
_OVER_OUTCOMES = {"probability": words.P, "expect": words.E, "conditional": words.E, "forall": words.Surely}
_OVER_OUTCOMES |= {"known": words.Known, "independent": words.Independent, "generated": words.Generated}
_CLASSES |= {"join": words.Generated, "coarser": words.Known, "apart": words.Independent}
_BINDERS: dict[str, Any] = {op: kind for kind, op in BINDERS.items()}


def to_sympy(term: Term) -> Any:
    """The same value wherever the term is defined. SymPy simplifies as it builds, so the domain may grow."""
    op = term.op
    if op in _OVER_OUTCOMES and term.args[0].sort == OUTCOME:
        return _OVER_OUTCOMES[op](*map(to_sympy, term.args[1:3]))
    args = [to_sympy(a) for a in term.args if a.sort != OUTCOME]
    if op in ARRAY_SIGNATURES or is_array(term):
        return sympy_arrays.written(term, args)
    match op:
        case "num":
            return sympy.Rational(int(term.data.p), int(term.data.q))
        case "pi" | "oo":
            return getattr(sympy, op)
        case "var" | "entry" | "call":
            return _named(term, args)
        case "-oo":
            return -sympy.oo
        case "integral":
            return sympy.Integral(args[1], (args[0], *args[2:]))
        case "derivative":
            derivative = sympy.Derivative(args[1], args[0])
            return derivative if term.point is term.variable else sympy.Subs(derivative, args[0], args[2])
        case "limit" | "right_limit" | "left_limit":
            return sympy.Limit(args[1], args[0], args[2], {"limit": "+-", "right_limit": "+", "left_limit": "-"}[op])
        case "div":
            return args[0] / args[1]
        case "if":
            return _cases(*args)
        case "sum" | "product":
            return (sympy.Sum if op == "sum" else sympy.Product)(args[1], (args[0], *args[2:]))
        case "forall" | "exists" if isinstance(args[1], sympy.logic.boolalg.BooleanAtom):
            return args[1]
        case "forall" | "exists" | "sup" | "inf" | "joined" | "mutual":
            return _BINDERS[op].bind(args[0], args[1], args[2] if args[2:] else sympy.true)
        case "finite" | "converges":
            return sympy.Lt(args[0], sympy.oo, evaluate=False)
    if op in ("<=", "<", ">=", ">", "==", "!="):
        return _CLASSES[op](*args, evaluate=False)
    return _CLASSES[op](*args)


def _cases(condition: Any, then: Any, otherwise: Any) -> Any:
    if not condition.has(words.Name) and not then.has(words.Name) and not otherwise.has(words.Name):
        return sympy.Piecewise((then, condition), (otherwise, True))
    return then * words.Indicator(condition) + otherwise * words.Indicator(~condition)


def _named(term: Term, args: list[Any]) -> Any:
    name, sort, opaque = term.data
    assumptions = {"integer": True} if sort == INTEGER else {}
    random = any(a.sort == OUTCOME for a in term.args)
    if random or term.has_array or sort not in (REAL, INTEGER):
        head = words.Name(name, sort, opaque, random, () if term.op == "var" and sort != FORMULA else None)
        return head(*args) if args else head
    if term.op == "entry":
        return sympy.IndexedBase(name, **assumptions)[args[0]]
    return sympy.Function(name, **assumptions)(*args) if args else sympy.Symbol(name, **assumptions)
