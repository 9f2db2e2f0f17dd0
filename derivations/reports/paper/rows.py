"""A display cut into the rows and cells that LaTeX would align."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from derivations.readers.tex.stream import Stream
from derivations.readers.tex.tokens import DIRECTIVE, PARAGRAPH, SPACE, Token, Tokens, UnreadError, source_of

_COLUMNS = {"align": "rl", "alignat": "rl", "flalign": "rl", "eqnarray": "rcl", "IEEEeqnarray": "rcl", "gather": "c"}
_INNER = re.compile(r"\\(begin|end)\{(aligned|alignedat|split|gathered|multlined|align\*?)\}")
_BREAKS = (r"\\", r"\cr", r"\newline")
_GAP = re.compile(r"\[-?[\d.]+ ?(pt|ex|em|mm|cm|in|\\)|\[\\\w+(skip|jot)")


class Line(NamedTuple):
    cells: list[list[Token]]
    labels: list[str]
    tag: str | None  # None if it gets the next number
    prose: Tokens = ()  # an `\intertext` before it


def lines_of(environment: str, tokens: Tokens) -> tuple[list[Line], str]:
    """With the alignment of its columns. `environment` is empty for `\\[` and `$$`."""
    name = environment.rstrip("*")
    stream = Stream(tokens)
    if name in ("alignat", "IEEEeqnarray", "empheq"):
        _skip_arguments(stream)
    lines = list(_lines(stream))
    is_numbered = bool(name) and name == environment and name != "displaymath"
    if name not in _COLUMNS and lines:  # One number serves them all.
        labels, tags = [label for line in lines for label in line.labels], [line.tag for line in lines]
        last = lines[-1]._replace(labels=labels, tag=next(filter(None, tags), tags[-1]))
        lines = [*(line._replace(labels=[], tag="") for line in lines[:-1]), last]
    lines = [line._replace(tag="") if line.tag is None and not is_numbered else line for line in lines]
    return lines, _COLUMNS.get(name, "rl") if any(line.cells[1:] for line in lines) else "c"


def _lines(stream: Stream) -> Iterator[Line]:
    line, opened = Line([[]], [], None), list[bool]()  # for each open group, whether its rows count as our own
    while stream:
        token = stream.pop()
        text, is_outer = token.text, all(opened)
        with suppress(UnreadError):
            if text in _BREAKS and is_outer:
                _skip_gap(stream)
                yield line._replace(tag="") if opened else line
                line = Line([[]], line.labels * bool(opened), line.tag if opened else None)
            elif text == "&" and is_outer:
                line.cells.append([])
            elif text == r"\label":
                line.labels.append(source_of(stream.argument()))
            elif text in (r"\tag", r"\eqno"):
                stream.take("*")
                tag = stream.argument() if text == r"\tag" else stream.taken(len(stream.waiting))
                line = line._replace(tag=re.sub(r"\\text\w*|[${}\\]|^\((.*)\)$", r"\1", source_of(tag)))
            elif text in (r"\nonumber", r"\notag", r"\IEEEnonumber"):
                line = line._replace(tag=line.tag or "")
            elif text in (r"\intertext", r"\shortintertext"):
                line = line._replace(prose=stream.argument())
            elif text.startswith(DIRECTIVE):
                stream.until(DIRECTIVE.strip(), token)
            elif (inner := _INNER.fullmatch(text)) and inner[1] == "begin" and is_outer and _is_blank(line):
                opened.append(True)
                _skip_options(stream, inner[2])
            elif inner and inner[1] == "end" and opened[-1:] == [True]:
                opened.pop()
            else:
                if text in ("{", r"\left") or text.startswith(r"\begin{"):
                    opened.append(False)
                elif opened[-1:] == [False] and (text in ("}", r"\right") or text.startswith(r"\end{")):
                    opened.pop()
                line.cells[-1].append(token.respelt(SPACE) if text == PARAGRAPH else token)
    if not _is_blank(line) or line.labels or line.prose:
        yield line


def _is_blank(line: Line) -> bool:
    return all(token.text == SPACE for cell in line.cells for token in cell)


def _skip_gap(stream: Stream) -> None:
    stream.take("*")
    if _GAP.match(source_of(stream.ahead(12))):
        stream.optional()


def _skip_options(stream: Stream, environment: str) -> None:
    if source_of(stream.ahead(3)) in ("[t]", "[b]", "[c]"):
        stream.optional()
    if environment == "alignedat":
        stream.argument()


def _skip_arguments(stream: Stream) -> None:
    with suppress(UnreadError):
        stream.optional()
        stream.argument()
