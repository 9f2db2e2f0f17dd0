"""One displayed relation as a claim: the hypotheses that bear on it, and all that a counterexample must respect."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from derivations.kernel import terms
from derivations.kernel.claims import Claim
from derivations.kernel.definedness import defined
from derivations.kernel.terms import Term
from derivations.printing import show
from derivations.readers.latex import customs
from derivations.readers.latex.quantities import facts_about
from derivations.readers.latex.relevance import Relevance, instances
from derivations.readers.latex.scopes import Fact, index_keys, key_of, keys_of
from derivations.readers.latex.sorts import Sorter, entries_of
from derivations.readers.latex.symbols import spelling
from derivations.readers.prose.hedges import Hedge
from derivations.readers.tex.tokens import Token

MOST_EARLIER = 4  # steps that one may lean on


class Reading(NamedTuple):
    claim: Claim
    doubts: tuple[Term, ...] = ()  # what the author may also be assuming
    background: tuple[Term, ...] = ()  # further hypotheses, on opaque quantities that the claim does not mention
    earlier: tuple[tuple[int, Term], ...] = ()  # steps before it, by their place in the document's list
    obstacle: str = ""  # why no point may refute it
    remedy: str = ""  # the directive that would lift the obstacle


@dataclass(frozen=True)
class DisplayedStep:
    sign: Token
    text: str
    display: Token  # where its display starts
    heading: str = ""  # "Lemma 2", "Proof of Lemma 2"
    equation: str | None = None
    readings: tuple[Reading, ...] = ()
    problem: str = ""  # why it has no reading, or more than one
    remarks: tuple[str, ...] = ()  # conventions and definitions that its reading used
    citation: str | None = None


class Assembler(Relevance):
    """Builds the readings of the steps at one place."""

    def reading(self, shows: Term, hedge: Hedge) -> tuple[Reading, tuple[Fact, ...]]:
        """The reading, and the facts that it rests on."""
        scope, certain = self.scope, self.certain(shows)
        is_opaque = not all(map(scope.is_plain, self.expanded(keys_of(shows)) - index_keys(shows)))
        facts = self.needed(shows, certain) if is_opaque else self.connected(keys_of(shows), certain)
        given = instances(facts, shows)
        given += _sizes(shows, given)
        keys = keys_of(shows, *given)
        given += facts_about(terms.all_of(shows, *given), scope.symbols)

        earlier = self.earlier(keys, set(certain))
        wider = terms.all_of(shows, *earlier.values())
        around = (
            self.needed(wider, certain) if is_opaque else self.connected(keys | keys_of(wider), certain, asides=True)
        )
        background = instances([fact for fact in around if fact not in facts], shows)
        background += facts_about(terms.all_of(*background, *earlier.values()), scope.symbols)

        sort = Sorter(scope, [shows, *given])
        claim = Claim(terms.conjuncts(*map(sort, given)), sort(shows))
        doubted = [
            f for f in self.connected(keys, self.facts) if f not in facts and all(map(scope.is_plain, self.keys[f]))
        ]
        doubts = [
            *instances(doubted, shows),
            *customs.ranges(scope, keys - self.definitions.keys(), facts, sort.integers),
            *customs.orders(scope, keys, shows),
        ]
        hindrance = (
            self.hindrance(claim, sort) or self.existential(shows, keys) or (self.obstacle(shows, facts, hedge), "")
        )
        return Reading(
            claim,
            tuple(map(sort, doubts)),
            tuple(formula for formula in map(sort, background) if formula not in claim.given),
            tuple((number, sort(formula)) for number, formula in earlier.items()),
            *hindrance,
        ), tuple(facts)

    def certain(self, shows: Term) -> list[Fact]:
        """The hypotheses. A natural number is not 0 if the step divides by it."""
        restricted = keys_of(*(c for c in terms.conjuncts(defined(shows)) if c.op not in ("integer", "forall")))
        return [fact for fact in self.facts if not fact.is_doubt or (fact.is_convention and fact.subjects & restricted)]

    def earlier(self, keys: set[str], in_force: set[Fact]) -> dict[int, Term]:
        """The last steps that share a symbol with this one, and whose hypotheses still hold."""
        usable = [(step.number, step.shows) for step in self.scope.earlier if in_force.issuperset(step.rests_on)]
        return dict([(n, step) for n, step in usable if (keys_of(step) - index_keys(step)) & keys][-MOST_EARLIER:])

    def hindrance(self, claim: Claim, sort: Sorter) -> tuple[str, str] | None:
        """The first opaque symbol of a claim, with the directive that would free them all."""
        parts, indices = terms.subterms(claim.shows, *claim.given), index_keys(claim.shows)
        opaque = [part for part in parts if part.op in ("var", "entry", "call") and part.data.opaque]
        if not opaque:
            return None
        first = min(opaque, key=lambda part: part.op == "var" and key_of(part) in indices)
        if first.data not in sort.keys:
            return f"{show(first)} is opaque: its value depends on what it means", "% derivations: cite SOURCE"
        why = self.scope.symbols.described.get(sort.keys[first.data], "the text does not say what it ranges over")
        hidden = sorted({sort.keys[part.data] for part in opaque if part.data in sort.keys})
        return f"{show(first)} is not known to be a plain number: {why}", "% derivations: real " + ", ".join(
            map(spelling, hidden)
        )

    def existential(self, shows: Term, keys: set[str]) -> tuple[str, str] | None:
        """A symbol that may only be said to exist. On both sides, it is just carried along by the algebra."""
        if not terms.is_comparison(shows):
            return None
        left, right = (self.expanded(keys_of(side)) for side in shows.args)
        for key in sorted(keys - (left & right)):
            if customs.may_only_exist(self.scope, key, is_equation=shows.op == "==" and key in left | right):
                return f"it may be meant for some {key}, and not for every one", f"% derivations: real {spelling(key)}"
        return None

    def obstacle(self, shows: Term, facts: list[Fact], hedge: Hedge) -> str:
        """Why a step on plain numbers is still not to be refuted."""
        found = (hedge.obstacle, *self.scope.obstacles, self.unrelated(shows, facts), self.unmentioned(shows, facts))
        return next(filter(None, found), "") or self.ungrounded(shows, facts, hedge.grounds)

    def ungrounded(self, shows: Term, facts: list[Fact], grounds: str) -> str:
        """After "by the choice of η", some hypothesis must say more than a sign, or else it was missed."""
        is_related = any(len(keys_of(fact.formula) - index_keys(fact.formula)) > 1 for fact in facts)
        is_bounded = len(keys_of(shows)) == 1 and any(terms.ZERO not in fact.formula.args for fact in facts)
        if not grounds or is_related or is_bounded or not keys_of(shows):
            return ""
        return f"the text rests it on “{grounds}”, and no hypothesis that was read says as much"

    def unmentioned(self, shows: Term, facts: list[Fact]) -> str:
        """A hypothesis on `h_k` alone does not make `h_{k+1}` a free number."""
        symbols, stated = self.scope.symbols, {entry for entry, _ in entries_of(*(fact.formula for fact in facts))}
        general = keys_of(*(fact.formula for fact in facts if fact.general)) | self.scope.reals | self.scope.pinned
        for entry in terms.ordered(entry for entry, _ in entries_of(shows)):
            if entry not in stated and key_of(entry) not in (*general, *symbols.integers, *symbols.fixed):
                return f"nothing was read about {show(entry)}"
        return ""

    def unrelated(self, shows: Term, facts: list[Fact]) -> str:
        """A slip leaves the same symbols on both sides. Where each has its own, a hypothesis was probably missed."""
        if not terms.is_comparison(shows):
            return ""
        is_ratio = shows.args[0].op == "div" and shows.args[1].op == "num"  # a/b <= 1 compares a with b
        left, right = (
            {k for f in self.connected(keys_of(side), facts) for k in self.keys[f]} | keys_of(side)
            for side in (shows.args[0] if is_ratio else shows).args
        )
        lone = [side for side in shows.args if side.op == "var" and key_of(side) not in self.definitions]
        left, right = left - self.definitions.keys(), right - self.definitions.keys()
        if left - right and right - left:
            return f"nothing that was read relates {min(left - right)} to {min(right - left)}"
        if lone and shows.op == "==" and not left & right:
            return f"this `=` may define {show(lone[0])}, or say which value it takes; if so, write `:=`"
        return ""


def _sizes(shows: Term, given: list[Term]) -> list[Term]:
    r"""A set is not empty if the step takes the logarithm of its size `|\mathcal{H}|`, or divides by it."""
    sizes = [p for p in terms.subterms(defined(shows)) if p.op == "abs" and p.args[0].op == "var"]
    return [p >= 1 for p in sizes if key_of(p.args[0]).startswith("cal") and not keys_of(p) & keys_of(*given)]
