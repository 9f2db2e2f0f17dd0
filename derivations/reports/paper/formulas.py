"""The author's own formula as MathML, with some of its signs handed over to be marked."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from xml.etree.ElementTree import Element

from derivations.errors import printable
from derivations.readers.math.notation import RELATIONS, commands, spelled_plainly
from derivations.readers.tex.stream import Stream
from derivations.readers.tex.tokens import FAULT, SPACE, Token, Tokens, UnreadError, source_of
from derivations.reports.export.elements import element
from derivations.reports.paper import prose
from derivations.reports.typesetting.mathml import mathml

_HELD = "\ue000"  # stands before the number of a text or a sign that the library must not see
_TEXTS = commands("text textrm textnormal textit textup textbf textsf textsc texttt mbox hbox emph")
_DROPPED = {  # with the number of their arguments
    **dict.fromkeys(commands("MoveEqLeft qed centering qedsymbol"), 0),
    **dict.fromkeys(commands("mathop mathrel mathbin mathord mathopen mathclose mathinner smash"), 0),
    **dict.fromkeys(commands("lefteqn mathclap mathllap mathrlap shoveleft shoveright qedhere nonumber notag"), 0),
    **dict.fromkeys(commands("allowbreak displaybreak nobreak nolimits hfill strut small footnotesize scriptsize"), 0),
    **dict.fromkeys(commands("label tag color textcolor vspace footnote index href style class vphantom cite"), 1),
    **dict.fromkeys(commands("hspace mspace scalebox noalign"), 1),
}
_RESPELT = {
    **dict.fromkeys(commands("bm pmb"), r"\boldsymbol"),
    **dict.fromkeys(commands("mathds mathbbm"), r"\mathbb"),
    **dict.fromkeys(commands("nicefrac sfrac"), r"\frac"),
    **dict.fromkeys(commands("lVert rVert"), r"\|"),
    r"\arg": r"\text{arg}",
    r"\mleft": r"\left",
    r"\mright": r"\right",
    r"\eqqcolon": "=:",
    r"\defeq": r"\coloneqq",
    r"\mathscr": r"\mathcal",
    r"\R": r"\mathbb{R}",
    r"\N": r"\mathbb{N}",
    r"\Z": r"\mathbb{Z}",
    r"\argmin": r"\text{arg}\min",
    r"\argmax": r"\text{arg}\max",
    **{rf"\{side}{{{name}}}": rf"\{side}{{cases}}" for side in ("begin", "end") for name in ("dcases", "cases*")},
    **{rf"\begin{{{name}}}": r"\begin{array}{rl}" for name in ("aligned", "split", "gathered", "multlined")},
    **{rf"\end{{{name}}}": r"\end{array}" for name in ("aligned", "split", "gathered", "multlined")},
}
_ATTRIBUTES = {"displaystyle", "scriptlevel", "stretchy", "fence", "form", "lspace", "rspace", "minsize", "maxsize"}
_ATTRIBUTES |= {"accent", "linethickness", "movablelimits", "mathvariant", "columnalign", "width"}
_ALPHABETS = {"bold": "BOLD", "bold-italic": "BOLD ITALIC", "script": "SCRIPT", "double-struck": "DOUBLE-STRUCK"}
_ALPHABETS |= {"fraktur": "FRAKTUR", "sans-serif": "SANS-SERIF", "monospace": "MONOSPACE"}
_LONGEST = 20_000  # tokens

Marker = Callable[[Element], Element]  # makes of a sign what is shown for it


def is_sign(token: Token) -> bool:
    with suppress(UnreadError):
        return any(plain.text in RELATIONS for plain in spelled_plainly([token]))
    return False


def typeset(
    tokens: Tokens, markers: Mapping[int, Marker], refer: Callable[[str, str], str], is_displayed: bool = False
) -> Element:
    """`markers` go by the positions of tokens. What cannot be typeset is shown as its source, with the same marks."""
    held: list[str | Marker] = []
    with suppress(Exception):  # The library has an exception of its own for each thing that it does not know.
        if len(tokens) <= _LONGEST and not any(token.text.startswith(FAULT) for token in tokens):
            marked = [Token(_HELD + str(k)) if k in markers else token for k, token in enumerate(tokens)]
            tex = "".join(_pieces(Stream(marked), tokens, markers, held, refer))
            lead = r"\mspace{0mu} " * (
                is_displayed or not tex.strip()
            )  # so that a leading sign is spaced as a binary one
            math = mathml(lead + tex, is_displayed)
            if _restore(math, held) == len(markers):
                return math
    parts = (
        element("math", markers[k](element("mo", token.text))) if k in markers else token.text.removeprefix(FAULT)
        for k, token in enumerate(tokens)
    )
    return element("code.source", parts)


def _pieces(
    stream: Stream,
    tokens: Tokens,
    markers: Mapping[int, Marker],
    held: list[str | Marker],
    refer: Callable[[str, str], str],
) -> Iterator[str]:
    def hold(item: str | Marker) -> str:
        held.append(item)
        return rf"\text{{{_HELD}{len(held) - 1}}}"

    while stream:
        text = stream.pop().text
        if text.startswith(_HELD) and text[1:]:
            sign = tokens[int(text[1:])].text
            yield f"{{{hold(markers[int(text[1:])])} {_RESPELT.get(sign, sign)}}}"
        elif text in _TEXTS:
            parts = _split_text(stream.argument(), refer)
            inner = (
                hold(p) if isinstance(p, str) else "".join(_pieces(Stream(p), tokens, markers, held, refer))
                for p in parts
            )
            yield "{" + "".join(inner) + "}"
        elif text in (r"\ref", r"\eqref", r"\cref", r"\Cref"):
            yield hold(refer(source_of(stream.argument()), text))
        elif text == r"\operatorname":
            stream.take("*")
            name = stream.argument()
            word = "".join(
                " " if t.text == r"\," else t.text for t in name if t.text.isalnum() or t.text in ("-", r"\,")
            )
            is_word = all(t.text[0] != "\\" or t.text in (r"\,", r"\mathrm", r"\rm", *_TEXTS) for t in name)
            stream.push([] if is_word else Token("").braced(name))
            yield hold(word) if is_word else ""
        elif text == r"\ensuremath":
            inside = stream.argument()
            stream.push(inside if len(inside) == 1 else Token("").braced(inside))  # A lone command takes what follows.
        elif text in _DROPPED:
            stream.take("*") if _DROPPED[text] else None
            for _ in range(_DROPPED[text]):
                stream.argument()
            yield r"\quad " * (text == r"\hspace")
        else:
            text = _RESPELT.get(text, text)
            yield text + SPACE * (text[0] == "\\" and text[-1].isalpha())


def _split_text(tokens: Tokens, refer: Callable[[str, str], str]) -> Iterator[str | Tokens]:
    """Its words, and the formulas among them."""
    stream, words = Stream(tokens), ""
    while stream:
        token = stream.pop()
        if token.text in ("$", r"\(", r"\ensuremath"):
            yield words
            words = ""
            yield (
                stream.argument()
                if token.text[1:2] == "e"
                else stream.until("$" if token.text == "$" else r"\)", token)
            )
        elif token.text in (r"\ref", r"\eqref", r"\cref", r"\Cref"):
            words += refer(source_of(stream.argument()), token.text)
        elif token.text not in "{}":
            words += prose.printed(token.text) if token.text[0] == "\\" else token.text
    yield prose.with_ligatures(words)


def _restore(math: Element, held: list[str | Marker]) -> int:
    """Puts back what was held, and keeps only the attributes that are safe. Returns the number of signs marked."""
    marked = 0
    for node in list(math.iter()):
        node.attrib = {name: value for name, value in node.attrib.items() if name in _ATTRIBUTES}
        node.text = (
            _in_alphabet(printable(node.text or ""), node.get("mathvariant", ""))
            if _HELD not in (node.text or "")
            else node.text
        )
    for node in list(math.iter()):
        for position, child in enumerate(node):
            if not (found := re.fullmatch(rf"{_HELD}(\d+)", child.text or "")):
                continue
            item = held[int(found[1])]
            if isinstance(item, str):
                child.text = "".join(c if c.isprintable() and c != SPACE else "\N{NO-BREAK SPACE}" for c in item)
            else:
                node[position : position + 2] = [item(node[position + 1])]
                marked += 1
                break
    return marked


def _in_alphabet(text: str, variant: str) -> str:
    """Browsers know no `mathvariant` but `normal`, and want the letter of that alphabet itself."""
    if variant not in _ALPHABETS:
        return text
    return "".join(_letter(character, _ALPHABETS[variant]) for character in text)


def _letter(character: str, alphabet: str) -> str:
    name = re.sub(r"^(LATIN|GREEK) | LETTER", "", unicodedata.name(character, ""))
    for prefix in (f"MATHEMATICAL {alphabet}", alphabet, f"MATHEMATICAL {alphabet.split()[0]}"):
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix} {name}")
    return character
