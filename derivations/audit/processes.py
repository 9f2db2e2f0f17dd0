"""Starting a process, by fork where that is safe and else by spawn, with nothing asked of the caller's program."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from multiprocessing.process import BaseProcess
from types import ModuleType
from typing import Any

from derivations.errors import InputError

_starting = threading.Lock()


def _unlock() -> None:
    """A fork inherits the lock as it was held, and may have processes of its own to start."""
    global _starting
    _starting = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unlock)


def start_method() -> str:
    """A fork starts warm, but is not safe on macOS, nor beside other threads such as Jupyter's."""
    methods = [method for method in ("fork", "spawn") if method in multiprocessing.get_all_start_methods()]
    if not (chosen := os.environ.get("DERIVATIONS_WORKERS")):
        return "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
    if chosen not in methods:
        raise InputError(f"DERIVATIONS_WORKERS must be {' or '.join(methods)}, not {chosen!r}")
    return chosen


def started(method: str, target: Callable[..., object], *args: object) -> BaseProcess:
    context: Any = multiprocessing.get_context(method)
    process: BaseProcess = context.Process(target=target, args=args, daemon=True)
    with _starting, ExitStack() as restore:
        own = multiprocessing.current_process()
        if own.daemon:  # It may then have no children, lest they outlive it. These do not.
            own.daemon = False
            restore.callback(setattr, own, "daemon", True)
        if method == "spawn":  # which would run the caller's script again, and its call of `check` with it
            restore.callback(sys.modules.__setitem__, "__main__", sys.modules["__main__"])
            sys.modules["__main__"] = ModuleType("__main__")
        process.start()
    return process


@contextmanager
def interrupts_held() -> Iterator[None]:
    """A process that is started meanwhile is deaf to Ctrl-C from its first moment, where the platform can see to it."""
    with ExitStack() as restore:
        if hasattr(signal, "pthread_sigmask"):
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            restore.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
