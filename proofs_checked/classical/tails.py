"""From moments and moment generating functions to tails and maxima."""

from sympy import Abs, Integral, Min, Sum, exp, log, oo, sqrt, symbols

from derivations.lemmas import E, ForAll, Lemma, P, Sup, cases, chernoff, jensen, markov, rule
from proofs_checked.classical.notation import N, X, j, sigma, t, theta, x

nu, alpha = symbols("nu alpha")

chebyshev = Lemma(
    "chebyshev",
    title="Chebyshev's inequality",
    given=[t > 0, E((X - E(X)) ** 2) <= sigma**2],
    shows=P(Abs(X - E(X)) >= t) <= sigma**2 / t**2,
    by=markov((X - E(X)) ** 2, t**2),
)

sub_gaussian_tail = Lemma(
    "sub-gaussian-tail",
    title="The tails of a sub-Gaussian variable",
    given=[sigma > 0, t >= 0, ForAll(theta, E(exp(theta * X)) <= exp(theta**2 * sigma**2 / 2))],
    shows=[P(t <= X) <= exp(-(t**2) / (2 * sigma**2)), P(Abs(X) >= t) <= 2 * exp(-(t**2) / (2 * sigma**2))],
)
for _tail in sub_gaussian_tail.shows:
    sub_gaussian_tail.step(_tail, by=chernoff())

sub_exponential_tail = Lemma(
    "sub-exponential-tail",
    title="The tails of a sub-exponential variable",
    given=[
        nu > 0,
        alpha > 0,
        t >= 0,
        ForAll(theta, E(exp(theta * X)) <= exp(theta**2 * nu**2 / 2), where=Abs(theta) <= 1 / alpha),
    ],
    shows=P(Abs(X) >= t) <= 2 * exp(-Min(t**2 / nu**2, t / alpha) / 2),
)
_near = sub_exponential_tail.step(
    P(Abs(X) >= t) <= 2 * exp(-(t**2) / (2 * nu**2)), given=t <= nu**2 / alpha, by=chernoff()
)
_far = sub_exponential_tail.step(
    P(Abs(X) >= t) <= 2 * exp(-t / (2 * alpha)), given=t > nu**2 / alpha, by=chernoff(theta=1 / alpha)
)
sub_exponential_tail.qed(by=[_near, _far, cases(t <= nu**2 / alpha)])

_bell = exp(-(x**2) / 2)
_area = Integral(_bell, (x, t, oo))
gaussian_tail_upper = Lemma(
    "gaussian-tail-upper",
    title="An upper bound on the Gaussian tail integral",
    given=t > 0,
    shows=_area <= exp(-(t**2) / 2) / t,
)
gaussian_tail_upper.chain(_area).le(Integral(x / t * _bell, (x, t, oo))).eq(exp(-(t**2) / 2) / t)

gaussian_tail_lower = Lemma(
    "gaussian-tail-lower",
    title="A lower bound on the Gaussian tail integral",
    given=t > 0,
    shows=_area >= t / (1 + t**2) * exp(-(t**2) / 2),
)
(
    gaussian_tail_lower.chain(_area)
    .ge(Integral((1 - 2 / (1 + x**2) ** 2) * _bell, (x, t, oo)))
    .eq(t / (1 + t**2) * exp(-(t**2) / 2))
)

_largest = Sup(X[j], (j, 1, N))
sub_gaussian_maximum = Lemma(
    "sub-gaussian-maximum",
    title="The expected maximum of sub-Gaussian variables, dependent or not",
    given=[
        sigma > 0,
        N >= 1,
        ForAll((j, 1, N), ForAll(theta, E(exp(theta * X[j])) <= exp(theta**2 * sigma**2 / 2))),
    ],
    shows=E(_largest) <= sigma * sqrt(2 * log(N)),
)
_proof, _total = sub_gaussian_maximum, Sum(exp(theta * X[j]), (j, 1, N))
_mgf = _proof.step(E(exp(theta * X[j])) <= exp(theta**2 * sigma**2 / 2), given=[j >= 1, j <= N])
_each = _proof.step(
    E(X[j]) < oo,
    given=[j >= 1, j <= N],
    by=[_mgf(theta=1), _mgf(theta=-1), rule("dominated", X[j], -exp(-X[j]), exp(X[j]))],
)
_exists = _proof.step(E(_largest) < oo, by=_each)
_term = _proof.step(
    exp(theta * X[j]) <= _total, given=[j >= 1, j <= N], by=rule("sum_exceeds_term", _total, j), alone=True
)
_below = _proof.step(exp(theta * _largest) <= _total, by=[_term, rule("extremum_attained", _largest, 1, N)])
_summed = (
    _proof.chain(E(_total))
    .eq(Sum(E(exp(theta * X[j])), (j, 1, N)), by=[_mgf, rule("mean_of_sum", _total)])
    .le(N * exp(theta**2 * sigma**2 / 2), by=_mgf)
)
_bounded = _proof.step(
    E(exp(theta * _largest)) < oo,
    given=theta > 0,
    by=[_below, _summed, rule("dominated", exp(theta * _largest), 0, _total)],
)
_chain = (
    _proof.chain(exp(theta * E(_largest)), given=theta > 0)
    .le(E(exp(theta * _largest)), by=[_exists, _bounded, jensen(exp(theta * x), x, at=_largest)])
    .le(E(_total), by=[_below, _bounded, _summed])
    .le(N * exp(theta**2 * sigma**2 / 2), by=_summed)
)
_logs = _proof.step(theta * E(_largest) <= log(N) + theta**2 * sigma**2 / 2, given=theta > 0, by=_chain)
_best = _proof.step(_proof.shows, given=E(_largest) > 0, by=_logs(theta=E(_largest) / sigma**2))
_proof.qed(by=[_exists, _best, cases(E(_largest) > 0)])
