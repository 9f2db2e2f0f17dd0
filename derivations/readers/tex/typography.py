"""Which definitions only change how a document looks. Obeying those would hide what it says."""

from __future__ import annotations

import re
from collections.abc import Mapping

from derivations.readers.tex.macros import Command, Macro, Meaning, Origin
from derivations.readers.tex.modes import DISPLAYS, has_display

_FIXED = re.compile(
    r"\\(chapter|(sub)*section|(sub)?paragraph|label|ref|cite[pt]?|item|caption|footnote|maketitle|title|author"
    r"|thanks|tag|nonumber|notag|par|left|right|sqrt|frac|text|qed|endproof|tiny|(script|footnote|normal)size|small"
    r"|[lL]arge|begin|end|relax|input|include|usepackage|newtheorem|\\"
    rf"|(begin|end)\{{(document|{'|'.join(map(re.escape, DISPLAYS))}|split|aligned|cases|array|.?matrix)\}})"
)
_FIXED_IN_STYLES = re.compile(
    r"\\(proof|(c|C|eq|auto)ref|[][()]|math(bf|rm|it|sf|tt|cal|bb)|text[a-z]{2}|emph|em|bf|rm|it|sf|cal|tt|sc|vec|[,;!])"
)
_STATEMENT = re.compile(
    r"proof|^pf|^(theorem|lemma|corollary|proposition|claim|definition|assumption|remark|example|exercise|problem"
    r"|question|solution)\*?$",
    re.IGNORECASE,
)
_DRAWS = re.compile(r"\\(ooalign|mathaccent|setbox|sbox|vrule|tikz|begin\{(tikz)?picture\}|rotatebox|reflectbox)")
_OVERPRINTS = re.compile(r"\\([rl]lap|hss)")
_LAYS_OUT = re.compile(r"\\(v(box|skip|top)|hrule|catcode|write|global|newpage|(begin|end)\{(tabular|minipage)\})")
_HARMLESS = re.compile(r"\\(@temp\w+|reserved@\w|@nil|@undefined|@let@token|[zp]@|@ne|tw@)")


def may_define(name: str, old: Meaning | None, origin: Origin) -> bool:
    if not name.startswith("\\"):  # a character, which only a change of its category could make a macro
        return False
    if origin == Origin.LIBRARY:
        return not isinstance(old, Macro) or old.origin == Origin.LIBRARY
    if origin == Origin.STYLE:
        is_ours = isinstance(old, Command) and old.name == name and not (old.opens_conditional or old.is_optional)
        if is_ours or _FIXED_IN_STYLES.fullmatch(name):
            return False
    return not _FIXED.fullmatch(name)


def keeps_environment(name: str, code: list[str], origin: Origin) -> bool:
    """Whether its name says more than its code, as that of a proof does, however it is typeset."""
    if has_display(code) and not (origin == Origin.STYLE and any("@" in text for text in code)):
        return False
    return origin == Origin.STYLE or bool(_STATEMENT.search(name))


def is_drawing(name: str, macro: Macro, meanings: Mapping[str, Meaning | None]) -> bool:
    """Whether it builds a sign from boxes, or, in a style file, lays out the page with LaTeX's internals."""
    if macro.is_drawing is None:
        is_judged = macro.origin != Origin.LIBRARY and "{" not in name and "@" not in name
        macro.is_drawing = is_judged and _draws(macro, meanings)
    return macro.is_drawing


def _draws(macro: Macro, meanings: Mapping[str, Meaning | None]) -> bool:
    texts, helpers = list(macro.texts), set[str]()
    for text in texts:  # It grows by the code of each private helper.
        is_private = "@" in text or r"\mathpalette" in macro.texts
        helper = meanings.get(text)
        if is_private and text not in helpers and isinstance(helper, Macro) and helper.origin != Origin.LIBRARY:
            helpers.add(text)
            texts += helper.texts
    commands = {text for text in texts if len(text) > 2}
    is_internal = macro.origin == Origin.STYLE and any(
        _LAYS_OUT.fullmatch(text) or ("@" in text and text not in meanings and not _HARMLESS.fullmatch(text))
        for text in commands
    )
    overprints = not macro.parameters and any(map(_OVERPRINTS.fullmatch, commands))
    return is_internal or ((overprints or any(map(_DRAWS.fullmatch, commands))) and not has_display(texts))
