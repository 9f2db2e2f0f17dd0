"""Theorems 9, 12 and 15 and Corollary 16, corrected. Each is one bound on the complexity, put into Proposition 7."""

from typing import Any

from sympy import Abs, Eq, Implies, Sum, sqrt

from derivations.lemmas import *
from derivations.lemmas import words as w
from proofs_checked.mixed_mkl import complexities, kernels, meanings
from proofs_checked.mixed_mkl.complexities import CONVEX, POWERS, for_convex, for_dimension, for_kernels, for_powers
from proofs_checked.mixed_mkl.hilbert import BOUNDED, IN_BALL, ball, diagonal, kappa, uniformly_bounded
from proofs_checked.mixed_mkl.kernels import LABELLED, likely
from proofs_checked.mixed_mkl.margin_repair import proposition_7_corrected
from proofs_checked.mixed_mkl.notation import *

sign_changes = Citation(
    "contraction-principle",
    source="Ledoux and Talagrand 1991, Probability in Banach Spaces, Theorem 4.4 (the paper's [12])",
    given=[within(F, -M, M), k >= 1, ForAll(x, Abs(y(x)) <= 1)],
    shows=w.iid_rademacher(w.labelled(y, F), law, k) <= w.iid_rademacher(F, law, k),
)

ramp_is_loss = proof = Lemma(
    "ramp-loss", title="The ramp is a margin loss", shows=[w.margin_loss(w.ramp), w.lipschitz_constant(w.ramp) <= 1]
)
formula = proof.use(meanings.ramp)
two = [formula, formula(u=v)]
proof.step(Abs(w.ramp(u) - w.ramp(v)) <= Abs(u - v), by=two)
proof.step(w.ramp(v) <= w.ramp(u), given=u <= v, by=two)
proof.step(w.ramp(u) >= Indicator(u <= 0), by=formula)
proof.qed(by=[proof.steps[1:], meanings.is_loss(phi=w.ramp, L=1)])


labelled_range = proof = Lemma(
    "labelled-range",
    title="Labels keep a class bounded",
    given=[within(F, -M, M), ForAll(x, Eq(Abs(y(x)), 1))],
    shows=within(w.labelled(y, F), -M, M),
)
origin, LABELLED_MEMBER = w.Function.function("origin")(h), w.member(h, w.labelled(y, F))
source = proof.choose(
    origin, w.member(origin, F) & ForAll(x, Eq(h(x), y(x) * origin(x))), given=LABELLED_MEMBER, by=meanings.labelled
)
flipped = proof.step((-M <= c) & (c <= M), given=[Eq(c, u * v), Eq(Abs(u), 1), -M <= v, v <= M], alone=True)
proof.step((-M <= h(x)) & (h(x) <= M), given=LABELLED_MEMBER, by=[source, flipped(c=h(x), u=y(x), v=origin(x))])


def corrected(complexity: Any, count: Any = N) -> Any:
    spread = (confidence_term(alpha) + peeling_price) * sqrt(tau / n)
    return 8 * complexity / delta * sqrt(b * count / n) + spread + d + count * b / n


good, better, image, G = Event("good"), Event("better"), w.Function.function("image"), w.Class.element("G")
for_images = ForAll(delta, ForAll(f, good(delta, f), where=w.member(f, G)), where=MARGIN)
for_all = ForAll(f, ForAll(delta, better(delta, f), where=MARGIN), where=MEMBER)
transfer = proof = Lemma(
    "uniform-transfer",
    title="A uniform bound passes to a class whose images lie in the first",
    given=[
        P(for_images) >= 1 - alpha,
        ForAll(f, w.member(image(f), G), where=MEMBER),
        ForAll([f, delta], Implies(good(delta, image(f)), better(delta, f)), where=MARGIN),
    ],
    shows=P(for_all) >= 1 - alpha,
)
always = proof.step(Implies(for_images, for_all))
proof.qed(by=[always, rule("probability_monotone", for_images, for_all)])

