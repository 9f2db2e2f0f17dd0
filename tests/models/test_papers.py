"""The two papers' main statements, refuted from primitives alone."""

import json

import pytest
from flint import fmpq

from derivations.kernel.claims import Claim
from derivations.kernel.terms import eq, exp, log, make, mul, num, sqrt, var
from derivations.models import (
    Ball,
    Between,
    Chain,
    Curve,
    Diagonal,
    Indicators,
    JumpChain,
    Jumps,
    KernelFamily,
    Markov,
    Model,
    SumOf,
)
from derivations.models.evaluation.findings import examine
from tests.models.statements import (
    STATIONARY,
    Abs,
    B,
    E,
    F,
    K,
    P,
    Pr,
    X,
    Y,
    alpha,
    f,
    f_at,
    i,
    kernel_bound,
    m,
    margin_bound,
    markov_hoeffding,
    n,
    omega,
    symmetrisation,
    t,
    total,
    w,
)


def flip(p):
    p = fmpq(p)
    return Chain([[1 - p, p], [p, 1 - p]])


def chen_model(n=300, eps="3/5"):
    chain = flip("1/4")
    half = chain.stationary
    return Model(P=chain, X=Markov(chain), mu=half, pi=half, F=Ball(), f=[-1, 1], n=n, eps=eps)


def jump_model(states, rate, **values):
    chain = JumpChain(states, rate)
    return Model(P=chain, X=Jumps(chain), mu=chain.stationary, **values)


def test_theorem_13_is_refuted_by_the_exact_tail():
    finding = examine(markov_hoeffding(1), chen_model())
    assert (finding.status, finding.sides) == ("refuted", ("2.28896e-10", "1.66918e-10"))
    assert finding.values["eps"] is num(3, 5)
    assert json.loads(json.dumps(finding.model.describe()))["P"] == [["3/4", "1/4"], ["1/4", "3/4"]]


def test_corrected_theorem_13_holds_there():
    assert examine(markov_hoeffding(2), chen_model()).status == "holds"


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"eps": "1/100"}, "outside"),
        ({"pi": ["1/3", "2/3"]}, "outside"),
        ({"f": [0, 0]}, "outside"),
        ({"X": Markov(flip("1/5"))}, "unknown"),
        ({"mu": [1, 0]}, "unknown"),
        ({"X": Markov(flip("1/4"), first=1)}, "unknown"),
    ],
)
def test_a_model_that_misses_a_hypothesis_refutes_nothing(change, status):
    finding = examine(markov_hoeffding(1), chen_model().but(**change))
    assert (finding.status, finding.meets_hypotheses) == (status, False)


def test_lemma_5():
    g = var("g", "statistic")
    value = w.statistic(g, X, n, omega)
    shows = Pr(Abs(value - E(value)) >= t) <= 2 * exp(-2 * t**2 / (n * w.tau_min(P)))
    chain = flip("1/1000")
    model = Model(P=chain, X=Markov(chain, first=1), mu=chain.stationary, g=SumOf([0, 1]), n=13, t="13/2")
    finding = examine(Claim((*STATIONARY, w.bounded_differences(g, n, 1)), shows), model)
    assert (finding.status, finding.sides[0]) == ("refuted", "0.988066")


def test_lemma_18():
    def deviation(weight):
        return E(make("sup", f, Abs(total(weight * (f_at(i) - f_at(i, Y)))), w.member(f, F)))

    claim = Claim((w.independent_copy(X, Y),), eq(deviation(w.sign(i, omega)), deviation(1)))
    model = Model(X=Markov(flip("1/4"), first=1), Y=Markov(flip("1/4"), first=1), F=[[0, 1]], n=2)
    assert examine(claim, model).sides == ("11/16", "15/16")
    assert examine(claim, model.but(Y=model.values["X"])).status == "unknown"


def test_lemma_6():
    model = jump_model(10**7, "1/400", n=10**5, F=Between(-1, 1, corners=True))
    assert examine(symmetrisation(), model).status == "refuted"


def test_proposition_7():
    model = jump_model(10**7, "1/400", n=10**5, F=Indicators(), phi=Curve({0: 1, 1: 0}), t="3/2")
    assert examine(margin_bound(), model).status == "refuted"
    assert examine(margin_bound(), model.but(phi=Curve({-1: 1, 1: 0}))).status == "outside"


C, SCALE, TWO = var("C", opaque=True), B * w.kappa(K), [Diagonal(1), Diagonal("1/2")]
KERNEL_THEOREMS = {
    "theorem-9": (
        2 * SCALE / sqrt(n) + 8 * SCALE * sqrt(log(2 * (m + 1) / alpha) / (2 * n)),
        KernelFamily(TWO),
        w.lq_combinations(K, m, 1),
    ),
    "theorem-12": (
        B * (sqrt(mul([C, (1 + w.kappa(K)) ** 2, w.pseudo_dimension(K), log(2 * exp(1) * n**2)]) / n))
        + SCALE / sqrt(n),
        KernelFamily(TWO[:1]),
        m >= 1,
    ),
    "theorem-15": (SCALE * sqrt(num(23, 11) * sqrt(m) / n), KernelFamily(TWO, q=2), w.lq_combinations(K, m, 2)),
    "corollary-16": (
        SCALE * sqrt(num(23, 22) * exp(1) * make("ceiling", log(m)) / n),
        KernelFamily(TWO),
        w.lq_combinations(K, m, 1),
    ),
}


@pytest.mark.parametrize("name", KERNEL_THEOREMS)
def test_multi_kernel_bounds(name):
    complexity, family, hypothesis = KERNEL_THEOREMS[name]
    claim = kernel_bound(complexity, hypothesis)
    model = jump_model(10**6, "1e-5", n=10**8, K=family, m=2, B=40, y=1, alpha="1/20")
    assert examine(claim, model).status == "refuted"
    # A ball too small to hold the function that memorises the sample leaves no witness.
    assert examine(claim, model.but(B=20)).status == "unknown"
