"""What an author has to look at, as data. The terminal, SARIF, GitHub, the page and the note are written from this."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from derivations.audit.results import Counterexample, Result, Step, Verdict
from derivations.kernel.terms import subterms
from derivations.printing import show
from derivations.reports import details as said
from derivations.reports.details import Detail
from derivations.reports.digests import MEANINGS, is_direct, is_of_a_document, model_fields, shown_path
from derivations.reports.quotes import SourceLines, as_typed
from derivations.reports.repairs import edit_in, in_latex
from derivations.theory.statements import Severity

MISSING_FILE, UNCONFIRMED, ERRATUM = "missing-file", "erratum-not-confirmed", "erratum"  # codes, beside the verdicts
_MEANINGS = {
    MISSING_FILE: "an included file was not found, so nothing in it was checked",
    UNCONFIRMED: "an error is recorded, but no counterexample confirms it",
    ERRATUM: "an error that is already recorded",
}
_NOUNS = {"==": "equation", **dict.fromkeys(("<=", "<", ">=", ">"), "inequality")}
_SIGN = re.compile(r"\\[a-zA-Z]+|.")
_MOST_VALUES = 8  # past which a document's point keeps to the names that its step has


class Level(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


class Place(NamedTuple):
    """Columns count characters from 1, and `end` is the first after the span."""

    file: str
    line: int
    column: int
    end: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class Edit(NamedTuple):
    """A repair that can be made in the source as it stands."""

    place: Place
    new: str


@dataclass(frozen=True, kw_only=True)
class Diagnostic:
    code: str
    level: Level
    message: str
    result: Result
    part: Result | Step
    place: Place | None = None
    source_line: str | None = None
    details: tuple[Detail, ...] = ()  # the evidence
    point: tuple[str, ...] = ()  # of a document: its counterexample, as equations in LaTeX
    repair: str = ""
    edit: Edit | None = None
    severity: Severity | None = None

    @property
    def is_finding(self) -> bool:
        """And not just a step that was left undecided."""
        return self.code in (*_MEANINGS, Verdict.REFUTED, Verdict.VACUOUS, Verdict.SUSPECT, Verdict.GAP)

    @property
    def suggestion(self) -> str:
        """The repair as the check gave it."""
        return (self.part.suggestion or "") if isinstance(self.part, Step) else ""

    @property
    def key(self) -> tuple[object, ...]:
        """The same for a step that is told of early as for that step in its result."""
        step = (self.part.text, self.part.claim, self.part.given) if isinstance(self.part, Step) else None
        return self.result.source, self.result.id, self.place, self.code, step

    @property
    def all_details(self) -> list[Detail]:
        return [detail for detail in (*self.details, Detail("repair", self.repair)) if detail.text]


def in_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """New findings as they stand in the source, then recorded ones from the gravest down, then what is undecided."""

    def rank(found: Diagnostic) -> tuple[int, ...]:
        if found.code != ERRATUM:
            return (0 if found.code == MISSING_FILE else 1 if found.is_finding else 3,)
        result = found.result  # A false statement is graver than a false step towards a true one.
        return 2, result.severity.rank if result.severity else len(Severity), result.verdict != Verdict.REFUTED

    return sorted({found.key: found for found in diagnostics}.values(), key=rank)


def diagnostics_of(results: Iterable[Result], strict: bool = False) -> list[Diagnostic]:
    diagnose = Diagnoser(strict)
    return in_order(found for result in results for found in diagnose(result))


def meaning_of(code: str) -> str:
    return _MEANINGS.get(code) or MEANINGS[Verdict(code)]


class Diagnoser:
    """A document was not written for this program, so its undecided steps are only counted, unless `strict`."""

    def __init__(self, strict: bool = False) -> None:
        self.strict, self.sources = strict, SourceLines()

    def __call__(self, result: Result) -> list[Diagnostic]:
        is_typed = is_of_a_document(result)
        parts: list[Result | Step] = [step for step in result.steps if self._matters(step, result, is_typed)]
        if is_typed:
            is_wanted = self.strict or not (result.verdict.undecided or result.verdict == Verdict.HOLDS_IF)
            parts = parts or [result] * (is_wanted and not result.verdict.sound)
        elif is_direct(result) and result.steps[0].verdict == result.verdict:
            whole = replace(result.steps[0], erratum=result.erratum, severity=result.severity)
            parts = [whole] if result.erratum is not None else parts
        elif result.verdict in (Verdict.REFUTED, Verdict.VACUOUS) or result.erratum is not None:
            parts = [result, *(p for p in parts if isinstance(p, Step) and not _repeats(p, result))]
        has_cause = any(part.verdict.alarm or part.verdict in (result.verdict, Verdict.VACUOUS) for part in parts)
        if not is_typed and not has_cause and not result.verdict.sound and result not in parts[:1]:
            parts.insert(0, result)
        return [self.diagnostic(result, part) for part in parts]

    def _matters(self, step: Step, result: Result, is_typed: bool) -> bool:
        if step.verdict.alarm or step.erratum is not None or step.is_missing_file:
            return True
        if step.verdict == Verdict.VACUOUS:  # In a proof, that is a case that cannot arise.
            return self.strict or result.verdict == Verdict.VACUOUS
        if step.verdict == Verdict.GAP:
            return is_typed
        return not step.verdict.sound and (self.strict or not is_typed)

    def diagnostic(self, result: Result, part: Result | Step) -> Diagnostic:
        is_typed, code = is_of_a_document(result), _code(result, part)
        place, line = self._place(part, result)
        point = _point(part) if is_typed and isinstance(part, Step) else ()
        own = part if isinstance(part, Step) else next((s for s in result.steps if _repeats(s, result)), None)
        suggestion = (own and own.suggestion) or ""
        advice = in_latex(suggestion) if is_typed else suggestion
        states = isinstance(part, Result) or is_direct(result) or result.verdict == Verdict.GAP
        return Diagnostic(
            code=code,
            level=self._level(code),
            message=_message(result, part, is_typed),
            result=result,
            part=part,
            place=place,
            source_line=line,
            details=tuple(_as_printed(part, point) if is_typed else _as_checked(result, part)),
            point=point,
            repair=f"see {result.corrected}" if result.corrected and states else advice,
            edit=self._edit(suggestion, place) if place else None,
            severity=part.severity if code == ERRATUM else None,
        )

    def _level(self, code: str) -> Level:
        if code in (MISSING_FILE, UNCONFIRMED, Verdict.REFUTED, Verdict.VACUOUS):
            return Level.ERROR
        return (
            Level.WARNING if code in (Verdict.SUSPECT, Verdict.GAP) or (self.strict and code != ERRATUM) else Level.NOTE
        )

    def _place(self, part: Result | Step, result: Result) -> tuple[Place | None, str | None]:
        """A step's relation sign, or else the whole of its line."""
        file, number = (part.file, part.line) if part.file else (result.file, result.line)
        if file is None or number is None:
            return None, None
        line = self.sources.line(file, number)
        if isinstance(part, Step) and part.column:
            sign = _SIGN.match(line or "", part.column - 1)
            return Place(shown_path(file), number, part.column, sign.end() + 1 if sign else part.column + 1), line
        text = (line or "").rstrip()
        return Place(shown_path(file), number, len(text) - len(text.lstrip()) + 1, max(len(text), 1) + 1), line

    def _edit(self, suggestion: str, sign: Place) -> Edit | None:
        """Only if the text to replace stands once on the line of the sign, and apart from other letters and digits."""
        if not (edit := edit_in(suggestion)):
            return None
        line = self.sources.line(sign.file, sign.line) or ""
        old = r"\s+".join(map(re.escape, edit[0].split()))
        found = list(re.finditer(rf"(?<![\w\\^.]){old}(?![\w^']|\.\d)", line))
        signs = re.findall(r"[=<>]|\\[lg]eq?(?![a-z])", line)
        if len(found) != 1 or len(re.findall(old, line)) != 1 or len(signs) > 1:
            return None
        return Edit(Place(sign.file, sign.line, found[0].start() + 1, found[0].end() + 1), edit[1])