SETTING = [*THINNED, *TIMED, *LABELLED, B > 0, BOUNDED]
per_chain = w.iid_rademacher(ball, pi_[p], size[p])
kernel_margin = proof = Lemma(
    "kernel-margin",
    title="The estimation error of a kernel class whose complexity on k independent samples is at most c/√k",
    given=[*SETTING, c >= 0, ForAll(chains, per_chain <= c / sqrt(size[p]))],
    shows=likely(corrected(c)),
)
margins, margin, complexity = w.labelled(y, ball), w.pointwise(y, f), c * sqrt(b * N / n)
bounded, weights = proof.use(uniformly_bounded), proof.use(meanings.pool_weights)
labelled = labelled_range(F=ball, M=B * kappa)
unsigned = proof.use(sign_changes(F=ball, M=B * kappa, rho=pi_[p], k=size[p]), given=IN_POOL, by=bounded)
own = mu[p] * w.iid_rademacher(margins, pi_[p], size[p])
shares = proof.step(
    Eq(u * c / sqrt(k), c * sqrt(b / n) * sqrt(u)), given=[u > 0, k >= 1, b >= 1, n >= 1, Eq(b * k, u * n)], alone=True
)
each = proof.step(own <= c * sqrt(b / n) * sqrt(mu[p]), given=IN_POOL, by=[unsigned, shares(u=mu[p], k=size[p])])
POOLED = [N >= 1, ForAll(chains, mu[p] >= 0), Eq(Sum(mu[p], chains), 1)]
roots = proof.step(Sum(sqrt(mu[p]), chains) <= sqrt(N), given=POOLED, alone=True)
pooled = (
    proof.chain(R_bar(margins))
    .le(c * sqrt(b / n) * Sum(sqrt(mu[p]), chains), by=[each, termwise(own, c * sqrt(b / n) * sqrt(mu[p]), chains)])
    .le(complexity, by=[weights, roots])
)
signs = proof.step([b * N / n >= 0, complexity >= 0], by=weights)
rest = 8 * complexity / delta + (confidence_term(alpha) + peeling_price) * sqrt(tau / n) + thinning
ramped = Let("ramped", average(w.ramp(f(X[i]) / delta)), of=f)
general = ForAll(delta, ForAll(f, misclassified(f) <= ramped(f) + rest, where=w.member(f, margins)), where=MARGIN)
applied = proposition_7_corrected(F=margins, phi=w.ramp, L=1, M=B * kappa, R=complexity, t=1)
proposition = proof.step(P(general) >= 1 - alpha, by=[bounded, labelled, pooled, signs, ramp_is_loss, applied])
product_ = proof.use(meanings.pointwise)
same = proof.step(risk(f) <= misclassified(margin), by=product_(x=fresh))
counted, smooth = Indicator(y(X[i]) * f(X[i]) < delta), w.ramp(margin(X[i]) / delta)
under = proof.step(smooth <= counted, given=MARGIN, by=[product_(x=X[i]), meanings.ramp(u=margin(X[i]) / delta)])
fewer = proof.step(
    ramped(margin) <= margin_error(f, delta), given=MARGIN, by=[under, termwise(smooth, counted, samples)]
)
there = misclassified(margin) <= ramped(margin) + rest
here = proof.step(
    Implies(there, risk(f) - margin_error(f, delta) <= corrected(c)), given=MARGIN, by=[signs, same, fewer]
)
events = {
    good(delta, f): misclassified(f) <= ramped(f) + rest,
    better(delta, f): risk(f) - margin_error(f, delta) <= corrected(c),
}
inside = proof.use(meanings.in_labelled(F=ball), given=IN_BALL)
proof.qed(by=[signs, proposition, inside, here, transfer({**events, image(f): margin, G: margins}, F=ball)])

