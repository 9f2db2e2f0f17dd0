"""Appendix A, Lemma 58: the span of g_i in its last argument, from the concentrability constant."""

from typing import Any

from sympy import Abs, Sum

from derivations.lemmas import ForAll, Inf, Lemma, Let, at, induct
from derivations.lemmas import words as w
from proofs_checked.markov_hoeffding import basics, identities, textbook
from proofs_checked.markov_hoeffding.decomposition import lemma_55
from proofs_checked.markov_hoeffding.identities import termwise
from proofs_checked.markov_hoeffding.martingale_bound import infimum, psi
from proofs_checked.markov_hoeffding.notation import (
    M_,
    F,
    Gamma,
    M,
    M_max,
    P,
    a_,
    act,
    ahead,
    b_,
    bounded,
    concentrable,
    f,
    f_,
    h,
    i,
    integrable,
    integrable_from,
    ipm,
    k,
    l,
    maxima,
    mean,
    n,
    pi,
    row,
    s,
    spread,
    stretched,
    x,
    y,
)

now, later = [i >= 0, i <= n - 1], (l, i + 1, n - 1)
in_later = [l >= i + 1, l <= n - 1]

summands = Lemma("bounded-summands-are-integrable", given=[bounded, s >= 0], shows=integrable_from(s))
_inside = summands.step([a_[i] <= f_(i)(x), f_(i)(x) <= b_[i]], given=now)
_each = summands.step(
    integrable(f_(i)), given=now, by=[_inside, textbook.bounded_is_integrable(f=f_(i), a=a_[i], b=b_[i])]
)
summands.qed(by=_each)

largest = Lemma(
    "largest-stretch",
    title="M_max[i] is at least every later stretch",
    given=[maxima, i >= 0, i <= n],
    shows=[M_max[i] >= 0, ForAll((l, i, n - 1), M_[l] <= M_max[i])],
)
_falls = largest.step(M_max[i + k] <= M_max[i], given=[k >= 0, k <= n - i], by=induct(k))
largest.step(M_max[i] >= 0, by=_falls(k=n - i))
largest.step(M_[l] <= M_max[i], given=[l >= i, l <= n - 1], by=_falls(k=l - i))

one_term = Lemma(
    "lemma-55-for-rows",
    title="Lemma 55, for the laws Pᵏ(x, ·) and Pᵏ(y, ·)",
    given=[M > 0, w.in_multiple(f, M, F), k >= 0, w.finite_ipm(F, row(x, k), row(y, k))],
    shows=act(P, k, f)(x) - act(P, k, f)(y) <= M * ipm(F, row(x, k), row(y, k)),
    by=[lemma_55(mu=row(x, k), nu=row(y, k)), basics.from_point, basics.from_point(x=y)],
)


def to_pi(state: Any) -> Any:
    return ipm(F, row(state, l - i), pi)


_weighted = Sum(M_[l] * to_pi(x), later)
_constants = [w.unique_invariant(P, pi), concentrable, maxima, now]
weighted = Lemma("weighted-distances", given=_constants, shows=_weighted <= M_max[i + 1] * Gamma)
_largest = weighted.use(largest(i=i + 1))
_each = weighted.step(
    M_[l] * to_pi(x) <= M_max[i + 1] * to_pi(x), given=in_later, by=[_largest, basics.finite_rows(k=l - i)]
)
(
    weighted.chain(_weighted)
    .le(Sum(M_max[i + 1] * to_pi(x), later), by=termwise(M_[l] * to_pi(x), M_max[i + 1] * to_pi(x), later, _each))
    .le(M_max[i + 1] * Gamma, by=[_largest, basics.partial_sums])
)

path = w.State.function("path")
g_ = Let("g", Sum(f_(l)(path(l)), (l, 0, i - 1)) + h(i, x), of=x)
range_58 = Let("A", 2 * M_max[i + 1] * Gamma + b_[i] - a_[i], of=i)


def between_infima(most: Any) -> list[Any]:
    """(83), (84), (86) and (87). The path is x_0, …, x_{i−1}, and y is x_i."""
    return [Inf(g_(x), x) <= g_(y), g_(y) <= Inf(g_(x), x) + most]


