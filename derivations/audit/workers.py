"""Worker processes, each of which may be killed at the cost of the one item that it is working on.

A worker may be a fresh interpreter. So the function that it applies is a module's own, or a `partial` of one, and
items and values are plain data.
"""

from __future__ import annotations

import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Pipe, wait
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from derivations.audit.confinement import MEMORY_CAP, OVERRAN, confine, cpu_limit, peak_memory
from derivations.audit.processes import interrupts_held, start_method, started
from derivations.errors import InputError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

RETIRING_GROWTH = 100 << 20  # a worker that has grown by this many bytes is replaced, so that memory stays flat
LOOKAHEAD = 2_000  # finished items that may wait for a slow earlier one
HEARTBEAT = 0.25  # seconds between reports of progress while nothing finishes
PATIENCE, GRACE = 20, 30.0  # A worker that hangs is killed by the clock, after so many timeouts and so many seconds.
INTERNAL_ERROR = "internal error"  # how the failure begins if the function raised
TIMED_OUT = "stopped at the timeout"  # and how if it used up its time
_MOST_ON_WINDOWS = 60  # workers, for it waits on few pipes at a time

_tell_of_shortcut: Callable[[bool], bool] | None = None  # in a worker: whether it is taking one, for the item at hand


class Done(NamedTuple):
    """What the function returned for one item, or else why it did not."""

    item: Any
    value: Any
    seconds: float
    failure: str | None = None
    cost: float = 0.0  # CPU time


class Draft(NamedTuple):
    """A function may return this: a value that stands unless `improve`, under a timeout of its own, returns one."""

    value: Any
    improve: Callable[[], Any]  # It stays in the worker, so it may be a closure.


def may_take_shortcut() -> bool:
    """Ask before spending time on untrusted data. If the item then fails, it is tried again, with the answer no."""
    return _tell_of_shortcut is None or _tell_of_shortcut(True)


def end_shortcut() -> None:
    """A failure from now on is not the fault of that data."""
    if _tell_of_shortcut:
        _tell_of_shortcut(False)


class _Worker:
    def __init__(self, function: Callable[[Any], Any], timeout: float, method: str) -> None:
        self.connection, theirs = Pipe()
        _living.add(self)
        preparation = _preparation() if method == "spawn" else None
        with theirs:
            self.process = started(method, _live, function, theirs, timeout, os.getpid(), preparation)

    def start(self, position: int, item: Any, pickled: bytes, is_second_try: bool = False) -> None:
        self.position, self.item, self.pickled = position, item, pickled
        self.took_shortcut, self.started = False, time.perf_counter()
        self.draft: Done | None = None
        with suppress(OSError):  # It has died, which the next read will find.
            self.connection.send((pickled, is_second_try))

    def stop(self, patience: float = 0) -> int:
        """Returns its exit code, negative for a signal."""
        _living.discard(self)
        self.process.join(patience)
        self.process.kill()
        self.process.join()
        self.connection.close()
        return self.process.exitcode or 0


_living: set[_Worker] = set()


def _preparation() -> Callable[[], object] | None:
    """What a fresh interpreter lacks: the words that the user's program has added to the vocabulary."""
    if "derivations.models" not in sys.modules:
        return None
    from derivations.models.additions import adopt, packed

    return partial(adopt, packed())


