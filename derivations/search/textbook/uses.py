"""The values at which a theorem of the library bounds an average in a step, and the way from it to that bound."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from derivations.kernel import terms
from derivations.kernel.claims import Claim
from derivations.kernel.composition import FILTRATION, Instance, Value
from derivations.kernel.intervals import NEGATIVE, POSITIVE
from derivations.kernel.terms import ALGEBRA, OUTCOME, Symbol, Term, make
from derivations.search.textbook.deviations import Deviation, Sample, Survey, W, mean


class Summand(NamedTuple):
    """The term of a sample or its negative, with its range, and the mean of the whole."""

    sample: Sample
    low: Term | None
    high: Term | None
    centre: Term

    def negated(self) -> Summand:
        low, high = (end and -end for end in (self.high, self.low))
        return Summand(self.sample._replace(term=-self.sample.term), low, high, -self.centre)


class Setting(NamedTuple):
    """The values of a theorem's symbols, by their names, and the equations under which it is the sharpest on coins."""

    values: Mapping[str, Term]
    heads: Term | None  # the value of the summand there
    tails: Term | None
    ties: tuple[Term, ...] = ()


class Use(NamedTuple):
    """The links follow from the mean, and the premise from them and the conclusions of the instances."""

    deviation: Deviation
    mean: Term
    instances: tuple[Claim, ...]
    links: tuple[Term, ...]
    centre: Term
    bound: Term  # on the average
    summand: Summand
    setting: Setting
    threshold: Term | None  # by which the sample has to exceed its mean

    @property
    def premise(self) -> Term:
        return make(">=" if self.deviation.is_complement else "<=", self.deviation.average, self.bound)


_Settings: TypeAlias = Callable[[Survey, Summand], Iterator[Setting]]


def _in_a_range(survey: Survey, summand: Summand) -> Iterator[Setting]:
    sample, low, high, _ = summand
    if low and high:
        yield Setting({"X": sample.term, "a": low, "b": high}, high, low)


def _of_a_martingale(survey: Survey, summand: Summand) -> Iterator[Setting]:
    sample, low, high, _ = summand
    said = (part for h in survey.said_of(sample.term) for part in terms.subterms(h) if part.op == "known")
    levels = [known.level for known in said if known.level.sort == ALGEBRA]
    if low and high and levels:
        size = survey.context.normal(
            high if survey.context.normal(low + high) is terms.ZERO else make("max", high, -low)
        )
        yield Setting({"D": sample.term, "c": size, FILTRATION.name: levels[0]}, size, -size)


def _with_a_variance(survey: Survey, summand: Summand) -> Iterator[Setting]:
    sample, _, high, centre = summand
    each = survey.context.normal(centre / (sample.size or 1))
    variance, is_central = survey.variance(sample)
    centred = sample.term - mean(sample.term) if is_central else sample.term
    if high:
        tie = terms.eq(sample.total(mean(centred**2)), variance)
        yield Setting({"X": centred, "b": survey.context.normal(high - each), "v": variance}, high, None, (tie,))


def _sub_gaussian(survey: Survey, summand: Summand) -> Iterator[Setting]:
    sample, _, _, centre = summand
    if proxy := survey.proxy(sample.term):
        sigma = survey.context.normal(terms.sqrt(proxy))
        yield Setting({"X": sample.term - centre, "sigma": sigma}, centre + sigma, centre - sigma)


class Theorem(NamedTuple):
    title: str
    result: str  # its name in the library
    settings: _Settings
    is_of_sums: bool = True
    is_of_tails: bool = True


