"""Fast evaluation for search: a term is compiled once into closures over Arb balls.

Unlike the kernel's evaluator, this one guesses. A narrow ball around an integer is that integer, a series is
extrapolated, and an integral, a limit and a quantifier are tried at a few values. Each guess is counted, so that a
caller can tell.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, reduce
from itertools import accumulate
from math import comb
from operator import add, is_, itemgetter, mul
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq

from derivations.kernel.analysis.slopes import slope_at
from derivations.kernel.claims import RejectedError
from derivations.kernel.enclosures import OPERATIONS, UndefinedError, UnknownError, limits_of
from derivations.kernel.terms import (
    CALCULUS,
    HALF,
    INFINITY,
    INTEGER,
    OUTCOME,
    REAL,
    RELATIONS,
    Symbol,
    Term,
    body_at,
    conjuncts,
    is_infinite,
    negation,
    ordered,
    subterms,
    variables,
)
from derivations.search.points import calculus

# Degrees of truth: `and` is their minimum, `or` their maximum and `not` the change of sign.
NO, UNLIKELY, UNKNOWN, LIKELY, YES = range(-2, 3)

NIL, UNIT = arb(0), arb(1)
NARROW, UNDERFLOW, LARGE = arb(2) ** -56, arb(2) ** -100_000, arb(2) ** 52
OUTCOMES = (NIL, UNIT)  # the probability space: one toss of a fair coin
_PROBES = tuple(map(arb, (0, 1, 2, -1, 0.5, 10, -10, 2.0**-10)))
_LEVIN_TERMS = 22
_ROUGHNESS = dict.fromkeys(("abs", "min", "max"), 2.0**-11) | dict.fromkeys(("floor", "ceiling", "if"), 2.0**-7)


class Values(dict[Any, arb]):
    """A point. The key of a free variable is its term, and that of a bound one its name."""

    work = 0  # operations done so far
    most_work = 3_000  # a sum that would go past this is unknown
    guesses = 0
    horizon = 4  # how many values of an unbounded index are tried

    @cached_property
    def folds(self) -> dict[Term, tuple[list[arb], range, arb]]:
        """For each sum, its parameters, indices and total when it was last worked out."""
        return {}

    def member(self, symbol: Symbol, args: tuple[arb, ...]) -> arb:
        """An entry of a sequence, or a value of a function."""
        raise UnknownError

    def spend(self, work: int) -> None:
        if self.work + work > self.most_work:
            raise UnknownError
        self.work += work


Estimator: TypeAlias = Callable[[Values], arb]
Tester: TypeAlias = Callable[[Values], int]
Scope: TypeAlias = frozenset[Term]


def degree(test: Tester, point: Values) -> int:
    """The degree of truth, which is unknown where a term has no value."""
    try:
        return test(point)
    except (UndefinedError, UnknownError):
        return UNKNOWN


def floor(x: arb, point: Values) -> arb:
    below = x.floor()
    if below.is_exact():
        return below
    if not x.rad() < NARROW:
        raise UnknownError
    point.guesses += 1
    return (x.mid() + 0.5).floor().mid()


def as_integer(x: arb, point: Values) -> arb | None:
    if x.is_integer():
        return x
    return floor(x, point) if x.contains_integer() else None


def small_integer(x: arb, point: Values, within: Term) -> int:
    whole = as_integer(x, point)
    if whole is None:
        raise UndefinedError(within)
    if not abs(whole) < LARGE:
        raise UnknownError
    return int(float(whole))


def _vanishing(x: arb, point: Values) -> None:
    """Take a ball that contains 0 for 0, or give up."""
    if not x.is_zero():
        if not UNDERFLOW < x.rad() < NARROW:
            raise UnknownError
        point.guesses += 1


@lru_cache(maxsize=8192)
def estimator(term: Term, scope: Scope = frozenset()) -> Estimator:
    op = term.op
    if op == "num":
        return _constant(term.data)
    if op == "var":
        return itemgetter(term.data.name if term in scope else term)
    if op in ("sum", "product"):
        return _series(term, scope) if term.high is INFINITY else _fold(term, scope)
    if op in ("expect", "probability"):
        return _average(term, scope)
    if op == "if":
        return _choice(term, scope)
    if op in ("sup", "inf") and _is_parametric(term):
        return _optimum(term, scope)
    if op in ("sup", "inf") and (limits := limits_of(term)):
        return _finite_extremum(term, limits, scope)
    if op in CALCULUS:
        return _calculus(term, scope)
    if op not in _BUILDERS and op not in OPERATIONS:
        return _unknown
    return _BUILDERS.get(op, _tabled)(
        term, *[estimator(a, scope) if a.sort != "formula" else _unknown for a in term.args]
    )


def _unknown(point: Values) -> Any:
    raise UnknownError


def _constant(number: fmpq) -> Estimator:
    ball = arb(number)
    return (lambda point: ball) if ball.is_exact() else lambda point: arb(number)


def _added(term: Term, *parts: Estimator) -> Estimator:
    return reduce(lambda f, g: lambda p: f(p) + g(p), parts) if len(parts) < 9 else _long(add, parts)


def _multiplied(term: Term, *parts: Estimator) -> Estimator:
    return reduce(lambda f, g: lambda p: f(p) * g(p), parts) if len(parts) < 9 else _long(mul, parts)


def _long(operation: Callable[[arb, arb], arb], parts: tuple[Estimator, ...]) -> Estimator:
    return lambda p: reduce(operation, [part(p) for part in parts])


def _divided(term: Term, top: Estimator, bottom: Estimator) -> Estimator:
    def quotient(point: Values) -> arb:
        below = bottom(point)
        if below != NIL:
            return top(point) / below
        _vanishing(below, point)
        raise UndefinedError(term)

    return quotient


def _logarithm(term: Term, argument: Estimator) -> Estimator:
    def log(point: Values) -> arb:
        x = argument(point)
        if x > NIL:
            return x.log()
        if not x < NIL:
            _vanishing(x, point)
        raise UndefinedError(term)

    return log


def _raised(term: Term, base: Estimator, exponent: Estimator) -> Estimator:
    def square(point: Values) -> arb:
        x = base(point)
        return x * x

    def power(point: Values) -> arb:
        x, y = base(point), exponent(point)
        if x > NIL:
            return x.sqrt() if is_root else x**y
        if x < NIL:
            count = as_integer(y, point)
            if count is None:
                raise UndefinedError(term)
            return x**count
        _vanishing(x, point)
        if y < NIL:
            raise UndefinedError(term)
        if y > NIL:
            return NIL
        _vanishing(y, point)
        return UNIT

    is_root = term.exponent is HALF
    return square if term.exponent.op == "num" and term.exponent.data == 2 else power


def _counted(term: Term, *arguments: Estimator) -> Estimator:
    def count(point: Values) -> arb:
        n, *rest = counts = [as_integer(argument(point), point) for argument in arguments]
        if n is None or any(k is None or k < NIL for k in counts):
            raise UndefinedError(term)
        point.work += 10
        if not rest or rest[0] is None:
            return (n + 1).gamma()
        if rest[0] > n:
            return NIL
        if n < 200:
            return arb(comb(int(float(n)), int(float(rest[0]))))
        return (n + 1).gamma() / (rest[0] + 1).gamma() / (n - rest[0] + 1).gamma()

    return count


def _entry(term: Term, index: Estimator) -> Estimator:
    def entry(point: Values) -> arb:
        at = as_integer(index(point), point)
        if at is None:
            raise UndefinedError(term)
        return point.member(term.data, (at,))

    return entry


def _method(method: Callable[[arb], arb]) -> Callable[[Term, Estimator], Estimator]:
    return lambda term, f: lambda p: method(f(p))


def _tabled(term: Term, *arguments: Estimator) -> Estimator:
    def value(point: Values) -> arb:
        point.work += 10 * len(arguments) ** 2
        try:
            return arb(operation(*(argument(point) for argument in arguments)))
        except UndefinedError:
            raise UndefinedError(term) from None

    operation = OPERATIONS[term.op]
    return value


# Those that guess, or that are common enough to be worth a faster way than the table's.
_BUILDERS: dict[str, Callable[..., Estimator]] = {
    "pi": lambda term: lambda p: arb.pi(),
    "add": _added,
    "mul": _multiplied,
    "div": _divided,
    "pow": _raised,
    "log": _logarithm,
    "abs": _method(abs),
    "max": lambda term, *parts: _long(arb.max, parts),
    "min": lambda term, *parts: _long(arb.min, parts),
    "floor": lambda term, f: lambda p: floor(f(p), p),
    "ceiling": lambda term, f: lambda p: -floor(-f(p), p),
    "factorial": _counted,
    "binomial": _counted,
    "entry": _entry,
    "call": lambda term, *parts: lambda p: p.member(term.data, tuple(part(p) for part in parts)),
    **{name: _method(getattr(arb, name)) for name in ("exp", "sinh", "cosh", "tanh", "sin", "cos")},
}


def _choice(term: Term, scope: Scope) -> Estimator:
    test = tester(term.condition, scope)
    then, otherwise = (estimator(a, scope) for a in term.args[1:])
    return lambda p: (then if _decided(test(p), p) else otherwise)(p)


def _decided(truth: int, point: Values) -> bool:
    if truth == UNKNOWN:
        raise UnknownError
    point.guesses += abs(truth) < YES
    return truth > UNKNOWN


def _over(point: Values, name: str, values: Iterable[arb], body: Callable[[Values], Any]) -> list[Any]:
    """The body at each value of a bound variable."""
    outer, results = point.get(name, NIL), []
    try:
        for point[name] in values:
            results.append(body(point))
    finally:
        point[name] = outer
    return results


def _fold(term: Term, scope: Scope) -> Estimator:
    index, body = term.variable, estimator(term.body, scope | {term.variable})
    low, high = (estimator(a, scope) for a in term.args[2:])
    parameters = [estimator(v, scope) for v in ordered(variables(term.body) - {index})]
    operation, empty = (add, NIL) if term.op == "sum" else (mul, UNIT)

    def fold(point: Values) -> arb:
        indices = range(small_integer(low(point), point, term), small_integer(high(point), point, term) + 1)
        values, guesses = [parameter(point) for parameter in parameters], point.guesses
        # An inner sum up to the outer index goes on from where it last stopped.
        before, done, total = point.folds.get(term) or (values, range(indices.start, indices.start), empty)
        if done.start != indices.start or done.stop > indices.stop or not all(map(is_, before, values)):
            done, total = range(indices.start, indices.start), empty
        rest = range(done.stop, indices.stop)
        point.spend(len(rest) * (term.body.size + 2) + 10)
        total = reduce(operation, _over(point, index.data.name, map(arb, rest), body), total)
        if rest and point.guesses == guesses:
            point.folds[term] = values, indices, total
        return total

    return fold


def _series(term: Term, scope: Scope) -> Estimator:
    index, body = term.variable, estimator(term.body, scope | {term.variable})
    low = estimator(term.low, scope)

    def series(point: Values) -> arb:
        first = small_integer(low(point), point, term)
        point.spend(_LEVIN_TERMS * (term.body.size + 20))
        head = _over(point, index.data.name, map(arb, range(first, first + _LEVIN_TERMS + 6)), body)
        point.guesses += 1
        reach = arb(2) ** (ctx.prec // 3)
        near, far = _over(point, index.data.name, (reach + first, reach * reach + first), body)
        if term.op == "product":
            return reduce(mul, head, _limit([x.log() for x in head], 6, only_rest=True).exp())
        if abs(far) * (reach if head[-1] * head[-2] > NIL else 1) > abs(near) * 0.99:
            raise UndefinedError(term)
        return _limit(head, 6)

    return series


def _limit(terms: list[arb], skipped: int, only_rest: bool = False) -> arb:
    """Levin's u-transform of the partial sums, with the change from a lower order as its error."""
    sums = list(accumulate(terms))
    seen = sums[-1] if only_rest else NIL
    if all(abs(x) <= abs(sums[-1]) * NARROW for x in terms[-3:]):
        return sums[-1] - seen + arb(0, (abs(terms[-1]) * 8).upper())

    def transform(order: int) -> arb:
        places = range(skipped, skipped + order + 1)
        weights = [(-1) ** k * comb(order, k - skipped) * (k + 1) ** (order - 2) / terms[k] for k in places]
        total: arb = sum((w * sums[k] for w, k in zip(weights, places, strict=True)), NIL) / sum(weights, NIL)
        return total

    best = transform(len(terms) - skipped - 1)
    return best - seen + arb(0, (abs(best - transform(len(terms) - skipped - 5)) * 4).upper())


