"""A document, in whatever form it comes, as fully expanded TeX tokens."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from derivations.errors import InputError
from derivations.readers.files.archives import unpack
from derivations.readers.files.kinds import ARCHIVES, DOCUMENTS, MARKDOWN, NOTEBOOK, is_manuscript
from derivations.readers.files.notebooks import markdown_cells, text_of
from derivations.readers.files.roots import root_of
from derivations.readers.files.sources import Sources
from derivations.readers.markdown import markdown_tokens
from derivations.readers.markdown.settings import macros_in, project_settings, settings
from derivations.readers.tex.expansion import expand
from derivations.readers.tex.tokens import PARAGRAPH, Token, tokenise

__all__ = ["Manuscript", "is_manuscript", "read_manuscript"]


class Manuscript(NamedTuple):
    tokens: list[Token]
    sources: Mapping[str, str]  # the text of each file, by the `file` of its tokens; of a notebook, only the Markdown


def read_manuscript(path: Path) -> Manuscript:
    """Raises `InputError` if there is no document to read. What is wrong inside one becomes a `FAULT` token."""
    root, sources = _located(path)
    tokens = expand(root, sources, partial(_tokens, sources, root))
    return Manuscript(tokens, sources.texts)


def _located(path: Path) -> tuple[str, Sources]:
    """The root file, and where it lies. A path may lead into an archive, as `paper.zip/main.tex` does."""
    if not is_manuscript(path):
        raise InputError(f"a document is {DOCUMENTS}", str(path))
    archive = next((p for p in (path, *path.parents) if p.suffix.lower() in ARCHIVES and os.path.isfile(p)), None)
    if not archive and not os.path.isdir(path) and not os.path.isfile(path):
        raise InputError("not a file" if os.path.exists(path) else "no such file", str(path))
    sources = unpack(archive) if archive else Sources()
    name = os.path.normpath(path) if archive else str(path)
    return root_of(name, sources) if path == archive or os.path.isdir(path) else name, sources


def _tokens(sources: Sources, root: str, file: str) -> list[Token]:
    suffix = Path(file).suffix.lower()
    if suffix == ".html":
        return list(macros_in(sources.read(file), Token("", file, 1, 1)))
    if suffix == ".yml":
        return list(settings(sources.read(file), file))
    if suffix not in (*MARKDOWN, NOTEBOOK):
        return list(tokenise(sources.read(file), file))
    tokens = list(project_settings(root, sources)) if file == root else []
    if suffix != NOTEBOOK:
        return tokens + markdown_tokens(sources.read(file), file)
    cells = markdown_cells(sources.decoded(file), file)
    sources.texts[file] = text_of(cells)
    for line, text in cells:
        tokens.append(Token(PARAGRAPH, file, line, 1))
        tokens += (token._replace(line=token.line + line - 1) for token in markdown_tokens(text, file))
    return tokens
