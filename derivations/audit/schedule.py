"""In which order tasks are checked, and for how long: what is cheap first, and no fruitless search twice.

Every step of a document gets a first look. Those that need a longer search then get one, while the budget lasts.
A check is charged the CPU time that it took when it was new, so that a rerun stops where the first run did.
"""

from __future__ import annotations

import sys
from collections.abc import Generator, Hashable, Iterator, Mapping
from contextlib import closing, nullcontext, suppress
from functools import partial
from typing import Any, NamedTuple

from derivations.audit.cache import Cache, Note
from derivations.audit.certificates import PostponedError, first_look
from derivations.audit.notes import as_note, from_note
from derivations.audit.results import Step, Verdict
from derivations.audit.runner import Runner
from derivations.audit.tasks import Examiner, Outcome, examiner
from derivations.audit.workers import TIMED_OUT
from derivations.theory.readings import Readings


class Checked(NamedTuple):
    outcome: Outcome | None = None
    failure: str = ""  # why the worker gave none
    wants: float = 0.0  # the effort of the search at which a first look stopped
    cost: float = 0.0  # CPU time
    seconds: float = 0.0  # by the clock, in this run


class _Record(NamedTuple):
    """Of an earlier check. One that decided something leaves only its cost, and is made again."""

    cost: float
    fruitless: Checked | None


def checked(tasks: Mapping[Hashable, object], runner: Runner) -> Iterator[tuple[Hashable, Checked]]:
    """Each task once, in no set order."""
    spent, postponed = 0.0, dict[Hashable, Checked]()
    for key, first in _look(tasks, runner, is_first=True):
        spent += first.cost
        if first.wants:
            postponed[key] = first
        else:
            yield key, first
    dear = sorted(postponed, key=lambda key: postponed[key].wants)
    with closing(_look({key: tasks[key] for key in dear}, runner, is_first=False)) as further:
        for key in dear:
            second = next(further)[1] if spent < runner.budget else _cut_short(runner.budget)
            spent += second.cost
            yield key, second._replace(seconds=postponed[key].seconds + second.seconds)


def _cut_short(budget: float) -> Checked:
    reason = f"its search was cut short, since the document had used its budget of {budget:g} s"
    return Checked(Outcome(Step(verdict=Verdict.OPEN, reason=reason, is_cut_short=True)))


def _look(
    tasks: Mapping[Hashable, object], runner: Runner, is_first: bool
) -> Generator[tuple[Hashable, Checked], None, None]:
    cache = None if _has_own_words() else runner.cache
    notes = {key: _note(cache, (type(task).__name__, task, is_first, runner.timeout)) for key, task in tasks.items()}
    records = {key: record for key, note in notes.items() if note and (record := _recalled(note.read()))}
    items = [
        (examiner(task), task, is_first and isinstance(task, Readings) and key not in records)
        for key, task in tasks.items()
        if key not in records or not records[key].fruitless
    ]
    with closing(runner.map(partial(_examine, runner.cache), items)) as answers:
        for key, note in notes.items():
            if (record := records.get(key)) and record.fruitless:
                yield key, record.fruitless
                continue
            done = next(answers)
            outcome, wants = (None, done.value) if isinstance(done.value, float) else (done.value, 0.0)
            found = Checked(outcome, done.failure or "", wants, record.cost if record else done.cost, done.seconds)
            if note and not record and (not found.failure or found.failure.startswith(TIMED_OUT)):
                with suppress(TypeError):  # It holds more than plain data.
                    note.write(_recorded(found))
            yield key, found


def _examine(cache: Cache | None, item: tuple[Examiner, object, bool]) -> object:
    function, task, is_brief = item
    try:
        with first_look() if is_brief else nullcontext():
            return function(task, cache)
    except PostponedError as postponed:
        return float(postponed.effort)


def _has_own_words() -> bool:
    """What a model shows then depends on the user's program, whose version no note knows."""
    if "derivations.models" not in sys.modules:
        return False
    from derivations.models.additions import added

    return any(added())


def _note(cache: Cache | None, key: object) -> Note | None:
    with suppress(RecursionError, TypeError):
        return cache.note(key) if cache else None
    return None


def _recorded(found: Checked) -> tuple[Any, ...]:
    parts = found.outcome._asdict() if found.outcome else {}
    steps = {name: part for name, part in parts.items() if isinstance(part, Step)}
    if not all(step.verdict.undecided for step in steps.values()):
        return (repr(found.cost),)
    others = {name: part for name, part in parts.items() if name not in steps}
    return repr(found.cost), repr(found.wants), found.failure, {n: as_note(s) for n, s in steps.items()}, others


def _recalled(stored: Any) -> _Record | None:
    with suppress(TypeError, ValueError):
        match stored:
            case (str(cost),):
                return _Record(float(cost), None)
            case (str(cost), str(wants), str(failure), dict(steps), dict(others)):
                parts: dict[str, Any] = others | {name: from_note(note) for name, note in steps.items()}
                outcome = Outcome(**parts) if parts else None
                if outcome is None or (isinstance(outcome.step, Step) and isinstance(outcome.helped, Step | None)):
                    return _Record(float(cost), Checked(outcome, failure, float(wants), float(cost)))
    return None
