"""Decides one claim. The hunt and the prover take turns at rising effort, and the kernel checks what either finds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from derivations.kernel.claims import Claim, RejectedError
from derivations.kernel.counterexamples import Counterexample, Refutation, Table, is_opaque, refute, unquantified
from derivations.kernel.precision import precision
from derivations.kernel.proofs import Proof, Theorem, replay
from derivations.kernel.terms import FALSE, Term
from derivations.kernel.verdicts import verdict
from derivations.search import special_cases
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
    """Without the kernel's evidence it is open, or needs a fact if a point shows that its hypotheses fall short."""

    claim: Claim
    evidence: Theorem | Refutation | None = None
    reason: str = ""
    witness: Witness | None = None
    stuck: Term | None = None  # the subgoal at which the prover stopped

    @property
    def verdict(self) -> str:
        if self.evidence is None:
            return "needs-fact" if self.witness else "open"
        return verdict(self.claim, self.evidence)

    @property
    def certificate(self) -> Certificate | None:
        if isinstance(self.evidence, Theorem):
            return "proof" if self.verdict == "proved" else "contradiction", self.evidence.proof
        return None if self.evidence is None else ("counterexample", self.evidence.found)


@precision()
def decide(claim: Claim, hints: Sequence[Hint] = ()) -> Decision:
    if is_opaque(claim):
        return _decide_opaque(claim, hints)
    hunt = Hunt(plain := unquantified(claim), certifier := Certifier(plain))

    def refuted(found: tuple[Counterexample, Term]) -> Decision:
        last = certifier.refutation
        return _refuted(claim, last if last and last.found is found[0] else refute(claim, found[0]))

    if found := hunt.run(QUICK, most_trials=2):
        return refuted(found)
    if hunt.target.is_met and isinstance(at_sight := prove(claim, (), _AT_SIGHT), Proof):
        return _proved(claim, at_sight, is_met=True)
    for stage in STAGES:
        if found := hunt.run(stage):
            return refuted(found)
        if stage in _EFFORTS and isinstance(attempt := prove(claim, hints, _EFFORTS[stage]), Proof):
            return _proved(claim, attempt, is_met=hunt.target.is_met)
    assert isinstance(attempt, Stuck)
    return (not hunt.target.is_met and _vacuous(claim)) or _open(claim, attempt)


@precision()
def replayed(claim: Claim, certificate: Certificate) -> Decision:
    """The decision that a stored certificate supports. Raises `RejectedError` if it supports none."""
    try:
        kind, body = certificate
        if kind == "counterexample":
            return _refuted(claim, refute(claim, _counterexample(*body)))
        if kind == "contradiction":
            return _contradicted(claim, _proof(*body))
        return _proved(claim, _proof(*body))
    except (RecursionError, TypeError, ValueError) as error:
        raise RejectedError(f"malformed certificate: {error}") from error


@precision()
def in_a_special_case(claim: Claim, is_square: bool = False) -> Decision | None:
    """A refutation of a claim on arrays or functions."""
    refutation = special_cases.refutation(claim, is_square)
    return _refuted(claim, refutation) if refutation else None


def _decide_opaque(claim: Claim, hints: Sequence[Hint]) -> Decision:
    """No point refutes such a claim, so the hunt comes last, and only to show what is missing."""
    attempt = prove(claim, hints)
    if isinstance(attempt, Proof):
        return _proved(claim, attempt)
    plain = unquantified(claim)
    hunt: Hunt[Witness] = Hunt(plain, lambda sample, _: sketch(plain, sample) if hunt.space.goes_on(sample) else None)
    if point := hunt.run(QUICK) or hunt.run(DEEP):
        reason = "it does not follow from the hypotheses alone, but may from what its opaque quantities mean"
        return Decision(claim, None, reason, witness=point, stuck=attempt.goal.shows)
    return _vacuous(claim) or _open(claim, attempt)


def _proved(claim: Claim, proof: Proof, is_met: bool = False) -> Decision:
    theorem = replay(claim.goal(), proof)
    return (not is_met and _vacuous(claim)) or Decision(claim, theorem)


def _vacuous(claim: Claim) -> Decision | None:
    """A point that meets the hypotheses is far cheaper to find than a failure to prove them contradictory."""
    if not claim.given or samples(claim.given, count=1):
        return None
    proof = contradiction(claim)
    return proof and _contradicted(claim, proof)


def _contradicted(claim: Claim, proof: Proof) -> Decision:
    return Decision(claim, replay(Claim(claim.given, FALSE).goal(), proof), "the hypotheses contradict each other")


def _refuted(claim: Claim, refutation: Refutation) -> Decision:
    is_special = refutation.found.case
    point = special_cases.described(refutation) if is_special else witness(refutation.found, refutation.failing)
    reason = "a part of it is undefined at this point" if point.undefined else "it fails at this point"
    reason += "".join(f"; {rule}" for rule in continuations(refutation.found))
    return Decision(claim, refutation, reason, point)


def _open(claim: Claim, attempt: Stuck) -> Decision:
    return Decision(claim, None, "neither a proof nor a counterexample was found", stuck=attempt.goal.shows)


def _frozen(data: Any) -> Any:
    return tuple(map(_frozen, data)) if isinstance(data, list | tuple) else data


def _proof(rule: str, args: Any, parts: Any) -> Proof:
    return Proof(rule, _frozen(args), tuple(_proof(*part) for part in parts))


def _counterexample(values: Any, tables: Any, proofs: Any, case: Any = ()) -> Counterexample:
    return Counterexample(
        _frozen(values),
        tuple(Table(*_frozen(table)) for table in tables),
        tuple((Claim(*_frozen(claim)), _proof(*proof)) for claim, proof in proofs),
        _frozen(case),
    )
