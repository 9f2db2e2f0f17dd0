"""Claims written as text: the lines of a claim file, or one claim alone."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from derivations.audit.cache import Cache
from derivations.audit.certificates import settle_and_suggest
from derivations.audit.results import Result, Step, result_of_step
from derivations.audit.runner import Runner, Task, step_from
from derivations.errors import InputError
from derivations.kernel.claims import Claim
from derivations.kernel.definedness import plainly_integer
from derivations.kernel.terms import REAL, ZERO, Term, subterms
from derivations.printing import decimals_in
from derivations.readers.claim_files import Entry, count_claims, entries
from derivations.readers.text import Reader, counts

_CONSTANTS = {"e": "E", "Pi": "pi", "PI": "pi", **dict.fromkeys(("inf", "Inf", "infty", "infinity", "Infinity"), "oo")}


def audit_claim_file(path: Path, runner: Runner) -> Iterator[Result]:
    return _results(path, count_claims(path), runner)


def audit_claim(shows: str, given: list[str], integers: list[str], indices: list[str], runner: Runner) -> Result:
    kinds = dict.fromkeys(integers, "integer") | dict.fromkeys(indices, "index")
    claim = Reader(kinds).claim(shows, given)
    claim = Reader(kinds | dict.fromkeys(_implied_indices(claim), "index")).claim(shows, given)
    _check_names(claim, kinds)
    (step,) = runner.decide([Task(claim)])
    step = replace(step, conventions=tuple(_surprises(step)))
    return result_of_step(_as_written(step, shows, given), "claim", "command line")


def _surprises(step: Step) -> Iterator[str]:
    """Where a counterexample may only show that a name was meant otherwise."""
    if (found := step.counterexample) is None:
        return
    yield from (
        f"{name} is a variable (the constant is {_CONSTANTS[name]})" for name in found.values if name in _CONSTANTS
    )
    for name in sorted(counts(found.undefined) if found.undefined is not None else ()):
        if isinstance(value := found.values.get(name), Term) and not plainly_integer(value):
            yield f"{name} is real (add --integer {name})"


def _as_written(step: Step, shows: str, given: Iterable[str]) -> Step:
    return replace(step, text=shows, decimals=decimals_in(shows, *given))


def _implied_indices(claim: Claim) -> set[str]:
    """Beside a sum over i, `a[i] >= 0` speaks of every entry. Taking i for one number would refute a true claim."""
    parts = list(subterms(claim.shows, *claim.given))
    summed = _names(part.variable for part in parts if part.op in ("sum", "product"))
    subscripts = _names(variable for part in parts if part.op == "entry" for variable in part.free)
    return (summed & subscripts) - _names(claim.shows.free)


def _check_names(claim: Claim, declared: Iterable[str]) -> None:
    parts = list(subterms(claim.shows, *claim.given))
    if unused := sorted(set(declared) - _names(part for part in parts if part.op == "var")):
        raise InputError(f"{unused[0]!r} is declared, but neither the claim nor a hypothesis mentions it")
    loose = (part for part in parts if part.op == "entry" and not plainly_integer(part.index))
    if real := sorted(_names(variable for part in loose for variable in part.free if variable.sort == REAL)):
        name = real[0]
        raise InputError(f"{name!r} indexes a sequence: add --index {name} for all its values, or --integer {name}")


def _names(variables: Iterable[Term]) -> set[str]:
    return {variable.data.name for variable in variables}


def _decide(cache: Cache | None, entry: Entry) -> object:
    return settle_and_suggest(entry.claim(), (), cache)


def _results(path: Path, count: int, runner: Runner) -> Iterator[Result]:
    for done in runner.map(partial(_decide, runner.cache), entries(path), count):
        entry = done.item
        step = replace(done.value, seconds=done.seconds) if done.value else step_from(done, entry.claim())
        step = replace(_with_every_variable(step, entry), file=str(path), line=entry.line)
        yield result_of_step(_as_written(step, entry.shows, entry.given), entry.id, str(path))


def _with_every_variable(step: Step, entry: Entry) -> Step:
    """A witness gives a value to every declared variable but the indices, even to one that nothing mentions."""
    if step.counterexample is None:
        return step
    unused: dict[str, Term | Mapping[int, Term]] = {
        name: {} if kind == "sequence" else ZERO for name, kind in entry.kinds.items() if kind != "index"
    }
    return replace(step, counterexample=replace(step.counterexample, values={**unused, **step.counterexample.values}))
