from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import numpy as np
import pytest
import sympy
from flint import arb, fmpq

from derivations.errors import InputError
from derivations.models import Chain, JumpChain, Markov, Mixed, Pool, sum_law
from derivations.models.exact.numbers import TooLargeError, number


def flip(p):
    p = fmpq(p)
    return Chain([[1 - p, p], [p, 1 - p]])


def random_chain(seed, size=3):
    rng = Random(seed)
    rows = [[rng.choice((0, 1, 2, 7)) + (y in (x, (x + 1) % size)) for y in range(size)] for x in range(size)]
    return Chain([[fmpq(weight, sum(row)) for weight in row] for row in rows])


def floats(chain):
    return np.array([[float(p) for p in row] for row in chain.rows])


def shift_register(bits):
    size = 2**bits
    return Chain([[fmpq(y // 2 == x % (size // 2), 2) for y in range(size)] for x in range(size)])


THIRDS = [[Fraction(1, 3), Fraction(2, 3)], [Fraction(1, 10), Fraction(9, 10)]]


@pytest.mark.parametrize(
    "rows",
    [
        [["1/3", "2/3"], ["0.1", "9e-1"]],
        [[1 / 3, 2 / 3], [0.1, 0.9]],
        np.array(THIRDS, dtype=float),
        np.array(THIRDS),
        sympy.Matrix(THIRDS),
    ],
)
def test_every_form_of_input_gives_the_same_exact_chain(rows):
    assert Chain(rows).stationary == (fmpq(3, 23), fmpq(20, 23))


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_rounded_rows_are_made_to_sum_to_one(dtype):
    rows = np.random.default_rng(0).dirichlet(np.ones(4), 4).astype(dtype)
    assert all(sum(row) == 1 for row in Chain(rows).rows)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["1/2", "1/3"], [0, 1]], "not stochastic: row 0 sums to 5/6"),
        ([[1, 0], ["0.9999999", 0]], "row 1 sums to"),
        ([[0.33, 0.66], [0, 1]], "row 0 sums to"),
        ([[2, -1], [0, 1]], "negative"),
        ([[1, 0]], "square"),
        ([], "square"),
        ([1, 0], "expected a list"),
        ([[float("nan"), 1], [0, 1]], "not a real number"),
        ([[sympy.Symbol("p"), 1], [0, 1]], "not a real number"),
        ([[sympy.I, 1], [0, 1]], "not a real number"),
        ([["1e999999999", 1], [0, 1]], "not a real number"),
        ([["1/0", 1], [0, 1]], "not a real number"),
    ],
)
def test_a_bad_matrix_is_named(rows, message):
    with pytest.raises(InputError, match=message):
        Chain(rows)


def test_reducible_and_periodic_chains_are_refused_where_it_matters():
    swap, frozen, absorbed = flip(1), flip(0), Chain([[1, 0], ["1/2", "1/2"]])
    assert (swap.stationary, swap.absolute_gap(), swap.spectral_gap()) == ((fmpq(1, 2),) * 2, 0, 2)
    assert (absorbed.stationary, absorbed.mixing_time()) == ((1, 0), 2)
    for action, message in [
        (swap.mixing_time, "periodic"),
        (frozen.tau_min, "reducible"),
        (absorbed.norm, "reducible"),
    ]:
        with pytest.raises(InputError, match=message):
            action()
    with pytest.raises(InputError, match="not reversible"):
        shift_register(2).spectral_gap()
    with pytest.raises(InputError, match="never comes within"):
        flip("1/4").mixing_time(0)


def test_known_values():
    assert (flip("1/6").pseudo_gap(), flip("1/6").mixing_time()) == (fmpq(5, 9), 2)
    assert (shift_register(2).absolute_gap(), shift_register(2).norm()) == (1, 1)
    assert (shift_register(3).pseudo_gap(), shift_register(5).mixing_time()) == (fmpq(1, 3), 5)
    assert flip("1/10").marton_matrix(3).tolist()[0] == [1, fmpq(4, 5), fmpq(16, 25)]
    assert flip("1/4").marton_matrix(3, block=2).tolist()[0] == [1, fmpq(1, 2), fmpq(1, 8)]
    pool = Pool([flip("1/2"), flip("1/6")])
    assert (pool.aggregated_gap(), pool.mixing_time()) == (fmpq(5, 9), 2)
    assert Pool([flip("1/2")] * 2).tau_min() == 8


@pytest.mark.parametrize("seed", range(8))
def test_against_floating_point(seed):
    chain = random_chain(seed, 3 + seed % 2)
    P, pi = floats(chain), np.array([float(p) for p in chain.stationary])
    assert pi @ P == pytest.approx(pi)
    assert floats(chain.reversal()) == pytest.approx(P.T * pi / pi[:, None])
    assert float(chain.absolute_gap()) == pytest.approx(1 - sorted(abs(np.linalg.eigvals(P)))[-2])

    def norm(k):
        return np.linalg.norm(np.sqrt(pi)[:, None] * (np.linalg.matrix_power(P, k) - pi) / np.sqrt(pi), 2)

    assert float(chain.norm()) == pytest.approx(norm(1))
    assert float(chain.pseudo_gap()) == pytest.approx(max((1 - norm(k) ** 2) / k for k in range(1, 50)))
    d = {t: abs(np.linalg.matrix_power(P, t) - pi).sum(axis=1).max() / 2 for t in range(1, 200)}
    assert chain.mixing_time("1/101") == min(t for t in d if d[t] <= 1 / 101)
    assert float(chain.tau_min()) == pytest.approx(min(t * ((2 - d[t]) / (1 - d[t])) ** 2 for t in d))


