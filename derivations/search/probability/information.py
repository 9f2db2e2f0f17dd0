"""Shannon's inequalities between the entropies in sight, from which a comparison of them follows linearly."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations

from derivations.kernel.facts.information import measured_by
from derivations.kernel.terms import Term, is_comparison
from derivations.search.probability.algebras import speaks_of_independence
from derivations.search.probability.quantities import means_in, outcome_for
from derivations.search.probability.sides import Sides
from derivations.search.scripts import Moves, Script, using

MOST_ENTROPIES = 8


def shannon(script: Script, sides: Sides) -> Iterator[Moves]:
    w = outcome_for(script.goal.shows, *script.goal.given)
    if not any(measured_by(mean, w) for mean in means_in(sides.formula)):
        return
    in_sight = means_in(sides.formula, *filter(is_comparison, script.goal.given))
    sets = dict([(mean, own) for mean in in_sight if (own := {*measured_by(mean, w)})][:MOST_ENTROPIES])

    def largest_in(whole: set[Term]) -> list[Term]:
        return sorted((mean for mean, own in sets.items() if own <= whole), key=lambda mean: len(sets[mean]))[-1:]

    def all_of_them(trial: Script) -> None:
        for small, large in [*permutations(sets, 2), *zip(sets, sets, strict=True)]:
            if sets[small] <= sets[large]:
                trial.attempt(using("entropy_submodular", large, large, small, large))
        for a, b in combinations(sets, 2):
            if not (sets[a] <= sets[b] or sets[b] <= sets[a]):
                (both,) = largest_in(sets[a] | sets[b])
                trial.attempt(using("entropy_submodular", a, b, both, *largest_in(sets[a] & sets[b])))
                if sets[both] == sets[a] ^ sets[b] and any(map(speaks_of_independence, trial.goal.given)):
                    trial.attempt(using("entropy_additive", a, b, both))

    yield all_of_them
