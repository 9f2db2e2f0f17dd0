"""`derivations lemmas`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from derivations.errors import InputError
from derivations.readers.files.kinds import DOCUMENTS

HELP = "Write the steps of a document as a Python lemma file."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("document", type=Path, metavar="DOCUMENT", help=DOCUMENTS)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="a new file (default: standard output)")


def run(args: argparse.Namespace) -> int:
    from derivations.readers.documents import read_document
    from derivations.reports.lemma_file import lemma_file

    source = lemma_file(read_document(args.document))
    if not args.output:
        sys.stdout.write(source)
        return 0
    try:
        with args.output.open("x", encoding="utf-8") as file:  # It is meant to be edited, so it is never replaced.
            file.write(source)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", str(args.output)) from None
    return 0
