"""Lemma 21, corrected. The proof is the paper's, with the weights (mu[p] + 1/m)/2 in place of (150)."""

from typing import Any

from sympy import Abs, Eq, Sum, exp

from derivations.lemmas import *
from derivations.lemmas import words as w
from proofs_checked.mixed_mkl import meanings
from proofs_checked.mixed_mkl.bernstein import (
    CONSTANTS,
    C,
    V,
    chain_mgf,
    convexity,
    eta,
    excess,
    gamma,
    lemma_21,
    spread,
)
from proofs_checked.mixed_mkl.notation import *

pi_Q = w.stationary(Q)
own_gap, own_variance = w.pseudo_gap(Q), w.variance(pi_Q, f)
CENTRED = ForAll(x, Abs(f(x) - w.mean(pi_Q, f)) <= C)


def exponent(steps: Any, gap: Any, variance: Any, at: Any = theta) -> Any:
    return 2 * (steps + 1 / gap) * variance / gap * at**2 / (1 - 10 * C * Abs(at) / gap)


paulin_bernstein = Citation(
    "paulin-bernstein",
    source="Paulin 2015, proof of Theorem 3.4 (the paper's [15]), for ±f/C",
    given=[w.ergodic(Q), k >= 1, CENTRED, 10 * C * Abs(theta) < own_gap],
    shows=chain_mgf(w.stationary_chain(Q)) <= exp(exponent(k, own_gap, own_variance)),
)
change_of_measure = Citation(
    "change-of-measure",
    source="Billingsley 1995, Probability and Measure, Theorem 16.11 (the paper's [5])",
    given=[
        w.ergodic(Q),
        k >= 1,
        CENTRED,
        w.runs_as(Z, Q, k),
        w.begins_with(Z, nu),
        w.bounded_density(nu, pi_Q),
        w.density_bound(nu, pi_Q) <= eta,
    ],
    shows=chain_mgf(Z) <= eta * chain_mgf(w.stationary_chain(Q)),
)

one_chain_mgf = proof = Lemma(
    "chain-mgf",
    title="(140) to (143), corrected",
    given=[
        *change_of_measure.given,
        eta >= 1,
        C > 0,
        gamma > 0,
        gamma <= own_gap,
        own_variance <= V,
        10 * C * Abs(theta) < gamma,
    ],
    shows=chain_mgf(Z) <= eta * exp(exponent(k, gamma, V)),
)
positive = proof.use(meanings.variance_value(rho=pi_Q, M=C))
weaker = proof.step(
    exponent(k, u, v) <= exponent(k, gamma, V),
    given=[k >= 1, C > 0, gamma > 0, gamma <= u, v >= 0, v <= V, 10 * C * Abs(theta) < gamma],
    alone=True,
)
(
    proof.chain(chain_mgf(Z))
    .le(eta * chain_mgf(w.stationary_chain(Q)), by=change_of_measure)
    .le(eta * exp(exponent(k, own_gap, own_variance)), by=paulin_bernstein)
    .le(eta * exp(exponent(k, gamma, V)), by=[positive, weaker(u=own_gap, v=own_variance)])
)

sub_gamma = proof = Lemma(
    "sub-gamma-tail",
    title="The Chernoff bound from (156) to (157)",
    given=[
        v > 0,
        c > 0,
        t >= 0,
        ForAll(theta, E(exp(theta * U)) <= eta * exp(v * theta**2 / (1 - c * Abs(theta))), where=c * Abs(theta) < 1),
    ],
    shows=P(Abs(U) >= t) <= 2 * eta * exp(-(t**2) / (4 * v + 2 * c * t)),
    by=chernoff(theta=t / (2 * v + c * t)),
)