THEOREMS = {
    "hoeffding": [Theorem("Hoeffding's inequality", "hoeffding", _in_a_range)],
    "hoeffding_lemma": [
        Theorem("Hoeffding's lemma", "hoeffding_lemma", _in_a_range, is_of_sums=False, is_of_tails=False),
        Theorem("Hoeffding's lemma, for independent terms", "hoeffding_mgf", _in_a_range, is_of_tails=False),
    ],
    "azuma": [Theorem("Azuma's inequality", "azuma", _of_a_martingale)],
    "bernstein": [Theorem("Bernstein's inequality", "bernstein", _with_a_variance)],
    "sub_gaussian_tail": [Theorem("the sub-Gaussian tail bound", "sub_gaussian_tail", _sub_gaussian, is_of_sums=False)],
}


def fits(theorem: Theorem, deviation: Deviation) -> bool:
    return (theorem.is_of_sums, theorem.is_of_tails) == (bool(deviation.sample.size), bool(deviation.level))


def uses(theorem: Theorem, stated: Claim, survey: Survey, deviation: Deviation, centre: Term) -> Iterator[Use]:
    """`stated` is the library's statement, and `centre` the mean of the sample."""
    sample, scale, normal = deviation.sample, deviation.scale, survey.context.normal
    summand, offset = Summand(sample, *survey.range_of(sample.term), centre), scale * centre + deviation.shift
    said = terms.eq(sample.total(mean(sample.term)), centre)
    if deviation.level is None:
        for setting in theorem.settings(survey, summand):
            (instance,) = _instances(stated, sample, {**setting.values, "theta": scale})
            factor = normal(terms.exp(offset))
            link = terms.eq(deviation.average, factor * instance.shows.left)
            bound = factor * instance.shows.right
            yield Use(deviation, said, (instance,), (link,), centre, bound, summand, setting, None)
        return
    if survey.context.sign(survey.context.poly(scale)) & (NEGATIVE | POSITIVE) == NEGATIVE:
        summand, scale = summand if deviation.is_two_sided else summand.negated(), -scale
    threshold = normal((deviation.level - (0 if deviation.is_two_sided else offset)) / scale)
    for setting, other in zip(*(theorem.settings(survey, s) for s in (summand, summand.negated())), strict=False):
        tail, *both = _instances(stated, sample, {**setting.values, "t": threshold})
        opposite = _instances(stated, sample, {**other.values, "t": threshold})[0]
        instances = (tuple(both) or (tail, opposite)) if deviation.is_two_sided else (tail,)
        chance, bound = (terms.add(instance.shows.args[side] for instance in instances) for side in (0, 1))
        links = _inclusion(deviation, chance)
        bound = 1 - bound if deviation.is_complement else bound
        yield Use(deviation, said, instances, links, centre, bound, summand, setting, threshold)


def _inclusion(deviation: Deviation, chance: Term) -> tuple[Term, ...]:
    own = deviation.average
    if not deviation.is_complement:
        return (own <= chance,)
    other = make("probability", own.variable, terms.negation(own.body))
    return terms.eq(own + other, 1), other <= chance


def _instances(stated: Claim, sample: Sample, named: Mapping[str, Term]) -> list[Claim]:
    """One for each part of the conclusion. The kernel puts the values in, so that none is captured."""
    named = {**named, **({"n": sample.size} if sample.size else {})}
    values: dict[Symbol, Value] = {}
    for use in terms.subterms(*stated.given, stated.shows):
        if isinstance(use.data, Symbol) and use.data.name in named:
            parameters = tuple(W if arg.sort == OUTCOME else sample.place for arg in use.args)
            values[use.data] = Value(parameters, named[use.data.name])
    if FILTRATION.name in named:
        values[FILTRATION] = Value((sample.place,), named[FILTRATION.name])
    instance = Instance(stated, values, {})
    # The kernel's own premises come first: that a count is an integer, and that a filtration grows.
    own = {*terms.conjuncts(*map(instance.of, stated.goal().given))}
    given = (*(h for h in terms.conjuncts(instance.formula.premise) if h not in own), *map(instance.of, stated.given))
    return [Claim(given, instance.of(part)) for part in terms.conjuncts(stated.shows)]
