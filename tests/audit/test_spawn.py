"""Workers that are fresh interpreters, as on macOS and Windows and in Jupyter."""

import json
import multiprocessing
import os
import subprocess
import sys
import threading

import pytest

from derivations import InputError, check
from derivations.audit.processes import start_method
from derivations.cli import main

CLAIM = {"id": "false", "vars": {"x": "real"}, "claim": "x**2 > 0"}

# It has no `if __name__ == "__main__"`, and needs a move, a model and a word of its own in the worker.
SCRIPT = """
from sympy import exp, symbols
from derivations import Lemma, check
from derivations.lemmas import E, P, Random, markov, words
from derivations.models import Model
from derivations.models.vocabulary import word

print("run")
X, (a, x) = Random("X"), symbols("a x")

@word("real")
def twice(x):
    return 2 * x

report = check(
    Lemma("markov", given=[X >= 0, E(X) <= 1, a > 0], shows=a * P(X >= a) <= 1, by=markov()),
    Lemma("word", shows=words.twice(x) <= x, model=Model(x=exp(1))),
    jobs=1,
    cache=False,
)
print(*(result.verdict for result in report.results))
"""

WITHOUT_POSIX = """
import os, signal, sys
sys.modules["resource"] = None
for name in ("setitimer", "SIGPROF", "SIGALRM", "SIGPIPE"):
    delattr(signal, name)
del os.fork, os.sched_getaffinity
"""
OVERRUNNING = """
from derivations.audit.runner import Runner
with Runner(timeout=0.2, jobs=1) as runner:
    print(*(done.failure or done.value for done in runner.map(eval, ["[0 for _ in iter(int, 1) if 0]", "1 + 1"])))
"""


@pytest.fixture(autouse=True)
def spawning(monkeypatch, tmp_path):
    monkeypatch.setenv("DERIVATIONS_WORKERS", "spawn")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "claims.jsonl").write_text(json.dumps(CLAIM))


def output(program, tmp_path):
    (tmp_path / "program.py").write_text(program)
    done = subprocess.run([sys.executable, "program.py"], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_a_script_runs_once_and_its_lemmas_reach_the_workers(tmp_path):
    assert output(SCRIPT, tmp_path) == "run\nproved refuted\n"


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["prove", "log(x) < x - 1", "--given", "x > 0"], "log(x) <= x - 1 holds (proved)"),
        (["check", "claims.jsonl"], "counterexample: x = 0"),
        (["eval", "2*n", "--integer", "n", "--least", "n", "--at-least", "m", "--sweep", "m=5,7"], "7  4"),
    ],
)
def test_commands(arguments, says, capfd):
    main(arguments)
    assert says in capfd.readouterr().out


def test_the_timeout_needs_no_signal(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(WITHOUT_POSIX)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    assert output(OVERRUNNING, tmp_path) == "stopped at the timeout of 0.2 s 2\n"


def test_there_is_no_fork_beside_a_thread(monkeypatch):
    monkeypatch.delenv("DERIVATIONS_WORKERS")
    chosen = []
    thread = threading.Thread(target=lambda: chosen.append(start_method()))
    thread.start()
    thread.join()
    assert chosen == ["spawn"]


def test_a_daemon_can_check(monkeypatch):
    monkeypatch.setenv("DERIVATIONS_WORKERS", "fork")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(check, ["claims.jsonl"])["false"].verdict == "refuted"


def test_an_unknown_method_is_refused(monkeypatch):
    monkeypatch.setenv("DERIVATIONS_WORKERS", "threads")
    with pytest.raises(InputError, match="not 'threads'"):
        check("claims.jsonl")
