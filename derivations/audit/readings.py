"""What a worker does for one step of a document: prove it, with premises if need be, or else look for a slip."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from derivations.audit.acceptance import Attempt
from derivations.audit.alarms import alarm
from derivations.audit.cache import Cache
from derivations.audit.results import Step, Verdict
from derivations.audit.tasks import Outcome
from derivations.printing import show
from derivations.search.slips.points import Points
from derivations.theory.readings import Reading, Readings

MOST_SUGGESTIONS = 2  # that are tried for a proof
_HOLDING = {Verdict.PROVED, Verdict.HOLDS_IF}


class _Examined(NamedTuple):
    outcome: Outcome
    fails: bool = False  # at some point, whether or not that is an alarm


def examine(task: Readings, cache: Cache | None) -> Outcome:
    """An ambiguous step has a verdict only if its readings agree."""
    examined = [_examined(reading, cache) for reading in task.readings]
    outcomes = [outcome for outcome, _ in examined]
    steps = [outcome.helped or outcome.step for outcome in outcomes]
    verdicts = {step.verdict for step in steps}
    if not steps[1:] or verdicts <= _HOLDING:
        return max(outcomes, key=lambda outcome: (bool(outcome.helped), len(outcome.step.provided)))
    if verdicts & _HOLDING:
        listed = "; or ".join(f"{show(step.claim)} ({step.verdict})" for step in steps if step.claim)
        return Outcome(Step(verdict=Verdict.UNREAD, reason=f"{task.question}. It may mean {listed}"))
    alarms = (step for step in steps if step.verdict == Verdict.SUSPECT or verdicts == {Verdict.REFUTED})
    if all(fails for _, fails in examined) and (first := next(alarms, None)):
        return Outcome(first)
    return Outcome(Step(verdict=Verdict.NEEDS_FACT, claim=steps[0].claim, given=steps[0].given, reason=task.question))


def _examined(reading: Reading, cache: Cache | None) -> _Examined:
    attempt = Attempt(reading, cache)
    if attempt.shows.op == "call":
        return _Examined(Outcome(attempt.step(Verdict.NEEDS_FACT, reading.aside or "its relation has no theory")))
    if own := attempt.accepted(attempt.shows, attempt.efforts()):
        return _Examined(Outcome(own))
    if attempt.has_baseless_hypotheses():
        return _examined(_in_doubt(reading), cache)
    points, following = attempt.points, attempt.following
    if following is points or following.failures:
        step = alarm(attempt, following) or _undecided(attempt, following)
        return _Examined(Outcome(step), bool(following.failures) or step.verdict.alarm)
    # The steps before it rule out the points that break it. Those steps may be false themselves.
    own, helped = alarm(attempt, points) if reading.is_plain else None, attempt.with_earlier(attempt.shows)
    if not helped and (slip := alarm(attempt, following)):
        return _Examined(Outcome(slip), fails=True)
    undecided = _undecided(attempt, following)
    excused = (undecided, _excuses(attempt)) if own and points.failures else ()
    return _Examined(Outcome(own or undecided, *(helped or excused)))


def _excuses(attempt: Attempt) -> tuple[int, ...]:
    """The earlier steps that each rule out the points that break it, or else all of them."""
    alone = [number for formula, number in attempt.earlier.items() if not attempt.points.also(formula).failures]
    return tuple(alone or attempt.earlier.values())


def _in_doubt(reading: Reading) -> Reading:
    """Hypotheses that contradict each other were gathered from too far. The latest are the likeliest to be meant."""
    doubts = (*reversed(reading.claim.given), *reading.doubts)
    return replace(
        reading, claim=reading.claim._replace(given=()), shown=reading.shown._replace(given=()), doubts=doubts
    )


def _undecided(attempt: Attempt, points: Points) -> Step:
    reading = attempt.reading
    if reading.aside:
        return attempt.step(Verdict.NEEDS_FACT, reading.aside)
    if not points.failures:
        is_likely = (reading.is_plain or attempt.shows.op == "==") and points.always(attempt.shows)
        verdict = Verdict.OPEN if is_likely else Verdict.NEEDS_FACT
        return attempt.step(verdict, "neither a proof nor a counterexample was found")
    other = next((f"it may hold if {other.text}" for other in reading.alternatives if points.always(other.formula)), "")
    why = other or reading.obstacle or "a condition that the author may mean excludes the points that break it"
    step = attempt.step(Verdict.NEEDS_FACT, f"it does not follow from what was read, but {why}")
    return replace(step, suggestion=_assumption(attempt))


def _assumption(attempt: Attempt) -> str | None:
    """A directive for a condition that the document states, if the step is proved from it."""
    likely = (said for said in attempt.reading.assumable if attempt.points.also(said.formula).always(attempt.shows))
    for said, _ in zip(likely, range(MOST_SUGGESTIONS), strict=False):
        if attempt.accepted(attempt.shows, attempt.BRIEF, [said.formula]):
            return f"if that holds here, write `% derivations: assume {said.text}`"
    return None
