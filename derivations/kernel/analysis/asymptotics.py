"""Limits, from an expansion of each term as u grows without bound: a sum of scales, and an error of some order.

A scale is a product of powers of u, log(u), log(log(u)) and so on, and of exponentials of scales that grow. Exponents
and coefficients are terms. All that is used of their signs is asked of `knows`. An expansion also shows that what
moves in the term is defined from some point on. Where none can be had, `UnknownError` is raised.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache, reduce
from math import factorial
from typing import NamedTuple, TypeAlias, Union

from flint import fmpq

from derivations.kernel import polynomials as poly
from derivations.kernel.analysis.slopes import slope_at
from derivations.kernel.calculus import derivative, smooth
from derivations.kernel.claims import RejectedError
from derivations.kernel.intervals import NEGATIVE, NOUGHT, POSITIVE, SIGNS_OF
from derivations.kernel.numbers import UnknownError
from derivations.kernel.operators import BOUNDED, OPERATORS
from derivations.kernel.operators.rows import everywhere
from derivations.kernel.terms import (
    HALF,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    ZERO,
    Term,
    add,
    body_at,
    conjuncts,
    eq,
    exp,
    fresh,
    is_comparison,
    is_infinite,
    log,
    make,
    mentions,
    negation,
    num,
    plainly_integer,
    rebuilt,
    sqrt,
    substitute,
    var,
)

ORDERS = (1, 2, 3, 5, 8)  # of the Taylor polynomials, in the order in which they are worth trying
LONGEST = 40
_Y = var("·y")

# Each base with its exponent. A base is the k-fold logarithm of u, given as k, or the exponential of a scale.
Scale: TypeAlias = tuple[tuple[Union[int, "Scale"], Term], ...]
Knows: TypeAlias = Callable[[Term], bool]  # True only for a formula that holds
_Terms: TypeAlias = dict[Scale, Term]


class Expansion(NamedTuple):
    terms: _Terms
    errors: tuple[Scale, ...] = ()  # the rest is at most a multiple of their sum

    @property
    def as_error(self) -> Expansion:
        return Expansion({}, (*self.terms, *self.errors))


_BOUNDED = Expansion({}, ((),))


def tends_to(limit: Term, knows: Knows, order: int) -> Term:
    """The value of a limit, or an infinity for a body that tends to one. Two sides must be known to agree."""
    first, *others = sides_of(limit, knows, order)
    for other in others:
        if other is not first and (is_infinite(first) or is_infinite(other) or not knows(eq(first, other))):
            raise UnknownError(limit)
    return first


def sides_of(limit: Term, knows: Knows, order: int) -> list[Term]:
    """What the body tends to, on each side from which the limit is taken."""
    x, point = fresh(limit.variable, limit), limit.point
    if is_infinite(point):
        starts: list[_Terms] = [{((0, ONE),): ONE if point is INFINITY else -ONE}]
    else:
        steps = {"limit": (ONE, -ONE), "right_limit": (ONE,), "left_limit": (-ONE,)}[limit.op]
        starts = [_collected([((), point), (((0, -ONE),), step)]) for step in steps]
    try:
        return [_Expander(x, Expansion(start), knows, order).limit(body_at(limit, x)) for start in starts]
    except RejectedError:
        raise UnknownError(limit) from None


class _Expander:
    def __init__(self, x: Term, start: Expansion, knows: Knows, order: int) -> None:
        self.x, self.knows, self.order = x, knows, order
        self._known, self._growths = {x: start}, dict[Scale, int]()

    def limit(self, term: Term) -> Term:
        f = self.of(term)
        if direction := self._direction(f):
            return INFINITY if direction > 0 else MINUS_INFINITY
        return self._settled(f)[0]

    def of(self, term: Term) -> Expansion:
        if term not in self._known:
            if mentions(term, self.x):
                self._known[term] = self._moving(term)
            else:
                self._require(make("finite", term))
                self._known[term] = Expansion(_collected([((), term)]))
        return self._known[term]

    def _moving(self, term: Term) -> Expansion:
        op, args = term.op, term.args
        match op:
            case "add" | "mul":
                return reduce(self._plus if op == "add" else self._times, map(self.of, args))
            case "div":
                return self._times(self.of(args[0]), self._raised(self.of(args[1]), -ONE))
            case "pow":
                return self._power(*args)
            case "exp":
                return self._exp(self.of(args[0]))
            case "log":
                return self._log(self.of(args[0]))
            case "abs":
                f = self.of(args[0])
                with suppress(UnknownError):
                    return self._times(self.of(num(self._sign(self._factored(f)[1]))), f)
                return f.as_error
            case "max" | "min":
                sign = 1 if op == "max" else -1
                return self.of(reduce(lambda a, b: (a + b + sign * make("abs", a - b)) / 2, args))
            case "floor" | "ceiling":
                with suppress(UnknownError):
                    return self._rounded(op, args[0])
                return self._plus(self.of(args[0]), _BOUNDED)
            case "if":
                return self.of(args[1] if self._eventually(args[0]) else args[2])
            case "factorial" if plainly_integer(args[0]):
                return self.of(make("gamma", args[0] + 1))
            case "binomial" if all(map(plainly_integer, args)) and self._eventually(args[0] >= args[1]):
                whole, first, second = (make("factorial", n) for n in (*args, args[0] - args[1]))
                if self._eventually(args[1] >= 0):
                    return self.of(whole / first / second)
            case "derivative" if self._eventually(make("converges", term)):
                self.of(body_at(term, term.point))
                return self.of(slope_at(term, term.point).value)
        if op not in OPERATORS:
            raise UnknownError(term)
        means = OPERATORS[op].means
        return self.of(means(*args)) if means else self._function(term)

    def _rounded(self, op: str, argument: Term) -> Expansion:
        """Of an argument that tends to a rational. At an integer it matters from which side."""
        centre = self._settled(self.of(argument))[0]
        if centre.op != "num":
            raise UnknownError(argument)
        if op == "floor":
            return self.of(num(centre.data.floor() - (centre.data.q == 1 and self._eventually(argument < centre))))
        return self.of(num(centre.data.ceil() + (centre.data.q == 1 and self._eventually(argument > centre))))

    def _function(self, term: Term) -> Expansion:
        *fixed, argument = term.args
        if any(mentions(a, self.x) or not self.of(a) for a in fixed):
            raise UnknownError(term)
        f, y = self.of(argument), fresh(_Y, term)
        try:
            if (special := self._at_an_end(term, argument, self._direction(f))) is not None:
                return self._plus(self.of(special[0]), self.of(special[1]).as_error)
            return self._analytic(rebuilt(term, (*fixed, y)), y, f)
        except UnknownError:
            if term.op not in BOUNDED or OPERATORS[term.op].domain is not everywhere:
                raise
            return _BOUNDED

    def _at_an_end(self, term: Term, z: Term, direction: int) -> tuple[Term, Term] | None:
        """A function at an end of its domain: its main part, and the size of the rest."""
        match term.op, direction:
            case "atan", 1 | -1:
                return direction * PI / 2 - make("atan", 1 / z), ZERO
            case "erfc", -1:
                return 2 - make("erfc", -z), ZERO
            case "erfc", 1:
                return (main := exp(-(z**2)) / (z * sqrt(PI))), main / z**2
            case "gamma", 1:
                return (main := sqrt(2 * PI) * exp((z - HALF) * log(z) - z)), main / z
            case "gammainc", 1 if self.knows(term.args[0] > 0):
                return ONE, z ** (term.args[0] - 1) * exp(-z)
            case "gammainc", 0 if self._sign(self._settled(self.of(z))[0]) == 0 and self.knows(term.args[0] > 0):
                return (ZERO, z ** term.args[0]) if self._eventually(z > 0) else None
        return None

    def _power(self, base: Term, exponent: Term) -> Expansion:
        if not mentions(exponent, self.x):
            return self._raised(self.of(base), self.of(exponent).terms.get((), ZERO))
        if mentions(base, self.x) or self.knows(base > 0):
            return self.of(exp(exponent * log(base)))
        self.of(base)
        self._require(make("abs", base) <= 1)
        if not (plainly_integer(exponent) and self._eventually(exponent >= 0)):
            raise UnknownError(exponent)
        return self.of(((1 + make("abs", base)) / 2) ** exponent).as_error

    def _eventually(self, formula: Term) -> bool:
        """Whether it holds from some point on. If not, it fails from some point on."""
        op, args = formula.op, formula.args
        if op in ("and", "or"):
            return (all if op == "and" else any)(map(self._eventually, args))
        if op in ("not", "implies"):
            return not self._eventually(args[0]) or (op == "implies" and self._eventually(args[1]))
        if not mentions(formula, self.x):
            return self.knows(formula) or not self._require(negation(formula))
        if is_comparison(formula):
            gap = self.of(formula.left - formula.right)
            sign = self._sign(self._factored(gap)[1]) if gap.errors or self._leading(gap.terms) else 0
            return bool(SIGNS_OF[op] & (NOUGHT, POSITIVE, NEGATIVE)[sign])
        if op == "converges" and args[0].op == "derivative":
            found = slope_at(args[0], args[0].point)
            if found.is_open and self._eventually(found.condition):
                return True
        raise UnknownError(formula)

    # Arithmetic on expansions.

    def _plus(self, f: Expansion, g: Expansion) -> Expansion:
        return self._pruned(_collected([*f.terms.items(), *g.terms.items()]), [*f.errors, *g.errors])

    def _times(self, f: Expansion, g: Expansion) -> Expansion:
        terms = _collected((_product(s, t), c * d) for s, c in f.terms.items() for t, d in g.terms.items())
        pairs = (f.errors, g.as_error.errors), (g.errors, tuple(f.terms))
        return self._pruned(terms, [_product(s, t) for errors, scales in pairs for s in errors for t in scales])

    def _pruned(self, terms: _Terms, errors: Iterable[Scale]) -> Expansion:
        kept: list[Scale] = []
        for error in errors:
            if not any(self._within(error, other) for other in kept):
                kept = [*(other for other in kept if not self._within(other, error)), error]
        terms = {s: c for s, c in terms.items() if not any(self._within(s, error) for error in kept)}
        if len(terms) + len(kept) > LONGEST:
            raise UnknownError
        return Expansion(terms, tuple(kept))

    def _raised(self, f: Expansion, exponent: Term) -> Expansion:
        if exponent.op == "num" and exponent.data.q == 1 and 0 <= exponent.data <= 12:
            return reduce(self._times, [f] * int(exponent.data.p), self.of(ONE))
        scale, size, ratio = self._factored(f)
        if self._sign(size) < 0 and not plainly_integer(exponent):
            raise UnknownError(exponent)
        y = fresh(_Y, exponent)
        main = Expansion(_collected([(_power(scale, exponent), size**exponent)]))
        return self._times(main, self._analytic(y**exponent, y, ratio))

    def _log(self, f: Expansion) -> Expansion:
        scale, size, ratio = self._factored(f)
        if self._sign(size) < 0:
            raise UnknownError(size)
        y = _Y
        main = Expansion(_collected([((), log(size)), *_logarithm(scale).items()]))
        return self._plus(main, self._analytic(log(y), y, ratio))

    def _exp(self, f: Expansion) -> Expansion:
        large = {s: c for s, c in f.terms.items() if self._growth(s) > 0}
        rest, y = Expansion({s: c for s, c in f.terms.items() if s not in large}, f.errors), _Y
        main = _product(tuple((_exponential(s), c) for s, c in large.items()))
        return self._times(Expansion({main: ONE}), self._analytic(exp(y), y, rest))

    def _analytic(self, function: Term, y: Term, f: Expansion) -> Expansion:
        """Taylor's theorem, for a function of y, at the limit of f."""
        centre, small = self._settled(f)
        self._require(substitute(smooth(function, y), {y: centre}))
        total, power = Expansion({}), self.of(ONE)
        for k in range(self.order):
            weight = Expansion(_collected([((), substitute(function, {y: centre}) / factorial(k))]))
            total, power = self._plus(total, self._times(weight, power)), self._times(power, small)
            if not power.as_error.errors:
                break
            function = derivative(function, y)
        return self._plus(total, power.as_error)

    # Comparisons.

    def _settled(self, f: Expansion) -> tuple[Term, Expansion]:
        """The finite limit of f, and the rest, which vanishes."""
        large, level, small = ({s: c for s, c in f.terms.items() if self._growth(s) == k} for k in (1, 0, -1))
        if self._leading(large) or any(self._growth(error) >= 0 for error in f.errors):
            raise UnknownError
        return _simple(add(level.values())), Expansion(small, f.errors)

    def _direction(self, f: Expansion) -> int:
        """1 or -1 if f tends to an infinity; 0 if none of its terms does."""
        large = {s: c for s, c in f.terms.items() if self._growth(s) > 0}
        return self._sign(self._factored(f)[1]) if self._leading(large) else 0

    def _factored(self, f: Expansion) -> tuple[Scale, Term, Expansion]:
        """A scale, a coefficient that is not 0, and the ratio of f to their product, which tends to 1."""
        found = self._leading(f.terms)
        if found is None or any(self._growth(_ratio(error, found[0])) >= 0 for error in f.errors):
            raise UnknownError
        scale, size, rest = found
        terms = _collected([((), ONE), *((_ratio(s, scale), c / size) for s, c in rest.items())])
        return scale, size, Expansion(terms, tuple(_ratio(error, scale) for error in f.errors))

    def _leading(self, terms: _Terms) -> tuple[Scale, Term, _Terms] | None:
        """The largest scale whose coefficient is not 0, that coefficient, and the smaller terms."""
        while terms:
            top = next((s for s in terms if all(self._within(other, s) for other in terms)), None)
            if top is None:
                raise UnknownError
            rest = {s: c for s, c in terms.items() if self._growth(_ratio(s, top))}
            size, terms = _simple(add(c for s, c in terms.items() if s not in rest)), rest
            if self._sign(size):
                return top, size, rest
        return None

    def _within(self, scale: Scale, other: Scale) -> bool:
        with suppress(UnknownError):
            return scale == other or self._growth(_ratio(scale, other)) <= 0
        return False

    def _growth(self, scale: Scale) -> int:
        """1 if it grows without bound, -1 if it vanishes, and 0 if it is 1."""
        if scale not in self._growths:
            if all(isinstance(base, int) for base, _ in scale):  # each of these outgrows any power of the next
                self._growths[scale] = next(filter(None, (self._sign(e) for _, e in scale)), 0)
            else:
                found = self._leading(_logarithm(scale))
                self._growths[scale] = self._sign(found[1]) if found else 0
        return self._growths[scale]

    def _sign(self, number: Term) -> int:
        if number.op == "num":
            return int(number.data > 0) - int(number.data < 0)
        if number.op == "log" and self.knows(number.argument > 0):
            return self._sign(_simple(number.argument - 1))
        return 1 if self.knows(number > 0) else -1 if self.knows(number < 0) else 1 - self._require(eq(number, 0))

    def _require(self, formula: Term) -> bool:
        if not all(map(self.knows, conjuncts(formula))):
            raise UnknownError(formula)
        return True


