import pytest

from derivations.kernel.claims import Claim
from derivations.kernel.terms import (
    INFINITY,
    Symbol,
    all_of,
    call,
    entry,
    eq,
    exp,
    forall,
    implies,
    log,
    make,
    num,
    sqrt,
    var,
)
from derivations.models import Geometric, Model
from derivations.models.evaluation.findings import examine
from derivations.models.search import instance, refute
from derivations.search.prover import prove
from tests.models.statements import (
    Abs,
    E,
    P,
    Pr,
    eps,
    for_each,
    given_level,
    i,
    markov_hoeffding,
    n,
    omega,
    random,
    t,
    total,
    w,
)

Z, c, sigma, theta = random("Z", i), var("c"), var("sigma"), var("theta")
low, high = entry(Symbol("a"), i), entry(Symbol("b"), i)
ADAPTED = for_each(make("known", omega, Z, i))
INDEPENDENT = for_each(make("independent", omega, Z, i - 1))
BOUNDED = for_each(forall(omega, all_of(low <= Z, high >= Z)))


def hoeffding(constant, *given):
    widths = total((high - low) ** 2)
    tail = Pr(total(Z - E(Z)) >= t)
    return Claim((n >= 1, t > 0, ADAPTED, BOUNDED, widths > 0, *given), tail <= exp(-constant * t**2 / widths))


def azuma(constant):
    given = (n >= 1, t > 0, c > 0, ADAPTED, for_each(forall(omega, all_of(eq(given_level(Z, i - 1), 0), Abs(Z) <= c))))
    return Claim(given, Pr(total(Z) >= t) <= exp(-constant * t**2 / (n * c**2)))


def massart(constant):
    h = var("h", "hypothesis")
    value = call(Symbol("v"), h, i)
    average = E(make("sup", h, total(w.sign(i, omega) * value), all_of()))
    given = (n >= 1, c > 0, forall(h, total(value**2) <= c**2))
    return Claim(given, average <= c * sqrt(constant * log(w.state_count())))


def mixing(factor):
    given = (w.ergodic(P), eps > 0, eps < num(1, 2))
    return Claim(given, w.pseudo_gap(P) >= factor * (1 - 2 * eps) / w.mixing_time(P, eps))


TRUE_CLAIMS = [hoeffding(2, INDEPENDENT), azuma(num(1, 2)), massart(2), mixing(1), markov_hoeffding(2)]
FALSE_CLAIMS = [hoeffding(8, INDEPENDENT), hoeffding(2), azuma(2), massart(num(1, 8)), mixing(3)]


@pytest.mark.parametrize("claim", TRUE_CLAIMS)
def test_a_theorem_has_an_instance_and_no_counterexample(claim):
    assert instance(claim).meets_hypotheses
    assert refute(claim, effort=0.25) is None


@pytest.mark.parametrize("claim", FALSE_CLAIMS)
def test_a_wrong_constant_or_a_lost_hypothesis_is_found(claim):
    assert examine(claim, refute(claim, effort=2).model).status == "refuted"


def test_the_instance_is_the_smallest():
    assert refute(Claim((n >= 0,), n < 77)).model.values["n"] == 77
    assert refute(hoeffding(8, INDEPENDENT), effort=2).model.values["n"] == 1


def test_it_is_deterministic():
    assert refute(azuma(2)).model.describe() == refute(azuma(2)).model.describe()


def test_contradictory_hypotheses_have_no_instance():
    coin = random("coin")
    assert instance(Claim((forall(omega, coin <= 0), E(coin) > 0), t > 0), effort=0.2) is None


def test_an_opaque_symbol_is_never_picked():
    assert refute(Claim((), var("tau", opaque=True) <= 0), effort=0.2) is None


def test_a_hypothesis_on_all_reals_is_met_with_a_prover():
    coin = random("coin")
    claim = Claim((sigma > 0, forall(theta, E((coin - theta) ** 2) >= sigma)), E(coin**2) < sigma)
    assert refute(claim, effort=0.2) is None
    assert refute(claim, prover=prove).status == "refuted"


def test_a_hypothesis_on_a_series_is_met_with_a_prover():
    claim = Claim((forall(i, implies(i >= 1, low > 0)), total(low, 1, INFINITY) <= 1), total(low, 1, 2) < num(1, 2))
    statuses = [examine(claim, Model(a=Geometric(ratio)), prover=prove).status for ratio in ("1/2", "2/3", 1)]
    assert statuses == ["refuted", "unknown", "unknown"]


def test_a_prover_is_not_taken_at_its_word():
    claim = Claim((forall(theta, (theta - c) ** 2 > 0),), c < 0)
    other_proof = prove(Claim((), theta**2 >= 0))
    assert examine(claim, Model(c=77), prover=lambda _: other_proof).status == "unknown"


def test_a_bound_variable_is_not_read_as_the_model_value_of_its_name():
    claim = Claim((forall(theta, theta < 77777),), theta < 0)
    assert examine(claim, Model(theta=1), prover=prove).status == "unknown"


def test_a_variable_that_an_equation_defines_is_written_out():
    claim = Claim((n >= 1, eq(eps, sqrt(log(2) / n))), eps > num(1, 2))
    assert refute(claim).model.values["n"] == 3


def test_a_hypothesis_on_all_indices_is_met():
    each = all_of(make("known", omega, Z, i), make("independent", omega, Z, i - 1), eq(E(Z), 0), E(Z**2) > 0)
    assert instance(Claim((forall(i, implies(i >= 1, each)),), t > 0)).meets_hypotheses
