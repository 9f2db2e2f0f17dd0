"""The Markdown cells of a Jupyter notebook, each at the line where the file holds it."""

from __future__ import annotations

import json
import re
from typing import NamedTuple

from derivations.errors import InputError

_STRING = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*:)?')


class Cell(NamedTuple):
    line: int
    text: str


def markdown_cells(source: str, file: str) -> list[Cell]:
    """Jupyter saves each line of a cell on a line of the file. A cell that is saved otherwise moves later ones down."""
    try:
        json.loads(source)
        lines = enumerate(source.split("\n"), 1)
        notebook = json.loads("\n".join(_with_line_numbers(text, line) for line, text in lines))
        cells, free = [], 1
        for cell in notebook["cells"]:
            strings = cell["source"] if isinstance(cell["source"], list) else [cell["source"]]
            if cell["cell_type"][1] == "markdown" and strings:
                text = re.sub(r"\r\n?", "\n", "".join(text for _, text in strings))
                cells.append(Cell(max(strings[0][0], free), text))
                free = cells[-1].line + text.count("\n") + 2
        return cells
    except json.JSONDecodeError as error:
        raise InputError(f"this is no notebook: {error.msg}", file, error.lineno, error.colno) from None
    except (LookupError, TypeError, ValueError, RecursionError):
        raise InputError("this is no notebook of format 4: a list of `cells` is expected", file) from None


def text_of(cells: list[Cell]) -> str:
    """The cells as their author typed them, at their lines, and nothing else."""
    lines: list[str] = []
    for cell in cells:
        lines += [""] * (cell.line - 1 - len(lines)) + cell.text.split("\n")
    return "\n".join(lines)


def _with_line_numbers(text: str, line: int) -> str:
    """Each string that is no key as `[line, string]`, since `json` tells no places."""
    return _STRING.sub(lambda string: string[0] if string[2] else f"[{line}, {string[1]}]", text)
