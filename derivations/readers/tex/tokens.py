"""TeX source as tokens, each of which remembers where it was typed."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

SPACE, PARAGRAPH = " ", r"\par"
DIRECTIVE, FAULT = "%directive ", "%fault "  # the rest of such a token is its text, or what went wrong
OPENERS = frozenset(("(", "[", "{", r"\{", r"\lvert", r"\lVert", r"\langle", r"\lceil", r"\lfloor", r"\begin{cases}"))
CLOSERS = frozenset((")", "]", "}", r"\}", r"\rvert", r"\rVert", r"\rangle", r"\rceil", r"\rfloor", r"\end{cases}"))

_TOKEN = re.compile(
    r"(?P<dead>\\begin\s*\{(?P<env>verbatim\*?|Verbatim|lstlisting|minted|comment)\}.*?\\end\s*\{(?P=env)\}"
    r"|\\(?:verb\*?|lstinline)(?P<bar>[^a-zA-Z\s{])[^\n]*?(?P=bar)|\\(?:url|href)\s*\{[^{}\n]*\})"
    r"|%+[ \t]*derivations[ \t]*:(?P<directive>[^\n]*)"
    r"|(?P<comment>%[^\n]*(?:\n(?![ \t]*\n)[ \t]*)?)"
    r"|(?P<space>\s+|\\\s)"
    r"|\\(?P<side>begin|end)\s*\{\s*(?P<name>[\w*@ -]+?)\s*\}"
    r"|\\[a-zA-Z@]+|\\.|.",
    re.DOTALL,
)
_CHARACTERS = {
    "−": "-",
    "–": "-",
    "⩽": r"\le",
    "⩾": r"\ge",
    "≔": r"\coloneqq",
    "·": r"\cdot",
    "∎": r"\qed",
    "□": r"\qed",
}


class Token(NamedTuple):
    text: str
    file: str = ""
    line: int = 0
    column: int = 0

    def respelt(self, text: str) -> Token:
        return Token(text, self.file, self.line, self.column)


Tokens: TypeAlias = Sequence[Token]


class UnreadError(Exception):
    """Notation that is unknown or ambiguous. The message says what it is and how to settle it."""

    def __init__(self, message: str, token: Token | None = None) -> None:
        super().__init__(message)
        self.token = token


def tokenise(source: str, file: str = "", line: int = 1, column: int = 1) -> Iterator[Token]:
    """Comments and verbatim text are dropped, and `\\begin{name}` is one token."""
    line_start = 1 - column
    for match in _TOKEN.finditer(source):
        typed = match[0]
        if text := _text(match):
            yield Token(text, file, line, match.start() - line_start + 1)
        if "\n" in typed:
            line += typed.count("\n")
            line_start = match.start() + typed.rindex("\n") + 1


def _text(match: re.Match[str]) -> str:
    typed = match[0]
    match match.lastgroup:
        case None:
            return typed if typed.isascii() else _command_for(typed)
        case "space":
            return r"\," if typed[0] == "\\" else PARAGRAPH if typed.count("\n") > 1 else SPACE
        case "name":
            return f"\\{match['side']}{{{match['name']}}}"
        case "directive":
            return DIRECTIVE + match["directive"].strip()
    return ""


@cache
def _command_for(character: str) -> str:
    """`δ` as `\\delta`, and `≤` as `\\leq`."""
    from pylatexenc.latexencode import unicode_to_latex

    if character in _CHARACTERS:
        return _CHARACTERS[character]
    if character == "µ":
        character = unicodedata.normalize("NFKC", character)
    command = re.fullmatch(r"\\ensuremath\{(\\[a-zA-Z]+)\}", unicode_to_latex(character, unknown_char_warning=False))
    return command[1] if command else character


def source_of(tokens: Iterable[Token]) -> str:
    """The tokens as one would type them."""
    text = ""
    for token in tokens:
        runs_together = token.text[0].isalpha() and re.search(r"\\[a-zA-Z]+$", text[-30:])
        text += SPACE * bool(runs_together) + token.text
    return text.strip()


def closing(tokens: Tokens, start: int, openers: Iterable[str] = OPENERS, closers: Iterable[str] = CLOSERS) -> int:
    """Where the bracket at `start` closes. Any kind closes any other, as in `(0, 1]`."""
    depth = 0
    for position in range(start, len(tokens)):
        depth += (tokens[position].text in openers) - (tokens[position].text in closers)
        if depth == 0:
            return position
    raise UnreadError(f"unbalanced brackets: this `{tokens[start].text}` is never closed", tokens[start])


def argument(tokens: Tokens, start: int) -> tuple[Tokens, int]:
    """The argument that TeX would take from `start` on, and where it ends."""
    while start < len(tokens) and tokens[start].text == SPACE:
        start += 1
    if start >= len(tokens):
        raise UnreadError("an argument is missing", tokens[-1] if tokens else None)
    if tokens[start].text != "{":
        return tokens[start : start + 1], start + 1
    end = closing(tokens, start, ("{",), ("}",))
    return tokens[start + 1 : end], end + 1


def outermost(tokens: Tokens) -> Iterator[tuple[int, Token]]:
    """The tokens that stand in no bracket, with their positions."""
    depth = 0
    for position, token in enumerate(tokens):
        depth -= token.text in CLOSERS
        if depth <= 0 and token.text not in CLOSERS:
            yield position, token
        depth += token.text in OPENERS


def split(tokens: Tokens, is_separator: Callable[[str], bool]) -> tuple[list[Tokens], list[Token]]:
    """The parts between the separators that stand in no bracket, and those separators."""
    cuts = [position for position, token in outermost(tokens) if is_separator(token.text)]
    parts = [tokens[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)]
    return parts, [tokens[cut] for cut in cuts]


def commas(tokens: Tokens) -> list[Tokens]:
    return split(tokens, ",".__eq__)[0]
