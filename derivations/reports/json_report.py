"""The report for programs. Fields may be added to a format, but none is removed or changes its meaning."""

from __future__ import annotations

import json
from collections.abc import Iterable
from shutil import copyfileobj
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from derivations.audit.results import Counterexample, Result, Step, Tally
from derivations.kernel.terms import Term
from derivations.printing import show

FORMAT = 1
_LARGEST_IN_MEMORY = 1 << 20  # bytes


def write_json(results: Iterable[Result], file: IO[str]) -> None:
    """One JSON document, with each result on a line of its own. It is held back, so that it is whole or absent."""
    tally = Tally()
    with SpooledTemporaryFile(_LARGEST_IN_MEMORY, "w+") as draft:
        for position, result in enumerate(results):
            draft.write("," * (position > 0) + "\n  " + json.dumps(_result(tally.add(result))))
        notices = f'"notices": {json.dumps(tally.notices)}, ' if tally.notices else ""
        file.write(f'{{"format": {FORMAT}, {notices}"results": [')
        draft.seek(0)
        copyfileobj(draft, file)
    file.write("\n]}\n")


def _result(result: Result) -> dict[str, Any]:
    return {
        "id": result.id,
        "source": result.source,
        "verdict": result.verdict,
        "kind": result.kind,
        "title": result.title,
        "statement": _text(result.statement),
        "given": [show(hypothesis) for hypothesis in result.given],
        "reason": result.reason,
        **_counterexample(result.counterexample),
        "model": result.model,
        "erratum": " ".join(result.errata) if result.errata else None,
        "severity": result.severity,
        "corrected": result.corrected,
        "citation": result.citation,
        "uses": result.uses,
        "rests_on": result.rests_on,
        "file": result.file,
        "line": result.line,
        "seconds": round(result.seconds, 6),
        "steps": [_step(step) for step in result.steps],
    }


def _step(step: Step) -> dict[str, Any]:
    return {
        "claim": _text(step.claim) or step.text,
        "given": [show(hypothesis) for hypothesis in step.given],
        "provided": step.provided,
        "equation": step.equation,
        "file": step.file,
        "line": step.line,
        "column": step.column,
        "verdict": step.verdict,
        "reason": step.reason,
        "by": step.by,
        "conventions": step.conventions,
        **_counterexample(step.counterexample),
        "model": step.model,
        "suggestion": step.suggestion,
        "stuck": _text(step.stuck),
        "erratum": step.erratum,
        "severity": step.severity,
        "uses": step.uses,
    }


def _counterexample(found: Counterexample | None) -> dict[str, Any]:
    if found is None:
        return {"counterexample": None, "violation": None}
    witness = {
        name: show(value) if isinstance(value, Term) else {str(index): show(value[index]) for index in sorted(value)}
        for name, value in found.values.items()
    }
    left, right = found.sides or (None, None)
    violation: dict[str, Any] = {"relation": _text(found.fails), "left": left, "right": right}
    violation["undefined"] = _text(found.undefined)
    if found.outcomes:
        names = ["probability", *map(show, found.quantities)]
        violation["outcomes"] = [dict(zip(names, row, strict=True)) for row in found.outcomes]
    return {"counterexample": witness, "violation": violation}


def _text(term: Term | None) -> str | None:
    return None if term is None else show(term)
