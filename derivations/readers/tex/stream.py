"""Tokens waiting to be read, from which arguments are taken as TeX takes them."""

from __future__ import annotations

from collections.abc import Iterable

from derivations.readers.tex.tokens import PARAGRAPH, SPACE, Token, Tokens, UnreadError


class Stream:
    def __init__(self, tokens: Iterable[Token] = ()) -> None:
        self.waiting = list(tokens)[::-1]

    def __bool__(self) -> bool:
        return bool(self.waiting)

    def push(self, tokens: Tokens) -> None:
        self.waiting += reversed(tokens)

    def pop(self) -> Token:
        if not self.waiting:
            raise UnreadError("the file ends in the middle of a command")
        return self.waiting.pop()

    def peek(self) -> str:
        """The next token that is no space."""
        return next((token.text for token in reversed(self.waiting) if token.text != SPACE), "")

    def take(self, text: str) -> bool:
        found = self.peek() == text
        while found and self.pop().text != text:
            pass
        return found

    def until(self, end: str, opened: Token) -> list[Token]:
        """All before the first `end` that stands in no braces. Nothing is consumed if there is none."""
        depth = 0
        for count, token in enumerate(reversed(self.waiting)):
            if depth == 0 and token.text == end:
                found = [self.waiting.pop() for _ in range(count)]
                self.waiting.pop()
                return found
            depth += (token.text == "{") - (token.text == "}")
            if depth < 0 or (end == "]" and token.text == PARAGRAPH):
                break
        what = "unbalanced braces: this `{` is never closed" if end == "}" else f"a `{end}` is missing"
        raise UnreadError(what, opened)

    def argument(self) -> list[Token]:
        while (token := self.pop()).text == SPACE:
            pass
        return self.until("}", token) if token.text == "{" else [token]

    def optional(self) -> list[Token] | None:
        if self.peek() != "[":
            return None
        while (token := self.pop()).text == SPACE:
            pass
        return self.until("]", token)
