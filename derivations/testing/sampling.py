"""Constructs inputs, in floats and integers, that meet a bound's hypotheses exactly.

`search.points` says what range the hypotheses leave to each input, given those before it. Here a number is drawn from
that range, and the finished point is checked by the certified evaluator.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from operator import methodcaller
from random import Random
from typing import Any, NamedTuple, TypeAlias

from flint import arb

from derivations.errors import InputError
from derivations.kernel.definedness import defined
from derivations.kernel.enclosures import UnknownError
from derivations.kernel.operators import OPERATORS
from derivations.kernel.terms import (
    CALCULUS,
    INFINITY,
    INTEGER,
    ZERO,
    Symbol,
    Term,
    add,
    conjuncts,
    entry,
    forall,
    make,
    negation,
    subterms,
    var,
    variables,
)
from derivations.numeric import Bound, PrecisionError
from derivations.numeric.evaluation import broken, settled
from derivations.numeric.inputs import Inputs, Point, exact
from derivations.search.points import Range, Sample, Space
from derivations.testing.extents import Extents, limits
from derivations.testing.formats import DOUBLE, Format, Sizes
from derivations.testing.numbers import Dice, Stretch, draw, floats_in, pick, shortened
from derivations.testing.patterns import Pattern, some_pattern

Values: TypeAlias = dict[str, Any]
Ranges: TypeAlias = Mapping[str, tuple[Any, Any]]

SUMMABLE = Sizes(2**-20, 2**20)  # floats of few bits and these sizes add up exactly
ATTEMPTS = 25


class _Style(NamedTuple):
    """What the numbers of one point have in common."""

    wildness: int
    bits: int | None
    pattern: Pattern


class Sampler:
    """With `patterns`, some points have a tiny input, or numbers that nearly agree."""

    def __init__(
        self, bound: Bound, ranges: Ranges | None = None, format: Format = DOUBLE, patterns: bool = True
    ) -> None:
        self.bound, self.inputs, self.format, self.patterns = bound, bound.signature, format, patterns
        self.ranges = self.inputs.named(ranges or {}, ())
        within = (c for name, pair in self.ranges.items() for c in self._within(name, *_ends(name, pair)))
        self.conditions = [*bound.conditions, *within]
        self.extents = Extents(bound, self.conditions, self.ranges, format)
        self._checked: tuple[Values | None, Point | None] = None, None  # the last, which is asked for twice
        self.has_equation = any(t.op == "==" for t in subterms(*bound.given))
        self._symbols = {t.data.name: t.data for t in subterms(bound.term, *bound.given) if t.op == "entry"}
        self._reals = [name for name in self.inputs.names if not self.is_integer(name)]
        self._domain = [c for f in (bound.term, *bound.given) for c in conjuncts(defined(f)) if _is_easy(c)]
        # Hypotheses may leave nothing of the usual sizes, as `n*x >= 10**20` does. Only then are others drawn.
        for stretching in (0, 1, 2):
            self.stretching = stretching
            self._caps = _capped({t: c.usual for t, c in self.extents.counts.items() if stretching < 2})
            self.space = self._space(*self._domain, *self._caps)
            dice = Random(0).randrange
            found = (self._attempt(self.space, dice, attempt % ATTEMPTS) for attempt in range(4 * ATTEMPTS))
            if all(any(point is not None for point in found) for _ in range(4)):
                break
        self._far_spaces = self._beyond_the_usual()

    @property
    def lengths(self) -> set[str]:
        return lengths(self.bound.term)

    @property
    def far_points(self) -> int:
        """How many points with a long sum can be afforded. None are needed unless a stated range has such."""
        return min((count.far_points for count in self.extents.counts.values() if count.far_points), default=0)

    def is_integer(self, name: str) -> bool:
        return self._symbols[name].sort == INTEGER if name in self._symbols else self.inputs.is_integer(name)

    def narrowed(self, ranges: Ranges) -> Sampler:
        return Sampler(self.bound, ranges, self.format, self.patterns)

    def draw(self, dice: Dice, tame: bool = False) -> Values | None:
        return self._first(self.space, dice, ATTEMPTS, tame)

    def draw_far(self, dice: Dice, turn: int) -> Values | None:
        """With a count beyond its usual limit. Turn 0 has it at the end of its range."""
        return self._first(self._far_spaces[turn % len(self._far_spaces)], dice, 6, tame=turn == 0)

    def outside_the_domain(self) -> Iterator[Values]:
        """Points that meet the hypotheses, and are made to break one condition for the formula to be defined."""
        dice = Random(0).randrange
        for condition in filter(_is_easy, conjuncts(defined(self.bound.term))):
            if not self.space.planner.is_plain(condition):
                space = self._space(negation(condition), *self._caps)
                if (values := self._first(space, dice, 8, tame=True, short=True)) is not None:
                    yield values

    def point(self, values: Values) -> Point | None:
        """The exact point, if it meets the hypotheses and is within the ranges."""
        if values is not self._checked[0]:
            self._checked = values, None
            with suppress(InputError, PrecisionError):
                point = self.inputs.point(values, self.inputs.names)
                if not broken(self.conditions, point, patient=False) and self._is_in_format(values):
                    self._checked = values, point
        return self._checked[1]

    def trimmed(self, values: Values) -> Values:
        """Without the entries past the last that is read: a function may take n from the length of a list."""
        return self._as_read(values) or values

    def reads_whole(self, values: Values) -> bool:
        return self._as_read(values) == values

    def _as_read(self, values: Values) -> Values | None:
        numbers = {name: values[name] for name in self.inputs.variables}
        with suppress(ArithmeticError, IndexError, InputError):
            return values | self._read_entries(numbers, lambda name, k: values[name][k - self.inputs.first_index[name]])
        return None

    def _is_in_format(self, values: Values) -> bool:
        reals = (x for name in self._reals for x in numbers_in(values[name]))
        return self.format.is_double or all(self.format.nearest(x) == x for x in reals)

    def _within(self, name: str, low: Term | None, high: Term | None) -> list[Term]:
        index = var("i", INTEGER)
        x = self.inputs.variables.get(name) or entry(Symbol(name), index)
        ends = [*([low <= x] if low else []), *([x <= high] if high else [])]
        return ends if name in self.inputs.variables else [forall(index, end) for end in ends]

    def _space(self, *more: Term) -> Space:
        return Space([*self.conditions, *more], self.inputs.variables.values())

    def _beyond_the_usual(self) -> list[Space]:
        caps = _capped({t: count.far for t, count in self.extents.counts.items()})
        far = [(t, count) for t, count in reversed(self.extents.counts.items()) if count.far_points]
        at_the_end = [t >= count.far - 1 - count.far // 100 for t, count in far]
        return [self._space(*self._domain, *caps, low) for low in (*at_the_end, *(t > c.usual for t, c in far))]

    def _first(self, space: Space, dice: Dice, attempts: int, tame: bool, short: bool = False) -> Values | None:
        found = (self._attempt(space, dice, attempt, tame, short) for attempt in range(attempts))
        return next((values for values in found if values is not None), None)

    def _attempt(
        self, space: Space, dice: Dice, attempt: int, tame: bool = False, short: bool = False
    ) -> Values | None:
        """Numbers are `short` in bits where an equation has to hold exactly."""
        sequences = [name for name in self._reals if name in self._symbols]
        style = _Style(
            0 if tame else pick(dice, (0, 1, 2, 3, 3)),
            pick(dice, (2, 1, 3) if tame else (2, 1, 6, 12, 12, 24)) if short or self.has_equation else None,
            some_pattern(dice, self._reals, sequences, self.format) if self.patterns and not tame else Pattern(),
        )
        plan = dice(1 + min(attempt, 3))
        sample = space.sample(
            lambda slot, ranges, _: self._choose(dice, slot, pick(dice, ranges), style), plan, most_work=10**7
        )
        try:
            values = None if sample is None else self._values(sample)
        except (ArithmeticError, ValueError):
            return None
        return values if values is not None and self.point(values) is not None else None

    def _choose(self, dice: Dice, slot: Any, within: Range, style: _Style) -> arb:
        is_entry = isinstance(slot, tuple)
        name = (slot[0] if is_entry else slot.data).name
        stretch, sizes = floats_in(within, self.format), self.extents.size(name, within.integer)
        if stretch.low > stretch.high:
            raise UnknownError
        if style.bits and not within.integer and name not in self.ranges and dice(4) < 3:
            sizes = SUMMABLE
        x = draw(dice, stretch, sizes, within.integer, wild=dice(3) >= 3 - style.wildness)
        if not within.integer and (patterned := style.pattern.number(name, x, stretch, sizes)) != x:
            x = patterned
        elif stretch.closed:
            end = pick(dice, stretch.closed)
            if dice(12 if is_entry else 7) == 6:
                return arb(end)
        if x is None and (self.stretching or is_entry):
            x = draw(dice, stretch, _nearest_sizes(stretch, slot in self.extents.counts), within.integer, wild=True)
        if x is None:
            raise UnknownError
        if within.integer:
            return arb(x)
        return arb(self.format.nearest(shortened(x, style.bits, stretch) if style.bits else x))

    def _values(self, sample: Sample) -> Values:
        numbers = {n: _plain(sample[v], v.sort) for n, v in self.inputs.variables.items()}

        def entry_at(name: str, index: int) -> int | float:
            return _plain(sample.member(self._symbols[name], (arb(index),)), self._symbols[name].sort)

        return dict(sorted((numbers | self._read_entries(numbers, entry_at)).items()))

    def _read_entries(self, numbers: Values, entry_at: Callable[[str, int], int | float]) -> Values:
        """Each sequence, up to the last entry that the formula or a hypothesis reads."""
        sequences = {name: _OnDemand(partial(entry_at, name)) for name in self.inputs.first_index}
        if sequences:
            point = Point(self.inputs.point(numbers, ()).numbers, sequences)
            settled(methodcaller("value", _reading(self.bound.term)), point, patient=False)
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


def numbers_in(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def lengths(term: Term) -> set[str]:
    """The inputs that say how long a sequence is."""
    folds = [t for t in subterms(term) if limits(t) and Inputs(t).first_index]
    return {v.data.name for t in folds for v in variables(limits(t)[-1]) if v in term.free}


@lru_cache(maxsize=256)
def _reading(term: Term) -> Term:
    """A term that reads the same entries and only adds them up, so that it is quick, and defined where this is not."""
    if not any(t.op == "entry" for t in subterms(term)):
        return ZERO
    if term.op in ("sum", "product"):
        return term if term.high is INFINITY else make("sum", term.variable, _reading(term.body), term.low, term.high)
    return add(map(_reading, term.args)) if term.op in OPERATORS else term


def _capped(caps: Mapping[Term, int]) -> list[Term]:
    return [cap for t, most in caps.items() for cap in (-most <= t, t <= most)]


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


def _ends(name: str, pair: Any) -> tuple[Term | None, Term | None]:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise InputError(f"the range of {name} must be a pair (low, high)")
    low, high = (None if end in (None, math.inf, -math.inf) else exact(end, f"the range of {name}") for end in pair)
    if low and high and broken([low <= high], Point({}, {})):
        raise InputError(f"the range of {name} is empty: {pair[0]} is above {pair[1]}")
    return low, high


def _nearest_sizes(stretch: Stretch, is_count: bool) -> Sizes:
    near, far = sorted(map(abs, stretch[:2]))
    return Sizes(near, near * (2 if is_count else 1e6)) if near > 1 else Sizes(far * 1e-6, far)
