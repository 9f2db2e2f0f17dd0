"""Gradient methods: the descent lemma and its rate, projected online gradient descent, and stochastic gradients."""

from sympy import Abs, Eq, Max, Sum, oo, sqrt, symbols

from derivations.lemmas import (
    Convex,
    ConvexSet,
    E,
    ForAll,
    Gradient,
    Inner,
    Known,
    Lemma,
    Norm,
    Predicate,
    Projection,
    RealFunction,
    Smooth,
    StronglyConvex,
    Vector,
    Vectors,
    induct,
    rule,
)
from proofs_checked.classical.notation import a, k, mu

d, t, T = symbols("d t T", integer=True)
C, L, D, G, eta, s = symbols("C L D G eta s")
f, K = RealFunction("f"), Predicate("K")
p, u, v, y = (Vector(name, d) for name in "puvy")
x = Vectors("x", d)
rounds, a_round = (t, 1, T), [t >= 1, t <= T]

descent_lemma = Lemma(
    "descent-lemma",
    title="A gradient step lowers a smooth function",
    given=[Smooth(f(v), L), L > 0, eta > 0, eta <= 1 / L],
    shows=f(y - eta * Gradient(f(y))) <= f(y) - eta / 2 * Norm(Gradient(f(y))) ** 2,
)

gradient_descent = Lemma(
    "gradient-descent",
    title="Gradient descent on a smooth convex function",
    given=[Smooth(f(v), L), Convex(f(v)), L > 0, T >= 1, ForAll(rounds, Eq(x[t + 1], x[t] - Gradient(f(x[t])) / L))],
    shows=f(x[T + 1]) - f(u) <= L * Norm(x[1] - u) ** 2 / (2 * T),
)
_slope = Gradient(f(x[t]))
_lower = gradient_descent.step(
    f(x[t + 1]) <= f(x[t]) - Norm(_slope) ** 2 / (2 * L), given=a_round, by=descent_lemma(y=x[t], eta=1 / L)
)
_closer = (
    gradient_descent.chain(f(x[t + 1]) - f(u), given=a_round)
    .le(Inner(_slope, x[t] - u) - Norm(_slope) ** 2 / (2 * L), by=_lower)
    .eq(L / 2 * (Norm(x[t] - u) ** 2 - Norm(x[t + 1] - u) ** 2))
)
_potential = (t - 1) * (f(x[t]) - f(u)) + L / 2 * Norm(x[t] - u) ** 2
_change = _potential.subs(t, t + 1) - _potential
_falls = gradient_descent.step(_change <= 0, given=a_round, by=[_lower, _closer])
gradient_descent.chain(_potential.subs(t, T + 1) - _potential.subs(t, 1)).eq(Sum(_change, rounds)).le(
    Sum(0, rounds), by=_falls
)

projection = Lemma(
    "projection",
    title="Projecting onto a convex set brings a point no further from any member",
    given=[ConvexSet(K(v)), Projection(p, y, K(v)), K(u)],
    shows=Norm(p - u) <= Norm(y - u),
)
_angle = Inner(y - p, u - p)
_between = [s >= 0, s <= 1]
_inside = projection.step(K(p + s * (u - p)), given=_between)
_no_nearer = projection.step(Norm(y - p) <= Norm(y - (p + s * (u - p))), given=_between, by=_inside)
_each = projection.step(2 * s * _angle <= s**2 * Norm(u - p) ** 2, given=_between, by=_no_nearer)
projection.qed(by=projection.step(_angle <= 0, by=_each(s=Max(_angle, 0) / (Abs(_angle) + Norm(u - p) ** 2 + 1))))

