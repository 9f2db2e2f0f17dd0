"""How long documents take: `python tests/benchmarks/speed.py [--jobs N] [--only NAME]... [--sympy] [CORPUS]`.

With a corpus (a folder with index.json and docs/), each document is checked cold, and again after one number in one
step is changed. `--sympy` also gives the same steps to SymPy's `parse_latex` and `simplify`, which needs
antlr4-python3-runtime 4.11. With no corpus, made-up documents show how the time grows with their length.

CPU time is that of all processes together, and is the figure to go by on a busy machine.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from derivations.audit.workers import Pool
from derivations.readers.documents import read_document

SYMPY_TIMEOUT = 10.0
SIZES = (200, 2_000)


class Run(NamedTuple):
    wall: float
    cpu: float
    megabytes: float  # of the largest process
    steps: list

    def __str__(self):
        return f"{self.wall:6.1f} s {self.cpu:6.1f} s of CPU {self.megabytes:4.0f} MB"


def checked(path, cache, jobs):
    command = [sys.executable, "-m", "derivations", "check", str(path), "--json", "--jobs", str(jobs)]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, env={**os.environ, "DERIVATIONS_CACHE": str(cache)})
    output = process.stdout.read()
    _, _, usage = os.wait4(process.pid, 0)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    steps = [step for result in json.loads(output)["results"] for step in result["steps"]]
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes, steps)


def edit_one_line(steps):
    """The first 2 after a relation sign, from the middle of the document on, becomes a 3."""
    for step in steps[len(steps) // 2 :] + steps:
        path, row, column = Path(step["file"]), step["line"] - 1, step["column"]
        lines = path.read_bytes().split(b"\n")
        if b"2" in lines[row][column:]:
            lines[row] = lines[row][:column] + lines[row][column:].replace(b"2", b"3", 1)
            path.write_bytes(b"\n".join(lines))
            return
    raise ValueError("no step has a 2 to change")


def by_sympy(text):
    """None if it is not parsed, and else whether `simplify` finds it true."""
    from sympy import Eq, simplify
    from sympy.parsing.latex import LaTeXParsingError, parse_latex

    try:
        relation = parse_latex(re.sub(r"\\([lg]e)\b", r"\\\1q", text))
    except LaTeXParsingError:
        return None
    return bool(simplify(relation.lhs - relation.rhs) == 0 if isinstance(relation, Eq) else simplify(relation) == True)  # noqa: E712


def sympy_on(path, jobs):
    """It gets each step cut out, with its macros expanded, and no hypotheses."""
    texts = [step.text for statement in read_document(path).statements for step in statement.steps]
    assert by_sympy("x + x = 2x")
    pool = Pool(by_sympy, jobs, SYMPY_TIMEOUT)
    try:
        done = list(pool.map(texts))
    finally:
        pool.close()
    parsed, true = sum(d.value is not None for d in done), sum(bool(d.value) for d in done)
    return f"{sum(d.cost for d in done):6.1f} s of CPU; {parsed} steps parsed, {true} found true"


def corpus(args, scratch):
    index = json.loads((args.corpus / "index.json").read_text())
    runs = []
    for entry in (e for e in index if not e.get("reserve") and (not args.only or e["name"] in args.only)):
        name = entry["name"]
        path, cache = (
            shutil.copytree(args.corpus / "docs" / name, scratch / name) / entry["root"],
            scratch / f"{name}.c",
        )
        cold = checked(path, cache, args.jobs)
        accepted = sum(step["verdict"] in ("proved", "holds-if") for step in cold.steps)
        cut = sum("cut short" in step["reason"] for step in cold.steps)
        print(f"{name}\n  cold    {cold}; {len(cold.steps)} steps, {accepted} accepted, {cut} cut short", flush=True)
        if args.sympy:
            print(f"  SymPy            {sympy_on(path, args.jobs)}", flush=True)
        edit_one_line(cold.steps)
        again = checked(path, cache, args.jobs)
        print(f"  edited  {again}; {again.cpu / cold.cpu:.0%} of the cold CPU time", flush=True)
        runs.append(cold)
    for label, average in (("median", statistics.median), ("largest", max)):
        print(f"{label:9} {Run(*(average(column) for column in list(zip(*runs, strict=True))[:3]), [])}")


def one_long_align(size):
    rows = (rf"&\le x^2 + {k + 1} + \frac{{x}}{{{size - k + 1}}}" for k in range(size))
    return "Let $x > 0$. Then\n\\begin{align*}\nx^2 " + " \\\\\n".join(rows) + "\n\\end{align*}"


def flat_prose(size):
    return "Let $x > 0$.\n\n" + "\n\n".join(rf"Next we have \[ \log({k + 1}x) \le {k + 1}x. \]" for k in range(size))


def distinct_symbols(size):
    return "\n\n".join(rf"Let $a_{{{k}}} > 0$. Then \[ \log a_{{{k}}} \le a_{{{k}}} - 1. \]" for k in range(size))


def growth(args, scratch):
    for make in (one_long_align, flat_prose, distinct_symbols):
        if args.only and make.__name__ not in args.only:
            continue
        runs = []
        for size in SIZES:
            (path := scratch / f"{make.__name__}-{size}.tex").write_text(make(size))
            runs.append(run := checked(path, path.with_suffix(".c"), args.jobs))
            proved = sum(step["verdict"] == "proved" for step in run.steps)
            print(f"{make.__name__:17} {run}; {proved} of {len(run.steps)} steps proved", flush=True)
        print(f"{'':17} ten times the steps take {runs[1].cpu / runs[0].cpu:.1f} times the CPU time")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--only", action="append")
    parser.add_argument("--sympy", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        (corpus if arguments.corpus else growth)(arguments, Path(folder))
