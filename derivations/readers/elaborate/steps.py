"""One displayed relation as a `Reading`: its claim, the facts that bear on it, and all that a point must respect."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from derivations.kernel import terms
from derivations.kernel.claims import Claim
from derivations.kernel.terms import INTEGER, IllFormedError, Term
from derivations.printing import show
from derivations.readers.elaborate import claims
from derivations.readers.elaborate.calls import Calls, Habits
from derivations.readers.elaborate.choices import Choices
from derivations.readers.elaborate.context import Notes
from derivations.readers.elaborate.customs import Customs
from derivations.readers.elaborate.draws import Draws
from derivations.readers.elaborate.formulas import Elaborator
from derivations.readers.elaborate.grouping import Grouper
from derivations.readers.elaborate.marks import as_printed, meaning, shown
from derivations.readers.elaborate.obstacles import Obstacles
from derivations.readers.elaborate.quotes import Quoter
from derivations.readers.elaborate.relevance import Relevance
from derivations.readers.elaborate.sorts import Sorts
from derivations.readers.elaborate.surroundings import Surroundings
from derivations.readers.elaborate.uses import Uses
from derivations.readers.math.tree import Node, names_in
from derivations.readers.prose.assertions import Assertion
from derivations.readers.prose.scopes import Fact, free_keys
from derivations.readers.tex.tokens import UnreadError
from derivations.theory.readings import Premise, Reading

MOST_ALTERNATIVES = 6


class Document(NamedTuple):
    """What the whole document shows of its symbols."""

    habits: Habits
    uses: Uses
    conditions: Sequence[Fact]
    is_chancy: bool
    quoter: Quoter


class Assembler:
    """Builds the readings of one step."""

    def __init__(self, assertion: Assertion, tree: Node, document: Document) -> None:
        self.assertion, self.tree, self.document, self.scope = assertion, tree, document, assertion.scope
        self.relevance = Relevance(self.scope)
        self.chosen = self.relevance.selection(tree, document.conditions, assertion.moment)
        self.calls = Calls(self.scope, document.habits, [tree], document.is_chancy)

    def reading(self, choices: Choices) -> tuple[Reading, tuple[str, ...]]:
        """With the conventions that it used. Raises `UnreadError`."""
        chosen, group, usual = self.chosen, Grouper(self.calls, choices), Grouper(self.calls, Choices())
        tree = group(self.tree)
        at = Elaborator(Sorts(self.scope, self.document.uses, tree, list(map(usual, chosen.trees))), group, Notes())
        marked, notes = claims.claimed(replace(at, is_editable=True), tree), at.notes
        remarks, presumed, aside = [*notes.remarks], _presumed(at), notes.aside or self.assertion.hedge.obstacle
        aside = aside or choices.misgiving
        alternatives = self.alternatives(at, tree, choices, as_printed(marked))
        said = Surroundings(at, chosen, marked)
        sort, names = said.sort, said.names
        shows = sort(meaning(marked))
        given = said.instances([*chosen.facts, *said.conventions(shows)], shows)
        draws = Draws(at, shows, sort)
        given, presumed = terms.conjuncts(*given, *draws.given), (*presumed, *draws.premises)
        background = said.instances([*chosen.facts, *chosen.background], shows, *said.earlier.values())
        customs = Customs(at.sorts, names, chosen.facts, shows, given)
        obstacles = Obstacles(self.relevance, tree, chosen.facts)
        obstacle = obstacles.meaning(Claim(given, shows), names) or said.unread()
        if existential := obstacles.existential():
            obstacle = f"it may be meant for some {existential}, and not for every one"
            aside = aside or obstacle * (existential in free_keys(tree))
        if claims.may_be_an_update(tree) and not chosen.earlier:
            aside = aside or "it may be an update rule, and no claim"
        reading = Reading(
            Claim(given, shows),
            Claim(tuple(map(said.displayed, given)), sort.counted(shown(marked))),
            presumed=presumed,
            customs=tuple(customs.premises()),
            domain=tuple(map(sort, notes.domain)),
            positive=frozenset(customs.positive()),
            earlier=tuple(said.earlier.items()),
            background=tuple(formula for formula in background if formula not in given),
            doubts=(*said.recurrences(), *said.instances(chosen.doubts, shows, *given), *customs.doubts()),
            elsewhere=said.instances(chosen.elsewhere, shows, *given),
            assumable=tuple(said.assumable(shows)),
            alternatives=tuple(Premise(sort(formula), text) for text, formula in alternatives),
            operations=notes.operations,
            editable=as_printed(sort(marked)),
            sites=() if aside else tuple(self.document.quoter.sites(tree, notes.marks.found_in(sort(marked)))),
            obstacle=obstacle or obstacles.unsaid(self.assertion.hedge.grounds),
            aside=aside,
            is_bare_algebra=self.assertion.is_chained and not self.assertion.hedge.has_reason,
        )
        integers = sorted(f"{show(v)} is an integer" for v in terms.all_of(shows, *given).free if v.sort == INTEGER)
        return reading, (*integers, *remarks)

    def alternatives(self, at: Elaborator, tree: Node, choices: Choices, printed: Term) -> list[tuple[str, Term]]:
        found = []
        for text, other in choices.others(is_open=False)[:MOST_ALTERNATIVES]:
            with suppress(UnreadError, IllFormedError):
                group = Grouper(self.calls, other)
                found.append((text, meaning(claims.claimed(replace(at, group=group), group(self.tree)))))
        rounded = claims.to_its_digits(tree, meaning(printed))
        return [*found, *([("its decimals are rounded", rounded)] if rounded else [])]


def _presumed(at: Elaborator) -> tuple[str, ...]:
    here = {name.key: name.text for name in names_in(at.sorts.trees[0])}
    fixed = sorted(here[key] for key in at.sorts.presumed_fixed & here.keys())
    said = [
        (list(at.notes.commuted), "is a real number", "are real numbers"),
        (fixed, "is not random", "are not random"),
    ]
    return (
        *at.notes.presumed,
        *(f"{', '.join(names)} {many if names[1:] else one}" for names, one, many in said if names),
    )
