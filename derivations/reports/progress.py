"""One line that says how a long run is getting on, for a terminal only."""

from __future__ import annotations

import os
import time
from typing import IO

QUIET_START = 0.5  # seconds, so that a short run shows nothing
INTERVAL = 0.1


class ProgressLine:
    """Drawn by whoever calls it: a library's progress bar runs a thread, which must not be alive across a fork."""

    def __init__(self, file: IO[str]) -> None:
        self.file, self.width = file, 0
        self.wanted = file.isatty() and os.environ.get("TERM") != "dumb"
        self.start = time.monotonic()
        self.due = self.start + QUIET_START

    def say(self, text: str) -> None:
        """Before there is anything to count."""
        if self.wanted:
            self._draw(text)

    def update(self, done: int, total: int) -> None:
        now = time.monotonic()
        if self.wanted and now >= self.due:
            filled = 20 * done // max(total, 1)
            text = f"[{'#' * filled:-<20}] {done:,} of {total:,} checks, {now - self.start:.0f} s"
            self._draw(text.ljust(self.width))
            self.due = now + INTERVAL

    def clear(self) -> None:
        if self.width:
            self._draw(" " * self.width)
            self.width = 0

    close = clear

    def _draw(self, text: str) -> None:
        self.width = len(text)
        print(text, end="\r", file=self.file, flush=True)
