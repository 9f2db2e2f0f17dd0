"""The report for people: a line for each result, and beneath it whatever a reader has to look at."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from io import StringIO
from typing import IO

from rich.console import Console
from rich.text import Text

from derivations.audit.results import Counterexample, Result, Step, Tally, Verdict
from derivations.errors import printable
from derivations.kernel.terms import Term
from derivations.printing import show
from derivations.reports.digests import LONG_REPORT, MOST_ENTRIES, assumed, counted, finding, is_direct, model_fields

_STYLES = {
    Verdict.REFUTED: "bold red",
    Verdict.VACUOUS: "magenta",
    Verdict.SUSPECT: "bold red",
    Verdict.GAP: "red",
    Verdict.UNREAD: "yellow",
    Verdict.NEEDS_FACT: "yellow",
    Verdict.OPEN: "yellow",
    Verdict.HOLDS_IF: "cyan",
    Verdict.CITED: "cyan",
    Verdict.PROVED: "green",
    Verdict.DEFINITION: "dim",
}
_MARGIN = 12  # the column of verdicts
_LONGEST_LIST = 100  # characters
_MOST_FINDINGS = 100

_Detail = tuple[str, str]  # a label, and its text


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit with 1, which means "refuted".


class Terminal:
    """Writes results as they come. Lines are never cut or wrapped, so a formula can be copied or searched for."""

    def __init__(self, file: IO[str], verbose: bool = False, plain: bool = False) -> None:
        plain = plain or bool(os.environ.get("NO_COLOR"))
        self.console = _Console(file=file, soft_wrap=True, color_system=None if plain else "auto", force_jupyter=False)
        self.verbose = verbose
        self.source: str | None = None
        self.findings: list[Text] = []
        self.seen = Tally()
        self.held: list[Result] = []
        self.said: set[str] = set()

    def result(self, result: Result) -> None:
        """It waits while a notice may have to come first: until something is decided, and throughout a document."""
        self.held.append(self.seen.add(result))
        if result.kind != "display" and not self.seen.decided_nothing:
            self._release()

    def _release(self) -> None:
        if notices := [notice for notice in self.seen.notices if notice not in self.said]:
            self._write(_line((notice, "bold red")) for notice in notices)
            self.said.update(notices)
        for result in self.held:
            self._result(result)
        self.held.clear()

    def _result(self, result: Result) -> None:
        if result.source != self.source:
            self._write([Text()] * (self.source is not None) + [_line((result.source, "bold underline"))])
            self.source = result.source
        self._write(_result_lines(result, self.verbose))
        if (note := finding(result)) is not None and len(self.findings) <= _MOST_FINDINGS:
            line = _headline(result.verdict, 0, (f"{result.source}:{result.id}", "bold"), (note, ""))
            self.findings.append(line if len(self.findings) < _MOST_FINDINGS else Text("…"))

    def claim(self, step: Step) -> None:
        """A claim that stands alone."""
        self._write([_headline(step.verdict, 0, (_claim(step), "")), *_detail_lines(_step_details(step), _MARGIN)])

    def summary(self, tally: Tally) -> None:
        self._release()
        if self.findings and tally.results.total() > LONG_REPORT:  # the end is what stays on the screen
            self._write([Text(), Text("Findings", "bold underline"), *self.findings])
        if tally.results:
            self._write([Text(), *_summary_lines(tally)])

    def _write(self, lines: Iterable[Text]) -> None:
        self.console.print(Text("\n").join(lines))


def as_text(results: Iterable[Result]) -> str:
    text = StringIO()
    terminal = Terminal(text, plain=True)
    for result in results:
        terminal.result(result)
    terminal.summary(terminal.seen)
    return text.getvalue().rstrip()


def _line(*parts: tuple[str, str]) -> Text:
    """The one way in for a user's text, which is thus never markup or an escape code."""
    return Text.assemble(*((printable(text), style) for text, style in parts))


def _headline(verdict: Verdict, indent: int, *parts: tuple[str, str]) -> Text:
    spaced = [piece for part in parts if part[0] for piece in (("  ", ""), part)][1:]
    return _line((" " * indent, ""), (verdict, _STYLES[verdict]), (" " * (_MARGIN - len(verdict)), ""), *spaced)


