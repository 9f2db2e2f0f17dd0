"""The files of one document, on disk or in an archive, by the names that places in it carry."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from derivations.errors import InputError

LARGEST_FILE, LARGEST_NOTEBOOK = 10_000_000, 100_000_000  # a notebook holds its pictures too


class Sources:
    """Files on disk. `texts` keeps each one that was read."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}

    def has(self, file: str) -> bool:
        return os.path.isfile(file)

    def identity(self, file: str) -> str:
        """The same for all the names of one file."""
        return os.path.realpath(file)

    def under(self, folder: str) -> Iterator[str]:
        for parent, folders, names in os.walk(folder):
            folders[:] = [name for name in folders if not name.startswith(".")]
            yield from filter(self.has, (os.path.normpath(os.path.join(parent, name)) for name in names))

    def matching(self, folder: str, pattern: str) -> Iterator[str]:
        return map(str, Path(folder).glob(pattern))

    def content(self, file: str, most: int) -> bytes:
        try:
            with open(file, "rb") as opened:
                return opened.read(most)
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}", file) from None

    def decoded(self, file: str) -> str:
        limit = LARGEST_NOTEBOOK if file.lower().endswith(".ipynb") else LARGEST_FILE
        content = self.content(file, limit + 1)
        if len(content) > limit:
            raise InputError(f"a document may have at most {limit:,} bytes", file)
        if b"\0" in content[:4]:  # as in UTF-16, which would read as a document with nothing in it
            raise InputError("this is not UTF-8 text; save the file as UTF-8", file, 1)
        return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", errors="replace").read()

    def read(self, file: str) -> str:
        if file not in self.texts:
            self.texts[file] = self.decoded(file)
        return self.texts[file]


class Unpacked(Sources):
    """The members of an archive, in memory. No name leads from here to the disk."""

    def __init__(self, members: Mapping[str, bytes]) -> None:
        super().__init__()
        self.members = members

    def has(self, file: str) -> bool:
        return file in self.members

    def identity(self, file: str) -> str:
        return file

    def under(self, folder: str) -> Iterator[str]:
        return (file for file in self.members if file.startswith(folder + os.sep))

    def matching(self, folder: str, pattern: str) -> Iterator[str]:
        return (file for file in self.members if os.path.dirname(file) == folder and Path(file).match(pattern))

    def content(self, file: str, most: int) -> bytes:
        if file not in self.members:
            raise InputError("no such file in the archive", file)
        return self.members[file][:most]
