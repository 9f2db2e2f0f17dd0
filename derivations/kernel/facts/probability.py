"""Facts on probabilities, expectations, a filtration, suprema and infima.

They hold as stated on any countable space whose outcomes all have positive probability. On other spaces they take
every event and function to be measurable, and versions of conditional expectations to be chosen consistently. That an
expectation exists is never assumed: it is a `converges`, to be proved. The filtration `F[k]` grows with k, and a
level is such a k or any σ-algebra. A random quantity is passed as a term that mentions the outcome `w`.
"""

from derivations.kernel.claims import RejectedError
from derivations.kernel.facts.table import fact, parts, together
from derivations.kernel.operators import BOUNDED
from derivations.kernel.terms import (
    BINDERS,
    FALSE,
    FORMULA,
    INFINITY,
    INTEGER,
    OUTCOME,
    TRUE,
    Operand,
    Term,
    all_of,
    any_of,
    body_at,
    eq,
    forall,
    fresh,
    implies,
    in_range,
    is_number,
    make,
    mentions,
    ne,
    negation,
    rebuilt,
    substitute,
    var,
    variables,
)

_KEEP_BOUNDS = ("add", "mul", "abs", "min", "max", "exp", "sinh", "cosh", "floor", "ceiling")


class Space:
    """Builds terms over one outcome. Those in `fixed` must not mention it."""

    def __init__(self, w: Term, *fixed: Term) -> None:
        if w.op != "var" or w.sort != OUTCOME or any(mentions(term, w) for term in fixed):
            raise RejectedError("a random quantity stands where a fixed one must")
        self.w = w

    def mean(self, x: Operand, level: Term | None = None) -> Term:
        return make("expect", self.w, x) if level is None else make("conditional", self.w, x, level, self.w)

    def exists(self, *xs: Term) -> Term:
        return all_of(*(make("converges", self.mean(x)) for x in xs))

    def surely(self, event: Term) -> Term:
        return forall(self.w, event)

    def chance(self, event: Term) -> Term:
        return make("probability", self.w, event)

    def known(self, x: Term, level: Term) -> Term:
        return make("known", self.w, x, level)

    def algebra(self, x: Term) -> Term:
        return make("generated", self.w, x)


def within(earlier: Term, level: Term) -> Term:
    """A premise by which the one level lies in the other."""
    if is_number(earlier) and is_number(level):
        return earlier <= level
    return TRUE if earlier is level else make("coarser", earlier, level)


def _indicator(event: Term) -> Term:
    return make("if", event, 1, 0)


@fact
def probability_as_mean(w: Term, event: Term) -> Term:
    s = Space(w)
    return all_of(s.exists(_indicator(event)), eq(s.chance(event), s.mean(_indicator(event))))


@fact
def probability_monotone(w: Term, smaller: Term, larger: Term) -> Term:
    s = Space(w)
    return implies(s.surely(make("implies", smaller, larger)), s.chance(smaller) <= s.chance(larger))


@fact
def probability_additive(w: Term, a: Term, b: Term) -> Term:
    s = Space(w)
    split = eq(s.chance(any_of(a, b)) + s.chance(make("and", a, b)), s.chance(a) + s.chance(b))
    return all_of(split, eq(s.chance(TRUE), 1), eq(s.chance(FALSE), 0))


@fact
def complement(w: Term, event: Term) -> Term:
    s = Space(w)
    return eq(s.chance(event) + s.chance(negation(event)), 1)


@fact
def countable_union(w: Term, event: Term, budget: Term) -> Term:
    """`budget` is a sum or series. The event may mention its index, and each term pays for one event."""
    k, cost, low, high = parts(budget, "sum")
    s = Space(w, budget)
    if mentions(low, k) or mentions(high, k):
        raise RejectedError("the limits mention the index")
    paid = make("forall", k, implies(in_range(k, low, high), s.chance(event) <= cost))
    finite = make("converges", budget) if high is INFINITY else TRUE
    return implies(all_of(paid, finite), s.chance(make("exists", k, all_of(in_range(k, low, high), event))) <= budget)


