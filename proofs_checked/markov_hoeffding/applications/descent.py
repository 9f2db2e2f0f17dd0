"""Section 5.2, Lemmas 44 and 45: projected gradient steps contract.

The states are the points of Θ, and f_i is the i-th of their d coordinates. The loss of the sample j is l(j, ·).
"""

from typing import Any

from sympy import Abs, Eq, Function, IndexedBase, Max, Min, Sum, exp, log, sqrt, symbols

from derivations.lemmas import Citation, Definition, ForAll, Indicator, Lemma, Let, Random, at, induct, markov, rule
from derivations.lemmas import words as w
from derivations.models import Model
from proofs_checked.markov_hoeffding.applications import models
from proofs_checked.markov_hoeffding.identities import termwise
from proofs_checked.markov_hoeffding.notation import (
    A,
    B,
    Pr,
    a,
    b,
    beta,
    c,
    eps,
    f_,
    i,
    j,
    k,
    m,
    metric,
    n,
    x,
    y,
    z,
)

d, N = symbols("d N", integer=True)
L, eta, sigma = symbols("L eta sigma")
axes, data = (i, 1, d), (j, 1, N)
_p, _q = w.State.elements("p q")
loss, gradient = Function("l"), Function("grad")  # grad(j, x, i) is the i-th partial derivative of l(j, ·) at x
rate = Max(Abs(1 - beta * eta), Abs(1 - beta * L))


def dot(first: Any, second: Any) -> Any:
    return Sum(first * second, axes)


def square(vector: Any) -> Any:
    return Sum(vector**2, axes)


def between(first: Any, second: Any) -> Any:
    """The i-th coordinate of the difference of two points."""
    return f_(i)(first) - f_(i)(second)


def distance(first: Any, second: Any) -> Any:
    return w.distance(metric, first, second)


euclidean = [d >= 1, ForAll([x, y], Eq(distance(x, y), sqrt(square(between(x, y)))))]
solid = Eq(w.affine_dimension(metric), d)  # Θ has an interior
_moved, _turned = between(x, y), gradient(j, x, i) - gradient(j, y, i)


def _tangent(value: Any, slope: Any, modulus: Any) -> Any:
    """`slope` is the gradient of a function that is strongly convex with this modulus."""
    return value(y) >= value(x) + dot(slope(x), between(y, x)) + modulus / 2 * square(between(y, x))


_own = (lambda point: loss(j, point)), (lambda point: gradient(j, point, i))
_constants = [eta > 0, eta < L]
_smooth = ForAll([data, x, y], square(_turned) <= L**2 * square(_moved))
_convex = ForAll([data, x, y], _tangent(*_own, eta))
assumption_5 = Definition(
    "assumption-5",
    title="The loss is smooth and strongly convex, with bounded gradients, on a compact convex set",
    note="Strong convexity is written with tangents, which also says that grad is the gradient. B bounds its norm.",
    states=[
        euclidean,
        w.compact_convex(metric),
        N >= 1,
        _constants,
        _smooth,
        _convex,
        B > 0,
        ForAll([data, x], square(gradient(j, x, i)) <= B**2),
    ],
    eq=51,
)

# Textbook facts of convex analysis.
_h, _slope, v, u = Function("h"), Function("slope"), IndexedBase("v"), IndexedBase("u")
_change = _slope(x, i) - _slope(y, i)
cocoercive = Citation(
    "co-coercivity",
    title="The gradient of a smooth convex function on a convex set with an interior is co-coercive",
    source="Baillon and Haddad 1977; on a convex set, Pérez-Aros and Vilches 2021, An enhanced Baillon–Haddad theorem",
    given=[
        euclidean,
        w.compact_convex(metric),
        solid,
        c > 0,
        ForAll([x, y], _h(y) >= _h(x) + dot(_slope(x, i), between(y, x))),
        ForAll([x, y], dot(_change, _moved) <= c * square(_moved)),
    ],
    shows=square(_change) <= c * dot(_change, _moved),
)


