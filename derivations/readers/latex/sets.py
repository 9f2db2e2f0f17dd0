"""Membership of a set of numbers, such as `(0, 1]`, `[n]` or `\\mathbb{N}`, as comparisons."""

from __future__ import annotations

import re
from typing import NamedTuple

from derivations.kernel import terms
from derivations.kernel.terms import Term
from derivations.readers.latex.formulas import Grammar
from derivations.readers.math.notation import typed
from derivations.readers.tex.tokens import Tokens, UnreadError, closing, commas, split

_NUMBER_SETS = re.compile(r"\\math(?:bb|bf)\{([RNZ])\}(.*)")
_SIGNS = {
    "": "",
    "+": "+",
    "++": ">0",
    "*": ">0",
    "+*": ">0",
    "*+": ">0",
    ">0": ">0",
    r"\ge0": "≥0",
    "0": "≥0",
    r"\ge1": "≥1",
    r"\ge2": "≥2",
}


class Condition(NamedTuple):
    formulas: tuple[Term, ...]
    kind: str = ""  # "real" or "integer", if it says so of its subject
    perhaps: Term | None = None  # what it also says by some conventions: 0 is no natural number


def membership(grammar: Grammar, x: Term, tokens: Tokens) -> Condition:
    text = typed(tokens)
    if (halves := split(tokens, r"\setminus".__eq__)[0])[1:] and re.fullmatch(r".*\\setminus\\\{[\d,]+\\\}", text):
        whole = membership(grammar, x, tokens[: -len(halves[-1]) - 1])
        return Condition(
            (*whole.formulas, *(terms.ne(x, grammar.term(p)) for p in commas(halves[-1][1:-1]))), whole.kind
        )
    if text.startswith("[[") and text.endswith("]]") and len(inner := commas(tokens[2:-2])) == 2:
        return Condition((x >= grammar.term(inner[0]), x <= grammar.term(inner[1])), "integer")
    if (numbers := _NUMBER_SETS.fullmatch(text)) and (
        sign := _SIGNS.get(re.sub(r"[_^{} ]", "", numbers[2]))
    ) is not None:
        return _in_number_set(x, numbers[1], sign)
    is_bracket = tokens and closing(tokens, 0) == len(tokens) - 1
    parts = split(tokens[1:-1], (",", ";").__contains__)[0] if is_bracket else []
    ends = (tokens[0].text, tokens[-1].text) if parts else ("", "")
    if ends == ("[", "]") and len(parts) == 1:
        *first, last = split(parts[0], ":".__eq__)[0]
        return Condition((x >= (grammar.term(first[0]) if first else 1), x <= grammar.term(last)), "integer")
    if len(parts) == 2 and ends[0] in ("(", "[") and ends[1] in (")", "]"):
        low = (
            []
            if typed(parts[0]) == r"-\infty"
            else [terms.make(">" if ends[0] == "(" else ">=", x, grammar.term(parts[0]))]
        )
        high = (
            []
            if typed(parts[1]).lstrip("+") == r"\infty"
            else [terms.make("<" if ends[1] == ")" else "<=", x, grammar.term(parts[1]))]
        )
        return Condition((*low, *high), "real")
    if ends == (r"\{", r"\}") and r"\dots" in (texts := list(map(typed, parts))):
        shown = texts[: texts.index(r"\dots")]
        if shown and all(map(str.isdigit, shown)) and int(shown[-1]) - int(shown[0]) == len(shown) - 1:
            high = [] if texts[-1] == r"\dots" else [x <= grammar.term(parts[-1])]
            return Condition((x >= int(shown[0]), *high), "integer")
    elif ends == (r"\{", r"\}") and all(re.fullmatch(r"[-+]?\d+", typed(part)) for part in parts):
        return Condition((terms.any_of(*(terms.eq(x, grammar.term(part)) for part in parts)),), "integer")
    raise UnreadError(f"`{text}` is not read as a set of numbers")


def _in_number_set(x: Term, letter: str, sign: str) -> Condition:
    kind = "real" if letter == "R" else "integer"
    if sign == ">0" or (sign == "+" and letter == "N"):
        return Condition((x > 0 if letter == "R" else x >= 1,), kind)
    if sign.startswith("≥"):
        return Condition((x >= int(sign[1]),), kind)
    return Condition((x >= 0,), kind, x > 0) if sign or letter == "N" else Condition((), kind)


def factors(tokens: Tokens, count: int) -> list[Tokens]:
    r"""The sets of which `A \times B` or `A^2` is the product, if there are so many."""
    if typed(tokens[-4:]) == f"^{count}":
        return [tokens[:-4]] * count
    found = split(tokens, r"\cdot".__eq__)[0]
    return found if len(found) == count else []
