"""The author's own text: lines of the source, and names as they were typed."""

from __future__ import annotations

import os
import re
from pathlib import Path

from derivations.errors import InputError
from derivations.readers.files.archives import unpack
from derivations.readers.files.kinds import ARCHIVES, NOTEBOOK
from derivations.readers.files.notebooks import markdown_cells, text_of
from derivations.readers.files.sources import Sources
from derivations.readers.math.names import spelling

_NAME = re.compile(r"(?<![\w\\])([A-Za-z]\w*'*)(?:[(\[]([\w, +-]+)[)\]])?")
_FUNCTIONS = ("exp", "log", "sin", "cos", "tan", "min", "max", "nabla")


class SourceLines:
    """Each file is read once, when a line of it is first wanted."""

    def __init__(self) -> None:
        self._files: dict[str, list[str]] = {}
        self._archives: dict[Path | None, Sources] = {None: Sources()}

    def line(self, file: str, number: int) -> str | None:
        if file not in self._files:
            try:
                self._files[file] = self._text(file).split("\n")
            except InputError:  # A notebook's cell has no file, say.
                self._files[file] = []
        return self._files[file][number - 1] if 0 < number <= len(self._files[file]) else None

    def _text(self, file: str) -> str:
        archive = archive_of(file)
        if archive not in self._archives and archive:
            self._archives[archive] = unpack(archive)
        sources = self._archives[archive]
        text = sources.decoded(file) if sources.has(file) else ""
        return text_of(markdown_cells(text, file)) if file.lower().endswith(NOTEBOOK) else text


def archive_of(file: str) -> Path | None:
    return next((p for p in Path(file).parents if p.suffix.lower() in ARCHIVES and os.path.isfile(p)), None)


def as_typed(formula: str, source: str) -> str:
    r"""A name or a value in LaTeX. `source` is the step, which tells whether `x(5)` was typed `x_5`."""

    def respelt(found: re.Match[str]) -> str:
        name, inside = found[1], found[2] and as_typed(found[2], source)
        if name == "sqrt" and inside:
            return rf"\sqrt{{{inside}}}"
        head = "\\" + name if name in _FUNCTIONS else spelling(name.rstrip("_"))
        head = re.sub(r"^\{(.*\^\*)\}$", r"\1", head)
        if not inside:
            return head
        is_called = re.search(re.escape(head) + r" ?(\(|\\left\()", source) or name in _FUNCTIONS
        if "_" in head or is_called or not (found[0].endswith("]") or inside.replace(", ", "").isdigit()):
            return f"{head}({inside})"
        return f"{head}_{inside}" if len(inside) == 1 else f"{head}_{{{inside.replace(' ', '')}}}"

    powers = re.sub(r"\*\*(\w+|\([^()]*\))", lambda power: f"^{{{power[1].strip('()')}}}", formula)
    return _NAME.sub(respelt, powers.replace("*", r" \cdot "))
