"""Points of a step: many rough ones to screen it and its edits, and one that the kernel confirms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from derivations.kernel import terms
from derivations.kernel.claims import Claim
from derivations.kernel.definedness import defined, plainly_integer
from derivations.kernel.precision import precision
from derivations.kernel.terms import INTEGER, IllFormedError, Term, num
from derivations.search.hunt import DEEP, QUICK, Certifier, Hunt
from derivations.search.points import Sample, Style, samples
from derivations.search.points.estimates import UNKNOWN, degree, tester
from derivations.search.slips.instances import Instance
from derivations.search.witnesses import Witness, witness
from derivations.theory.readings import Reading

_STYLES = (Style(0.5, 0.8, 0, 0, 0), Style(0.8, 1.3, 0, 0, 0), Style(1.6, 2.5, 0, 0, 0))
_SIZES = (3, 4)  # of a count, where the hypotheses allow it


class World(NamedTuple):
    """One instance, with its hypotheses and some points that meet them."""

    instance: Instance
    given: tuple[Term, ...]
    points: tuple[Sample, ...]


class Points:
    """Points at which a step is defined, what is `given` holds, and its parameters are positive if they can be."""

    def __init__(self, reading: Reading, given: Sequence[Term], count: int = 3) -> None:
        self.reading, self.shows, self.count = reading, reading.claim.shows, count
        self.stated = terms.conjuncts(*given)
        self.given, self.values = _solved(self.stated)

    @cached_property
    def worlds(self) -> list[World]:
        return [world for size in _SIZES if (world := self._world(size))]

    def _world(self, size: int) -> World | None:
        with suppress(ArithmeticError, IllFormedError):
            shows = terms.substitute(self.shows, self.values)
            instance = Instance({**self._counts(shows, size), **self.values}, self.reading.operations, size)
            small = instance.of(self.shows)
            stated = [
                instance.of(formula) for formula in sorted(self.given, key=lambda formula: formula.op == "forall")
            ]
            given = terms.conjuncts(*stated, *(c for c in terms.conjuncts(defined(small)) if not c.has_binder))
            positive = [
                v > 0
                for v in instance.values.values()
                if v.op == "var" and instance.symbols[v.data] in self.reading.positive
            ]
            for more in (positive, []) if positive else ([],):
                if found := samples((*given, *more), [small], self.count, size, _STYLES):
                    return World(instance, (*given, *more), found)
        return None

    def _counts(self, shows: Term, size: int) -> dict[Term, Term]:
        """Small values for what stands in a limit or an index."""
        parts = list(terms.subterms(shows, *self.given))
        limits = [limit for part in parts if part.op in ("sum", "product") for limit in part.args[2:]]
        limits += [part.args[2] for part in parts if part.op in ("sup", "inf") and part.args[0].sort == INTEGER]
        free = terms.all_of(shows, *self.given).free
        counted = {v for limit in limits for v in terms.variables(limit) & free if terms.is_number(v)}
        if counted:
            counted |= {
                v for part in parts if part.op in ("entry", "call") for v in part.free & free if v.sort == INTEGER
            }
        if not counted:
            return {}
        plain = [
            h
            for h in self.given
            if h.free & counted and not any(t.op in ("entry", "call") or t.has_binder for t in terms.subterms(h))
        ]
        chosen: dict[Term, Term] = {}
        for rank, variable in enumerate(
            sorted(counted, key=lambda v: (v.data.name.islower() and v.data.name not in "nm", v.rank))
        ):
            for value in (size + 1 - rank % 2 if rank < 2 else 2, 2, 1, 6, 12, 0):
                trial = {**chosen, variable: num(value)}
                if not plain or samples([terms.substitute(h, trial) for h in plain], count=1):
                    chosen = trial
                    break
        return chosen

    def truths(self, formula: Term) -> Iterator[bool | None]:
        """At each point, and None where it has no value."""
        for world in self.worlds:
            try:
                test = tester(world.instance.of(formula))
            except (ArithmeticError, IllFormedError):
                yield None
                continue
            for point in world.points:
                point.work = 0
                with precision(point.bits):
                    truth = degree(test, point)
                yield None if truth == UNKNOWN else truth > UNKNOWN

    def always(self, formula: Term) -> bool:
        """Whether it holds at some point, and fails at none."""
        holds = False
        for truth in self.truths(formula):
            if truth is False:
                return False
            holds |= bool(truth)
        return holds

    @cached_property
    def failures(self) -> float:
        """The share of the points at which the step fails."""
        known = [truth for truth in self.truths(self.shows) if truth is not None]
        return known.count(False) / len(known) if known else 0.0

    def confirmed(self) -> Witness | None:
        """An exact point at which the kernel finds that the hypotheses hold and the step is false."""
        for instance, given, _ in self.worlds:
            claim = Claim((*given, *instance.distinct()), instance.of(self.shows))
            hunt = Hunt(claim, Certifier(claim))
            if found := hunt.run(QUICK) or hunt.run(DEEP):
                point = witness(*found)
                counts = {v.data.name: value for v, value in instance.counts.items() if value.op == "num"}
                return None if point.undefined else point._replace(values={**counts, **point.values})
        return None


def _solved(given: Iterable[Term]) -> tuple[list[Term], dict[Term, Term]]:
    """The hypotheses but those that define a variable, and the values that these give."""
    rest, values = list[Term](), dict[Term, Term]()
    for formula in given:
        name, value = terms.substitute(formula, values).args if formula.op == "==" else (formula, formula)
        if name.op == "var" and not terms.mentions(value, name) and (name.sort != INTEGER or plainly_integer(value)):
            values = {v: terms.substitute(old, {name: value}) for v, old in values.items()} | {name: value}
        else:
            rest.append(formula)
    return [terms.substitute(formula, values) for formula in rest], values
