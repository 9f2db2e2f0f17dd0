"""What a step's tail probabilities and generating functions are about, and what its hypotheses say of that.

All of it is a guess, which the kernel then has to prove.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from derivations.kernel import terms
from derivations.kernel.context import context_of
from derivations.kernel.terms import INTEGER, ONE, OUTCOME, ZERO, Term, make
from derivations.printing import moments_of
from derivations.rewriting import replaced
from derivations.search.probability.quantities import named_in, random_parts
from derivations.search.tactics.matching import matches

MOST_MEANS = 3
W = terms.var("ω", OUTCOME)


class Sample(NamedTuple):
    """A sum of `term` over `place` from 1 to `size`. With no size it is the term alone."""

    place: Term
    term: Term
    size: Term | None

    def total(self, each: Term) -> Term:
        return each if self.size is None else make("sum", self.place, each, 1, self.size)


class Deviation(NamedTuple):
    """An average in a step, whose subject is `scale` times the sample plus `shift`.

    It is the mean of the exponential of that; or the chance that it is at least `level`, in size if `is_two_sided`.
    """

    average: Term
    sample: Sample
    scale: Term
    shift: Term
    level: Term | None = None
    is_two_sided: bool = False
    is_complement: bool = False  # the average is the chance that this does not happen


def mean(x: Term) -> Term:
    return make("expect", W, x)


def _is_a_variance(term: Term) -> bool:
    return term.op == "expect" and len(moments_of(term)) == 1


def is_random(term: Term) -> bool:
    return any(part.sort == OUTCOME for part in terms.subterms(term))


def is_definition(hypothesis: Term) -> bool:
    """Of one random quantity by others."""
    if hypothesis.op != "forall" or hypothesis.variable.sort != OUTCOME:
        return False
    w, said = hypothesis.args
    is_named = said.op == "==" and said.left.op == "call" and w in said.left.args
    return is_named and said.left.data not in named_in(said.right)


def bounds_a_generating_function(hypothesis: Term) -> bool:
    is_general = hypothesis.op == "forall" and hypothesis.variable.sort == terms.REAL and hypothesis.body.op == "<="
    return is_general and hypothesis.body.left.op == "expect" and hypothesis.body.right.op == "exp"


def opened(goal: Term, given: Sequence[Term]) -> tuple[Term, Sequence[Term]]:
    """Such a bound at a new variable, from those of the hypotheses there and, for a lower tail, at minus it."""
    if not bounds_a_generating_function(goal):
        return goal, given
    theta, known = terms.fresh(goal.variable, goal, *given), filter(bounds_a_generating_function, given)
    return terms.body_at(goal, theta), [*(terms.body_at(h, x) for h in known for x in (theta, -theta)), *given]


def unfolded(term: Term, given: Sequence[Term]) -> Term:
    for definition in filter(is_definition, reversed(given)):
        for w in {part for part in terms.subterms(term) if part.op == "var" and part.sort == OUTCOME}:
            term = _put(term, *terms.body_at(definition, w).args)
    return term


def _put(term: Term, old: Term, new: Term) -> Term:
    return new if term is old else terms.rebuilt(term, (_put(arg, old, new) for arg in term.args))


class Survey:
    """Of one step, under its hypotheses and its customs."""

    def __init__(self, shows: Term, given: Sequence[Term]) -> None:
        self.shows, self.given = shows, given
        self.unfolded = [unfolded(h, given) for h in given if not is_definition(h)]
        self.context = context_of(tuple(h for h in given if not is_random(h)))
        self.index = terms.fresh(terms.var("i", INTEGER), shows, *given)

    def deviations(self) -> Iterator[Deviation]:
        larger = self.shows.args[self.shows.op[0] == "<"]
        for average in terms.subterms(self.shows, under_binders=False):
            if average.op not in ("expect", "probability") or W in average.free:
                continue
            body = unfolded(terms.body_at(average, W), self.given)
            if body.op == "exp" and (found := self._linear(body.argument)):
                yield Deviation(average, *found)
            elif body.op in ("<", "<=", ">", ">="):
                is_complement = average is larger
                yield from self._tails(average, terms.negation(body) if is_complement else body, is_complement)

    def _tails(self, average: Term, event: Term, is_complement: bool) -> Iterator[Deviation]:
        excess = event.left - event.right if event.op[0] == ">" else event.right - event.left
        parts = random_parts(self.context, W, excess)
        level = -parts.pop(ONE, ZERO)
        for part, weight in parts.items() if len(parts) == 1 else ():
            if part.op == "abs" and (found := self._linear(part.argument)):
                yield Deviation(average, *found, level / weight, True, is_complement)
            elif found := self._linear(excess):
                yield Deviation(average, *found, ZERO, False, is_complement)

    def _linear(self, x: Term) -> tuple[Sample, Term, Term] | None:
        parts = random_parts(self.context, W, x)
        shift = parts.pop(ONE, ZERO)
        if len(parts) != 1:
            return self._increments(parts, shift)
        ((part, scale),) = parts.items()
        if part.op != "sum":
            return Sample(self.index, part, None), scale, shift
        if part.high is terms.INFINITY:
            return None
        place, count = (self.context.normal(t) for t in (self.index + part.low - 1, part.high - part.low + 1))
        return Sample(self.index, terms.body_at(part, place), count), scale, shift

    def _increments(self, parts: dict[Term, Term], shift: Term) -> tuple[Sample, Term, Term] | None:
        """`M[n] - M[0]` is the sum of its steps."""
        for start, end in (list(parts), list(parts)[::-1]) if len(parts) == 2 else ():
            if start.op == "call" and start.args == (ZERO, W) and start.data == end.data:
                after, before = (terms.call(end.data, k, W) for k in (self.index, self.index - 1))
                return Sample(self.index, after - before, end.args[0]), parts[end], shift
        return None

    def said_of(self, x: Term) -> list[Term]:
        """The hypotheses, at the values that it has for their variables and without their premises."""

        def opened(h: Term) -> Iterator[Term]:
            if h.op == "forall":
                values = [W] if h.variable.sort == OUTCOME else matches(h.variable, h.body, [x])[:1]
                yield from opened(terms.body_at(h, values[0])) if values else [h]
            elif h.op in ("implies", "and"):
                yield from (said for part in h.args[h.op == "implies" :] for said in opened(part))
            else:
                yield h

        return [said for h in self.unfolded if named_in(h) & named_in(x) for said in opened(h)]

    def range_of(self, x: Term) -> tuple[Term | None, Term | None]:
        """Fixed bounds below and above."""
        if x.op == "if" and x.then.op == x.otherwise.op == "num":
            return make("min", x.then, x.otherwise), make("max", x.then, x.otherwise)
        lows, highs, normal = list[Term](), list[Term](), self.context.normal
        for said in self.said_of(x):
            if said.op == "or" and all(case.op == "==" and case.left is x for case in said.args):
                lows.append(said.args[0].right)
                highs.append(said.args[-1].right)
            elif terms.is_comparison(said) and said.op != "!=":
                small, large = said.args[:: -1 if said.op[0] == ">" else 1]
                is_size = small.op == "abs"
                if (
                    W not in large.free
                    and W not in (offset := normal(small.args[0] - x if is_size else small - x)).free
                ):
                    lows += [-large - offset] * is_size
                    highs.append(large - offset)
                elif W not in small.free and W not in (offset := normal(large - x)).free:
                    lows.append(small - offset)
        if not (lows or highs) and x.op == "mul":
            return self._range_of_multiple(x)
        return (normal(lows[-1]) if lows else None), (normal(highs[-1]) if highs else None)

    def _range_of_multiple(self, x: Term) -> tuple[Term | None, Term | None]:
        fixed, random = ([f for f in x.args if (W in f.free) == is_so] for is_so in (False, True))
        low, high = self.range_of(terms.mul(random)) if fixed else (None, None)
        if low is None or high is None:
            return None, None
        weight, normal = terms.mul(fixed), self.context.normal
        centre, radius = weight * (low + high) / 2, make("abs", weight) * (high - low) / 2
        return normal(centre - radius), normal(centre + radius)

    def _moments(self, sample: Sample) -> Iterator[tuple[Term, Term, bool]]:
        """Each average that a hypothesis gives a value or a bound, with that, and whether it is one of a square."""
        for said in self.said_of(sample.term):
            for average, value in (said.args, said.args[::-1]) if said.op in ("==", "<=", ">=") else ():
                means = [part for part in terms.subterms(average) if part.op in ("expect", "probability")]
                if means and W not in said.free and not is_random(value):
                    yield average, value, any(part.body.op == "pow" for part in means)

    def centres(self, deviation: Deviation) -> list[Term]:
        """Guesses at the mean of the sample, first those that leave the least of the shift."""

        def rest(centre: Term) -> int:
            return len(self.context.poly(deviation.scale * centre + deviation.shift))

        sample = deviation.sample
        values = [value for _, value, is_square in self._moments(sample) if not is_square]
        averages = (t for t in terms.subterms(self.shows) if t.op == "expect" and t is not deviation.average)
        values += [average for average in averages if average.free <= self.shows.free]
        found = [*map(sample.total, values), *(value for value in values if sample.place not in value.free)]
        guesses = dict.fromkeys([*map(self.context.normal, found), sample.total(mean(sample.term)), ZERO])
        return sorted(guesses, key=rest)[:MOST_MEANS]

    def variance(self, sample: Sample) -> tuple[Term, bool]:
        """A bound on the sum of the mean squares of its terms, and whether those are taken about their means."""
        for average, value, is_square in self._moments(sample):
            if is_square:
                whole = value if average.op == "sum" else self.context.normal(sample.total(value))
                return whole, any(map(_is_a_variance, terms.subterms(average)))
        is_central = any(map(_is_a_variance, terms.subterms(self.shows)))
        return sample.total(mean((sample.term - mean(sample.term) if is_central else sample.term) ** 2)), is_central

    def proxy(self, x: Term) -> Term | None:
        """The σ² in a bound `exp(θ² σ²/2)` on its generating function."""
        for h in self.given:
            if bounds_a_generating_function(h) and named_in(h) >= named_in(x):
                return self.context.normal(2 * replaced(h.body.right.argument, h.variable, ONE))
        return None
