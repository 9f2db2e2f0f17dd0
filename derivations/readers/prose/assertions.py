"""One relation sign of a display that claims something, with all that is in force there."""

from __future__ import annotations

from dataclasses import dataclass, field

from derivations.readers.math.tree import Node
from derivations.readers.prose.hedges import Hedge
from derivations.readers.prose.scopes import Moment, Scope
from derivations.readers.tex.tokens import Token


@dataclass(frozen=True)
class Assertion:
    sign: Token
    text: str
    display: Token  # where its display starts
    scope: Scope
    moment: Moment
    equation: str | None = None
    tree: Node | None = None
    problem: str = ""  # why it has no tree
    hedge: Hedge = Hedge()  # noqa: RUF009 (a named tuple)
    is_chained: bool = False  # it shares a side with another link
    citation: str | None = None
    order: int = 0  # among the formulas of the document
    cites: frozenset[str] = frozenset()  # the labels that stand beside it
    explained_in: list[int] = field(default_factory=list)  # the sentences around its display, by their numbers
    words: str = ""  # beside it, in lower case
