import itertools
import json
import os
import re
import subprocess
import sys
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest

import derivations
from derivations.audit import certificates, targets
from derivations.cli import main

TRUE = {"id": "true", "vars": {"x": "real"}, "given": ["x > 0"], "claim": "log(x) <= x - 1"}
FALSE = {"id": "false", "vars": {"x": "real"}, "claim": "x**2 > 0"}
VACUOUS = {"id": "vacuous", "vars": {"x": "real"}, "given": ["x > 1", "x < 0"], "claim": "x > 5"}


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capfd):
    return lambda *arguments: (main(arguments), *capfd.readouterr())


def saved(*claims, name="claims.jsonl"):
    Path(name).write_text("".join(json.dumps(claim) + "\n" for claim in claims))
    return name


def results(output):
    return json.loads(output)["results"]


def test_each_line_of_a_claim_file_is_a_result(run):
    status, output, errors = run("check", saved(TRUE, FALSE, VACUOUS), "--json")
    assert (status, errors) == (1, "")
    assert [(r["source"], r["id"], r["line"], r["verdict"], r["counterexample"]) for r in results(output)] == [
        ("claims.jsonl", "true", 1, "proved", None),
        ("claims.jsonl", "false", 2, "refuted", {"x": "0"}),
        ("claims.jsonl", "vacuous", 3, "vacuous", None),
    ]
    assert all(r["seconds"] > 0 for r in results(output))


@pytest.mark.parametrize(
    ("claim", "note"),
    [
        ("e**x >= 1 + x", "e is a variable (the constant is E)"),
        ("Sum(k, (k, 1, n)) >= 0", "n is real (add --integer n)"),
    ],
)
def test_a_counterexample_that_may_be_a_misunderstanding_says_so(run, claim, note):
    assert f"read with: {note}\n" in run("prove", claim)[1]


def test_a_witness_has_every_declared_variable_but_the_indices(run):
    claim = {**FALSE, "vars": {"x": "real", "n": "integer", "a": "sequence", "i": "index"}}
    (result,) = results(run("check", saved(claim), "--json")[1])
    assert result["counterexample"] == {"x": "0", "n": "0", "a": {}}


@pytest.mark.parametrize(
    ("claims", "plain", "strict"), [([TRUE], 0, 0), ([FALSE], 1, 1), ([VACUOUS], 1, 1), ([], 1, 1)]
)
def test_exit_status(run, claims, plain, strict):
    assert (run("check", saved(*claims))[0], run("check", saved(*claims), "--strict")[0]) == (plain, strict)


