"""Facts on quantifiers, equality and order."""

from derivations.kernel.claims import RejectedError
from derivations.kernel.definedness import is_integer
from derivations.kernel.facts.table import fact, parts
from derivations.kernel.operators import OPERATORS
from derivations.kernel.terms import (
    ARRAY_SIGNATURES,
    BINDERS,
    FORMULA,
    INTEGER,
    REAL,
    TRUE,
    Term,
    all_of,
    body_at,
    eq,
    forall,
    fresh,
    implies,
    is_number,
    make,
)


def _fits(variable: Term, value: Term) -> Term:
    """The condition under which a value is of the variable's sort."""
    if variable.sort in (REAL, INTEGER) and is_number(value):
        return is_integer(value) if variable.sort == INTEGER else TRUE
    if value.sort != variable.sort:
        raise RejectedError("the value has another sort")
    return TRUE


@fact
def instance(universal: Term, value: Term) -> Term:
    variable, _ = parts(universal, "forall")
    return implies(all_of(universal, _fits(variable, value)), body_at(universal, value))


@fact
def witness(existential: Term, value: Term) -> Term:
    variable, _ = parts(existential, "exists")
    return implies(all_of(_fits(variable, value), body_at(existential, value)), existential)


@fact
def induction(universal: Term, low: Term, value: Term) -> Term:
    """The body of `universal` holds at `value`, by induction from `low`."""
    n = fresh(parts(universal, "forall")[0], universal, low, sort=INTEGER)
    step = forall(n, implies(all_of(n >= low, body_at(universal, n)), body_at(universal, n + 1)))
    premises = is_integer(low), is_integer(value), value >= low, body_at(universal, low), step
    return implies(all_of(*premises), body_at(universal, value))


@fact
def elimination(goal: Term, known: Term, scale: Term, weight: Term) -> Term:
    """An inequality follows if it still holds after a multiple of a known one is taken off."""
    (p, least), (q, known_least) = parts(goal, ">", ">="), parts(known, ">", ">=", "==")
    rest = scale * (p - least) - weight * (q - known_least)
    if known.op == goal.op == ">":
        return implies(all_of(known, scale > 0, weight > 0, rest >= 0), goal)
    return implies(all_of(known, scale > 0, TRUE if known.op == "==" else weight >= 0, make(goal.op, rest, 0)), goal)


@fact
def congruence(left: Term, right: Term) -> Term:
    """One function or predicate agrees with itself at equal arguments."""
    args = parts(left, "entry", "call", *OPERATORS, *ARRAY_SIGNATURES.keys() - BINDERS.keys())
    if (left.op, left.data) != (right.op, right.data):
        raise RejectedError("not the same function")
    same = all_of(*(eq(a, b) for a, b in zip(args, right.args, strict=True) if a is not b))
    return implies(same, implies(left, right) if left.sort == FORMULA else eq(left, right))
