"""Check a claim on a model: every hypothesis, and then the conclusion."""

from __future__ import annotations

from collections.abc import Container, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import permutations
from typing import Literal

from flint import arb, fmpq

from derivations.kernel.claims import Claim, meaning
from derivations.kernel.enclosures import OutOfReachError, UndefinedError, UnknownError
from derivations.kernel.precision import precision
from derivations.kernel.terms import (
    INTEGER,
    OUTCOME,
    REAL,
    Term,
    all_of,
    conjuncts,
    forall,
    implies,
    is_comparison,
    make,
    mentions,
    num,
    ordered,
    substitute,
    subterms,
    variables,
)
from derivations.models.chains.outcomes import outcomes
from derivations.models.evaluation.base import MOST_WORK
from derivations.models.evaluation.domains import domain
from derivations.models.evaluation.evaluator import ModelEvaluator
from derivations.models.evaluation.residuals import Prover, is_proved
from derivations.models.exact.numbers import LEAST_BITS, Number, TooLargeError, ends
from derivations.models.model import Model, Table

PRECISIONS = (LEAST_BITS, 1024)

Status = Literal["refuted", "holds", "outside", "unknown"]


@dataclass(frozen=True)
class Finding:
    """`refuted` and `holds` say that the model meets every hypothesis; `outside`, that it fails one."""

    status: Status
    reason: str
    model: Model
    meets_hypotheses: bool = False
    values: Mapping[str, Term | Mapping[int, Term]] = field(default_factory=dict)  # its rational numbers, by name
    fails: Term | None = None  # the part of the conclusion that is false
    sides: tuple[str, str] | None = None  # of that part, if it is a comparison
    undefined: Term | None = None
    work: int = 0


def examine(claim: Claim, model: Model, work: int = MOST_WORK, prover: Prover | None = None) -> Finding:
    """What the model says of the claim. `InputError` if a value of the model is malformed.

    A hypothesis on all real numbers, or on a series, can be met only with a `prover`, such as
    `derivations.search.prover.prove`.
    """
    claim, spent = solved(claim, model.values), 0
    for bits in PRECISIONS:
        with precision(bits):
            evaluator = ModelEvaluator(model, [*claim.given, claim.shows], work)
            finding, may_settle = _examine(claim, model, evaluator, prover)
        spent += work - max(evaluator.work_left, 0)
        if not may_settle:
            break
    return replace(finding, work=spent)


def solved(claim: Claim, named: Container[str]) -> Claim:
    """Write out each variable that is not named and that a hypothesis defines, as ε == √(log(2/δ)/n) does."""
    for hypothesis in conjuncts(*claim.given):
        for side, other in permutations(hypothesis.args) if hypothesis.op == "==" else ():
            is_unknown = side.op == "var" and not side.data.opaque and side.data.name not in named
            is_fixed = all(v.sort != OUTCOME and v is not side for v in variables(other))
            if is_unknown and is_fixed and side.sort not in (INTEGER, OUTCOME):
                *given, shows = (substitute(formula, {side: other}) for formula in (*claim.given, claim.shows))
                return solved(Claim(tuple(given), shows), named)
    return claim


def _examine(claim: Claim, model: Model, evaluator: ModelEvaluator, prover: Prover | None) -> tuple[Finding, bool]:
    """The finding, and whether more precision may change it."""
    is_met, (given, somewhere, shows) = False, _closed(claim)
    try:
        for hypothesis in (*given, somewhere):
            if not _is_met(evaluator, hypothesis, prover):
                return Finding("outside", f"the hypothesis {hypothesis!r} fails", model), False
            evaluator.obstacle = None
        is_met = evaluator.presuming_defined = True
        return _conclude(shows, model, evaluator), False
    except TooLargeError as error:
        return Finding("unknown", error.message, model, is_met), False
    except UnknownError as error:
        cause = evaluator.obstacle if isinstance(evaluator.obstacle, OutOfReachError) else error
        may_settle = not isinstance(cause, OutOfReachError) and not evaluator.jumps
        return Finding("unknown", _reason(cause), model, is_met), may_settle


def _closed(claim: Claim) -> tuple[list[Term], Term, Term]:
    """A claim with a free outcome holds at each outcome that meets the hypotheses on it.

    Returns the other hypotheses, that there is such an outcome, and the conclusion at all of them.
    """
    hypotheses = conjuncts(*claim.given)
    free = ordered({v for formula in (*hypotheses, claim.shows) for v in formula.free if v.sort == OUTCOME})
    somewhere = all_of(*(meaning(h) for h in hypotheses if not h.free.isdisjoint(free)))
    shows = implies(somewhere, claim.shows)
    for outcome in free:
        somewhere = make("exists", outcome, somewhere) if mentions(somewhere, outcome) else somewhere
        shows = forall(outcome, shows)
    return [h for h in hypotheses if h.free.isdisjoint(free)], somewhere, shows


