"""Facts on derivatives and limits. Where an argument gives only its body, any binder will do."""

from derivations.kernel.analysis.asymptotics import ORDERS, tends_to
from derivations.kernel.analysis.slopes import slope, slope_at
from derivations.kernel.claims import RejectedError
from derivations.kernel.definedness import eventually
from derivations.kernel.facts.table import converges, fact, parts, small, together
from derivations.kernel.numbers import UnknownError
from derivations.kernel.operators import OPERATORS
from derivations.kernel.terms import (
    INFINITY,
    LIMITS,
    REAL,
    TRUE,
    Term,
    all_of,
    any_of,
    between,
    body_at,
    eq,
    fresh,
    implies,
    is_infinite,
    is_number,
    make,
    mentions,
    on_the_way,
    precedes,
    rebuilt,
    substitute,
    var,
)


def _has_value(term: Term, value: Term) -> Term:
    return all_of(converges(term), eq(term, value))


@fact
def differentiate(derivative: Term, *kept: Term) -> Term:
    """By the rules for sums, products and chains. Those in `kept` give bodies that are not taken apart."""
    found = slope_at(derivative, parts(derivative, "derivative")[2], kept)
    return implies(found.condition, _has_value(derivative, found.value))


@fact
def derivative_congruent(derivative: Term, other: Term, *conditions: Term) -> Term:
    """Two bodies are equal wherever some conditions hold, as they do at and around the point. All give only bodies."""
    point, x = parts(derivative, "derivative")[2], fresh(derivative.variable, derivative, other, *conditions)
    wanted = [body_at(condition, x) for condition in conditions]
    same = make("forall", x, implies(all_of(*wanted), eq(body_at(derivative, x), body_at(other, x))))
    around = (all_of(eventually("limit", x, c, point), substitute(c, {x: point})) for c in wanted)
    return implies(all_of(*around, same), together(derivative, make("derivative", x, body_at(other, x), point)))


@fact
def difference_quotient(derivative: Term) -> Term:
    point, h = parts(derivative, "derivative")[2], fresh(var("h"), derivative)
    by_step = make("limit", h, (body_at(derivative, point + h) - body_at(derivative, point)) / h, 0)
    by_place = make("limit", h, (body_at(derivative, h) - body_at(derivative, point)) / (h - point), point)
    return all_of(together(derivative, by_step), together(derivative, by_place))


@fact
def series_as_limit(series: Term) -> Term:
    index, body, low, high = parts(series, "sum")
    n = fresh(index, series, index)
    return together(series, make("limit", n, make("sum", index, body, low, n), high))


@fact
def integral_as_limit(total: Term) -> Term:
    """Not conversely: the limit may exist only by cancelling."""
    x, body, low, high = parts(total, "integral")
    if high is not INFINITY:
        raise RejectedError("the upper limit must be infinite")
    end = fresh(x, total, x)
    return implies(converges(total), _has_value(make("limit", end, make("integral", x, body, low, end), high), total))


@fact
def limit_value(limit: Term, order: Term, *assumed: Term) -> Term:
    """By an expansion of that order, which may ask only what is assumed."""
    parts(limit, *LIMITS)
    try:
        value = tends_to(limit, lambda f: f in assumed or f.op == "finite", max(small(order, ORDERS[-1]), 1))
    except UnknownError:
        raise RejectedError("the expansion does not show a limit") from None
    return implies(all_of(*assumed), make("not", converges(limit)) if is_infinite(value) else _has_value(limit, value))


class _Limit:
    """With a variable that is new to it and to the other terms."""

    def __init__(self, term: Term, *others: Term) -> None:
        self.op, self.point = term.op, parts(term, *LIMITS)[2]
        self.x = fresh(term.variable, term, *others)
        self.body = body_at(term, self.x)

    def of(self, body: Term) -> Term:
        return make(self.op, self.x, body, self.point)

    def near(self, formula: Term, reach: Term) -> Term:
        """It holds on the way: beyond `reach` towards an infinite point, and within it of a finite one."""
        if is_infinite(self.point):
            close, is_fair = self.x >= reach if self.point is INFINITY else self.x <= -reach, TRUE
        else:
            close, is_fair = between(self.x, self.point - reach, self.point + reach), reach > 0
        where = all_of(on_the_way(self.op, self.x, self.point), close)
        return all_of(is_fair, make("forall", self.x, implies(where, formula)))


