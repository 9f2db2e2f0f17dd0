"""One claim to one step, inside a worker: by replaying a cached certificate if there is a good one, else by search."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from derivations.audit.cache import Cache
from derivations.audit.results import Counterexample, Step, Verdict
from derivations.audit.workers import Draft
from derivations.kernel.claims import Claim
from derivations.kernel.proofs import Proof, Theorem, replay
from derivations.search.decide import Decision, decide, replayed
from derivations.search.hints import Hint
from derivations.search.prover import prove

LARGEST_SUBGOAL = 1_000  # operations; a longer one would flood the report and help nobody


def settle(claim: Claim, hints: tuple[Hint, ...], cache: Cache | None) -> Step:
    if cache is None:
        return step_of(claim, decide(claim, hints))
    entry = cache.entry((claim, hints))
    if (certificate := entry.read()) is not None:
        with suppress(Exception):  # Whatever a forged certificate provokes, it is only a miss.
            return step_of(claim, replayed(claim, certificate))
    decision = decide(claim, hints)
    if decision.certificate is not None:
        entry.write(decision.certificate)
    return step_of(claim, decision)


def settle_and_suggest(claim: Claim, hints: tuple[Hint, ...], cache: Cache | None) -> Step | Draft:
    """The search for a repair starts once the verdict is safe."""
    step = settle(claim, hints, cache)
    if step.verdict != Verdict.REFUTED:
        return step
    return Draft(step, lambda: replace(step, suggestion=suggestion(claim, cache)))


def theorem_of(claim: Claim, effort: float, cache: Cache | None) -> Theorem | None:
    """From a proof in the cache, or one that is found at this effort."""
    entry = cache and cache.entry(("proof", claim))
    if entry and (stored := entry.read()) is not None:
        with suppress(Exception):
            return replay(claim.goal(), stored)
    if not isinstance(proof := prove(claim, (), effort), Proof):
        return None
    theorem = replay(claim.goal(), proof)
    if entry:
        entry.write(proof)
    return theorem


def suggestion(claim: Claim, cache: Cache | None) -> str | None:
    """A proved repair of a refuted claim. That none was found is cached too, since it asserts nothing."""
    from derivations.search import suggestions

    entry = cache and cache.entry(("suggestion", claim))
    if entry and (stored := entry.read()) is not None:
        with suppress(Exception):
            return suggestions.replayed(claim, *stored).text if stored else None
    found = suggestions.suggest(claim)
    if entry:
        entry.write((found.claim, found.proof) if found else ())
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
