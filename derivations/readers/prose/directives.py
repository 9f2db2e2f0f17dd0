"""`% derivations: assume …` and the other directives that declare something."""

from __future__ import annotations

from derivations.errors import InputError
from derivations.readers.math.notation import DEFINES
from derivations.readers.prose.clauses import Clause, clauses
from derivations.readers.prose.definitions import define
from derivations.readers.prose.hypotheses import Prose
from derivations.readers.prose.roles import Place, Role
from derivations.readers.prose.scopes import Life
from derivations.readers.prose.sets import condition
from derivations.readers.tex.outline import Directive
from derivations.readers.tex.tokens import UnreadError, source_of

_SORTS = ("integer", "real", "function", "vector", "matrix", "random", "opaque")
_LET = Place(Role.LET)


def obey(prose: Prose, directive: Directive) -> None:
    word, prose.at = directive.word, directive.start
    try:
        if word not in ("assume", *_SORTS):
            raise UnreadError(f"the directives are assume, {', '.join(_SORTS)}, cite, skip and preamble")
        tree = prose.record.read_inline([token for token in directive.tokens if token.text != "$"])
        for clause in list(clauses(tree, shares_ends=False)) or [Clause((tree,))]:
            _assume(prose, clause) if word == "assume" else _declare(prose, word, clause)
            prose.scope.see(clause.subjects)
    except UnreadError as error:
        problem = f"in the directive `{word} {source_of(directive.tokens)}`: {error}"
        raise InputError(problem, directive.start.file, directive.start.line) from None
    prose.generalise()


def _assume(prose: Prose, clause: Clause) -> None:
    if clause.signs[:1] == (DEFINES,):
        define(prose, clause, _LET)
        return
    if not clause.signs or not (read := condition(clause)):
        raise UnreadError("a comparison or a range is needed")
    prose.scope.facts += [prose.fact(said, _LET, clause.subjects, Life.STANDING) for said in read.relations]
    prose.introduce(clause.subjects, read.sort)


def _declare(prose: Prose, word: str, clause: Clause) -> None:
    if clause.signs or not clause.subjects:
        raise UnreadError("a list of names is needed")
    scope, key = prose.scope, clause.subjects[0]
    if word == "opaque":
        scope.note(key, is_pinned=False, is_number=True, sort="", meaning="a directive declares it opaque")
    elif word == "random":
        scope.note(key, is_pinned=False, is_random=True, meaning="a directive declares it random")
    elif word == "integer":
        prose.introduce([key], word)
    else:
        is_integer = scope[key].sort == "integer"
        scope.withdraw([f for f in scope.facts if f.defines == key and f.moment.part != prose.moment.part])
        scope.forget(key)
        scope.note(key, sort=word, is_pinned=True)
        if word == "real":
            prose.introduce([key], "integer" if is_integer else word)