def _is_met(evaluator: ModelEvaluator, hypothesis: Term, prover: Prover | None) -> bool:
    try:
        return not _is_false_if_defined(evaluator, hypothesis) and evaluator.holds(hypothesis)
    except UndefinedError:
        return False
    except UnknownError:
        if prover and is_proved(evaluator, hypothesis, prover):
            return True
        raise


def _is_false_if_defined(evaluator: ModelEvaluator, hypothesis: Term) -> bool:
    """Either way it is then not met, and one real number can show this."""
    if not any(t.op == "forall" and t.variable.sort == REAL for t in subterms(hypothesis)):
        return False
    with suppress(UnknownError), evaluator.aside():
        return not evaluator.holds(hypothesis)
    return False


def _conclude(shows: Term, model: Model, evaluator: ModelEvaluator) -> Finding:
    values = _numbers(evaluator)
    try:
        if evaluator.holds(shows):
            return Finding("holds", "the model meets the hypotheses and the conclusion", model, True, values)
    except UndefinedError as error:
        if evaluator.jumps or evaluator.obstacle:  # the place may lie in an empty cell, or behind an unsettled guard
            raise OutOfReachError(*error.args) from None
        part = error.args[0]
        return Finding("refuted", f"{part!r} is undefined on the model", model, True, values, undefined=part)
    fails, sides = _failure(evaluator, shows)
    return Finding(
        "refuted", "the model meets the hypotheses, and not the conclusion", model, True, values, fails, sides
    )


def _failure(evaluator: ModelEvaluator, shows: Term) -> tuple[Term, tuple[str, str] | None]:
    for part in conjuncts(shows):
        with suppress(ArithmeticError, TooLargeError):
            if part is shows or not evaluator.holds(part):
                return _comparison_within(evaluator, part) or (part, None)
    return shows, None


def _comparison_within(evaluator: ModelEvaluator, formula: Term) -> tuple[Term, tuple[str, str]] | None:
    """Of a false formula, a comparison that fails, with its sides at the first outcome or element where it does."""
    if is_comparison(formula):
        return formula, _sides(*((side, evaluator.value(side)) for side in formula.args))
    if formula.op in ("and", "implies"):
        parts = formula.args[formula.op == "implies" :]
        return next((_comparison_within(evaluator, part) for part in parts if not evaluator.holds(part)), None)
    if formula.op == "forall" and not evaluator.jumps:
        variable, body = formula.args
        for value in outcomes() if variable.sort == OUTCOME else domain(evaluator, formula).values:
            with evaluator.at({variable: value}):
                if not evaluator.holds(body):
                    return _comparison_within(evaluator, body)
    return None


def _sides(left: tuple[Term, Number], right: tuple[Term, Number]) -> tuple[str, str]:
    digits = next((d for d in (6, 12, 24) if _shown(*left, d) != _shown(*right, d)), 6)
    return _shown(*left, digits), _shown(*right, digits)


def _shown(term: Term, value: Number, digits: int) -> str:
    if isinstance(value, fmpq) and value.height_bits() <= 20:
        return str(value)
    least, most = ends(value)
    if term.op == "probability":  # whose enclosure is rounded outwards
        least, most = max(least, fmpq(0)), min(most, fmpq(1))
    low, high = (arb(end).str(digits, radius=False) for end in (least, most))
    return str(low) if low == high else f"between about {low} and {high}"


def _numbers(evaluator: ModelEvaluator) -> dict[str, Term | Mapping[int, Term]]:
    found: dict[str, Term | Mapping[int, Term]] = {}
    for symbol, value in evaluator.given.items():
        if isinstance(value, fmpq):
            found[symbol.name] = num(value)
        elif isinstance(value, Table) and all(isinstance(x, fmpq) for x in value.values()):
            found[symbol.name] = {index: num(x) for index, x in sorted(value.items())}
    return found


def _reason(error: UnknownError) -> str:
    cause = error.args[0] if error.args else None
    if isinstance(cause, Term):
        return f"the model can neither compute nor settle {cause!r}"
    return cause or "the enclosures are too wide to settle a comparison"
