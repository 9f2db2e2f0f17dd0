"""Small consequences of the meanings, which the paper uses throughout."""

from sympy import Abs, Eq, Sum, oo

from derivations.lemmas import ForAll, Inf, Lemma, Sup, rule
from derivations.lemmas import words as w
from proofs_checked.markov_hoeffding import identities, meanings, textbook
from proofs_checked.markov_hoeffding.notation import (
    F,
    Gamma,
    P,
    a,
    act,
    after,
    b,
    c,
    concentrable,
    difference,
    dirac,
    f,
    g,
    i,
    integrable,
    ipm,
    k,
    l,
    mean,
    member,
    mu,
    n,
    nu,
    pi,
    row,
    u,
    within,
    x,
    y,
    z,
)

witness = Lemma(
    "ipm-bounds-each-witness",
    given=[w.finite_ipm(F, mu, nu), member(f, F)],
    shows=difference(mu, nu, f) <= ipm(F, mu, nu),
    by=meanings.ipm_is,
)
least = Lemma(
    "ipm-is-the-least-bound",
    given=ForAll(g, difference(mu, nu, g) <= c, where=member(g, F)),
    shows=[w.finite_ipm(F, mu, nu), ipm(F, mu, nu) <= c],
)
_supremum = Sup(difference(mu, nu, g), g, where=member(g, F))
_below = least.step(_supremum <= c, by=[meanings.nonempty, rule("extremum_least", _supremum, c)])
least.qed(by=[_below, meanings.ipm_is_finite, meanings.ipm_is])

nonnegative = Lemma("ipm-is-not-negative", given=w.finite_ipm(F, mu, nu), shows=ipm(F, mu, nu) >= 0)
_some = nonnegative.choose(u, member(u, F), by=meanings.nonempty)
nonnegative.qed(by=[_some, witness(f=u)])

between = Lemma("mean-between-bounds", given=within(f, a, b), shows=[a <= mean(mu, f), mean(mu, f) <= b])
between.step(
    a <= mean(mu, f),
    by=[meanings.combination_is(c=a), textbook.monotone(f=w.constant(a), g=f), textbook.linear(c=a, g=f)],
)
between.step(
    mean(mu, f) <= b,
    by=[meanings.combination_is(c=b, g=f), textbook.monotone(g=w.constant(b)), textbook.linear(c=b, g=f)],
)

from_point = Lemma(
    "mean-from-a-point",
    given=k >= 0,
    shows=Eq(mean(row(x, k), f), act(P, k, f)(x)),
    by=meanings.action_is(mu=dirac(x)),
)
no_steps = Lemma(
    "no-steps",
    shows=Eq(act(P, 0, f)(x), f(x)),
    by=[
        meanings.action_is(mu=dirac(x), k=0),
        textbook.at_point,
        rule("congruence", mean(row(x, 0), f), mean(dirac(x), f)),
    ],
)

triangle = Lemma(
    "ipm-triangle",
    title="The IPM is symmetric, and meets the triangle inequality",
    given=[w.finite_ipm(F, mu, pi), w.finite_ipm(F, nu, pi)],
    shows=[w.finite_ipm(F, mu, nu), ipm(F, mu, nu) <= ipm(F, mu, pi) + ipm(F, nu, pi)],
)
_each = triangle.step(
    difference(mu, nu, g) <= ipm(F, mu, pi) + ipm(F, nu, pi),
    given=member(g, F),
    by=[witness(f=g, nu=pi), witness(f=g, mu=nu, nu=pi)],
)
triangle.qed(by=[_each, least(c=ipm(F, mu, pi) + ipm(F, nu, pi))])

finite_rows = Lemma(
    "rows-are-at-a-finite-distance",
    given=[w.unique_invariant(P, pi), w.concentrable(F, P), k >= 1],
    shows=[w.finite_ipm(F, row(x, k), pi), ipm(F, row(x, k), pi) >= 0],
    by=[meanings.rows_are_finite, nonnegative(mu=row(x, k), nu=pi)],
)

partial_sums = Lemma(
    "partial-sums-below-gamma",
    given=[w.unique_invariant(P, pi), concentrable, n >= i + 1],
    shows=Sum(ipm(F, row(x, l - i), pi), (l, i + 1, n - 1)) <= Gamma,
)
_term = ipm(F, row(x, k), pi)
_series = Sum(_term, (k, 1, oo))
_signs = partial_sums.step(_term >= 0, given=k >= 1, by=finite_rows)
_whole = partial_sums.step(_series <= Gamma, by=[meanings.gamma_is, rule("extremum_bounds", Sup(_series, x))])
(
    partial_sums.chain(Sum(ipm(F, row(x, l - i), pi), (l, i + 1, n - 1)))
    .eq(Sum(_term, (k, 1, n - 1 - i)))
    .le(_series, by=[_signs, _whole, identities.partial_sum({identities.p[k]: _term}, m=n - 1 - i, j=1)])
    .le(Gamma, by=_whole)
)

span_and_norm = Lemma(
    "span-and-norm",
    given=w.bounded(f),
    shows=[f(x) - f(y) <= w.span(f), w.span(f) >= 0, w.span(f) <= 2 * w.sup_norm(f)],
)
_top, _bottom = Sup(f(x), x), Inf(f(x), x)
_meant = span_and_norm.step(Eq(w.span(f), _top - _bottom), by=meanings.span_is)
_inside = span_and_norm.step(
    [f(z) <= _top, f(z) >= _bottom], by=[_meant, rule("extremum_bounds", _top), rule("extremum_bounds", _bottom)]
)
_size = span_and_norm.step(
    Abs(f(z)) <= w.sup_norm(f), by=[meanings.span_is, rule("extremum_bounds", Sup(Abs(f(x)), x))]
)
_high = span_and_norm.step(_top <= w.sup_norm(f), by=[_size, rule("extremum_least", _top, w.sup_norm(f))])
_low = span_and_norm.step(_bottom >= -w.sup_norm(f), by=[_size, rule("extremum_least", _bottom, -w.sup_norm(f))])
span_and_norm.qed(by=[_meant, _inside(z=x), _inside(z=y), _high, _low])

invariant_mean = Lemma(
    "invariant-mean",
    given=[w.unique_invariant(P, pi), integrable(f, pi), k >= 0],
    shows=Eq(mean(pi, act(P, k, f)), mean(pi, f)),
    by=[meanings.invariant_is, textbook.duality(mu=pi), rule("congruence", mean(after(pi, k), f), mean(pi, f))],
)
