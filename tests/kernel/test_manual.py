"""The manual's account of what is trusted stays complete."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from derivations import kernel
from derivations.kernel.facts import FACTS
from derivations.kernel.rules import RULES

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "kernel.md").read_text("utf-8")
FOLDER = Path(kernel.__file__).parent


def first_column(heading):
    section = PAGE.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    return [name for cell in re.findall(r"^\| (.*?) \|", section, re.MULTILINE) for name in re.findall("`(.*?)`", cell)]


@pytest.mark.parametrize(("heading", "table"), [("Rules", RULES), ("Facts", FACTS)])
def test_each_is_listed_once(heading, table):
    assert sorted(first_column(heading)) == sorted(table)


def test_the_files_and_their_size():
    assert {path.name for path in FOLDER.glob("[a-z]*.py")} <= set(first_column("What is trusted"))
    lines = sum(len(path.read_bytes().splitlines()) for path in FOLDER.rglob("*.py"))
    assert int(re.search(r"About ([\d,]+) lines", PAGE)[1].replace(",", "")) == pytest.approx(lines, rel=0.05)


def test_the_row_in_the_manual_adds_a_function(tmp_path):
    row = re.search(r"```py\n(Operator.*?)```", (DOCS / "architecture.md").read_text("utf-8"), re.DOTALL)[1]
    table = shutil.copytree(FOLDER.parent, tmp_path / "derivations") / "kernel" / "operators" / "elementary.py"
    table.write_text(table.read_text("utf-8").replace("ROWS = (\n", f"ROWS = (\n{row}"), "utf-8")
    program = """
import sympy
from derivations import Bound
from derivations.readers.sympy_reader import SympyReader
from derivations.readers.text import Reader
from derivations.search.decide import decide
x = sympy.Symbol("x")
claims = Reader().claim("asinh(x) <= x"), SympyReader().claim(sympy.asinh(x) <= x, [x >= 0])
print(*(decide(claim).verdict for claim in claims))
print(Bound("asinh(x)")._repr_latex_(), Bound("asinh(x)").inverse("x", at_least="log(2)").evaluate(digits=5))
"""
    run = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert re.fullmatch(r"refuted proved\n.*operatorname\{arsinh\}.* 0\.75\d*\n", run.stdout, re.DOTALL)
