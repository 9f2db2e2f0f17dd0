"""The loop that expands tokens, and the meanings that it expands them by. Other modules supply the commands."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from derivations.errors import InputError
from derivations.readers.tex import typography
from derivations.readers.tex.macros import Command, Macro, Meaning, Origin, is_same
from derivations.readers.tex.modes import formula_start, has_mathematics
from derivations.readers.tex.stream import Stream
from derivations.readers.tex.tokens import FAULT, PARAGRAPH, SPACE, Token, Tokens, UnreadError, as_tex_reads

MOST_EXPANSION = 200_000  # tokens that one use of a macro may come to
MOST_IN_ALL = 5_000_000  # and all uses together
_LEAST_EXPANSION = 2_000  # what the first shrinks to, in a document with many loops
_END_GROUP = "%end "  # follows the end code of an environment


class _Loop(UnreadError):
    pass


class Engine:
    def __init__(self, is_scoped: bool) -> None:
        """MathJax knows no groups, so that every definition on a web page is global."""
        self.stream, self.output = Stream(), list[Token]()
        self.meanings: dict[str, Meaning | None] = {}
        self.families: list[tuple[str, Command]] = []  # for the tokens with no meaning, by how they begin
        self.groups: list[tuple[str, dict[str, Meaning | None]]] = []  # what opened each, and what it hides
        self.conditions: list[bool] = []  # for each open conditional, whether it was decided
        self.is_scoped, self.origin = is_scoped, Origin.AUTHOR
        self.call, self.spent, self.spent_in_all, self.allowance = Token(""), 0, 0, MOST_EXPANSION

    def provide(self, names: str, obey: Callable[[Token], object], **traits: bool) -> None:
        self.meanings |= {"\\" + name: Command("\\" + name, obey, **traits) for name in names.split()}

    def read(self, tokens: Tokens) -> None:
        """Expand one file on to the output. What goes wrong leaves a fault there, and reading goes on."""
        with self.reading(tokens):
            waiting, output, conditions = self.stream.waiting, self.output, len(self.conditions)
            # After the latest token of the file itself: how many were waiting, were put out, and were conditionals.
            source, resume = waiting.copy(), (len(waiting), len(output), conditions)
            while waiting:
                token = waiting.pop()
                if len(token.text) == 1 and token.text not in "{}":
                    output.append(token)
                    continue
                if len(waiting) < resume[0] and source[len(waiting)] is token:
                    resume, self.call, self.spent = (len(waiting), len(output), len(self.conditions)), token, 0
                try:
                    self.obey(token)
                except (UnreadError, RecursionError) as error:
                    place = getattr(error, "token", None) or token
                    is_lost = _has_break(source[len(waiting) : resume[0]]) and not _has_break(output[resume[1] :])
                    if type(error) is not UnreadError or not waiting or is_lost:  # Give back what a runaway took.
                        place, waiting[:] = source[resume[0]], source[: resume[0]]
                        del output[resume[1] :], self.conditions[resume[2] :]
                    self.fault(str(error) if isinstance(error, UnreadError) else "macros are nested too deep", place)
                if waiting and waiting[-1].text == "$" and output and output[-1].text == "$":
                    output.append(token.respelt(SPACE))  # A formula that came to nothing is no `$$`.
            del self.conditions[conditions:]

    @contextmanager
    def reading(self, tokens: Tokens) -> Iterator[None]:
        outer, self.stream = self.stream, Stream(tokens)
        try:
            yield
        finally:
            self.stream = outer

    def fault(self, problem: str, token: Token) -> None:
        self.output.append(token.respelt(FAULT + problem))

    def meaning(self, text: str) -> Meaning | None:
        if meaning := self.meanings.get(text):
            return meaning
        return next((command._replace(name=text) for start, command in self.families if text.startswith(start)), None)

    def obey(self, token: Token) -> None:
        text = token.text
        if text == "{" or text.startswith(r"\begin{"):
            self.groups.append((text.removeprefix(r"\begin"), {}))
        elif text.startswith(_END_GROUP):
            return self.close_group(text.removeprefix(_END_GROUP))
        elif text.startswith(r"\end{"):
            self.stream.push([token.respelt(_END_GROUP + text.removeprefix(r"\end"))])
        elif text == "}":
            self.close_group("{")
        match self.in_effect(text):
            case Macro() as macro:
                self.use(macro, token)
            case Command(name, obey):
                obey(token.respelt(name))
            case final:
                self.output.append(token.respelt(final) if final else token)
        return None

    def in_effect(self, text: str) -> Meaning | None:
        """A macro that only draws a sign says less than its name does."""
        meaning = self.meaning(text)
        while isinstance(meaning, Macro) and typography.is_drawing(text, meaning, self.meanings):
            meaning = meaning.replaced or (r"\perp" if r"\perp" in meaning.texts else None)
        return meaning

    def use(self, macro: Macro, call: Token) -> None:
        if macro.is_disputed and (self.is_in_formula or has_mathematics(macro.texts)):
            self.fault(f"`{call.text}` is defined in two ways, under a condition that only TeX can decide", call)
        self.push(macro.called(self.stream, call), call)

    def push(self, tokens: Tokens, call: Token) -> None:
        """What a call came to, to be read next. A loop shows as ever more tokens, with no progress through the file."""
        if call[2:] > self.call[2:]:
            self.call, self.spent = call, 0
        self.charge(len(tokens) + 1, call)
        self.spent += min(len(tokens), self.allowance // 4) + 1  # A macro may wrap a whole chapter.
        if self.spent > self.allowance or len(tokens) > MOST_IN_ALL // 10:
            limit, self.allowance = self.allowance, max(self.allowance // 2, _LEAST_EXPANSION)
            raise _Loop(f"the macro `{self.call.text}` loops, or expands to more than {limit:,} tokens")
        self.stream.push(tokens)

    def charge(self, size: int, at: Token) -> None:
        self.spent_in_all += size
        if self.spent_in_all > MOST_IN_ALL:
            raise InputError(f"a document may expand to at most {MOST_IN_ALL:,} tokens", at.file, at.line, at.column)

    def expand_once(self, token: Token) -> bool:
        """Whether the token could be expanded, in which case what it came to is read next."""
        match self.in_effect(token.text):
            case Macro() as macro:
                self.use(macro, token)
            case Command(name, obey, is_expandable=True):
                obey(token.respelt(name))
            case _:
                return False
        return True

    def unexpandable(self) -> Token:
        """The next token that is left by expansion, and is no space."""
        while self.expand_once(token := self.stream.word()):
            pass
        return token

    def balanced(self) -> list[Token]:
        r"""The argument of a primitive, which may be put off, as in `\uppercase\expandafter{\name}`."""
        self.stream.push([self.unexpandable()] if self.stream.peek() == r"\expandafter" else [])
        return self.stream.argument()

    def expanded(self, tokens: Tokens) -> list[Token]:
        r"""As `\edef` has it: nothing is defined or read meanwhile."""
        result: list[Token] = []
        with self.reading(tokens):
            while self.stream:
                token = self.stream.pop()
                if token.text in (r"\noexpand", r"\protect"):
                    result.append(self.stream.word())
                elif token.text == r"\unexpanded":
                    result += self.balanced()
                elif token.text == r"\expandonce":
                    with self.reading(self.stream.argument()):
                        if not self.expand_once(first := self.stream.word()):
                            result.append(first)
                        result += reversed(self.stream.waiting)
                elif not self.expand_once(token):
                    result.append(token)
        return result

    def text(self, tokens: Tokens | None = None) -> str:
        """What a name comes to: by default, that in the next argument."""
        written = as_tex_reads(self.stream.argument() if tokens is None else tokens)
        return "".join(token.text for token in self.expanded(written)).strip()

    def assign(self, name: str, meaning: Meaning | None, is_global: bool = False) -> None:
        old = self.meanings.get(name)
        if not typography.may_define(name, old, self.origin):
            return
        if self.groups and self.is_scoped and not is_global:
            self.groups[-1][1].setdefault(name, old)
        elif is_global:
            for _, hidden in self.groups:
                hidden.pop(name, None)
        is_doubtful = not all(self.conditions) and not is_same(old, meaning)
        if is_doubtful and all(isinstance(m, Command) and m.opens_conditional for m in (old, meaning)):
            meaning = self.meaning(r"\ifundecided")
        self.meanings[name] = meaning

    def define(self, name: str, macro: Macro, is_global: bool = False) -> None:
        old = self.meanings.get(name)
        macro.origin, macro.replaced = self.origin, old
        if isinstance(old, Macro) and old.origin != Origin.LIBRARY and not all(self.conditions):
            macro.is_disputed = old.is_disputed or not is_same(old, macro)
        self.assign(name, macro, is_global)

    def is_defined(self, name: str) -> bool:
        """By the document. The library's macros are only there in case that it does not."""
        meaning = self.meanings.get(name)
        if isinstance(meaning, Macro):
            return meaning.origin != Origin.LIBRARY or name in (r"\empty", r"\@empty")
        if isinstance(meaning, Command):
            return not meaning.is_optional and meaning.name != r"\relax"
        return meaning is not None

    def close_group(self, opener: str) -> None:
        """With all that was left open inside it. An end that has no beginning closes nothing."""
        if any(opened == opener for opened, _ in reversed(self.groups)):
            opened = ""
            while opened != opener:
                opened, hidden = self.groups.pop()
                self.meanings.update(hidden)

    @property
    def is_in_formula(self) -> bool:
        return self.origin == Origin.AUTHOR and formula_start(self.output) is not None


def _has_break(tokens: Tokens) -> bool:
    return any(token.text == PARAGRAPH for token in tokens)
