"""Martingales with bounded differences, and functions of independent variables."""

from typing import Any

from sympy import Abs, Eq, Sum, exp, oo, symbols

from derivations.lemmas import (
    E,
    ForAll,
    Known,
    Lemma,
    P,
    Random,
    cases,
    chernoff,
    have,
    martingale,
    rule,
)
from proofs_checked.classical.bounded import bernoulli_mgf, exp_chord
from proofs_checked.classical.notation import D, X, c, i, k, n, t, theta

A = Random("A")
width, s = symbols("c s")
each = (i, 1, n)

conditional_hoeffding_lemma = Lemma(
    "conditional-hoeffding-lemma",
    title="Hoeffding's lemma given the past, in which the interval is known",
    given=[Known(A, k), A <= D, A + width >= D, Eq(E(D, given=k), 0)],
    shows=E(exp(theta * D), given=k) <= exp(theta**2 * width**2 / 8),
)
_proof = conditional_hoeffding_lemma
_exists = _proof.step(E(A) < oo, by=rule("dominated", A, D - width, D))
_ends = _proof.step(
    [A <= 0, A + width >= 0],
    by=[
        _exists,
        rule("known_mean", A, k),
        rule("mean_monotone", A, D, k),
        have(E(D, given=k) <= E(A, given=k) + width),
    ],
)
_bounded = _proof.step([Abs(A) <= width, Abs(D) <= width], by=_ends)
_p, _h = -A / width, theta * width
_level, _slope = exp(theta * A) * (1 - _p + _p * exp(_h)), exp(theta * A) * (exp(_h) - 1) / width
_chord = _proof.step(exp(theta * D) <= _level + _slope * D, given=width > 0, by=exp_chord(x=(D - A) / width, theta=_h))
_coin = _proof.step(_level <= exp(_h**2 / 8), given=width > 0, by=[_ends, bernoulli_mgf(p=_p, theta=_h)])
_line = _proof.step(exp(theta * D) <= exp(_h**2 / 8) + _slope * D, given=width > 0, by=[_chord, _coin])
_fair = _proof.step(Eq(E(exp(theta * A) * D, given=k), 0), by=[_bounded, rule("known_factor", exp(theta * A), D, k)])
_spread = (
    _proof.chain(E(exp(theta * D), given=k), given=width > 0)
    .le(exp(_h**2 / 8) + (exp(_h) - 1) / width * E(exp(theta * A) * D, given=k), by=[_line, _bounded])
    .eq(exp(_h**2 / 8), by=[_fair, _bounded])
)
_constant = _proof.step(E(exp(theta * D), given=k) <= 1, given=width <= 0, by=_bounded)
_proof.qed(by=_proof.step(_proof.shows, by=[_spread, _constant, _bounded, cases(width > 0)]))

total, squares = Sum(D[i], each), Sum(c[i] ** 2, each)
differences = [n >= 1, t >= 0, squares > 0, ForAll(each, Known(D[i], i) & Eq(E(D[i], given=i - 1), 0))]

azuma_hoeffding = Lemma(
    "azuma-hoeffding",
    title="The Azuma–Hoeffding inequality, for differences in intervals that are known a step ahead",
    given=[*differences, ForAll(each, Known(A[i], i - 1) & (A[i] <= D[i]) & (D[i] <= A[i] + c[i]))],
    shows=[P(total >= t) <= exp(-2 * t**2 / squares), P(Abs(total) >= t) <= 2 * exp(-2 * t**2 / squares)],
)
_term = azuma_hoeffding.use(conditional_hoeffding_lemma(A=A[i], D=D[i], c=c[i], k=i - 1), given=[i >= 1, i <= n])
_mgf = azuma_hoeffding.step(
    E(exp(theta * total)) <= exp(theta**2 * squares / 8),
    by=martingale(theta * D[i], theta**2 * c[i] ** 2 / 8, each, _term),
)
for _tail in azuma_hoeffding.shows:
    azuma_hoeffding.step(_tail, by=chernoff(_mgf))

azuma = Lemma(
    "azuma",
    title="Azuma's inequality",
    given=[*differences, ForAll(each, Abs(D[i]) <= c[i])],
    shows=[P(total >= t) <= exp(-(t**2) / (2 * squares)), P(Abs(total) >= t) <= 2 * exp(-(t**2) / (2 * squares))],
    by=azuma_hoeffding({A[i]: -c[i], c[i]: 2 * c[i]}),
)


def _news(quantity: Any) -> Any:
    return E(quantity, given=i) - E(quantity, given=i - 1)


def _doob_martingale(quantity: Any, least: Any) -> list[Any]:
    """It runs from the mean to the quantity, and its i-th difference lies in a known interval of length c[i]."""
    ranges = Known(least, i - 1) & (least <= _news(quantity)) & (_news(quantity) <= least + c[i])
    return [Eq(E(quantity, given=0), E(quantity)), Eq(E(quantity, given=n), quantity), ForAll(each, ranges)]


def tails(deviation: Any) -> list[Any]:
    return [P(deviation >= t) <= exp(-2 * t**2 / squares), P(Abs(deviation) >= t) <= 2 * exp(-2 * t**2 / squares)]


doob_tail = Lemma(
    "doob-martingale-tail",
    title="A quantity is concentrated if each step of the filtration says little of it",
    given=[n >= 1, t >= 0, squares > 0, *_doob_martingale(X, A[i])],
    shows=tails(X - E(X)),
)
_fair = doob_tail.step([Known(_news(X), i), Eq(E(_news(X), given=i - 1), 0)], given=E(X) < oo, alone=True)
_sum = doob_tail.step(Eq(Sum(_news(X), each), X - E(X)), by=rule("telescope", Sum(E(X, given=i), each)))
_bounds = doob_tail.use(azuma_hoeffding({D[i]: _news(X)}), by=_fair)
for _tail, _known in zip(doob_tail.shows, tails(Sum(_news(X), each)), strict=True):
    doob_tail.chain(_tail.lhs).le(_known.lhs, by=_sum).le(_tail.rhs, by=_bounds)