_other = w.State.element("other")


def projects(point: Any, vector: Any) -> Any:
    """This point of Θ is the nearest to the vector."""
    return ForAll(_other, square(f_(i)(point) - vector) <= square(f_(i)(_other) - vector))


projection = Citation(
    "projection-is-nonexpansive",
    source="Bertsekas, Nonlinear Programming, Section 2.1: the projection theorem",
    given=[euclidean, w.compact_convex(metric), projects(x, u[i]), projects(y, v[i])],
    shows=square(_moved) <= square(u[i] - v[i]),
)


def _stepped(point: Any, samples: Any, size: Any) -> Any:
    """The point after a gradient step on these samples, before the projection."""
    return f_(i)(point) - beta * Sum(gradient(samples, point, i), (m, 1, size)) / size


_next = w.State.element("x_next")
_minimises = ForAll(y, Sum(loss(j, x), data) <= Sum(loss(j, y), data))
optimality = Citation(
    "minimiser-is-a-fixed-point",
    title="A minimiser of smooth convex functions' mean is the projection of a gradient step from itself",
    source="Bertsekas, Nonlinear Programming, Sections 2.1 and 2.3: the optimality condition, and gradient projection",
    given=[
        euclidean,
        w.compact_convex(metric),
        N >= 1,
        _constants,
        _smooth,
        _convex,
        _minimises,
        beta > 0,
        projects(_next, _stepped(x, m, N)),
    ],
    shows=Eq(_next, x),
)

# Three numbers say all: ‖θ − θ′‖², the square of the gradients' difference, and the inner product of the two.
_xx, _gg, _xg = symbols("xx gg xg")
_after = _xx + beta**2 * _gg - 2 * beta * _xg


def _inequality_54(xx: Any, gg: Any, xg: Any) -> Any:
    return xg >= L * eta / (L + eta) * xx + gg / (eta + L)


_step_size = [beta > 0, beta < 2 / L]
two_cases = Lemma(
    "lemma-44-two-cases",
    title="The rate of one gradient step",
    given=[_constants, _step_size, _xx >= 0, _inequality_54(_xx, _gg, _xg), _gg <= L**2 * _xx, _gg >= eta**2 * _xx],
    shows=_after <= rate**2 * _xx,
)
_turn = 2 / (L + eta)
_bound = (1 - 2 * beta * L * eta / (L + eta)) * _xx + (beta**2 - beta * _turn) * _gg
_first = two_cases.step(_after <= _bound)
_short = two_cases.step(_bound <= (1 - beta * eta) ** 2 * _xx, given=beta <= _turn)
_long = two_cases.step(_bound <= (beta * L - 1) ** 2 * _xx, given=beta >= _turn)
_either = two_cases.step(
    (_bound <= (1 - beta * eta) ** 2 * _xx) | (_bound <= (beta * L - 1) ** 2 * _xx), by=[_short, _long]
)
_larger = two_cases.step(
    a <= Max(Abs(b), Abs(c)) ** 2 * _xx, given=[_xx >= 0, (a <= b**2 * _xx) | (a <= c**2 * _xx)], alone=True
)
two_cases.step(_after <= rate**2 * _xx, by=[_first, _either, _larger(a=_bound, b=1 - beta * eta, c=1 - beta * L)])

