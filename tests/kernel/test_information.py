"""Shannon's inequalities on random finite spaces, with entropies that are counted here."""

import math
from collections import Counter
from inspect import signature
from random import Random

import pytest

from derivations.kernel.claims import RejectedError
from derivations.kernel.facts import FACTS, information
from derivations.kernel.facts.information import entropy, measured_by
from derivations.kernel.terms import Symbol, call, conjuncts, eq, log, make, substitute, var
from tests.kernel.test_probability import OUTCOMES, Space, w

ROWS = [name for name, row in FACTS.items() if row.__module__ == information.__name__]
DRAWS = [call(Symbol(name), w) for name in "XYZU"]


def arguments(rng, name):
    first, second, other = (rng.sample(DRAWS, rng.randint(1, 3)) for _ in range(3))
    both, common = rng.choice([first + second] * 3 + [other]), [x for x in first if x in second] or other
    count = 3 if rng.random() < 0.3 else len(signature(FACTS[name]).parameters)
    return [entropy(w, own) for own in (first, second, both, common)[:count]]


def counted(space, term):
    if term.op == "num":
        return 0
    if term.op == "add":
        return sum(counted(space, part) for part in term.args)
    masses, whole = Counter(), sum(space.weight.values())
    for outcome in OUTCOMES:
        masses[tuple(space.value(x, {w: outcome}) for x in measured_by(term, w))] += space.weight[outcome] / whole
    return -sum(mass * math.log(mass) for mass in masses.values())


@pytest.mark.parametrize("name", ROWS)
def test_holds_on_random_spaces(name):
    rng, in_force = Random(name), 0
    for _ in range(400):
        try:
            formula, space = FACTS[name](*arguments(rng, name)), Space(rng)
        except RejectedError:
            continue
        if all(space.value(said, {}) for said in conjuncts(formula.premise) if said.op == "apart"):
            in_force += 1
            for said in conjuncts(formula.conclusion):
                gap = counted(space, said.left) - counted(space, said.right)
                assert {"<=": gap, ">=": -gap, "==": abs(gap)}[said.op] < 1e-9, formula
    assert in_force >= 5


def test_what_only_looks_like_an_entropy_is_none():
    x, y, other = *DRAWS[:2], var("o", w.sort)
    own = entropy(w, [x])
    assert measured_by(own, w) == [x]
    for event in (eq(substitute(y, {w: other}), x), substitute(x, {w: other}) <= x):
        with pytest.raises(RejectedError):
            FACTS["entropy_submodular"](own, own, make("expect", w, -log(make("probability", other, event))))


def test_the_quantities_must_be_discrete_and_their_entropies_finite():
    first, second, both = (entropy(w, own) for own in (DRAWS[:1], DRAWS[1:2], DRAWS[:2]))
    for name in ROWS:
        premises = conjuncts(FACTS[name](first, second, both).premise)
        assert {make("converges", term) for term in (first, second, both)} <= set(premises)
        assert sum(premise.op == "forall" for premise in premises) == 3
