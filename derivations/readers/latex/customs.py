"""What goes without saying about a symbol. No proof uses it, but a refutation must respect it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import permutations

from derivations.kernel import terms
from derivations.kernel.terms import Term
from derivations.readers.latex.scopes import Fact, Scope, bounds
from derivations.readers.prose import lexicon

_COUNTS = frozenset("ijkmndKNTM")  # letters that may stand for integers though nobody says so
_SIGNED = frozenset("xyzu")  # letters that do not suggest a positive number
_ORDERED = {("mu", "L"), ("ell", "L"), ("n_0", "n"), ("N_0", "N"), ("t_0", "t"), ("T_0", "T")}
_LOW_MARKS = frozenset(("min", "inf", "lo", "low", "lower", "minus", "underline"))
_HIGH_MARKS = frozenset(("max", "sup", "hi", "high", "upper", "plus", "bar"))


def ranges(scope: Scope, keys: set[str], facts: list[Fact], integers: Collection[str]) -> Iterator[Term]:
    """A count is an integer, and a parameter is positive."""
    for key in sorted(keys - scope.pinned):
        if not scope.is_plain(key) or key.endswith("_") or key in scope.symbols.fixed or key in scope.reals:
            continue
        if key.split("_")[0] in _COUNTS and key not in integers:
            yield terms.make("integer", terms.var(key))
        if key not in _SIGNED and not any("below" in bounds(fact.formula, key) for fact in facts):
            yield terms.var(key) > 0


def orders(scope: Scope, keys: set[str], shows: Term) -> Iterator[Term]:
    """Some names are in order, and no more are chosen than there are."""
    numbers = sorted(key for key in keys if scope.is_plain(key) and not key.endswith("_"))
    for low, high in permutations(numbers, 2):
        if _is_spelt_smaller(low, high) or _is_called_smaller(scope, low, high):
            yield terms.var(low) <= terms.var(high)
    for part in terms.subterms(shows, under_binders=False):
        if part.op == "binomial" and part.free:
            yield part.args[1] <= part.args[0]


def may_only_exist(scope: Scope, key: str, is_equation: bool) -> bool:
    """Whether a step may be claimed for some value of a symbol, and not for all: "where C > 0 is a constant"."""
    if key in scope.pinned or scope.is_defined(key) or not (said := scope.symbols.introductions.get(key)):
        return False
    letter, is_constant = key.split("_")[0].rstrip("'"), not said.words.isdisjoint(("constant", "constants"))
    if not said.is_quantified:
        return is_equation or is_constant or letter in ("c", "C")
    is_standing = any(key in fact.subjects and fact.is_standing for fact in scope.facts)
    return is_constant and (letter == "C" or is_standing or not said.words.isdisjoint(lexicon.DEFERRED))


def _is_spelt_smaller(low: str, high: str) -> bool:
    """As `t` is than `T`, and `p_min` than `p`."""
    (stem, rank), (other_stem, other_rank) = _ranked(low), _ranked(high)
    return (
        (low, high) in _ORDERED or (len(low) == 1 and low.upper() == high) or (stem == other_stem and rank < other_rank)
    )


def _ranked(key: str) -> tuple[str, int]:
    stem, _, mark = key.rpartition("_")
    rank = (mark in _HIGH_MARKS) - (mark in _LOW_MARKS)
    return (stem, rank) if stem and rank else (key, 0)


def _is_called_smaller(scope: Scope, low: str, high: str) -> bool:
    first, second = (scope.symbols.introductions.get(key) for key in (low, high))
    return bool(first and second and any(first.words & part and second.words & whole for part, whole in lexicon.PARTS))
