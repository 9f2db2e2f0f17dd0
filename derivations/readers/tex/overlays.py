r"""Beamer's overlays. A formula is read as its last slide shows it; of the text, every slide is read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile

from derivations.readers.tex.engine import Engine
from derivations.readers.tex.modes import FORMULA_ENDS, formula_start
from derivations.readers.tex.tokens import SPACE, Token

_MODES = "all|beamer|presentation|article|handout|trans|second"
_SLIDES = r"(?:[-+.,\d]|\(-?\d+\))+"
_PART = rf"(?:(?:{_MODES})(?::{_SLIDES})?|(?:[a-z]+@)?{_SLIDES})"
_SPECIFICATION = re.compile(rf"<({_PART}(?:\|{_PART})*)>")
_CHOOSERS = "only uncover visible invisible onslide alt temporal alert structure action mode"
_STYLED = "item textbf textit emph color textcolor label frametitle includegraphics"
_BLOCKS = "frame block alertblock exampleblock theorem lemma corollary definition example proof"


class Overlays:
    def __init__(self, tex: Engine) -> None:
        self.tex = tex
        self.modes = {"all", "beamer", "presentation"}
        self.formula: Token | None = None  # the start of the latest one with overlays
        self.last = self.pauses = 0  # its last slide, and how many `+` it had so far
        tex.provide(_CHOOSERS, self.choose, is_optional=True)
        tex.provide(_STYLED + "".join(f" begin{{{name}}}" for name in _BLOCKS.split()), self.styled)
        tex.provide("beamer@article", lambda _: setattr(self, "modes", {"all", "article"}))

    def specification(self) -> str | None:
        stream = self.tex.stream
        if stream.peek() != "<":
            return None
        found = _SPECIFICATION.match("".join(token.text for token in stream.ahead(60) if token.text != SPACE))
        if found:
            stream.until(">", self.tex.call)
        return found[1] if found else None

    def styled(self, token: Token) -> None:
        self.specification()
        self.tex.output.append(token)

    def choose(self, token: Token) -> None:
        tex, name, specification = self.tex, token.text[1:], self.specification()
        if specification is None and name not in ("only", "alert", "onslide", "uncover", "visible"):
            return tex.output.append(token)
        count = {"alt": 2, "temporal": 3}.get(name, 1)
        if name in ("onslide", "mode") and tex.stream.peek() != "{":
            return None
        branches = [tex.stream.argument() for _ in range(count)]
        specification = specification or self.specification() or "all"
        start, slides = formula_start(tex.output), self.slides(specification)
        if slides is None:  # It is for another mode.
            shown = branches[1:2] if name == "alt" else [] if name in ("only", "mode") else branches[:1]
        elif start is None:
            shown = branches
        else:
            if tex.output[start] is not self.formula:
                self.begin(tex.output[start], slides)
            ranges = list(self.ranges(slides))
            is_on = any(low <= self.last <= high for low, high in ranges)
            if name == "temporal":
                shown = [branches[1 if is_on else 2]]
            elif name in ("only", "alt"):
                shown = branches[:1] if is_on else branches[1:]
            else:
                shown = branches if name in ("alert", "structure", "action") or is_on != (name == "invisible") else []
        return tex.push([token for branch in shown for token in branch], token)

    def slides(self, specification: str) -> str | None:
        """The part of `2-|handout:0` that is for our mode. An article shows all slides at once."""
        parts = [re.fullmatch(r"(?:([a-z]+)(?::|$))?(?:[a-z]+@)?(.*)", part) for part in specification.split("|")]
        ours = [part[2] or "1-" for part in parts if part and (not part[1] or part[1] in self.modes)]
        is_only_modes = all(part and part[1] and not part[2] for part in parts)
        return (None if ours[0] == "0" else ours[0]) if ours else None if is_only_modes else "1-"

    def begin(self, start: Token, slides: str) -> None:
        """Find the last slide on which something in this formula changes."""
        rest = takewhile(lambda t: t.text != "$" and t.text not in FORMULA_ENDS, reversed(self.tex.stream.waiting))
        later = re.findall(r"\\[a-z]+" + _SPECIFICATION.pattern, "".join(t.text for t in rest if t.text != SPACE))
        self.formula, self.pauses = start, 0
        ranges = [pair for part in (slides, *map(self.slides, later)) for pair in self.ranges(part or "1")]
        self.last, self.pauses = int(max(low if high == float("inf") else high for low, high in ranges)), 0

    def ranges(self, slides: str) -> Iterator[tuple[float, float]]:
        """`+` is the next slide, and `.` the present one."""
        self.pauses += "+" in slides
        numbered = re.sub(r"[+.](?:\((-?\d+)\))?", lambda m: str(max(self.pauses + int(m[1] or 0), 1)), slides)
        for part in re.sub("[()]", "", numbered).split(","):
            low, *rest = part.split("-")
            yield float(low or 1), float((rest[-1] or "inf") if rest else low or 1)
