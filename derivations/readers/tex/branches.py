r"""LaTeX's tests that take their branches as arguments: `\ifthenelse`, `\iftoggle`, `\@ifstar`, `\IfValueTF`."""

from __future__ import annotations

import re
from collections.abc import Callable

from derivations.readers.math.notation import commands
from derivations.readers.tex.stream import Stream
from derivations.readers.tex.tokens import Token, Tokens, source_of

NO_VALUE, STARRED = "-NoValue-", r"\BooleanTrue"  # what xparse passes for a missing option, and for a star
_XPARSE = [f"If{test}{cases}" for test in ("Value", "NoValue", "Boolean") for cases in ("TF", "T", "F")]
_SWITCHES = commands("newtoggle newbool newboolean toggletrue togglefalse booltrue boolfalse")
_SETTERS = commands("settoggle setbool setboolean")
_TESTS = commands("@ifstar @ifnextchar ifthenelse ifstrempty ifblank ifstrequal iftoggle ifbool " + " ".join(_XPARSE))
BRANCHING = _SWITCHES | _SETTERS | _TESTS


class Branches:
    r"""`flags` are those of `\newif`, and `value` gives the body of a macro."""

    def __init__(self, stream: Stream, flags: dict[str, bool], value: Callable[[Token], Tokens]) -> None:
        self.stream, self.flags, self.value = stream, flags, value

    def obey(self, token: Token) -> None:
        if token.text in _TESTS:
            self.choose(token)
        else:
            name = self.text()
            self.flags[r"\if" + name] = (self.text() if token.text in _SETTERS else token.text).endswith("true")

    def text(self) -> str:
        return source_of(self.stream.argument())

    def choose(self, token: Token) -> None:
        """Where only TeX could tell, both branches are read, after a mark that leaves a formula unread."""
        holds, cases = self.test(token.text), re.search("TF$|[TF]$", token.text)
        branches = {case: self.stream.argument() for case in (cases[0] if cases else "TF")}
        if token.text == r"\@ifstar":
            holds = self.stream.take("*")
        elif isinstance(holds, str):
            holds = self.stream.peek() == holds
        if holds is None:
            self.stream.push([token.respelt(r"\undecided"), *branches["T"], *branches["F"]])
        else:
            self.stream.push(branches.get("T" if holds else "F", []))

    def test(self, command: str) -> bool | str | None:
        """Whether it holds, or else the token that must follow the branches."""
        if command == r"\@ifstar":
            return "*"
        if command == r"\ifthenelse":
            return self.condition(self.stream.argument())
        subject = self.text()
        if command == r"\@ifnextchar":
            return "{" if subject == r"\bgroup" else subject
        if command in (r"\iftoggle", r"\ifbool"):
            return self.flags.get(r"\if" + subject)
        if command.startswith(r"\IfBoolean"):
            return subject == STARRED
        if command.startswith(r"\If"):
            return (subject == NO_VALUE) == command.startswith(r"\IfNo")
        return subject == (self.text() if command == r"\ifstrequal" else "")

    def condition(self, tokens: Tokens) -> bool | None:
        text = source_of(part for token in tokens for part in self.value(token))
        if equal := re.fullmatch(r"\\equal\{(.*)\}\{([^{}]*)\}|\\isempty\{(.*)\}", text):
            return (equal[1] or equal[3] or "") == (equal[2] or "")
        flag = re.fullmatch(r"\\boolean\{(\w+)\}", text)
        return self.flags.get(r"\if" + flag[1]) if flag else None
