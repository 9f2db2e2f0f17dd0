"""Appendix D.2: the aggregated gap and the aggregated mixing time (Definition 22, Theorem 23)."""

from typing import Any

from sympy import Abs, Eq, Function, IndexedBase, Rational, Sum

from derivations.lemmas import *
from derivations.lemmas import words as w
from derivations.models import Model, Pool
from proofs_checked.mixed_mkl import meanings
from proofs_checked.mixed_mkl.bernstein import definition_20
from proofs_checked.mixed_mkl.elementary import termwise_abs
from proofs_checked.mixed_mkl.instances import flip
from proofs_checked.mixed_mkl.notation import *

definition_22 = Definition("definition-22", title="The aggregated mixing time", eq=[158, 159, 160])

Q2, pi_Q = w.Kernel.element("Q'"), w.stationary(Q)
UNIT = ForAll(x, Abs(f(x)) <= 1)


def there_and_back(chain: Any, steps: Any) -> Any:
    return w.kernel_product(w.kernel_power(w.reversal(chain), steps), w.kernel_power(chain, steps))


def row(chain: Any, state: Any = x) -> Any:
    return w.evolve(w.point_mass(state), chain, 1)


gelfand = Citation(
    "gelfand",
    source="Gelfand's formula on L∞, as in Paulin 2015, proof of Proposition 3.4 (the paper's [15])",
    given=[
        w.self_adjoint(Q, law),
        c < 1,
        ForAll(f, ForAll(x, Abs(w.act(Q, 1, f)(x) - w.mean(law, f)) <= c), where=UNIT),
    ],
    shows=w.spectral_gap(Q) >= 1 - c,
    eq=[165, 166, 167, 168, 169],
)
reversiblization = Citation(
    "reversiblization",
    source="Paulin 2015, Section 3.1 (the paper's [15]): P* is the adjoint of P",
    given=[w.ergodic(Q), k >= 1],
    shows=w.self_adjoint(there_and_back(Q, k), pi_Q),
)
duality = Citation(
    "total-variation-duality",
    source="Levin and Peres 2017, Markov Chains and Mixing Times, Proposition 4.5",
    given=UNIT,
    shows=Abs(w.mean(nu, f) - w.mean(law, f)) <= 2 * w.total_variation(nu, law),
)
operator = Citation(
    "meaning-of-operator",
    source=f"{DEFINED}, (170)",
    given=ForAll(x, Abs(f(x)) <= M),
    shows=[
        ForAll(x, Eq(w.act(Q, 1, f)(x), w.mean(row(Q), f))),
        ForAll(x, Eq(w.act(w.kernel_product(Q2, Q), 1, f)(x), w.mean(row(Q2), w.act(Q, 1, f)))),
    ],
    eq=170,
)
mixing_time = Citation(
    "meaning-of-mixing-time",
    source=f"{DEFINED}, (9) and (159)",
    given=[w.ergodic(Q), (eps > 0) | w.mixes_to(Q, eps)],
    shows=[w.mixing_time(Q, eps) >= 1, w.equilibrium_distance(Q, w.mixing_time(Q, eps)) <= eps],
)
pseudo_gap = Citation(
    "meaning-of-pseudo-gap",
    source=f"{DEFINED}, (15)",
    given=[w.ergodic(Q), k >= 1],
    shows=w.pseudo_gap(Q) >= w.spectral_gap(there_and_back(Q, k)) / k,
)

mean_between = proof = Lemma(
    "mean-between",
    title="A mean lies between the bounds of the function",
    given=ForAll(x, Abs(f(x) - c) <= v),
    shows=Abs(w.mean(law, f) - c) <= v,
)
drawn = f(w.draw(law))
mean = proof.use(meanings.mean_value(M=Abs(c) + v))
there = proof.step((c - v <= drawn) & (drawn <= c + v))
proof.chain(w.mean(law, f)).eq(E(drawn), by=mean).le(c + v, by=[mean, there])
proof.chain(w.mean(law, f)).eq(E(drawn), by=mean).ge(c - v, by=[mean, there])

