"""What the prover finds of vectors and matrices with no hint, and near misses that it must not prove."""

import pytest

from derivations.kernel.arrays.forms import (
    definite,
    det,
    entry_of,
    entrywise,
    identity,
    inner,
    inverse,
    norm,
    ones,
    semidefinite,
    size,
    symmetric,
    zeros,
)
from derivations.kernel.arrays.forms import transpose as tr
from derivations.kernel.claims import Claim
from derivations.kernel.proofs import Proof, replay
from derivations.kernel.sorts import matrix
from derivations.kernel.terms import HALF, INTEGER, OUTCOME, Symbol, call, entry, eq, log, make, ne, sqrt, var
from derivations.search.prover import prove

x, y, z, g = (var(name, matrix("d")) for name in "xyzg")
b = var("b", matrix("m"))
A, B, Q = (var(name, matrix("d", "d")) for name in "ABQ")
X, C, V = var("X", matrix("m", "d")), var("C", matrix("m", "m")), var("V", matrix("d", "m"))
Id, Im = identity("d"), identity("m")
s, t, L, G = map(var, "stLG")
i, n, w = var("i", INTEGER), var("n", INTEGER), var("ω", OUTCOME)
xi, weight = entry(Symbol("a", matrix("d")), i), entry(Symbol("p"), i)
R = call(Symbol("R", matrix("d")), w)


def total(body):
    return entrywise(total, body) if body.sort.parts else make("sum", i, body, 1, n)


def mean(body):
    return entrywise(mean, body) if body.sort.parts else make("expect", w, body)


def exists(*arrays):
    return [make("finite", mean(norm(a) ** 2)) for a in arrays] + [eq(mean(a), mean(a)) for a in arrays]


def op(name):
    return lambda *args: make(name, *args)


trace, largest, smallest, top, stretch = map(
    op, ("trace", "largest_eigenvalue", "smallest_eigenvalue", "max_norm", "operator_norm")
)
some, dual, induced = (lambda a, k=k: make(k, a, 0) for k in ("any_norm", "dual_norm", "induced_norm"))
lp, weighted, below, entries_le = map(op, ("p_norm", "weighted_norm", "loewner", "entries_le"))
ridge, kernel = tr(X) * X + s * Id, X * tr(X) + s * Im
fit = inverse(tr(X) * X) * tr(X) * b
middle = inverse(C) + X * inverse(A) * V