_sample = [j >= 1, j <= N]
_numbers = square(_moved), square(_turned), dot(_turned, _moved)
both_sides = Lemma(
    "lemma-44-curvature",
    title="What smoothness and strong convexity say of the three numbers",
    given=[_constants, _smooth, _convex, _sample],
    shows=[_numbers[1] <= L**2 * _numbers[0], _numbers[2] <= L * _numbers[0], _numbers[1] >= eta**2 * _numbers[0]],
)
_upper = both_sides.step(both_sides.shows[0])
_forth = both_sides.step(_tangent(*_own, eta))
_back = both_sides.step(_tangent(*_own, eta).subs({x: y, y: x}, simultaneous=True), by=at(y, x))
_monotone = both_sides.step(_numbers[2] >= eta * _numbers[0], by=[_forth, _back])
_schwarz = Lemma("cauchy-schwarz-squared", shows=dot(u[i], v[i]) ** 2 <= square(u[i]) * square(v[i]))
_pinched = Lemma(
    "curvature-from-three-numbers",
    given=[_constants, _xx >= 0, _gg >= 0, _gg <= L**2 * _xx, _xg >= eta * _xx, _xg**2 <= _gg * _xx],
    shows=[_xg <= L * _xx, _gg >= eta**2 * _xx],
)
_named = dict(zip((_xx, _gg, _xg), _numbers, strict=True))
both_sides.qed(by=[_upper, _monotone, _schwarz({u[i]: _turned, v[i]: _moved}), _pinched(_named)])

_flat = Let("h", loss(j, x) - eta / 2 * square(f_(i)(x)), of=x)
_flat_slope = Let("slope", gradient(j, x, i) - eta * f_(i)(x), of=[x, i])
still_convex = Lemma(
    "lemma-44-h-is-convex",
    title="The loss less η‖θ‖²/2 is convex, with the smoothness L − η",
    given=[_constants, _smooth, _convex, _sample],
    shows=[
        _flat(y) >= _flat(x) + dot(_flat_slope(x, i), between(y, x)),
        dot(_flat_slope(x, i) - _flat_slope(y, i), _moved) <= (L - eta) * square(_moved),
    ],
)
still_convex.step(still_convex.shows[0], by=still_convex.step(_tangent(*_own, eta)))
still_convex.step(still_convex.shows[1], by=both_sides)

coercive = ForAll([data, x, y], _inequality_54(*_numbers))
with_interior = Lemma(
    "lemma-44-inequality-54", title="(54) holds if Θ has an interior", given=[assumption_5, solid], shows=coercive
)
_needs = [with_interior.step(ForAll([x, y], part), given=_sample, by=still_convex) for part in still_convex.shows]
_cited = cocoercive({_h(x): _flat(x), _slope(x, i): _flat_slope(x, i)}, c=L - eta)
with_interior.step(_inequality_54(*_numbers), given=_sample, by=with_interior.use(_cited, given=_sample, by=_needs))


def printed_54(lemma: Any) -> Any:
    """(54), on which both lemmas rest. The model is the two ends of a segment, along which the hypotheses also hold."""
    anywhere = _inequality_54(*_numbers).subs({x: _p, y: _q})
    step = lemma.step(
        anywhere,
        given=[_constants, _smooth, _convex, _sample],
        alone=True,
        eq=54,
        erratum="Co-coercivity needs Θ to have an interior. On a segment, the gradient may turn away from it.",
        severity="edge-case",
        model=models.segment,
    )
    return lemma.step(coercive, by=lemma.step(anywhere, given=_sample, by=step))


one_sample = Lemma(
    "lemma-44-one-sample",
    title="A gradient step on one sample contracts",
    given=[_constants, _smooth, _convex, coercive, _step_size, _sample],
    shows=square(_moved - beta * _turned) <= rate**2 * square(_moved),
)
one_sample.qed(by=[one_sample.step(_inequality_54(*_numbers)), both_sides, two_cases(_named)])

_batch, V = (m, 1, n), IndexedBase("V")
_mean = Sum(V[m, i], _batch) / n
averaging = Lemma(
    "mean-of-short-vectors",
    given=[n >= 1, ForAll(_batch, square(V[m, i]) <= c)],
    shows=square(_mean) <= c,
)
_jensen = averaging.step(_mean**2 <= Sum(V[m, i] ** 2, _batch) / n, given=n >= 1, alone=True)
_double = Sum(V[m, i] ** 2, _batch, axes)
(
    averaging.chain(square(_mean))
    .le(_double / n, by=termwise(_mean**2, Sum(V[m, i] ** 2, _batch) / n, axes, _jensen))
    .eq(Sum(V[m, i] ** 2, axes, _batch) / n, by=rule("sum_swap", _double, 1, n, 1, d, m))
    .le(c, by=termwise(square(V[m, i]), c, _batch))
)

