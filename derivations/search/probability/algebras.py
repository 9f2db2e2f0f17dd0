"""That a quantity is known in a σ-algebra, that one lies in another, and that they are independent."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from derivations.kernel.claims import Goal
from derivations.kernel.context import context_of
from derivations.kernel.facts import FACTS
from derivations.kernel.facts.probability import within
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import (
    ALGEBRA,
    FALSE,
    Term,
    any_of,
    body_at,
    conjuncts,
    eq,
    fresh,
    in_range,
    is_number,
    make,
    mentions,
    negation,
    substitute,
    subterms,
    variables,
)
from derivations.rewriting import replaced
from derivations.search.engine import Search
from derivations.search.probability.quantities import named_in, outcome_for
from derivations.search.scripts import Moves, Script, scripted, using
from derivations.search.tactics.matching import matches
from derivations.search.tactics.shapes import occurs

RELATIONS = ("known", "independent", "coarser", "apart", "mutual")


def by_form(search: Search, goal: Goal, depth: int) -> Proof | None:
    """What needs no hypothesis on σ-algebras, or only one that is no universal. It is tried before any is prepared."""
    shows = goal.shows
    if shows.op not in RELATIONS or not any(t.sort == ALGEBRA for t in subterms(shows)):
        return None
    return relations(search, goal, 0) if search.is_new("by form", goal) else None


def relations(search: Search, goal: Goal, depth: int) -> Proof | None:
    if goal.shows.op not in RELATIONS:
        return None
    ways = _WAYS[goal.shows.op](goal, *goal.shows.args)
    return next(filter(None, (scripted(search, goal, depth, moves) for moves in ways)), None)


def is_relation(formula: Term, kinds: tuple[str, ...] = RELATIONS) -> bool:
    return is_relation(formula.args[1], kinds) if formula.op in ("forall", "implies") else formula.op in kinds


def speaks_of_independence(hypothesis: Term) -> bool:
    return is_relation(hypothesis, ("independent", "apart", "mutual"))


def _known(goal: Goal, w: Term, x: Term, level: Term) -> Iterator[Moves]:
    if level.op == "generated" and _is_function_of(goal, x, y := body_at(level, w)):
        yield partial(_generator, w, y, x, level)
    for part, held in _parts_with(level, x):
        if any(t.op == "generated" and _has_head(x, body_at(t, w)) for t in subterms(part)):
            yield partial(_known_in_part, w, x, part, level, held)
    for h in goal.given:
        if h.op == "known" and occurs(y := body_at(h, w), x):
            yield partial(_function_of, h, w, y, x, level)
    formula = FACTS["known_from_parts"](w, x, level)
    if formula.op != "implies" or not {FALSE, goal.shows} & set(conjuncts(formula.premise)):
        yield using("known_from_parts", w, x, level)
    for part, held in _parts_with(level, x) if level.op == "join" else ():
        if not any(t.op == "generated" for t in subterms(part)):
            yield partial(_known_in_part, w, x, part, level, held)
        elif part.op == "generated" and _has_head(x, y := body_at(part, w)):
            apart = [eq(a, b) for a, b in zip(x.args, y.args, strict=False) if a is not b and is_number(a)]
            if len(apart) == 1 and not {apart[0], negation(apart[0])} & set(goal.given):
                yield partial(_by_cases, apart[0])


def _by_cases(condition: Term, script: Script) -> None:
    script.apply("cases", condition)


def _is_function_of(goal: Goal, x: Term, y: Term) -> bool:
    return occurs(y, x) or (_has_head(x, y) and context_of(goal.given).normal(x) is context_of(goal.given).normal(y))


def _has_head(x: Term, generator: Term) -> bool:
    return (x.op, x.data) == (generator.op, generator.data) and named_in(x) == named_in(generator)


def _generator(w: Term, y: Term, x: Term, level: Term, script: Script) -> None:
    script.fact("algebra_holds_parts", level)
    if x is not y and occurs(y, x):
        script.detach(conjuncts(script.fact("independent_function", w, y, x, level))[-1])


def _parts_with(level: Term, wanted: Term) -> Iterator[tuple[Term, Moves]]:
    """The parts of a join that may hold what is wanted, each with the proof that it lies in the whole."""

    def member(value: Term, script: Script) -> None:
        script.detach(script.instance(script.fact("algebra_holds_parts", level), value))

    if level.op == "join":
        yield from ((part, using("algebra_holds_parts", level)) for part in level.args)
    elif level.op == "joined":
        v = fresh(level.variable, level, wanted)
        yield from ((body_at(level, at), partial(member, at)) for at in matches(v, body_at(level, v), [wanted]))


def _known_in_part(w: Term, x: Term, part: Term, level: Term, held: Moves, script: Script) -> None:
    script.have(make("coarser", part, level), held)
    script.fact("known_later", w, x, part, level)


def _function_of(h: Term, w: Term, y: Term, x: Term, level: Term, script: Script) -> None:
    if h.op == "known":
        script.fact("known_later", w, y, h.level, level)
    if x is not y:
        independent, known = conjuncts(script.fact("independent_function", w, y, x, level))
        script.detach(known if h.op == "known" else independent)


def _independent(goal: Goal, w: Term, x: Term, level: Term) -> Iterator[Moves]:
    def as_apart(script: Script) -> None:
        script.have(make("apart", make("generated", w, x), level))
        script.detach(conjuncts(script.fact("independent_as_apart", w, x, level))[-1])

    for h in goal.given:
        if h.op == "independent" and occurs(y := body_at(h, w), x):
            yield partial(_function_of, h, w, y, x, level)
    names = named_in(x).union(*(named_in(h.level) for h in goal.given if h.op == "known" and body_at(h, w) is x))
    if any(speaks_of_independence(h) and named_in(h) & names for h in goal.given):
        yield as_apart


def _coarser(goal: Goal, small: Term, large: Term) -> Iterator[Moves]:
    def through(middle: Term, held: Moves | None, script: Script) -> None:
        script.have(within(small, middle))
        script.have(within(middle, large), held)
        script.fact("coarser_transitive", small, middle, large)

    if large.op == "join" and small in large.args:
        yield using("algebra_holds_parts", large)
    if FACTS["coarser_from_parts"](small, large).args[0] is not goal.shows:
        yield using("coarser_from_parts", small, large)
    if small.op not in ("generated", "join", "joined"):
        yield from (partial(through, *way) for way in _parts_with(large, small))
    for h in goal.given:
        if h.op == "coarser" and h.left is small and h.right is not large:
            yield partial(through, h.right, None)


def _apart(goal: Goal, a: Term, b: Term) -> Iterator[Moves]:
    def inside(left: Term, right: Term, before: Moves | None, script: Script) -> None:
        script.have(make("apart", left, right), before)
        pairs = ((p, q) for p, q in ((a, b), (b, a)) if _may_lie_in(p, left) and _may_lie_in(q, right))
        any(script.attempt(using("apart_coarser", left, right, *pair), quickly=False) for pair in pairs)

    def unfolded(h: Term, script: Script) -> None:
        script.detach(conjuncts(script.fact("independent_as_apart", *h.args))[0])

    def enlarged(left: Term, right: Term, script: Script) -> None:
        script.have(make("apart", left, right))
        script.fact("apart_coarser", left, right, a, b)

    for h in goal.given:
        if h.op == "known" and not _has_time(h.level) and not named_in(h.body) & named_in(h.level):
            left, right = (replaced(side, make("generated", *h.args[:2]), h.level) for side in (a, b))
            if (left, right) != (a, b):
                yield partial(enlarged, left, right)
        elif h.op == "apart":
            yield partial(inside, h.left, h.right, None)
        elif h.op == "independent":
            yield partial(inside, make("generated", *h.args[:2]), h.level, partial(unfolded, h))
        elif h.op == "mutual" and named_in(h) & named_in(a) and named_in(h) & named_in(b):
            v = fresh(h.variable, h, a, b)
            family = make("mutual", v, body_at(h, v), substitute(h.condition, {h.variable: v}))
            for group in [group for side in (a, b) if (group := _members_in(side, v, family.body))][:1]:
                groups = FACTS["apart_groups"](family, group).conclusion
                yield partial(inside, groups.left, groups.right, using("apart_groups", family, group))


def _may_lie_in(small: Term, large: Term) -> bool:
    """Not if it is made from a random quantity that the other lacks, unless a hypothesis may say so."""
    if any(t.op in ("var", "call") and t.sort == ALGEBRA for t in subterms(large)) or _has_time(large):
        return True
    w = outcome_for(small)
    own = (body_at(t, w) for t in subterms(small) if t.op == "generated")
    return all(t.data in named_in(large) for x in own for t in subterms(x) if t.op == "call" and w in t.args)


def _has_time(level: Term) -> bool:
    return any(map(_has_time, level.args)) if level.op == "join" else is_number(level)


def _members_in(term: Term, v: Term, member: Term) -> Term | None:
    """A condition on v that each member of the family meets on which the term depends, if one is plain to see."""
    if term.op in ("expect", "probability") or not named_in(term) & named_in(member):
        return FALSE
    if term.op in ("sum", "product", "joined", "sup", "inf"):
        k = fresh(term.variable, term, v)
        inner = _members_in(body_at(term, k), v, member)
        if inner is None or not mentions(inner, k):
            return inner
        where = in_range(k, *term.args[2:]) if term.args[3:] else substitute(term.condition, {term.variable: k})
        return substitute(where, {k: v}) if inner is eq(v, k) and k.sort == v.sort else None
    if term.op == "call" and (found := matches(v, member, [term])):
        return any_of(*(eq(v, value) for value in found))
    inside = [_members_in(a, v, member) for a in term.args]
    return None if None in inside else any_of(*dict.fromkeys(c for c in inside if c and c is not FALSE))


def _mutual(goal: Goal, variable: Term, member: Term, condition: Term) -> Iterator[Moves]:
    for h in goal.given:
        if h.op == "mutual":
            v = fresh(h.variable, h, goal.shows, variable)
            places = [at for at in matches(v, body_at(h, v), [member]) if variable in variables(at)]
            yield from (using("mutual_coarser", h, goal.shows, place) for place in places[:2])
    if any(speaks_of_independence(h) and h.op != "mutual" for h in goal.given):
        yield using("mutual_in_turn", goal.shows)


_WAYS: dict[str, Callable[..., Iterator[Moves]]] = dict(
    zip(RELATIONS, (_known, _independent, _coarser, _apart, _mutual), strict=True)
)
