"""Markdown's running text: formulas, headings, lists, references, and marks that mean nothing to us."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping

from derivations.readers.markdown.blocks import BLOCK, STATEMENTS
from derivations.readers.markdown.settings import DEFINITION, macros_in
from derivations.readers.tex.tokens import DIRECTIVE, FAULT, PARAGRAPH, SPACE, Token, Tokens, tokenise

_IN_PARAGRAPH = r"(?:(?!\n[ \t]*\n).)"
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+\}"
_PIECE = re.compile(
    r"(?P<escaped>\\[$`%])"
    rf"|(?P<block>{BLOCK}(?:\n[ \t>]*(?={BLOCK}))?)"
    r"|<!--(?P<comment>.*?)-->"
    r"|(?P<script><(?P<tag>script|style|pre)\b.*?</(?P=tag)>)"
    r"|\{\{< *include +(?P<include>[^>\n]+?) *>\}\}"
    r"|(?:\$(?=`[^`]+`\$)|\{math\})`(?P<quoted>[^`]+)`\$?"
    r"|\{(?P<role>eq|(?:prf:|num)?ref)\}`(?:[^`<]*<)?(?P<target>[^`>]+)>?`"
    rf"|\[?(?<!\w)@(?P<quarto>(?i:eq|sec|{'|'.join(STATEMENTS)})-[\w-]*\w)\]?"
    r"|\\@ref\((?P<bookdown>[^()\s]+)\)"
    rf"|(?P<code>(?:\{{[\w:-]+\}})?(?P<ticks>`++){_IN_PARAGRAPH}+?(?P=ticks)|\]\([^()\s]*\)|https?://[^\s\]]+|\[@[^][]*\]"
    rf"|</?[a-zA-Z]+\d?(?: \w+=[^<>]*)?/?>|\[![A-Z]+\]|~~{_IN_PARAGRAPH}+?~~|\{{\{{<.*?>\}}\}}|\{{%[^\n]*?%\}}"
    r"|\{(?:[#.:][ .#a-zA-Z][^{}\n]*|-)\}|^\([\w:-]+\)=|^%[^\n]*|&nbsp;)"
    rf"|(?P<display>\$\$(?:{_IN_PARAGRAPH}*?|\s*\\(?:begin|(?:re)?newcommand|def|Declare)(?:[^$]|\$(?!\$))*+"
    rf"|[ \t]*\n(?![ \t]*\n)[^$]*+(?<=[^\n]\n))\$\$"
    rf"|\\\[{_IN_PARAGRAPH}*?\\\]|\\begin\{{(?P<env>[a-zA-Z*]+)\}}.*?\\end\{{(?P=env)\}})"
    r"(?:[ \t]*\n?[ \t]*\{ *#(?P<label>[\w:-]+)[^{}\n]*\}|[ \t]*\((?P<myst>(?!\d+[a-z]?\))[\w:.-]+)\)(?=[ \t]*$))?"
    rf"|(?P<inline>\\\({_IN_PARAGRAPH}*?\\\)|\\\((?=\s*{DEFINITION}).*?\\\)|\$(?=\s*{DEFINITION})[^$]*\$"
    r"|\$(?!\d[^$\\^_=<>]*\s\$)(?:\\."
    rf"|(?![$\\]){_IN_PARAGRAPH})+\$(?!\d))"  # one way to read a backslash, or each would double the work
    r"|(?P<unclosed>\$\$)"
    rf"|^[ \t]*(?P<macro>{DEFINITION}(?:{_BRACES}|[^\n])*+)"  # on a line of its own, for Pandoc
    r"|(?P<heading>^#{1,6}[ \t]|^(?=\w[^\n$]*\n(?:={3,}|-{3,})[ \t]*$))"
    r"|(?P<rule>^(?:={3,}|-{3,}|\+{3})[ \t]*$)"
    r"|(?P<item>^[ \t]*(?:[-*+•]|\d+[.)])[ \t])"
    r"|(?P<mark>[*$%#`{}]+|(?<!\w)_+|_+(?!\w)|^[ \t]*>[ >]*|\\(?:newcommand|def|input|include|if\w*|let)\b)",
    re.DOTALL | re.MULTILINE,
)
_KRAMDOWN = re.compile(r"\w \$\$\\?\w+\$\$[ ,.]")  # a lone name in `$$`, within a line
_IN_LINE = re.compile(r"[a-zA-Z,] \$\$[^$\n]+\$\$")
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&", r"\_": " _", r"\*": " *", "`": " "}


def text_tokens(source: str, blocks: Mapping[int, Tokens], file: str) -> Iterator[Token]:
    source = _unescaped(source)
    if _is_kramdown(source):
        source = re.sub(r"(?m)^.*$", _with_inline_dollars, source)
    starts = [0, *(match.end() for match in re.finditer("\n", source))]

    def place(offset: int) -> Token:
        line = bisect_right(starts, offset)
        return Token("", file, line, offset - starts[line - 1] + 1)

    done, heading_end = 0, None
    for match in (*_PIECE.finditer(source), None):
        start = match.start() if match else len(source)
        if heading_end is not None and heading_end <= start:
            yield from tokenise(source[done:heading_end], *place(done)[1:])
            yield place(heading_end).respelt("}")
            done, heading_end = max(done, heading_end), None
        yield from tokenise(source[done:start], *place(done)[1:])
        if not match:
            return
        at, done = place(start), match.end()
        if match["block"]:
            yield from blocks.get(at.line, ())
        elif kind := next(filter(match.__getitem__, ("display", "inline", "quoted", "macro")), None):
            is_quoted = source[starts[at.line - 1] : start + 1].lstrip(" ").startswith(">")
            yield from _formula(match, kind, place(match.start(kind)), is_quoted)
        else:
            yield from _piece(match, at)
        if match["heading"] is not None:
            heading_end = starts[at.line] - 1 if at.line < len(starts) else len(source)


def _formula(match: re.Match[str], kind: str, at: Token, is_quoted: bool) -> list[Token]:
    text = re.sub(r"(?<=\n)[ \t]*>", lambda quote: " " * len(quote[0]), match[kind]) if is_quoted else match[kind]
    for typed, meant in _ENTITIES.items():
        text = text.replace(typed, meant.ljust(len(typed)))
    label = match["label"] or match["myst"]
    if numbered := re.search(r"\(\\?#(eq:[\w/-]+)\)", text):  # bookdown's
        label, text = numbered[1], text.replace(numbered[0], " " * len(numbered[0]))
    tokens = [t.respelt(SPACE) if t.text == PARAGRAPH else t for t in tokenise(text, *at[1:])]
    if label:
        inside = len(tokens) - (2 if text.endswith("$$") else 1)
        tokens[inside:inside] = tokens[inside].spelling(tokenise(rf"\label{{{label}}}"))
    return [at.respelt(r"\("), *tokens, at.respelt(r"\)")] if kind == "quoted" else tokens


def _piece(match: re.Match[str], at: Token) -> Iterator[Token]:
    if match["comment"] is not None:
        for directive in re.findall(r"^\s*derivations\s*:(.*)", match["comment"], re.MULTILINE):
            yield at.respelt(DIRECTIVE + directive.strip())
    elif match["script"]:
        yield from _script(match[0], at) if match["tag"] == "script" else ()
    elif match["include"]:
        yield from (at.respelt(r"\input"), *at.braced(map(at.respelt, match["include"])))
    elif label := match["target"] or match["quarto"] or match["bookdown"]:
        yield from at.spelling(tokenise(_reference(label, match)))
    elif match["unclosed"]:
        yield at.respelt(FAULT + "this `$$` is not closed before the paragraph ends")
    elif match["rule"]:
        yield at.respelt(PARAGRAPH)
    elif match["heading"] is not None:
        yield from map(at.respelt, (r"\section" if len(match[0]) < 4 else r"\subsection", "{"))
    elif match["item"]:
        yield from map(at.respelt, (r"\item", "{", "}"))  # so that a bracket after it is no label
    elif match[0].startswith("%"):  # MyST's comment
        yield from tokenise(match[0], *at[1:])


def _script(element: str, at: Token) -> Iterator[Token]:
    """MathJax's settings, or a formula as MathJax 2 has it."""
    tag, _, code = element.removesuffix("</script>").partition(">")
    if "math/tex" not in tag:
        yield from macros_in(code, at)
    else:
        opener, closer = (r"\[", r"\]") if "display" in tag else (r"\(", r"\)")
        inside = tokenise(code, at.file, at.line, at.column + len(tag) + 1)
        yield from (at.respelt(opener), *inside, at.respelt(closer))


