"""A `.tex` or `.md` file as its displayed steps, each with the hypotheses in force there."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count, pairwise
from pathlib import Path

from derivations.kernel.terms import Symbol, Term
from derivations.readers.latex import symbol_table
from derivations.readers.latex.directives import obey
from derivations.readers.latex.names import INDEX_LETTERS
from derivations.readers.latex.scopes import Life, Scope
from derivations.readers.latex.sentences import PREVIOUS, SentenceReader, Statement
from derivations.readers.latex.steps import DisplayedStep
from derivations.readers.latex.symbols import Symbols, label, read_name
from derivations.readers.manuscripts import read_manuscript
from derivations.readers.math.notation import plain
from derivations.readers.prose import wording
from derivations.readers.prose.logarithms import Bases, bases_throughout, convention
from derivations.readers.tex.outline import Begin, Directive, End, Event, Label, Sentence, events
from derivations.readers.tex.tokens import Tokens, UnreadError

_SHORT = ("definition", "assumption")  # hold on after their end, which is that of a paragraph unless it is marked


def read_document(path: Path, spellings: Mapping[str, Term | Symbol] | None = None) -> list[DisplayedStep]:
    outline = list(events(read_manuscript(path).tokens))
    symbols = symbol_table(spellings or {})
    sentences = [event for event in outline if isinstance(event, Sentence)]
    symbols.log_bases = bases_throughout(sentences)
    for formula in (formula for sentence in sentences for formula in sentence.formulas):
        with suppress(UnreadError):
            symbols.sequences.update(_indexed_letters(plain(formula.tokens)))
    reader = _Reader(symbols)
    for event, following in pairwise([*outline, End("document")]):
        reader.take(event, following)
    return reader.sentences.steps


def _indexed_letters(tokens: Tokens) -> Iterator[str]:
    for name, _ in filter(None, (read_name(tokens, position) for position in range(len(tokens)))):
        if label(name.subscript[:1]) in INDEX_LETTERS and label(name.subscript[1:2]) in ("", "plus", "minus"):
            yield name.base


class _Reader:
    """Opens and closes the scopes of sections, statements and proofs."""

    def __init__(self, symbols: Symbols) -> None:
        self.stack = [Statement(Scope(symbols), 0)]
        self.sentences = SentenceReader()
        self.last: Statement | None = None  # that a proof would be of
        self.counts = Counter[str]()
        self.parts = count(1)  # sections and statements are numbered in one series
        self.has_read_a_formula = False  # in the present statement
        self.bases_after_section: Bases = symbols.log_bases

    @property
    def scope(self) -> Scope:
        return self.stack[-1].scope

    def take(self, event: Event, following: Event) -> None:
        sentences = self.sentences
        sentences.moment = sentences.moment._replace(part=self.stack[-1].part)
        match event:
            case Begin():
                self.begin(event)
            case End(kind) if kind != "proof" or self.scope.kind == "proof" or self.scope.is_unfenced:
                self.close()
            case Label(name) if self.scope.is_statement:
                sentences.statements.setdefault(name, self.stack[-1])
            case Directive():
                obey(sentences.prose("", self.scope), event)
            case Sentence(paragraph=paragraph):
                if paragraph != sentences.moment.paragraph:
                    is_short = self.scope.is_unfenced and self.scope.kind in _SHORT
                    if is_short and self.has_read_a_formula and not wording.NEXT_ITEM.match(event.text):
                        self.close()
                        sentences.moment = sentences.moment._replace(part=self.stack[-1].part)
                    self.scope.expire(Life.PARAGRAPH)
                    sentences.moment = sentences.moment._replace(paragraph=paragraph)
                self.follow_convention(event)
                runs_on = following if isinstance(following, Sentence) and following.paragraph == paragraph else None
                sentences.read(event, self.scope, runs_on)
                self.has_read_a_formula |= bool(event.formulas)

    def follow_convention(self, sentence: Sentence) -> None:
        if said := convention(sentence):
            self.scope.symbols.log_bases = said.bases
            self.scope.symbols.exp_has_base |= said.is_of_exp
            if len(self.stack) == 1 and not wording.THIS_SECTION.search(sentence.text):
                self.bases_after_section = said.bases

    def close(self) -> None:
        if len(self.stack) == 1:
            return
        closed = self.stack.pop()
        kind = closed.scope.kind
        if kind in _SHORT:
            self.scope.inherit(closed.scope, only_definitions=kind == "definition")
        elif kind == "proof":
            self.last = None
        elif kind not in ("remark", "example") or not self.last:
            self.last = self.sentences.statements[PREVIOUS] = closed

    def begin(self, event: Begin) -> None:
        is_inside_proof = self.scope.kind == "proof" and event.level > -1 and event.kind != "section"
        if self.scope.is_unfenced and not is_inside_proof:
            self.close()
        if event.kind == "section":
            self.open_section(event)
        if event.kind == "proof" or (event.kind == "section" and event.names):
            self.open_proof(event)
        elif event.kind != "section":
            self.open_statement(event)

    def open_section(self, event: Begin) -> None:
        self.scope.expire(Life.PARAGRAPH)
        if event.level <= 1:
            self.scope.expire(Life.SECTION)
            self.scope.obstacles.clear()
            self.scope.symbols.log_bases = self.bases_after_section
        self.stack[-1] = Statement(self.scope, next(self.parts))
        self.last = self.last if event.names else None

    def open_statement(self, event: Begin) -> None:
        self.counts[event.kind] += 1
        self.has_read_a_formula = False
        title = event.names[0] if event.names else f"{event.kind} {self.counts[event.kind]}"
        self.stack.append(Statement(self.scope.inner(event.kind, title.capitalize()), next(self.parts)))
        self.scope.is_unfenced = event.level < 0
        self.sentences.statements |= dict.fromkeys((*event.names, f"the {event.kind}"), self.stack[-1])

    def open_proof(self, event: Begin) -> None:
        """A proof goes on from the scope of its statement, wherever that stands."""
        announcement = self.sentences.previous
        if not event.names and not self.last and wording.PROVES.search(announcement.text):
            event = event._replace(names=tuple(announcement.references[:1]))
        named = next(filter(None, map(self.sentences.statements.get, event.names)), None)
        statement, part = named or (None if event.names else self.last) or self.stack[-1]
        title = f"Proof of {statement.title.removeprefix('Proof of ')}" if statement.title else "Proof"
        scope = statement.inner("proof", title)
        scope.is_unfenced = event.level < 0 or event.kind == "section"
        if statement is not self.scope:
            scope.earlier = [step for step in scope.earlier if step in self.scope.earlier]  # not what is to be proved
            if named:
                scope.inherit(self.scope, only_definitions=True)
            standing = [fact for fact in self.scope.facts if fact.is_standing]
            scope.facts += [fact for fact in standing if fact not in scope.facts]
        if event.names and not named:
            scope.obstacles.append(f"`{event.names[0]}`, which this proves, was not found, nor were its hypotheses")
        self.stack.append(Statement(scope, part))
