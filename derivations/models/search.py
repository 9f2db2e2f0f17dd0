"""A search over small models, for one that refutes a claim or one that meets its hypotheses.

Sizes are tried in rising order. An attempt gives values to one symbol after another, and keeps a value only if the
hypotheses that can be checked by then hold. The search is seeded and budgeted by work, and `examine` has the last word.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from math import ceil
from random import Random
from typing import Any

from flint import arb, fmpq

from derivations.errors import InputError
from derivations.kernel.claims import Claim
from derivations.kernel.precision import precision
from derivations.kernel.special_cases import written_out
from derivations.kernel.terms import (
    FALSE,
    INTEGER,
    OUTCOME,
    REAL,
    RELATIONS,
    TRUE,
    Symbol,
    Term,
    is_number,
    ordered,
    rebuilt,
    subterms,
)
from derivations.models.candidates import Draws
from derivations.models.evaluation.base import symbols
from derivations.models.evaluation.evaluator import ModelEvaluator
from derivations.models.evaluation.findings import Finding, examine, solved
from derivations.models.evaluation.residuals import Prover
from derivations.models.exact.numbers import LEAST_BITS, ends
from derivations.models.model import KERNEL, LAW, POOL, PROCESS, READERS, Model
from derivations.rewriting import MIRRORED

SIZES = ((2, 1), (2, 2), (2, 3), (3, 2), (3, 4), (4, 3), (2, 8), (2, 30), (2, 100), (2, 400))  # states, horizon
ATTEMPTS = 60  # at each size
RETRIES = 14  # for one symbol
VARIATIONS = 3  # of each real number, once the hypotheses are met
WORK = 6_000  # for one evaluation
WORK_AT_A_SIZE = 8_000
SETUP_WORK = 8
MOST_PROOFS = 12
_MARGINS = [fmpq(x) for x in ("0", "0", "1/100", "1/10", "1/4", "1/2", "1")]


def refute(claim: Claim, effort: float = 1.0, seed: int = 0, prover: Prover | None = None) -> Finding | None:
    """The smallest model found that meets the hypotheses and not the conclusion. None is no proof of anything."""
    search = _Search(claim, effort, seed, prover)
    found = next(search.counterexamples(search.claim.shows), None)
    return found and search.shrunk(found)


def instance(claim: Claim, effort: float = 1.0, seed: int = 0, prover: Prover | None = None) -> Finding | None:
    """A small model that meets every hypothesis, which shows that they do not contradict each other."""
    search = _Search(claim, effort, seed, prover)
    found = next(search.counterexamples(FALSE), None)
    return found and replace(examine(written_out(claim), found.model, WORK, search.prover), meets_hypotheses=True)


class _Search:
    def __init__(self, claim: Claim, effort: float, seed: int, prover: Prover | None) -> None:
        claim = solved(claim := written_out(claim), _objects(claim))
        self.claim, self.effort, self.rng, self.work_left = claim, effort, Random(seed), 0
        self.work = WORK
        self.prover = _rationed(prover, ceil(MOST_PROOFS * effort)) if prover else None
        formulas = (*claim.given, claim.shows)
        uses = {t.data: t for t in reversed(list(subterms(*formulas))) if t.op in ("var", "entry", "call")}
        self.needs = {part: set(_free_to_choose(part)) for h in claim.given for part in _parts(h)}
        self.relations = [t for t in subterms(*claim.given) if t.op in RELATIONS]
        self.unknowns = sorted((uses[symbol] for symbol in _free_to_choose(*formulas)), key=self._turn)

    def _turn(self, term: Term) -> tuple[int, bool, int]:
        """Objects come before what is built on them, and numbers that bound them come last."""
        stages = {KERNEL: 0, POOL: 0, LAW: 1, INTEGER: 3, PROCESS: 4, REAL: 6}
        stage = 5 if any(a.sort == OUTCOME for a in term.args) else stages.get(term.sort, 2)
        # A symbol that stands alone on one side of a relation can be solved for, so it waits for the others.
        sides = list(self._sides(term.data))
        return stage, any(op == "==" for op, _ in sides), max((other.size for _, other in sides), default=0)

    def _sides(self, symbol: Symbol) -> Iterator[tuple[str, Term]]:
        """The relations `symbol op other` anywhere in the hypotheses."""
        for relation in self.relations:
            left, right = relation.args
            for side, op, other in ((left, relation.op, right), (right, MIRRORED[relation.op], left)):
                if side.op in ("var", "entry", "call") and side.data == symbol:
                    yield op, other

    def counterexamples(self, shows: Term) -> Iterator[Finding]:
        is_sized = any(term.sort == INTEGER for term in self.unknowns)
        pointwise = [h for h in self.needs if any(v.sort == OUTCOME for v in h.free)]
        samples = [t for t in subterms(*self.claim.given) if t.op == "mutual"]
        is_apart = len(samples) > 1 or any(t.op == "apart" for t in subterms(*self.claim.given))
        for states, horizon in SIZES if is_sized else SIZES[:6]:
            spread = 1 + min(horizon, 2) if is_apart else 1
            self.work_left, self.work = (
                int(WORK_AT_A_SIZE * self.effort),
                min(WORK, 600 * states * horizon, int(4 * WORK * self.effort)),
            )
            for _ in range(ceil(ATTEMPTS * self.effort)):
                for model, unchecked in self._models(Draws(self.rng, states, horizon, spread)):
                    if self._examine(Claim((*unchecked, *pointwise), shows), model).status == "refuted":
                        finding = self._examine(Claim(self.claim.given, shows), model)
                        yield from [finding] if finding.status == "refuted" else []
                if self.work_left < 0:
                    break

    def _examine(self, claim: Claim, model: Model) -> Finding:
        try:
            finding = examine(claim, model, self.work, self.prover)
        except InputError as error:
            finding = Finding("unknown", error.message, model)
        self.work_left -= finding.work + SETUP_WORK
        return finding

    def _models(self, draws: Draws) -> Iterator[tuple[Model, list[Term]]]:
        """A model that meets the hypotheses, and then some that differ in one number, with the hypotheses on it."""
        model, assigned = Model(sizes={"state": draws.states}), set[Symbol]()
        for term in self.unknowns:
            assigned.add(term.data)
            ready = tuple(h for h, needs in self.needs.items() if term.data in needs and needs <= assigned)
            for value in islice(self._candidates(term, model, draws), RETRIES):
                trial = model.but(**{term.data.name: value})
                if self.work_left >= 0 and (not ready or self._examine(Claim(ready, TRUE), trial).meets_hypotheses):
                    break
            else:
                return
            model = trial
            draws.chosen.setdefault(term.sort, []).append(value)
        yield model, []
        for term in [t for t in self.unknowns if t.op == "var" and t.sort == REAL] * VARIATIONS:
            if self.work_left >= 0:
                yield model.but(**{term.data.name: draws.real()}), [h for h in self.needs if term.data in self.needs[h]]

    def _candidates(self, term: Term, model: Model, draws: Draws) -> Iterator[Any]:
        """What an equation gives; then the tightest bounds on a random quantity; then random values, and limits."""
        sides = [] if any(a.sort == OUTCOME for a in term.args) else list(self._sides(term.data))
        limits = []
        for op, other in sides:
            with suppress(ArithmeticError, InputError):
                with precision(LEAST_BITS):
                    value = _sample_value(other, model)
                yield from [value] if op == "==" and not isinstance(value, arb) else []
                limits += [value] if is_number(term) else []
        for op, other in sides:
            if term.sort == REAL and any(v.sort == OUTCOME for v in other.free) and self.rng.random() < 0.8:
                yield from sorted(set(draws.seen), reverse="<" in op)[:RETRIES]
        for value in draws.values(term):
            if limits and self.rng.random() < 0.4:
                yield self._beside(self.rng.choice(limits), term.sort)
            yield value

    def _beside(self, limit: Any, sort: str) -> Any:
        """A simple number at or near a limit."""
        centre = ends(limit)[0]
        value = centre + self.rng.choice(_MARGINS) * self.rng.choice((1, -1)) * max(abs(centre), fmpq(1))
        if sort == INTEGER:
            return int(value.ceil())
        return value if value.height_bits() <= 12 else fmpq((value * 1000).ceil(), 1000)

    def shrunk(self, finding: Finding) -> Finding:
        """Lower each integer for as long as the claim stays refuted."""
        for name in [term.data.name for term in self.unknowns if term.op == "var" and term.sort == INTEGER]:
            step = max(int(finding.model.values[name]), 0)
            while step:
                lower = int(finding.model.values[name]) - step
                smaller = self._examine(self.claim, finding.model.but(**{name: lower})) if lower >= 0 else None
                finding, step = (smaller, step) if smaller and smaller.status == "refuted" else (finding, step // 2)
        return finding


def _objects(claim: Claim) -> set[str]:
    """The names of all but the real numbers. A law or a kernel gets a value even if an equation gives it."""
    return {symbol.name for symbol in symbols(*claim.given, claim.shows) if symbol.sort != REAL}


def _free_to_choose(*terms: Term) -> list[Symbol]:
    return [symbol for symbol in symbols(*terms) if not symbol.opaque and symbol.sort != OUTCOME]


def _parts(formula: Term) -> list[Term]:
    """A conjunction taken apart, under quantifiers and guards too, so that each part is checked early."""
    if formula.op in ("forall", "implies"):
        return [rebuilt(formula, (formula.args[0], part)) for part in _parts(formula.args[1])]
    return [part for a in formula.args for part in _parts(a)] if formula.op == "and" else [formula]


def _sample_value(term: Term, model: Model) -> Any:
    """The value of a part of a hypothesis, with the indices that are bound around it at 1."""
    evaluator = ModelEvaluator(model, [term], WORK)
    loose = [v for v in ordered(term.free) if v.data not in evaluator.given and v.sort != OUTCOME]
    with evaluator.at({v: fmpq(1) if is_number(v) else 0 for v in loose if is_number(v) or v.sort not in READERS}):
        return evaluator.value(term)


def _rationed(prover: Prover, calls: int) -> Prover:
    answers: dict[Claim, object] = {}

    def ask(claim: Claim) -> object:
        if claim not in answers and len(answers) < calls:
            answers[claim] = prover(claim)
        return answers.get(claim)

    return ask
