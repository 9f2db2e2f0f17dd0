"""What there is to say of a step or a result, as labelled lines of plain text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from derivations.audit.results import Counterexample, Result, Step, Verdict
from derivations.kernel.terms import Term
from derivations.printing import show
from derivations.reports.digests import MOST_ENTRIES

_LONGEST_LIST = 100  # characters
_LONGEST_SIDE = 60


class Detail(NamedTuple):
    label: str
    text: str


def claim_of(step: Step) -> str:
    return step.text if step.claim is None else show(step.claim, step.decimals)


def step_details(step: Step, model: Iterable[Detail] = ()) -> Iterator[Detail]:
    yield from listed("given", (show(hypothesis, step.decimals) for hypothesis in step.given))
    yield from (Detail("provided", premise) for premise in step.provided)
    yield Detail("read with", "; ".join(step.conventions))
    yield Detail("by", step.by)
    is_explained = step.provided or (step.verdict == Verdict.REFUTED and step.counterexample)
    if step.verdict != Verdict.PROVED and not is_explained:
        yield Detail("reason", step.reason)
    yield from model
    yield from point_details(step.counterexample, point_label(step), step.decimals)
    yield from stuck_details(step)
    yield Detail("suggestion", step.suggestion or "")
    yield from erratum_details(step)


def point_label(part: Result | Step) -> str:
    return "counterexample" if part.verdict == Verdict.REFUTED else "breaks at"


def stuck_details(step: Step) -> Iterator[Detail]:
    if step.stuck is not None and step.stuck is not step.claim:
        yield Detail("stuck at", show(step.stuck))


def point_details(found: Counterexample | None, label: str, decimals: Iterable[str] = ()) -> Iterator[Detail]:
    if found is None:
        return
    yield Detail(label, ", ".join(f"{name} = {value}" if value else name for name, value in assignments(found)))
    yield from (Detail("outcomes", line) for line in _table(found))
    if found.undefined is not None:
        yield Detail("undefined", show(found.undefined))
    elif found.fails is not None and found.sides is not None:
        for name, side, value in zip(("left", "right"), found.fails.args, found.sides, strict=True):
            text = show(side, decimals)
            yield Detail(name, value if text == value or len(text) > _LONGEST_SIDE else f"{text} = {value}")


def _table(found: Counterexample) -> Iterator[str]:
    rows = [("probability", *map(show, found.quantities)), *found.outcomes] if found.outcomes else []
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return (" | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows)


def assignments(found: Counterexample) -> Iterator[tuple[str, str]]:
    """Each name with its value. Where a sequence is cut short, a remark with none."""
    for name, value in found.values.items():
        if isinstance(value, Term):
            yield name, show(value)
            continue
        indices = sorted(value)
        yield from ((f"{name}[{index}]", show(value[index])) for index in indices[:MOST_ENTRIES])
        if len(indices) > MOST_ENTRIES:
            yield f"… to {name}[{indices[-1]}] (see --json)", ""


def erratum_details(part: Result | Step) -> Iterator[Detail]:
    if part.erratum is not None:
        label = f"erratum ({part.severity})" if part.severity else "erratum"
        yield Detail(label if part.verdict == Verdict.REFUTED else "erratum NOT CONFIRMED", part.erratum or "recorded")


def setting_details(result: Result) -> Iterator[Detail]:
    yield from listed("given", map(show, result.given))
    yield from listed("where", (f"{show(name)} = {show(value)}" for name, value in result.definitions))


def model_details(fields: Mapping[str, str]) -> Iterator[Detail]:
    return listed("model", (f"{name} = {value}" for name, value in fields.items()))


def listed(label: str, texts: Iterable[str]) -> Iterator[Detail]:
    """On as few lines as keep them short. Nothing follows a quantifier, which would seem to reach it."""
    line = ""
    for text in texts:
        if line and (len(line) + len(text) > _LONGEST_LIST or re.search(r"\bfor (all|some) | implies ", line)):
            yield Detail(label, line)
            line = ""
        line += f", {text}" if line else text
    yield Detail(label, line)
