"""Integrals, derivatives, limits and evaluation bars as the kernel's own terms."""

from __future__ import annotations

from dataclasses import replace

from derivations.kernel import terms
from derivations.kernel.terms import INTEGER, REAL, Symbol, Term
from derivations.readers.elaborate.context import Context, Value
from derivations.readers.elaborate.marks import shown_as
from derivations.readers.elaborate.sorts import Shape
from derivations.readers.elaborate.variation import variables_in
from derivations.readers.math.names import label
from derivations.readers.math.tree import BLANK, INFINITY, Kind, Node, keys_in, summands, walk
from derivations.theory.readings import Meaning, Part

HIGHEST_ORDER = 4
_SIDES = {"+": "right_limit", r"\downarrow": "right_limit", r"\searrow": "right_limit"}
_SIDES |= {"-": "left_limit", r"\uparrow": "left_limit", r"\nearrow": "left_limit"}


def integral(at: Context, prefix: Node, variable: Node, body: Node) -> Value:
    low, high = prefix.parts
    low = low.parts[1] if low.is_a(Kind.RELATION, "=") else low
    if not high and low.is_a(Kind.BRACKET, "[ ]", "( )", "( ]", "[ )") and len(low.parts[0].parts) == 2:
        low, high = low.parts[0].parts if low.parts[0].kind is Kind.LIST else (low, high)
    if variable.key not in keys_in(body) and body.names and not high:
        return over_a_measure(at, prefix, body, variable)
    if not at.sorts.variation.is_clear(variable, body):
        return _unknown(at, "Integral", variable, body, *filter(None, prefix.parts))
    x = at.variable(_plain(variable), REAL)
    if low and high and prefix.text == r"\int" and at.sorts.shape(variable) is Shape.NUMBER:
        value = _inside(at, variable, x, body).factor(body)
        return value._replace(term=terms.make("integral", x, value.term, _end(at, low), _end(at, high)))
    # Any measure is the image of a weighted one on the line, so the kernel's rules for integrals apply.
    space = at.operation(prefix.text[1:], *(replace(at, is_editable=False).term(part) for part in prefix.parts if part))
    point = shown_as(at.operation("point", space, x, means=Meaning.MEMBER), x)
    value = _inside(at, variable, point, body).factor(body)
    whole = terms.make("integral", x, value.term * _weight(at, space, x), -terms.INFINITY, terms.INFINITY)
    return value._replace(term=shown_as(whole, terms.call(Symbol("Integral", opaque=True), value.term, x)))


def over_a_measure(at: Context, prefix: Node, body: Node, measure: Node = BLANK) -> Value:
    r"""`\int f \, d\mu` does not say which of its symbols vary."""
    fixed = replace(at, is_editable=False)
    at.notes.aside = f"it is unclear which symbols vary under `{prefix}`"
    parts = [fixed.term(part) for part in (body, measure, *prefix.parts) if part]
    return Value(at.operation("Integral", *parts))


def _weight(at: Context, space: Term, x: Term) -> Term:
    return at.size("weight", space, x, means=Meaning.ONE)


def derivative(at: Context, variable: Node, order: Node, body: Node) -> Value:
    count = int(order.text) if order.text.isdigit() else 0
    has_arrays = any(at.sorts.shape(name) is not Shape.NUMBER for name in (variable, *body.names))
    if not 0 < count <= HIGHEST_ORDER or has_arrays or not at.sorts.variation.is_clear(variable, body):
        return _unknown(at, "Derivative", variable, body, order, variable)
    x = at.variable(_plain(variable), REAL)
    return Value(differentiated(x, _inside(at, variable, x, body).factor(body).term, count, at.term(variable)))


def differentiated(x: Term, body: Term, order: int, point: Term) -> Term:
    for _ in range(order - 1):
        body = terms.make("derivative", x, body, x)
    return terms.make("derivative", x, body, point)


