"""An audit as one HTML page, or as a part of a notebook. It has no script, and loads nothing."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterable, Iterator
from hashlib import sha256
from importlib.resources import files
from xml.etree.ElementTree import Element, SubElement, tostring

from derivations.audit.results import Result, Verdict
from derivations.reports.export.blocks import (
    Block,
    Display,
    Erratum,
    Inline,
    Reference,
    Strong,
    Table,
    run_on,
    set_lines,
)
from derivations.reports.export.catalogue import COLOURS, Catalogue, key_of, name_of, source_name
from derivations.reports.export.dependencies import graph
from derivations.reports.export.elements import Content, element
from derivations.reports.export.errata import errata
from derivations.reports.export.outline import Outline, glossary
from derivations.reports.export.plots import plot
from derivations.reports.report import Report
from derivations.reports.typesetting.boxes import Box, lines
from derivations.reports.typesetting.mathml import mathml

WIDTH = 50  # ems for a formula, beside its reason
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
GRAPH_CAPTION = "Each result uses those to its left. Coloured edges show how an error or a doubt spreads."


def page(report: Report, title: str | None = None) -> str:
    writer = Writer(Catalogue(report))
    title = title or writer.catalogue.title
    return whole_page(title, [element("h1", title), writer.audit()])


def whole_page(title: str, content: Content, style: str = "", script: str = "") -> str:
    """A browser will run no script in it but this one."""
    allowed = f"; script-src 'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'" * bool(script)
    head = element(
        "head",
        element("meta", charset="utf-8"),
        element("meta", http_equiv="Content-Security-Policy", content=_POLICY + allowed),
        element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        element("link", rel="icon", href="data:,"),
        element("title", title),
        _style(style),
    )
    body = element("body", element("main.audit", content))
    if script:
        SubElement(body, "script").text = script
    return f"<!DOCTYPE html>\n{tostring(element('html', head, body, lang='en'), 'unicode', method='html')}\n"


def snippet(content: Content) -> str:
    """For a notebook, whose MathJax must not take a user's `$` for mathematics."""
    return tostring(element("div.audit.mathjax_ignore.tex2jax_ignore", _style(), content), "unicode", method="html")


def _style(more: str = "") -> Element:
    colours = (f".audit .{verdict} {{ color: #{colour}; }}\n" for verdict, colour in COLOURS.items())
    style = element("style")
    style.text = files(__package__).joinpath("page.css").read_text("utf-8") + "".join(colours) + more
    return style


class Writer:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue

    def audit(self) -> Iterator[Element]:
        catalogue = self.catalogue
        yield from (element("p", self.inlines(parts)) for parts in catalogue.summary())
        legend = (self.inlines([verdict, f": {meaning}. "]) for verdict, meaning in catalogue.legend())
        yield element("p.aside", legend, "Formulas are shown as they were checked. Logarithms are natural.")
        for source in catalogue.sources:
            yield element("h2", f"Verdicts: {source_name(source)}")
            first, *others = (element("div.scrolls", self.table(table)) for table in catalogue.tables(source))
            yield first
            if (drawing := graph(catalogue, source)) is not None:
                yield element("p.aside", GRAPH_CAPTION)
                yield element("div.scrolls", drawing)
            yield from others
        for source, results in catalogue.sources.items():
            yield element("h2", f"Statements and proofs: {source_name(source)}")
            yield from map(self.result, results)
        if words := list(glossary(catalogue)):
            yield element("section", element("h2", "Notation"), self.blocks(words))

    def table(self, table: Table) -> Element:
        head = element("tr", (element("th", name) for name in table.headings))
        rows = (element("tr", (element("td", self.inlines(cell)) for cell in row)) for row in table.rows)
        return element("table.verdicts", element("thead", head), element("tbody", rows))

    def result(self, result: Result) -> Element:
        outline = Outline(result, self.catalogue, WIDTH)
        proof = list(self.blocks(run_on(outline.proof())))
        article = element(
            f"article.{result.verdict}",
            element(
                "h3", name_of(result), f" ({result.title})" * bool(result.title), " ", self.inlines([result.verdict])
            ),
            self.blocks([*run_on(outline.statement()), *outline.standing()]),
            self.errata(outline, of_steps=False),
            element("details", element("summary", outline.proof_heading), proof, open="") if proof else None,
            self.errata(outline, of_steps=True),
            id=self.catalogue.labels[key_of(result)],
        )
        article.tail = "\n"
        return article

    def blocks(self, blocks: Iterable[Block], width: float = WIDTH) -> Iterator[Element]:
        for block in blocks:
            if isinstance(block, Display):
                yield element("div.scrolls", element("table.display", self.rows(block, width)))
            elif not isinstance(block, Erratum):
                yield element("p.aside" if block.is_aside else "p", self.inlines(block.parts, width))

    def rows(self, display: Display, width: float) -> Iterator[Element]:
        for left, right, row in set_lines(display.rows, width):
            yield element(
                "tr",
                element("td.lhs", mathml(left) if left else None),
                element("td", mathml(r"\mspace{0mu} " + right)),  # so that a leading sign is spaced as a binary one
                element("td.reason", self.inlines(row.reason if row else ())),
                element("td.tag", f"({row.tag})" if row and row.tag else ""),
            )

    def errata(self, outline: Outline, of_steps: bool) -> Iterator[Content]:
        for block in errata(outline, of_steps):
            yield self.erratum(block, outline.result) if isinstance(block, Erratum) else self.blocks([block])

    def erratum(self, erratum: Erratum, result: Result) -> Element:
        width = 1.35 * WIDTH / len(erratum.columns)
        columns = [element("div", element("h4", name), self.blocks(blocks, width)) for name, blocks in erratum.columns]
        if (figure := plot(erratum.part.counterexample, (*result.given, *erratum.part.given))) is not None:
            columns[1].append(figure)
        return element("div.erratum", columns)

    def inlines(self, parts: Iterable[Inline], width: float = WIDTH) -> Iterator[Content]:
        for part in parts:
            match part:
                case Verdict():
                    yield element(f"span.verdict.{part}", part)
                case Box():
                    yield (mathml(line, display=False) for line in lines(part, width))
                case Strong():
                    yield element("strong", part.text)
                case Reference(key):
                    yield element("a", name_of(self.catalogue.results[key]), href="#" + self.catalogue.labels[key])
                case _:
                    yield part
