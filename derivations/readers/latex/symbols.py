r"""Names, such as `\hat\mu_{i,t}`, and the table of what each one stands for."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from derivations.kernel.terms import Symbol, Term
from derivations.readers.math.notation import ACCENTS, GREEK, LIMITS, WORD, is_letter, is_prose
from derivations.readers.tex.tokens import Tokens, argument, closing

_FONT = re.compile(r"\\math(bb|bf|cal|scr|frak)\{\\?(\w+)\}")
_MARKS = {"*": "star", "+": "plus", "-": "minus", r"\dagger": "dagger", r"\circ": "circ", r"\sharp": "sharp"}


class Name(NamedTuple):
    """A letter with its accents, primes and stars, spelt as an identifier; its subscript; and any power."""

    base: str
    subscript: Tokens = ()
    exponent: Tokens | None = None
    order: Tokens = ()  # the `k` of `x^{(k)}`


def spelt(text: str) -> str:
    font = _FONT.fullmatch(text)
    return font[1] + font[2] if font else text.removeprefix(WORD).lstrip("\\").replace("-", "_")


def label(tokens: Tokens) -> str:
    """A subscript or superscript as part of an identifier."""
    parts = (_MARKS.get(t.text, "_" if t.text == "," else spelt(t.text.removeprefix("\\text "))) for t in tokens)
    return re.sub(r"[{} ]", "", "".join(parts))


def spelling(key: str) -> str:
    """A key as LaTeX that reads back to it."""
    base, *marks = key.replace("'", "").split("_")
    text = _command(re.sub(r"^(bb|bf|cal)(\w)$", r"\\math\1{\2}", base))
    text = rf"\mathrm{{{text}}}" if text.isalpha() and len(text) > 1 else text
    for mark in marks:
        if mark in ("hat", "bar", "tilde"):
            text = rf"\{mark}{{{text}}}"
        else:
            text += "^*" if mark == "star" else f"_{{{_command(mark) or 'i'}}}"
    return text + "'" * key.count("'")


def _command(name: str) -> str:
    return "\\" + name if "\\" + name in GREEK else name


def is_wording(tokens: Tokens) -> bool:
    """Whether a script is a word or a mark, which cannot be a number."""
    texts = [token.text for token in tokens]
    if len(texts) > 2 and all(text.isalpha() for text in texts):
        return not set(texts) <= set("ijkl")
    is_word = [text.startswith(WORD) or is_prose(text) for text in texts]
    return len(texts) == 1 and (is_word[0] or texts[0] in _MARKS or texts[0] in LIMITS or texts[0] == r"\infty")


def read_name(tokens: Tokens, start: int = 0) -> tuple[Name, int] | None:
    """The name that begins at `start`, if one does, and where it ends."""
    if start >= len(tokens):
        return None
    text, position = tokens[start].text, start + 1
    if text in ACCENTS:
        inside, position = argument(tokens, position)
        inner = read_name(inside)
        if not inner or inner[1] < len(inside) or inner[0].exponent:
            return None
        name = inner[0]._replace(base=f"{inner[0].base}_{text[1:]}")
    elif is_letter(text):
        name = Name(spelt(text))
    else:
        return None
    primes = ""
    while position < len(tokens) and tokens[position].text in ("'", "_", "^"):
        sign = tokens[position].text
        if sign == "'":
            primes, position = primes + "'", position + 1
            continue
        script, end = argument(tokens, position + 1)
        if name.exponent is not None if sign == "^" else name.subscript:
            break
        name, position = _with_script(name, sign, script), end
    return name._replace(base=name.base + primes), position


def _with_script(name: Name, sign: str, script: Tokens) -> Name:
    if sign == "_":
        return name._replace(subscript=script)
    if is_wording(script) and (len(script) == 1 and label(script) != "T"):
        return name._replace(base=f"{name.base}_{label(script)}")
    is_bracket = script and script[0].text == "(" and closing(script, 0) == len(script) - 1
    if is_bracket and (len(script) == 3 or (len(script) == 5 and script[-2].text == "1")):
        return name._replace(order=script[1:-1])
    return name._replace(exponent=script)


def whole_name(tokens: Tokens) -> Name | None:
    found = read_name(tokens)
    return found[0] if found and found[1] == len(tokens) else None


class Definition(NamedTuple):
    """A family `η_t := …` or a function `h(u) := …`, which is written out wherever it is used."""

    parameters: tuple[Term, ...]
    body: Term
    text: str


class Quantity(NamedTuple):
    """A probability, expectation, norm or the like, of which only a range is known."""

    low: int | None = None
    high: int | None = None


class Introduction(NamedTuple):
    """How a plain number came in."""

    words: frozenset[str]  # its noun, and what else was said of it
    is_quantified: bool  # by "let" or "for all", and not by "where" or a bare range


@dataclass
class Symbols:
    """What the names mean at one place in a document. A sequence is known as `a_`, and a function as `f()`."""

    numbers: set[str] = field(default_factory=set)
    integers: set[str] = field(default_factory=set)
    functions: set[str] = field(default_factory=set)
    objects: dict[str, str] = field(default_factory=dict)  # what is no number: "a vector", say
    described: dict[str, str] = field(default_factory=dict)  # what has a meaning, and why we think so
    introductions: dict[str, Introduction] = field(default_factory=dict)
    definitions: dict[str, Definition] = field(default_factory=dict)
    lengths: dict[str, str] = field(default_factory=dict)  # the `n` of a list `a_1, …, a_n`
    log_bases: tuple[int | None, ...] = (None,)  # those that a bare logarithm may have; None is e
    # These hold for the whole document.
    exp_has_base: bool = False  # that of the logarithm
    sequences: set[str] = field(default_factory=set)
    quantities: dict[str, Quantity] = field(default_factory=dict)
    fixed: dict[str, Term | Symbol] = field(default_factory=dict)  # given by the caller, and never in doubt

    def copy(self) -> Symbols:
        local = ("numbers", "integers", "functions", "objects", "described", "introductions", "definitions", "lengths")
        return replace(self, **{name: getattr(self, name).copy() for name in local})

    def forget(self, key: str) -> None:
        for names in (self.numbers, self.integers):
            names.discard(key)
        for table in (self.objects, self.described, self.introductions, self.definitions):
            table.pop(key, None)
