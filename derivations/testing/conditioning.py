"""How far a few ulps in the inputs move the exact value. No code can be asked to do better than that."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache
from random import Random
from typing import NamedTuple, TypeAlias

from flint import arb, fmpq

from derivations.kernel.enclosures import UndefinedError, UnknownError
from derivations.kernel.terms import INTEGER, Term, num, subterms
from derivations.numeric.inputs import Inputs, Point, exact
from derivations.testing.certified import certified
from derivations.testing.formats import ULPS, Format

MOST_MOVED_ALONE = 16  # of a sequence's entries
_TRIALS = 4

Place: TypeAlias = Term | tuple[str, int]  # a variable, or an entry of a sequence


class Spread(NamedTuple):
    smooth: arb  # from the inputs that are under no floor or case distinction
    total: arb
    is_known: bool  # the value could be certified at each point that was tried


def spread(term: Term, point: Point, value: arb, digits: int, format: Format) -> Spread:
    """The sum, over the inputs, of the most that each moves the value."""
    smooth, total, is_known = arb(0), arb(0), True
    for name, moves, weight in _moves(term, point, format):
        most = arb(0)
        for steps in moves:
            try:
                most = most.max(abs(certified(term, _moved(point, steps), digits) - value)).upper()
            except UndefinedError:  # past the end of the domain, or between two integers
                continue
            except UnknownError:
                is_known = False
            if most > 0 and len(moves) == 2 and not _has_corners(term):  # the step back moves it as far
                break
        total += most * weight
        smooth += 0 if name in _under_jumps(term) else most * weight
    return Spread(smooth.upper(), total.upper(), is_known)


def _moves(term: Term, point: Point, format: Format) -> Iterator[tuple[str, list[dict[Place, fmpq]], float]]:
    """For each number, its two steps. A long sequence takes a few at random, which fall short by a root of n."""

    def step(number: Term) -> fmpq:
        x = float(min(abs(number.data), fmpq(2) ** 1000))
        return exact(ULPS * format.ulp(x), "a step").data if x else fmpq(0)

    for variable, number in point.numbers.items():
        name = variable.data.name
        is_exact = variable.sort == INTEGER and name in _under_jumps(term)  # else it too is rounded, once divided
        if name in _used(term) and not is_exact and (size := step(number)):
            yield name, [{variable: size}, {variable: -size}], 1
    for name, entries in point.sequences.items():
        steps: dict[Place, fmpq] = {(name, k): step(x) for k, x in entries.items() if name in _used(term) and x.data}
        if len(steps) <= MOST_MOVED_ALONE:
            yield from ((name, [{place: size}, {place: -size}], 1) for place, size in steps.items())
        else:
            rng = Random(0)
            trials = [{place: rng.choice((-1, 1)) * size for place, size in steps.items()} for _ in range(_TRIALS)]
            yield name, trials, len(steps) ** 0.5


def _moved(point: Point, steps: Mapping[Place, fmpq]) -> Point:
    def at(place: Place, number: Term) -> Term:
        return num(number.data + steps[place]) if place in steps else number

    sequences = {name: {k: at((name, k), x) for k, x in entries.items()} for name, entries in point.sequences.items()}
    return Point({v: at(v, x) for v, x in point.numbers.items()}, sequences)


@lru_cache(maxsize=256)
def _used(*terms: Term) -> frozenset[str]:
    return frozenset(name for term in terms for name in Inputs(term).names)


@lru_cache(maxsize=256)
def _has_corners(term: Term) -> bool:
    return bool(_under_jumps(term)) or any(t.op in ("abs", "min", "max") for t in subterms(term))


@lru_cache(maxsize=256)
def _under_jumps(term: Term) -> frozenset[str]:
    def jumping(t: Term) -> tuple[Term, ...]:
        if t.op in ("floor", "ceiling") or (t.op in ("sup", "inf") and t.body.sort == INTEGER):
            return (t,)
        if t.op in ("sup", "inf") and t.variable.sort == INTEGER:
            return (t.condition,)
        return (t.condition,) if t.op == "if" else ()

    return _used(*(part for t in subterms(term) for part in jumping(t)))
