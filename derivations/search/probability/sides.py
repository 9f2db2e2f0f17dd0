"""A comparison as its author wrote it: two lists of summands, each a tuple of factors.

The normal form would do, but that it takes apart the bodies of sums and means, and only of those as written is it
known that they exist.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from derivations.kernel.context import Context
from derivations.kernel.terms import ONE, Term, add, make, mul

Summand = tuple[Term, ...]


def summands(term: Term) -> list[tuple[int, Summand]]:
    """Each with its sign. A product is multiplied out only over its one factor that has a binder."""
    if term.op == "add":
        return [summand for part in term.args for summand in summands(part)]
    if term.op == "num":
        sign, size = (1, term) if term.data > 0 else (-1, -term)
        return [(sign, () if size is ONE else (size,))] if term.data else []
    if term.op == "div" and term.numerator is not ONE:
        return summands(term.numerator * (1 / term.denominator))
    if term.op != "mul":
        return [(1, (term,))]
    is_linear = sum(part.has_binder for part in term.args) == 1
    opened = [summands(part) for part in term.args]
    wide = next((k for k, part in enumerate(term.args) if is_linear and part.has_binder), None)
    single = [own[0] if len(own) == 1 else (1, (part,)) for part, own in zip(term.args, opened, strict=True)]
    others = [summand for k, summand in enumerate(single) if k != wide]
    sign, factors = prod(s for s, _ in others), tuple(f for _, own in others for f in own)
    return [(sign * s, (*factors, *own)) for s, own in ([(1, ())] if wide is None else opened[wide])]


def total(side: list[Summand]) -> Term:
    return add(map(mul, side))


def without(summand: Summand, factor: Term) -> Summand:
    k = summand.index(factor)
    return summand[:k] + summand[k + 1 :]


class Place(NamedTuple):
    """A factor of one summand."""

    is_small: bool
    summand: Summand
    factor: Term

    @property
    def weight(self) -> Term:
        return mul(without(self.summand, self.factor))


class Sides(NamedTuple):
    """`small op large`, where op is `<`, `<=` or `==`."""

    small: list[Summand]
    large: list[Summand]
    op: str

    @classmethod
    def of(cls, context: Context, comparison: Term) -> Sides:
        """What is subtracted changes sides, and what stands on both is left out."""
        left, right = comparison.args[::-1] if ">" in comparison.op else comparison.args
        signed = summands(right) + [(-sign, summand) for sign, summand in summands(left)]
        small, large = [], [summand for sign, summand in signed if sign > 0]
        for summand in (summand for sign, summand in signed if sign < 0):
            same = [other for other in large if context.poly(mul(other)) == context.poly(mul(summand))]
            if same:
                large.remove(same[0])
            else:
                small.append(summand)
        return cls(small, large, comparison.op.replace(">", "<"))

    @property
    def formula(self) -> Term:
        return make(self.op, total(self.small), total(self.large))

    @property
    def both(self) -> list[Summand]:
        return self.small + self.large

    def places(self, *ops: str) -> Iterator[Place]:
        for is_small, side in ((True, self.small), (False, self.large)):
            yield from (Place(is_small, summand, f) for summand in side for f in summand if f.op in ops)

    def putting(self, place: Place, value: Term) -> Term:
        """The comparison with another value in that place."""
        side = list(self.small if place.is_small else self.large)
        side[side.index(place.summand)] = (*without(place.summand, place.factor), value)
        return (self._replace(small=side) if place.is_small else self._replace(large=side)).formula
