"""The settings of z3 and FLINT belong to the process, so a call leaves them as it found them, in any thread."""

import sys
from concurrent.futures import ThreadPoolExecutor

import mpmath
import pytest
import z3
from flint import ctx

from derivations import Bound
from derivations.kernel import solver
from derivations.kernel.terms import var
from derivations.readers.text import Reader
from derivations.search.decide import decide

SQUARES = """(declare-const x Real) (declare-const y Real) (declare-const z Real)
(assert (> (+ (* x y) (* y z) (* z x)) (+ (* x x) (* y y) (* z z))))"""


@pytest.mark.parametrize("method", ["cylindrical", "reduced", "incremental"])
def test_a_budget_binds_its_own_query_alone(method):
    before = z3.get_param("rlimit")
    assert solver.run(SQUARES, solver.TACTICS[method], 10) == "unknown"
    assert z3.get_param("rlimit") == before
    assert solver.run(SQUARES, solver.TACTICS[method], 100_000) == "unsat"


def test_an_error_of_z3_is_not_unknown():
    with pytest.raises(solver.SolverError, match="unknown constant"):
        solver.run("(assert (> undeclared 0))", ("smt",), 1000)


@pytest.fixture
def threads():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    with ThreadPoolExecutor(4) as pool:
        yield pool
    sys.setswitchinterval(before)


def test_threads_get_right_answers_and_leave_the_precision(threads):
    def work(k):
        verdict = decide(Reader().claim(f"log(x) <= x - {k % 2 + 1} + 1/{k + 2}", ["x > 0"])).verdict
        return verdict, Bound("Sum(sqrt(i + x), (i, 1, 40))").evaluate(x=k, digits=10 + 20 * k)

    with ctx.workprec(17):
        answers = list(threads.map(work, range(12)))
        assert ctx.prec == 17
    for k, (verdict, value) in enumerate(answers):
        assert verdict == ("refuted" if k % 2 else "proved")
        with mpmath.workdps(300):
            assert abs(value / mpmath.fsum(mpmath.sqrt(i + k) for i in range(1, 41)) - 1) < 10.0 ** -(10 + 20 * k)


def test_threads_make_one_object_of_equal_terms(threads):
    first, *others = threads.map(lambda _: [var(f"shared{k}") + k for k in range(2000)], range(4))
    assert others == [first] * 3
