"""The condition under which a term or formula is defined over the reals."""

from functools import lru_cache

from derivations.kernel.arrays.forms import DOMAINS
from derivations.kernel.operators import OPERATORS
from derivations.kernel.terms import (
    FALSE,
    INFINITY,
    LEVELS,
    LIMITS,
    TRUE,
    Term,
    all_of,
    between,
    body_at,
    conjuncts,
    eq,
    forall,
    fresh,
    implies,
    in_range,
    is_integer,
    is_number,
    make,
    mentions,
    negation,
    plainly_integer,
    precedes,
)

__all__ = ["defined", "eventually", "is_integer", "plainly_integer", "throughout"]


@lru_cache(maxsize=4096)
def defined(term: Term) -> Term:
    """A conjunction, inner conditions first. `and`, `implies` and `if` guard what comes after their condition."""
    op, args = term.op, term.args
    match op:
        case "and":
            return all_of(*(_when(all_of(*args[:k]), defined(arg)) for k, arg in enumerate(args)))
        case "implies":
            return all_of(defined(term.premise), _when(term.premise, defined(term.conclusion)))
        case "if":
            test, then, otherwise = args
            return all_of(defined(test), _when(test, defined(then)), _when(negation(test), defined(otherwise)))
        case "forall" | "exists" | "probability" | "entrywise":
            return _everywhere(term.variable, TRUE, defined(term.body))
        case "expect":
            return all_of(_everywhere(term.variable, TRUE, defined(term.body)), make("converges", term))
        case "conditional":
            return all_of(*map(defined, args[2:]), _domain(term), defined(make("expect", *args[:2])))
        case "known" | "independent" | "generated":
            return all_of(*map(defined, args[2:]), _domain(term), _everywhere(term.variable, TRUE, defined(term.body)))
        case "sup" | "inf" | "joined" | "mutual":
            variable, body, condition = args
            inside = _everywhere(variable, TRUE, defined(condition)), _everywhere(variable, condition, defined(body))
            return all_of(*inside, make("converges", term) if is_number(term) else TRUE)
        case "sum" | "product":
            return _defined_fold(term)
        case "integral":
            x = fresh(term.variable, term)
            within = throughout(x, term.low, term.high, defined(body_at(term, x)))
            return all_of(defined(term.low), defined(term.high), within, make("converges", term))
        case "derivative":
            # Of the points around, it asks only what a derivative of a higher order needs: that the lower one exists.
            around = (eventually("limit", term.variable, c, term.point) for c in _existence(defined(term.body)))
            return all_of(defined(term.point), defined(body_at(term, term.point)), *around, make("converges", term))
        case _ if op in LIMITS:
            around = (eventually(op, term.variable, c, term.point) for c in conjuncts(defined(term.body)))
            return all_of(defined(term.point), *around, make("converges", term))
    return all_of(*map(defined, args), _domain(term))


def _defined_fold(fold: Term) -> Term:
    low, high = fold.low, fold.high
    index = fresh(fold.variable, fold)
    terms = _everywhere(index, in_range(index, low, high), defined(body_at(fold, index)))
    if high is INFINITY:
        return all_of(defined(low), is_integer(low), terms, make("converges", fold))
    return all_of(defined(low), defined(high), is_integer(low), is_integer(high), terms)


def throughout(x: Term, low: Term, high: Term, conditions: Term, strictly: bool = True) -> Term:
    """The conditions hold at each x between two limits, whichever is the larger. Neither may mention x."""
    upwards, downwards = precedes(low, high, strictly), precedes(high, low)
    guards = [between(x, low, high, strictly)] * (upwards is not FALSE)
    guards += [all_of(downwards, between(x, high, low, strictly))] * (downwards is not FALSE)
    return all_of(*(_everywhere(x, guard, conditions) for guard in guards))


def eventually(op: str, x: Term, condition: Term, point: Term) -> Term:
    """The condition holds for all x near enough to the point, on the way of that kind of limit."""
    return eq(make(op, x, make("if", condition, 1, 0), point), 1) if mentions(condition, x) else condition


def _existence(conditions: Term) -> list[Term]:
    """Those which say that a derivative exists."""

    def is_existence(condition: Term) -> bool:
        if condition.op in ("forall", "implies"):
            return is_existence(condition.args[1])
        return condition.op == "converges" and condition.argument.op == "derivative"

    return list(filter(is_existence, conjuncts(conditions)))


def _when(guard: Term, conditions: Term) -> Term:
    return all_of(*(implies(guard, c) for c in conjuncts(conditions)))


def _everywhere(variable: Term, guard: Term, conditions: Term) -> Term:
    return all_of(*(forall(variable, implies(guard, c)) for c in conjuncts(conditions)))


def _domain(term: Term) -> Term:
    """What the outermost operation asks of its arguments."""
    if term.op in OPERATORS:
        return OPERATORS[term.op].domain(*term.args)
    if term.op in LEVELS:
        return all_of(*(is_integer(term.args[k]) for k in LEVELS[term.op] if is_number(term.args[k])))
    if term.op in DOMAINS:
        return DOMAINS[term.op](*term.args)
    return is_integer(term.index) if term.op == "entry" else TRUE
