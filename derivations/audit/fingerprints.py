"""A name for a task or a claim that is the same in every run, by which the cache knows it."""

from __future__ import annotations

from collections.abc import Mapping, Set
from dataclasses import fields, is_dataclass
from enum import Enum
from hashlib import sha256
from weakref import WeakKeyDictionary

from flint import fmpq, fmpz

from derivations.kernel.terms import Term
from derivations.theory.tasks import Models

_known = WeakKeyDictionary[Term, str]()  # The steps of a document share most of their terms.


def fingerprint(value: object) -> str:
    """Raises `TypeError` for what is not plain data."""
    return sha256(_spelt(value).encode("utf-8", "backslashreplace")).hexdigest()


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
