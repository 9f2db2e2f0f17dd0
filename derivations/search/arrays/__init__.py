"""Tactics for vectors and matrices, each with the least depth at which it is tried."""

from derivations.search.arrays import geometry, means, moments, relations
from derivations.search.engine import Row

# These are tried before the hypotheses are put in working order, and before the sums and means are taken apart.
EARLY = [
    Row(0, means.factors_outside, is_gamble=False),
    Row(0, moments.mean_exists, is_gamble=False),
    Row(0, geometry.identity, is_gamble=False),
    Row(0, means.moved_inside, is_gamble=False),
]

TACTICS = [Row(0, relations.between_arrays, is_gamble=False), Row(0, geometry.inequality, slices=3)]
