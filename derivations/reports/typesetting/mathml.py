"""Our LaTeX as MathML, by latex2mathml, mended where browsers would set its output badly."""

from __future__ import annotations

import html
import re
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol

from derivations.reports.typesetting.metrics import FUNCTIONS

_FUNCTION = "|".join(name[1:] for name in FUNCTIONS)
_RESPELT = {
    r"\\(?:operatorname|mathrm)\{([\w-]{2,})\}": r"\\text{\1}",  # one word, with hyphens and not minus signs
    rf"(?:(?<=[\w}})] )|(?<=[\w}})]))(?=\\({_FUNCTION})\b)": r"\\,",
    rf"(\\({_FUNCTION})) ": r"\1\\, ",
    r"\\mathbf\{1\}": r"\\text{𝟏}",
    r"\\implies": r"\\;\\implies\\;",
    ":=": r"\\coloneqq",
    r"\\colon\b": r"\\text{:}\\;",
    r"\\(lvert|rvert)\b": "|",
}


def mathml(tex: str, display: bool = True) -> Element:
    for pattern, replacement in _RESPELT.items():
        tex = re.sub(pattern, replacement, tex)
    math: Element = convert_to_element(tex, display="block" if display else "inline")
    math.attrib = {"displaystyle": "true"} if display else {}
    for node in math.iter():
        # The library leaves entities in the text, and would unescape the whole of it, user's `<` and all.
        text = node.text = html.unescape(node.text or "")
        if "minsize" in node.attrib and (code := text.startswith("\\") and convert_symbol(text)):
            node.text = chr(int(code, 16))
        if node.tag == "mo" and text in ("|", "‖", "/"):
            node.attrib = {"stretchy": "false", "lspace": "0.06em", "rspace": "0.06em", **node.attrib}
        if node.tag == "mo" and text in ("∞", "…"):
            node.tag = "mi"
        if node.tag == "mi" and len(text) == 1 and "Α" <= text <= "Ω":
            node.attrib.setdefault("mathvariant", "normal")
        if node.tag == "mo" and text == ".":
            node.tag = "mtext"
        if node.tag == "msubsup" and html.unescape(node[0].text or "") in ("∑", "∏"):
            node.tag = "munderover"
        if node.tag == "msub" and html.unescape(node[0].text or "") in ("sup", "inf", "lim", "min", "max"):
            node.tag = "munder"
            node[0].attrib = {"lspace": "0.17em", "rspace": "0.17em", "movablelimits": "true"}
    return math
