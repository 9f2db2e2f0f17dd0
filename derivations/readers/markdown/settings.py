"""The macros that front matter, a project's settings or a script give to MathJax, KaTeX or LaTeX."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from derivations.readers.files.sources import Sources
from derivations.readers.tex.inclusion import DEFINITIONS
from derivations.readers.tex.tokens import Token, tokenise

DEFINITION = r"\\(?:(?:re)?newcommand|providecommand|newenvironment|usepackage|g?def|let|Declare\w+)(?![a-zA-Z])"
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?![ \t]*\n).*?^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_PROJECTS = ("_quarto.yml", "_metadata.yml", "myst.yml", "_config.yml", "_output.yml")
_DEEPEST_CHAPTER = 3  # folders below its project's settings
_HEADER = re.compile(r"[\w./-]+\.(?:tex|sty|html)\b")
_TABLE = re.compile(r"""(?:[mM]acros["']?|^[ \t]*math)[ \t]*:""", re.MULTILINE)
_ENTRY = re.compile(  # `R: "\\mathbb{R}"`, `'\R': '\mathbb{R}'`, or `bold: ["{\\bf #1}", 1]`
    r"""(?:\s|[{,]|(?://|\#)[^\n]*+)*+["']?\\*(?P<name>[a-zA-Z]+)["']?\s*:\s*(?:macro:\s*)?(?P<list>\[\s*)?"""
    r"""(?P<body>"(?:[^"\\]|\\.)*+"|'[^'\n]*'|\\[^\n]*)(?(list)\s*(?:,\s*\d\s*)?(?:,\s*["'](?P<default>[^"']*)["']\s*)?\])"""
)


def front_matter(source: str) -> str:
    return found[0] if (found := _FRONT_MATTER.match(source)) else ""


def settings(text: str, file: str) -> Iterator[Token]:
    """What YAML defines, or names a file for."""
    at = Token("", file, 1, 1)
    for name in _HEADER.findall(re.sub(r"(?m)^\s*(#|(output.file|template\w*):).*", "", text)):
        yield from _definitions_of(name, at)
    yield from macros_in(text, at)


def project_settings(root: str, sources: Sources) -> Iterator[Token]:
    """The files whose macros a chapter of a book has without naming them. Quarto's begin with `_`."""
    at, folder = Token("", root, 1, 1), os.path.dirname(root)
    if root.lower().endswith(".qmd"):
        for file in sorted(sources.matching(folder, "_*.tex")):
            yield from _definitions_of(os.path.basename(file), at)
    for depth in reversed(range(_DEEPEST_CHAPTER + 1)):
        for name in (str(Path(*[os.pardir] * depth, name)) for name in _PROJECTS):
            if sources.has(os.path.normpath(os.path.join(folder, name))):
                yield from _definitions_of(name, at)


def macros_in(text: str, at: Token) -> Iterator[Token]:
    """From YAML or HTML: each definition in LaTeX, and each entry of a table of macros."""
    end = 0
    for start in re.finditer(rf"""("\\)?{DEFINITION}""", text):
        if start.start() >= end:
            end = _end_of_definition(text, start.start())
            code = text[start.start() : end].strip().removesuffix(r"\)").rstrip("$'")
            yield from at.spelling(tokenise(_unquoted(code) if start[1] else code))
    for table in _TABLE.finditer(text):
        position = table.end()
        while entry := _ENTRY.match(text, position):
            body, position = _unquoted(entry["body"]), entry.end()
            count = max(re.findall(r"#(\d)", body), default="0")
            default = "" if entry["default"] is None else f"[{entry['default']}]"
            yield from at.spelling(tokenise(rf"\renewcommand\{entry['name']}[{count}]{default}{{{body}}}"))


def _end_of_definition(text: str, start: int) -> int:
    """The end of the first line on which its braces are closed."""
    depth = 0
    for mark in re.compile(r"\\.|[{}\n]|</").finditer(text, start):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if mark[0] in ("\n", "</") and depth <= 0:
            return mark.start()
    return len(text)


def _unquoted(text: str) -> str:
    r"""JavaScript and YAML's double quotes need `\\` for a backslash."""
    inside = text[1:].removesuffix(text[0]) if text[0] in "\"'" else text
    return inside if re.search(r"(?<!\\)\\[a-zA-Z]", inside) else inside.replace("\\\\", "\\")


def _definitions_of(name: str, at: Token) -> list[Token]:
    return [at.respelt(DEFINITIONS), *at.braced(map(at.respelt, name))]