T = w.mixing_time(Q, eps)
one_gap = proof = Lemma(
    "pseudo-gap-by-mixing",
    title="The pseudo spectral gap of one chain, by its mixing time",
    given=[w.ergodic(Q), (eps > 0) | w.mixes_to(Q, eps), eps >= 0, eps < Rational(1, 2)],
    shows=[T >= 1, w.pseudo_gap(Q) >= (1 - 2 * eps) / T],
)
forth, back = w.kernel_power(Q, T), w.kernel_power(w.reversal(Q), T)
mixed = proof.use(mixing_time)
near = proof.step(w.total_variation(row(forth), pi_Q) <= eps, by=[mixed, meanings.distance(b=T)])
acts = proof.use(operator({Q2: back}, Q=forth, M=1), given=UNIT)
once = proof.step(
    Abs(w.act(forth, 1, f)(x) - w.mean(pi_Q, f)) <= 2 * eps,
    given=UNIT,
    by=[acts, near, duality(nu=row(forth), rho=pi_Q)],
)
averaged = proof.use(
    mean_between(f=w.act(forth, 1, f), c=w.mean(pi_Q, f), v=2 * eps, rho=row(back, x2)), given=UNIT, by=once
)
twice = proof.step(
    Abs(w.act(there_and_back(Q, T), 1, f)(x2) - w.mean(pi_Q, f)) <= 2 * eps, given=UNIT, by=[acts, averaged], eq=179
)
gap = proof.step(
    w.spectral_gap(there_and_back(Q, T)) >= 1 - 2 * eps,
    by=[mixed, twice, reversiblization(k=T), gelfand(Q=there_and_back(Q, T), rho=pi_Q, c=2 * eps)],
    eq=180,
)
last = proof.step(one_gap.shows[1], by=[mixed, gap, pseudo_gap(k=T)], eq=181)
proof.qed(by=[mixed, last])

own_gap, own_time = w.pseudo_gap(P_[p]), Let("t_mix", w.mixing_time(P_[p], v), of=[p, v])
gamma_aps, t_amix = Let("gamma_aps", Inf(own_gap, chains)), Let("t_amix", Sup(own_time(p, v), chains), of=v)
QUARTER, ratio = Rational(1, 4), (1 - 2 * v) / own_time(p, v)


def reached(level: Any) -> Any:
    return [level >= 0, level < Rational(1, 2), ForAll(chains, (level > 0) | w.mixes_to(P_[p], level))]


def each_chain(proof: Lemma) -> Any:
    return proof.use(one_gap(Q=P_[p], epsilon=v), given=[*reached(v), *IN_POOL])


def conclude(proof: Lemma, bound: Any) -> None:
    first = proof.step(proof.shows[0], by=bound(v=eps))
    second = proof.step(proof.shows[1], by=bound(v=QUARTER))
    proof.qed(by=[first, second])