from_samples = proof = Lemma(
    "complexity-from-samples",
    title="A bound on the complexity of every sample bounds its average",
    given=[B > 0, BOUNDED, n >= 1, w.empirical_rademacher(ball, w.independent_states(law), n) <= c],
    shows=w.iid_rademacher(ball, law, n) <= c,
)
mean = proof.use(complexities.empirical_mean(F=ball, M=B * kappa), by=uniformly_bounded)
proof.chain(w.iid_rademacher(ball, law, n)).eq(
    E(w.empirical_rademacher(ball, w.independent_states(law), n)), by=mean
).le(c, by=mean)

NOTE = (
    "In a fixed design, from any starts. The complexity is that of n/(b·N) independent samples, τ_min becomes tau_bar, "
    "B_n becomes d + N·b/n, and log log(2/δ) becomes √(log log₂(2/δ))."
)
RANGES = [MARGIN, scale >= 0, chain_count >= 1]


def repair(printed: Any, given: Any, complexity: Any, lemma: Any, more: str = "") -> Any:
    """The corrected theorem, from a lemma that bounds the complexity of any sample."""
    proof = printed.corrected(
        given=[*SETTING, *(part for part in given if part not in SETTING)],
        shows=likely(corrected(complexity(kappa))),
        note=NOTE + more,
        bound=(corrected(complexity(scale), chain_count), RANGES),
    )
    sizes = proof.step(size[p] >= 1, given=IN_POOL)
    every = proof.use(lemma(Z=w.independent_states(pi_[p]), n=size[p]), given=IN_POOL, by=sizes)
    each = proof.use(
        from_samples(rho=pi_[p], n=size[p], c=complexity(kappa) / sqrt(size[p])), given=IN_POOL, by=[sizes, every]
    )
    signs = proof.step(complexity(kappa) >= 0, by=diagonal)
    proof.use(kernel_margin(c=complexity(kappa)), by=[each, signs])
    return proof


theorem_9_corrected = repair(kernels.theorem_9, CONVEX, for_kernels, complexities.lemma_8)

theorem_12_corrected = proof = kernels.theorem_12.corrected(
    given=[*SETTING, complexities.FINITE_DIMENSION],
    shows=likely(corrected(for_dimension(kappa))),
    note=NOTE + " C becomes 2C, and d_K is finite.",
    bound=(corrected(for_dimension(scale, pairs, universal), chain_count), [*RANGES, pairs >= 0, universal >= 0]),
)
signs = proof.step(
    [complexities.C >= 0, complexities.dimension >= 0, kappa >= 0], by=[complexities.lemma_11(Z=X), diagonal]
)
weights = proof.use(meanings.pool_weights)
share = proof.step(mu[p] <= 1, given=IN_POOL, by=[weights, rule("sum_exceeds_term", Sum(mu[p], chains), p)])
sizes = proof.step([size[p] >= 1, size[p] <= n], given=IN_POOL, by=share)
own = proof.use(complexities.by_dimension(rho=pi_[p], n=size[p]), given=IN_POOL, by=sizes)
growing = proof.step(
    for_dimension(u, v, c).subs(n, k) / sqrt(k) <= for_dimension(u, v, c) / sqrt(k),
    given=[B > 0, u >= 0, v >= 0, c >= 0, k >= 1, k <= n],
    alone=True,
)
at_chain = growing(u=kappa, v=complexities.dimension, c=complexities.C, k=size[p])
each = proof.step(per_chain <= for_dimension(kappa) / sqrt(size[p]), given=IN_POOL, by=[signs, sizes, own, at_chain])
positive = proof.step(for_dimension(kappa) >= 0, by=signs)
proof.use(kernel_margin(c=for_dimension(kappa)), by=[each, positive])

theorem_15_corrected = repair(kernels.theorem_15, POWERS, for_powers, complexities.lemma_14)
corollary_16_corrected = repair(
    kernels.corollary_16, CONVEX, for_convex, complexities.lemma_14_convex, " It needs m > 1."
)