pick = IndexedBase("pick", integer=True)
_picked = [n >= 1, ForAll(_batch, (pick[m] >= 1) & (pick[m] <= N))]
_apart = _stepped(x, pick[m], n) - _stepped(y, pick[m], n)
unprojected = Lemma(
    "lemma-44-any-batch",
    title="A gradient step on any batch contracts",
    given=[_constants, _smooth, _convex, coercive, _step_size, _picked],
    shows=square(_apart) <= rate**2 * square(_moved),
)
_one = (_moved - beta * _turned).subs(j, pick[m])
_each = unprojected.use(one_sample(j=pick[m]), given=[m >= 1, m <= n])
_linear = unprojected.step(Eq(_apart, Sum(_one, _batch) / n), given=n >= 1, alone=True)
_equal = Lemma("equal-vectors", given=ForAll(i, Eq(u[i], v[i])), shows=Eq(square(u[i]), square(v[i])))
(
    unprojected.chain(square(_apart))
    .eq(square(Sum(_one, _batch) / n), by=[_linear, _equal({u[i]: _apart, v[i]: Sum(_one, _batch) / n})])
    .le(rate**2 * square(_moved), by=[_each, averaging({V[m, i]: _one}, c=rate**2 * square(_moved))])
)

nearer = Lemma(
    "projections-are-no-further",
    given=[
        euclidean,
        w.compact_convex(metric),
        projects(_p, u[i]),
        projects(_q, v[i]),
        square(u[i] - v[i]) <= c**2,
        c >= 0,
    ],
    shows=distance(_p, _q) <= c,
)
_length = nearer.step(Eq(distance(_p, _q), sqrt(square(between(_p, _q)))), by=at(_p, _q))
nearer.qed(by=[_length, projection(x=_p, y=_q)])

contraction = Lemma(
    "lemma-44-contraction",
    title="So does a projected step",
    given=[
        assumption_5,
        coercive,
        _step_size,
        _picked,
        projects(_p, _stepped(x, pick[m], n)),
        projects(_q, _stepped(y, pick[m], n)),
    ],
    shows=distance(_p, _q) <= rate * distance(x, y),
)
_length = contraction.step([distance(x, y) >= 0, Eq(distance(x, y) ** 2, square(_moved))], given=euclidean, alone=True)
_scaled = Lemma(
    "scaled-length", given=[a >= 0, b >= 0, Eq(b**2, B), A <= a**2 * B], shows=[a * b >= 0, A <= (a * b) ** 2]
)
_ends = {u[i]: _stepped(x, pick[m], n), v[i]: _stepped(y, pick[m], n)}
_shrunk = _scaled(a=rate, b=distance(x, y), A=square(_apart), B=square(_moved))
contraction.qed(by=[_length, unprojected, _shrunk, nearer(_ends, c=rate * distance(x, y))])

contracting = Lemma("rate-is-below-one", given=[_constants, _step_size], shows=[rate > 0, rate < 1, log(rate) < 0])
_e = IndexedBase("e")
geometric = Lemma(
    "geometric-decay",
    given=[c >= 0, ForAll(n, _e[n + 1] <= c * _e[n], where=n >= 0), k >= 0],
    shows=_e[k] <= c**k * _e[0],
    by=induct(k),
)

