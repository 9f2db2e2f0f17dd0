"""Every result and step in turn, with how it was read: what `--verbose` adds, and what `prove` prints."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby

from rich.text import Text

from derivations.audit.results import Result, Step, Verdict
from derivations.printing import show
from derivations.reports import details as said
from derivations.reports.console import detail_lines, line
from derivations.reports.details import Detail
from derivations.reports.digests import assumed, counted, is_direct, model_fields, shown_path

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


def claim_lines(step: Step) -> list[Text]:
    """Of a claim that stands alone."""
    return [_headline(step.verdict, 0, (said.claim_of(step), "")), *detail_lines(said.step_details(step), _MARGIN)]


def listing(results: Iterable[Result]) -> Iterator[Text]:
    for source, own in groupby(results, lambda result: result.source):
        yield line((source, "bold underline"))
        for result in own:
            yield from _result_lines(result)
        yield Text()


def _headline(verdict: Verdict, indent: int, *parts: tuple[str, str]) -> Text:
    spaced = [piece for part in parts if part[0] for piece in (("  ", ""), part)][1:]
    return line((" " * indent, ""), (verdict, _STYLES[verdict]), (" " * (_MARGIN - len(verdict)), ""), *spaced)


def _result_lines(result: Result) -> Iterator[Text]:
    if result.kind == "claim" and is_direct(result):
        step = result.steps[0]
        yield _headline(result.verdict, 0, (result.id, "bold"), (said.claim_of(step), ""))
        yield from detail_lines([Detail("place", _place(step)), *said.step_details(step)], _MARGIN)
        return
    trust = f"assuming {counted(len(result.rests_on), 'cited fact')}" if assumed(result) else ""
    title = result.title if result.title != result.id else ""
    yield _headline(result.verdict, 0, (result.id, "bold"), (title, ""), (trust, "cyan"))
    if _is_refuted_whole(result):
        step = result.steps[0]
        details = [Detail("place", f"{_place(step)} {_number(step)}".strip()), *_result_details(result, whole=True)]
        yield from detail_lines([*details, Detail("suggestion", step.suggestion or "")], _MARGIN)
        return
    yield from detail_lines(_result_details(result), _MARGIN)
    shown: dict[str, str] = {}
    for step in result.steps:
        model = model_fields(result, step)
        fields = [Detail("model", "as above")] if model and model == shown else list(said.model_details(model))
        shown = model or shown
        yield _headline(step.verdict, 4, (_place(step), "dim"), (_number(step), "bold"), (said.claim_of(step), ""))
        yield from detail_lines(said.step_details(step, fields), 4 + _MARGIN)


def _is_refuted_whole(result: Result) -> bool:
    """Its only step would say the same again."""
    if not is_direct(result) or result.counterexample is None:
        return False
    return result.steps[0].counterexample == result.counterexample and result.steps[0].erratum in (None, result.erratum)


def _result_details(result: Result, whole: bool = False) -> Iterator[Detail]:
    """Unless `whole`, a counterexample is left to the step that shares it."""
    if result.statement is not None:
        yield Detail("states", show(result.statement))
    yield from said.setting_details(result)
    if result.counterexample is None:
        yield Detail("reason", result.reason)
    elif whole or not any(step.counterexample == result.counterexample for step in result.steps):
        yield from said.model_details(model_fields(result, result))
        yield from said.point_details(result.counterexample, said.point_label(result))
    yield from said.erratum_details(result)
    yield Detail("corrected as", result.corrected or "")
    yield Detail("source", result.citation or "")
    yield Detail("uses", ", ".join(result.uses))
    yield Detail("rests on", ", ".join(result.rests_on))
    yield Detail("note", result.note)


def _number(step: Step) -> str:
    return f"({step.equation})" if step.equation else ""


def _place(step: Step) -> str:
    if step.file is None:
        return ""
    return ":".join(str(part) for part in (shown_path(step.file), step.line, step.column) if part is not None)
