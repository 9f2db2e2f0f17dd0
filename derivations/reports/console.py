"""Lines for a terminal. They are never cut or wrapped, so that a formula can be copied or searched for."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import IO

from rich.console import Console
from rich.text import Text

from derivations.errors import printable
from derivations.reports.details import Detail


class Screen(Console):
    def __init__(self, file: IO[str], plain: bool = False) -> None:
        plain = plain or bool(os.environ.get("NO_COLOR"))
        super().__init__(file=file, soft_wrap=True, color_system=None if plain else "auto", force_jupyter=False)

    def write(self, lines: Iterable[Text]) -> None:
        if listed := list(lines):
            self.print(Text("\n").join(listed))

    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit with 1, which means "refuted".


def line(*parts: tuple[str, str]) -> Text:
    """The one way in for a user's text, which is thus never markup or an escape code."""
    return Text.assemble(*((printable(text), style) for text, style in parts))


def detail_lines(details: Iterable[Detail], indent: int) -> Iterator[Text]:
    for label, text in details:
        if text:
            yield line((" " * indent, ""), (f"{label}: ", "dim"), (text, "bold" if label == "repair" else ""))