theorem_23 = proof = Lemma(
    "theorem-23",
    title="The aggregated gap, by the aggregated mixing time",
    given=[N >= 1, ERGODIC, *reached(eps)],
    shows=[gamma_aps >= (1 - 2 * eps) / t_amix(eps), gamma_aps >= 1 / (2 * t_amix(QUARTER))],
    eq=[161, 162, 163],
    uses=[definition_20, definition_22],
    note="The mixing times are finite, which makes an irreducible chain ergodic.",
    bound=((1 - 2 * eps) / k, [k >= 1]),
)
proof.step(
    w.spectral_gap(there_and_back(Q, T)) >= 1 - eps,
    given=one_gap.given,
    alone=True,
    eq=164,
    erratum="The proof gives 1 − 2ε, which is all that is used.",
    severity="constant",
    model=Model(Q=flip("1/10"), epsilon="2/5"),
)
# (171) to (178) on m states, at one x and one f:
# a[j] is (P*)ᵗ(x, j), moves(j, i) is Pᵗ(j, i), and weight is π.
moves, test = Function("moves"), IndexedBase("f_")
ends, middles = (i, 1, m), (j, 1, m)
both, apart = Sum(a[j] * moves(j, i), middles), Let("apart", Sum(Abs(moves(j, i) - weight[i]), ends), of=j)
ROW = [m >= 1, ForAll(middles, a[j] >= 0), Eq(Sum(a[j], middles), 1), ForAll(ends, Abs(test[i]) <= 1)]
farthest, spread = Sup(apart(j), middles), Sum(a[j] * Abs(moves(j, i) - weight[i]), middles)
centred = (
    proof.chain(Abs(both - Sum(a[j] * weight[i], middles)), given=ROW[1], alone=True)
    .le(Sum(Abs(a[j] * (moves(j, i) - weight[i])), middles), by=termwise_abs(a[j] * (moves(j, i) - weight[i]), middles))
    .eq(spread)
)
product = proof.step(Abs(u * v) <= Abs(u), given=Abs(v) <= 1, alone=True)
shrunk = proof.step(
    Abs((both - weight[i]) * test[i]) <= Abs(both - weight[i]),
    given=Abs(test[i]) <= 1,
    by=product(u=both - weight[i], v=test[i]),
    alone=True,
)
half = Sup(apart(j) / 2, middles)
largest = proof.step([apart(j) <= farthest, apart(j) / 2 <= half], given=[j >= 1, j <= m], alone=True)
halved = proof.step(half <= farthest / 2, given=m >= 1, by=largest, alone=True)
doubled = proof.step(farthest <= 2 * half, given=m >= 1, by=largest, alone=True)
(
    proof.chain(Abs(Sum(both * test[i], ends) - Sum(weight[i] * test[i], ends)), given=ROW, alone=True)
    .eq(Abs(Sum((both - weight[i]) * test[i], ends)), eq=[171, 172])
    .le(Sum(Abs((both - weight[i]) * test[i]), ends), by=termwise_abs((both - weight[i]) * test[i], ends))
    .le(
        Sum(Abs(both - weight[i]), ends),
        by=[
            shrunk,
            termwise(Abs((both - weight[i]) * test[i]), Abs(both - weight[i]), ends),
        ],
        eq=173,
    )
    .eq(Sum(Abs(both - Sum(a[j] * weight[i], middles)), ends), eq=174)
    .le(Sum(spread, ends), by=[centred, termwise(Abs(both - Sum(a[j] * weight[i], middles)), spread, ends)], eq=175)
    .eq(Sum(a[j] * apart(j), middles), by=rule("sum_swap", Sum(spread, ends), 1, m, 1, m, l))
    .le(farthest * Sum(a[j], middles), by=[largest, termwise(a[j] * apart(j), a[j] * farthest, middles)], eq=176)
    .eq(farthest, eq=177)
    .eq(2 * half, by=[halved, doubled], eq=178)
)
SWAPPED: dict[str, Any] = {
    "erratum": "A maximum stands for the minimum of (136).",
    "severity": "misprint",
    "model": Model(pool=Pool([flip("1/2"), flip("1/6")]), epsilon="1/4", v="1/4"),
}
each = each_chain(proof)
conclude(
    proof,
    proof.chain(gamma_aps, given=reached(v))
    .eq(Sup(own_gap, chains), eq=182, **SWAPPED)
    .ge(Sup(ratio, chains), by=each, eq=183)
    .eq((1 - 2 * v) / t_amix(v), eq=184, **SWAPPED),
)

theorem_23_corrected = proof = theorem_23.corrected(
    note="The statement is the same. Its proof has 1 − 2ε in (164), and minima in (182) and (183).",
    bound=theorem_23.bounded,
)
each = each_chain(proof)
longest = proof.step(own_time(p, v) <= t_amix(v), given=IN_POOL)
positive = proof.step(t_amix(v) >= 1, given=reached(v), by=[each(p=1), longest(p=1)])
every = proof.step(own_gap >= (1 - 2 * v) / t_amix(v), given=[*reached(v), *IN_POOL], by=[each, longest])
conclude(proof, proof.step(gamma_aps >= (1 - 2 * v) / t_amix(v), given=reached(v), by=[positive, every]))
