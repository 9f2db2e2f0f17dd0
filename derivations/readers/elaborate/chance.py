"""Expectations and probabilities as the kernel's own terms, in which a random symbol is a function of the outcome."""

from __future__ import annotations

from dataclasses import replace

from derivations.kernel import terms
from derivations.kernel.terms import OUTCOME, Symbol, Term
from derivations.readers.elaborate.context import Context, Value
from derivations.readers.elaborate.marks import shown_as
from derivations.readers.elaborate.operators import Operator, stem
from derivations.readers.elaborate.sorts import Shape
from derivations.readers.math.tree import BLANK, Kind, Node, core, items, number, unbracketed


def average(at: Context, operator: Operator, head: Node, operand: Node) -> Value:
    """Under a condition or another law, the outcome passes through an unknown map before the symbols read it."""
    inside = operand.parts[0] if operand.is_a(Kind.BRACKET, "( )", "[ ]", r"\{ \}") else operand
    is_conditional = inside.kind is Kind.GIVEN and inside.signs[0] == r"\mid"
    body, conditions = (inside.parts[0], inside.parts[1:]) if is_conditional else (inside, ())
    name, script = core(head), head.parts[1] if head.kind is Kind.POWER else BLANK
    is_squared = script == number(2)
    fixed = replace(at, is_editable=False)
    law = [fixed.term(part) for part in (*name.parts, *[script] * (bool(script) and not is_squared))]
    given = [fixed.term(condition) for condition in conditions]
    omega = outcome = terms.fresh(terms.var("ω", OUTCOME), *([at.outcome] if law or given or at.depth else []))
    listed = [item for condition in conditions for item in items(condition)]
    known = {i: at.known.get(i, at.outcome) for i in listed if i.kind is Kind.NAME and i.key in at.sorts.random}
    variant = name.text.removeprefix(stem(name))
    if law or given or variant:
        # Given random symbols alone, it is a function of their values. Anything else may hide a σ-algebra.
        hidden = [at.outcome] * bool(law or variant or len(known) < len(listed))
        outcome = at.operation(f"under{variant}{len(law)}{len(hidden)}", omega, *hidden, *law, *given, sort=OUTCOME)
    within = replace(at, outcome=outcome, known=known, depth=at.depth + 1)
    value, parts = _averaged(within, operator, omega, body)
    if outcome is not omega or operator in (Operator.VARIANCE, Operator.COVARIANCE):
        marked = [
            *parts,
            *(terms.call(Symbol(word, opaque=True), *x) for word, x in (("under", law), ("given", given)) if x),
        ]
        display = terms.call(Symbol(stem(name).removeprefix("bb") + variant, opaque=True), *marked)
        value = value._replace(term=shown_as(value.term, display))
    return Value(value.term**2) if is_squared else value


def _averaged(at: Context, operator: Operator, omega: Term, body: Node) -> tuple[Value, list[Term]]:
    if operator is Operator.PROBABILITY:
        event = at.formula(body)
        return Value(terms.make("probability", omega, event)), [event]
    if operator is Operator.EXPECTATION:
        value = at.value(body)
        return value._replace(term=terms.make("expect", omega, value.term)), [value.term]
    values = [at.value(part) for part in items(unbracketed(body))]
    parts = [value.term for value in values]
    if len(values) > 2 or any(value.shape is not Shape.NUMBER for value in values):
        return Value(at.abstraction("covariance", [omega], at.operation("tuple", *parts)), Shape.MATRIX), parts
    centred = [part - terms.make("expect", omega, part) for part in parts]
    return Value(terms.make("expect", omega, terms.mul(centred) if centred[1:] else centred[0] ** 2)), parts
