"""FLINT's precision, which is one setting for the whole process, and the lock under which threads take turns."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from flint import ctx

USUAL_BITS = 53
_TURN = RLock()

if hasattr(os, "register_at_fork"):  # a child must not inherit the turn of a thread that it does not have
    os.register_at_fork(before=_TURN.acquire, after_in_parent=_TURN.release, after_in_child=_TURN.release)


@contextmanager
def precision(bits: int = USUAL_BITS) -> Iterator[None]:
    """Work at this precision, while other threads wait. As a decorator, it also guards the caches of a function."""
    with _TURN:
        before, ctx.prec = ctx.prec, bits
        try:
            yield
        finally:
            ctx.prec = before
