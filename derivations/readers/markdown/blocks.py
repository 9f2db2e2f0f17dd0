"""What Markdown sets apart by fences or indentation: code, mathematics, and the theorems of Quarto, MyST and bookdown.

Each leaves the text, with every line and column in its place. `BLOCK` stands where its tokens belong.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from markdown_it import MarkdownIt

from derivations.readers.markdown.settings import macros_in
from derivations.readers.tex.tokens import FAULT, PARAGRAPH, Token, tokenise

BLOCK = "\ue000"  # of private use; a line with it is not blank, and so ends no paragraph
STATEMENTS = {  # by the prefix of a label
    "thm": "theorem",
    "lem": "lemma",
    "cor": "corollary",
    "prp": "proposition",
    "cnj": "conjecture",
    "def": "definition",
    "exm": "example",
    "exr": "exercise",
    "sol": "solution",
    "rem": "remark",
}
_PREFIXES = {name: prefix for prefix, name in STATEMENTS.items()}
_TITLED = {*STATEMENTS.values(), "proof", "assumption", "axiom", "observation", "property", "criterion", "claim"}
_PROSE = _TITLED | {"algorithm", "admonition", "note", "tip", "hint", "important", "warning", "attention", "caution"}
_PROSE |= {"seealso", "dropdown", "toggle", "margin", "sidebar", "topic", "card", "tab", "div", "block", "only"}
_FENCE = re.compile(r"(?P<indent>[ \t>]*(?:[-*+] +|\d+[.)] +)?)(?P<fence>`{3,}(?!.*```)|~{3,}|:{3,})(?P<info>.*)")
_OPTION = re.compile(r"[ \t>]*:?([\w-]+):(?:[ \t]+(.*))?")


class _Container(NamedTuple):
    fence: str
    name: str


def without_blocks(source: str, file: str) -> tuple[str, dict[int, list[Token]]]:
    """The text, and the tokens of each `BLOCK` in it, by line."""
    reader = _Blocks(source.replace(BLOCK, " ").split("\n"), file)
    row = 0
    while row < len(reader.lines):
        fence = _FENCE.fullmatch(reader.lines[row])
        row = reader.fenced(row, fence) if fence else row + 1
    return _without_indented_code(reader.lines), reader.blocks


class _Blocks:
    def __init__(self, lines: list[str], file: str) -> None:
        self.lines, self.file = lines, file
        self.blocks: dict[int, list[Token]] = {}
        self.open: list[_Container] = []

    def fenced(self, row: int, opening: re.Match[str]) -> int:
        """Take what begins at this row, and say at which row reading goes on."""
        fence, info = opening["fence"], opening["info"].strip(" \t:")
        at = Token("", self.file, row + 1, opening.start("fence") + 1)
        name = re.sub(r"^\{?(prf:)?([=\w]*).*", r"\2", info).lower()
        if not info and (fence[0] == ":" or (self.open and fence.startswith(self.open[-1].fence))):
            closed = self.open.pop().name if self.open else ""
            return self.replace(row, row + 1, at, self.latex(rf"\end{{{closed}}}" if closed else "", at))
        is_code = name in ("code", "literalinclude", "mermaid") or (fence[0] != ":" and name not in _PROSE)
        if name == "math" or name == "include" or is_code or (fence[0] != ":" and info[0] != "{"):
            return self.literal(row, fence, name, info, at)
        return self.container(row, fence, info, at)

    def container(self, row: int, fence: str, info: str, at: Token) -> int:
        options, end = self.options(row + 1) if re.match(r"\{[\w:-]+\}", info) else ({}, row + 1)
        name, label, title = _kind(info)
        label, title = options.get("label") or options.get("name") or label, title.strip()
        heading = next((k for k in range(end, len(self.lines)) if self.lines[k].strip()), row)
        if name in _TITLED and (titled := re.fullmatch(r"\s*#+ +(.*)", self.lines[heading])):
            title, end = titled[1], heading + 1
        gate = re.search(r"-(start|end)\}", info)  # sphinx-exercise's, around code cells
        self.open.append(_Container(fence, "" if gate else name))
        if gate and gate[1] == "end":
            return self.replace(row, end, at, self.latex(rf"\end{{{name}}}", at))
        title = re.sub(r"@([\w-]+)|\{[\w:]*ref\}`([^`]+)`", lambda m: rf"\ref{{{m[1] or m[2]}}}", title)
        code = rf"\begin{{{name}}}" + f"[{{{title}}}]" * bool(title and name in _TITLED)
        return self.replace(row, end, at, self.latex(code + rf"\label{{{label}}}" * bool(label), at))

    def literal(self, row: int, fence: str, name: str, info: str, at: Token) -> int:
        rows = range(row + 1, len(self.lines))
        closes = re.compile(rf"[ \t>]*{fence}+[ \t]*").fullmatch
        last = next((k for k in rows if closes(self.lines[k])), None)
        if last is None:
            if name != "math" and not any("$" in self.lines[k] for k in rows):
                return self.replace(row, len(self.lines), at, [at.respelt(PARAGRAPH)])
            return self.replace(row, row + 1, at, [at.respelt(f"{FAULT}this fence is never closed")])
        if name == "math":
            tokens = self.display(row, last, info, at)
        elif name in ("=latex", "=tex"):
            tokens = list(tokenise("\n".join(self.lines[row + 1 : last]), self.file, row + 2))
        elif name == "=html" or info.startswith("{raw}"):
            tokens = list(macros_in("\n".join(self.lines[row + 1 : last]), at))
        elif child := re.match(r"""\{include\} *(\S+)|\{r\b.*\bchild *= *["']([^"']+)""", info):
            tokens = [at.respelt(r"\input"), *at.braced(map(at.respelt, child[1] or child[2]))]
        else:
            tokens = [at.respelt(PARAGRAPH)]
        return self.replace(row, last + 1, at, tokens)

    def display(self, row: int, last: int, info: str, at: Token) -> list[Token]:
        """A blank line separates two formulas, unless an environment holds them."""
        options, first = self.options(row + 1)
        quotes = re.compile(rf"^(?:[ \t]*>){{,{self.lines[row][: at.column].count('>')}}}")
        body = [quotes.sub(lambda found: " " * len(found[0]), line) for line in self.lines[first:last]]
        start = self.lines[row].index("math") + len("math") + ("{" in info)
        tokens = [*tokenise(self.lines[row][start:], self.file, row + 1, start + 1)]
        tokens += tokenise("\n".join(body).replace("$$", "  ").rstrip(), self.file, first + 1)
        is_held = any(token.text.startswith(r"\begin") for token in tokens)
        while tokens and not tokens[0].text.removeprefix(PARAGRAPH).strip():
            del tokens[0]
        rows = [t.respelt(" " if is_held else r"\\") if t.text == PARAGRAPH else t for t in tokens]
        label = options.get("label") or options.get("name")
        return [*self.latex("$$" + rf"\label{{{label}}}" * bool(label), at), *rows, *self.latex(" $$", at)]

    def options(self, row: int) -> tuple[dict[str, str], int]:
        """Those of a MyST directive, as `:label: x` or between two `---`, and the row after them."""
        options, lines = dict[str, str](), self.lines
        is_yaml = row < len(lines) and lines[row].strip() == "---"
        for end in range(row + is_yaml, len(lines)):
            option = _OPTION.fullmatch(lines[end])
            if not option or not (is_yaml or lines[end].lstrip(" \t>").startswith(":")):
                return options, end + is_yaml
            options[option[1]] = (option[2] or "").strip()
        return options, len(lines)

    def latex(self, code: str, at: Token) -> list[Token]:
        return at.spelling(tokenise(code.replace("%", "")))

    def replace(self, row: int, end: int, at: Token, tokens: list[Token]) -> int:
        indent = self.lines[row][: at.column - 1]
        self.lines[row:end] = [indent + BLOCK, *[re.sub(r"[^\t>]", " ", indent) + BLOCK] * (end - row - 1)]
        self.blocks[row + 1] = tokens
        return end


def _kind(info: str) -> tuple[str, str, str]:
    """The name, label and title in `{prf:lemma} Title`, `{#lem-a name="Title"}` or `{.lemma #a}`."""
    if directive := re.fullmatch(r"\{(?:prf:)?(\w+)[\w-]*\}(.*)", info):
        return directive[1], "", "" if directive[1] == "solution" else directive[2]
    label = (
        found[1]
        if (found := re.search(r"""(?:[{\s]#|\blabel *= *["']|^\{\w+,? +(?=[\w-]+[,}]))([\w:-]+)""", info))
        else ""
    )
    title = found[2] if (found := re.search(r"""\b(?:name|title) *= *(["'])(.*?)\1""", info)) else ""
    if name := STATEMENTS.get(label.partition("-")[0]):
        return name, label, title
    words = re.findall(r"(?:^\{?|[{\s]\.)([a-zA-Z]+)", info.lower())
    name = next((word for word in words if word in _TITLED), words[0] if words else "div")
    return name, f"{_PREFIXES[name]}:{label}" if label and name in _PREFIXES else label, title


def _without_indented_code(lines: list[str]) -> str:
    """What is indented under `!!! note`, or inside a display, is no code."""
    dollars, read, owner = 0, 0, ""
    for block in MarkdownIt("commonmark").disable(["inline", "html_block", "fence"]).parse("\n".join(lines)):
        if block.type == "code_block" and block.map:
            first, end = block.map
            for line in lines[read:first]:
                dollars += line.count("$$") + line.count(r"\begin{") + line.count(r"\end{")
                owner = line if line[:1].strip() else owner
            read = first
            if dollars % 2 == 0 and not owner.startswith(("!!! ", "??? ", "???+ ", "=== ", "<")):
                lines[first:end] = [BLOCK * (BLOCK in line) for line in lines[first:end]]
    return "\n".join(lines)
