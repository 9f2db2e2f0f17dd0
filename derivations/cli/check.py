"""`derivations check`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator

from derivations.cli.options import add_audit_options, audit_options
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
    parser.add_argument("--json", action="store_true", help="write the report as JSON")
    parser.add_argument("--verbose", "-v", action="store_true", help="show every statement and step")
    parser.add_argument("--strict", action="store_true", help="also exit 1 if anything is undecided or holds-if")
    add_audit_options(parser)


def run(args: argparse.Namespace) -> int:
    from contextlib import closing, redirect_stdout

    from derivations.audit.results import Result, Tally
    from derivations.audit.runner import Runner
    from derivations.audit.targets import audit
    from derivations.reports.json_report import write_json
    from derivations.reports.progress import ProgressLine
    from derivations.reports.terminal import Terminal

    output, tally = sys.stdout, Tally(args.strict)
    with (
        closing(ProgressLine(sys.stderr)) as progress,
        Runner(**audit_options(args), watch=progress.update) as runner,
        redirect_stdout(sys.stderr),  # What a .py target prints is no part of the report.
    ):

        def results() -> Iterator[Result]:
            yield from map(tally.add, audit(args.targets, runner))
            progress.clear()

        if args.json:
            write_json(results(), output)
        else:
            terminal = Terminal(output, args.verbose)
            for result in results():
                progress.clear()
                terminal.result(result)
            terminal.summary(tally)
    return tally.exit_status
