"""What can be audited, and which module audits it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from itertools import chain, groupby
from pathlib import Path
from types import ModuleType

from derivations.audit.results import Result
from derivations.audit.runner import Runner
from derivations.errors import InputError, did_you_mean
from derivations.readers.files.kinds import DOCUMENTS, is_manuscript

PAPERS, COLLECTIONS = "derivations.papers", "derivations.collections"

# By suffix, the module and the function that audit a file. Each reads at once, and checks as results are asked for.
_FILE_AUDITS = {
    ".py": ("lemmas", "audit_program"),
    ".jsonl": ("claims", "audit_claim_file"),
}


def audit(targets: Sequence[object], runner: Runner) -> Iterator[Result]:
    """Reads every target before it checks any, so that bad input costs no waiting."""
    audits: list[Iterable[Result]] = []
    for named, group in groupby(targets or sorted(_registered(PAPERS)), lambda t: isinstance(t, str | os.PathLike)):
        if named:
            audits += [_audit_named(name, runner) for name in _distinct(map(str, group))]
        else:
            from derivations.audit.lemmas import audit_objects

            audits.append(audit_objects(list(group), runner))
    return chain.from_iterable(audits)


def is_document(name: str) -> bool:
    """A collection keeps its name beside a folder that has it too, which is then `./name`."""
    return bool(name) and is_manuscript(Path(name)) and name not in collection_names()


def collection_names() -> list[str]:
    return sorted(_registered(PAPERS, COLLECTIONS))


def collection(name: str) -> ModuleType:
    registered = _registered(PAPERS, COLLECTIONS)
    if name not in registered:
        hint = did_you_mean(name, registered, f"there are {', '.join(sorted(registered)) or 'none'}")
        raise InputError(f"no collection is named {name!r}{hint}")
    try:
        return import_module(registered[name].module)
    except ImportError as error:
        raise InputError(f"the collection {name!r} is registered, but cannot be imported: {error}") from error


def _registered(*groups: str) -> dict[str, EntryPoint]:
    return {point.name: point for group in groups for point in entry_points(group=group)}


def _distinct(names: Iterable[str]) -> list[str]:
    """Each result once, since its source and id are a key."""
    distinct = dict.fromkeys(map(_normalised, names))
    return [name for name in distinct if ":" not in name or name.partition(":")[0] not in distinct]


def _normalised(name: str) -> str:
    short = os.path.normpath(name)
    return short if _file_audit(name) and _file_audit(short) else name


def _file_audit(name: str) -> tuple[str, str] | None:
    if handler := _FILE_AUDITS.get(Path(name).suffix.lower()):
        return handler
    return ("documents", "audit_document") if is_document(name) else None


def _audit_named(name: str, runner: Runner) -> Iterable[Result]:
    if handler := _file_audit(name):
        if handler in _FILE_AUDITS.values() and not os.path.isfile(name):
            raise InputError("not a file" if os.path.exists(name) else "no such file", name)
        module, function = handler
        results: Iterable[Result] = getattr(import_module(f"{__package__}.{module}"), function)(Path(name), runner)
        return results
    source, colon, only = name.partition(":")
    if source not in collection_names() and (os.path.exists(name) or Path(source).suffix or os.sep in source):
        raise InputError(f"a target is a collection, or a whole file: .py, .jsonl, or {DOCUMENTS}", name)
    package = collection(source)
    from derivations.audit.lemmas import audit_collection

    return audit_collection(package, source, runner, only if colon else None)
