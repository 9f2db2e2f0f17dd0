import json
import os
import signal
import subprocess
import sys

import pytest
from flint import fmpq

from derivations.audit import cache, certificates
from derivations.audit.cache import Cache
from derivations.audit.encoding import decode, encode
from derivations.audit.runner import Runner, Task
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import Symbol
from derivations.readers.text import Reader
from derivations.search import suggestions
from derivations.search.prover import prove

TRUE = Reader().claim("log(x) <= x - 1", ["x > 0"])
FALSE = Reader().claim("log(x) < x - 1", ["x > 0"])
VACUOUS = Reader().claim("log(x) <= x - 1", ["x > 0", "x < 0"])
CLAIMS, VERDICTS = [TRUE, FALSE, VACUOUS], ["proved", "refuted", "vacuous"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DERIVATIONS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def steps(claims=CLAIMS, **options):
    with Runner(**options) as runner:
        return list(runner.decide([Task(claim) for claim in claims]))


def verdicts(claims=CLAIMS, **options):
    return [step.verdict for step in steps(claims, **options)]


def entry(folder, claim):
    return Cache(folder).entry((claim, ()))


def test_encoding_round_trips():
    term = Reader().relation("Sum(a[i]/3, (i, 1, oo)) < 10**3000 + δ")
    value = (Proof("cut", (term, "name", 3), (Proof("done"),)), {1: fmpq(-1, 3)}, Symbol("n", "integer", True), None)
    assert decode(encode(value)) == value


def test_shared_terms_are_written_once():
    term = Reader().term("x")
    for _ in range(60):
        term = term * term
    assert len(encode(term)) < 2000
    assert decode(encode(term)) is term


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "[" * 100_000,
        '{"value": 1.5, "terms": []}',
        '{"value": {"term": 0}, "terms": []}',
        '{"value": {"rational": "1/0"}, "terms": []}',
        '{"value": {"symbol": ["x", "real", 0]}, "terms": []}',
        '{"value": 0, "terms": [["log", [0], null]]}',
        '{"value": 0, "terms": [["log", [], null]]}',
        '{"value": 0, "terms": [["num", [], 3]]}',
        '{"value": 0, "terms": [["system", [], null]]}',
    ],
    ids=lambda text: text[:60],
)
def test_malformed_text_is_not_decoded(text):
    with pytest.raises(ValueError):
        decode(text)


def test_a_rerun_does_not_search(monkeypatch):
    first = steps()
    monkeypatch.setattr(certificates, "decide", None)
    monkeypatch.setattr(suggestions, "suggest", None)
    again = steps()
    assert [step.verdict for step in first] == VERDICTS
    assert [(s.verdict, s.counterexample, s.suggestion) for s in again] == [
        (s.verdict, s.counterexample, s.suggestion) for s in first
    ]
    assert verdicts(cache=False) == ["open"] * 3


def test_a_suggestion_is_replayed_too(folder):
    (step,) = steps([FALSE])
    assert step.suggestion == "log(x) <= x - 1 holds (proved)"
    stored = Cache(folder).entry(("suggestion", FALSE))
    stored.write((Reader().claim("log(x) <= x - 2", ["x > 0"]), stored.read()[1]))
    assert steps([FALSE])[0].suggestion == step.suggestion


def test_a_lost_suggestion_leaves_the_verdict(monkeypatch):
    monkeypatch.setattr(suggestions, "suggest", lambda _: os._exit(1))
    assert verdicts([FALSE]) == ["refuted"]


def test_no_cache_writes_nothing(folder):
    assert verdicts(cache=False) == VERDICTS
    assert not folder.exists()


def test_another_kernel_has_other_entries(folder, monkeypatch):
    before = entry(folder, TRUE)
    monkeypatch.setattr(cache.flint, "__version__", "99")
    assert entry(folder, TRUE) != before


@pytest.mark.parametrize("shift", [1, 2])
def test_the_certificate_of_another_claim_changes_no_verdict(folder, shift):
    steps()
    stored = [entry(folder, claim).read() for claim in CLAIMS]
    assert None not in stored
    for claim, certificate in zip(CLAIMS, stored[shift:] + stored[:shift], strict=True):
        entry(folder, claim).write(certificate)
    assert verdicts() == VERDICTS


def test_a_valid_proof_does_not_hide_contradictory_hypotheses(folder):
    proof = prove(VACUOUS)
    assert isinstance(proof, Proof)
    entry(folder, VACUOUS).write(("proof", proof))
    assert verdicts([VACUOUS]) == ["vacuous"]


@pytest.mark.parametrize("damage", [b"", b"\xff\xfe", b'{"value": "proved", "terms": []}', b'{"value": ["proof", ['])
def test_a_damaged_entry_is_replaced(folder, damage):
    steps([TRUE])
    entry(folder, TRUE).path.write_bytes(damage)
    assert verdicts([TRUE]) == ["proved"]
    assert entry(folder, TRUE).read()[0] == "proof"


@pytest.mark.parametrize("mishap", [lambda: signal.raise_signal(signal.SIGPROF), lambda: os._exit(1)])
def test_an_entry_whose_replay_overruns_or_crashes_only_costs_time(monkeypatch, mishap):
    steps()
    monkeypatch.setattr(certificates, "replayed", lambda *_: mishap())
    assert verdicts() == VERDICTS


def test_a_cache_that_cannot_be_written_is_done_without(folder):
    folder.write_text("a file is in the way")
    assert verdicts() == VERDICTS


def test_two_runs_share_a_cache(folder, tmp_path):
    path = tmp_path / "claims.jsonl"
    claims = ({"id": str(k), "vars": {"x": "real"}, "claim": f"x**2 + {k} > 0"} for k in range(1, 31))
    path.write_text("\n".join(map(json.dumps, claims)))
    command = [sys.executable, "-m", "derivations", "check", path, "--strict"]
    runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert [decode(path.read_text())[0] for path in folder.glob("*/*/*")] == ["proof"] * 30
