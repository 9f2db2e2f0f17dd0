"""Section 3 and Appendix B: the bounds for multi-kernel learning (Theorems 9, 12 and 15, Corollary 16), as printed."""

from typing import Any

from sympy import Abs, Eq, Max, Min, Sum, oo, sqrt, symbols

from derivations.lemmas import *
from derivations.lemmas import words as w
from derivations.models import Diagonal, JumpChain, KernelFamily, Model
from proofs_checked.mixed_mkl.complexities import (
    CONVEX,
    POWERS,
    chaos_bound,
    definition_10,
    for_convex,
    for_kernels,
    for_powers,
    lemma_8,
    lemma_11,
    lemma_14,
    lemma_14_convex,
)
from proofs_checked.mixed_mkl.hilbert import IN_BALL, ball, kappa, point, root_mean, signed_sum, uniformly_bounded
from proofs_checked.mixed_mkl.instances import one_chain
from proofs_checked.mixed_mkl.margin import proposition_7
from proofs_checked.mixed_mkl.notation import *

LABELLED = [ForAll(x, Eq(Abs(y(x)), 1)), alpha > 0, alpha < 1]
SETTING = [*MIXED, *START, *LABELLED]
MEMORISED = "A function of norm B memorises the B² states that a slow chain visits."
MARGIN_ERROR = margin_error(f, delta)
TWO = [Diagonal(1), Diagonal("1/2")]


def memorised(family: KernelFamily, **values: Any) -> Model:
    return one_chain(JumpChain(10**6, "1e-5"), n=10**8, K=family, B=40, y=1, alpha="1/20", **values)


def printed(complexity: Any, budget: Any, time: Any = tau_min, start: Any = B_n) -> Any:
    return 8 / delta * complexity + (confidence_term(budget) + printed_price) * sqrt(time / n) + start


def likely(bound: Any, budget: Any = alpha, empirical: Any = MARGIN_ERROR) -> Any:
    """With probability 1 − budget, the estimation error (6) is within the bound for every f and every margin."""
    return P(ForAll(f, ForAll(delta, risk(f) - empirical <= bound, where=MARGIN), where=IN_BALL)) >= 1 - budget


def evaluator(complexity: Any, budget: Any, *ranges: Any) -> Any:
    return printed(complexity / sqrt(n), budget, tau, bias), [MARGIN, scale >= 0, tau > 0, bias >= 0, *ranges]


theorem_9 = proof = Lemma(
    "theorem-9",
    title="The estimation error for convex combinations of m kernels",
    given=[*SETTING, *CONVEX],
    shows=likely(printed(for_kernels(kappa) / sqrt(n), alpha / 2)),
    eq=45,
    uses=[proposition_7, lemma_8, uniformly_bounded],
    erratum=MEMORISED,
    severity="false",
    model=memorised(KernelFamily(TWO), m=2),
    bound=evaluator(for_kernels(scale), alpha / 2),
)
# (52) and (53) are the definitions (19) and (4).
wrong = y(fresh) * f(fresh) <= 0
proof.step(Eq(P(wrong), E(Indicator(wrong))), eq=[51, 52, 53], alone=True)
ramp = Min(1, Max(0, 1 - y(X[i]) * f(X[i]) / delta))
from_proposition = printed(w.rademacher(ball, X, n), alpha / 2)
INHERITED: dict[str, Any] = {"erratum": "It inherits Proposition 7.", "model": theorem_9.models}
proof.step(likely(from_proposition, alpha / 2, average(ramp)), eq=54, **INHERITED)
proof.step(
    average(ramp) <= margin_error(f, delta),
    given=[n >= 1, MARGIN],
    by=termwise(ramp, Indicator(y(X[i]) * f(X[i]) < delta), samples),
    eq=55,
    alone=True,
)

