"""The kinds of float that code may work in."""

from __future__ import annotations

import math
import struct
import sys
from typing import Any, NamedTuple

from derivations.errors import InputError

ULPS = 4  # "a few" units in the last place


class Sizes(NamedTuple):
    """The absolute values to draw, apart from 0."""

    least: float
    most: float


class Format(NamedTuple):
    name: str
    bits: int
    normal: Sizes  # the ordinary floats
    usual: Sizes
    deepest: float  # one input at a time gets this small; its cube is still an ordinary float
    steady: float  # a value that a few ulps in the inputs move by less than this share is well conditioned

    @property
    def is_double(self) -> bool:
        return self.bits == sys.float_info.mant_dig

    def nearest(self, x: float) -> float:
        if self.is_double:
            return x
        return struct.unpack("f", struct.pack("f", x))[0] if abs(x) <= self.normal.most else x * math.inf

    def ulp(self, x: float) -> float:
        return math.ulp(max(abs(x), self.normal.least)) * 2.0 ** (sys.float_info.mant_dig - self.bits)

    def towards(self, x: float, direction: float) -> float:
        """The first of its floats from x on, upwards or downwards."""
        near = self.nearest(x)
        is_behind = near < x if direction > 0 else near > x
        return self.nearest(near + math.copysign(self.ulp(near), direction)) if is_behind else near


DOUBLE = Format("float64", 53, Sizes(sys.float_info.min, sys.float_info.max), Sizes(1e-12, 1e6), 1e-100, 1e-6)
SINGLE = Format("float32", 24, Sizes(2.0**-126, 2.0**128 - 2.0**104), Sizes(1e-6, 1e6), 1e-12, 1e-5)


def format_named(dtype: Any) -> Format:
    """By its name, or as NumPy's type or dtype."""
    name = "float64" if dtype is float else getattr(dtype, "__name__", str(dtype))
    for known in DOUBLE, SINGLE:
        if known.name == name:
            return known
    raise InputError(f"dtype must be 'float64' or 'float32', not {dtype!r}")
