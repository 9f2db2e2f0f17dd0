"""Decides one claim. The hunt and the prover take turns at rising effort, and the kernel checks what either finds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from derivations.kernel.claims import Claim, RejectedError
from derivations.kernel.counterexamples import Counterexample, Table, confirm, is_opaque, unquantified
from derivations.kernel.precision import precision
from derivations.kernel.proofs import Proof, replay
from derivations.kernel.terms import FALSE, Term
from derivations.search.hints import Hint
from derivations.search.hunt import DEEP, DEEPER, QUICK, STAGES, Certifier, Hunt
from derivations.search.points import samples
from derivations.search.prover import Stuck, contradiction, prove
from derivations.search.witnesses import Witness, continuations, sketch, witness

# The prover's effort after some stages of the hunt. It spends all of it on a false claim, so most hunting comes first.
_EFFORTS = {QUICK: 0.035, DEEP: 0.15, DEEPER: 1.0}
_AT_SIGHT = 0.0008  # enough for the normal form and the table of signs, and too little for z3

Certificate = tuple[str, Any]  # "proof", "contradiction" or "counterexample", then nested tuples of str, int and Term


class Decision(NamedTuple):
    verdict: str  # proved, refuted, vacuous, needs-fact or open
    reason: str = ""
    certificate: Certificate | None = None
    witness: Witness | None = None
    stuck: Term | None = None  # the subgoal at which the prover stopped


@precision()
def decide(claim: Claim, hints: Sequence[Hint] = ()) -> Decision:
    if is_opaque(claim):
        return _decide_opaque(claim, hints)
    hunt = Hunt(plain := unquantified(claim), Certifier(plain))
    if found := hunt.run(QUICK, most_trials=2):
        return _refuted(*found)
    if hunt.target.is_met and isinstance(at_sight := prove(claim, (), _AT_SIGHT), Proof):
        return _proved(claim, at_sight, is_met=True)
    for stage in STAGES:
        if found := hunt.run(stage):
            return _refuted(*found)
        if stage in _EFFORTS and isinstance(attempt := prove(claim, hints, _EFFORTS[stage]), Proof):
            return _proved(claim, attempt, is_met=hunt.target.is_met)
    assert isinstance(attempt, Stuck)
    return (not hunt.target.is_met and _vacuous(claim)) or _open(attempt)


@precision()
def replayed(claim: Claim, certificate: Certificate) -> Decision:
    """The decision that a stored certificate supports. Raises `RejectedError` if it supports none."""
    try:
        kind, body = certificate
        if kind == "counterexample":
            return _refuted(found := _counterexample(*body), confirm(claim, found))
        if kind == "contradiction":
            return _contradicted(claim, _proof(*body))
        return _proved(claim, _proof(*body))
    except (RecursionError, TypeError, ValueError) as error:
        raise RejectedError(f"malformed certificate: {error}") from error


def _decide_opaque(claim: Claim, hints: Sequence[Hint]) -> Decision:
    """No point refutes such a claim, so the hunt comes last, and only to show what is missing."""
    attempt = prove(claim, hints)
    if isinstance(attempt, Proof):
        return _proved(claim, attempt)
    plain = unquantified(claim)
    hunt: Hunt[Witness] = Hunt(plain, lambda sample, _: sketch(plain, sample) if hunt.space.goes_on(sample) else None)
    if point := hunt.run(QUICK) or hunt.run(DEEP):
        reason = "it does not follow from the hypotheses alone, but may from what its opaque quantities mean"
        return Decision("needs-fact", reason, witness=point, stuck=attempt.goal.shows)
    return _vacuous(claim) or _open(attempt)


def _proved(claim: Claim, proof: Proof, is_met: bool = False) -> Decision:
    replay(claim.goal(), proof)
    return (not is_met and _vacuous(claim)) or Decision("proved", certificate=("proof", proof))


def _vacuous(claim: Claim) -> Decision | None:
    """A point that meets the hypotheses is far cheaper to find than a failure to prove them contradictory."""
    if not claim.given or samples(claim.given, count=1):
        return None
    proof = contradiction(claim)
    return proof and _contradicted(claim, proof)


def _contradicted(claim: Claim, proof: Proof) -> Decision:
    replay(Claim(claim.given, FALSE).goal(), proof)
    return Decision("vacuous", "the hypotheses contradict each other", ("contradiction", proof))


def _refuted(found: Counterexample, failing: Term) -> Decision:
    point = witness(found, failing)
    reason = "a part of it is undefined at this point" if point.undefined else "it fails at this point"
    reason += "".join(f"; {rule}" for rule in continuations(found))
    return Decision("refuted", reason, ("counterexample", found), point)


def _open(attempt: Stuck) -> Decision:
    return Decision("open", "neither a proof nor a counterexample was found", stuck=attempt.goal.shows)


def _frozen(data: Any) -> Any:
    return tuple(map(_frozen, data)) if isinstance(data, list | tuple) else data


def _proof(rule: str, args: Any, parts: Any) -> Proof:
    return Proof(rule, _frozen(args), tuple(_proof(*part) for part in parts))


def _counterexample(values: Any, tables: Any, proofs: Any) -> Counterexample:
    return Counterexample(
        _frozen(values),
        tuple(Table(*_frozen(table)) for table in tables),
        tuple((Claim(*_frozen(claim)), _proof(*proof)) for claim, proof in proofs),
    )
