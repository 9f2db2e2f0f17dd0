r"""What the text says of the base of a bare `\log`."""

from __future__ import annotations

import re
from typing import NamedTuple, TypeAlias

from derivations.readers.prose.phrases import phrases
from derivations.readers.tex.outline import DISPLAYED, INLINE, Sentence
from derivations.readers.tex.tokens import source_of

Bases: TypeAlias = tuple[
    int | None, ...
]  # those that it may have; None is e, and there are none if the text gives it some other meaning

_LOGARITHM = re.compile(r"\blog(arithm)?s?\b")
_BASE = re.compile(
    r"\bbases?[ -]?(?:of |is )?(2|10|two|ten|e)\b|\b(binary|natural) log|\bin (bits|nats)\b"
    r"|log ?(?::?=|\\equiv|for|means|denotes|stands for) ?\\(?:log_\{?(2|10)|(ln))"
    r"|\b(?:are|is) (?:\w+ )?(natural|binary)\b(?! (?:to|number))"
)
_OWN_MEANING = re.compile(
    r"\b(to|in|have|has) (the )?base (\\\w+|[b-df-z3-9]\b)|\\log ?\(?\w\)? ?:?= ?\\(max|ln ?\(?\\max)"
)
_EXPONENTIALS = re.compile(r"\bexp(onentials?|onents|onentiations?|s)?\b")
_VALUES = {"2": 2, "two": 2, "binary": 2, "bits": 2, "10": 10, "ten": 10}
_OTHER_LOGARITHM = re.compile(r"\\(?:ln|lg|log_\{?\w+\}?)(?![a-z])")
_UNITS = phrases("information/entrop*/rate/rates/capacit*/divergence* …… in bits/nats")
_GENERAL = re.compile(r"\b(all|throughout|are|denotes?|means?|stands|always|write|is|take|taken|use|work|measure)\b|=")
_OF_BITS = phrases("bit/bits/binary/entrop*")
_BINARY = re.compile(r"\\l[gn]\b|(?<![\d^_.])2 ?\^")
_LOCAL = phrases("""
    this/the [present] section/subsection/lemma/proof/example/theorem/proposition/problem/part | from now/here on
    | henceforth | for the rest/remainder | switch*""")


class Convention(NamedTuple):
    bases: Bases = (None,)
    is_local: bool = False  # it holds from here on, and says nothing of what came before
    is_of_exp: bool = False
    is_stated: bool = True
    is_hinted: bool = False  # nothing is stated, but the document has to do with bits


def convention(sentence: Sentence) -> Convention | None:
    sources = (source_of(formula.tokens[:20]) for formula in sentence.formulas)
    text = re.sub(f"[{INLINE}{DISPLAYED}]", lambda _: next(sources), sentence.text).lower()
    if not _LOGARITHM.search(text) and not _UNITS.search(text):
        return None
    if _OWN_MEANING.search(text):
        return Convention((), bool(_LOCAL.search(text)))
    clauses = re.split(r"[,;]| (?:and|while|whereas|but) ", text)
    bases: dict[int | None, None] = {}
    for clause in clauses:
        is_of_another = _OTHER_LOGARITHM.search(clause) and not re.search(r"\\log(?![_a-z])", clause)
        if not is_of_another and (found := _BASE.search(clause)):
            bases[_VALUES.get(next(filter(None, found.groups())))] = None
    if not bases:
        return None
    if not _GENERAL.search(text):
        bases = {None: None, **bases}
    return Convention(tuple(bases), bool(_LOCAL.search(text)), any(bases) and bool(_EXPONENTIALS.search(text)))


def convention_throughout(sentences: list[Sentence]) -> Convention:
    """That which holds where nothing nearer is said."""
    stated = [said for said in map(convention, sentences) if said]
    general = [said.bases for said in stated if not said.is_local]
    bases = tuple(dict.fromkeys(base for bases in general for base in bases)) or (None,)
    formulas = (source_of(formula.tokens) for sentence in sentences for formula in sentence.formulas)
    is_hinted = any(_OF_BITS.search(sentence.text) for sentence in sentences) or any(map(_BINARY.search, formulas))
    return Convention(() if () in general else bases, is_stated=bool(stated), is_hinted=is_hinted)
