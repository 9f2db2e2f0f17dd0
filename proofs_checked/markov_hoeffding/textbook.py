"""Textbook facts on integrals, kernels and chains, which the paper uses without saying."""

from sympy import Eq, exp

from derivations.lemmas import Citation, E, Exists, ForAll, Known, Random
from derivations.lemmas import words as w
from proofs_checked.markov_hoeffding.notation import (
    TV,
    A,
    P,
    X,
    a,
    act,
    b,
    c,
    difference,
    dirac,
    evolve,
    f,
    g,
    i,
    indicators,
    integrable,
    k,
    mean,
    mu,
    nu,
    phi,
    theta,
    within,
    x,
    xi,
)

_INTEGRAL = "Billingsley, Probability and Measure, Section 16"
_CHAINS = "Douc, Moulines, Priouret and Soulier, Markov Chains (2018), Chapter 1"

linear = Citation(
    "integral-is-linear",
    source=_INTEGRAL,
    shows=[Eq(mean(mu, w.combination(a, f, b, g)), a * mean(mu, f) + b * mean(mu, g)), Eq(mean(mu, w.constant(c)), c)],
)
monotone = Citation(
    "integral-is-monotone",
    source=_INTEGRAL,
    given=ForAll(x, (a <= f(x)) & (f(x) <= g(x)) & (g(x) <= b)),
    shows=mean(mu, f) <= mean(mu, g),
)
at_point = Citation("integral-at-a-point", source=_INTEGRAL, shows=Eq(mean(dirac(x), f), f(x)))
bounded_is_integrable = Citation("bounded-is-integrable", source=_INTEGRAL, given=within(f, a, b), shows=integrable(f))
stays_integrable = Citation(
    "kernel-keeps-integrability",
    title="Pᵏf is integrable if f is, by Tonelli's theorem",
    source=_CHAINS,
    given=[integrable(f), k >= 0],
    shows=integrable(act(P, k, f)),
)
duality = Citation(
    "kernel-duality",
    title="(μPᵏ)(f) = μ(Pᵏf)",
    source=_CHAINS,
    given=[integrable(f), k >= 0],
    shows=Eq(mean(evolve(mu, P, k), f), mean(mu, act(P, k, f))),
)
semigroup = Citation(
    "chapman-kolmogorov",
    source=_CHAINS,
    given=[integrable(f), k >= 0],
    shows=[Eq(act(P, 0, f)(x), f(x)), Eq(act(P, 1, act(P, k, f))(x), act(P, k + 1, f)(x))],
)
markov_property = Citation(
    "markov-property",
    source=_CHAINS,
    given=[w.markov_chain(X, P, mu), integrable(f), i >= 0],
    shows=[Known(f(X[i]), i), Eq(E(f(X[i + 1]), given=i), act(P, 1, f)(X[i]))],
)
marginals = Citation(
    "law-of-a-chain",
    title="X_i has the law μPⁱ",
    source=_CHAINS,
    given=[w.markov_chain(X, P, mu), integrable(f), i >= 0],
    shows=Eq(E(f(X[i])), mean(evolve(mu, P, i), f)),
)

Z, L = Random("Z"), Random("L")
hoeffding_lemma = Citation(
    "conditional-hoeffding-lemma",
    source="Douc et al. 2018, Lemma 23.1.4",
    given=[Known(L, k), L <= Z, Z <= L + A, Eq(E(Z, given=k), 0)],
    shows=E(exp(theta * Z), given=k) <= exp(theta**2 * A**2 / 8),
)
plain_hoeffding_lemma = Citation(
    "hoeffding-lemma",
    source="Douc et al. 2018, Lemma 23.1.4",
    given=[a <= Z, a + A >= Z],
    shows=E(exp(theta * (Z - E(Z)))) <= exp(theta**2 * A**2 / 8),
)

oscillation = Citation(
    "total-variation-and-span",
    source="Douc et al. 2018, Appendix D.2",
    given=within(f, a, a + c),
    shows=[w.finite_ipm(indicators, mu, nu), difference(mu, nu, f) <= c * TV(mu, nu)],
)
jordan = Citation(
    "jordan-decomposition",
    title="The difference of two laws is their TV distance times a difference of laws",
    source="Billingsley, Probability and Measure, Section 32",
    shows=Exists([phi, xi], ForAll(f, Eq(mean(mu, f) - mean(nu, f), TV(mu, nu) * (mean(phi, f) - mean(xi, f))))),
)
mixture = Citation(
    "mixture-of-laws",
    source=_INTEGRAL,
    given=[c >= 0, c <= 1],
    shows=Exists(xi, ForAll(f, Eq(mean(xi, f), c * mean(mu, f) + (1 - c) * mean(nu, f)))),
)
