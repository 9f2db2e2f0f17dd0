"""The limits that a worker sets on itself, as far as its platform has them."""

from __future__ import annotations

import ctypes
import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

try:
    import resource
except ImportError:  # on Windows
    resource = None  # type: ignore[assignment]

MEMORY_CAP = 2 << 30  # bytes that a worker may map, beyond those that it starts with
OVERRAN = -signal.SIGPROF if hasattr(signal, "setitimer") else 124  # the exit code of a worker that used up its time
_WATCH_INTERVAL = 0.05  # seconds
_PR_SET_PDEATHSIG = 1
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def confine(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.dup2(2, 1)  # FLINT writes its last words to standard output, where the report goes.
    sys.stdout = sys.stderr
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 5_000))
    gc.freeze()  # what was inherited is never garbage, and looking at it would copy its pages
    gc.set_threshold(20_000, 20, 20)
    if resource:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if resource and sys.platform == "linux":
        _confine_on_linux(parent)


def _confine_on_linux(parent: int) -> None:
    libc = ctypes.CDLL(None)
    libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    if soft == resource.RLIM_INFINITY or soft > mapped + MEMORY_CAP:
        resource.setrlimit(resource.RLIMIT_AS, (mapped + MEMORY_CAP, hard))
    if mallopt := getattr(libc, "mallopt", None):
        # Each z3 query takes and frees some 16 MB. Fetching that anew from the system triples the cost of a short one.
        mallopt(_M_TRIM_THRESHOLD, 64 << 20)
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Past this much CPU time the process ends, with the code `OVERRAN`. A busy machine uses none of it up."""
    if hasattr(signal, "setitimer"):  # The system itself then kills, which reaches code stuck inside FLINT or z3.
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    else:
        is_over = threading.Event()
        threading.Thread(target=_watch, args=(time.process_time() + seconds, is_over), daemon=True).start()
        try:
            yield
        finally:
            is_over.set()


def _watch(deadline: float, is_over: threading.Event) -> None:
    while not is_over.wait(_WATCH_INTERVAL):
        if time.process_time() > deadline:
            os._exit(OVERRAN)


def peak_memory() -> int:
    """In bytes, or 0 where that is not known."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss if resource else 0
    return peak * (1 if sys.platform == "darwin" else 1024)
