"""`derivations check`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator

from derivations.cli.options import add_audit_options, audit_options
from derivations.errors import InputError
from derivations.readers.files.kinds import DOCUMENTS

HELP = "Audit files, collections or single results."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "targets",
        nargs="*",
        metavar="TARGET",
        help=f"{DOCUMENTS}; a .jsonl file; a .py file, which is run; a collection; or COLLECTION:ID "
        "(default: every installed paper)",
    )
    parser.add_argument("--format", choices=("text", "json", "sarif", "github"), help="of the report (default: text)")
    parser.add_argument("--json", action="store_true", help="the same as --format json")
    parser.add_argument("--verbose", "-v", action="store_true", help="show every statement and step")
    parser.add_argument("--strict", action="store_true", help="also exit 1 if anything is undecided or holds-if")
    parser.add_argument("--watch", action="store_true", help="check again on each save, until Ctrl-C")
    add_audit_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.json and args.format not in (None, "json"):
        raise InputError(f"--json is --format json, and cannot go with --format {args.format}")
    if args.watch:
        from derivations.cli.watch import watch

        watch(_check, args)
    return _check(args)


def _check(args: argparse.Namespace) -> int:
    from contextlib import closing, redirect_stdout

    from derivations.audit.results import Result, Tally
    from derivations.audit.runner import Runner
    from derivations.audit.targets import audit
    from derivations.reports.progress import ProgressLine
    from derivations.reports.terminal import Terminal

    output, tally, format = sys.stdout, Tally(args.strict), "json" if args.json else args.format or "text"
    progress = ProgressLine(sys.stderr)
    terminal = Terminal(output, args.verbose, args.strict, is_live=format == "text" and output.isatty())

    def announce(result: Result) -> None:
        progress.clear()
        terminal.announce(result)

    with (
        closing(progress),
        Runner(**audit_options(args), watch=progress.update, announce=announce) as runner,
        redirect_stdout(sys.stderr),  # What a .py target prints is no part of the report.
    ):

        def results() -> Iterator[Result]:
            progress.say("reading")
            yield from map(tally.add, audit(args.targets, runner))
            progress.clear()

        if format == "text":
            for result in results():
                if not result.verdict.sound:
                    progress.clear()
                terminal.add(result)
            terminal.finish()
        elif format == "json":
            from derivations.reports.json_report import write_json

            write_json(results(), output)
        else:
            from derivations.reports.annotations import write_github, write_sarif

            (write_sarif if format == "sarif" else write_github)(results(), output, args.strict)
    return tally.exit_status
