"""A trial builds one point from a genome, and measures how near the claim comes to failing there."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from enum import IntEnum
from math import inf, isfinite
from typing import Any, NamedTuple

from flint import arb

from derivations.kernel.claims import Claim
from derivations.kernel.enclosures import UndefinedError, UnknownError
from derivations.kernel.precision import precision
from derivations.kernel.terms import Term, conjuncts, is_comparison
from derivations.search.points import Genome, Sample, Space
from derivations.search.points.estimates import NIL, NO, UNKNOWN, UNLIKELY, compared, estimator, tester
from derivations.search.points.genes import Gene
from derivations.search.points.spaces import BITS

MOST_BITS = 12_000
SHORT, LONG = 4_000, 400_000  # operations at one point


class Outcome(IntEnum):
    """From worst to best, for the hunter."""

    OUTSIDE = 0  # no point came of the genome
    HOLDS = 1
    TIE = 2  # the sides look equal, where they must not be
    UNDEFINED = 3
    FAILS = 4


class Setting(NamedTuple):
    space: Space
    plan: int = 0
    bits: int = BITS
    most_work: int = SHORT
    by_sides: bool = False  # compare whole sides, not the positive with the negative summands


class Trial(NamedTuple):
    outcome: Outcome
    score: float  # positive where the claim fails: the logarithm of the ratio of its sides
    genome: Genome
    setting: Setting
    sample: Sample | None

    @property
    def breaks(self) -> bool:
        return self.outcome > Outcome.HOLDS

    @property
    def merit(self) -> tuple[int, float]:
        return self.outcome, self.score


class Target:
    """The claim that is hunted, and the work spent on it, in units of about one arithmetic operation."""

    def __init__(self, claim: Claim) -> None:
        self.claim, self.work = claim, 0
        self.links = conjuncts(claim.shows)
        self.is_met = False  # whether some point has met the hypotheses
        self._parts = {
            link: [[estimator(part) for part in _summands(side)] for side in link.args]
            for link in self.links
            if is_comparison(link)
        }

    def trial(self, genome: Genome, setting: Setting) -> Trial:
        space, plan, bits, most_work, _ = setting
        before = space.work
        sample = space.sample(genome, plan, bits, most_work)
        outcome, score, work = Outcome.OUTSIDE, -inf, space.work - before + 60 + self.claim.shows.size
        if sample is not None:
            work -= sample.work
            with precision(bits):
                outcome, score = max(self._measure(link, sample, setting) for link in self.links or [self.claim.shows])
            work += sample.work
            self.is_met = self.is_met or (outcome == Outcome.HOLDS and space.goes_on(sample))
        self.work += int(work * (1 + (bits / 1500) ** 1.5))
        return Trial(outcome, score, genome, setting, sample)

    def varied(self, trial: Trial, changes: Mapping[Any, Gene | None], **settings: Any) -> Trial:
        """The trial with other genes, at a precision that leaves room for their sizes to cancel."""
        sizes = [abs(arb(gene.size)) for gene in changes.values() if gene and gene.size != 0]
        bits = max([trial.setting.bits, *(64 + 3 * abs(_float(size.log() * 1.45)) for size in sizes)])
        setting = trial.setting._replace(bits=int(min(bits, MOST_BITS)), **settings)
        return self.trial(trial.genome.varied(changes), setting)

    def _measure(self, link: Term, sample: Sample, setting: Setting) -> tuple[Outcome, float]:
        try:
            if link not in self._parts:
                return _outcome(tester(link)(sample)), 0.0
            left, right = ([part(sample) for part in side] for side in self._parts[link])
        except UndefinedError:
            return Outcome.UNDEFINED, 0.0
        except UnknownError:
            return Outcome.OUTSIDE, -inf
        totals = sum(left[1:], left[0]), sum(right[1:], right[0])
        truth = compared(link.op, *totals)
        if truth == UNKNOWN:
            return Outcome.OUTSIDE, -inf
        lean = _lean([totals[0], -totals[1]] if setting.by_sides else [*left, *(-x for x in right)])
        score = {"<": lean, ">": -lean, "=": abs(lean), "!": -abs(lean)}[link.op[0]]
        return _outcome(truth), score


def _outcome(truth: int) -> Outcome:
    return Outcome.FAILS if truth == NO else Outcome.TIE if truth == UNLIKELY else Outcome.HOLDS


def _summands(term: Term) -> Iterator[Term]:
    if term.op == "add":
        for part in term.args:
            yield from _summands(part)
    else:
        yield term


def _lean(parts: list[arb]) -> float:
    """How far the positive parts outweigh the negative, on a logarithmic scale."""
    above = sum((x for x in parts if x > NIL), NIL)
    below = -sum((x for x in parts if x < NIL), NIL)
    if above > NIL and below > NIL:
        return _float((above / below).log())
    return _float((above - below).asinh()) + (1e3 if above > NIL else -1e3 if below > NIL else 0)


def _float(x: arb) -> float:
    rough = float(x)
    return rough if isfinite(rough) else -1e300 if x < NIL else 1e300
