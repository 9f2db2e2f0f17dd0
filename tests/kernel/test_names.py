"""No fact captures a variable: it gives the same formula whether or not free names clash with bound ones."""

from inspect import signature

import pytest

from derivations.kernel.claims import RejectedError
from derivations.kernel.facts import FACTS
from derivations.kernel.facts.renaming import nameless
from derivations.kernel.terms import (
    INTEGER,
    OUTCOME,
    IllFormedError,
    Symbol,
    call,
    make,
    ordered,
    substitute,
    var,
    variables,
)
from tests.kernel import test_information as information
from tests.kernel import test_probability as chance
from tests.kernel.analysis import Draw as Functions
from tests.kernel.drawing import i, k, n, repeat, x, y
from tests.kernel.test_analysis_facts import ANALYSIS
from tests.kernel.test_arrays import ARRAYS
from tests.kernel.test_facts import ARGUMENTS

w, other_w = chance.w, var("v", OUTCOME)
CLASHING = {"real": "icxay", INTEGER: ["i", "k", "k'", "i'", *"njmpq"], OUTCOME: ["w", "w'", "v"]}
LITERAL = ("degree", "half", "parity", "sign")


def nested(d):
    """A random quantity with binders inside binders, whose free variables may have the names of bound ones."""
    term = call(Symbol("Z"), d.choice([i, k, n]), d.choice([x, k]), *d.sample([w, w, other_w], 2))
    for _ in range(d.randint(1, 4)):
        v, u, limit = d.choice([i, k]), d.choice([w, other_w]), d.choice([i, k, y, var("top", INTEGER)])
        where = v <= d.choice([limit, call(Symbol("Y"), var("u", OUTCOME))])
        term = d.choice([make("sum", v, term, 1, limit), make("sup", v, term, where), make("expect", u, term)])
        term = d.choice([term, term * call(Symbol("Y"), v, w)])
        term = make("expect", w, term * call(Symbol("Y"), other_w)) if d.random() < 0.1 else term
    return term


def arguments(d, name):
    parameters = list(signature(FACTS[name]).parameters)
    if name in ANALYSIS:
        return list(ANALYSIS[name][0](Functions(d.random())))
    if name in information.ROWS:
        return information.arguments(d, name)
    if name in ARGUMENTS:
        args = list(ARGUMENTS[name][0](d))
    elif not (args := list(chance.on_algebras(d, name) or ())):
        for p in parameters:
            args.append(w if p == "w" else chance.argument(d, "event" if name == "probability_additive" else p, args))
            if p == "x" and len(parameters) <= 3:
                args[-1] = nested(d)
            elif p in ("extremum", "total"):
                limit = d.choice([k, n, y])
                args[-1] = make("sum", k, nested(d), 1, limit) if p == "total" else make("sup", k, nested(d), k < limit)
    for place, a in enumerate(args):
        own = var(f"u{place}", INTEGER)  # so that each argument has a variable that the others lack
        if a.op in ("sum", "product") and name not in ("sum_swap", "independent_events"):
            args[place] = make(a.op, a.args[0], a.args[1] * own, *a.args[2:])
        elif a.op == "num" and parameters[place] not in LITERAL:
            args[place] = a + d.choice([own, own, k])
    return args


# The arguments of the first three share an index, and `renamed` is what this test compares by. What `limit_value` asks
# is multiplied out in an order that depends on the names.
EXEMPT = ("countable_union", "apart_groups", "mutual_coarser", "renamed", "limit_value")


@pytest.mark.parametrize("name", [name for name in FACTS if name not in (*EXEMPT, *ARRAYS)])
def test_the_names_of_free_variables_do_not_matter(name):
    def trial(draw):
        try:
            args = arguments(draw, name)
            apart = {v: var(f"{v.data.name} {v.sort}", v.sort) for a in args for v in variables(a)}
            args = [substitute(a, apart) for a in args]
            expected = FACTS[name](*args)
        except (RejectedError, IllFormedError):
            return False
        for _ in range(3):
            needed = {sort: max(2, sum(v.sort == sort for v in apart)) for sort in CLASHING}
            names = {sort: draw.sample(CLASHING[sort][:count], count) for sort, count in needed.items()}
            clashing = {v: var(names[v.sort].pop(), v.sort) for v in ordered(apart.values())}
            found = FACTS[name](*(substitute(a, clashing) for a in args))
            assert nameless(found) == nameless(substitute(expected, clashing)), (args, clashing)
        return True

    has_binders = (
        FACTS[name].__module__.endswith(("sums", "probability", "algebras", "logic", "integrals", "limits"))
        or name == "binomial_bounds"
    )
    assert repeat(name, 150 if name.endswith("from_parts") else 40 if has_binders else 10, trial) > 0