def _collected(parts: Iterable[tuple[Scale, Term]]) -> _Terms:
    total: _Terms = {}
    for scale, coefficient in parts:
        total[scale] = _simple(total[scale] + coefficient if scale in total else coefficient)
    return {scale: c for scale, c in total.items() if c is not ZERO}


@lru_cache(maxsize=4096)
def _product(*scales: Scale) -> Scale:
    total: dict[int | Scale, Term] = {}
    for base, e in (power for scale in scales for power in scale):
        total[base] = _simple(total[base] + e if base in total else e)
    return tuple(sorted(((base, e) for base, e in total.items() if e is not ZERO), key=lambda power: _rank(power[0])))


def _rank(base: int | Scale) -> tuple[object, ...]:
    return (0, base) if isinstance(base, int) else (1, [(_rank(inner), e.rank) for inner, e in base])


def _power(scale: Scale, exponent: Term) -> Scale:
    return _product(tuple((base, e * exponent) for base, e in scale))


@lru_cache(maxsize=4096)
def _ratio(scale: Scale, other: Scale) -> Scale:
    return _product(scale, _power(other, -ONE))


def _logarithm(scale: Scale) -> _Terms:
    return _collected((((base + 1, ONE),) if isinstance(base, int) else base, e) for base, e in scale)