def test_targets_and_options_mix_and_a_repeated_target_counts_once(run):
    output = run("check", saved(TRUE), "--json", saved(TRUE, name="MORE.JSONL"), "--jobs", "1", "./claims.jsonl")[1]
    assert [r["source"] for r in results(output)] == ["claims.jsonl", "MORE.JSONL"]


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["check", "missing.tex"], "missing.tex: no such file"),
        (["check", "claims.jsonl", "broken.jsonl"], "broken.jsonl:2: unknown function 'lg'"),
        (["check", "paper.pdf"], "paper.pdf: a target is a collection, or a whole file"),
        (["check", "."], "holds no LaTeX or Markdown document"),
        (["check", "claims.jsonl:true"], "a whole file"),
        (["check", "clasical"], "did you mean 'classical'?"),
        (["check", "\x1b[2J.md"], r"\x1b[2J.md: no such file"),
        (["check", "x" * 5000 + ".md"], "no such file"),
        (["check", "claims.jsonl", "--jobs", "0"], "the number of jobs"),
        (["check", "claims.jsonl", "--timeout", "nan"], "the timeout must be above 0"),
        (["check", "claims.jsonl", "--timeout", "0"], "the timeout must be above 0"),
        (["prove", "x <= "], "found the end"),
        (["prove", "n**2 >= n", "--integer", "m"], "'m' is declared, but"),
        (["prove", "a[1] > 0", "--given", "a[i] > 0"], "add --index i"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_gets_one_message_and_no_report(run, arguments, says):
    saved(TRUE)
    saved(TRUE, {**FALSE, "claim": "lg(x) > 0"}, name="broken.jsonl")
    status, output, errors = run(*arguments)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert says in errors


@pytest.mark.parametrize(
    ("arguments", "verdict"),
    [
        (["n**2 >= n"], "refuted"),
        (["n**2 >= n", "--integer", "n"], "proved"),
        (["n**2 + m**2 >= n + m", "--integer", "n,m"], "proved"),
        (["-x<=0", "--given", "-x<-1"], "proved"),
        (["-h<=0", "--given", "-omega<h-omega"], "proved"),
        (["a[floor(x)] <= a[floor(x)] + 1"], "proved"),
        (["Sum(a[i], (i, 1, n)) >= 0", "--given", "a[i] >= 0", "--integer", "n", "--integer", "i"], "proved"),
        (["Sum(a[i], (i, 1, 2)) >= a[i]", "--given", "a[i] >= 0", "--integer", "i"], "refuted"),
        (["a[1] > 0", "--given", "a[i] > 0", "--index", "i"], "proved"),
        (["a[1] > 0", "--given", "a[i] > 0", "--integer", "i"], "refuted"),
        (["Sum(a[i], (i, 1, n)) >= 0", "--given", "a[i] >= 0", "--integer", "n"], "proved"),
    ],
)
def test_prove(run, arguments, verdict):
    status, output, _ = run("prove", *arguments, "--json")
    assert (status, [r["verdict"] for r in results(output)]) == (verdict == "refuted", [verdict])


@pytest.mark.parametrize(
    "claim", ["9**9**9**9 > 1", "(x + 1)**1000000 >= 0", "Sum(1/k**2, (k, 1, 10**15)) < 2", "factorial(10**12) > 1"]
)
def test_a_true_claim_that_is_huge_ends_and_is_not_refuted(run, claim):
    status, output, _ = run("prove", claim, "--timeout", "1", "--json")
    assert (status, results(output)[0]["verdict"]) in ((0, "proved"), (0, "open"))


def test_decimals_are_shown_as_they_were_typed(run):
    lines = run("prove", "sqrt(x) - 0.5 >= 2.718*x + 1/4", "--given", "0 < x < 1e-9")[1].splitlines()
    assert lines[:2] == ["refuted     sqrt(x) - 0.5 >= 2.718*x + 1/4", "            given: 0 < x < 1e-9"]


@pytest.mark.parametrize(("setting", "status", "says"), [("0.1", 0, "timeout of 0.1 s"), ("soon", 2, "not 'soon'")])
def test_the_default_timeout_is_a_setting(run, monkeypatch, setting, status, says):
    monkeypatch.setenv("DERIVATIONS_TIMEOUT", setting)
    monkeypatch.setattr(certificates, "decide", lambda *_: sum(itertools.count()))
    found, output, errors = run("prove", "x > 0", "--no-cache")
    assert found == status and says in output + errors


def test_a_crash_costs_one_step_which_says_so(run, monkeypatch):
    decide = certificates.decide
    monkeypatch.setattr(
        certificates, "decide", lambda claim, hints: decide(claim, hints) if claim.given else os._exit(9)
    )
    status, output, _ = run("check", saved(FALSE, TRUE), "--json", "--no-cache")
    assert (status, [r["verdict"] for r in results(output)]) == (0, ["open", "proved"])
    assert results(output)[0]["steps"][0]["reason"] == "its worker crashed (exit status 9)"


def test_an_internal_error_exits_3(run, monkeypatch):
    monkeypatch.setattr(targets, "audit", lambda *_: 1 / 0)
    status, output, errors = run("check", "--json")
    assert (status, output) == (3, "")
    assert "internal error" in errors


def test_an_interrupt_exits_130(run, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(targets, "audit", interrupt)
    assert run("check") == (130, "", "derivations: interrupted\n")


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_closed_pipe_ends_the_run_quietly(options):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "derivations", "check", saved(TRUE), *options]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_output_survives_an_encoding_without_greek():
    command = [sys.executable, "-m", "derivations", "prove", "δ**2 >= 0"]
    done = subprocess.run(command, capture_output=True, env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stdout.split()[:2]) == (0, [b"proved", rb"\u03b4**2"])


def test_check_from_python():
    report = derivations.check(Path(saved(TRUE, FALSE)), jobs=1, cache=False)
    assert (report["true"].verdict, report["false"].verdict, report.exit_status()) == ("proved", "refuted", 1)
    assert "counterexample: x = 0" in str(report)


LEMMAS = """
from sympy import symbols
from derivations import Lemma

print("noise")
x = symbols("x")
square = Lemma("square", shows=x**2 >= 0)
cube = Lemma("cube", given=[x > 0], shows=x**3 >= 0)
"""


def test_what_a_program_prints_stays_out_of_the_report(run):
    Path("mine.py").write_text(LEMMAS)
    _, output, errors = run("check", "mine.py", "--json")
    assert ([r["id"] for r in results(output)], errors) == (["square", "cube"], "noise\n")


def test_collections_come_from_entry_points(run, monkeypatch, tmp_path):
    for name in ("their_paper", "their_library"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text(LEMMAS)
    monkeypatch.syspath_prepend(tmp_path)
    modules = {targets.PAPERS: "their_paper", targets.COLLECTIONS: "their_library"}
    monkeypatch.setattr(targets, "entry_points", lambda group: [EntryPoint(modules[group], modules[group], group)])

    def audited(*names):
        return [f"{r['source']}:{r['id']}" for r in results(run("check", *names, "--json")[1])]

    assert audited() == audited("their_paper:cube", "their_paper") == ["their_paper:square", "their_paper:cube"]
    assert audited("their_library:cube") == ["their_library:cube"]
    assert run("check", "their_library:sphere")[0] == 2
    modules[targets.PAPERS] = "uninstalled"
    assert "'uninstalled' is registered, but cannot be imported" in run("check")[2]


HUGE = {
    "huge.jsonl": json.dumps({**FALSE, "claim": "(x + 1)**1000000 + 9**9**9**9 <= Sum(x/k**2, (k, 1, 10**15))"}),
    "huge.tex": r"Let $x > 0$. \[ (x+1)^{1000000} + 9^{9^{9^{9}}} \le \sum_{k=1}^{10^{15}} \frac{x}{k^2} \]",
}


@pytest.mark.parametrize("name", HUGE)
def test_a_false_claim_that_is_huge_is_exported_and_not_proved(run, name):
    Path(name).write_text(HUGE[name])
    status, output, _ = run("export", name, "--timeout", "1", "--fragment")
    assert status == 0 and "1000000" in output.replace("10^{6}", "1000000")
    assert re.search(r"\\verdict\{(refuted|open|needs-fact)\}", output) and r"\verdict{proved}" not in output
    assert run("export", name, "--timeout", "1", "--format", "html")[0] == 0


@pytest.mark.parametrize(("redirection", "status"), [(">&-", 1), ("2>&-", 1), (">/dev/full", 2)])
def test_a_closed_or_full_stream_is_no_internal_error(redirection, status):
    command = f"{sys.executable} -m derivations check {saved(FALSE)} {redirection}"
    done = subprocess.run(command, shell=True, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (status, status - 1)


@pytest.mark.parametrize("arguments", [("export", "noisy.py"), ("eval", "noisy.py:a", "x=1", "--json")])
def test_what_a_lemma_file_prints_stays_out_of_the_output(run, arguments):
    lines = "import sympy, derivations", "x = sympy.Symbol('x')", "derivations.Lemma('a', shows=x <= x**2 + 1)"
    Path("noisy.py").write_text("\n".join([*lines, "print('noise')"]))
    status, output, errors = run(*arguments)
    assert (status, "noise" in output, errors) == (0, False, "noise\n")
