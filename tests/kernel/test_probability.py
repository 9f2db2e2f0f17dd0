"""Each fact on probability, on random finite spaces, by an evaluator that shares no code with the kernel."""

import math
import operator
from fractions import Fraction
from inspect import signature
from itertools import product
from random import Random

import pytest

from derivations.kernel.claims import RejectedError
from derivations.kernel.context import context_of
from derivations.kernel.facts import FACTS, algebras, probability, renaming
from derivations.kernel.terms import (
    ALGEBRA,
    FORMULA,
    INFINITY,
    INTEGER,
    OUTCOME,
    TRUE,
    Symbol,
    all_of,
    call,
    conjuncts,
    in_range,
    log,
    make,
    num,
    substitute,
    var,
)
from tests.kernel.drawing import SCALE, SEED

w, k, a = var("w", OUTCOME), var("k", INTEGER), var("a")
OUTCOMES = list(product(range(3), range(2)))  # two draws, of which F[k] knows the first k
RELATIONS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt}
RELATIONS |= {"==": operator.eq, "!=": operator.ne}
FOLDS = {"add": sum, "mul": math.prod, "min": min, "max": max, "and": all, "or": any, "sum": sum, "product": math.prod}
ROWS = [
    name
    for name, row in FACTS.items()
    if row.__module__ in (probability.__name__, algebras.__name__, renaming.__name__)
]


