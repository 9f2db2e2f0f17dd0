"""How much was checked, and why the rest was not. A report with no finding must not read as "correct"."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from derivations.audit.results import Result, Tally, Verdict
from derivations.reports.digests import counted, is_of_a_document

MOST_REASONS = 3
# How each verdict of a step is counted.
GROUPS = {
    Verdict.REFUTED: "refuted",
    Verdict.VACUOUS: "vacuous",
    Verdict.SUSPECT: "suspect",
    Verdict.GAP: "resting on a false step",
    Verdict.PROVED: "proved",
    Verdict.HOLDS_IF: "proved under conditions",
    Verdict.CITED: "cited",
    Verdict.NEEDS_FACT: "not decided",
    Verdict.OPEN: "not decided",
    Verdict.UNREAD: "not read",
}
_PARTICULARS = re.compile(r"`[^`]*`|(?<=line )\d+|(?<=for some )\S+(?=,)|(?<=but )\S+(?= is not known)")


@dataclass
class Coverage(Tally):
    statements: Counter[Verdict] = field(default_factory=Counter)  # results, but for those of documents
    reasons: Counter[str] = field(default_factory=Counter)
    cut_short: int = 0

    @classmethod
    def of(cls, results: Iterable[Result], strict: bool = False) -> Coverage:
        coverage = cls(strict)
        for result in results:
            coverage.add(result)
        return coverage

    def add(self, result: Result) -> Result:
        self.statements[result.verdict] += not is_of_a_document(result)
        self.cut_short += sum(step.is_cut_short for step in result.steps)
        undecided = (step for step in result.steps if step.verdict.undecided and not step.is_cut_short)
        self.reasons.update(_in_general(step.reason) for step in undecided if step.reason)
        return super().add(result)

    @property
    def unchecked(self) -> int:
        return sum(count for verdict, count in self.steps.items() if verdict.undecided)

    @property
    def groups(self) -> Counter[str]:
        found = Counter[str]()
        for verdict, group in GROUPS.items():
            found[group] += self.steps[verdict]
        return +found

    def counts(self) -> Iterator[str]:
        if total := self.statements.total():
            listed = (f"{self.statements[verdict]:,} {verdict}" for verdict in Verdict if self.statements[verdict])
            yield f"{counted(total, 'result')}: {', '.join(listed)}"
        if self.steps and (self.steps != +self.statements or self.unchecked):
            listed = (f"{count:,} {group}" for group, count in self.groups.items())
            yield f"{counted(self.steps.total(), 'step')}: {', '.join(listed)}"

    def commonest_reasons(self) -> list[tuple[str, int]]:
        return self.reasons.most_common(MOST_REASONS)

    def caveats(self) -> Iterator[str]:
        if self.unchecked:
            share = f"{self.unchecked:,} of {counted(self.steps.total(), 'step')}"
            yield f"Not checked: {share}. An error there would not have been found."
        if self.checked_nothing and not self.decided_nothing:
            yield "Nothing was checked."
        if self.results.total() > self.statements.total():
            yield "Only steps in formulas are checked, and not the argument in words."
        if self.cut_short:
            yield f"The time ran out, so {counted(self.cut_short, 'step')} had only a brief look."

    def sentences(self) -> list[str]:
        return [*(line + "." for line in self.counts()), *self.caveats()]


def _in_general(reason: str) -> str:
    """Without the names and places of one step, so that like reasons count together."""
    return _PARTICULARS.sub("…", re.split(r"[;:] |\. ", reason)[0])
