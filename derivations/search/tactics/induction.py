"""Induction on an integer with a least value, where it is in a limit of a sum, an index, a factorial or an exponent."""

from __future__ import annotations

from flint import fmpq

from derivations.kernel.claims import Goal
from derivations.kernel.context import context_of
from derivations.kernel.definedness import plainly_integer
from derivations.kernel.facts import FACTS
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import (
    INTEGER,
    TRUE,
    Term,
    all_of,
    conjuncts,
    implies,
    is_comparison,
    make,
    num,
    ordered,
    subterms,
    variables,
)
from derivations.search.engine import INDUCTIONS, Line, Prover, Search
from derivations.search.tactics import hypotheses
from derivations.search.tactics.shapes import gap_of, root_of


def over_terms(search: Search, goal: Goal, depth: int) -> Proof | None:
    return _on_any(search, goal, depth, ("sum", "product", "entry"))


def over_powers(search: Search, goal: Goal, depth: int) -> Proof | None:
    return _on_any(search, goal, depth, ("factorial", "pow", "binomial"))


def _on_any(search: Search, goal: Goal, depth: int, ops: tuple[str, ...]) -> Proof | None:
    counted = (t.args[-1] for t in subterms(goal.shows) if t.op in ops and is_comparison(goal.shows))
    for n in ordered({n for term in counted for n in variables(term) if n.sort == INTEGER} & goal.shows.free):
        if any(h.op == "==" and h.has_binder and n in h.free and h.right.op == "num" for h in goal.given):
            continue  # weights that sum to 1 no longer do without the last
        with search.without(*INDUCTIONS), search.setting(is_termwise=depth < 3):
            if proof := on(search, goal, n, lambda part: search.deepen(part, depth)):
                return proof
    return None


def on(search: Search, goal: Goal, n: Term, prove: Prover) -> Proof | None:
    """Hypotheses on n become premises of what is shown by induction, but for instances, which can be had again."""
    low = _least(goal, n)
    if low is None:
        return None
    settled = context_of((*(h for h in goal.given if n not in h.free), n >= low))
    premises = [h for h in goal.given if n in h.free and h not in search.instances and settled.formula(h) is not TRUE]
    statement = make("forall", n, implies(all_of(*premises), goal.shows))

    def without_n(part: Goal) -> Proof | None:
        line = hypotheses.forgetting(Line(part), lambda h: n in h.free)
        return line.closed(prove(line.goal))

    parts = conjuncts(FACTS["induction"](statement, low, n).premise)
    by = dict.fromkeys((part for part in parts if n not in part.free), without_n)
    return search.finish(search.use(Line(goal), "induction", statement, low, n, by=by), 0)


def _least(goal: Goal, n: Term) -> Term | None:
    context = context_of(goal.given)
    for gap in filter(None, (gap_of(context, h) for h in goal.given if n in h.free)):
        root = root_of(context, gap.p, n) if ">" in gap.op else None
        if root and root.op != "num" and plainly_integer(root) and context.formula(n >= root) is TRUE:
            return root + 1 if gap.op == ">" else root
    low = context.range(n).low
    return num(low) if isinstance(low, fmpq) else None