theorem_12 = proof = Lemma(
    "theorem-12",
    title="The estimation error by the pseudo-dimension",
    given=[*SETTING, B > 0],
    shows=likely(printed(B * (sqrt(chaos_bound() / n) + kappa / sqrt(n)), alpha / 2)),
    eq=60,
    uses=[proposition_7, lemma_11, definition_10, signed_sum],
    erratum=MEMORISED,
    severity="false",
    model=memorised(KernelFamily(TWO[:1])),
    bound=evaluator(B * (sqrt(chaos_bound(scale, pairs, universal)) + scale), alpha / 2, pairs >= 0, universal >= 0),
)
# In (87) to (89), U(f) is the signed sum, W(j) the Gram form of the kernel j, and of(f, j) says that f is in its ball.
of = Predicate("of")
in_union, in_one = Sup(U(f), f, where=Exists(j, of(f, j))), Sup(U(f), f, where=of(f, j))
by_kernel, EXIST = Sup(in_one, j), [in_union < oo, Sup(in_one, j) < oo]
inner_, outer = rule("extremum_bounds", in_one), rule("extremum_bounds", by_kernel)
one = proof.step(U(f) <= by_kernel, given=[*EXIST, of(f, j)], by=[inner_, outer], alone=True)
some = proof.step(U(f) <= by_kernel, given=[*EXIST, Exists(j, of(f, j))], by=one, alone=True)
up = proof.step(in_union <= by_kernel, given=EXIST, by=[some, *least(in_union, by_kernel)], alone=True)
each = proof.step(
    in_one <= in_union,
    given=EXIST,
    by=[inner_, rule("extremum_bounds", in_union), rule("extremum_least", in_one, in_union)],
    alone=True,
)
down = proof.step(by_kernel <= in_union, given=EXIST, by=each, alone=True)
proof.step(Eq(in_union, by_kernel), given=EXIST, by=[up, down], eq=87, alone=True)
roots, forms = Sup(sqrt(W(j)), j), Sup(W(j), j)
EACH = [B > 0, roots < oo, by_kernel < oo, ForAll(j, in_one <= B * sqrt(W(j)))]
proof.step(by_kernel <= B * roots, given=EACH, eq=88, alone=True)
FORMS = [ForAll(j, W(j) >= 0), E(roots) < oo, E(forms) < oo]
positive = proof.step(forms >= 0, given=FORMS, by=[rule("extremum_bounds", forms), at(0)], alone=True)
inside = proof.step(roots <= sqrt(forms), given=FORMS, by=positive, alone=True)
proof.step(
    E(roots) <= sqrt(E(forms)),
    given=FORMS,
    by=[positive, inside, root_mean({U: forms}), rule("mean_monotone", roots, sqrt(forms))],
    eq=89,
    alone=True,
)
entry = w.sign(i) * w.sign(j) * w.base_kernel(K, l, point(i), point(j))
family = (l, 1, m)
proof.step(
    Eq(
        E(Sup(Sum(Sum(entry, samples), (j, 1, n)), family)),
        E(Sup(Sum(Sum(entry, (i, 1, j - 1)), (j, 1, n)), family))
        + Sup(Sum(w.base_kernel(K, l, point(i), point(i)), samples), family),
    ),
    given=[w.lq_combinations(K, m, 1), n >= 1],
    alone=True,
    eq=90,
    erratum="The pairs i < j of (59) occur twice in the double sum, so nU_n must be 2nU_n.",
    severity="constant",
    model=Model(K=KernelFamily([[[1, 1], [1, 1]], [[1, -1], [-1, 1]]]), m=2, n=2, x_={1: 0, 2: 1}),
)
chaos, trace = symbols("U_n trace")
SIZES = [B > 0, n >= 1, u >= 0, chaos >= 0, chaos <= c, trace >= 0, trace <= n * u**2]  # u is κ, and c the bound (58)
(
    proof.chain(B * sqrt(n * chaos + trace), given=SIZES, alone=True)
    .le(B * sqrt(n * chaos) + B * sqrt(trace), eq=91)
    .le(B * sqrt(n * chaos) + B * u * sqrt(n), eq=92)
    .le(B * sqrt(n * c) + B * u * sqrt(n), eq=93)
    .eq(n * (B * sqrt(c / n) + B * u / sqrt(n)), eq=94)
)

remark_13 = Definition(
    "remark-13",
    title="The covering-number bound does not carry over",
    eq=61,
    note="(61) is quoted from the paper's [2], for independent data, only to say that it is not used.",
)
theorem_15 = Lemma(
    "theorem-15",
    title="The estimation error for L_q combinations",
    given=[*SETTING, *POWERS],
    shows=likely(printed(for_powers(kappa) / sqrt(n), alpha / 2)),
    eq=64,
    uses=[proposition_7, lemma_14],
    erratum=MEMORISED,
    severity="false",
    model=memorised(KernelFamily(TWO, q=2), m=2, q=2, r=2),
    bound=evaluator(for_powers(scale), alpha / 2),
)
corollary_16 = Lemma(
    "corollary-16",
    title="The estimation error for convex combinations",
    given=[*SETTING, w.lq_combinations(K, m, 1), m >= 1, B > 0],
    shows=likely(printed(for_convex(kappa) / sqrt(n), alpha)),
    eq=65,
    uses=[proposition_7, lemma_14_convex],
    erratum=MEMORISED,
    severity="false",
    model=memorised(KernelFamily(TWO), m=2),
    bound=evaluator(for_convex(scale), alpha),
)
corollary_16.step(
    corollary_16.shows[0],
    given=Eq(m, 1),
    eq=65,
    erratum="The condition m > 1 of Lemma 14 is dropped. For one kernel the bound fails even on independent data.",
    severity="edge-case",
    model=one_chain(JumpChain(1000, 1), n=100, K=KernelFamily(TWO[:1]), m=1, B=10, y=1, alpha="1/20"),
)
