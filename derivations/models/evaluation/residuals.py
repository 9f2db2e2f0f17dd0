"""A hypothesis on infinitely many numbers, with the model's part computed and the rest left for the kernel to prove.

On a fair coin, "E exp(θX) ≤ exp(θ²/2) for all θ" leaves "exp(θ)/2 + exp(−θ)/2 ≤ exp(θ²/2) for all θ".
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeAlias

from flint import fmpq

from derivations.kernel.claims import Claim, RejectedError
from derivations.kernel.definedness import defined
from derivations.kernel.enclosures import OPERATIONS, OutOfReachError, UndefinedError, UnknownError
from derivations.kernel.proofs import Proof, replay
from derivations.kernel.terms import (
    FALSE,
    FORMULA,
    INFINITY,
    OUTCOME,
    REAL,
    TRUE,
    Term,
    add,
    all_of,
    any_of,
    body_at,
    is_comparison,
    is_number,
    make,
    mul,
    num,
    rebuilt,
    subterms,
    var,
)
from derivations.models.chains.functions import Curve, Geometric, Observed
from derivations.models.chains.outcomes import outcomes
from derivations.models.evaluation.domains import domain
from derivations.models.model import Table
from derivations.models.vocabulary.learning import curve_at
from derivations.models.vocabulary.words import word_of

if TYPE_CHECKING:
    from derivations.models.evaluation.evaluator import ModelEvaluator

Prover: TypeAlias = Callable[[Claim], object]  # untrusted: its answer counts only if it is a proof that replays
LARGEST_RESIDUAL = 2_000
_JOINS: dict[str, Callable[[Iterable[Term]], Term]] = {
    "forall": lambda parts: _every(list(parts)),
    "exists": lambda parts: any_of(*parts),
    "product": mul,
    **dict.fromkeys(("expect", "probability", "sum"), add),
}


def is_proved(evaluator: ModelEvaluator, formula: Term, prover: Prover) -> bool:
    """Whether the hypothesis is defined and holds on the model, by a proof."""
    if not any(t.op == "oo" or (t.op in ("forall", "exists") and is_number(t.variable)) for t in subterms(formula)):
        return False
    try:
        claim = Claim((), _residual(evaluator, formula, frozenset()))
    except ArithmeticError:
        return False
    proof = prover(claim) if claim.shows.size <= LARGEST_RESIDUAL and not _is_false(evaluator, claim.shows) else None
    if not isinstance(proof, Proof):
        return False
    try:
        replay(claim.goal(), proof)
    except RejectedError:
        return False
    return True


def _is_false(evaluator: ModelEvaluator, residual: Term) -> bool:
    """A prover spends longest on what is false, so a few points are tried first."""
    with suppress(ArithmeticError), evaluator.aside():
        return not evaluator.holds(residual)
    return False


def _residual(evaluator: ModelEvaluator, term: Term, kept: frozenset[Term]) -> Term:
    """The term with no symbol but the variables that are kept, and those of quantifiers and series without end."""
    op, args = term.op, term.args
    if term in kept:
        return term
    if term.free.isdisjoint(kept):
        with suppress(UnknownError):
            if term.sort == FORMULA:
                return TRUE if evaluator.holds(term) else FALSE
            if isinstance(value := evaluator.value(term), fmpq):
                return num(value)
    if op in OPERATIONS or op in ("and", "or", "not", "implies", "if", "finite", "integer") or is_comparison(term):
        return rebuilt(term, (_residual(evaluator, a, kept) for a in args))
    if op in ("forall", "exists", "expect", "probability", "sum", "product") and not evaluator.jumps:
        return _binder(evaluator, term, kept)
    if word_of(term) is curve_at and args[0].free.isdisjoint(kept) and args[0] not in kept:
        return _broken_line(evaluator.value(args[0]), _residual(evaluator, args[1], kept))
    if op in ("call", "entry") and term.data in evaluator.given and term.sort in (REAL, FORMULA):
        return _given(evaluator, term, kept)
    raise OutOfReachError(term)


def _binder(evaluator: ModelEvaluator, binder: Term, kept: frozenset[Term]) -> Term:
    op, (variable, body, *limits) = binder.op, binder.args
    join = _JOINS[op]

    def at(value: Any) -> Term:
        with evaluator.at({variable: value}):
            return _residual(evaluator, make("if", body, 1, 0) if op == "probability" else body, kept)

    if variable.sort == OUTCOME:
        cells = [(at(outcome), outcome.weight) for outcome in outcomes()]
        return join(part if op in ("forall", "exists") else _exact(mass) * part for part, mass in cells)
    with suppress(UnknownError):  # where the range depends on a variable that is kept, or has no end
        if limits and INFINITY not in limits:
            return join(at(fmpq(k)) for k in evaluator.indices(binder))
        if not limits and (values := domain(evaluator, binder)).is_complete:
            return join(map(at, values.values))
    if not is_number(variable):
        raise OutOfReachError(binder)
    # A new name keeps it apart from every variable that has a value.
    new = var(f"{variable.data.name} {len(kept)}", variable.sort)
    ends = (limit if limit is INFINITY else _residual(evaluator, limit, kept) for limit in limits)
    inside = _residual(evaluator, body_at(binder, new), kept | {new})
    if op == "sum" and INFINITY in limits and inside.op == "num" and inside.data != 0:
        raise UndefinedError(binder)
    return make(op, new, inside, *ends)


def _every(parts: list[Term]) -> Term:
    """Each part must be defined, which `and` does not ask of those after a false one, but `or` does."""
    if len(parts) < 2 or all(defined(part) is TRUE for part in parts):
        return all_of(*parts)
    return make("not", any_of(*(make("not", part) for part in parts)))


def _given(evaluator: ModelEvaluator, term: Term, kept: frozenset[Term]) -> Term:
    """A symbol of the model, at arguments of which some are kept."""
    value, args = evaluator.given[term.data], [a for a in term.args if a.sort != OUTCOME]
    while (
        isinstance(value, Table) and args and not is_number(args[0]) and isinstance(x := evaluator.value(args[0]), int)
    ):
        value, args = value.at(x), args[1:]
    # The arguments are dropped below, and with them any doubt that they are defined.
    if not all(defined(a) is TRUE for a in term.args) or (term.op == "entry" and defined(term) is not TRUE):
        raise OutOfReachError(term)
    if isinstance(value, Observed) and isinstance(value.values, tuple) and len({*map(_exact, value.values)}) == 1:
        value = value.values[0]
    if isinstance(value, fmpq):
        return num(value) if term.sort == REAL else FALSE if value == 0 else TRUE
    if isinstance(value, Curve | Geometric) and term.sort == REAL and args and is_number(args[0]):
        position = _residual(evaluator, args[0], kept)
        return _broken_line(value, position) if isinstance(value, Curve) else _exact(value.ratio) ** position
    raise OutOfReachError(term)


def _broken_line(curve: Curve, x: Term) -> Term:
    ramps = (
        _exact(slope) * make("max", 0, make("min", x, _exact(b[0])) - _exact(a[0]))
        for slope, (a, b) in zip(curve.slopes, pairwise(curve.points), strict=True)
    )
    return add([_exact(curve.points[0][1]), *ramps])


def _exact(value: Any) -> Term:
    if not isinstance(value, fmpq):
        raise OutOfReachError("a statement about all real numbers needs a rational model")
    return num(value)