T, theta, best = w.State.function("T"), w.State.function("theta"), w.State.element("theta_star")
_descent = [
    ForAll(x, projects(T(x), _stepped(x, m, N))),
    ForAll(n, Eq(T(theta(n)), theta(n + 1)), where=n >= 0),
    ForAll(y, Sum(loss(j, best), data) <= Sum(loss(j, y), data)),
]
_shrinks = distance(T(x), T(y)) <= rate * distance(x, y)
_converges = [_shrinks, rate < 1, Eq(T(best), best), distance(theta(k), best) <= rate**k * distance(theta(0), best)]
descends = Lemma(
    "lemma-44-from-54", given=[assumption_5, coercive, _step_size, _descent, k >= 0], shows=_converges, eq=[52, 53]
)
_nearest = descends.step(projects(T(_p), _stepped(_p, m, N)), by=at(_p))
_any = descends.use(contraction({pick[m]: m}, n=N, x=_p, y=_q, p=T(_p), q=T(_q)), by=[_nearest, _nearest(p=_q)])
_fixed = descends.use(optimality(x=best, x_next=T(best)), by=_nearest(p=best))
_follows = descends.step(Eq(T(theta(n)), theta(n + 1)), given=n >= 0)
_closer = descends.step(
    distance(theta(n + 1), best) <= rate * distance(theta(n), best),
    given=n >= 0,
    by=[
        _follows,
        _fixed,
        _any(p=theta(n), q=best),
        rule("congruence", distance(T(theta(n)), T(best)), distance(theta(n + 1), best)),
    ],
)
descends.qed(by=[_any(p=x, q=y), _fixed, _closer, contracting, geometric({_e[n]: distance(theta(n), best)}, c=rate)])

lemma_44 = Lemma(
    "lemma-44",
    title="Projected gradient descent converges geometrically",
    note="θ* is any minimiser. Since T contracts, there is no other, and no other fixed point.",
    given=[assumption_5, _step_size, _descent, k >= 0],
    shows=_converges,
)
lemma_44.step(1 - beta * eta >= Abs(1 - beta * L), given=[_constants, beta > 0, beta < _turn], alone=True)
lemma_44.step(
    1 - beta * eta >= Abs(1 - beta * L),
    given=[_constants, beta > _turn, beta < 2 / L],
    alone=True,
    erratum="In the second case the larger is βL − 1. The rate that is drawn from it is right.",
    severity="misprint",
)
lemma_44.qed(by=[printed_54(lemma_44), descends])
lemma_44_corrected = lemma_44.corrected(
    note="Θ has an interior.", given=[lemma_44.given, solid], by=[with_interior, descends], bound=(rate, _constants)
)

# A batch is random now, and may be drawn in any way.
_drawn, update = Random("drawn", integer=True), w.State.random("T_hat")
_batches = [n >= 1, ForAll(_batch, (_drawn[m] >= 1) & (_drawn[m] <= N))]
_gradient = Sum(gradient(pick[m], x, i), _batch) / n
small_step = Lemma(
    "lemma-45-step-length",
    title="A step is no longer than βB",
    given=[assumption_5, _picked, beta > 0],
    shows=square(_stepped(x, pick[m], n) - f_(i)(x)) <= (beta * B) ** 2,
)
_each = small_step.step(square(gradient(k, x, i)) <= B**2, given=[k >= 1, k <= N], by=at(k))
_own_batch = small_step.step(square(gradient(pick[m], x, i)) <= B**2, given=[m >= 1, m <= n], by=_each(k=pick[m]))
_short = small_step.use(averaging({V[m, i]: gradient(pick[m], x, i)}, c=B**2), by=_own_batch)
_multiple = Lemma("multiple-of-a-vector", given=square(u[i]) <= B**2, shows=square(c * u[i]) <= (c * B) ** 2)
small_step.qed(by=[_short, _multiple({u[i]: _gradient}, c=beta)])

_size = Random("size")
polynomial_tail = Lemma(
    "bounded-has-a-polynomial-tail",
    given=[_size >= 0, _size <= c, eps > 0],
    shows=Pr(_size > eps) <= c / eps,
    by=markov(_size, eps),
)

