"""Tail bounds: the moves that `markov`, `chernoff`, `confidence`, `tower` and `jensen` make in the proof of a step."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from derivations.kernel.calculus import derivative
from derivations.kernel.context import Context
from derivations.kernel.terms import (
    ONE,
    REAL,
    ZERO,
    Term,
    body_at,
    conjuncts,
    exp,
    forall,
    fresh,
    implies,
    is_comparison,
    make,
    mentions,
    substitute,
    variables,
)
from derivations.search.probability.events import covered
from derivations.search.probability.means import Mean
from derivations.search.probability.quantities import named_in, outcome_for, random_parts
from derivations.search.probability.unions import Bounded, failure, families
from derivations.search.relevance import bearing_on
from derivations.search.scripts import Moves, Script, StuckError, having, linearly, needed_for
from derivations.search.tactics.shapes import outer_subterms, root_of

Exponents = Callable[[Term, Term, Term], list[Term]]
Roots = Callable[[Term, Term], list[Term]]


def markov(script: Script, quantity: Term | None, level: Term | None) -> None:
    w, event = failure(script)
    if quantity is None or level is None:
        if not is_comparison(event) or event.op in ("==", "!="):
            raise StuckError(None, "Markov's inequality, which needs a quantity and a level for this event")
        large, small = event.args if ">" in event.op else event.args[::-1]
        quantity, level = large if quantity is None else quantity, small if level is None else level
    with needed_for("Markov's inequality"):
        script.fact("markov", w, event, _at_outcome(quantity, w), _fixed(level))


def _at_outcome(quantity: Term, w: Term) -> Term:
    return substitute(quantity, {v: w for v in variables(quantity) if v.sort == w.sort})


def _fixed(term: Term) -> Term:
    if any(v.sort == "outcome" for v in variables(term)):
        raise StuckError(None, f"a fixed number, but {term} depends on the data")
    return term


def _first_that_proves(script: Script, ways: list[Moves], about: str) -> None:
    """The first way after which the step follows. If there is none, the first of all says where it sticks."""

    def to_the_end(moves: Moves, trial: Script) -> None:
        moves(trial)
        trial.have(trial.goal.shows)

    if not ways:
        raise StuckError(None, about)
    if len(ways) > 1 and any(script.attempt(partial(to_the_end, moves)) for moves in ways):
        return
    if not any(script.attempt(partial(to_the_end, moves), quickly=False) for moves in ways[1:]):
        ways[0](script)


def chernoff(script: Script, theta: Term | None, exponents: Exponents) -> None:
    w, event = failure(script)
    sides = _one_sided(event)
    choices = [list(_chernoff_ways(script, w, side, theta and _fixed(theta), exponents)) for side in sides]

    def bound(moves: tuple[Moves, ...], trial: Script) -> None:
        for move in moves:
            move(trial)
        if len(sides) > 1:
            covered(trial, w, event, sides)

    ways: list[Moves] = [partial(bound, moves) for moves in zip(*choices, strict=False)]
    _first_that_proves(script, ways, "a bound on the moment generating function of this event's quantity")


def _one_sided(event: Term) -> list[Term]:
    if event.op == "or":
        return [side for part in event.args for side in _one_sided(part)]
    if event.op in ("<=", "<", ">=", ">"):
        large, small = event.args if ">" in event.op else event.args[::-1]
        if large.op == "abs":
            return [make(event.op.replace("<", ">"), side, small) for side in (large.argument, -large.argument)]
    return [event]


def _threshold(context: Context, w: Term, event: Term, z: Term) -> Term | None:
    """The fixed u for which the event compares z with u."""
    if not is_comparison(event):
        return None
    gap, parts = random_parts(context, w, event.left - event.right), random_parts(context, w, z)
    largest = next(iter(parts), ONE)
    if largest is ONE or largest not in gap:
        return None
    rest = random_parts(context, w, z - (event.left - event.right) * parts[largest] / gap[largest])
    return rest.get(ONE, ZERO) if set(rest) <= {ONE} else None


def _chernoff_ways(script: Script, w: Term, event: Term, theta: Term | None, exponents: Exponents) -> Iterator[Moves]:
    for family in families(script, "expect"):
        s, body = family.variable, body_at(family.quantity, w)
        if s.sort != REAL or body.op != "exp":
            continue
        z = substitute(body.argument, {s: ONE})
        if (u := _threshold(script.context, w, event, z)) is not None:
            found = [theta, -theta] if theta else [*exponents(family.bound, s, u), *_ends(family)]
            allowed = [value for value in found if script.could(partial(_allowed, w, event, family, z - u, value))]
            yield from (partial(_chernoff, w, event, family, z, u, value) for value in allowed or found[:1])


def _ends(family: Bounded) -> Iterator[Term]:
    for part in filter(is_comparison, conjuncts(family.guard)):
        for inner, end in (part.args, part.args[::-1]):
            if "=" in part.op and not mentions(end, family.variable) and end is not ZERO:
                yield from [end] if inner is family.variable else [end, -end] if inner.op == "abs" else []


def _allowed(w: Term, event: Term, family: Bounded, excess: Term, theta: Term, script: Script) -> None:
    with needed_for(f"the choice {family.variable} = {theta} to be allowed"):
        script.have(forall(w, implies(event, theta * excess >= 0)))
        family.use(script, theta)


def _chernoff(w: Term, event: Term, family: Bounded, z: Term, u: Term, theta: Term, script: Script) -> None:
    mgf, bound = (substitute(t, {family.variable: theta}) for t in (family.quantity, family.bound))
    chance = make("probability", w, event)

    def by_markov(side: Script) -> None:
        _allowed(w, event, family, z - u, theta, side)
        side.fact("markov", w, event, body_at(mgf, w), exp(theta * u))
        scaled = side.have(exp(theta * u) * chance <= bound, linearly)
        side.line = side.line.keep(h for h in side.goal.given if h is scaled or h in plain)

    plain = bearing_on(script.goal.showing(theta >= ZERO))
    with needed_for("the Chernoff bound"):
        script.have(chance <= bound * exp(-theta * u), by_markov)


def invert(script: Script, roots: Roots | None = None) -> None:
    """Use a tail bound at the threshold of the step's event, or else where the bound is the step's budget."""
    w, event = failure(script)
    last = conjuncts(script.goal.shows)[-1]
    ways: list[Moves] = []
    for family in families(script, "probability"):
        if family.variable.sort == REAL and named_in(family.quantity) & named_in(event):
            values = list(_same_threshold(script.context, w, event, family))
            if roots is not None and not values:
                small, large = last.args if "<" in last.op else last.args[::-1]
                values = roots(family.bound - (large if small.op == "probability" else 1 - small), family.variable)
            ways += [partial(_use_tail, w, event, family, value) for value in values]
    _first_that_proves(script, ways, "a bound on this tail at every threshold")


def _same_threshold(context: Context, w: Term, event: Term, family: Bounded) -> Iterator[Term]:
    other = body_at(family.quantity, w)
    if is_comparison(other) and is_comparison(event):
        for ours, theirs in ((a, b) for a in _one_sided(event) for b in _one_sided(other)[:1]):
            z = theirs.left - theirs.right
            u = _threshold(context, w, ours, z)
            if u is not None and (value := root_of(context, context.poly(u), family.variable)):
                yield value


def _use_tail(w: Term, event: Term, family: Bounded, value: Term, script: Script) -> None:
    with needed_for(f"the tail bound at {family.variable} = {value}"):
        family.use(script, value)
        script.fact("probability_monotone", w, event, body_at(substitute(family.quantity, {family.variable: value}), w))


def tower(script: Script, level: Term) -> None:
    """Unless that is all that the step says, it is then proved with the expectations on its left conditioned."""
    last = conjuncts(script.goal.shows)[-1]
    conditioned: dict[Term, Term] = {}
    for atom in [t for t in outer_subterms(last) if t.op in ("expect", "conditional")]:
        mean = Mean.of(atom, level)
        x = mean.body(atom)
        if script.attempt(partial(_condition, mean, x, _fixed(level)), quickly=False):
            conditioned[atom] = mean(make("conditional", mean.w, x, level, mean.w))
    if is_comparison(last) and not Script(script.goal.showing(last), lambda _: None).at_once():
        for side in (0, 1):
            new = [conditioned.get(a, a) if k == side else a for k, a in enumerate(last.args)]
            if last.args[side] in conditioned and script.attempt(having(make(last.op, *new)), quickly=False):
                return


def _condition(mean: Mean, x: Term, level: Term, script: Script) -> None:
    mean.fact(script, "tower", x, level)


def _slope(f: Term, x: Term) -> Term:
    """At the kink of an absolute value, that of one side."""
    if f.op != "abs":
        return derivative(f, x)
    inner = _slope(f.argument, x)
    return make("if", f.argument >= 0, inner, -inner)


def jensen(script: Script, f: Term, x: Term, quantity: Term) -> None:
    w, slope = outcome_for(script.goal.shows, *script.goal.given), _slope(f, x)
    quantity, mean = _at_outcome(quantity, w), Mean(w)

    def sides(point: Term, centre: Term) -> tuple[Term, Term]:
        value, rate = (substitute(t, {x: centre}) for t in (f, slope))
        return ONE * (value - rate * centre) + rate * point, substitute(f, {x: point})

    def compare(order: int, everywhere: bool, trial: Script) -> None:
        """If the tangents lie on one side everywhere, that is quicker to show of a number than of the quantity."""
        small, large = sides(quantity, mean(quantity))[::order]
        if everywhere:
            centre = fresh(x, x, f)
            general = trial.have(forall(centre, forall(x, make("<=", *sides(x, centre)[::order]))))
            at_mean = trial.instance(general, mean(quantity))
            trial.have(make("forall", w, small <= large), partial(_at_each_outcome, at_mean, w, quantity))
        trial.fact("mean_monotone", w, small, large)

    with needed_for("Jensen's inequality"):
        tangent = sides(quantity, mean(quantity))[0]
        mean.linear(script, {quantity: tangent.args[1].args[0]}, tangent.args[0].args[1])
        tries = [(True, True), (False, True), (False, False)]
        if not any(script.attempt(partial(compare, order, e), quickly) for e, quickly in tries for order in (1, -1)):
            raise StuckError(make("<=", *sides(quantity, mean(quantity))))


def _at_each_outcome(universal: Term, w: Term, quantity: Term, script: Script) -> None:
    script.instance(universal, substitute(quantity, {w: script.introduce()[0]}))
