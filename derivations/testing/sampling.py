"""Constructs inputs, in floats and integers, that meet a bound's hypotheses exactly.

`search.points` says what range the hypotheses leave to each input, given those before it. Here a number is drawn from
that range, and the finished point is checked by the certified evaluator.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from operator import methodcaller
from random import Random
from typing import Any, TypeAlias

from flint import arb

from derivations.errors import InputError
from derivations.kernel.definedness import defined, plainly_integer
from derivations.kernel.enclosures import UnknownError
from derivations.kernel.terms import CALCULUS, INTEGER, Symbol, Term, conjuncts, entry, forall, subterms, var, variables
from derivations.numeric import Bound, PrecisionError
from derivations.numeric.evaluation import broken, settled
from derivations.numeric.inputs import Inputs, Point, exact
from derivations.search.points import Range, Sample, Space
from derivations.testing.numbers import Dice, Sizes, Stretch, draw, floats_in, pick, shortened

Values: TypeAlias = dict[str, Any]
Ranges: TypeAlias = Mapping[str, tuple[Any, Any]]

REALS, INTEGERS = Sizes(1e-12, 1e6), Sizes(1, 1e9)
SUMMABLE = Sizes(2**-20, 2**20)  # floats of few bits and these sizes add up exactly
# An integer that sets how much work there is stays small, or the code under test would never return.
LONGEST_SEQUENCE, LONGEST_SUM, LARGEST_COUNT = 12, 200, 1_000
ATTEMPTS = 25


class Sampler:
    def __init__(self, bound: Bound, ranges: Ranges | None = None) -> None:
        self.bound, self.inputs = bound, bound.signature
        ranged = {name: _ends(name, pair) for name, pair in self.inputs.named(ranges or {}, ()).items()}
        self.conditions = [*bound.conditions, *(c for name in ranged for c in self._within(name, *ranged[name]))]
        self.sizes = {name: INTEGERS if self.inputs.is_integer(name) else REALS for name in self.inputs.names}
        self.counts = {t: most for t, most in _counts(bound).items() if ranged.keys().isdisjoint(Inputs(t).names)}
        self.ranged = {name: _sizes(*ranged[name], self.sizes[name]) for name in ranged}
        self.has_equation = any(t.op == "==" for t in subterms(*bound.given))
        # Hypotheses may leave nothing of the usual sizes, as `n >= 10**12` does. Only then are others drawn.
        for stretching in (0, 1, 2):
            self.stretching, self.space = stretching, self._space(capped=stretching < 2)
            dice = Random(0).randrange
            found = (self._attempt(dice, attempt % ATTEMPTS) for attempt in range(4 * ATTEMPTS))
            if all(any(point is not None for point in found) for _ in range(4)):
                break

    @property
    def lengths(self) -> set[str]:
        """The inputs that say how long a sequence is."""
        folds = [t for t in subterms(self.bound.term) if _limits(t) and Inputs(t).first_index]
        return {v.data.name for t in folds for v in variables(_limits(t)[-1])}

    def draw(self, dice: Dice, tame: bool = False) -> Values | None:
        attempts = (self._attempt(dice, attempt, tame) for attempt in range(ATTEMPTS))
        return next((values for values in attempts if values is not None), None)

    def point(self, values: Values) -> Point | None:
        """The exact point, if it meets the hypotheses and is within the ranges."""
        try:
            point = self.inputs.point(values, self.inputs.names)
            return None if broken(self.conditions, point, patient=False) else point
        except (InputError, PrecisionError):
            return None

    def trimmed(self, values: Values) -> Values:
        """Without the entries past the last that is read: a function may take n from the length of a list."""
        numbers = {name: values[name] for name in self.inputs.variables}
        with suppress(ArithmeticError, IndexError, InputError):
            return values | self._read_entries(numbers, lambda name, k: values[name][k - self.inputs.first_index[name]])
        return values

    def _within(self, name: str, low: Term | None, high: Term | None) -> list[Term]:
        index = var("i", INTEGER)
        x = self.inputs.variables.get(name) or entry(Symbol(name), index)
        limits = [*([low <= x] if low else []), *([x <= high] if high else [])]
        return limits if name in self.inputs.variables else [forall(index, limit) for limit in limits]

    def _space(self, capped: bool) -> Space:
        formulas = self.bound.term, *self.bound.given
        domain = [c for f in formulas for c in conjuncts(defined(f)) if _is_easy(c)]
        caps = [cap for t, most in self.counts.items() for cap in (-most <= t, t <= most) if capped]
        return Space([*self.conditions, *domain, *caps], self.inputs.variables.values())

    def _attempt(self, dice: Dice, attempt: int, tame: bool = False) -> Values | None:
        wildness = 0 if tame else pick(dice, (0, 1, 2, 3, 3))
        bits = pick(dice, (2, 1, 3) if tame else (2, 1, 6, 12, 12, 24)) if self.has_equation else None
        plan = dice(1 + min(attempt, 3))
        sample = self.space.sample(
            lambda slot, ranges, _: self._choose(dice, slot, pick(dice, ranges), wildness, bits), plan, most_work=10**6
        )
        try:
            values = None if sample is None else self._values(sample)
        except (ArithmeticError, ValueError):
            return None
        return values if values is not None and self.point(values) is not None else None

    def _choose(self, dice: Dice, slot: Any, within: Range, wildness: int, bits: int | None) -> arb:
        is_entry = isinstance(slot, tuple)
        name = (slot[0] if is_entry else slot.data).name
        usual = INTEGERS if within.integer else SUMMABLE if bits and dice(4) < 3 else REALS
        stretch, sizes = floats_in(within), self.ranged.get(name, usual)
        if stretch.low > stretch.high:
            raise UnknownError
        x = draw(dice, stretch, sizes, within.integer, wild=dice(3) >= 3 - wildness)
        if stretch.closed:
            end = pick(dice, stretch.closed)
            if dice(12 if is_entry else 7) == 6:
                return arb(end)
        if x is None and (self.stretching or is_entry):
            x = draw(dice, stretch, _nearest_sizes(stretch, slot in self.counts), within.integer, wild=True)
        if x is None:
            raise UnknownError
        return arb(shortened(x, bits, stretch) if bits and not within.integer else x)

    def _values(self, sample: Sample) -> Values:
        numbers = {n: _plain(sample[v], v.sort) for n, v in self.inputs.variables.items()}
        symbols = {t.data.name: t.data for t in subterms(self.bound.term, *self.bound.given) if t.op == "entry"}

        def entry_at(name: str, index: int) -> int | float:
            return _plain(sample.member(symbols[name], (arb(index),)), symbols[name].sort)

        return dict(sorted((numbers | self._read_entries(numbers, entry_at)).items()))

    def _read_entries(self, numbers: Values, entry_at: Callable[[str, int], int | float]) -> Values:
        """Each sequence, up to the last entry that the formula or a hypothesis reads."""
        sequences = {name: _OnDemand(partial(entry_at, name)) for name in self.inputs.first_index}
        if sequences:
            point = Point(self.inputs.point(numbers, ()).numbers, sequences)
            settled(methodcaller("value", self.bound.term), point, patient=False)
            broken([h for h in self.bound.given if h.op != "forall"], point, patient=False)
        ends = {
            name: (first, max(sequences[name], default=first - 1)) for name, first in self.inputs.first_index.items()
        }
        if any(last > 100_000 for _, last in ends.values()):
            raise UnknownError
        return {name: [entry_at(name, k) for k in range(first, last + 1)] for name, (first, last) in ends.items()}


class _OnDemand(dict[int, Term]):
    """A sequence that has every entry that is asked for."""

    def __init__(self, entry_at: Callable[[int], int | float]) -> None:
        self.entry_at = entry_at

    def __contains__(self, index: object) -> bool:
        return True

    def __missing__(self, index: int) -> Term:
        return self.setdefault(index, exact(self.entry_at(index), "an entry"))


def _plain(number: arb, sort: str) -> int | float:
    x = float(number)
    return round(x) if sort == INTEGER else x


def _is_easy(condition: Term) -> bool:
    """Whether the condition of definedness is worth constructing for, and not just checking."""
    parts = list(subterms(condition))
    on_entries = any(t.op == "entry" for t in parts)
    return not any(
        t.op in ("converges", "sup", "inf", *CALCULUS) or (t.op == "forall" and not on_entries) for t in parts
    )


def _counts(bound: Bound) -> dict[Term, int]:
    """The terms that set the length of a sum or the size of an exact integer, and how large they may be."""
    counts: dict[Term, int] = {}
    inputs = set(bound.signature.variables.values())
    for term in subterms(bound.term, *bound.given):
        parts, most = _limits(term), LONGEST_SUM
        if parts and any(t.op in ("entry", "sum", "product") for t in subterms(term.body)):
            most = LONGEST_SEQUENCE
        elif term.op == "entry":
            parts, most = term.args, LONGEST_SEQUENCE
        elif term.op in ("factorial", "binomial"):
            parts, most = term.args, LARGEST_COUNT
        elif term.op == "pow" and plainly_integer(term.base) and plainly_integer(term.exponent):
            parts, most = term.args[1:], LARGEST_COUNT
        for part in parts:
            if variables(part) and variables(part) <= inputs:
                counts[part] = min(most, counts.get(part, most))
    return counts


def _limits(term: Term) -> tuple[Term, ...]:
    """The ends of the range of a sum, a product or a maximum."""
    if term.op in ("sup", "inf") and term.variable is not term.body:
        return tuple(
            side for c in conjuncts(term.args[2]) if c.op == "<=" for side in c.args if side is not term.args[0]
        )
    return term.args[2:] if term.op in ("sum", "product") else ()


def _ends(name: str, pair: Any) -> tuple[Term | None, Term | None]:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise InputError(f"the range of {name} must be a pair (low, high)")
    low, high = (None if end in (None, math.inf, -math.inf) else exact(end, f"the range of {name}") for end in pair)
    if low and high and broken([low <= high], Point({}, {})):
        raise InputError(f"the range of {name} is empty: {pair[0]} is above {pair[1]}")
    return low, high


def _sizes(low: Term | None, high: Term | None, usual: Sizes) -> Sizes:
    """All the sizes in a range that the user gave. Towards 0, or where it has no end, the usual ones."""
    ends = [float(Bound(end).evaluate(digits=17)) for end in (low, high) if end]
    sizes = [min(abs(end), 1e308) for end in ends if end]
    most = max(sizes, default=usual.most) if len(ends) == 2 else max([usual.most, *(1e6 * s for s in sizes)])
    return Sizes(1 if usual is INTEGERS else min(usual.least, most * 1e-6, *sizes), most)


def _nearest_sizes(stretch: Stretch, is_count: bool) -> Sizes:
    near, far = sorted(map(abs, stretch[:2]))
    return Sizes(near, near * (2 if is_count else 1e6)) if near > 1 else Sizes(far * 1e-6, far)
