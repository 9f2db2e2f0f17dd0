"""Whole numbers, and the counters that a document declares and steps itself."""

from __future__ import annotations

import re
from contextlib import nullcontext
from string import ascii_uppercase

from derivations.readers.tex.engine import Engine
from derivations.readers.tex.macros import Command
from derivations.readers.tex.tokens import SPACE, Token, Tokens, tokenise

_DIGITS = tuple("0123456789")


class Counters:
    def __init__(self, tex: Engine) -> None:
        self.tex = tex
        self.values: dict[str, int | None] = {}  # by register; None where only TeX knows it
        tex.provide("newcount", lambda _: self.declare(tex.stream.word().text))
        tex.provide("newcounter", self.newcounter)
        tex.provide("setcounter addtocounter", self.setcounter)
        tex.provide("advance", self.advance)
        tex.provide("value", lambda token: tex.stream.push([token.respelt(r"\c@" + tex.text())]), is_expandable=True)
        tex.provide("the number @Alph @alph", self.show, is_expandable=True)

    def declare(self, register: str) -> None:
        self.values[register] = 0
        self.tex.meanings[register] = Command(register, self.assign)

    def newcounter(self, token: Token) -> None:
        register = r"\c@" + self.tex.text()
        if self.tex.stream.optional() is None:  # or else a section resets it
            self.declare(register)

    def set(self, register: str, value: int | None, is_added: bool = False) -> None:
        if register in self.values:
            old = self.values[register] if is_added else 0
            self.values[register] = (
                None if old is None or value is None or not all(self.tex.conditions) else old + value
            )

    def assign(self, token: Token) -> None:
        if self.tex.stream.take("=") or self.tex.stream.peek() in (*_DIGITS, "`"):
            self.set(token.text, self.number())
        else:
            self.tex.output.append(token)

    def setcounter(self, token: Token) -> None:
        self.set(r"\c@" + self.tex.text(), self.value(self.tex.stream.argument()), token.text == r"\addtocounter")

    def advance(self, token: Token) -> None:
        register = self.tex.unexpandable().text
        if self.tex.stream.take("b"):
            self.tex.stream.take("y")
        self.set(register, self.number(), is_added=True)

    def show(self, token: Token) -> None:
        with self.tex.reading(self.tex.stream.argument()) if token.text[1] == "@" else nullcontext():
            value = self.number()
        if value is not None and token.text[1] == "@":
            letter = ascii_uppercase[value - 1 : value]
            self.tex.push(token.spelling(tokenise(letter if token.text == r"\@Alph" else letter.lower())), token)
        else:
            self.tex.push(
                [token.respelt(r"\thecounter")] if value is None else [*map(token.respelt, str(value))], token
            )

    def value(self, tokens: Tokens) -> int | None:
        """Of all these tokens, as one number."""
        with self.tex.reading([*tokens, Token(r"\relax")]):
            number = self.number()
            return number if self.tex.stream.peek() == r"\relax" else None

    def number(self) -> int | None:
        """The next one in the stream."""
        tex, sign = self.tex, 1
        while (token := tex.unexpandable()).text in ("+", "-"):
            sign *= -1 if token.text == "-" else 1
        if token.text == "`":
            return sign * ord(tex.stream.pop().text[-1])
        if token.text not in _DIGITS:
            if token.text == r"\relax" or not re.match(r"\\[a-zA-Z@]", token.text):
                tex.stream.push([token])
            value = self.values.get(token.text)
            return None if value is None else sign * value
        digits = token.text
        while tex.stream and len(digits) < 10 and (token := tex.stream.pop()).text != SPACE:
            if token.text not in _DIGITS:
                tex.stream.push([token])
                break
            digits += token.text
        return sign * int(digits)
