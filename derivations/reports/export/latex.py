"""An audit in LaTeX: a whole document, or theorems and proofs to `\\input`. Widths are in ems of 10 points."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from derivations.audit.results import Result, Verdict
from derivations.kernel.claims import Claim
from derivations.kernel.counterexamples import is_opaque
from derivations.kernel.terms import INTEGER, TRUE
from derivations.reports.digests import terms_of
from derivations.reports.export.blocks import (
    Block,
    Display,
    Erratum,
    Inline,
    Line,
    Paragraph,
    Reference,
    Strong,
    set_lines,
)
from derivations.reports.export.catalogue import (
    COLOURS,
    Catalogue,
    key_of,
    name_of,
    number_of,
    paper_number,
    source_name,
)
from derivations.reports.export.errata import errata
from derivations.reports.export.outline import Outline, glossary, reads_back
from derivations.reports.report import Report
from derivations.reports.typesetting import text
from derivations.reports.typesetting.boxes import Box, lines
from derivations.reports.typesetting.metrics import measure
from derivations.reports.typesetting.text import escape

PAGE_WIDTH, ARTICLE_WIDTH = 470, 345  # points: our own text, and that of the `article` class
_SMALL = 0.86  # how wide `\footnotesize` is
_TALLEST_COLUMN = 50  # ems; an erratum that is taller is not set side by side, since it could not break over pages
_NARROWEST_COLUMN = 7.5
_LONGEST_UNBROKEN = 8  # lines
_ENVIRONMENTS = {"citation": "fact", "algorithm": "pseudocode"}  # LaTeX or its packages have taken these names

_PREAMBLE = rf"""\documentclass{{article}}
\usepackage[a4paper,textwidth={PAGE_WIDTH}pt,vmargin=2.5cm]{{geometry}}
\IfFileExists{{lmodern.sty}}{{\usepackage[T1]{{fontenc}}\usepackage{{lmodern}}}}{{}}
\usepackage{{amsmath,amssymb,amsthm,array,booktabs,graphicx,longtable,xcolor}}
\usepackage[hidelinks,bookmarks=false]{{hyperref}}
\newcommand{{\verdict}}[1]{{\textcolor{{#1}}{{\textup{{\textbf{{#1}}}}}}}}"""
_SETTINGS = r"\allowdisplaybreaks \setlength{\emergencystretch}{\linewidth}"
_COLUMNS = "".join(rf">{{\raggedright\arraybackslash}}p{{{share}\linewidth}}" for share in (0.21, 0.1, 0.41, 0.2))


def preamble() -> list[str]:
    colours = (rf"\definecolor{{{verdict}}}{{HTML}}{{{colour}}}" for verdict, colour in COLOURS.items())
    return [_PREAMBLE, *colours, _SETTINGS, r"\raggedright \setlength{\parskip}{3pt}"]


def document(report: Report, title: str | None = None) -> str:
    writer = Writer(Catalogue(report), PAGE_WIDTH / 10)
    catalogue = writer.catalogue
    found = [
        *preamble(),
        *writer.environments(),
        r"\begin{document}",
        rf"\section*{{{escape(title or catalogue.title)}}}",
        *(writer.inlines(parts) + "\n" for parts in catalogue.summary()),
        *writer.tables(),
    ]
    for source, results in catalogue.sources.items():
        found += [f"\n\\section*{{{escape(source_name(source))}}}", *map(writer.result, results)]
    if words := list(glossary(catalogue)):
        found += [r"\section*{Notation}", *writer.blocks(words, writer.width)]
    return "\n".join([*found, r"\end{document}", ""])


def fragment(report: Report, width: float | None = None) -> str:
    writer = Writer(Catalogue(report), (width or ARTICLE_WIDTH) / 10)
    body = "\n".join(map(writer.result, writer.catalogue.results.values()))
    packages = "amsmath,amssymb,amsthm" + ",graphicx" * (r"\resizebox" in body)
    head = [
        rf"% Needs \usepackage{{{packages}}}. Its lines are broken for {width or ARTICLE_WIDTH:g}pt, in 10pt type.",
        r"\providecommand{\verdict}[1]{\textup{\textbf{#1}}}",
        *(rf"\ifcsname {line.split('{')[1][:-1]}\endcsname\else{line}\fi" for line in writer.environments()),
    ]
    return "\n".join([*head, r"\begingroup " + _SETTINGS, body, r"\endgroup", ""])


def _environment(result: Result) -> str:
    return _ENVIRONMENTS.get(result.kind, result.kind if re.fullmatch("[a-z]+", result.kind) else "claim")


def _heading(result: Result) -> str:
    return "Algorithm" if result.kind == "algorithm" else _environment(result).capitalize()


class Writer:
    def __init__(self, catalogue: Catalogue, width: float) -> None:
        self.catalogue, self.width = catalogue, width

    def environments(self) -> list[str]:
        headings = {_environment(result): _heading(result) for result in self.catalogue.results.values()}
        return [rf"\newtheorem{{{name}}}{{{heading}}}" for name, heading in headings.items()]

    def tables(self) -> Iterator[str]:
        yield from (self.inlines([verdict, f": {meaning}."]) + r"\\" for verdict, meaning in self.catalogue.legend())
        yield r"Formulas are shown as they were checked. Logarithms are natural." + "\n"
        for source in self.catalogue.sources:
            if len(self.catalogue.sources) > 1:
                yield rf"\subsection*{{{escape(source_name(source))}}}"
            for table in self.catalogue.tables(source):
                yield rf"{{\small\begin{{longtable}}{{@{{}}{_COLUMNS}@{{}}}}"
                yield rf"\toprule {' & '.join(table.headings)} \\ \midrule \endhead \bottomrule \endfoot"
                yield from (" & ".join(map(self.inlines, row)) + r" \\" for row in table.rows)
                yield r"\end{longtable}}"

    def result(self, result: Result) -> str:
        outline, name = Outline(result, self.catalogue, self.width), _environment(result)
        verdict = [result.verdict] if result.verdict not in (Verdict.PROVED, Verdict.DEFINITION) else []
        title = self.inlines([result.title, "; " * bool(result.title and verdict), *verdict])
        found = [
            rf"\begin{{{name}}}"
            + f"[{{{title}}}]" * bool(title)
            + rf"\label{{{self.catalogue.labels[key_of(result)]}}}",
            *_declarations(outline),
            *(self.blocks(outline.statement(), self.width) or [r"\leavevmode"]),
            rf"\end{{{name}}}",
        ]
        if self.catalogue.keeps_numbers:
            counters = "".join(
                rf"\def\the{counter}{{{escape(number_of(result))}}}" for counter in {name: 0, "theorem": 0}
            )
            found = ["{" + counters, *found[:-1], found[-1] + "}"]
        found += self.blocks([*outline.standing(), *errata(outline, of_steps=False)], self.width)
        if proof := self.blocks(outline.proof(), self.width):
            heading = outline.proof_heading
            opening = "" if heading == "Proof" else rf"[{heading}]\renewcommand{{\qedsymbol}}{{}}"
            found += [r"\begin{proof}" + opening + r"\leavevmode" * proof[0].startswith(("%", r"\begin"))]
            found += [*proof, r"\end{proof}"]
        return "\n".join(["", *found, *self.blocks(errata(outline, of_steps=True), self.width)])

    def blocks(self, blocks: Iterable[Block], width: float) -> list[str]:
        found: list[str] = []
        for block in blocks:
            if isinstance(block, Display):
                found += self.display(block, width)
            elif isinstance(block, Erratum):
                found += self.erratum(block)
            elif block.is_aside:
                found.append(rf"{{\par\noindent\small\raggedright {self.inlines(block.parts, width)}\par}}")
            else:
                found.append(self.inlines(block.parts, width))
        return found

    def inlines(self, parts: Iterable[Inline], width: float | None = None) -> str:
        return "".join(self.inline(part, width or self.width) for part in parts)

    def inline(self, part: Inline, width: float) -> str:
        match part:
            case Verdict():
                return rf"\verdict{{{part}}}"
            case Box():
                return " ".join(_fitted(line, width, "$") for line in lines(part, width - 1))
            case Strong():
                return rf"\textbf{{{escape(part.text)}}}"
            case Reference(key):
                return self.prefix(self.catalogue.results[key]) + rf"\ref{{{self.catalogue.labels[key]}}}"
        return escape(part)

    def prefix(self, result: Result) -> str:
        return "" if self.catalogue.keeps_numbers and not paper_number(result) else _heading(result) + "~"

    def display(self, display: Display, width: float) -> list[str]:
        """Reasons stand in a column if that breaks no further line, and else each beneath its step."""
        rows = display.rows
        room = width - 1 - max((text.width(row.tag) + 2 for row in rows if row.tag), default=0)
        column = max(self.text_width(row.reason) for row in rows)
        beneath, beside = (
            set_lines(rows, room, room / 2 if column else None),
            set_lines(rows, max(room - column - 2, room / 2)),
        )
        is_beside = column + 2 <= room / 2 and len(beside) <= len(beneath) + (len(rows) > 1)
        chosen, room = (beside, room - column - 2) if is_beside and column else (beneath, room)
        left = max(measure(line.left).width for line in chosen)
        body, unbroken = "", 0
        for line in chosen:  # A page may break between steps, and inside only a long one.
            for row in self.rows(line, room - left, is_beside):
                body += ("" if not body else " \\\\*\n" if 0 < unbroken < _LONGEST_UNBROKEN else " \\\\\n") + f"  {row}"
                unbroken += 1
            unbroken *= not line.ends
        skip = [] if display.is_step else ["% derivations: skip"]
        return [*skip, r"\begin{align*}", body, r"\end{align*}"]

    def rows(self, line: Line, room: float, is_beside: bool) -> Iterator[str]:
        row = f"{line.left} &{_fitted(line.right, room)}".strip()
        tag = rf" \tag{{{escape(line.ends.tag)}}}" if line.ends and line.ends.tag else ""
        reason = line.ends.reason if line.ends else ()
        if reason and is_beside:
            yield rf"{row} && \text{{\footnotesize {self.inlines(reason)}}}{tag}"
            return
        yield row + tag
        for parts in self.wrapped(reason, room - 2):
            yield rf"&\qquad \text{{\footnotesize {self.inlines(parts).strip()}}}"

    def wrapped(self, parts: Sequence[Inline], width: float) -> Iterator[list[Inline]]:
        line: list[Inline] = []
        for part in parts:
            is_too_wide = isinstance(part, Reference) and self.text_width([part]) > width
            part = name_of(self.catalogue.results[part.key]) if isinstance(part, Reference) and is_too_wide else part
            for word in text.words(part) if type(part) is str else [part]:
                if line and self.text_width([*line, word]) > width:
                    yield line
                    line = []
                line.append(word)
        if line:
            yield line

    def text_width(self, parts: Iterable[Inline]) -> float:
        def printed(part: Inline) -> str:
            if isinstance(part, Reference):
                result = self.catalogue.results[part.key]
                return self.prefix(result) + (number_of(result) if self.catalogue.keeps_numbers else "999")
            return f"{part} " if isinstance(part, Verdict) else str(part)

        return _SMALL * text.width("".join(map(printed, parts)))

    def erratum(self, erratum: Erratum) -> Iterator[str]:
        shares = _shares(erratum)
        columns = [self.column(*column, share) for column, share in zip(erratum.columns, shares, strict=True)]
        height = max(_height(column, share * self.width) for column, share in zip(columns, shares, strict=True))
        yield r"\par\medskip\hrule\nopagebreak\smallskip\noindent"
        is_cramped = min(shares) * self.width < _NARROWEST_COLUMN or any(r"\resizebox" in column for column in columns)
        if height > _TALLEST_COLUMN or is_cramped:
            yield from (f"{{{self.column(*column, 1)}\\par}}" for column in erratum.columns)
        else:
            boxes = zip(shares, columns, strict=True)
            yield "\\hfill\n".join(
                rf"\begin{{minipage}}[t]{{{s}\linewidth}}{c}" + "\n\\end{minipage}" for s, c in boxes
            )
        yield r"\par\nopagebreak\smallskip\hrule" + r"\nopagebreak" * bool(erratum.part.erratum) + r"\smallskip"

    def column(self, heading: str, blocks: Sequence[Block], share: float) -> str:
        width, parts = share * self.width / _SMALL, [rf"\footnotesize\raggedright\textbf{{{escape(heading)}}}\par"]
        for is_text, run in groupby(blocks, lambda block: isinstance(block, Paragraph)):
            parts.append(("\\par\n" if is_text else "\n").join(self.blocks(run, width)))
        return "\n".join(parts)


def _shares(erratum: Erratum) -> tuple[float, ...]:
    """Of the line, for each column. A repair that is only named needs little."""
    if len(erratum.columns) < 3:
        return (0.6, 0.37) if len(erratum.columns) == 2 else (0.96,)
    return (0.37, 0.225, 0.375) if len(erratum.columns[2][1]) > 1 else (0.4, 0.33, 0.22)


def _height(column: str, width: float) -> float:
    """Roughly, and on the tall side. The rows of a display are the indented lines."""
    return sum(
        (3.2 if re.search(r"\\(frac|sum|prod|bigg|left)", line) else 1.3) * (1 + line.count(r"\text{if }"))
        if line.startswith("  ")
        else 1 + len(line) // (2 * width)
        for line in column.splitlines()
        if not line.startswith("%")
    )


def _fitted(tex: str, width: float, dollar: str = "") -> str:
    """What cannot break any further is shrunk."""
    if measure(tex).width <= width:
        return dollar + tex + dollar
    return rf"\resizebox{{{max(width, 2) * 0.95:.1f}em}}{{!}}{{$\displaystyle {tex}$}}"


def _declarations(outline: Outline) -> Iterator[str]:
    """What `derivations check` needs, to read the formulas back as they are meant."""
    result = outline.result
    hypotheses = [hypothesis for part in result.parts for hypothesis in part.given]
    # Only where the reader will see all that is assumed of a name may it refute by choosing a value for it.
    is_plain = reads_back(hypotheses) and not any(step.chosen for step in result.steps)
    is_plain = is_plain and result.kind != "display" and not is_opaque(Claim(tuple(terms_of(result)), TRUE))
    defined = {name.data for name, _ in result.definitions}
    kinds: dict[str, dict[str, None]] = {"real": {}, "opaque": {}, "integer": {}, "function": {}}
    for use in outline.symbols.uses:
        name = outline.symbols.head(use).tex
        if use.data in defined or not outline.symbols.is_identifier(use) or outline.symbols.indices(use):
            continue
        kinds["function" if use.op == "call" else "real" if is_plain else "opaque"][name] = None
        if use.sort == INTEGER and use.op == "var":
            kinds["integer"][name] = None
    yield from (f"% derivations: {kind} {', '.join(names)}" for kind, names in kinds.items() if names)
