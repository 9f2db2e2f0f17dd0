"""The order of the hunt, in stages of growing cost. All budgets are in work, and all draws are seeded."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count, islice
from random import Random
from typing import Any, Generic, TypeVar

from flint import fmpq

from derivations.kernel.claims import Claim
from derivations.kernel.precision import precision
from derivations.kernel.terms import INFINITY, INTEGER, Symbol, Term, subterms
from derivations.search.hunt.climbing import merit, polish, stretch, wander
from derivations.search.hunt.focuses import focuses
from derivations.search.hunt.rounding import simplest
from derivations.search.hunt.trials import LONG, SHORT, Outcome, Setting, Target, Trial
from derivations.search.points import Genome, Sample, Space, Style
from derivations.search.points.genes import Gene
from derivations.search.points.plans import unknowns
from derivations.search.points.spaces import BITS

STAGES = QUICK, DEEP, DEEPER, DEEPEST = range(4)
_WORK = (6_000, 150_000, 1_800_000, 4_000_000)  # in all, by the end of each stage
_MOST_DOUBTS = (1, 3, 4, 4)  # points that seem to break the claim but are not confirmed
_MOST_FOCUSES = 12

_PLAIN, _MODERATE = Style(1, 0.6, 0.6, 0.35), Style()
_NEAR = (_PLAIN, _MODERATE, Style(0.7, 0.7, 0.1, 0.2), Style(3, 1.3, 0.2, 0.3))
_FAR = (Style(6, 2, 0.15, 0.3, 0.6), Style(1, 1.8, 0.3, 0.4, 0.9), Style(15, 9, 0.3, 0.3), Style(60, 40, 0.3, 0.3))
_WILD = Style(400, 300, 0.4, 0.3)

_LAWS = (
    *(Gene("low", fmpq(1), power=power) for power in (0, -0.5, -1, 1)),
    *(Gene("low", fmpq(1), ratio=ratio) for ratio in (0.5, 2, -1)),
    *(Gene("value", fmpq(1, 8), power=power) for power in (0, -1)),
    *(Gene(side, fmpq(0)) for side in ("low", "high")),
)

T = TypeVar("T")


class Hunt(Generic[T]):
    """`accept` has the last word on each sample that breaks the claim. It is also told the stage."""

    def __init__(self, claim: Claim, accept: Callable[[Sample, int], T | None]) -> None:
        self.claim, self.accept, self.target = claim, accept, Target(claim)
        self.space, self.rng = Space(claim.given, [claim.shows]), Random(0)
        self.unknowns = dict.fromkeys(u for formula in (*claim.given, claim.shows) for u in unknowns(formula))
        self.focused: list[Space] = []
        self.pool: list[Trial] = []  # points at which the claim holds, to climb from
        self.doubted: set[tuple[int, str]] = set()
        self._first_draws = self._quick(_WORK[QUICK])
        self._long_search = self._deepest(_WORK[DEEPEST])  # the last stage takes it up where the one before left off

    def run(self, stage: int, most_trials: int | None = None) -> T | None:
        until = _WORK[stage]
        trials = self._first_draws if stage == QUICK else self._deep(until) if stage == DEEP else self._long_search
        with precision(BITS):
            for trial in islice(trials, most_trials):
                if trial.breaks and (found := self._offer(trial, stage)) is not None:
                    return found
                if self.target.work > until or self._doubts(stage) >= _MOST_DOUBTS[stage]:
                    break
        return None

    def _doubts(self, stage: int) -> int:
        return sum(when == stage for when, _ in self.doubted)

    def _offer(self, trial: Trial, stage: int) -> T | None:
        if trial.outcome != Outcome.FAILS:  # a tie or a zero may be only a want of digits
            trial = self.target.trial(trial.genome, trial.setting._replace(bits=trial.setting.bits + 3_000))._replace(
                setting=trial.setting
            )
        if not trial.breaks:
            return None
        for candidate in (simplest(self.target, trial), trial):
            assert candidate.sample is not None
            key = stage, str(candidate.sample.chosen)
            if key not in self.doubted and (found := self.accept(candidate.sample, stage)) is not None:
                return found
            self.doubted.add(key)
            if stage == QUICK:
                break
        return None

    def _draw(self, space: Space, style: Style, plan: int = 0, most_work: int = SHORT) -> Trial:
        setting = Setting(space, plan, max(BITS, int(64 + 10 * style.decades)), most_work, self.rng.random() < 0.4)
        trial = self.target.trial(Genome(self.rng, style), setting)
        if trial.outcome == Outcome.HOLDS and style is not _WILD:
            self.pool.append(trial)
        return trial

    def _quick(self, until: int) -> Iterator[Trial]:
        if any(link.op == "==" and INFINITY in subterms(link) for link in self.target.links):
            return  # A series that is cut short looks unequal to its sum, and the kernel is slow to tell.
        for attempt in range(16 if self.unknowns else 1):
            yield self._draw(self.space, _NEAR[attempt % 4], most_work=until // 3)

    def _deep(self, until: int) -> Iterator[Trial]:
        if not self.unknowns:
            yield from (self._draw(self.space, style, most_work=LONG) for style in (_PLAIN, _FAR[-1], _WILD))
            return
        for attempt in range(40):
            yield self._draw(self.space, _NEAR[attempt % 4], plan=attempt // 14)
        for focus in islice(focuses(self.claim), _MOST_FOCUSES):
            self.focused.append(Space((*self.claim.given, *focus), [self.claim.shows]))
            for attempt in range(4):
                yield self._draw(self.focused[-1], _NEAR[attempt % 2])
        for start in self._starts(2):
            yield stretch(self.target, start, min(until, self.target.work + until // 5), decades=30)
            yield self._climb(start, 30, until)
        for attempt in range(200):
            yield self._draw(self.space, (_NEAR + _FAR)[attempt % 8], plan=attempt % 3)

    def _deepest(self, until: int) -> Iterator[Trial]:
        if not self.unknowns:  # there is one point, and the kernel or the prover may settle what estimates could not
            only = self._draw(self.space, _PLAIN)
            yield only._replace(outcome=Outcome.FAILS) if only.sample is not None and not self.pool else only
            return
        yield from self._patterned(until)
        for turn in count():
            for attempt in range(40):
                style = _WILD if attempt == 0 else self.rng.choice(_NEAR + _NEAR + _FAR)
                space = self.rng.choice(self.focused) if self.focused and attempt % 3 == 1 else self.space
                yield self._draw(space, style, self.rng.randrange(min(turn + 4, 8)), most_work=3 * SHORT)
            if turn == 2:
                yield from self._hinted()
            for start in self._starts(2):
                share = min(until, self.target.work + until // 4)
                yield (far := stretch(self.target, start, share, decades=3_000 if turn % 3 == 0 else 30))
                yield self._climb(far if turn % 2 else start, 150, min(until, self.target.work + until // 8))
            self.pool.clear()

    def _starts(self, most: int) -> list[Trial]:
        """The best point so far, and others at random: the best often sits where the claim is merely tight."""
        if not self.pool:
            return []
        return [*self.rng.choices(self.pool, k=most - 1), max(self.pool, key=merit)]

    def _climb(self, start: Trial, steps: int, until: int) -> Trial:
        first = polish(self.target, start, steps, until) if self.rng.random() < 0.5 else start
        return polish(self.target, wander(self.target, first, self.rng, steps // 3, until), steps, until)

    def _patterned(self, until: int) -> Iterator[Trial]:
        """Long sequences that follow one law, which is where the constants of sums are usually attained."""
        sequences = [u for u in self.unknowns if isinstance(u, Symbol)]
        trials = []
        for law in _LAWS if sequences else ():
            genes = dict.fromkeys(sequences, law) | self._counts(12)
            genes |= {
                (symbol, 0): Gene("low", fmpq(1)) for symbol in sequences if symbol in self.space.plan(0).recurrent
            }
            trials.append(self.target.trial(Genome(self.rng, _PLAIN, genes), Setting(self.space, most_work=10 * SHORT)))
            if trials[-1].sample is not None:
                trials[-1] = polish(self.target, trials[-1], 8, self.target.work + until // 50)
            yield trials[-1]
        for start in sorted(trials, key=merit, reverse=True)[:3]:
            if start.sample is not None:
                yield (tuned := polish(self.target, start, 60, min(until, self.target.work + until // 15)))
                yield stretch(self.target, tuned, min(until, self.target.work + until // 10), decades=3)

    def _counts(self, size: int) -> dict[Any, Gene | None]:
        return {v: Gene("value", fmpq(size)) for v in self.unknowns if isinstance(v, Term) and v.sort == INTEGER}

    def _hinted(self) -> Iterator[Trial]:
        from derivations.search.hunt.models import model_genes

        for size in (1, 2, 3) if self._counts(1) else (1,):
            genome = Genome(self.rng, _PLAIN, self._counts(size))
            start = self.target.trial(genome, Setting(self.space))
            if start.sample is None:  # the hypotheses may be what is hard to meet
                start = self.target.trial(genome, Setting(Space((), [*self.claim.given, self.claim.shows])))
            if start.sample is not None and (genes := model_genes(self.claim, start.sample, 100_000)):
                yield self.target.trial(genome.varied(genes), Setting(self.space))
