"""The rules of probability as a document uses them: with no hint, little work, and only its own terms defined."""

import pytest

from derivations.kernel.claims import Claim
from derivations.kernel.definedness import defined
from derivations.kernel.proofs import Proof, replay
from derivations.kernel.terms import (
    INFINITY,
    OUTCOME,
    Symbol,
    all_of,
    any_of,
    call,
    conjuncts,
    eq,
    exp,
    forall,
    implies,
    log,
    make,
    ne,
    sqrt,
    var,
)
from derivations.search.prover import prove
from derivations.search.provisos import QUICK

w, v = var("ω", OUTCOME), var("ω'", OUTCOME)
a, b, r, h = map(var, "abrh")
j, k, m = (var(name, "integer") for name in "jkm")


def named(name, *args):
    return call(Symbol(name), *args)


U, V, Uj, Vj, Ujk, cj = (
    named("U", w),
    named("V", w),
    named("U", j, w),
    named("V", j, w),
    named("U", j, k, w),
    named("c", j),
)
inner, allowed = named("W", j, v, w), call(Symbol("allowed", "formula"), h)


def E(x, outcome=w):
    return make("expect", outcome, x)


def P(event):
    return make("probability", w, event)


def S(x, index=j, high=m):
    return make("sum", index, x, 1, high)


def each(formula):
    return forall(j, implies(all_of(j >= 1, j <= m), formula))


def some(event, index=j):
    return make("exists", index, all_of(index >= 1, index <= m, event))


def largest(x):
    return make("sup", j, x, all_of(j >= 1, j <= m))


def best(x):
    return make("sup", h, x, allowed)


def size(x):
    return make("abs", x)


def when(condition, x):
    return make("if", condition, x, 0)


def variance(x):
    return E((x - E(x)) ** 2)


def is_found(shows, *given):
    claim = Claim((m >= 1, *given, *conjuncts(defined(shows))), shows)
    proof = prove(claim, effort=QUICK)
    return isinstance(proof, Proof) and bool(replay(claim.goal(), proof))


Uh = named("U", h, w)
LIGHT = forall(a, E(exp(a * U)) <= exp(b * a**2 / 2))

