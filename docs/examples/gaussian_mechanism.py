"""The exact privacy of the Gaussian mechanism.

Adding normal noise of deviation sigma to a query of sensitivity 1 is (eps, delta)-differentially private exactly when

    Phi(1/(2 sigma) - eps sigma) - exp(eps) Phi(-1/(2 sigma) - eps sigma) <= delta.

The formula is due to Balle and Wang (2018).
"""

from math import exp, expm1, log, sqrt

from scipy.special import log_ndtr, ndtr

from derivations import Bound
from derivations.testing import assert_implements

delta = Bound(
    "Phi(1/(2*sigma) - eps*sigma) - exp(eps)*Phi(-1/(2*sigma) - eps*sigma)",
    given=["0 < eps <= 1000", "1/100 <= sigma <= 100"],
)

# It is the most by which one output's law exceeds exp(eps) times its neighbour's. Here that is at eps = 1, sigma = 2.
excess = Bound("Integral(exp(-(x - 1)**2/8) - E*exp(-x**2/8), (x, 9/2, oo))/sqrt(8*pi)")
assert abs(excess.evaluate(digits=20) / delta.evaluate(eps=1, sigma=2) - 1) < 1e-14

least_noise = delta.inverse("sigma", at_most="target", given="0 < target < 1")
print("The least sigma for delta = 1e-5, and the textbook's sqrt(2 log(1.25/delta))/eps with the delta that it gives:")
for eps in 0.5, 1, 10:
    exact, textbook = least_noise.evaluate(eps=eps, target="1e-5", digits=10), sqrt(2 * log(1.25e5)) / eps
    gives = float(delta.evaluate(eps=eps, sigma=textbook))
    print(f"  eps = {eps:<4} {float(exact):.4f}  {textbook:.4f}  {gives:.1e}{'  (not private)' * (gives > 1e-5)}")


def as_written(eps, sigma):
    return ndtr(1 / (2 * sigma) - eps * sigma) - exp(eps) * ndtr(-1 / (2 * sigma) - eps * sigma)


def in_logarithms(eps, sigma):
    first, second = log_ndtr(1 / (2 * sigma) - eps * sigma), eps + log_ndtr(-1 / (2 * sigma) - eps * sigma)
    return -exp(first) * expm1(min(second - first, 0))


try:
    assert_implements(as_written, delta)
except AssertionError as failure:
    print(f"\n{failure}")
else:
    raise SystemExit("the overflow of exp(eps) was missed")

print("\nin_logarithms:", assert_implements(in_logarithms, delta, rtol=1e-8, accurate=True))
