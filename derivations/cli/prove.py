"""`derivations prove`."""

from __future__ import annotations

import argparse
import sys
from importlib import import_module

from derivations.cli.options import add_audit_options, audit_options, names

HELP = "Prove or refute one claim."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("claim", metavar="CLAIM", help="a relation or a chain of them, such as 'log(x) <= x - 1'")
    parser.add_argument("--given", action="append", default=[], metavar="HYPOTHESIS", help="may be repeated")
    parser.add_argument("--integer", action="append", default=[], metavar="NAME", help="a variable that is an integer")
    parser.add_argument(
        "--index",
        action="append",
        default=[],
        metavar="NAME",
        help="a hypothesis that mentions it holds for NAME = 0, 1, 2, ...",
    )
    parser.add_argument("--json", action="store_true", help="write the report as JSON")
    parser.add_argument("--strict", action="store_true", help="also exit 1 if the claim is left undecided")
    add_audit_options(parser, has_documents=False)


def run(args: argparse.Namespace) -> int:
    from derivations.audit.claims import audit_claim
    from derivations.audit.runner import Runner

    given = [hypothesis.strip() for hypothesis in args.given]
    report = f"derivations.reports.{'json_report' if args.json else 'listing'}"
    with Runner(**audit_options(args), watch=lambda *_: import_module(report)) as runner:  # loads while a worker proves
        result = audit_claim(args.claim.strip(), given, names(args.integer), names(args.index), runner)
    if args.json:
        from derivations.reports.json_report import write_json

        write_json([result], sys.stdout)
    else:
        from derivations.reports.console import Screen
        from derivations.reports.listing import claim_lines

        Screen(sys.stdout).write(claim_lines(result.steps[0]))
    return int(result.fails(args.strict))
