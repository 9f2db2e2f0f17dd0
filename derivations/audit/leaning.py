"""The verdict of a step, from what its check found and from the verdicts of what it leans on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from derivations.audit.results import Step, Verdict, worst
from derivations.audit.tasks import Outcome

_HOLDING = (Verdict.PROVED, Verdict.HOLDS_IF)
_STATES = {Verdict.GAP: "has a gap", Verdict.NEEDS_FACT: "needs a fact", Verdict.HOLDS_IF: "has further premises"}


class Support(NamedTuple):
    """An earlier step, or a result."""

    name: str
    verdict: Verdict
    provided: tuple[str, ...] = ()
    says: str | None = None  # for a step of a document, which may be a premise if it is undecided


def weighed(outcome: Outcome, declared: Sequence[Support], discovered: Sequence[Support]) -> Step:
    """`discovered` are the steps that helped, by `outcome.leans_on`."""
    own, helped = _leaning(outcome.step, declared), outcome.helped
    if helped is None:
        return own
    is_baseless = bool(discovered) and all(s.verdict.alarm or s.verdict == Verdict.GAP for s in discovered)
    if helped.verdict not in _HOLDING:
        return own if is_baseless or own.verdict in _HOLDING else helped
    if is_baseless and own.verdict == Verdict.REFUTED:
        return own
    if discovered:
        helped = replace(helped, reason=f"it follows from {' and '.join(dict.fromkeys(s.name for s in discovered))}")
    helped = _leaning(helped, [*declared, *discovered])
    return own if own.verdict in _HOLDING and worst([own.verdict, helped.verdict]) == helped.verdict else helped


def _leaning(step: Step, supports: Sequence[Support]) -> Step:
    unsound = [support for support in supports if not support.verdict.sound]
    if not unsound or step.verdict not in (*_HOLDING, Verdict.VACUOUS):
        return step
    verdict = worst(map(_passed_on, unsound))
    unnamed = (s for s in unsound if not s.verdict.undecided or not _is_named_in(s, step.provided))
    premises = (*step.provided, *(premise for support in unnamed for premise in _premises(support)))
    provided = tuple(dict.fromkeys(premises)) if verdict == Verdict.HOLDS_IF else ()
    return replace(step, verdict=verdict, provided=provided, reason=explained(unsound, "follows from"))


def _is_named_in(support: Support, provided: Sequence[str]) -> bool:
    return any(f"{support.name.removeprefix('the step on ')}:" in premise for premise in provided)


def _passed_on(support: Support) -> Verdict:
    return Verdict.HOLDS_IF if support.verdict.undecided and support.says is not None else inherited(support.verdict)


def _premises(support: Support) -> tuple[str, ...]:
    return (f"{support.name}: {support.says}",) if support.verdict.undecided else support.provided


def inherited(verdict: Verdict) -> Verdict:
    return Verdict.GAP if verdict.alarm or verdict == Verdict.VACUOUS else verdict


def explained(supports: Sequence[Support], verb: str) -> str:
    unsound = [f"{s.name}, which {_STATES.get(s.verdict, f'is {s.verdict}')}" for s in supports if not s.verdict.sound]
    return f"{verb} {'; and '.join(dict.fromkeys(unsound))}" if unsound else ""


def cited(step: Step, source: str) -> Step:
    if step.verdict in (Verdict.PROVED, Verdict.REFUTED):
        return step
    reason = f"taken on trust from {source or 'the author'}"
    return Step(verdict=Verdict.CITED, claim=step.claim, given=step.given, conventions=step.conventions, reason=reason)