_displacement = sqrt(square(_stepped(z, _drawn[m], n) - f_(i)(z)))
lemma_45 = Lemma(
    "lemma-45",
    title="The SGD operators meet Assumption 4",
    note="(49) is shown with a = βB and b = 1, and (50) with a Lipschitz coefficient that is surely below 1.",
    given=[assumption_5, _step_size, _batches, eps > 0],
    shows=[
        square(_stepped(x, _drawn[m], n) - _stepped(y, _drawn[m], n)) <= rate**2 * square(_moved),
        log(rate) < 0,
        Pr(_displacement > eps) <= beta * B / eps,
    ],
)
# Two steps that already fail for l(u, θ) = (θ − u)²/2 on Θ = [a, b], with one sample u.
_point, _u = symbols("theta u")
lemma_45.step(
    (a <= _point - beta * (_point - _u)) & (_point - beta * (_point - _u) <= b),
    given=[a <= _point, _point <= b, beta > 0, beta <= 1],
    alone=True,
    erratum="The update has no projection, so it can leave Θ. Here l(u, θ) = (θ − u)²/2 and Θ = [a, b].",
    severity="false",
)
lemma_45.step(
    Indicator(Abs(_point - _u) > eps) <= 2 * exp(-n * eps**2 / sigma),
    given=[a < b, Eq(_point, Min(Max(_u, a), b)), eps > 0, sigma > 0, n >= 1],
    alone=True,
    by="(a)",
    erratum="Hoeffding's inequality needs the gradient at θ* to have mean 0. Here θ* is an end of Θ = [a, b].",
    severity="edge-case",
    model=Model(a=0, b=1, u=-1, theta=0, epsilon="1/2", sigma=1, n=4),
)
_as_drawn = {pick[m]: _drawn[m]}
_shrink = lemma_45.use(unprojected(_as_drawn), by=printed_54(lemma_45))
_root = Lemma("root-below", given=[A >= 0, A <= c**2, c >= 0], shows=sqrt(A) <= c)
_bounded = lemma_45.step(
    _displacement <= beta * B, by=[small_step(_as_drawn, x=z), _root(A=_displacement**2, c=beta * B)]
)
lemma_45.qed(by=[_shrink, contracting, _bounded, polynomial_tail({_size: _displacement}, c=beta * B)])

lemma_45_corrected = lemma_45.corrected(
    note="The update is projected onto Θ, and Θ has an interior.",
    given=[lemma_45.given, solid, ForAll(x, projects(update(x), _stepped(x, _drawn[m], n)))],
    shows=[
        distance(update(x), update(y)) <= rate * distance(x, y),
        log(rate) < 0,
        Pr(distance(update(z), z) > eps) <= beta * B / eps,
    ],
)
_proof = lemma_45_corrected
_nearest = _proof.step(projects(update(_p), _stepped(_p, _drawn[m], n)), by=at(_p))
_shrink = _proof.use(contraction(_as_drawn, p=update(x), q=update(y)), by=[with_interior, _nearest(p=x), _nearest(p=y)])
_itself = _proof.step(projects(_p, f_(i)(_p)), alone=True)
_ends = {u[i]: _stepped(z, _drawn[m], n), v[i]: f_(i)(z)}
_bounded = _proof.use(
    nearer(_ends, p=update(z), q=z, c=beta * B), by=[_nearest(p=z), _itself(p=z), small_step(_as_drawn, x=z)]
)
_positive = _proof.step(distance(_p, _q) >= 0, given=euclidean, alone=True, by=at(_p, _q))
_signed = _proof.step(distance(update(z), z) >= 0, by=_positive(p=update(z), q=z))
_proof.qed(by=[_shrink, contracting, _bounded, _signed, polynomial_tail({_size: distance(update(z), z)}, c=beta * B)])