@fact
def tails_vanish(w: Term, x: Term, room: Term) -> Term:
    """A random quantity is finite at every outcome, so that it is large is as unlikely as one pleases."""
    s, size = Space(w, room), fresh(var("T"), w, x, room)
    return implies(room > 0, make("exists", size, s.chance(make("abs", x) >= size) <= room))


@fact
def markov(w: Term, event: Term, x: Term, level: Term) -> Term:
    s = Space(w, level)
    premises = s.exists(x), s.surely(x >= 0), s.surely(make("implies", event, x >= level))
    return implies(all_of(*premises), level * s.chance(event) <= s.mean(x))


@fact
def mean_of_constant(w: Term, c: Term) -> Term:
    s = Space(w, c)
    return all_of(s.exists(c), eq(s.mean(c), c))


@fact
def dominated(w: Term, x: Term, low: Term, high: Term) -> Term:
    s = Space(w)
    return implies(all_of(s.exists(low, high), s.surely(low <= x), s.surely(x <= high)), s.exists(x))


@fact
def bounded_from_parts(w: Term, x: Term) -> Term:
    """Sums, products, exponentials and suprema of bounded quantities are bounded, so they have an expectation."""
    s = Space(w)
    return implies(_parts_bounded(x, (w,), TRUE), s.exists(x))


def _parts_bounded(x: Term, varying: tuple[Term, ...], where: Term) -> Term:
    """A condition under which x has one bound, for all values of the varying variables that meet `where`."""

    def fixed(*terms: Term) -> bool:
        return not any(mentions(term, v) for term in terms for v in varying)

    op, args = x.op, x.args
    if fixed(x) or op in BOUNDED or op == "probability":
        return TRUE
    is_power = op == "pow" and args[1].op == "num" and args[1].data.q == 1 and args[1].data >= 0
    if op in _KEEP_BOUNDS or op == "if" or is_power or (op == "div" and fixed(args[1])):
        nonzero = ne(args[1], 0) if op == "div" else TRUE
        return all_of(nonzero, *(_parts_bounded(a, varying, where) for a in args if a.sort != FORMULA))
    if op in ("sum", "product", "sup", "inf"):
        v = fresh(args[0], x, where, *varying)
        if op in ("sup", "inf"):
            return _parts_bounded(body_at(x, v), (*varying, v), all_of(where, substitute(args[2], {args[0]: v})))
        if args[3] is not INFINITY and fixed(*args[2:]):
            return forall(v, implies(in_range(v, *args[2:]), _parts_bounded(body_at(x, v), varying, where)))
    if op in ("expect", "conditional"):
        w = fresh(args[0], x, where, *varying)
        return _parts_bounded(body_at(x, w), (*varying, w), where)
    c = fresh(var("c"), x, where, *varying)
    bounded = implies(where, make("abs", x) <= c)
    for v in reversed(varying):
        bounded = forall(v, bounded)
    return make("exists", c, bounded)


@fact
def absolutely_integrable(w: Term, x: Term) -> Term:
    s = Space(w)
    return implies(s.exists(x), s.exists(make("abs", x)))


@fact
def mean_linear(w: Term, a: Term, x: Term, b: Term, y: Term, level: Term | None = None) -> Term:
    """With a level, this and the next two are about conditional expectations."""
    s = Space(w, a, b, *filter(None, [level]))
    linear = s.surely(eq(s.mean(a * x + b * y, level), a * s.mean(x, level) + b * s.mean(y, level)))
    return implies(s.exists(x, y), all_of(s.exists(a * x + b * y), linear))


@fact
def mean_of_sum(w: Term, total: Term, level: Term | None = None) -> Term:
    _, _, low, high = parts(total, "sum")
    s, k = Space(w, low, high, *filter(None, [level])), fresh(total.variable, total, *filter(None, [level]))
    if high is INFINITY:
        raise RejectedError("the sum must be finite")
    x = body_at(total, k)
    linear = s.surely(eq(s.mean(total, level), make("sum", k, s.mean(x, level), low, high)))
    return implies(forall(k, implies(in_range(k, low, high), s.exists(x))), all_of(s.exists(total), linear))


@fact
def mean_monotone(w: Term, x: Term, y: Term, level: Term | None = None) -> Term:
    s = Space(w, *filter(None, [level]))
    return implies(all_of(s.exists(x, y), s.surely(x <= y)), s.surely(s.mean(x, level) <= s.mean(y, level)))


