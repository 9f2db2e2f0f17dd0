"""A name for a task or a claim that is the same in every run, by which the cache knows it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Set
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from hashlib import sha256
from weakref import WeakKeyDictionary

from flint import fmpq, fmpz

from derivations.kernel.terms import Term
from derivations.theory.readings import Reading, Readings
from derivations.theory.tasks import Models

LINE = re.compile(r"(?<=\bline )\d+")

_known = WeakKeyDictionary[Term, str]()  # The steps of a document share most of their terms.


def fingerprint(value: object) -> str:
    """Raises `TypeError` for what is not plain data."""
    return sha256(_spelt(value).encode("utf-8", "backslashreplace")).hexdigest()


def placeless(task: object) -> tuple[str, tuple[str, ...]]:
    """A fingerprint that stays when lines or steps are put in above it, and the lines that the task's words name."""
    text = _spelt(_unnumbered(task) if isinstance(task, Readings) else task)
    lines = tuple(sorted(set(LINE.findall(text)), key=lambda line: (len(line), line)))
    ranks = {line: str(rank) for rank, line in enumerate(lines)}
    return fingerprint((type(task).__name__, LINE.sub(lambda line: ranks[line[0]], text))), lines


def _unnumbered(task: Readings) -> Readings:
    """The numbers of other steps only label them."""

    def unnumbered(reading: Reading) -> Reading:
        known = tuple(one._replace(steps=(0,) * len(one.steps)) for one in reading.known)
        return replace(reading, earlier=tuple((0, formula) for _, formula in reading.earlier), known=known)

    informed = task.informed and unnumbered(task.informed)
    return task._replace(readings=tuple(map(unnumbered, task.readings)), informed=informed)


def _spelt(value: object) -> str:
    if isinstance(value, Term):
        if (name := _known.get(value)) is None:
            name = _known[value] = fingerprint((value.op, value.data, *value.args))[:32]
        return name
    if isinstance(value, str | int | float | Enum | fmpq | fmpz | None):
        return repr(value)
    if isinstance(value, Models):
        if value.models:
            raise TypeError("a model may hold the user's own code, which has no fingerprint")
        return "()"  # Their place is only there to be blamed.
    if isinstance(value, tuple | list):
        return f"({','.join(map(_spelt, value))})"
    if isinstance(value, Mapping):
        return _spelt(frozenset(map(_spelt, value.items())))
    if isinstance(value, Set):
        return f"{{{','.join(sorted(map(_spelt, value)))}}}"
    if is_dataclass(value):
        return type(value).__name__ + _spelt([getattr(value, field.name) for field in fields(value)])
    raise TypeError(f"a {type(value).__name__} has no fingerprint")
