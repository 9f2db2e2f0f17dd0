"""What a control sequence can mean, and what a use of a macro comes to.

A token that comes from a macro's body is placed where the macro was used, and an argument stays where it was typed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from derivations.readers.tex.stream import Stream
from derivations.readers.tex.tokens import Token, Tokens

THEOREM = "%theorem "  # followed by an environment's name and its heading

Parameter: TypeAlias = Callable[[Stream, Token], Sequence[Tokens]]  # takes none, one or several arguments of a call


class Origin(Enum):
    AUTHOR = auto()
    STYLE = auto()  # a .sty or .cls file, which may be the author's or a publisher's
    LIBRARY = auto()  # our own account of LaTeX and its packages


class Macro:
    def __init__(self, body: Iterable[Token], parameters: Sequence[Parameter] = ()) -> None:
        self.texts, self.parameters = tuple(token.text for token in body), parameters
        self.origin = Origin.AUTHOR
        self.replaced: Meaning | None = None
        self.is_disputed = False  # has another definition, and only TeX can tell which holds
        self.is_drawing: bool | None = None  # is found at its first use, once its helpers are defined

    def called(self, stream: Stream, call: Token) -> list[Token]:
        arguments = [argument for parameter in self.parameters for argument in parameter(stream, call)]
        _, file, line, column = call
        result: list[Token] = []
        texts = iter(self.texts)
        for text in texts:
            if text != "#" or (text := next(texts, "#")) == "#":
                result.append(Token(text, file, line, column))
            elif "1" <= text <= "9" and int(text[0]) <= len(arguments):
                result += arguments[int(text[0]) - 1]
            else:
                result += (call.respelt("#"), call.respelt(text))
        return result


class Command(NamedTuple):
    """One of TeX's or LaTeX's own, which is obeyed in Python."""

    name: str
    obey: Callable[[Token], object]
    is_expandable: bool = False  # acts inside `\edef` and `\csname` too
    opens_conditional: bool = False
    is_optional: bool = False  # of a package, so that a document may have its own use for the name


# A string is a token that goes on to the readers as it is: `\let\old\le` keeps its meaning if `\le` is redefined.
Meaning: TypeAlias = Macro | Command | str


def is_same(first: Meaning | None, second: Meaning | None) -> bool:
    if isinstance(first, Macro) and isinstance(second, Macro):
        return (first.texts, len(first.parameters)) == (second.texts, len(second.parameters))
    return first == second
