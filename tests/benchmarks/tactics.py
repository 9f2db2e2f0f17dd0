"""What each tactic earns: `python tests/benchmarks/tactics.py TARGET...`, with the targets of `derivations check`.

A step in which a tactic had any effect is checked again without it, until one of them loses its verdict.
All runs in this process, under no timeout.
"""

import sys
from collections import Counter
from functools import wraps

from derivations.audit.runner import Runner
from derivations.audit.targets import audit
from derivations.audit.tasks import Outcome
from derivations.audit.workers import Done, Draft
from derivations.search.engine import DeadEndError
from derivations.search.prover import TACTICS


class Ablation(Runner):
    def __init__(self):
        super().__init__(cache=False)
        self.names, self.effects, self.losses = [], Counter(), {}
        self.effective, self.left_out = set(), None

    def watched(self, tactic):
        name = f"{tactic.__module__.rpartition('.')[2]}.{tactic.__name__}"
        self.names.append(name)

        @wraps(tactic)
        def run(*args):
            try:
                proof = None if name == self.left_out else tactic(*args)
            except DeadEndError:
                self.effective.add(name)
                raise
            self.effective.update([name] if proof else [])
            return proof

        return run

    def outcome(self, function, item, without=None):
        self.effective, self.left_out = set(), without
        value = function(item)
        return value.improve() or value.value if isinstance(value, Draft) else value

    def map(self, function, items, count=None):
        for item in items:
            value = self.outcome(function, item)
            self.effects.update(self.effective)
            for name in sorted(self.effective - self.losses.keys()):
                before, after = verdict(value), verdict(self.outcome(function, item, without=name))
                if before not in (after, "open"):
                    self.losses[name] = f"without it, one that is {before} is {after}"
            yield Done(item, value, 0.0)


def verdict(value):
    step = value.helped or value.step if isinstance(value, Outcome) else value
    return step.verdict if step else "open"


def main(targets):
    sys.setrecursionlimit(5_000)
    with Ablation() as ablation:
        TACTICS[:] = [row._replace(tactic=ablation.watched(row.tactic)) for row in TACTICS]
        print(f"{sum(1 for _ in audit(targets, ablation))} results")
    for name in ablation.names:
        print(f"{name:32} {ablation.effects[name]:5} steps  {ablation.losses.get(name, 'none needs it')}")
    print(f"{len(ablation.losses)} of {len(ablation.names)} tactics are needed")


if __name__ == "__main__":
    main(sys.argv[1:])
