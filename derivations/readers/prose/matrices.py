"""What a sentence says of a matrix, such as that it is symmetric or positive definite, as relations."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from derivations.readers.math.parser import parse, plain
from derivations.readers.math.tree import Kind, Node, items, number, relation
from derivations.readers.prose.hypotheses import Prose
from derivations.readers.prose.roles import Place, Role, is_negated
from derivations.readers.tex.outline import DISPLAYED, INLINE, Sentence
from derivations.readers.tex.tokens import UnreadError, tokenise

ORDERS = (r"\succeq", r"\succ", r"\preceq", r"\prec")
NO_NEGATIVE_ENTRY = "entries"  # the sign of a relation between a matrix and 0

_SEMIDEFINITE, _DEFINITE, _SYMMETRIC = r"M \succeq 0", r"M \succ 0", r"M^\top = M"
# M is the matrix.
_MEANINGS = {
    r"(positive|non-?negative)[ -]semi-?definite|non-?negative[ -]definite|\bp\.?s\.?d\b": (_SEMIDEFINITE,),
    r"positive[ -]definite|\bspd\b": (_DEFINITE,),
    r"(?<!cross-)(?<!cross )(covariance|gram|kernel) matri(x|ces)": (_SEMIDEFINITE,),
    r"(?<![\w-])(?<!skew )(?<!anti )symmetric": (_SYMMETRIC,),
    r"\borthogonal(?! (to|proj|compl))": (r"M^\top M = I", r"M M^\top = I"),
    r"orthonormal columns": (r"M^\top M = I",),
    r"orthogonal projection matri": (_SYMMETRIC, "M M = M"),
    r"\b(invertible|non-?singular)": (r"\det(M) \ne 0",),
    r"(?<!column-)(?<!column )(?<![a-z]-)\b(row-)?stochastic matri": (r"M \mathbf{1} = \mathbf{1}", NO_NEGATIVE_ENTRY),
}
_SPACE = re.compile(r"(\\mathbb\{S\}|\\mathcal\{S\}|\\mathbf\{S\})(?=.*\^)(?=[^+]*(?P<signs>\+*))")
_LIST = re.compile(f"{INLINE}(?:(?:, and |, | and ){INLINE})*")
_PREDICATE = re.compile(
    rf" (?:be|is|are|has|have|denotes?)\b(?P<words>(?:[^.;:{INLINE}{DISPLAYED}]|{INLINE}(?= ?[a-z-]+ matri))*)"
)
_NOUN = re.compile(r"(?:[\w-]+,? ){1,4}matri(?:x|ces) $")
_ENDS = re.compile(
    r",? (?:and )?\b(?:then|let|so|we|it|but|while|if|when|whenever|where|whose|of|for|with (?!orthonormal))\b"
)


def read_matrices(sentence: Sentence, places: Sequence[Place], prose: Prose) -> None:
    """After its formulas are read, so that a name that it introduces is known."""
    text = sentence.text
    for listed in _LIST.finditer(text):
        first = text.count(INLINE, 0, listed.start()) + text.count(DISPLAYED, 0, listed.start())
        predicate, noun = _PREDICATE.match(text, listed.end()), _NOUN.search(text, 0, listed.start())
        said = _ENDS.split(predicate["words"], maxsplit=1)[0] if predicate else ""
        is_object = re.search(r"\b(of|in|on|to|from|by) (the )?$", text[: listed.start()])
        for position in range(first, first + listed[0].count(INLINE)):
            with suppress(UnreadError):
                tree = prose.record.families.labelled(parse(plain(sentence.formulas[position].tokens)))
                place = places[position]
                is_named = place.role is not Role.CLAIM
                words = f"{noun[0] if noun and is_named else ''} {'' if is_object or not is_named else said}".lower()
                for found in [*_in_a_formula(tree, prose), *_in_words(tree, words, prose)]:
                    _enter(found, place, prose, is_certain=place.role.assumes or bool(noun and not predicate))


def _enter(said: Node, place: Place, prose: Prose, is_certain: bool) -> None:
    keys = [name.key for name in said.names[:1]]
    enter = prose.fact if is_certain else prose.doubtful
    prose.scope.facts.append(
        enter(said, place, keys, prose.life_of_case(place) if place.role is Role.LOCAL else prose.life)
    )


def _subjects(tree: Node) -> tuple[Node, ...]:
    """Of `A, B`, or of `A, B \\in S`."""
    *others, last = items(tree)
    return (*others, *items(last.parts[0])) if last.kind is Kind.RELATION else (*others, last)


def _is_a_matrix(name: Node, prose: Prose) -> bool:
    return name.kind is Kind.NAME and prose.scope[name.key].sort == "matrix"


def _in_a_formula(tree: Node, prose: Prose) -> Iterator[Node]:
    r"""`A, B \succeq 0`, `\mu I \preceq A \preceq L I`, or `A \in S_+^d`."""
    last = items(tree)[-1]
    if last.kind is not Kind.RELATION or not all(last.parts):
        return
    if set(last.signs) <= set(ORDERS) and any(re.search("[A-Z]", name.text) for name in last.names):
        for subject in _subjects(tree):
            sides = pairwise((subject, *last.parts[1:]))
            yield from (relation(a, sign, b) for (a, b), sign in zip(sides, last.signs, strict=True))
    elif last.signs == (r"\in",) and (space := _SPACE.match(str(last.parts[1]))):
        meaning = (_SYMMETRIC, _SEMIDEFINITE, _DEFINITE)[min(len(space["signs"]), 2)]
        yield from (_filled(meaning, name, prose) for name in _subjects(tree) if _is_a_matrix(name, prose))


def _in_words(tree: Node, words: str, prose: Prose) -> Iterator[Node]:
    if is_negated(words) or re.search(r"\b(or|possibly|complex|hermitian|almost|nearly|approximately)\b", words):
        return
    meanings = [meaning for pattern, own in _MEANINGS.items() if re.search(pattern, words) for meaning in own]
    for name in (name for name in _subjects(tree) if _is_a_matrix(name, prose)):
        yield from (_filled(meaning, name, prose) for meaning in dict.fromkeys(meanings))


def _filled(meaning: str, name: Node, prose: Prose) -> Node:
    if meaning == NO_NEGATIVE_ENTRY:
        return relation(name, meaning, number(0))
    at, whole = name.tokens[0], [name.tokens[0].respelt("{"), *name.tokens, name.tokens[0].respelt("}")]
    tokens = [
        part for token in tokenise(meaning) for part in (whole if token.text == "M" else [at.respelt(token.text)])
    ]
    return prose.record.families.labelled(parse(plain(tokens)))
