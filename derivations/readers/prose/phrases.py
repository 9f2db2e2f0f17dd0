"""Lists of English phrases, written so that they can be read aloud."""

from __future__ import annotations

import re

_SHORTHANDS = {
    "^": r"^[\s•]*",
    "$": r"[ :]*$",
    "_": r"(?:[\w-]+ ?)",
    "…": r"(?:[\w-]+(?![\w-]) ?){0,3}?",
    "……": r"[^§¶,.;:]*?",
}


def phrases(listed: str) -> re.Pattern[str]:
    """Finds any of the phrases between the bars, as whole words, in either case, the longest first.

    `a/b` is either word, `[a]` may be left out, and `assum*` is any word that begins so. `_` is any word, `…` up to
    three, and `……` any number. `^` is the start of the text, and `$` its end.
    """
    found = sorted((phrase.split() for phrase in listed.split("|")), key=len, reverse=True)
    either = "|".join("".join(map(_pattern, phrase)) for phrase in found)
    return re.compile(rf"(?!(?<=[\w-])\w)(?:{either})", re.IGNORECASE)


def _pattern(word: str) -> str:
    forms = word.strip("[]").split("/")
    either = "|".join(_SHORTHANDS.get(form) or re.escape(form).replace(r"\*", r"\w*") for form in forms)
    return _SHORTHANDS.get(word) or rf"(?:(?:{either})(?!(?<=\w)[\w-]) ?)" + "?" * word.startswith("[")


def vocabulary(listed: str) -> frozenset[str]:
    """These words, each also with a plural `s`."""
    return frozenset(word + ending for word in listed.split() for ending in ("", "s"))


def words_of(text: str) -> list[str]:
    """Words in lower case, and each other sign on its own."""
    return re.findall(r"\d+(?:\.\d+)?(?!\w)|[\w-]+|\S", re.sub(r"\bnon[- ]", "non", text.lower()))
