"""Certificates of proof, and their replay."""

from __future__ import annotations

from typing import Any, NamedTuple

from derivations.kernel.claims import Goal, RejectedError
from derivations.kernel.precision import precision
from derivations.kernel.rules import RULES


class Proof(NamedTuple):
    """A rule, its arguments (terms, strings, integers and tuples of them), and a proof of each goal that it leaves."""

    rule: str
    args: tuple[Any, ...] = ()
    parts: tuple[Proof, ...] = ()


@precision()
def replay(goal: Goal, proof: Proof) -> None:
    """Return if the certificate proves the goal; raise `RejectedError` if not."""
    pending = [(goal, proof)]
    while pending:
        goal, proof = pending.pop()
        try:
            pending += zip(RULES[proof.rule](goal, *proof.args), proof.parts, strict=True)
        except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
            raise RejectedError(f"malformed certificate: {error}") from error
