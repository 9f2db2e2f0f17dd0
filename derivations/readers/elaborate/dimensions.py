"""Unknown dimensions, which become one as the formulas demand."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from derivations.kernel.sorts import REAL, SINGLE, matrix


@dataclass(eq=False)
class Side:
    """The number of rows or of columns of something. One that has a name is settled."""

    name: str = ""
    same_as: Side | None = None

    @property
    def root(self) -> Side:
        return self.same_as.root if self.same_as else self


class Frame(NamedTuple):
    rows: Side
    columns: Side

    @classmethod
    def unknown(cls) -> Frame:
        return cls(Side(), Side())

    @property
    def flipped(self) -> Frame:
        return Frame(self.columns, self.rows)

    @property
    def sort(self) -> str:
        """What has no settled dimension is never treated as an array, and may as well be a number."""
        names = [side.root.name or SINGLE for side in self]
        return REAL if set(names) == {SINGLE} else matrix(*names)


ONE = Side(SINGLE)
NUMBER = Frame(ONE, ONE)


class Dimensions:
    """A demand is refused if it would make a number of an array, since numbers commute."""

    def __init__(self) -> None:
        self.arrays: list[Frame] = []  # these may not be 1 by 1
        self.wide: list[Side] = []  # and these may not be 1
        self.count = 0

    def join(self, pairs: Iterable[tuple[Side, Side]], keeping: Iterable[Side] = ()) -> bool:
        """All of the pairs, or none."""
        pairs, changed = [pair for pair in pairs if pair[0].root is not pair[1].root], list[Side]()
        may_shrink = any(side.root is ONE for pair in pairs for side in pair)
        wide = [side for side in (*self.wide, *keeping) if side.root is not ONE] if may_shrink else []
        arrays = [frame for frame in dict.fromkeys(self.arrays) if not _is_single(frame)] if may_shrink else []
        for pair in pairs:
            loose, firm = sorted((side.root for side in pair), key=lambda side: bool(side.name))
            if loose is not firm and loose.name:
                break
            if loose is not firm:
                loose.same_as = firm
                changed.append(loose)
        else:
            if not any(side.root is ONE for side in wide) and not any(map(_is_single, arrays)):
                return True
        for side in changed:
            side.same_as = None
        return False

    def settle(self, sides: Iterable[Side]) -> None:
        for side in sides:
            if not side.root.name:
                self.count += 1
                side.root.name = f"d{self.count}"


def _is_single(frame: Frame) -> bool:
    return frame.rows.root is ONE is frame.columns.root
