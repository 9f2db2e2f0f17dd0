"""Facts on Lebesgue's integral over an interval. Where an argument gives only its body, any binder will do.

A function that has a derivative at every point of an interval is the integral of that derivative, if that integral
exists. So no fact here asks for a continuous derivative.
"""

from derivations.kernel.analysis.slopes import slope
from derivations.kernel.calculus import continuous
from derivations.kernel.claims import RejectedError
from derivations.kernel.definedness import is_integer, throughout
from derivations.kernel.facts.table import converges, fact, parts, together, unit
from derivations.kernel.operators import BOUNDED, OPERATORS
from derivations.kernel.terms import (
    INFINITY,
    PI,
    TRUE,
    ZERO,
    Term,
    add,
    all_of,
    any_of,
    between,
    body_at,
    eq,
    forall,
    fresh,
    implies,
    in_range,
    is_infinite,
    log,
    make,
    mentions,
    num,
    plainly_integer,
    precedes,
    rebuilt,
    substitute,
    subterms,
    var,
)

_KEEP_BOUNDS = ("add", "mul", "abs", "min", "max", "floor", "ceiling", "exp")


class _Integral:
    """With a variable that is new to it and to the other terms."""

    def __init__(self, term: Term, *others: Term) -> None:
        _, _, self.low, self.high = parts(term, "integral")
        self.x = fresh(term.variable, term, *others)
        self.body, self.converges = body_at(term, self.x), converges(term)
        self.is_forward = precedes(self.low, self.high)

    def of(self, body: Term, *limits: Term) -> Term:
        return make("integral", self.x, body, *(limits or (self.low, self.high)))

    def inside(self, formula: Term, strictly: bool = True) -> Term:
        return throughout(self.x, self.low, self.high, formula, strictly)

    def at_ends(self, body: Term) -> tuple[Term, Term]:
        """Its limits from within, for an integral that runs forward."""
        sides = ("right_limit", self.low), ("left_limit", self.high)
        first, last = (make("limit" if is_infinite(end) else op, self.x, body, end) for op, end in sides)
        return first, last

    def is_slope_of(self, primitive: Term) -> Term:
        found = slope(primitive, self.x)
        return all_of(self.converges, self.inside(all_of(found.condition, eq(found.value, self.body))))


@fact
def integral_congruent(total: Term, other: Term) -> Term:
    """`other` gives only its body."""
    s = _Integral(total, other)
    return implies(s.inside(eq(s.body, body_at(other, s.x))), together(total, s.of(body_at(other, s.x))))


@fact
def integral_linear(*weighted: Term) -> Term:
    """Weights and integrals in turn, all with the same limits."""
    s, pairs = _Integral(weighted[1], *weighted), list(zip(weighted[::2], weighted[1::2], strict=True))
    if any(parts(total, "integral")[2:] != (s.low, s.high) for _, total in pairs):
        raise RejectedError("the limits differ")
    both = s.of(add(weight * body_at(total, s.x) for weight, total in pairs))
    conclusion = all_of(converges(both), eq(both, add(weight * total for weight, total in pairs)))
    return implies(all_of(*(converges(total) for _, total in pairs)), conclusion)


@fact
def integral_nonnegative(total: Term) -> Term:
    s = _Integral(total)
    return implies(all_of(precedes(s.low, s.high, strictly=False), s.inside(s.body >= 0)), total >= 0)


@fact
def integral_positive(total: Term) -> Term:
    s = _Integral(total)
    return implies(all_of(s.is_forward, s.converges, s.inside(s.body > 0)), total > 0)


@fact
def integral_split(total: Term, middle: Term) -> Term:
    s = _Integral(total, middle)
    first, second = s.of(s.body, s.low, middle), s.of(s.body, middle, s.high)
    return implies(all_of(converges(first), converges(second)), all_of(s.converges, eq(total, first + second)))


@fact
def integral_part(total: Term, low: Term, high: Term) -> Term:
    s = _Integral(total, low, high)
    within = (any_of(between(end, s.low, s.high, False), between(end, s.high, s.low, False)) for end in (low, high))
    return implies(all_of(s.converges, *within), converges(s.of(s.body, low, high)))


@fact
def integral_dominated(total: Term, larger: Term) -> Term:
    """`larger` gives only its body."""
    s = _Integral(total, larger)
    bound = body_at(larger, s.x)
    return implies(all_of(converges(s.of(bound)), s.inside(make("abs", s.body) <= make("abs", bound))), s.converges)


@fact
def integral_proper(total: Term) -> Term:
    s = _Integral(total)
    if is_infinite(s.low) or is_infinite(s.high):
        raise RejectedError("the limits must be finite")
    return implies(s.inside(_bounded(s.body, s.x), strictly=False), s.converges)


@fact
def integral_improper(total: Term) -> Term:
    """At each end the body is bounded; or, with the end sent to u = oo, it is O(1/(u*log(u)**(3/2)))."""
    s = _Integral(total)
    bounded, u, ends = _bounded(s.body, s.x), s.x, []
    for end, inwards in ((s.low, 1), (s.high, -1)):
        place, speed = (-inwards * u, u) if is_infinite(end) else (end + inwards / u, 1 / u)
        small = converges(make("limit", u, substitute(s.body, {u: place}) * speed * log(u) ** num(3, 2), INFINITY))
        ends.append(small if is_infinite(end) else any_of(substitute(bounded, {u: end}), small))
    return implies(all_of(precedes(s.low, s.high, strictly=False), s.inside(bounded), *ends), s.converges)