def _calculus(term: Term, scope: Scope) -> Estimator:
    moving = {part.op for part in subterms(term.body) if term.variable in part.free}
    if moving & {"call", "entry"}:  # whose values are drawn one by one, and make no smooth function
        return _unknown
    body, name = estimator(term.body, scope | {term.variable}), term.variable.data.name
    ends = [None if is_infinite(end) else estimator(end, scope) for end in term.args[2:]]
    roughness = max((_ROUGHNESS.get(op, 0) for op in moving), default=0)
    exact = _by_formula(term, scope) if term.op == "derivative" else _unknown

    def value(point: Values) -> arb:
        def f(places: list[arb]) -> list[arb]:
            point.spend(len(places) * (term.body.size + 4) // 2)
            return _over(point, name, places, body)

        with suppress(UnknownError):
            return exact(point)
        point.guesses += 1
        places = [end and end(point) for end in ends]
        return _integral(term, f, places, roughness) if term.op == "integral" else _approached(term, f, *places)

    return value


def _by_formula(derivative: Term, scope: Scope) -> Estimator:
    try:
        found = slope_at(derivative, derivative.point)
    except RejectedError:
        return _unknown
    if not found.is_open:
        return _unknown
    here, formula = estimator(body_at(derivative, derivative.point), scope), estimator(found.value, scope)
    is_valid = tester(found.condition, scope)

    def value(point: Values) -> arb:
        here(point)
        return (formula if degree(is_valid, point) > UNKNOWN else _unknown)(point)

    return value


def _integral(term: Term, f: calculus.Values, ends: list[Any], roughness: float) -> arb:
    low, high = ends
    if low is not None and high is not None:
        return calculus.integral(f, low, high, roughness)
    middle = next((end for end in ends if end is not None), NIL)

    def towards(end: Term) -> arb:
        sign = 1 if end is INFINITY else -1
        return sign * calculus.over_half_line(lambda ys: f([middle + sign * y for y in ys]), roughness)

    return sum((sign * towards(end) for sign, end in ((1, term.high), (-1, term.low)) if is_infinite(end)), NIL)


def _approached(term: Term, f: calculus.Values, at: Any) -> arb:
    if term.op == "derivative":
        return calculus.derivative(f, at)

    def side(sign: int) -> arb:
        return calculus.limit(lambda ns: f([sign * n if at is None else at + sign / n for n in ns]))

    if term.op != "limit" or at is None:
        return side(-1 if term.op == "left_limit" or term.point is -INFINITY else 1)
    above, below = side(1), side(-1)
    if not above.overlaps(below):
        raise UndefinedError(term)
    return above.union(below)


def _is_parametric(extremum: Term) -> bool:
    """Of a formula, over a real parameter."""
    is_formula = not any(t.op == "call" or (t.has_binder and t is not extremum) for t in subterms(extremum))
    return is_formula and extremum.variable.sort == REAL and extremum.body is not extremum.variable


def _optimum(term: Term, scope: Scope) -> Estimator:
    x, sign = term.variable, 1 if term.op == "inf" else -1
    body, test = estimator(term.body, scope | {x}), tester(term.condition, scope | {x})
    sides = (side for c in conjuncts(term.condition) if c.op in RELATIONS and x in c.args for side in c.args)
    ends = [estimator(side, scope) for side in sides if x not in variables(side)]

    def value(point: Values) -> arb:
        def at(place: arb) -> arb | None:
            point.spend(term.size // 2)
            return _over(point, x.data.name, [place], lambda p: sign * body(p) if test(p) > UNKNOWN else None)[0]  # type: ignore[no-any-return]

        point.guesses += 1
        return sign * calculus.least(at, [end(point) for end in ends])

    return value


def _finite_extremum(term: Term, limits: tuple[Term, Term], scope: Scope) -> Estimator:
    index, ends = term.variable, [estimator(limit, scope) for limit in limits]
    body, test = estimator(term.body, scope | {index}), tester(term.condition, scope | {index})

    def extremum(point: Values) -> arb:
        first, last = (small_integer(floor(end(point), point), point, term) for end in ends)
        point.spend(max(last - first + 1, 0) * (term.size + 2) + 10)
        indices = map(arb, range(first, last + 1))
        found = _over(point, index.data.name, indices, lambda p: body(p) if _decided(test(p), p) else None)
        values: list[arb] = [value for value in found if value is not None]
        if not values:
            raise UndefinedError(term)
        return reduce(arb.max if term.op == "sup" else arb.min, values)

    return extremum


def _average(term: Term, scope: Scope) -> Estimator:
    outcome, inside = term.args
    if term.op == "expect":
        body = estimator(inside, scope | {outcome})
    else:
        test = tester(inside, scope | {outcome})
        body = lambda p: arb(int(_decided(test(p), p)))  # noqa: E731
    return lambda p: sum(_over(p, outcome.data.name, OUTCOMES, body), NIL) / len(OUTCOMES)


# The truth of each relation where its left side is below, at and above its right side.
_SIGNS = {"<=": (1, 1, -1), "<": (1, -1, -1), ">=": (-1, 1, 1), ">": (-1, -1, 1), "==": (-1, 1, -1), "!=": (1, -1, 1)}


def compared(op: str, left: arb, right: arb) -> int:
    below, at, above = _SIGNS[op]
    gap = left - right
    if gap < NIL:
        return below * YES
    if gap > NIL:
        return above * YES
    if gap.is_zero():
        return at * YES
    return at if gap.rad() < NARROW * (abs(left) + UNIT) else UNKNOWN


@lru_cache(maxsize=8192)
def tester(formula: Term, scope: Scope = frozenset()) -> Tester:
    op, args = formula.op, formula.args
    if op in RELATIONS:
        left, right = estimator(args[0], scope), estimator(args[1], scope)
        return lambda p: compared(op, left(p), right(p))
    if op in ("forall", "exists"):
        every = _every(formula if op == "forall" else negation(formula), scope)
        return every if op == "forall" else lambda p: -every(p)
    if op in ("integer", "finite", "converges"):
        return _property(op, estimator(args[0], scope))
    if op in ("var", "call"):  # an event, whose value is 0 or 1
        happens = estimator(formula, scope)
        return lambda p: YES if happens(p) > NIL else NO
    if op not in ("and", "or", "not", "implies"):
        return _unknown
    parts = [tester(a, scope) for a in args]
    if op == "not":
        return lambda p: -parts[0](p)
    if op == "or":
        return lambda p: max([degree(part, p) for part in parts], default=NO)
    if op == "implies":
        return lambda p: -premise if (premise := parts[0](p)) < UNKNOWN else max(-premise, parts[1](p))
    return lambda p: _least(part(p) for part in parts)


def _least(truths: Iterator[int]) -> int:
    least = YES
    for truth in truths:
        if truth < UNKNOWN:
            return truth
        least = min(least, truth)
    return least


def _property(op: str, argument: Estimator) -> Tester:
    def test(point: Values) -> int:
        x = argument(point)
        if op == "integer":
            return NO if as_integer(x, point) is None else YES
        return YES if x.is_finite() else UNKNOWN

    return test


def _every(formula: Term, scope: Scope) -> Tester:
    variable, inside = formula.args
    body = tester(inside, scope | {variable})
    guards = conjuncts(inside.premise) if inside.op == "implies" else ()
    if inside.op == "or":
        guards = tuple(map(negation, inside.args))
    pairs = [g.args if g.op == "<=" else g.args[::-1] for g in guards if g.op in ("<=", ">=")]
    lows = [estimator(a, scope) for a, b in pairs if b is variable is not a and variable not in a.free]
    highs = [estimator(b, scope) for a, b in pairs if a is variable is not b and variable not in b.free]

    def tried(point: Values) -> tuple[Sequence[arb], bool]:
        """Some values of the variable, and whether they are all that matter."""
        if variable.sort == OUTCOME:
            return OUTCOMES, True
        if variable.sort == REAL:
            return [*_PROBES, *(end(point) for end in lows + highs)], False
        if variable.sort != INTEGER:
            return OUTCOMES, False
        first = -floor(-lows[0](point), point) if lows else -UNIT
        if highs and (last := floor(highs[0](point), point)) - first < 6 * point.horizon:
            count = int(float((last - first).max(-UNIT))) + 1
            return [first + k for k in range(count)], bool(lows)
        return [first + k for k in range(point.horizon)], False

    def every(point: Values) -> int:
        values, complete = tried(point)
        point.spend(len(values) * inside.size)
        truths = _over(point, variable.data.name, values, body)
        return int(min(YES if complete else LIKELY, *truths, YES))

    return every
