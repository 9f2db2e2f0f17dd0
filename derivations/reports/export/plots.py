"""A small SVG plot of both sides of a refuted relation. It illustrates the counterexample, and decides nothing."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from flint import arb, fmpq

from derivations.audit.results import Counterexample
from derivations.kernel.enclosures import Evaluator, UnknownError
from derivations.kernel.precision import precision
from derivations.kernel.terms import INTEGER, Term, is_comparison, is_number, ordered, subterms
from derivations.reports.export.elements import element

_LEFT, _RIGHT, _TOP, _BOTTOM = 58, 290, 22, 150
_POINTS, _MOST_TERMS, _BITS = 25, 2_000, 256  # points on each side of the counterexample; terms of a sum at each
_MOST_VARIABLES = 6
_NUMBER = re.compile(r"-?\d[\d./]*(?:e[-+]?\d+)?")
_SIDES = ("left", "right")


class _Sample(NamedTuple):
    x: float
    sides: tuple[float, float] | None  # None outside the hypotheses, or where a side has no value
    fails: bool = False


class _Evaluator(Evaluator):
    def __init__(self, point: dict[Term, Any], found: Counterexample) -> None:
        super().__init__(point)
        self.found, self.terms_left = found, _MOST_TERMS

    def other(self, term: Term) -> Any:
        if term.op != "entry":
            return super().other(term)
        entries, index = self.found.values.get(term.data.name), int(self.integer(term.args[0], term))
        if entries is None or isinstance(entries, Term) or index not in entries:
            raise UnknownError(term)
        return self.value(entries[index])


def plot(found: Counterexample | None, given: Sequence[Term]) -> Element | None:
    """Curves along one variable, the others held; or, for what only a model can compute, the two values as bars."""
    if found is None or found.fails is None or not is_comparison(found.fails):
        return None
    with precision(_BITS):
        sweeps = dict(_sweeps(found, found.fails, given))
    if sweeps:
        return _curves(*max(sweeps.items(), key=lambda item: _interest(item[1][0])))
    return _bars(found.sides) if found.sides else None


def _sweeps(
    found: Counterexample, relation: Term, given: Sequence[Term]
) -> Iterator[tuple[str, tuple[list[_Sample], _Sample]]]:
    point: dict[Term, Any] = {}
    for variable in subterms(relation, *given):
        if variable.op == "var" and is_number(variable) and isinstance(v := found.values.get(variable.data.name), Term):
            with suppress(ArithmeticError):
                point[variable] = Evaluator({}).value(v)
    for variable in ordered(relation.free & point.keys())[:_MOST_VARIABLES]:
        centre, *samples = (
            _sample(_Evaluator({**point, variable: x}, found), variable, relation, given)
            for x in (point[variable], *_around(point[variable], variable.sort == INTEGER))
        )
        if centre.sides and len({sample.x for sample in samples if sample.sides and math.isfinite(sample.x)}) > 1:
            yield variable.data.name, (samples, centre)


def _around(centre: Any, is_integer: bool) -> list[Any]:
    step = abs(centre) / _POINTS if centre != 0 else fmpq(1, _POINTS)
    if is_integer:
        return [centre + k * max(step.floor(), 1) for k in range(-_POINTS // 2, _POINTS // 2 + 1)]
    return [centre + k * step for k in range(-_POINTS, _POINTS + 1)]


def _sample(evaluator: Evaluator, variable: Term, relation: Term, given: Sequence[Term]) -> _Sample:
    x = float(arb(evaluator.point[variable]))
    with suppress(ArithmeticError):
        for hypothesis in given:
            with suppress(UnknownError):
                if not evaluator.holds(hypothesis):
                    return _Sample(x, None)
        left, right = (float(arb(evaluator.value(side))) for side in relation.args)
        if all(abs(value) < 1e300 for value in (x, left, right)):
            with suppress(UnknownError):
                return _Sample(x, (left, right), not evaluator.holds(relation))
            return _Sample(x, (left, right))
    return _Sample(x, None)


def _interest(samples: Sequence[_Sample]) -> tuple[int, int]:
    """Best is a variable along which the relation both holds and fails."""
    valid = [sample for sample in samples if sample.sides]
    return len({sample.fails for sample in valid}), len(valid)


def _scale(values: Sequence[float], start: float, end: float) -> Callable[[float], float]:
    low, high = min(values), max(values)
    return lambda value: start + (end - start) * ((value - low) / (high - low) if high > low else 0.5)


def _curves(name: str, sweep: tuple[list[_Sample], _Sample]) -> Element:
    samples, centre = sweep
    xs = [sample.x for sample in (*samples, centre) if sample.sides]
    ys = [y for sample in (*samples, centre) for y in sample.sides or ()]
    across, up = _scale(xs, _LEFT, _RIGHT), _scale(ys, _BOTTOM - 4, _TOP + 4)
    parts = []
    for fails, run in groupby(samples, lambda sample: sample.fails):
        ends = [across(sample.x) for sample in run] if fails else []
        if ends:
            parts.append(
                element("rect.fails", x=ends[0] - 1, y=_TOP, width=ends[-1] - ends[0] + 2, height=_BOTTOM - _TOP)
            )
    parts.append(element("path.axes", d=f"M{_LEFT},{_TOP} V{_BOTTOM} H{_RIGHT}"))
    for k, side in enumerate(_SIDES):
        for _, run in groupby(samples, lambda sample: bool(sample.sides)):
            if points := [f"{across(s.x):.1f},{up(s.sides[k]):.1f}" for s in run if s.sides]:
                parts.append(element(f"polyline.{side}", points=" ".join(points)))
        parts.append(element(f"circle.{side}", cx=across(centre.x), cy=up((centre.sides or ())[k]), r=3))
        parts.append(element(f"text.{side}", f"{side} side", x=_LEFT + 62 * k, y=13))
    parts += [element("text", f"{y:.4g}", x=_LEFT - 4, y=up(y) + 3, text_anchor="end") for y in {min(ys), max(ys)}]
    labels = (
        (f"{min(xs):.4g}", _LEFT, "start"),
        (name[:20], (_LEFT + _RIGHT) / 2, "middle"),
        (f"{max(xs):.4g}", _RIGHT, "end"),
    )
    parts += [element("text", label, x=x, y=_BOTTOM + 13, text_anchor=anchor) for label, x, anchor in labels]
    return _figure(parts, _BOTTOM + 18, f"Both sides as {name} varies. It fails where shaded, and at the dots.")


def _bars(sides: tuple[str, str]) -> Element | None:
    """A side may be known only to lie between two numbers, and that stretch is then pale."""
    try:
        ranges = [
            [float(Fraction(number) if "/" in number else number) for number in _NUMBER.findall(side)] for side in sides
        ]
    except (ValueError, ArithmeticError):
        return None
    if not all(len(ends) == 1 + ("between" in side) for ends, side in zip(ranges, sides, strict=True)):
        return None
    if not all(abs(end) < 1e300 for ends in ranges for end in ends):
        return None
    across = _scale([0, *ranges[0], *ranges[1]], _LEFT, _RIGHT - 110)
    parts = []
    for side, ends, y in zip(_SIDES, ranges, (5, 27), strict=True):
        parts.append(element(f"text.{side}", f"{side} side", x=_LEFT - 4, y=y + 11, text_anchor="end"))
        for end in ends:
            x, width = min(across(0), across(end)), max(abs(across(end) - across(0)), 1.0)
            parts.append(element(f"rect.{side}", x=x, y=y, width=width, height=14, opacity=1 / len(ends)))
        label = " to ".join(f"{end:.4g}" for end in ends)
        parts.append(element("text", label, x=across(max(0, *ends)) + 5, y=y + 11))
    return _figure(parts, 46, "Both sides at the counterexample.")


def _figure(parts: Sequence[Element], height: int, caption: str) -> Element:
    drawing = element("svg.plot", parts, viewBox=f"0 0 {_RIGHT + 6} {height}", role="img", aria_label=caption)
    return element("figure", drawing, element("figcaption", caption))
