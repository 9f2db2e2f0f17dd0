r"""TeX's `\if … \else … \fi`. The dead branch is skipped; where only TeX could tell which that is, both are read."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from operator import eq, gt, lt

from derivations.readers.tex.counters import Counters
from derivations.readers.tex.engine import Engine
from derivations.readers.tex.macros import Command, Macro, is_same
from derivations.readers.tex.tokens import SPACE, Token, UnreadError, tokenise

COMPARISONS = {"<": lt, "=": eq, ">": gt}
_UNDECIDED = "this formula depends on a condition that only TeX can decide"
_NOTHING = (r"\undefined", r"\@undefined", r"\relax")


class Conditionals:
    def __init__(self, tex: Engine, counters: Counters) -> None:
        self.tex, self.counters = tex, counters
        tests: dict[str, Callable[[], bool | None]] = {
            r"\iftrue": lambda: True,
            r"\iffalse": lambda: False,
            r"\ifundecided": lambda: None,
            r"\ifmmode": lambda: tex.is_in_formula,
            r"\ifdefined": lambda: tex.is_defined(tex.stream.word().text),
            r"\ifcsname": lambda: tex.is_defined("\\" + tex.text(tex.stream.until(r"\endcsname", tex.call))),
            r"\ifx": self.have_one_meaning,
            r"\if": self.are_one_character,
            r"\ifnum": self.compare,
            r"\ifodd": lambda: None if (number := counters.number()) is None else number % 2 == 1,
        }
        self.tests = tests
        tex.meanings |= {name: Command(name, partial(self.begin, test), True, True) for name, test in tests.items()}
        tex.meanings |= {r"\ifcase": Command(r"\ifcase", self.case, True, True), r"\iff": r"\iff"}
        tex.families.append((r"\if", Command("", self.unknown, True, True)))
        tex.provide("else or", self.otherwise, is_expandable=True)
        tex.provide("fi", lambda _: tex.conditions and tex.conditions.pop(), is_expandable=True)
        tex.provide("unless", self.unless, is_expandable=True)
        tex.provide("newif", self.newif)

    def newif(self, token: Token) -> None:
        name = self.tex.stream.word().text
        self.tex.meanings[name] = self.tex.meanings[r"\iffalse"]
        for value in ("true", "false"):
            setter = Macro([Token(r"\let"), Token(name), *tokenise(rf"\if{value}")])
            self.tex.define("\\" + name[3:] + value, setter, is_global=True)

    def begin(self, test: Callable[[], bool | None], token: Token) -> None:
        holds = test()
        if holds is None and self.tex.is_in_formula:
            self.tex.fault(_UNDECIDED, token)
        if holds is not False or self.skip(token, r"\else") != r"\fi":
            self.tex.conditions.append(holds is not None)

    def unknown(self, token: Token) -> None:
        """A package's. Before a brace it takes its branches as arguments, and no `\\fi` ends it."""
        if self.tex.stream.peek() != "{":
            self.begin(lambda: None, token)
        elif self.tex.is_in_formula:
            self.tex.fault(_UNDECIDED, token)

    def unless(self, token: Token) -> None:
        command = self.tex.meaning(self.tex.stream.word().text)
        test = self.tests.get(command.name if isinstance(command, Command) else "", lambda: None)
        self.begin(lambda: None if (holds := test()) is None else not holds, token)

    def case(self, token: Token) -> None:
        number = self.counters.number()
        if number is None:
            return self.begin(lambda: None, token)
        stop = r"\or"
        while number and stop == r"\or":
            stop, number = self.skip(token, r"\or", r"\else"), number - 1
        return None if stop == r"\fi" else self.tex.conditions.append(True)

    def otherwise(self, token: Token) -> None:
        if self.tex.conditions and self.tex.conditions[-1]:
            self.tex.conditions.pop()
            self.skip(token)

    def skip(self, start: Token, *stops: str) -> str:
        r"""Drop all up to the matching `\fi` or one of `stops`, and say which it was."""
        stream, depth, previous = self.tex.stream, 0, ""
        for count, token in enumerate(reversed(stream.waiting)):
            meaning = self.tex.meaning(token.text) if len(token.text) > 2 and previous != r"\newif" else None
            previous = previous if token.text == SPACE else token.text
            if not isinstance(meaning, Command):
                continue
            if depth == 0 and meaning.name in (*stops, r"\fi"):
                stream.taken(count, 1)
                return meaning.name
            takes_arguments = meaning.obey == self.unknown and [t.text for t in stream.ahead(1, count + 1)] == ["{"]
            depth += (meaning.opens_conditional and not takes_arguments) - (meaning.name == r"\fi")
        raise UnreadError(rf"the `\fi` of this `{start.text}` is missing", start)

    def have_one_meaning(self) -> bool:
        tex = self.tex
        names = tex.stream.word().text, tex.stream.word().text
        first, second = (tex.meanings.get(name) or name for name in names)
        if names[1] in _NOTHING and names[0].startswith("\\") and names[0] != names[1]:
            return not tex.is_defined(names[0])
        if names[0] in _NOTHING[:2]:
            return not tex.is_defined(names[1])
        return is_same(*("{" if name == r"\bgroup" else m for name, m in zip(names, (first, second), strict=True)))

    def are_one_character(self) -> bool:
        r"""To `\if`, all commands are alike."""
        texts = []
        for _ in range(2):
            token = self.tex.unexpandable()
            texts.append((self.tex.stream.word() if token.text == r"\noexpand" else token).text)
        return texts[0] == texts[1] or min(map(len, texts)) > 1

    def compare(self) -> bool | None:
        left = self.counters.number()
        if (sign := self.tex.stream.peek()) not in COMPARISONS:
            return None
        self.tex.stream.take(sign)
        right = self.counters.number()
        return None if left is None or right is None else bool(COMPARISONS[sign](left, right))
