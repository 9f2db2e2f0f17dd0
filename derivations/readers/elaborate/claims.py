"""What a displayed relation claims. A decimal is only claimed to its last digit, and an approximation is set aside."""

from __future__ import annotations

import re
from fractions import Fraction

from derivations.kernel import terms
from derivations.kernel.terms import Symbol, Term, make
from derivations.readers.elaborate.formulas import Elaborator, rational
from derivations.readers.elaborate.marks import meaning, shown_as
from derivations.readers.math.names import INDEX_LETTERS
from derivations.readers.math.notation import commands
from derivations.readers.math.numerals import last_place, value_of
from derivations.readers.math.tree import INFINITY, Kind, Node, keys_in, number, summands, walk

ASYMPTOTIC = "it is asymptotic, and is set aside"
_CONSTANT = re.compile(r"[cC]o?nst\w*|[cC]ste?|cte")
_INEXACT = commands("approx simeq asymp lesssim gtrsim ll gg propto lessapprox gtrapprox to cong")


def claimed(at: Elaborator, tree: Node) -> Term:
    if tree.kind is not Kind.RELATION:
        return at.formula(tree)
    (left, right), sign, orders = tree.parts, tree.text, at.notes.orders
    if sign == "<" and summands(right) == (INFINITY,):
        parts = list(terms.subterms(series := meaning(at.term(left))))
        if terms.INFINITY in parts and not any(isinstance(part.data, Symbol) and part.data.opaque for part in parts):
            return make("finite", series)
    whole = at.formula(tree)
    if any(side.kind is Kind.GIVEN for side in tree.parts):
        at.notes.aside = "it may only be named here, and not claimed"
    if any(term.kind is Kind.NAME and _CONSTANT.fullmatch(term.text) for side in tree.parts for term in summands(side)):
        at.notes.aside = "its constant may take up other terms"
    if sign in _INEXACT or at.notes.orders > orders:
        at.notes.aside = ASYMPTOTIC
    if at.notes.orders - orders not in (0, 2) or (at.notes.orders > orders and not _has_order_on_each_side(at, tree)):
        return shown_as(at.operation("asymptotic", *meaning(whole).args, sort=terms.FORMULA), whole)
    for value, figure in ((left, right), (right, left)):
        if sign in ("=", r"\approx") and (unit := _last_place(figure)) and not keys_in(figure):
            at.notes.remarks[f"{figure} may be rounded or cut"] = None
            x, d = meaning(at.term(value)), meaning(at.term(figure))
            x, d = (-x, -d) if figure.is_a(Kind.SIGNED, "-") else (x, d)
            return shown_as(terms.all_of(d - rational(unit / 2) <= x, x < d + rational(unit)), whole)
    return whole


def _has_order_on_each_side(at: Elaborator, tree: Node) -> bool:
    before = at.notes.orders
    at.term(tree.parts[0])
    return at.notes.orders - before == 1


def _last_place(side: Node) -> Fraction:
    r"""Of a decimal, or of `1.5 \cdot 10^{-3}`."""
    if side.kind is Kind.SIGNED:
        return _last_place(side.parts[0])
    if side.kind is Kind.PRODUCT and len(side.parts) == 2 and side.parts[1].parts[:1] == (number(10),):
        exponent = str(side.parts[1].parts[-1])
        is_small = exponent.lstrip("-").isdigit() and len(exponent) < 5
        return _last_place(side.parts[0]) * Fraction(10) ** int(exponent) if is_small else Fraction(0)
    return last_place(side.text) if side.kind is Kind.NUMBER else Fraction(0)


def to_its_digits(tree: Node, relation: Term) -> Term | None:
    """That the sides differ by no more than the rounding of the decimals in them may explain."""
    decimals = [node.text for node in walk(tree) if node.kind is Kind.NUMBER and last_place(node.text)]
    errors = [last_place(text) / value_of(text) for text in decimals if value_of(text) >= 10 * last_place(text)]
    if not errors or not terms.is_comparison(relation) or (relation.op != "==" and min(errors) > Fraction(1, 100)):
        return None
    left, right = relation.args
    return terms.any_of(relation, make("abs", left - right) <= rational(sum(errors, Fraction(0))) * make("abs", right))


def may_be_an_update(tree: Node) -> bool:
    """Whether its left side is the next value of something on its right, as in `x^{t+1} = 2 x^t`."""
    left = tree.parts[0]
    if tree.text != "=" or left.kind not in (Kind.POWER, Kind.NAME) or not keys_in(*left.parts[-1:]) & INDEX_LETTERS:
        return False
    if left.kind is Kind.NAME:
        return any(other.key == left.key and other != left for other in walk(tree.parts[1]) if other.kind is Kind.NAME)
    is_again = any(other.kind is Kind.POWER and other.parts[0] == left.parts[0] for other in walk(tree.parts[1]))
    return is_again and left.parts[0].kind is Kind.NAME and left.parts[0].key not in ("e", "ⅇ")