class Space:
    """X reads the first draw, Y the second, and Z both. The draws are independent in half of the spaces.

    Half have a heavy tail: the first draw is 2 with a chance near 1e-30, and X and Z may then be near 1e20 or 1e40.
    An expectation counts as missing, and is 0, if that makes it huge.
    """

    def __init__(self, rng):
        rows, columns = [rng.randint(1, 4) for _ in range(3)], [rng.randint(1, 4) for _ in range(2)]
        linked = rng.random() < 0.5
        self.weight = {(x, y): Fraction(rng.randint(1, 5) if linked else rows[x] * columns[y]) for x, y in OUTCOMES}
        self.rng, self.tables, self.values, self.scales = rng, {}, {}, {}
        if rng.random() < 0.5:
            self.scales = {name: 10 ** rng.choice([20, 20, 40]) for name in "XZ"}
            self.weight = {o: weight / (10**30 if o[0] == 2 else 1) for o, weight in self.weight.items()}

    def atom(self, outcome, level):
        """A σ-algebra is a label for each outcome."""
        labels = self.labels(level)
        return [
            other for other, label in zip(OUTCOMES, labels, strict=True) if label == labels[OUTCOMES.index(outcome)]
        ]

    def labels(self, level):
        return level if isinstance(level, tuple) else tuple(o[: max(math.floor(level), 0)] for o in OUTCOMES)

    def join(self, levels):
        return tuple(zip([0] * len(OUTCOMES), *map(self.labels, levels), strict=True))

    def are_apart(self, first, second):
        cells = [lambda o, cell=cell: o in cell for cell in {tuple(self.atom(o, first)) for o in OUTCOMES}]
        return all(self.mean(f, self.atom(o, second)) == self.mean(f) for f in cells for o in OUTCOMES)

    def mean(self, f, over=OUTCOMES):
        return sum(self.weight[o] * f(o) for o in over) / sum(self.weight[o] for o in over)

    def exists(self, f):
        return not self.scales or self.mean(lambda o: abs(f(o))) < 10**5

    def value(self, t, env):
        key = (t, *(env[v] for v in t.free)) if t.args else None
        if key is None or key not in self.values:
            self.values[key] = self.compute(t, env)
        return self.values[key]

    def compute(self, t, env):
        def at(x, part=1):
            return self.value(t.args[part], {**env, t.args[0]: x})

        def rest():
            return [self.value(arg, env) for arg in t.args[2:]]

        match t.op:
            case "num":
                return Fraction(int(t.data.p), int(t.data.q))
            case "var":
                return env[t]
            case "expect" | "probability":
                return self.mean(at) if self.exists(at) else 0
            case "conditional":
                return self.mean(at, self.atom(*rest()[::-1])) if self.exists(at) else 0
            case "known":
                return all(at(o) == at(other) for o in OUTCOMES for other in self.atom(o, *rest()))
            case "independent":
                return self.are_apart(tuple(map(at, OUTCOMES)), *rest())
            case "generated":
                return tuple(map(at, OUTCOMES))
            case "joined" | "mutual":
                members = [at(x) for x in self.domain(k) if at(x, 2)]
                in_turn = (self.are_apart(own, self.join(members[:j])) for j, own in enumerate(members))
                return self.join(members) if t.op == "joined" else all(in_turn)
            case "forall" | "exists":
                return (all if t.op == "forall" else any)(map(at, self.domain(t.args[0])))
            case "sum" | "product":
                low, high = rest()
                return FOLDS[t.op](map(at, range(math.ceil(low), min(math.floor(high), 9) + 1)))
            case "sup" | "inf":
                return (max if t.op == "sup" else min)((at(x) for x in self.domain(k) if at(x, 2)), default=17)
            case "converges":
                inner = t.args[0]
                if inner.op == "expect":
                    return self.exists(lambda o: self.value(inner.args[1], {**env, inner.args[0]: o}))
                return self.value(make("exists", inner.args[0], inner.args[2]), env)
        return self.apply(t, [self.value(arg, env) for arg in t.args])

    def domain(self, variable):
        if variable.data.name == "t":  # a threshold, at each value that a quantity can have
            return (
                range(-20, 82)
                if not self.scales
                else [*range(-20, 82), *(s * 10**e * j for s in (1, -1) for e in (20, 40, 80) for j in range(1, 10))]
            )
        return {OUTCOME: OUTCOMES, INTEGER: range(-1, 5)}.get(variable.sort, [0, 10**9])

    def apply(self, t, args):
        match t.op:
            case "call" if t.sort == ALGEBRA:
                return self.tables.setdefault(t.data, tuple(self.rng.randrange(2) for _ in OUTCOMES))
            case "call" if t.data.name == "D":  # the draw of that number
                return Fraction(args[1][int(args[0]) - 1] if args[0] in (1, 2) else 1)
            case "call" if t.data.name == "V":  # the first two outcomes are alike in law, if they are in weight
                return Fraction(args[1] == OUTCOMES[int(args[0])])
            case "join":
                return self.join(args)
            case "coarser":
                return all(set(self.atom(o, args[1])) <= set(self.atom(o, args[0])) for o in OUTCOMES)
            case "apart":
                return self.are_apart(*args)
            case "pow":
                return args[0] ** args[1]
            case "call":
                seen = {"X": args[-1][0], "Y": args[-1][1]}.get(t.data.name, args[-1])
                value = self.tables.setdefault((t.data, *args[:-1], seen), Fraction(self.rng.randint(-2, 3)))
                value *= self.scales.get(t.data.name, 1) if args[-1][0] == 2 else 1
                return value > 0 if t.sort == FORMULA else value
            case "if":
                return args[1] if args[0] else args[2]
            case "implies":
                return not args[0] or args[1]
            case "not":
                return not args[0]
            case "abs":
                return abs(args[0])
        return RELATIONS[t.op](*args) if t.op in RELATIONS else FOLDS[t.op](args)


def quantity(rng, depth=2):
    if depth == 0 or rng.random() < 0.35:
        name = rng.choice("XXYYZ")
        return rng.choice([call(Symbol(name), w), call(Symbol(name), w), call(Symbol(name), k, w), fixed(rng)])
    x, y = quantity(rng, depth - 1), quantity(rng, depth - 1)
    if rng.random() < 0.2:
        condition = event(rng, 0)
        return rng.choice([make("if", condition, x, 0), make("sup", k, x, all_of(k >= 1, k <= 2, condition))])
    forms = [x + y, x * y, x * x, make("abs", x), make("max", x, y)]
    return rng.choice([*forms, make("conditional", w, x, level(rng), w), make("expect", w, x), make("sum", k, x, 1, 2)])


def fixed(rng):
    return rng.choice([a, k, num(rng.randint(-1, 2))])


def level(rng):
    return num(rng.randint(0, 2)) if rng.random() < 0.5 else algebra(rng)


def algebra(rng):
    if rng.random() < 0.25:
        return make("join", level(rng), level(rng))
    drawn = make("generated", w, quantity(rng, 0))
    return rng.choice([drawn, drawn, drawn, call(Symbol("G", ALGEBRA)), make("joined", *family(rng).args)])


