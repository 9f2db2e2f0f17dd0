"""`% derivations: assume …` and the other directives that declare something."""

from __future__ import annotations

from derivations.errors import InputError
from derivations.readers.latex.conditions import Clause, clauses
from derivations.readers.latex.definitions import define
from derivations.readers.latex.prose import Prose
from derivations.readers.latex.scopes import Life
from derivations.readers.math.notation import DEFINES, plain
from derivations.readers.prose.roles import Place, Role
from derivations.readers.tex.outline import Directive
from derivations.readers.tex.tokens import UnreadError, source_of


def obey(prose: Prose, directive: Directive) -> None:
    place, at = Place(Role.LET), directive.start
    try:
        tokens = plain([token for token in directive.tokens if token.text != "$"])
        for clause in clauses(tokens, shares_ends=False):
            _obey(prose, directive.word, clause, place)
        if not tokens:
            _obey(prose, directive.word, Clause(((),)), place)
    except UnreadError as error:
        raise InputError(
            f"in the directive `{directive.word} {source_of(directive.tokens)}`: {error}", at.file, at.line
        ) from None
    prose.generalise()


def _obey(prose: Prose, word: str, clause: Clause, place: Place) -> None:
    scope, symbols, keys = prose.scope, prose.symbols, prose.subjects(clause)
    if word not in ("assume", "integer", "real", "function", "opaque"):
        raise UnreadError("the directives are assume, integer, real, function, opaque, cite, skip and preamble")
    if word == "assume" and clause.signs[:1] == (DEFINES,):
        define(prose, clause, place)
    elif word == "assume":
        if not clause.signs:
            raise UnreadError("a relation is needed")
        read = prose.condition(clause, keys)
        scope.facts += [prose.fact(formula, place, keys, Life.STANDING) for formula in read.formulas]
        prose.introduce(keys, read.kind)
    elif clause.signs or not keys:
        raise UnreadError("a list of names is needed")
    elif word == "function":
        symbols.forget(keys[0])
        symbols.functions.add(keys[0])
    elif word == "opaque":
        scope.pinned.discard(keys[0])
        symbols.objects.pop(keys[0], None)
        symbols.numbers.add(keys[0])
        symbols.described[keys[0]] = "a directive declares it opaque"
    else:
        symbols.objects.pop(keys[0], None)
        symbols.functions.discard(keys[0])
        if word == "real":
            scope.withdraw([f for f in scope.facts if f.defines == keys[0] and f.moment.part != prose.moment.part])
            symbols.forget(keys[0])
            scope.pinned.add(keys[0])
        prose.introduce(keys, word)
    scope.seen.update(keys)
