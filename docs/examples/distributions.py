"""Tests SciPy's distributions, and two confidence intervals of statsmodels, against their definitions.

SciPy 1.17 takes `laplace.logpdf` as the logarithm of the density, so it gives -inf where the density underflows.
"""

from hypothesis import settings
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from derivations import Bound
from derivations.testing import assert_implements

FEWER = settings(max_examples=25)  # for the intervals, whose every value is solved for


def report(title, function, bound, **options):
    print(f"\n{title}")
    try:
        print(assert_implements(function, bound, **options))
    except AssertionError as failure:
        print(failure)


report("norm.sf", stats.norm.sf, Bound("erfc(x/sqrt(2))/2"), arrays=True, accurate=True)
report("norm.logcdf", stats.norm.logcdf, Bound("log(Phi(x))"), arrays=True, accurate=True)
report("expon.cdf", stats.expon.cdf, Bound("1 - exp(-x)", "x >= 0"), arrays=True, accurate=True)
report("laplace.logpdf", stats.laplace.logpdf, Bound("log(exp(-Abs(x))/2)"), arrays=True)

mass = Bound("binomial(n, k)*p**k*(1 - p)**(n - k)", ["0 <= k <= n <= 2000", "0 < p < 1"])
report("binom.pmf", lambda k, n, p: stats.binom.pmf(k, n, p), mass, arrays=True)

# Each interval is a pair (low, high), for k successes in n trials, at the level 1 - alpha.
# Wilson keeps each p under which k is within z deviations of its mean.
TRIALS = ["0 <= k <= n", "n >= 1", "1e-6 <= alpha <= 1/2"]
scored = ["0 <= p <= 1", "(k - n*p)**2 <= 2*erfinv(1 - alpha)**2*n*p*(1 - p)"]
wilson = [Bound.implicit(**{end: "p"}, where=scored, given=TRIALS, integer=["k", "n"]) for end in ("least", "largest")]
# At k = 0 its lower end is 0 only to within rounding, hence atol.
report("Wilson", lambda k, n, alpha: proportion_confint(k, n, alpha, "wilson"), wilson, atol=1e-15, settings=FEWER)

# Clopper and Pearson keep each p under which neither tail of the binomial, from k outwards, is below alpha/2.
INNER = ["1 <= k < n <= 1000", "1e-6 <= alpha <= 1/2"]
upper_tail, lower_tail = "betainc(k, n - k + 1, p)", "1 - betainc(k + 1, n - k, p)"
clopper_pearson = (
    Bound.implicit(least="p", where=["0 < p < 1", f"{upper_tail} >= alpha/2"], given=INNER, integer=["k", "n"]),
    Bound.implicit(largest="p", where=["0 < p < 1", f"{lower_tail} >= alpha/2"], given=INNER, integer=["k", "n"]),
)
report(
    "Clopper-Pearson",
    lambda k, n, alpha: proportion_confint(k, n, alpha, "beta"),
    clopper_pearson,
    examples=[{"k": 81, "n": 263, "alpha": 0.05}],
    settings=FEWER,
)
