"""The grammar of terms: recursive descent over plain tokens, with a symbol table, straight into kernel terms.

What has a meaning that the kernel does not know (a probability, a norm, an unknown function) becomes an opaque
quantity, named by its text. Where print allows two readings, `Choices` is asked, and the caller tries both.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise

from flint import fmpq

from derivations.kernel import terms
from derivations.kernel.terms import INFINITY, INTEGER, Symbol, Term, make
from derivations.readers.latex.cursor import BIG_OPERATORS, ENDS_PRODUCT, Cursor
from derivations.readers.latex.limits import limits_of
from derivations.readers.latex.names import E, NameReader, is_transpose
from derivations.readers.latex.quantities import is_nonnegative
from derivations.readers.latex.symbols import Name, Quantity, label, whole_name
from derivations.readers.math.notation import (
    COMPARISONS,
    DEEPEST_NESTING,
    FUNCTIONS,
    LIMITS,
    RELATIONS,
    is_letter,
    typed,
)
from derivations.readers.tex.tokens import OPENERS, Tokens, UnreadError, closing, commas, outermost, split
from derivations.readers.text import MOST_DIGITS

LARGEST_TERM = 20_000
_PARTNERS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", r"\lceil": r"\rceil", r"\lfloor": r"\rfloor"}


class Grammar(NameReader):
    """Reads terms in one reading of one step."""

    def binding(self, variables: Mapping[str, Term]) -> Grammar:
        return Grammar(self.symbols, self.choices, {**self.bound, **variables}, self.depth)

    def term(self, tokens: Tokens) -> Term:
        at = Cursor(tokens)
        term = self.sum(at)
        if sign := at.take(r"\wedge", r"\vee"):
            parts = split(tokens, sign.__eq__)[0]
            if any(len(Cursor(part).term_ends()) > 1 for part in parts):
                at.fail(f"it is unclear how far `{sign}` reaches; add brackets")
            return make("min" if sign == r"\wedge" else "max", *map(self.term, parts))
        if at.next:
            at.fail()
        if term.size > LARGEST_TERM:
            at.fail(f"a formula may have at most {LARGEST_TERM:,} parts once definitions are written out")
        return term

    def comparison(self, sign: str, left: Tokens, right: Tokens) -> Term:
        if typed(right) in (r"\infty", r"+\infty") and sign == "<":
            term = self.term(left)
            parts = list(terms.subterms(term))
            is_opaque = any(isinstance(part.data, Symbol) and part.data.opaque for part in parts)
            if (is_opaque or INFINITY not in parts) and not self.symbols.fixed:  # a symbol is taken to be finite
                raise UnreadError(r"`< \infty` is read only after a series of numbers", right[0])
            return make("finite", term)
        return make(COMPARISONS[sign], self.term(left), self.term(right))

    def chain(self, tokens: Tokens) -> Term:
        sides, signs = split(tokens, RELATIONS.__contains__)
        if not signs or any(sign.text not in COMPARISONS for sign in signs):
            raise UnreadError(f"`{typed(tokens)}` is no comparison of numbers", tokens[0] if tokens else None)
        return terms.all_of(*(self.comparison(sign.text, *sides[k : k + 2]) for k, sign in enumerate(signs)))

    def sum(self, at: Cursor) -> Term:
        parts = [self.product(at)]
        while sign := at.take("+", "-"):
            parts.append(self.product(at) if sign == "+" else -self.product(at))
        return terms.add(parts)

    def product(self, at: Cursor) -> Term:
        start, depth = at.position, self.depth
        factors = [self.signed(at)]
        while True:
            if at.take("/"):
                self.descend(at)
                factors = [_quotient(terms.mul(factors), self.divisor(at, start))]
            elif at.next == "*" and not any(t.text.isdigit() for t in at.tokens[at.position - 1 : at.position + 2]):
                at.fail(r"`*` may be a product or a convolution; write `\cdot` for a product")
            elif at.take(r"\cdot", "*"):
                factors.append(self.signed(at))
            elif at.next in ENDS_PRODUCT:
                self.depth = depth
                return terms.mul(factors)
            elif at.is_stray_digit:
                at.fail(rf"a number follows `{typed(at.since(start)[-6:])}`; write `\cdot` for a product")
            else:
                factors.append(self.signed(at))

    def divisor(self, at: Cursor, start: int) -> Term:
        first = self.signed(at)
        if at.next in ENDS_PRODUCT:
            return first
        text = typed(at.tokens[start : at.term_ends()[0]])
        question = rf"`{text}` may divide by all that follows the `/`, or by one factor; add brackets or write `\frac`"
        return self.juxtaposed(at, first) if self.choices.choose("/" + text, question, at.here) else first

    def juxtaposed(self, at: Cursor, first: Term, until: frozenset[str] = frozenset()) -> Term:
        factors = [first]
        while at.next not in ENDS_PRODUCT | until:
            factors.append(self.signed(at))
        return terms.mul(factors)

    def descend(self, at: Cursor) -> None:
        self.depth += 1
        if self.depth > DEEPEST_NESTING:
            at.fail(f"a formula may be nested at most {DEEPEST_NESTING} deep")

    def signed(self, at: Cursor) -> Term:
        self.descend(at)
        if sign := at.take("+", "-"):
            term = self.signed(at) if sign == "+" else -self.signed(at)
        else:
            start = at.position
            term = self.atom(at)
            if at.next == "^" and is_transpose(at.tokens[at.position + 2 : at.position + 4]):
                term = self.inner_product(at, start)
            elif at.take("^"):
                term = self.power(term, at.argument())
            if at.take("!"):
                term = make("factorial", term)
            if at.next in ("!", "^", "_", "'"):
                at.fail()
        self.depth -= 1
        return term

    def atom(self, at: Cursor) -> Term:
        text, start = at.next, at.position
        if text.isdigit() or (text == "." and typed(at.tokens[start + 1 : start + 2]).isdigit()):
            return self.number(at)
        if re.fullmatch(r"(\[\\?[a-zA-Z]+\]|\\\{\\?[a-zA-Z]+\\\})[^_^]*", typed(at.tokens[start : start + 4])):
            at.fail("these brackets may mean an integer part, a fractional part or a set; write round ones")
        if text in OPENERS:
            return self.bracketed(at)
        if text in FUNCTIONS:
            return self.elementary(at)
        if text in BIG_OPERATORS:
            return self.big_operator(at)
        if at.take(r"\mathrm{e}"):
            return E
        if at.take(r"\frac"):
            return self.fraction(at)
        if at.take(r"\binom"):
            return make("binomial", self.term(at.argument()), self.term(at.argument()))
        if at.take(r"\sqrt"):
            degree = self.term(at.bracket()) if at.next == "[" else terms.num(2)
            return self.term(at.argument()) ** _quotient(terms.ONE, degree)
        return self.named(at)

    def number(self, at: Cursor) -> Term:
        ahead = "".join(
            token.text if len(token.text) == 1 else " " for token in at.tokens[at.position :][: MOST_DIGITS + 1]
        )
        digits = re.match(r"[0-9]*\.?[0-9]+", ahead)
        if not digits or len(digits[0]) > MOST_DIGITS:
            at.fail(f"a number may have at most {MOST_DIGITS:,} digits" if digits else "")
        at.position += len(digits[0])
        number = terms.num(fmpq(*Fraction(digits[0]).as_integer_ratio()))
        if mixed := re.match(r"\\frac\{\d+\}\{\d+\}", typed(at.tokens[at.position : at.position + 12])):
            text = digits[0] + mixed[0]
            if self.choices.choose(
                text, rf"`{text}` may be a product or a mixed number; write `\cdot` or `+`", at.here
            ):
                return number + self.atom(at)
        return number

    def fraction(self, at: Cursor) -> Term:
        top, bottom = at.argument(), at.argument()
        if top and len(bottom) > 1 and top[0].text == bottom[0].text == "d" and "d" not in self.symbols.numbers:
            raise UnreadError("derivatives are not read", top[0])
        return _quotient(self.term(top), self.term(bottom))

    def bracketed(self, at: Cursor) -> Term:
        start, opener = at.position, at.next
        inside = at.bracket()
        closer = at.tokens[at.position - 1]
        if opener in (r"\lVert", r"\langle") or (opener == r"\lvert" and at.next == "_"):
            if at.take("_"):
                at.argument()
            elif at.next == "^" and typed(at.tokens[closing(at.tokens, at.position + 1) + 1 :][:1]) == "_":
                below, above = at.scripts()
                norm = [*at.tokens[start : start + len(inside) + 2], *map(closer.respelt, "_{"), *below]
                return self.power(self.quantity([*norm, closer.respelt("}")], Quantity(0)), above)
            return self.quantity(at.since(start), Quantity(None if opener == r"\langle" else 0))
        if opener == r"\lvert":
            try:
                return make("abs", self.term(inside))
            except UnreadError:  # the size of a set, or the length of a vector
                return self.quantity(at.since(start), Quantity(0))
        if opener == r"\begin{cases}":
            return self.cases(inside)
        if closer.text != _PARTNERS[opener]:
            raise UnreadError(f"unbalanced brackets: `{opener}` is closed by `{closer.text}`", closer)
        if at.next == "^" and is_transpose(at.tokens[at.position + 2 : at.position + 4]):
            return terms.ZERO  # `signed` reads the whole inner product again
        term = self.term(inside)
        if opener in (r"\lceil", r"\lfloor"):
            return make("ceiling" if opener == r"\lceil" else "floor", term)
        if at.next in ("_", "^") and typed(at.tokens[at.position + 1 : at.position + 4]) == "{+}":
            at.position += 4
            return make("max", term, 0)
        return term

    def cases(self, inside: Tokens) -> Term:
        rows = [split(row, "&".__eq__)[0] for row in split(inside, r"\\".__eq__)[0] if row]
        if len(rows) < 2 or any(len(row) != 2 for row in rows) or not self.is_exhaustive([row[1] for row in rows]):
            raise UnreadError("`cases` needs a condition on each row, and `otherwise` on the last", inside[0])
        term = self.term(_unpunctuated(rows[-1][0]))
        for value, condition in reversed(rows[:-1]):
            term = make("if", self.case(condition), self.term(_unpunctuated(value)), term)
        return term

    def case(self, condition: Tokens) -> Term:
        return self.chain(_unpunctuated(condition[typed(condition[:1]) in ("if", "when", "for") :]))

    def is_exhaustive(self, conditions: list[Tokens]) -> bool:
        if re.search("otherwise|else", typed(conditions[-1])):
            return True
        return len(conditions) == 2 and terms.negation(self.case(conditions[0])) is self.case(conditions[1])

    def elementary(self, at: Cursor) -> Term:
        """`\\log`, `\\exp` and the like, with a base, a power, and an argument that may lack brackets."""
        start, name = at.position, at.take(at.next)[1:]
        base, exponent = at.scripts()
        if (base and name != "log") or typed(exponent).startswith(("-", "(", "*")):
            at.fail(f"`{typed(at.since(start))}` may be an inverse, an iterate or a power; write it out")
        if at.next in ("(", "[", r"\{", "{"):
            operand = self.bracketed(at)
            text = typed(at.tokens[start : closing(at.tokens, at.position + 1) + 1]) if at.next == "^" else ""
            question = f"`{text}` may raise the argument or the value to the power; add brackets"
            if text and (exponent or self.choices.choose(text, question, at.here)) and at.take("^"):
                operand = self.power(operand, at.argument())
        else:
            operand = self.bare_operand(at, start)
        if name in ("log", "lg"):
            value = self.logarithm(name, operand, base, at)
        elif name == "exp" and self.symbols.exp_has_base:
            value = terms.exp(operand / self.logarithm("log", E, (), at))
        elif name == "tan":
            value = make("sin", operand) / make("cos", operand)
        else:
            value = make("log" if name == "ln" else name, operand)
        return value ** self.term(exponent) if exponent else value

    def bare_operand(self, at: Cursor, start: int) -> Term:
        operand = self.signed(at)
        text = typed(at.tokens[start : at.term_ends()[0]])
        question = f"it is unclear how far the argument reaches in `{text}`; add brackets"
        until = FUNCTIONS | BIG_OPERATORS
        if at.next not in ENDS_PRODUCT | until and self.choices.choose(text, question, at.here):
            operand = self.juxtaposed(at, operand, until)
        divides_by_function = typed(at.tokens[at.position + 1 : at.position + 2]) in FUNCTIONS
        if at.next == "/" and not divides_by_function and self.choices.choose(text + "/", question, at.here):
            at.take("/")
            operand = _quotient(operand, self.divisor(at, start))
        return operand

    def logarithm(self, name: str, operand: Term, written: Tokens, at: Cursor) -> Term:
        if written:
            base = self.term(written)
            return terms.log(operand) if base is E else terms.log(operand) / terms.log(base)
        bases = self.symbols.log_bases if name == "log" else (2, 10)
        question = rf"the base of `\{name}` is unclear; write `\ln` or `\log_2`"
        if not bases:
            at.fail(question)
        chosen = bases[self.choices.choose(name, question, at.here, len(bases)) if bases[1:] else 0]
        self.choices.remarks[rf"\{name} is " + (f"to base {chosen}" if chosen else "the natural logarithm")] = None
        return terms.log(operand) / terms.log(chosen) if chosen else terms.log(operand)

    def big_operator(self, at: Cursor) -> Term:
        start, operator = at.position, at.take(at.next)
        below, above = at.scripts()
        if operator in (r"\max", r"\min") and not below and at.next in ("(", "[", r"\{"):
            parts = commas(at.bracket())
            if len(parts) < 2 or any(t.text in (":", r"\mid", r"\dots") for p in parts for _, t in outermost(p)):
                return self.quantity(at.since(start), Quantity())
            return make(operator[1:], *map(self.term, parts))
        first_term = at.tokens[at.position : at.term_ends()[0]]
        limits = limits_of(self, below, above, first_term) if operator in (r"\sum", r"\prod") else None
        letters = {t.text for t in split(below, RELATIONS.__contains__)[0][0] if is_letter(t.text)}
        body_start = at.position
        at.position = self.reach(at, start, {limits.name[0].text} if limits else letters)
        if not limits:
            return self.quantity(at.since(start), Quantity(0 if is_nonnegative(at.since(body_start)) else None))
        name = self.key(whole_name(limits.name) or Name(""))
        index = terms.var(name, INTEGER)
        if isinstance(given := self.symbols.fixed.get(name), Term) and given.op == "var":
            index = terms.var(given.data.name, INTEGER)
        body = self.binding({name: index}).term(at.since(body_start))
        if operator == r"\sum":
            return make("sum", index, body, limits.first, limits.last)
        if body.op in ("mul", "div") and not terms.mentions(body.args[-1], index) and self.is_loose(at, body_start):
            at.fail(f"it is unclear how far the product reaches in `{typed(at.since(start))}`; add brackets")
        return make("product", index, body, limits.first, limits.last)

    def is_loose(self, at: Cursor, start: int) -> bool:
        """Whether more than one factor stands between `start` and here."""
        body = Cursor(at.since(start))
        self.signed(body)
        return bool(body.next)

    def reach(self, at: Cursor, start: int, indices: set[str]) -> int:
        """Where the operand of a sum ends: after the last term that needs its index, if no later one may belong."""
        ends, operator = at.term_ends(), at.tokens[start].text
        if operator in (r"\int", r"\iint", r"\oint"):
            is_differential = [t.text in ("d", r"\partial") for t in at.tokens]
            return next((end for end in ends if any(is_differential[at.position : end])), ends[-1])
        needed = farthest = ends[0]
        for begin, end in pairwise(ends):
            texts = {token.text for token in at.tokens[begin:end]}
            if texts & BIG_OPERATORS - LIMITS or (texts & LIMITS and operator in LIMITS):
                break
            farthest = end
            if any(label([at.here.respelt(i)]) not in self.symbols.numbers for i in texts & indices):
                needed = end
        if needed == farthest or operator != r"\sum":
            return needed
        text = typed(at.tokens[start:farthest])
        question = f"it is unclear how far the sum reaches in `{text}`; add brackets, or put the sum last"
        return farthest if self.choices.choose(text, question, at.tokens[start]) else needed


def _quotient(top: Term, bottom: Term) -> Term:
    is_rational = top.op == bottom.op == "num" and bottom.data != 0
    return terms.num(top.data / bottom.data) if is_rational else top / bottom


def _unpunctuated(tokens: Tokens) -> Tokens:
    return tokens[:-1] if tokens and tokens[-1].text in (",", ".", ";") else tokens
