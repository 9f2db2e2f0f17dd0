"""Only the kernel makes evidence, a verdict needs it, and nothing that search holds can sway a replay."""

import copy
import pickle

import pytest

from derivations.kernel.claims import Claim, Goal, RejectedError
from derivations.kernel.context import context_of
from derivations.kernel.counterexamples import Counterexample, Refutation, refute
from derivations.kernel.facts import FACTS
from derivations.kernel.operators import OPERATORS
from derivations.kernel.polynomials import UNIT
from derivations.kernel.proofs import Proof, Theorem, replay
from derivations.kernel.rules import RULES
from derivations.kernel.terms import FALSE, HALF, ONE, var
from derivations.kernel.verdicts import verdict
from derivations.search.decide import Decision

x, EVIDENT = var("x"), Proof("evident")
TRUE_CLAIM, FALSE_CLAIM = Claim((x > 1,), x > 0), Claim((x > 0,), x > 1)
THEOREM, REFUTATION = replay(TRUE_CLAIM.goal(), EVIDENT), refute(FALSE_CLAIM, Counterexample(((x, ONE),)))


@pytest.mark.parametrize("kind", [Theorem, Refutation])
def test_evidence_cannot_be_made_elsewhere(kind):
    with pytest.raises(TypeError, match="only the kernel"):
        kind(FALSE_CLAIM.goal(), EVIDENT)
    with pytest.raises(TypeError, match="only the kernel"):
        type("Forged", (kind,), {"__module__": __name__})


def test_evidence_cannot_be_changed_and_is_checked_again_when_it_is_copied():
    with pytest.raises(AttributeError):
        THEOREM.goal = FALSE_CLAIM.goal()
    assert verdict(FALSE_CLAIM, copy.copy(REFUTATION)) == "refuted"
    stored = pickle.dumps(THEOREM)
    assert verdict(TRUE_CLAIM, pickle.loads(stored)) == "proved"
    with pytest.raises(RejectedError):
        pickle.loads(stored.replace(b"evident", b"compute"))


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        (FALSE_CLAIM, THEOREM),
        (Claim((), x > 0), THEOREM),
        (TRUE_CLAIM, REFUTATION),
        (FALSE_CLAIM.goal(), REFUTATION),
        (TRUE_CLAIM, EVIDENT),
        (TRUE_CLAIM, "proved"),
    ],
)
def test_a_verdict_needs_evidence_about_its_own_claim(claim, evidence):
    with pytest.raises(RejectedError):
        _ = Decision(claim, evidence).verdict


def test_a_contradiction_among_some_hypotheses_makes_a_claim_vacuous():
    theorem = replay(Goal((x > 0, x < 0), FALSE), EVIDENT)
    assert verdict(Claim((x > 0, x < 5, x < 0), x > 7), theorem) == "vacuous"


@pytest.mark.parametrize("proof", [EVIDENT, Proof("arithmetic", ((), "linear", 10_000, 20)), Proof("boxes", (9,))])
def test_a_context_that_search_has_spoiled_does_not_reach_replay(proof):
    u = var(f"spoiled for {proof.rule}")
    goal = Goal((u >= 0, u <= 1), u > HALF)
    context_of(goal.given).learn(u > 3 * HALF / 2)
    assert RULES[proof.rule](goal, *proof.args) == []
    with pytest.raises(RejectedError):
        replay(goal, proof)


def test_what_search_shares_with_replay_cannot_be_changed():
    for shared in (context_of(()).poly(ONE), UNIT, RULES, FACTS, OPERATORS):
        with pytest.raises(TypeError):
            shared[()] = -1