def _detail_lines(details: Iterable[_Detail], indent: int) -> Iterator[Text]:
    for label, text in details:
        if text:
            yield _line((" " * indent, ""), (f"{label}: ", "dim"), (text, ""))


def _result_lines(result: Result, verbose: bool) -> Iterator[Text]:
    if result.kind == "claim" and is_direct(result):
        step = result.steps[0]
        yield _headline(result.verdict, 0, (result.id, "bold"), (_claim(step), ""))
        if verbose or _needs_a_look(step):
            yield from _detail_lines([("place", _place(step)), *_step_details(step)], _MARGIN)
        return
    listed = [step for step in result.steps if verbose or _needs_a_look(step)]
    trust = f"assuming {counted(len(result.rests_on), 'cited fact')}" if assumed(result) else ""
    title = result.title if result.title != result.id else ""
    yield _headline(result.verdict, 0, (result.id, "bold"), (title, ""), (trust, "cyan"))
    if _is_refuted_whole(result):
        step = result.steps[0]
        details = [("place", f"{_place(step)} {_number(step)}".strip()), *_result_details(result, verbose, whole=True)]
        yield from _detail_lines([*details, ("suggestion", step.suggestion or "")], _MARGIN)
        return
    yield from _detail_lines(_result_details(result, verbose), _MARGIN)
    is_its_own_step = len(result.steps) == 1 and not result.steps[0].equation
    for verdict in (Verdict.PROVED, Verdict.CITED) if len(listed) < len(result.steps) and not is_its_own_step else ():
        yield from _detail_lines([(verdict, _roll(s for s in result.steps if s.verdict == verdict))], _MARGIN)
    shown: dict[str, str] = {}
    for step in listed:
        model = model_fields(result, step)
        fields = [("model", "as above")] if model and model == shown else _model(model)
        shown = model or shown
        yield _headline(step.verdict, 4, (_place(step), "dim"), (_number(step), "bold"), (_claim(step), ""))
        yield from _detail_lines(_step_details(step, fields), 4 + _MARGIN)


def _is_refuted_whole(result: Result) -> bool:
    """Its only step would say the same again."""
    if not is_direct(result) or result.counterexample is None:
        return False
    return result.steps[0].counterexample == result.counterexample and result.steps[0].erratum in (None, result.erratum)


def _needs_a_look(step: Step) -> bool:
    """Only a document's steps have a column. They were not written for this program, so how it read them matters."""
    return not step.verdict.sound or step.erratum is not None or step.column is not None


def _result_details(result: Result, verbose: bool, whole: bool = False) -> Iterator[_Detail]:
    """Unless `whole`, a counterexample is left to the step that shares it."""
    states = result.verdict in (Verdict.REFUTED, Verdict.VACUOUS)
    if result.statement is not None and (verbose or states):
        yield "states", show(result.statement)
    if verbose or states or any(not step.verdict.sound for step in result.steps):
        yield from _listed("given", map(show, result.given))
        yield from _listed("where", (f"{show(name)} = {show(value)}" for name, value in result.definitions))
    if result.counterexample is None:
        yield "reason", result.reason if verbose or not result.verdict.sound else ""
    elif whole or not any(step.counterexample == result.counterexample for step in result.steps):
        yield from _model(model_fields(result, result))
        yield from _counterexample(result.counterexample)
    yield from _erratum(result)
    yield "corrected as", result.corrected or ""
    yield "source", result.citation or ""
    if verbose:
        yield "uses", ", ".join(result.uses)
        yield "rests on", ", ".join(result.rests_on)
        yield "note", result.note


