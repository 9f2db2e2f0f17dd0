"""Ambiguous notation is read in every way, never guessed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from derivations.readers.tex.tokens import Token, UnreadError

MOST_READINGS = 8
T = TypeVar("T")


class Fork(Exception):
    """The reading cannot go on without a choice."""

    def __init__(self, key: str, ways: int, question: str, token: Token) -> None:
        self.key, self.ways, self.question, self.token = key, ways, question, token


class Choices:
    """The choices of one reading, and what else it has to tell the author."""

    def __init__(self, made: dict[str, int] | None = None) -> None:
        self.made = made or {}
        self.remarks: dict[str, None] = {}

    def choose(self, key: str, question: str, token: Token, ways: int = 2) -> int:
        """The same key gets the same answer throughout a step."""
        if key not in self.made:
            raise Fork(key, ways, question, token)
        return self.made[key]


class Readings(NamedTuple, Generic[T]):
    values: tuple[T, ...]
    question: str  # empty if there is one reading
    remarks: tuple[str, ...]

    def only(self) -> T:
        if self.question:
            raise UnreadError(self.question)
        return self.values[0]


def readings(read: Callable[[Choices], T]) -> Readings[T]:
    """All that `read` can return."""
    pending, values, first = [Choices()], [], None
    remarks: dict[str, None] = {}
    while pending:
        choices = pending.pop()
        try:
            values.append(read(choices))
            remarks |= choices.remarks
        except Fork as fork:
            first = first or fork
            pending += [Choices({**choices.made, fork.key: way}) for way in reversed(range(fork.ways))]
        if first and len(pending) + len(values) > MOST_READINGS:
            raise UnreadError(first.question, first.token)
    distinct = tuple(dict.fromkeys(values))
    return Readings(distinct, first.question if first and len(distinct) > 1 else "", tuple(remarks))
