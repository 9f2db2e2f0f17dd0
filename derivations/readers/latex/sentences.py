"""One sentence: its formulas go into the scope, and the relations that it displays become steps."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from derivations.readers.latex.conditions import Clause, clauses, head
from derivations.readers.latex.declarations import look_ahead, read_clause, read_inline
from derivations.readers.latex.definitions import is_definition
from derivations.readers.latex.links import add_step
from derivations.readers.latex.paraphrases import in_formulas
from derivations.readers.latex.prose import Prose
from derivations.readers.latex.scopes import Life, Moment, Scope
from derivations.readers.latex.steps import DisplayedStep
from derivations.readers.math.notation import DEFINED_AS, plain, typed
from derivations.readers.prose import hedges, wording
from derivations.readers.prose.hedges import Hedge
from derivations.readers.prose.roles import Place, Role, places
from derivations.readers.tex.displays import Chain, Link, Part, cut, parts_of
from derivations.readers.tex.outline import DISPLAYED, INLINE, Formula, Sentence, sentence_of, statement_names
from derivations.readers.tex.tokens import FAULT, Token, Tokens, UnreadError, source_of

PREVIOUS = "the previous statement"  # a name for it, which no label has
_BARE_CONDITION = re.compile(
    r"(?<![\w\\])(\\?[a-zA-Z]+)\S{0,6} *(?:[<>=]|\\(?:[lg]eq?|in)\b)|(?:[<>]|\\[lg]eq?) *(\\?[a-zA-Z]+)"
)


class Statement(NamedTuple):
    scope: Scope
    part: int


class _Display(NamedTuple):
    formula: Formula
    place: Place
    lead: str  # the words of its sentence that come before it
    is_last: bool = False  # of its sentence, so that the next may qualify it
    trail: str = ""  # the words after it that qualify it


class SentenceReader:
    def __init__(self) -> None:
        self.steps: list[DisplayedStep] = []
        self.statements: dict[str, Statement] = {}  # by label and by name
        self.moment = Moment()
        self.following: Sentence | None = None  # in the same paragraph
        self.previous = Sentence()
        self.cites_unknown = False  # the present sentence names a result that is not in this file
        self.labels: set[str] = set()  # of all displays so far
        self.references: list[str] = []  # of the present sentence
        self.last_side: Tokens = ()

    def prose(self, text: str, scope: Scope) -> Prose:
        self.moment = self.moment._replace(sentence=self.moment.sentence + 1)
        return Prose(scope, text, self.moment)

    def read(self, sentence: Sentence, scope: Scope, following: Sentence | None) -> None:
        self.following = following
        self.references = [name for name in sentence.references if name not in self.statements]
        self.cites_unknown = not self.statements.keys() & {*sentence.references, *statement_names(sentence.text)}
        self.sentence(sentence, scope)
        self.previous = sentence
        scope.expire(Life.SENTENCE)

    def sentence(self, sentence: Sentence, scope: Scope) -> None:
        sentence = in_formulas(sentence)
        prose, text = self.prose(sentence.text, scope), sentence.text
        _end_cases(prose, self.previous.text)
        scope.obstacles += _unread_conditions(sentence, scope) + self.inherit(sentence, scope)
        for bare in _BARE_CONDITION.finditer(text):
            key = (bare[1] or bare[2]).lstrip("\\")
            scope.describe(key, "a condition on it stands outside mathematics, and was not read")
        if wording.NAMES_A_PROPERTY.search(text):
            return
        found = places(text)
        if scope.kind == "assumption" and not wording.DRAWS_A_CONCLUSION.search(text):
            found = [p if p.role.assumes else p._replace(role=Role.LET, within=Role.LET) for p in found]
        self.formulas(sentence.formulas, found, prose)
        if wording.DISMISSES.search(text) and DISPLAYED not in text:
            prose.dismiss()
        _tie(prose)

    def formulas(self, formulas: Sequence[Formula], found: list[Place], prose: Prose) -> None:
        """A displayed claim waits until the words that qualify it are read, those after it too."""
        text, waiting, reach = prose.text, None, 0
        for number, mark in enumerate(re.finditer(f"[{INLINE}{DISPLAYED}]", text)):
            formula, place = formulas[number], found[number]
            is_claim = formula.is_displayed and not place.role.assumes
            if waiting and (is_claim or reach <= mark.start()):
                self.display(waiting, prose)
                waiting = None
            if wording.CONTRASTS.search(place.before) and not waiting:
                prose.scope.withdraw((), [fact for fact in prose.facts if fact.is_case and fact.is_local])
            if is_claim:
                lead, rest = text[: mark.start()].rpartition(DISPLAYED)[2], text[mark.end() :]
                waiting = _Display(formula, place, lead, DISPLAYED not in rest, rest[: wording.attached(rest)])
                reach = mark.end() + len(waiting.trail)
            elif formula.is_displayed:
                self.display(_Display(formula, place, place.before), prose)
            else:
                found[number] = place._replace(is_trailing=bool(waiting))
                read_inline(prose, formulas, found, number)
        if waiting:
            self.display(waiting, prose)
        prose.generalise()

    def inherit(self, sentence: Sentence, scope: Scope) -> list[str]:
        """Take on what a sentence refers to: "under the assumptions of Lemma 2". Returns what was not found."""
        if wording.SAME_NAME.search(sentence.text) and PREVIOUS in self.statements:
            scope.inherit(self.statements[PREVIOUS].scope, only_definitions=True)
            scope.doubt(self.statements[PREVIOUS].scope)
        if not wording.INHERITS.search(sentence.text):
            return []
        names = [*sentence.references, *statement_names(sentence.text)]
        if not names and scope.kind == "proof" and wording.OWN_HYPOTHESES.search(sentence.text):
            return []
        names = names or [PREVIOUS] * bool(wording.LAST_STATEMENT.search(sentence.text))
        names = [name for name in names if name in self.statements]
        for name in names:
            scope.inherit(self.statements[name].scope, only_definitions=not wording.HYPOTHESES.search(sentence.text))
        if names or not wording.OTHERS_HYPOTHESES.search(sentence.text):
            return []
        return [f"the hypotheses that line {sentence.line} refers to were not found"]

    def display(self, display: _Display, prose: Prose) -> None:
        prose.generalise()
        _tie(prose)
        formula, scope = display.formula, prose.scope
        if any(order.word == "skip" for order in formula.orders) and not display.place.role.assumes:
            return
        try:
            for number, piece in enumerate(parts_of(formula.tokens)):
                if number % 2:
                    self.sentence(between := sentence_of(piece), scope)
                    display = display._replace(lead=between.text)
                    continue
                part = cut(piece, self.last_side)
                self.labels |= part.labels
                for chain in part.chains:
                    self.chain(chain, part, display, prose)
        except UnreadError as error:
            at = error.token or formula.start
            text = source_of(t for t in formula.tokens if not t.text.startswith(FAULT))[:200]
            if display.place.role.assumes:
                scope.obstacles.append(f"the hypothesis on line {at.line} was not read")
            self.steps.append(DisplayedStep(at, text, formula.start, scope.title, formula.number, problem=str(error)))

    def chain(self, chain: Chain, part: Part, display: _Display, prose: Prose) -> None:
        """A chain is a hypothesis, or else its links are steps, but for a definition at either end."""
        links, place = chain.links, display.place
        if not links:
            self.last_side = [*self.last_side, *chain.before] if typed(chain.before[:1]) in ("+", "-") else chain.before
            return
        self.last_side = links[-1].right
        if chain.lead.text:
            self.sentence(chain.lead, prose.scope)
            said = places(f"{DISPLAYED} " * (chain is not part.chains[0]) + chain.lead.text + DISPLAYED)[-1]
            place = said if said.role.assumes or not re.match(r"\W*(and|for)", chain.lead.text) else place
        whole = Clause((links[0].left, *(link.right for link in links)), tuple(link.sign.text for link in links))
        is_told = wording.SETS.search(display.lead) or wording.DEFINES.search(display.lead + chain.lead.text)
        defines = is_definition(prose, whole, place.role if is_told else Role.UNKNOWN) and not chain.arrow
        if display.lead.rstrip().endswith("so that") and any(fact.defines for fact in prose.facts):
            place = place._replace(role=Role.CLAIM)  # the choice is made already: "choose y = 2x so that"
        is_supposed = _is_setting(prose, whole, display.lead) if place.role is Role.CHOICE else place.role.assumes
        if is_supposed and not defines:
            _suppose(prose, whole, part.notes(chain), place)
            prose.scope.labels |= part.labels
            return
        if defines:
            read_clause(prose, Clause(whole.sides[:2], whole.signs[:1]), place)
        if ends_in_name := whole.signs[-1] == DEFINED_AS:
            read_clause(prose, Clause(whole.sides[-2:], whole.signs[-1:]), place)
        says_what_a_word_means = prose.scope.kind == "definition" and place.role is not Role.REASON
        if not says_what_a_word_means and not part.is_premise(chain):
            claimed = slice(defines, len(links) - ends_in_name)
            self.claim(chain, claimed, part, display._replace(place=place), prose.scope)

    def claim(self, chain: Chain, claimed: slice, part: Part, display: _Display, outer: Scope) -> None:
        """What is noted beside the links holds for this chain alone, but a "for all" goes on as in the prose."""
        notes = part.notes(chain)
        ranges = [note for note in notes if note.is_range or _names_something_new(note, Prose(outer, "", self.moment))]
        scope = outer.inner(outer.kind, outer.title) if notes or display.is_last else outer
        scope.earlier, scope.has_claimed = outer.earlier, True
        for note in ranges:
            self.sentence(note, scope)
        if display.is_last and self.following and wording.looks_back(text := self.following.text):
            look_ahead(self.prose(text, scope), self.following.formulas, places(text))
        for link in chain.links[claimed]:
            for note in link.notes:
                if note not in ranges:
                    self.sentence(replace(note, text=f"{note.text}."), scope)
            hedge = Hedge(self.obstacle(display, part), self.grounds(link, chain, display))
            add_step(self.steps, link, chain, part, display.formula, Prose(scope, "", self.moment), hedge)
        for note in ranges if len(part.chains) == 1 else ():
            self.sentence(note, outer)
        outer.has_claimed = True
        outer.seen.update(scope.seen)

    def grounds(self, link: Link, chain: Chain, display: _Display) -> str:
        """The words around a chain are taken to justify its first link."""
        words = [note.text for note in link.notes]
        if link is chain.links[0]:
            words += [display.lead, display.trail]
            is_supposed_in_words = wording.SUPPOSES.search(self.previous.text) and not self.previous.formulas
            words += [self.previous.text] if is_supposed_in_words and wording.GOES_ON.match(display.lead) else []
        return next(filter(None, (hedges.grounds(said, self.cites_unknown) for said in words)), "")

    def obstacle(self, display: _Display, part: Part) -> str:
        if hedges.is_inexact(display.lead) or hedges.is_inexact(display.trail):
            return "the words beside it say that it is not exact"
        if any(chain.lead.text.strip(" ,") == "or" for chain in part.chains):
            return "it is one of several alternatives"
        if hedges.APPEALS.search(display.lead) and not self.labels.issuperset(self.references):
            return "it appeals to an equation that is not in this file"
        follows_where = display.place.role is Role.CHOICE and display.place.is_shaky
        if follows_where or hedges.may_state_a_condition(display.lead):
            return "the words before it may state a condition, and no claim"
        return ""


def _names_something_new(note: Sentence, prose: Prose) -> bool:
    """Whether a note is a definition, "where L = …", and not the value at which some rule is used."""
    if not re.match(rf"\W*(where|with) {INLINE}", note.text):
        return False
    clause = next(clauses(plain(note.formulas[0].tokens)), None)
    return bool(clause and is_definition(prose, clause, Role.UNKNOWN))


def _tie(prose: Prose) -> None:
    """Some words take the freedom from whatever their sentence introduces."""
    if said := wording.TIES.search(prose.text) or wording.INTERMEDIATE.search(prose.text):
        for key in prose.introduced - (prose.quantified.keys() if said.re is wording.INTERMEDIATE else set()):
            prose.scope.describe(key, f"the text says “{said[0].strip()}” where it is introduced")


def _end_cases(prose: Prose, previous: str) -> None:
    scope, text = prose.scope, prose.text
    is_next_claim = not wording.GOES_ON.match(text) and (DISPLAYED in text or wording.STARTS_ANEW.match(text))
    if scope.is_statement and scope.has_claimed and is_next_claim:
        scope.withdraw((), [fact for fact in scope.facts if fact.is_case and fact.is_local])
    if wording.ALL_CASES.search(text):
        scope.withdraw([fact for fact in scope.facts if fact.is_passing or (fact.is_case and fact.is_local)])
    if wording.OTHERWISE.match(text):
        prose.otherwise()
    if wording.TAKES_UP.search(text) or (wording.OPTIMUM.search(previous) and wording.AT_THAT_POINT.match(text)):
        prose.take_up()


def _unread_conditions(sentence: Sentence, scope: Scope) -> list[str]:
    """Hypotheses that are given in words alone, or by the number of a display that is no hypothesis."""
    text, line = sentence.text, sentence.line
    said = [words for words in wording.IN_WORDS.finditer(text) if not wording.OF_DATA.match(words[0])]
    if scope.kind != "text" and (vague := wording.VAGUE.search(text)) and not wording.SPELT_OUT.search(text):
        is_of_a_name = INLINE in text[max(0, vague.start() - 8) : vague.end() + 12]
        said += [] if is_of_a_name else [vague]
    found = [f"the condition “{words[0].rstrip(',.;: ')}” on line {line} was not read" for words in said]
    if not sentence.formulas and re.search(r"\b(we|may|assume)\b", text, re.IGNORECASE):
        found += [f"the reduction on line {line} was not read"] * bool(wording.REDUCES.search(text))
    if wording.BY_NUMBER.search(text) and not (sentence.references and scope.labels.issuperset(sentence.references)):
        found.append(f"the condition that line {line} refers to by its number was not read")
    return found


def _suppose(prose: Prose, whole: Clause, notes: list[Sentence], place: Place) -> None:
    role = Role.LET if place.role is Role.CHOICE else place.role
    signs = map(Token, (*whole.signs, ""))
    tokens = [token for side, sign in zip(whole.sides, signs, strict=True) for token in (*side, sign) if token.text]
    for clause in clauses(tokens):
        read_clause(prose, clause, place._replace(role=role, is_shaky=False))
    for note in notes:
        found = [where._replace(clause=place.clause, within=Role.LET) for where in places(note.text)]
        for number in range(len(found)):
            read_inline(prose, note.formulas, found, number)


def _is_setting(prose: Prose, clause: Clause, lead: str) -> bool:
    """Whether what follows "define" or "take" sets a value or a range, as a recurrence does."""
    left = head(clause.sides[0])
    is_recurrence = left and clause.signs == ("=",) and left.name.subscript
    is_first_range = (
        "," not in lead and "=" not in clause.signs and not prose.scope.seen.issuperset(prose.subjects(clause))
    )
    is_first_range = is_first_range and bool(wording.FIXES_A_NOUN.search(lead))
    return bool(wording.SETS.search(lead) or is_first_range or is_recurrence or (left and clause.signs == (r"\in",)))