def _exponential(scale: Scale) -> int | Scale:
    """The base that is the exponential of a scale which grows."""
    base, e = scale[0]
    return base - 1 if len(scale) == 1 and isinstance(base, int) and base > 0 and e is ONE else scale


@lru_cache(maxsize=4096)
def _simple(term: Term) -> Term:
    """Multiplied out, with rationals worked out, so that most equal coefficients are one term."""
    return poly.term_of(_poly(term))


@lru_cache(maxsize=4096)
def _poly(term: Term) -> poly.Poly:
    if term.op in ("add", "mul"):
        parts = map(_poly, term.args)
        return poly.plus(*parts) if term.op == "add" else reduce(poly.product, parts)
    if term.op not in OPERATORS:
        return poly.constant(term.data) if term.op == "num" else poly.atom(term)
    row, args = OPERATORS[term.op], [_simple(a) for a in term.args]
    if all(a.op == "num" for a in args) and (row.minds_domain or row.domain is everywhere):
        with suppress(ArithmeticError):
            if isinstance(value := row.value(*(a.data for a in args)), fmpq):
                return poly.constant(value)
    if term.op == "div" and args[0] is not ONE:
        return _poly(args[0] * (1 / args[1]))
    if term.op == "pow" and args[1].op == "num" and args[1].data.q == 1 and 0 <= args[1].data <= 12:
        return reduce(poly.product, [_poly(args[0])] * int(args[1].data.p), poly.UNIT)
    return poly.UNIT if term.op == "pow" and args[0] is ONE else poly.atom(rebuilt(term, args))
