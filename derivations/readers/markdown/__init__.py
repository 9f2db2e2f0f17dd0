"""Markdown, in its dialects for mathematics, as the tokens of the LaTeX document that it stands for."""

from __future__ import annotations

import re

from derivations.readers.markdown.blocks import without_blocks
from derivations.readers.markdown.settings import front_matter, settings
from derivations.readers.markdown.text import text_tokens
from derivations.readers.tex.tokens import Token


def markdown_tokens(source: str, file: str) -> list[Token]:
    source = source.replace("\N{NO-BREAK SPACE}", " ")
    matter = front_matter(source)
    text, blocks = without_blocks(re.sub(r"[^\n]", "", matter) + source[len(matter) :], file)
    return [*settings(matter, file), *text_tokens(text, blocks, file)]
