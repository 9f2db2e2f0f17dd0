"""What the cache keeps of a task's check: its cost, and its outcome if it found nothing."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from derivations.audit.cache import Cache, Note
from derivations.audit.fingerprints import LINE, placeless
from derivations.audit.notes import as_note, from_note
from derivations.audit.results import Step
from derivations.audit.tasks import Outcome


class Checked(NamedTuple):
    outcome: Outcome | None = None
    failure: str = ""  # why the worker gave none
    wants: float = 0.0  # the effort of the search at which a first look stopped
    cost: float = 0.0  # CPU time
    seconds: float = 0.0  # by the clock, in this run


class Record(NamedTuple):
    """Of an earlier check. One that decided something leaves only its cost, and is made again."""

    cost: float
    fruitless: Checked | None


class TaskNote(NamedTuple):
    note: Note
    lines: tuple[str, ...]  # that the task's words name now

    @classmethod
    def of(cls, task: object, settings: object, cache: Cache | None) -> TaskNote | None:
        with suppress(RecursionError, TypeError):
            if cache:
                key, lines = placeless(task)
                return cls(cache.note((key, settings)), lines)
        return None

    def write(self, found: Checked) -> None:
        parts = found.outcome._asdict() if found.outcome else {}
        steps = {name: part for name, part in parts.items() if isinstance(part, Step)}
        others = {name: part for name, part in parts.items() if name not in steps}
        stored: tuple[Any, ...] = (repr(found.cost),)
        if all(step.verdict.undecided for step in steps.values()) and not others.get("leans_on"):
            stored += repr(found.wants), found.failure, {n: as_note(s) for n, s in steps.items()}, others, self.lines
        with suppress(TypeError):  # It holds more than plain data.
            self.note.write(stored)

    def read(self) -> Record | None:
        with suppress(TypeError, ValueError):
            match self.note.read():
                case (str(cost),):
                    return Record(float(cost), None)
                case (str(cost), str(wants), str(failure), dict(steps), dict(others), tuple(lines)):
                    moved = dict(zip(lines, self.lines, strict=True))
                    parts: dict[str, Any] = others | {n: _moved(from_note(s), moved) for n, s in steps.items()}
                    outcome = Outcome(**parts) if parts else None
                    if outcome is None or _is_whole(outcome):
                        return Record(float(cost), Checked(outcome, failure, float(wants), float(cost)))
        return None


def _is_whole(outcome: Outcome) -> bool:
    return isinstance(outcome.step, Step) and isinstance(outcome.helped, Step | None) and not outcome.leans_on


def _moved(step: Step, lines: Mapping[str, str]) -> Step:
    def moved(text: str) -> str:
        return LINE.sub(lambda line: lines.get(line[0], line[0]), text)

    return replace(step, reason=moved(step.reason), suggestion=step.suggestion and moved(step.suggestion))
