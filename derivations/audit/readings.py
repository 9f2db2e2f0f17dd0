"""What a worker does for one step of a document: prove it, with premises if need be, or else look for a slip."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from derivations.audit.cache import Cache
from derivations.audit.certificates import is_proved, settle, suggestion
from derivations.audit.results import Counterexample, Step, Verdict
from derivations.audit.tasks import Outcome
from derivations.kernel import terms
from derivations.kernel.claims import Claim
from derivations.kernel.counterexamples import is_opaque
from derivations.kernel.terms import INTEGER, Term
from derivations.printing import show
from derivations.search.points import samples
from derivations.search.provisos import QUICK, THOROUGH, customary, needed
from derivations.search.slips.bearing import bearing
from derivations.search.slips.edits import Edit
from derivations.search.slips.points import Points
from derivations.search.slips.repairs import is_plain_algebra, likely_repairs
from derivations.search.witnesses import Witness
from derivations.theory.readings import Premise, Reading, Readings

MOST_REPAIRS = 3  # that are tried for a proof
_AT_SIGHT = 0.004
_HOLDING = (Verdict.PROVED, Verdict.HOLDS_IF)


def examine(task: Readings, cache: Cache | None) -> Outcome:
    """An ambiguous step has a verdict only if its readings agree."""
    outcomes = [_Examination(reading, cache).outcome() for reading in task.readings]
    steps = [outcome.helped or outcome.step for outcome in outcomes]
    verdicts = {step.verdict for step in steps}
    if not outcomes[1:]:
        return outcomes[0]
    if verdicts <= {*_HOLDING}:
        return max(outcomes, key=lambda outcome: (bool(outcome.helped), len(outcome.step.provided)))
    if not verdicts & {*_HOLDING}:
        is_certain = verdicts == {Verdict.REFUTED}
        alarms = [outcome for outcome in outcomes if outcome.step.verdict == Verdict.SUSPECT or is_certain]
        is_false = all(step.verdict.alarm or step.counterexample for step in steps)
        return (
            alarms[0]
            if alarms and is_false
            else Outcome(replace(steps[0], verdict=Verdict.NEEDS_FACT, reason=task.question, suggestion=None))
        )
    listed = "; or ".join(f"{show(step.claim)} ({step.verdict})" for step in steps if step.claim)
    return Outcome(Step(verdict=Verdict.UNREAD, reason=f"{task.question}. It may mean {listed}"))


class _Examination:
    def __init__(self, reading: Reading, cache: Cache | None) -> None:
        self.reading, self.cache = reading, cache
        self.given, self.shows = reading.claim
        numbers = {formula: number for number, formula in reading.earlier}
        near = bearing([self.shows, *self.given], [*reading.background, *numbers]) if numbers else []
        self.earlier = {formula: numbers[formula] for formula in near if formula in numbers}
        self.background = [formula for formula in near if formula not in numbers]
        self.is_plain = not (reading.obstacle or reading.aside)

    def step(self, verdict: Verdict, reason: str, **more: object) -> Step:
        return replace(
            Step(verdict=verdict, claim=self.reading.shown.shows, given=self.reading.shown.given, reason=reason), **more
        )  # type: ignore[arg-type]

    def proves(self, claim: Claim, effort: float) -> bool:
        return is_proved(claim, effort, self.cache)

    def is_contradictory(self, formulas: Sequence[Term]) -> bool:
        return self.proves(Claim(tuple(formulas), terms.FALSE), QUICK)

    @cached_property
    def premises(self) -> list[Premise]:
        return customary(self.reading, self.shows)

    @cached_property
    def points(self) -> Points:
        """Under the customs, unless they leave no point."""
        points = Points(self.reading, [*self.given, *(premise.formula for premise in self.premises)])
        return points if points.worlds or not self.premises else Points(self.reading, self.given)

    def outcome(self) -> Outcome:
        if self.shows.op == "call":
            return Outcome(self.step(Verdict.NEEDS_FACT, self.reading.aside or "there is no theory of its relation"))
        if own := self.accepted(self.shows, self.efforts(self.points)):
            return Outcome(own)
        if not self.earlier:
            return Outcome(self.alarm(self.points) or self.undecided())
        following = Points(self.reading, [*self.points.given, *self.background, *self.earlier])
        if following.failures:
            return Outcome(self.alarm(following) or self.undecided())
        # The steps before it rule out the points that break it. Those steps may be false themselves.
        own, helped = self.alarm(self.points) if self.is_plain else None, self.with_earlier(self.shows, following)
        excused = (self.undecided(), tuple(self.earlier.values())) if own and self.points.failures else ()
        return Outcome(own or self.undecided(), *(helped or excused))

    def efforts(self, points: Points) -> tuple[float, ...]:
        if points.failures:
            return (_AT_SIGHT,)
        return (QUICK, 1.0) if self.is_plain else (QUICK, THOROUGH) if points.always(self.shows) else (QUICK,)

    def accepted(self, shows: Term, efforts: Sequence[float], steps: Sequence[Term] = ()) -> Step | None:
        """Proved from the hypotheses, the customs, and perhaps some earlier steps, if those can hold together."""
        premises = self.premises if shows is self.shows else customary(self.reading, shows)
        claim = Claim((*self.given, *steps), terms.all_of(*self.reading.domain, shows))
        used = needed(claim, [premise.formula for premise in premises], self.proves, efforts)
        if used and self.is_plain and self.proves(claim, efforts[-1]):
            used = []
        if used is None:
            return None
        assumed = terms.conjuncts(*claim.given, *used)
        if assumed and not Points(self.reading, assumed).worlds and self.is_contradictory(assumed):
            if self.proves(Claim((), claim.shows), QUICK):
                return self.step(Verdict.PROVED, "the kernel checked its proof", given=())
            is_certain = self.is_plain and not used and not steps
            return self.step(Verdict.VACUOUS, "the hypotheses contradict each other") if is_certain else None
        provided = tuple(dict.fromkeys((*self.reading.presumed, *(p.text for p in premises if p.formula in used))))
        return self.step(
            Verdict.HOLDS_IF if provided else Verdict.PROVED, "the kernel checked its proof", provided=provided
        )

    def with_earlier(self, shows: Term, points: Points) -> tuple[Step, tuple[int, ...]] | None:
        if not points.always(shows):
            return None
        premises = [premise.formula for premise in customary(self.reading, shows)]
        claim = Claim((*self.given, *self.background, *premises), shows)
        steps = needed(claim, list(self.earlier)[::-1], self.proves, (QUICK, 0.1))
        step = steps is not None and self.accepted(shows, (QUICK, 0.1), [*self.background, *steps])
        return (step, tuple(self.earlier[formula] for formula in steps or ())) if step else None

    def undecided(self) -> Step:
        reading = self.reading
        if not self.points.failures:
            reason = reading.aside or "neither a proof nor a counterexample was found"
            return self.step(
                Verdict.OPEN if self.points.always(self.shows) and not reading.aside else Verdict.NEEDS_FACT, reason
            )
        other = next((other.text for other in reading.alternatives if self.points.always(other.formula)), "")
        why = (
            reading.aside
            or (other and f"it may hold if {other}")
            or reading.obstacle
            or "a condition that the author may mean excludes the points that break it"
        )
        return self.step(
            Verdict.NEEDS_FACT, why if reading.aside else f"it does not follow from what was read, but {why}"
        )

    def alarm(self, points: Points) -> Step | None:
        """`refuted` or `suspect`, at a point that respects all that the author may have meant."""
        reading = self.reading
        if reading.aside or (points.failures and any(points.always(other.formula) for other in reading.alternatives)):
            return None
        if self.is_plain:
            return self.refuted(self.respecting(points))
        if not points.failures or not ((repair := self.repair(points)) or is_plain_algebra(points)):
            return None
        careful = self.respecting(points)
        is_telling = self.shows.op == "==" or careful.failures >= points.failures
        if not is_telling or not (found := careful.confirmed()):
            return None
        evidence = "holds after one small edit" if repair else "its sides are plain algebra in the same quantities"
        reason = f"it fails at this point, and {evidence}"
        return self.step(Verdict.SUSPECT, reason, counterexample=_counterexample(found), suggestion=_advice(repair))

    def repair(self, points: Points) -> Edit | None:
        for edit in islice(likely_repairs(points), MOST_REPAIRS):
            if self.accepted(edit.shows, (QUICK, 0.1)) or (
                points is not self.points and self.with_earlier(edit.shows, points)
            ):
                return edit
        return None

    def respecting(self, points: Points) -> Points:
        """The points that also meet each doubt and each condition stated elsewhere, the nearest first.

        A document says contrary things of one letter, so one that leaves no point is passed over. It still stands
        in the way of `refuted`, unless it is proved to contradict the others.
        """
        said = [formula for formula in (*self.reading.doubts, *self.reading.elsewhere) if formula is not self.shows]
        more = bearing([self.shows, *points.given], said)
        if not more or (together := Points(self.reading, [*points.given, *more])).worlds:
            return together if more else points
        for formula in more:
            narrower = Points(self.reading, [*points.given, formula])
            if narrower.worlds or (self.is_plain and not self.is_contradictory(narrower.given)):
                points = narrower
        return points

    def refuted(self, points: Points) -> Step | None:
        positive = [v > 0 for v in terms.all_of(self.shows, *self.given).free if v.data in self.reading.positive]
        given = [h for h in points.given if h.op != "converges"]
        counts = {
            h.args[0]: terms.var(h.args[0].data.name, INTEGER)
            for h in given
            if h.op == "integer" and h.args[0].op == "var"
        }
        given += positive if samples([*given, *positive], count=1) else []
        claim = Claim(tuple(terms.substitute(h, counts) for h in given), terms.substitute(self.shows, counts))
        if is_opaque(claim):
            found = points.confirmed() if points.failures else None
            point = found and _counterexample(found)
        else:
            decided = settle(claim, (), self.cache)
            point = decided.counterexample if decided.verdict == Verdict.REFUTED else None
        if not point or point.undefined:
            return None
        advice = _advice(self.repair(points) if points.failures else None) or suggestion(self.reading.claim, self.cache)
        return self.step(Verdict.REFUTED, "it fails at this point", counterexample=point, suggestion=advice)


def _counterexample(found: Witness) -> Counterexample:
    return Counterexample(
        found.values, found.failing, (found.left, found.right) if found.left and found.right else None
    )


def _advice(repair: Edit | None) -> str | None:
    return repair and f"write `{repair.new}` for `{repair.old}`"
