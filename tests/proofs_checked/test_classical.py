from dataclasses import replace

import pytest
from sympy import Rational

from derivations import export
from derivations.kernel.claims import Claim, Goal
from derivations.kernel.proofs import replay
from derivations.kernel.terms import ZERO
from derivations.lemmas import Gradient, Independent, Lemma, Norm, results_of
from derivations.lemmas.plans import Plan
from derivations.lemmas.solving import solve
from derivations.models import search
from derivations.search.decide import in_a_special_case
from derivations.search.prover import prove
from proofs_checked import classical
from proofs_checked.classical.learning import Z, gamma, h, j, loss, margin_loss, prior, risk, true_risk, z
from proofs_checked.classical.notation import i
from proofs_checked.classical.optimisation import f, g, t, v, w, y
from proofs_checked.classical.stopping import M

TEXTBOOK = [
    *("chebyshev", "sub-gaussian-tail", "sub-exponential-tail", "hoeffding-lemma", "hoeffding", "azuma", "mcdiarmid"),
    *("bennett", "bernstein", "multiplicative-chernoff", "sub-gaussian-maximum", "massart", "finite-class", "occam"),
    *("anytime-hoeffding", "margin-peeling", "gaussian-tail-upper", "gaussian-tail-lower"),
]
WITHOUT_A_BOUND = [
    *("cantelli", "paley-zygmund", "expected-maximum", "efron-stein", "ville"),
    *("gibbs", "donsker-varadhan", "pac-bayes", "pinsker", "fano"),
]
RESULTS = {result.id: result for result in results_of(classical)}


@pytest.fixture(scope="module")
def report(audited):
    return audited("classical")


def test_nothing_is_undecided(report):
    assert not {r.id: r.verdict for r in report.results if r.verdict != "proved"}
    assert {*TEXTBOOK, *WITHOUT_A_BOUND} <= {result.id for result in report.results}
    assert report.exit_status(strict=True) == 0


def test_optimisation_and_online_learning(report, tmp_path):
    ids = (
        "gradient-descent",
        "online-gradient-descent",
        "stochastic-gradient-descent",
        "hedge",
        "elliptical-potential",
    )
    assert set(ids) <= {result.id for result in report.results}
    export(report, output=tmp_path / "audit.tex")
    assert r"\lVert x_{t} \rVert_{V_{t}^{-1}}" in (tmp_path / "audit.tex").read_text("utf-8")


def test_nothing_is_cited(report):
    assert not {r.id: r.rests_on for r in report.results if r.rests_on}


# No finite model can check a hypothesis on a whole series or on all margins, so the kernel does, in a special case.
SPECIAL_CASES = {
    "occam": (
        [Independent(Z[i], (i, 1, 2))],
        classical.occam({loss(j, z): 1 / j, risk[j]: 1 / j, prior[j]: 2**-j}, n=2, delta=Rational(1, 2)),
    ),
    "stochastic-gradient-descent": (
        [],
        classical.stochastic_gradient_descent(
            {f(v): Norm(v) ** 2, Gradient(f(v)): 2 * v, w[t]: 0 * y, g[t]: 0 * y}, u=0 * y, y=0 * y, mu=2, T=1, G=1
        ),
    ),
    "ville": ([], classical.ville({M[i]: 1}, t=2)),
    "margin-peeling": ([], classical.margin_peeling({true_risk(h): 0, margin_loss(h, gamma): gamma}, n=4, t=1, C=1)),
}


@pytest.mark.parametrize("id", RESULTS)
def test_an_instance_meets_its_hypotheses(id):
    claim = RESULTS[id].claim
    if id in SPECIAL_CASES:
        given, use = SPECIAL_CASES[id]
        special = Lemma("special", given=given, shows=gamma**2 >= 0, by=use)
        (obligation,) = Plan(special).obligations
        (premise,) = obligation.premises
        goal = Goal(special.claim.goal().given, premise.formula.args[0])
        replay(goal, solve(replace(obligation, goal=goal, premises=[])))
        claim = special.claim
    if any(formula.has_array for formula in claim.given):
        assert in_a_special_case(Claim(claim.given, ZERO >= 1)).verdict == "refuted"
        return
    assert search.instance(claim, 0.2, prover=prove) is not None


@pytest.mark.parametrize("id", TEXTBOOK)
def test_has_a_bound(id):
    assert RESULTS[id].bound.inputs
