"""Extra hypotheses that confine the hunt to thin sets, which random points miss."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from derivations.kernel.calculus import derivative
from derivations.kernel.claims import Claim, RejectedError
from derivations.kernel.context import Context, context_of
from derivations.kernel.definedness import defined
from derivations.kernel.terms import (
    INTEGER,
    REAL,
    Term,
    conjuncts,
    eq,
    is_comparison,
    mentions,
    negation,
    num,
    ordered,
    substitute,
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
                gap = link.left - link.right
                slope = context.poly(derivative(gap, x))
                for root in roots(context, slope, x):
                    yield (eq(x, root),)
                    yield from ((eq(x, root), *others) for others in _flat(context, substitute(gap, {x: root})))
                # A root that takes a square root to write is left to the search for points.
                factors = (base for base, e in context.factor(slope)[1] if e > 0 and mentions(base, x))
                yield from ((eq(base, 0),) for base in factors if not any(roots(context, context.poly(base), x)))


def _flat(context: Context, gap: Term) -> Iterator[tuple[Term, ...]]:
    """Where it is flat in one more variable, too."""
    for y in ordered(v for v in gap.free if v.sort == REAL)[:1]:
        yield from ((eq(y, root),) for root in roots(context, context.poly(derivative(gap, y)), y))
