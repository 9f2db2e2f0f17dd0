"""A ball that contains an integral: Arb's quadrature, and a proved bound on the last stretch at each improper end."""

from __future__ import annotations

from contextlib import closing, suppress

from flint import acb, arb, ctx, fmpq

from derivations.kernel.analysis.holomorphic import Evaluates, Function, continued, written_out
from derivations.kernel.analysis.improper import LastStretch
from derivations.kernel.numbers import Number, OutOfReachError, UndefinedError, UnknownError, compare
from derivations.kernel.precision import precision
from derivations.kernel.terms import INFINITY, Term, body_at, fresh, is_infinite, var

MOST_BITS = 1_200
_PATIENT_BITS = 300  # above which a want of evaluations is final
_SIMPLE_POINTS, _BESIDE = [fmpq(k, 2) for k in range(-8, 9)], fmpq(1, 64)


def integral(at: Evaluates, term: Term) -> Number:
    low, high = (None if is_infinite(end) else at.value(end) for end in term.args[2:])
    if term.low is term.high or (low is not None and high is not None and high - low == 0):
        return fmpq(0)
    if ctx.prec > MOST_BITS:
        raise OutOfReachError(term)
    outwards = 1 if term.high is INFINITY or (term.low is not INFINITY and low is None) else -1
    if low is None or high is None:
        middle = low + outwards if low is not None else high - outwards if high is not None else fmpq(0)
    else:
        middle = (low + high) / 2
    try:
        body = _Integrand(at, term)
        if low is not None and high is not None and body.is_regular(low) and body.is_regular(high):
            return body.quadrature(body.function, low, high)
        return body.towards(middle, term.high) - body.towards(middle, term.low)
    except UnknownError as error:
        reach = middle - 9 * outwards if low is None else low, middle + 9 * outwards if high is None else high
        _look_for_gaps(at, term, middle, reach)
        _look_for_poles(at, term, reach)
        raise type(error)(term) from None


def _look_for_gaps(at: Evaluates, term: Term, middle: Number, ends: tuple[Number, Number]) -> None:
    """Raises `UndefinedError` if the body has no value on a whole stretch. One point alone is no fault."""
    compare(*ends)
    places = [middle + (end - middle) * arb(share, 2**-30) for end in ends for share in (0.3, 0.7, 0.99)]
    with closing(at.each(term.variable, places)) as points:
        for _ in points:
            with suppress(UnknownError):
                at.value(term.body)


def _look_for_poles(at: Evaluates, term: Term, ends: tuple[Number, Number]) -> None:
    """Raises `UndefinedError` if it diverges beside one of a few simple points between the ends."""
    low, high = ends[:: -compare(*ends) or 1]
    body = _Integrand(at, term)
    for point in (p for p in _SIMPLE_POINTS if low < p - _BESIDE and p + _BESIDE < high and not body.is_regular(p)):
        for step in _BESIDE, -_BESIDE:
            with suppress(UnknownError):
                body.last_stretch(point, step, -1, arb.pos_inf())


class _Integrand:
    def __init__(self, at: Evaluates, term: Term) -> None:
        self.at, self.term, self.bits = at, term, ctx.prec
        self.x = fresh(var("·x"), term)
        try:
            self.body = written_out(at, body_at(term, self.x), self.x)
        except UndefinedError:
            raise OutOfReachError(term) from None
        self.function = continued(at, self.body, self.x)

    def is_regular(self, end: Number) -> bool:
        return _total(self.function)(acb(end), False).is_finite()

    def towards(self, middle: Number, end: Term) -> arb:
        """The integral from the middle to an end. Towards an improper one it is taken in log(u)."""
        if is_infinite(end):
            step = fmpq(1 if end is INFINITY else -1)
            origin, power = middle - step, 1
        elif self.is_regular(origin := self.at.value(end)):
            return self.quadrature(self.function, middle, origin)
        else:
            step, power = middle - origin, -1

        def stretched(function: Function) -> Function:
            return lambda s, analytic: function(origin + (part := step * (power * s).exp()), analytic) * power * part

        wanted = _size(stretched(self.function), fmpq(0), fmpq(4)) * arb(2) ** -self.bits
        doublings, rest = self.last_stretch(origin, step, power, wanted)
        with precision(self.bits + 16 + doublings * (power < 0 and origin != 0)):  # so that x stays apart from the end
            function = stretched(continued(self.at, self.body, self.x))
            return self.quadrature(function, fmpq(0), doublings * arb(2).log()) + rest

    def last_stretch(self, origin: Number, step: Number, power: int, wanted: arb) -> tuple[int, arb]:
        """The binary logarithm of a start that leaves a small enough error, and the integral from there on."""
        doublings, found = 7, None
        while doublings < 6 * self.bits and not (found and found[1].rad() <= wanted):
            try:
                rest = LastStretch(self.at, self.x, 2**doublings, origin, step, power).total(self.body)
            except (UnknownError, UndefinedError):
                rest = arb.nan()
            if rest is None:
                raise UndefinedError(self.term)
            if rest.is_finite() and not (found and found[1].rad() < 2 * rest.rad()):
                found = doublings, rest
            doublings += doublings // 2
        if found is None:
            raise OutOfReachError(self.term)
        return found

    def quadrature(self, function: Function, low: Number, high: Number) -> arb:
        total, calls = _total(function), 0

        def counted(z: acb, analytic: bool) -> acb:
            nonlocal calls
            calls += 1
            return total(z, analytic)

        most, tolerance = min(self.bits * (60 + self.bits // 3), self.at.terms_left), arb(2) ** -self.bits
        if most <= 0:
            raise OutOfReachError(self.term)
        small = _size(function, low, high) * tolerance
        ends = acb(low), acb(high)
        result = acb.integral(counted, *ends, rel_tol=tolerance, abs_tol=small, eval_limit=most, use_heap=True)
        self.at.terms_left -= calls
        if not result.is_finite() or (calls >= most and self.bits > _PATIENT_BITS):
            raise OutOfReachError(self.term)
        return result.real


def _total(function: Function) -> Function:
    def total(z: acb, analytic: bool) -> acb:
        try:
            return function(z, analytic)
        except UnknownError:
            return acb(arb.nan(), arb.nan())

    return total


def _size(function: Function, low: Number, high: Number) -> arb:
    """A guess at the size of the integral, which only sets a tolerance."""
    values = (_total(function)(acb(low + (high - low) * fmpq(k, 7) ** 2), False) for k in range(8))
    largest = max((value.abs_upper() for value in values if value.is_finite()), default=arb(0))
    return (largest * abs(arb(high - low))).upper() if largest > 0 else arb(1)
