r"""TeX's commands on tokens and groups: `\expandafter`, `\csname`, `\begingroup` and the like."""

from __future__ import annotations

from itertools import islice

from derivations.readers.tex import parameters
from derivations.readers.tex.engine import Engine
from derivations.readers.tex.macros import Command, Macro, Origin
from derivations.readers.tex.tokens import SPACE, Token, UnreadError
from derivations.readers.tex.typography import keeps_environment

_ARGUMENTS = {  # LaTeX's macros that we leave to the readers, with the number of their arguments
    "frac dfrac tfrac cfrac nicefrac sfrac binom tbinom dbinom overset underset stackrel": 2,
    "hat bar tilde check breve dot ddot vec bm boldsymbol pmb operatorname ensuremath": 1,
    "mathbf mathrm mathcal mathbb mathsf mathit mathscr mathfrak": 1,
}
_PICTURES = ("tikzpicture", "pgfpicture", "pspicture", "picture", "filecontents", "filecontents*")


class Primitives:
    def __init__(self, tex: Engine) -> None:
        self.tex = tex
        tex.provide("expandafter", self.expandafter, is_expandable=True)
        tex.provide("csname", self.csname, is_expandable=True)
        tex.provide("string", lambda token: self.spell([tex.stream.word()], token), is_expandable=True)
        tex.provide("detokenize", lambda token: self.spell(tex.balanced(), token), is_expandable=True)
        tex.provide("expanded", lambda token: tex.push(tex.expanded(tex.stream.argument()), token), is_expandable=True)
        tex.provide("uppercase lowercase MakeUppercase MakeLowercase", self.recase, is_expandable=True)
        tex.provide("noexpand", lambda _: tex.output.append(tex.stream.word()))
        tex.provide("unexpanded expandonce", lambda _: tex.stream.push(tex.balanced()))
        tex.meanings |= {r"\bgroup": Macro([Token("{")]), r"\egroup": Macro([Token("}")])}
        tex.provide("relax", lambda _: None)
        tex.provide("begingroup", lambda _: tex.groups.append(("group", {})))
        tex.provide("endgroup", lambda _: tex.close_group("group"))
        tex.provide("aftergroup", self.aftergroup)
        tex.provide("begin end", self.computed_environment)
        tex.provide("mbox hbox text", self.box)
        tex.provide("raisebox", self.raised)
        tex.provide("ExplSyntaxOn", self.expl3)
        tex.provide(" ".join(f"begin{{{name}}}" for name in _PICTURES), self.picture)
        tex.provide(" ".join(_ARGUMENTS), self.with_whole_arguments)
        tex.families.append((r"\begin{", Command("", self.plain_environment)))
        self.counts = {"\\" + name: count for names, count in _ARGUMENTS.items() for name in names.split()}

    def expandafter(self, token: Token) -> None:
        stream = self.tex.stream
        first, second = stream.word(), stream.word()
        if not self.tex.expand_once(second):
            stream.push([second])
        stream.push([first])

    def csname(self, token: Token) -> None:
        name = self.tex.text(self.tex.stream.until(r"\endcsname", token))
        self.tex.push([token.respelt("\\" + name)], token)

    def spell(self, tokens: list[Token], call: Token) -> None:
        self.tex.push([token.respelt(character) for token in tokens for character in token.text], call)

    def recase(self, token: Token) -> None:
        tokens, change = self.tex.balanced(), str.upper if "pper" in token.text else str.lower
        if token.text.startswith(r"\Make"):
            tokens = self.tex.expanded(tokens)
        self.tex.push([t.respelt(change(t.text)) if len(t.text) == 1 else t for t in tokens], token)

    def aftergroup(self, token: Token) -> None:
        r"""Its use in formulas is `\aftergroup\egroup\right)`."""
        stream = self.tex.stream
        later = stream.word()
        stream.push([stream.word(), stream.word(), later] if stream.peek().endswith("right") else [later])

    def computed_environment(self, token: Token) -> None:
        r"""`\begin{#1}`, once its name is known."""
        if self.tex.stream.peek() != "{":
            self.tex.output.append(token)
        else:
            self.tex.stream.push([token.respelt(f"{token.text}{{{self.tex.text()}}}")])

    def plain_environment(self, token: Token) -> None:
        r"""`\begin{name}` runs `\name`, which matters here if that opens a display."""
        tex, name = self.tex, token.text.removeprefix(r"\begin{")[:-1]
        begin, end = tex.meanings.get("\\" + name), tex.meanings.get(rf"\end{name}")
        if isinstance(begin, Macro) and isinstance(end, Macro) and begin.origin == Origin.AUTHOR:
            code = [*begin.texts, *end.texts]
            if token.text not in code and not keeps_environment(name, code, begin.origin):
                tex.assign(rf"\end{{{name}}}", end)
                return tex.use(begin, token)
        return tex.output.append(token)

    def with_whole_arguments(self, token: Token) -> None:
        r"""`\frac\a\b` takes all of `\a` as its numerator, so braces must hold together what that comes to."""
        tex, stream, arguments = self.tex, self.tex.stream, list[Token]()
        tex.output.append(token)
        for left in reversed(range(self.counts[token.text])):
            if stream.peek() in ("", "}", "$", "*", "["):
                break
            if stream.peek() != "{":
                macro = tex.in_effect((first := stream.word()).text)
                arguments += first.braced([first]) if isinstance(macro, Macro) and not macro.parameters else [first]
            elif left:
                second = next(islice((count for count, t in stream.ungrouped() if t.text != SPACE), 1, None), 0)
                arguments += stream.taken(second)
        stream.push(arguments)

    def box(self, token: Token) -> None:
        r"""`\mbox{\boldmath $x$}` is the old way to a bold symbol."""
        stream = self.tex.stream
        if [t.text for t in stream.ahead(6) if t.text != SPACE][:3] != ["{", r"\boldmath", "$"]:
            return self.tex.output.append(token)
        inside = parameters.trimmed(stream.argument())
        parts = parameters.items(inside, "$")
        if len(parts) != 3 or parts[2]:
            self.tex.output.append(token)
            return stream.push(token.braced(inside))
        bold = [token.respelt(r"\boldsymbol"), *token.braced([t for t in parts[1] if t.text != r"\displaystyle"])]
        return stream.push(bold if self.tex.is_in_formula else [token.respelt(r"\ensuremath"), *token.braced(bold)])

    def raised(self, token: Token) -> None:
        stream = self.tex.stream
        stream.argument()
        while stream.optional() is not None:
            pass
        inside = stream.argument()
        stream.push([t for t in inside if t.text != "$"] if self.tex.is_in_formula else inside)

    def picture(self, token: Token) -> None:
        """Its code is another language, and holds no step."""
        parameters.body_of(token.text.removeprefix(r"\begin{")[:-1], self.tex.stream, token)
        self.tex.output.append(token)

    def expl3(self, token: Token) -> None:
        """What is defined in that syntax stays unknown."""
        waiting = self.tex.stream.waiting
        end = next((k for k in reversed(range(len(waiting))) if waiting[k].text == r"\ExplSyntaxOff"), None)
        if end is None and self.tex.origin == Origin.AUTHOR and any(t.text == r"\begin{document}" for t in waiting):
            raise UnreadError(r"the `\ExplSyntaxOff` is missing", token)
        del waiting[end or 0 :]
