import re
from pathlib import Path

import pytest
from flint import arb, ctx

from derivations.kernel.claims import Claim
from derivations.lemmas import Citation, results_of
from derivations.models import Chain, Curve, KernelFamily, Markov, Mixed, Model, Observed, Pool, SumOf, search
from derivations.models.evaluation.findings import examine
from derivations.search.prover import prove
from proofs_checked import mixed_mkl
from proofs_checked.mixed_mkl.instances import coin, flip
from proofs_checked.mixed_mkl.notation import DEFINED

ROOT = Path(__file__).parents[2]
RESULTS = {result.id: result for result in results_of(mixed_mkl)}
TRUSTED_OR_PROVED = [id for id, result in RESULTS.items() if hasattr(result, "claim") and not result.erratum]

INVENTORY = {
    "refuted": "lemma-3 lemma-5 lemma-6 proposition-7 theorem-9 theorem-12 theorem-15 corollary-16 lemma-17 lemma-18 "
    "lemma-21",
    "gap": "theorem-23",
    "cited": "lemma-4 lemma-11 lemma-14",
    "proved": "lemma-8",
    "definition": "definition-1 definition-2 definition-10 remark-13 definition-19 definition-20 definition-22 "
    "definition-24",
}
FALSE_STEPS = {
    "lemma-5": "36 37",
    "lemma-6": "73 75 77 79,80 82",
    "lemma-18": "68 69",
    "proposition-7": "104,105,106 107 108 109,110 111 112 113 133 133 134",
    "theorem-9": "54",
    "theorem-12": "90",
    "corollary-16": "65",
    "lemma-21": "135,158 140 142 144 147 157",
    "theorem-23": "164 182 184",
}
FROM_THE_PAPERS_SOURCES = """
    lemma-4 lemma-11 lemma-14 lemma-14-convex lemma-17 lemma-17-corrected lemma-18-corrected paulin-blocks
    paulin-mcdiarmid paulin-bernstein change-of-measure gelfand reversiblization contraction contraction-principle
    norm-and-gap norm-and-gap-corrected mixing-by-gap mixing-by-gap-corrected mixing-by-eigenvalue
    mixing-by-reversiblization mixing-by-pseudo-gap
"""
FROM_OTHER_SOURCES = """
    tensorisation symmetrisation maximal-coupling chapman-kolmogorov hilbert-cauchy-schwarz total-variation-duality
    mixing-by-reversiblization-corrected
"""
MEANINGS = """
    pool mixture mean variance tau fixed-design strands start skeleton distance deviation-above deviation-least
    differences loss loss-converse ramp clipped composed-value composed-member composed-class labelled-value
    labelled-member labelled-class inner-product linear-combination kernel-ball kappa chaos sign empirical-rademacher
    rademacher operator mixing-time pseudo-gap
"""


@pytest.fixture(scope="module")
def judged(audited):
    report = audited("mixed_mkl")
    assert report.exit_status() == 0
    return {result.id: result for result in report.results}


def test_the_verdicts(judged):
    expected = {id: verdict for verdict, ids in INVENTORY.items() for id in ids.split()}
    assert {id: judged[id].verdict for id in expected} == expected
    others = {id: result.verdict for id, result in judged.items() if id not in expected and not result.verdict.sound}
    assert others == dict.fromkeys(["norm-and-gap", "mixing-by-gap", "mixing-by-reversiblization"], "refuted")


def test_the_inventory_is_whole():
    inventory = ROOT.parent / "shared" / "audits" / "mixed_mkl-inventory.md"
    if not inventory.exists():
        pytest.skip("the inventory is not here")
    listed = re.findall(r"^\| `([\w-]+)`", inventory.read_text("utf-8"), re.MULTILINE)
    assert sorted(listed) == sorted(" ".join(INVENTORY.values()).split())


def test_every_equation_is_accounted_for():
    assert {int(number) for result in RESULTS.values() for number in result.equations} == set(range(1, 189))


