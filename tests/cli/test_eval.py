import itertools
import json

import pytest

from derivations.cli import main
from derivations.reports import sweeps
from tests.shipped import BOUNDS

WIDTH = "sqrt(log(2/delta)/(2*n))"


@pytest.fixture
def run(capfd):
    return lambda *arguments: (main(["eval", *arguments]), *capfd.readouterr())


@pytest.mark.parametrize(
    ("arguments", "value"),
    [
        ([WIDTH, "n=1000", "delta=1e-9"], "0.10348046438218751167719098903927280715787648717306"),
        (["2/3", "--digits", "5"], "0.66667"),
        (["floor(log(n, 2))", "n=2**31-1"], "30"),
        (["exp(-x)", "x=1e9", "--digits", "4"], "1.250e-434294482"),
        (["-log(x)", "x=1"], "0"),
        (["-x", "x=1"], "-1"),
        (["-omega", "omega=-1", "--given", "-omega>0"], "1"),
        (["--x+1", "x=1"], "2"),
        (["-2"], "-2"),
        (["digits*lambda + δ", "digits=2", "lambda=3", "δ=-1"], "5"),
        (["Sum(w[i], (i, 1, n))", "n=2", "w=[Max(1, 2), 3]"], "5"),
        ([WIDTH, "delta=0.05", "--integer", "n", "--least", "n", "--at-most", "eps", "eps=0.01"], "18445"),
        (["1/n", "--given", "n > 0", "--integer", "n", "--least", "n", "--at-most", "3e-60"], "3" * 59 + "4"),
    ],
)
def test_values(run, arguments, value):
    assert run(*arguments) == (0, value + "\n", "")
    assert json.loads(run(*arguments, "--json")[1]) == {"value": value}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([WIDTH], "missing inputs: delta=… n=…"),
        ([WIDTH, "n=1", "delta=0"], "2/delta is undefined"),
        ([WIDTH, "n=1", "delta=1", "--given", "delta < 1"], "delta < 1 fails"),
        (["x", "x", "=", "1"], "expected NAME=VALUE"),
        (["x", "x=1", "x=2"], "given twice"),
        (["x", "y=1"], "not an input"),
        (["sqr(x)"], "did you mean 'sqrt'"),
        (["1", "--digits", "0"], "digits must be"),
        (["9**9**9**9"], "cannot certify"),
        (["x", "--least", "x"], "goes together"),
        (["x", "x=1", "--plot", "x.png"], "add --sweep"),
        (["x", "--sweep", "x=1:2:1"], "count from 2"),
        (["x", "--sweep", "x=1:"], "expected"),
        (["x", "--sweep", "x=1:y"], "missing input"),
        (["log(x)", "--sweep", "x=-2:-1"], "undefined"),
        (["x", "--sweep", "x=1:2", "--plot", "x.doc"], "ends in .png"),
        (["clasical:hoeffding"], "did you mean 'classical'"),
        (["missing.py:a"], "missing.py: no such file"),
        (["classical:nothing"], "has no result 'nothing'"),
    ],
)
def test_bad_input(run, arguments, message):
    status, out, err = run(*arguments)
    assert (status, out) == (2, "") and message in err


@pytest.mark.parametrize(
    ("sweep", "points"),
    [("x=0:1:3", ["0", "0.5", "1"]), ("x=1e-9:1:4", ["1e-9", "1e-06", "0.001", "1"]), ("x=1/3,2", ["1/3", "2"])],
)
def test_sweep(run, sweep, points):
    rows = json.loads(run("1/x", "--sweep", sweep, "--json")[1])["rows"]
    assert [row["at"] for row in rows] == points
    for row in rows:
        assert (row["value"] or "") == run("1/x", f"x={row['at']}", "--digits", "15")[1].strip()


def test_table_and_plot(run, tmp_path):
    assert run("Sum(k, (k, 1, n))", "--sweep", "n=1:3")[1].split() == ["n", "value", "1", "1", "2", "3", "3", "6"]
    assert run(WIDTH, "delta=0.05", "--sweep", "n=1:1e6", "--plot", str(tmp_path / "w.SVG")) == (0, "", "")
    assert "<svg" in (tmp_path / "w.SVG").read_text()


def test_a_shipped_result_says_what_it_needs(run):
    for name, bound in BOUNDS.items():
        if bound.inputs:
            status, _, err = run(name)
            assert status == 2 and all(f"{needed}=…" in err for needed in bound.inputs)
            assert ("warning" in err) == bool(bound.warning)


def test_the_bound_of_a_lemma_file(run, tmp_path):
    path = tmp_path / "my paper.py"
    head = "from sympy import *\nfrom derivations import Lemma\nx = Symbol('x')\n"
    path.write_text(head + "Lemma('a', given=x > 0, shows=log(x) <= x - 1)\nLemma('b', shows=Eq(x, 1))")
    assert run(f"{path}:a", "x=3") == (0, "2\n", "")
    assert "has no numeric bound (those with one: a)" in run(f"{path}:b")[2]


@pytest.mark.parametrize(
    "arguments", [["9**9**9**9"], ["(x + 1)**1000000", "x=1/3"], ["Sum(sin(k), (k, 1, 10**15))"], ["x", "x=9**9**9**9"]]
)
def test_a_huge_formula_ends(run, arguments):
    status, out, err = run(*arguments, "--timeout", "2")
    assert (status == 0 and out) or (status == 2 and "cannot certify" in err)


@pytest.mark.parametrize("options", [["x=1"], ["--sweep", "x=1,2"], ["--sweep", "x=1:2"]])
@pytest.mark.parametrize(
    ("fault", "status", "message"),
    [
        (lambda *_: sum(itertools.count()), 2, "stopped at the timeout"),
        (lambda *_: bytearray(1 << 60), 2, "stopped at the memory cap"),
        (lambda *_: 1 / 0, 3, "internal error"),
    ],
)
def test_a_value_is_computed_in_a_worker(run, monkeypatch, options, fault, status, message):
    monkeypatch.setattr(sweeps, "enclose", fault)
    found, out, err = run("x", *options, "--timeout", "0.1" if "timeout" in message else "600")
    assert (found, out) == (status, "") and message in err
