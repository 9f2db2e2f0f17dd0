"""What a paper is made of, as far as a reader of it needs. Formulas stay tokens, each with its place in the source."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from derivations.audit.results import Result, Step
from derivations.readers.tex.tokens import Token, Tokens

Spot: TypeAlias = tuple[str | None, int | None, int | None]  # file, line and column
_LONGEST_NUMBER = 7


class Words(NamedTuple):
    text: str
    style: str = ""  # "em", "strong", "code" or "small"


class Formula(NamedTuple):
    tokens: Tokens


class Reference(NamedTuple):
    label: str
    command: str


Inline: TypeAlias = Words | Formula | Reference


class Heading(NamedTuple):
    level: int  # from 0, for a chapter
    number: str
    parts: list[Inline]
    anchor: str


class Paragraph(NamedTuple):
    parts: list[Inline]
    bullet: str = ""
    depth: int = 0  # of lists


class Row(NamedTuple):
    cells: list[Tokens]
    number: str = ""


@dataclass(eq=False)
class Statement:
    """A theorem or its like, a proof, or the abstract."""

    heading: str
    number: str
    title: list[Inline]
    start: Token
    anchor: str
    proves: Statement | None = None
    blocks: list[Block] = field(default_factory=list)

    @property
    def name(self) -> str:
        return f"{self.heading} {self.number}".strip()

    @property
    def is_proof(self) -> bool:
        return self.heading in ("Proof", "Solution")


class Display(NamedTuple):
    rows: list[Row]
    columns: str  # how they are aligned in turn, as in "rl"
    anchor: str
    spots: frozenset[Spot]  # of all its tokens
    section: str = ""
    within: Statement | None = None


Block: TypeAlias = Heading | Paragraph | Display | Statement


class Label(NamedTuple):
    kind: str  # "Section", "Lemma" and the like, or "" for an equation
    number: str
    anchor: str


@dataclass
class Paper:
    title: list[Inline] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    labels: dict[str, Label] = field(default_factory=dict)
    statements: list[Statement] = field(default_factory=list)
    displays: dict[Spot, Display] = field(default_factory=dict)

    def whereabouts(self, part: Step | Result) -> str:
        """As a reader of the printed paper would look for it: "Section 2, proof of Theorem 3, equation (5)"."""
        if isinstance(part, Result):
            return statement.name if (statement := self.statement_at(part)) else ""
        if not (display := self.displays.get(spot_of(part))):
            return ""
        within = display.within
        name = f"proof of {within.proves.name}" if within and within.proves else within.name if within else ""
        rows = [any(token[1:] == spot_of(part) for cell in row.cells for token in cell) for row in display.rows]
        number = next((row.number for row in display.rows[rows.index(True) if any(rows) else 0 :] if row.number), "")
        number = number if len(number) <= _LONGEST_NUMBER else ""  # A longer tag gives a reason.
        text = ", ".join(filter(None, (display.section, name, number and f"equation ({number})")))
        return text[:1].upper() + text[1:]

    def statement_at(self, result: Result) -> Statement | None:
        """The last that begins no later than the result does, if that is of its kind."""
        before = (s for s in self.statements if s.start.file == result.file and s.start.line <= (result.line or 0))
        found = max((s for s in before if not s.is_proof), key=lambda statement: statement.start.line, default=None)
        return found if found and (found.start.line == result.line or found.heading.lower() == result.kind) else None


def words_in(parts: list[Inline]) -> str:
    return " ".join("".join(part.text for part in parts if isinstance(part, Words)).split())


def spot_of(step: Step) -> Spot:
    return step.file, step.line, step.column
