"""The last stretch of an integral, towards an end that is infinite or where its body is singular.

There x is `origin + step * u**power`, with a power of 1 or -1, for all u from some start on. Each term is shown to be
a constant plus a rest that lies in an envelope. The constant is kept apart so that it can cancel, as in `1 - x**2`.
"""

from __future__ import annotations

from contextlib import suppress
from functools import reduce
from math import prod
from typing import NamedTuple

from flint import acb, arb, fmpq

from derivations.kernel.analysis.holomorphic import Evaluates, continued
from derivations.kernel.calculus import derivative
from derivations.kernel.claims import RejectedError
from derivations.kernel.intervals import NEGATIVE, POSITIVE, SIGNS_OF
from derivations.kernel.numbers import Number, UnknownError, product, rational
from derivations.kernel.operators import OPERATORS
from derivations.kernel.tails import Envelope, Tail, is_linear
from derivations.kernel.terms import Term, exp, is_comparison, log, make, mentions, rebuilt

_UP_TO_ONE, _NOUGHT = arb(0.5, 0.5), Envelope(arb(0))


class Near(NamedTuple):
    constant: Number
    rest: Envelope = _NOUGHT


class LastStretch(Tail):
    """Of terms that are `written_out`. It raises `UnknownError` unless they are defined all along."""

    def __init__(self, at: Evaluates, x: Term, start: int, origin: Number, step: Number, power: int) -> None:
        super().__init__(at.value, x, start)
        self.at, self._known = at, {x: Near(origin, Envelope(arb(step), fmpq(power)))}
        self._speed = Envelope(power * arb(step), fmpq(power - 1))  # the derivative of x in u

    def total(self, body: Term) -> arb | None:
        """The integral, towards the end; None if it certainly diverges."""
        scale, power, ratio = self._whole(body).times(self._speed)
        if scale.is_zero():
            return scale
        if ratio == 1 and power < -1:
            return scale * self.start ** (power + 1) / (-power - 1)
        if ratio >= 1 and (ratio > 1 or power >= -1) and not scale.contains(0):
            return None
        rate = -arb(ratio).log() - max(power, fmpq(0)) / self.start  # at which it falls, at the least
        _require(rate > 0)
        return scale * self._at_start(power, ratio) / rate * _UP_TO_ONE

    def _whole(self, term: Term) -> Envelope:
        constant, rest = self._near(term)
        return self._sum(Envelope(arb(constant)), rest)

    def _sum(self, *parts: Envelope) -> Envelope:
        _require(all(part.scale.is_finite() for part in parts))
        total = reduce(self._plus, [part for part in parts if not part.scale.is_zero()] or [_NOUGHT])
        _require(total.scale.is_finite())
        return total

    def _sign(self, term: Term) -> int:
        """0 if it is not known. The envelope of a logarithm reaches 0, so its sign is read from its form."""
        scale = self._whole(term).scale
        if not scale.contains(0) or not mentions(term, self.index):
            return int(scale > 0) - int(scale < 0)
        if term.op == "log":
            return self._sign(term.argument - 1)
        signs = [self._sign(a) for a in term.args] if term.op in ("add", "mul", "div") else [0]
        return prod(signs) if term.op != "add" else signs[0] * (len(set(signs)) == 1)

    def _near(self, term: Term) -> Near:
        if term not in self._known:
            near = self._moving(term) if mentions(term, self.index) else Near(self.value(term))
            _require(near.rest.scale.is_finite() and arb(near.constant).is_finite())
            self._known[term] = near
        return self._known[term]

    def _moving(self, term: Term) -> Near:
        op, args = term.op, term.args
        match op:
            case "add":
                parts = [self._near(a) for a in args]
                return Near(sum((part.constant for part in parts), fmpq(0)), self._sum(*(p.rest for p in parts)))
            case "mul":
                return reduce(self._times, map(self._near, args))
            case "div":
                return self._near(args[0] * args[1] ** -1)
            case "pow" if mentions(args[1], self.index):
                return self._near(exp(args[1] * log(args[0])))
            case "pow" if isinstance(n := self.value(args[1]), fmpq) and n.q == 1 and 1 <= n <= 12:
                return reduce(self._times, [self._near(args[0])] * int(n.p))
            case "abs":
                size = self._whole(args[0])
                sign = self._sign(args[0])
                return self._near(sign * args[0]) if sign else Near(fmpq(0), size._replace(scale=abs(size.scale)))
            case "max" | "min":
                order = ">" if op == "max" else "<"
                return self._near(reduce(lambda a, b: a if self._holds(make(order, a, b)) else b, args))
            case "if":
                return self._near(args[1] if self._holds(args[0]) else args[2])
            case "floor" | "ceiling":
                return Near(fmpq(0), self._sum(self._whole(args[0]), Envelope(arb(0, 1))))
        with suppress(UnknownError, RejectedError):
            return self._by_mean_value(term)
        if op == "erfc" and self._sign(args[0]) < 0:
            return self._near(2 - make("erfc", -args[0]))
        return Near(fmpq(0), self._far(term))

    def _times(self, a: Near, b: Near) -> Near:
        rests = Envelope(arb(a.constant)).times(b.rest), Envelope(arb(b.constant)).times(a.rest), a.rest.times(b.rest)
        return Near(product(a.constant, b.constant), self._sum(*rests))

    def _holds(self, formula: Term) -> bool:
        """Whether it holds all along. If not, it fails all along."""
        op, args = formula.op, formula.args
        if not mentions(formula, self.index):
            return self.at.holds(formula)
        if is_comparison(formula):
            _require(sign := self._sign(formula.left - formula.right))
            return bool(SIGNS_OF[op] & (POSITIVE if sign > 0 else NEGATIVE))
        truths = [self._holds(part) for part in args]
        return {"and": all(truths), "or": any(truths), "not": not truths[0]}.get(op, not truths[0] or truths[-1])

    def _by_mean_value(self, term: Term) -> Near:
        """A function that is smooth wherever its first argument can lie."""
        (centre, rest), others = self._near(term.args[0]), term.args[1:]
        _require(self._never_rises(rest.power, rest.ratio) and not any(mentions(a, self.index) for a in others))
        ball = acb(centre + rest.scale * self._at_start(rest.power, rest.ratio) * _UP_TO_ONE)
        outer = rebuilt(term, (self.index, *others))
        continued(self.at, outer, self.index)(ball, True)
        slope = continued(self.at, derivative(outer, self.index), self.index)(ball, True).real
        return Near(OPERATORS[term.op].value(centre, *map(self.value, others)), Envelope(slope).times(rest))

    def _far(self, term: Term) -> Envelope:
        """A function whose argument grows, or nears a point where the function is singular."""
        inner = scale, power, ratio = self._whole(term.args[0])
        match term.op:
            case "pow" if isinstance(e := self.value(term.exponent), fmpq):
                if e > 0 and scale.contains(0) and self._sign(term.base) > 0:
                    return Envelope(_UP_TO_ONE).times(inner._replace(scale=scale.abs_upper()).raised(e))
                return inner.raised(e)
            case "pow" if scale > 0 and ratio == 1:
                exponent = self.value(term.exponent)
                above = fmpq(rational((64 * power * exponent).upper()).ceil(), 64)
                return Envelope(scale**exponent * _UP_TO_ONE, above)
            case "exp" if is_linear(term.argument, self.index) and (line := self._near(term.argument)).rest.power == 1:
                return Envelope(arb(line.constant).exp(), ratio=line.rest.scale.exp())
            case "exp" if scale < 0 and ratio >= 1:
                return self._decay(
                    (-scale * self._at_start(power, ratio)).lower(), power + self.start * arb(ratio).log()
                )
            case "log" if scale > 0:  # log(u)/u**small falls from the start on
                small = 1 / fmpq(rational(self.start.log().lower()).floor())
                slow = Envelope(power * self.start.log() / self.start**small * _UP_TO_ONE, small)
                return self._sum(Envelope(scale.log()), slow, Envelope(arb(ratio).log(), fmpq(1)))
            case "erfc" if scale > 0:
                return Envelope(_UP_TO_ONE).times(self._whole(exp(-(term.argument**2))))
            case "sin" | "cos" | "atan" | "erfc":
                return Envelope(arb(0, 2))
        raise UnknownError(term)

    def _decay(self, size: arb, order: arb) -> Envelope:
        """Of exp(-g), where g is at least size * (u/start)**order, and so at least size * (1 + order*log(u/start))."""
        _require(size > 0 and order > 0)
        if order >= 1:
            return Envelope(_UP_TO_ONE, ratio=(-size / self.start).exp())
        steep = fmpq(rational((size * order).min(arb(500)).lower()).floor())
        return Envelope(_UP_TO_ONE * (-size).exp() * self.start**steep, -steep)


def _require(condition: object) -> None:
    if not condition:
        raise UnknownError
