"""Each row of the table of laws, against a density or masses that are written here on mpmath."""

import mpmath as mp
import pytest
from flint import arb

from derivations.errors import InputError
from derivations.kernel.enclosures import Evaluator, truth
from derivations.kernel.terms import num
from derivations.lemmas import Distributed, Random
from derivations.readers.laws import LAWS
from derivations.readers.sympy_reader import SympyReader

P, A, B = mp.mpf(3) / 8, mp.mpf(5) / 2, mp.mpf(7) / 4
# The parameters, the mass or density, and the values or the ends of the pieces on which it is smooth.
REFERENCE = {
    "bernoulli": ([P], lambda k: P if k else 1 - P, range(2)),
    "rademacher": ([], lambda k: mp.mpf(1) / 2, range(-1, 2, 2)),
    "binomial": ([5, P], lambda k: mp.binomial(5, k) * P**k * (1 - P) ** (5 - k), range(6)),
    "poisson": ([A], lambda k: mp.exp(-A) * A**k / mp.factorial(k), range(60)),
    "geometric": ([P], lambda k: P * (1 - P) ** (k - 1), range(1, 200)),
    "uniform": ([-B, A], lambda x: 1 / (A + B), [-B, A]),
    "gaussian": ([P, A], lambda x: mp.npdf(x, P, mp.sqrt(A)), [-mp.inf, 0, mp.inf]),
    "exponential": ([A], lambda x: A * mp.exp(-A * x), [0, mp.inf]),
    "laplace": ([P, B], lambda x: mp.exp(-abs(x - P) / B) / (2 * B), [-mp.inf, P, mp.inf]),
    "gamma": ([A, B], lambda x: B**A * x ** (A - 1) * mp.exp(-B * x) / mp.gamma(A), [0, mp.inf]),
    "beta": ([A, B], lambda x: x ** (A - 1) * (1 - x) ** (B - 1) / mp.beta(A, B), [0, 1]),
}


def exact(x):
    return num(*float(x).as_integer_ratio())


def agrees(term, reference):
    return float(arb(Evaluator({}).value(term)).mid()) == pytest.approx(float(reference), rel=1e-7, abs=1e-9)


@pytest.mark.parametrize("name", LAWS)
def test_a_row_agrees_with_its_reference(name):
    parameters, weight, places = REFERENCE[name]
    law, is_discrete = LAWS[name](*map(exact, parameters)), isinstance(places, range)

    def mean(f, ends=places):
        return mp.fsum(f(k) * weight(k) for k in ends) if is_discrete else mp.quad(lambda x: f(x) * weight(x), ends)

    assert truth(law.domain)
    assert all(agrees(moment, mean(lambda x, k=k: x**k)) for k, moment in enumerate(law.moments, 1))
    for s in (-0.375, 0.25) if law.mgf else ():
        where, value = law.mgf(exact(s))
        assert truth(where) and agrees(value, mean(lambda x, s=s: mp.exp(s * x)))
    for x in range(-3, 8) if is_discrete else (-2, -1, 0.25, 0.75, 2, 3):
        is_inside = x in places if is_discrete else places[0] <= x <= places[-1]
        where, value = (law.mass or law.cdf)(exact(x))
        assert truth(law.support(exact(x))) == truth(where) == is_inside
        if is_inside:
            assert agrees(value, weight(x) if is_discrete else mean(lambda _: 1, [*(p for p in places if p < x), x]))


@pytest.mark.parametrize(("name", "edge"), [("geometric", 0.5), ("exponential", A), ("laplace", -0.625), ("gamma", B)])
def test_a_generating_function_is_given_only_where_it_is_finite(name, edge):
    assert not truth(LAWS[name](*map(exact, REFERENCE[name][0])).mgf(exact(edge))[0])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("gausian", 0, 1), "gaussian"), (("poisson",), r"takes \(rate\)"), (("poisson", Random("Y")), "not be random")],
)
def test_a_wrong_law_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        SympyReader().formula(Distributed(Random("X"), *arguments))
