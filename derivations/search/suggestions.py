"""After a refutation, looks for a simple repair that the kernel proves.

Each candidate must first survive the points that broke the claim, then a hunt of its own, and only then goes to the
prover. So a claim with no simple repair costs little.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, permutations
from random import Random
from typing import NamedTuple

from flint import arb

from derivations.kernel.claims import Claim, RejectedError
from derivations.kernel.counterexamples import is_opaque
from derivations.kernel.definedness import defined
from derivations.kernel.precision import precision
from derivations.kernel.proofs import Proof, replay
from derivations.kernel.terms import (
    INTEGER,
    ONE,
    ZERO,
    Symbol,
    Term,
    all_of,
    conjuncts,
    entry,
    forall,
    implies,
    is_comparison,
    make,
    mul,
    num,
    var,
)
from derivations.printing import show
from derivations.rewriting import MIRRORED
from derivations.search.hunt import DEEP, QUICK, Hunt
from derivations.search.hunt.trials import Outcome, Setting, Target
from derivations.search.points import Genome, Sample, Space, Style, samples
from derivations.search.points.estimates import UNKNOWN, degree, tester
from derivations.search.points.plans import Unknown, unknowns
from derivations.search.points.spaces import BITS
from derivations.search.prover import prove

_EFFORT, _MOST_HUNTS, _MOST_PROOFS = 0.1, 8, 2
_FACTORS = (2, 3, 4, 8)
_SIGNS = (("!=", 0), (">=", 0), (">", 0))
_RANGES = (("<=", 1), ("<", 1), (">=", 1), (">", 1), (">=", 3), ("<=", 0))
_INDEX = var("i", INTEGER)
_STYLES = (Style(1, 0.6, 0.6, 0.35), Style(), Style(3, 1.3, 0.2, 0.3))


class Suggestion(NamedTuple):
    claim: Claim
    proof: Proof
    text: str


def suggest(claim: Claim) -> Suggestion | None:
    if is_opaque(claim):
        return None
    with precision(BITS):
        broken = _breaking_points(claim)
        likely = (repair for repair in _repairs(claim, broken) if all(_survives(repair, point) for point in broken))
        unrefuted = (repair for repair in islice(likely, _MOST_HUNTS) if _withstands_hunt(repair))
        for repair in islice(unrefuted, _MOST_PROOFS):
            if isinstance(proof := prove(repair, (), _EFFORT), Proof):
                return replayed(claim, repair, proof)
    return None


def replayed(claim: Claim, repair: Claim, proof: Proof) -> Suggestion:
    """The suggestion, if the proof holds and the repair is not vacuous; else `RejectedError`."""
    given, shows = tuple(repair[0]), repair[1]
    if given[: len(claim.given)] != claim.given or not samples(given, count=1):
        raise RejectedError("not a repair of this claim")
    replay((repair := Claim(given, shows)).goal(), proof)
    added = " and ".join(map(_shown, given[len(claim.given) :]))
    text = "it holds" if shows is claim.shows else f"{show(shows)} holds"
    return Suggestion(repair, proof, f"{text} if also {added} (proved)" if added else f"{text} (proved)")


def _shown(hypothesis: Term) -> str:
    """A hypothesis on every index, as a claim file has it."""
    if hypothesis.op == "forall" and hypothesis.body.args[:1] == (hypothesis.variable >= 0,):
        return f"{show(hypothesis.body.args[1])} for all {show(hypothesis.variable)}"
    return show(hypothesis)


def _breaking_points(claim: Claim) -> list[Sample]:
    target, rng, setting = Target(claim), Random(0), Setting(Space(claim.given, [claim.shows]))
    trials = [target.trial(Genome(rng, _STYLES[k % len(_STYLES)]), setting) for k in range(45)]
    points = [trial.sample for trial in trials if trial.sample is not None and trial.outcome > Outcome.HOLDS]
    hunt = Hunt(claim, lambda sample, stage: (sample,))
    return points or list(hunt.run(QUICK) or hunt.run(DEEP) or ())


def _survives(repair: Claim, point: Sample) -> bool:
    """Whether the repair holds at the point, or its hypotheses shut the point out."""
    point.work, point.horizon = 0, 12
    return degree(tester(repair.shows), point) > UNKNOWN or any(
        degree(tester(h), point) <= UNKNOWN for h in repair.given
    )


def _withstands_hunt(repair: Claim) -> bool:
    hunt = Hunt(repair, lambda sample, stage: True)
    return not (hunt.run(QUICK) or hunt.run(DEEP)) and bool(samples(repair.given, count=1))


def _repairs(claim: Claim, broken: list[Sample]) -> Iterator[Claim]:
    """The smallest changes first."""
    given, shows = claim
    if is_comparison(shows) and shows.op in ("<", ">"):
        yield Claim(given, make(shows.op + "=", *shows.args))
    if is_comparison(shows) and shows.op not in ("==", "!="):
        yield Claim(given, make(MIRRORED[shows.op], *shows.args))
    domain = [c for c in conjuncts(defined(shows)) if is_comparison(c) and any(p.holds(c) is False for p in broken)]
    used = list(dict.fromkeys(u for formula in (shows, *given) for u in unknowns(formula)))
    yield from _assuming(claim, [*_limits(used, _SIGNS), *([all_of(*domain)] if domain else [])], broken)
    if is_comparison(shows):
        yield from (Claim(given, relation) for relation in _rescaled(shows, broken))
    yield from _assuming(claim, [*_limits(used, _RANGES), *_orders(used)], broken)


def _assuming(claim: Claim, hypotheses: list[Term], broken: list[Sample]) -> Iterator[Claim]:
    for added in map(conjuncts, hypotheses):
        repair = Claim((*claim.given, *added), claim.shows)
        # A hypothesis that pins a variable to one value repairs nothing.
        if all(_survives(repair, point) for point in broken) and samples((*claim.given, *map(_strict, added)), count=1):
            yield repair


def _limits(used: list[Unknown], limits: tuple[tuple[str, int], ...]) -> Iterator[Term]:
    for op, limit in limits:
        for x in used:
            if isinstance(x, Symbol):
                yield _always(make(op, entry(x, _INDEX), limit))
            elif x.sort != INTEGER:
                yield make(op, x, limit)
            elif "<" not in op:
                yield x >= limit + 1 if op == ">" else make(op, x, limit)


def _orders(used: list[Unknown]) -> Iterator[Term]:
    numbers = [u for u in used if isinstance(u, Term)][:6]
    yield from (x <= y for x, y in permutations(numbers, 2) if x.sort == y.sort)
    for sequence in (u for u in used if isinstance(u, Symbol)):
        yield from (_always(make(op, entry(sequence, _INDEX + 1), entry(sequence, _INDEX))) for op in ("<=", ">="))


def _always(formula: Term) -> Term:
    return forall(_INDEX, implies(_INDEX >= 0, formula))


def _strict(hypothesis: Term) -> Term:
    if hypothesis.op in ("forall", "implies"):
        return make(hypothesis.op, hypothesis.args[0], _strict(hypothesis.args[1]))
    return make(hypothesis.op[0], *hypothesis.args) if hypothesis.op in ("<=", ">=") else hypothesis


def _rescaled(shows: Term, broken: list[Sample]) -> Iterator[Term]:
    op, (left, right) = shows.op, shows.args
    if op == "!=":
        return
    if op == "==":
        yield from (make("==", left, _times(factor, right)) for k in _FACTORS for factor in (num(k), num(1, k)))
        yield from (make("==", left, -right), left <= right, left >= right)
    elif right is not ZERO:
        sizes = [value for point in broken if (value := point.value(right)) is not None]
        grows = ("<" in op) == all(size >= arb(0) for size in sizes)
        yield from (make(op, left, _times(num(k) if grows else num(1, k), right)) for k in _FACTORS)


def _times(factor: Term, term: Term) -> Term:
    """The product, as a person would write it."""
    op, args = term.op, term.args
    if op == "num" and term.data.height_bits() < 10:
        return num(factor.data * term.data)
    if op == "div" and args[1].op == "num" and (below := args[1].data / factor.data).q == 1:
        return args[0] if below == 1 else args[0] / num(below)
    if op == "div" and factor.data.q == 1:
        return _times(factor, args[0]) / args[1]
    if op == "mul" and (args[0].op == "num" or factor.data.q == 1):
        return mul(part for part in (_times(factor, args[0]), *args[1:]) if part is not ONE)
    return factor * term if factor.data.q == 1 else term / num(factor.data.q)
