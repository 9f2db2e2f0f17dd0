"""Linearity, read from right to left: each side of a comparison is the mean of one quantity.

So only the means in sight need exist, and what is left is a comparison at each outcome. A probability is the mean of
an indicator, which gives the inequalities of Markov, Chebyshev and Chernoff. A function of means is the mean of its
tangent at them, which gives Jensen's. All this holds for conditional means too, where what is known is a constant.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from derivations.kernel.calculus import derivative
from derivations.kernel.claims import RejectedError
from derivations.kernel.facts.renaming import nameless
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
    variables,
)
from derivations.rewriting import replaced
from derivations.search.probability import conditioning, independence, means
from derivations.search.probability.means import MEANS, Mean
from derivations.search.probability.quantities import (
    AVERAGES,
    exists,
    is_reciprocal_chance,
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
    w = outcome_for(script.goal.shows, *script.goal.given)
    conditionals = [t for t in subterms(sides.formula) if t.op == "conditional"]
    in_sight = [t for t in conditionals if all(variables(a) <= sides.formula.free for a in t.args[2:])]
    in_sight = [t for t in in_sight if t.args[3] in sides.formula.free]
    kinds = {(nameless(t.level), t.args[3]): Mean(w, t.args[2:3], t.args[3:]) for t in reversed(in_sight)}
    for mean in (*kinds.values(), Mean(w)):
        yield from _ways(mean, script, sides) if sides.op != "<" else ()


def _ways(mean: Mean, script: Script, sides: Sides) -> Iterator[Moves]:
    small, large, w, goal = total(sides.small), total(sides.large), mean.w, script.goal
    cores = [core for _, core in _pieces(mean, small) + _pieces(mean, large) if mentions(_inner(mean, core), w)]
    varying = {v for core in cores for t in subterms(core) if t.op in AVERAGES for v in t.free & core.free}
    # At one outcome, the means that do not depend on it are mere numbers.
    if not cores or not {v for v in sides.formula.free if v.sort == OUTCOME} <= varying:
        return
    gap = _quantity(mean, large - small)
    known = conditioning.known_in(script, mean, gap)
    parts = random_parts(script.context, w, conditioning.frozen(mean, gap, known))
    expanded = make(sides.op, ZERO, add(weight * Mean(w)(part) for part, weight in parts.items()))
    is_random, may_expand = set(parts) - {ONE}, not any(part.op == "if" for part in subterms(*parts))
    is_plain = not mean.level and (not is_random or (may_expand and script.context.formula(expanded) is TRUE))
    is_independent = may_expand and independence.is_said_of(goal, gap)
    expand = partial(_expand, mean, large - small, parts, known)
    if is_plain or (is_independent and sides.op == "==" and is_random):
        yield expand
    if is_random or mean.level:
        compare = partial(_compare, mean, small, large)
        levels = conditioning.levels_for(goal, mean, gap)
        yield from (partial(compare, partial(conditioning.by_tower, mean, sides.op, level)) for level in levels)
        yield partial(compare, partial(conditioning.at_each_outcome, mean, sides.op, known))
        if not mean.level and (events := conditioning.almost_sure(goal, w, gap)):
            yield partial(compare, partial(conditioning.almost_everywhere, w, sides.op, events))
    if may_expand and not is_plain and (is_spoken_of(goal) or is_independent):
        yield expand


def _compare(
    mean: Mean, small: Term, large: Term, by: Callable[[Term, Term, Moves, Script], None], script: Script
) -> None:
    def both(trial: Script) -> None:
        _gather(mean, small, trial)
        _gather(mean, large, trial)

    by(_quantity(mean, small), _quantity(mean, large), both, script)


def _expand(mean: Mean, gap: Term, parts: dict[Term, Term], known: list[Term], script: Script) -> None:
    """What does not cancel at each outcome is a combination of quantities, whose means may."""
    random = {part: weight for part, weight in parts.items() if part is not ONE}
    combination = mean.linear(script, random, parts.get(ONE, ZERO))
    _gather(mean, gap, script)
    if mean.level:
        conditioning.at_each_outcome(mean, "==", known, _quantity(mean, gap), combination, lambda _: None, script)
    for part in random:
        independence.simplify(script, mean, part)
    if independence.is_said_of(script.goal, gap):
        for inner in means_in(*parts.values()):
            script.attempt(partial(means.expand, inner))


def _pieces(mean: Mean, term: Term) -> list[Piece]:
    pieces: list[Piece] = []
    for sign, summand in summands(term):
        averaged = [factor for factor in summand if factor.has_binder and any(map(mean.takes, subterms(factor)))]
        averaged = [f for f in averaged if not is_reciprocal_chance(f)] or averaged
        if len(averaged) == 1 and _is_linear(mean, averaged[0]):
            weight = without(summand, averaged[0])
            pieces.append((mul(weight if sign > 0 else (-ONE, *weight)), averaged[0]))
        else:
            pieces += _tangent(mean, mul(summand if sign > 0 else (-ONE, *summand)))
    return pieces or [(ZERO, ONE)]


def _is_linear(mean: Mean, core: Term) -> bool:
    return mean.takes(core) or core.op == "if" or (core.op == "sum" and core.high is not INFINITY)


def _tangent(mean: Mean, term: Term) -> list[Piece]:
    slopes: list[Piece] = []
    x, inside = fresh(var("x"), term), filter(mean.takes, outer_subterms(term))
    with suppress(RejectedError):  # it has no derivative
        slopes = [(substitute(derivative(replaced(term, m, x), x), {x: m}), m) for m in inside]
    return [(add([term, *(-slope * m for slope, m in slopes)]), ONE), *slopes]


def tangents(formula: Term) -> Iterator[Use]:
    """The facts that put an exponential, a logarithm or a power of means on one side of its tangent."""
    for w in ordered(v for v in formula.free if v.sort == OUTCOME):
        for f in outer_subterms(formula):
            if f.op in ("exp", "log", "pow") and not mentions(f, w):
                value = centre = f.args[0]
                for m in (t for t in outer_subterms(centre) if t.op in AVERAGES):
                    value = replaced(value, m, Mean(w).body(m))
                if value is centre:
                    continue
                if f.op == "exp":
                    yield "exp_taylor", (value - centre, ONE)
                elif f.op == "log":
                    yield from (("log_tangent", (ratio,)) for ratio in (value / centre, centre / value))
                elif f.exponent.op != "num":
                    yield "bernoulli", (value / centre, f.exponent)


def _quantity(mean: Mean, term: Term) -> Term:
    """That of which the term is the mean."""
    return _combination([(weight, _inner(mean, core)) for weight, core in _pieces(mean, term)])


def _combination(pieces: list[Piece]) -> Term:
    (weight, x), *others = pieces
    result = x if weight is ONE else weight * x
    for weight, x in others:
        result = ONE * result + weight * x
    return result


def _inner(mean: Mean, core: Term) -> Term:
    if core.op == "sum":
        return make("sum", core.variable, _quantity(mean, core.body), core.low, core.high)
    if core.op == "if":
        return make("if", core.condition, _quantity(mean, core.then), _quantity(mean, core.otherwise))
    return ONE if core is ONE else mean.body(core)


def _gather(mean: Mean, term: Term, script: Script) -> None:
    """Adds that the term's quantity has a mean, and equations by which, linearly, that is the term."""
    done: list[Piece] = []
    for weight, core in _pieces(mean, term):
        x = _inner(mean, core)
        _gather_core(mean, core, x, script)
        if core.op not in MEANS and core is not ONE and weight.op != "num":
            script.have(eq(core, mean(x)), linearly)
            script.have(eq(weight * core, weight * mean(x)), partial(_rewrite, core, mean(x)))
        if done:
            mean.fact(script, "mean_linear", ONE, _combination(done), weight, x)
        elif weight is not ONE:
            mean.fact(script, "mean_linear", weight, x, ZERO, x)
            script.have(exists(mean.w, weight * x))
        done.append((weight, x))


def _rewrite(old: Term, new: Term, script: Script) -> None:
    script.apply("rewrite", old, new)


def _gather_core(mean: Mean, core: Term, x: Term, script: Script) -> None:
    def each_term(side: Script) -> None:
        _gather(mean, body_at(core, side.introduce()[0]), side)

    def branch(side: Script) -> None:
        _gather(mean, core.then, side)

    def each_branch(side: Script) -> None:
        side.apply("cases", core.condition, by=branch)
        _gather(mean, core.otherwise, side)

    if core is ONE:
        mean.constant(script, ONE)
    elif core.op == "probability":
        script.fact("probability_as_mean", mean.w, body_at(core, mean.w))
    elif core.op == "sum":
        mean.fact(script, "mean_of_sum", x, by=each_term)
        means = make("sum", x.variable, mean(x.body), x.low, x.high)
        if script.context.poly(core - means):
            script.fact("fold_congruent", core, means, by=each_term)
    elif core.op == "if":
        script.have(exists(mean.w, x), each_branch)
        script.have(eq(core, mean(x)), each_branch)
    else:
        script.have(exists(mean.w, x))
