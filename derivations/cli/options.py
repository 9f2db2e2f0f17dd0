"""The options that several commands share."""

from __future__ import annotations

import argparse
from typing import Any

from derivations.audit import BUDGET, TIMEOUT


def add_timeout(parser: argparse.ArgumentParser, unit: str) -> None:
    parser.add_argument(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help=f"CPU time for {unit} (default: $DERIVATIONS_TIMEOUT or {TIMEOUT:g})",
    )


def names(options: list[str]) -> list[str]:
    """From an option that may be repeated, or list several: `--integer n,k`."""
    return " ".join(options).replace(",", " ").split()


def add_audit_options(parser: argparse.ArgumentParser, has_documents: bool = True) -> None:
    add_timeout(parser, "one step")
    if has_documents:
        parser.add_argument(
            "--budget",
            type=float,
            metavar="SECONDS",
            help="CPU time for one document, after which no step gets more than a first look; "
            f"inf for no limit (default: $DERIVATIONS_BUDGET or {BUDGET:g})",
        )
    parser.add_argument("--jobs", type=int, metavar="N", help="worker processes (default: one for each core)")
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")


def audit_options(args: argparse.Namespace) -> dict[str, Any]:
    """As keyword arguments of `check` and `Runner`."""
    return {"timeout": args.timeout, "jobs": args.jobs, "cache": not args.no_cache, "budget": vars(args).get("budget")}
