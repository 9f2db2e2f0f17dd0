from itertools import product
from math import prod
from random import Random

import pytest
from flint import arb, ctx, fmpq

from derivations.errors import InputError
from derivations.kernel.claims import Claim
from derivations.kernel.enclosures import UnknownError
from derivations.kernel.terms import Symbol, all_of, call, entry, eq, exp, forall, implies, log, make, num, var
from derivations.models import (
    Ball,
    Between,
    Diagonal,
    Indicators,
    JumpChain,
    Jumps,
    KernelBall,
    KernelFamily,
    Markov,
    Model,
    Observed,
    independent,
    rademacher,
)
from derivations.models.evaluation import additive
from derivations.models.evaluation.evaluator import ModelEvaluator
from derivations.models.evaluation.findings import examine
from derivations.models.vocabulary import WORDS, word
from tests.models.statements import (
    Abs,
    E,
    F,
    P,
    Pr,
    X,
    eps,
    f,
    f_at,
    for_each,
    given_level,
    i,
    indicator,
    k,
    mu,
    n,
    omega,
    other,
    random,
    t,
    total,
    w,
    x,
)
from tests.models.test_chains import flip, random_chain

COIN = independent(["1/2", "1/2"], first=1)
Z = random("Z", i)


def value(term, model, presuming=False):
    with ctx.workprec(128):
        evaluator = ModelEvaluator(model, [term])
        evaluator.presuming_defined = presuming
        return evaluator.holds(term) if term.sort == "formula" else evaluator.value(term)


def status(shows, model, *given):
    return examine(Claim(given, shows), model).status


def paths(process, length):
    for path in product(range(process.size), repeat=length):
        yield path, process.start[path[0]] * prod(process.chain.rows[path[t - 1]][path[t]] for t in range(1, length))


# Each term, with what it is on the values v[0], …, v[6] of f along a path.
PATH_TERMS = [
    (total(i * f_at(i)) ** 2, lambda v: sum(t * v[t] for t in range(1, 7)) ** 2),
    (total(f_at(i)) * total(f_at(i - 1) ** 2), lambda v: sum(v[1:]) * sum(x * x for x in v[:6])),
    (Abs(total(f_at(i) + i) - 9 * f_at(0)), lambda v: abs(sum(v[1:]) + 21 - 9 * v[0])),
    (total(f_at(i) * f_at(i - 1)), lambda v: sum(v[t] * v[t - 1] for t in range(1, 7))),
    (indicator(f_at(6) > f_at(2)), lambda v: int(v[6] > v[2])),
    (total(indicator(make("if", f_at(i) > 0, 1 / f_at(i), 0) > 0)), lambda v: sum(x > 0 for x in v[1:])),
    (
        make("sup", k, total(f_at(i), 1, k), all_of(k >= 1, k <= n)),
        lambda v: max(sum(v[1 : t + 1]) for t in range(1, 7)),
    ),
]


@pytest.mark.parametrize("horizon", [0, 99], ids=["dynamic programming", "enumeration"])
@pytest.mark.parametrize(("term", "on_path"), PATH_TERMS)
def test_expectations_against_all_paths(term, on_path, horizon, monkeypatch):
    monkeypatch.setattr(additive, "SHORTEST_HORIZON", horizon)
    process, values = Markov(random_chain(1), ["1/3", "2/3", 0]), [fmpq(-1), fmpq(0), fmpq(3, 2)]
    results = [(on_path([values[x] for x in path]), mass) for path, mass in paths(process, 7) if mass]
    model = Model(X=process, f=values, n=6)
    assert value(E(term), model) == sum(y * mass for y, mass in results)
    assert value(Pr(term > 1), model) == sum(mass for y, mass in results if y > 1)
    top = num(max(y for y, _ in results))
    assert (value(forall(omega, term <= top), model), value(forall(omega, term < top), model)) == (True, False)


def test_conditional_expectations():
    chain = random_chain(4)
    model = Model(X=Markov(chain), P=chain, f=[1, 5, -2])
    ahead = w.apply(w.act(P, 2, f), w.state(X, 1, omega))
    assert value(forall(omega, eq(given_level(f_at(3), 1), ahead)), model)
    assert value(
        forall(omega, eq(given_level(given_level(f_at(3) * f_at(2), 2), 0), given_level(f_at(3) * f_at(2), 0))), model
    )
    assert value(forall(omega, eq(given_level(f_at(1), 4), f_at(1))), model)
    assert value(forall(omega, eq(given_level(f_at(1), -1), E(f_at(1)))), model)
    assert not value(forall(omega, eq(given_level(f_at(2), 1), E(f_at(2)))), model)


@pytest.mark.parametrize(("process", "is_independent"), [(COIN, True), (Markov(flip("1/4"), first=1), False)])
def test_known_and_independent(process, is_independent):
    model = Model(Z=Observed(process, [0, 1]), n=3)
    assert value(for_each(make("known", omega, Z, i)), model)
    assert not value(for_each(make("known", omega, Z, i - 1)), model)
    assert not value(for_each(make("independent", omega, Z, i)), model)
    assert value(for_each(make("independent", omega, Z, i - 1)), model) is is_independent


