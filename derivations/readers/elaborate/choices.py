"""Notation with more than one reading. Custom settles some of it, and the rest is read in every way."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple


class Question(NamedTuple):
    text: str
    ways: int
    is_open: bool  # no custom favours its first answer


class Choices:
    """The answers of one reading. A question that has none yet gets its first, and is noted."""

    def __init__(self, answers: Mapping[str, int] | None = None) -> None:
        self.answers, self.asked = dict(answers or {}), dict[str, Question]()
        self.misgiving = ""  # about an answer on which no alarm may rest

    def either(self, question: str, ways: int = 2) -> int:
        return self._answer(Question(question, ways, is_open=True))

    def unusually(self, reading: str, ways: int = 2) -> int:
        """0 for the customary reading. The text says what another would be."""
        return self._answer(Question(reading, ways, is_open=False))

    def _answer(self, question: Question) -> int:
        self.asked[question.text] = question
        return self.answers.get(question.text, 0)

    def others(self, is_open: bool) -> list[tuple[str, Choices]]:
        """The readings that differ from this one in one answer."""
        return [
            (text, Choices({**self.answers, text: way}))
            for text, question in self.asked.items()
            if question.is_open == is_open and text not in self.answers
            for way in range(1, question.ways)
        ]
