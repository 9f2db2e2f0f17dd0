"""The results of a document: each lemma or theorem with its proof, and each display that is part of none."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from derivations.readers.prose.assertions import Assertion
from derivations.readers.prose.scopes import Heading
from derivations.readers.tex.tokens import Token
from derivations.theory.statements import DISPLAY, Statement, Step


def results(
    assertions: Sequence[Assertion], steps: Sequence[Step], named: Mapping[str, Heading], source: str
) -> Iterator[Statement]:
    """`named` has the statement that each label stands in.

    A claim in words makes no result, since the steps of its proof would vouch for what was never read.
    """
    stated = {one.scope.heading for one in assertions if one.scope.is_statement}
    groups = defaultdict[Heading | Token, list[int]](list)
    for number, assertion in enumerate(assertions):
        heading = assertion.scope.heading
        groups[heading if heading and heading.is_result and heading in stated else assertion.display].append(number)
    ids = dict(_ids(list(groups), source))
    for part, numbers in groups.items():
        first, own = assertions[numbers[0]], tuple(steps[number] for number in numbers)
        display = Statement(id=ids[part], source=source, kind=DISPLAY, title=first.scope.title, steps=own)
        if isinstance(part, Token):
            yield replace(display, file=part.file, line=part.line)
            continue
        cited = (named[name] for name in sorted(part.cites) if name in named)
        mentions = tuple(dict.fromkeys(ids[other] for other in cited if other in ids and other is not part))
        start = part.start or first.display
        yield replace(display, kind=part.kind, title=part.title, mentions=mentions, file=start.file, line=start.line)


def _ids(parts: list[Heading | Token], source: str) -> Iterator[tuple[Heading | Token, str]]:
    seen = Counter[str]()
    for part in parts:
        if isinstance(part, Heading):
            id = re.sub(r"[^\w.]+", "-", part.names[0] if part.names else part.title.lower()).strip("-") or part.kind
        else:
            id = f"line-{part.line}" if part.file == source else f"{Path(part.file).stem}-line-{part.line}"
        seen[id] += 1
        yield part, id if seen[id] == 1 else f"{id}-{seen[id]}"
