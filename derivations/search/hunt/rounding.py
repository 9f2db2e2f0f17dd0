"""Moves a point that breaks the claim to the simplest one nearby that still does."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from flint import arb, fmpq

from derivations.kernel.enclosures import rational
from derivations.kernel.precision import precision
from derivations.kernel.terms import INTEGER, Term
from derivations.search.hunt.climbing import free_genes
from derivations.search.hunt.trials import Target, Trial
from derivations.search.points import End, Genome, Range, Sample
from derivations.search.points.estimates import Values
from derivations.search.points.genes import Choice, Gene, Slot

PLAIN = tuple(map(fmpq, ("0", "1", "2", "1/2", "-1", "3", "4", "1/4", "5", "10", "1/10", "-2", "1/3", "3/4", "3/2")))
_SMALL_INTEGERS = tuple(map(fmpq, (0, 1, 2, -1, 3, 4, 5, 6, -2, 7, 8, 9, 10)))
_DIGITS = (1, 2, 3, 4, 6, 8, 12, 20, 40)
_MOST_ONE_BY_ONE = 16  # entries
_CHEAP, _COSTLY = 1_000, 6_000  # work at one point
_MOST_WORK = 1_200_000


def simplest(target: Target, trial: Trial) -> Trial:
    """Round each value in the order of choice; but integers first if sums are long, to shorten them."""
    rounder = _Rounder(target, trial)
    rounder.moderate()
    for slot in rounder.slots():
        if isinstance(slot, Term) and slot.sort == INTEGER and rounder.sample.work > _CHEAP:
            rounder.round(slot)
    for _ in range(2):
        before = rounder.best
        slots = rounder.slots()
        is_long = sum(isinstance(slot, tuple) for slot in slots) > _MOST_ONE_BY_ONE
        for slot in slots:
            if isinstance(slot, Term) or not is_long:
                rounder.round(slot)
        if rounder.best is before:
            break
    if is_long:
        rounder.round_entries()
    return rounder.best


class _Rounder:
    def __init__(self, target: Target, trial: Trial) -> None:
        self.target, self.best, self.until = target, trial, target.work + _MOST_WORK

    @property
    def sample(self) -> Sample:
        assert self.best.sample is not None
        return self.best.sample

    def slots(self) -> list[Slot]:
        return list(self.sample.chosen)

    def moderate(self) -> None:
        """Bring all extreme sizes nearer to 1 at once, since one of them may be needed to offset another."""
        genes = {slot: gene for slot, gene in free_genes(self.best).items() if gene.size > 0}
        extreme = {slot: gene for slot, gene in genes.items() if not 1e-4 < arb(gene.size) < 1e4}
        for power in (0.03, 0.06, 0.125, 0.25, 0.5, 0.75) if extreme else ():
            milder = {slot: gene._replace(size=(arb(gene.size) ** power).mid()) for slot, gene in extreme.items()}
            if (trial := self.target.varied(self.best, milder)).outcome >= self.best.outcome:
                self.best = trial
                return

    def round(self, slot: Slot) -> None:
        if slot not in self.sample.chosen:
            return
        value, ranges = self.sample[slot], self.sample.ranges[slot]
        if len(ranges) == 1 and ranges[0].low is not None and ranges[0].low is ranges[0].high:
            return
        is_on_boundary = isinstance(end := self.sample.chosen[slot], End) and end.term is not None
        candidates = _candidates(value, ranges[0].integer, 3 if is_on_boundary else _DIGITS[-1])
        if self.sample.work > _COSTLY and not ranges[0].integer:
            candidates = iter((fmpq(1), *(x for digits in _DIGITS for x in rounded(value, digits))))
        for candidate in dict.fromkeys(candidates):
            with precision(self.sample.bits):
                is_there, is_allowed = value.overlaps(arb(candidate)), any(arb(candidate) in r for r in ranges)
            if (is_there and self.sample.chosen[slot] == candidate) or self.target.work > self.until:
                return
            if is_allowed and self._accepts({slot: candidate}):
                return

    def round_entries(self) -> None:
        """All at once, each within the range that the rounded ones before it leave."""
        genome = self.best.genome
        for digits in _DIGITS[:6]:
            trial = self.target.trial(_Inwards(genome, digits), self.best.setting)
            if trial.outcome >= self.best.outcome and trial.sample is not None:
                plain = {slot: x for slot, x in trial.sample.chosen.items() if isinstance(x, fmpq)}
                self.best = trial._replace(genome=genome.varied({slot: Gene("value", x) for slot, x in plain.items()}))
                return

    def _accepts(self, values: dict[Any, fmpq]) -> bool:
        trial = self.target.varied(self.best, {slot: Gene("value", value) for slot, value in values.items()})
        if (
            trial.outcome < self.best.outcome
            or trial.sample is None
            or _length(trial.sample) > _length(self.sample) + 30
        ):
            return False
        self.best = trial
        return True


class _Inwards(Genome):
    """Chooses as another genome does, then rounds each entry to the nearest short decimal in its range."""

    def __init__(self, genome: Genome, digits: int) -> None:
        super().__init__(genome.rng, genome.style, dict(genome.genes))
        self.digits = digits

    def __call__(self, slot: Slot, ranges: list[Range], point: Values) -> Choice:
        choice = super().__call__(slot, ranges, point)
        if isinstance(slot, Term):
            return choice
        value = choice.number if isinstance(choice, End) else arb(choice)
        allowed = [x for x in rounded(value, self.digits) if any(arb(x) in within for within in ranges)]
        return min(allowed, key=lambda x: abs(value - x).mid()) if allowed else choice


def _length(sample: Sample) -> int:
    """Roughly, the bits needed to write the point down. A later value may grow ugly when an earlier one is rounded."""
    total = 0
    for slot, choice in sample.chosen.items():
        if isinstance(choice, fmpq):
            total += sum(len(str(part).rstrip("0")) * 3 for part in (choice.p, choice.q))
        elif isinstance(choice, End) and choice.term is None and sample[slot] < 10**6:
            total += 6
        else:
            total += 24 if isinstance(choice, End) else 400
    return total


def _candidates(value: arb, is_integer: bool, most_digits: int) -> Iterator[fmpq]:
    """Exact values, the plainest first, that close in on the ball."""
    yield from _SMALL_INTEGERS if is_integer else PLAIN
    if value.contains(0):
        return
    sign, decade = 1 if value > 0 else -1, _decade(value)
    if abs(decade) > 4_000:
        return
    for power in _powers(abs(decade)):
        for lead in (1, 2, 5) if power < 5 and (decade > 0 or power > 0) else (1,):
            yield sign * fmpq(lead * 10**power) ** (1 if decade >= 0 else -1)
    if not is_integer and abs(decade) < 3:
        near = Fraction(float(value)).limit_denominator(12)
        yield fmpq(near.numerator, near.denominator)
    below = value.mid().floor().mid()
    # What matters may be the distance from a whole number, as in 1 - 10**-20.
    for whole in (below, below + 1) if 0 <= decade < 3 or value > 0.9 > value - 0.1 else ():
        if 0 < abs(gap := value - whole) < 0.01:
            yield from (rational(whole) + step for step in _candidates(gap, False, 1) if 0 < abs(step) < fmpq(1, 9))
    for digits in _DIGITS:
        if digits <= most_digits:
            yield from (x for x in rounded(value, digits) if x.q == 1 or not is_integer)


def _powers(decade: int) -> list[int]:
    round_ones = (*range(10), 10, 12, 15, 20, 30, 50, 100, 200, 300, 500, 700, 1_000, 2_000)
    return [k for k in round_ones if k <= decade]


def _decade(value: arb) -> int:
    return int(float((abs(value).log() / arb(10).log()).mid()) // 1)


def rounded(value: arb, digits: int) -> tuple[fmpq, fmpq]:
    """The value to so many digits, rounded down and up."""
    if value.contains(0) or abs(_decade(value)) > 4_000:
        return fmpq(0), fmpq(0)
    unit = fmpq(10) ** (_decade(value) + 1 - digits)
    units = rational(value.mid()) / unit
    return units.floor() * unit, units.ceil() * unit
