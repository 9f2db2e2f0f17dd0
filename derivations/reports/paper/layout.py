"""A document's expanded tokens as sections, statements, paragraphs and displays. It never fails on odd input."""

from __future__ import annotations

import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from derivations.readers.manuscripts import read_manuscript
from derivations.readers.math.notation import commands
from derivations.readers.tex.macros import THEOREM
from derivations.readers.tex.stream import Stream
from derivations.readers.tex.tokens import (
    DIRECTIVE,
    FAULT,
    PARAGRAPH,
    SPACE,
    Token,
    Tokens,
    UnreadError,
    source_of,
    tokenise,
)
from derivations.reports.paper import prose
from derivations.reports.paper.numbering import SECTIONS, Numbering
from derivations.reports.paper.parts import (
    Block,
    Display,
    Formula,
    Heading,
    Inline,
    Label,
    Paper,
    Paragraph,
    Reference,
    Row,
    Statement,
    Words,
    words_in,
)
from derivations.reports.paper.rows import lines_of

_DISPLAYS = re.compile(
    r"(equation|align|alignat|flalign|gather|multline|eqnarray|IEEEeqnarray|displaymath|dmath|empheq)\*?"
)
_STATEMENTS = "theorem lemma proposition corollary claim conjecture definition assumption remark example exercise"
_HEADINGS = {name: name.capitalize() for name in (*_STATEMENTS.split(), "problem", "proof", "solution", "abstract")}
_HEADINGS |= {"thm": "Theorem", "lem": "Lemma", "prop": "Proposition", "cor": "Corollary", "defn": "Definition"}
_LISTS = re.compile(r"(compact|inpara)?(enum|item)\w*|description|questions|parts")
_REFERENCES = commands("ref eqref cref Cref autoref")
_COMMENT = re.compile(r"(?<!\\)%.*")
_DEEPEST = 20  # statements within statements, and headings within headings
_LONGEST_TITLE = 2_000  # characters of source


def lay_out(path: Path) -> Paper:
    """Raises `InputError` if there is no document to read."""
    tokens, sources = read_manuscript(path)
    source = _COMMENT.sub("", "\n".join(sources.values()))
    numbering = Numbering(source, has_chapters=any(token.text == r"\chapter" for token in tokens))
    layout = _Layout(numbering, is_latex=next(iter(sources), "").lower().endswith(".tex"))
    if (start := re.search(r"\\title\s*[{[]", source)) is not None:  # The expansion has dropped the preamble.
        with suppress(UnreadError):
            stream = Stream(tokenise(source[start.end() - 1 : start.end() + _LONGEST_TITLE]))
            stream.optional()
            layout.paper.title = layout.inlines(stream.argument())
    layout.read(tokens)
    layout.end_paragraph()
    return layout.paper