def test_the_false_steps(judged):
    found = {
        id: " ".join(
            step.equation.replace(" ", "") for step in result.steps if step.verdict == "refuted" and step.equation
        )
        for id, result in judged.items()
    }
    assert {id: steps for id, steps in found.items() if steps} == FALSE_STEPS


def test_no_step_is_open(judged):
    undecided = [(id, step.verdict) for id, result in judged.items() for step in result.steps if not step.verdict.sound]
    assert {pair for pair in undecided if pair[1] != "refuted"} == {("theorem-23", "gap")}


def test_each_false_or_broken_result_is_corrected(judged):
    corrected = {id: judged[f"{id}-corrected"].verdict for id, result in judged.items() if not result.verdict.sound}
    quoted = {"lemma-3", "lemma-17", "lemma-18", "norm-and-gap", "mixing-by-gap", "mixing-by-reversiblization"}
    assert corrected == {id: "cited" if id in quoted else "proved" for id in corrected}
    assert all(judged[f"{id}-corrected"].note for id in corrected)


def test_the_citations():
    sources = {id: result.source for id, result in RESULTS.items() if isinstance(result, Citation)}
    defined = {id for id, source in sources.items() if source.startswith(DEFINED)}
    own = {id for id, source in sources.items() if "the paper's" in source}
    assert defined == {f"meaning-of-{word}" for word in MEANINGS.split()}
    assert own == set(FROM_THE_PAPERS_SOURCES.split())
    assert set(sources) - defined - own == set(FROM_OTHER_SOURCES.split())
    page = (ROOT / "docs" / "errata-mixed-mkl.md").read_text("utf-8")
    assert [id for id in set(sources) - defined if f"`{id.removesuffix('-corrected')}" not in page] == []


def test_no_definition_states_anything():
    assert [id for id, result in RESULTS.items() if getattr(result, "states", None)] == []


LOPSIDED, START = Chain([["3/4", "1/4"], ["1/2", "1/2"]]), ["1/4", "3/4"]
POOL, ONE, COINS = Pool([LOPSIDED, flip("1/3")]), Markov(LOPSIDED, START, first=1), Markov(coin("1/3"), first=1)
GRAMS = [[[1, 0], [0, 1]], [[1, 1], [1, 1]]]
SMALL = Model(
    {"Q'": flip("1/3"), "pool": POOL, "X": Mixed(POOL, START, [0, 1, 1, 0]), "Z": ONE, "Q": LOPSIDED}
    | {"nu": START, "rho": ["2/3", "1/3"], "F": [[0, 1], [1, "-1/2"]], "f": [0, 1], "y": [1, -1], "g": SumOf([0, 1])}
    | {"phi": Curve({0: 1, 1: 0}), "K": KernelFamily(GRAMS), "U": Observed(ONE, [2, 3], time=1), "x": 1, "x_": 0}
    | {"n": 4, "b": 2, "size": 1, "k": 2, "m": 2, "r": 2, "l": 1, "p": 1, "i": 1, "j": 3, "d": "1/2", "tau": 40}
    | dict.fromkeys(["t", "v", "c", "L", "M", "B", "R", "C", "V", "a", "high"], 1)
    | dict.fromkeys(["u", "w", "gamma", "alpha", "delta"], "1/2")
    | {"eta": 3, "low": -1, "epsilon": "1/4", "theta": "1/40", "S": Observed(ONE, [0, 1])}
)
POWERS = {"K": KernelFamily(GRAMS, q=2), "q": 2}
CHANGES = {
    "meaning-of-composed-class": {"h": [1, 0]},
    "meaning-of-labelled-class": {"h": [0, -1]},
    "contraction": {"phi": Curve({0: 0, 1: 1})},
    "lemma-14": POWERS,
    "theorem-15-corrected": POWERS,
    "kernel-ball-dimension": {"K": KernelFamily(GRAMS[:1])},
    "lemma-17-corrected": {
        "X": Markov(LOPSIDED, first=1),
        "nu": LOPSIDED.stationary,
        "lambda": "1/4",
        "chi": 0,
        "n_0": 1,
    },
    "lemma-18-corrected": {"X": COINS, "Y": Markov(coin("1/3"), first=1), "n": 2},
}
# No finite model can check these hypotheses. The kernel proves them where they are used, in a result that has a model.
MET_IN = {
    "meaning-of-differences": "deviation-differences",
    "gelfand": "pseudo-gap-by-mixing",
    "tensorisation": "lemma-5-corrected",
    "deviation-mixture": "lemma-6-corrected",
    "dyadic-peeling": "proposition-7-corrected",
    "lower-bar": "proposition-7-corrected",
    "uniform-transfer": "kernel-margin",
    "sub-gamma-tail": "lemma-21-corrected",
}


