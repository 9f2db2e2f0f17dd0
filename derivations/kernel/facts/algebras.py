"""Facts on σ-algebras: their order, their independence, and what that does to expectations.

A level is a σ-algebra, or a number k that stands for F[k]. As in `probability.py`, a random quantity is a term that
mentions the outcome `w`. On a countable space a σ-algebra is a partition, and `generated` is that by a value.
"""

from derivations.kernel.claims import RejectedError
from derivations.kernel.definedness import is_integer
from derivations.kernel.facts.probability import Space, within
from derivations.kernel.facts.table import fact, parts
from derivations.kernel.terms import (
    INFINITY,
    INTEGER,
    ONE,
    TRUE,
    ZERO,
    Term,
    all_of,
    body_at,
    eq,
    forall,
    fresh,
    implies,
    in_range,
    is_number,
    make,
    negation,
    substitute,
)


class _Family:
    """The σ-algebras under `joined` or `mutual`, with a variable that is new to these terms."""

    def __init__(self, binder: Term, op: str, *others: Term) -> None:
        self.old = parts(binder, op)[0]
        self.v = fresh(self.old, binder, *others)
        self.member, self.condition = (substitute(a, {self.old: self.v}) for a in binder.args[1:])

    def at(self, term: Term, value: Term) -> Term:
        return substitute(term, {self.v: value})

    def always(self, formula: Term) -> Term:
        return forall(self.v, implies(self.condition, formula))


@fact
def coarser_from_parts(algebra: Term, level: Term) -> Term:
    """A σ-algebra is the least that holds what it is made from."""
    if algebra is level:
        premise = TRUE
    elif algebra.op == "generated":
        premise = make("known", algebra.variable, algebra.body, level)
    elif algebra.op == "join":
        premise = all_of(*(within(part, level) for part in algebra.args))
    elif algebra.op == "joined":
        family = _Family(algebra, "joined", level)
        premise = family.always(within(family.member, level))
    else:
        premise = within(algebra, level)
    return implies(premise, make("coarser", algebra, level))


@fact
def algebra_holds_parts(algebra: Term) -> Term:
    if algebra.op == "generated":
        return make("known", algebra.variable, algebra.body, algebra)
    if algebra.op == "join":
        return all_of(*(make("coarser", part, algebra) for part in algebra.args))
    family = _Family(algebra, "joined")
    return family.always(make("coarser", family.member, algebra))


@fact
def coarser_transitive(earlier: Term, level: Term, later: Term) -> Term:
    return implies(all_of(within(earlier, level), within(level, later)), make("coarser", earlier, later))


@fact
def known_same(w: Term, x: Term, y: Term, level: Term) -> Term:
    s = Space(w, level)
    return implies(all_of(s.surely(eq(x, y)), s.known(y, level)), s.known(x, level))


@fact
def independent_as_apart(w: Term, x: Term, level: Term) -> Term:
    s = Space(w, level)
    one, other = make("independent", w, x, level), make("apart", s.algebra(x), level)
    return all_of(implies(one, other), implies(other, one))


@fact
def apart_coarser(level: Term, other: Term, earlier: Term, other_earlier: Term) -> Term:
    premises = make("apart", level, other), within(earlier, level), within(other_earlier, other)
    return implies(
        all_of(*premises), all_of(make("apart", earlier, other_earlier), make("apart", other_earlier, earlier))
    )


@fact
def apart_groups(family: Term, group: Term) -> Term:
    """Some members of an independent family, against all the others. `group` may mention its variable."""
    v, member, condition = parts(family, "mutual")
    groups = (make("joined", v, member, all_of(condition, side)) for side in (group, negation(group)))
    return implies(family, make("apart", *groups))


