"""The joint law of a claim's random quantities on a model, if it is small enough to be read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

from flint import fmpq

from derivations.kernel.claims import Claim
from derivations.kernel.enclosures import OutOfReachError, UndefinedError, UnknownError
from derivations.kernel.terms import (
    BINDERS,
    FORMULA,
    INTEGER,
    OUTCOME,
    Term,
    in_range,
    is_number,
    make,
    num,
    substitute,
    var,
    variables,
)
from derivations.models.chains.outcomes import outcomes
from derivations.models.evaluation.domains import domain
from derivations.models.evaluation.evaluator import ModelEvaluator
from derivations.models.evaluation.findings import solved
from derivations.models.exact.numbers import TooLargeError
from derivations.models.model import Model

MOST_QUANTITIES, MOST_ROWS, _MOST_DRAWS, _WORK = 6, 8, 256, 100_000
_AT = var("ω", OUTCOME)


def tabulated(claim: Claim, model: Model) -> tuple[tuple[Term, ...], tuple[tuple[str, ...], ...]]:
    """The quantities, and for each outcome its probability and their values. Or neither."""
    claim = solved(claim, model.values)
    try:
        evaluator = ModelEvaluator(model, [*claim.given, claim.shows], _WORK)
        found = (x for formula in (claim.shows, *claim.given) for x in _quantities(evaluator, formula))
        quantities = tuple(sorted(set(islice(found, _MOST_DRAWS)), key=lambda x: (x.op != "call", repr(x))))
        if evaluator.jumps or not 0 < len(quantities) <= MOST_QUANTITIES:
            return (), ()
        law = _law(evaluator, quantities)
    except (UnknownError, UndefinedError, TooLargeError):
        return (), ()
    rows = tuple((str(mass), *(str(value).lower() for value in values)) for values, mass in sorted(law.items()))
    return (quantities, rows) if len(rows) <= MOST_ROWS else ((), ())


def _quantities(evaluator: ModelEvaluator, term: Term) -> Iterator[Term]:
    """Each random symbol at each index that is used, and the conditional means."""
    drawn = [v for v in term.free if v.sort == OUTCOME]
    if term.op == "call" and any(a.sort == OUTCOME for a in term.args):
        if not (is_number(term) or term.sort == FORMULA):
            raise OutOfReachError("a random element has no column")
        yield Term("call", tuple(_AT if a.sort == OUTCOME else _numeral(evaluator, a) for a in term.args), term.data)
    elif term.op in BINDERS and term.variable.sort == INTEGER:
        v = term.variable
        where = in_range(v, *term.args[2:]) if term.args[3:] else term.condition if term.args[2:] else None
        values = domain(evaluator, term if where is None else make("exists", v, where)).values
        for value in islice(values, _MOST_DRAWS):
            own = substitute(term.body, {v: num(value)})
            guard = substitute(where, {v: num(value)}) if where else own.premise if own.op == "implies" else None
            if guard is None or any(u.sort == OUTCOME for u in guard.free) or evaluator.holds(guard):
                yield from _quantities(evaluator, own)
    else:
        if term.op == "conditional" and len(drawn) == 1:
            yield substitute(term, {drawn[0]: _AT})
        yield from (x for a in term.args for x in _quantities(evaluator, a))


def _numeral(evaluator: ModelEvaluator, index: Term) -> Term:
    if not is_number(index) or any(v.data not in evaluator.given for v in variables(index)):
        raise OutOfReachError("a random function has no column")
    return num(_rational(evaluator.value(index)))


def _rational(value: Any) -> fmpq:
    if not isinstance(value, int | fmpq):
        raise OutOfReachError("a value is not rational")
    return fmpq(value)


def _law(evaluator: ModelEvaluator, quantities: tuple[Term, ...]) -> dict[tuple[Any, ...], fmpq]:
    law: dict[tuple[Any, ...], fmpq] = defaultdict(fmpq)
    for count, outcome in enumerate(outcomes()):
        if count >= _MOST_DRAWS:
            raise OutOfReachError("there are too many outcomes")
        with evaluator.at({_AT: outcome}):
            row = tuple(evaluator.holds(x) if x.sort == FORMULA else _rational(evaluator.value(x)) for x in quantities)
        law[row] += _rational(outcome.weight)
    return law
