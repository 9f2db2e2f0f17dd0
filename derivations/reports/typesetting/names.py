r"""Names as a paper spells them: `tau_min` is `\tau_{\min}`. SymPy's printer supplies the letters and the accents."""

from __future__ import annotations

import re
from typing import NamedTuple

from sympy.printing.conventions import split_super_sub
from sympy.printing.latex import modifier_dict, tex_greek_dictionary, translate

from derivations.kernel.arrays.forms import GRADIENT
from derivations.reports.typesetting.boxes import Binds, Box, joined
from derivations.reports.typesetting.metrics import GREEK, is_tex
from derivations.reports.typesetting.text import code_point, sign

_SHORT = {"eps": "varepsilon", "lam": "lambda", "lamda": "lambda"}
_ACCENTS = ("hat", "bar", "tilde", "check", "breve", "dot", "ddot", "vec")
_FONTS = {"bf": "mathbf", "bold": "mathbf", "cal": "mathcal", "bb": "mathbb", "frak": "mathfrak"}
_MARKS = {"star": "*", "plus": "+", "minus": "-", "dagger": r"\dagger"}
_SCRIPTS = {"min": r"\min", "max": r"\max", "inf": r"\inf", "sup": r"\sup", "infty": r"\infty"}
_LONGEST = 24  # characters; a longer name is set so that it can break


class Spelling(NamedTuple):
    head: str
    below: str = ""
    above: str = ""

    @property
    def tex(self) -> str:
        return self.head + f"_{{{self.below}}}" * bool(self.below) + f"^{{{self.above}}}" * bool(self.above)


def spelling(name: str) -> Spelling | None:
    """None if the name is no identifier."""
    if name.startswith(GRADIENT) and (function := spelling(name[1:])):
        return function._replace(head=rf"\nabla {function.head}")
    plain = "".join((sign(c) or "?").removeprefix("\\") if c.isalpha() else c for c in name)
    found = re.fullmatch(r"([A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*)_?('*)", plain)
    if not found or len(name) > _LONGEST:
        return None
    head, _, parts = split_super_sub(found[1])
    letter, above = _letter(head), ""
    if not letter and not (parts and all(map(_letter, parts))):  # span_f has a subscript, and pool_size a hyphen
        word = found[1].replace("_", "-")
        return Spelling((rf"{{\operatorname{{{word}}}}}" if "-" in word else rf"\mathrm{{{word}}}") + found[2])
    letter = letter or _word(head)
    while parts and parts[0] in _ACCENTS:
        letter = modifier_dict[parts.pop(0)](letter)
    if parts and parts[0] in _MARKS and not found[2]:
        above = _MARKS[parts.pop(0)]
    below = ",".join(_SCRIPTS.get(part) or _letter(part) or _word(part) for part in parts)
    return Spelling(letter + found[2], below, above)


def _word(text: str) -> str:
    return text if text.isdigit() else rf"\mathrm{{{text}}}"


def _letter(text: str) -> str | None:
    """One letter, perhaps with a font or an accent in its name, as in `calF` and `muhat`; but `local` is a word."""
    text = _SHORT.get(text, text)
    if len(text) == 1 and text.isalpha():
        return text
    if "\\" + text in GREEK:
        return str(tex_greek_dictionary.get(text) or translate(text))
    for mark, font in _FONTS.items():
        if re.fullmatch(f"{mark}[A-Z]|[A-Z]{mark}" + f"|{mark}[a-z]" * (mark == "bf"), text):
            return rf"\{font}{{{text.replace(mark, '')}}}"
    for accent in _ACCENTS:
        if text.endswith(accent) and (letter := _letter(text.removesuffix(accent))):
            return str(modifier_dict[accent](letter))
    return None


def as_tex(name: str) -> str | None:
    r"""A name that is itself TeX, such as `\Gamma_{\mathbf F}`, or a quantity that a document's own text names."""
    tex = re.sub(r"^([PE])(?=[(\[_]|\\\{)", r"\\mathbb{\1}", name)
    return tex if not name.isidentifier() and len(name) <= 8 * _LONGEST and is_tex(tex) else None


def verbatim(name: str) -> Box:
    """Any name, character by character."""
    signs = [r"\ " if c == " " else sign(c) or f"[{code_point(c)}]" for c in name]
    signs = [s if s.isalnum() else f"{{{s}}}" for s in signs]
    runs = ("".join(signs[start : start + _LONGEST // 2]) for start in range(0, len(signs), _LONGEST // 2))
    return joined([Box(rf"\mathit{{{run}}}") for run in runs] or [Box(r"\mathit{?}")], Binds.ATOM)