def draw(rng):
    own = call(Symbol("D"), k, w)
    return rng.choice([own, own, own * own + k, call(Symbol("D"), 3 - k, w), call(Symbol(rng.choice("XZ")), k, w)])


def family(rng):
    return make(
        "mutual", k, make("generated", w, draw(rng)), in_range(k, num(rng.randint(1, 2)), num(rng.randint(2, 3)))
    )


def on_algebras(rng, name):
    """Arguments that have a fair chance of meeting the premises, for the facts that random ones seldom do."""
    X, Y, Z = (call(Symbol(letter), w) for letter in "XYZ")
    x, y, one, other = rng.choice([X, X * X, Z]), rng.choice([Y, Y, Z, X]), level(rng), level(rng)
    of_x, of_y, o = make("generated", w, x), make("generated", w, y), var("o", OUTCOME)
    first, second = (call(Symbol("V"), rng.randint(0, 2), w) for _ in "12")
    return {
        "coarser_from_parts": (algebra(rng), one),
        "algebra_holds_parts": (algebra(rng),),
        "coarser_transitive": (one, other, level(rng)),
        "apart_coarser": (rng.choice([of_x, one]), of_y, rng.choice([of_x, other]), rng.choice([of_y, level(rng)])),
        "apart_groups": (family(rng), rng.choice([k <= 1, k >= 2, k <= a])),
        "mutual_coarser": (family(rng), family(rng), rng.choice([k, 3 - k, num(1)])),
        "mutual_in_turn": (family(rng),),
        "independent_product": (w, x, y),
        "mean_of_product": (w, make("product", k, draw(rng), 1, rng.randint(0, 3))),
        "independent_events": (w, make("product", k, make("if", draw(rng) > a, 1, 0), 1, rng.randint(0, 3))),
        "variances_add": (w, make("sum", k, draw(rng), 1, rng.randint(0, 3))),
        "idle_condition": (w, x, one, rng.choice([make("join", one, of_y), other]), of_y),
        "mean_monotone_at": (w, x * y, substitute(x, {w: o}) * y, rng.choice([of_x, one]), o, x),
        "same_law": (w, first, second, rng.choice([first * first + a, first * x, make("max", first, a)])),
    }.get(name)


def event(rng, depth=1):
    if depth and rng.random() < 0.3:
        return make(rng.choice(["and", "or", "implies"]), event(rng, 0), event(rng, 0))
    compared = make(rng.choice(list(RELATIONS)), quantity(rng, depth), fixed(rng))
    return rng.choice([compared, compared, call(Symbol("A", FORMULA), w)])


def argument(rng, name, earlier):
    """Now and then a random quantity stands where a fixed one must, which the fact has to notice."""
    if name in ("event", "smaller", "larger", "formula", "other"):
        return earlier[-1] if name == "other" and rng.random() < 0.5 else event(rng)
    if name in ("total", "budget"):
        body = quantity(rng, 1) if name == "total" else rng.choice([make("probability", w, earlier[-1]), fixed(rng)])
        return make("sum", k, body, rng.randint(0, 2), rng.choice([1, 3, 3, quantity(rng, 0)]))
    if name == "extremum":
        condition = all_of(in_range(k, num(rng.randint(0, 2)), num(rng.randint(1, 3))), rng.choice([TRUE, event(rng)]))
        return make(rng.choice(["sup", "inf"]), k, quantity(rng, 1), condition)
    if name in ("level", "earlier", "a", "b", "c", "bound") and rng.random() < 0.9:
        return level(rng) if name in ("level", "earlier") else fixed(rng)
    if name in ("low", "high") and earlier[0].op in ("sup", "inf"):
        return num(rng.randint(0, 3))
    if name in ("low", "high"):
        return rng.choice([make("min" if name == "low" else "max", earlier[1], 0), fixed(rng), earlier[1]])
    related = [earlier[-1], earlier[-1] * earlier[-1]] if earlier and earlier[-1].sort == "real" else []
    return rng.choice([quantity(rng), quantity(rng, 0), *related])


