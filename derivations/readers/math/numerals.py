r"""Numbers as they are typed: `10,000`, `0{,}5`, `1e-3`, `0.\overline{3}`. Each becomes one token."""

from __future__ import annotations

import re
from fractions import Fraction

from derivations.readers.math.notation import TIGHT_COMMA, is_letter
from derivations.readers.tex.tokens import CLOSERS, OPENERS, Token, Tokens

UNCLEAR = r"\unclear"  # stands for digits whose comma may be a decimal point, or part of a list
_CHARACTERS = {TIGHT_COMMA: "‚", r"\bar": "B", r"\dot": "D", r"\dots": "…", r"\mathrm{e}": "e", r"\%": "%"}
_NUMERAL = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<groups>(?:[,‚]\d{3})+)(?!\d|,…)|\d+|(?=\.\d))"
    r"(?:[.‚](?=\d|[BD]\{\d)(?P<decimals>\d*)(?P<period>B\{\d+\}|D\{\d\}(?:\d*D\{\d\})?)?(?:…|\.\.\.)?)?"
    r"(?:[eE](?P<exponent>[-+]?\d{1,3})(?![\d^]|\.\d))?(?P<percent>%)?"
)
_DOTS = re.compile(r"\.{2,}")
_TOKEN = re.compile(r"(\d+)(?:\.(\d*)(?:\((\d+)\))?)?(?:e([-+]?\d+))?")


def with_numerals(tokens: list[Token]) -> list[Token]:
    text = "".join(
        _CHARACTERS.get(t.text) or (t.text if len(t.text) == 1 and t.text.isascii() else "?") for t in tokens
    )
    out, opened, position = list[Token](), list[bool](), 0
    while position < len(tokens):
        token = tokens[position]
        if not (found := _numeral(tokens, text, position, in_list=any(opened[-1:]))):
            if token.text in OPENERS:  # whether a comma in it separates
                opened.append(token.text != "{" or text[position - 1 : position] == "_")
            elif token.text in CLOSERS and opened:
                opened.pop()
            dots = _DOTS.match(text, position)
            out.append(token.respelt(r"\dots" if dots else ",") if dots or token.text == TIGHT_COMMA else token)
            position = dots.end() if dots else position + 1
        elif not opened and (comma := _unclear_comma(tokens, text, found)):
            out.append(token.respelt(UNCLEAR))
            position = comma
        else:
            out.append(token.respelt(_spelling(found)))
            position = found.end()
    return out


def _numeral(tokens: Tokens, text: str, start: int, in_list: bool) -> re.Match[str] | None:
    if not (found := _NUMERAL.match(text, start)) or not found[0]:
        return None
    groups, exponent = found["groups"] or "", found["exponent"]
    if "," in groups and not groups.startswith(",0") and (in_list or not _is_unbroken(tokens, *found.span("whole"))):
        return _NUMERAL.match(text, start, found.start("groups"))
    if exponent and found["whole"] != "1" and not found["decimals"] and abs(int(exponent)) < 3:  # 2e - 1
        return _NUMERAL.match(text, start, found.start("exponent") - 1)
    return found


def _is_unbroken(tokens: Tokens, start: int, end: int) -> bool:
    return tokens[end - 1].column - tokens[start].column in (0, end - 1 - start)


def _unclear_comma(tokens: Tokens, text: str, found: re.Match[str]) -> int | None:
    """Where `= 0,5` ends. After a lone name, as in `n = 1,2`, it is a list."""
    start, rest = found.start(), re.compile(r",\d+(?![\d,<=>…])").match(text, found.end())
    if not rest or text[start - 1 : start] == "," or not _is_unbroken(tokens, found.end() - 1, rest.end()):
        return None
    is_named = start > 1 and text[start - 1] == "=" and is_letter(tokens[start - 2].text)
    is_last = rest.end() == len(tokens) or tokens[rest.end()].text in (".", r"\\")
    return rest.end() if is_last and not is_named else None


def _spelling(found: re.Match[str]) -> str:
    text = re.sub(r"\D", "", found["whole"]) or "0"
    if found["decimals"] is not None:
        period = re.sub(r"\D", "", found["period"] or "")
        text += f".{found['decimals']}" + (period and f"({period})")
    exponent = int(found["exponent"] or 0) - 2 * bool(found["percent"])
    return f"{text}e{exponent}" if exponent else text


def value_of(numeral: str) -> Fraction:
    whole, decimals, period, exponent = _parts(numeral)
    recurring = Fraction(int(period), 10 ** len(period) - 1) if period else 0
    return (int(whole + decimals) + recurring) * Fraction(10) ** (int(exponent or 0) - len(decimals))


def last_place(numeral: str) -> Fraction:
    """The unit of its last digit, if it may have been rounded there; else 0."""
    _, decimals, period, exponent = _parts(numeral)
    is_exact = period or not (decimals or exponent == "-2")
    return Fraction(0) if is_exact else Fraction(10) ** (int(exponent or 0) - len(decimals))


def _parts(numeral: str) -> tuple[str, ...]:
    found = _TOKEN.fullmatch(numeral)
    assert found
    return found.groups("")