@fact
def same_mean(w: Term, x: Term, y: Term) -> Term:
    s = Space(w)
    return implies(s.surely(eq(x, y)), all_of(eq(s.mean(x), s.mean(y)), implies(s.exists(y), s.exists(x))))


@fact
def almost_same_mean(w: Term, event: Term, x: Term, y: Term) -> Term:
    s = Space(w)
    premises = s.chance(event) >= 1, s.surely(make("implies", event, eq(x, y))), s.exists(y)
    return implies(all_of(*premises), all_of(s.exists(x), eq(s.mean(x), s.mean(y))))


@fact
def same_law(w: Term, x: Term, y: Term, z: Term) -> Term:
    """z depends on the outcome only through x. So its mean is the same with y, which has the same law, for x."""
    s, t = Space(w), fresh(var("t"), w, x, y)
    if not _only_through(z, x, w) or any(b.op in BINDERS and b.variable in variables(y) for b in _on_the_way(z, x, w)):
        raise RejectedError("the one is no function of the other")
    alike = forall(t, eq(s.chance(x <= t), s.chance(y <= t)))
    return implies(alike, together(s.mean(z), s.mean(_put(z, x, y, w))))


def _on_the_way(term: Term, x: Term, w: Term) -> list[Term]:
    """The parts of the term that lie above x."""
    return [] if term is x or not mentions(term, w) else [term, *(t for a in term.args for t in _on_the_way(a, x, w))]


def _put(term: Term, x: Term, y: Term, w: Term) -> Term:
    return term if not mentions(term, w) else y if term is x else rebuilt(term, (_put(a, x, y, w) for a in term.args))


@fact
def tower(w: Term, x: Term, level: Term, earlier: Term | None = None) -> Term:
    s = Space(w, level, *filter(None, [earlier]))
    inner = s.mean(x, level)
    same = s.surely(eq(s.mean(inner, earlier), s.mean(x, earlier)))
    return implies(all_of(s.exists(x), within(earlier, level) if earlier else TRUE), all_of(s.exists(inner), same))


@fact
def known_factor(w: Term, z: Term, x: Term, level: Term) -> Term:
    """What is known comes out of a conditional expectation."""
    s = Space(w, level)
    outside = s.surely(eq(s.mean(z * x, level), z * s.mean(x, level)))
    return implies(all_of(s.known(z, level), s.exists(x, z * x)), outside)


@fact
def known_mean(w: Term, z: Term, level: Term) -> Term:
    s = Space(w, level)
    return implies(all_of(s.known(z, level), s.exists(z)), s.surely(eq(s.mean(z, level), z)))


@fact
def product_integrable(w: Term, z: Term, x: Term, level: Term) -> Term:
    """The tower rule for non-negative quantities, which needs no expectation to exist beforehand."""
    s = Space(w, level)
    premises = s.known(z, level), s.surely(z >= 0), s.surely(x >= 0), s.exists(x, z * s.mean(x, level))
    return implies(all_of(*premises), s.exists(z * x))


@fact
def known_later(w: Term, x: Term, earlier: Term, level: Term) -> Term:
    s = Space(w, earlier, level)
    return implies(all_of(s.known(x, earlier), within(earlier, level)), s.known(x, level))


@fact
def known_from_parts(w: Term, x: Term, level: Term) -> Term:
    """A term is known if its random parts are. A conditional expectation is known from its own level on."""
    s = Space(w, level)
    return implies(_parts_known(s, x, level), s.known(x, level))


