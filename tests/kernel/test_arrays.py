"""The normal form, the facts and the coordinates of arrays, on random matrices of several sizes, singular ones too."""

import pytest
from mpmath import mpf

from derivations.kernel.arrays import forms
from derivations.kernel.arrays.coordinates import Coordinates
from derivations.kernel.arrays.forms import identity, inner, inverse, transpose
from derivations.kernel.claims import Claim, RejectedError
from derivations.kernel.composition import Instance
from derivations.kernel.context import context_of
from derivations.kernel.definedness import defined
from derivations.kernel.facts import FACTS
from derivations.kernel.facts.renaming import nameless
from derivations.kernel.intervals import NEGATIVE, NOUGHT, POSITIVE
from derivations.kernel.sorts import matrix
from derivations.kernel.terms import (
    HALF,
    IllFormedError,
    Symbol,
    Term,
    call,
    eq,
    is_array,
    make,
    num,
    substitute,
    subterms,
    var,
    variables,
)
from tests.kernel.matrices import flat, i, n, repeat, s, same, sign, w

x, A = var("x", matrix("d")), var("A", matrix("d", "d"))


def shaped(d):
    return d.array(d.side(), d.side(), 1)


def alike(d, array):
    return d.one(array, -array, lambda: d.array(*array.sort.parts, 1), lambda: d.array(*array.sort.parts, 0))


def tailed(d):
    return d.one(d.array(depth=0), call(Symbol(d.choice("RHK"), x.sort), w))


def pair(d):
    array = shaped(d)
    return array, alike(d, array)


def measured_pair(d):
    array, other = pair(d)
    return d.measure(array), other


def two_products(d):
    factor, array = d.square(depth=0), d.square(depth=0)
    other = d.one(alike(d, array), array + identity("d") - inverse(factor) * factor, forms.zeros(array))
    return d.one((factor * array, factor * other), (array * factor, other * factor))


def linear_or_not(d):
    array, t = d.one(d.array(depth=1), tailed(d)), var("□", matrix("d"))
    odd = [inner(array, t) ** 2, inner(array, t) + 1, inner(t, t), make("if", inner(array, t) > 0, inner(array, t), 0)]
    odd += [1 / inner(array, t), make("sum", i, inner(array, t), 1, n) / 2 + s * inner(t, array)]
    return d.one(d.total(array), make("entrywise", t, d.choice(odd))), d.array(depth=1)


def ordered(d):
    low = d.one(d.positive, d.positive, d.square)
    return low, d.one(low + d.positive(), low + d.positive(), d.positive, d.square)


def coordinates(d):
    a, b = pair(d)
    return [
        d.one(
            inner(a, b),
            make("trace", d.square()),
            d.measure(a, "p_norm", "max_norm"),
            make("entries_le", a, b),
            forms.basis("d", d.one(i, s)),
        )
    ]


def symmetric_or_not(d):
    return d.one(d.positive, d.square, var("S", A.sort), var("S", A.sort))


ARRAYS = {
    "polarised": lambda d: [d.one(d.number, forms.norm(shaped(d)) ** d.randint(-3, 4), d.number() <= s)],
    "extensionality": pair,
    "cancellation": two_products,
    "entrywise_linear": linear_or_not,
    "known_array": lambda d: (
        w,
        d.one(d.array(depth=1), tailed(d)),
        d.one(tailed(d), d.total(x)),
        num(d.randint(0, 1)),
    ),
    "second_moments": lambda d: (w, d.one(d.scalar, d.square, inner(tailed(d), x)), tailed(d), tailed(d)),
    "triangle": measured_pair,
    "long_triangle": lambda d: [d.measure(d.total(shaped(d)))],
    "holder": measured_pair,
    "norm_laws": lambda d: [d.measure(d.one(shaped(d), symmetric_or_not(d)), *forms.NORMS, "p_norm", "operator_norm")],
    "norm_of_product": lambda d: [d.measure(d.array(d.side(), "d", 0) * d.array("d", d.side(), 0))],
    "loewner_by_forms": lambda d: [make(d.choice(["loewner", "strict_loewner"]), *ordered(d))],
    "semidefinite_laws": lambda d: [symmetric_or_not(d)],
    "loewner_monotone": ordered,
    "rayleigh": lambda d: [symmetric_or_not(d)],
    "determinant_laws": lambda d: (d.square(), d.array("d", side := d.side(), 0), d.array(side, "d", 0)),
    "in_coordinates": coordinates,
    "nonnegative_matrix": lambda d: (d.one(W := var("W", A.sort), transpose(W), 2 * W, d.square), d.array(depth=0)),
}


