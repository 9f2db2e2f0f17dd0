r"""The author's macros, conditionals and `\input`s, expanded without running TeX.

A token that comes from a macro's body is placed where the macro was used, and an argument stays where it was typed.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from operator import eq, gt, lt
from pathlib import Path
from typing import NamedTuple

from derivations.errors import InputError
from derivations.readers.files.sources import Sources
from derivations.readers.math.notation import commands
from derivations.readers.tex.branches import BRANCHING, NO_VALUE, STARRED, Branches
from derivations.readers.tex.stream import Stream
from derivations.readers.tex.tokens import (
    DIRECTIVE,
    FAULT,
    SPACE,
    Token,
    Tokens,
    UnreadError,
    source_of,
    tokenise,
)

MOST_EXPANSION = 200_000  # tokens that one use of a macro may come to
THEOREM = "%theorem "  # followed by an environment's name and its heading
_LONGEST_NAME = 200  # of a file
_STRUCTURAL = "proof|^pf|^(theorem|lemma|corollary|proposition|claim)$"  # keep their meaning, however they are typeset
_END_OF_FILE = "%end"
_NO_CONDITIONALS = BRANCHING | commands("iff ifdef ifdefempty ifcsdef")
_PHYSICS = (
    r"\DeclarePairedDelimiter\abs\lvert\rvert \DeclarePairedDelimiter\norm\lVert\rVert \let\flatfrac\frac"
    r"\DeclarePairedDelimiter\pqty() \DeclarePairedDelimiter\bqty[] \DeclarePairedDelimiter\Bqty\{\}"
    r"\def\qty{\@ifnextchar\bgroup\Bqty\relax}"
)
_UNIVERSAL = r"\DeclareMathOperator\lcm{lcm}\def\texorpdfstring#1#2{#1}\def\operatornamewithlimits{\operatorname}"


class Macro(NamedTuple):
    body: Tokens
    ends: tuple[str, ...] = ()  # for each argument, the token that ends it, or "" for a braced one
    options: tuple[Tokens | None, ...] = ()  # the defaults of the optional arguments before those; None for a star
    prefix: Tokens = ()  # what must follow the name, as in \def\f(#1){…}
    is_sized: bool = False  # takes a star or a size, as a paired delimiter does
    is_final: bool = False  # \let to a built-in command, which keeps its meaning if that is redefined


class Expander:
    def __init__(self, root: str, sources: Sources, read: Callable[[str], Tokens]) -> None:
        self.stream, self.folder = Stream([*tokenise(_UNIVERSAL), *read(root)]), Path(root).parent
        self.sources, self.read = sources, read
        self.open_files = [(Path(sources.identity(root)), False)]  # each with whether only its definitions are wanted
        self.macros: dict[str, Macro | None] = {}
        self.groups: list[dict[str, Macro | None]] = []  # what to restore at the end of each
        self.flags: dict[str, bool] = {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": True}
        self.conditions: list[bool] = []  # for each open conditional, whether it was decided
        self.expanding, self.expanded = Token(""), 0
        self.primitives: dict[str, Callable[[Token], object]] = {
            **dict.fromkeys(commands("newcommand renewcommand providecommand DeclareRobustCommand"), self.newcommand),
            **dict.fromkeys(commands("def gdef edef xdef"), self.define),
            **dict.fromkeys(commands("NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand"), self.xparse),
            **dict.fromkeys(commands("newenvironment renewenvironment"), self.newenvironment),
            **dict.fromkeys(commands("DeclarePairedDelimiter DeclarePairedDelimiterX"), self.delimiter),
            **dict.fromkeys(commands("input include subfile"), self.input),
            **dict.fromkeys(commands("usepackage RequirePackage"), self.usepackage),
            **dict.fromkeys(commands("newtheorem spnewtheorem"), self.newtheorem),
            **dict.fromkeys(BRANCHING, Branches(self.stream, self.flags, self.value).obey),
            r"\DeclarePairedDelimiterXPP": self.delimiter,
            r"\DeclareMathOperator": self.operator,
            r"\let": self.let,
            r"\newif": lambda _: self.flags.update({self.stream.argument()[0].text: False}),
            r"\else": self.otherwise,
            r"\fi": lambda _: self.conditions and self.conditions.pop(),
            r"\endinput": self.endinput,
            r"\end{document}": self.endinput,
            _END_OF_FILE: lambda _: self.open_files.pop(),
        }

    def __iter__(self) -> Iterator[Token]:
        while self.stream:
            token = self.stream.pop()
            try:
                found = self.expand(token)
            except UnreadError as error:
                place = error.token or token
                if token.text not in self.macros:
                    raise InputError(f"{error}, in `{token.text}`", place.file, place.line, place.column) from None
                found = [place.respelt(FAULT + str(error))]
            if not self.open_files[-1][1]:
                yield from found
            else:
                yield from (t for t in found if t.text.startswith(THEOREM))

    def expand(self, token: Token) -> Tokens:
        """What is final of this token. What needs reading again goes back on the stream."""
        text = token.text
        if text == "{":
            self.groups.append({})
        elif text == "}" and self.groups:
            self.macros |= self.groups.pop()
        elif text == "$" and self.stream.peek() == r"\def":
            return [token, token.respelt(SPACE)]
        elif macro := self.macros.get(text):
            return self.use(macro, token)
        elif text in self.primitives:
            self.primitives[text](token)
            return []
        elif text.startswith(r"\if") and text not in _NO_CONDITIONALS:
            self.conditional(token)
            return []
        elif (flag := re.fullmatch(r"\\(\w+)(true|false)", text)) and r"\if" + flag[1] in self.flags:
            self.flags[r"\if" + flag[1]] = flag[2] == "true"
            return []
        elif text.startswith(DIRECTIVE):
            return self.directive(token)
        return [token]

    def directive(self, token: Token) -> Tokens:
        """A directive's mathematics may use the document's macros, so it is sent through them."""
        word, _, rest = token.text.removeprefix(DIRECTIVE).replace("\t", " ").partition(" ")
        if word == "preamble":
            if not self.include(rest.strip(), token, definitions_only=True):
                raise InputError(f"the preamble {rest.strip()!r} was not found", token.file, token.line)
            return []
        self.stream.push([*(token.respelt(t.text) for t in tokenise(rest)), token.respelt(DIRECTIVE.strip())])
        return [token.respelt(DIRECTIVE + word)]

    def use(self, macro: Macro, call: Token) -> Tokens:
        if macro.is_final:
            return [call.respelt(token.text) for token in macro.body]
        stream, arguments = self.stream, []
        if macro.is_sized and not stream.take("*"):
            stream.optional()
        for token in macro.prefix:
            stream.take(token.text)
        for default in macro.options:
            given = [call.respelt(STARRED)] * stream.take("*") if default is None else stream.optional()
            arguments.append([call.respelt(token.text) for token in default or ()] if given is None else given)
        arguments += [stream.until(end, call) if end else stream.argument() for end in macro.ends]
        result: list[Token] = []
        body = iter(macro.body)
        for token in body:
            if token.text != "#":
                result.append(call.respelt(token.text))
            elif (number := next(body, token).text).isdigit() and 0 < int(number) <= len(arguments):
                result += arguments[int(number) - 1]
            else:
                result.append(call.respelt("#"))
        self.count(call, len(result))
        stream.push(result)
        return []

    def count(self, call: Token, size: int) -> None:
        """A loop shows as ever more tokens, with no progress through the file."""
        if call.file != self.expanding.file or call[2:] > self.expanding[2:]:
            self.expanding, self.expanded = call, 0
        self.expanded += size + 1
        if self.expanded > MOST_EXPANSION:
            problem = f"the macro `{call.text}` loops, or expands to more than {MOST_EXPANSION:,} tokens"
            raise InputError(problem, call.file, call.line, call.column)

    def assign(self, name: str, macro: Macro | None, is_global: bool = False) -> None:
        old = self.macros.get(name)
        if not all(self.conditions) and old and macro and source_of(old.body) != source_of(macro.body):
            macro = Macro(
                [Token(f"{FAULT}`{name}` is defined in two ways, under a condition that only TeX can decide")]
            )
        if self.groups and not is_global:
            self.groups[-1].setdefault(name, old)
        self.macros[name] = macro

    def value(self, token: Token) -> Tokens:
        macro = self.macros.get(token.text)
        return macro.body if macro and not macro.ends else [token]

    def name(self) -> str:
        self.stream.take("*")
        return source_of(self.stream.argument())

    def signature(self) -> tuple[tuple[str, ...], tuple[Tokens, ...]]:
        count, default = source_of(self.stream.optional() or ()), self.stream.optional()
        options = () if default is None else (default,)
        return ("",) * ((int(count) if count in tuple("123456789") else 0) - len(options)), options

    def newcommand(self, token: Token) -> None:
        name, (ends, options), body = self.name(), self.signature(), self.stream.argument()
        if token.text != r"\providecommand" or not self.macros.get(name):
            self.assign(name, Macro(body, ends, options))

    def newenvironment(self, token: Token) -> None:
        name, (ends, options) = self.name(), self.signature()
        begin, end = self.stream.argument(), self.stream.argument()
        if not re.search(_STRUCTURAL, name, re.IGNORECASE):
            self.assign(rf"\begin{{{name}}}", Macro(begin, ends, options))
            self.assign(rf"\end{{{name}}}", Macro(end))

    def xparse(self, token: Token) -> None:
        name, signature, body = self.name(), source_of(self.stream.argument()), self.stream.argument()
        if simple := re.fullmatch(r"((?:[so\s]|O\{[^{}]*\})*)([m\s]*)", signature):
            options = tuple(
                None if kind == "s" else list(tokenise(NO_VALUE if kind else default))
                for kind, default in re.findall(r"([so])|O\{([^{}]*)\}", simple[1])
            )
            self.assign(name, Macro(body, ("",) * simple[2].count("m"), options))
        else:
            self.assign(name, Macro([Token(f"{FAULT}the arguments `{signature}` of `{name}` are not read")]))

    def define(self, token: Token) -> None:
        name, pattern = self.stream.argument()[0].text, []
        while self.stream.peek() != "{":
            pattern += [t for t in (self.stream.pop(),) if t.text != SPACE]
        body, marks = self.stream.argument(), [k for k, t in enumerate(pattern) if t.text == "#"]
        ends = tuple(source_of(pattern[k + 2 : k + 3]).replace("#", "") for k in marks)
        if token.text in (r"\edef", r"\xdef"):
            body = [part for inner in body for part in self.value(inner)]
        macro = Macro(body, ends, prefix=pattern[: marks[0]] if marks else pattern)
        if name not in (r"\csname", r"\expandafter"):
            self.assign(name, macro, is_global=token.text in (r"\gdef", r"\xdef"))

    def let(self, token: Token) -> None:
        name = (
            self.stream.pop().text
            if self.stream.waiting[-1:] and self.stream.waiting[-1].text != SPACE
            else self.name()
        )
        self.stream.take("=")
        while (meaning := self.stream.pop()).text == SPACE:
            pass
        if meaning.text in self.flags:
            self.flags[name] = self.flags[meaning.text]
        elif meaning.text in (r"\relax", r"\undefined"):
            self.assign(name, None)
        else:
            self.assign(name, self.macros.get(meaning.text) or Macro([meaning], is_final=True))

    def operator(self, token: Token) -> None:
        name, body = self.name(), self.stream.argument()
        self.assign(name, Macro([Token(r"\operatorname"), Token("{"), *body, Token("}")]))

    def delimiter(self, token: Token) -> None:
        stream, name, (ends, _) = self.stream, self.name(), self.signature()
        is_wrapped = token.text.endswith("XPP")
        before, left, right = stream.argument() if is_wrapped else [], stream.argument(), stream.argument()
        after = stream.argument() if is_wrapped else []
        inside, ends = (stream.argument(), ends) if token.text.endswith(("X", "XPP")) else (list(tokenise("#1")), ("",))
        inside = [t.respelt(r"\middle") if t.text == r"\delimsize" else t for t in inside]
        body = [*before, Token(r"\left"), *left, *inside, Token(r"\right"), *right, *after]
        self.assign(name, Macro(body, ends, is_sized=True))

    def newtheorem(self, token: Token) -> None:
        name = self.name()
        self.stream.optional()
        heading = source_of(self.stream.argument())
        self.stream.optional()
        self.stream.push([token.respelt(f"{THEOREM}{name} {heading}")])

    def conditional(self, token: Token) -> None:
        """Skip the dead branch. Where only TeX could tell which that is, both are read."""
        holds = self.flags.get(token.text)
        if token.text == r"\ifnum":
            holds = self.compare_numbers()
        elif token.text == r"\ifdefined":
            holds = bool(self.macros.get(self.stream.argument()[0].text))
        elif token.text == r"\ifx":
            names = [self.stream.argument()[:1] for _ in range(2)]
            first, second = (self.macros.get(source_of(name)) for name in names)
            if (first and second) or {r"\undefined", r"\@undefined"} & set(map(source_of, names)):
                holds = (first and source_of(first.body)) == (second and source_of(second.body))
            elif source_of(names[0]) in (r"\relax", r"\\", "&"):  # is the argument between two of these empty?
                holds = source_of(names[0]) == source_of(names[1])
        elif token.text == r"\if" and self.stream.take(r"\relax") and self.stream.take(r"\detokenize"):
            holds = not self.stream.argument()
        if holds is not False or self.skip(token, r"\else"):
            self.conditions.append(holds is not None)

    def compare_numbers(self) -> bool | None:
        text = ""
        while len(text) < 40 and self.stream:
            token = self.stream.pop()
            if (macro := self.macros.get(token.text)) and source_of(macro.body).isdigit():
                text += source_of(macro.body)
            elif token.text in tuple("0123456789<=>-"):
                text += token.text
            elif token.text != SPACE or re.fullmatch(r".+[<=>]-?\d+", text):
                self.stream.push([token])
                break
        test = re.fullmatch(r"(-?\d+)([<=>])(-?\d+)", text)
        return {"<": lt, "=": eq, ">": gt}[test[2]](int(test[1]), int(test[3])) if test else None

    def otherwise(self, token: Token) -> None:
        if self.conditions and self.conditions[-1]:
            self.skip(token)
            self.conditions.pop()

    def skip(self, start: Token, stop: str = "") -> bool:
        r"""Drop all up to the matching `\fi`, or to `stop`; say whether it was `stop`."""
        depth = 0
        while self.stream and (text := self.stream.pop().text) != _END_OF_FILE:
            if depth == 0 and text in (stop, r"\fi"):
                return text == stop
            is_conditional = text.startswith(r"\if") and text not in _NO_CONDITIONALS and text not in self.macros
            depth += is_conditional - (text == r"\fi")
        raise UnreadError(r"the `\fi` is missing", start)

    def input(self, token: Token) -> None:
        if self.stream.peek() == "{":
            written = self.stream.argument()
        else:
            self.stream.take(SPACE)
            written = []
            while self.stream and (re.fullmatch(r"[\w./-]", self.stream.waiting[-1].text) or not written):
                written.append(self.stream.pop())
        name = "".join(source_of(self.value(part)) or SPACE for part in written).strip()
        if not self.include(name, token):
            self.stream.push([token.respelt(f"{FAULT}the file `{name}` was not found, so it was not read")])

    def usepackage(self, token: Token) -> None:
        self.stream.optional()
        for name in map(str.strip, source_of(self.stream.argument()).split(",")):
            if name in ("physics", "commath"):
                self.stream.push(list(tokenise(_PHYSICS)))
            elif (
                0 < len(name) < _LONGEST_NAME
                and self.sources.has(str(path := self.folder / f"{name}.sty"))
                and not _is_house_style(self.sources.read(str(path)))
            ):
                self.include(path.name if path.parent == self.folder else f"{name}.sty", token, definitions_only=True)

    def include(self, name: str, token: Token, definitions_only: bool = False) -> bool:
        folders = (self.folder, Path(token.file).parent)
        paths = (os.path.normpath(p) for f in folders for p in (f / f"{name}.tex", f / name))
        path = next(map(Path, filter(self.sources.has, paths)), None)
        if not path:
            return False
        opened = [file for file, _ in self.open_files]
        if Path(self.sources.identity(str(path))) in opened:
            if self.open_files[-1][1]:
                return True  # a preamble's main file reads the fragment that named it
            circle = " → ".join(
                file.name for file in (*opened[opened.index(Path(self.sources.identity(str(path)))) :], path)
            )
            raise InputError(rf"circular \input: {circle}", token.file, token.line)
        self.open_files.append((Path(self.sources.identity(str(path))), definitions_only or self.open_files[-1][1]))
        self.stream.push([*self.read(str(path)), token.respelt(_END_OF_FILE)])
        return True

    def endinput(self, token: Token) -> None:
        while self.stream and self.stream.waiting[-1].text != _END_OF_FILE:
            self.stream.pop()


def _is_house_style(source: str) -> bool:
    """A publisher's style file redefines sections and the like, and holds none of the author's notation."""
    return bool(re.search(r"\\@startsection|\\@maketitle|\\csname|\\catcode", source))
