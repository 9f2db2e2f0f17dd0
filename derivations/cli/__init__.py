"""The `derivations` command. Each subcommand is a module here, with `HELP`, `configure(parser)` and `run(args)`.

Those modules import what they need inside `run`, so that no command pays for another's libraries.
"""

from __future__ import annotations

import argparse
import atexit
import gc
import io
import re
import sys
from collections.abc import Sequence
from importlib import import_module

from derivations.cli.guard import guarded

# The name of each subcommand, and of its module.
COMMANDS = {
    "check": "check",
    "prove": "prove",
    "eval": "evaluate",
    "export": "export",
    "lemmas": "lemmas",
}

_TAKE_FORMULAS = ("prove", "eval")


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(50_000, 20, 20)  # Reading lemmas makes many objects and little garbage.
    atexit.register(gc.freeze)  # A last collection of garbage would be a fifth of a short run.
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the shell
            setattr(sys, name, io.StringIO())
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    return guarded(lambda: _run(sys.argv[1:] if argv is None else argv))


def _run(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="derivations",
        description="Check the mathematics of a paper: each step is proved, or refuted with an exact counterexample.",
        epilog="Exit status: 0 no error found, 1 an error found or nothing decided, 2 bad input, 3 an internal error.",
    )
    parser.add_argument("--version", action="version", version=_version() if "--version" in argv else "")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, module in COMMANDS.items():
        command = import_module(f"{__name__}.{module}")
        subparser = commands.add_parser(name, help=command.HELP, description=command.HELP)
        subparser.set_defaults(run=command.run)
        command.configure(subparser)
    if argv and argv[0] in COMMANDS:
        arguments = list(map(_as_value, argv[1:])) if argv[0] in _TAKE_FORMULAS else argv[1:]
        args = commands.choices[argv[0]].parse_intermixed_args(arguments)
    else:
        args = parser.parse_args(argv)
    return int(args.run(args))


def _version() -> str:
    from importlib.metadata import version  # slow to import

    return f"derivations {version('derivations')}"


def _as_value(argument: str) -> str:
    """argparse would take a formula such as `-x` for an option. These commands have no short one but `-h`."""
    is_option = re.fullmatch(r"-h|--|--[a-z][a-z-]+(=.*)?", argument, re.DOTALL)
    return " " + argument if argument.startswith("-") and not is_option else argument
