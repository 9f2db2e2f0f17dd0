r"""How a macro takes its arguments: by the pattern of a `\def`, a count of `\newcommand`, or a signature of xparse."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from derivations.readers.tex.macros import Parameter
from derivations.readers.tex.stream import Stream
from derivations.readers.tex.tokens import (
    PARAGRAPH,
    SPACE,
    Token,
    Tokens,
    UnreadError,
    argument,
    as_tex_reads,
    source_of,
)

NO_VALUE, TRUE, FALSE = "-NoValue-", r"\BooleanTrue", r"\BooleanFalse"  # what xparse passes
_ABSENT = (Token(NO_VALUE),)


def mandatory(stream: Stream, call: Token) -> list[Tokens]:
    following = stream.peek()
    if following in ("$", r"\]", r"\)"):
        raise UnreadError(f"an argument of `{call.text}` is missing", call)
    return [[] if following == "}" else stream.argument()]  # as in `\robustify{\name}`, where it is only named


def bracketed(opener: str, closer: str, default: Tokens, stream: Stream, call: Token) -> list[Tokens]:
    if not stream.take(opener):
        return [call.spelling(default)]
    depth = 0
    for count, token in stream.ungrouped():
        if token.text == closer and not depth:
            return [stream.taken(count, 1)]
        if token.text == PARAGRAPH:
            break
        depth += (token.text == opener) - (token.text == closer)
    return [stream.until(closer, call)]  # `[[0, 1)]`, which LaTeX ends at the first `]`


def optional(default: Tokens, stream: Stream, call: Token) -> list[Tokens]:
    given = stream.optional()
    return [call.spelling(default) if given is None else given]


def ignored(parameter: Parameter) -> Parameter:
    return lambda stream, call: parameter(stream, call)[:0]


def switch(text: str, stream: Stream, call: Token) -> list[Tokens]:
    return [[call.respelt(TRUE if stream.take(text) else FALSE)]]


def delimited(ends: Sequence[str], stream: Stream, call: Token) -> list[Tokens]:
    """A `{` that ends it stays. Only a command may end it in a later paragraph."""
    for count, token in stream.ungrouped():
        if token.text == ends[0] and [t.text for t in stream.ahead(len(ends), count)] == list(ends):
            return [unbraced(stream.taken(count, len(ends) - (ends[-1] == "{")))]
        if token.text == PARAGRAPH and len(ends[-1]) == 1:
            break
    raise UnreadError(f"the `{''.join(ends)}` that ends an argument of `{call.text}` is missing", call)


def body_of(environment: str, stream: Stream, call: Token) -> list[Tokens]:
    depth = 1
    for count, token in enumerate(reversed(stream.waiting)):
        depth += (token.text == rf"\begin{{{environment}}}") - (token.text == rf"\end{{{environment}}}")
        if not depth:
            return [stream.taken(count)]
    raise UnreadError(rf"the `\end{{{environment}}}` is missing", call)


def counted(count: int, defaults: dict[int, Tokens]) -> list[Parameter]:
    return [partial(optional, defaults[k]) if k in defaults else mandatory for k in range(1, count + 1)]


def of_pattern(pattern: Tokens) -> list[Parameter]:
    r"""As in `\def\f(#1,#2)#3{…}`."""
    parts: list[list[str]] = [[]]
    texts = (token.text for token in as_tex_reads(pattern))
    for text in texts:
        if text != "#":
            parts[-1].append(text)
        elif next(texts, None):
            parts.append([])
        else:
            parts[-1].append("{")
    prefix = [ignored(partial(switch, text)) for text in parts[0] if text not in (SPACE, "{")]
    return [*prefix, *(partial(delimited, ends) if ends else mandatory for ends in parts[1:])]


def of_signature(signature: Tokens, environment: str = "") -> Iterator[Parameter]:
    """As xparse has it: `s O{1} r() m`."""
    stream, process = Stream(signature), None
    while stream.peek():
        kind = source_of(stream.argument())
        if kind == ">":
            process = _processor(stream.argument())
        elif kind == "=":
            stream.argument()
        elif kind not in ("+", "!"):
            parameter = _of_kind(kind, stream, environment)
            yield partial(_processed, parameter, process) if process else parameter
            process = None


def _of_kind(kind: str, signature: Stream, environment: str) -> Parameter:
    def text() -> str:
        return source_of(signature.argument())

    def default() -> Tokens:
        return signature.argument() if kind.isupper() else _ABSENT

    match kind:
        case "m":
            return mandatory
        case "o" | "O":
            return partial(bracketed, "[", "]", default())
        case "d" | "D" | "r" | "R":
            return partial(bracketed, text(), text(), default())
        case "g" | "G":
            return partial(_group, default())
        case "s" | "t":
            return partial(switch, "*" if kind == "s" else text())
        case "e" | "E":
            signs = [token.text for token in signature.argument() if token.text != SPACE]
            return partial(_embellishments, signs, list(arguments_in(default())))
        case "u" | "l":
            return partial(delimited, ["{"] if kind == "l" else [t.text for t in signature.argument()] or [SPACE])
        case "v":
            return _verbatim
        case "b":
            return partial(body_of, environment)
    raise UnreadError(f"the argument type `{kind}` is not read")


def _group(default: Tokens, stream: Stream, call: Token) -> list[Tokens]:
    return [stream.argument() if stream.peek() == "{" else call.spelling(default)]


def _verbatim(stream: Stream, call: Token) -> list[Tokens]:
    return [stream.argument() if stream.peek() == "{" else stream.until(stream.word().text, call)]


def _embellishments(signs: list[str], defaults: list[Tokens], stream: Stream, call: Token) -> list[Tokens]:
    given: dict[str, Tokens] = {}
    while (sign := stream.peek()) in signs and sign not in given:
        stream.take(sign)
        given[sign] = stream.argument()
    padded = [*defaults, *[_ABSENT] * len(signs)]
    return [given.get(sign, call.spelling(default)) for sign, default in zip(signs, padded, strict=False)]


def _processor(tokens: Tokens) -> Callable[[Tokens, Token], Tokens]:
    name, *options = [*map(source_of, arguments_in(tokens))] or [""]
    if name == r"\TrimSpaces":
        return lambda given, _: trimmed(given)
    if name == r"\SplitList" and len(options) == 1:
        return lambda given, call: _in_braces(items(given, options[0]), call)
    if name == r"\SplitArgument" and len(options) == 2 and re.fullmatch("[1-9]", options[0]):

        def split(given: Tokens, call: Token) -> Tokens:
            parts, count = items(given, options[1]), int(options[0]) + 1
            if len(parts) > count:
                raise UnreadError(f"an argument of `{call.text}` has too many `{options[1]}`", call)
            return _in_braces(parts + [call.spelling(_ABSENT)] * (count - len(parts)), call)

        return split
    raise UnreadError(f"the argument processor `{name}` is not read")


def _processed(
    parameter: Parameter, process: Callable[[Tokens, Token], Tokens], stream: Stream, call: Token
) -> list[Tokens]:
    return [given if source_of(given[:1]) == NO_VALUE else process(given, call) for given in parameter(stream, call)]


def _in_braces(parts: Iterable[Tokens], at: Token) -> list[Token]:
    return [token for part in parts for token in at.braced(part)]


def arguments_in(tokens: Tokens) -> Iterator[Tokens]:
    stream = Stream(tokens)
    while stream.peek():
        yield stream.argument()


def items(tokens: Tokens, separator: str = ",") -> list[Tokens]:
    """Of a list, in which only braces hide a separator."""
    cuts = [count for count, token in Stream(tokens).ungrouped() if token.text == separator]
    return [trimmed(tokens[start + 1 : end]) for start, end in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)]


def keywords(tokens: Tokens) -> dict[str, Tokens]:
    """Of `name=Lemma, numbered`."""
    pairs = (items(item, "=") for item in items(tokens))
    return {source_of(key): unbraced(rest[0]) if rest else [] for key, *rest in pairs}


def trimmed(tokens: Tokens) -> Tokens:
    kept = [position for position, token in enumerate(tokens) if token.text not in (SPACE, PARAGRAPH)]
    return tokens[kept[0] : kept[-1] + 1] if kept else []


def unbraced(tokens: Tokens) -> Tokens:
    inside, end = argument(tokens, 0) if tokens and tokens[0].text == "{" else (tokens, 0)
    return inside if end == len(tokens) else tokens
