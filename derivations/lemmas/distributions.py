"""Entropy and divergences of distributions that are given by their masses. In each, 0 log 0 is 0."""

from __future__ import annotations

from typing import Any

from sympy import Abs

from derivations.readers.sympy_functions import xlogy
from derivations.readers.sympy_vocabulary import SumOver


def MassEntropy(p: Any, over: Any) -> Any:
    """`MassEntropy(p[i], (i, 1, n))`, in nats. The range is written as for `SumOver`."""
    return -SumOver(xlogy(p, p), over)


def KL(p: Any, q: Any, over: Any) -> Any:
    """The divergence of the masses p from q. It is defined where q is positive wherever p is."""
    return SumOver(xlogy(p, p) - xlogy(p, q), over)


def TV(p: Any, q: Any, over: Any) -> Any:
    """The distance in total variation."""
    return SumOver(Abs(p - q), over) / 2
