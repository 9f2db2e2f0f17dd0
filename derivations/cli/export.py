"""`derivations export`."""

from __future__ import annotations

import argparse
import io
import sys
from contextlib import redirect_stdout

from derivations.cli.options import add_audit_options, audit_options

HELP = "Write a paper marked up as HTML, a referee's note in LaTeX, or an audit of lemmas in either."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("targets", nargs="+", metavar="TARGET", help="as for check")
    parser.add_argument("--format", choices=("latex", "html"), help="(default: by the output's suffix, or latex)")
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="a new file, or an earlier export (default: standard output)"
    )
    parser.add_argument("--fragment", action="store_true", help=r"only the theorems and proofs, to \input")
    parser.add_argument("--width", type=float, metavar="POINTS", help="of a fragment's lines (default: 345)")
    parser.add_argument("--title", help="of the document or page")
    add_audit_options(parser)


def run(args: argparse.Namespace) -> int:
    from derivations.reports.export import export

    layout = {name: getattr(args, name) for name in ("format", "output", "fragment", "width", "title")}
    with redirect_stdout(sys.stderr):  # What a .py target prints is no part of the export.
        text = export(*args.targets, **layout, **audit_options(args))
    if args.output is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # as the page declares
        sys.stdout.write(text)
    return 0
