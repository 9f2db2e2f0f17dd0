"""Section 3: Marton couplings, and McDiarmid's inequality for mixed data (Definitions 1 and 2, Lemmas 3 to 5)."""

from typing import Any

from sympy import Abs, Eq, IndexedBase, Min, Sum, ceiling, exp, sqrt

from derivations.lemmas import *
from derivations.lemmas import words as w
from derivations.models import Mixed, Model, Pool, SumOf
from proofs_checked.mixed_mkl import meanings
from proofs_checked.mixed_mkl.elementary import sum_squares
from proofs_checked.mixed_mkl.instances import coin, flip, one_chain
from proofs_checked.mixed_mkl.notation import *

definition_1 = Definition("definition-1", title="Marton coupling and its mixing matrix", eq=[21, 22, 23])
definition_2 = Definition("definition-2", title="Partition of a random vector")

lemma_3 = Lemma(
    "lemma-3",
    title="The mixing matrix of a mixed sequence",
    given=[*MIXED, eps >= 0, eps <= 1, p >= 1, p <= N, i >= 1, i < j, j <= mu[p] * n],
    shows=w.marton(P_[p], 1, i, j) <= eps ** (j - i - 1),
    eq=[24, 25, 26, 27],
    uses=[definition_1, definition_2],
    note="With mu[p]·n rows, each block is one sample, and no coupling has smaller entries than these. "
    "The construction (26) and (27), and the block form (24) that it gives, are not checked.",
    erratum="The matrix (25) has a row for each sample, where it should have one for each block.",
    severity="misprint",
    model=one_chain(flip("1/10"), n=3, epsilon="1/2", p=1, i=1, j=3),
)
paulin_blocks = Citation(
    "paulin-blocks",
    source="Paulin 2015, Lemma 2.4 (the paper's [15])",
    given=[w.ergodic(Q), eps > 0, eps < 1, i >= 1, i < j],
    shows=w.marton(Q, w.row_mixing_time(Q, eps), i, j) <= eps ** (j - i - 1),
)
lemma_3_corrected = lemma_3.corrected(
    given=[ERGODIC, eps > 0, eps < 1, p >= 1, p <= N, i >= 1, i < j],
    shows=w.marton(P_[p], w.row_mixing_time(P_[p], eps), i, j) <= eps ** (j - i - 1),
    by=paulin_blocks(Q=P_[p]),
    note="A block is as long as the mixing time between two starts. This is (25) for each chain; (24) is not restated.",
)

coupling, costs = Space("coupling").element("coupling"), IndexedBase("cost")
Gamma, block_of = Opaque("Gamma"), Opaque("block_of", integer=True)
block_cost = Let("C", Sum(Indicator(Eq(block_of(coupling, k), j)) * costs[k], (k, 1, n)), of=j)
squared_norm = Sum(Sum(Gamma(coupling, i, j) * block_cost[j], (j, 1, m)) ** 2, (i, 1, m))
tail = P(Abs(value(g, X, n) - E(value(g, X, n))) >= t)
lemma_4 = Citation(
    "lemma-4",
    title="McDiarmid's inequality from a Marton coupling",
    source="Paulin 2015, Theorem 2.1 (the paper's [15])",
    given=[
        Predicate("marton_coupling", opaque=True)(coupling, X, n, m),
        w.bounded_differences(g, n, c),  # so that the largest differences are finite
        ForAll(samples, w.largest_difference(g, n, i) <= costs[i]),
        squared_norm > 0,
        t >= 0,
    ],
    shows=tail <= 2 * exp(-2 * t**2 / squared_norm),
    eq=[28, 29, 30],
    uses=[definition_1, definition_2],
    note="The coupling is for a partition of the n samples into m blocks. (29) is read with one constant a coordinate.",
)