class _Layout:
    def __init__(self, numbering: Numbering, is_latex: bool) -> None:
        self.paper, self.numbering, self.is_latex = Paper(), numbering, is_latex
        self.stream, self.anchors, self.nesting = Stream(), count(1), 0
        self.headings = dict(_HEADINGS)
        self.open: list[tuple[str, Statement]] = []  # each with the name of its environment
        self.lists: list[int | None] = []  # the count of each that is numbered
        self.parts: list[Inline] = []
        self.letters: list[str] = []
        self.styles, self.bullet, self.section = [""], "", ""
        self.target = Label("", "", "")  # of a `\label` here
        self.last: Statement | None = None  # that a proof would be of

    @property
    def blocks(self) -> list[Block]:
        return self.open[-1][1].blocks if self.open else self.paper.blocks

    def read(self, tokens: Tokens) -> None:
        outer, self.stream = self.stream, Stream(tokens)
        self.nesting += 1
        while self.stream and self.nesting <= _DEEPEST:
            with suppress(UnreadError):
                self.take(self.stream.pop())
        self.stream, self.nesting = outer, self.nesting - 1

    def inlines(self, tokens: Tokens) -> list[Inline]:
        """Of a heading or a title."""
        self.end_words()
        outer, self.parts, styles, self.styles = self.parts, [], self.styles, [""]
        self.read([token.respelt(SPACE) if token.text == PARAGRAPH else token for token in tokens])
        self.end_words()
        parts, self.parts, self.styles = self.parts, outer, styles
        return parts

    def take(self, token: Token) -> None:
        text, stream = token.text, self.stream
        if text == "{":
            self.styles.append(self.styles[-1])
        elif text == "}":
            self.end_words()
            self.styles = self.styles[:-1] or [""]
        elif text == "$" and stream.ahead(1) and stream.ahead(1)[0].text == "$":
            stream.pop()
            self.display("", token, self.until("$", is_display=True))
            stream.take("$")
        elif text in ("$", r"\(", r"\ensuremath"):
            inside = stream.argument() if text == r"\ensuremath" else self.until("$" if text == "$" else r"\)")
            self.add(Formula(inside))
        elif text == r"\[":
            self.display("", token, self.until(r"\]", is_display=True))
        elif len(text) == 1:
            self.letters.append(text)
        elif text.startswith(THEOREM):
            name, _, heading = text.removeprefix(THEOREM).partition(" ")
            self.headings[name] = heading[:1].upper() + heading[1:] if heading.isprintable() else name
        elif text.startswith(DIRECTIVE):
            stream.until(DIRECTIVE.strip(), token)
        elif text.startswith(FAULT):
            self.display("", token, [token])
        elif environment := re.fullmatch(r"\\(begin|end)\{(.*)\}", text):
            self.begin(environment[2], token) if environment[1] == "begin" else self.end(environment[2])
        elif text[0] == "\\":
            self.command(token)

    def until(self, end: str, is_display: bool = False) -> list[Token]:
        """A formula that is never closed ends with its paragraph."""
        waiting, depth, blank = self.stream.waiting, 0, None
        for length, token in enumerate(reversed(waiting)):
            if token.text == end and (depth <= 0 or end != "$"):
                return self.stream.taken(length, 1)
            depth += (token.text == "{") - (token.text == "}")
            blank = length if blank is None and token.text == PARAGRAPH else blank
            if blank is not None and (not is_display or depth or token.text == r"\[" or token.text[1:] in SECTIONS):
                break
        return self.stream.taken(len(waiting) if blank is None else blank)

    def command(self, token: Token) -> None:
        text, stream = token.text, self.stream
        if text == PARAGRAPH:
            self.end_paragraph()
        elif text[1:] in SECTIONS:
            self.heading(text[1:])
        elif text == r"\label":
            self.paper.labels[source_of(stream.argument())] = self.target
        elif text in _REFERENCES:
            stream.take("*")
            for position, label in enumerate(source_of(stream.argument()).split(",")):
                self.letters.append(", " * bool(position))
                self.add(Reference(label.strip(), text))
        elif text in (r"\item", r"\question"):
            self.item()
        elif text in prose.FONTS or text in prose.SWITCHES:
            self.font(text)
        elif text == r"\title":
            stream.optional()
            self.paper.title = self.inlines(stream.argument())
        elif text == r"\appendix":
            self.numbering.start_appendix()
        elif text in prose.ACCENTS:
            self.letters.append(prose.printed(f"{text}{{{source_of(stream.argument())}}}"))
        elif prose.CITES.fullmatch(text) or text == r"\includegraphics":
            keys = self.arguments(1)
            self.letters.append("[a figure]" if text == r"\includegraphics" else f"[{keys}]")
        elif text in prose.SILENT:
            self.arguments(prose.SILENT[text])
        elif text in (r"\\", r"\newline", r"\quad", r"\qquad", r"\hfill", r"\and"):
            self.letters.append(SPACE)
            stream.optional() if text == r"\\" else None
        elif text in (r"\vskip", r"\hskip", r"\kern") and (
            size := re.match(r"=? ?-?[\d.]+ ?[a-z]{2}", "".join(t.text[:1] for t in stream.ahead(12)))
        ):
            stream.taken(len(size[0]))
        else:
            self.letters.append(prose.printed(text))

    def arguments(self, number: int) -> str:
        """Takes them, after any options, and gives the last."""
        self.stream.take("*")
        while self.stream.optional() is not None:
            pass
        return [source_of(self.stream.argument()) for _ in range(number)][-1]

    def font(self, command: str) -> None:
        self.end_words()
        if command in prose.SWITCHES:
            self.styles[-1] = prose.SWITCHES[command]
            return
        is_aside = prose.FONTS[command] == "small"
        self.stream.optional() if is_aside else None
        if self.stream.take("{"):
            self.styles.append(prose.FONTS[command])
            self.letters.append(SPACE * is_aside)

    def item(self) -> None:
        own = self.stream.optional()
        self.end_paragraph()
        if self.lists and self.lists[-1] is not None:
            self.lists[-1] += 1
            self.target = self.target._replace(kind="Item", number=str(self.lists[-1]))
        self.bullet = SPACE if own else f"{self.lists[-1]}." if self.lists and self.lists[-1] else "•"
        self.parts += [*self.inlines(own), Words(SPACE)] if own else []

    def heading(self, name: str) -> None:
        is_numbered = not self.stream.take("*") and self.is_latex
        self.stream.optional()
        title = self.stream.argument()
        self.end_paragraph()
        if name in SECTIONS[:3]:
            self.open.clear()
        number, anchor = self.numbering.next(name) if is_numbered else "", self.anchor()
        if number:
            is_appendix = self.numbering.is_appendix
            kind = "Appendix" if is_appendix else "Chapter" if name == "chapter" else "Section"
            self.target, self.section = Label(kind, number, anchor), f"{kind} {number}"
        heading = Heading(SECTIONS.index(name), number, self.inlines(title), anchor)
        if not number and name in SECTIONS[:3]:
            self.section = f"“{words_in(heading.parts)}”"
        self.blocks.append(heading)

    def begin(self, name: str, token: Token) -> None:
        stream = self.stream
        if _DISPLAYS.fullmatch(name):
            self.display(name, token, self.until(rf"\end{{{name}}}", is_display=True))
        elif name in prose.OMITTED:
            stream.until(rf"\end{{{name}}}", token)
            self.add(Words(f" [{prose.OMITTED[name]}] ", "small"))
        elif name == "subequations":
            self.target = Label("", self.numbering.start_subequations(), self.target.anchor)
        elif name == "restatable":
            title, kind = stream.optional(), source_of(stream.argument())
            stream.argument()
            self.statement(name, kind, title, token)
        elif name in self.headings or name.rstrip("*").lower() in self.headings or "proof" in name.lower():
            self.statement(name, name, stream.optional(), token)
        else:
            if _LISTS.fullmatch(name):
                self.end_paragraph()
                self.lists.append(0 if "enum" in name or name in ("questions", "parts") else None)
            stream.optional()
            stream.argument() if name in prose.WITH_ARGUMENT else None

    def end(self, name: str) -> None:
        if name == "subequations":
            self.numbering.parts = None
        elif _LISTS.fullmatch(name) or name in ("center", "figure", "table", "quote", "frame", "algorithm"):
            self.end_paragraph()
            del self.lists[len(self.lists) - bool(_LISTS.fullmatch(name)) :]
        elif name in dict(self.open):
            self.end_paragraph()
            while self.open.pop()[0] != name:
                pass

    def statement(self, environment: str, kind: str, title: Tokens | None, start: Token) -> None:
        self.end_paragraph()
        heading = self.headings.get(kind) or self.headings.get(kind.rstrip("*").lower()) or "Proof"
        made = Statement(heading, "", self.inlines(title or ()), start, self.anchor())
        if made.is_proof:
            named = (self.paper.labels.get(part.label) for part in made.title if isinstance(part, Reference))
            anchors = [label.anchor for label in named if label]
            made.proves = next(
                (s for s in self.paper.statements if s.anchor in anchors), None if made.title else self.last
            )
            self.last = None
        elif heading != "Abstract":
            made.number = self.numbering.next(kind)
            self.target = Label(heading, made.number, made.anchor)
            self.last = self.last if heading in ("Remark", "Definition") else made
        self.blocks.append(made)
        self.paper.statements.append(made)
        self.open += [(environment, made)] * (len(self.open) < _DEEPEST)

    def display(self, environment: str, start: Token, tokens: Tokens) -> None:
        self.end_paragraph()
        lines, columns = lines_of(environment, tokens)
        cuts = [position for position, line in enumerate(lines) if line.prose and position]
        for first, end in zip([0, *cuts], [*cuts, len(lines)], strict=True):
            own, anchor, rows = lines[first:end], self.anchor(), []
            self.read(own[0].prose if own else ())
            self.end_paragraph()
            for line in own:
                is_counted = line.tag is None if self.is_latex else line.labels and not line.tag
                number = self.numbering.next("equation") if is_counted else line.tag or ""
                self.paper.labels |= dict.fromkeys(line.labels, Label("", number, anchor))
                rows.append(Row(list(line.cells), number))
            placed = [token for row in rows for cell in row.cells for token in cell] + [start] * (not first)
            spots = frozenset((token.file, token.line, token.column) for token in placed)
            made = Display(rows, columns, anchor, spots, self.section, self.open[-1][1] if self.open else None)
            self.blocks.append(made)
            self.paper.displays |= dict.fromkeys(spots, made)

    def anchor(self) -> str:
        return f"at-{next(self.anchors)}"

    def add(self, part: Inline) -> None:
        self.end_words()
        self.parts.append(part)

    def end_words(self) -> None:
        if text := "".join(self.letters):
            self.parts.append(Words(prose.with_ligatures(text) if self.is_latex else text, self.styles[-1]))
        self.letters = []

    def end_paragraph(self) -> None:
        self.end_words()
        if any(not isinstance(part, Words) or part.text.strip() for part in self.parts):
            self.blocks.append(Paragraph(self.parts, self.bullet, len(self.lists) or bool(self.bullet)))
            self.bullet = ""
        self.parts = []
