"""What the readers make of conditions, independence and laws. Each takes terms in which the outcome `w` is free."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from derivations.kernel.facts.information import entropy as joint_entropy
from derivations.kernel.terms import (
    ALGEBRA,
    FORMULA,
    OUTCOME,
    Term,
    all_of,
    eq,
    forall,
    fresh,
    is_number,
    make,
    mentions,
    var,
)

OMEGA = var("ω", OUTCOME)  # the outcome at which every random quantity is read


def _as_number(x: Term) -> Term:
    return make("if", x, 1, 0) if x.sort == FORMULA else x


def algebra(x: Term, w: Term = OMEGA) -> Term:
    """That of a quantity or an event."""
    return x if x.sort == ALGEBRA else make("generated", w, _as_number(x))


def level(x: Term, w: Term = OMEGA) -> Term:
    """A number that is not random is a time."""
    return x if is_number(x) and not mentions(x, w) else algebra(x, w)


def as_algebra(time_or_algebra: Term) -> Term:
    return make("join", time_or_algebra, time_or_algebra) if is_number(time_or_algebra) else time_or_algebra


def joined(parts: Sequence[Term], w: Term = OMEGA) -> Term:
    return reduce(lambda a, b: make("join", a, b), (level(part, w) for part in parts))


def mean(x: Term, *given: Term, w: Term = OMEGA, outcome: Term | None = None) -> Term:
    """The events among the conditions are given to have happened. The others are read at the outcome, by default w."""
    events, others = [c for c in given if c.sort == FORMULA], [c for c in given if c.sort != FORMULA]
    if events:
        event = all_of(*events)
        return mean(x * _as_number(event), *others, w=w, outcome=outcome) / probability(
            event, *others, w=w, outcome=outcome
        )
    return make("conditional", w, x, joined(others, w), outcome or w) if others else make("expect", w, x)


def probability(event: Term, *given: Term, w: Term = OMEGA, outcome: Term | None = None) -> Term:
    if any(c.sort != FORMULA for c in given):
        return mean(make("if", event, 1, 0), *given, w=w, outcome=outcome)
    if not given:
        return make("probability", w, event)
    return make("probability", w, make("and", event, all_of(*given))) / make("probability", w, all_of(*given))


def known(x: Term, given: Term) -> Term:
    return make("coarser", x, level(given)) if x.sort == ALGEBRA else make("known", OMEGA, _as_number(x), level(given))


def independent(*parts: Term) -> Term:
    """Each is independent of all the others together."""
    first, *others = parts
    if len(parts) == 2 and first.sort != ALGEBRA and is_number(level(others[0])):
        return make("independent", OMEGA, _as_number(first), others[0])
    places = range(len(parts) if len(parts) > 2 else 1)
    return all_of(*(make("apart", level(parts[k]), joined([*parts[:k], *parts[k + 1 :]])) for k in places))


def same_law(x: Term, y: Term) -> Term:
    t = fresh(var("t"), x, y)
    return forall(t, eq(probability(x <= t), probability(y <= t)))


def entropy(quantities: Sequence[Term], given: Sequence[Term] = (), w: Term = OMEGA) -> Term:
    """In an order of their own, so that the same ones give the same term."""

    def joint(own: Sequence[Term]) -> Term:
        return joint_entropy(w, sorted(map(_as_number, own), key=repr))

    return joint([*quantities, *given]) - joint(given) if given else joint(quantities)


def information(first: Sequence[Term], second: Sequence[Term], given: Sequence[Term] = (), w: Term = OMEGA) -> Term:
    return entropy(first, given, w) - entropy(first, [*second, *given], w)