class Pool:
    """Up to `jobs` long-lived workers that apply one function, for at most `timeout` seconds of CPU time an item."""

    def __init__(self, function: Callable[[Any], Any], jobs: int, timeout: float) -> None:
        self.function, self.timeout = function, timeout
        self.jobs = min(jobs, _MOST_ON_WINDOWS) if sys.platform == "win32" else jobs
        self.workers: list[_Worker] = []
        self.idle: list[_Worker] = []

    def map(self, items: Iterable[Any], tick: Callable[[int], None] = lambda finished: None) -> Iterator[Done]:
        """The outcomes in the order of the items, which are drawn as workers fall free."""
        waiting = enumerate(items)
        busy: dict[Any, _Worker] = {}
        ready: dict[int, Done] = {}
        position = 0
        while True:
            while len(busy) < self.jobs and len(ready) < LOOKAHEAD and (task := next(waiting, None)):
                try:
                    pickled = pickle.dumps(task[1])
                except RecursionError:
                    ready[task[0]] = Done(task[1], None, 0.0, "it is nested too deeply to be checked")
                else:
                    self._assign(busy, *task, pickled)
            if position in ready:
                yield ready.pop(position)
                position += 1
            elif busy:
                tick(0)  # The caller may have something to do while the workers are at theirs.
                finished = dict(self._finished(busy))
                ready |= finished
                tick(len(finished))
            else:
                return

    def close(self) -> None:
        self.idle.clear()
        while self.workers:
            self.workers.pop().stop()

    def _finished(self, busy: dict[Any, _Worker]) -> Iterator[tuple[int, Done]]:
        speaking = wait(list(busy), HEARTBEAT)
        for connection, worker in list(busy.items()):
            if (done := self._collect(worker) if connection in speaking else self._give_up(worker)) is None:
                continue
            del busy[connection]
            if done.failure and worker.took_shortcut:
                self._assign(busy, worker.position, worker.item, worker.pickled, is_second_try=True)
            else:
                yield worker.position, done

    def _assign(
        self, busy: dict[Any, _Worker], position: int, item: Any, pickled: bytes, is_second_try: bool = False
    ) -> None:
        worker = self._free_worker()
        worker.start(position, item, pickled, is_second_try)
        busy[worker.connection] = worker

    def _free_worker(self) -> _Worker:
        while self.idle:
            worker = self.idle.pop()
            if not wait([worker.connection], 0):  # An idle worker is silent, unless it has died.
                return worker
            self._dismiss(worker)
        with interrupts_held():  # An interrupt must find the new process recorded here.
            self.workers.append(_Worker(self.function, self.timeout, start_method()))
        return self.workers[-1]

    def _dismiss(self, worker: _Worker, patience: float = 0) -> int:
        self.workers.remove(worker)
        return worker.stop(patience)

    def _give_up(self, worker: _Worker) -> Done | None:
        if (waited := time.perf_counter() - worker.started) < PATIENCE * self.timeout + GRACE:
            return None
        self._dismiss(worker)
        return worker.draft or Done(worker.item, None, waited, f"stopped after {waited:.0f} s with no answer")

    def _collect(self, worker: _Worker) -> Done | None:
        """Read its next message. None means that it is still at work."""
        try:
            message = worker.connection.recv()
        except (EOFError, OSError):
            cause, seconds = self._death(self._dismiss(worker, HEARTBEAT)), time.perf_counter() - worker.started
            return worker.draft or Done(worker.item, None, seconds, cause, min(seconds, self.timeout))
        if isinstance(message, bool):
            worker.took_shortcut = message
            return None
        value, seconds, failure, cost, then = message
        done = Done(worker.item, value, seconds, failure, cost)
        if then == "improve":
            worker.draft, worker.started = done, time.perf_counter()
            return None
        if then == "retire":
            self._dismiss(worker)
        else:
            self.idle.append(worker)
        if isinstance(failure, InputError):
            raise failure
        if worker.draft:
            return worker.draft if failure else worker.draft._replace(value=value)
        return done

    def _death(self, code: int) -> str:
        if code == OVERRAN:
            return f"{TIMED_OUT} of {self.timeout:g} s"
        if code < 0 and code == -signal.SIGKILL:
            return "its worker was killed"
        return f"its worker crashed ({signal.strsignal(-code) if code < 0 else f'exit status {code}'})"


def _live(
    function: Callable[[Any], Any],
    connection: Connection,
    timeout: float,
    parent: int,
    preparation: Callable[[], object] | None,
) -> NoReturn:
    """The whole life of a worker, which must never return into the code that forked it."""
    global _tell_of_shortcut
    try:
        for worker in _living:
            worker.connection.close()  # The parent's ends, which must close when it goes.
        if preparation:
            preparation()
        confine(parent)
        retire_at = peak_memory() + RETIRING_GROWTH
        while True:
            pickled, is_second_try = connection.recv()
            _tell_of_shortcut = partial(_allow_shortcut, None if is_second_try else connection)
            value, seconds, failure, cost = _attempt(partial(function, pickle.loads(pickled)), timeout)
            if isinstance(value, Draft):
                connection.send((value.value, seconds, None, cost, "improve"))
                value, seconds, failure, cost = _attempt(value.improve, timeout)
            then = "retire" if failure or peak_memory() > retire_at else "wait"
            connection.send((value, seconds, failure, cost, then))
    finally:
        os._exit(1)


def _allow_shortcut(connection: Connection | None, is_taken: bool) -> bool:
    if connection:
        connection.send(is_taken)
    return connection is not None


def _attempt(work: Callable[[], Any], timeout: float) -> tuple[Any, float, str | InputError | None, float]:
    value = None
    failure: str | InputError | None = None
    start, used = time.perf_counter(), time.process_time()
    try:
        with cpu_limit(timeout):
            value = work()
    except InputError as error:
        failure = error
    except MemoryError:
        failure = f"stopped at the memory cap of {MEMORY_CAP >> 30} GiB"
    except Exception as error:
        failure = f"{INTERNAL_ERROR} ({type(error).__name__}: {str(error)[:300]})"
    return value, time.perf_counter() - start, failure, time.process_time() - used
