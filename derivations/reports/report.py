"""An audit from Python: `check`, and the report that it returns."""

from __future__ import annotations

from dataclasses import dataclass

from derivations.audit.results import Result, Tally
from derivations.audit.runner import Runner
from derivations.audit.targets import audit
from derivations.reports.terminal import as_text


def check(
    *targets: object,
    timeout: float | None = None,
    jobs: int | None = None,
    cache: bool = True,
    budget: float | None = None,
) -> Report:
    """Audit lemmas, files, collections or single results of them; with no target, every installed paper.

    `timeout` is in seconds, for one step: by default $DERIVATIONS_TIMEOUT, or 10.
    `budget` is for one document: by default $DERIVATIONS_BUDGET, or 300.
    Raises `InputError` for a target that cannot be read.
    """
    with Runner(timeout, jobs, cache, budget=budget) as runner:
        return Report(tuple(audit(targets, runner)))


@dataclass(frozen=True)
class Report:
    """The results of one audit, in the order of its targets."""

    results: tuple[Result, ...]

    def __getitem__(self, id: str) -> Result:
        """The result with this id, written "source:id" where two sources share it."""
        found = [result for result in self.results if id in (result.id, f"{result.source}:{result.id}")]
        if len(found) != 1:
            raise KeyError(f"{len(found)} results have the id {id!r}")
        return found[0]

    def __str__(self) -> str:
        return as_text(self.results)

    def _repr_html_(self) -> str:
        from derivations.reports.export.notebook import report_html

        return report_html(self)

    def tally(self, strict: bool = False) -> Tally:
        tally = Tally(strict)
        for result in self.results:
            tally.add(result)
        return tally

    def exit_status(self, strict: bool = False) -> int:
        return self.tally(strict).exit_status