def _parts_known(s: Space, x: Term, level: Term) -> Term:
    def known(part: Term) -> Term:
        is_formula = part.sort == FORMULA
        return _parts_known(s, part, level) if is_formula or not mentions(part, s.w) else s.known(part, level)

    if not mentions(x, s.w):
        return TRUE
    if x.op == "conditional" and not any(mentions(t, s.w) for t in (make("expect", *x.args[:2]), x.level)):
        return within(x.level, level) if x.args[3] is s.w else FALSE
    if x.op == "converges" or any(a.sort == OUTCOME for a in x.args):
        return s.known(_indicator(x), level) if x.sort == FORMULA else FALSE
    if x.op == "implies" and not mentions(x.premise, s.w):
        return implies(x.premise, known(x.conclusion))
    if x.op not in BINDERS:
        fixed = (a for a in x.args if x.op == "and" and not mentions(a, s.w))
        return implies(all_of(*fixed), all_of(*map(known, x.args)))
    v, scope = fresh(x.variable, x, level), BINDERS[x.op]
    inside = all_of(*(known(substitute(a, {x.variable: v})) for a in x.args[1:scope]))
    where = in_range(v, *x.args[2:]) if x.op in ("sum", "product") else TRUE
    if x.op in ("sup", "inf") and not mentions(x.condition, s.w):
        where = substitute(x.condition, {x.variable: v})
    return FALSE if any(mentions(t, s.w) for t in (where, *x.args[scope:])) else forall(v, implies(where, inside))


@fact
def independent_function(w: Term, x: Term, y: Term, level: Term) -> Term:
    """y depends on the outcome only through x. So it is independent of F[level] if x is, and known if x is."""
    s = Space(w, level)
    if not _only_through(y, x, w):
        raise RejectedError("the one is no function of the other")
    independent = implies(make("independent", w, x, level), make("independent", w, y, level))
    return all_of(independent, implies(s.known(x, level), s.known(y, level)))


def _only_through(term: Term, x: Term, w: Term) -> bool:
    if term is x or not mentions(term, w):
        return True
    if term is w or term.op == "converges" or (term.op in BINDERS and term.variable in variables(x)):
        return False
    return all(_only_through(a, x, w) for a in term.args)


@fact
def independent_mean(w: Term, x: Term, level: Term) -> Term:
    s = Space(w, level)
    return implies(all_of(make("independent", w, x, level), s.exists(x)), s.surely(eq(s.mean(x, level), s.mean(x))))


def _beyond(extremum: Term, a: Term, b: Term) -> Term:
    """That a is no further out than b: at most b for a supremum, at least b for an infimum."""
    return a <= b if extremum.op == "sup" else a >= b


@fact
def extremum_bounds(extremum: Term) -> Term:
    """A supremum that exists is an upper bound, of a set that is not empty."""
    v = fresh(parts(extremum, "sup", "inf")[0], extremum)
    body, condition = (substitute(a, {extremum.variable: v}) for a in extremum.args[1:])
    bounds = make("forall", v, implies(condition, _beyond(extremum, body, extremum)))
    return implies(make("converges", extremum), all_of(bounds, make("exists", v, condition)))


@fact
def extremum_least(extremum: Term, bound: Term) -> Term:
    """A set that is not empty and has an upper bound has a supremum, which is at most that."""
    v = fresh(parts(extremum, "sup", "inf")[0], extremum, bound)
    body, condition = (substitute(a, {extremum.variable: v}) for a in extremum.args[1:])
    premises = make("exists", v, condition), make("forall", v, implies(condition, _beyond(extremum, body, bound)))
    return implies(all_of(*premises), all_of(make("converges", extremum), _beyond(extremum, extremum, bound)))


@fact
def extremum_attained(extremum: Term, low: Term, high: Term) -> Term:
    """Over some of the integers between two limits, a supremum is a maximum."""
    v = fresh(parts(extremum, "sup", "inf")[0], extremum, low, high)
    if v.sort != INTEGER:
        raise RejectedError("the variable is no integer")
    body, condition = (substitute(a, {extremum.variable: v}) for a in extremum.args[1:])
    premises = make("exists", v, condition), make("forall", v, implies(condition, all_of(low <= v, v <= high)))
    attained = make("exists", v, all_of(condition, eq(extremum, body)))
    return implies(all_of(*premises), all_of(make("converges", extremum), attained))


@fact
def extremum_from_parts(extremum: Term) -> Term:
    v = fresh(parts(extremum, "sup", "inf")[0], extremum)
    body, condition = (substitute(a, {extremum.variable: v}) for a in extremum.args[1:])
    premises = make("exists", v, condition), _parts_bounded(body, (v,), condition)
    return implies(all_of(*premises), make("converges", extremum))
