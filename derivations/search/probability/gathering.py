"""Linearity, read from right to left: each side of a comparison is the mean of one quantity.

So only the means in sight need exist, and what is left is a comparison at each outcome. A probability is the mean of
an indicator, which gives the inequalities of Markov, Chebyshev and Chernoff. A function of means is the mean of its
tangent at them, which gives Jensen's.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from derivations.kernel.calculus import derivative
from derivations.kernel.claims import RejectedError
from derivations.kernel.terms import (
    INFINITY,
    ONE,
    OUTCOME,
    TRUE,
    ZERO,
    Term,
    add,
    body_at,
    eq,
    fresh,
    make,
    mentions,
    mul,
    ordered,
    substitute,
    subterms,
    var,
)
from derivations.rewriting import replaced
from derivations.search.probability.means import Mean
from derivations.search.probability.quantities import (
    AVERAGES,
    exists,
    has_mean,
    is_spoken_of,
    means_in,
    outcome_for,
    random_parts,
)
from derivations.search.probability.sides import Sides, summands, total, without
from derivations.search.scripts import Moves, Script, linearly
from derivations.search.tactics.shapes import outer_subterms
from derivations.search.tactics.smt import Use

Piece = tuple[Term, Term]  # a fixed weight, and 1, a mean, or a finite sum or a choice of means


def outcome_by_outcome(script: Script, sides: Sides) -> Iterator[Moves]:
    small, large = total(sides.small), total(sides.large)
    w = outcome_for(script.goal.shows, *script.goal.given)
    cores = [core for _, core in _pieces(small) + _pieces(large) if mentions(_inner(w, core), w)]
    means = [t for t in subterms(*cores) if t.op in AVERAGES]
    # At one outcome, the means that do not depend on it are mere numbers.
    outcomes = [v for v in sides.formula.free if v.sort == OUTCOME]
    if sides.op == "<" or not cores or not all(any(mentions(m, v) for m in means) for v in outcomes):
        return
    parts = random_parts(script.context, w, _quantity(w, large - small))
    expanded = make(sides.op, ZERO, add(weight * Mean(w)(part) for part, weight in parts.items()))
    is_random, may_expand = set(parts) - {ONE}, not any(part.op == "if" for part in subterms(*parts))
    is_plain = not is_random or (may_expand and script.context.formula(expanded) is TRUE)
    if is_plain:
        yield partial(_expand, w, large - small, parts)
    if is_random:
        yield partial(_compare, w, sides.op, small, large)
    if may_expand and not is_plain and is_spoken_of(script.goal):
        yield partial(_expand, w, large - small, parts)


def _compare(w: Term, op: str, small: Term, large: Term, script: Script) -> None:
    x, y = _quantity(w, small), _quantity(w, large)
    script.have(make("forall", w, make(op, x, y)))
    _gather(w, small, script)
    _gather(w, large, script)
    script.fact("same_mean" if op == "==" else "mean_monotone", w, x, y)


def _expand(w: Term, gap: Term, parts: dict[Term, Term], script: Script) -> None:
    """What does not cancel at each outcome is a combination of quantities, whose means may."""
    Mean(w).linear(script, {part: weight for part, weight in parts.items() if part is not ONE}, parts.get(ONE, ZERO))
    _gather(w, gap, script)


def _pieces(term: Term) -> list[Piece]:
    pieces: list[Piece] = []
    for sign, summand in summands(term):
        averaged = [factor for factor in summand if has_mean(factor)]
        if len(averaged) == 1 and _is_linear(averaged[0]):
            weight = without(summand, averaged[0])
            pieces.append((mul(weight if sign > 0 else (-ONE, *weight)), averaged[0]))
        else:
            pieces += _tangent(mul(summand if sign > 0 else (-ONE, *summand)))
    return pieces or [(ZERO, ONE)]


def _is_linear(core: Term) -> bool:
    return core.op in ("expect", "probability", "if") or (core.op == "sum" and core.high is not INFINITY)


def _tangent(term: Term) -> list[Piece]:
    slopes: list[Piece] = []
    x = fresh(var("x"), term)
    with suppress(RejectedError):  # it has no derivative
        slopes = [(substitute(derivative(replaced(term, m, x), x), {x: m}), m) for m in means_in(term)]
    return [(add([term, *(-slope * m for slope, m in slopes)]), ONE), *slopes]


def tangents(formula: Term) -> Iterator[Use]:
    """The facts that put an exponential, a logarithm or a power of means on one side of its tangent."""
    for w in ordered(v for v in formula.free if v.sort == OUTCOME):
        for f in outer_subterms(formula):
            if f.op in ("exp", "log", "pow") and not mentions(f, w) and means_in(centre := f.args[0]):
                value = centre
                for m in means_in(centre):
                    value = replaced(value, m, Mean(w).body(m))
                if f.op == "exp":
                    yield "exp_taylor", (value - centre, ONE)
                elif f.op == "log":
                    yield from (("log_tangent", (ratio,)) for ratio in (value / centre, centre / value))
                elif f.exponent.op != "num":
                    yield "bernoulli", (value / centre, f.exponent)


def _quantity(w: Term, term: Term) -> Term:
    """That of which the term is the mean."""
    return _combination([(weight, _inner(w, core)) for weight, core in _pieces(term)])


def _combination(pieces: list[Piece]) -> Term:
    (weight, x), *others = pieces
    result = x if weight is ONE else weight * x
    for weight, x in others:
        result = ONE * result + weight * x
    return result


def _inner(w: Term, core: Term) -> Term:
    if core.op == "sum":
        return make("sum", core.variable, _quantity(w, core.body), core.low, core.high)
    if core.op == "if":
        return make("if", core.condition, _quantity(w, core.then), _quantity(w, core.otherwise))
    return ONE if core is ONE else Mean(w).body(core)


def _gather(w: Term, term: Term, script: Script) -> None:
    """Adds that the term's quantity has a mean, and equations by which, linearly, that is the term."""
    done: list[Piece] = []
    for weight, core in _pieces(term):
        x = _inner(w, core)
        _gather_core(w, core, x, script)
        if core.op != "expect" and core is not ONE and weight.op != "num":
            mean = Mean(w)(x)
            script.have(eq(core, mean), linearly)
            script.have(eq(weight * core, weight * mean), partial(_rewrite, core, mean))
        if done:
            script.fact("mean_linear", w, ONE, _combination(done), weight, x)
        elif weight is not ONE:
            script.fact("mean_linear", w, weight, x, ZERO, x)
            script.have(exists(w, weight * x))
        done.append((weight, x))


def _rewrite(old: Term, new: Term, script: Script) -> None:
    script.apply("rewrite", old, new)


def _gather_core(w: Term, core: Term, x: Term, script: Script) -> None:
    def each_term(side: Script) -> None:
        _gather(w, body_at(core, side.introduce()[0]), side)

    def branch(side: Script) -> None:
        _gather(w, core.then, side)

    def each_branch(side: Script) -> None:
        side.apply("cases", core.condition, by=branch)
        _gather(w, core.otherwise, side)

    if core is ONE:
        script.fact("mean_of_constant", w, ONE)
    elif core.op == "probability":
        script.fact("probability_as_mean", w, body_at(core, w))
    elif core.op == "sum":
        script.fact("mean_of_sum", w, x, by=each_term)
        means = make("sum", x.variable, Mean(w)(x.body), x.low, x.high)
        if script.context.poly(core - means):
            script.fact("fold_congruent", core, means, by=each_term)
    elif core.op == "if":
        script.have(exists(w, x), each_branch)
        script.have(eq(core, Mean(w)(x)), each_branch)
    else:
        script.have(exists(w, x))
