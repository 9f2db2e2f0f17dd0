"""Sample points, which tell the search that a goal is false before it spends work on it. They prove nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from derivations.kernel.claims import Goal
from derivations.kernel.context import Context, context_of
from derivations.kernel.intervals import NEGATIVE, POSITIVE
from derivations.kernel.polynomials import term_of
from derivations.kernel.terms import CALCULUS, Term, exp, is_comparison, is_number, make, rebuilt, subterms, var
from derivations.search.points import Sample, Style, samples

COUNT = 16
_FAR = (
    Style(decades=4, count_decades=2.2, simple=0, boundary=0.1),
    Style(decades=2, count_decades=1.8, simple=0.1, boundary=0.6),
)


class Samples:
    """If `is_blind`, each sum is an unknown number of its sign, as it is to a search that may not look inside it."""

    def __init__(self, spend: Callable[[float], None], is_blind: bool = False) -> None:
        self.spend, self.is_blind = spend, is_blind
        self._points: dict[tuple[Term, ...], Sequence[Sample]] = {}
        self._far: dict[tuple[Term, ...], Sequence[Sample]] = {}
        self._truths: dict[Goal, list[bool | None]] = {}
        self._seen: dict[Goal, Goal] = {}
        self._unknowns: dict[Term, Term] = {}

    def refute(self, goal: Goal) -> bool:
        return False in self._truths_of(self._as_seen(goal))

    def refute_far_out(self, goal: Goal) -> bool:
        """A second look, at large and small values, before a goal is given much work."""
        goal = self._as_seen(goal)
        if any(h.op == "forall" or h.has_binder for h in goal.given):
            return False
        if goal.given not in self._far:
            self.spend(2 + sum(h.size for h in goal.given) / 10)
            self._far[goal.given] = samples(goal.given, (), COUNT, seed=1, styles=_FAR)
        self.spend(0.1 + goal.shows.size / (5 if goal.shows.has_binder else 80))
        return any(point.holds(goal.shows) is False for point in self._far[goal.given])

    def allow(self, goal: Goal, strictly: bool = False) -> bool:
        """The comparison fails at no sample, and has a value at most. If `strictly`, it is never a tie."""
        goal = self._as_seen(goal)
        truths = self._truths_of(goal)
        if False in truths or (strictly and None in truths):
            return False
        unknown = [p for p, truth in zip(self._points_of(goal.given), truths, strict=True) if truth is None]
        return sum(p.value(goal.shows.args[0]) is None for p in unknown) * 2 <= len(truths)

    def are_tight(self, goal: Goal) -> bool:
        """The two sides are equal at some sample."""
        return self.refute(goal.showing(make("!=", *goal.shows.args)))

    def _truths_of(self, goal: Goal) -> list[bool | None]:
        if goal not in self._truths:
            self.spend(0.1 + goal.shows.size / (20 if goal.shows.has_binder else 80))
            found = []
            for point in self._points_of(goal.given):
                found.append(point.holds(goal.shows))
                if found[-1] is False:
                    break
            self._truths[goal] = found
        return self._truths[goal]

    def _points_of(self, given: tuple[Term, ...]) -> Sequence[Sample]:
        if given not in self._points:
            self._points[given] = self._inherited(given) or self._drawn(given)
        return self._points[given]

    def _inherited(self, given: tuple[Term, ...]) -> Sequence[Sample]:
        """The points of fewer hypotheses serve if they all meet the rest, as they do when the rest was proved."""
        for earlier, points in reversed(list(self._points.items())[-6:]):
            new = [h for h in given if h not in earlier]
            variables = frozenset().union(*(h.free for h in earlier))
            if len(earlier) + len(new) == len(given) and all(h.free <= variables and h.op != "forall" for h in new):
                self.spend(0.5)
                if all(point.holds(h) is not False for point in points for h in new):
                    return points
        return ()

    def _drawn(self, given: tuple[Term, ...]) -> Sequence[Sample]:
        self.spend(2 + sum(h.size * (3 if h.has_binder else 1) for h in given) / 10)
        return samples([h for h in given if not _is_about_existence(h)], (), COUNT)  # no estimate shows that

    def _as_seen(self, goal: Goal) -> Goal:
        if self.is_blind and goal not in self._seen:
            context = context_of(goal.given)
            given = (self._blurred(context, h) for h in goal.given if h.op != "forall")
            self._seen[goal] = Goal(tuple(h for h in given if not h.has_binder), self._blurred(context, goal.shows))
        return self._seen.get(goal, goal)

    def _blurred(self, context: Context, term: Term) -> Term:
        if not term.has_binder:
            return term
        if is_comparison(term):
            return make(term.op, *(self._without_sums(context, term_of(context.poly(side))) for side in term.args))
        return rebuilt(term, (a if is_number(a) else self._blurred(context, a) for a in term.args))

    def _without_sums(self, context: Context, term: Term) -> Term:
        if term.op not in ("sum", "product"):
            return rebuilt(term, (self._without_sums(context, a) for a in term.args)) if term.has_binder else term
        unknown = self._unknowns.setdefault(term, var(f"?{len(self._unknowns)}"))
        signs = context.range(term).signs
        return exp(unknown) if signs == POSITIVE else unknown if signs & NEGATIVE else make("abs", unknown)


def _is_about_existence(hypothesis: Term) -> bool:
    parts = subterms(hypothesis) if hypothesis.has_binder else ()
    return hypothesis.op == "converges" or any(t.op == "converges" and t.argument.op in CALCULUS for t in parts)
