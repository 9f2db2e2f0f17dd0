"""What each tactic earns: `python tests/benchmarks/tactics.py TARGET...`, with the targets of `derivations check`.

A decided step in which a tactic had any effect is checked again without it, until one of them loses its verdict.
"""

import os
import sys
from collections import Counter
from functools import wraps

from derivations.audit.runner import Runner
from derivations.audit.targets import audit
from derivations.audit.tasks import Outcome
from derivations.audit.workers import Draft, Pool
from derivations.search.engine import DeadEndError
from derivations.search.prover import TACTICS

TIMEOUT = 15
effective, left_out = set(), set()  # in the worker, for the step at hand


def name_of(tactic):
    return f"{tactic.__module__.rpartition('.')[2]}.{tactic.__name__}"


def watched(tactic):
    name = name_of(tactic)

    @wraps(tactic)
    def run(*args):
        try:
            proof = None if name in left_out else tactic(*args)
        except DeadEndError:
            effective.add(name)
            raise
        effective.update([name] if proof else [])
        return proof

    return run


def trial(task):
    function, item, without = task
    effective.clear()
    left_out.clear()
    left_out.update(without)
    value = function(item)
    return value.value if isinstance(value, Draft) else value, effective


def verdict(value):
    step = (value.helped or value.step) if isinstance(value, Outcome) else value
    return step.verdict if step else "open"


class Ablation(Runner):
    def __init__(self):
        super().__init__(cache=False)
        self.pool, self.effects, self.losses = Pool(trial, 1, TIMEOUT), Counter(), {}
        self._pools.append(self.pool)

    def attempt(self, function, item, *without):
        (done,) = self.pool.map([(function, item, without)])
        value, names = done.value or (None, set())
        return done._replace(item=item, value=value), names

    def map(self, function, items, count=None):
        for item in items:
            done, names = self.attempt(function, item)
            if (before := verdict(done.value)) != "open":
                self.effects.update(names)
                for name in sorted(names - self.losses.keys()):
                    if (after := verdict(self.attempt(function, item, name)[0].value)) != before:
                        self.losses[name] = f"without it, one that is {before} is {after}"
            yield done


def main(targets):
    os.environ["DERIVATIONS_WORKERS"] = "fork"  # The worker inherits the watched tactics.
    TACTICS[:] = [row._replace(tactic=watched(row.tactic)) for row in TACTICS]
    with Ablation() as ablation:
        print(dict(Counter(str(result.verdict) for result in audit(targets, ablation))))
    for name in (name_of(row.tactic) for row in TACTICS):
        print(f"{name:32} {ablation.effects[name]:5} steps  {ablation.losses.get(name, 'none needs it')}")
    print(f"{len(ablation.losses)} of {len(TACTICS)} tactics are needed")


if __name__ == "__main__":
    main(sys.argv[1:])