def limit(at: Context, prefix: Node, body: Node) -> Value:
    approach = prefix.parts[0]
    (variable, point), sign = approach.parts[:2], approach.signs[0]
    if point.kind is Kind.POWER and point.parts[1].kind is Kind.SYMBOL:
        point, sign = point.parts[0], point.parts[1].text
    is_number = at.sorts.shape(variable) is Shape.NUMBER and sign in (r"\to", *_SIDES) and len(approach.parts) == 2
    if prefix.text != r"\lim" or not is_number or not at.sorts.variation.is_clear(variable, body):
        return _unknown(at, prefix.text[1:] + label(approach.tokens[1:2]), variable, body, approach.parts[1])
    return _approached(at, variable, body, point, _SIDES.get(sign, "limit"))


def _approached(at: Context, variable: Node, body: Node, point: Node, op: str = "limit") -> Value:
    end = _end(at, point)
    is_count = variable.key in at.sorts.indices or variable.key in ("n", "N", "m", "k")
    x = at.variable(_plain(variable), INTEGER if is_count and terms.is_infinite(end) else REAL)
    value = _inside(at, variable, x, body).factor(body)
    return value._replace(term=terms.make("limit" if terms.is_infinite(end) else op, x, value.term, end))


def evaluated(at: Context, below: Node, above: Node, body: Node) -> Value:
    """`f |_{x = a}`, and `f |_a^b` as a difference."""
    named = [below.parts[0]] if below.is_a(Kind.RELATION, "=") else _running(at, body) if above else []
    if len(named) != 1 or named[0].kind is not Kind.NAME or not at.sorts.variation.is_clear(named[0], body):
        at.notes.aside = "it is unclear for which variable the limits of its bar stand"
        return Value(at.operation("between", *(at.term(part) for part in (body, below, above) if part)))

    def at_end(end: Node) -> Value:
        if INFINITY in summands(end):
            return _approached(replace(at, is_editable=False), named[0], body, end)
        return _inside(replace(at, is_editable=False), named[0], at.term(end), body).value(body)

    values = [at_end(end.parts[-1] if end.kind is Kind.RELATION else end) for end in (above, below) if end]
    return values[0]._replace(term=values[0].term - values[1].term) if values[1:] else values[0]


def _running(at: Context, body: Node) -> list[Node]:
    """What a bar's limits may be for: the variable of an integral nearby, or else the only letter."""
    letters = [name for name in dict.fromkeys(body.names) if name.text not in ("e", "ⅇ", "pi")]
    nearby = (variables_in(node for node in walk(tree) if node.kind is Kind.INTEGRAL) for tree in at.sorts.trees)
    return next(filter(None, ([name for name in letters if name in found] for found in nearby)), letters)


def _end(at: Context, end: Node) -> Term:
    if summands(end) == (INFINITY,):
        return -terms.INFINITY if end.is_a(Kind.SIGNED, "-") else terms.INFINITY
    return at.site(Part.INDEX, end, at.term(end))


def _plain(variable: Node) -> Node:
    return Node(Kind.NAME, "_".join([variable.text, *(label(part.tokens) for part in variable.parts)]))


def _inside(at: Context, variable: Node, value: Term, body: Node) -> Context:
    """Where the variable, which may be one entry of a family, has that value."""
    if fixed := at.sorts.variation.presumed_fixed(variable, body, at.bound):
        at.notes.presumed[f"{', '.join(fixed)} {'do' if fixed[1:] else 'does'} not depend on {variable}"] = None
    if not variable.parts:
        return at.binding({variable.key: Value(value, at.sorts.shape(variable))})
    indices = tuple(map(replace(at, is_editable=False).term, variable.parts))
    return replace(at.binding({_plain(variable).key: Value(value)}), moved=(*at.moved, (variable.key, indices, value)))


def _unknown(at: Context, name: str, variable: Node, body: Node, *arguments: Node) -> Value:
    """An operation with no theory, on the body as a function of the variable."""
    fixed = replace(at, is_editable=False)
    at.notes.aside = f"it is unclear what depends on `{variable}`"
    if variable.kind is not Kind.NAME or variable.parts:
        value = fixed.value(body)
        return value._replace(term=at.operation(name, value.term, *map(fixed.term, (variable, *arguments))))
    bound = at.variable(variable, REAL)
    value = fixed.binding({variable.key: Value(bound, at.sorts.shape(variable))}).value(body)
    return value._replace(term=at.abstraction(name, [bound], value.term, *map(fixed.term, arguments)))
