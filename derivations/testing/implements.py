"""Is this code that formula?"""

from __future__ import annotations

import math
import struct
from collections.abc import Callable, Collection, Mapping
from random import Random
from typing import Any

import hypothesis
from flint import arb

from derivations.errors import InputError
from derivations.kernel.precision import precision
from derivations.numeric import Bound, PrecisionError
from derivations.numeric.evaluation import enclose
from derivations.numeric.inputs import Inputs, Point, keyword
from derivations.numeric.intervals import Interval, around
from derivations.testing.rounding import rounded
from derivations.testing.sampling import Ranges, Sampler, Values
from derivations.testing.searching import Failure, Search
from derivations.testing.strategies import checked
from derivations.testing.subjects import Answer, Subject

SIDES = ("both", "upper", "lower")
BITS = 200


def assert_implements(
    f: Callable[..., Any],
    bound: Bound,
    rtol: float = 1e-9,
    atol: float = 1e-300,
    side: str = "both",
    *,
    ranges: Ranges | None = None,
    names: Mapping[str, str] | None = None,
    arrays: bool | Collection[str] = False,
    seed: int | None = 0,
    settings: hypothesis.settings | None = None,
) -> None:
    """Raise `AssertionError`, with a shrunk input, unless `f(**inputs)` is the bound wherever its hypotheses hold.

    `f` may be off by `rtol` and `atol`, and by what a few ulps in each intermediate value of the formula come to.
    `side="upper"` lets it be too large, and "lower" too small. A NaN or an exception fails.
    `names` maps inputs to parameters; `arrays` passes all inputs, or those named, as NumPy arrays.
    `ranges` is as for `points`. `seed=None` draws anew in each run.
    """
    __tracebackhide__ = True
    if side not in SIDES:
        raise InputError(f"side must be one of {', '.join(map(repr, SIDES))}, not {side!r}")
    sampler = Sampler(checked(bound), ranges)
    subject = Subject(f, sampler.inputs, set(Inputs(bound.term).names) - sampler.lengths, names, arrays)
    comparison = _Comparison(subject, sampler, Tolerance(rtol, atol), side)
    Search(sampler, comparison.check).run(f"implements {subject.key} {bound} {side}", seed, settings)


class Tolerance:
    def __init__(self, rtol: float, atol: float) -> None:
        if not (0 <= rtol < math.inf and 0 <= atol < math.inf):
            raise InputError(f"rtol and atol must be finite and not negative, not {rtol} and {atol}")
        self.rtol, self.atol = float(rtol), float(atol)
        self.digits = 3 + math.ceil(-math.log10(min(max(rtol, 1e-17), 1e-9)))

    def slack(self, value: arb) -> Interval:
        most = around(abs(value) * self.rtol + self.atol)
        return most | -most


