"""`derivations eval`."""

from __future__ import annotations

import argparse
import json
import re
import sys
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from derivations.cli.options import add_timeout, names
from derivations.errors import InputError

if TYPE_CHECKING:
    from derivations.audit.runner import Runner
    from derivations.numeric import Bound

HELP = "Evaluate a formula, or the bound of a result, with every digit certified."
DIGITS, TABLE_DIGITS = 50, 15


def configure(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("formula", metavar="FORMULA_OR_RESULT", help="a formula, COLLECTION:ID or FILE.py:ID")
    option("values", nargs="*", metavar="NAME=VALUE", help="such as delta=1e-9, p=1/3, or w=1/4,3/4 for a sequence")
    option("--digits", type=int, metavar="N", help=f"significant digits (default {DIGITS}; {TABLE_DIGITS} in a sweep)")
    option("--json", action="store_true", help='write {"value": "…"}')
    option("--given", action="append", default=[], metavar="HYPOTHESIS", help="may be repeated")
    option("--integer", action="append", default=[], metavar="NAME", help="an input that is an integer")
    unknown, target = parser.add_mutually_exclusive_group(), parser.add_mutually_exclusive_group()
    unknown.add_argument("--least", metavar="NAME", help="find the least value of this input that meets the target")
    unknown.add_argument("--largest", metavar="NAME", help="or the largest")
    target.add_argument("--at-most", metavar="TARGET", help="for --least or --largest")
    target.add_argument("--at-least", metavar="TARGET")
    option("--sweep", metavar="NAME=LOW:HIGH[:COUNT]", help="a table over one input; NAME=A,B,C lists the values")
    option("--plot", metavar="FILE", help="draw the sweep in a .png, .svg or .pdf file")
    add_timeout(parser, "one value")


def run(args: argparse.Namespace) -> int:
    from derivations.audit.runner import Runner
    from derivations.reports.sweeps import decimal, in_worker

    with redirect_stdout(sys.stderr):  # What a .py file prints is no part of the answer.
        bound = _inverted(_bound(args), args)
    values = _values(bound, args.values)
    if bound.warning:
        print(f"derivations: warning: {bound.warning}", file=sys.stderr)
    notes = {"warning": bound.warning} if bound.warning else {}
    with Runner(args.timeout, cache=False) as runner:
        if args.sweep:
            return _sweep(bound, values, notes, args, runner)
        if args.plot:
            raise InputError("--plot draws a sweep: add --sweep NAME=LOW:HIGH")
        _require_all(bound, values)
        value = in_worker(partial(decimal, bound, values, DIGITS if args.digits is None else args.digits), runner)
    print(json.dumps({"value": value, **notes}) if args.json else value)
    return 0


def _sweep(
    bound: Bound, values: dict[str, Any], notes: dict[str, str], args: argparse.Namespace, runner: Runner
) -> int:
    from derivations.reports import sweeps

    spelling, span = _assignment(args.sweep)
    name = bound.signature.name(spelling)
    if name in values or name not in bound.signature.variables:
        raise InputError(
            f"{name} cannot be swept, since it {'is given a value' if name in values else 'is a sequence'}"
        )
    _require_all(bound, [*values, name])
    count, digits = 200 if args.plot else 11, TABLE_DIGITS if args.digits is None else args.digits
    grid = sweeps.in_worker(partial(sweeps.grid, span, bound.signature.is_integer(name), count), runner)
    rows = sweeps.rows(bound, values, name, digits, grid, runner)
    if args.plot:
        xs, ys = sweeps.in_worker(partial(sweeps.coordinates, rows), runner)
        sweeps.plot(xs, ys, name, args.least or args.largest or args.formula.strip(), args.plot)
    if args.json:
        print(json.dumps({"sweep": name, "rows": [row._asdict() for row in rows], **notes}))
    elif not args.plot:
        print(sweeps.table(rows, name))
    return 0


def _bound(args: argparse.Namespace) -> Bound:
    from derivations.numeric import Bound

    text, integers = args.formula.strip(), names(args.integer)
    if not re.fullmatch(r"([\w.-]+|.*\.py):.*", text, re.IGNORECASE):
        return Bound(text, args.given, integers)
    stated = _stated(*text.rsplit(":", 1))
    return Bound(stated.term, [*stated.given, *args.given], integers, name=text, warning=stated.warning)


def _stated(source: str, id: str) -> Bound:
    """The bound of a result in a collection or a lemma file."""
    from derivations.audit.lemmas import result_named, results_of_program
    from derivations.audit.targets import collection
    from derivations.lemmas import results_of

    made = results_of_program(Path(source)) if source.lower().endswith(".py") else results_of(collection(source))
    bound: Bound | None = getattr(result_named(id, made, source), "bound", None)
    if bound is None:
        others = ", ".join(result.id for result in made if getattr(result, "bound", None))
        raise InputError(f"{source}:{id} has no numeric bound (those with one: {others or 'none'})")
    return bound


def _inverted(bound: Bound, args: argparse.Namespace) -> Bound:
    unknown = args.least or args.largest
    if (unknown is None) != (args.at_most is None and args.at_least is None):
        raise InputError("--least or --largest goes together with --at-most or --at-least")
    if unknown is None:
        return bound
    return bound.inverse(unknown, at_most=args.at_most, at_least=args.at_least, largest=not args.least)


def _assignment(argument: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in argument.partition("="))
    if not (name and value):
        raise InputError(f"expected NAME=VALUE, with no space around '=', but found {argument.strip()!r}")
    return name, value


def _values(bound: Bound, arguments: list[str]) -> dict[str, Any]:
    from derivations.reports.sweeps import items

    values: dict[str, Any] = {}
    for spelling, value in map(_assignment, arguments):
        name = bound.signature.name(spelling)
        if name in values:
            raise InputError(f"{name} is given twice")
        values[name] = value if name in bound.signature.variables else items(value)
    return values


def _require_all(bound: Bound, known: Any) -> None:
    if missing := [name for name in bound.inputs if name not in known]:
        parts = [f"missing input{'s' * (len(missing) > 1)}: {' '.join(f'{name}=…' for name in missing)}"]
        parts += [f"{bound.name} is {bound.term}"] * bool(bound.name)
        parts += [f"the hypotheses are {', '.join(map(str, bound.given))}"] * bool(bound.given)
        raise InputError("; ".join(parts))