def test_irrational_entries_give_enclosures():
    p = sympy.exp(-1)
    chain = Chain(sympy.Matrix([[1 - p, p], [sympy.Rational(1, 2), sympy.Rational(1, 2)]]))
    for value, exact in [
        (chain.stationary[0], 1 / (1 + 2 * p)),
        (chain.absolute_gap(), p + sympy.Rational(1, 2)),
        (sum_law(Markov(chain, [1, 0]), [0, 1], 21).masses[fmpq(0)], (1 - p) ** 20),
    ]:
        assert isinstance(value, arb)
        assert value.overlaps(number(exact))
        assert value.rad() < 1e-30
    assert float(chain.tau_min()) == pytest.approx(float(Chain(floats(chain)).tau_min()))


@pytest.mark.parametrize(("size", "rate"), [(2, "1/7"), (5, "1/30"), (3, 1)])
def test_the_jump_chain_has_the_values_of_its_matrix(size, rate):
    closed = JumpChain(size, rate)
    listed = Chain(closed.rows)
    for name in ("spectral_gap", "absolute_gap", "pseudo_gap", "norm", "mixing_time", "tau_min"):
        assert getattr(closed, name)() == getattr(listed, name)()
    assert (closed.tau_min(True), closed.stationary) == (listed.tau_min(True), listed.stationary)


def test_a_slow_huge_chain():
    t = np.arange(1, 10**6)
    d = (1 - 1e-5) ** t
    expected = (t * ((2 - d) / (1 - d)) ** 2).min()
    assert float(JumpChain(10**6, "1e-5").tau_min(between_rows=True)) == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize("seed", range(4))
def test_the_law_of_a_sum_against_all_paths(seed):
    chain, start = random_chain(seed), [fmpq(1, 2), fmpq(0), fmpq(1, 2)]

    def f(time):
        return [fmpq(-time, 3), fmpq(1, 2), fmpq(10**12)]

    expected = {}
    for path in product(range(3), repeat=5):
        mass = start[path[0]] * prod(chain.rows[path[t]][path[t + 1]] for t in range(4))
        value = sum(f(t)[path[t]] for t in range(1, 5))
        expected[value] = expected.get(value, 0) + mass
    assert sum_law(Markov(chain, start), f, 4, skip=1).masses == {x: p for x, p in expected.items() if p}


@pytest.mark.parametrize("n", [49, 50, 77])
def test_leaping_over_equal_steps_agrees_with_single_steps(n):
    process = Markov(random_chain(2), [1, 0, 0])
    shifted = sum_law(process, lambda time: [x + (-1) ** time for x in (0, 1, fmpq(-1, 2))], n).masses
    assert sum_law(process, [0, 1, "-1/2"], n).masses == {x - n % 2: p for x, p in shifted.items()}


def test_a_far_tail_is_exact():
    law = sum_law(Markov(flip("1/4")), [-1, 1], 300)
    assert (sum(law.masses.values()), law.mean()) == (1, 0)
    assert float(law.tail(180)) == pytest.approx(2.28896e-10, rel=1e-5)


@pytest.mark.parametrize("design", [None, [0, 1, 1, 0]])
def test_a_mixed_sequence_against_its_definition(design):
    pool, start = Pool([flip("1/10"), Chain(THIRDS)], ["1/4", "3/4"]), [fmpq(1, 5), fmpq(4, 5)]
    expected = dict.fromkeys(map(fmpq, range(16)), 0)
    for sources in [design] if design else product(range(2), repeat=4):
        for path in product(range(2), repeat=4):
            mass, latest = 1 if design else prod(pool.weights[p] for p in sources), {}
            for p, x in zip(sources, path, strict=True):
                mass *= (pool.chains[p].rows[latest[p]] if p in latest else start)[x]
                latest[p] = x
            expected[fmpq(sum(x << t for t, x in enumerate(path)))] += mass
    assert sum_law(Mixed(pool, start, design), lambda t: [0, 2 ** (t - 1)], 4).masses == expected


def test_a_design_with_many_chains_stays_small():
    pool = Pool([flip(fmpq(1, j + 2)) for j in range(200)])
    assert sum_law(Mixed(pool, [0, 1], range(200)), [0, 1], 200).masses == {200: 1}


def test_a_sum_that_is_too_large_or_irrational_says_so():
    with pytest.raises(TooLargeError, match="too many"):
        sum_law(Markov(flip("1/4")), [0, 1], 10**9)
    with pytest.raises(InputError, match="rational"):
        sum_law(Markov(flip("1/4")), [0, sympy.pi], 3)
