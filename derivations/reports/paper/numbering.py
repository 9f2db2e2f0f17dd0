"""The numbers that LaTeX's standard classes would give to sections, statements and equations."""

from __future__ import annotations

import re
from collections import Counter
from string import ascii_lowercase, ascii_uppercase

SECTIONS = ("chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph")
_NUMBERED = SECTIONS[:4]
_THEOREM = re.compile(
    r"\\(?:sp)?newtheorem(\*?)\s*\{([^{}]+)\}\s*(?:\[(\w+)\])?\s*\{(?:[^{}]|\{[^{}]*\})*\}\s*(?:\[(\w+)\])?"
)
_KEYED = re.compile(r"\\declaretheorem\s*(?:\[([^]]*)\])?\s*\{([^{}]+)\}\s*(?:\[([^]]*)\])?")
_WITHIN = re.compile(r"\\(?:number|counter)within\s*\{(\w+)\}\s*\{(\w+)\}")


class Numbering:
    """The expansion drops what a preamble says of counters, so that is read from its source."""

    def __init__(self, source: str, has_chapters: bool) -> None:
        self.counts = Counter[str]()
        self.within = {"subsection": "section", "subsubsection": "subsection"}
        self.within |= {"section": "chapter", "equation": "chapter"} if has_chapters else {}
        self.shared: dict[str, str | None] = {}  # the counter of each environment, or None if it has none
        self.top, self.is_appendix = SECTIONS[not has_chapters], False
        self.parts: int | None = None  # of the present `subequations`
        for star, name, shared, within in _THEOREM.findall(source):
            self._declare(name, None if star else shared or name, within)
        for before, name, after in _KEYED.findall(source):
            options = dict(re.findall(r"(\w+)\s*=\s*(\w+)", f"{before},{after}"))
            shared = options.get("sibling") or options.get("numberlike") or options.get("sharenumber") or name
            within = options.get("numberwithin") or options.get("parent") or options.get("within") or ""
            self._declare(name, None if options.get("numbered") == "no" else shared, within)
        for name, within in _WITHIN.findall(source):
            self._declare(name, self.shared.get(name, name), within)

    def _declare(self, name: str, counter: str | None, within: str) -> None:
        self.shared[name] = counter and self.shared.get(counter, counter)
        if within in _NUMBERED and name not in SECTIONS and (within != "chapter" or self.top == within):
            self.within[name] = within

    def start_appendix(self) -> None:
        self.is_appendix, self.counts[self.top] = True, 0

    def start_subequations(self) -> str:
        number, self.parts = self.next("equation"), 0
        return number

    def next(self, name: str) -> str:
        counter = self.shared.get(name, name)
        if counter is None or counter in SECTIONS[4:] or name.endswith("*"):
            return ""
        if name == "equation" and self.parts is not None:
            self.parts += 1
            return self._shown(counter) + ascii_lowercase[(self.parts - 1) % 26]
        self.counts[counter] += 1
        self._reset(counter)
        return self._shown(counter)

    def _reset(self, outer: str) -> None:
        for inner in [name for name, within in self.within.items() if within == outer]:
            self.counts[inner] = 0
            self._reset(inner)

    def _shown(self, counter: str) -> str:
        count = self.counts[counter]
        own = ascii_uppercase[(count - 1) % 26] if counter == self.top and self.is_appendix else str(count)
        return f"{self._shown(self.within[counter])}.{own}" if counter in self.within else own