@pytest.mark.parametrize("name", ARRAYS)
def test_fact_holds(name):
    def trial(draw):
        try:
            formula = FACTS[name](*ARRAYS[name](draw))
        except (RejectedError, IllFormedError):
            return False
        assert draw.world(formula), (formula, draw.world.sizes)
        return formula.op != "implies" or draw.world(formula.premise)

    assert repeat(name, 40, trial) >= 5


@pytest.mark.parametrize("name", ARRAYS)
def test_fact_captures_no_variable(name):
    def trial(draw):
        args = ARRAYS[name](draw)
        apart = {v: var(f"{v.data.name} {v.sort}", v.sort) for a in args for v in variables(a)}
        back = {new: old for old, new in apart.items()}
        try:
            expected = FACTS[name](*(substitute(a, apart) for a in args))
        except (RejectedError, IllFormedError):
            return False
        assert nameless(FACTS[name](*args)) == nameless(substitute(expected, back)), args
        return True

    assert repeat(name, 30, trial) > 0


def test_a_normal_form_has_the_same_value():
    def trial(draw):
        term = draw.one(draw.number, draw.number, lambda: draw.array(draw.side(), draw.side(), 3))
        given = draw.hypotheses(term)
        context = context_of(given)
        assert same(draw.world(context.normal(term)), draw.world(term)), (term, given, context.normal(term))
        if not is_array(term):
            assert context.sign(context.poly(term)) & (NOUGHT, POSITIVE, NEGATIVE)[sign(draw.world(term))]
        return not context.absurd or pytest.fail(f"{given} are true")

    assert repeat("normal", 300, trial) > 250


def test_a_relation_keeps_its_truth():
    def trial(draw):
        op = draw.choice(["==", "!=", "loewner", "strict_loewner", "entries_le"])
        formula = make(op, *(ordered(draw) if "loewner" in op else pair(draw)))
        given = draw.hypotheses(formula)
        assert draw.world(context_of(given).formula(formula)) == draw.world(formula), (formula, given)
        return True

    assert repeat("relation", 150, trial) > 100


def test_powers_and_inverses_side_by_side():
    def trial(draw):
        base = draw.one(draw.positive, draw.positive, draw.square)
        a, b, c = (draw.one(base, inverse(base), *[base ** draw.one(HALF, -HALF, s, n, -n)] * 3) for _ in range(3))
        term = draw.one(a * b * c, inverse(a) * b, make("trace", a * A * b), transpose(a * A * b))
        given = draw.hypotheses(base)
        assert same(draw.world(context_of(given).normal(term)), draw.world(term)), (term, given)
        return True

    assert repeat("powers", 150, trial) > 100


def test_coordinates_have_the_same_value():
    def trial(draw):
        term = draw.one(
            draw.number, draw.number, lambda: make(draw.choice(["loewner", "strict_loewner"]), *ordered(draw))
        )
        term = draw.one(term, term, make(draw.choice(["largest_eigenvalue", "smallest_eigenvalue"]), draw.positive()))
        parts, written = list(subterms(term)), Coordinates(draw.world.sizes)
        if any(t.op in ("call", "entry", "any_norm", "dual_norm", "induced_norm") for t in parts):
            return False
        if len({v.data.name for v in term.free}) < len(term.free):
            return False
        point = dict(draw.world.point)
        for array in filter(is_array, term.free):
            point |= dict(zip(written.parts(array), flat(draw.world(array)), strict=True))
        if not draw.world(defined(term)):
            return False
        assert same(mpf(draw.world(written(term), point)), mpf(draw.world(term))), term
        return True

    assert repeat("coordinates", 300, trial) > 50


def test_shapes_must_fit():
    for build in (lambda: x + A, lambda: x * x, lambda: inverse(x), lambda: x + 1, lambda: Term("identity")):
        with pytest.raises(IllFormedError):
            build()


@pytest.mark.parametrize("sorts", [{"1": "m"}, {matrix("d"): matrix("m")}])
def test_an_instance_changes_only_whole_dimensions(sorts):
    claim = Claim((), eq(inner(x, x), make("trace", x * transpose(x))))
    assert Instance(claim, {}, {"d": "m"}).formula.left.left.sort == matrix("m")
    with pytest.raises(RejectedError):
        Instance(claim, {}, sorts).formula  # noqa: B018
