from itertools import product
from random import Random

import numpy as np
import pytest
import sympy
from flint import arb, fmpq

from derivations import models
from derivations.errors import InputError
from derivations.kernel.enclosures import OutOfReachError
from derivations.models import Chain, Markov, concentrability, dobrushin_sum
from derivations.models.exact import programs
from derivations.models.exact.numbers import TooLargeError, dot, minus, times, unit
from tests.models.test_chains import flip, random_chain

POINTS, PI = [0, "1/2", 3], [fmpq(1, 6), fmpq(1, 3), fmpq(1, 2)]
GRAM = [[2, 1, 0], [1, 2, 1], [0, 1, 2]]
GENERATORS = {
    "ball": models.Ball(),
    "total variation": models.TotalVariation(),
    "wasserstein": models.Wasserstein(POINTS),
    "bounded lipschitz": models.BoundedLipschitz(POINTS),
    "dudley": models.Dudley(POINTS),
    "weighted": models.WeightedBall([1, 2, 5]),
    "L1": models.L1(PI),
    "L2": models.L2(PI),
    "mmd": models.MMD(GRAM),
    "finite": models.Maximal(models.Finite([[0, 1, 3], [1, -1, 0]])),
}
generators = pytest.mark.parametrize("F", GENERATORS.values(), ids=GENERATORS)
# Directions of the plane, closely spaced: functions up to a constant, and differences of laws.
RIM = [(fmpq(a), fmpq(b)) for k in range(-30, 31) for a, b in ((30, k), (k, 30))]


@generators
def test_the_metric_and_the_stretch_are_dual(F):
    mu, nu = [fmpq(1, 2), fmpq(1, 8), fmpq(3, 8)], [fmpq(0), fmpq(3, 4), fmpq(1, 4)]
    best = max(abs(float(dot(minus(mu, nu), [a, b, 0]) / F.maximal_stretch([a, b, 0]))) for a, b in RIM)
    assert 0.95 * float(F.distance(mu, nu)) <= best <= float(F.distance(mu, nu)) + 1e-12


@generators
def test_the_maximal_stretch_is_the_least_over_shifts(F):
    best = min(float(F.stretch([x + fmpq(shift, 20) for x in (-1, 2, 0)])) for shift in range(-60, 61))
    assert best == pytest.approx(float(F.maximal_stretch([-1, 2, 0])), rel=2e-3)


@generators
def test_the_dobrushin_coefficient_is_the_largest_ratio(F):
    chain = random_chain(3)
    gaps = [[a, b, -a - b] for a, b in RIM]
    best = max(float(F.norm(times(gap, chain.matrix)) / F.norm(gap)) for gap in gaps)
    assert 0.98 * float(F.dobrushin(chain)) <= best <= float(F.dobrushin(chain)) + 1e-12


@generators
def test_the_series_enclose_long_partial_sums(F):
    chain = random_chain(5)
    rows = [chain.power(t).tolist() for t in range(1, 90)]
    gamma = max(sum(float(F.distance(power[x], chain.stationary)) for power in rows) for x in range(3))
    assert float(concentrability(F, chain)) == pytest.approx(gamma, rel=1e-9)
    assert arb(concentrability(F, chain)).rad() < 1e-12
    assert float(dobrushin_sum(F, chain)) == pytest.approx(sum(float(F.dobrushin(chain, t)) for t in range(90)))


def test_known_values():
    assert (concentrability(models.Ball(), flip("1/4")), dobrushin_sum(models.Ball(), flip("1/4"))) == (1, 2)
    assert concentrability(models.TotalVariation(), flip("9/10"), start=[1, 0]) == 2
    line, sure = models.BoundedLipschitz([0, "1/10", 1]), Chain([[1, 0, 0], [0, 0, 1], [1, 0, 0]])
    assert (concentrability(line, sure), line.distance([0, 1, 0], [1, 0, 0])) == (1, fmpq(1, 10))
    assert models.Wasserstein([0, 1, 10]).distance([0, 0, 1], ["1/3"] * 3) == fmpq(19, 3)
    assert models.Dudley([0, 1]).distance([1, 0], [0, 1]) == fmpq(2, 3)
    assert models.L1(["99/100", "1/100"]).stretch([0, 1]) == fmpq(1, 100)
    chain = random_chain(1)
    assert float(models.L2(chain.stationary).dobrushin(chain)) == pytest.approx(float(chain.norm()))


@pytest.mark.parametrize("seed", range(3))
def test_wasserstein_on_the_line_is_the_area_between_distribution_functions(seed):
    rng = Random(seed)
    points = sorted(rng.sample(range(50), 6))
    F = models.Wasserstein(np.array(points))
    for _ in range(5):
        mu, nu = random_chain(rng.random(), 6).rows[:2]
        assert F.distance(mu, nu) == sum(abs(sum(minus(mu, nu)[:k])) * (points[k] - points[k - 1]) for k in range(1, 6))