def _repeats(step: Step, result: Result) -> bool:
    """Whether it is only the statement again, as the last line of its proof."""
    is_same = step.claim is result.statement and step.erratum in (None, result.erratum)
    return is_same and step.verdict == result.verdict and step.counterexample == result.counterexample


def _code(result: Result, part: Result | Step) -> str:
    if isinstance(part, Step) and part.is_missing_file:
        return MISSING_FILE
    if part.erratum is not None:
        return ERRATUM if part.verdict == Verdict.REFUTED else UNCONFIRMED
    is_accounted_for = part is result and result.inherited_errata and None not in result.inherited_errata
    return ERRATUM if part.verdict == Verdict.GAP and is_accounted_for else part.verdict


def _message(result: Result, part: Result | Step, is_typed: bool) -> str:
    if isinstance(part, Step) and part.is_missing_file:
        return part.reason or part.text
    subject = _subject(result, part, is_typed)
    if part.erratum is not None and part.verdict != Verdict.REFUTED:
        return f"{subject} is recorded as false, but is {part.verdict}"
    match part.verdict:
        case Verdict.REFUTED if part.counterexample and part.counterexample.undefined is not None:
            return f"{subject} is not defined everywhere"
        case Verdict.REFUTED:
            return f"{subject} is false"
        case Verdict.SUSPECT:
            return f"{subject} is probably a slip"
        case Verdict.VACUOUS:
            return f"{subject} says nothing: {part.reason}"
        case Verdict.GAP:
            return f"{subject} {part.reason or 'has a false step in its proof'}"
        case Verdict.HOLDS_IF:
            return f"{subject} holds only under further conditions"
        case Verdict.UNREAD:
            return f"{subject} was not read: {part.reason}".rstrip(": ")
    return f"{subject} is not decided: {part.reason}".rstrip(": ")


