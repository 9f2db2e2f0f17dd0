import pytest

from derivations.kernel.proofs import Proof, replay
from derivations.readers.text import Reader
from derivations.search.prover import prove

SERIES = ["Sum(k*a[k], (k, 0, oo)) < oo", "Sum(k*a[k], (k, 1, oo)) < oo", "Sum((k + 1)*a[k + 1], (k, 0, oo)) < oo"]


@pytest.mark.parametrize(
    ("shows", "given"),
    [
        ("Sum(k*a[k], (k, 0, oo)) == Sum(k*a[k], (k, 1, oo))", SERIES),
        ("3*Sum(k*a[k], (k, 1, oo)) == 3*Sum((k + 1)*a[k + 1], (k, 0, oo))", SERIES),
        ("Sum(a[k - 1]*2**k, (k, 1, n)) == 2*Sum(a[k]*2**k, (k, 0, n - 1))", []),
        ("Sum(c + k*a[k]**2 - (k + 1)*a[k + 1]**2, (k, 1, n)) == n*c + a[1]**2 - (n + 1)*a[n + 1]**2", []),
        ("Sum(binomial(n - 1, k)*c**k*(1 - c)**(n - 1 - k), (k, 0, n - 1)) == 1", ["0 < c < 1"]),
    ],
)
def test_sums_that_differ_by_their_index(shows, given):
    claim = Reader({"n": "integer"}).claim(shows, ["n >= 1", *given])
    proof = prove(claim, effort=0.25)
    assert isinstance(proof, Proof)
    assert replay(claim.goal(), proof).goal == claim.goal()


def test_a_series_that_is_only_carried_along():
    series = "Sum(c**k*b**(k - 2)/factorial(k), (k, 2, oo))"
    claim = Reader().claim(f"1 + {series} <= exp({series})", [f"{series} < oo"])
    assert replay(claim.goal(), prove(claim, effort=0.03))
