"""Which hypotheses on probabilities and expectations are worth reading for a conclusion."""

from functools import lru_cache

from derivations.kernel.claims import Goal
from derivations.kernel.terms import OUTCOME, Term, is_comparison


def bearing_on(goal: Goal) -> list[Term]:
    """Hypotheses on averages are slow to read, and of little use to a conclusion of another kind."""
    kinds, goal = says_of_averages(goal.shows), Goal(tuple(h for h in goal.given if h.op != "finite"), goal.shows)
    if not kinds:
        return [h for h in goal.given if not says_of_averages(h) or _names_an_average(h)]
    if kinds <= {"known", "independent", "converges"}:
        return [h for h in goal.given if not says_of_averages(h) or says_of_averages(h) & kinds or _names_an_average(h)]
    return list(goal.given)


@lru_cache(maxsize=4096)
def says_of_averages(term: Term) -> frozenset[str]:
    """What the formula says of averages: that they exist, that something is known, or how large they are."""
    if term.op in ("known", "independent") or (term.op == "converges" and term.argument.op == "expect"):
        return frozenset([term.op])
    if term.op in ("probability", "expect", "conditional"):
        return frozenset(["size"])
    return frozenset().union(*map(says_of_averages, term.args))


def _names_an_average(hypothesis: Term) -> bool:
    """As `v >= E[X**2]` does, which gives v a sign; or it bounds a random quantity by one, as `X - E[X] <= b` does."""
    while hypothesis.op in ("forall", "implies"):
        if hypothesis.args[0].sort == OUTCOME:
            return True
        hypothesis = hypothesis.args[1]
    if not is_comparison(hypothesis):
        return False
    return any(side.op in ("var", "entry") for side in hypothesis.args) or any(
        v.sort == OUTCOME for v in hypothesis.free
    )