def _bounded(term: Term, x: Term) -> Term:
    """A condition such that the term is bounded on any closed, finite interval throughout which it holds."""
    op, args = term.op, term.args
    if x not in term.free or op in (*BOUNDED, "probability"):
        return TRUE
    is_power = op == "pow" and args[1].op == "num" and args[1].data >= 0
    if op in _KEEP_BOUNDS or op == "if" or is_power or (op == "div" and not mentions(args[1], x)):
        return all_of(*(_bounded(a, x) for a in args[op == "if" :]))
    if op in ("sum", "product") and term.high is not INFINITY and not any(mentions(a, x) for a in args[2:]):
        i = fresh(term.variable, term)
        return forall(i, implies(in_range(i, term.low, term.high), _bounded(body_at(term, i), x)))
    return all_of(_bounded(args[0], x), _continuous(1 / args[1], x)) if op == "div" else _continuous(term, x)


def _continuous(term: Term, x: Term) -> Term:
    """As `continuous`, which serves where a root meets 0. Where it does not serve, the term must be differentiable."""
    for part in (t for t in subterms(term) if x in t.free):
        row = OPERATORS.get(part.op)
        is_count = part.op == "pow" and part.exponent.op != "num" and plainly_integer(part.exponent)
        if is_count or not (row and (row.partials or row.means or part.op in ("min", "max"))):
            return slope(term, x).condition
    return continuous(term, x)


@fact
def antiderivative(total: Term, primitive: Term) -> Term:
    """Between finite limits. `primitive` gives only its body."""
    s = _Integral(total, primitive)
    if is_infinite(s.low) or is_infinite(s.high):
        raise RejectedError("the limits must be finite")
    F, value = body_at(primitive, s.x), body_at(primitive, s.high) - body_at(primitive, s.low)
    return implies(all_of(s.is_slope_of(F), s.inside(_continuous(F, s.x), strictly=False)), eq(total, value))


@fact
def improper_antiderivative(total: Term, primitive: Term) -> Term:
    s = _Integral(total, primitive)
    first, last = s.at_ends(F := body_at(primitive, s.x))
    return implies(all_of(s.is_forward, s.is_slope_of(F)), eq(total, last - first))


@fact
def substitution(total: Term, change: Term, direction: Term) -> Term:
    """`change` is an integral whose body is the old variable in terms of the new, and whose limits are the new ones."""
    old, new, sign = parts(total, "integral")[2:], _Integral(change, total), unit(direction)
    found, reached = slope(new.body, new.x), []
    for k, end in enumerate(old[::sign]):  # the arctangent brings an infinite end within reach of a limit
        limit = new.at_ends(make("atan", new.body) if is_infinite(end) else new.body)[k]
        reached += [converges(limit), eq(limit, (PI if end is INFINITY else -PI) / 2 if is_infinite(end) else end)]
    premises = new.is_forward, new.inside(all_of(found.condition, sign * found.value > 0)), *reached
    return implies(all_of(*premises), together(total, new.of(body_at(total, new.body) * sign * found.value)))


@fact
def exchange(double: Term) -> Term:
    """Fubini and Tonelli: two integrals, sums or expectations, one directly inside the other, in the other order."""
    kinds = "integral", "sum", "expect"
    _, _, *limits = parts(double, *kinds)
    x = fresh(double.variable, double)
    _, _, *inner_limits = parts(inner := body_at(double, x), *kinds)
    y = fresh(inner.variable, inner, x, double)
    if any(mentions(limit, x) for limit in inner_limits):
        raise RejectedError("the inner limits must be fixed")
    body = body_at(inner, y)
    sizes = rebuilt(inner, (y, make("abs", body), *inner_limits))
    each = converges(sizes if inner.op == "sum" else inner)
    if double.op == "integral":
        always = throughout(x, limits[0], limits[1], each)
    else:
        always = forall(x, implies(in_range(x, *limits) if limits else TRUE, each))
    swapped = rebuilt(inner, (y, rebuilt(double, (x, body, *limits)), *inner_limits))
    conclusion = all_of(converges(double), converges(swapped), eq(double, swapped))
    return implies(all_of(always, converges(rebuilt(double, (x, sizes, *limits)))), conclusion)


@fact
def tail_integral(mean: Term) -> Term:
    """The mean of a quantity that is not negative is the integral of its tail, whether that is closed or open."""
    w, x = parts(mean, "expect")
    t = fresh(var("t"), mean)
    tails = [make("integral", t, make("probability", w, event), ZERO, INFINITY) for event in (x > t, x >= t)]
    exist = [converges(term) for term in (mean, *tails)]
    return implies(all_of(forall(w, x >= 0), any_of(*exist)), all_of(*exist, *(eq(mean, tail) for tail in tails)))


@fact
def sum_against_integral(total: Term, integral: Term, direction: Term) -> Term:
    """Each term is at most the body all along its own step of length 1; or at least, if the direction is -1."""
    (_, _, low, high), s, sign = parts(total, "sum"), _Integral(integral, total), unit(direction)
    k = fresh(total.variable, total, integral, s.x)
    if is_infinite(s.low) or s.high is -INFINITY or (high is INFINITY) != (s.high is INFINITY):
        raise RejectedError("both must end, or neither")
    term, start = body_at(total, k), s.low + k - low

    def always(formula: Term) -> Term:
        return make("forall", k, implies(in_range(k, low, high), formula))

    steps = always(make("forall", s.x, implies(between(s.x, start, start + 1), sign * (s.body - term) >= 0)))
    conclusion = sign * (integral - total) >= 0
    if high is not INFINITY:
        fits = all_of(is_integer(high), low - 1 <= high, eq(s.high - s.low, high - low + 1))
        return implies(all_of(is_integer(low), s.converges, fits, steps), conclusion)
    exists = always(term >= 0) if sign > 0 else converges(total)
    return implies(all_of(is_integer(low), s.converges, exists, steps), all_of(converges(total), conclusion))
