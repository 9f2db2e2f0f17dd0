"""How much a run tested, and what it left out."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum


class Skip(Enum):
    """Why an input shows nothing either way."""

    NOT_DRAWN = "no floats were found that meet the hypotheses"
    UNDEFINED = "the formula is undefined"
    UNCERTIFIED = "its value could not be certified quickly"
    OVERFLOWS = "the value is too large for a float"
    UNDERFLOWS = "the value is too small for a float"
    ILL_CONDITIONED = "a few ulps in the inputs change the value too much"
    NO_LARGER = "the input cannot grow"


@dataclass
class Coverage:
    """What a passing run returns. `print` it for a summary."""

    tested: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # by the reason
    spans: dict[str, tuple[float, float]] = field(default_factory=dict)  # each input's least and largest tested value
    batches: int = 0

    @property
    def tried(self) -> int:
        return self.tested + self.skipped.total()

    def __str__(self) -> str:
        spans = ", ".join(f"{name} from {low:.3g} to {high:.3g}" for name, (low, high) in sorted(self.spans.items()))
        batches = f" and {self.batches} batches" * bool(self.batches)
        lines = [f"tested {self.tested} of {self.tried} inputs{batches}" + f", with {spans}" * bool(spans)]
        lines += [f"skipped {count} where {reason}" for reason, count in self.skipped.most_common()]
        return "\n  ".join(lines)
