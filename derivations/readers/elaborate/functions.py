"""The elementary functions, and the base of a logarithm."""

from __future__ import annotations

from derivations.kernel import terms
from derivations.kernel.terms import Term, make
from derivations.readers.elaborate import symbols
from derivations.readers.elaborate.context import Context, Value
from derivations.readers.elaborate.marks import meaning
from derivations.readers.elaborate.sorts import Shape
from derivations.readers.math.tree import Kind, Node, core, names_in, unbracketed
from derivations.theory.readings import Part

_QUOTIENTS = {"cot": ("cos", "sin"), "coth": ("cosh", "sinh")}


def elementary(at: Context, prefix: Node, operand: Node) -> Value:
    name, (base, exponent) = prefix.text[1:], prefix.parts
    operand = operand.parts[0] if operand.is_a(Kind.BRACKET, "( )", "[ ]", r"\{ \}") else operand
    is_power = not exponent or exponent.kind in (Kind.NUMBER, Kind.NAME, Kind.FRACTION)
    if not is_power or (base and name != "log"):  # an inverse or an iterate
        return Value(at.operation(name + "_", *map(at.term, filter(None, (base, exponent, operand)))))
    if name == "exp":
        value = exponential(at, operand, has_base=at.scope.logarithms.is_of_exp)
    else:
        value = Value(_applied(at, name, base, _argument(at, operand).term))
    return Value(value.term ** at.term(exponent)) if exponent else value


def _argument(at: Context, operand: Node) -> Value:
    value = at.value(operand)
    is_whole = operand.kind not in (Kind.SUM, Kind.SIGNED, Kind.NUMBER)
    return (
        value._replace(term=at.site(Part.TERM, operand, at.site(Part.FACTOR, operand, value.term)))
        if is_whole
        else value
    )


def _applied(at: Context, name: str, base: Node, x: Term) -> Term:
    if name in ("log", "lg", "ln"):
        divisor = at.term(base) if base else None if name == "ln" else base_of(at, name)
        return (
            terms.log(x) if divisor is None or meaning(divisor) is terms.exp(1) else terms.log(x) / terms.log(divisor)
        )
    if name in _QUOTIENTS:
        return make(_QUOTIENTS[name][0], x) / make(_QUOTIENTS[name][1], x)
    return make(symbols.SPELLINGS[f"\\{name}"].name, x) if f"\\{name}" in symbols.SPELLINGS else at.operation(name, x)


def base_of(at: Context, name: str) -> Term | None:
    said, choices = at.scope.logarithms, at.group.choices
    base: int | None
    if name == "lg":
        base = (2, 10)[choices.unusually(r"`\lg` is to base 10")]
    elif not said.bases:
        return at.operation("base")
    elif said.bases[1:]:
        base = said.bases[choices.either(r"the base of `\log` is unclear; write `\ln` or `\log_2`", len(said.bases))]
    else:
        # Most inequalities hold in some base, so that excuses them only where the document hints at it.
        is_open = not said.is_stated and (said.is_hinted or at.sorts.trees[0].text == "=")
        base = (None, 2, 10)[choices.unusually(r"`\log` is to another base", 3)] if is_open else said.bases[0]
    at.notes.remarks[rf"\{name} is " + (f"to base {base}" if base else "the natural logarithm")] = None
    return terms.num(base) if base else None


def exponential(at: Context, exponent: Node, has_base: bool = False) -> Value:
    value = _argument(at, exponent)
    is_complex = any(symbols.is_imaginary(at, name) for name in names_in(exponent, into_indices=False))
    if is_complex or (
        value.shape is Shape.MATRIX
        and not any(name.text.islower() and at.sorts.shape(name) is not Shape.NUMBER for name in names_in(exponent))
    ):
        at.notes.aside = "it may not be about real numbers"
        return Value(at.operation("exponential", value.term), Shape.MATRIX)
    base = base_of(at, "log") if has_base else None
    return Value(terms.exp(value.term if base is None else value.term * terms.log(base)))


def differentiated(at: Context, prefix: Node, operand: Node) -> Value:
    r"""`\nabla f(x)` is another function at `x`. Any other prefix is an operation on what follows it."""
    below, above = prefix.parts
    scripts = [at.term(script) for script in prefix.parts if script]
    is_entry = (
        prefix.text != r"\nabla"
        or (below.kind is Kind.ROW or below.kind is Kind.PRODUCT)
        or (below.kind is Kind.NAME and below.key in at.sorts.indices | at.bound.keys())
    )
    shape = Shape.NUMBER if is_entry else Shape.MATRIX if above else Shape.COLUMN
    name, call = prefix.text[1:] + "^" * bool(above) + "_" * bool(below), core(unbracketed(operand))
    if call is operand and call.kind is Kind.CALL and (function := core(call.parts[0])).kind is Kind.NAME:
        indices = [*function.parts, *call.parts[0].parts[1 : 2 * (function is not call.parts[0])]]
        return Value(
            at.operation(
                f"{name} {function.text}",
                *scripts,
                *map(at.term, indices),
                *symbols.arguments_of(at, call),
                *symbols.outcome_of(at, function),
            ),
            shape,
        )
    variables = [
        at.variable(variable, terms.REAL) for variable in dict.fromkeys(names_in(operand)) if not variable.parts
    ]
    names = [variable for variable in dict.fromkeys(names_in(operand)) if not variable.parts]
    inner = at.binding(
        {name.key: Value(variable, at.sorts.shape(name)) for name, variable in zip(names, variables, strict=True)}
    )
    return Value(
        at.abstraction(
            name + "_" + "_".join(name.text for name in names),
            variables,
            inner.term(operand),
            *scripts,
            *map(at.term, names),
        ),
        shape,
    )
