"""The file of a folder or an archive from which its document is read."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from derivations.errors import InputError
from derivations.readers.files.kinds import MARKDOWN, NOTEBOOK
from derivations.readers.files.sources import Sources

_USUAL_NAMES = ("main", "ms", "paper", "thesis", "index")
_COMMENT = re.compile(r"(?<!\\)%.*")
_CLASS = re.compile(r"\\document(?:class|style)\s*(?:\[[^\]]*\])?\s*\{(?!subfiles|standalone)")
_BODY = re.compile(r"\\begin\s*\{document\}")
_PART = re.compile(r"\\documentclass\s*(?:\[[^\]]*\])?\s*\{(?:subfiles|standalone)")
_INCLUDED = re.compile(
    r"\\(?:(?:sub)?(?:import|inputfrom|includefrom)\*?\{[^{}]*\}|input|include|subfile)\s*[{ ]([^{}\s]+)"
    r"|\{\{< *include +(\S+)"
)
_DECLARED = re.compile(  # in arXiv's 00README.XXX or 00README.json
    r'(\S+)[ \t]+toplevelfile|"filename"\s*:\s*"([^"]+)"(?=[^{}]*"toplevel")|"toplevel"[^{}]*"filename"\s*:\s*"([^"]+)"'
)


def root_of(folder: str, sources: Sources) -> str:
    """Each test narrows the candidates, unless none passes it."""
    files = sorted(sources.under(folder))
    candidates = [f for f in files if f.lower().endswith(".tex")]
    others = [f for f in files if f.lower().endswith((*MARKDOWN, NOTEBOOK)) and Path(f).stem.lower() != "readme"]
    texts = {file: _COMMENT.sub("", _text(file, sources)) for file in candidates}
    if not any(_BODY.search(text) or _CLASS.search(text) for text in texts.values()) and others:
        candidates, texts = others, {file: _text(file, sources) for file in others if file.lower().endswith(MARKDOWN)}
    if not candidates:
        raise InputError("this holds no LaTeX or Markdown document", folder)
    included = _stems(_INCLUDED, "\n".join(texts.values()))
    declared = _stems(_DECLARED, "\n".join(_text(f, sources) for f in files if Path(f).stem == "00README"))

    def narrow(test: Callable[[str], object]) -> None:
        candidates[:] = list(filter(test, candidates)) or candidates

    narrow(lambda file: Path(file).stem in declared)
    narrow(lambda file: not _PART.search(texts.get(file, "")))
    narrow(lambda file: _BODY.search(texts.get(file, "")) or _CLASS.search(texts.get(file, "")))
    narrow(lambda file: Path(file).stem not in included)
    depth = min(file.count(os.sep) for file in candidates)
    narrow(lambda file: file.count(os.sep) == depth)
    narrow(lambda file: Path(file).stem.lower() in _USUAL_NAMES)
    if len(candidates) > 1:
        listed = ", ".join(candidates[:5]) + f" and {len(candidates) - 5} more" * (len(candidates) > 5)
        raise InputError(f"this holds several documents; give one of them as the target: {listed}", folder)
    return candidates[0]


def _text(file: str, sources: Sources) -> str:
    with suppress(InputError):  # A file that cannot be read matters only if the document uses it.
        return sources.decoded(file)
    return ""


def _stems(pattern: re.Pattern[str], text: str) -> set[str]:
    return {Path("".join(groups)).stem for groups in pattern.findall(text)}
