"""Runs `assert_implements`, with its defaults, on every seeded bug and correct function.

python -m tests.benchmarks.seeded_bugs [--seeds 10] [--bug-seeds 10]
"""

import argparse
import statistics
import sys
import time

from hypothesis import settings

from derivations.testing import assert_implements
from tests.testing import fresh, seeded, unstable

FORGETFUL = settings(database=None)  # or one seed would be told what another found


def run(case, seed):
    """The message of the failure, if any, and the CPU time."""
    start, message = time.process_time(), None
    try:
        assert_implements(case.function, case.bound, seed=seed, settings=FORGETFUL, **case.options)
    except AssertionError as error:
        message = str(error)
    return message, time.process_time() - start


def report(title, cases, seeds, should_fail):
    runs = {(name, seed): run(case, seed) for name, case in cases.items() for seed in range(seeds)}
    caught = {key: message is not None and "almost no" not in message for key, (message, _) in runs.items()}
    wrong = [key for key in runs if (not caught[key] if should_fail else runs[key][0])]
    for name, seed in wrong:
        print(f"{'MISSED' if should_fail else 'FALSE ALARM'}: {name}, seed {seed}\n{runs[name, seed][0] or ''}")
    slowest = max(runs, key=lambda key: runs[key][1])
    median = statistics.median(seconds for _, seconds in runs.values())
    print(
        f"{len(cases)} {title}, {seeds} seeds: {len(runs) - len(wrong)} of {len(runs)} runs right; "
        f"median {median:.2f} s, slowest {runs[slowest][1]:.2f} s ({slowest[0]})"
    )
    return len(wrong)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--bug-seeds", type=int, default=10)
    options = parser.parse_args()
    wrong = 0
    for name, cases in ("seeded", seeded), ("fresh", fresh), ("unstable", unstable):
        wrong += report(f"{name} bugs", cases.BUGS, options.bug_seeds, should_fail=True)
        wrong += report(f"{name} correct functions", cases.CORRECT, options.seeds, should_fail=False)
    sys.exit(bool(wrong))
