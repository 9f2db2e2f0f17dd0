"""In which order tasks are checked, and for how long: what is cheap first, and no fruitless search twice.

Every step of a document gets a first look. Those that need a longer search then get one, while the budget lasts.
A check is charged the CPU time that it took when it was new, so that a rerun stops where the first run did.
"""

from __future__ import annotations

import sys
from collections.abc import Generator, Hashable, Iterator, Mapping
from contextlib import closing, nullcontext
from functools import partial
from math import inf

from derivations.audit.cache import Cache
from derivations.audit.certificates import PostponedError, first_look
from derivations.audit.records import Checked, TaskNote
from derivations.audit.results import Step, Verdict
from derivations.audit.runner import Runner
from derivations.audit.tasks import Examiner, Outcome, examiner
from derivations.audit.workers import TIMED_OUT
from derivations.theory.readings import Readings

LONGEST_FIRST_LOOK = 2.0  # seconds of CPU time, after which it is stopped wherever it is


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
    notes = {key: TaskNote.of(task, (is_first, runner.timeout), cache) for key, task in tasks.items()}
    records = {key: record for key, note in notes.items() if note and (record := note.read())}
    items = [
        (examiner(task), task, is_first and isinstance(task, Readings) and key not in records)
        for key, task in tasks.items()
        if key not in records or not records[key].fruitless
    ]
    is_hurried = (
        is_first and runner.timeout > LONGEST_FIRST_LOOK and all(isinstance(t, Readings) for t in tasks.values())
    )
    timeout = LONGEST_FIRST_LOOK if is_hurried else None
    with closing(runner.map(partial(_examine, runner.cache), items, timeout=timeout)) as answers:
        for key, note in notes.items():
            if (record := records.get(key)) and record.fruitless:
                yield key, record.fruitless
                continue
            done = next(answers)
            outcome, wants = (None, done.value) if isinstance(done.value, float) else (done.value, 0.0)
            found = Checked(outcome, done.failure or "", wants, record.cost if record else done.cost, done.seconds)
            if is_hurried and found.failure.startswith(TIMED_OUT):
                found = found._replace(failure="", wants=inf)
            if note and not record and (not found.failure or found.failure.startswith(TIMED_OUT)):
                note.write(found)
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
