"""Outcomes that are drawn only as far as a term looks at them, and the enumeration of all such outcomes.

A term is evaluated at an outcome that takes the first option at each draw. The last draw that has another option is
then moved on, and the term is evaluated again. So what a term does not depend on costs nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from itertools import count
from typing import Any, NamedTuple

from derivations.kernel.enclosures import OutOfReachError
from derivations.models.chains.processes import Options, Process
from derivations.models.exact.numbers import ONE, Number, Vector

_serials = count()


class _Draw(NamedTuple):
    key: Hashable
    chosen: int
    choices: int


class Outcome:
    """`weight` is the probability of what has been drawn. Up to the time `level`, all is read from `past`."""

    def __init__(self, script: list[_Draw], past: Outcome | None = None, level: int = 0) -> None:
        self.script, self.past, self.level = script, past, level
        self.serial = next(_serials)  # an inner expectation's outcomes come after the outer one
        self.weight: Number = ONE
        self.drawn: dict[Hashable, Any] = {}
        self.laws: list[Vector] = []  # from which a state has been drawn

    def draw(self, key: Hashable, options: Callable[[], Options], time: int | None = None) -> Any:
        """The value of the coordinate `key`. It is known from the level `time` of the filtration on, or else never."""
        if self.past is not None and time is not None and time <= self.level:
            return self.past.draw(key, options, time)
        if key not in self.drawn:
            choices = options()
            position = len(self.drawn)
            if position == len(self.script):
                self.script.append(_Draw(key, 0, len(choices)))
            elif self.script[position].key != key:
                raise OutOfReachError("the term does not look at an outcome in the same order each time")
            self.drawn[key], weight = choices[self.script[position].chosen]
            self.weight *= weight
        return self.drawn[key]

    def hidden(self, process: Process, time: int) -> Any:
        process.require_time(time)
        process, time = process.origin(time)
        process.require_time(time)
        if self.past is not None and time <= self.level:
            return self.past.hidden(process, time)
        if (process, time) in self.drawn:
            return self.drawn[process, time]
        before, begin = None, time if process.is_memoryless else process.first
        if self.past is not None and begin <= self.level:
            before, begin = self.past.hidden(process, self.level), self.level + 1
        if begin < time and (process, time - 1) in self.drawn:
            before, begin = self.drawn[process, time - 1], time
        for t in range(begin, time + 1):
            before = self.draw((process, t), lambda t=t, before=before: process.step(t, before))  # type: ignore[misc]
        return before


def outcomes(past: Outcome | None = None, level: int = 0) -> Iterator[Outcome]:
    """Outcomes whose draws partition the space. Each must have been used before the next is asked for."""
    script: list[_Draw] = []
    while True:
        yield Outcome(script, past, level)
        while script and script[-1].chosen + 1 == script[-1].choices:
            script.pop()
        if not script:
            return
        script[-1] = script[-1]._replace(chosen=script[-1].chosen + 1)


class NotLocalError(Exception):
    """A term looks at more than one state of one process. The arguments are the process and time, if it is a state."""


class Probe(Outcome):
    """An outcome that has one state of one process, and objects to any other question."""

    def __init__(self, process: Process | None = None, time: int = 0, hidden: Any = None) -> None:
        super().__init__([])
        self._place, self._hidden = (process, time), hidden

    def draw(self, key: Hashable, options: Callable[[], Options], time: int | None = None) -> Any:
        raise NotLocalError

    def hidden(self, process: Process, time: int) -> Any:
        process.require_time(time)
        process, time = process.origin(time)
        process.require_time(time)
        if (process, time) != self._place:
            raise NotLocalError(process, time)
        return self._hidden
