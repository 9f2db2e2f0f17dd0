"""The verdict that a theorem or a refutation supports. Nothing else supports one."""

from derivations.kernel.claims import Claim, Goal, RejectedError
from derivations.kernel.counterexamples import Refutation, unquantified
from derivations.kernel.proofs import Theorem
from derivations.kernel.terms import FALSE


def verdict(about: Claim | Goal, evidence: Theorem | Refutation) -> str:
    """`proved`, `vacuous` or `refuted`. Raises `RejectedError` if the evidence is about something else."""
    if type(evidence) is Refutation and isinstance(about, Claim) and evidence.claim in (about, unquantified(about)):
        return "refuted"
    if type(evidence) is Theorem:
        goal = about.goal() if isinstance(about, Claim) else about
        if {*evidence.goal.given} <= {*goal.given} and evidence.goal.shows in (FALSE, goal.shows):
            return "vacuous" if evidence.goal.shows is FALSE else "proved"
    raise RejectedError("the evidence is not about this claim")