TRUE = {
    "expansion": ([], eq(norm(x - s * g) ** 2, norm(x) ** 2 - 2 * s * inner(g, x) + s**2 * norm(g) ** 2)),
    "three points": (
        [s > 0],
        eq(inner(x - y, x - z) / s, (norm(x - z) ** 2 + norm(x - y) ** 2 - norm(y - z) ** 2) / (2 * s)),
    ),
    "homogeneity": ([s > 0], eq(some(x / s - y / s), some(y - x) / s)),
    "update": ([eq(y, x - s * g)], eq(inner(g, y - x), -s * norm(g) ** 2)),
    "cauchy-schwarz": ([], inner(x - y, g) <= norm(g) * norm(x - y)),
    "scaled cauchy-schwarz": ([s > 0], norm(x - s * g - z) ** 2 <= (norm(x - z) + s * norm(g)) ** 2),
    "bounded gradient": ([norm(g) <= G, norm(x - y) <= L], inner(g, x - y) <= G * L),
    "triangle": ([], some(x - g) <= some(x - y) + some(z - y) + some(z - g)),
    "reverse triangle": ([], make("abs", norm(x) - norm(y)) <= norm(x - y)),
    "convex norm": ([s >= 0, s <= 1], top(s * x + (1 - s) * y) <= s * top(x) + (1 - s) * top(y)),
    "young": ([s > 0], inner(x - z, y) <= s / 2 * norm(x - z) ** 2 + norm(y) ** 2 / (2 * s)),
    "peter and paul": ([s > 0], norm(x + y) ** 2 <= (1 + s) * norm(x) ** 2 + (1 + 1 / s) * norm(y) ** 2),
    "three squares": ([], norm(x + y + z) ** 2 <= 3 * (norm(x) ** 2 + norm(y) ** 2 + norm(z) ** 2)),
    "two squares of any norm": ([], some(x + y) ** 2 <= 2 * some(x) ** 2 + 2 * some(y) ** 2),
    "contraction": (
        [s > 0, s <= t / L**2, L > 0, inner(g, x - z) >= t * norm(x - z) ** 2, norm(g) <= L * norm(x - z)],
        norm(x - s * g - z) ** 2 <= (1 - s * t) * norm(x - z) ** 2,
    ),
    "projection": ([inner(x - y, z - y) <= 0], norm(y - z) <= norm(x - z)),
    "linear sum": ([], eq(inner(total(weight * xi), y), total(weight * inner(y, xi)))),
    "norm of a sum": ([], norm(total(xi)) <= total(norm(xi))),
    "square of a sum": ([n >= 1], norm(total(xi)) ** 2 <= n * total(norm(xi) ** 2)),
    "square of an average": ([n >= 1], norm(total(xi) / n) ** 2 <= total(norm(xi) ** 2) / n),
    "inside a sum": ([], total(inner(xi, y - z)) <= total(norm(xi) * norm(y - z))),
    "inside a mean": (
        [make("finite", mean(inner(R, y))), make("finite", mean(norm(R)))],
        mean(inner(R, y)) <= norm(y) * mean(norm(R)),
    ),
    "linear mean": ([*exists(R), eq(mean(A * R + y), mean(A * R + y))], eq(mean(A * R + y), A * mean(R) + y)),
    "jensen": (exists(R), norm(mean(R)) ** 2 <= mean(norm(R) ** 2)),
    "variance": (exists(R, R - mean(R)), eq(mean(norm(R - mean(R)) ** 2), mean(norm(R) ** 2) - norm(mean(R)) ** 2)),
    "unbiased": ([*exists(R), eq(mean(R), g), mean(norm(R - g) ** 2) <= s], mean(norm(R) ** 2) <= s + norm(g) ** 2),
    "centred noise": (
        [*exists(R, g + R), eq(mean(R), zeros(R))],
        eq(mean(norm(g + R) ** 2), norm(g) ** 2 + mean(norm(R) ** 2)),
    ),
    "covariance": (
        [eq(m, m) for m in (mean(R), mean(R * tr(R)), mean((R - mean(R)) * tr(R - mean(R))))],
        eq(mean((R - mean(R)) * tr(R - mean(R))), mean(R * tr(R)) - mean(R) * tr(mean(R))),
    ),
    "holder": ([], inner(x, y - z) <= lp(x, 1) * top(y - z)),
    "holder for p": ([], inner(x, y) <= lp(x, 3) * lp(y, 3 * HALF)),
    "dual young": ([s > 0], inner(g, x) <= s / 2 * dual(g) ** 2 + some(x) ** 2 / (2 * s)),
    "norms compared": ([], lp(x, 1) <= sqrt(size("d")) * norm(x)),
    "weighted": ([definite(A)], inner(x, y) <= weighted(x, A) * weighted(y, inverse(A))),
    "weighted square": (
        [semidefinite(A)],
        eq(weighted(x - y, A) ** 2, inner(x, A * x) - 2 * inner(x, A * y) + inner(y, A * y)),
    ),
    "coordinates": ([], eq(norm(x - y) ** 2, make("sum", i, (entry_of(x, i) - entry_of(y, i)) ** 2, 1, size("d")))),
    "cyclic trace": ([], eq(trace(A * x * tr(x) * B), inner(x, B * A * x))),
    "orthogonal": ([eq(tr(Q) * Q, Id)], eq(norm(Q * x - Q * y), norm(x - y))),
    "completed square": (
        [definite(A)],
        eq(
            inner(x, A * x) - 2 * inner(g, x),
            inner(x - inverse(A) * g, A * (x - inverse(A) * g)) - inner(g, inverse(A) * g),
        ),
    ),
    "least value": ([definite(A)], inner(x, A * x) - 2 * inner(g, x) >= -inner(g, inverse(A) * g)),
    "normal equations": ([ne(det(tr(X) * X), 0)], norm(X * fit - b) ** 2 <= norm(X * x - b) ** 2),
    "push-through": ([s > 0], eq(inverse(ridge) * tr(X), tr(X) * inverse(kernel))),
    "woodbury": (
        [ne(det(m), 0) for m in (A, C, middle, A + V * C * X)],
        eq(inverse(A + V * C * X), inverse(A) - inverse(A) * V * inverse(middle) * X * inverse(A)),
    ),
    "sherman-morrison": (
        [definite(A)],
        eq(inverse(A + x * tr(x)), inverse(A) - inverse(A) * x * tr(x) * inverse(A) / (1 + inner(x, inverse(A) * x))),
    ),
    "resolvent": ([ne(det(A), 0), ne(det(B), 0)], eq(inverse(A) - inverse(B), inverse(A) * (B - A) * inverse(B))),
    "determinant lemma": ([definite(A)], eq(det(A + x * tr(x)), det(A) * (1 + weighted(x, inverse(A)) ** 2))),
    "log determinant": ([definite(A), definite(B)], eq(log(det(A * inverse(B))), log(det(A)) - log(det(B)))),
    "congruent": ([below(A, B)], below(X * A * tr(X), X * B * tr(X))),
    "inverse order": ([definite(A), below(A, B)], below(inverse(B), inverse(A))),
    "gram matrix": ([s > 0], definite(s * Id + total(xi * tr(xi)))),
    "trace of a product": ([semidefinite(A), semidefinite(B)], trace(A * B) >= 0),
    "rayleigh": ([symmetric(A)], inner(x - y, A * (x - y)) <= largest(A) * norm(x - y) ** 2),
    "least eigenvalue": ([below(s * Id, A)], smallest(A) >= s),
    "operator norm": ([], norm(x - s * A * x) <= stretch(Id - s * A) * norm(x)),
    "bilinear bound": ([], inner(x, A * y) <= stretch(A) * norm(x) * norm(y)),
    "frobenius": ([], norm(A * B) <= norm(A) * norm(B)),
    "induced": ([], some(A * x - A * y) <= induced(A) * some(x - y)),
    "powers": ([n >= 0], eq((Id - s * A) ** (n + 1) * x, (Id - s * A) * ((Id - s * A) ** n * x))),
    "roots": ([definite(A)], eq(A**-HALF * A * A**-HALF, Id)),
    "stochastic": ([entries_le(zeros(A), A), eq(A * ones("d"), ones("d"))], top(A * x - A * y) <= top(x - y)),
    "monotone": ([entries_le(zeros(A), A), entries_le(x, y), s >= 0], entries_le(g + A * x, g + A * y)),
}