def test_irrational_distances_and_kernels_are_enclosed():
    root = sympy.sqrt(2)
    corner = models.Wasserstein(sympy.Matrix([[0, 1, root], [1, 0, 1], [root, 1, 0]]))
    assert float(corner.distance(unit(0, 3), unit(2, 3))) == pytest.approx(2**0.5)
    gaussian = models.MMD([[sympy.exp(-((x - y) ** 2)) for y in range(3)] for x in range(3)])
    assert float(gaussian.distance(unit(0, 3), unit(1, 3))) == pytest.approx((2 - 2 / np.e) ** 0.5)
    assert float(gaussian.stretch([1, sympy.exp(-1), sympy.exp(-4)])) == pytest.approx(1)
    assert 0 < gaussian.dobrushin(random_chain(0)) < 1


def test_a_wrong_answer_from_the_solver_is_not_accepted(monkeypatch):
    monkeypatch.setattr(programs, "_solve", lambda below, equal, count, objective: [fmpq(0)] * count)
    with pytest.raises(OutOfReachError, match="could not be confirmed"):
        models.Wasserstein([0, 1]).distance([1, 0], [0, 1])


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: models.Wasserstein([[0, 1, 5], [1, 0, 1], [5, 1, 0]]), "triangle"),
        (lambda: models.Wasserstein([1, 1]), "positive between"),
        (lambda: models.MMD([[1, 2], [2, 1]]), "semidefinite"),
        (lambda: models.MMD([[1, 1], [1, 1]]).stretch([0, 1]), "infinite"),
        (lambda: models.Maximal(models.Finite([[0, 0, 1]])).stretch([0, 1, 1]), "infinite"),
        (lambda: models.Indicators().stretch([0, 1]), "maximal generator"),
        (lambda: models.L2([0, 1]), "positive"),
        (lambda: concentrability(models.Ball(), flip(1)), "periodic"),
        (lambda: concentrability(models.Dudley(POINTS), flip("1/2")), "3 states"),
    ],
)
def test_clear_errors(action, message):
    with pytest.raises(InputError, match=message):
        action()


def test_rademacher_averages_against_all_signs_and_paths():
    functions, chain = [[1, 0, -1], [2, 1, 0]], random_chain(2)

    def average(sample, measure=abs):
        signs = product((1, -1), repeat=len(sample))
        suprema = (
            max(measure(sum(e * f[x] for e, x in zip(s, sample, strict=True))) for f in functions) for s in signs
        )
        return fmpq(sum(suprema), len(sample) * 2 ** len(sample))

    F = models.Finite(functions)
    assert models.empirical_rademacher(F, [0, 2, 2, 1, 0]) == average([0, 2, 2, 1, 0])
    assert models.empirical_rademacher(F, [0, 2, 2], absolute=False) == average([0, 2, 2], int)
    paths = product(range(3), repeat=3)
    expected = sum(chain.stationary[a] * chain.rows[a][b] * chain.rows[b][c] * average([a, b, c]) for a, b, c in paths)
    assert models.rademacher(F, Markov(chain), 3) == expected
    with pytest.raises(TooLargeError, match="too large to enumerate"):
        models.empirical_rademacher(models.Ball(), range(40))


@pytest.mark.parametrize("q", [1, 2, 3])
def test_multi_kernel_averages_against_a_grid_of_mixtures(q):
    bases, sample = [np.array(GRAM), 3 * np.eye(3, dtype=int)], [0, 1, 1, 2]
    family = models.KernelFamily([bases[0], models.Diagonal(3)], q)
    mixtures = [t ** (1 / q) * bases[0] + (1 - t) ** (1 / q) * bases[1] for t in np.linspace(0, 1, 401)]
    grams, signs = [K[np.ix_(sample, sample)] for K in mixtures], np.array(list(product((1, -1), repeat=4)))
    complexity = np.mean([max(s @ K @ s for K in grams) ** 0.5 for s in signs]) * 2 / 4
    chaos = np.mean([max(abs(s @ K @ s - K.trace()) / 2 for K in grams) for s in signs]) / 4
    assert float(models.empirical_rademacher(models.KernelBall(family, 2), sample)) == pytest.approx(complexity, 1e-4)
    assert float(models.rademacher_chaos(family, sample)) == pytest.approx(chaos, 1e-4)
    assert float(family.kappa()) == pytest.approx(max(K.max() for K in mixtures) ** 0.5, 1e-4)