def _step_details(step: Step, model: Iterable[_Detail] = ()) -> Iterator[_Detail]:
    yield from _listed("given", (show(hypothesis, step.decimals) for hypothesis in step.given))
    yield from (("provided", premise) for premise in step.provided)
    yield "read with", "; ".join(step.conventions)
    yield "by", step.by
    is_explained = step.provided or (step.verdict == Verdict.REFUTED and step.counterexample)
    if step.verdict != Verdict.PROVED and not is_explained:
        yield "reason", step.reason
    yield from model
    label = "counterexample" if step.verdict == Verdict.REFUTED else "breaks at"
    yield from _counterexample(step.counterexample, label, step.decimals)
    if step.stuck is not None and step.stuck is not step.claim:
        yield "stuck at", show(step.stuck)
    yield "suggestion", step.suggestion or ""
    yield from _erratum(step)


def _counterexample(
    found: Counterexample | None, label: str = "counterexample", decimals: Iterable[str] = ()
) -> Iterator[_Detail]:
    if found is None:
        return
    yield label, ", ".join(_assignments(found))
    if found.undefined is not None:
        yield "undefined", show(found.undefined)
    elif found.fails is not None and found.sides is not None:
        for name, side, value in zip(("left", "right"), found.fails.args, found.sides, strict=True):
            text = show(side, decimals)
            yield name, value if text == value or len(text) > 60 else f"{text} = {value}"


def _assignments(found: Counterexample) -> Iterator[str]:
    for name, value in found.values.items():
        if isinstance(value, Term):
            yield f"{name} = {show(value)}"
            continue
        indices = sorted(value)
        yield from (f"{name}[{index}] = {show(value[index])}" for index in indices[:MOST_ENTRIES])
        if len(indices) > MOST_ENTRIES:
            yield f"… to {name}[{indices[-1]}] (see --json)"


def _erratum(part: Result | Step) -> Iterator[_Detail]:
    if part.erratum is not None:
        yield "erratum" if part.verdict == Verdict.REFUTED else "erratum NOT CONFIRMED", part.erratum or "recorded"


def _summary_lines(tally: Tally) -> Iterator[Text]:
    yield _counts(tally.results, "result")
    if tally.steps and tally.steps != tally.results:
        yield _counts(tally.steps, "step")
    undecided = sum(tally.steps[verdict] for verdict in Verdict if verdict.undecided)
    if undecided:
        yield Text(f"Not decided: {undecided:,} of {counted(tally.steps.total(), 'step')}.", "yellow")
    if tally.checked_nothing and not tally.decided_nothing:
        yield Text("Nothing was checked.", "yellow")
    if tally.errata:
        yield Text(f"Recorded errata: {counted(tally.errata, 'result')}.")
    if tally.failures:
        yield Text(f"Failed: {counted(tally.failures, 'result')}.", "bold red")


def _counts(counts: Counter[Verdict], noun: str) -> Text:
    parts = (Text(f"{counts[verdict]:,} {verdict}", _STYLES[verdict]) for verdict in Verdict if counts[verdict])
    return Text(f"{counted(counts.total(), noun)}: ") + Text(", ").join(parts)


def _roll(steps: Iterable[Step]) -> str:
    """Steps by their equation numbers alone."""
    numbers = [_number(step) for step in steps]
    named, others = " ".join(dict.fromkeys(filter(None, numbers))), numbers.count("")
    if not others:
        return named
    return f"{named} and {counted(others, 'other step')}" if named else counted(others, "step")


def _claim(step: Step) -> str:
    return step.text if step.claim is None else show(step.claim, step.decimals)


def _number(step: Step) -> str:
    return f"({step.equation})" if step.equation else ""


def _place(step: Step) -> str:
    if step.file is None:
        return ""
    file = step.file.removeprefix(os.getcwd() + os.sep)
    return ":".join(str(part) for part in (file, step.line, step.column) if part is not None)


def _listed(label: str, texts: Iterable[str]) -> Iterator[_Detail]:
    """On as few lines as keep them short. Nothing follows a quantifier, which would seem to reach it."""
    line = ""
    for text in texts:
        if line and (len(line) + len(text) > _LONGEST_LIST or re.search(r"\bfor (all|some) | implies ", line)):
            yield label, line
            line = ""
        line += f", {text}" if line else text
    yield label, line


def _model(fields: Mapping[str, str]) -> Iterable[_Detail]:
    return _listed("model", (f"{name} = {value}" for name, value in fields.items()))
