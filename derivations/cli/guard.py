"""Whatever ends a command becomes one message and an exit status."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable

from derivations.errors import InputError, printable

BAD_INPUT, INTERNAL_ERROR = 2, 3
BROKEN_PIPE = 141  # as a shell reports SIGPIPE, which Windows lacks


def guarded(command: Callable[[], int]) -> int:
    try:
        status = command()
        sys.stdout.flush()
    except InputError as error:
        print(f"derivations: error: {printable(str(error))}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        print("derivations: interrupted", file=sys.stderr)
        return 128 + signal.SIGINT
    except BrokenPipeError:
        _drop_output()
        return BROKEN_PIPE
    except OSError as error:  # a full disk, say
        print(f"derivations: error: {printable(str(error))}", file=sys.stderr)
        _drop_output()
        return BAD_INPUT
    except Exception:
        import traceback

        traceback.print_exc()
        print("derivations: internal error (a fault of this program, not of your input)", file=sys.stderr)
        return INTERNAL_ERROR
    return status


def _drop_output() -> None:
    """Python flushes once more as it exits, and would fail again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
