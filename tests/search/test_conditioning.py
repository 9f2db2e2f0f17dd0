"""Conditions and independence, with no hint. Each false claim lacks one thing that its true neighbour has."""

import pytest
from sympy import Abs, Eq, Implies, Product, Sum, exp, oo, symbols

from derivations.kernel.proofs import Proof, replay
from derivations.lemmas import (
    IID,
    AlmostSurely,
    Cov,
    Distributed,
    E,
    Entropy,
    Event,
    Exists,
    ForAll,
    Generated,
    Independent,
    Information,
    Known,
    P,
    Random,
    SameLaw,
    SigmaAlgebra,
    SubGaussian,
    Sup,
    Var,
)
from derivations.models import search
from derivations.readers.sympy_reader import SympyReader
from derivations.search.prover import prove

i, j, k, n = symbols("i j k n", integer=True)
a, t, mu = symbols("a t mu")
X, Y, Z, A, B, C = *map(Random, "XYZ"), *map(Event, "ABC")
G, H = map(SigmaAlgebra, "GH")
each = (i, 1, n)
sample, small = Independent(X[i], each), ForAll(each, Abs(X[i]) <= 1)
bounded = [Abs(X) <= 1, Abs(Y) <= 1]
squares = [E(X**2) < oo, E(Y**2) < oo]
finite = [Entropy(X) < oo, Entropy(Y) < oo, Entropy([X, Y]) < oo]

TRUE = {
    "tower": ([E(X) < oo], Eq(E(E(X, given=Y)), E(X))),
    "tower of two": ([E(X) < oo], Eq(E(E(X, given=[Y, Z]), given=Y), E(X, given=Y))),
    "tower of named": ([E(X) < oo, Known(G, H)], Eq(E(E(X, given=H), given=G), E(X, given=G))),
    "tower from a bound": ([E(X, given=G) <= t], E(X) <= t),
    "tower in a sum": ([ForAll(each, E(X[i]) < oo)], Eq(E(Sum(E(X[i], given=G[i]), each)), Sum(E(X[i]), each))),
    "known factor": (bounded, Eq(E(X * Y, given=X), X * E(Y, given=X))),
    "known inside": (bounded, Eq(E(X * E(Y, given=X)), E(X * Y))),
    "square": (bounded, Eq(E((X - a * Y) ** 2, given=X), X**2 - 2 * a * X * E(Y, given=X) + a**2 * E(Y**2, given=X))),
    "conditional jensen": (squares, E(X, given=Y) ** 2 <= E(X**2, given=Y)),
    "conditional exp": (bounded, exp(E(X, given=G)) <= E(exp(X), given=G)),
    "total variance": (bounded, Eq(Var(X), E(Var(X, given=Y)) + Var(E(X, given=Y)))),
    "idle condition": ([*bounded, Independent(X, Y)], Eq(E(X * Y, given=Y), Y * E(X))),
    "product": ([Independent(X, Y), E(X) < oo, E(Y) < oo], Eq(E(X * Y), E(X) * E(Y))),
    "three": ([Independent(X, Y, Z), *bounded, E(Z) < oo], Eq(E(X * Y**2 * Z), E(X) * E(Y**2) * E(Z))),
    "exponentials": ([Independent(X, Y), *bounded], Eq(E(exp(t * (X + Y))), E(exp(t * X)) * E(exp(t * Y)))),
    "two of a sample": ([sample, small, n >= 2], Eq(E(X[1] * X[2]), E(X[1]) * E(X[2]))),
    "all of a sample": ([sample, small], Eq(E(Product(X[i], each)), Product(E(X[i]), each))),
    "generating function": ([sample, small], Eq(E(exp(t * Sum(X[i], each))), Product(E(exp(t * X[i])), each))),
    "subsequence": ([Independent(X[i], (i, 1, oo))], Independent(X[2 * i] ** 2, each)),
    "past": ([sample, k >= 1, k <= n], Independent(X[k], Generated(X[j], over=(j, 1, k - 1)))),
    "hit by then": ([ForAll(each, Known(X[i], i))], Known(Exists(each, X[i] > t), n)),
    "one more": (
        [k >= 1],
        Known(Generated(X[j], over=(j, 1, k)), Generated(Generated(X[j], over=(j, 1, k - 1)), X[k])),
    ),
    "in turn": ([ForAll(each, Known(X[i], i) & Independent(X[i], i - 1))], sample),
    "two samples": (
        [Independent(Generated(X[i], over=each), Generated(Y[i], over=each)), n >= 2],
        Independent(Y[1], X[2]),
    ),
    "variance": (squares, Eq(Var(a * X + t), a**2 * Var(X))),
    "covariance": (squares, Eq(Var(X + Y), Var(X) + Var(Y) + 2 * Cov(X, Y))),
    "uncorrelated": ([*squares, Independent(X, Y)], Eq(Var(X + Y), Var(X) + Var(Y))),
    "variances add": ([sample, small], Eq(Var(Sum(X[i], each)), Sum(Var(X[i]), each))),
    "same law": ([SameLaw(X, Y), *bounded], Eq(E(X**2), E(Y**2))),
    "iid": ([IID(X[i], each), small, n >= 1], Eq(Sum(E(X[i] ** 2), each), n * E(X[1] ** 2))),
    "events": ([Independent(A, B)], Eq(P(A & ~B), P(A) * P(~B))),
    "maximum": ([sample, n >= 1], Eq(P(Sup(X[i], each) <= t), Product(P(X[i] <= t), each))),
    "attained": ([n >= 1], Implies(Sup(X[i], each) > t, Exists(each, X[i] > t))),
    "bayes": ([P(A) > 0, P(B) > 0], Eq(P(A, given=B), P(B, given=A) * P(A) / P(B))),
    "chain rule": ([P(A) > 0, P(A & B) > 0], Eq(P(A & B & C), P(A) * P(B, given=A) * P(C, given=A & B))),
    "total probability": ([P(B) > 0, P(~B) > 0], Eq(P(A), P(A, given=B) * P(B) + P(A, given=~B) * P(~B))),
    "total expectation": ([P(B) > 0, E(X) < oo, X >= 0], E(X) >= E(X, given=B) * P(B)),
    "given complement": ([P(B) > 0], Eq(P(~A, given=B), 1 - P(A, given=B))),
    "gaussian": ([Distributed(X, "gaussian", mu, a**2)], Eq(Var(2 * X + 1), 4 * a**2)),
    "gaussian tail": ([Distributed(X, "gaussian", 0, 1), t > 0], P(t <= X) <= exp(-(t**2) / 2)),
    "binomial": ([Distributed(X, "binomial", n, a)], Eq(Var(X), n * a * (1 - a))),
    "poisson": ([Distributed(X, "poisson", a)], Eq(P(Eq(X, 1)), a * exp(-a))),
    "exponential": ([Distributed(X, "exponential", a), t >= 0], Eq(P(t < X), exp(-a * t))),
    "signs": ([ForAll(each, Distributed(X[i], "rademacher")), sample, n >= 1], Eq(E(Sum(X[i], each) ** 2), n)),
    "sub-gaussian": ([SubGaussian(X, a), a > 0, t >= 0], P(X - E(X) >= t) <= exp(-(t**2) / (2 * a))),
    "chain rule of entropy": (finite, Eq(Entropy([X, Y]), Entropy(Y) + Entropy(X, given=Y))),
    "information": (finite, (Information(X, Y) >= 0) & (Information(X, Y) <= Entropy(Y))),
    "no information": ([*finite, Independent(X, Y)], Eq(Information(X, Y), 0)),
    "data processing": (
        [*finite, Entropy(Z) + Entropy([X, Z]) < oo, Eq(Information(X, Z, given=Y), 0)],
        Information(X, Z) <= Information(X, Y),
    ),
    "almost surely": ([AlmostSurely(X <= 1), AlmostSurely(Y <= X), E(Y) < oo], E(Y) <= 1),
}

