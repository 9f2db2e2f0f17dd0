"""Markdown as the tokens of the LaTeX document that it stands for."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator

from markdown_it import MarkdownIt

from derivations.readers.tex.tokens import DIRECTIVE, FAULT, PARAGRAPH, Token, tokenise

_NO_BLANK_LINE = r"(?:(?!\n[ \t]*\n).)"
_MACRO = (
    r"^[ \t-]*\\(?:(?:re)?newcommand|providecommand|def|let|Declare\w+)\b[^\n]*"  # on a line of its own, for Pandoc
)
_PIECE = re.compile(
    r"(?P<escaped>\\[$`%])"
    r"|<!--(?P<comment>.*?)-->"
    r"|\$`(?P<quoted>[^`]+)`\$"
    rf"|(?P<code>(?P<ticks>`+){_NO_BLANK_LINE}+?(?P=ticks)|\]\([^()\s]*\)|https?://\S+|</?[a-zA-Z]+(?: \w+=[^<>]*)?/?>"
    rf"|\[![A-Z]+\]|~~{_NO_BLANK_LINE}+?~~)"
    rf"|(?P<display>\$\$(?:{_NO_BLANK_LINE}*?|\s*\\(?:begin|newcommand|def)[^$]*)\$\$|\\\[{_NO_BLANK_LINE}*?\\\]"
    r"|\\begin\{(?P<env>[a-zA-Z*]+)\}.*?\\end\{(?P=env)\})"
    rf"|(?P<inline>\\\({_NO_BLANK_LINE}*?\\\)|\$(?!\d[^$\\^_=<>]*\s\$)(?:\\."
    rf"|(?![$\\]){_NO_BLANK_LINE})+\$(?!\d))"  # one way to read a backslash, or each would double the work
    r"|(?P<unclosed>\$\$)"
    rf"|(?P<macro>{_MACRO})"
    r"|(?P<div>^:{3,}[^\n]*)"
    r"|(?P<heading>^#{1,6}[ \t]|^(?=\w[^\n$]*\n(?:={3,}|-{3,})[ \t]*$))"
    r"|(?P<rule>^(?:={3,}|-{3,})[ \t]*$)"
    r"|(?P<item>^[ \t]*(?:[-*+•]|\d+[.)])[ \t])"
    r"|(?P<mark>[*$%#`{}]+|(?<!\w)_+|_+(?!\w)|^[ \t]*>[ >]*|\\(?:newcommand|def|input|include|if\w*|let)\b)",
    re.DOTALL | re.MULTILINE,
)
_KRAMDOWN = re.compile(r"\w \$\$\\?\w+\$\$[ ,.]")  # a lone name in `$$`, within a line
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)


def markdown_tokens(source: str, file: str) -> Iterator[Token]:
    source = _unescaped(_without_code(_FRONT_MATTER.sub(_only_macros, source)))
    if _KRAMDOWN.search(source):
        source = re.sub(r"(?m)^.*$", _with_inline_dollars, source)
    starts = [0, *(match.end() for match in re.finditer("\n", source))]

    def place(offset: int) -> tuple[str, int, int]:
        line = bisect_right(starts, offset)
        return file, line, offset - starts[line - 1] + 1

    done, heading_end, divs = 0, -1, list[str]()
    for match in (*_PIECE.finditer(source), None):
        start = match.start() if match else len(source)
        if done <= heading_end <= start:
            yield from tokenise(source[done:heading_end], *place(done))
            yield Token("}", *place(heading_end))
            done, heading_end = heading_end, -1
        yield from tokenise(source[done:start], *place(done))
        if match:
            is_quoted = source[starts[place(start)[1] - 1] :][:8].lstrip(" ").startswith(">")
            yield from _piece(match, Token("", *place(start)), is_quoted)
            if match["div"]:
                yield Token(_div(match[0], divs), *place(start))
            done = match.end()
            if match["heading"] is not None:
                heading_end = (source + "\n").index("\n", done)


def _piece(match: re.Match[str], at: Token, is_quoted: bool) -> Iterator[Token]:
    text = match[0]
    if match["comment"] is not None:
        for directive in re.findall(r"^\s*derivations\s*:(.*)", match["comment"], re.MULTILINE):
            yield at.respelt(DIRECTIVE + directive.strip())
    elif match["display"] or match["inline"] or match["quoted"]:
        if is_quoted:
            text = re.sub(r"(?m)(?<=\n)[ \t]*>", lambda quote: _blank(quote[0]), text)
        yield from tokenise(text.replace("`", " ").replace(r"\_", " _").replace(r"\*", " *"), *at[1:])
    elif match["macro"]:
        yield from tokenise(re.sub(r"^[ \t-]*", lambda indent: _blank(indent[0]), text), *at[1:])
    elif match["unclosed"]:
        yield at.respelt(FAULT + "this `$$` is not closed before the paragraph ends")
    elif match["rule"]:
        yield at.respelt(PARAGRAPH)
    elif match["heading"] is not None:
        yield from map(at.respelt, (r"\section" if len(text) < 4 else r"\subsection", "{"))
    elif match["item"]:
        yield at.respelt(r"\item")


def _div(fence: str, opened: list[str]) -> str:
    """`::: {.lemma}` or `::: {#lem-x}` as the start of an environment, and `:::` as its end."""
    name = re.search(r"\.([a-z]+)", fence) or re.search(r"(?:prf:)?([a-zA-Z]+)", fence)
    if name:
        opened.append(name[1])
        return rf"\begin{{{name[1]}}}"
    return rf"\end{{{opened.pop() if opened else 'div'}}}"


def _with_inline_dollars(line: re.Match[str]) -> str:
    """For kramdown, `$$…$$` is a display only on a line of its own."""
    if not re.search("[a-zA-Z]", re.sub(r"\$\$.*?\$\$|\{#.*\}", "", line[0])):
        return line[0]
    return re.sub(r"\$\$(.+?)\$\$", r"\\(\1\\)", line[0])


def _only_macros(front_matter: re.Match[str]) -> str:
    return "\n".join(line.lstrip() if re.match(_MACRO, line) else "" for line in front_matter[0].split("\n"))


def _unescaped(source: str) -> str:
    r"""Some sites eat a backslash, so their authors type `\\(`, `\\{` and `\\\\`. Columns are kept."""
    if not re.search(r"\\\\\(.*\\\\\)|\\\\\{.*\\\\\}|\\\\\\\\|\\\\\]", source):
        return source
    return re.sub(
        r"\\\\\\\\|\\\\(?!\[-?[\d.]+[a-z]{2}\])[][(){},;!|]", lambda m: m[0][len(m[0]) // 2 :].rjust(len(m[0])), source
    )


def _without_code(source: str) -> str:
    """Code blocks blanked, and a ```math fence as a display. What is indented under `!!! note` is no code."""
    lines = source.split("\n")
    for block in MarkdownIt("commonmark").disable(["inline", "html_block"]).parse(source):
        if block.type not in ("fence", "code_block") or not block.map:
            continue
        first, end = block.map
        if block.info.strip() in ("math", "{math}"):
            lines[first] = lines[end - 1] = "$$"
            lines[first:end] = [re.sub(r"^\s*:(?:label|name): *(\S+)", r"\\label{\1}", x) for x in lines[first:end]]
        elif block.info.startswith("{prf:"):
            lines[first], lines[end - 1] = ":::" + block.info, ":::"
        elif block.type == "code_block" and _is_admonition(lines[:first]):
            continue
        elif block.type == "fence" or "".join(lines[:first]).count("$$") % 2 == 0:  # not inside a display
            lines[first:end] = [""] * (end - first)
    return "\n".join(lines)


def _is_admonition(before: list[str]) -> bool:
    return next((line for line in reversed(before) if line[:1].strip()), "").startswith(("!!! ", "??? ", "???+ "))


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)