def test_nested_expectations_keep_their_outcomes_apart():
    model = Model(Z=Observed(COIN, [0, 1]), mu=["1/4", "3/4"], f=[0, 1])
    mine, theirs = random("Z", 1), call(Symbol("Z"), 1, other)
    assert value(E(E((mine - theirs) ** 2, other)), model) == fmpq(1, 2)
    assert value(E(mine * E(mine)), model) == fmpq(1, 4)
    assert value(E(w.apply(f, w.draw(mu, omega)) ** 2 * w.sign(1, omega) ** 2), model) == fmpq(3, 4)


def test_a_supremum_over_an_infinite_class_is_that_over_its_corners():
    deviation = Abs(total(w.sign(i, omega) * f_at(i)) - w.mean(mu, f) + 1) / n
    model = Model(X=Markov(flip("1/3")), mu=["1/4", "3/4"], n=3)
    corners = [[a, b] for a in (-1, 2) for b in (-1, 2)]
    for op, body in [("sup", deviation), ("inf", total(f_at(i)) - 2 * w.mean(mu, f))]:
        by_support = E(make(op, f, body, w.member(f, F)))
        by_listing = E(make(op, f, make("max", body), w.member(f, F)))
        assert value(by_support, model.but(F=Between(-1, 2))) == value(by_listing, model.but(F=corners))


def test_what_a_model_cannot_know_forbids_refuted():
    model = Model(tau=1, P=flip(1), F=Ball(), a={0: 1, 1: 2}, X=COIN, f=[0, 1])
    for unknown in [
        var("tau", opaque=True),
        call(Symbol("tau", opaque=True), 1),
        var("missing"),
        w.concentrability(F, P),
        w.tau_min(P),
        f_at(0),
        make("sup", t, -(t**2), t < 5),
        call(Symbol("span", opaque=True), 1),
    ]:
        assert status(E(unknown) > 10**6, model) == "unknown"
    assert status(num(0) > 1, model, forall(t, t**2 >= 0)) == "unknown"


def test_definedness():
    model = Model(Z=Observed(COIN, [0, 1]), t=0)
    assert examine(Claim((), E(1 / random("Z", 1)) > 0), model).undefined is 1 / random("Z", 1)
    assert status(t > 1, model, log(t) < 1) == "outside"
    # A witness does not show that a hypothesis is defined everywhere, nor does a guard that comes too late.
    assert status(t > 1, model, make("exists", eps, 1 / (eps - 7) < 0)) == "unknown"
    assert status(t > 1, model, forall(i, implies(all_of(1 / (i + 50) > 0, i >= 1, i <= 2), i > 0))) == "unknown"
    assert status(implies(var("tau", opaque=True) > 0, 1 / t > 0), model) == "unknown"


def test_a_free_outcome_ranges_over_those_that_meet_its_hypotheses():
    model, first = Model(Z=Observed(COIN, [0, 1])), random("Z", 1)
    assert status(first > 0, model) == "refuted"
    assert status(first > 0, model, 1 / first > 0) == "holds"
    assert status(first > 0, model, first > 1) == "outside"


@pytest.mark.parametrize("op", ["<", "<=", ">", ">=", "==", "!="])
@pytest.mark.parametrize("level", [-1, 0, 1, 2])
def test_a_witness_settles_a_comparison_only_rightly(op, level):
    for extremum, exact in [("sup", 1), ("inf", 0)]:
        term = make(extremum, t, t, all_of(t >= 0, t <= 1))
        for sides, numbers in [((term, level), (exact, level)), ((level, term), (level, exact))]:
            right = "holds" if value(make(op, *numbers), Model()) else "refuted"
            is_beyond = level < 1 if extremum == "sup" else level > 0
            assert status(make(op, *sides), Model()) in ([right] if is_beyond else [right, "unknown"])


@pytest.mark.parametrize("seed", range(30))
def test_a_quantifier_over_all_indices_agrees_with_a_long_range(seed):
    rng = Random(seed)

    def atom():
        shifted = i + rng.randint(-4, 4)
        term = rng.choice([entry(Symbol("a"), shifted), E(random("Z", shifted) * random("Z", rng.randint(1, 9)))])
        return rng.choice([term <= num(rng.randint(1, 4), 4), shifted <= rng.randint(-9, 9), shifted > n])

    body = implies(atom(), make("or", atom(), atom()))
    model = Model(a={j: rng.randint(0, 2) for j in range(3, 9)}, Z=Observed(COIN, [0, 1]), n=rng.randint(0, 12))
    assert value(forall(i, body), model) == value(for_each(body, -60, 60), model)