def trials(name, count=150):
    """The fact on random arguments, and a function that evaluates a formula at one random point of one space."""
    rng = Random(name + SEED)
    for _ in range(round(count * SCALE)):
        args = list(on_algebras(rng, name) or ())
        for p in signature(FACTS[name]).parameters.values() if not args else ():
            if p.default is None and rng.random() < 0.5:
                break
            kind = (
                "event" if name == "probability_additive" else "a" if (name, p.name) == ("markov", "level") else p.name
            )
            args.append(w if p.name == "w" else argument(rng, kind, args))
        try:
            formula = FACTS[name](*args)
        except RejectedError:
            continue
        env = {w: rng.choice(OUTCOMES), k: rng.randint(0, 3), a: Fraction(rng.randint(-3, 3), 2)}
        env[var("o", OUTCOME)] = rng.choice(OUTCOMES)
        yield formula, lambda part, space=Space(rng), env=env: space.value(part, env)  # noqa: B008


@pytest.mark.parametrize("name", ROWS)
def test_holds_on_random_spaces(name):
    in_force = 0
    for formula, truth in trials(name):
        assert truth(formula), formula
        in_force += formula.op != "implies" or truth(formula.args[0])
    assert in_force >= 5


@pytest.mark.parametrize(
    "name",
    [
        *("probability_monotone", "countable_union", "markov", "mean_monotone", "same_mean", "tower", "known_factor"),
        *("known_mean", "known_later", "known_from_parts", "independent_mean", "extremum_least", "extremum_attained"),
        *("tails_vanish", "almost_same_mean", "same_law", "known_same", "coarser_from_parts", "coarser_transitive"),
        *("apart_coarser", "apart_groups", "mutual_coarser", "mutual_in_turn", "independent_product", "idle_condition"),
        *("mean_of_product", "independent_events", "variances_add", "mean_monotone_at"),
    ],
)
def test_the_spaces_would_expose_a_missing_premise(name):
    assert any(formula.op == "implies" and not truth(formula.args[1]) for formula, truth in trials(name))


X, Y = call(Symbol("X"), w), call(Symbol("Y"), w)


def bounded(x):
    return FACTS["bounded_from_parts"](w, x).args[0]


@pytest.mark.parametrize(
    "x",
    [
        1 / X,
        log(X),
        X**-1,
        X**a,
        X ** num(1, 2),
        make("sum", k, call(Symbol("X"), k, w), 1, INFINITY),
        make("sum", k, 1, 1, X),
        call(Symbol("f"), X),
    ],
    ids=repr,
)
def test_what_can_blow_up_must_be_bounded_as_a_whole(x):
    """Every expectation exists on a finite space, so existence is tested on the form of the premise."""
    assert bounded(x).args[1].args[1].args[0] is make("abs", x)


def test_a_supremum_needs_one_bound_for_all_its_terms():
    term = call(Symbol("X"), k, w)
    assert bounded(make("sum", k, term, 1, a)).op == "forall"
    assert bounded(make("sup", k, term, k >= 1)).op == "exists"
    assert len(conjuncts(bounded(make("sup", k, k * term, k >= 1)))) == 2


@pytest.mark.parametrize(
    ("name", "args", "needed"),
    [
        ("mean_linear", (a, X, a, Y), [X, Y]),
        ("mean_monotone", (X, Y), [X, Y]),
        ("dominated", (a, X, Y), [X, Y]),
        ("markov", (a <= X, X, a), [X]),
        ("tower", (X, k), [X]),
        ("known_factor", (X, Y, k), [Y, X * Y]),
        ("product_integrable", (X, Y, k), [Y, X * make("conditional", w, Y, k, w)]),
        ("independent_mean", (X, k), [X]),
        ("independent_product", (X, Y), [X, Y]),
        ("idle_condition", (X, k, k, k), [X]),
        ("almost_same_mean", (X > 0, X, Y), [Y]),
    ],
)
def test_existence_is_a_premise(name, args, needed):
    assert {make("converges", make("expect", w, x)) for x in needed} <= set(conjuncts(FACTS[name](w, *args).args[0]))


