"""Moves for independence and for equal laws: the mean of a product factors, and a condition on other things is idle."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from derivations.kernel.claims import Goal
from derivations.kernel.terms import (
    INFINITY,
    ONE,
    ZERO,
    Term,
    all_of,
    body_at,
    conjuncts,
    eq,
    exp,
    fresh,
    in_range,
    is_comparison,
    make,
    mentions,
    mul,
    num,
    rebuilt,
    substitute,
    subterms,
)
from derivations.printing import moments_of
from derivations.rewriting import replaced
from derivations.search.probability import means
from derivations.search.probability.algebras import speaks_of_independence
from derivations.search.probability.means import Mean
from derivations.search.probability.quantities import (
    AVERAGES,
    has_mean,
    indicator,
    means_in,
    named_in,
    outcome_for,
    random_parts,
)
from derivations.search.probability.sides import Place, Sides
from derivations.search.scripts import Moves, Script, linearly, using
from derivations.search.tactics.matching import matches
from derivations.search.tactics.shapes import outer_subterms


def is_said_of(goal: Goal, x: Term) -> bool:
    """Whether a hypothesis on independence or on equal laws may bear on it."""
    return any((speaks_of_independence(h) or _alike(h)) and named_in(h) & named_in(x) for h in goal.given)


def _draws(x: Term, w: Term) -> list[Term]:
    return [t for t in subterms(x) if t.op == "call" and w in t.args]


def _splits(w: Term, factors: tuple[Term, ...]) -> Iterator[tuple[list[Term], list[Term]]]:
    """The factors that share a draw with one of them, and the others."""
    for factor in factors[: 1 if len(factors) == 2 else 3]:
        own = [f for f in factors if f is factor or {*_draws(f, w)} & {*_draws(factor, w)}]
        if len(own) < len(factors):
            yield own, [f for f in factors if f not in own]


def factorings(w: Term, part: Term) -> Iterator[Moves]:
    """Each shows that the mean exists, and what it is, if the factors or the terms in it are independent."""

    def by_terms(total: Term, scale: Term, script: Script) -> None:
        product = make("product", total.variable, exp(scale * total.body), total.low, total.high)
        script.fact("mean_of_product", w, product)
        script.fact("same_mean", w, part, product, by=partial(as_sum, product))

    def as_sum(product: Term, script: Script) -> None:
        script.fact("product_as_sum", substitute(product, {w: script.introduce()[0]}))

    def by_factors(first: Term, second: Term, script: Script) -> None:
        script.fact("independent_product", w, first, second)
        for half in (first, second):
            simplify(script, Mean(w), half)

    if part.op == "mul":
        yield from (partial(by_factors, mul(own), mul(rest)) for own, rest in _splits(w, part.args))
    elif part.op == "product":
        yield using("mean_of_product", w, part)
    elif part.op == "pow" and part.base.op == "sum" and part.exponent is num(2):
        yield using("variances_add", w, part.base)
    elif part.op == "exp":
        factors = part.argument.args if part.argument.op == "mul" else (part.argument,)
        scale, random = mul(f for f in factors if not mentions(f, w)), [f for f in factors if mentions(f, w)]
        if len(random) == 1 and random[0].op == "sum" and not mentions(scale, random[0].variable):
            yield partial(by_terms, random[0], scale)


def simplify(script: Script, mean: Mean, part: Term) -> None:
    """Adds what independence and equal laws tell of the mean of one part."""
    if not is_said_of(script.goal, part):
        return
    if mean.level and not script.attempt(lambda trial: mean.fact(trial, "independent_mean", part)):
        return
    if part.op == "sum" and part.high is not INFINITY:
        script.attempt(using("mean_of_sum", mean.w, part))
    any(map(script.attempt, factorings(mean.w, part)))
    if len(draws := _draws(part, mean.w)) == 1:
        for h in script.goal.given:
            if _alike(h) and draws[0].data in named_in(h):
                script.attempt(partial(_as_another, mean.w, draws[0], part, h))


def _alike(hypothesis: Term) -> tuple[Term, Term] | None:
    """The two probabilities, if it says that some quantities have one law."""
    if hypothesis.op not in ("forall", "implies"):
        return None
    said = hypothesis.args[1]
    if said.op == "==" and all(side.op == "probability" and side.body.op == "<=" for side in said.args):
        return (said.left, said.right) if said.left.body.right is hypothesis.args[0] else None
    return _alike(said)


def _as_another(w: Term, draw: Term, part: Term, h: Term, script: Script) -> None:
    while h.op == "implies" or h.body.op != "==":
        values = [] if h.op == "implies" else matches(h.variable, h.body, [draw])
        if h.op != "implies" and not values:
            return
        h = script.instance(h, values[0]) if values else script.detach(h)
    own, other = (body_at(chance, w).left for chance in h.body.args)
    if own is draw and other is not draw:
        script.fact("same_law", w, own, other, part)


def samples(script: Script, sides: Sides) -> Iterator[Moves]:
    """The mean square of a sum of independent terms, and the mean of their product, by those of each."""
    w = outcome_for(script.goal.shows, *script.goal.given)

    def replace(place: Place, value: Term, by: Moves | None, trial: Script) -> None:
        trial.have(eq(place.factor, value), by)
        trial.have(sides.putting(place, value))

    if not any(h.op == "mutual" for h in script.goal.given):
        return
    for place in sides.places("expect"):
        x = body_at(place.factor, w)
        if value := _variances(script, w, place.factor):
            yield partial(replace, place, value, partial(_by_expanding, w, place.factor, value))
        elif len(parts := random_parts(script.context, w, x)) == 1:
            ((part, weight),) = parts.items()
            for moves in factorings(w, part) if part.op in ("product", "exp") else ():
                yield partial(_by_product, sides, place, weight, moves)


def _variances(script: Script, w: Term, mean: Term) -> Term | None:
    """What it is, if it is the mean square of a multiple of a sum, plus a constant."""
    x = body_at(mean, w)
    if x.op != "pow" or x.exponent is not num(2):
        return None
    parts = random_parts(script.context, w, x.base)
    constant = parts.pop(ONE, ZERO)
    if [part.op for part in parts] != ["sum"] or INFINITY in next(iter(parts)).args:
        return None
    ((total, weight),) = parts.items()
    k, term, low, high = total.args
    spread = weight**2 * make("sum", k, Mean(w)((term - Mean(w)(term)) ** 2), low, high)
    return spread if moments_of(mean) else spread + (weight * make("sum", k, Mean(w)(term), low, high) + constant) ** 2


def _by_expanding(w: Term, mean: Term, value: Term, script: Script) -> None:
    """The kernel has it for a plain sum. Each variance, and the whole square, are multiplied out."""
    x = body_at(mean, w)
    total = next(iter(random_parts(script.context, w, x.base)))
    squares = conjuncts(script.fact("variances_add", w, total))[-1].right.args[0]
    variances = next(t for t in outer_subterms(value) if t.op == "sum")
    script.fact("fold_congruent", variances, squares)
    script.fact("mean_of_sum", w, total)
    for own in means_in(mean, x):
        if own.free <= mean.free:
            means.expand(own, script)


def _by_product(sides: Sides, place: Place, weight: Term, moves: Moves, script: Script) -> None:
    before = script.goal.given
    moves(script)
    new = (h for h in script.goal.given if h not in before and h.op == "==" and h.right.op == "product")
    for said in list(new)[-1:]:
        script.have(eq(place.factor, weight * said.right), linearly)
        script.have(sides.putting(place, weight * said.right))


def equal_terms(script: Script, sides: Sides) -> Iterator[Moves]:
    """A sum or a product of means, which the hypotheses make the same at every index."""

    def folded(fold: Term, value: Term, trial: Script) -> None:
        same = rebuilt(fold, (fold.variable, value, fold.low, fold.high))
        trial.fact(*(("equal_factors", fold, value) if fold.op == "product" else ("fold_congruent", fold, same)))
        count = script.context.normal(fold.high - fold.low + 1)
        trial.have(eq(fold, whole := value**count if fold.op == "product" else count * value), linearly)
        trial.have(replaced(sides.formula, fold, whole))

    folds = [t for t in outer_subterms(sides.formula) if t.op in ("sum", "product") and t.high is not INFINITY]
    for fold in (fold for fold in folds if has_mean(fold.body)):
        k = fresh(fold.variable, fold, *script.goal.given)
        value = body_at(fold, k)
        universals = [h for h in script.goal.given if h.op == "forall" and h.variable.sort == k.sort]
        for h in sorted(universals, key=lambda h: bool(_alike(h))):
            value = _settled(value, body_at(h, k), k, script)
        if not mentions(value, k):
            yield partial(folded, fold, value)
            return


def _settled(term: Term, said: Term, k: Term, script: Script) -> Term:
    """With what is said of the index k put in, where that leaves the index out."""
    said = said.conclusion if said.op == "implies" else said
    if pair := _alike(said):
        own, other = (chance.body.left for chance in pair)
        draws = [t for t in subterms(term) if t.data == own.data and t.args[:-1] == own.args[:-1] and k in t.free]
        return _put(term, {draw: rebuilt(other, (*other.args[:-1], draw.args[-1])) for draw in draws if other.args})
    if said.op != "==" or said.left.op not in AVERAGES or mentions(said.right, k):
        return term
    normal = script.context.normal
    return _put(term, {m: said.right for m in means_in(term) if normal(m) is normal(said.left)})


def _put(term: Term, values: dict[Term, Term]) -> Term:
    return values.get(term) or rebuilt(term, (_put(a, values) for a in term.args))


def events(script: Script, sides: Sides) -> Iterator[Moves]:
    """The chance that independent events all happen."""
    w = outcome_for(script.goal.shows, *script.goal.given)
    for place in sides.places("probability"):
        event = body_at(place.factor, w)
        if not any(speaks_of_independence(h) and named_in(h) & named_in(event) for h in script.goal.given):
            continue
        if event.op == "and":
            for own, rest in _splits(w, conjuncts(event)):
                yield partial(_both, sides, place, w, all_of(*own), all_of(*rest))
        elif found := _for_each_index(event):
            yield partial(_all, sides, place, w, *found)


def _both(sides: Sides, place: Place, w: Term, a: Term, b: Term, script: Script) -> None:
    def factored(side: Script) -> None:
        for event in (a, b, whole):
            side.fact("probability_as_mean", w, event)
        side.fact("independent_product", w, indicator(a), indicator(b))
        side.fact("same_mean", w, indicator(whole), indicator(a) * indicator(b))

    whole, value = body_at(place.factor, w), make("probability", w, a) * make("probability", w, b)
    script.have(eq(place.factor, value), factored)
    script.have(sides.putting(place, value))


def _for_each_index(event: Term) -> tuple[Term, Term, Term, Term] | None:
    """An index, an event and the limits, if it says that of all; as does a bound on the largest or the least term."""
    if event.op == "forall" and event.body.op == "implies":
        k, (where, each) = event.variable, event.body.args
    elif is_comparison(event) and (extremum := next((a for a in event.args if a.op in ("sup", "inf")), None)):
        k = fresh(extremum.variable, event)
        where, each = (
            substitute(extremum.condition, {extremum.variable: k}),
            replaced(event, extremum, body_at(extremum, k)),
        )
    else:
        return None
    limits = (where.args[0].args[0], where.args[1].args[-1]) if where.op == "and" and where.args[1:] else ()
    return (k, each, *limits) if limits and where is in_range(k, *limits) else None


def _all(sides: Sides, place: Place, w: Term, k: Term, each: Term, low: Term, high: Term, script: Script) -> None:
    chance, product = script.fact("independent_events", w, make("product", k, indicator(each), low, high)).args
    script.have(eq(place.factor, chance))
    script.have(sides.putting(place, product))