def test_a_dependent_sequence_does_not_settle():
    model = Model(Z=Observed(Markov(flip("1/100"), [1, 0]), [0, 1]))
    assert status(num(0) > 1, model, forall(i, implies(i >= 0, E(Z) < num(2, 5)))) == "unknown"


def test_an_instance_that_is_too_large_says_so():
    term = E(total(f_at(i) * f_at(i - 1)))
    finding = examine(Claim((), term > 99), Model(X=Markov(flip("1/4")), f=[0, 1], n=60), work=2000)
    assert (finding.status, finding.reason) == ("unknown", "the instance is too large to enumerate")


@pytest.mark.parametrize(
    ("values", "message"),
    [({"f": [0, 1, 2]}, "number of states"), ({"n": "1/2"}, "model's n: 1/2 is not an integer"), ({"X": 3}, "Process")],
)
def test_a_malformed_model_is_an_input_error(values, message):
    with pytest.raises(InputError, match=message):
        status(E(total(f_at(i))) > 0, Model(X=COIN, f=[0, 1], n=2).but(**values))


def test_a_paper_can_add_a_word(monkeypatch):
    monkeypatch.setitem(WORDS, "holding", None)
    del WORDS["holding"]

    @word("kernel", "state")
    def holding(P, x):
        """P(x, {x})."""
        return P.rows[x][x]

    assert status(forall(x, holding(P, x) > num(3, 4)), Model(P=flip("1/4"))) == "refuted"
    with pytest.raises(InputError, match=r"takes \(kernel, state\)"):
        holding(x, P)


def structured_terms():
    member, risk = w.member(f, F), Pr(w.apply(f, w.draw(mu, other)) <= 0, other)
    gap = risk - total(indicator(f_at(i) < 1)) / n
    yield w.rademacher(F, X, n)
    yield E(make("sup", f, Abs(total(f_at(i)) / n - w.mean(mu, f)), member))
    yield E(make("inf", f, w.mean(mu, f) - total(f_at(i), 1, 2) / n, member))
    yield E(make("sup", f, gap, member))
    for level in (num(1, 5), num(1, 2), num(2)):
        yield Pr(make("exists", f, all_of(member, gap >= level)))
        yield Pr(forall(f, implies(member, gap < level)))


@pytest.mark.parametrize(("size", "rate", "length"), [(4, "1/3", 2), (3, "1/10", 3), (2, 1, 4)])
@pytest.mark.parametrize("functions", [Indicators(), Between(-1, 1, corners=True)])
def test_the_structured_model_encloses_the_enumerated_one(size, rate, length, functions):
    chain = JumpChain(size, rate)
    model = Model(mu=chain.stationary, F=functions, n=length)
    for term in structured_terms():
        enclosure = value(term, model.but(X=Jumps(chain)), presuming=True)
        exact = value(term, model.but(X=Markov(chain, first=1)))
        with ctx.workprec(256):
            assert enclosure == exact or enclosure.contains(arb(exact))


def test_the_structured_average_of_a_kernel_ball_is_an_upper_bound():
    chain, ball = JumpChain(3, "1/5"), KernelBall(KernelFamily([Diagonal(1), Diagonal(2)], 2), 3)
    assert Jumps(chain).rademacher(ball, 5).contains(rademacher(ball, Markov(chain), 5))


@pytest.mark.parametrize(("size", "rate", "length"), [(60, fmpq(1, 50), 100), (10**6, fmpq(1, 10), 150)])
def test_the_cells_enclose_the_law_of_the_visited_states(size, rate, length):
    masses = {1: fmpq(1)}
    for _ in range(length - 1):
        rises = {v: p * rate * (size - v) / size for v, p in masses.items()}
        masses = {v: masses.get(v, 0) - rises.get(v, 0) + rises.get(v - 1, 0) for v in range(1, len(masses) + 2)}
    with ctx.workprec(256):
        (usual, likely), (_, rare) = Jumps(JumpChain(size, rate)).cells(length)
        beyond = sum(p for v, p in masses.items() if v > usual)
        assert beyond > 0
        assert rare.contains(arb(beyond))
        assert likely.contains(arb(1 - beyond))


def test_the_structured_model_does_not_guess():
    model = Model(X=Jumps(JumpChain(10**6, "1/100")), f=0, n=1000)
    with pytest.raises(UnknownError):
        value(Pr(eq(w.state(X, 1, omega), w.state(X, 2, omega))), model)
    assert status(Pr(eq(w.state(X, 1, omega), w.state(X, 2, omega))) < num(1, 2), model) == "unknown"
    assert status(E(total(exp(f_at(i)))) < n, model) == "refuted"


def test_a_relation_on_random_quantities_fails_with_its_sides_at_some_outcome():
    first, second = random("Z", 1), random("Z", 2)
    shows = forall(omega, implies(first > 0, all_of(second >= 0, first + second <= 1)))
    finding = examine(Claim((), shows), Model(Z=Observed(COIN, [0, 1])))
    assert (finding.status, finding.fails, finding.sides) == ("refuted", first + second <= 1, ("2", "1"))
