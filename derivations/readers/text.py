"""Claim text, such as `0 < log(2/delta) <= n*eps**2`, read straight into kernel terms."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import NamedTuple, NoReturn
from unicodedata import normalize

from flint import fmpq

from derivations.errors import InputError, did_you_mean
from derivations.kernel import terms
from derivations.kernel.claims import Claim
from derivations.kernel.operators import OPERATORS, Operator
from derivations.kernel.terms import INFINITY, INTEGER, MINUS_INFINITY, PI, REAL, RELATIONS, UNARY, Symbol, Term, make

KINDS = ("real", "integer", "sequence", "index")
LONGEST_TEXT = 100_000
DEEPEST_NESTING = 60
DEEPEST_TERM = 150  # operations inside one another, of which a level of brackets can hold several
MOST_DIGITS = 4_000

_NOT_IN_NAMES = "²³¹⁰-ⁿ¼-¾⅐-⅞ʰ-ʸˡ-ˣᴬ-ᵡᶜ-ᶿ"  # powers and fractions, which a regular expression takes for letters
_TOKEN = re.compile(
    r"\s*(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<name>[^\W\d{_NOT_IN_NAMES}][^\W{_NOT_IN_NAMES}]*'*)|(?P<sign>\*\*|[<>=!]=|\S))"
)
_SPELLINGS = {
    "^": "**",
    "≤": "<=",
    "⩽": "<=",
    "≥": ">=",
    "⩾": ">=",
    "≠": "!=",
    "=": "==",
    "−": "-",
    "–": "-",
    "·": "*",
    "⋅": "*",
    "×": "*",
}
_CONSTANTS = {"pi": PI, "π": PI, "E": terms.exp(1)}


class _Function(NamedTuple):
    least: int
    most: int | None
    build: Callable[..., Term]


def _operation(row: Operator) -> _Function:
    count = len(row.takes or ())
    return _Function(count or 1, count or None, partial(make, row.name))


_FUNCTIONS = {
    **{name: _operation(row) for row in OPERATORS.values() for name in row.text},
    "digamma": _Function(1, 1, partial(make, "polygamma", 0)),
    "sqrt": _Function(1, 1, terms.sqrt),
    "log": _Function(1, 2, lambda x, base=None: terms.log(x) / terms.log(base) if base else terms.log(x)),
}
_FOLDS = {"Sum": "sum", "Product": "product", "Integral": "integral"}
_EXTREMA = {"sup": "sup", "max": "sup", "Max": "sup", "inf": "inf", "min": "inf", "Min": "inf"}
_FORMS = (*_FOLDS, "Derivative", "Limit", "Piecewise", "Subs")
HIGHEST_ORDER = 12
# The name of any other function, such as `gamma`, is a variable where it is not called.
_RESERVED = {*UNARY, "Sum", "Product", "Abs", "Max", "Min", "binomial", "ceil", "ln", "max", "min", "sqrt"}
_CONNECTIVES = {"and": ("and", "&"), "or": ("or", "|")}
# How to write what other languages spell otherwise.
_INSTEAD = {
    "|": "Abs(x)",
    "!": "factorial(n)",
    "√": "sqrt(x)",
    "//": "floor(x/y)",
    "%": "x - y*floor(x/y)",
    "=>": ">=",
    "=<": "<=",
    "\\": "it as in Python, or check a .tex file",
    **dict.fromkeys("²³", "x**2"),
    "log2": "log(x, 2)",
    "log10": "log(x, 10)",
    "pow": "x**y",
    "comb": "binomial(n, k)",
    "prod": "Product(term, (i, 1, n))",
    **dict.fromkeys(("∫", "int", "integrate", "quad"), "Integral(term, (x, a, b))"),
    "diff": "Derivative(term, x)",
    "lim": "Limit(term, x, a)",
    **{name: f"{name}(term for x if x > 0)" for name in ("sup", "inf")},
}
_MISPLACED_INFINITY = (
    "'oo' can only be the upper limit of a sum, a limit of an integral or the point of a limit, or follow '<'"
)


class _Token(NamedTuple):
    kind: str
    text: str
    column: int


class Reader:
    """Reads the texts of one claim, so that a name means the same in all of them.

    `kinds` maps names to one of `KINDS`. If `closed`, any other name is an error; if not, its use decides.
    """

    def __init__(self, kinds: Mapping[str, str] | None = None, closed: bool = False) -> None:
        self.kinds, self.closed = dict(kinds or {}), closed
        self.spellings: dict[str, str] = {}

    def term(self, text: str) -> Term:
        parser = _Parser(self, text)
        return parser.whole(parser.sum)

    def relation(self, text: str) -> Term:
        """One relation, or a chain of them."""
        parser = _Parser(self, text)
        return parser.whole(parser.chain)

    def hypothesis(self, text: str) -> Term:
        """A relation, which holds for every value of each index that it mentions outside a sum."""
        formula = self.relation(text)
        for index in self._indices(formula):
            formula = terms.forall(index, terms.implies(index >= 0, formula))
        return formula

    def claim(self, shows: str, given: Iterable[str] = ()) -> Claim:
        hypotheses = [self.hypothesis(text) for text in given]
        conclusion = self.relation(shows)
        return Claim((*hypotheses, *(index >= 0 for index in self._indices(conclusion))), conclusion)

    def _indices(self, formula: Term) -> list[Term]:
        return terms.ordered(v for v in formula.free if self.kinds.get(v.data.name) == "index")


def counts(term: Term) -> set[str]:
    """Variables that can only be integers: a limit of a sum, or the argument of a factorial."""
    first = {"sum": 2, "product": 2, "factorial": 0, "binomial": 0}
    parts = (part for part in terms.subterms(term) if part.op in first)
    return {a.data.name for part in parts for a in part.args[first[part.op] :] if a.op == "var"}


class _Parser:
    """Recursive descent, with Python's precedence."""

    def __init__(self, reader: Reader, text: str) -> None:
        if len(text) > LONGEST_TEXT:
            raise InputError(f"a formula may have at most {LONGEST_TEXT:,} characters")
        self.reader, self.text = reader, text
        self.tokens = [_token(match) for match in _TOKEN.finditer(text.rstrip())]
        self.tokens.append(_Token("end", "", len(text.rstrip()) + 1))
        self.position = self.depth = 0
        self.bound: dict[str, str] = {}  # the sort of each name

    @property
    def next(self) -> _Token:
        return self.tokens[self.position]

    def fail(self, problem: str, token: _Token | None = None) -> NoReturn:
        column = (token or self.next).column
        start = max(0, column - 60)
        excerpt = "…" * (start > 0) + self.text[start : column + 40] + "…" * (len(self.text) > column + 40)
        raise InputError(f"{problem}, at column {column} of {excerpt!r}")

    def take(self, *signs: str) -> str | None:
        if self.next.kind != "sign" or self.next.text not in signs:
            return None
        self.position += 1
        return self.tokens[self.position - 1].text

    def expect(self, sign: str) -> None:
        if not self.take(sign):
            self.unexpected(repr(sign))

    def unexpected(self, wanted: str) -> NoReturn:
        token = self.next
        if wanted == "the end" and token.text in ("and", "or", ",", "&", "|"):
            self.fail(f"found {token.text!r}, but a formula is one relation or chain: give each hypothesis by itself")
        follows_operand = self.position and self.tokens[self.position - 1].text not in "(,[+-**/<=>==!="
        if follows_operand and (token.kind in ("name", "number") or token.text == "("):
            self.fail(f"expected an operator before {token.text!r} (write a product with '*')")
        instead = _INSTEAD.get(self.text[token.column - 2 : token.column]) or _INSTEAD.get(token.text)
        hint = f" (write {instead})" if instead else ""
        self.fail(f"expected {wanted} but found {repr(token.text) if token.text else 'the end'}{hint}")

    def whole(self, part: Callable[[], Term]) -> Term:
        term = part()
        if self.next.kind != "end":
            self.unexpected("the end")
        if _deeper_than(term, DEEPEST_TERM):
            self.fail(f"operations may be nested at most {DEEPEST_TERM} deep", self.tokens[0])
        return term

    def chain(self) -> Term:
        left, links = self.sum(), []
        while op := self.take(*RELATIONS):
            if op in ("<", "<=", "!=") and self.infinity():
                links.append(make("finite", left))
                break
            right = self.sum()
            links.append(make(op, left, right))
            left = right
        if not links:
            self.unexpected("a relation such as '<='")
        return make("and", *links) if len(links) > 1 else links[0]

    def infinity(self) -> bool:
        found = self.next.text in ("oo", "∞") and self.next.text not in self.reader.kinds
        self.position += found
        return found

    def sum(self) -> Term:
        parts = [self.product()]
        while sign := self.take("+", "-"):
            parts.append(self.product() if sign == "+" else -self.product())
        return terms.add(parts)

    def product(self) -> Term:
        factors, depth = [self.signed()], self.depth
        while sign := self.take("*", "/"):
            factor = self.signed()
            if sign == "*":
                factors.append(factor)
                continue
            self.descend()
            top = terms.mul(factors)
            is_fraction = top.op == factor.op == "num" and factor.data != 0
            factors = [terms.num(top.data / factor.data) if is_fraction else top / factor]
        self.depth = depth
        return terms.mul(factors)

    def descend(self) -> None:
        self.depth += 1
        if self.depth > DEEPEST_NESTING:
            self.fail(f"a formula may be nested at most {DEEPEST_NESTING} deep")

    def signed(self) -> Term:
        self.descend()
        if sign := self.take("+", "-"):
            term = self.signed() if sign == "+" else -self.signed()
        else:
            term = self.atom()
            if self.take("**"):
                term = term ** self.signed()
        self.depth -= 1
        return term

    def atom(self) -> Term:
        token = self.next
        if self.take("("):
            term = self.sum()
            self.expect(")")
            return term
        if token.text == "∞":
            self.fail(_MISPLACED_INFINITY)
        if token.kind not in ("number", "name"):
            self.unexpected("a number, a name or '('")
        self.position += 1
        if token.kind == "number":
            return self.number(token)
        if self.take("("):
            forms = {"Piecewise": self.cases, "Derivative": self.derivative, "Limit": self.limit, "Subs": self.at_value}
            if token.text in forms:
                return forms[token.text]()
            if token.text in _EXTREMA and (name := self.name_after("for")):
                return self.extremum(_EXTREMA[token.text], name)
            return self.fold(_FOLDS[token.text]) if token.text in _FOLDS else self.application(token)
        if self.take("["):
            self.kind(token, "sequence")
            index = self.sum()
            self.expect("]")
            return terms.entry(Symbol(token.text), index)
        return self.variable(token)

    def number(self, token: _Token) -> Term:
        digits, _, exponent = token.text.lower().partition("e")
        if len(token.text) > MOST_DIGITS or len(digits) + abs(int(exponent or 0)) > MOST_DIGITS:
            self.fail(f"a number may have at most {MOST_DIGITS:,} digits", token)
        return terms.num(fmpq(*Fraction(token.text).as_integer_ratio()))

    def kind(self, token: _Token, used_as: str) -> str:
        name, kinds = token.text, self.reader.kinds
        if name not in kinds and self.reader.closed:
            self.fail(f"{name!r} is not declared in 'vars'{did_you_mean(name, kinds)}", token)
        twin = self.reader.spellings.setdefault(normalize("NFKC", name), name)
        if twin != name and not self.reader.closed:
            self.fail(f"{name!r} and {twin!r} are two spellings of one name: keep one, or rename one", token)
        kind = "index" if name in self.bound else kinds.setdefault(name, used_as)
        if kind == "sequence" != used_as:
            self.fail(f"{name!r} is a sequence, so it needs an index, as in {name}[i]", token)
        if kind != "sequence" == used_as:
            self.fail(f"{name!r} is not a sequence, so it takes no index", token)
        return kind

    def variable(self, token: _Token) -> Term:
        name = token.text
        if name in self.bound:
            return terms.var(name, self.bound[name])
        if name not in self.reader.kinds:
            if name in _CONSTANTS:
                return _CONSTANTS[name]
            if name == "oo":
                self.fail(_MISPLACED_INFINITY, token)
            if name in _RESERVED:
                self.fail(f"{name!r} is a function, so it needs brackets, as in {name}(x)", token)
        return terms.var(name, REAL if self.kind(token, "real") == "real" else INTEGER)

    def application(self, token: _Token) -> Term:
        name = token.text
        if name not in _FUNCTIONS:
            hint = did_you_mean(name, [*_FUNCTIONS, *_FORMS]) or f" (for a product, write {name}*(…))"
            self.fail(f"unknown function {name!r}{f' (write {_INSTEAD[name]})' if name in _INSTEAD else hint}", token)
        args = [self.sum()]
        while self.take(","):
            args.append(self.sum())
        self.expect(")")
        least, most, build = _FUNCTIONS[name]
        if not least <= len(args) <= (most or len(args)):
            wanted = f"{least} or {most}" if least != most else least
            self.fail(f"{name} takes {wanted} argument{'s' * (most != 1)}, not {len(args)}", token)
        return build(*args)

    def cases(self) -> Term:
        """`Piecewise((value, condition), …, (value, True))`."""
        self.descend()
        self.expect("(")
        value = self.sum()
        self.expect(",")
        if self.word("True"):
            self.expect(")")
            self.expect(")")
        else:
            condition = self.condition()
            self.expect(")")
            if not self.take(","):
                self.fail("a Piecewise must end with a case (value, True)")
            value = make("if", condition, value, self.cases())
        self.depth -= 1
        return value

    def word(self, *texts: str) -> bool:
        found = self.next.text in texts
        self.position += found
        return found

    def condition(self, op: str = "or") -> Term:
        part = partial(self.condition, "and") if op == "or" else self.simple_condition
        parts = [part()]
        while self.word(*_CONNECTIVES[op]):
            parts.append(part())
        return make(op, *parts) if len(parts) > 1 else parts[0]

    def simple_condition(self) -> Term:
        self.descend()
        if self.word("not", "~"):
            formula = make("not", self.simple_condition())
        elif self.next.text in ("Eq", "Ne") and self.tokens[self.position + 1].text == "(":
            op, self.position = "==" if self.next.text == "Eq" else "!=", self.position + 2
            left = self.sum()
            self.expect(",")
            formula = make(op, left, self.sum())
            self.expect(")")
        elif self.brackets_a_condition() and self.take("("):
            formula = self.condition()
            self.expect(")")
        else:
            formula = self.chain()
        self.depth -= 1
        return formula

    def brackets_a_condition(self) -> bool:
        """Unlike a bracketed number, it is followed by no operator or relation."""
        depth = 0
        for k in range(self.position, len(self.tokens) - 1):
            depth += (self.tokens[k].text == "(") - (self.tokens[k].text == ")")
            if depth <= 0:
                return k > self.position and self.tokens[k + 1].text in (")", "and", "&", "or", "|")
        return False

    def fold(self, op: str) -> Term:
        """`Sum(term, (i, low, high), …)`, innermost range first, as in SymPy."""
        outer, sort = self.bound, REAL if op == "integral" else INTEGER
        indices = self.indices_ahead()
        self.bound = outer | dict.fromkeys(indices, sort)
        term = self.sum()
        if not indices:
            example = "Integral(term, (x, a, b))" if op == "integral" else "Sum(term, (i, 1, n))"
            self.unexpected(f"a range, as in {example},")
        for done, name in enumerate(indices, 1):
            self.descend()
            self.bound = outer | dict.fromkeys(indices[done:], sort)
            self.expect(",")
            self.position += 2
            self.expect(",")
            low = self.end() if op == "integral" else self.sum()
            self.expect(",")
            high = self.end() if op == "integral" else INFINITY if self.infinity() else self.sum()
            term = make(op, terms.var(name, sort), term, low, high)
            self.expect(")")
        self.depth -= len(indices)
        self.expect(")")
        return term

    def end(self) -> Term:
        """A number, `oo` or `-oo`."""
        start, sign = self.position, self.take("+", "-")
        if self.infinity():
            return MINUS_INFINITY if sign == "-" else INFINITY
        self.position = start
        return self.sum()

    def name_after(self, mark: str) -> str | None:
        """The name that follows the first such mark within these brackets."""
        depth = 0
        for token, after in pairwise(self.tokens[self.position :]):
            depth += (token.text in ("(", "[")) - (token.text in (")", "]"))
            if depth < 0 or (depth == 0 and token.text == mark):
                return after.text if depth == 0 and after.kind == "name" else None
        return None

    def binding(self, name: str, part: Callable[[], Term]) -> Term:
        outer, self.bound = self.bound, self.bound | {name: REAL}
        term, self.bound = part(), outer
        return term

    def body_in(self, example: str) -> tuple[Term, Term, Term]:
        """`term, x, point`, as a variable, a term in it and a point."""
        if not (name := self.name_after(",")):
            self.fail(f"expected a term, a variable and a point, as in {example}")
        body = self.binding(name, self.sum)
        self.expect(",")
        self.position += 1
        self.expect(",")
        return terms.var(name), body, self.end()

    def as_used(self, x: Term, *parts: Term) -> list[Term]:
        """A bound variable and the terms under it. It is an integer if it is declared so, or indexes or counts."""
        is_index = any(t.op == "entry" and terms.mentions(t, x) for t in terms.subterms(*parts))
        is_declared = self.reader.kinds.get(x.data.name) in ("integer", "index")
        sort = INTEGER if is_index or is_declared or any(x.data.name in counts(part) for part in parts) else REAL
        return [terms.substitute(part, {x: terms.var(x.data.name, sort)}) for part in (x, *parts)]

    def limit(self) -> Term:
        """`Limit(term, x, point)`, which is from both sides unless `'+'` or `'-'` follows."""
        x, body, point = self.body_in("Limit(term, x, 0)")
        side = None
        if self.take(","):
            quote = self.take("'", '"')
            side = self.take("+", "-") or self.unexpected("'+' or '-'")
            if quote:
                self.expect(quote)
        self.expect(")")
        if terms.is_infinite(point):
            return make("limit", *self.as_used(x, body), point)
        return make({None: "limit", "+": "right_limit", "-": "left_limit"}[side], x, body, point)

    def at_value(self) -> Term:
        """`Subs(term, x, value)`."""
        x, body, point = self.body_in("Subs(term, x, 0)")
        if terms.is_infinite(point):
            self.fail(_MISPLACED_INFINITY)
        self.expect(")")
        return terms.substitute(body, {x: point})

    def derivative(self) -> Term:
        """`Derivative(term, x, …)`, where a variable may be followed by an order, or be written `(x, order)`."""
        term, order = self.sum(), 0
        self.expect(",")
        while True:
            is_pair, token = self.take("("), self.next
            x = self.atom()
            if x.op != "var" or x.sort != REAL:
                self.fail("a derivative is taken in a real variable", token)
            has_order = self.next.text == "," and self.tokens[self.position + 1].kind == "number"
            self.position += has_order
            count = self.atom().data if has_order else fmpq(1)
            if count.q != 1 or (order := order + int(count.p)) > HIGHEST_ORDER:
                self.fail(f"the order of a derivative is a whole number, up to {HIGHEST_ORDER}", token)
            for _ in range(int(count.p)):
                term = make("derivative", x, term, x)
            if is_pair:
                self.expect(")")
            if not self.take(","):
                self.expect(")")
                return term

    def extremum(self, op: str, name: str) -> Term:
        """`inf(term for x if condition)`."""
        body = self.binding(name, self.sum)
        if not self.word("for"):
            self.unexpected("'for'")
        self.position += 1
        condition = self.binding(name, self.condition) if self.word("if") else terms.TRUE
        self.expect(")")
        return make(op, *self.as_used(terms.var(name), body, condition))

    def indices_ahead(self) -> list[str]:
        """The names that the ranges of this sum bind. They are written after the term that uses them."""
        names, depth = [], 0
        for k in range(self.position, len(self.tokens) - 2):
            text = self.tokens[k].text
            depth += (text in ("(", "[")) - (text in (")", "]"))
            if depth < 0:
                break
            if depth == 0 and text == "," and self.tokens[k + 1].text == "(" and self.tokens[k + 2].kind == "name":
                names.append(self.tokens[k + 2].text)
        return names


def _token(match: re.Match[str]) -> _Token:
    kind = str(match.lastgroup)
    return _Token(kind, _SPELLINGS.get(match[kind], match[kind]), match.start(kind) + 1)


def _deeper_than(term: Term, limit: int) -> bool:
    level = {term}
    while level and limit >= 0:
        level, limit = {arg for part in level for arg in part.args if arg.size >= limit}, limit - 1
    return bool(level)
