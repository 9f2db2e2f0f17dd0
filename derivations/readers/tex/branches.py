r"""LaTeX's tests that take their branches as arguments: `\ifthenelse`, `\iftoggle`, `\@ifstar`, `\IfValueTF`."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from derivations.readers.tex.conditionals import COMPARISONS
from derivations.readers.tex.counters import Counters
from derivations.readers.tex.engine import Engine
from derivations.readers.tex.macros import Macro
from derivations.readers.tex.parameters import NO_VALUE, TRUE
from derivations.readers.tex.tokens import Token, Tokens, source_of


class Branches:
    def __init__(self, tex: Engine, counters: Counters) -> None:
        self.tex, self.counters = tex, counters
        tests: dict[str, Callable[[], bool | None]] = {
            "ifthenelse": lambda: self.condition(tex.stream.argument()),
            "ifstrempty ifblank @ifempty @ifmtarg": lambda: not self.typed(),
            "notblank": lambda: bool(self.typed()),
            "ifstrequal": lambda: self.typed() == self.typed(),
            "IfEq IfStrEq": lambda: tex.text() == tex.text(),
            "ifdef": lambda: tex.is_defined(self.typed()),
            "ifundef": lambda: not tex.is_defined(self.typed()),
            "ifcsdef": lambda: tex.is_defined("\\" + tex.text()),
            "ifcsundef @ifundefined": lambda: not tex.is_defined("\\" + tex.text()),
            "ifdefempty ifdefvoid": lambda: self.body() == "",
            "ifdefstring": lambda: self.body() == self.typed(),
            "ifbool": lambda: self.flag(tex.text()),
            "iftoggle": lambda: self.flag("toggle@" + tex.text()),
            "nottoggle": lambda: _negated(self.flag("toggle@" + tex.text())),
            "ifnumcomp": lambda: self.compared(tex.stream.argument(), self.typed(), tex.stream.argument()),
        }
        for names, test in tests.items():
            tex.provide(names, partial(self.choose, test, "TF"), is_expandable=True)
        of_xparse = {
            "Value": lambda: self.typed() != NO_VALUE,
            "NoValue": lambda: self.typed() == NO_VALUE,
            "Boolean": lambda: self.typed() == TRUE,
            "Blank": lambda: not self.typed(),
        }
        for name, test in of_xparse.items():
            for cases in ("TF", "T", "F"):
                tex.provide(f"If{name}{cases}", partial(self.choose, test, cases), is_expandable=True)
        tex.provide("@ifstar @ifnextchar kernel@ifnextchar new@ifnextchar", self.look_ahead)

    def typed(self) -> str:
        return source_of(self.tex.stream.argument())

    def body(self) -> str:
        macro = self.tex.meanings.get(self.typed())
        return source_of(map(Token, macro.texts)) if isinstance(macro, Macro) else ""

    def flag(self, name: str) -> bool | None:
        meanings = self.tex.meanings
        return {meanings[r"\iftrue"]: True, meanings[r"\iffalse"]: False}.get(meanings.get(r"\if" + name))

    def choose(self, test: Callable[[], bool | None], cases: str, token: Token) -> None:
        holds, branches = test(), {case: self.tex.stream.argument() for case in cases}
        if holds is not None:
            return self.tex.push(branches.get("T" if holds else "F", []), token)
        both = [token.respelt(r"\ifundecided"), token.respelt(r"\relax"), *branches["T"], *branches["F"]]
        return self.tex.push([*both, token.respelt(r"\fi")], token)

    def look_ahead(self, token: Token) -> None:
        stream = self.tex.stream
        wanted = "*" if token.text == r"\@ifstar" else self.typed().replace(r"\bgroup", "{")
        yes, no = stream.argument(), stream.argument()
        self.tex.push(
            yes if (stream.take("*") if token.text == r"\@ifstar" else stream.peek() == wanted) else no, token
        )

    def compared(self, left: Tokens, sign: str, right: Tokens) -> bool | None:
        first, second = self.counters.value(left), self.counters.value(right)
        if first is None or second is None or sign not in COMPARISONS:
            return None
        return bool(COMPARISONS[sign](first, second))

    def condition(self, tokens: Tokens) -> bool | None:
        r"""That of `\ifthenelse`, whose `\AND` and `\OR` go from left to right."""
        tex = self.tex
        with tex.reading(tokens):
            holds = self.simple_condition()
            while (joint := tex.stream.peek().lower()) in (r"\and", r"\or"):
                tex.stream.word()
                other, decisive = self.simple_condition(), joint == r"\or"
                holds = decisive if decisive in (holds, other) else None if None in (holds, other) else other
            return None if tex.stream.peek() else holds

    def simple_condition(self) -> bool | None:
        tex = self.tex
        match (token := tex.stream.word()).text:
            case r"\not" | r"\NOT":
                return _negated(self.simple_condition())
            case r"\(":
                return self.condition(tex.stream.until(r"\)", token))
            case r"\equal":
                return tex.text() == tex.text()
            case r"\isempty":
                return not self.typed()
            case r"\isundefined":
                return not tex.is_defined(self.typed())
            case r"\boolean":
                return self.flag(tex.text())
        tex.stream.push([token])
        rest = []
        while not re.fullmatch(r"(?i)(\\and|\\or)?", tex.stream.peek()):
            rest.append(tex.stream.word())
        cut = next((k for k, token in enumerate(rest) if token.text in COMPARISONS), None)
        return self.compared(rest[:cut], rest[cut].text, rest[cut + 1 :]) if cut else None


def _negated(holds: bool | None) -> bool | None:
    return None if holds is None else not holds
