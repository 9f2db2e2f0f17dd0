"""Functions of independent variables, which are revealed one at a time."""

from typing import Any

from sympy import Abs, Eq, Function, Ne, Sum, oo

from derivations.lemmas import (
    E,
    F,
    ForAll,
    Generated,
    Independent,
    Indicator,
    Inf,
    Known,
    Lemma,
    Random,
    SigmaAlgebra,
    Space,
    Var,
    at,
    rule,
)
from proofs_checked.classical.martingales import A, doob_tail, squares, tails
from proofs_checked.classical.notation import X, c, i, j, k, n, t

Y, W, G = Random("Y"), Random("W"), SigmaAlgebra("G")
each, within = (i, 1, n), [i >= 1, i <= n]
sample = [n >= 1, Independent(X[i], each)]


def first(count: Any, draw: Any = X[j]) -> Any:
    return Generated(draw, over=(j, 1, count))


def others(left_out: Any, draw: Any = X[j]) -> Any:
    return Generated(draw, over=(j, 1, n), where=Ne(j, left_out))


def seen(quantity: Any, count: Any, draw: Any = X[j]) -> Any:
    return E(quantity, given=first(count, draw))


ends = Lemma(
    "doob-martingale-ends",
    title="The Doob martingale runs from the mean to the quantity",
    given=[*sample, Known(Y, first(n)), E(Y) < oo],
    shows=[Eq(seen(Y, 0), E(Y)), Eq(seen(Y, n), Y)],
)
_blind = ends.step(Independent(Y, first(0)))
ends.qed(by=[_blind, rule("independent_mean", Y, first(0)), rule("known_mean", Y, first(n))])

idle = Lemma(
    "idle-draw",
    title="A draw says nothing of a function of the others",
    given=[*sample, k >= 1, k <= n, Known(W, others(k)), E(W) < oo],
    shows=Eq(seen(W, k), seen(W, k - 1)),
)
_apart = idle.step(
    [Independent(Generated(X[k]), Generated(W, first(k - 1))), Known(first(k), Generated(first(k - 1), X[k]))]
)
idle.qed(by=[_apart, rule("idle_condition", W, first(k - 1), first(k), Generated(X[k]))])

_mean = E(Y, given=G)
contraction = Lemma(
    "conditioning-contracts",
    title="Conditioning lowers the second moment",
    given=E(Y**2) < oo,
    shows=E(_mean**2) <= E(Y**2),
)
_larger = E(Y**2, given=G)
_jensen = contraction.step([_mean**2 <= _larger, Eq(E(_larger), E(Y**2))])
contraction.qed(by=[_jensen, rule("dominated", _mean**2, 0, _larger), rule("mean_monotone", _mean**2, _larger)])

projection = Lemma(
    "least-squares",
    title="Of all that is known, the conditional mean is nearest",
    given=[E(Y**2) < oo, E(W**2) < oo, Known(W, G)],
    shows=E(Y**2) - E(_mean**2) <= E((Y - W) ** 2),
)
_exists = projection.use(contraction())
_cross = projection.step([Eq(E(W * Y), E(W * _mean)), 2 * E(W * _mean) <= E(W**2) + E(_mean**2)], by=_exists)
projection.qed(by=[_cross, projection.step(Eq(E((Y - W) ** 2), E(Y**2) - 2 * E(W * Y) + E(W**2)))])

same_square = Lemma(
    "same-second-moment",
    title="Equal quantities have one second moment",
    given=[Eq(Y, W), E(W**2) < oo],
    shows=Eq(E(Y**2), E(W**2)),
    by=rule("same_mean", Y**2, W**2),
)

gain = Lemma(
    "efron-stein-step",
    title="What one draw adds to the variance",
    given=[*idle.given, E(Y**2) < oo, E(W**2) < oo],
    shows=E(seen(Y, k) ** 2) - E(seen(Y, k - 1) ** 2) <= E((Y - W) ** 2),
)
_now, _guess = seen(Y, k), seen(W, k - 1)
_exist = gain.step([E(Y) < oo, E((Y - W) ** 2) < oo])
_y, _before, _w, _gap = (
    gain.use(contraction({Y: quantity, G: first(count)}), by=_exist)
    for quantity, count in ((Y, k), (Y, k - 1), (W, k - 1), (Y - W, k))
)
_tower = gain.step(Eq(seen(_now, k - 1), seen(Y, k - 1)), by=_exist)
_linear = gain.step(Eq(seen(Y - W, k), _now - seen(W, k)), by=_exist)
_difference = gain.step(Eq(_now - _guess, seen(Y - W, k)), by=[_linear, idle()])
_left = gain.use(same_square({Y: seen(_now, k - 1), W: seen(Y, k - 1)}), by=[_tower, _before])
_right = gain.use(same_square({Y: _now - _guess, W: seen(Y - W, k)}), by=[_difference, _gap])
gain.qed(by=[_left, _right, _gap, gain.use(projection({Y: _now, W: _guess, G: first(k - 1)}), by=[_y, _w])])

