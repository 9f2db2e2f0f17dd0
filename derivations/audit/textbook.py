"""Whether a step follows from a theorem of the checked library that its text names, or misquotes it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.metadata import entry_points
from itertools import islice

from derivations.audit.acceptance import Attempt
from derivations.audit.results import Basis, Counterexample, Step, Verdict
from derivations.kernel import terms
from derivations.kernel.claims import Claim, RejectedError
from derivations.kernel.terms import IllFormedError, Term
from derivations.printing import show
from derivations.rewriting import replaced, with_rationals
from derivations.search.provisos import QUICK, THOROUGH, needed
from derivations.search.slips.bearing import bearing
from derivations.search.slips.edits import Change, Edit, edits
from derivations.search.slips.points import Points
from derivations.search.slips.repairs import MOST_EDITS
from derivations.search.textbook.deviations import Deviation, Survey, is_definition, is_random, mean, opened
from derivations.search.textbook.misquotes import failure
from derivations.search.textbook.uses import THEOREMS, Theorem, Use, fits, uses
from derivations.theory.readings import Premise

MOST_REPAIRS = 3  # that are tried for a proof
MOST_EDITS_OF_AN_EVENT = 40
_EFFORTS, _FOR_A_MEAN = (QUICK, THOROUGH), 0.1


def by_the_book(attempt: Attempt) -> Step | None:
    """`holds-if` or `suspect`; or `needs-fact`, with a hypothesis of the theorem that was not proved."""
    if attempt.shows.op not in ("<", "<=", ">", ">="):
        return None
    survey, lacking = Survey(attempt.shows, (*attempt.given, *(p.formula for p in attempt.premises))), None
    with suppress(ArithmeticError, IllFormedError, RejectedError):
        for deviation in survey.deviations():
            named = (theorem for name in attempt.reading.theorems for theorem in THEOREMS[name])
            for theorem in (theorem for theorem in named if fits(theorem, deviation)):
                quotation = _Quotation(attempt, survey, theorem)
                if step := next(filter(None, map(quotation.verdict, quotation.uses(deviation))), None):
                    return step
                lacking = lacking or quotation.lacking
    return attempt.step(Verdict.NEEDS_FACT, lacking) if lacking else None


@cache
def _statement(name: str) -> Claim | None:
    """The library is written in SymPy, so only a step that has a use for it loads it."""
    found = entry_points(group="derivations.collections", name="classical")
    return next((getattr(library.load(), name).claim for library in found), None)


class _Quotation:
    def __init__(self, attempt: Attempt, survey: Survey, theorem: Theorem) -> None:
        self.attempt, self.survey, self.theorem, self.lacking = attempt, survey, theorem, ""
        self.plain = [h for h in attempt.given if not is_random(h)]
        self.customs: list[Premise] = []  # that the proofs so far have taken

    def proves(self, shows: Term, given: Sequence[Term], efforts: Sequence[float] = _EFFORTS) -> bool:
        attempt, claim = self.attempt, Claim((*(custom.formula for custom in self.customs), *given), shows)
        others = [custom for custom in attempt.premises if custom not in self.customs]
        more = [] if attempt.proves(claim, QUICK) else needed(claim, others, attempt.proves, efforts)
        self.customs += more or []
        return more is not None

    def presumes(self, hypothesis: Term) -> bool:
        """That a bound or a variance is positive, if the text gives it no range."""
        is_a_sign = hypothesis.op == ">" and hypothesis.left.op == "var" and hypothesis.right is terms.ZERO
        if is_open := is_a_sign and not any(hypothesis.left in h.free for h in self.plain):
            self.customs.append(Premise(hypothesis, show(hypothesis)))
        return is_open

    def uses(self, deviation: Deviation) -> Iterator[Use]:
        sample = deviation.sample
        for centre in self.survey.centres(deviation):
            if self.proves(terms.eq(sample.total(mean(sample.term)), centre), self.attempt.given, [_FOR_A_MEAN]):
                stated = _statement(self.theorem.result)
                yield from uses(self.theorem, stated, self.survey, deviation, centre) if stated else ()
                return

    def derives(self, use: Use) -> bool:
        """Whether the kernel proves the theorem's hypotheses, and the premise from its conclusion."""
        given = self.attempt.given
        for h in terms.conjuncts(*(h for instance in use.instances for h in instance.given)):
            if not self.proves(*opened(h, given if is_random(h) else self.plain)) and not self.presumes(h):
                self.lacking = self.lacking or f"{self.theorem.title} needs `{show(h)}`, which was not proved"
                return False
        concluded = [instance.shows for instance in use.instances]
        known = [*self.plain, *filter(is_definition, given), use.mean, *concluded]
        is_linked = all(self.proves(link, known) or self.proves(link, [*given, *known]) for link in use.links)
        return is_linked and self.proves(use.premise, [*self.plain, *concluded, *use.links])

    def accepted(self, shows: Term, use: Use) -> Step | None:
        """The arithmetic of the bound goes first and alone, so that no search for it is spent on the average."""
        attempt, reading = self.attempt, self.attempt.reading
        arithmetic = _at_the_bound(use, shows)
        known = [arithmetic] * self.proves(arithmetic, self.plain)
        customs = [custom.formula for custom in self.customs]
        rest = Claim((*self.plain, *customs, use.premise, *known), shows)
        follows = Attempt(replace(reading, claim=rest, obstacle=self.theorem.title), attempt.cache)
        follows.premises = [custom for custom in follows.premises if custom not in self.customs]
        step = follows.accepted(shows, _EFFORTS)
        if not step or not step.basis or attempt.is_contradictory((*attempt.given, *customs)):
            return None
        premises = (Premise(use.premise, self.theorem.title), *self.customs, *step.basis.premises)
        provided = tuple(dict.fromkeys((*(premise.text for premise in premises), *step.provided)))
        basis = Basis(Claim(attempt.given, shows), premises)
        return replace(step, verdict=Verdict.HOLDS_IF, provided=provided, basis=basis)

    def verdict(self, use: Use) -> Step | None:
        attempt, reading = self.attempt, self.attempt.reading
        if not self.derives(use):
            return None
        customs = [*self.customs, *(p for p in attempt.premises if attempt.points.meets(p.formula))]
        tight = Points(replace(reading, claim=Claim((), _at_the_bound(use, attempt.shows))), self.plain)
        tight = tight.narrowed([p.formula for p in customs if not is_random(p.formula)])
        if not tight.failures:
            return self.accepted(attempt.shows, use)
        if reading.aside or any(tight.always(_at_the_bound(use, other.formula)) for other in reading.alternatives):
            return None
        given = [*attempt.given, *(custom.formula for custom in customs)]
        doubts = bearing(
            [attempt.shows, *given], [h for h in (*reading.doubts, *reading.elsewhere) if h is not attempt.shows]
        )
        careful = tight.narrowed([h for h in doubts if not is_random(h)])
        given += [h for h in doubts if is_random(h) or careful.meets(h)]
        found = failure(reading, use, given, lambda claim: attempt.proves(claim, THOROUGH))
        repairs = islice(self.repairs(use, tight), MOST_REPAIRS * bool(found))
        repair = next((edit for edit, its in repairs if self.derives(its) and self.accepted(edit.shows, its)), None)
        if not found or not repair:
            return None
        evidence = f"it fails on these independent coins, and follows from {self.theorem.title} after one small edit"
        return replace(
            attempt.step(Verdict.SUSPECT, evidence),
            counterexample=Counterexample(
                found.values, None, (found.left, found.right) if found.left and found.right else None
            ),
            suggestion=repair.advice,
            basis=Basis(reading.claim, tuple(customs), small=found.small),
        )

    def repairs(self, use: Use, tight: Points) -> Iterator[tuple[Edit, Use]]:
        """Edits of the bound that give the theorem's own, then those of the event, and last any that it allows."""
        reading, deviation = self.attempt.reading, use.deviation
        every = islice(edits(reading.editable, reading.sites), MOST_EDITS) if reading.editable else ()
        of_event, loose = list[Edit](), list[tuple[Edit, Use]]()
        for edit in (e._replace(shows=with_rationals(e.shows)) for e in every if e.change is not Change.RELATION):
            rest, is_of_size = _at_the_bound(use, edit.shows), edit.change is Change.SIZE
            if rest is edit.shows:
                of_event += [edit] * is_of_size
            elif deviation.average not in terms.subterms(self.attempt.shows.args[edit.side]) and tight.always(rest):
                loose += [(edit, use)] * is_of_size
                yield from [(edit, use)] * tight.always(terms.eq(*rest.args))
        for edit in of_event[:MOST_EDITS_OF_AN_EVENT]:
            survey, stated = Survey(edit.shows, self.survey.given), _statement(self.theorem.result)
            for other in (other for other in survey.deviations() if stated and other.sample == deviation.sample):
                assert stated
                found = uses(self.theorem, stated, survey, other, use.centre) if fits(self.theorem, other) else ()
                yield from (
                    (edit, its) for its in found if tight.always(terms.eq(*_at_the_bound(its, edit.shows).args))
                )
        yield from loose


def _at_the_bound(use: Use, shows: Term) -> Term:
    return replaced(with_rationals(shows), with_rationals(use.deviation.average), use.bound)
