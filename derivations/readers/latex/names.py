"""What a name in a formula stands for: a number, an entry, a call, a constant, or an opaque quantity."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping

from derivations.kernel import terms
from derivations.kernel.terms import PI, Symbol, Term
from derivations.readers.latex.choices import Choices
from derivations.readers.latex.cursor import ENDS_PRODUCT, Cursor
from derivations.readers.latex.quantities import OPERATORS, is_nonnegative, opaque_quantity
from derivations.readers.latex.symbols import Name, Quantity, Symbols, is_wording, label, read_name, whole_name
from derivations.readers.math.notation import (
    RELATIONS,
    WORD,
    is_letter,
    is_prose,
    typed,
)
from derivations.readers.tex.tokens import OPENERS, Tokens, UnreadError, closing, commas, outermost, split

E = terms.exp(1)
EVERY = "ι"  # the index that a list such as a_1, …, a_n is given
INDEX_LETTERS = frozenset(("i", "j", "k", "l", "m", "n", "r", "s", "t", "ell", EVERY))
_ASYMPTOTIC = re.compile(r"(O|o|calO|Omega|Theta)(_tilde)?")


class NameReader(ABC):
    """The part of the grammar that asks the symbol table. `bound` holds the indices and parameters in scope."""

    def __init__(self, symbols: Symbols, choices: Choices, bound: Mapping[str, Term] | None = None, depth: int = 0):
        self.symbols, self.choices, self.bound, self.depth = symbols, choices, dict(bound or {}), depth

    @abstractmethod
    def term(self, tokens: Tokens) -> Term: ...

    def power(self, base: Term, exponent: Tokens | None) -> Term:
        if exponent is None:
            return base
        return terms.exp(self.term(exponent)) if base is E else base ** self.term(exponent)

    def inner_product(self, at: Cursor, start: int) -> Term:
        """`x^\\top A y`, as one number."""
        if at.take("^"):
            at.argument()
        if at.next in ENDS_PRODUCT:
            at.fail("a transpose is no number")
        at.skip_juxtaposed()
        return self.quantity(at.since(start), Quantity())

    def quantity(self, tokens: Tokens, known: Quantity) -> Term:
        return opaque_quantity(tokens, known, self.symbols, self.bound)

    def key(self, name: Name) -> str:
        """How the symbol table knows a name."""
        if name.order or self.is_indexed(name):
            return name.base + "_"
        return f"{name.base}_{label(name.subscript)}" if name.subscript else name.base

    def is_indexed(self, name: Name) -> bool:
        """Whether a subscript is a number that picks an entry, and no mere part of the name."""
        script, symbols = name.subscript, self.symbols
        if not script or f"{name.base}_{label(script)}" in symbols.fixed:
            return False
        letters = [label([token]) for token in script if is_letter(token.text)]
        if name.base + "_" in symbols.fixed or (any(x in self.bound for x in letters) and not is_wording(script)):
            return True
        if is_wording(script) or any(t.text.startswith(WORD) or is_prose(t.text) or t.text == "*" for t in script):
            return False
        if name.base + "_" in symbols.definitions:
            return True
        if name.base in symbols.sequences:
            return all(len(x.rstrip("'")) == 1 or x in symbols.integers or x in INDEX_LETTERS for x in letters)
        return bool(letters) and all(x in INDEX_LETTERS or x in symbols.integers for x in letters)

    def indices(self, name: Name) -> list[Term]:
        parts = commas(name.subscript) if self.is_indexed(name) else []
        if len(parts) == 1 and len(parts[0]) > 1 and all(is_letter(token.text) for token in parts[0]):
            parts = [[token] for token in parts[0]]
        return [self.term(part) for part in (*parts, *([name.order] if name.order else []))]

    def named(self, at: Cursor) -> Term:
        start, symbols = at.position, self.symbols
        if word := self.unmarked_word(at):
            at.position += word
            at.bracket()
            return self.quantity(at.since(start), OPERATORS.get(typed(at.since(start)[:word]), Quantity()))
        found = read_name(at.tokens, start)
        if not found:
            at.fail()
        name, at.position = found
        if name.order and self.key(name._replace(order=())) in symbols.numbers:
            name = name._replace(order=(), exponent=name.order)
        key = self.key(name)
        is_own = key in symbols.numbers or key in self.bound or key in symbols.fixed
        if key + "()" in symbols.definitions and key not in self.bound and at.next == "(" and not is_own:
            return self.application(at, start, name, key)
        if name.exponent and (is_transpose(name.exponent) or (label(name.exponent) == "T" and key in symbols.objects)):
            return self.inner_product(at, start)
        if not is_own and (name.base in OPERATORS and (len(name.base) > 1 or at.next in ("(", "[", r"\{"))):
            return self.operator(at, start, name)
        if at.next == "(" and _ASYMPTOTIC.fullmatch(name.base) and not is_own:
            raise UnreadError("asymptotic notation hides a constant; state the bound with one", at.tokens[start])
        if at.next in ("(", "[") and self.is_applied(at, name, key):
            return self.application(at, start, name, key)
        is_word = at.tokens[start].text.startswith(WORD) and name.base.islower() and len(name.base) > 1
        if is_word and not is_own and not name.subscript and at.next not in ENDS_PRODUCT | OPENERS:  # \arctan 2x
            at.skip_juxtaposed()
            return self.quantity(at.since(start), Quantity())
        if name.exponent and label(name.exponent) in ("c", "T") and not is_own and key != "e":
            text = typed(at.since(start))
            question = f"`{text}` may be a power or a name; say what numbers its letters are"
            if label(name.exponent) not in symbols.numbers and self.choices.choose(text, question, at.here):
                return self.quantity(at.since(start), Quantity())
        return self.power(self.value(at, start, name, key), name.exponent)

    def unmarked_word(self, at: Cursor) -> int:
        """The length of a word such as `span(`, typed with no command."""
        run = at.tokens[at.position : at.position + 16]
        length = next((k for k, t in enumerate(run) if not t.text.isalpha() or t.column != run[0].column + k), 0)
        known = self.symbols.numbers | self.bound.keys() | self.symbols.fixed.keys()
        is_word = length > 2 or typed(run[:length]) in ("KL", "TV", "Pr", "kl", "ln", "tr")
        return length if is_word and run[length].text in "([" and any(t.text not in known for t in run[:length]) else 0

    def value(self, at: Cursor, start: int, name: Name, key: str) -> Term:
        symbols = self.symbols
        if key in self.bound:
            return self.bound[key]
        indices = self.indices(name)
        if key in symbols.fixed:
            given = symbols.fixed[key]
            return given if isinstance(given, Term) else _indexed(given, indices)
        if key in symbols.definitions and len(indices) == len(symbols.definitions[key].parameters):
            return self.written_out(key, indices)
        if key not in symbols.numbers and (key in symbols.objects or re.match(r"(bf|bb)[A-Za-z]|.*_vec", name.base)):
            what = symbols.objects.get(key, "set in a font for sets or vectors")
            raise UnreadError(f"`{typed(at.since(start))}` is {what}, so it is not read as a number", at.tokens[start])
        if key in ("e", "pi") and key not in symbols.numbers:
            question = f"`{typed(at.tokens[start : start + 1])}` may be the constant or your own symbol; give its range"
            is_constant = key not in symbols.described or (
                name.exponent and (key == "e" or label(name.exponent) == "2")
            )
            if (
                is_constant
                or typed(at.tokens[:start][-1:]) == "2"
                or not self.choices.choose(key, question, at.tokens[start])
            ):
                return E if key == "e" else PI
        return _indexed(Symbol(key[:-1]), indices) if indices else terms.var(key)

    def written_out(self, key: str, values: list[Term]) -> Term:
        definition = self.symbols.definitions[key]
        self.choices.remarks[definition.text] = None
        return terms.substitute(definition.body, dict(zip(definition.parameters, values, strict=True)))

    def is_applied(self, at: Cursor, name: Name, key: str) -> bool:
        """Whether the bracket that follows a name holds its arguments, or is a factor."""
        symbols = self.symbols
        if key in symbols.fixed or key + "()" in symbols.fixed:
            return key + "()" in symbols.fixed
        end = closing(at.tokens, at.position)
        inside = at.tokens[at.position + 1 : end]
        if any(token.text in (",", ";", r"\mid", *RELATIONS) for _, token in outermost(inside)):
            return True
        if key in self.bound:
            return False
        only = whole_name(inside)
        is_simple = (only and not only.exponent) or typed(inside).isdigit()
        is_number = key in symbols.numbers or (key in ("e", "pi") and key not in symbols.described)
        is_function = key in symbols.functions or key + "()" in symbols.definitions
        if name.exponent and not is_function and (is_number or not is_simple):
            return False
        if is_function != is_number:
            is_raised = typed(at.tokens[end + 1 : end + 2]) == "^"
            return is_function or bool(is_simple and not is_raised and at.next == "(")
        if is_simple or (len(name.base) > 1 and at.tokens[at.position - 1].text.startswith(WORD)):
            return True
        if not is_function and any(t.text == at.tokens[at.position - 1].text for t in inside) and not name.subscript:
            return False  # nothing is an argument of itself, as in p(1 - p)
        question = (
            f"`{key}({typed(inside)})` may be a product or a call; "
            rf"write `\cdot`, or declare it with `% derivations: function NAME` or `real NAME`"
        )
        return bool(self.choices.choose(key + "()", question, at.here))

    def application(self, at: Cursor, start: int, name: Name, key: str) -> Term:
        symbols, inside = self.symbols, at.bracket()
        definition = symbols.definitions.get(key + "()")
        try:
            parts = arguments(inside) if definition else split(inside, (",", ";").__contains__)[0]
            values = [*self.indices(name), *map(self.term, parts)]
        except UnreadError:
            if definition:
                raise
            is_event = any(token.text in RELATIONS for _, token in outermost(inside))
            return self.quantity(at.since(start), OPERATORS["P"] if is_event and name.base == "P" else Quantity())
        if name.exponent and not typed(name.exponent).isdigit():
            return self.quantity(at.since(start), Quantity())  # an inverse or an iterate
        if isinstance(given := symbols.fixed.get(key + "()"), Symbol):
            value = terms.call(given, *values)
        elif definition and len(values) == len(definition.parameters):
            value = self.written_out(key + "()", values)
        else:
            value = terms.call(Symbol(key, opaque=True), *values)
        if name.exponent and not definition:
            return self.quantity(at.since(start), Quantity())
        return self.power(value, name.exponent)

    def operator(self, at: Cursor, start: int, name: Name) -> Term:
        """A probability, an expectation or the like, with all that it may apply to."""
        known, body_start = OPERATORS[name.base], at.position
        while at.next and at.next not in OPENERS and (inner := read_name(at.tokens, at.position)):
            if inner[0].base not in OPERATORS:
                break
            at.position = inner[1]
        if at.next in ("(", "[", r"\{"):
            is_round = at.next == "("
            at.bracket()
            if is_round and at.next == "^" and known.low is None:  # E(X - m)^2 is the mean of a square
                at.scripts()
                return self.quantity(at.since(start), known)
        elif not (name.subscript and known == OPERATORS["bb1"]):
            at.position = at.term_ends()[0]
        body = at.since(body_start)
        inside = body[1:-1] if body and body[0].text in ("(", "[") and closing(body, 0) == len(body) - 1 else body
        if known.low is None and is_nonnegative(inside):
            known = Quantity(0)
        return self.quantity(at.since(start), known)


def _indexed(symbol: Symbol, indices: list[Term]) -> Term:
    return terms.entry(symbol, *indices) if len(indices) == 1 else terms.call(symbol, *indices)


def arguments(inside: Tokens) -> list[Tokens]:
    r"""Those of a function that the text defines, which may be set apart as in `d(p \| q)`."""
    return [part for part in split(inside, (",", ";", r"\mid").__contains__)[0] if part]


def is_transpose(script: Tokens) -> bool:
    return bool(script) and script[0].text in (r"\top", WORD + "T")
