"""Inputs that the user pins, as the floats that the code will get."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from flint import fmpq

from derivations.errors import InputError
from derivations.numeric import PrecisionError
from derivations.numeric.evaluation import enclose, to_mpf
from derivations.numeric.inputs import Point, exact
from derivations.testing.outputs import Index
from derivations.testing.sampling import Sampler, Values


def pinned(examples: Iterable[Mapping[str, Any]], sampler: Sampler, indices: Sequence[Index]) -> list[Values]:
    """An example may leave out the length of a sequence, and the index of a vector, which then takes each value."""
    found: list[Values] = []
    for example in [examples] if isinstance(examples, Mapping) else examples:
        if not isinstance(example, Mapping):
            raise InputError(f"an example is a mapping from each input to its value, not {example!r}")
        try:
            for values in _at_each_index(_with_lengths(_numbers(example, sampler), sampler, indices), sampler, indices):
                sampler.bound.point(values)
                found.append(dict(sorted(values.items())))
        except (InputError, PrecisionError) as error:
            raise InputError(f"in the example {example!r}: {error}") from None
    return found


def _numbers(example: Mapping[str, Any], sampler: Sampler) -> Values:
    def number(name: str, value: Any) -> int | float:
        x = enclose(exact(value, name), Point({}, {}), 20)
        if sampler.is_integer(name) and isinstance(x, fmpq) and x.q == 1:
            return int(x.p)
        return sampler.format.nearest(value if isinstance(value, float) else float(to_mpf(x, 20)))

    inputs = sampler.inputs
    return {
        name: [number(name, x) for x in inputs.entries(name, value).values()]
        if name in inputs.first_index
        else number(name, value)
        for name, value in inputs.named(example, ()).items()
    }


def _with_lengths(values: Values, sampler: Sampler, indices: Sequence[Index]) -> Values:
    """With the value of a missing length at which the formula reads the sequences to their ends."""
    missing = sampler.lengths - values.keys() - {index.variable.data.name for index in indices}
    sizes = [len(value) for value in values.values() if isinstance(value, list)]
    for length in range(max(sizes) + 1, max(sizes) - 3, -1) if sizes and missing else ():
        longer = values | dict.fromkeys(missing, length)
        at_first = next(_at_each_index(longer, sampler, indices), longer)
        if at_first.keys() == set(sampler.inputs.names) and sampler.reads_whole(at_first):
            return longer
    return values


def _at_each_index(values: Values, sampler: Sampler, indices: Sequence[Index]) -> Iterator[Values]:
    left_out = {index.variable.data.name: index for index in indices if index.variable.data.name not in values}
    needed = set(sampler.inputs.names) - left_out.keys()
    point = sampler.inputs.point(values, sorted(needed) if left_out else ())
    for places in product(*(index.values(point) for index in left_out.values())):
        yield values | dict(zip(left_out, places, strict=True))
