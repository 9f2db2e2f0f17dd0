"""Terms as claim text, which `readers.text` reads back to the same value and domain."""

import itertools
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction

from derivations.kernel.arrays.forms import PROBE, rows
from derivations.kernel.facts.information import measured_by
from derivations.kernel.operators import OPERATORS
from derivations.kernel.sorts import SINGLE
from derivations.kernel.terms import (
    HALF,
    INTEGER,
    ONE,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    add,
    body_at,
    fresh,
    is_array,
    is_number,
    make,
    mentions,
    num,
    rebuilt,
    var,
)

# How tightly each form binds.
_LOGIC, _RELATION, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(7)
_NAMES = {"sum": "Sum", "product": "Product", "integral": "Integral"}
_NAMES |= {op: row.text[0] for op, row in OPERATORS.items() if row.text}
_ORDERS = {"loewner": "⪯", "strict_loewner": "≺", "entries_le": "<="}
_SIDES = {"limit": "", "right_limit": ", '+'", "left_limit": ", '-'"}
_DECIMAL = re.compile(r"(?<![\w.])(?=\d*[.eE])\d{0,40}(?:\.\d{1,40})?(?<=\d)(?:[eE][-+]?\d{1,3})?(?![\w.])", re.ASCII)


def show(term: Term, decimals: Iterable[str] = ()) -> str:
    """A number that equals one of the `decimals` is spelled so."""
    spellings = {
        num(*Fraction(text).as_integer_ratio()): var(text) for text in decimals if Fraction(text) not in (0, 1)
    }
    return _shown(_respelled(term, spellings) if spellings else term)[0]


def decimals_in(*texts: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(found for text in texts for found in _DECIMAL.findall(text) if found))


def _respelled(term: Term, spellings: Mapping[Term, Term]) -> Term:
    if term.op == "num":
        return -spellings[-term] if -term in spellings else spellings.get(term, term)
    if term.op == "pow" and term.exponent is HALF:
        return _respelled(term.base, spellings) ** HALF
    return rebuilt(term, (_respelled(arg, spellings) for arg in term.args))


def unnegated(term: Term) -> Term | None:
    """The term without its leading minus sign, if it has one."""
    if term.op == "num":
        return -term if term.data < 0 else None
    if term.op in ("mul", "div") and (head := unnegated(term.args[0])):
        factors = term.args[1:] if head is ONE and term.op == "mul" and term.args[1:] else (head, *term.args[1:])
        return Term(term.op, factors) if len(factors) > 1 else factors[0]
    if term.op == "scaled" and (head := unnegated(term.left)):
        return term.right if head is ONE else head * term.right
    return None


def is_probe(term: Term) -> bool:
    """The variable of an `entrywise`, which is not shown: a sum of arrays is written as any other."""
    return term.op in ("var", "call") and term.data.name.startswith(PROBE)


def pieces(term: Term) -> list[tuple[Term, Term]]:
    """Each value of a case distinction, with its condition. The last condition is `TRUE`."""
    return [(term.then, term.condition), *pieces(term.otherwise)] if term.op == "if" else [(term, TRUE)]


def at_own_variable(derivative: Term) -> Term | None:
    """Its body in terms of its point, if that is a variable in which it can be said to be taken."""
    x, body, point = derivative.args
    is_plain = point is x or (point.op == "var" and point.sort == x.sort and not mentions(body, point))
    return body_at(derivative, point) if is_plain else None


def moments_of(mean: Term) -> list[Term]:
    """The quantity of which it is the variance, or the two of which it is the covariance; else nothing."""

    def uncentred(x: Term) -> Term | None:
        centre = unnegated(x.args[-1]) if x.op == "add" and x.args[1:] else None
        if centre is None or (centre.op, centre.args[2:3]) != (mean.op, mean.args[2:3]):
            return None
        own = body_at(centre, mean.variable)
        return own if own is add(x.args[:-1]) else None

    body = mean.body
    factors = body.args if body.op == "mul" else [body.base] if body.op == "pow" and body.exponent is num(2) else []
    found = [x for x in map(uncentred, factors) if x]
    return found if len(found) == len(factors) == (2 if body.op == "mul" else 1) else []


