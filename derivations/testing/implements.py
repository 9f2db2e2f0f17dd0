"""Is this code that formula?"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from random import Random
from typing import Any

import hypothesis

from derivations.errors import InputError
from derivations.testing.batches import check_batches
from derivations.testing.comparison import Comparison
from derivations.testing.coverage import Coverage, Skip
from derivations.testing.diagnosis import Diagnosis
from derivations.testing.examples import pinned
from derivations.testing.formats import format_named
from derivations.testing.holes import holes
from derivations.testing.judging import SIDES, Standard, Tolerance
from derivations.testing.outputs import Bounds, Index, Key, Outputs, size
from derivations.testing.sampling import Ranges, Sampler
from derivations.testing.searching import Search
from derivations.testing.subjects import Names, Subject


def assert_implements(
    f: Callable[..., Any],
    bound: Bounds,
    rtol: float = 1e-9,
    atol: float = 1e-300,
    side: str | Sequence[str] = "both",
    *,
    ranges: Ranges | None = None,
    names: Names | None = None,
    arrays: bool | Collection[str] = False,
    seed: int | None = 0,
    settings: hypothesis.settings | None = None,
    accurate: bool = False,
    examples: Iterable[Mapping[str, Any]] = (),
    dtype: Any = "float64",
) -> Coverage:
    """Raise `AssertionError`, with a shrunk input, unless `f(**inputs)` is the bound wherever its hypotheses hold.

    `f` may be off by `rtol` and `atol`, and by what a few ulps in the inputs come to. Unless `accurate`, it may also
    lose what the formula as written loses in floats, but must keep three digits of a well conditioned value.
    `side="upper"` lets it be too large, and "lower" too small. For several outputs, give a tuple or a dict of bounds.
    `names` maps inputs to parameters; `arrays` passes all inputs, or those named, as NumPy arrays, and in batches.
    `ranges` is as for `points`. `examples` are tried first. `seed=None` draws anew in each run.
    It returns how much was tested, and warns of inputs at which the formula is undefined.
    """
    __tracebackhide__ = True
    outputs, format, tolerance = Outputs(bound), format_named(dtype), Tolerance(rtol, atol)
    sides = _sides(side, outputs)
    needed = set(outputs.in_order) - outputs.optional_inputs()
    subject = Subject(f, outputs.joint.signature, needed, names, arrays, outputs.in_order, format)
    sampler = Sampler(outputs.joint, ranges, format)
    if indices := _indices(subject, outputs, sampler):
        outputs.run_over(indices)
        sampler = Sampler(outputs.joint, ranges, format)
    standards = {key: Standard(term, tolerance, sides[key], accurate, format) for key, term in outputs.terms.items()}
    comparison = Comparison(subject, outputs, standards)
    search = Search(sampler, comparison.check)
    key = f"implements {subject.key} {bound} {side}"
    search.run(key, seed, settings, Diagnosis(comparison, search).explain, pinned(examples or (), sampler, indices))
    # Beside a sequence, a number is a parameter of the whole, unless `arrays` names it.
    if not indices and not (arrays is True and sampler.inputs.first_index):
        numbers = subject.parameters.keys() & sampler.inputs.variables.keys() - sampler.lengths
        if varying := [name for name in subject.arrays if name in numbers]:
            check_batches(comparison, search, varying, seed)
    if warning := holes(sampler, search.having(Skip.UNDEFINED)[:1]):
        warnings.warn(warning, stacklevel=2)
    return search.coverage


def _sides(side: str | Sequence[str], outputs: Outputs) -> dict[Key, str]:
    keys = list(outputs.terms if outputs.count is None else range(outputs.count))
    sides = list(side) if isinstance(side, tuple | list) else [str(side)] * len(keys)
    if len(sides) != len(keys) or not set(sides) <= set(SIDES):
        raise InputError(f"side must be one of {', '.join(map(repr, SIDES))}, or one for each output, not {side!r}")
    return dict(zip(keys, sides, strict=True))


def _indices(subject: Subject, outputs: Outputs, sampler: Sampler) -> list[Index]:
    """The integer inputs that the function does not take, because it returns an entry for each of their values."""
    left_out = {name: index for name, index in outputs.possible_indices().items() if name not in subject.parameters}
    if not left_out:
        return []
    dice, key = Random(0).randrange, next(iter(outputs.terms))
    points = filter(None, (sampler.draw(dice, tame=True) for _ in range(12)))
    replies = [outputs.part(subject.call(values), key) for values in points]
    certain = {name: index for name, index in left_out.items() if name not in sampler.lengths}
    if any((size(reply.result) or 0) > 1 for reply in replies):
        return list((certain or left_out).values())
    if certain and any(size(reply.result) is None and not reply.error for reply in replies):
        raise subject.misfit(f"it has no parameter {min(certain)}, and returns no vector with an entry for each")
    return list(certain.values())
