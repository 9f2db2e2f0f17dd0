"""A real distribution on which a misquoted bound fails: coins at the ends of the range that the theorem allows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

from flint import fmpq

from derivations.kernel import terms
from derivations.kernel.claims import Claim
from derivations.kernel.terms import IllFormedError, Term, num
from derivations.search.slips.instances import is_about_a_law
from derivations.search.slips.points import Points
from derivations.search.textbook.coins import Coins
from derivations.search.textbook.deviations import W, is_definition, unfolded
from derivations.search.textbook.uses import Use
from derivations.search.witnesses import Witness
from derivations.theory.readings import Reading

_COUNTS = (1, 2, 4, 6)
_BIASES = (fmpq(1, 2), fmpq(1, 4))
_SHARES = (fmpq(1), fmpq(9, 10), fmpq(99, 100))  # of the largest deviation; an event may be strict


def failure(reading: Reading, use: Use, given: Sequence[Term], proves: Callable[[Claim], bool]) -> Witness | None:
    """The kernel confirms it. A hypothesis on a whole generating function is proved of the coins."""
    shows, sample = unfolded(reading.claim.shows, given), use.summand.sample
    given = [unfolded(h, given) for h in given if not is_definition(h)]
    laws = [h for h in given if is_about_a_law(h) and any(t.op == "exp" for t in terms.subterms(h))]
    draws = [t for t in terms.subterms(sample.term) if t.op == "call" and W in t.args]
    walks = frozenset(draw.data for draw in draws if sum(other.data == draw.data for other in draws) > 1)
    for (counts, size), bias in product(_sizes(sample.size), _BIASES):
        coins = Coins(counts, range(1, size + 1), bias, walks)
        with suppress(ArithmeticError, IllFormedError):
            small = replace(reading, claim=Claim((), coins.of(shows)))
            plain = terms.conjuncts(*(coins.of(h) for h in given if h not in laws), *_at_the_ends(coins, use))
            for edge in _edges(coins, use):
                points = Points(small, [*plain, *edge])
                if points.failures and (found := points.confirmed()):
                    if not all(proves(Claim((), _at(found, coins.of(law)))) for law in laws):
                        break
                    values = {variable.data.name: value for variable, value in counts.items()}
                    return found._replace(values={**values, "P(heads)": num(bias), **found.values})
    return None


def _at(point: Witness, formula: Term) -> Term:
    values = ((variable, point.values.get(variable.data.name)) for variable in formula.free)
    return terms.substitute(formula, {variable: value for variable, value in values if isinstance(value, Term)})


def _sizes(count: Term | None) -> list[tuple[dict[Term, Term], int]]:
    if count is None or count.op == "num":
        return [({}, int(count.data.p) if count else 1)]
    return [({count: num(size)}, size) for size in _COUNTS] if count.op == "var" else []


def _at_the_ends(coins: Coins, use: Use) -> Iterator[Term]:
    sample, setting = use.summand.sample, use.setting
    for k, (is_heads, end) in product(coins.indices, ((True, setting.heads), (False, setting.tails))):
        if end:
            yield coins.when_all(terms.substitute(terms.eq(sample.term, end), {sample.place: num(k)}), W, is_heads)
    yield from map(coins.of, setting.ties)


def _edges(coins: Coins, use: Use) -> Iterator[list[Term]]:
    """The tail is just the toss of all heads, or else anywhere."""
    if use.threshold:
        sample = use.summand.sample
        largest = coins.when_all(sample.total(sample.term) - use.summand.centre, W, True)
        yield from ([terms.eq(coins.of(use.threshold), num(share) * largest)] for share in _SHARES)
    yield []
