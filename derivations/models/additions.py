"""The words and sorts that a user's program has added, packed for a worker that has not run that program."""

from __future__ import annotations

import pickle
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from derivations.models.candidates import GENERATORS
from derivations.models.model import READERS
from derivations.models.vocabulary import WORDS

_TABLES: tuple[dict[str, Any], ...] = (WORDS, READERS, GENERATORS)


def added() -> Iterator[tuple[int, str, Any]]:
    for number, table in enumerate(_TABLES):
        for name, value in table.items():
            if not getattr(getattr(value, "compute", value), "__module__", "").startswith(f"{__package__}."):
                yield number, name, value


def packed() -> list[bytes]:
    """One that cannot be packed is left out. Models then cannot compute it, and so refute nothing by it."""
    import cloudpickle

    found = []
    for addition in added():
        with suppress(TypeError, pickle.PicklingError):
            found.append(cloudpickle.dumps(addition))
    return found


def adopt(additions: list[bytes]) -> None:
    for number, name, value in map(pickle.loads, additions):
        _TABLES[number][name] = value
