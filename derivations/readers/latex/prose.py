"""The hypotheses of one sentence: how each enters the scope, what it replaces, and how long it holds."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from flint import fmpq

from derivations.kernel import terms
from derivations.kernel.terms import Term
from derivations.readers.latex.choices import Choices, readings
from derivations.readers.latex.conditions import Clause, condition, is_range, mentioned, subject
from derivations.readers.latex.formulas import Grammar
from derivations.readers.latex.names import INDEX_LETTERS
from derivations.readers.latex.scopes import Fact, Life, Moment, Scope, bounds, index_keys, keys_of
from derivations.readers.latex.sets import Condition
from derivations.readers.math.notation import COMPARISONS, typed
from derivations.readers.prose import wording
from derivations.readers.prose.roles import EXCEPTS, Place, Role
from derivations.readers.tex.outline import DISPLAYED
from derivations.readers.tex.tokens import UnreadError

_SET_SIGNS = (r"\in", r"\sim", r"\subset", r"\subseteq")
_SPACE_OF_VECTORS = re.compile(r"\\mathbb\{(R\}(_\+)?\^.*[a-zA-Z2-9].*|C\}.*)")
_STAY_INTEGERS = (INDEX_LETTERS | set("NTKMd")) - {"t"}


class Prose:
    """Reads one sentence, `text`, into a scope."""

    def __init__(self, scope: Scope, text: str, moment: Moment) -> None:
        self.scope, self.symbols, self.text, self.moment = scope, scope.symbols, text, moment
        self.grammar = Grammar(scope.symbols, Choices())
        self.introduced: set[str] = set()
        self.named: set[str] = set()  # have stood alone in it
        self.noted: set[str] = set()  # have their introduction from it
        self.quantified: dict[str, Place] = {}

    @property
    def facts(self) -> list[Fact]:
        """Those that this sentence has stated."""
        return [fact for fact in self.scope.facts if fact.moment == self.moment]

    def subjects(self, clause: Clause) -> list[str]:
        is_member = clause.signs[-1:] == (r"\in",)
        is_ordered = set(clause.signs[: len(clause.signs) - is_member]) <= COMPARISONS.keys() - {"="}
        sides = clause.sides[: len(clause.sides) - is_member if is_ordered else 1]
        return [self.grammar.key(name) for side in sides if (name := subject(side))]

    def own(self, clause: Clause) -> list[str]:
        """Those of the names in a relation that it introduces or narrows: `s` in `u \\le s \\le T`."""
        keys = self.subjects(clause)
        new = [key for key in keys if self.scope.is_new(key) or key in self.introduced]
        middle = subject(clause.sides[1]) if len(clause.sides) == 3 else None
        if middle and len(keys) > 1:
            return [*dict.fromkeys([self.grammar.key(middle), *new])]
        return new or keys[:1]

    def names(self, clause: Clause) -> list[str]:
        return [key for side in clause.sides for key in mentioned(self.grammar, side)]

    def introduce(self, keys: list[str], kind: str = "") -> None:
        for key in keys:
            if not self.scope.is_known(key):
                self.scope.forget_steps_on(key, but_in=self.moment.part)
        self.introduced.update(keys)
        self.symbols.numbers.update(keys)
        self.scope.declared.update(keys)
        if kind:
            (self.symbols.integers if kind == "integer" else self.scope.reals).update(keys)

    def fact(self, formula: Term, place: Place, keys: list[str], life: Life, is_case: bool = False) -> Fact:
        fact = Fact(formula, life, frozenset(keys), self.moment, place.clause, is_local=place.role is Role.LOCAL)
        return replace(fact, is_case=is_case, is_passing=is_case and life < Life.SECTION)

    def doubtful(self, formula: Term, place: Place, keys: list[str], life: Life) -> Fact:
        return replace(self.fact(formula, place, keys, life), is_doubt=True)

    def assume(self, clause: Clause, place: Place, keys: list[str]) -> None:
        """Enter a relation about `keys`: as a hypothesis if its role is one, and else as a doubt."""
        scope = self.scope
        if clause.signs[0] == ":" and keys:
            self.symbols.functions.add(keys[0])
            return
        for key in self.names(clause) if place.role.assumes else ():
            if scope.is_known(key + "_") and not scope.is_known(key) and key not in keys:
                scope.describe(key + "_", f"`{clause.text}` is a condition on the whole sequence")
        if place.role.assumes and is_range(clause):
            for key in keys:
                self.symbols.objects.pop(key, None)
        try:
            read = self.condition(clause, keys)
        except UnreadError as error:
            self.unread(clause, keys, place.role, error)
            return
        if not place.role.assumes:
            self.doubt(read.formulas, place, keys, is_brief=not is_range(clause) and not keys)
            return
        if not keys and wording.SUCH_THAT.fullmatch(place.before.strip()):
            keys = sorted(filter(scope.is_new, self.named & keys_of(*read.formulas)))
        is_case = not self.introduces(clause, read.formulas, place, keys) and self.make_room(read.formulas, place)
        life = self.life_of_case(place) if is_case else self.life
        scope.facts += [self.fact(formula, place, keys, life, is_case) for formula in read.formulas]
        if read.perhaps:
            scope.facts.append(replace(self.doubtful(read.perhaps, place, keys, life), is_convention=True))
        self.introduce([key for key in keys if life >= Life.SCOPE or not scope.is_known(key)], read.kind)

    def doubt(self, formulas: tuple[Term, ...], place: Place, keys: list[str], is_brief: bool) -> None:
        if EXCEPTS.search(place.before):
            formulas = (terms.negation(terms.all_of(*formulas)),)
        for formula in formulas:
            ends = self.scope.kind == "text" or formula.op == "==" or (is_brief and place.role is not Role.UNKNOWN)
            self.scope.facts.append(self.doubtful(formula, place, keys, Life.PARAGRAPH if ends else Life.SCOPE))

    def condition(self, clause: Clause, keys: list[str]) -> Condition:
        symbols = replace(self.symbols, numbers=self.symbols.numbers | set(keys))
        return readings(lambda choices: condition(Grammar(symbols, choices), clause)).only()

    def unread(self, clause: Clause, keys: list[str], role: Role, error: UnreadError) -> None:
        """The symbols that an unread condition may restrict are no longer plain."""
        if clause.signs == (r"\to",) and not role.assumes and DISPLAYED not in self.text:
            return  # "the bound is tight as x → 0"
        if not keys or clause.signs[0] not in _SET_SIGNS:
            is_remark = role in (Role.REASON, Role.CLAIM) and not keys
            keys = [] if is_remark or clause.signs == (r"\mapsto",) else self.names(clause)
        elif _SPACE_OF_VECTORS.fullmatch(typed(clause.sides[1])) or clause.signs[0].startswith(r"\sub"):
            self.symbols.forget(keys[0])
            self.symbols.objects[keys[0]] = f"in `{typed(clause.sides[1])}`"
        for key in keys:
            self.scope.describe(key, f"the condition `{clause.text}` was not read ({error})")

    @property
    def life(self) -> Life:
        if wording.STANDING.search(self.text) or self.scope.kind == "assumption":
            return Life.SECTION if wording.THIS_SECTION.search(self.text) else Life.STANDING
        return Life.SCOPE

    def life_of_case(self, place: Place) -> Life:
        """In a statement, a case is what the proof assumes, unless it is only an aside."""
        is_aside = wording.DISMISSES.search(self.text) or wording.EXAMPLE.search(self.text)
        if is_aside and place.role is Role.LOCAL:
            return Life.SENTENCE
        if self.scope.is_stating:
            return Life.SCOPE
        is_heading = wording.CASE.search(self.text) and not place.after.strip(" .):")
        if place.role is Role.LOCAL and not is_heading:
            return Life.SENTENCE
        return Life.PARAGRAPH if wording.PASSING.search(self.text) or self.scope.kind == "text" else Life.SCOPE

    def introduces(self, clause: Clause, formulas: tuple[Term, ...], place: Place, keys: list[str]) -> bool:
        """Whether a hypothesis brings in its subject, for the first time or anew, and does not narrow it."""
        if not keys:
            return False
        if all(self.scope.is_new(key) or self.is_current(key, place) for key in keys):
            return True
        is_given = place.is_universal or wording.GIVEN.match(self.text)
        is_afresh = is_given or (place.role is not Role.LOCAL and not wording.SUPPOSES.search(self.text))
        is_whole_range = clause.signs == (r"\in",) or any(
            "below" in bounds(formula, key) and keys_of(formula) == {key} for formula in formulas for key in keys
        )
        is_added = wording.ADDS.search(self.text) and not self.widens(formulas, keys[0])
        is_afresh = is_afresh or self.scope.is_stating or self.widens(formulas, keys[0])
        return bool(is_whole_range and is_afresh and not is_added) and self.restart(keys[0], formulas, place)

    def widens(self, formulas: tuple[Term, ...], key: str) -> bool:
        """Whether a lower bound is below the one in force, so that it cannot be meant to narrow that."""
        old = _floors([fact.formula for fact in self.scope.facts if not fact.is_doubt], key)
        return any(floor < max(old) for floor in _floors(formulas, key)) if old else False

    def is_current(self, key: str, place: Place) -> bool:
        """Whether this sentence has introduced it, and not for another of its claims."""
        local = [f for f in self.scope.facts if key in f.subjects and f.is_local and not f.is_doubt]
        return key in self.introduced and all(f.when == (self.moment, place.clause) for f in local)

    def make_room(self, formulas: tuple[Term, ...], place: Place) -> bool:
        """Withdraw the case that a hypothesis takes the place of. Returns whether it is itself only a case."""
        scope, now, about = self.scope, (self.moment, place.clause), keys_of(*formulas)
        if self.life != Life.SCOPE or (scope.is_stating and place.role is not Role.LOCAL):
            return False
        if place.is_universal:  # "for x > 1 …, whereas for x < 1 …"
            scope.withdraw((), [f for f in self.facts if f.is_local and f.when != now and keys_of(f.formula) == about])
        if not scope.is_stating and not wording.ADDS.search(self.text):
            scope.withdraw((), [f for f in scope.facts if f.is_case and f.when != now and keys_of(f.formula) == about])
        return True

    def restart(self, key: str, formulas: tuple[Term, ...], place: Place) -> bool:
        """Introduce a known name anew, unless this only narrows what stands. Returns whether it did."""
        scope = self.scope
        old = [f for f in scope.facts if key in (f.subjects or (() if f.defines else keys_of(f.formula)))]
        if self.only_narrows([fact for fact in old if not fact.is_doubt], place.role is Role.LOCAL):
            return False
        replaced = set().union(*(bounds(formula, key) for formula in formulas))
        nearby = [f for f in old if f.moment.part == self.moment.part and not f.is_local and not f.defines]
        doubted = [fact for fact in nearby if not bounds(fact.formula, key) & replaced]
        scope.withdraw(set(old) - set(doubted), doubted)
        scope.forget_steps_on(key)
        if key not in _STAY_INTEGERS:
            self.symbols.integers.discard(key)
        self.symbols.definitions.pop(key, None)
        scope.reals.discard(key)
        self.introduced.add(key)
        return True

    def only_narrows(self, old: list[Fact], is_local: bool) -> bool:
        """What stands throughout goes on holding, and so does what the same statement or paragraph has fixed."""
        scope, now = self.scope, self.moment
        fixed = [fact for fact in old if not fact.is_local and not fact.is_case]
        near = [fact for fact in fixed if fact.moment.part == now.part]
        if any(fact.is_standing for fact in fixed):
            return True
        if scope.kind == "text":
            return is_local and any(fact.moment.paragraph == now.paragraph for fact in near)
        if scope.kind == "proof" and not is_local:
            return any(fact.moment.part == now.part for fact in old)
        return bool(near) and (is_local or not scope.is_unfenced)

    def otherwise(self) -> None:
        """Assume the negation of the last case."""
        cases = [fact for fact in self.scope.facts if fact.is_case]
        last = [fact for fact in cases if fact.when == cases[-1].when]
        if not last:
            self.scope.obstacles.append("the case that “otherwise” refers to was not read")
            return
        self.scope.withdraw(last)
        opposite = terms.negation(terms.all_of(*(fact.formula for fact in last)))
        self.scope.facts.append(self.fact(opposite, Place(Role.LOCAL), [], Life.SENTENCE, is_case=True))

    def dismiss(self) -> None:
        """After "the case n = 1 is trivial", the author may be leaving that case out."""
        cases = [fact for fact in self.facts if fact.is_case and fact.is_local and not fact.is_doubt]
        if cases := cases or [fact for fact in self.facts if fact.formula.op == "or"]:  # "we check n = 1, 2 by hand"
            opposite = terms.negation(terms.all_of(*(fact.formula for fact in cases)))
            self.scope.facts.insert(0, self.doubtful(opposite, Place(Role.LOCAL), [], Life.SCOPE))

    def take_up(self) -> None:
        """ "With this value" assumes the equation that the sentence before it has only mentioned."""
        for number, fact in enumerate(self.scope.facts):
            if fact.is_case and fact.formula.op == "==" and fact.moment.sentence == self.moment.sentence - 1:
                self.scope.facts[number] = replace(fact, is_doubt=False, life=Life.PARAGRAPH)

    def generalise(self) -> None:
        """A hypothesis holds for every index that nobody has fixed, and for whatever its "for all" names."""
        own = [fact for fact in self.facts if not fact.general and not fact.defines]
        for fact in own:
            general, indices = fact.formula, index_keys(fact.formula)
            variables = [v for v in terms.ordered(fact.formula.free) if self.ranges_over(fact, v.data.name, indices)]
            for variable in variables:
                key = variable.data.name
                guard = [f.formula for f in own if key in f.subjects and f is not fact and not f.is_doubt]
                is_index = _is_only_an_index(fact.formula, variable)
                guard = guard or ([variable >= int(not is_index)] if key in indices else [])
                general = terms.forall(variable, terms.implies(terms.all_of(*guard), general))
            if variables:
                is_unlimited = len(variables) == 1 and is_index and guard == [variable >= 0]
                stated = replace(fact, general=general, index=variable if is_unlimited else None)
                self.scope.facts[self.scope.facts.index(fact)] = stated

    def ranges_over(self, fact: Fact, key: str, indices: set[str]) -> bool:
        place = self.quantified.get(key)
        if place and place.clause == fact.clause and not fact.subjects & self.quantified.keys():
            is_supposed = place.within is Role.LET and wording.FOR_ALL.search(place.before)
            return key in indices or bool(is_supposed and not wording.DEPENDS.search(self.text))
        return key in indices and not self.scope.is_known(key) and key in INDEX_LETTERS


def _floors(formulas: Iterable[Term], key: str) -> list[fmpq]:
    lower = [formula for formula in formulas if bounds(formula, key) == {"below"}]
    return [side.data for formula in lower for side in formula.args if side.op == "num"]


def _is_only_an_index(term: Term, variable: Term) -> bool:
    if term.op in ("entry", "call"):
        return term.args == (variable,) or variable not in term.free
    return term is not variable and all(_is_only_an_index(arg, variable) for arg in term.args)