def entropy_of(term: Term) -> list[Term]:
    """The quantities whose joint entropy it is, at an outcome that is new to it; else nothing."""
    return measured_by(term, fresh(term.variable, term)) if term.op == "expect" else []


def on_an_event(quotient: Term) -> tuple[Term, Term] | None:
    """The quantity or event, and the event that is given, if this is its conditional mean or probability."""
    top, bottom = quotient.args
    if bottom.op != "probability" or top.op not in ("probability", "expect"):
        return None
    event, body = body_at(bottom, top.variable), top.body
    is_product = (body.op, body.args[1:]) in (("and", (event,)), ("mul", (make("if", event, 1, 0),)))
    return (body.args[0], event) if is_product else None


def _inside(term: Term, level: int) -> str:
    text, binds = _shown(term)
    return text if binds >= level else f"({text})"


def _shown(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args
    if positive := unnegated(term):
        return "-" + _inside(positive, _PRODUCT), _PRODUCT
    match op:
        case "num":
            return str(term.data), _ATOM if term.data.q == 1 else _PRODUCT
        case "var":
            return term.data.name, _ATOM
        case "pi" | "oo":
            return op, _ATOM
        case "-oo":
            return op, _PRODUCT
        case "add" | "plus":
            text = _inside(args[0], _SUM)
            for arg in args[1:]:
                positive = unnegated(arg)
                text += f" - {_inside(positive, _PRODUCT)}" if positive else f" + {_inside(arg, _PRODUCT)}"
            return text, _SUM
        case "div" if found := on_an_event(term):
            return ("E[{} | {}]" if is_number(found[0]) else "P({} | {})").format(*map(show, found)), _ATOM
        case "scaled" | "times":
            return "*".join(_inside(a, _PRODUCT if not unnegated(a) else _SIGN) for a in args), _PRODUCT
        case "mul" | "div":
            sign = "*" if op == "mul" else "/"
            return sign.join([_inside(args[0], _PRODUCT), *(_inside(a, _SIGN) for a in args[1:])]), _PRODUCT
        case "pow" | "matrix_power":
            if args[1] is HALF:
                return f"sqrt({show(args[0])})", _ATOM
            return f"{_inside(args[0], _ATOM)}**{_inside(args[1], _ATOM)}", _POWER
        case "entry":
            return f"{term.data.name}[{show(args[0])}]", _ATOM
        case "sum" | "product" | "integral":
            index, body, low, high = map(show, args)
            return f"{_NAMES[op]}({body}, ({index}, {low}, {high}))", _ATOM
        case "derivative" if (own := at_own_variable(term)) is not None:
            return f"Derivative({show(own)}, {show(term.point)})", _ATOM
        case "derivative":
            x, body, point = map(show, args)
            return f"Subs(Derivative({body}, {x}), {x}, {point})", _ATOM
        case "limit" | "right_limit" | "left_limit":
            return f"Limit({show(term.body)}, {show(term.variable)}, {show(term.point)}{_SIDES[op]})", _ATOM
        case "sup" | "inf":
            return f"{op}({show(args[1])} for {show(args[0])}{_such_that(args[2])})", _ATOM
        case "expect" if measured := entropy_of(term):
            return f"H({', '.join(map(show, measured))})", _ATOM
        case "expect" | "conditional" if centred := moments_of(term):
            name, given = "Cov" if centred[1:] else "Var", "".join(f" | {_given(level)}" for level in args[2:3])
            return f"{name}[{', '.join(map(show, centred))}{given}]", _ATOM
        case "expect":
            return f"E[{show(args[1])}]", _ATOM
        case "probability":
            return f"P({show(args[1])})", _ATOM
        case "conditional":
            return f"E[{show(args[1])} | {_given(args[2])}]", _ATOM
        case "generated" | "join" | "joined":
            return f"σ({_given(term)})", _ATOM
        case "if" if args[1:] == (ONE, ZERO):
            return f"indicator({show(args[0])})", _ATOM
        case "if":
            return f"Piecewise({', '.join(f'({show(value)}, {show(test)})' for value, test in pieces(term))})", _ATOM
        case "entrywise":
            return _shown(term.body)
        case "inner" if is_probe(args[1]):
            return _shown(args[0])
        case "trace" if args[0].sort.parts == (SINGLE, SINGLE):
            return _shown(args[0])
        case "identity" | "zeros":
            return "I" if op == "identity" else "0", _ATOM
        case "ones" | "basis" | "dimension":
            return f"{op}({', '.join([rows(args[0]), *map(show, args[1:])])})", _ATOM
        case "transpose":
            return f"{_inside(args[0], _ATOM)}.T", _ATOM
        case "inverse":
            return f"{_inside(args[0], _ATOM)}**(-1)", _POWER
        case "call":
            # A random variable is written without its outcome, as in a paper.
            listed = ", ".join(show(a) for a in args if a.sort != "outcome")
            return term.data.name + (f"({listed})" if listed else ""), _ATOM
    if not is_number(term) and not is_array(term):
        return _shown_formula(term)
    return f"{_NAMES.get(op, op)}({', '.join(map(show, args))})", _ATOM


def _given(level: Term, is_listed: bool = True) -> str:
    """What generates it."""
    if level.op == "generated":
        return show(level.body)
    if level.op == "join" and is_listed:
        return ", ".join(map(_given, level.args))
    if level.op == "joined" and is_listed:
        return f"{_given(level.body, is_listed=False)} for {show(level.variable)}{_such_that(level.condition)}"
    return f"F[{show(level)}]" if is_number(level) else show(level)


def _such_that(condition: Term) -> str:
    return f" if {show(condition)}" if condition.args or condition.op != "and" else ""


def _shown_formula(formula: Term) -> tuple[str, int]:
    op, args = formula.op, formula.args
    if op in RELATIONS:
        return f"{show(args[0])} {op} {show(args[1])}", _RELATION
    match op:
        case "loewner" | "strict_loewner" | "entries_le":
            return f"{show(args[0])} {_ORDERS[op]} {show(args[1])}", _RELATION
        case "and" | "or" if not args:
            return str(op == "and"), _ATOM
        case "and" if _is_chain(args):
            return show(args[0]) + "".join(map(_continued, args[1:])), _RELATION
        case "and" | "or" | "implies":
            return f" {op} ".join(_inside(a, _RELATION) for a in args), _LOGIC
        case "not":
            return f"not {_inside(args[0], _ATOM)}", _RELATION
        case "known" | "independent":
            return f"{op}({show(args[1])}, {_given(args[2], is_listed=False)})", _ATOM
        case "coarser" | "apart":
            left, right = (_given(level, is_listed=False) for level in args)
            return f"{'known' if op == 'coarser' else 'independent'}({left}, {right})", _ATOM
        case "mutual":
            return f"independent({_given(args[1], is_listed=False)} for {show(args[0])}{_such_that(args[2])})", _ATOM
        case "finite":
            return f"{show(args[0])} < oo", _RELATION
        case "forall" if args[0].sort == "outcome":
            return _shown(args[1])
        case "forall" | "exists":
            kind = "integer " if args[0].sort == INTEGER else ""
            return f"for {'all' if op == 'forall' else 'some'} {kind}{show(args[0])}: {show(args[1])}", _LOGIC
    return f"{op}({show(args[0])})", _ATOM


def _is_chain(links: tuple[Term, ...]) -> bool:
    return all(
        a.op in RELATIONS and b.op in (*RELATIONS, "finite") and a.right is b.args[0]
        for a, b in itertools.pairwise(links)
    )


def _continued(link: Term) -> str:
    return " < oo" if link.op == "finite" else f" {link.op} {show(link.right)}"
