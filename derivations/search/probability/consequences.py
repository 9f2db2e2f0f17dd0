"""Guesses at what holds of the averages in some hypotheses, whatever the law.

Each is linear in the averages, so it is proved outcome by outcome, or dropped.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations, product

from flint import fmpq

from derivations.kernel.context import Context, context_of
from derivations.kernel.terms import (
    ONE,
    ZERO,
    Term,
    add,
    body_at,
    eq,
    exp,
    is_comparison,
    log,
    mentions,
    num,
    subterms,
)
from derivations.rewriting import replaced
from derivations.search.probability.quantities import AVERAGES, levels, named_in, random_parts


def consequences(given: tuple[Term, ...], w: Term) -> Iterator[Term]:
    """What is sure has an instance among the hypotheses, at the outcome w."""
    compared = [h for h in given if is_comparison(h)]
    floored, capped = set[Term](), set[Term]()  # the averages that may be bounded from below, and from above
    for h in compared:
        small, large = h.args if "<" in h.op else h.args[::-1]
        atoms = {t for t in subterms(h, under_binders=False) if t.op in AVERAGES}
        floored |= atoms if h.op == "==" else atoms - {small}
        capped |= atoms if h.op == "==" else atoms - {large}
    for guess in _guesses(compared, w):
        small, large = guess.args if "<" in guess.op else guess.args[::-1]
        can_clash = all(t in floored for t in _terms(small)) and all(t in capped for t in _terms(large))
        if can_clash or guess.op == "==":
            yield guess


def _terms(side: Term) -> list[Term]:
    return [t for t in (side, *(side.args if side.op in ("add", "mul") else ())) if t.op in AVERAGES]


def _guesses(compared: list[Term], w: Term) -> Iterator[Term]:
    atoms = [t for t in subterms(*compared, under_binders=False) if t.op in AVERAGES and named_in(t)]
    sure = [h for h in compared if mentions(h, w) and not h.has_binder]
    context = context_of((*(h for h in compared if not h.has_binder and not named_in(h)), *sure))
    means = {body_at(atom, w): atom for atom in atoms if atom.op == "expect"}
    chances = {body_at(atom, w): atom for atom in atoms if atom.op == "probability"}
    for y, mean in means.items():
        parts = random_parts(context, w, y)
        if y not in parts and all(part in means or part is ONE for part in parts):
            yield eq(mean, add(factor * means.get(part, ONE) for part, factor in parts.items()))
    yield from _symmetric(means, sure, w, context)
    for x, y in permutations(means, 2):
        for centre in _fixed_sides(means[x], compared, w)[:2] or [ZERO]:
            yield from _tangents(x, y, means, centre, w, context)
    for atom in atoms:
        yield from _bounds(atom, sure, w, context)
    for (event, chance), (y, mean) in product(chances.items(), means.items()):
        yield from (level * chance <= mean for level in levels(event, y, w))
    for a, b in permutations(atoms, 2):
        if a.op == b.op and a.args[2:] == b.args[2:] and _are_related(a, b, sure):
            yield a <= b
    for a, b in combinations(chances.values(), 2):
        if _are_related(a, b, sure):
            yield from (a + b <= 1, a + b >= 1)


def _are_related(a: Term, b: Term, sure: list[Term]) -> bool:
    return any(named_in(a) & names and named_in(b) & names for names in map(named_in, (a, *sure)))


def _fixed_sides(x: Term, comparisons: list[Term], w: Term) -> list[Term]:
    """What x is compared with, if that is not random."""
    pairs = (pair for h in comparisons for pair in permutations(h.args))
    return [other for side, other in pairs if side is x and not mentions(other, w)]


def _bounds(atom: Term, sure: list[Term], w: Term, context: Context) -> Iterator[Term]:
    """A mean lies where its quantity does. An event may be sure, or impossible."""
    x = body_at(atom, w)
    related = [h for h in sure if named_in(h) & named_in(x)]
    if atom.op == "probability":
        yield from (atom <= 0, atom >= 1) if related else ()
        return
    low, high = context.range(x)[:2]
    yield from [atom >= num(low)] if isinstance(low, fmpq) and low else ()
    yield from [atom <= num(high)] if isinstance(high, fmpq) and high else ()
    for side, other in (pair for h in related for pair in permutations(h.args)):
        for part in [side, *side.args] if side.op in ("abs", "pow") else [side]:
            if mentions(part, w) and not mentions(other, w) and part in subterms(x):
                ends = (other, -other) if part is not side else (other,)
                values = (value for end in ends if not mentions(value := replaced(x, part, end), w))
                yield from (guess for value in values for guess in (atom <= value, atom >= value))


def _tangents(x: Term, y: Term, means: dict[Term, Term], centre: Term, w: Term, context: Context) -> Iterator[Term]:
    """Jensen's inequality, where y is a convex or concave function of x."""
    off = means[x] - centre
    if y is x**2:
        yield means[y] >= centre**2 + 2 * centre * off
    elif y.op == "abs" and y.args[0] is x:
        yield from (means[y] >= means[x], means[y] >= -means[x])
    elif y.op == "log" and y.argument is x:
        yield means[y] <= log(centre) + off / centre
    elif y.op == "exp" and set(parts := random_parts(context, w, y.argument)) - {ONE} == {x}:
        yield means[y] >= exp(parts[x] * centre + parts.get(ONE, ZERO)) * (1 + parts[x] * off)


def _symmetric(means: dict[Term, Term], sure: list[Term], w: Term, context: Context) -> Iterator[Term]:
    """A moment generating function, at two opposite points, is at least what the second moment makes it."""
    for a, b in combinations([y for y in means if y.op == "exp"], 2):
        parts = random_parts(context, w, a.argument)
        if len(parts) == 1 and not context.poly(a.argument + b.argument):
            ((x, factor),) = parts.items()
            low = context.range(x**2).low
            squares = [means[x**2]] if x**2 in means else _fixed_sides(x**2, sure, w)
            for square in squares or [num(low) if isinstance(low, fmpq) else ZERO]:
                yield means[a] + means[b] >= 2 + factor**2 * square
