"""Inputs that passed one at a time, passed again as whole arrays: flat, as a table, and broadcast together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from derivations.testing.comparison import Comparison
from derivations.testing.diagnosis import mismatch_lines
from derivations.testing.judging import Trial
from derivations.testing.sampling import Values
from derivations.testing.searching import Search
from derivations.testing.subjects import Reply

_SIZES = (2, 2, 3, 6, 6, 40)  # the last is longer than a processor's vectors


def check_batches(comparison: Comparison, search: Search, names: Sequence[str], seed: int | None) -> None:
    """`names` are the inputs that vary within a batch. Raises `AssertionError` at the first entry that is wrong."""
    __tracebackhide__ = True
    for batch in _Batches(search, names, Random(seed)):
        search.coverage.batches += 1
        _check(comparison, search, names, batch)


class _Batches:
    """Each is like a point, but has nested lists for the inputs that vary."""

    def __init__(self, search: Search, names: Sequence[str], rng: Random) -> None:
        self.search, self.names, self.rng, self.passed = search, names, rng, search.having(True)

    def __iter__(self) -> Iterator[Values]:
        for turn, size in enumerate(_SIZES):
            pool = self.passed if turn else self.passed[:20]  # the first are moderate, and make a plain message
            rows = self._variants([self.rng.choice(pool)], self.names, size, pool)
            if len(rows) > 1:
                yield rows[0] | {name: [row[name] for row in rows] for name in self.names}
            if len(rows) == 6:
                halves = rows[:3], rows[3:]
                yield rows[0] | {name: [[row[name] for row in half] for half in halves] for name in self.names}
        for down in list(self.names) * 2 * (len(self.names) > 1):
            across = [name for name in self.names if name != down]
            rows = self._variants([self.rng.choice(self.passed)], [down], 3, self.passed)
            columns = self._variants(rows, across, 2, self.passed)
            if len(rows) > 1 or len(columns) > 1:
                table = {down: [[row[down]] for row in rows]} | {name: [c[name] for c in columns] for name in across}
                yield rows[0] | table

    def _variants(self, bases: list[Values], names: Sequence[str], count: int, pool: list[Values]) -> list[Values]:
        """The first base, and it with these inputs from other points, where every base passes with them."""
        found = [bases[0]]
        for donor in self.rng.sample(pool, min(len(pool), 4 * count + 8)):
            change = {name: donor[name] for name in names}
            is_new = len(found) < count and bases[0] | change not in found
            if is_new and all(self.search.outcome(base | change) is True for base in bases):
                found.append(bases[0] | change)
        return found


def _check(comparison: Comparison, search: Search, names: Sequence[str], batch: Values) -> None:
    __tracebackhide__ = True
    import numpy

    subject = comparison.subject
    arrays = numpy.broadcast_arrays(*(numpy.array(batch[name], object) for name in names))
    shape, reply = arrays[0].shape, subject.call(batch)
    for key, standard in comparison.standards.items():
        part = comparison.outputs.part(reply, key)
        for at in numpy.ndindex(shape):
            values = batch | {name: array[at] for name, array in zip(names, arrays, strict=True)}
            point = search.sampler.inputs.point(values, ())
            truth = standard.truth(point)
            trial = Trial(standard, point, truth, _entry(part, shape, at).answer())  # type: ignore[arg-type]
            if trial.verdict() is False:
                place = f"{comparison.outputs.label(key, point)}[{', '.join(map(str, at))}]"
                lines = mismatch_lines(f"{subject.label}(…){place}", values, trial, subject.call_text(batch) + place)
                hint = (
                    f"It is right for this input alone, and wrong in a batch of shape {shape}. Look for a max, "
                    "a sum or an `if` over the whole array, or a missing broadcast. arrays=False passes plain numbers."
                )
                raise AssertionError("\n".join([*lines, hint])) from trial.answer.error


def _entry(reply: Reply, shape: tuple[int, ...], at: Any) -> Reply:
    import numpy

    try:
        return reply if reply.error else Reply(numpy.broadcast_to(numpy.asarray(reply.result), shape)[at])
    except ValueError:
        return Reply(f"a result that is not of shape {shape}")