TRUE = {
    "a sum of squares": [eq(E(S((Uj - Vj) ** 2)), S(E((Uj - Vj) ** 2)))],
    "weights and a constant": [eq(E(S(cj * Uj + 2) / m - V), S(cj * E(Uj)) / m + 2 - E(V))],
    "a double sum": [eq(E(S(S(Ujk, k))), S(S(E(Ujk), k)))],
    "a sum that skips a term": [eq(E(S(when(ne(j, k), cj * Uj))), S(when(ne(j, k), cj * E(Uj))))],
    "a sum through two means": [eq(E(E(S(inner - Uj), v)), S(E(E(inner - Uj, v))))],
    "a difference under a sum": [eq(S(E(Uj - a)), S(E(Uj - Vj)) + S(E(Vj - a)))],
    "linearity under a logarithm": [eq(log(1 + E(S(Uj))), log(1 + S(E(Uj))))],
    "linearity under an unknown function": [eq(named("g", E(U + V)), named("g", E(U) + E(V)))],
    "linearity beside another mean": [eq(E(V) * E(S(Uj)), S(E(Uj)) * E(V))],
    "a variance": [eq(variance(U), E(U**2) - E(U) ** 2)],
    "a covariance under a sum": [eq(S(E((Uj - E(Uj)) * (V - E(V)))), S(E(Uj * V) - E(Uj) * E(V)))],
    "bias and variance": [eq(E((U - a) ** 2), variance(U) + (E(U) - a) ** 2)],
    "a centred square": [eq(E((U + a) ** 2), E(U**2) + a**2), eq(E(U), 0)],
    "monotone under a weighted sum": [S(cj * E(Uj)) <= S(cj * E(Vj)), each(cj >= 0), each(forall(w, Uj <= Vj))],
    "monotone under a product": [
        make("product", j, P(Uj > 2), 1, m) <= make("product", j, P(Uj > 1), 1, m),
    ],
    "monotone under a series": [S(P(Uj > 2), high=INFINITY) <= S(P(Uj > 1), high=INFINITY)],
    "monotone in a denominator": [1 / (1 + P(U > 1)) <= 1 / (1 + P(U > 2))],
    "squaring an event": [P(U + a > r) <= P((U + a) ** 2 > r**2), r > 0],
    "the exponential of an event": [eq(P(S(Uj) / m >= r), P(exp(a * (S(Uj) / m)) >= exp(a * r))), a > 0],
    "the logarithm of an event": [eq(P(r < U), P(log(U) > log(r)))],
    "a complement under a power": [eq(1 - P(r >= U) ** m, 1 - (1 - P(r < U)) ** m)],
    "the complement of a union": [eq(P(some(Uj > r)), 1 - P(each(Uj <= r)))],
    "two sides": [P(size(U - a) >= r) <= P(a + r <= U) + P(a - r >= U)],
    "two sides of a square": [P(m * U**2 >= r) <= P(sqrt(r / m) <= U) + P(sqrt(r / m) <= -U)],
    "halves": [P(r < U + V) <= P(r / 2 < U) + P(r / 2 < V)],
    "a union": [P(some(Uj > r)) <= S(P(Uj > r))],
    "a double union": [P(some(some(Ujk > r, k))) <= S(S(P(Ujk > r), k))],
    "a countable union": [P(make("exists", j, all_of(j >= 1, Uj > r))) <= S(P(Uj > r), high=INFINITY)],
    "a union and one more": [P(any_of(r < V, some(Uj > r))) <= P(r < V) + S(P(Uj > r))],
    "a union of small events": [P(some(Uj > r)) <= m * a, each(P(Uj > r) <= a)],
    "an intersection": [P(each(Uj <= r)) >= 1 - S(P(Uj > r))],
    "the tail of a maximum": [P(largest(size(Uj)) > r) <= S(P(size(Uj) > r))],
    "a union under a logarithm": [log(P(some(Uj > r))) <= log(S(P(Uj > r)))],
    "Markov": [P(size(U) >= r) <= E(size(U)) / r, r > 0],
    "Markov, and a mean that is 0": [P((U + a) ** 2 > r**2) <= (E(U**2) + a**2) / r**2, r > 0, eq(E(U), 0)],
    "Chebyshev under a sum": [S(P(size(Uj - E(Uj)) >= r)) <= S(variance(Uj)) / r**2, r > 0],
    "Chebyshev, from a bound": [P(size(U - E(U)) >= r) <= b / r**2, r > 0, variance(U) <= b],
    "Chernoff": [P(S(Uj) >= r) <= exp(-a * r) * E(exp(a * S(Uj))), a > 0],
    "Chernoff, from a bound": [P(r <= U) <= exp(b - a * r), a > 0, E(exp(a * U)) <= exp(b)],
    "Jensen for a square": [S(E(Uj) ** 2) <= E(S(Uj**2))],
    "Jensen for the exponential": [exp(a * E(largest(Uj))) <= E(exp(a * largest(Uj)))],
    "Jensen for the logarithm": [S(E(log(Uj))) <= S(log(E(Uj)))],
    "Jensen for both": [E(U) <= log(E(exp(a * U))) / a, a > 0],
    "Jensen for a root": [E(sqrt(U)) <= sqrt(E(U))],
    "Jensen for a reciprocal": [1 / E(U) <= E(1 / U), forall(w, U > 0), E(U) > 0],
    "Jensen for a size": [size(E(U) - E(V)) <= E(size(U - V))],
    "Jensen under a mean": [E(E(inner, v) ** 2) <= E(E(inner**2, v))],
    "Cauchy-Schwarz": [E(U * V) ** 2 <= E(U**2) * E(V**2)],
    "Cauchy-Schwarz with roots": [S(E(size(Uj * V))) <= S(sqrt(E(Uj**2)) * sqrt(E(V**2)))],
    "Cauchy-Schwarz on an event": [E(U * when(r < V, 1)) <= sqrt(E(U**2) * P(r < V))],
    "one term of a maximum": [E(largest(Uj)) * P(V > 0) >= E(named("U", 1, w)) * P(V > 0)],
    "the event of one term": [P(named("U", 1, w) > r) <= P(largest(Uj) > r)],
    "a supremum of means": [best(E(Uh)) <= E(best(Uh))],
    "a supremum of sums": [E(best(Uh + named("V", h, w))) <= E(best(Uh)) + E(best(named("V", h, w)))],
    "linearity under a supremum": [eq(best(E(Uh + V)), best(E(Uh) + E(V)))],
    "a large sum has a large term": [P(size(S(Uj) - S(Vj)) > r) <= S(P(size(Uj - Vj) > r / m))],
    "a sum at a level": [P(S(Uj) >= r) <= S(P(Uj >= r / m))],
    "a larger sum in an event": [P(S(Uj) > r) <= P(S(size(Uj)) > r)],
    "a larger supremum in an event": [P(best(Uh) > r) <= P(best(size(Uh)) > r)],
    "halves under a supremum": [m * best(P(Uh + V >= r)) <= m * best(P(Uh >= r / 2) + P(r / 2 <= V))],
    "Chebyshev for each term": [S(P(size(Uj) >= r)) <= m * b / r**2, r > 0, each(E(Uj**2) <= b)],
    "Chernoff at the best rate": [P(r <= U) <= exp(-(r**2) / (2 * b)), r > 0, b > 0, LIGHT],
    "Chernoff on both sides": [P(size(U) >= r) <= 2 * exp(-(r**2) / (2 * b)), r > 0, b > 0, LIGHT],
    "Chernoff at every rate": [P(r <= U) <= make("inf", h, exp(-h * r) * E(exp(h * U)), h > 0)],
    "the best rate": [eq(make("inf", h, exp(b * h**2 / 2 - h * r), h > 0), exp(-(r**2) / (2 * b))), r > 0, b > 0],
    "Jensen for x log x": [E(U) * log(E(U)) <= E(U * log(U))],
    "Jensen for a power": [E(U) ** a <= E(U**a), a >= 1, forall(w, U > 0), E(U) > 0],
    "Jensen for a maximum": [make("max", E(U), E(V)) <= E(make("max", U, V))],
    "a size and a square": [E(size(U)) <= sqrt(E(U**2))],
    "a mean of a size of a sum": [E(size(S(Uj))) <= S(E(size(Uj)))],
    "a maximum and a sum": [log(E(largest(exp(Uj)))) <= log(S(E(exp(Uj))))],
    "a bounded quantity": [S(E(Uj**2)) <= m, each(forall(w, size(Uj) <= 1))],
    "a power of an event": [eq(P(size(U - E(U)) >= r), P(size(U - E(U)) ** m >= r**m)), r > 0],
    "Markov for a moment": [P(size(U) >= r) <= E(size(U) ** m) / r**m, r > 0],
    "monotone under a power": [P(U > 2) ** m <= P(U > 1) ** m],
    "an increasing function": [
        P(r <= U) <= P(named("g", U) >= named("g", r)),
        forall(a, forall(b, implies(a <= b, named("g", a) <= named("g", b)))),
    ],
    "suprema within suprema": [best(largest(P(named("U", j, h, w) > 2))) <= best(largest(P(named("U", j, h, w) > 1)))],
    "one term of a series": [S(cj**2 * P(Uj > r), high=INFINITY) >= named("c", m) ** 2 * P(named("U", m, w) > r)],
    "total probability": [eq(P(r < U), P(all_of(r < U, V > 0)) + P(all_of(r < U, V <= 0)))],
    "a function of a maximum": [log(E(exp(a * largest(Uj)))) / a <= log(S(E(exp(a * Uj)))) / a, a > 0],
    "a union and its likeliest event": [P(some(Uj > r)) <= m * largest(P(Uj > r))],
}

