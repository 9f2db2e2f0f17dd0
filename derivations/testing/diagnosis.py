"""The message of a failure: what went wrong, whether the formula or the code is at fault, and for which inputs."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any

from derivations.kernel.enclosures import UnknownError
from derivations.numeric.inputs import keyword
from derivations.testing import regions
from derivations.testing.certified import certified, is_slow
from derivations.testing.comparison import Comparison, Mismatch
from derivations.testing.cures import cures
from derivations.testing.formats import SINGLE
from derivations.testing.judging import Trial
from derivations.testing.rounding import rounded
from derivations.testing.sampling import Values, numbers_in
from derivations.testing.searching import Failure, Search

_MODERATE_POINTS, _ROUNDS, _ENOUGH_FAILURES = 20, 5, 12
_FAULTS = {"both": "is not", "upper": "falls below", "lower": "rises above"}


def mismatch_lines(label: str, values: Values, trial: Trial, call: str) -> list[str]:
    standard, answer, truth = trial.standard, trial.answer, trial.truth
    with suppress(UnknownError):
        truth = certified(standard.term, trial.point, 20)
    lines = [
        f"{label} {_FAULTS[standard.side] if math.isfinite(trial.error) else 'is not'} {standard.term}",
        f"  at              {listed(values)}",
        f"  the code        {answer.shown}",
        f"  the formula     gives {truth.str(17, radius=False)}",
    ]
    if answer.number is not None:
        direction = "too large" if answer.number > truth else "too small"
        lines.append(f"  relative error  {abs(trial.error):.3g} ({direction}; rtol is {standard.tolerance.rtol:g})")
    return [*lines, f"  to reproduce    {call}"]


def listed(values: Values) -> str:
    def brief(value: Any) -> str:
        is_long = isinstance(value, list) and len(value) > 20
        return f"{repr(value[:5])[:-1]}, … {len(value) - 5} more]" if is_long else repr(value)

    return ", ".join(f"{name} = {brief(value)}" for name, value in values.items()) or "no input"


class Diagnosis:
    def __init__(self, comparison: Comparison, search: Search) -> None:
        self.comparison, self.search, self.sampler = comparison, search, search.sampler
        self.survey = math.ceil(search.effort[0] * 20)  # points

    def explain(self, values: Values, failure: Failure) -> str:
        key, trial = mismatch = failure.detail
        subject, place = self.comparison.subject, self.comparison.outputs.label(key, trial.point)
        bound = "bound" if key is None else f"bound[{key!r}]"
        call = f"{subject.call_text(values)}{place}, {bound}.evaluate({_arguments(values)})"
        lines = mismatch_lines(f"{subject.label}(…){place}" if place else subject.label, values, trial, call)
        is_numeric = trial.answer.number is not None or trial.answer.is_breakdown
        return "\n".join([*lines, *(self._findings(values, mismatch) if is_numeric else ())])

    def _findings(self, values: Values, mismatch: Mismatch) -> Iterator[str]:
        dice = Random(1).randrange
        moderate = (self.sampler.draw(dice, tame=True) for _ in range(min(_MODERATE_POINTS, self.survey // 2 + 2)))
        failures, tested = _tally(self.search, moderate)
        strange = [(at, failure) for at, failure in failures if not failure.trial.is_explained]
        if len(strange) > tested / 4:
            share = f"It fails at {len(failures)} of {tested} inputs of moderate size."
            cause = self._sign_of_rounding(*((values, mismatch) if not mismatch.trial.is_explained else strange[0]))
            yield _unstable(cause) if cause else "This looks like a wrong formula."
            yield from self._cures(values, mismatch.trial) if cause else ()
            yield share
            return
        failures, tested = _tally(self.search, self.search.sweep(self.survey, 1))
        share = f"It fails at {len(failures)} of {tested} other inputs," if failures else "It seldom fails, but does"
        cause = self._sign_of_rounding(values, mismatch) or self._sign_of_overflow(values, mismatch)
        if cause := cause or self._noise_at_the_onset(values):
            yield _unstable(cause)
            yield from self._cures(values, mismatch.trial)
            yield from self._extent(share)
            return
        yield "This looks like a wrong formula for some inputs: a clamp, an epsilon, a special case or an early stop."
        failing, passing = self.search.having(Failure), self.search.having(True)
        cuts = regions.cuts(failing, passing)
        if cuts and sum(any(cut.excludes(at) for cut in cuts) for at in passing) < len(passing) / 4:
            yield f"{share} where {', or '.join(regions.described(failing, cuts))}."

    def _sign_of_rounding(self, values: Values, mismatch: Mismatch) -> str | None:
        trial = mismatch.trial
        standard, number = trial.standard, trial.answer.number
        if trial.is_explained:
            loss = "overflows or underflows" if trial.answer.is_breakdown else "loses these digits"
            return f"the formula as written {loss} in floats{_steadiness(trial)}"
        if number is not None and trial.truth.is_zero() and abs(number) < 8 * 2.0**-standard.format.bits:
            return "the value is exactly 0, and the result is what a subtraction leaves over. atol can allow it"
        if number is None or not math.isfinite(trial.error):
            return None
        coarse = rounded(standard.term, trial.point, standard.format, ulps=1_000).values
        if coarse.is_bounded and coarse.low <= number <= coarse.high and abs(trial.error) < 1e-2:
            return "the formula is so sensitive here that 1,000 ulps in its intermediate values would explain it"
        nearby = list(self._nearby(values, mismatch))
        if standard.format.is_double and abs(trial.error) < 1e-5 and all(map(_is_single, [trial, *nearby])):
            return 'the results have single precision, for which there is dtype="float32"'
        errors = [t.error for t in nearby if math.isfinite(t.error)]
        if min(errors, default=0) < -abs(trial.error) / 20 and max(errors, default=0) > abs(trial.error) / 20:
            return (
                "at inputs nearby, the error takes both signs. Look for a subtraction of nearly equal numbers, "
                "a rounded result, or an iteration that stops early"
            )
        return None

    def _nearby(self, values: Values, mismatch: Mismatch) -> Iterator[Trial]:
        """A wrong formula errs smoothly, and rounding at random. But a large error may change sign over a long step."""
        rng, bits = Random(0), self.sampler.format.bits
        reaches = [0.1] * 16 + [10 ** -(k / 8) for k in range(16, 96)]  # small ones stay near an edge
        if abs(mismatch.trial.error) > 1e-2:
            reaches = [2.0 ** -(bits * share) for share in (0.6, 0.7, 0.8)] * 12
        entries = sum(len(x) for x in values.values() if isinstance(x, list))
        for reach in reaches[:: 1 + entries // 100 + 3 * is_slow(mismatch.trial.standard.term)]:
            moved = {name: self._nudged(x, rng, reach) if rng.random() < 0.7 else x for name, x in values.items()}
            moved |= {name: values[name] for name in self.sampler.lengths}
            if (point := self.sampler.point(moved)) and (trial := self.comparison.trial(mismatch.key, moved, point)):
                yield trial

    def _nudged(self, value: Any, rng: Random, reach: float) -> Any:
        if isinstance(value, list):
            return [self._nudged(x, rng, reach) for x in value]
        step = value * rng.uniform(-reach, reach)
        return value + int(step) if isinstance(value, int) else self.sampler.format.nearest(value + step)

    def _sign_of_overflow(self, values: Values, mismatch: Mismatch) -> str | None:
        """It gives no number, or 0, on a whole region, and not just at a special value such as 0 or a boundary."""

        def is_lost(trial: Trial) -> bool:
            return trial.answer.is_breakdown or (trial.answer.number == 0 and not trial.truth.is_zero())

        rng, lost = Random(0), []
        for _ in range(12 * is_lost(mismatch.trial)):
            moved = {name: self._nudged(0.01 if x == 0 else x, rng, 0.05) for name, x in values.items()}
            moved |= {name: values[name] for name in values if values[name] == 0 and self.sampler.is_integer(name)}
            moved |= {name: values[name] for name in self.sampler.lengths}
            if (point := self.sampler.point(moved)) and (trial := self.comparison.trial(mismatch.key, moved, point)):
                lost.append(is_lost(trial))
        is_extreme = any(abs(x) > 30 or 0 < abs(x) < 1e-3 for value in values.values() for x in numbers_in(value))
        if is_extreme and sum(lost) > len(lost) / 2:
            return f"an intermediate value overflows, underflows or cancels{_steadiness(mismatch.trial)}"
        return None

    def _noise_at_the_onset(self, values: Values) -> str | None:
        """Where every digit is lost, as where a clamp acts, the result may be constant. Milder failures tell which."""
        beside = (at for at in self.search.having(Failure) if sum(at[name] != values[name] for name in at) == 1)
        failures = [(at, self.search.outcome(at)) for at in beside]
        mild = [(at, f) for at, f in failures if isinstance(f, Failure) and 1e-7 < f.size < 1e-2]
        signs = (self._sign_of_rounding(at, f.detail) for at, f in mild[:2])
        return next(filter(None, signs), None)

    def _cures(self, values: Values, trial: Trial) -> Iterator[str]:
        found = cures(trial.standard.term, trial.point, self.sampler.format, trial.answer.is_breakdown)
        if not found and (regions.cluster(values) or "").startswith("the entries"):
            found = ["subtracting the mean first, in two passes or by Welford's method"]
        if (
            not found
            and trial.answer.shown.endswith("inf")
            and abs(trial.truth) > math.log(self.sampler.format.normal.most)
        ):
            found = ["computing a logarithm directly, and not from a number that overflows or underflows"]
        yield from (f"  Try {cure}." for cure in found)

    def _extent(self, share: str) -> Iterator[str]:
        """Ranges are offered only once a sweep within them has found no failure."""
        failing, passing = self.search.having(Failure), self.search.having(True)
        clusters = Counter(map(regions.cluster, failing))
        close, count = max(((name, n) for name, n in clusters.items() if name), key=lambda c: c[1], default=("", 0))
        if count > len(failing) * 0.8:
            yield f"{share} where {close} agree to several digits."
            yield "No ranges leave those out. A hypothesis that keeps them apart does, and atol allows a fixed error."
            return
        ranges = None
        for turn in range(_ROUNDS):
            if not (cuts := regions.cuts(failing, passing)):
                break
            proposal = regions.narrowed(self.sampler.ranges, cuts)
            within = Search(self.sampler.narrowed(proposal), self.search.check)
            failures = filter(within.fails, filter(None, within.sweep(5 * self.survey, turn)))
            if not (more := list(islice(failures, _ENOUGH_FAILURES))):
                ranges = proposal if within.having(True) else None
                break
            failing, passing = failing + more, passing + within.having(True)
        places = regions.described(failing, cuts)
        yield f"{share} where {', or '.join(places)}." if places else f"{share} all over its ranges."
        if ranges:
            yield f"If your code never meets those, leave them out with ranges={ranges}."
        else:
            yield "No ranges={name: (low, high)} were found that leave out every failure, though narrower ones may."


def _tally(search: Search, points: Iterable[Values | None]) -> tuple[list[tuple[Values, Mismatch]], int]:
    """Those that fail, and how many were tested."""
    outcomes = [(values, search.outcome(values)) for values in points if values is not None]
    failures = [(values, outcome.detail) for values, outcome in outcomes if isinstance(outcome, Failure)]
    return failures, len(failures) + sum(outcome is True for _, outcome in outcomes)


def _unstable(cause: str) -> str:
    return f"The formula is right, but the code is numerically unstable.\nIt looks like rounding: {cause}."


def _steadiness(trial: Trial) -> str:
    return ", though the value is well conditioned" if trial.is_well_conditioned else ""


def _is_single(trial: Trial) -> bool:
    number = trial.answer.number
    return number is not None and bool(number == SINGLE.nearest(float(number)))


def _arguments(values: Values) -> str:
    if "digits" in values or not all(keyword(name).isidentifier() for name in values):
        return repr(values)
    return ", ".join(f"{keyword(name)}={value!r}" for name, value in values.items())
