"""An Overleaf zip or an arXiv archive, unpacked into memory."""

from __future__ import annotations

import gzip
import io
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from derivations.errors import InputError
from derivations.readers.files.sources import Unpacked

LARGEST_ARCHIVE, MOST_MEMBERS = 200_000_000, 10_000  # bytes, packed or unpacked
_PICTURES = (".pdf", ".png", ".jpg", ".jpeg", ".eps", ".ps", ".gif", ".svg")
_TOO_LARGE = f"an archive may have at most {LARGEST_ARCHIVE:,} bytes, unpacked too, and {MOST_MEMBERS:,} members"


class _Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes] | None] | None  # None for a folder, a link or a device


def unpack(path: Path) -> Unpacked:
    """Each member is named as if the archive were a folder. One that lies outside that folder is left out."""
    try:
        if path.stat().st_size > LARGEST_ARCHIVE:
            raise InputError(_TOO_LARGE, str(path))
        with path.open("rb") as packed:
            listed = _zipped(packed) if path.suffix.lower() == ".zip" else _tarred(packed, path)
            return Unpacked(dict(_contents(_within_limits(listed, path), path)))
    except (OSError, EOFError, RuntimeError, UnicodeError, zipfile.BadZipFile, tarfile.TarError, zlib.error) as error:
        raise InputError(f"cannot be unpacked: {getattr(error, 'strerror', None) or error}", str(path)) from None


def _within_limits(listed: Iterator[_Member], path: Path) -> list[_Member]:
    members, size = [], 0
    for member in listed:
        members.append(member)
        size += member.size
        if size > LARGEST_ARCHIVE or len(members) > MOST_MEMBERS:
            raise InputError(_TOO_LARGE, str(path))
    return members


def _contents(members: list[_Member], path: Path) -> Iterator[tuple[str, bytes]]:
    for member in members:
        name = PurePosixPath(member.name.replace("\\", "/"))
        is_hidden = any(part.startswith((".", "__MACOSX")) for part in name.parts)  # `..` too
        if is_hidden or name.is_absolute() or name.suffix.lower() in _PICTURES:
            continue
        if member.open and (opened := member.open()):
            yield os.path.normpath(path / name), opened.read(member.size)


def _zipped(packed: IO[bytes]) -> Iterator[_Member]:
    archive = zipfile.ZipFile(packed)
    for entry in archive.infolist():
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others inflate without bound
            raise zipfile.BadZipFile(f"{entry.filename} is not compressed by the usual method, deflate")
        if entry.flag_bits & 1:
            raise zipfile.BadZipFile(f"{entry.filename} is encrypted")
        is_file = not entry.is_dir() and entry.external_attr >> 28 != 0o12  # a link
        yield _Member(entry.filename, entry.file_size, partial(archive.open, entry) if is_file else None)


def _tarred(packed: IO[bytes], path: Path) -> Iterator[_Member]:
    """arXiv gzips a tar, or a lone LaTeX file, under the same names. Some browsers undo the gzip and keep the name."""
    is_gzipped = packed.read(2) == b"\x1f\x8b"
    packed.seek(0)
    content = (gzip.open(packed) if is_gzipped else packed).read(LARGEST_ARCHIVE + 1)  # noqa: SIM115
    if len(content) > LARGEST_ARCHIVE:
        raise InputError(_TOO_LARGE, str(path))
    if content[257:262] == b"ustar":
        archive = tarfile.open(fileobj=io.BytesIO(content), mode="r:")  # noqa: SIM115
        for entry in archive:
            yield _Member(entry.name, entry.size, partial(archive.extractfile, entry) if entry.isreg() else None)
    elif not is_gzipped:
        raise tarfile.ReadError("this is neither a gzip nor a tar file")
    elif content.startswith((b"%PDF", b"%!PS")):
        raise InputError("this holds a typeset paper, and not its LaTeX source", str(path))
    else:
        name = path.stem if path.stem.lower().endswith((".tex", ".md")) else f"{path.stem}.tex"
        yield _Member(name, len(content), partial(io.BytesIO, content))
