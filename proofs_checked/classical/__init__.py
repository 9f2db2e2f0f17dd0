"""Classical results of concentration, learning theory and optimisation, for other proofs to build on."""

from proofs_checked.classical.bounded import (
    hoeffding,
    hoeffding_lemma,
    hoeffding_mean,
    hoeffding_mgf,
    multiplicative_chernoff,
)
from proofs_checked.classical.functions import efron_stein, mcdiarmid
from proofs_checked.classical.information import donsker_varadhan, fano, gibbs, pinsker
from proofs_checked.classical.learning import anytime_hoeffding, finite_class, margin_peeling, massart, occam, pac_bayes
from proofs_checked.classical.martingales import azuma, azuma_hoeffding, conditional_hoeffding_lemma
from proofs_checked.classical.moments import cantelli, expected_maximum, paley_zygmund
from proofs_checked.classical.online import elliptical_potential, hedge
from proofs_checked.classical.optimisation import (
    descent_lemma,
    gradient_descent,
    online_gradient_descent,
    projection,
    stochastic_gradient_descent,
)
from proofs_checked.classical.stopping import ville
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
    "cantelli",
    "chebyshev",
    "conditional_hoeffding_lemma",
    "descent_lemma",
    "donsker_varadhan",
    "efron_stein",
    "elliptical_potential",
    "expected_maximum",
    "fano",
    "finite_class",
    "gaussian_tail_lower",
    "gaussian_tail_upper",
    "gibbs",
    "gradient_descent",
    "hedge",
    "hoeffding",
    "hoeffding_lemma",
    "hoeffding_mean",
    "hoeffding_mgf",
    "margin_peeling",
    "massart",
    "mcdiarmid",
    "multiplicative_chernoff",
    "occam",
    "online_gradient_descent",
    "pac_bayes",
    "paley_zygmund",
    "pinsker",
    "projection",
    "stochastic_gradient_descent",
    "sub_exponential_tail",
    "sub_gaussian_maximum",
    "sub_gaussian_tail",
    "ville",
]
