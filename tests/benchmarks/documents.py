"""Scores `derivations check` on labelled documents: `python tests/benchmarks/documents.py [FOLDER]...`.

A folder's expected.json gives, for each file and line, `true`, `false` or `outside`. Each miss is listed.
The labels of the default folder are model-labelled.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from derivations import check

GOAL = {"true": "proved", "false": "refuted"}
WRONG = {"true": "refuted", "false": "proved", "outside": "refuted", None: "refuted"}


def score(folder):
    labelled, reached, wrong = Counter(), Counter(), 0
    for name, labels in json.loads((folder / "expected.json").read_text()).items():
        steps = {str(step.line): step for result in check(folder / name, cache=False).results for step in result.steps}
        for line in sorted(labels.keys() | steps.keys(), key=int):
            label, step = labels.get(line), steps.get(line)
            verdict = step.verdict if step else "missing"
            labelled[label] += 1
            reached[label] += verdict == GOAL.get(label)
            wrong += verdict == WRONG[label]
            if verdict == WRONG[label] or verdict != GOAL.get(label, verdict) or label is None:
                mark = "WRONG " * (verdict == WRONG[label])
                print(f"{mark}{name}:{line}: {label or 'unlabelled'} but {verdict}: {step and step.reason}")
    print(
        f"{folder}: proved {reached['true']} of {labelled['true']} true steps, "
        f"refuted {reached['false']} of {labelled['false']} false ones, {labelled['outside']} outside; {wrong} wrong"
    )
    return wrong


if __name__ == "__main__":
    folders = [Path(name) for name in sys.argv[1:]] or [Path(__file__).parents[1] / "readers" / "documents" / "samples"]
    sys.exit(any([score(folder) for folder in folders]))  # noqa: C419
