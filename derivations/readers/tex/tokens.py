"""TeX source as tokens, each of which remembers where it was typed."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

SPACE, PARAGRAPH = " ", r"\par"
DIRECTIVE, FAULT = "%directive ", "%fault "  # the rest of such a token is its text, or what went wrong
_TABLES, _TABLE_ENDS = (r"\begin{cases}", r"\begin{matrix}"), (r"\end{cases}", r"\end{matrix}")
OPENERS = frozenset(("(", "[", "{", r"\{", r"\lvert", r"\lVert", r"\langle", r"\lceil", r"\lfloor", *_TABLES))
CLOSERS = frozenset((")", "]", "}", r"\}", r"\rvert", r"\rVert", r"\rangle", r"\rceil", r"\rfloor", *_TABLE_ENDS))

_TOKEN = re.compile(
    r"(?P<dead>\\begin\s*\{(?P<env>verbatim\*?|Verbatim|lstlisting|minted|comment)\}.*?\\end\s*\{(?P=env)\}"
    r"|\\(?:verb\*?|lstinline)(?P<bar>[^a-zA-Z\s{])[^\n]*?(?P=bar)|\\(?:url|href|lstinline)\s*\{[^{}\n]*\}"
    r"|\\mintinline\{\w+\}\{[^{}\n]*\})"
    r"|%+[ \t]*derivations[ \t]*:(?P<directive>[^\n]*)"
    r"|(?P<comment>%[^\n]*(?:\n(?![ \t]*\n)[ \t]*)?)"
    r"|(?P<space>\s+|\\\s)"
    r"|\\(?P<side>begin|end)\s*\{\s*(?P<name>[\w*@ -]+?)\s*\}"
    r"|(?P<foreign>[⁰¹²³⁴-⁹⁺⁻ⁿ]+|[₀-₉₊₋ᵢⱼₖₙₜ]+|[^\0-\x7f])"
    r"|\\[a-zA-Z@]+|\\.|.",
    re.DOTALL,
)
_WORD = re.compile(r"\\[a-zA-Z@]+")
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

    def spelling(self, tokens: Iterable[Token]) -> list[Token]:
        """Those tokens, at this place."""
        return [self.respelt(token.text) for token in tokens]

    def braced(self, tokens: Iterable[Token]) -> list[Token]:
        return [self.respelt("{"), *tokens, self.respelt("}")]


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
        if match.lastgroup is None:
            yield Token(typed, file, line, match.start() - line_start + 1)
            continue
        for text in _texts(match):
            yield Token(text, file, line, match.start() - line_start + 1)
        if "\n" in typed:
            line += typed.count("\n")
            line_start = match.start() + typed.rindex("\n") + 1


def _texts(match: re.Match[str]) -> Sequence[str]:
    typed = match[0]
    match match.lastgroup:
        case "space":
            return [r"\," if typed[0] == "\\" else PARAGRAPH if typed.count("\n") > 1 else SPACE]
        case "name":
            return [f"\\{match['side']}{{{match['name']}}}"]
        case "directive":
            return [DIRECTIVE + match["directive"].strip()]
        case "foreign":
            return _in_tex(typed)
    return ()


@cache
def _in_tex(typed: str) -> Sequence[str]:
    """`δ` as `\\delta`, `≤` as `\\leq`, `ℝ` as `\\mathbb{R}`, and `²` as `^{2}`."""
    from pylatexenc.latexencode import unicode_to_latex

    name, usual = unicodedata.name(typed[0], ""), unicodedata.normalize("NFKC", typed)
    if typed in _CHARACTERS:
        return [_CHARACTERS[typed]]
    if unicodedata.category(typed[0]) == "Cf":  # a byte order mark, or a space of no width
        return ()
    if script := re.search("SUPERSCRIPT|SUBSCRIPT", name):
        return ["^" if script[0] == "SUPERSCRIPT" else "_", "{", *usual.replace("−", "-"), "}"]
    if name.startswith(("MATHEMATICAL ITALIC", "MICRO SIGN")):
        return [token.text for token in tokenise(usual)]
    latex = unicode_to_latex(typed, unknown_char_warning=False)
    command = re.fullmatch(r"\\ensuremath\{(\\[a-zA-Z]+(\{\w\})?)\}", latex)
    return [token.text for token in tokenise(command[1])] if command else [typed]


def source_of(tokens: Iterable[Token]) -> str:
    """The tokens as one would type them."""
    text = ""
    for token in tokens:
        runs_together = token.text[0].isalpha() and re.search(r"\\[a-zA-Z]+$", text[-30:])
        text += SPACE * bool(runs_together) + token.text
    return text.strip()


def as_tex_reads(tokens: Tokens) -> list[Token]:
    """Without the spaces after commands, which we keep for the sake of prose."""
    pairs = zip([Token(SPACE), *tokens], tokens, strict=False)
    return [token for before, token in pairs if token.text != SPACE or not _WORD.fullmatch(before.text)]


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
