"""A folder of JSON files: certificates, which whoever reads one replays, and notes of searches that found nothing."""

from __future__ import annotations

import hashlib
import os
import re
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import flint
import z3

from derivations import kernel
from derivations.audit.encoding import decode, encode
from derivations.audit.fingerprints import fingerprint
from derivations.audit.workers import end_shortcut, may_take_shortcut

LARGEST_ENTRY, LARGEST_NOTE, LARGEST_CACHE = 20_000_000, 200_000, 500_000_000  # bytes
DAY = 24 * 3600.0
LONGEST_UNUSED = 30 * DAY
_BLOCK = 4096  # bytes that even a small file takes on disk
_OWN_FILE = re.compile(r"[0-9a-f]{16}/[0-9a-f]{2}/([0-9a-f]{62}\.json|[0-9a-f]{16}\.tmp)")
_NO_SEARCH = ("cli", "kernel", "reports", "testing")  # packages; the kernel's version is in the folder's name

T = TypeVar("T")


def default_folder() -> Path:
    if folder := os.environ.get("DERIVATIONS_CACHE"):
        return Path(folder)
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "derivations")


def kernel_version() -> str:
    """Changes with the kernel's source, and with the libraries that it trusts."""
    return _digest(f"{flint.__version__} {z3.get_version_string()}", Path(kernel.__file__).parent.rglob("*.py"))


@cache
def search_version() -> str:
    """Changes with any other source that could make a search end otherwise."""
    package = Path(kernel.__file__).parents[1]
    return _digest("", (p for p in package.rglob("*.py") if p.relative_to(package).parts[0] not in _NO_SEARCH))


def _digest(start: str, paths: Iterable[Path]) -> str:
    digest = hashlib.sha256(start.encode())
    for path in sorted(paths):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


class Cache:
    """A cache that cannot be read or written only costs time, so no failure of it is an error."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute() / kernel_version()

    def entry(self, key: object) -> Entry:
        return Entry(self._path(key))

    def note(self, key: object) -> Note:
        return Note(self._path((search_version(), key)))

    def _path(self, key: object) -> Path:
        name = fingerprint(key)
        return self.folder / name[:2] / f"{name[2:]}.json"

    def prune(self) -> None:
        """Once a day, removes what was not used for a month, and then the oldest until the rest is small enough."""
        root, now = self.folder.parent, time.time()
        stamp = root / "last-pruned"
        with suppress(OSError):
            if not self.folder.is_dir() or (stamp.exists() and now - stamp.stat().st_mtime < DAY):
                return
            stamp.touch()
            size = 0
            for used, length, path in sorted(_own_files(root), reverse=True):
                size += max(length, _BLOCK)
                if size > LARGEST_CACHE or now - used > LONGEST_UNUSED:
                    _remove(path)


def _own_files(root: Path) -> Iterable[tuple[float, int, Path]]:
    """The user may keep other files there."""
    for path in root.glob("*/??/*"):
        if _OWN_FILE.fullmatch(path.relative_to(root).as_posix()):
            with suppress(OSError):
                status = path.stat()
                yield status.st_mtime, status.st_size, path


def _remove(path: Path) -> None:
    with suppress(OSError):  # as it is at the first folder that is not empty
        path.unlink()
        path.parent.rmdir()
        path.parent.parent.rmdir()


class Entry(NamedTuple):
    """For a certificate."""

    path: Path

    def read(self) -> Any:
        """What is stored, or None."""
        return _read(self.path, LARGEST_ENTRY, may_take_shortcut)

    def replayed(self, replay: Callable[[Any], T]) -> T | None:
        """What the kernel makes of it. Whatever a forged certificate provokes, it is only a miss."""
        if (stored := self.read()) is None:
            return None
        try:
            return replay(stored)
        except Exception:
            return None
        finally:
            end_shortcut()

    def write(self, value: object) -> None:
        _write(self.path, value)


class Note(NamedTuple):
    """For how a search ended. It is believed, so it may only ever say that nothing was found."""

    path: Path

    def read(self) -> Any:
        return _read(self.path, LARGEST_NOTE)

    def write(self, value: object) -> None:
        _write(self.path, value)


def _read(path: Path, largest: int, is_allowed: Callable[[], bool] = lambda: True) -> Any:
    with suppress(OSError, ValueError):
        status = path.stat()
        if status.st_size <= largest and is_allowed():
            if time.time() - status.st_mtime > DAY:
                with suppress(OSError):
                    os.utime(path)  # It is in use, so pruning spares it.
            return decode(path.read_text("utf-8"))
    return None


def _write(path: Path, value: object) -> None:
    """Another run that shares the folder sees the whole file or none of it."""
    draft = path.with_name(f"{os.urandom(8).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(encode(value), "utf-8")
        draft.replace(path)
    except (OSError, RecursionError, ValueError):
        with suppress(OSError):
            draft.unlink()
