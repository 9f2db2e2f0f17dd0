"""A claim on random variables, written out for a few independent coins, so that it is one on plain numbers.

Each draw is a coin of its own. A random symbol has one value on heads and one on tails, and both are unknowns. Every
filtration is that of the coins, by their indices. An alarm trusts this file, as it trusts a finite model.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import product
from math import prod

from flint import fmpq

from derivations.kernel import terms
from derivations.kernel.context import context_of
from derivations.kernel.terms import ALGEBRA, BINDERS, FORMULA, INTEGER, OUTCOME, TRUE, Symbol, Term, make, num
from derivations.search.slips.outcomes import TooLargeError, alike

MOST_COINS = 8


def _is_draw(term: Term) -> bool:
    return term.op == "call" and any(arg.sort == OUTCOME for arg in term.args)


def side(symbol: Symbol, is_heads: bool) -> Term:
    return terms.var(f"{symbol.name.rstrip('_')} on {'heads' if is_heads else 'tails'}", symbol.sort)


class Coins:
    """`counts` has values for variables in limits. A hypothesis on every draw is met at the `indices`.

    A symbol among the `walks` is the sum of its steps so far, and those are the coins.
    """

    def __init__(self, counts: Mapping[Term, Term], indices: range, bias: fmpq, walks: frozenset[Symbol]) -> None:
        self.counts, self.indices, self.bias, self.walks = counts, indices, bias, walks

    def of(self, term: Term) -> Term:
        """Raises `TooLargeError` unless nothing random is left."""
        found = self._of(terms.substitute(term, self.counts))
        if any(part.sort in (OUTCOME, ALGEBRA) for part in terms.subterms(found)):
            raise TooLargeError
        return found

    def when_all(self, term: Term, w: Term, is_heads: bool) -> Term:
        term = self._of(terms.substitute(term, self.counts))
        return self.of(_tossed(term, dict.fromkeys(_draws(term, w), is_heads)))

    def _of(self, term: Term) -> Term:
        match term.op:
            case "sum" | "product" if term.high is not terms.INFINITY:
                places = range(_whole(term.low), _whole(term.high) + 1)
                if len(places) > MOST_COINS:
                    raise TooLargeError
                return (terms.add if term.op == "sum" else terms.mul)(self._of(terms.body_at(term, k)) for k in places)
            case "call" if _is_draw(term):
                return self._draw(term)
            case "expect" | "probability":
                body = self._of(term.body)
                return self._averaged(body, _draws(body, term.variable))
            case "conditional":
                body = self._of(terms.body_at(term, term.args[3]))
                return self._averaged(body, _later(_draws(body, term.args[3]), term.level))
            case "known":
                return terms.FALSE if _later(_draws(self._of(term.body), term.variable), term.level) else TRUE
            case "mutual" if term.body.op == "generated" and _is_draw(draw := term.body.body):
                return TRUE if term.variable in draw.args and draw.data not in self.walks else terms.FALSE
            case "converges" if term.argument.op in ("expect", "conditional"):
                return TRUE
            case "forall":
                return self._every(term)
        return terms.rebuilt(term, map(self._of, term.args))

    def _draw(self, draw: Term) -> Term:
        *indices, w = draw.args
        places = [_whole(index) for index in indices]
        if w.op != "var" or draw.sort == FORMULA:
            raise TooLargeError
        if draw.data in self.walks:
            return terms.add(terms.call(draw.data, k, w) for k in range(1, places[0] + 1))
        return terms.call(draw.data, *places, w)

    def _every(self, formula: Term) -> Term:
        variable, body = formula.args
        if variable.sort == OUTCOME:
            body = self._of(body)
            return terms.all_of(*(_tossed(body, toss) for toss in _tosses(_draws(body, variable))))
        if pair := alike(formula):
            if not all(map(_is_draw, pair)) or any(draw.data in self.walks for draw in pair):
                raise TooLargeError
            first, second = (draw.data for draw in pair)
            return terms.all_of(*(terms.eq(side(first, s), side(second, s)) for s in (True, False) if first != second))
        if _is_growth(formula):
            return TRUE
        draws = [part for part in terms.subterms(body) if _is_draw(part)]
        if variable.sort == INTEGER and draws:
            places = self.indices if any(variable in draw.free for draw in draws) else range(-1, MOST_COINS)
            return terms.all_of(*(self._of(terms.body_at(formula, k)) for k in places))
        return terms.forall(variable, self._of(body))

    def _averaged(self, body: Term, draws: list[Term]) -> Term:
        body, masses = make("if", body, 1, 0) if body.sort == FORMULA else body, dict[Term, fmpq]()
        for toss in _tosses(draws):
            chance = prod((self.bias if is_heads else 1 - self.bias for is_heads in toss.values()), start=fmpq(1))
            value = _tossed(body, toss)
            masses[value] = masses.get(value, fmpq(0)) + chance
        return terms.add(num(mass) * value for value, mass in masses.items())


def _is_growth(formula: Term) -> bool:
    """Whether it says that a named family of σ-algebras is a filtration."""
    while formula.op == "forall":
        formula = formula.body
    if formula.op != "implies" or formula.premise.op != "<=" or formula.conclusion.op != "coarser":
        return False
    earlier, later = formula.conclusion.args
    return earlier.op == "call" and earlier.data == later.data and (*earlier.args, *later.args) == formula.premise.args


def _later(draws: list[Term], level: Term) -> list[Term]:
    if level.op != "call" or len(level.args) != 1 or any(len(draw.args) != 2 for draw in draws):
        raise TooLargeError
    return [draw for draw in draws if _whole(draw.args[0]) > _whole(level.args[0])]


def _draws(term: Term, w: Term) -> list[Term]:
    return [part for part in terms.subterms(term) if part.op == "call" and w in part.args]


def _tosses(draws: list[Term]) -> Iterator[dict[Term, bool]]:
    if len(draws) > MOST_COINS:
        raise TooLargeError
    return (dict(zip(draws, sides, strict=True)) for sides in product((True, False), repeat=len(draws)))


def _tossed(term: Term, toss: Mapping[Term, bool]) -> Term:
    if term in toss:
        return side(term.data, toss[term])
    if term.op in BINDERS and term.variable.sort == OUTCOME:
        raise TooLargeError
    return terms.rebuilt(term, (_tossed(arg, toss) for arg in term.args))


def _whole(term: Term) -> int:
    value = context_of(()).normal(term)
    if value.op != "num" or value.data.q != 1 or abs(value.data) > 10**6:
        raise TooLargeError
    return int(value.data.p)
