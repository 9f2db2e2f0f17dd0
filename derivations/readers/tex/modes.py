"""Whether TeX would be in a formula, as far as the tokens so far show it."""

from __future__ import annotations

from collections.abc import Iterable

from derivations.readers.tex.tokens import PARAGRAPH, Tokens

DISPLAYS = [
    name + star
    for name in "equation align alignat flalign gather multline eqnarray IEEEeqnarray displaymath dmath empheq".split()  # noqa: SIM905
    for star in ("", "*")
]
FORMULA_STARTS = frozenset((r"\[", r"\(", r"\begin{math}", *(rf"\begin{{{name}}}" for name in DISPLAYS)))
FORMULA_ENDS = frozenset((r"\]", r"\)", r"\end{math}", PARAGRAPH, *(rf"\end{{{name}}}" for name in DISPLAYS)))
_TEXTS = (r"\text", r"\mbox", r"\hbox", r"\intertext", r"\shortintertext", r"\tag")
_LONGEST_FORMULA = 5_000  # tokens


def formula_start(tokens: Tokens) -> int | None:
    """Where the formula begins that is still open after these tokens, if one is."""
    depth, dollars = 0, list[int]()
    for position in range(len(tokens) - 1, max(len(tokens) - _LONGEST_FORMULA, 0) - 1, -1):
        text, previous = tokens[position].text, tokens[position - 1].text if position else ""
        depth += (text == "}") - (text == "{")
        if depth < 0 and previous.startswith(_TEXTS) and previous not in (r"\textstyle", r"\textcolor"):
            break
        if text in FORMULA_STARTS or (depth < 0 and previous == r"\ensuremath"):
            return position
        if text in FORMULA_ENDS:
            break
        depth = max(depth, 0)
        if text == "$" and previous != "$" and not depth:
            dollars.append(position)
    return dollars[0] if len(dollars) % 2 else None


def has_mathematics(texts: Iterable[str]) -> bool:
    return any(text in FORMULA_STARTS or text in ("$", r"\ensuremath") for text in texts)


def has_display(texts: Iterable[str]) -> bool:
    """Whether this code opens or closes a display, or a part of one."""
    code = " ".join(texts) + " "
    parts = (*DISPLAYS, "aligned", "split", "array", "cases", "matrix")
    signs = ("$ $", r"\[", r"\]", *(f"{name}}}" for name in parts), *(f"\\{name} " for name in parts))
    return any(sign in code for sign in signs)