@pytest.mark.parametrize("id", [id for id in TRUSTED_OR_PROVED if id not in (*MET_IN, "lemma-4")])
def test_an_instance_meets_its_hypotheses(id):
    """Models have no couplings, so Lemma 4 is left out. No proof rests on it."""
    claim = RESULTS[id].claim
    finding = examine(claim, SMALL.but(**CHANGES.get(id, {})), prover=prove)
    assert finding.status != "refuted"
    assert finding.meets_hypotheses or search.instance(claim, 0.1, prover=prove), finding.reason


def test_the_other_hypotheses_are_met_where_they_are_used(judged):
    assert all(id in judged[user].uses and judged[user].verdict == "proved" for id, user in MET_IN.items())
    assert [id for id, result in judged.items() if result.verdict.sound and "lemma-4" in result.rests_on] == []


def test_the_counterexample_to_lemma_21_meets_the_corrected_statement():
    (model,) = RESULTS["lemma-21"].models
    assert examine(RESULTS["lemma-21-corrected"].claim, model).status == "holds"


def test_a_weaker_citation_would_be_caught():
    """The search can evaluate what is trusted: the coupling bound fails without the cost of the first state."""
    claim = RESULTS["maximal-coupling"].claim
    left, right = claim.shows.args
    (independent_mean,) = (term for term in right.args if term.op == "expect")
    assert examine(Claim(claim.given, left <= independent_mean), SMALL).status == "refuted"


def test_lemma_21_also_fails_when_each_sample_picks_its_chain():
    """Two coins with heads 1/1000 and 999/1000, picked fairly: the samples are fair coins. Too long for a model."""
    n, rare = 40_000, "999/1000000"
    with ctx.workprec(100):
        tail = 2 * sum(arb.bin_uiui(n, heads) for heads in range(n // 2 + n // 100, n // 2 + n // 20)) / arb(2) ** n
    assert float(tail.lower()) > 6.46e-5
    with pytest.warns(UserWarning, match="use lemma-21-corrected"):
        assert RESULTS["lemma-21"].bound.evaluate(n=n, u="1/100", m=2, V=rare, gamma=1, eta=500, C=1) < 3.25e-5


@pytest.mark.parametrize(
    "id", ["lemma-5", "lemma-6", "proposition-7", "theorem-9", "theorem-12", "theorem-15", "corollary-16", "lemma-21"]
)
def test_both_forms_have_a_bound(id):
    assert "n" in RESULTS[id].bound.inputs
    assert "n" in RESULTS[id].correction.bound.inputs


def test_the_corrected_bound_by_hand():
    # 8·√(23e/22)·√(4/10⁶) + (√(½ ln(20π²/3)) + 0)·√(25/10⁶) + 1/1000 + 4/10⁶
    inputs = {"n": 10**6, "N": 2, "b": 2, "d": "1/1000", "tau": 25, "m": 2, "B": 1, "kappa": 1, "delta": 1}
    value = RESULTS["corollary-16-corrected"].bound.evaluate(**inputs, alpha="1/20", digits=10)
    assert float(value) == pytest.approx(0.026972 + 0.007234 + 0.001004, abs=2e-6)
