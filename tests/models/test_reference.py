"""Random statements, computed by the evaluator and by a plain reference that lists whole outcomes."""

import operator
from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import pytest

from derivations.kernel.terms import Symbol, all_of, call, implies, make, num, var
from derivations.models import Markov, Model, Observed
from derivations.models.evaluation import additive
from derivations.models.evaluation.evaluator import ModelEvaluator
from derivations.models.vocabulary.states import sign

ROWS, START, VALUES = [[Fraction(1, 3), Fraction(2, 3)], [1, 0]], [Fraction(1, 4), Fraction(3, 4)], [-1, 2]
MODEL = Model(Z=Observed(Markov(ROWS, START, first=1), VALUES))
# The states at the times 1, 2 and 3, and the sign at time 2.
MASSES = {
    (*path, e): START[path[0]] * ROWS[path[0]][path[1]] * ROWS[path[1]][path[2]] / 2
    for path in product(range(2), repeat=3)
    for e in (1, -1)
}
MASSES = {outcome: mass for outcome, mass in MASSES.items() if mass}
OUTCOMES, INDICES = [var(name, "outcome") for name in "uv"], [var(name, "integer") for name in "ij"]
PLAIN = {"<=": operator.le, "<": operator.lt, ">=": operator.ge}
FOLDS = {"add": sum, "mul": prod, "max": max, "and": all, "or": any}


def past(outcome, level):
    return outcome[: max(0, min(level, 3))], level >= 2 and outcome[3]


def reference(term, point):
    op, args = term.op, term.args

    def under(value, part=1):
        return reference(args[part], {**point, args[0]: value})

    def law(outcome):
        level, masses = int(reference(args[2], point)), {}
        cell = [o for o in MASSES if past(o, level) == past(outcome, level)]
        for o in cell:
            masses[under(o)] = masses.get(under(o), 0) + MASSES[o] / sum(map(MASSES.get, cell))
        return masses

    match op:
        case "num":
            return Fraction(int(term.data.p), int(term.data.q))
        case "var":
            return point[term]
        case "call":
            outcome = point[args[1]]
            return VALUES[outcome[int(reference(args[0], point)) - 1]] if term.data.name == "Z" else outcome[3]
        case "if":
            return reference(args[1 if reference(args[0], point) else 2], point)
        case "expect" | "probability":
            return sum(mass * under(o) for o, mass in MASSES.items())
        case "conditional":
            return sum(x * mass for x, mass in law(point[args[3]]).items())
        case "known":
            return all(len(law(o)) == 1 for o in MASSES)
        case "independent":
            return len({frozenset(law(o).items()) for o in MASSES}) == 1
        case "sum":
            return sum(under(k) for k in range(int(reference(args[2], point)), int(reference(args[3], point)) + 1))
        case "sup":
            return max(under(k) for k in range(5) if under(k, 2))
        case "forall" | "exists":
            return (all if op == "forall" else any)(map(under, MASSES if args[0].sort == "outcome" else range(5)))
        case "implies":
            return not reference(args[0], point) or reference(args[1], point)
    values = [reference(a, point) for a in args]
    return PLAIN[op](*values) if op in PLAIN else FOLDS[op](values)


class Statements:
    """Few names are used, so that binders often hide each other."""

    def __init__(self, seed):
        self.pick = Random(seed).choice

    def time(self, scope):
        return self.pick(
            [num(1), num(2), num(3), *(v for v in scope if v in INDICES)] + [v for v in scope[-1:] if v in INDICES]
        )

    def term(self, depth, scope):
        outcomes, u, i = [v for v in scope if v in OUTCOMES], self.pick(OUTCOMES), self.pick(INDICES)
        if depth == 0:
            seen = [call(Symbol("Z"), self.time(scope), o) for o in outcomes] * 3 + [sign(2, o) for o in outcomes]
            return self.pick([*seen, self.time(scope)])
        match op := self.pick(["add", "mul", "max", "if", "sum", "sum", "sup", "expect", "probability", "conditional"]):
            case "if":
                return make(op, self.formula(depth - 1, scope), self.term(0, scope), self.term(depth - 1, scope))
            case "sum":
                return make(op, i, self.term(depth - 1, [*scope, i]), 1, self.time(scope))
            case "sup":
                return make(op, i, self.term(depth - 1, [*scope, i]), all_of(i >= 1, i <= 3))
            case "probability":
                return make(op, u, self.formula(depth - 1, [*scope, u]))
            case "conditional" if outcomes:
                return make(op, u, self.term(depth - 1, [*scope, u]), self.time(scope) - 1, self.pick(outcomes))
            case "expect" | "conditional":
                return make("expect", u, self.term(depth - 1, [*scope, u]))
        return make(op, self.term(depth - 1, scope), self.term(0, scope))

    def formula(self, depth, scope):
        u, i = self.pick(OUTCOMES), self.pick(INDICES)
        match (
            op := self.pick(["<", "<=", "<", "or", "forall", "exists", "index", "known", "independent"])
            if depth
            else "<"
        ):
            case "or":
                return make(op, self.formula(depth - 1, scope), self.formula(0, scope))
            case "forall" | "exists":
                return make(op, u, self.formula(depth - 1, [*scope, u]))
            case "index":
                return make("forall", i, implies(all_of(i >= 1, i <= 3), self.formula(depth - 1, [*scope, i])))
            case "known" | "independent":
                return make(op, u, self.term(depth - 1, [*scope, u]), self.time(scope) - 1)
        return make(op, self.term(depth, scope), self.term(0, scope))


@pytest.mark.parametrize("horizon", [0, 99], ids=["dynamic programming", "enumeration"])
@pytest.mark.parametrize("presuming", [False, True])
def test_the_evaluator_agrees_with_the_reference(horizon, presuming, monkeypatch, seeds=range(60), depth=2):
    monkeypatch.setattr(additive, "SHORTEST_HORIZON", horizon)
    for seed in seeds:
        term = make("expect", OUTCOMES[0], Statements(seed).term(depth, OUTCOMES[:1]))
        evaluator = ModelEvaluator(MODEL, [term])
        evaluator.presuming_defined = presuming
        assert Fraction(str(evaluator.value(term))) == reference(term, {}), term
