"""Classical concentration inequalities and their first uses in learning theory, for other proofs to build on."""

from proofs_checked.classical.bounded import (
    hoeffding,
    hoeffding_lemma,
    hoeffding_mean,
    hoeffding_mgf,
    multiplicative_chernoff,
)
from proofs_checked.classical.learning import anytime_hoeffding, finite_class, margin_peeling, massart, occam
from proofs_checked.classical.martingales import azuma, azuma_hoeffding, conditional_hoeffding_lemma, mcdiarmid
from proofs_checked.classical.tails import (
    chebyshev,
    gaussian_tail_lower,
    gaussian_tail_upper,
    sub_exponential_tail,
    sub_gaussian_maximum,
    sub_gaussian_tail,
)
from proofs_checked.classical.variance import bennett, bernstein

__all__ = [
    "anytime_hoeffding",
    "azuma",
    "azuma_hoeffding",
    "bennett",
    "bernstein",
    "chebyshev",
    "conditional_hoeffding_lemma",
    "finite_class",
    "gaussian_tail_lower",
    "gaussian_tail_upper",
    "hoeffding",
    "hoeffding_lemma",
    "hoeffding_mean",
    "hoeffding_mgf",
    "margin_peeling",
    "massart",
    "mcdiarmid",
    "multiplicative_chernoff",
    "occam",
    "sub_exponential_tail",
    "sub_gaussian_maximum",
    "sub_gaussian_tail",
]
