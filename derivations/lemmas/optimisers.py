"""SymPy's guesses at optimisers and roots. The kernel checks whatever is made of them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import sympy

from derivations.errors import InputError
from derivations.kernel.terms import BINDERS, Term, is_number, mentions, rebuilt, substitute, var
from derivations.readers.sympy_reader import SympyReader
from derivations.readers.sympy_writer import to_sympy


class _Stand:
    """Plain symbols that stand in for all that does not depend on the unknown, so that SymPy sees only algebra."""

    def __init__(self, unknown: Term) -> None:
        self.unknown, self.names = unknown, {unknown: var("x0")}
        self.x = sympy.Symbol("x0")

    def expr(self, term: Term) -> Any:
        return to_sympy(self._hidden(term))

    def _hidden(self, term: Term) -> Term:
        is_atom = term.op in ("var", "entry", "call", "min", "max", "abs", "if", "floor", "ceiling", *BINDERS)
        if is_number(term) and is_atom and (term is self.unknown or not mentions(term, self.unknown)):
            return self.names.setdefault(term, var(f"x{len(self.names)}"))
        return rebuilt(term, map(self._hidden, term.args))

    def term(self, expr: Any) -> Term:
        return substitute(SympyReader().term(expr), {name: term for term, name in self.names.items()})

    def solutions(self, equation: Any) -> Iterator[Term]:
        with suppress(NotImplementedError, TypeError, ValueError):
            for solution in sympy.solve(equation, self.x, check=False, simplify=False):
                if solution != 0:
                    with suppress(InputError):
                        yield self.term(sympy.factor(solution))


def exponents(bound: Term, theta: Term, level: Term) -> list[Term]:
    """Values of theta that make `bound * exp(-theta * level)` small.

    First where half of the exponent is spent, which is the optimum for a Gaussian bound, and gives Bernstein's form
    for a sub-gamma one; then the stationary points.
    """
    stand = _Stand(theta)
    cumulant = sympy.expand_log(sympy.log(stand.expr(bound)), force=True)
    gain = stand.x * stand.expr(level)
    stationary = stand.solutions(sympy.diff(cumulant - gain, stand.x))
    varying = cumulant.as_independent(stand.x, as_Add=True)[1]
    halfway = stand.solutions(sympy.cancel(varying - gain / 2)) if varying.is_rational_function(stand.x) else ()
    return list(dict.fromkeys([*halfway, *stationary]))


def roots(difference: Term, unknown: Term) -> list[Term]:
    stand = _Stand(unknown)
    return list(stand.solutions(stand.expr(difference)))