setting = [w.unique_invariant(P, pi), concentrable, bounded, stretched, maxima]
lemma_58 = Lemma(
    "lemma-58",
    title="The span of g_i is at most A_i",
    note="π is the only invariant law, as in Theorem 9. (84) is the case i = 0.",
    given=[setting, now],
    shows=between_infima(range_58(i)),
    eq=[82, 83, 84],
)
z = w.State.element("z")  # x* in the paper; and x stands for x_i here
apart = ipm(F, row(x, l - i), row(z, l - i))
change = act(P, l - i, f_(l))(x) - act(P, l - i, f_(l))(z)
_rows = [basics.finite_rows(k=l - i), basics.finite_rows(k=l - i, x=z)]
_through_pi = lemma_58.use(basics.triangle(mu=row(x, l - i), nu=row(z, l - i)), given=in_later, by=_rows)
_stretch = lemma_58.step([M_[l] > 0, w.in_multiple(f_(l), M_[l], F)], given=in_later, by=at(l))
_term = lemma_58.step(
    change <= M_[l] * apart,
    given=in_later,
    by=[_stretch, _through_pi, one_term(f=f_(l), M=M_[l], k=l - i, y=z)],
)
_twice = lemma_58.step(M_[l] * apart <= M_[l] * to_pi(x) + M_[l] * to_pi(z), given=in_later, by=[_stretch, _through_pi])
_future = (
    lemma_58.chain(ahead(i, x) - ahead(i, z))
    .le(Sum(M_[l] * apart, later), by=termwise(change, M_[l] * apart, later, _term))
    .le(
        Sum(M_[l] * to_pi(x) + M_[l] * to_pi(z), later),
        by=termwise(M_[l] * apart, M_[l] * to_pi(x) + M_[l] * to_pi(z), later, _twice),
    )
    .le(2 * M_max[i + 1] * Gamma, by=[weighted, weighted(x=z)])
)
_inside = lemma_58.step([a_[i] <= f_(i)(x), f_(i)(x) <= b_[i]])
_present = lemma_58.step(f_(i)(x) <= f_(i)(z) + b_[i] - a_[i], by=[_inside, _inside(x=z)])
_pairs = lemma_58.step(g_(x) - g_(z) <= range_58(i), by=[_present, _future])
_all = lemma_58.step(spread(g_, range_58(i)), by=_pairs)
lemma_58.qed(by=[_all, infimum({psi(x): g_(x)}, A=range_58(i))])

pairwise = Lemma(
    "lemma-58-pairwise",
    title="Lemma 58, as a bound on differences",
    given=[setting, now],
    shows=h(i, x) - h(i, y) <= range_58(i),
    by=[lemma_58({path(l): y}, y=x), lemma_58({path(l): y})],
)

shift = Let("shift", M_max[i + 1] * Gamma + b_[i] - a_[i], of=i)
offset = Lemma(
    "offset-from-a-state",
    title="From any state, the mean of the sum is within M_max·Γ + span f_i of its centre",
    note="This takes the place of step (b) of A.1. The first term is bounded by its span, and not by Lemma 55.",
    given=[setting, now],
    shows=Abs(h(i, x) - Sum(mean(pi, f_(l)), (l, i, n - 1))) <= shift(i),
)
_error = act(P, l - i, f_(l))(x) - mean(pi, f_(l))
_stretch = offset.step([M_[l] > 0, w.in_multiple(f_(l), M_[l], F)], given=in_later, by=at(l))
_term = offset.step(
    [_error <= M_[l] * to_pi(x), -_error <= M_[l] * to_pi(x)],
    given=in_later,
    by=[
        _stretch,
        basics.finite_rows(k=l - i),
        basics.from_point(f=f_(l), k=l - i),
        lemma_55(f=f_(l), M=M_[l], mu=row(x, l - i), nu=pi),
    ],
)
_sides = [
    offset.step(Sum(e, later) <= M_max[i + 1] * Gamma, by=[weighted, termwise(e, M_[l] * to_pi(x), later, _term)])
    for e in (_error, -_error)
]
_inside = offset.step([a_[i] <= f_(i)(x), f_(i)(x) <= b_[i]])
_mean = offset.use(basics.between(f=f_(i), a=a_[i], b=b_[i], mu=pi))
offset.qed(by=[_sides, _inside, _mean, identities.first_term({identities.p[l]: mean(pi, f_(l))}, j=i, m=n - 1)])
