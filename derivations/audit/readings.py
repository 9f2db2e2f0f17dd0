"""What a worker does for one step of a document: prove it, with premises if need be, or else look for a slip."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from derivations.audit.acceptance import Attempt
from derivations.audit.alarms import alarm
from derivations.audit.cache import Cache
from derivations.audit.recollection import Recollection
from derivations.audit.results import Step, Verdict
from derivations.audit.tasks import Outcome
from derivations.audit.textbook import by_the_book
from derivations.printing import show
from derivations.search.slips.points import Points
from derivations.search.slips.repairs import has_same_quantities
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
    if not outcomes[1:] and (outcomes[0].helped or outcomes[0].step).verdict not in _HOLDING:
        outcome = _recalled(outcomes[0], Recollection(task.informed, cache)) if task.informed else outcomes[0]
        return _with_what_is_missing(outcome, task.readings[0], cache)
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


def _recalled(outcome: Outcome, recollection: Recollection) -> Outcome:
    """What the document states elsewhere may prove the step, excuse an alarm, or show a slip."""
    own = outcome.step
    if own.verdict == Verdict.VACUOUS or recollection.shows.op == "call":
        return outcome
    if helped := recollection.accepted():
        return Outcome(own, *helped)
    if own.verdict == Verdict.SUSPECT and recollection.excuses():
        why = "it does not follow from what was read, but holds wherever other formulas of the document do"
        return Outcome(replace(own, verdict=Verdict.NEEDS_FACT, reason=why, counterexample=None, suggestion=None))
    slip = recollection.slip() if own.verdict.undecided else None
    return Outcome(slip) if slip else outcome


def _with_what_is_missing(outcome: Outcome, reading: Reading, cache: Cache | None) -> Outcome:
    step = outcome.step
    if outcome.helped or step.verdict != Verdict.NEEDS_FACT or step.suggestion:
        return outcome
    proofs = ((fact, Recollection(replace(reading, known=(fact,)), cache)) for fact in reading.wanted)
    found = next((fact for fact, recollection in proofs if recollection.accepted()), None)
    return Outcome(replace(step, suggestion=f"it follows if {found.text}")) if found else outcome


def _examined(reading: Reading, cache: Cache | None) -> _Examined:
    attempt = Attempt(reading, cache)
    if attempt.shows.op == "call":
        return _Examined(Outcome(attempt.step(Verdict.NEEDS_FACT, reading.aside or "its relation has no theory")))
    quoted = by_the_book(attempt) if reading.theorems else None
    if quoted and not quoted.verdict.undecided:
        return _Examined(Outcome(quoted), fails=quoted.verdict.alarm)
    if own := attempt.accepted(attempt.shows, attempt.efforts()):
        return _Examined(Outcome(own))
    if attempt.has_baseless_hypotheses():
        return _examined(_in_doubt(reading), cache)
    points, following = attempt.points, attempt.following
    if following is points or following.failures:
        step = alarm(attempt, following) or quoted or _undecided(attempt, following)
        return _Examined(Outcome(step), bool(following.failures) or step.verdict.alarm)
    # The steps before it rule out the points that break it. Those steps may be false themselves.
    own = alarm(attempt, points) if reading.is_plain or has_same_quantities(attempt.shows) else None
    helped = attempt.with_earlier(attempt.shows)
    is_near_an_identity = own and own.verdict == Verdict.SUSPECT and own.suggestion and attempt.shows.op == "=="
    if not helped and (slip := own if is_near_an_identity else alarm(attempt, following)):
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
