"""The standard arguments of probability, one call each. `moves.py` has what they do."""

from __future__ import annotations

from typing import Any

from derivations.lemmas.hints import Argument
from derivations.theory.tasks import Move


def union_bound(*tails_of_each: Any) -> Argument:
    """A union, written with `|` or `Exists`, is at most as likely as the sum of what these steps give its events."""
    return Argument("union bound", Move("union_bound"), needs=tails_of_each)


def peeling(tail: Any, *others: Any, level: Any = None) -> Argument:
    """From a step that bounds a probability at each integer level, to a bound uniform in a parameter.

    `level` says which level covers a value of the parameter that `Exists` binds. The cover and the sum are proved.
    """
    return Argument("peeling", Move("peeling"), (level,), (tail, *others))


def markov(quantity: Any = None, level: Any = None) -> Argument:
    """`level * P(event) <= E(quantity)`, where the event implies `quantity >= level`. By default it is that event."""
    return Argument("Markov's inequality", Move("markov"), (quantity, level))


def chernoff(*mgf: Any, theta: Any = None) -> Argument:
    """From `E(exp(theta*Z)) <= bound`, for a range of theta, to either tail of Z or both.

    The bound is a hypothesis or one of the steps given. Unless `theta` is given too, SymPy proposes it.
    """
    return Argument("Chernoff bound", Move("chernoff"), (theta,), mgf)


def confidence(*tail: Any) -> Argument:
    """From a tail bound at every threshold, to `P(within the radius) >= 1 - delta` or `P(beyond it) <= delta`."""
    return Argument("the tail bound, solved for the radius", Move("confidence"), needs=tail)


def sample_size(*tail: Any) -> Argument:
    """From a tail bound at every threshold, to `P(error >= eps) <= delta` for as many samples as the hypotheses say."""
    return Argument("the tail bound, solved for the sample size", Move("sample_size"), needs=tail)


def tower(level: Any) -> Argument:
    """Inside each expectation of the step, condition on a time, a random quantity or a σ-algebra."""
    return Argument("tower rule", Move("tower"), (level,))


def jensen(function: Any, variable: Any, at: Any) -> Argument:
    """`jensen(exp(x), x, at=X)` compares `exp(E(X))` with `E(exp(X))`, by the tangent at `E(X)`."""
    return Argument("Jensen's inequality", Move("jensen"), (function, variable, at))
