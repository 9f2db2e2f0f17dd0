"""The commands and characters of running text, as what they print."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import lru_cache

from pylatexenc.latex2text import LatexNodes2Text

from derivations.readers.math.notation import commands

FONTS = {  # that take an argument
    **dict.fromkeys(commands("emph textit textsl underline"), "em"),
    **dict.fromkeys(commands("textbf textsc alert"), "strong"),
    **dict.fromkeys(commands("footnote caption footnotetext"), "small"),
    r"\texttt": "code",
}
SWITCHES = {  # that hold to the end of their group
    **dict.fromkeys(commands("em it itshape sl slshape"), "em"),
    **dict.fromkeys(commands("bf bfseries sc scshape"), "strong"),
    **dict.fromkeys(commands("rm normalfont upshape"), ""),
}
SILENT = {  # with the number of their arguments
    **dict.fromkeys(commands("documentclass usepackage bibliography bibliographystyle addbibresource nocite"), 1),
    **dict.fromkeys(commands("author date thanks affiliation address email institute keywords name editor"), 1),
    **dict.fromkeys(commands("vspace hspace index color textcolor colorbox marginpar todo hypersetup phantom"), 1),
    **dict.fromkeys(commands("pagestyle thispagestyle pagenumbering theoremstyle graphicspath markright"), 1),
    **dict.fromkeys(commands("scalebox parbox linespread captionsetup enlargethispage subfloat"), 1),
    **dict.fromkeys(commands("setlength addtolength numberwithin rule resizebox markboth fontsize addtocontents"), 2),
    **dict.fromkeys(commands("definecolor addcontentsline"), 3),
}
ACCENTS = commands("' ` ^ \" ~ = . u v H c r k")
CITES = re.compile(r"\\(cite[a-z]*|Cite[a-z]*|(paren|text|auto)cite)")
OMITTED = {  # environments
    **dict.fromkeys(("tabular", "tabular*", "tabularx", "longtable"), "a table"),
    **dict.fromkeys(("algorithmic", "algorithm2e"), "an algorithm"),
    "thebibliography": "the references",
}
WITH_ARGUMENT = ("minipage", "multicols", "subfigure", "wrapfigure", "column", "spacing")
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "~": "\N{NO-BREAK SPACE}"}
_LIGATURE = re.compile("|".join(_LIGATURES))
_converter = LatexNodes2Text()


def with_ligatures(text: str) -> str:
    return _LIGATURE.sub(lambda found: _LIGATURES[found[0]], text)


@lru_cache(maxsize=1024)
def printed(command: str) -> str:
    r"""Of a sign such as `\S`, or of an accent with its letter. An unknown command prints nothing."""
    with suppress(Exception):  # The library has many ways to fail on a command without its arguments.
        text = str(_converter.latex_to_text(command))
        return text if len(text) <= 5 and (text == "%" or "%" not in text) else ""
    return ""
