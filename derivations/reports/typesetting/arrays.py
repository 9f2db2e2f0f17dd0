"""Vectors and matrices as LaTeX. Their sums and products are set as those of numbers are, in `formulas.py`."""

from __future__ import annotations

from collections.abc import Callable

from derivations.kernel.arrays.forms import is_column, is_square, rows
from derivations.kernel.sorts import SINGLE
from derivations.kernel.terms import ZERO, Term
from derivations.printing import is_probe
from derivations.reports.typesetting.boxes import Binds, Box, attached, fenced, inside, joined, listed
from derivations.reports.typesetting.names import spelling

_APPLIED = {"trace": r"\operatorname{tr}", "det": r"\det"}
_APPLIED |= {"largest_eigenvalue": r"\lambda_{\max}", "smallest_eigenvalue": r"\lambda_{\min}"}
_ORDERS = {"loewner": (r"\preceq", r"\succeq"), "strict_loewner": (r"\prec", r"\succ"), "entries_le": (r"\le", r"\ge")}
_NORMS = {"max_norm": r"\infty", "operator_norm": r"\mathrm{op}", "dual_norm": "*"}
_NORMS |= dict.fromkeys(("any_norm", "induced_norm"), r"\bullet")


def array_box(term: Term, box: Callable[[Term], Box], script: Callable[[Term], str]) -> Box:
    """`box` sets a part of it on the line, and `script` as a subscript or a superscript."""
    op, args = term.op, term.args
    match op:
        case "identity" | "zeros" | "ones":
            return Box({"identity": "I", "zeros": "0", "ones": r"\mathbf{1}"}[op])
        case "basis":
            return Box(rf"\mathbf{{e}}_{{{script(args[1])}}}")
        case "dimension":
            return Box(
                found.tex
                if (found := spelling(rows(args[0])))
                else rows(args[0])
                if rows(args[0]).isdigit()
                else r"\dim"
            )
        case "entrywise":
            return box(term.body)
        case "inner" if is_probe(args[1]):
            return box(args[0])
        case "inner":
            return fenced(listed([*map(box, args)]), r"\langle", r"\rangle")
        case "trace" if rows(args[0]) == SINGLE:
            return box(args[0])
        case "transpose" | "inverse" | "matrix_power":
            above = script(args[1]) if args[1:] else r"\top" if op == "transpose" else "-1"
            base = box(args[0])
            is_raised = not base.tex.endswith(")") and ("^" in base.tex or "'" in base.tex)
            return attached("", fenced(base) if is_raised else inside(base, Binds.ATOM), f"^{{{above}}}")._replace(
                binds=Binds.FACTOR
            )
        case _ if op in _APPLIED:
            return attached(_APPLIED[op], fenced(box(args[0])))._replace(binds=Binds.FACTOR)
        case _ if op in _ORDERS:
            is_sign = args[0].op == "zeros"
            left, right = (inside(box(side), Binds.SUM) for side in (args[::-1] if is_sign else args))
            return joined([left, attached(_ORDERS[op][is_sign] + " ", right)], Binds.RELATION)
    is_flat = is_column(args[0]) or (rows(args[0]) == SINGLE and not is_square(args[0]))
    marks = [_NORMS[op]] if op in _NORMS else [] if is_flat or op != "norm" else ["F"]
    marks += [script(index) for index in args[1:] if index is not ZERO or op not in _NORMS]
    return attached("", fenced(box(args[0]), r"\lVert", r"\rVert"), f"_{{{','.join(marks)}}}" * bool(marks))
