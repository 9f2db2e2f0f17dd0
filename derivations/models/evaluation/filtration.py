"""Whether a term is known at a level of the filtration, or independent of it."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from derivations.kernel.enclosures import OutOfReachError
from derivations.kernel.terms import Term
from derivations.models.chains.outcomes import Outcome, outcomes
from derivations.models.chains.processes import Options
from derivations.models.evaluation.base import BaseEvaluator
from derivations.models.exact.numbers import ZERO, Number, is_exact, same


def relates_to_level(evaluator: BaseEvaluator, formula: Term) -> bool:
    """A term is known if its conditional law is always a point mass, and independent if that law is always the same."""
    if evaluator.jumps:
        raise OutOfReachError("a structured model has no filtration")
    level = int(evaluator.integer(formula.level, formula))
    laws = [_conditional_law(evaluator, formula, past, level) for past in outcomes()]
    if formula.op == "known":
        return all(len(law) == 1 or len(_merged(law)) == 1 for law in laws)
    if len(laws) == 1:
        return True
    first, *others = map(_merged, laws)
    return all(law.keys() == first.keys() and same([*first.values()], [law[x] for x in first]) for law in others)


def _conditional_law(evaluator: BaseEvaluator, formula: Term, past: Outcome, level: int) -> Options:
    law = []
    for outcome in outcomes(past, level):
        with evaluator.at({formula.variable: outcome}):
            law.append((evaluator.value(formula.body), outcome.weight))
    return law


def _merged(law: Options) -> dict[Any, Number]:
    masses: dict[Any, Number] = defaultdict(lambda: ZERO)
    for value, mass in law:
        if not (isinstance(value, int) or is_exact(value if isinstance(value, tuple) else [value])):
            raise OutOfReachError("the values of a random quantity cannot be told apart")
        masses[value] += mass
    return masses
