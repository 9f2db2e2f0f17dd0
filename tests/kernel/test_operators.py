"""Each column of each row in the table of operators, against the reference. A new row is tested with no more ado."""

from decimal import Decimal

import pytest
import sympy

from derivations import Bound
from derivations.kernel.calculus import continuous, derivative, smooth
from derivations.kernel.claims import RejectedError
from derivations.kernel.definedness import defined
from derivations.kernel.facts import FACTS
from derivations.kernel.operators import OPERATORS
from derivations.kernel.operators.rows import nothing
from derivations.kernel.terms import make, num, var
from derivations.printing import show
from derivations.readers.sympy_reader import SympyReader
from derivations.readers.sympy_writer import to_sympy
from derivations.readers.text import Reader
from tests.kernel.drawing import applied, repeat, x
from tests.kernel.semantics import DIGITS, World, gap
from tests.kernel.test_normal import check
from tests.reference import REFERENCE

FUNCTIONS = [op for op, row in OPERATORS.items() if row.text]


def having(column):
    return [op for op, row in OPERATORS.items() if getattr(row, column) not in (None, nothing)]


def test_each_has_a_reference():
    assert REFERENCE.keys() == OPERATORS.keys()


@pytest.mark.parametrize("op", FUNCTIONS)
def test_domain_range_and_normal_form(op):
    def trial(draw):
        term = applied(draw, op)
        draw.world(term)
        is_inside = not draw.world.outside
        assert draw.world(defined(term)) == is_inside, (term, draw.world.point)
        about = (*term.args, *term.args, *term.free)
        return check(draw, term, tuple(draw.fact_about(part) for part in about if draw.random() < 0.7)) and is_inside

    assert repeat(op, 80, trial) > 0.02


@pytest.mark.parametrize("op", sorted({*having("partials"), *having("means")} & {*FUNCTIONS}))
def test_derivative_and_continuity(op):
    step = Decimal("1e-14")

    def trial(draw):
        term, world = applied(draw, op), draw.world
        try:
            is_smooth, unbroken = world(smooth(term, x)), continuous(term, x)
        except RejectedError:
            return False
        for offset in (step, -step) if abs(world(term)) < 1000 else ():
            near = world.at(x, DIGITS.add(world.point[x], offset))
            rise = DIGITS.subtract(near(term), world(term))
            if world(unbroken) and near(unbroken):
                assert abs(rise) < Decimal("0.01"), (term, world.point)
            if is_smooth:
                slope = world(derivative(term, x))
                assert abs(rise / offset - slope) <= (1 + abs(slope)) / 10**5, (term, world.point)
        return is_smooth and x in term.free

    assert repeat(op, 150, trial) > 0.005


@pytest.mark.parametrize("op", sorted({*having("laws"), *having("cases")}))
def test_laws(op):
    def trial(draw):
        term = applied(draw, op)
        assert draw.world(FACTS["laws"](term)), (term, draw.world.point)
        return draw.world(defined(term))

    assert repeat(op, 120, trial) > 0.05


@pytest.mark.parametrize("op", sorted({*having("rises"), *having("falls")}))
def test_monotone(op):
    def trial(draw):
        first = applied(draw, op)
        second = make(op, *first.args[:-1], applied(draw, op).args[-1])
        assert draw.world(FACTS["monotone"](first, second)), (first, second, draw.world.point)
        return draw.world(defined(first + second))

    assert repeat(op, 120, trial) > 0.02


@pytest.mark.parametrize("op", having("algebra"))
def test_what_z3_is_told(op):
    def trial(draw):
        term = applied(draw, op)
        assert draw.world(OPERATORS[op].algebra(term, *term.args)), (term, draw.world.point)
        return True

    assert repeat(op, 60, trial) > 0.5


@pytest.mark.parametrize("op", sorted({*having("inverse")} - {"sin", "cos", "floor", "ceiling", "min", "max"}))
def test_an_inverse_finds_the_argument(op):
    world = World({})
    assert any(gap(world(u), Decimal("0.25")) == 0 for u in OPERATORS[op].inverse(make(op, num(1, 4))))


@pytest.mark.parametrize("op", FUNCTIONS)
def test_spellings_read_back(op):
    row = OPERATORS[op]
    names = "xyz"[: len(row.takes or "xy")]
    term = make(op, *map(var, names))
    assert {Reader().term(f"{name}({', '.join(names)})") for name in row.text} == {term}
    assert Reader().term(show(term)) is term
    assert isinstance(expr := to_sympy(term), sympy.Expr) and SympyReader().term(expr) is term


@pytest.mark.parametrize("op", sorted({*FUNCTIONS} - {"factorial", "binomial"}))
def test_a_bound_and_its_plain_functions(op):
    point = dict(zip("xyz", (2, 3, 0.375)[-len(OPERATORS[op].takes or "xy") :], strict=False))
    bound, expected = Bound(make(op, *map(var, point))), REFERENCE[op](*point.values())
    for function in (bound.evaluate, bound.lambdify(), bound.lambdify(module="numpy")):
        assert float(function(**point)) == pytest.approx(float(expected), rel=1e-12)
