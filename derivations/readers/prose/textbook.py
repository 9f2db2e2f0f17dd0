"""The theorems of the checked library that the words beside a step name."""

from __future__ import annotations

import re

from derivations.readers.prose.assertions import Assertion

_NAMES = {
    "hoeffding": r"hoeffding(?!\S* lemma)",
    "hoeffding_lemma": r"hoeffding(?!\S* (inequality|bound))",
    "azuma": "azuma",
    "bernstein": "bernstein",
    "sub_gaussian_tail": r"sub-? ?gaussian",
}


def theorems_named(step: Assertion) -> tuple[str, ...]:
    """The title of a statement counts for its claim. A proof may not use the theorem that it is a proof of."""
    scope = step.scope
    words = f"{step.words} {scope.heading.words if scope.heading and scope.is_statement else ''}"
    proving = " ".join(heading.words for heading in scope.proving)
    return tuple(id for id, name in _NAMES.items() if re.search(name, words) and not re.search(name, proving))
