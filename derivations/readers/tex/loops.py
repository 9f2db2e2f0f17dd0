r"""Loops over lists, with which authors define a macro for each letter: `\foreach`, `\@for`, `\forcsvlist`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from derivations.readers.tex.engine import Engine
from derivations.readers.tex.parameters import arguments_in, items, unbraced
from derivations.readers.tex.tokens import Token, Tokens, UnreadError, source_of, tokenise

_LONGEST_RANGE = 1_000


class Loops:
    def __init__(self, tex: Engine) -> None:
        self.tex = tex
        tex.provide("@for @tfor", self.kernel_loop)
        tex.provide("foreach", self.foreach)
        tex.provide("forcsvlist ProcessList", self.apply)

    def repeat(self, names: list[Token], rows: Iterable[list[Tokens]], body: Tokens, call: Token) -> None:
        for row in reversed(list(rows)):
            self.tex.push(body, call)
            for name, value in zip(names, row, strict=False):
                self.tex.push([call.respelt(r"\def"), name, *call.braced(value)], call)

    def kernel_loop(self, token: Token) -> None:
        r"""`\@for\x:=a,b\do{…}`, and `\@tfor\x:=ab\do{…}`."""
        stream, name = self.tex.stream, self.tex.stream.word()
        stream.until("=", token)
        listed = stream.until(r"\do", token)
        values = arguments_in(listed) if token.text == r"\@tfor" else filter(None, items(self.written_out(listed)))
        self.repeat([name], ([value] for value in values), stream.argument(), token)

    def written_out(self, listed: Tokens) -> Tokens:
        """A list may be given by its name."""
        listed = unbraced(items(listed, "")[0])
        return self.tex.expanded([Token(r"\expandonce"), *listed]) if len(listed) == 1 else listed

    def foreach(self, token: Token) -> None:
        r"""PGF's `\foreach \x/\y in {a/1, b/2} {…}`."""
        tex, stream, names = self.tex, self.tex.stream, []
        while stream.optional() is not None or not stream.take("i"):
            if stream.peek() not in ("i", "[") and (name := stream.word()).text != "/":
                names.append(name)
            if len(names) > 9:
                raise UnreadError(r"the `in` of this `\foreach` is missing", token)
        stream.take("n")
        values = _with_ranges(items(self.written_out(stream.argument())), token)
        body = stream.argument() if stream.peek() == "{" else stream.until(";", token)
        tex.push([token.respelt(r"\endgroup")], token)
        self.repeat(names, (items(value, "/") if names[1:] else [value] for value in values), body, token)
        tex.push([token.respelt(r"\begingroup")], token)

    def apply(self, token: Token) -> None:
        first, second = self.tex.stream.argument(), self.tex.stream.argument()
        handler, values = (
            (first, [*filter(None, items(second))]) if "csv" in token.text else (second, [*arguments_in(first)])
        )
        for value in reversed(values):
            self.tex.push([*handler, *token.braced(value)], token)


def _with_ranges(values: list[Tokens], call: Token) -> Iterator[Tokens]:
    """`A,...,Z` and `1,3,...,9` written out."""
    texts = list(map(source_of, values))
    for position, value in enumerate(values):
        if texts[position] != "...":
            yield value
            continue
        around = [*texts[max(position - 2, 0) : position], *texts[position + 1 : position + 2]]
        is_letters = all(re.fullmatch("[a-zA-Z]", text) for text in around)
        if not 0 < position < len(values) - 1 or not (is_letters or all(re.fullmatch(r"-?\d{1,9}", t) for t in around)):
            return  # of lengths or angles, in a picture
        *before, first, last = (ord(text) if is_letters else int(text) for text in around)
        is_stepped = before and texts[position - 3 : position - 2] != ["..."]
        step = (first - before[0] if is_stepped else 0) or (1 if last > first else -1)
        for number in range(first + step, last, step)[:_LONGEST_RANGE]:
            yield call.spelling(tokenise(chr(number) if is_letters else str(number)))
