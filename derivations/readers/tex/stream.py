"""Tokens waiting to be read, from which arguments are taken as TeX takes them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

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

    def word(self) -> Token:
        """Take the next token that is no space."""
        while (token := self.pop()).text == SPACE:
            pass
        return token

    def ahead(self, count: int, skipped: int = 0) -> list[Token]:
        """The next tokens, which stay."""
        end = max(len(self.waiting) - skipped, 0)
        return self.waiting[max(end - count, 0) : end][::-1]

    def taken(self, count: int, dropped: int = 0) -> list[Token]:
        """Take the next tokens, and drop some after them."""
        found = self.ahead(count)
        del self.waiting[len(self.waiting) - count - dropped :]
        return found

    def ungrouped(self) -> Iterator[tuple[int, Token]]:
        """The tokens that stand in no braces, each after how many others, up to the `}` that ends the present group."""
        depth = 0
        for count, token in enumerate(reversed(self.waiting)):
            if not depth:
                yield count, token
            if token.text == "{":
                depth += 1
            elif token.text == "}" and (depth := depth - 1) < 0:
                return

    def until(self, end: str, opened: Token) -> list[Token]:
        """All before the first `end` that stands in no braces. Nothing is consumed if there is none."""
        for count, token in self.ungrouped():
            if token.text == end:
                return self.taken(count, 1)
            if end == "]" and token.text == PARAGRAPH:
                break
        what = "unbalanced braces: this `{` is never closed" if end == "}" else f"a `{end}` is missing"
        raise UnreadError(what, opened)

    def argument(self) -> list[Token]:
        token = self.word()
        return self.until("}", token) if token.text == "{" else [token]

    def optional(self) -> list[Token] | None:
        return self.until("]", self.word()) if self.peek() == "[" else None
