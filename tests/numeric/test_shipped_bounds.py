import mpmath
import pytest
from hypothesis import HealthCheck, given, reject, seed, settings

from derivations import PrecisionError
from derivations.testing import points
from tests.shipped import BOUNDS


def test_bounds_are_shipped():
    assert BOUNDS


@pytest.mark.filterwarnings("ignore:.* is (refuted|not proved)")
@pytest.mark.parametrize("name", BOUNDS)
def test_lambdify_agrees_with_the_certified_value(name):
    bound = BOUNDS[name]
    function = bound.lambdify(digits=50)

    @seed(0)
    @settings(max_examples=20, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow])
    @given(points(bound))
    def agrees(values):
        try:
            certified = bound.evaluate(values, digits=50)
        except PrecisionError:  # Hypothesis's health check fails if this is common
            reject()
        with mpmath.workdps(60):
            assert abs(function(values) - certified) <= abs(certified) * 1e-45

    agrees()