def _subject(result: Result, part: Result | Step, is_typed: bool) -> str:
    if isinstance(part, Result):
        return (is_typed and result.title) or result.id
    if not is_typed:
        return (
            result.id
            if is_direct(result)
            else f"step ({part.equation}) of {result.id}"
            if part.equation
            else f"a step of {result.id}"
        )
    noun = _NOUNS.get(part.claim.op, "step") if part.claim is not None else "step"
    return f"this {noun}"


def _point(step: Step) -> tuple[str, ...]:
    """The values that bear on the step come first."""
    found = step.counterexample or Counterexample({})
    parts = [*subterms(*filter(None, [found.fails])), *(step.claim.free if step.claim is not None else ())]
    own = {term.data.name for term in parts if term.op in ("var", "entry")}
    pairs = sorted(((n, v) for n, v in said.assignments(found) if v), key=lambda p: p[0].partition("[")[0] not in own)
    kept = max(_MOST_VALUES, sum(name.partition("[")[0] in own for name, _ in pairs))
    typed = [f"{as_typed(name, step.text)} = {as_typed(value, step.text)}" for name, value in pairs[:kept]]
    is_cut = len(pairs) > kept or not all(value for _, value in said.assignments(found))
    return (*typed, *[r"\dots"] * is_cut)


def _as_printed(part: Result | Step, point: tuple[str, ...]) -> Iterator[Detail]:
    """Of a document, in LaTeX alone."""
    if isinstance(part, Step) and not part.is_missing_file:
        yield Detail("step", part.text)
        yield from (Detail("provided", premise) for premise in part.provided)
        yield Detail(said.point_label(part), ", ".join(point))
        if (found := part.counterexample) and found.sides:
            yield Detail(
                "there" if point else "in fact", "the left side is {}, and the right side is {}".format(*found.sides)
            )
        yield Detail("evidence", part.reason if part.verdict == Verdict.SUSPECT else "")


def _as_checked(result: Result, part: Result | Step) -> Iterator[Detail]:
    """Of a lemma or a claim, in formula text."""
    if part.verdict == Verdict.GAP:
        return
    decimals = part.decimals if isinstance(part, Step) else ()
    if isinstance(part, Step):
        yield Detail("claim", said.claim_of(part))
        yield from said.listed("given", (show(hypothesis, decimals) for hypothesis in part.given))
        yield from (Detail("provided", premise) for premise in part.provided)
        yield Detail("read with", "; ".join(part.conventions))
        yield from said.stuck_details(part)
    elif part.statement is not None:
        yield Detail("claim", show(part.statement))
    if isinstance(part, Result) or (is_direct(result) and not part.given):
        yield from said.setting_details(result)
    yield from said.model_details(model_fields(result, part))
    yield from said.point_details(part.counterexample, said.point_label(part), decimals)
    yield Detail("erratum", part.erratum or "")
