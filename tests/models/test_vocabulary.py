"""Each word against its definition, written out and computed by the evaluator's general methods."""

from pathlib import Path

import pytest

from derivations.kernel.claims import Claim
from derivations.kernel.terms import all_of, eq, forall, implies, make, negation, num, var
from derivations.models import (
    Curve,
    Diagonal,
    JumpChain,
    KernelFamily,
    Markov,
    Mixed,
    Model,
    PathTable,
    Pool,
    Wasserstein,
    independent,
)
from derivations.models.evaluation.findings import examine
from derivations.models.vocabulary import WORDS
from tests.models.statements import Abs, E, F, K, P, Pr, X, f, f_at, i, k, mu, n, omega, phi, pi, total, w, x, y
from tests.models.test_chains import flip, random_chain

z, pool, W, g = var("z", "state"), var("pool", "pool"), var("W", "process"), var("g", "statistic")
Q, Z, iid = var("Q", "kernel"), var("Z", "process"), var("I", "process")
CHAIN, START = random_chain(1), ["1/2", "1/3", "1/6"]
POOL = Pool([CHAIN, random_chain(2)], ["1/3", "2/3"])
MODEL = Model(
    P=CHAIN,
    Q=JumpChain(3, "1/4"),
    X=Markov(CHAIN, START),
    W=Mixed(POOL, START),
    Z=Mixed(POOL, design=[1, 0, 1]),
    I=independent(START),
    pool=POOL,
    mu=START,
    pi=CHAIN.stationary,
    f=[-1, 0, 3],
    y=[1, 2, 4],
    F=[[1, 0, -1], [2, 1, 0]],
    K=KernelFamily([[[4, 1, 0], [1, 2, 1], [0, 1, 2]], Diagonal(3)]),
    g=PathTable({(0, 1): 2, (0, 2): -1}, 3),
    phi=Curve({-1: 3, 0: 1, 2: 0}),
    n=3,
)
drawn = w.draw(mu, omega)


def sup(variable, term, *conditions):
    return make("sup", variable, term, all_of(*conditions))


def at(time, state=x, process=X):
    return eq(w.state(process, time, omega), state)


def row(kernel, steps, state=x):
    return w.evolve(w.point_mass(state), kernel, steps)


def over_pool(term):
    return sup(k, term, k >= 1, k <= w.pool_size(pool))


def signed_average(process):
    return E(sup(f, Abs(total(w.sign(i, omega) * f_at(i, process))) / n, w.member(f, F)))