FALSE = {
    "two samples": (
        [Independent(X[i], (i, 1, 2)), Independent(Y[i], (i, 1, 2)), Eq(E(X[2]), 0), Eq(E(Y[1]), 0)],
        Eq(E(Y[1] * X[2]), 0),
    ),
    "product": (bounded, Eq(E(X * Y), E(X) * E(Y))),
    "square": ([*bounded, Independent(X, Y)], Eq(E(X * X), E(X) * E(X))),
    "unknown factor": (bounded, Eq(E(X * Y, given=Z), X * E(Y, given=Z))),
    "tower upside down": (bounded, Eq(E(E(X, given=Y), given=[Y, Z]), E(X, given=[Y, Z]))),
    "idle condition": (bounded, Eq(E(X, given=Y), E(X))),
    "variance": (squares, Eq(Var(a * X), a * Var(X))),
    "converse": ([P(A) > 0, P(B) > 0], Eq(P(A, given=B), P(B, given=A))),
    "repeated draw": ([Independent(X[i], (i, 1, 2))], Independent(X[1] + i, (i, 1, 2))),
    "entropies add": ([], Eq(Entropy([X, Y]), Entropy(X) + Entropy(Y))),
    "likely": ([2 * P(X <= 1) >= 1], E(X) <= 1),
}


@pytest.mark.parametrize("name", TRUE)
def test_proved(name):
    given, shows = TRUE[name]
    claim = SympyReader().claim(shows, given)
    proof = prove(claim, effort=0.4)
    assert isinstance(proof, Proof), proof.goal.shows
    replay(claim.goal(), proof)


@pytest.mark.parametrize("name", FALSE)
def test_refuted(name):
    given, shows = FALSE[name]
    claim = SympyReader().claim(shows, given)
    assert search.refute(claim, 0.3)
    assert not isinstance(prove(claim, effort=0.03), Proof)
