"""Tactics for integrals, derivatives, limits and optima, each with the least depth at which it is tried."""

from derivations.search.analysis import changes, comparisons, existence, limits, optima, values
from derivations.search.engine import Row

# Each of these leaves at once, and at no cost, a goal that has none of its terms.
TACTICS = [
    Row(0, existence.exists, is_gamble=False),
    Row(0, changes.forwards, is_gamble=False),
    Row(0, limits.by_definition),
    Row(0, values.differentiated, is_gamble=False),
    Row(0, changes.exchanged, slices=3),
    Row(0, comparisons.together, slices=3),
    Row(0, changes.splits, slices=3),
    Row(0, values.evaluated, is_gamble=False),
    Row(0, comparisons.expanded, slices=3),
    Row(0, changes.substituted, slices=3),
    Row(0, comparisons.tails, slices=3),
    Row(1, values.in_hypotheses, slices=3),
    Row(1, limits.ordered_limits),
    Row(1, comparisons.against_sums, slices=3),
    Row(1, changes.either_way, slices=3),
    Row(1, optima.optimum, slices=3),
]
