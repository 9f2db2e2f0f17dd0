"""`check --watch`. Each check has a process of its own, so that it imports a lemma file's neighbours afresh."""

from __future__ import annotations

import argparse
import os
import signal
import sys
import sysconfig
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import NoReturn

from derivations.audit.processes import interrupts_held, start_method, started
from derivations.audit.targets import is_document
from derivations.cli.guard import BROKEN_PIPE, guarded
from derivations.errors import InputError
from derivations.readers.files.kinds import is_manuscript
from derivations.readers.manuscripts import read_manuscript
from derivations.readers.tex.tokens import FAULT

INTERVAL = 0.1  # seconds between looks at the files
_CLEAR = "\x1b[H\x1b[2J\x1b[3J"
_LIBRARIES = (*(sysconfig.get_path(name) for name in ("stdlib", "purelib")), str(Path(__file__).parents[1]) + os.sep)

_Stamp = tuple[int, int, int] | None


def watch(check: Callable[[argparse.Namespace], int], args: argparse.Namespace) -> NoReturn:
    """A save during a check starts it again."""
    for module in ("audit.documents", "audit.readings", "reports.terminal"):
        import_module(f"derivations.{module}")  # once, for every fork
    files = {target for target in args.targets if os.path.isfile(target) or not os.path.exists(target)}
    while True:
        print(_CLEAR * sys.stdout.isatty(), end="", flush=True)
        print(f"[{time.strftime('%H:%M:%S')}] Checking.", file=sys.stderr, flush=True)
        begun, stamps = time.time_ns(), {file: _stamp(file) for file in files}
        ours, theirs = Pipe(duplex=False)
        with interrupts_held(), theirs:
            process = started(start_method(), _once, check, args, theirs)
        try:
            _await_change(stamps, ours, begun)
        finally:
            process.kill()  # Its workers go with it.
            process.join()
            ours.close()
        files = set(stamps)
        time.sleep(INTERVAL)  # An editor may save in several writes.


def _await_change(stamps: dict[str, _Stamp], connection: Connection, begun: int) -> None:
    """Adds the files that the check turns out to have read."""
    while all(_stamp(file) == stamp for file, stamp in stamps.items()):
        time.sleep(INTERVAL)
        if connection.closed or not connection.poll():
            continue
        status, read = 0, []
        with suppress(EOFError), connection:
            status, read = connection.recv()
        if status == BROKEN_PIPE:
            raise BrokenPipeError
        stamps |= (new := {file: _stamp(file) for file in read if file not in stamps})
        if any(stamp and begun < stamp[0] <= time.time_ns() for stamp in new.values()):
            return
        print("Watching for changes. Ctrl-C ends it.", file=sys.stderr, flush=True)


def _once(check: Callable[[argparse.Namespace], int], args: argparse.Namespace, connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    status = guarded(partial(check, args))
    modules = (getattr(module, "__file__", None) for module in list(sys.modules.values()))
    own = [file for file in modules if isinstance(file, str) and not file.startswith(_LIBRARIES)]
    connection.send((status, [*own, *_files_of(args.targets)]))


def _files_of(targets: Iterable[str]) -> Iterator[str]:
    """With the places where a file that is missing would be, and the neighbours of a program that failed to run."""
    for target in targets:
        if target.lower().endswith(".py"):
            yield from map(str, Path(target).parent.glob("*.py"))
        elif is_document(target):
            try:
                manuscript = read_manuscript(Path(target))
            except InputError as error:
                yield from filter(None, [target, error.file])
                yield from (str(path) for path in Path(target).glob("*") if is_manuscript(path))
                continue
            yield from manuscript.sources
            if any(token.text.startswith(FAULT) and "was not found" in token.text for token in manuscript.tokens):
                folders = {os.path.dirname(file) or os.curdir for file in manuscript.sources}
                yield from (*folders, *(str(path) for folder in folders for path in Path(folder).glob("[!.]*/")))


def _stamp(file: str) -> _Stamp:
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