efron_stein = Lemma(
    "efron-stein",
    title="The Efron–Stein inequality",
    note="W[i] is any function of the draws other than the i-th. The best is the mean of Y given them.",
    given=[*sample, Known(Y, first(n)), E(Y**2) < oo, ForAll(each, Known(W[i], others(i)) & (E(W[i] ** 2) < oo))],
    shows=Var(Y) <= Sum(E((Y - W[i]) ** 2), each),
)
_ends = efron_stein.use(ends())
_squares = [efron_stein.use(same_square({Y: seen(Y, m), W: value}), by=_ends) for m, value in ((0, E(Y)), (n, Y))]
_gains, _moment = efron_stein.use(gain({W: W[i]}, k=i), given=within), E(seen(Y, i) ** 2)
(
    efron_stein.chain(Var(Y))
    .eq(E(Y**2) - E(Y) ** 2)
    .eq(Sum(_moment - E(seen(Y, i - 1) ** 2), each), by=[*_squares, _gains, rule("telescope", Sum(_moment, each))])
    .le(efron_stein.shows[0].rhs, by=_gains)
)

_news, _least = seen(Y, i) - seen(Y, i - 1), seen(W[i], i - 1) - seen(Y, i - 1)
one_sided = Lemma(
    "bounded-differences",
    title="A quantity is concentrated if, with any one draw left out, it is known to within a little",
    given=[
        *sample,
        t >= 0,
        squares > 0,
        Known(Y, first(n)),
        E(Y) < oo,
        ForAll(each, Known(W[i], others(i)) & (W[i] <= Y) & (W[i] + c[i] >= Y)),
    ],
    shows=tails(Y - E(Y)),
)
_exists = one_sided.step(E(W[i]) < oo, given=within, by=rule("dominated", W[i], Y - c[i], Y))
_between = one_sided.step([seen(W[i], i) <= seen(Y, i), seen(Y, i) <= seen(W[i], i) + c[i]], given=within, by=_exists)
_idle = one_sided.use(idle({W: W[i]}, k=i), given=within, by=_exists)
_range = one_sided.step(
    [Known(_least, first(i - 1)), _least <= _news, _news <= _least + c[i]], given=within, by=[_between, _idle]
)
one_sided.qed(by=one_sided.use(doob_tail({X: Y, A[i]: _least, F[k]: first(k)}), by=[ends(), _range]))

Points = Space("point")
Z, (y, z) = Points.random("Z"), Points.elements("y z")
f, coordinate = Function("f"), Function("coordinate")
_distance = Sum(c[j] * Indicator(Ne(coordinate(y, j), coordinate(z, j))), (j, 1, n))
bounded_differences = [n >= 1, ForAll(each, c[i] >= 0), ForAll([y, z], Abs(f(y) - f(z)) <= _distance)]


def _alike(point: Any, left_out: Any) -> Any:
    return ForAll((j, 1, n), Eq(coordinate(y, j), coordinate(point, j)), where=Ne(j, left_out))


def _floor(point: Any, left_out: Any) -> Any:
    return Inf(f(y), y, where=_alike(point, left_out))


_room = Sum(c[j] * Indicator(Eq(j, k)), (j, 1, n))
floor = Lemma(
    "least-over-a-coordinate",
    title="How far a function with bounded differences can fall when one coordinate changes, or none",
    given=bounded_differences,
    shows=[_floor(z, k) <= f(z), f(z) <= _floor(z, k) + _room],
)
_near = floor.step(_distance <= _room, given=_alike(z, k))
_above = floor.step(f(y) >= f(z) - _room, given=_alike(z, k), by=[_near, at(y, z)])
floor.qed(by=[_above, rule("extremum_least", _floor(z, k), f(z) - _room), rule("extremum_bounds", _floor(z, k)), at(z)])

mcdiarmid = Lemma(
    "mcdiarmid",
    title="McDiarmid's inequality",
    given=[*bounded_differences, Independent(coordinate(Z, i), each), t >= 0, squares > 0],
    shows=tails(f(Z) - E(f(Z))),
)
_draw, _floors = coordinate(Z, j), mcdiarmid.use(floor())
_own = mcdiarmid.step(Eq(_room.subs(k, i), c[i]), given=within, alone=True)
_range = mcdiarmid.step(
    [_floor(Z, i) <= f(Z), _floor(Z, i) + c[i] >= f(Z)], given=within, by=[_own, _floors({z: Z}, k=i)], alone=True
)
_whole = mcdiarmid.step(Eq(f(Z), _floor(Z, 0)), by=_floors({z: Z}, k=0))
_blind = mcdiarmid.step(Known(_floor(Z, i), others(i, _draw)), by=_floors({z: Z}, k=i))
_known = mcdiarmid.step(
    Known(f(Z), first(n, _draw)), by=[_whole, rule("known_same", f(Z), _floor(Z, 0), first(n, _draw))]
)
_far = mcdiarmid.step(Abs(f(y) - f(z)) <= Sum(c[j], (j, 1, n)), by=mcdiarmid.step(_distance <= Sum(c[j], (j, 1, n))))
_exists = mcdiarmid.step(
    E(f(Z)) < oo, by=[_far({z: Z}), rule("dominated", f(Z), f(y) - Sum(c[j], (j, 1, n)), f(y) + Sum(c[j], (j, 1, n)))]
)
_values = {X[i]: coordinate(Z, i), Y: f(Z), W[i]: _floor(Z, i)}
mcdiarmid.qed(by=mcdiarmid.use(one_sided(_values), by=[_range, _blind, _known, _exists]))
