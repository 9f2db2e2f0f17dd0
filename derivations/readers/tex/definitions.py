"""The commands that define macros, environments and kinds of theorem."""

from __future__ import annotations

import re
from functools import partial

from derivations.readers.tex import parameters, typography
from derivations.readers.tex.engine import Engine
from derivations.readers.tex.macros import THEOREM, Macro, Parameter
from derivations.readers.tex.tokens import FAULT, SPACE, Token, Tokens, UnreadError, source_of, tokenise

_SIZE = [parameters.ignored(p) for p in (partial(parameters.switch, "*"), partial(parameters.optional, ()))]
_OVERLAY = parameters.ignored(partial(parameters.bracketed, "<", ">", ()))
_XPARSE = ("New", "Renew", "Provide", "Declare")


class Definitions:
    def __init__(self, tex: Engine) -> None:
        self.tex = tex
        tex.provide("def gdef edef xdef", self.define)
        tex.provide("let", self.let)
        tex.provide("futurelet", self.futurelet)
        tex.provide("global", self.globally)
        for verb in ("new", "renew", "provide"):
            tex.provide(f"{verb}command {verb}robustcmd {verb}commandx {verb}commandtwoopt", self.command)
            tex.provide(f"{verb}environment {verb}environmentx", self.environment)
        tex.provide("DeclareRobustCommand DeclareRobustCommandx", self.command)
        tex.provide("NewEnviron RenewEnviron", self.environ)
        for verb in _XPARSE:
            tex.provide(f"{verb}DocumentCommand {verb}ExpandableDocumentCommand", self.command)
            tex.provide(f"{verb}DocumentEnvironment", self.environment)
        tex.provide("DeclareMathOperator", self.operator)
        tex.provide("DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP", self.delimiter)
        tex.provide("newtheorem spnewtheorem newmdtheoremenv mdtheorem newshadetheorem newframedtheorem", self.theorem)
        tex.provide("declaretheorem newkeytheorem", self.keyed_theorem)
        tex.provide("newtcbtheorem NewTcbTheorem DeclareTcbTheorem", self.boxed_theorem)
        tex.provide("excludecomment excludeversion lstnewenvironment DefineVerbatimEnvironment", self.exclude)

    def name(self) -> str:
        self.tex.stream.take("*")
        return source_of(self.tex.stream.argument())

    def body(self, name: str) -> list[Token]:
        try:
            return self.tex.stream.argument()
        except UnreadError as error:
            raise UnreadError(f"{error}, in the definition of `{name}`", error.token) from None

    def define(self, token: Token, is_global: bool = False) -> None:
        tex, name = self.tex, self.tex.stream.word().text
        (pattern,) = parameters.delimited(["{"], tex.stream, token)
        body = self.body(name)
        macro = Macro(tex.expanded(body) if token.text[1] in "ex" else body, parameters.of_pattern(pattern))
        tex.define(name, macro, is_global or token.text[1] in "gx")

    def let(self, token: Token, is_global: bool = False) -> None:
        tex, name = self.tex, self.tex.stream.word().text
        tex.stream.take("=")
        other = tex.stream.word().text
        is_cleared = other in (r"\undefined", r"\@undefined") or (other == r"\relax" and _is_standard(name))
        tex.assign(name, None if is_cleared else tex.meaning(other) or other, is_global)

    def futurelet(self, token: Token) -> None:
        stream = self.tex.stream
        name, first, second = stream.word(), stream.word(), stream.word()
        self.tex.assign(name.text, self.tex.meaning(second.text) or second.text)
        stream.push([first, second])

    def globally(self, token: Token) -> None:
        following = self.tex.unexpandable()
        if following.text == r"\let":
            self.let(following, is_global=True)
        elif following.text in (r"\def", r"\edef"):
            self.define(following, is_global=True)
        else:
            self.tex.stream.push([following])

    def signature(self, token: Token, environment: str = "") -> list[Parameter]:
        stream = self.tex.stream
        if "Document" in token.text:
            signature = stream.argument()
            try:
                return list(parameters.of_signature(signature, environment))
            except UnreadError as error:
                return [partial(_refuse, str(error))]
        count = source_of(stream.optional() or ())
        defaults: dict[int, Tokens] = {}
        if token.text.endswith("x"):
            options = parameters.keywords(stream.optional() or ())
            defaults = {int(key): value for key, value in options.items() if re.fullmatch("[1-9]", key)}
        while (default := stream.optional()) is not None:
            defaults[len(defaults) + 1] = parameters.unbraced(default)
        return parameters.counted(int(count) if re.fullmatch("[1-9]", count) else 0, defaults)

    def overlay(self) -> list[Parameter]:
        r"""That of beamer's `\newcommand<>`."""
        return [_OVERLAY] if self.tex.stream.take("<") and self.tex.stream.take(">") else []

    def command(self, token: Token) -> None:
        tex, overlay, name = self.tex, self.overlay(), self.name()
        taken = [*overlay, *self.signature(token), *[lambda *_: [()]] * len(overlay)]
        macro, verb = Macro(self.body(name), taken), token.text.lower()
        if not (verb.startswith(r"\provide") and tex.is_defined(name)):
            # A new name has no other meaning to go back to, and its braces may be those of an unknown command.
            tex.define(name, macro, is_global=verb.startswith(r"\new") and not tex.meanings.get(name))

    def environment(self, token: Token) -> None:
        overlay, name = self.overlay(), self.name()
        taken = [*overlay, *self.signature(token, name)]
        self.define_environment(name, taken, self.body(name), self.body(name))

    def environ(self, token: Token) -> None:
        name = self.name()
        taken = [*self.signature(token)]
        taken.append(partial(parameters.body_of, name))
        code = [p for t in self.body(name) for p in (tokenise(f"#{len(taken)}") if t.text == r"\BODY" else [t])]
        self.define_environment(name, taken, code, self.tex.stream.optional() or [])

    def define_environment(self, name: str, taken: list[Parameter], begin: Tokens, end: Tokens) -> None:
        """The end is defined by each beginning, whose arguments it may use."""
        if not typography.keeps_environment(name, [token.text for token in (*begin, *end)], self.tex.origin):
            ending = [Token(r"\def"), Token(rf"\end{{{name}}}"), *Token("").braced(end)]
            self.tex.define(rf"\begin{{{name}}}", Macro([*ending, *begin], taken), is_global=True)

    def exclude(self, token: Token) -> None:
        name = self.name()
        if token.text == r"\lstnewenvironment":
            self.signature(token)
        for _ in range(0 if token.text.startswith(r"\exclude") else 2):
            self.body(name)
        self.tex.define(rf"\begin{{{name}}}", Macro((), [partial(parameters.body_of, name)]))
        self.tex.define(rf"\end{{{name}}}", Macro(()))

    def operator(self, token: Token) -> None:
        name = self.name()
        self.tex.define(name, Macro([Token(r"\operatorname"), *token.braced(self.body(name))]), is_global=True)

    def delimiter(self, token: Token) -> None:
        name, is_wrapped, has_body = self.name(), token.text.endswith("XPP"), token.text.endswith(("X", "XPP"))
        taken = self.signature(token) if has_body else [parameters.mandatory]
        before = self.body(name) if is_wrapped else []
        left, right = (parameters.trimmed(self.body(name)) or [Token(".")] for _ in range(2))
        after = self.body(name) if is_wrapped else []
        inside = [Token(r"\begingroup"), *self.body(name), Token(r"\endgroup")] if has_body else tokenise("#1")
        body = [*before, Token(r"\left"), *left, *inside, Token(r"\right"), *right, *after]
        self.tex.define(name, Macro(body, [*_SIZE, *taken]), is_global=True)

    def theorem(self, token: Token) -> None:
        stream = self.tex.stream
        stream.optional()
        name = self.name()
        stream.optional()
        self.announce(name, stream.argument(), token)
        stream.optional()
        for _ in range(2 * (token.text == r"\spnewtheorem")):  # its fonts
            stream.argument()

    def keyed_theorem(self, token: Token) -> None:
        stream = self.tex.stream
        before, names, after = stream.optional(), self.name(), stream.optional()
        options = parameters.keywords(before or ()) | parameters.keywords(after or ())
        heading = options.get("name") or options.get("title") or options.get("heading")
        for name in map(str.strip, names.split(",")):
            self.announce(name, heading or list(tokenise(name.capitalize())), token)

    def boxed_theorem(self, token: Token) -> None:
        """Of tcolorbox, which takes a title and a label in braces."""
        stream = self.tex.stream
        stream.optional()
        name, heading, _, prefix = self.name(), stream.argument(), stream.argument(), source_of(stream.argument())
        self.announce(name, heading, token)
        for star, label in (("", rf"\label{{{prefix}:#3}}"), ("*", "")):
            begin, taken = rf"\begin{{{name}{star}}}", parameters.counted(2 if star else 3, {1: ()})
            self.tex.define(begin, Macro(tokenise(rf"\noexpand{begin}[{{#2}}]{label}"), taken))

    def announce(self, name: str, heading: Tokens, token: Token) -> None:
        words = [t for t in self.tex.expanded(heading) if t.text not in ("{", "}") and not t.text.startswith(FAULT)]
        said = "".join(t.text for t in words if t.text[0] != "\\") or source_of(words)
        lyx = re.fullmatch(r"\\(\w+)name", said)  # LyX defines `\lemmaname` only further down
        self.tex.assign(rf"\begin{{{name}}}", None)
        self.tex.output.append(token.respelt(f"{THEOREM}{name} {lyx[1] if lyx else said.strip(SPACE)}"))


def _refuse(problem: str, _: object, call: Token) -> list[Tokens]:
    raise UnreadError(f"{problem}, in the definition of `{call.text}`", call)


def _is_standard(name: str) -> bool:
    r"""`\let\vec\relax` makes room for a package's `\vec`, while `\let\next\relax` is there to do nothing."""
    from latex2mathml.symbols_parser import convert_symbol

    return name.startswith(r"\math") or convert_symbol(name) is not None