@fact
def mutual_coarser(family: Term, other: Term, place: Term) -> Term:
    """Each member of `other` lies in its own one of `family`: that at `place`, which may mention its variable."""
    new = _Family(other, "mutual", family, place)
    old, place = _Family(family, "mutual"), substitute(place, {new.old: new.v})
    if place.sort != old.v.sort and not (is_number(place) and is_number(old.v)):
        raise RejectedError("the place has another sort")
    whole = is_integer(place) if old.v.sort == INTEGER else TRUE
    inside = new.always(all_of(whole, old.at(old.condition, place), within(new.member, old.at(old.member, place))))
    u = fresh(new.v, new.v, other, place)
    meet = all_of(new.at(new.condition, u), eq(place, new.at(place, u)))
    once = TRUE if place is new.v else new.always(forall(u, implies(meet, eq(new.v, u))))
    return implies(all_of(family, inside, once), other)


@fact
def mutual_in_turn(family: Term) -> Term:
    """Each member is known at its own time, and independent of the time before."""
    own = _Family(family, "mutual")
    if own.v.sort != INTEGER:
        raise RejectedError("the variable is no integer")
    return implies(own.always(all_of(within(own.member, own.v), make("apart", own.member, own.v - 1))), family)


@fact
def independent_product(w: Term, x: Term, y: Term) -> Term:
    s = Space(w)
    premises = make("apart", s.algebra(x), s.algebra(y)), s.exists(x, y)
    return implies(all_of(*premises), all_of(s.exists(x * y), eq(s.mean(x * y), s.mean(x) * s.mean(y))))


class _Sample(Space):
    """The terms of a finite sum or product, whose limits are not random."""

    def __init__(self, w: Term, fold: Term, op: str) -> None:
        _, _, *self.limits = parts(fold, op)
        super().__init__(w, *self.limits)
        if fold.high is INFINITY:
            raise RejectedError("the range must be finite")
        self.k = fresh(fold.variable, fold)
        self.x, self.where = body_at(fold, self.k), in_range(self.k, *self.limits)
        self.is_independent = make("mutual", self.k, self.algebra(self.x), self.where)

    def fold(self, op: str, body: Term) -> Term:
        return make(op, self.k, body, *self.limits)

    def always(self, formula: Term) -> Term:
        return forall(self.k, implies(self.where, formula))


@fact
def mean_of_product(w: Term, product: Term) -> Term:
    s = _Sample(w, product, "product")
    value = eq(s.mean(product), s.fold("product", s.mean(s.x)))
    return implies(all_of(s.is_independent, s.always(s.exists(s.x))), all_of(s.exists(product), value))


@fact
def independent_events(w: Term, product: Term) -> Term:
    """The factors are the indicators of the events."""
    s = _Sample(w, product, "product")
    event, *values = parts(s.x, "if")
    if values != [ONE, ZERO]:
        raise RejectedError("a factor is no indicator")
    value = eq(s.chance(make("forall", s.k, implies(s.where, event))), s.fold("product", s.chance(event)))
    return implies(s.is_independent, value)


@fact
def variances_add(w: Term, total: Term) -> Term:
    s = _Sample(w, total, "sum")
    variances, means = s.fold("sum", s.mean(s.x**2) - s.mean(s.x) ** 2), s.fold("sum", s.mean(s.x))
    value = eq(s.mean(total**2), variances + means**2)
    return implies(all_of(s.is_independent, s.always(s.exists(s.x**2))), all_of(s.exists(total**2), value))


@fact
def idle_condition(w: Term, x: Term, level: Term, later: Term, other: Term) -> Term:
    """To be told more changes nothing, if the news is independent of the quantity and the rest together."""
    s = Space(w, level, later, other)
    between = within(level, later), within(later, make("join", level, other))
    premises = s.exists(x), make("apart", other, make("join", s.algebra(x), level)), *between
    return implies(all_of(*premises), s.surely(eq(s.mean(x, later), s.mean(x, level))))


@fact
def mean_monotone_at(w: Term, x: Term, y: Term, level: Term, outcome: Term, *known: Term) -> Term:
    """At one outcome, only those others matter at which what is known has the same value."""
    s = Space(w, level, outcome)
    alike = all_of(*(eq(z, substitute(z, {w: outcome})) for z in known))
    premises = s.exists(x, y), *(s.known(z, level) for z in known), s.surely(implies(alike, x <= y))
    return implies(
        all_of(*premises), make("conditional", w, x, level, outcome) <= make("conditional", w, y, level, outcome)
    )
