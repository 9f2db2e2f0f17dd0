"""One claim to one step, inside a worker: by replaying a cached certificate if there is a good one, else by search."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import partial

from derivations.audit.cache import Cache
from derivations.audit.notes import as_note, from_note
from derivations.audit.results import Counterexample, Step, Verdict
from derivations.audit.workers import Draft
from derivations.kernel.claims import Claim
from derivations.kernel.proofs import Proof, Theorem, replay
from derivations.search.decide import Decision, decide, replayed
from derivations.search.hints import Hint
from derivations.search.prover import prove

LARGEST_SUBGOAL = 1_000  # operations; a longer one would flood the report and help nobody
DEAREST_AT_FIRST, FIRST_LOOK = 0.1, 0.5  # the effort of a search, and the seconds of CPU time after which none starts

_look_ends = ContextVar[float | None]("look_ends", default=None)


class PostponedError(Exception):
    """A first look has come to a search that must wait until every step has had one."""

    def __init__(self, effort: float) -> None:
        super().__init__(effort)
        self.effort = effort


@contextmanager
def first_look() -> Iterator[None]:
    token = _look_ends.set(time.process_time() + FIRST_LOOK)
    try:
        yield
    finally:
        _look_ends.reset(token)


def _may_wait(effort: float) -> None:
    if (end := _look_ends.get()) is not None and (effort > DEAREST_AT_FIRST or time.process_time() > end):
        raise PostponedError(effort)


def settle(claim: Claim, hints: tuple[Hint, ...], cache: Cache | None) -> Step:
    if cache is None:
        return step_of(claim, decide(claim, hints))
    entry = cache.entry((claim, hints))
    if known := entry.replayed(lambda certificate: step_of(claim, replayed(claim, certificate))):
        return known
    note = cache.note(("undecided", claim, hints))
    with suppress(ValueError):
        return from_note(note.read())
    decision = decide(claim, hints)
    step = step_of(claim, decision)
    if decision.certificate is None:
        note.write(as_note(step))
    else:
        entry.write(decision.certificate)
    return step


def settle_and_suggest(claim: Claim, hints: tuple[Hint, ...], cache: Cache | None) -> Step | Draft:
    """The search for a repair starts once the verdict is safe."""
    step = settle(claim, hints, cache)
    if step.verdict != Verdict.REFUTED:
        return step
    return Draft(step, lambda: replace(step, suggestion=suggestion(claim, cache)))


def theorem_of(claim: Claim, effort: float, cache: Cache | None) -> Theorem | None:
    """From a proof in the cache, or one that is found at this effort."""
    entry, note = (cache.entry(("proof", claim)), cache.note(("unproved", claim, effort))) if cache else (None, None)
    if entry and (known := entry.replayed(partial(replay, claim.goal()))):
        return known
    if note and note.read():
        return None
    _may_wait(effort)
    if not isinstance(proof := prove(claim, (), effort), Proof):
        if note:
            note.write(True)
        return None
    theorem = replay(claim.goal(), proof)
    if entry:
        entry.write(proof)
    return theorem


def suggestion(claim: Claim, cache: Cache | None) -> str | None:
    """A proved repair of a refuted claim."""
    from derivations.search import suggestions

    entry, note = (cache.entry(("suggestion", claim)), cache.note(("unrepaired", claim))) if cache else (None, None)
    if entry and (known := entry.replayed(lambda stored: suggestions.replayed(claim, *stored))):
        return known.text
    if note and note.read():
        return None
    found = suggestions.suggest(claim)
    if entry and found:
        entry.write((found.claim, found.proof))
    elif note:
        note.write(True)
    return found.text if found else None


def step_of(claim: Claim, decision: Decision) -> Step:
    found = None
    if point := decision.witness:
        sides = None if point.left is None or point.right is None else (point.left, point.right)
        found = Counterexample(point.values, point.failing, sides, point.undefined)
    return Step(
        verdict=Verdict(decision.verdict),
        claim=claim.shows,
        given=claim.given,
        reason=decision.reason or "the kernel checked its proof",
        counterexample=found,
        stuck=decision.stuck if decision.stuck and decision.stuck.size <= LARGEST_SUBGOAL else None,
    )
