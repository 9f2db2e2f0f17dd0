"""Properties of the code itself, with no formula to compare it with."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection
from typing import Any

import hypothesis

from derivations.errors import InputError
from derivations.kernel.precision import precision
from derivations.numeric import Bound
from derivations.numeric.inputs import Point
from derivations.numeric.intervals import around
from derivations.testing.certified import BITS
from derivations.testing.coverage import Coverage, Skip
from derivations.testing.judging import Tolerance
from derivations.testing.outputs import in_order
from derivations.testing.sampling import Ranges, Sampler, Values
from derivations.testing.searching import Failure, Outcome, Search
from derivations.testing.strategies import checked
from derivations.testing.subjects import Names, Subject


def assert_monotone(
    f: Callable[..., Any],
    bound: Bound,
    *,
    increasing: str | None = None,
    decreasing: str | None = None,
    rtol: float = 1e-9,
    atol: float = 1e-300,
    ranges: Ranges | None = None,
    names: Names | None = None,
    arrays: bool | Collection[str] = False,
    seed: int | None = 0,
    settings: hypothesis.settings | None = None,
) -> Coverage:
    """Raise `AssertionError` unless `f` never falls (or never rises) as the named input grows.

    The bound gives only the inputs and their hypotheses. The other arguments are as for `assert_implements`.
    """
    __tracebackhide__ = True
    sampler, tolerance = Sampler(checked(bound), ranges, patterns=False), Tolerance(rtol, atol)
    if (increasing is None) == (decreasing is None):
        raise InputError("name the input by one of increasing and decreasing")
    name, direction = sampler.inputs.name(str(increasing or decreasing)), "increasing" if increasing else "decreasing"
    if name not in sampler.inputs.variables or name in sampler.lengths:
        raise InputError(f"{name} is a sequence or the length of one, so it cannot grow while the rest stays")
    subject = Subject(f, sampler.inputs, [name], names, arrays, in_order(bound.term))

    def check(values: Values, _: Point) -> Outcome:
        others = [{**values, name: x} for x in _larger(values[name])]
        others = [other for other in others if sampler.point(other) is not None]
        for other in others:
            pair = (values, other) if increasing else (other, values)
            if failure := _unless_ordered(
                f"{subject.label} is not {direction} in {name}", subject, subject, *pair, tolerance
            ):
                return failure
        return bool(others) or Skip.NO_LARGER

    return Search(sampler, check).run(f"{direction} {name} {subject.key} {bound}", seed, settings)


def assert_valid(
    f: Callable[..., Any],
    bound: Bound,
    exact: Callable[..., Any],
    *,
    rtol: float = 1e-9,
    atol: float = 1e-300,
    ranges: Ranges | None = None,
    names: Names | None = None,
    arrays: bool | Collection[str] = False,
    seed: int | None = 0,
    settings: hypothesis.settings | None = None,
) -> Coverage:
    """Raise `AssertionError` if `f` is ever below `exact`, such as the exact tail of a model.

    `exact` takes those of the bound's inputs that it has parameters for. Keep n within its reach, by `ranges`.
    """
    __tracebackhide__ = True
    sampler, tolerance = Sampler(checked(bound), ranges, patterns=False), Tolerance(rtol, atol)
    subject = Subject(f, sampler.inputs, (), names, arrays, in_order(bound.term))
    model = Subject(exact, sampler.inputs, (), None, False, in_order(bound.term))
    model.label = "exact"

    def check(values: Values, _: Point) -> Outcome:
        return (
            _unless_ordered(f"{subject.label} is not a valid bound", model, subject, values, values, tolerance) or True
        )

    return Search(sampler, check, effort=(1.5, 0.25)).run(f"valid {subject.key} {model.key} {bound}", seed, settings)


def _unless_ordered(
    title: str, lower: Subject, upper: Subject, at_lower: Values, at_upper: Values, tolerance: Tolerance
) -> Failure | None:
    low, high = lower.answer(at_lower), upper.answer(at_upper)
    if low.number is not None and high.number is not None:
        with precision(BITS):
            slack = tolerance.slack(low.number) if low.number.is_finite() else around(0)
            if not high.number < (around(low.number) + slack).low:
                return None
    lines = title, f"{lower.call_text(at_lower)} {low.shown}", f"{upper.call_text(at_upper)} {high.shown}"
    return Failure("\n  ".join(lines), cause=low.error or high.error)


def _larger(x: int | float) -> list[Any]:
    """Some values above x: the next, and others further off."""
    if isinstance(x, int):
        return sorted({x + 1, x + 1 + abs(x) // 10, x + 1 + abs(x)})
    size = abs(x) or 1
    return [y for step in (1e-6, 1e-2, 1) if math.isfinite(y := x + size * step)]
