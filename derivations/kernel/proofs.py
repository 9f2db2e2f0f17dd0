"""Certificates of proof, and their replay."""

from __future__ import annotations

from typing import Any, NamedTuple

from derivations.kernel.claims import Checked, Goal, RejectedError
from derivations.kernel.context import own_context
from derivations.kernel.precision import precision
from derivations.kernel.rules import rules


class Proof(NamedTuple):
    """A rule, its arguments (terms, strings, integers and tuples of them), and a proof of each goal that it leaves."""

    rule: str
    args: tuple[Any, ...] = ()
    parts: tuple[Proof, ...] = ()


class Theorem(Checked):
    """A goal whose proof was replayed."""

    __slots__ = ("goal", "proof")
    goal: Goal
    proof: Proof

    def __reduce__(self) -> tuple[Any, ...]:
        return replay, (self.goal, self.proof)


_RULES = rules(own_context)


@precision()
def replay(goal: Goal, proof: Proof) -> Theorem:
    """Raises `RejectedError` unless the certificate proves the goal."""
    goal = Goal(tuple(goal.given), goal.shows)
    pending = [(goal, proof)]
    while pending:
        part, step = pending.pop()
        try:
            pending += zip(_RULES[step.rule](part, *step.args), step.parts, strict=True)
        except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
            raise RejectedError(f"malformed certificate: {error}") from error
    return Theorem._made(goal=goal, proof=proof)
