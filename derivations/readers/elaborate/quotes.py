"""The author's own source for a part of a formula, macros and all, so that a repair can be shown in it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import accumulate

from derivations.readers.math.notation import typed
from derivations.readers.math.tree import Kind, Node
from derivations.readers.tex.tokens import Token, Tokens
from derivations.theory.readings import Part, Site

_TOKEN = re.compile(r"\\[a-zA-Z]+(?:\{[^{}]*\})?|\\.|\d+(?:\.\d+)?(?=\D|$)|.", re.DOTALL)
_SIZED = re.compile(r"\\(left|[bB]igg?l?)\s*$")
_COMMAND = re.compile(r"(\\[a-zA-Z]+\*?|[_^])?\{[^{}]*$")
_LAYOUT = re.compile(r"%[^\n]*|\\\\|&|\\(?:nonumber|notag|quad|qquad)\b|\\label\{[^{}]*\}")


class Quoter:
    def __init__(self, sources: Mapping[str, str]) -> None:
        self.sources = sources
        self.starts = {
            file: [0, *accumulate(len(line) + 1 for line in text.split("\n"))] for file, text in sources.items()
        }

    def sites(self, relation: Node, found: list[tuple[Part, Node, tuple[int, ...]]]) -> Iterator[Site]:
        """Each with the term of its side that it stands in."""
        sides = [side for part in relation.parts for side in (part.parts if part.kind is Kind.RELATION else [part])]
        terms = [term for side in sides for term in (side.parts if side.kind is Kind.SUM else [side])]
        owners = {id(token): term for term in terms for token in term.tokens}
        for part, node, path in found:
            if term := owners.get(id(node.tokens[0])):
                yield Site(part, path, *self.around(node.tokens, term.tokens))

    def around(self, part: Tokens, whole: Tokens) -> tuple[str, str, str]:
        """What stands before a part, the part, and what stands after it. Inside a macro, that is its expansion."""
        own = set(map(id, part))
        inside = [k for k, token in enumerate(whole) if id(token) in own]
        before, after = whole[: inside[0]], whole[inside[-1] + 1 :]
        inner, outer, text = self.span(part), self.span(whole), self.sources.get(part[0].file, "")
        others = (self.offset(token) for token in (*before, *after) if token.text not in ("{", "}"))
        if inner and outer and not any(inner[0] <= offset < inner[1] for offset in others):
            pieces = text[outer[0] : inner[0]], text[inner[0] : inner[1]], text[inner[1] : outer[1]]
            before_it, it, after_it = (re.sub(r"\s+", " ", _LAYOUT.sub(" ", piece)) for piece in pieces)
            return before_it, it, after_it
        return typed(before) + " " * bool(before), typed(part), " " * bool(after) + typed(after)

    def offset(self, token: Token) -> int:
        starts = self.starts.get(token.file, [])
        return starts[token.line - 1] + token.column - 1 if 0 < token.line < len(starts) else -1

    def span(self, tokens: Tokens) -> tuple[int, int] | None:
        text, offsets = self.sources.get(tokens[0].file, ""), [self.offset(token) for token in tokens]
        if (
            min(offsets) < 0
            or len({token.file for token in tokens}) > 1
            or not (last := _TOKEN.match(text, max(offsets)))
        ):
            return None
        start, end = min(offsets), last.end()
        if sized := _SIZED.search(text, max(0, start - 8), start):
            start = sized.start()
        for _ in range(20):
            depths = list(accumulate((c == "{") - (c == "}") for c in re.sub(r"\\.", "", text[start:end])))
            if min(depths, default=0) < 0 and (opening := _COMMAND.search(text, max(0, start - 80), start)):
                start = opening.start()
            elif depths[-1:] > [0] and (closing := text.find("}", end)) >= 0:
                end = closing + 1
            else:
                return (start, end) if min(depths, default=0) >= 0 else None
        return None
