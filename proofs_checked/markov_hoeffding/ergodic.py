"""Section 4.1.2: chains that converge in the V-weighted metric."""

from sympy import Abs, Eq, Equivalent, Min, Symbol, exp

from derivations.lemmas import Citation, Definition, Exists, ForAll, Lemma
from derivations.lemmas import words as w
from derivations.models import Model
from proofs_checked.markov_hoeffding import basics, meanings, metrics
from proofs_checked.markov_hoeffding.doeblin import from_zero
from proofs_checked.markov_hoeffding.notation import (
    TV,
    P,
    Pr,
    ball,
    chain,
    difference,
    eps,
    f,
    g,
    indicators,
    integrable,
    ipm,
    mean,
    member,
    mu,
    n,
    norm,
    nu,
    x,
)

Definition("definition-25", title="V-total variation metric", note="The supremum is read over |f| ≤ V.")

whole_space = Lemma(
    "definition-25-supremum",
    title="TV is half the supremum over M_1",
    note="Definition 25 takes its supremum over M_V in the same way.",
    given=w.bounded(f),
    shows=difference(mu, nu, f) / 2 <= TV(mu, nu),
    eq=12,
    erratum="M_1 holds every bounded function, so the supremum is infinite. It should be over the unit ball.",
    severity="misprint",
    model=Model(f=[0, 3], mu=[1, 0], nu=[0, 1]),
)
whole_space.corrected(
    note="f is in the unit ball.",
    given=member(f, ball),
    by=[metrics.twice, basics.witness(F=ball)],
)

weight = w.Function.element("V")
_weighted = w.weighted_ball(weight)
weighted_ball_is = Citation(
    "meaning-of-weighted-ball",
    source=f"{meanings.MEANING}: (2)",
    given=ForAll(x, (weight(x) >= 1) & (Abs(f(x)) <= weight(x))),
    shows=member(f, _weighted),
)
stronger = Lemma(
    "definition-25-comparison",
    title="The V-weighted metric is at least TV",
    given=[ForAll(x, weight(x) >= 1), w.finite_ipm(_weighted, mu, nu)],
    shows=TV(mu, nu) <= ipm(_weighted, mu, nu),
)
_small = stronger.step(
    (weight(x) >= 1) & (Abs(g(x)) <= weight(x)), given=member(g, indicators), by=meanings.indicators_are(f=g)
)
_each = stronger.step(
    difference(mu, nu, g) <= ipm(_weighted, mu, nu),
    given=member(g, indicators),
    by=[_small, weighted_ball_is(f=g), basics.witness(f=g, F=_weighted)],
)
stronger.qed(by=[_each, basics.least(F=indicators, c=ipm(_weighted, mu, nu))])

Definition("definition-26", title="V-uniform ergodicity", eq=20, states=w.v_uniformly_ergodic(P, weight))

K = Symbol("K")
_gaussian, _exponential = n * eps**2 / norm**2, n * eps / norm
_bound = K * mean(mu, weight) * exp(-Min(_gaussian, _exponential) / K)
Citation(
    "proposition-27",
    title="A tail bound for a V-uniformly ergodic chain",
    source="Douc, Moulines, Olsson and van Handel 2011",
    note="K is not explicit, so the bound has no evaluator.",
    given=[
        [chain, w.v_uniformly_ergodic(P, weight), integrable(weight)],
        [w.bounded(f), Eq(norm, w.sup_norm(f)), norm > 0, eps > 0],
    ],
    shows=Exists(K, ForAll(n, Pr(Abs(from_zero) > n * eps) <= _bound, where=n >= 1), where=K > 0),
    eq=21,
)

Lemma(
    "remark-28",
    title="The two regimes of (21)",
    note="The remark puts the first regime at large n. It is ε ≤ ‖f‖∞ that decides, whatever n is.",
    given=[n >= 1, eps > 0, norm > 0],
    shows=Equivalent(_gaussian <= _exponential, eps <= norm),
)