def _reference(label: str, match: re.Match[str]) -> str:
    if match["quarto"]:
        label = label[0].lower() + label[1:]
    prefix = label.partition("-")[0]
    if match["role"] == "eq" or (match["quarto"] and prefix == "eq") or (match["bookdown"] and label.startswith("eq:")):
        return rf"\eqref{{{label}}}"
    word = STATEMENTS.get(prefix, "section").capitalize() + SPACE if match["quarto"] else ""
    return rf"{word}\ref{{{label}}}"


def _is_kramdown(source: str) -> bool:
    """Its authors write every formula in `$$`, also those within a sentence."""
    has_lone_dollars = re.search(r"(?<![$\\])\$[^$\d\s][^$\n]*\$(?!\$)|\\\(", source.replace("$$", ""))
    has_both_kinds = len(_IN_LINE.findall(source)) > 1 and re.search(r"\n\n\$\$", source)
    return bool(_KRAMDOWN.search(source) or (has_both_kinds and not has_lone_dollars))


def _with_inline_dollars(line: re.Match[str]) -> str:
    """For kramdown, `$$…$$` is a display only on a line of its own."""
    if not re.search("[a-zA-Z]", re.sub(r"\$\$.*?\$\$|\{#.*\}", "", line[0])):
        return line[0]
    return re.sub(r"\$\$(.+?)\$\$", r"\\(\1\\)", line[0])


def _unescaped(source: str) -> str:
    r"""Some sites eat a backslash, so their authors type `\\(`, `\\{` and `\\\\`. Columns are kept."""
    if not re.search(r"\\\\\(.*\\\\\)|\\\\\{.*\\\\\}|\\\\\\\\|\\\\\]", source):
        return source
    return re.sub(
        r"\\\\\\\\|\\\\(?!\[-?[\d.]+[a-z]{2}\])[][(){},;!|]", lambda m: m[0][len(m[0]) // 2 :].rjust(len(m[0])), source
    )
