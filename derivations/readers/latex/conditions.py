r"""What a formula in the prose says: `v, c > 0`, `\delta \in (0, 1]`, `h(u) := …`, or just a name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from derivations.readers.latex.formulas import Grammar
from derivations.readers.latex.names import EVERY, arguments
from derivations.readers.latex.sets import Condition, factors, membership
from derivations.readers.latex.symbols import Name, read_name, whole_name
from derivations.readers.math.notation import COMPARISONS, DEFINED_AS, DEFINES, GAP, RELATIONS, is_letter, typed
from derivations.readers.tex.tokens import Token, Tokens, UnreadError, closing, commas, split


class Clause(NamedTuple):
    """Sides joined by signs. A list of names that shares its relations has become one clause for each."""

    sides: tuple[Tokens, ...]
    signs: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return " ".join(
            part for side, sign in zip(self.sides, (*self.signs, ""), strict=True) for part in (typed(side), sign)
        ).strip()


class Head(NamedTuple):
    """The left side of a definition."""

    name: Name
    parameters: tuple[Tokens, ...] = ()


def clauses(tokens: Tokens, shares_ends: bool = True) -> Iterator[Clause]:
    """With `shares_ends`, `0 < a, b < 1` puts both in that range."""
    tokens = [token for token in tokens if token.text not in (GAP, r"\forall")]
    while tokens and tokens[-1].text in (",", ".", ";"):
        tokens = tokens[:-1]
    parts = [clause for part in commas(tokens) if part for clause in _unpaired(_clause(part))]
    names: list[Tokens] = []
    while parts:
        part = parts.pop(0)
        texts = [typed(other.sides[0]) for other in parts]
        is_listing = r"\dots" in texts[:3] or (texts and all(map(str.isdigit, texts)))
        if part.signs == ("=",) and is_listing and not any(other.signs for other in parts):
            listed = [*part.sides[1], *(t for other in parts for t in (Token(","), *other.sides[0]))]
            yield Clause((part.sides[0], [Token(r"\{"), *listed, Token(r"\}")]), (r"\in",))
            return
        if not part.signs:
            names.append(part.sides[0])
            continue
        opens_range = len(part.signs) == 1 and typed(part.sides[0]).lstrip("-").isdigit() and whole_name(part.sides[1])
        last = next((k for k, other in enumerate(parts) if other.signs), len(parts) - 1)
        closes_range = parts and (not parts[last].signs or (shares_ends and parts[last].signs in (("<",), (r"\le",))))
        if (
            opens_range
            and closes_range
            and all(whole_name(o.sides[0]) or typed(o.sides[0]) == r"\dots" for o in parts[: last + 1])
        ):
            end, names, parts = (
                parts[last],
                [part.sides[1], *(o.sides[0] for o in parts[: last + 1])],
                parts[last + 1 :],
            )
            yield from (Clause((part.sides[0], n, *end.sides[1:]), part.signs + end.signs) for n in _listed(names))
        else:
            index = typed(part.sides[0])
            sharing = [n for n in names if (name := whole_name(n)) and index not in typed(name.subscript)] + [
                n for n in names if typed(n) == r"\dots"
            ]
            yield from (Clause((name,)) for name in names if name not in sharing)
            yield from (Clause((name, *part.sides[1:]), part.signs) for name in _listed([*sharing, part.sides[0]]))
        names = []
    yield from (Clause((name,)) for name in _listed(names))


def _clause(tokens: Tokens) -> Clause:
    sides, signs = split(tokens, lambda text: text in RELATIONS or text == ":")
    if not signs:  # the sequence (a_t)_{t \ge 1}
        end = closing(tokens, 0) if tokens[0].text in ("(", r"\{") else 0
        name = whole_name(tokens[1:end]) if end else None
        sides = [tokens[1:end]] if name and name.subscript and typed(tokens[end + 1 : end + 2]) in ("", "_") else sides
    return Clause(tuple(sides), tuple(sign.text for sign in signs))


def _unpaired(clause: Clause) -> list[Clause]:
    r"""`(a, b) \in A \times B` as a clause for each name."""
    pair = clause.sides[0]
    if clause.signs != (r"\in",) or typed(pair[:1]) != "(" or closing(pair, 0) != len(pair) - 1:
        return [clause]
    names = commas(pair[1:-1])
    sets = factors(clause.sides[1], len(names)) if all(map(whole_name, names)) else []
    return [Clause(sides, clause.signs) for sides in zip(names, sets, strict=False)] or [clause]


def _listed(names: list[Tokens]) -> list[Tokens]:
    r"""`a_1, \dots, a_n` as `a_i`."""
    first = whole_name(names[0]) if names else None
    if first and first.subscript and r"\dots" in map(typed, names):
        stem = names[0][: [token.text for token in names[0]].index("_")]
        rest = [name for name in names if typed(name) != r"\dots" and not typed(name).startswith(typed(stem) + "_")]
        return [[*stem, *map(stem[0].respelt, ("_", "{", EVERY, "}"))], *_listed(rest)]
    return names


def listing(tokens: Tokens) -> tuple[str, str] | None:
    r"""The stem and the length of `a_1, \dots, a_n` or `a = (a_1, \dots, a_n)`, as they are typed."""
    found = re.match(r"(?:\\?\w+=)?\(?(\\?[a-zA-Z]+)_1,(?:\S+,)?\\dots ?, ?\1_([a-zA-Z])(?![a-zA-Z])", typed(tokens))
    return (found[1], found[2]) if found else None


def subject(side: Tokens) -> Name | None:
    """The name that a side is about: `x`, `|x|` or `x^2`."""
    if side and side[0].text == r"\lvert" and closing(side, 0) == len(side) - 1:
        side = side[1:-1]
    name = whole_name(side)
    return name if name and (name.exponent is None or typed(name.exponent) == "2") else None


def head(side: Tokens) -> Head | None:
    found = read_name(side)
    if not found or found[0].exponent:
        return None
    name, end = found
    if end == len(side):
        return Head(name)
    if side[end].text != "(" or closing(side, end) != len(side) - 1:
        return None
    parameters = arguments(side[end + 1 : -1])
    is_plain = all((inner := whole_name(parameter)) and not inner.exponent for parameter in parameters)
    return Head(name, tuple(parameters)) if is_plain else None


def as_definition(clause: Clause) -> Clause:
    r"""`… =: x` as `x := …`, and `f : x \mapsto …` as `f(x) := …`."""
    if clause.signs == (":", r"\mapsto") and whole_name(clause.sides[0]) and whole_name(clause.sides[1]):
        return Clause(([*clause.sides[0], Token("("), *clause.sides[1], Token(")")], clause.sides[2]), (DEFINES,))
    if clause.signs[-1:] == (DEFINED_AS,):
        return Clause((clause.sides[-1], clause.sides[-2]), (DEFINES,))
    return clause


def mentioned(grammar: Grammar, tokens: Tokens) -> Iterator[str]:
    """The key of each name in the tokens, but not of what stands in a subscript."""
    position = 0
    while position < len(tokens):
        found = read_name(tokens, position)
        if found:
            yield grammar.key(found[0])
            yield from mentioned(grammar, found[0].exponent or ())
        position = found[1] if found else position + 1


def is_range(clause: Clause) -> bool:
    """Whether it only puts a name between numbers or other names."""
    if clause.signs == (r"\in",):
        return bool(subject(clause.sides[0]))
    is_simple = [bool(subject(side)) or not any(is_letter(token.text) for token in side) for side in clause.sides]
    return (
        bool(clause.signs)
        and all(is_simple)
        and any(map(subject, clause.sides))
        and set(clause.signs) <= COMPARISONS.keys() - {"="}
    )


def condition(grammar: Grammar, clause: Clause) -> Condition:
    if clause.signs[-1:] == (r"\in",) and set(clause.signs[:-1]) <= COMPARISONS.keys():
        member = membership(grammar, grammar.term(clause.sides[-2]), clause.sides[-1])
        if member.kind == "integer" and ((name := whole_name(clause.sides[-2])) is None or name.exponent):
            raise UnreadError("only a name can be declared an integer")
        rest = condition(grammar, Clause(clause.sides[:-1], clause.signs[:-1]))
        return member._replace(formulas=rest.formulas + member.formulas)
    if other := next((sign for sign in clause.signs if sign not in COMPARISONS), None):
        raise UnreadError(f"`{other}` is no comparison of numbers")
    is_finite = [r"\infty" not in typed(side) or len(side) > 2 for side in clause.sides]
    links = [k for k in range(len(clause.signs)) if is_finite[k] and is_finite[k + 1]]
    formulas = tuple(grammar.comparison(clause.signs[k], clause.sides[k], clause.sides[k + 1]) for k in links)
    return Condition(formulas, "" if is_finite[0] else "real")
