"""Where the failures lie, and ranges that leave them out."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from derivations.testing.sampling import Ranges, Values, numbers_in

_SIZES = [float(f"1e{k}") for k in range(-307, 0)] + [float(f"{m}e{k}") for k in range(307) for m in (1, 2, 5)]
_NEAR_ONE = [1 + sign * 10.0**-k for k in range(1, 15) for sign in (1, -1)]
_RUNGS = sorted({0.0, *(sign * x for x in (*_SIZES, *_NEAR_ONE, 0.5) for sign in (1, -1))})  # where a range may end
_FINE_RUNGS = sorted({*_RUNGS, *(m * 10.0**k for m in range(-99, 100) for k in range(-2, 4))})
CLOSE = 1e-3


class Cut(NamedTuple):
    """An end for the range of an input: with `sign` 1 a lower one, and with -1 an upper one."""

    name: str
    sign: int
    end: float

    def excludes(self, values: Values) -> bool:
        return _outermost(values, self.name, self.sign) < self.sign * self.end


def cuts(failing: Sequence[Values], passing: Sequence[Values]) -> list[Cut]:
    """Ends that leave out every failure, and not every pass. Round ones if there are such; maybe none."""
    return _cuts(failing, passing, _RUNGS) or _cuts(failing, passing, _FINE_RUNGS)


def _cuts(failing: Sequence[Values], passing: Sequence[Values], rungs: list[float]) -> list[Cut]:
    """Greedily, those that leave out the most failures for the passes that they cost."""
    found: dict[tuple[str, int], Cut] = {}
    left, kept = list(failing), list(passing)
    while left:
        best = max(_scored(left, kept, rungs), default=None)
        if best is None:
            return []
        cut = found[best[1][:2]] = _with_margin(best[1])
        left, kept = ([values for values in group if not cut.excludes(values)] for group in (left, kept))
    chosen = list(found.values())
    for cut in list(chosen):
        if all(any(other.excludes(values) for other in chosen if other is not cut) for values in failing):
            chosen.remove(cut)
    return chosen if kept else []


def _scored(failing: Sequence[Values], passing: Sequence[Values], rungs: list[float]) -> Iterator[tuple[float, Cut]]:
    for name in failing[0]:
        for sign in 1, -1:
            bad, good = (sorted(_outermost(values, name, sign) for values in group) for group in (failing, passing))
            for rung in (rungs[k] for k in {bisect_right(rungs, x) for x in bad} - {len(rungs)}):
                caught, lost = (bisect_left(group, rung) for group in (bad, good))
                cost = lost / len(good) + (0.5 if sign < 0 <= rung else 0.1) if good else 1  # positives are kept first
                if lost < len(good):
                    yield caught / len(bad) / cost, Cut(name, sign, sign * rung)


def _outermost(values: Values, name: str, sign: int) -> float:
    return min((sign * x for x in numbers_in(values[name])), default=math.inf)


def _with_margin(cut: Cut) -> Cut:
    """Towards 0 or 1, digits are lost by degrees, so the first failures may not have been seen."""
    if 0 < cut.sign * cut.end < 1e-25:
        return cut._replace(end=cut.sign * float(f"1e{round(math.log10(abs(cut.end)) * 0.7)}"))
    if 0 < abs(cut.end) < 0.01 or 0 < abs(abs(cut.end) - 1) < 0.01:
        return cut._replace(end=cut.sign * _RUNGS[bisect_right(_RUNGS, cut.sign * cut.end)])
    return cut


def narrowed(ranges: Ranges, ends: Sequence[Cut]) -> dict[str, tuple[Any, Any]]:
    found = {name: (low, high) for name, (low, high) in ranges.items()}
    for name, sign, end in ends:
        low, high = found.get(name, (None, None))
        end = int(end) if end.is_integer() and abs(end) < 1e15 else float(f"{end:.15g}")
        found[name] = (end, high) if sign > 0 else (low, end)
    return found


def described(failing: Sequence[Values], ends: Sequence[Cut]) -> list[str]:
    """For each cut, the values that failed beyond it."""
    places = []
    for cut in ends:
        beyond = [cut.sign * _outermost(values, cut.name, cut.sign) for values in failing if cut.excludes(values)]
        subject = f"an entry of {cut.name}" if isinstance(failing[0][cut.name], list) else cut.name
        low, high = (_brief(end(beyond, default=0)) for end in (min, max))
        places += [f"{subject} is {low}" if low == high else f"{subject} is from {low} to {high}"] * bool(beyond)
        failing = [values for values in failing if not cut.excludes(values)]
    return places


def _brief(x: float) -> str:
    if 0 < abs(x - 1) < 0.01:
        return f"1 {'+' if x > 1 else '-'} {abs(x - 1):.2g}"
    return str(x) if isinstance(x, int) and abs(x) < 1e6 else f"{float(f'{x:.3g}'):g}"


def cluster(values: Values) -> str | None:
    """The numbers of a point that nearly agree, if some do."""
    groups = {f"the entries of {name}": x for name, x in values.items() if isinstance(x, list)}
    reals = [name for name, x in values.items() if isinstance(x, float)]
    groups |= {f"{a} and {b}": [values[a], values[b]] for a, b in combinations(reals, 2)}
    close = (name for name, group in groups.items() if group and 0 < max(group) - min(group) < CLOSE * abs(group[0]))
    return next(close, None)
