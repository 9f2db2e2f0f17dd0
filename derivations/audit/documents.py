"""A document's displays, judged through the same graph as lemmas are."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from derivations.audit.graph import judge
from derivations.audit.results import Result
from derivations.audit.runner import Runner
from derivations.readers.documents import read_document


def audit_document(path: Path, runner: Runner) -> Iterable[Result]:
    return judge(read_document(path), runner)
