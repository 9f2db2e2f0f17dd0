"""A document as a sequence of sentences, with the statements, proofs and sections around them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from derivations.readers.math.notation import commands
from derivations.readers.tex.macros import THEOREM
from derivations.readers.tex.stream import Stream
from derivations.readers.tex.tokens import DIRECTIVE, FAULT, PARAGRAPH, Token, Tokens, UnreadError, source_of

INLINE, DISPLAYED = "§", "¶"  # what stands for a formula in the text of a sentence
BARE_RANGE = "for a "  # is put before a condition that a display gives without words: "all" or "some" may be meant

_DISPLAYS = re.compile(
    r"\\begin\{((equation|align|alignat|flalign|gather|multline|eqnarray|IEEEeqnarray|displaymath|dmath|empheq)\*?)\}"
)
_STATEMENTS = {
    "lemma": "lem lemm lemma lma",
    "theorem": "thm theo theorem",
    "proposition": "prop propo prp proposition",
    "corollary": "cor coro corollary",
    "claim": "claim clm fact observation obs conjecture",
    "remark": "rem rmk remark note",
    "example": "example ex exercise problem question",
    "definition": "def defn defi dfn definition",
    "assumption": "assumption assump assum asm ass hypothesis hyp condition",
}
_KINDS = {name: kind for kind, names in _STATEMENTS.items() for name in names.split()}
_STANDING = ("notation", "convention", "conventions", "setting", "setup")  # are read as the text around them is
_LATE_TITLE = re.compile(r"(?:[({ ]|\\[a-z]+)*(?:[Pp]roof )?of \w*[ ~]?\\\w*ref\{([^{}]+)\}")  # (of Theorem 2)
_SECTIONS = {r"\chapter": 0, r"\section": 1, r"\subsection": 2, r"\subsubsection": 3, r"\paragraph": 4}
_REFERENCES = commands("ref eqref cref Cref autoref")
_DROPPED = commands(
    "cite citep citet marginpar todo vspace hspace includegraphics documentclass bibliography bibliographystyle "
    "author title date thanks index color textcolor caption hypersetup"
)
_UNREAD_ENVIRONMENTS = re.compile(r"\\begin\{((tikzpicture|thebibliography|algorithmic|tabular[x*]?|longtable))\}")
_CONTROL = commands("if elsif for forall while until comment")
_SUPPOSES = re.compile(
    r"\b(assum|suppos|let\b|defin|denot|notation|where|such that|condition|satisf|if\b)", re.IGNORECASE
)
_ABBREVIATION = re.compile(
    r"(\b(e\.g|i\.e|cf|resp|w\.r\.t|s\.t|a\.s|w\.p|w\.h\.p|w\.l\.o\.g|i\.i\.d|r\.v|[Ee]qs?|Eqn|Ineq|Thm|Lem|Prop|al|vs)"
    r"|\(\w{1,3}|\bCase \w{1,3})$",
    re.IGNORECASE,
)


class Formula(NamedTuple):
    tokens: Tokens
    start: Token
    is_displayed: bool = False
    number: str | None = None  # an equation number that was typed after it
    orders: tuple[Directive, ...] = ()  # `skip` and `cite`


class Directive(NamedTuple):
    word: str
    tokens: Tokens
    start: Token


@dataclass
class Sentence:
    """Prose, in which `§` and `¶` stand for the formulas in turn."""

    text: str = ""
    formulas: list[Formula] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    paragraph: int = 0
    start: Token | None = None

    @property
    def line(self) -> int:
        return self.start.line if self.start else 0

    @property
    def numbers(self) -> list[str]:
        """Of the equations that it refers to, where they are typed."""
        return re.findall(r"\((\d[\d.]*[a-z]?|\*+)\)", self.text)

    @property
    def is_range(self) -> bool:
        """Whether it is a note such as "for all x > 0"."""
        return self.text.startswith(("for ", ", for "))


class Begin(NamedTuple):
    kind: str  # "proof", "section", or a kind of statement
    names: tuple[str, ...] = ()  # by which a statement is known, or those that a proof or a heading refers to
    level: int = 0
    title: str = ""


class End(NamedTuple):
    kind: str


class Label(NamedTuple):
    name: str


class Assignment(NamedTuple):
    """A formula of an algorithm that is outside all of its branches."""

    formula: Formula


Event: TypeAlias = Sentence | Begin | End | Label | Directive | Assignment

_HEADED = re.compile(
    rf"\s*(?:(?P<proof>Proof|PROOF"
    r"|Solution)(?: sketch)?(?: of (?:the )?(?P<of>[A-Z]\w+ (?:[A-Z]?[\d.]*\d|REF)|theorem))?(?: \([^()]*\))?\s*[.:]"
    rf"|(?P<name>(?P<kind>{'|'.join(_STATEMENTS)}|fact|exercise|problem|question|observation)"
    r"(?: [A-Z]?[\d.]*\d| (?-i:[A-Z])\b)?)"
    r"\s*(?:[.:]|[-—]+ |\([^()§]*\)\s*[.:]?|(?<=\d) (?-i:(?=(Let|For|Suppose|Assume|If|Fix)\b))))",
    re.IGNORECASE,
)


def events(tokens: Iterable[Token]) -> Iterator[Event]:
    return _Outline(tokens).read()


def sentence_of(tokens: Tokens) -> Sentence:
    """Prose that stands inside a display or a heading, as one sentence."""
    whole = Sentence()
    for event in events(tokens):
        if isinstance(event, Sentence):
            whole.text += event.text
            whole.formulas += event.formulas
            whole.references += event.references
    return whole


class _Outline:
    def __init__(self, tokens: Iterable[Token]) -> None:
        self.stream, self.kinds = Stream(tokens), dict(_KINDS)
        self.sentence, self.paragraph, self.opens_paragraph = Sentence(), 0, True
        self.orders: list[Directive] = []
        self.depth = 0  # of statements and proofs that an environment will close
        self.lists: list[str] = []  # for each that is open, "new" or "begun" if its items stand apart
        self.last_text, self.is_proving = "", False

    def read(self) -> Iterator[Event]:
        while self.stream:
            token = self.stream.pop()
            try:
                yield from self.dispatch(token)
            except UnreadError as error:
                self.display([(error.token or token).respelt(FAULT + str(error))], token)
        yield from self.finish()

    def dispatch(self, token: Token) -> Iterator[Event]:
        text, stream = token.text, self.stream
        if len(text) == 1 and text != "$":
            yield from self.character(token)
        elif text == "$" and stream and stream.waiting[-1].text == "$":
            stream.pop()
            yield from self.after_display(self.math("$", token), token, closer="$")
        elif text in ("$", r"\(", r"\ensuremath"):
            inside = stream.argument() if text == r"\ensuremath" else self.math("$" if text == "$" else r"\)", token)
            self.add(INLINE, token, Formula(inside, token))
            if source_of(inside) in (r"\square", r"\blacksquare", r"\Box", r"\qed"):
                yield from self.end_of_proof()
            elif source_of(inside).endswith("."):
                yield from self.character(token.respelt("."))
        elif text == r"\[" or (display := _DISPLAYS.fullmatch(text)):
            end = r"\]" if text == r"\[" or not display else rf"\end{{{display[1]}}}"
            yield from self.after_display([token, *self.math(end, token)], token)
        elif text.startswith(FAULT):
            self.display([token], token)
        elif text.startswith(DIRECTIVE):
            yield from self.directive(token)
        elif text.startswith(THEOREM):
            name, _, heading = text.removeprefix(THEOREM).partition(" ")
            kind = _KINDS.get(heading.lower(), self.kinds.get(name.lower(), "claim"))
            self.kinds[name.lower()] = "" if heading.lower() in _STANDING else kind
        elif environment := re.fullmatch(r"\\(begin|end)\{(.*?)\*?\}", text):
            yield from self.environment(token, environment[1], environment[2].lower())
        else:
            yield from self.command(token)

    def character(self, token: Token) -> Iterator[Event]:
        text = " " if token.text == "~" else token.text
        if text in "{}" + INLINE + DISPLAYED or (text == " " and self.sentence.text[-1:] in ("", " ")):
            return
        ends = text in ".?!" and not (self.stream and self.stream.waiting[-1].text.isalnum())
        ends = ends and not _ABBREVIATION.search(self.sentence.text[-12:])
        self.add(text, token)
        if ends:
            yield from self.finish()

    def command(self, token: Token) -> Iterator[Event]:
        text, stream = token.text, self.stream
        if text == PARAGRAPH:
            following = stream.peek()
            runs_on = following in ("$", r"\[", r"\item") or _DISPLAYS.fullmatch(following) or following.islower()
            if not runs_on or following in _SECTIONS or not self.sentence.text:
                yield from self.finish()
                self.paragraph += 1
                self.opens_paragraph = True
            yield from self.character(token.respelt(" "))
        elif text in _SECTIONS:
            yield from self.finish()
            stream.take("*")
            stream.optional()
            yield from self.heading(sentence_of(stream.argument()), _SECTIONS[text])
        elif text == r"\label":
            yield Label(source_of(stream.argument()))
        elif text in _REFERENCES:
            self.sentence.references += map(str.strip, source_of(stream.argument()).split(","))
            self.add("(REF)" if text == r"\eqref" else "REF", token)
        elif text in _DROPPED:
            stream.take("*")
            while stream.optional() is not None:
                pass
            stream.argument()
        elif text in (r"\item", r"\question"):
            stream.push(stream.optional() or [])
            yield from self.item(token)
        elif text == r"\proof" and not self.depth:
            yield from self.finish()
            yield Begin("proof", level=-1)
        elif text in (r"\qed", r"\endproof", r"\blacksquare"):
            yield from self.end_of_proof()
        elif re.fullmatch(r"\\([a-zA-Z]+|[,;\\])", text):
            is_font = re.fullmatch(r"\\(text\w+|emph|em|bf|it|noindent|\w+skip|[,;\\]|\w+series|\w+shape|xspace)", text)
            yield from self.character(token.respelt(" ")) if is_font else ()
            self.add("" if is_font else text + " ", token)

    def item(self, token: Token) -> Iterator[Event]:
        """The items of a list stand apart, as exercises do, unless the words before it make them hypotheses."""
        if not self.lists or not self.lists[-1]:
            self.add("• ", token)
            return
        yield from self.finish()
        self.paragraph += 1
        yield from (End("item"), Begin("item"))[self.lists[-1] == "new" :]
        self.lists[-1] = "begun"

    def listing(self, side: str) -> Iterator[Event]:
        if side == "begin":
            is_stating = self.depth and not self.is_proving
            self.lists.append("" if is_stating or _SUPPOSES.search(self.sentence.text or self.last_text) else "new")
        elif self.lists and self.lists.pop() == "begun":
            yield from self.finish()
            self.paragraph += 1
            yield End("item")

    def heading(self, title: Sentence, level: int) -> Iterator[Event]:
        self.paragraph += 1
        self.opens_paragraph = True
        headed = _HEADED.match(title.text.strip() + ".")
        if headed and not headed["of"] and not self.depth:
            yield _begin(headed, title)
        else:
            yield Begin("section", _proved_by(title), level, title.text)
        if title.formulas:
            yield Sentence("If " + title.text, title.formulas, [], self.paragraph, title.formulas[0].start)

    def environment(self, token: Token, side: str, name: str) -> Iterator[Event]:
        if unread := _UNREAD_ENVIRONMENTS.fullmatch(token.text):
            inside = self.stream.until(rf"\end{{{unread[1]}}}", token)
            yield from _assignments(inside) if unread[1] == "algorithmic" else ()
        if re.fullmatch("(compact|inpara)?(enum|item)\\w*|description|questions|parts", name):
            yield from self.listing(side)
        if name == "restatable" and side == "begin":
            self.stream.optional()
            self.kinds[name] = self.kinds.get(source_of(self.stream.argument()), "claim")
            self.stream.argument()
        kind = "proof" if re.search("proof|^pf$|^solution$", name) else self.kinds.get(name)
        if not kind and (stem := re.search("theorem|lemma|thm|lem$|corollary|proposition", name)):
            kind = _KINDS[stem[0]]
        if not kind:
            return
        yield from self.finish()
        self.paragraph += 1
        self.depth += 1 if side == "begin" else -1
        self.is_proving = kind == "proof" and side == "begin"
        if side == "end":
            yield End(kind)
            return
        title = sentence_of(
            self.stream.optional() or (self.stream.argument() if self.stream.peek() == "{" and "of" in name[5:] else [])
        )
        if kind != "proof":
            yield Begin(kind, title=title.text.strip())
            return
        late = _LATE_TITLE.match(source_of(self.stream.waiting[:-80:-1]))
        yield Begin(kind, _proved_by(title, is_proof=True) or ((late[1],) if late else ()))

    def end_of_proof(self) -> Iterator[Event]:
        if not self.depth:
            yield from self.finish()
            yield End("proof")

    def directive(self, token: Token) -> Iterator[Event]:
        directive = Directive(token.text.removeprefix(DIRECTIVE), self.stream.until(DIRECTIVE.strip(), token), token)
        if directive.word in ("skip", "cite"):
            self.orders.append(directive)
            return
        if self.opens_paragraph and _HEADED.match(self.sentence.text):
            yield from self.finish()
        yield directive

    def math(self, end: str, start: Token) -> list[Token]:
        """All up to `end`. A blank line ends a formula too, so that one fault does not swallow the document."""
        waiting, depth, unbalanced = self.stream.waiting, 0, None
        for count, token in enumerate(reversed(waiting)):
            if token.text == end and (depth == 0 or end != "$"):
                break
            if token.text == end and unbalanced is None:
                unbalanced = count
            depth += (token.text == "{") - (token.text == "}")
            is_blank = token.text == PARAGRAPH and (depth or end in ("$", r"\)")) and not _is_block(waiting)
            is_next = end != "$" and (token.text == r"\[" or _DISPLAYS.fullmatch(token.text))
            if is_blank or is_next or count == len(waiting) - 1:
                if unbalanced is None:
                    raise UnreadError(f"this `{start.text}` is never closed by `{end}`", start)
                count = unbalanced
                break
        else:
            raise UnreadError(f"this `{start.text}` is never closed by `{end}`", start)
        inside = [waiting.pop() for _ in range(count)]
        waiting.pop()
        return inside

    def after_display(self, tokens: list[Token], start: Token, closer: str = "") -> Iterator[Event]:
        if closer:
            self.stream.take(closer)
        if not source_of(token for token in tokens if token.text not in (PARAGRAPH, r"\[")):  # it only held macros
            yield from self.finish()
            return
        ahead = "".join(token.text for token in self.stream.waiting[:-12:-1])
        number = re.match(r" ?\((\d+[a-z]?)\)(?= ?(\\par|$))", ahead)
        if number:
            del self.stream.waiting[-len(number[0]) :]
        self.display(tokens, start, number and number[1])
        ending = re.sub(
            r"\\(label|tag\*?)\{[^{}]*\}|\\end\{\w+\*?\}|\\[a-zA-Z]*(qed|number|notag|quad)\w*|\\[,;\\ ]|[\s}]",
            "",
            source_of(tokens[-200:]),
        )
        if (ending.endswith(".") and not ending.endswith(r"\right.")) or self.stream.peek()[:1].isupper():
            yield from self.finish()

    def display(self, tokens: Tokens, start: Token, number: str | None = None) -> None:
        self.add(f" {DISPLAYED} ", start, Formula(tokens, start, True, number, tuple(self.orders)))
        self.orders = []

    def add(self, text: str, token: Token, formula: Formula | None = None) -> None:
        sentence = self.sentence
        sentence.text += text.lstrip() if sentence.text[-1:] in ("", " ") else text
        sentence.formulas += [formula] if formula else []
        if not sentence.start:
            sentence.start, sentence.paragraph = token, self.paragraph

    def finish(self) -> Iterator[Event]:
        """The sentence so far. Outside environments, "Lemma 2." at the start of a paragraph opens a statement."""
        sentence, self.sentence = self.sentence, Sentence()
        if not sentence.text.strip():
            return
        headed, self.last_text = _HEADED.match(sentence.text), sentence.text
        if headed and not self.depth and (self.opens_paragraph or headed["proof"] or headed[0] == sentence.text):
            yield _begin(headed, sentence)
            sentence.text = sentence.text[headed.end() :]
        self.opens_paragraph = False
        yield sentence
        if re.search(r"\bQ\.?E\.?D\b", sentence.text) and not self.depth:
            yield End("proof")


def _assignments(tokens: Tokens) -> Iterator[Assignment]:
    stream, kept, branches = Stream(tokens), list[Token](), 0
    while stream:
        word = (token := stream.pop()).text.lower()
        branches += (word == r"\if") - (word == r"\endif")
        if word in _CONTROL:
            stream.argument()
        elif not branches:
            kept.append(token)
    return (Assignment(formula) for formula in sentence_of(kept).formulas)


def _is_block(waiting: list[Token]) -> bool:
    """Whether a formula opens with an environment, in which a web page may have blank lines."""
    return any(token.text.startswith(r"\begin") for token in waiting[-3:])


def _begin(headed: re.Match[str], sentence: Sentence) -> Begin:
    if headed["proof"]:
        of = re.sub("^theorem$", "the theorem", (headed["of"] or "").lower())
        return Begin("proof", tuple(sentence.references[:1] if of.endswith("ref") else [of] * bool(of)), level=-1)
    return Begin(_KINDS[headed["kind"].lower()], (headed["name"].lower(),), level=-1)


def _proved_by(title: Sentence, is_proof: bool = False) -> tuple[str, ...]:
    """The statements that a heading such as "Proof of Lemma 2" names."""
    if not is_proof and not re.search(r"\bproofs? (of|for)\b", title.text, re.IGNORECASE):
        return ()
    unnumbered = re.findall(r"of the (?:main )?(theorem|lemma|proposition|corollary)\W*$", title.text.lower())
    return (*title.references, *statement_names(title.text), *(f"the {kind}" for kind in unnumbered))


def statement_names(text: str) -> list[str]:
    return re.findall(r"(?:theorem|lemma|proposition|corollary) [a-z]?[\d.]*\d", text.lower())