FALSE = {
    "an event said twice": [P(U > 0) <= P(make("and", V > 0, V > 0))],
    "a union and one event": [P(some(Uj > r)) <= largest(P(Uj > r))],
    "a term at the level of its sum": [P(S(Uj) > r) <= S(P(Uj > r))],
    "a rate that is too good": [P(r <= U) <= exp(-(r**2) / b), r > 0, b > 0, LIGHT],
    "a mean that is no sum": [eq(E(U), S(j * P(eq(U, j))))],
    "a term is lost": [eq(E(S(Uj)), S(E(Uj), high=m - 1))],
    "a random weight": [eq(E(S(V * Uj)), E(V) * S(E(Uj)))],
    "a variance with the wrong sign": [eq(variance(U), E(U**2) + E(U) ** 2)],
    "weights of any sign": [S(cj * E(Uj)) <= S(cj * E(Vj)), each(forall(w, Uj <= Vj))],
    "a denominator the wrong way": [1 / (1 + P(U > 2)) <= 1 / (1 + P(U > 1))],
    "squaring at a level of any sign": [P(r < U) <= P(r**2 < U**2)],
    "a rate of any sign": [eq(P(r <= U), P(exp(a * U) >= exp(a * r)))],
    "a complement that overlaps": [eq(P(r >= U) ** m, (1 - P(r <= U)) ** m)],
    "a union that is too short": [P(some(Uj > r)) <= S(P(Uj > r), high=m - 1)],
    "a union as an equation": [eq(P(some(Uj > r)), S(P(Uj > r)))],
    "Markov without a sign": [P(r <= U) <= E(U) / r, r > 0],
    "Jensen the wrong way": [E(exp(U)) <= exp(E(U))],
    "Jensen for a cube": [E(U) ** 3 <= E(U**3)],
    "Cauchy-Schwarz without squares": [E(U * V) ** 2 <= E(size(U)) * E(size(V))],
    "a term outside the range": [E(largest(Uj)) >= E(named("U", 0, w))],
    "a mean of suprema": [E(best(Uh)) <= best(E(Uh))],
}


@pytest.mark.parametrize("name", TRUE)
def test_found(name):
    assert is_found(*TRUE[name])


@pytest.mark.parametrize("name", FALSE)
def test_near_miss(name):
    assert not is_found(*FALSE[name])
