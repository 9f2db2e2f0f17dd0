"""Sorts: a name such as `real`, or a kind with parts, such as `set(vector(d))`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache


class Sort(str):
    """It equals its spelling, so it is stored and compared as text. Any text that is no `kind(parts)` is a name."""

    kind: str
    parts: tuple[Sort, ...]

    def __reduce__(self) -> tuple[object, ...]:
        return sort_of, (str(self),)

    def within(self) -> set[str]:
        """Itself, and every sort that it is made of."""
        return {self}.union(*(part.within() for part in self.parts))

    def with_sorts(self, others: Mapping[str, str]) -> Sort:
        if self in others or not self.parts:
            return sort_of(others.get(self, self))
        return compound(self.kind, *(part.with_sorts(others) for part in self.parts))

    def fits(self, pattern: Sort, chosen: dict[str, str]) -> bool:
        """A name such as `?a` in the pattern stands for one sort throughout, which goes into `chosen`."""
        if pattern.startswith("?"):
            return self != "oo" and chosen.setdefault(pattern, self) == self
        if (self.kind, len(self.parts)) != (pattern.kind, len(pattern.parts)):
            return False
        return all(part.fits(wanted, chosen) for part, wanted in zip(self.parts, pattern.parts, strict=True))


@lru_cache(maxsize=1024)
def sort_of(spelling: str) -> Sort:
    sort = Sort(spelling)
    found = re.fullmatch(r"(\w+)\((.+)\)", spelling)
    sort.kind, sort.parts = (found[1], tuple(map(sort_of, _listed(found[2])))) if found else (str(spelling), ())
    return sort


def compound(kind: str, *parts: str) -> Sort:
    return sort_of(f"{kind}({', '.join(parts)})")


def _listed(text: str) -> list[str]:
    parts: list[str] = []
    for piece in text.split(", "):
        is_open = parts and parts[-1].count("(") > parts[-1].count(")")
        parts.append(f"{parts.pop()}, {piece}" if is_open else piece)
    return parts


REAL: str = sort_of("real")
INTEGER: str = sort_of("integer")
OUTCOME: str = sort_of("outcome")
ALGEBRA: str = sort_of("σ-algebra")
FORMULA: str = sort_of("formula")

SINGLE = "1"  # the one dimension that has a fixed size. Any other name stands for some positive integer


def matrix(rows: str, columns: str = SINGLE) -> Sort:
    """A vector is a matrix of one column."""
    return compound("matrix", rows, columns)
