"""Patterns across the numbers of one point, which break code and which independent draws would seldom make."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from derivations.testing.formats import Format, Sizes
from derivations.testing.numbers import Dice, Stretch, draw, fraction, log_uniform, pick


class Pattern:
    """It may put another real in the place of each that was drawn. This one never does."""

    def number(self, name: str, drawn: float | None, stretch: Stretch, sizes: Sizes) -> float | None:
        return drawn


class _Deep(Pattern):
    """One input is tiny. Were several, their product would underflow in any code."""

    def __init__(self, dice: Dice, name: str, deepest: float) -> None:
        self.dice, self.name, self.deepest = dice, name, deepest

    def number(self, name: str, drawn: float | None, stretch: Stretch, sizes: Sizes) -> float | None:
        if name == self.name and self.deepest < sizes.least:
            return draw(self.dice, stretch, Sizes(self.deepest, sizes.least), False, wild=True) or drawn
        reach = max(-stretch.low, stretch.high)
        if not drawn and self.deepest**3 < reach < sizes.least:  # it is bounded by the tiny one
            return draw(self.dice, stretch, Sizes(reach * 1e-6, reach), False, wild=True)
        return drawn


class _Clustered(Pattern):
    """The entries of each sequence agree to several digits. If there is none, the numbers do."""

    def __init__(self, dice: Dice, sequences: Collection[str], format: Format) -> None:
        self.dice, self.sequences = dice, sequences
        self.spread = log_uniform(2.0 ** -(format.bits * 0.65), 1e-2, fraction(dice))
        self.centres: dict[str, float] = {}

    def number(self, name: str, drawn: float | None, stretch: Stretch, sizes: Sizes) -> float | None:
        if not drawn or (self.sequences and name not in self.sequences):
            return drawn
        centre = self.centres.setdefault(name if self.sequences else "", drawn)
        near = centre * (1 + self.spread * (2 * fraction(self.dice) - 1))
        return near if stretch.low <= near <= stretch.high else drawn


class _Logits(Pattern):
    """One input has a size at which `exp` drowns 1, or overflows. A sequence has one sign, and an entry near 0."""

    def __init__(self, dice: Dice, name: str, is_sequence: bool, format: Format) -> None:
        self.dice, self.name = dice, name
        self.before, self.sign = dice(2) if is_sequence else -1, pick(dice, (-1, 1))
        self.small = pick(dice, (0.0, 0.0, format.deepest))

    def number(self, name: str, drawn: float | None, stretch: Stretch, sizes: Sizes) -> float | None:
        if name != self.name:
            return drawn
        x = self.sign * log_uniform(15, 1000, fraction(self.dice)) if self.before else self.small
        self.before -= 1
        return x if stretch.low <= x <= stretch.high else drawn


def some_pattern(dice: Dice, reals: Sequence[str], sequences: Sequence[str], format: Format) -> Pattern:
    """`reals` names the inputs that are no integers, the sequences among them."""
    kind = dice(8)
    if kind >= 6 and reals:
        return _Deep(dice, pick(dice, reals), format.deepest)
    if kind == 5 or (kind == 4 and sequences):
        return _Clustered(dice, sequences, format)
    if kind == 3 and reals:
        return _Logits(dice, pick(dice, sequences or reals), bool(sequences), format)
    return Pattern()
