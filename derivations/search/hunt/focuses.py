"""Extra hypotheses that confine the hunt to thin sets, which random points miss."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from derivations.kernel.calculus import derivative
from derivations.kernel.claims import Claim, RejectedError
from derivations.kernel.context import context_of
from derivations.kernel.definedness import defined
from derivations.kernel.terms import (
    INTEGER,
    REAL,
    Term,
    conjuncts,
    eq,
    is_comparison,
    negation,
    num,
    ordered,
    subterms,
    var,
)
from derivations.search.points.plans import Planner
from derivations.search.tactics.anchors import roots

_WHOLE = var("·whole", INTEGER)
_HAIR = num(1, 10**9)


def focuses(claim: Claim) -> Iterator[tuple[Term, ...]]:
    """Where a part is undefined, where the sides touch, meet or cross, where a floor jumps and at a kink."""
    planner = Planner(claim.given)
    for condition in conjuncts(defined(claim.shows)):
        if condition.op not in ("converges", "integer") and not planner.is_plain(condition):
            yield (negation(condition),)
    yield from _turns(claim)
    for link in conjuncts(claim.shows):
        if is_comparison(link) and link.op != "==":
            yield (negation(link),)
    for term in subterms(*claim.given, claim.shows, under_binders=False):
        if term.op in ("floor", "ceiling"):
            yield (eq(term.argument, _WHOLE),)
            yield (eq(term.argument, _WHOLE + (_HAIR if term.op == "ceiling" else -_HAIR)),)
        elif term.op == "abs":
            yield (eq(term.argument, 0),)
        elif term.op in ("min", "max") and len(term.args) > 1:
            yield (eq(*term.args[:2]),)
    for hypothesis in conjuncts(*claim.given):
        # A bound on an integer is met with equality only if some real variable makes it so.
        if (
            hypothesis.op in ("<=", ">=")
            and len(hypothesis.free) > 1
            and any(v.sort == INTEGER for v in hypothesis.free)
        ):
            yield (eq(*hypothesis.args),)


def _turns(claim: Claim) -> Iterator[tuple[Term, ...]]:
    """A strict inequality may fail only where its sides touch, and there the gap between them is flat."""
    for link in (link for link in conjuncts(claim.shows) if link.op in ("<", ">") and not link.has_binder):
        context = context_of(claim.goal().given)
        for x in ordered(v for v in link.free if v.sort == REAL)[:4]:
            with suppress(RejectedError, ArithmeticError):
                yield from (
                    (eq(x, root),) for root in roots(context, context.poly(derivative(link.left - link.right, x)), x)
                )