FALSE = {
    "lost factor": ([], eq(norm(x - s * g) ** 2, norm(x) ** 2 - s * inner(g, x) + s**2 * norm(g) ** 2)),
    "parallelogram of any norm": ([], eq(some(x + y) ** 2 + some(x - y) ** 2, 2 * some(x) ** 2 + 2 * some(y) ** 2)),
    "true on a line": ([], eq(inner(x, y) ** 2, norm(x) ** 2 * norm(y) ** 2)),
    "no dual": ([], inner(x, y) <= top(x) * top(y)),
    "commuting": ([], eq(A * B, B * A)),
    "unsymmetric": ([], eq(inner(x, A * y), inner(A * x, y))),
    "hat matrix": ([ne(det(tr(X) * X), 0)], eq(X * inverse(tr(X) * X) * tr(X), Im)),
    "squares in order": ([semidefinite(A), below(A, B)], below(A * A, B * B)),
    "additive determinant": ([], eq(det(A + B), det(A) + det(B))),
}


@pytest.mark.parametrize("name", TRUE)
def test_is_proved(name):
    given, shows = TRUE[name]
    claim = Claim(tuple(given), shows)
    proof = prove(claim, effort=0.3)
    assert isinstance(proof, Proof), proof
    replay(claim.goal(), proof)


@pytest.mark.parametrize("name", FALSE)
def test_is_not_proved(name):
    given, shows = FALSE[name]
    assert not isinstance(prove(Claim(tuple(given), shows), effort=0.05), Proof)