class _Comparison:
    def __init__(self, subject: Subject, sampler: Sampler, tolerance: Tolerance, side: str) -> None:
        self.subject, self.sampler, self.tolerance, self.side = subject, sampler, tolerance, side
        self.term = sampler.bound.term

    def check(self, values: Values, point: Point) -> bool | Failure:
        truth = self._truth(point, self.tolerance.digits)
        if truth is None:
            return False
        answer = self.subject.answer(values)
        with precision(BITS):
            slack = self.tolerance.slack(truth)
            if self._is_allowed(answer, around(truth) + slack):
                return truth.is_zero() or bool(abs(truth) > min(self.tolerance.atol, 1e-300))
            floats = rounded(self.term, point)  # slow, so only now
            if self._is_allowed(answer, floats.values + slack):
                return bool(floats.values.high - floats.values.low < abs(truth) / 1000)
            if floats.may_fail and _is_breakdown(answer):
                return False
        return Failure(lambda: self._explain(values, point, answer), abs(_error(answer, truth)), answer.error)

    def _truth(self, point: Point, digits: int) -> arb | None:
        try:
            value = enclose(self.term, point, digits, patient=False)
        except (InputError, PrecisionError):
            return None
        with precision(BITS):
            return arb(value)

    def _is_allowed(self, answer: Answer, allowed: Interval) -> bool:
        x = answer.number
        if x is None:
            return False
        return not ((x < allowed.low and self.side != "lower") or (x > allowed.high and self.side != "upper"))

    def _explain(self, values: Values, point: Point, answer: Answer) -> str:
        truth = self._truth(point, 20) or self._truth(point, self.tolerance.digits)
        assert truth is not None
        error, call = _error(answer, truth), self.subject.call_text(values)
        fault = {"both": "is not", "upper": "falls below", "lower": "rises above"}[self.side]
        lines = [
            f"{self.subject.label} {fault if math.isfinite(error) else 'is not'} {self.term}",
            f"  at              {', '.join(f'{name} = {value!r}' for name, value in values.items()) or 'no input'}",
            f"  the code        {answer.shown}",
            f"  the formula     gives {truth.str(17, radius=False)}",
        ]
        if answer.number is not None:
            direction = "too large" if answer.number > truth else "too small"
            lines.append(f"  relative error  {abs(error):.3g} ({direction}; rtol is {self.tolerance.rtol:g})")
        lines.append(f"  to reproduce    {call}, bound.evaluate({_arguments(values)})")
        if cause := self._rounding_sign(values, point, answer, error):
            lines.append(f"This looks like rounding, and not a wrong formula: {cause}.")
        return "\n".join(lines)

    def _rounding_sign(self, values: Values, point: Point, answer: Answer, error: float) -> str | None:
        """A wrong formula errs smoothly. Rounding errs at random, from one input to the next."""
        coarse = rounded(self.term, point, ulps=1_000).values
        if answer.number is not None and coarse.is_bounded and coarse.low <= answer.number <= coarse.high:
            return "the formula is so sensitive here that 1,000 ulps in its intermediate values would explain it"
        if answer.number is None or not math.isfinite(error):
            return None
        nearby = self._nearby(values)
        if abs(error) < 1e-5 and all(_is_single(a.number) for a, _ in [(answer, error), *nearby]):
            return "the results have single precision"
        errors = [e for _, e in nearby]
        is_erratic = min(errors, default=0) < -abs(error) / 20 and max(errors, default=0) > abs(error) / 20
        if is_erratic and abs(error) < 1e-2:
            return (
                "at inputs nearby, the error takes both signs. Look for a subtraction of nearly equal numbers "
                "(log1p and expm1 may help), a rounded result, or an iteration that stops early"
            )
        return None

    def _nearby(self, values: Values) -> list[tuple[Answer, float]]:
        rng, found = Random(0), []
        for reach in [0.1] * 16 + [10 ** -(k / 8) for k in range(16, 96)]:  # small ones stay near an edge
            moved = {name: _nudged(x, rng, reach) if rng.random() < 0.7 else x for name, x in values.items()}
            moved |= {name: values[name] for name in self.sampler.lengths if name in values}
            point = self.sampler.point(moved)
            if point is not None and (truth := self._truth(point, self.tolerance.digits)) is not None:
                answer = self.subject.answer(moved)
                found.append((answer, _error(answer, truth)))
        return found


def _is_breakdown(answer: Answer) -> bool:
    """What Python or NumPy gives on overflow, or outside a domain."""
    if answer.error:
        return isinstance(answer.error, ArithmeticError | ValueError)
    return answer.shown.endswith(("nan", "inf", "j)"))


def _error(answer: Answer, truth: arb) -> float:
    if answer.number is None or not answer.number.is_finite() or truth.is_zero():
        return math.inf
    with precision(BITS):
        return float((answer.number - truth) / abs(truth))


def _is_single(number: arb | None) -> bool:
    return (
        number is not None and abs(number) < 1e38 and number == struct.unpack("f", struct.pack("f", float(number)))[0]
    )


def _nudged(value: Any, rng: Random, reach: float) -> Any:
    if isinstance(value, list):
        return [_nudged(x, rng, reach) for x in value]
    step = value * rng.uniform(-reach, reach)
    return value + type(value)(step)


def _arguments(values: Values) -> str:
    if "digits" in values or not all(keyword(name).isidentifier() for name in values):
        return repr(values)
    return ", ".join(f"{keyword(name)}={value!r}" for name, value in values.items())