slow = one_chain(flip("1/1000"), g=SumOf([0, 1]), n=13, c=1, t="13/2")
two_coins = Pool([coin("1/2"), coin("1/3")])
lemma_5 = Lemma(
    "lemma-5",
    title="McDiarmid's inequality for mixed data",
    given=[*MIXED, w.bounded_differences(g, n, c), c > 0, t >= 0],
    shows=tail <= 2 * exp(-2 * t**2 / (c**2 * n * tau_min)),
    eq=[31, 32, 33, 34],
    uses=[lemma_3, lemma_4],
    erratum="The mixing time (9) is measured to π, where the coupling needs it between two starts.",
    severity="constant",
    model=slow,
    bound=(2 * exp(-2 * t**2 / (c**2 * n * tau)), [tau > 0]),
)
part, share, time = IndexedBase("part"), IndexedBase("share"), IndexedBase("time")
blocks = ceiling(count[p] / b)
rows = Sum(w.marton(P_[p], b, i, j) * c * Min(b, count[p] - (j - 1) * b), (j, i, blocks))
least_norm = Let("norm", Inf(sqrt(Sum(rows**2, (i, 1, blocks))), (b, 1, n)), of=p)
lemma_5.step(
    sqrt(Sum(part[p] ** 2, parts)) <= Sum(part[p], parts), given=ForAll(parts, part[p] >= 0), eq=35, alone=True
)
(
    lemma_5.chain(Sum(least_norm[p], chains))
    .le(
        Sum(c * sqrt(count[p]) * sqrt(w.tau_min(P_[p])), chains),
        eq=36,
        erratum="No block length gives this norm, with the paper's mixing time.",
        model=slow,
    )
    .eq(
        c * Sum(sqrt(n * mu[p] * w.tau_min(P_[p])), chains),
        eq=37,
        erratum="The number of samples from a chain is random, and need not be mu[p]·n.",
        severity="false",
        model=Model(pool=two_coins, X=Mixed(two_coins), g=SumOf([0, 1]), n=1, c=1, t=1),
    )
)
lemma_5.step(
    Eq(
        c * Sum(sqrt(n * share[p] * time[p]), parts),
        c * sqrt(n * Let("pooled", Sum(sqrt(share[p] * time[p]), parts) ** 2)),
    ),
    given=[n >= 1, ForAll(parts, (share[p] >= 0) & (time[p] >= 0))],
    eq=38,
    alone=True,
)


def mgf(statistic: Any, process: Any, steps: Any) -> Any:
    return E(exp(theta * (value(statistic, process, steps) - E(value(statistic, process, steps)))))


paulin_mcdiarmid = Citation(
    "paulin-mcdiarmid",
    source="Paulin 2015, Theorem 2.1 with the norm from Corollary 2.10 (the paper's [15])",
    given=[w.runs_as(Z, Q, k), w.ergodic(Q), k >= 1, w.bounded_differences(g, k, c)],
    shows=mgf(g, Z, k) <= exp(theta**2 * c**2 * k * w.row_tau_min(Q) / 8),
)
any_g, proxy = w.Statistic.element("g'"), IndexedBase("proxy")
each_strand = mgf(any_g, w.strand(X, p), length[p]) <= exp(theta**2 * proxy[p])
tensorisation = Citation(
    "tensorisation",
    source="Ledoux 2001, The Concentration of Measure Phenomenon, Proposition 1.15, for the Hamming metric",
    given=[
        w.independent_strands(X, m, n),
        w.bounded_differences(g, n, c),
        ForAll(parts, ForAll(any_g, each_strand, where=w.bounded_differences(any_g, length[p], c))),
    ],
    shows=mgf(g, X, n) <= exp(theta**2 * Sum(proxy[p], parts)),
)

lemma_5_corrected = proof = lemma_5.corrected(
    given=[*FIXED, w.bounded_differences(g, n, c), c > 0, t >= 0, tau >= tau_bar, tau > 0],
    shows=tail <= 2 * exp(-2 * t**2 / (c**2 * n * tau)),
    note="The design is fixed, and tau_bar is (32) with the mixing times between two starts.",
)
own_time = w.row_tau_min(P_[p])
design = proof.use(meanings.fixed_design)
long = proof.step(length[p] >= 1, given=IN_POOL, by=design)
one = proof.step(
    mgf(any_g, w.strand(X, p), length[p]) <= exp(theta**2 * c**2 * length[p] * own_time / 8),
    given=[*IN_POOL, w.bounded_differences(any_g, length[p], c)],
    by=[design, long, paulin_mcdiarmid(Z=w.strand(X, p), Q=P_[p], k=length[p], g=any_g)],
)
joint = proof.use(tensorisation({proxy[p]: c**2 * length[p] * own_time / 8}, m=N), by=[design, one])
times = proof.use(meanings.pool_time)
total = proof.chain(Sum(length[p] * own_time, chains)).eq(n * Sum(mu[p] * own_time, chains), by=design)
total.le(n * tau_bar, by=[times, sum_squares({a[p]: mu[p] * own_time}, m=N)]).le(n * tau)
gaussian = proof.step(mgf(g, X, n) <= exp(theta**2 * c**2 * n * tau / 8), by=[joint, total])
proof.qed(by=[gaussian(theta=0), chernoff(gaussian)])
