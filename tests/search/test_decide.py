"""Verdicts from end to end, and the points that come with them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from derivations.kernel import terms
from derivations.kernel.claims import Claim, RejectedError
from derivations.kernel.terms import OUTCOME, Symbol, call, make, var
from derivations.readers.text import Reader
from derivations.search.decide import decide, replayed
from derivations.search.hunt import DEEP, QUICK, STAGES, Certifier, Hunt

KINDS = {"n": "integer", "i": "index", "a": "sequence", "b": "sequence"}
REFEREE = Path(__file__).parents[3] / "shared" / "tools" / "referee.py"
NEAR_MISSES = [json.loads(line) for line in Path(__file__).with_name("near_misses.jsonl").read_text().splitlines()]
# A Pell equation, a sequence of partial sums, and two points that have no short closed form.
BEYOND_THE_HUNT = {"near-36", "near-71", "near-94", "near-95"}


def read(shows, *given):
    return Reader(KINDS).claim(shows, given)


def values(decision):
    return {
        name: {str(k): str(x) for k, x in value.items()} if isinstance(value, dict) else str(value)
        for name, value in decision.witness.values.items()
    }


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (read("x**2 >= x"), {"x": "1/2"}),
        (read("exp(x) > 1 + x"), {"x": "0"}),
        (read("x*y <= x + y", "x >= 1", "y >= 1"), {"x": "2", "y": "3"}),
        (read("x/(x - 1234567) != 1"), {"x": "1234567"}),
        (read("log(log(x)) <= 5", "x > 3"), {"x": "10**100"}),
        (read("y < 1", "x == 3", "y == sqrt(x*log(x))"), {"x": "3", "y": "sqrt(3*log(3))"}),
    ],
    ids=str,
)
def test_the_point_is_simple(claim, expected):
    decision = decide(claim)
    assert decision.verdict == "refuted"
    assert sum(map(len, values(decision).values())) <= sum(map(len, expected.values())) + 1


def test_both_sides_have_digits_enough_to_differ():
    point = decide(read("sqrt(2) <= 1.41421356")).witness
    assert (point.left, point.right) == ("1.41421356237", "1.41421356")


def test_an_undefined_claim_names_the_part_and_lists_every_entry():
    decision = decide(read("Sum(a[i], (i, 1, 2))/x <= Sum(Abs(a[i]/x), (i, 1, 2)) + b[3]**2"))
    assert str(decision.witness.undefined) == "Sum(a[i], (i, 1, 2))/x"
    assert values(decision) == {"x": "0", "a": {"1": "0", "2": "0"}, "b": {"3": "0"}}


def test_the_reason_says_how_a_sequence_goes_on():
    assert "a[k] = " in decide(read("a[1] <= 5", "a[i + 1] > a[i]")).reason


@pytest.mark.parametrize("given", [("x > 1", "x < 0"), ("0 < n < 1",), ("log(x) > x",), ("a[i] > 0", "a[3] < 0")])
def test_contradictory_hypotheses_are_vacuous(given):
    for shows in ("x**2 >= 0", "x > 7"):
        assert decide(read(shows, *given)).verdict == "vacuous"


def test_an_opaque_claim_is_proved_or_needs_a_fact():
    v, outcome = var("v", opaque=True), var("w", OUTCOME)
    assert decide(Claim((), v**2 >= 0)).verdict == "proved"
    decision = decide(Claim((), v >= 0))
    assert (decision.verdict, decision.certificate, values(decision)) == ("needs-fact", None, {"v": "-1"})
    chance = make("probability", outcome, call(Symbol("X"), outcome) > 0)
    decision = decide(Claim((), chance <= terms.HALF))
    assert (decision.verdict, values(decision)) == ("needs-fact", {"P(X > 0)": "1"})


def test_a_quantified_conclusion_is_refuted_at_an_instance():
    x = var("x")
    assert values(decide(Claim((), terms.forall(x, terms.implies(x > 0, x**2 >= x))))) == {"x": "1/2"}


def as_lists(data):
    return [as_lists(part) for part in data] if isinstance(data, tuple) else data


def test_a_certificate_replays_for_its_own_claim_only():
    claims = [read("x**2 >= 0"), read("x**2 != 2"), read("a[1] < 1", "a[i + 1] > a[i]"), read("x > 9", "1 < x < 0")]
    for claim in claims:
        decision = decide(claim)
        assert replayed(claim, as_lists(decision.certificate)) == decision
        with pytest.raises(RejectedError):
            replayed(read("x**2 >= 1" if decision.verdict != "refuted" else "x**2 >= 0"), decision.certificate)


def test_a_stored_proof_does_not_hide_a_contradiction():
    claim = read("x > 1", "x > 1", "x < 0")
    assert replayed(claim, ("proof", ("evident", (), ()))).verdict == "vacuous"


@pytest.mark.parametrize("certificate", [None, (), ("proof", 3), ("counterexample", (1, 2, 3)), ("x", ("no", (), ()))])
def test_a_damaged_certificate_is_rejected(certificate):
    with pytest.raises(RejectedError):
        replayed(read("x >= 0"), certificate)


@pytest.mark.parametrize(
    "claim",
    [
        read("1 + exp(-1000*x) > 1"),
        read("floor(log(2**n - 1, 2)) == n - 1", "n >= 1"),
        read("(1 + 1/n)**n < E", "n >= 1"),
        read("sqrt(x)**2 <= x", "x >= 0"),
        read("a[n] <= a[0]", "a[i + 1] <= a[i]", "n >= 0"),
    ],
    ids=str,
)
def test_rounding_errors_refute_nothing(claim):
    hunt = Hunt(claim, Certifier(claim))
    assert hunt.run(QUICK) is None
    assert hunt.run(DEEP) is None


def test_near_misses_are_refuted(tmp_path):
    lines = []
    for case in NEAR_MISSES:
        if case["id"] not in BEYOND_THE_HUNT:
            claim = Reader(case["vars"]).claim(case["claim"], case["given"])
            hunt = Hunt(claim, Certifier(claim))
            found = next(filter(None, map(hunt.run, STAGES)), None)
            assert found, case
            witness = values(replayed(claim, ("counterexample", found[0])))
            if "oo" not in case["claim"]:  # the referee cannot sum slow series
                lines.append(json.dumps({**case, "witness": witness}))
    if REFEREE.exists():
        (tmp_path / "found.jsonl").write_text("\n".join(lines))
        done = subprocess.run([sys.executable, REFEREE, tmp_path / "found.jsonl"], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("shows", "given"), [("Sum(x**k, (k, 0, oo)) == 1/(1 - x)", ["x < 1"]), ("Sum((-1)**k, (k, 0, oo)) <= 1", [])]
)
def test_a_series_that_diverges_by_alternating_is_refuted(shows, given):
    assert decide(read(shows, *given)).verdict == "refuted"


def test_a_series_that_cannot_be_computed_is_refuted_by_a_proof_at_the_point():
    claim = read("Sum(exp(-2*(t + sqrt(log(k)))**2), (k, 1, oo)) <= exp(-2*t**2)", "t > 0")
    assert decide(claim).evidence.found.proofs
