"""The function under test beside its formulas, at one input."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from derivations.numeric.inputs import Point
from derivations.testing.coverage import Skip
from derivations.testing.judging import Standard, Trial
from derivations.testing.outputs import Key, Outputs
from derivations.testing.sampling import Values
from derivations.testing.searching import Failure, Outcome
from derivations.testing.subjects import Reply, Subject


class Mismatch(NamedTuple):
    key: Key
    trial: Trial


class Comparison:
    def __init__(self, subject: Subject, outputs: Outputs, standards: Mapping[Key, Standard]) -> None:
        self.subject, self.outputs, self.standards = subject, outputs, standards

    def check(self, values: Values, point: Point) -> Outcome:
        """It counts as tested only if every output was."""
        outcome: Outcome = True
        reply = None
        for key, standard in self.standards.items():
            if isinstance(truth := standard.truth(point), Skip):
                outcome = truth
                continue
            reply = reply or self.subject.call(values)
            trial = Trial(standard, point, truth, self.output(reply, key, point).answer())
            if (verdict := trial.verdict()) is False:
                return Failure(Mismatch(key, trial), abs(trial.error), trial.answer.error)
            outcome = verdict if isinstance(verdict, Skip) else outcome
        return outcome

    def trial(self, key: Key, values: Values, point: Point) -> Trial | None:
        if isinstance(truth := self.standards[key].truth(point), Skip):
            return None
        return Trial(self.standards[key], point, truth, self.output(self.subject.call(values), key, point).answer())

    def output(self, reply: Reply, key: Key, point: Point) -> Reply:
        return self.outputs.entry(self.outputs.part(reply, key), point)
