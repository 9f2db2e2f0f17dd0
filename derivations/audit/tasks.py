"""Which function checks each kind of task in a worker, and what it returns."""

from __future__ import annotations

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any, NamedTuple, TypeAlias

from derivations.audit.cache import Cache
from derivations.audit.results import Step
from derivations.audit.workers import Draft
from derivations.theory.readings import Readings
from derivations.theory.statements import StepId
from derivations.theory.tasks import Assertion, Doubt, Obligation, Trust

# By name, so that a run imports only what its own tasks need: a document needs no SymPy.
EXAMINERS: dict[type, str] = {
    Assertion: "derivations.audit.obligations:check_statement",
    Doubt: "derivations.audit.obligations:hunt",
    Obligation: "derivations.audit.obligations:check_step",
    Readings: "derivations.audit.readings:examine",
    Trust: "derivations.audit.obligations:check_trust",
}


class Outcome(NamedTuple):
    """What a check found. `audit/leaning.py` makes a verdict of it, once the earlier steps have theirs."""

    step: Step  # on its own, or with what it is declared to lean on
    helped: Step | None = None  # with the help of earlier steps; undecided if they only excuse an alarm
    leans_on: tuple[StepId, ...] = ()  # those earlier steps
    hunted: bool = False  # a counterexample was already sought


# One that returns None leaves an earlier outcome as it was.
Examiner: TypeAlias = Callable[[Any, Cache | None], Outcome | Draft | None]


def examiner(task: object) -> Examiner:
    found: Examiner = resolve_name(EXAMINERS[type(task)])
    return found