@pytest.mark.parametrize(
    "name",
    [
        name
        for name in ROWS
        if "w" in signature(FACTS[name]).parameters and name not in ("idle_condition", "mean_monotone_at")
    ],
)
def test_a_fixed_quantity_cannot_be_random(name):
    fixed = {"level": k, "earlier": k, "c": a, "budget": make("sum", k, a, 1, 2), "total": make("sum", k, X, 1, 2)}
    fixed |= {"a": a, "b": a} if name == "mean_linear" else {}
    parameters = signature(FACTS[name]).parameters
    args = {p: fixed.get(p, {"w": w, "event": X > 0}.get(p, X)) for p in parameters}
    for p in fixed.keys() & parameters.keys():
        FACTS[name](**args)
        for random in [make("sum", k, a, X, 2), make("sum", k, a, 1, X)] if fixed[p].args else [X]:
            with pytest.raises(RejectedError):
                FACTS[name](**args | {p: random})


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("idle_condition", (X, k, Y, k)),
        ("idle_condition", (X, k, k, Y)),
        ("mean_monotone_at", (X, Y, k, w, X)),
        ("mean_of_product", (make("product", k, X, 1, Y),)),
        ("mean_of_product", (make("product", k, X, 1, INFINITY),)),
        ("independent_events", (make("product", k, make("if", X > 0, 2, 0), 1, 2),)),
        ("same_law", (call(Symbol("X"), k, w), Y, make("sum", k, call(Symbol("X"), k, w), 1, 2))),
        ("same_law", (X, call(Symbol("Y"), k, w), make("sum", k, X, 1, 2))),
    ],
)
def test_terms_of_the_wrong_form(name, args):
    with pytest.raises(RejectedError):
        FACTS[name](w, *args)


@pytest.mark.parametrize("op", ["joined", "mutual"])
def test_the_normal_form_keeps_a_bound_index_apart_from_a_free_one(op):
    members = make(op, k, make("generated", w, make("abs", k) * X), k <= 1)
    assert context_of((k >= 2,)).normal(members) is context_of(()).normal(members)


@pytest.mark.parametrize(("low", "high"), [(k, 5), (0, k)], ids=["low", "high"])
def test_the_limits_of_a_union_do_not_mention_its_index(low, high):
    with pytest.raises(RejectedError):
        FACTS["countable_union"](w, k < X, make("sum", k, a, low, high))


def test_a_series_of_means_may_not_be_the_mean_of_the_series():
    with pytest.raises(RejectedError):
        FACTS["mean_of_sum"](w, make("sum", k, X, 1, INFINITY))


def test_only_a_bounded_set_of_integers_attains_its_supremum():
    with pytest.raises(RejectedError):
        FACTS["extremum_attained"](make("sup", a, a, all_of(a > 0, a < 1)), num(0), num(1))
    premises = FACTS["extremum_attained"](make("sup", k, -1 / k, k >= 1), num(1), num(3)).args[0]
    assert not Space(Random(0)).value(premises, {})


def test_an_unbounded_family_has_no_supremum():
    premises = conjuncts(FACTS["extremum_from_parts"](make("sup", k, k, k >= 1)).args[0])
    assert [premise.args[0].sort for premise in premises] == [INTEGER, "real"]  # a member, and a bound


def test_the_tower_rule_shows_existence_only_for_what_is_known_and_not_negative():
    needed = {make("known", w, X, k), make("forall", w, X >= 0), make("forall", w, Y >= 0)}
    assert needed <= set(conjuncts(FACTS["product_integrable"](w, X, Y, k).args[0]))


def test_domination_is_from_both_sides():
    assert {make("forall", w, a <= X), make("forall", w, X <= Y)} <= set(FACTS["dominated"](w, X, a, Y).args[0].args)


def test_a_series_of_costs_must_converge():
    budget = make("sum", k, a, 1, INFINITY)
    assert make("converges", budget) in conjuncts(FACTS["countable_union"](w, k < X, budget).args[0])


def test_renaming_keeps_free_and_bound_variables_apart():
    j = var("j", INTEGER)
    formula = make("sum", k, k * j + a, 1, k) > 0
    same = make("sum", var("i", INTEGER), a + j * var("i", INTEGER), 1, k) > 0
    assert FACTS["renamed"](formula, same).args == (formula, same)
    for other in (make("sum", j, j * j + a, 1, k) > 0, substitute(formula, {k: j}), make("sum", k, k * j, 1, k) > 0):
        with pytest.raises(RejectedError):
            FACTS["renamed"](formula, other)
