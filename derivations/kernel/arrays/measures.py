"""The normal form of a number that is made of arrays.

An inner product is multiplied out into Gram entries, and a trace is cyclic. A norm loses its common factor but stays
whole, since its sign says more than its expansion does: the fact `polarised` multiplies it out.
"""

from __future__ import annotations

from functools import reduce

from flint import fmpq

from derivations.kernel import polynomials as poly
from derivations.kernel.arrays import forms
from derivations.kernel.arrays.forms import NORMS, columns, inner, is_square, rows, transpose
from derivations.kernel.arrays.words import Rewriting, Word, Words, array_of, flipped, order, word_term
from derivations.kernel.intervals import NEGATIVE
from derivations.kernel.polynomials import UNIT, Poly, term_of
from derivations.kernel.sorts import SINGLE
from derivations.kernel.terms import FALSE, HALF, ONE, TRUE, Term, body_at, is_array, make, num, rebuilt


class Measures(Rewriting):
    def measure(self, term: Term) -> Poly:
        array, *others = term.args
        match term.op:
            case "inner":
                return self.poly(make("trace", transpose(array) * others[0]))
            case "trace":
                words = self.words(array)
                return poly.plus(*(self.mul(p, self.traced(word, rows(array))) for word, p in words.items()))
            case "dimension":
                return UNIT if rows(array) == SINGLE else poly.atom(forms.size(rows(array)))
            case "det":
                return self._determinant(array)
            case "weighted_norm":
                return self.poly(forms.norm(make("matrix_power", others[0], HALF) * array))
            case op if op in NORMS:
                return self._norm(op, array, [*map(self.normal, others)])
        return poly.atom(rebuilt(term, map(self.normal, term.args)))

    def traced(self, word: Word, side: str) -> Poly:
        if not word:
            return self.poly(forms.size(side))
        turns = _turns(word)
        for turn in turns if side != SINGLE else ():
            if rows(turn[0]) == SINGLE:
                return self.reduced(turn).get((), {})
            if (other := self.rewritten(turn)) is not None and all(len(w) < len(word) for w in other):
                return self.poly(make("trace", word_term(turn)))
        mirrored = self._mirrored(word)
        best = min([*turns, *_turns(mirrored)] if side != SINGLE else [word, mirrored or word], key=order)
        for k, letter in enumerate(best):
            if letter.op == "transpose" and _is_finite_sum(letter.argument):
                return self.poly(body_at(letter.argument, word_term(best[k + 1 :] + best[:k], rows(letter))))
            if _is_finite_sum(letter):
                return self.poly(body_at(letter, transpose(word_term(best[k + 1 :] + best[:k], rows(letter)))))
        return self._gram_entry(best, side)

    def _gram_entry(self, word: Word, side: str) -> Poly:
        half = len(word) // 2
        if len(word) == 1:
            return poly.atom(make("trace", word[0]))
        turns = [word] if side == SINGLE else _turns(word)
        roots = [turn[half:] for turn in turns if self._mirrored(turn[:half]) == turn[half:]]
        if not roots:
            return poly.atom(inner(flipped(word[0]), word_term(word[1:])))
        root = word_term(min(roots, key=order))
        return self.poly(forms.size(rows(root))) if root.op == "ones" else {((forms.norm(root), 2),): fmpq(1)}

    def _mirrored(self, word: Word) -> Word:
        """Its transpose, letter by letter; or nothing, if that of a letter is no letter."""
        found = list[Term]()
        for letter in reversed(word):
            other = (
                {(flipped(letter),): UNIT} if letter.sort.parts == (SINGLE, SINGLE) else self.letter_transposed(letter)
            )
            if list(other.values()) != [UNIT] or len(own := next(iter(other))) != 1:
                return ()
            found += own
        return tuple(found)

    def _determinant(self, array: Term) -> Poly:
        words = self.words(array)
        if len(words) != 1:
            return self._whole_determinant(array) if words else {}
        ((word, coefficient),) = words.items()
        pieces = word if all(map(is_square, word)) else [word_term(word)]
        scale = self.poly(term_of(coefficient) ** forms.size(rows(array)))
        return reduce(self.mul, map(self._whole_determinant, pieces), scale)

    def _whole_determinant(self, array: Term) -> Poly:
        if array.op == "inverse":
            return self.inverse(self.poly(forms.det(array.argument)))
        return poly.atom(forms.det(min(self.normal(array), self.normal(transpose(array)), key=lambda a: a.rank)))

    def _norm(self, op: str, array: Term, others: list[Term]) -> Poly:
        is_flat = SINGLE in (rows(array), columns(array))
        if (op == "operator_norm" and is_flat) or (op == "p_norm" and others == [num(2)]):
            op, others = "norm", []
        if not (words := self.words(array)):
            return {}
        scale, rest = self._without_common_factor(words)
        whole = array_of(rest, array)
        if op in ("norm", "operator_norm", "p_norm", "max_norm") and rows(array) == SINGLE != columns(array):
            return self._norm(op, transpose(array), others)
        if op == "norm" and len(rest) == 1 and all(letter.op != "entrywise" for word in rest for letter in word):
            square = self.poly(inner(whole, whole))
            if len(square) < 2 and not self.sign(square) & NEGATIVE:
                return self.mul(self.abs(scale), self.power(square, fmpq(1, 2)))
        is_unit = op in ("operator_norm", "induced_norm") and whole.op == "identity"
        return self.mul(self.abs(scale), UNIT if is_unit else poly.atom(make(op, whole, *others)))

    def _without_common_factor(self, words: Words) -> tuple[Poly, Words]:
        """With no denominator left, and with a positive leading coefficient."""
        factored = {word: self.factor(p) for word, p in words.items()}
        factored = {word: pair for word, pair in factored.items() if pair[0]}
        if not factored:
            return {}, words
        common = poly.common_monomial({m: fmpq(1) for _, m in factored.values()})
        content = reduce(fmpq.gcd, (c for c, _ in factored.values()), fmpq(0))
        content *= 1 if factored[max(factored, key=order)][0] > 0 else -1
        rest = {w: self.expand(c / content, poly.times(m, poly.raised(common, -1))) for w, (c, m) in factored.items()}
        return self.expand(content, common), rest

    def compared(self, formula: Term) -> Term:
        """An equation or an order between arrays, as one between their difference and 0."""
        left, right = formula.args
        gap = self.words(right - left)
        if not gap:
            return FALSE if formula.op in ("!=", "strict_loewner") else TRUE
        if formula.op in ("==", "!=") and left.sort.parts == (SINGLE, SINGLE):
            return self.formula(make(formula.op, term_of(gap[()]), 0))
        if formula.op in ("==", "!=") and (lead := gap[max(gap, key=order)])[poly.leading(lead)] < 0:
            gap = self.scaled(self.poly(-ONE), gap)
        return make(formula.op, forms.zeros(left), array_of(gap, left))


def is_array_relation(formula: Term) -> bool:
    return formula.op in ("==", "!=", "loewner", "strict_loewner", "entries_le") and is_array(formula.left)


def _turns(word: Word) -> list[Word]:
    return [word[k:] + word[:k] for k in range(len(word))]


def _is_finite_sum(letter: Term) -> bool:
    """Or a choice between arrays: whatever is linear with no condition."""
    return letter.op == "entrywise" and forms.is_linear(letter.body, letter.variable)
