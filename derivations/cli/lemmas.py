"""`derivations lemmas`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from derivations.cli.options import add_audit_options, audit_options
from derivations.errors import InputError
from derivations.readers.files.kinds import DOCUMENTS

HELP = "Check a document, and write its steps as a Python lemma file."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("document", type=Path, metavar="DOCUMENT", help=DOCUMENTS)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="a new file (default: standard output)")
    add_audit_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.output and args.output.exists():  # It is meant to be edited, so it is never replaced.
        raise InputError("cannot be written: File exists", str(args.output))
    source = _source(args)
    if not args.output:
        sys.stdout.write(source)
        return 0
    try:
        with args.output.open("x", encoding="utf-8") as file:
            file.write(source)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", str(args.output)) from None
    return 0


def _source(args: argparse.Namespace) -> str:
    from contextlib import closing

    from derivations.audit.graph import judge
    from derivations.audit.runner import Runner
    from derivations.readers.documents import read_document
    from derivations.reports.progress import ProgressLine

    with closing(ProgressLine(sys.stderr)) as progress, Runner(**audit_options(args), watch=progress.update) as runner:
        progress.say("reading")
        results = list(judge(document := read_document(args.document), runner))

    from derivations.reports.lemma_file import lemma_file  # only now, so that no worker has to hold SymPy

    return lemma_file(document, results)