_slope, _step = Gradient(f(t, x[t])), D / (G * sqrt(T))
online_gradient_descent = Lemma(
    "online-gradient-descent",
    title="The regret of projected online gradient descent",
    given=[
        *(T >= 1, D > 0, G > 0, ConvexSet(K(v)), K(u), Norm(x[1] - u) <= D),
        ForAll(rounds, Convex(f(t, v)) & (Norm(_slope) <= G)),
        ForAll(rounds, Projection(x[t + 1], x[t] - _step * _slope, K(v))),
    ],
    shows=Sum(f(t, x[t]) - f(t, u), rounds) <= D * G * sqrt(T),
)
_nearer = online_gradient_descent.use(projection(p=x[t + 1], y=x[t] - _step * _slope), given=a_round)
_progress = (Norm(x[t] - u) ** 2 - Norm(x[t + 1] - u) ** 2) / (2 * _step)
_regret = (
    online_gradient_descent.chain(f(t, x[t]) - f(t, u), given=a_round)
    .le(Inner(_slope, x[t] - u))
    .le(_progress + _step * G**2 / 2, by=_nearer)
)
(
    online_gradient_descent.chain(Sum(f(t, x[t]) - f(t, u), rounds))
    .le(Sum(_progress + _step * G**2 / 2, rounds), by=_regret)
    .eq((Norm(x[1] - u) ** 2 - Norm(x[T + 1] - u) ** 2) / (2 * _step) + _step * G**2 * T / 2)
    .le(D * G * sqrt(T))
)

harmonic_decay = Lemma(
    "harmonic-decay",
    title="The recursion of stochastic approximation with steps 1/t",
    given=[T >= 1, ForAll(rounds, (a[t] >= 0) & (a[t + 1] <= (1 - 2 / t) * a[t] + C / t**2)), C >= 0],
    shows=a[T + 1] <= C / T,
    by=induct(T),
)

w, g = Vectors("w", d, random=True), Vectors("g", d, random=True)
_error = E(Norm(w[t] - u) ** 2)
stochastic_gradient_descent = Lemma(
    "stochastic-gradient-descent",
    title="Stochastic gradient descent on a strongly convex function",
    given=[
        *(mu > 0, T >= 1, StronglyConvex(f(v), mu), Eq(Norm(Gradient(f(u))), 0), Eq(w[1], y)),
        ForAll(rounds, Known(w[t], t) & Eq(E(g[t], given=t), Gradient(f(w[t]))) & (E(Norm(g[t]) ** 2) <= G**2)),
        ForAll(rounds, Eq(w[t + 1], w[t] - g[t] / (mu * t))),
    ],
    shows=E(Norm(w[T + 1] - u) ** 2) <= G**2 / (mu**2 * T),
)
_sgd, _pull = stochastic_gradient_descent, Inner(g[t], w[t] - u)
_stays = _sgd.step(_error.subs(t, t + 1) < oo, given=[*a_round, _error < oo])
_finite = _sgd.step(_error.subs(t, k) < oo, given=[k >= 1, k <= T + 1], by=[_stays, induct(k)])
_now, _monotone = _finite(k=t), _sgd.step(Inner(Gradient(f(p)), p - u) >= mu * Norm(p - u) ** 2)
_surely = (
    _sgd.chain(E(_pull, given=t), given=a_round)
    .eq(Inner(Gradient(f(w[t])), w[t] - u), by=_now)
    .ge(mu * Norm(w[t] - u) ** 2, by=[_now, _monotone(p=w[t])])
)
_averaged = [rule("tower", _pull, t), rule("mean_monotone", mu * Norm(w[t] - u) ** 2, E(_pull, given=t))]
_inwards = _sgd.step(E(_pull) >= mu * _error, given=a_round, by=[_now, _surely, *_averaged])
_recursion = (
    _sgd.chain(_error.subs(t, t + 1), given=a_round)
    .eq(_error - 2 * E(_pull) / (mu * t) + E(Norm(g[t]) ** 2) / (mu * t) ** 2, by=[_now, _finite(k=t + 1)])
    .le((1 - 2 / t) * _error + G**2 / (mu * t) ** 2, by=[_now, _inwards])
)
_sgd.qed(by=[_recursion, _finite, harmonic_decay({a[t]: _error}, C=G**2 / mu**2)])