density = w.mass(mu, x) / w.mass(pi, x)
chain_k = w.pool_chain(pool, k)
DEFINITIONS = [
    all_of(w.markov_chain(X, P, mu), w.invariant(P, pi), w.ergodic(P), w.irreducible(P), w.uniformly_ergodic(P)),
    all_of(w.reversible(Q), negation(w.reversible(P)), negation(w.invariant(P, mu)), w.iid(iid, mu), w.bounded(f)),
    eq(w.mean(mu, f), E(w.apply(f, drawn))),
    eq(w.variance(mu, f), E((w.apply(f, drawn) - w.mean(mu, f)) ** 2)),
    eq(w.span(f), sup(x, sup(z, w.apply(f, x) - w.apply(f, z)))),
    eq(w.sup_norm(w.combination(-2, f, 1, w.constant(1))), 5),
    eq(w.least_mass(mu), -sup(x, -Pr(eq(drawn, x)))),
    eq(w.total_variation(mu, pi), sup(f, w.mean(mu, f) - w.mean(pi, f), w.member(f, w.indicators()))),
    eq(w.density_bound(mu, pi), sup(x, density)),
    Abs(w.density_distance(mu, pi) ** 2 + 1 - E(w.mass(mu, drawn) / w.mass(pi, drawn))) < num(1, 10**20),
    all_of(w.dominated(mu, pi), forall(x, negation(w.dominated(mu, w.point_mass(x))))),
    forall(x, eq(w.mass(w.law_at(X, 2), x), Pr(at(2)))),
    forall(x, eq(w.mass(w.law_at(W, 3), x), Pr(at(3, process=W)))),
    forall(x, forall(z, eq(Pr(all_of(at(1), at(3, z))), Pr(at(1)) * w.transition(w.kernel_power(P, 2), x, z)))),
    forall(x, forall(z, eq(w.mass(pi, x) * w.transition(P, x, z), w.mass(pi, z) * w.transition(w.reversal(P), z, x)))),
    eq(w.evolve(mu, w.kernel_product(P, Q), 1), w.evolve(w.evolve(mu, P, 1), Q, 1)),
    eq(w.equilibrium_distance(P, 2), sup(x, w.total_variation(row(P, 2), pi))),
    eq(w.marton(P, 2, 1, 3), sup(x, sup(z, w.total_variation(row(P, 3), row(P, 3, z))))),
    all_of(w.row_distance(Q, w.row_mixing_time(Q, num(1, 9)) - 1) > num(1, 9), w.tau_min(P) <= w.row_tau_min(P)),
    all_of(w.minorised(Q, 1, num(1, 4), w.stationary(Q)), negation(w.minorised(Q, 1, num(1, 3), w.stationary(Q)))),
    all_of(eq(w.spectral_gap(Q) + w.operator_norm(Q), 1), eq(w.pseudo_gap(Q), num(7, 16))),
    all_of(w.mixed_sequence(W, pool), w.starts_from(W, mu), negation(w.starts_stationary(W))),
    all_of(w.fixed_design(Z, pool, 3), w.starts_stationary(Z)),
    eq(Pr(eq(w.source(W, 2, omega), 2)), w.pool_weight(pool, 2)),
    eq(n * w.mean(w.pool_stationary(pool), f), E(total(f_at(i, Z)))),
    eq(w.aggregated_mixing_time(pool, num(1, 9)), over_pool(w.mixing_time(chain_k, num(1, 9)))),
    Abs(w.aggregated_gap(pool) + over_pool(-w.pseudo_gap(chain_k))) < num(1, 10**20),
    w.pool_tau_min(pool) <= w.pool_row_tau_min(pool),
    eq(w.ipm(F, mu, pi), sup(f, Abs(w.mean(mu, f) - w.mean(pi, f)), w.member(f, F))),
    eq(w.class_bound(F), sup(f, w.sup_norm(f), w.member(f, F))),
    all_of(w.in_multiple(f, 3, w.sup_ball()), negation(w.in_multiple(f, 2, w.sup_ball()))),
    all_of(eq(w.stretch(w.span_ball(), f), 4), eq(w.stretch(w.weighted_ball(y), f), 1)),
    all_of(eq(w.stretch(w.lp_ball(1, mu), f), 1), negation(w.finite_stretch(w.maximal(F), f))),
    eq(w.dobrushin_within_one(w.sup_ball(), P), w.row_distance(P, 1)),
    all_of(w.dobrushin_summable(F, Q), eq(w.dobrushin_sum_within_one(w.span_ball(), Q), 4)),
    eq(w.concentrability_from(F, Q, mu), 3 * w.ipm(F, mu, w.stationary(Q))),
    eq(w.rademacher(F, X, n), signed_average(X)),
    eq(w.rademacher(F, Z, n), E(w.empirical_rademacher(F, Z, n, omega))),
    eq(w.iid_rademacher(F, mu, n), signed_average(iid)),
    eq(w.kappa(K) ** 2, sup(k, sup(x, w.base_kernel(K, k, x, x)), k >= 1, k <= 2)),
    forall(omega, implies(at(1, w.state(X, 2, omega)), w.rademacher_chaos(K, X, 2, omega) >= num(3, 2))),
    all_of(
        eq(w.largest_difference(g, 2, 1), 2), w.bounded_differences(g, 2, 3), negation(w.bounded_differences(g, 2, 2))
    ),
    all_of(w.margin_loss(phi), eq(w.lipschitz_constant(phi), 2), eq(w.curve_at(phi, 1), num(1, 2))),
]


@pytest.mark.parametrize("formula", DEFINITIONS, ids=repr)
def test_a_word_is_what_it_says(formula):
    finding = examine(Claim((), formula), MODEL)
    assert finding.status == "holds", finding.reason


@pytest.mark.parametrize(
    "formula",
    [
        w.mixed_sequence(Z, pool),
        w.fixed_design(W, pool, 3),
        w.fixed_design(Z, pool, 2),
        w.iid(X, mu),
        w.independent_copy(X, iid),
    ],
    ids=repr,
)
def test_a_process_is_not_taken_for_what_it_is_not(formula):
    assert not examine(Claim((formula,), n < 0), MODEL).meets_hypotheses


def test_the_dobrushin_supremum_on_a_small_space():
    model = Model(F=Wasserstein([0, "1/10"]), P=flip("1/4"))
    assert examine(Claim((), eq(w.dobrushin_within_one(F, P), num(1, 20))), model).status == "holds"


def test_the_manual_lists_the_general_words():
    page = (Path(__file__).parents[2] / "docs" / "vocabulary.md").read_text("utf-8")
    modules = [f"derivations.models.vocabulary.{name}" for name in ("states", "chains", "metrics", "learning")]
    assert [
        name for name, entry in WORDS.items() if entry.compute.__module__ in modules and f"`{name}(" not in page
    ] == []
