"""The report for people, as a compiler gives it: the findings, and then how much was checked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from itertools import groupby
from typing import IO

from rich.cells import cell_len
from rich.text import Text

from derivations.audit.results import Result, Step, Verdict
from derivations.reports.console import Screen, detail_lines, line
from derivations.reports.coverage import Coverage
from derivations.reports.diagnostics import ERRATUM, MISSING_FILE, Diagnoser, Diagnostic, Level, in_order
from derivations.reports.digests import counted
from derivations.reports.listing import listing

MOST_IN_FULL = 3  # results with recorded errata; if there are more, each gets two lines
_STYLES = {Level.ERROR: "bold red", Level.WARNING: "bold yellow", Level.NOTE: "bold cyan"}
_WIDEST_EXCERPT = 110  # characters
_INDENT = 2


class Terminal:
    """If `is_live`, a new finding is written as soon as it is known, and all else at the end."""

    def __init__(
        self, file: IO[str], verbose: bool = False, strict: bool = False, plain: bool = False, is_live: bool = False
    ) -> None:
        self.screen, self.verbose, self.is_live = Screen(file, plain), verbose, is_live
        self.coverage, self.diagnose = Coverage(strict), Diagnoser(strict)
        self.found: list[Diagnostic] = []
        self.results: list[Result] = []  # kept only to be listed
        self.written: set[object] = set()

    def announce(self, result: Result) -> None:
        """Of a result that has only the step which was just found wanting."""
        if self.is_live:
            self._write_now([self.diagnose.diagnostic(result, step) for step in result.steps])

    def add(self, result: Result) -> None:
        self.coverage.add(result)
        self.results += [result] * self.verbose
        self.found += (found := self.diagnose(result))
        if self.is_live:
            self._write_now(found)

    def finish(self) -> None:
        found = in_order(self.found)
        self._write_notices(self.coverage.notices)
        recorded = [diagnostic for diagnostic in found if diagnostic.code == ERRATUM]
        is_brief = len({id(diagnostic.result) for diagnostic in recorded}) > MOST_IN_FULL
        for is_recorded, run in groupby(found, lambda diagnostic: diagnostic.code == ERRATUM):
            if is_recorded and is_brief:
                self.screen.write(_brief_errata(list(run)))
            else:
                self._write(run)
        self.screen.write(listing(self.results))
        if self.coverage.results:
            self.screen.write(self._summary(found))

    def _write_now(self, found: Sequence[Diagnostic]) -> None:
        self._write_notices(Coverage.of(d.result for d in found if d.code == MISSING_FILE).missing_files)
        self._write(diagnostic for diagnostic in found if diagnostic.is_finding and diagnostic.code != ERRATUM)

    def _write_notices(self, notices: Iterable[str]) -> None:
        self.screen.write(line((notice, "bold red")) for notice in notices if notice not in self.written)
        self.written.update(notices)

    def _write(self, found: Iterable[Diagnostic]) -> None:
        for diagnostic in found:
            if diagnostic.key not in self.written:
                self.written.add(diagnostic.key)
                self.screen.write(_in_full(diagnostic))

    def _summary(self, found: Sequence[Diagnostic]) -> Iterator[Text]:
        coverage = self.coverage
        if new := sum(diagnostic.is_finding and diagnostic.code != ERRATUM for diagnostic in found):
            yield line((f"{counted(new, 'finding')}.", "bold red"))
        elif not coverage.errata:
            yield line(("No finding in the steps that were checked." if coverage.unchecked else "No finding.", "bold"))
        if graded := Counter(r.severity for r in {id(d.result): d.result for d in found}.values() if r.errata):
            grades = ", ".join(f"{count} {severity}" for severity, count in graded.items() if severity)
            yield line(
                (f"Recorded errata in {counted(coverage.errata, 'result')}{': ' * bool(grades)}{grades}.", "bold")
            )
        yield from map(Text, coverage.counts())
        yield from (line((caveat, "yellow")) for caveat in coverage.caveats())
        if coverage.cut_short:
            yield Text("--budget gives them more time.", "yellow")
        if coverage.reasons and all(diagnostic.is_finding for diagnostic in found):  # or else each was given
            yield Text("The commonest reasons:" if self.verbose else "The commonest reasons (-v shows every step):")
            yield from (line((f"{count:6,}  ", ""), (reason, "")) for reason, count in coverage.commonest_reasons())
        if coverage.failures and not new:
            yield line((f"Failed under --strict: {counted(coverage.failures, 'result')}.", "bold red"))


def as_text(results: Iterable[Result], verbose: bool = False) -> str:
    text = StringIO()
    terminal = Terminal(text, verbose, plain=True)
    for result in results:
        terminal.add(result)
    terminal.finish()
    return text.getvalue().rstrip()


def _headline(found: Diagnostic, message: str, code: str) -> Text:
    place = (f"{found.place}: " if found.place else "", "bold")
    return line(place, (f"{found.level}: ", _STYLES[found.level]), (message, "bold"), (f" [{code}]", "dim"))


def _in_full(found: Diagnostic) -> Iterator[Text]:
    yield _headline(found, found.message, f"{found.code}: {found.severity}" if found.severity else found.code)
    yield from _excerpt(found)
    yield from detail_lines(found.all_details, _INDENT)
    yield Text()


def _excerpt(found: Diagnostic) -> Iterator[Text]:
    """The source line, with `^` beneath the place and `~` beneath what the repair replaces."""
    if not found.place or not found.source_line:
        return
    text = "".join(c if c.isprintable() else " " for c in found.source_line.rstrip())
    marks = [" "] * len(text)
    for place, mark in ((found.edit and found.edit.place, "~"), (found.place, "^")):
        if place:
            marks[place.column - 1 : place.end - 1] = mark * (place.end - place.column)
    start = max(min(found.place.column - _WIDEST_EXCERPT // 3, len(text) - _WIDEST_EXCERPT), 0)
    shown = slice(start, start + _WIDEST_EXCERPT)
    before, after, number = "… " * (start > 0), " …" * (shown.stop < len(text)), f"{found.place.line:5}"
    beneath = "".join(mark * cell_len(c) for c, mark in zip(text[shown], marks[shown], strict=False)).rstrip()
    yield line((f"{number} | ", "blue"), (before + text[shown] + after, ""))
    if beneath.strip("^ ") or beneath.count("^") < cell_len(text[shown].strip()):  # or else all of it is meant
        yield line((" " * len(number) + " | ", "blue"), (" " * len(before) + beneath, _STYLES[found.level]))


def _brief_errata(recorded: Sequence[Diagnostic]) -> Iterator[Text]:
    """Two lines for each result, on its statement or else on its gravest step."""
    for _, run in groupby(recorded, lambda diagnostic: id(diagnostic.result)):
        own = list(run)
        result, steps = own[0].result, sum(isinstance(diagnostic.part, Step) for diagnostic in own)
        first = next((diagnostic for diagnostic in own if diagnostic.severity == result.severity), own[0])
        has_false_steps = result.verdict == Verdict.GAP and steps
        message = f"the proof of {result.id} has {counted(steps, 'false step')}" if has_false_steps else own[0].message
        yield _headline(first, message, f"{ERRATUM}: {result.severity}" if result.severity else result.verdict)
        if note := " ".join(filter(None, (first.part.erratum, result.corrected and f"See {result.corrected}."))):
            yield line((" " * _INDENT, ""), (note, ""))
    source, name = recorded[0].result.source, recorded[0].result.id
    example = f"`derivations check {source}:{name}`" if source.isidentifier() else "-v"
    yield line((f"For the counterexamples, use {example}.", "dim"))
    yield Text()
