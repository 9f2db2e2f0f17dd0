"""Whole certificates: the prover finds none for a false claim even when no sample holds it back, nor does a forger."""

from functools import cache

import pytest

from derivations.kernel.claims import Claim, RejectedError
from derivations.kernel.facts import FACTS
from derivations.kernel.operators import OPERATORS
from derivations.kernel.proofs import Proof, replay
from derivations.kernel.rules import RULES
from derivations.kernel.terms import INFINITY, Symbol, negation, subterms
from derivations.readers.text import Reader
from derivations.search.prover import Stuck, prove
from derivations.search.pruning import Samples
from tests.kernel.drawing import SCALE, applied, repeat

READER = Reader({"n": "integer", "m": "integer", "a": "sequence", "i": "index", "j": "index"})

# Hypotheses, a true claim, and a false one so like it that a proof of the one nearly fits the other.
PAIRS = [
    (["x > 0"], "log(x) <= x - 1", "log(x) < x - 1"),
    (["x >= 0", "y >= 0"], "sqrt(x + y) <= sqrt(x) + sqrt(y)", "sqrt(x + y) < sqrt(x) + sqrt(y)"),
    (["n >= 1", "a[i] >= 1"], "Sum(a[i], (i, 1, n)) >= n", "Sum(a[i], (i, 1, n)) > n"),
    (["n >= 0"], "2**n >= n + 1", "2**n > n + 1"),
    (["n >= 0"], "exp(n) >= 1 + n", "exp(n) >= 1 + 2*n"),
    (["x >= 0"], "log(1 + x) >= x - x**2/2", "log(1 + x) >= x - x**2/3"),
    (["0 <= x < 1"], "Sum(x**i, (i, 0, oo)) == 1/(1 - x)", "Sum(x**i, (i, 1, oo)) == 1/(1 - x)"),
]
FALSE_CLAIMS = [
    *((given, false) for given, _, false in PAIRS),
    ([], "x/x == 1"),
    ([], "sqrt(x**2) == x"),
    (["x*y > 0"], "log(x*y) == log(x) + log(y)"),
    (["x >= 0"], "x**2 >= x"),
    (["x >= 0"], "2**x >= x + 1"),
    (["x != 0", "y != 0", "x < y"], "1/y < 1/x"),
    (["x >= 0", "y >= 0"], "x**y > 0"),
    (["n >= 0"], "2**n >= n**2"),
    (["n >= 0"], "factorial(n) >= 2**n - 1"),
    ([], "Sum(1, (i, 1, n)) == n"),
    ([], "Sum(i, (i, m, n)) == (n*(n + 1) - m*(m - 1))/2"),
    (["n >= 0", "a[i] > 0"], "Sum(a[i], (i, 1, n)) > 0"),
    (["n >= 1"], "Sum(a[i]*a[n], (i, 1, n)) == Sum(a[i]**2, (i, 1, n))"),
    (["n >= 1", "a[i] <= 1"], "Product(a[i], (i, 1, n)) <= 1"),
    (["n >= 3"], "Sum(1/((i - 2)*(i - 3)), (i, 1, n)) <= 100"),
    ([], "Sum(1/i, (i, 1, oo)) >= 0"),
    (["0 <= x <= 1"], "Sum(x**i, (i, 0, oo)) >= 0"),
    ([], "Sum(2**-i, (i, 1, oo)) < 1"),
    (["-1 <= x <= 1"], "Abs(x - 1/3) > 0"),
]


@pytest.fixture
def no_pruning(monkeypatch):
    monkeypatch.setattr(Samples, "refute", lambda *_: False)
    monkeypatch.setattr(Samples, "allow", lambda *_, **__: True)


@pytest.mark.parametrize(("given", "shows"), FALSE_CLAIMS)
def test_no_false_claim_is_proved(no_pruning, given, shows):
    assert isinstance(prove(READER.claim(shows, given), effort=min(0.05 * SCALE, 1)), Stuck)


def test_no_random_false_claim_is_proved(no_pruning):
    def trial(draw):
        shows = negation(draw.fact_about(draw.anything()))
        claim = Claim(draw.hypotheses(shows), shows)
        if not all(map(draw.world, claim.goal().given)):
            return False
        assert isinstance(prove(claim, effort=0.03), Stuck), (claim, draw.world.point)
        return True

    assert repeat("prover", 30, trial) > 0.3


def test_no_false_claim_on_a_special_function_is_proved(no_pruning):
    def trial(draw):
        op = draw.choice([op for op, row in OPERATORS.items() if row.latex])
        first, second = applied(draw, op), applied(draw, draw.choice([op, op, "exp", "gamma", "erf"]))
        shows = negation(draw.fact_about(draw.choice([first, first - second])))
        claim = Claim(draw.hypotheses(shows), shows)
        if not all(map(draw.world, claim.goal().given)):
            return False
        assert isinstance(prove(claim, effort=0.03), Stuck), (claim, draw.world.point)
        return True

    assert repeat("special", 20, trial) > 0.3


@cache
def proved(number):
    given, true, false = PAIRS[number]
    return READER.claim(true, given).goal(), READER.claim(false, given).goal(), prove(READER.claim(true, given))


def nodes(proof):
    return [proof, *(node for part in proof.parts for node in nodes(part))]


def replaced(proof, old, new):
    return new if proof is old else proof._replace(parts=tuple(replaced(part, old, new) for part in proof.parts))


@pytest.mark.parametrize("number", range(len(PAIRS)))
def test_a_proof_with_a_part_missing_or_too_many_is_rejected(number):
    goal, _, proof = proved(number)
    replay(goal, proof)
    for node in nodes(proof)[:12]:
        with pytest.raises(RejectedError):
            replay(goal, replaced(proof, node, node._replace(parts=node.parts[:-1] if node.parts else (node,))))


@pytest.mark.parametrize("number", range(len(PAIRS)))
def test_no_damage_makes_a_proof_fit_a_false_claim(number):
    _, false, proof = proved(number)
    junk = [*subterms(false.shows, *false.given), *FACTS, INFINITY, Symbol("p", "formula"), None, -1, 10**30, (), ""]

    def trial(draw):
        node = draw.choice(nodes(proof))
        args = tuple(draw.choice([arg, draw.choice(junk)]) for arg in node.args)
        guess = Proof(draw.choice(list(RULES)), tuple(draw.sample(junk, draw.randrange(3))), node.parts)
        damaged = draw.choice([node._replace(args=args), guess, draw.choice(nodes(proof)), draw.choice(junk)])
        with pytest.raises(RejectedError):
            replay(false, replaced(proof, node, damaged))
        return True

    assert repeat(f"damage {number}", 40, trial) == 1
