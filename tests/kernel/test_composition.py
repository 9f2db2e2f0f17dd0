import math
from random import Random

import pytest

from derivations.kernel.claims import Claim, RejectedError
from derivations.kernel.composition import FILTRATION, Choice, Derivation, Instance, Value
from derivations.kernel.terms import (
    INTEGER,
    OUTCOME,
    Symbol,
    call,
    conjuncts,
    entry,
    eq,
    implies,
    log,
    make,
    ne,
    num,
    var,
)

x, y, z = var("x"), var("y"), var("z")
n, i, w = var("n", INTEGER), var("i", INTEGER), var("w", OUTCOME)
a, X = Symbol("a"), Symbol("X")


def instance(claim, values, sorts=None):
    return Instance(claim, values, sorts or {}).formula


def test_an_instance_asks_for_its_hypotheses_and_their_definedness():
    formula = instance(Claim((log(x) > 0,), x > 1), {x.data: Value((), y - 1)})
    assert repr(formula) == "(y - 1 > 0 and log(y - 1) > 0) implies y - 1 > 1"


def test_no_value_is_captured():
    claim = Claim((), eq(make("sum", i, x * entry(a, i), 1, n), y))
    formula = instance(claim, {x.data: Value((), i), a: Value((n,), make("sum", i, n, 1, 2))})
    assert repr(formula) == "Sum(i*Sum(i', (i, 1, 2)), (i', 1, n)) == y"


INDICES = [var(name, INTEGER) for name in ("i", "i'", "n")]


def random_term(rng, depth=3):
    """Few names, so that free variables, bound ones and parameters clash all the time."""
    if depth == 0:
        return rng.choice([*INDICES, x, num(2)])
    first, second = random_term(rng, depth - 1), random_term(rng, depth - 1)
    total = make("sum", rng.choice(INDICES), first, 0, make("min", 2, rng.choice(INDICES)))
    return rng.choice([first + second, first * second, entry(a, first), total, total])


def value(term, env):
    if term.op == "sum":
        index, body, _, high = term.args
        return sum(value(body, {**env, index: k}) for k in range(value(high, env) + 1))
    if term.op in ("num", "var"):
        return int(term.data.p) if term.op == "num" else env[term]
    args = [value(arg, env) for arg in term.args]
    return env[a](*args) if term.op == "entry" else {"add": sum, "mul": math.prod, "min": min}[term.op](args)


@pytest.mark.parametrize("seed", range(200))
def test_an_instance_has_the_value_of_the_term_at_the_values(seed):
    rng = Random(seed)
    term, number, body, parameter = random_term(rng), random_term(rng, 2), random_term(rng, 2), rng.choice(INDICES)
    env = {v: rng.randint(0, 3) for v in (*INDICES, x)} | {a: lambda k: 3 * k + 1}
    meant = env | {x: value(number, env), a: lambda k: value(body, env | {parameter: k})}
    values = {x.data: Value((), number), a: Value((parameter,), body)}
    assert value(Instance(Claim((), term > 0), values, {}).of(term), env) == value(term, meant)


def test_a_random_value_for_a_fixed_symbol_is_read_at_one_outcome():
    claim = Claim((), make("probability", w, call(X, w) > x) <= y)
    assert w in instance(claim, {x.data: Value((), call(X, w))}).free


def test_an_integer_stays_one():
    claim = Claim((n > 0,), n >= 1)
    assert make("integer", x) in conjuncts(instance(claim, {n.data: Value((), x)}).args[0])
    counts = Symbol("m", INTEGER)
    formula = instance(Claim((entry(counts, 1) > 0,), entry(counts, 1) >= 1), {counts: Value((i,), i / 2)})
    assert repr(formula) == "floor(1/2) > 0 implies floor(1/2) >= 1"


def test_another_filtration_must_grow():
    claim = Claim((), make("known", w, call(X, w), n))
    formula = instance(claim, {FILTRATION: Value((i,), -i)})
    assert repr(formula) == "(for all integer k: -k <= -(k + 1)) implies known(X, F[-n])"


def test_what_has_a_meaning_of_its_own_is_not_instantiated():
    tau, state = var("tau", opaque=True), var("s", "state")
    with pytest.raises(RejectedError):
        instance(Claim((), tau >= 1), {tau.data: Value((), num(0))})
    with pytest.raises(RejectedError):
        instance(Claim((), call(Symbol("mass", opaque=True), state) >= 0), {}, {"state": "real"})
    with pytest.raises(RejectedError):
        instance(Claim((n > 0,), n >= 1), {}, {INTEGER: "real"})
    with pytest.raises(RejectedError):
        instance(Claim((), eq(state, state)), {state.data: Value((), x)})


def test_only_a_step_s_own_variables_are_generalised():
    derivation = Derivation(Claim((x > 0,), y > 0))
    derivation.step(Claim((z > 0,), x + y + z > var("tau", opaque=True)), [], [])
    assert repr(derivation.facts[0]) == "for all z: z > 0 implies x + y + z > tau"


def test_a_step_has_the_hypotheses_unless_alone_and_only_earlier_facts():
    derivation = Derivation(Claim((x > 0,), y > 0))
    assert derivation.step(Claim((), x > -1), [], []).given == (x > 0,)
    assert derivation.step(Claim((), x > -2), [0], [], alone=True).given == (x > -1,)
    with pytest.raises(IndexError):
        derivation.step(Claim((), y > 0), [2], [])
    assert derivation.conclusion([1], []) == ((x > 0, x > -2), y > 0)


@pytest.mark.parametrize(
    ("links", "whole"),
    [
        ([x <= y, y < z], x < z),
        ([eq(x, y), y >= z], x >= z),
        ([eq(x, y), eq(y, z)], eq(x, z)),
        ([implies(x > 2, x > 1), implies(x > 1, x > 0)], implies(x > 2, x > 0)),
        ([x <= y, y >= z], None),
        ([x <= y, x <= z], None),
        ([ne(x, y), ne(y, z)], None),
    ],
)
def test_chains(links, whole):
    derivation = Derivation(Claim((), x + y + z > 0))
    for link in links:
        derivation.step(Claim((), link), [], [])
    if whole is None:
        with pytest.raises(RejectedError):
            derivation.chain([0, 1])
    else:
        assert derivation.chain([0, 1]).shows is whole


def test_the_links_of_a_chain_share_their_hypotheses():
    derivation = Derivation(Claim((), x + y + z > 0))
    derivation.step(Claim((), x <= y), [], [])
    derivation.step(Claim((y < 0,), y <= z), [], [])
    with pytest.raises(RejectedError):
        derivation.chain([0, 1])


def test_a_choice_is_of_a_new_name_and_fixes_it():
    derivation = Derivation(Claim((), x > 0), [Choice(y, z, z > x)])
    assert repr(derivation.facts[0]) == "(for some z: z > x) implies y > x"
    derivation.step(Claim((), y > x), [0], [])
    assert derivation.facts[1] is (y > x)
    f = Symbol("f")
    for choices in (
        [Choice(x, z, z > 0)],
        [Choice(y, z, z > y)],
        [Choice(y, z, z > call(f, x)), Choice(call(f, z), n, n > y)],
        [Choice(n, z, eq(2 * z, 1))],
        [Choice(call(f, y * y), z, eq(z, y))],
    ):
        with pytest.raises(RejectedError):
            Derivation(Claim((), x > 0), choices)
