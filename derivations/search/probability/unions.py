"""Union bounds and peeling: the moves that `union_bound` and `peeling` make in the proof of a step."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from derivations.kernel.terms import (
    INTEGER,
    OUTCOME,
    TRUE,
    Term,
    all_of,
    body_at,
    conjuncts,
    fresh,
    in_range,
    is_comparison,
    make,
    negation,
    substitute,
    variables,
)
from derivations.search.probability.events import covered, pay_for
from derivations.search.probability.existence import integer_range
from derivations.search.probability.quantities import atoms_in, named_in, outcome_for
from derivations.search.scripts import Script, StuckError, linearly, needed_for
from derivations.search.tactics.shapes import outer_subterms, replaced


class Bounded(NamedTuple):
    """A hypothesis says that `quantity <= bound`, for each value of `variable` that meets the guard."""

    hypothesis: Term
    variable: Term
    guard: Term
    quantity: Term
    bound: Term

    def use(self, script: Script, value: Term) -> None:
        script.detach(script.instance(self.hypothesis, value))


def families(script: Script, op: str) -> Iterator[Bounded]:
    """The hypotheses that bound a probability or an expectation for a range of one variable, the latest first."""
    goal = script.goal
    for h in reversed(goal.given):
        if h.op == "forall":
            variable = fresh(h.variable, goal.shows, *goal.given)
            body = body_at(h, variable)
            guard, conclusion = body.args if body.op == "implies" else (TRUE, body)
            for part in conjuncts(conclusion):
                if is_comparison(part) and part.op != "!=":
                    small, large = part.args[::-1] if ">" in part.op else part.args
                    if small.op == op and variable in small.free:
                        yield Bounded(h, variable, guard, small, large)


def failure(script: Script) -> tuple[Term, Term]:
    """An outcome, and the event that the step says is unlikely: that of its first probability, or the complement."""
    last = conjuncts(script.goal.shows)[-1]
    for side, is_large in zip(last.args, (">" in last.op, "<" in last.op), strict=True) if is_comparison(last) else ():
        for chance in (t for t in outer_subterms(side) if t.op == "probability"):
            w = outcome_for(script.goal.shows, *script.goal.given)
            if is_large and chance is side:
                script.fact("complement", w, body_at(chance, w))
                return w, negation(body_at(chance, w))
            return w, body_at(chance, w)
    raise StuckError(None, "an argument about a probability, which the step does not bound")


def spend(script: Script, w: Term, event: Term, bound: Term) -> None:
    """Once the event is known to be at most so likely, what is left of the step says nothing of its probability."""
    last, chance = conjuncts(script.goal.shows)[-1], make("probability", w, event)
    script.have(chance <= bound, linearly)
    for atom in [t for t in outer_subterms(last) if t.op == "probability"][:1]:
        if not Script(script.goal.showing(last), lambda _: None).at_once():
            script.have(replaced(last, atom, bound if body_at(atom, w) is event else 1 - bound))


def union_bound(script: Script) -> None:
    w, event = failure(script)
    if (bound := _union(script, w, event)) is not None:
        with needed_for("the sum of the union bound"):
            spend(script, w, event, bound)


def _union(script: Script, w: Term, event: Term) -> Term | None:
    """Returns the sum that bounds a countable union."""
    if event.op == "exists" and integer_range(*event.args):
        return _countable(script, w, event)
    if event.op != "or":
        _covered(script, w, event)
        return None
    covered(script, w, event, list(event.args))
    for part in event.args:
        if part.op == "exists":
            _union(script, w, part)
    return None


def _countable(script: Script, w: Term, union: Term) -> Term | None:
    """Each event costs what a hypothesis says, or else the term of a sum in the step, or its own probability."""
    k, limits = union.variable, integer_range(*union.args)
    costs: list[tuple[Term, Bounded | None]] = [
        (substitute(family.bound, {family.variable: k}), family)
        for family in families(script, "probability")
        if family.variable.sort == INTEGER and named_in(family.quantity) & named_in(union)
    ]
    costs += [(body_at(total, k), None) for total in outer_subterms(script.goal.shows) if total.op == "sum"]
    with needed_for("the union bound"):
        for cost, family in costs:
            pay = partial(pay_for, w=w, union=union, cost=cost, by=partial(_each, family))
            if script.attempt(pay, quickly=False):
                return make("sum", k, cost, *limits or ())
        pay_for(script, w, union, None)
    return None


def _each(family: Bounded | None, premises: Script) -> None:
    """The first premise of the kernel's fact: that each event is paid for."""

    def at_index(script: Script) -> None:
        for index in script.introduce()[:1]:
            if family is not None:
                family.use(script, index)

    premises.have(conjuncts(premises.goal.shows)[0], at_index)


def _covered(script: Script, w: Term, event: Term) -> None:
    """The event implies one of those whose probabilities the hypotheses bound."""
    chances = atoms_in(script.context, script.goal.given, "probability")
    found = [_unlikely(script, w, chance) for chance in chances if named_in(chance) & named_in(event)]
    events = [other for other in found if other is not None]
    if not events:
        raise StuckError(None, "the union bound, which is given no event")
    with needed_for("the union bound"):
        covered(script, w, event, events)


def _unlikely(script: Script, w: Term, chance: Term) -> Term | None:
    for h in filter(is_comparison, script.goal.given):
        small, large = h.args[::-1] if ">" in h.op else h.args
        if small.op == "probability" and script.context.normal(small) is chance:
            return body_at(small, w)
        if large.op == "probability" and script.context.normal(large) is chance:
            script.fact("complement", w, body_at(large, w))
            return negation(body_at(large, w))
    return None


def peeling(script: Script, level: Term | None) -> None:
    family = next((f for f in families(script, "probability") if integer_range(f.variable, f.guard)), None)
    if family is None:
        raise StuckError(None, "peeling, which is given no bound at each integer level")
    k, limits = family.variable, integer_range(family.variable, family.guard)
    assert limits is not None
    w, event = failure(script)
    at_level, budget = body_at(family.quantity, w), make("sum", k, family.bound, *limits)
    union = make("exists", k, all_of(in_range(k, *limits), at_level))
    with needed_for("the levels to cover the range"):
        script.fact("probability_monotone", w, event, union, by=partial(_cover, k, level))
    with needed_for("the sum over the levels"):
        script.fact("countable_union", w, at_level, budget, by=partial(_each, family))
        spend(script, w, event, budget)


def _cover(k: Term, level: Term | None, script: Script) -> None:
    """Name the parameter at which the event happens, and show that the event of its level does."""
    before = script.goal.given
    names = {v.data.name.rstrip("'"): v for v in script.introduce()}
    wanted = {v.data.name for v in variables(level)} if level is not None else set()
    pending = [h for h in script.goal.given if h not in before]
    for h in pending:
        if h.op == "exists" and h.variable.data.name in wanted:
            names[h.variable.data.name] = script.obtain(h)
            pending += conjuncts(body_at(h, names[h.variable.data.name]))
    if level is not None:
        level = substitute(level, {v: names.get(v.data.name, v) for v in variables(level)})
        general = [h for h in before if all(v.sort != OUTCOME for v in h.free)]
        script.use_at(names | {k.data.name.rstrip("'"): level}, general, quickly=False)
        script.fact("witness", script.goal.shows, level)
