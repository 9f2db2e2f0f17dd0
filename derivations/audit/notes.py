"""An undecided step as a note in the cache. No note can hold a verdict that only the kernel may give."""

from __future__ import annotations

from dataclasses import fields
from typing import Any

from derivations.audit.results import Counterexample, Step, Verdict
from derivations.kernel.terms import Term

_BLANK = Step(verdict=Verdict.OPEN)
_LARGEST_TERM = 100_000  # operations; a short note can spell a term that is too long to print


def as_note(step: Step) -> dict[str, Any]:
    note = {f.name: value for f in fields(step) if (value := getattr(step, f.name)) != getattr(_BLANK, f.name)}
    if found := step.counterexample:
        note["counterexample"] = [getattr(found, field.name) for field in fields(found)]
    return note


def from_note(note: Any) -> Step:
    """Raises `ValueError` unless it is an undecided step."""
    try:
        point = note.get("counterexample")
        made = {
            "verdict": Verdict(note.get("verdict", _BLANK.verdict)),
            "counterexample": point and Counterexample(*point),
        }
        step = Step(**note | made)
        terms = filter(None, (step.claim, step.stuck, *step.given))
        is_whole = all(isinstance(term, Term) and term.size <= _LARGEST_TERM for term in terms)
        is_whole &= all(isinstance(text, str) for text in (step.reason, step.suggestion or "", *step.conventions))
    except (AttributeError, TypeError) as error:
        raise ValueError(f"malformed note: {error}") from error
    if not is_whole or not step.verdict.undecided:
        raise ValueError("this is no note of an undecided step")
    return step
