"""What a step's `suggestion` says, for the reports that show more than its text."""

from __future__ import annotations

import re
from contextlib import suppress

from derivations.errors import InputError
from derivations.kernel.terms import Term
from derivations.readers.text import Reader

_EDIT = re.compile(r"write `(?P<new>[^`]*)` for `(?P<old>[^`]+)`")
_CLAIM = re.compile(r"(?P<shows>.*) holds(?: if also (?P<given>.*))? \(proved\)")


def edit_in(suggestion: str) -> tuple[str, str] | None:
    """The source that it replaces, and what it puts there."""
    return (edit["old"], edit["new"]) if (edit := _EDIT.fullmatch(suggestion)) else None


def claim_in(suggestion: str) -> tuple[list[Term], list[Term]] | None:
    """The hypotheses that it adds, and the conclusion if it has another."""
    if found := _CLAIM.fullmatch(suggestion):
        with suppress(InputError):
            reader = Reader()
            given = [reader.relation(text) for text in (found["given"] or "").split(" and ") if text]
            return given, [] if found["shows"] == "it" else [reader.relation(found["shows"])]
    return None


def in_latex(suggestion: str) -> str:
    """For the author of a document, who has not written formula text."""
    if not (claim := claim_in(suggestion)):
        return suggestion
    from derivations.reports.typesetting.formulas import Printer  # slow to import
    from derivations.reports.typesetting.symbols import Symbols

    box = Printer(Symbols([*claim[0], *claim[1]]))
    given, shows = (" and ".join(f"`{box(formula).tex}`" for formula in formulas) for formulas in claim)
    return f"{shows or 'it'} holds" + f" if also {given}" * bool(given)
