r"""A document's macros, conditionals and `\input`s, expanded without running TeX."""

from __future__ import annotations

from collections.abc import Callable

from derivations.readers.files.sources import Sources
from derivations.readers.tex.branches import Branches
from derivations.readers.tex.conditionals import Conditionals
from derivations.readers.tex.counters import Counters
from derivations.readers.tex.definitions import Definitions
from derivations.readers.tex.engine import Engine
from derivations.readers.tex.inclusion import Inclusion
from derivations.readers.tex.loops import Loops
from derivations.readers.tex.overlays import Overlays
from derivations.readers.tex.primitives import Primitives
from derivations.readers.tex.tokens import Token, Tokens


def expand(root: str, sources: Sources, tokens_of: Callable[[str], Tokens]) -> list[Token]:
    tex = Engine(is_scoped=root.lower().endswith(".tex"))
    counters = Counters(tex)
    for commands in (Definitions, Primitives, Loops, Overlays):
        commands(tex)
    Conditionals(tex, counters)
    Branches(tex, counters)
    Inclusion(tex, sources, tokens_of).read_root(root)
    return tex.output
