"""Certified values as decimals, and a sweep of one input as a table or a plot."""

from __future__ import annotations

import io
import math
import re
from functools import partial
from operator import call
from pathlib import Path
from typing import Any, NamedTuple

from flint import arb, fmpq

from derivations.audit.runner import Runner
from derivations.audit.workers import INTERNAL_ERROR, Done
from derivations.errors import InputError
from derivations.kernel.precision import precision
from derivations.numeric import Bound, PrecisionError
from derivations.numeric.evaluation import bits_for, enclose, is_count

MOST_ROWS = 10_000
PLOT_FORMATS = ("png", "svg", "pdf")


class Row(NamedTuple):
    at: str
    value: str | None
    error: str | None = None


def decimal(bound: Bound, values: dict[str, Any], digits: int) -> str:
    """Rounded to that many significant digits; an exact integer that fits, or is a count, is written in full."""
    try:
        value = enclose(bound.term, bound.point(values), digits)
    except PrecisionError as error:
        raise InputError(str(error)) from None
    if isinstance(value, fmpq) and value.q == 1 and (is_count(bound.term) or len(str(abs(value))) <= digits):
        return str(value)
    with precision(bits_for(digits) + 32):
        return arb(value).mid().str(digits, radius=False)


def in_worker(compute: partial[Any], runner: Runner) -> Any:
    """Under the timeout and the memory cap, since a short formula can stand for an enormous computation."""
    (done,) = runner.map(call, [compute])
    if done.failure:
        raise InputError(_unfinished(done))
    return done.value


def _unfinished(done: Done) -> str:
    if str(done.failure).startswith(INTERNAL_ERROR):
        raise RuntimeError(done.failure)
    return f"cannot certify the value: {done.failure}"


def items(text: str) -> list[str]:
    """`1, 2` or `[1, log(8, 2)]`, split at the commas outside brackets."""
    text = text[1:-1] if text[0] + text[-1] == "[]" else text
    found, depth = [""], 0
    for part in re.split("([(),])", text):
        depth += (part == "(") - (part == ")")
        if part == "," and not depth:
            found.append("")
        else:
            found[-1] += part
    return [item.strip() for item in found] if text.strip() else []


def grid(span: str, integer: bool, count: int) -> list[str]:
    """`LOW:HIGH[:COUNT]` is evenly spaced, or in equal ratios if the ends differ by a factor of 100 or more."""
    if ":" not in span:
        return items(span)
    first, last, *rest = (part.strip() for part in span.split(":"))
    if rest and not (len(rest) == 1 and re.fullmatch("[0-9]{1,9}", rest[0]) and 2 <= int(rest[0]) <= MOST_ROWS):
        raise InputError(f"write a sweep as NAME=LOW:HIGH or NAME=LOW:HIGH:COUNT, with a count from 2 to {MOST_ROWS:,}")
    low, high = (float(decimal(Bound(end), {}, 17)) for end in (first, last))
    if not math.isfinite(high - low):
        raise InputError("the ends of a sweep must be within the range of floats; list the values, as in n=1e400,1e500")
    steps = (int(rest[0]) if rest else count) - 1
    if _spans_decades([low, high]):
        inner = [math.exp(math.log(low) + (math.log(high) - math.log(low)) * k / steps) for k in range(1, steps)]
    else:
        inner = [low + (high - low) * k / steps for k in range(1, steps)]
    digits = 6 + max(0, round(math.log10(abs(low) / abs(high - low)))) if low and high != low else 6
    short = [float(f"{x:.{digits}g}") for x in inner]
    if integer:
        return list(dict.fromkeys(str(round(x)) for x in (low, *short, high)))
    return list(dict.fromkeys([first, *(repr(x).removesuffix(".0") for x in short), last]))


def _spans_decades(numbers: list[float]) -> bool:
    return min(numbers) > 0 and max(numbers) >= 100 * min(numbers)


def _row(bound: Bound, values: dict[str, Any], name: str, digits: int, at: str) -> Row:
    try:
        return Row(at, decimal(bound, {**values, name: at}, digits))
    except InputError as error:
        return Row(at, None, str(error))


def rows(bound: Bound, values: dict[str, Any], name: str, digits: int, points: list[str], runner: Runner) -> list[Row]:
    """The bound at these values of one input. A point without a value says why. It is an error if none has one."""
    row = partial(_row, bound, values, name, digits)
    found = [done.value or Row(done.item, None, _unfinished(done)) for done in runner.map(row, points)]
    if not any(row.value for row in found):
        raise InputError(str(found[0].error) if found else "the sweep has no values")
    return found


def table(found: list[Row], name: str) -> str:
    lines = [(name, "value"), *((row.at, row.value or f"({row.error})") for row in found)]
    width = max(len(at) for at, _ in lines)
    return "\n".join(f"{at:>{width}}  {value}" for at, value in lines)


def coordinates(found: list[Row]) -> tuple[list[float], list[float]]:
    known = [(row.at, row.value) for row in found if row.value]
    return [float(decimal(Bound(at), {}, 17)) for at, _ in known], [float(value) for _, value in known]


def plot(xs: list[float], ys: list[float], name: str, label: str, file: str) -> None:
    kind = Path(file).suffix[1:].lower()
    if kind not in PLOT_FORMATS:
        raise InputError(f"a plot's name ends in {', '.join(f'.{suffix}' for suffix in PLOT_FORMATS)}", file)
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise InputError("a plot needs matplotlib: pip install matplotlib") from None
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.add_subplot()
    axes.plot(xs, ys, marker="o" if len(xs) < 30 else "")
    axes.set_xscale("log" if _spans_decades(xs) else "linear")
    axes.set_yscale("log" if min(ys) >= 0 and _spans_decades([y for y in ys if y] or [0]) else "linear")
    axes.set_xlabel(name, parse_math=False)
    axes.set_title(label, parse_math=False, wrap=True)
    axes.grid(alpha=0.3)
    image = io.BytesIO()  # drawn first, so that a failure leaves an existing file alone
    figure.savefig(image, format=kind, dpi=150)
    try:
        Path(file).write_bytes(image.getvalue())
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", file) from None