@fact
def limit_nonnegative(limit: Term, reach: Term) -> Term:
    s = _Limit(limit, reach)
    return implies(s.near(s.body >= 0, reach), limit >= 0)


@fact
def squeeze(limit: Term, lower: Term, upper: Term, reach: Term) -> Term:
    """`lower` and `upper` give only their bodies."""
    s = _Limit(limit, lower, upper, reach)
    below, above = body_at(lower, s.x), body_at(upper, s.x)
    meet = all_of(converges(s.of(above)), _has_value(s.of(below), s.of(above)))
    return implies(
        all_of(meet, s.near(all_of(below <= s.body, s.body <= above), reach)), _has_value(limit, s.of(above))
    )


@fact
def limit_of_parts(limit: Term, *kept: Term) -> Term:
    """A limit passes through continuous functions, as far as the bodies of those in `kept`."""
    s, conditions = _Limit(limit, *kept), list[Term]()
    bodies = {body_at(other, s.x) for other in kept}

    def value(term: Term) -> Term:
        moving = [k for k, a in enumerate(term.args) if mentions(a, s.x)]
        is_function = term.op == "call" and len(moving) == 1 and is_number(term.args[moving[0]])
        if not mentions(term, s.x):
            return term
        if term in bodies or not (term.op in OPERATORS or is_function):
            conditions.append(converges(s.of(term)))
            return s.of(term)
        args = [value(a) for a in term.args]
        y = fresh(s.x, *args, sort=REAL)
        for k in moving if term.op not in ("add", "mul", "abs", "min", "max") else ():
            conditions.append(slope(rebuilt(term, (*args[:k], y, *args[k + 1 :])), y).at(y, args[k]).condition)
        return rebuilt(term, args)

    found = value(s.body)
    return implies(all_of(*conditions), _has_value(limit, found))


def _from_end(limit: Term, *others: Term) -> tuple[_Limit, int]:
    """A limit from one side, in a real variable; and 1 if that side is above its point, else -1."""
    s = _Limit(limit, *others)
    if s.x.sort != REAL or (s.op == "limit" and not is_infinite(s.point)):
        raise RejectedError("the limit must be from one side, in a real variable")
    return s, -1 if s.op == "left_limit" or s.point is INFINITY else 1


@fact
def rises_from_limit(limit: Term, at: Term, strictly: Term) -> Term:
    """A function that rises all the way from an open end to `at` is at least its limit there."""
    (s, sign), op = _from_end(limit, at), ">" if small(strictly, 1) else ">="
    found = slope(s.body, s.x)
    way = all_of(precedes(s.point, s.x), s.x <= at) if sign > 0 else all_of(at <= s.x, precedes(s.x, s.point))
    rising = make("forall", s.x, implies(way, all_of(found.condition, make(op, sign * found.value, 0))))
    premises = converges(limit), precedes(s.point, at) if sign > 0 else precedes(at, s.point), rising
    return implies(all_of(*premises), make(op, body_at(limit, at), limit))


@fact
def concave_between_limits(limit: Term, high: Term, at: Term) -> Term:
    """A concave function is at least the lesser of its limits at two ends: that given, and that at `high`."""
    parts(limit, "right_limit")
    s = _Limit(limit, high, at)
    other, first = make("left_limit", s.x, s.body, high), slope(s.body, s.x)
    second = slope(first.value, s.x)
    bends = all_of(first.condition, second.condition, second.value <= 0)
    concave = make("forall", s.x, implies(between(s.x, s.point, high), bends))
    premises = converges(limit), converges(other), between(at, s.point, high), concave
    return implies(all_of(*premises), any_of(body_at(limit, at) >= limit, body_at(limit, at) >= other))