lemma_21_corrected = proof = lemma_21.corrected(
    given=[*FIXED, *START, ForAll(chains, w.bounded_density(nu, pi_[p])), *CONSTANTS, u >= 0],
    shows=P(Abs(excess) / n >= u) <= 2 * eta * exp(-n * u**2 * gamma / (spread + 40 * m * u * C)),
    note="The design is fixed, C bounds |f − E f| on every chain, and 20uC becomes 40·m·uC for m chains.",
)
own, share = w.strand(X, p), Let("w_p", (mu[p] + 1 / m) / 2, of=p)
own_sum = Let("S_p", Sum(f(own[i]) - w.mean(pi_[p], f), (i, 1, length[p])), of=p)
variance_, slope = Let("v_n", 2 * V * n * m * (1 + 1 / gamma) / gamma), Let("c_m", 20 * m * C / gamma)
ALLOWED, top = slope * Abs(theta) < 1, variance_ * theta**2 / (1 - slope * Abs(theta))
design, weights, start = (
    proof.use(meanings.fixed_design),
    proof.use(meanings.pool_weights),
    proof.use(meanings.strand_start),
)
lengths = proof.step([Eq(length[p], mu[p] * n), length[p] >= 1], given=IN_POOL, by=design)
shares = proof.step([share[p] > 0, 2 * m * share[p] >= 1, mu[p] <= m * share[p] ** 2], given=IN_POOL)
ONE = [n >= 1, m >= 1, k >= 1, V > 0, C > 0, gamma > 0, ALLOWED, c > 0, 2 * m * c >= 1, k <= n * m * c**2]
within_ = proof.step(10 * C * Abs(theta / c) <= 20 * m * C * Abs(theta), given=ONE, alone=True)
fewer = proof.step((k + 1 / gamma) / c**2 <= n * m * (1 + 1 / gamma), given=ONE, by=have(1 <= n * m * c**2), alone=True)
monotone = proof.step(
    2 * v * V / gamma * theta**2 / (1 - t / gamma) <= top,
    given=[*ONE, v >= 0, v <= n * m * (1 + 1 / gamma), t <= 20 * m * C * Abs(theta)],
    by=have(1 - t / gamma >= 1 - slope * Abs(theta)),
    alone=True,
)
scaled = proof.step(
    [10 * C * Abs(theta / c) < gamma, exponent(k, gamma, V, theta / c) <= top],
    given=ONE,
    by=[within_, fewer, monotone(v=(k + 1 / gamma) / c**2, t=10 * C * Abs(theta / c))],
    alone=True,
)
HERE = [*IN_POOL, ALLOWED]
fits = proof.step(
    [10 * C * Abs(theta / share[p]) < gamma, exponent(length[p], gamma, V, theta / share[p]) <= top],
    given=HERE,
    by=[lengths, shares, scaled(k=length[p], c=share[p])],
)
one = proof.use(
    one_chain_mgf(Z=own, Q=P_[p], k=length[p], theta=theta / share[p]),
    given=HERE,
    by=[design, start, lengths, shares, fits],
)
part = E(exp(theta * own_sum[p] / share[p]))
own_top = exponent(length[p], gamma, V, theta / share[p])
raised = proof.step(eta * exp(v) <= eta * exp(t), given=[v <= t, eta >= 1], alone=True)
each = proof.step(part <= eta * exp(top), given=HERE, by=[shares, one, fits, raised(v=own_top, t=top)])
total = proof.step(Eq(Sum(share[p], chains), 1), by=weights)
mixed = proof.use(
    convexity({S[p]: theta * own_sum[p], weight[p]: share[p]}, m=N), given=ALLOWED, by=[shares, total, each]
)
split = (
    proof.chain(excess)
    .eq(
        Sum(Sum(f(own[i]), (i, 1, length[p])) - n * mu[p] * w.mean(pi_[p], f), chains),
        by=[design, meanings.strands(m=N)],
    )
    .eq(Sum(own_sum[p], chains), by=lengths)
)
same = rule("same_mean", exp(theta * excess), exp(Sum(theta * own_sum[p], chains)))
mgf = (
    proof.chain(E(exp(theta * excess)), given=ALLOWED)
    .eq(E(exp(Sum(theta * own_sum[p], chains))), by=[split, mixed, same])
    .le(Sum(share[p] * part, chains), by=mixed)
    .le(
        Sum(share[p] * eta * exp(top), chains),
        by=[shares, each, termwise(share[p] * part, share[p] * eta * exp(top), chains)],
    )
    .eq(eta * exp(top), by=total)
)
tail = proof.use(sub_gamma({U: excess}, v=variance_, c=slope, t=n * u), by=mgf)
proof.qed(by=[tail, rule("probability_monotone", Abs(excess) / n >= u, Abs(excess) >= n * u)])
