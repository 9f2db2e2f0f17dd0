"""One displayed relation as a `Reading`: its claim, the facts that bear on it, and all that a point must respect."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from derivations.kernel import terms
from derivations.kernel.claims import Claim
from derivations.kernel.definedness import defined
from derivations.kernel.terms import INTEGER, IllFormedError, Term
from derivations.printing import show
from derivations.readers.elaborate import claims
from derivations.readers.elaborate.calls import Calls, Habits
from derivations.readers.elaborate.choices import Choices
from derivations.readers.elaborate.context import OMEGA, Notes
from derivations.readers.elaborate.customs import Customs
from derivations.readers.elaborate.formulas import Elaborator
from derivations.readers.elaborate.generality import General
from derivations.readers.elaborate.grouping import Grouper
from derivations.readers.elaborate.integers import Sorter
from derivations.readers.elaborate.marks import as_printed, meaning, shown
from derivations.readers.elaborate.obstacles import Obstacles
from derivations.readers.elaborate.quotes import Quoter
from derivations.readers.elaborate.relevance import Relevance
from derivations.readers.elaborate.sorts import Sorts
from derivations.readers.elaborate.uses import Uses
from derivations.readers.math.names import spelling
from derivations.readers.math.tree import Kind, Node, index_keys, names_in
from derivations.readers.prose.assertions import Assertion
from derivations.readers.prose.clauses import bounds
from derivations.readers.prose.scopes import Fact, free_keys
from derivations.readers.tex.tokens import UnreadError
from derivations.theory.readings import Premise, Reading

MOST_ELSEWHERE = 12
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
        self.relevance = relevance = Relevance(self.scope)
        keys = relevance.expanded(free_keys(tree) - {"e"})
        is_plain = all(map(relevance.is_plain, keys - index_keys(tree) - {"pi", "ⅇ"}))
        select = relevance.connected if is_plain else relevance.needed
        certain = [fact for fact in self.scope.facts if not fact.is_doubt]
        self.facts = select(keys, certain)
        self.keys = keys.union(*map(relevance.keys, self.facts))
        self.earlier = relevance.earlier(self.keys, tree)
        wider = self.keys.union(*(step.fact.keys for step in self.earlier))
        self.background = [fact for fact in relevance.needed(wider, certain) if fact not in self.facts]
        self.doubts = [fact for fact in select(self.keys, self.scope.facts) if fact.is_doubt]
        self.elsewhere = self.said_elsewhere()
        read_along = [*self.facts, *(step.fact for step in self.earlier), *self.background]
        self.others = [*(fact.relation for fact in read_along), *relevance.bodies(relevance.expanded(wider))]
        self.calls = Calls(self.scope, document.habits, [tree], document.is_chancy)

    def said_elsewhere(self) -> list[Fact]:
        """The conditions on its symbols that are out of scope. One that the scope restates is withdrawn."""
        found, stated = dict[Node, Fact](), {fact.relation for fact in self.scope.facts}
        for fact in self.document.conditions:
            own = fact.keys - index_keys(fact.relation) - {"e"}
            if not own or not own <= self.keys or fact.relation in stated or fact.is_figure:
                continue
            is_restated = any(bounds(fact.relation, key) & bounds(f.relation, key) for key in own for f in self.facts)
            if not (is_restated and len(own) == 1) and not any(
                self.scope[key].is_any or self.scope[key].is_pinned for key in own
            ):
                found[fact.relation] = replace(fact, is_doubt=True)
        return sorted(found.values(), key=lambda f: abs(f.moment.sentence - self.assertion.moment.sentence))[
            :MOST_ELSEWHERE
        ]

    def elaborator(self, choices: Choices) -> tuple[Elaborator, Node]:
        group, usual = Grouper(self.calls, choices), Grouper(self.calls, Choices())
        tree = group(self.tree)
        sorts = Sorts(self.scope, self.document.uses, tree, [usual(other) for other in self.others])
        return Elaborator(sorts, group, Notes()), tree

    def reading(self, choices: Choices) -> tuple[Reading, tuple[str, ...]]:
        """With the conventions that it used. Raises `UnreadError`."""
        at, tree = self.elaborator(choices)
        marked, notes = claims.claimed(replace(at, is_editable=True), tree), at.notes
        remarks, presumed, aside = [*notes.remarks], _presumed(at), notes.aside or self.assertion.hedge.obstacle
        stated = {
            fact: self.stated(at, fact) for fact in (*self.facts, *self.background, *self.doubts, *self.elsewhere)
        }
        steps = {step.number: self.stated(at, step.fact, is_step=True) for step in self.earlier}
        alternatives = self.alternatives(at, tree, choices, as_printed(marked))
        formulas = [g.formula for fact, g in stated.items() if g and not fact.is_doubt]
        sort = Sorter(self.scope, notes, map(meaning, [marked, *formulas, *(g.formula for g in steps.values() if g)]))
        names = {sort.symbol(symbol): name for symbol, name in notes.keys.items()}
        shows = sort(meaning(marked))
        earlier = {number: sort(meaning(general.formula)) for number, general in steps.items() if general}

        def instances(facts: Sequence[Fact], *wanted: Term, view: object = meaning) -> tuple[Term, ...]:
            found = [
                General(sort(meaning(g.formula)), tuple(map(sort, g.variables)), sort(meaning(g.guard)))
                for f in facts
                if (g := stated[f])
            ]
            around = [*wanted, *(general.formula for general in found if not general.variables)]
            return terms.conjuncts(*(formula for general in found for formula in general.stated_for(around)))

        restricted = {
            names[v.data].key
            for c in terms.conjuncts(defined(shows))
            if terms.is_comparison(c)
            for v in c.free
            if v.data in names
        }
        conventions = [fact for fact in self.doubts if fact.is_convention and fact.subjects & restricted]
        given = instances([*self.facts, *conventions], shows)
        displays = {sort(meaning(g.formula)): sort(shown(g.formula)) for g in stated.values() if g}
        claim, customs = Claim(given, shows), Customs(at.sorts, names, self.facts, shows, given)
        obstacles = Obstacles(self.relevance, tree, self.facts)
        existential = obstacles.existential()
        unread = next(
            (
                f"the condition `{fact.relation}` was not read"
                for fact in (*self.facts, *self.doubts)
                if not stated[fact]
            ),
            "",
        )
        obstacle, remedy = obstacles.meaning(claim, names) or (
            unread or obstacles.unsaid(self.assertion.hedge.grounds),
            "",
        )
        if existential:
            obstacle, remedy = (
                f"it may be meant for some {existential}, and not for every one",
                remedy or f"real {spelling(existential)}",
            )
        if existential in free_keys(tree) and not aside:
            aside = obstacle
        if claims.may_be_an_update(tree) and not aside and not self.earlier:
            aside = "it may be an update rule, and no claim"
        integers = sorted(f"{show(v)} is an integer" for v in terms.all_of(shows, *given).free if v.sort == INTEGER)
        reading = Reading(
            claim,
            Claim(tuple(displays.get(formula, formula) for formula in given), sort(shown(marked))),
            presumed=presumed,
            customs=tuple(customs.premises()),
            domain=tuple(map(sort, notes.domain)),
            positive=frozenset(customs.positive()),
            earlier=tuple(earlier.items()),
            background=tuple(
                f for f in instances([*self.facts, *self.background], shows, *earlier.values()) if f not in given
            ),
            doubts=(*instances(self.doubts, shows, *given), *customs.doubts()),
            elsewhere=instances(self.elsewhere, shows, *given),
            alternatives=tuple(Premise(sort(formula), text) for text, formula in alternatives),
            operations=notes.operations,
            editable=sort(as_printed(marked)),
            sites=() if aside else tuple(self.document.quoter.sites(tree, notes.marks.found_in(marked))),
            obstacle=obstacle,
            remedy=remedy,
            aside=aside,
            is_bare_algebra=self.assertion.is_chained and not self.assertion.hedge.has_reason,
        )
        return reading, (*integers, *remarks)

    def stated(self, at: Elaborator, fact: Fact, is_step: bool = False) -> General | None:
        """None if it cannot be read in just one way."""
        choices, orders = Choices(), at.notes.orders
        at = replace(at, group=Grouper(self.calls, choices), serials={} if fact.is_doubt else fact.serials)
        with suppress(UnreadError, IllFormedError):
            at.notes.aside = ""
            tree = at.group(fact.relation)
            formula = claims.claimed(at, tree) if is_step else at.formula(tree)
            guards = [at.formula(at.group(said)) for _, ranges in fact.over for said in ranges]
            variables = [meaning(at.term(Node(Kind.NAME, key))) for key, _ in fact.over]
            variables = [v for v in variables if v.op == "var"]
            for variable, (_, ranges) in zip(variables, fact.over, strict=False):
                guards += [variable >= 1] * (not ranges and _is_more_than_an_index(meaning(formula), variable))
            is_sure = not (is_step or fact.is_case or fact.is_local) or bool(fact.over)
            is_unclear = choices.others(is_open=True) or at.notes.orders > orders or (is_step and at.notes.aside)
            if fact.is_doubt and not at.sorts.random and OMEGA in terms.subterms(formula):
                return General(terms.TRUE)  # it is about averages, and the step is not
            if not is_unclear:
                return General(formula, (*variables, *[OMEGA] * is_sure), terms.all_of(*guards))
        return None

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


def _is_more_than_an_index(term: Term, variable: Term) -> bool:
    if term.op in ("entry", "call"):
        return variable in term.free and variable not in term.args
    return term is variable or any(_is_more_than_an_index(arg, variable) for arg in term.args)
