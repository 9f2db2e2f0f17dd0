"""The normal form of an array: words in letters that do not commute, each with a polynomial for its coefficient.

A letter is an array that cannot be taken apart, or its transpose. No part of a word is 1 by 1, since that is a number
and goes into the coefficient. An equation among the hypotheses becomes a rule, which rewrites one of its words.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from functools import reduce
from typing import TypeAlias

from flint import fmpq

from derivations.kernel import polynomials as poly
from derivations.kernel.algebra import Algebra
from derivations.kernel.arrays import forms
from derivations.kernel.arrays.forms import columns, identity, inverse, is_square, rows, transpose
from derivations.kernel.intervals import NOUGHT
from derivations.kernel.numbers import OutOfReachError
from derivations.kernel.polynomials import UNIT, Poly, monomial_term, term_of
from derivations.kernel.sorts import SINGLE
from derivations.kernel.terms import ONE, TRUE, Term, body_at, fresh, make, mentions, rebuilt, substitute, subterms, var

Word: TypeAlias = tuple[Term, ...]  # the empty one is the identity
Words: TypeAlias = dict[Word, Poly]

DEEPEST_REWRITING = 24
MOST_WORDS = 600
HIGHEST_WRITTEN_POWER = 8


def combined(*parts: Words) -> Words:
    total: Words = {}
    for part in parts:
        for word, coefficient in part.items():
            total[word] = poly.plus(total[word], coefficient) if word in total else coefficient
    return {word: coefficient for word, coefficient in total.items() if coefficient}


def order(word: Word) -> tuple[object, ...]:
    return len(word), [letter.rank for letter in word]


def flipped(letter: Term) -> Term:
    return letter.argument if letter.op == "transpose" else transpose(letter)


def letters(product: Term) -> Word:
    return (*letters(product.left), *letters(product.right)) if product.op == "times" else (product,)


def word_term(word: Word, side: str = SINGLE) -> Term:
    return reduce(Term.__mul__, word) if word else identity(side)


def array_of(words: Words, like: Term) -> Term:
    """The same term for equal combinations."""
    parts = [(term_of(words[word]), word_term(word, rows(like))) for word in sorted(words, key=order, reverse=True)]
    return reduce(Term.__add__, (w if c is ONE else c * w for c, w in parts)) if parts else forms.zeros(like)


class Rewriting(Algebra):
    rules: dict[Word, Term]
    _words: dict[Term, Words]
    _depth = 0

    @abstractmethod
    def normal(self, term: Term) -> Term: ...

    @abstractmethod
    def formula(self, formula: Term) -> Term: ...

    @abstractmethod
    def traced(self, word: Word, side: str) -> Poly:
        """The trace of a word to which no rule applies."""

    @abstractmethod
    def _closed(self, binder: Term) -> Term: ...

    def words(self, array: Term) -> Words:
        if array not in self._words:
            parts = self._expanded(array).items()
            self._words[array] = combined({word: min(self.cancelled(p), p, key=len) for word, p in parts})
        return self._words[array]

    def _expanded(self, array: Term) -> Words:
        args = array.args
        match array.op:
            case "zeros":
                return {}
            case "identity":
                return {(): UNIT}
            case "plus":
                return combined(*map(self.words, args))
            case "scaled":
                return self.scaled(self.poly(args[0]), self.words(args[1]))
            case "times":
                return self.product(*map(self.words, args))
            case "transpose":
                return self.transposed(self.words(args[0]))
            case "inverse":
                return self._inverted(args[0])
            case "matrix_power":
                return self._raised(*args)
            case "entrywise":
                return self._entrywise(array)
        return self.reduced((rebuilt(array, map(self.normal, args)),))

    def scaled(self, factor: Poly, words: Words) -> Words:
        return combined({word: self.mul(factor, coefficient) for word, coefficient in words.items()})

    def product(self, left: Words, right: Words) -> Words:
        if len(left) * len(right) > MOST_WORDS:
            raise OutOfReachError("too many words")
        pairs = ((self.mul(p, q), u + v) for u, p in left.items() for v, q in right.items())
        return combined(*(self.scaled(coefficient, self.reduced(word)) for coefficient, word in pairs))

    def transposed(self, words: Words) -> Words:
        parts = ((p, map(self.letter_transposed, reversed(word))) for word, p in words.items())
        return combined(*(reduce(self.product, factors, _number(p)) for p, factors in parts))

    def letter_transposed(self, letter: Term) -> Words:
        if letter.op in ("inverse", "matrix_power"):
            return self.words(rebuilt(letter, (transpose(letter.args[0]), *letter.args[1:])))
        if letter.op == "entrywise" and is_square(letter):
            mirrored = rebuilt(letter, (letter.variable, body_at(letter, transpose(letter.variable))))
            if self._closed(mirrored) is self._closed(letter):
                return {(letter,): UNIT}
        return self.reduced((flipped(letter),))

    def reduced(self, word: Word) -> Words:
        if (other := self.rewritten(word)) is not None:
            return other
        start = None
        for k, letter in enumerate(word):
            start = k if rows(letter) == SINGLE else start
            if start is not None and columns(letter) == SINGLE:
                number = self.traced(word[start : k + 1], SINGLE)
                return self.scaled(number, self.reduced(word[:start] + word[k + 1 :]))
        return {word: UNIT}

    def rewritten(self, word: Word) -> Words | None:
        """By the first rule that applies."""
        for old, new in self._rules_for(word):
            for k in range(len(word) - len(old) + 1):
                if word[k : k + len(old)] == old:
                    return self._deeper(word_term((*word[:k], new, *word[k + len(old) :])))
        return None

    def _deeper(self, array: Term) -> Words:
        if self._depth > DEEPEST_REWRITING:
            raise OutOfReachError("the equations of its arrays go round")
        self._depth += 1
        try:
            return self.words(array)
        finally:
            self._depth -= 1

    def _rules_for(self, word: Word) -> Iterator[tuple[Word, Term]]:
        yield from self.rules.items()
        for k, letter in enumerate(word if word[1:] else ()):
            if letter.op == "inverse" and self.is_invertible(letter.argument):
                yield from self._cancelling(letter)
            if letter.op == "matrix_power":
                yield from self._merging(letter, word[k + 1 : k + 2])

    def _led(self, array: Term) -> tuple[Word, Term, Term] | None:
        """Its largest word, the coefficient of that, and the rest; if one can divide by the coefficient."""
        words = self.words(array)
        lead = max(words, key=order, default=())
        if not lead or self.sign(words[lead]) & NOUGHT:
            return None
        return lead, term_of(words[lead]), array_of({w: p for w, p in words.items() if w != lead}, array)

    def _cancelling(self, letter: Term) -> Iterator[tuple[Word, Term]]:
        if led := self._led(letter.argument):
            (lead, coefficient, rest), unit = led, identity(rows(letter))
            yield (*lead, letter), (unit - rest * letter) / coefficient
            yield (letter, *lead), (unit - letter * rest) / coefficient

    def _merging(self, power: Term, following: Word) -> Iterator[tuple[Word, Term]]:
        """Powers of one base add up, and go to the right of that base and of its inverse."""
        for other in following:
            if other.op == power.op and other.base is power.base and self._has_value(power) and self._has_value(other):
                yield (power, other), make(power.op, power.base, power.exponent + other.exponent)
        for neighbour in (power.base, inverse(power.base)) if following else ():
            if (led := self._led(neighbour)) and power not in led[0]:
                lead, coefficient, rest = led
                yield (power, *lead), word_term((*lead, power)) + (rest * power - power * rest) / coefficient

    def is_invertible(self, array: Term) -> bool:
        return not self.sign(self.poly(forms.det(array))) & NOUGHT

    def _has_value(self, power: Term) -> bool:
        return self.formula(forms.DOMAINS[power.op](*power.args)) is TRUE

    def _inverted(self, array: Term) -> Words:
        """A singular matrix has the inverse 0, and so has any product of square ones that it is in."""
        words = self.words(array)
        if len(words) != 1:
            return self.reduced((inverse(array_of(words, array)),)) if words else {}
        ((word, coefficient),) = words.items()
        pieces = [(letter,) for letter in reversed(word)] if all(map(is_square, word)) else [word]
        return reduce(self.product, map(self._piece_inverted, pieces), _number(self.inverse(coefficient)))

    def _piece_inverted(self, piece: Word) -> Words:
        whole = word_term(piece)
        if whole.op == "inverse" and self.is_invertible(whole.argument):
            return self.words(whole.argument)
        if whole.op == "matrix_power" and self._has_value(whole) and self.is_invertible(whole.base):
            return self.words(make(whole.op, whole.base, -whole.exponent))
        return self.reduced((inverse(whole),))

    def _raised(self, base: Term, exponent: Term) -> Words:
        """A whole number that is added to the exponent is multiplied out."""
        base, p = self.normal(base), self.poly(exponent)
        steps = int(p.get((), fmpq(0)).floor())
        rest = make("matrix_power", base, term_of(poly.minus(p, poly.constant(steps))))
        if abs(steps) <= HIGHEST_WRITTEN_POWER:
            factors = [base if steps > 0 else inverse(base)] * abs(steps)
            if p == poly.constant(steps):
                return self.words(word_term(tuple(factors), rows(base)))
            if steps and self._has_value(rest) and (steps > 0 or self.is_invertible(base)):
                return self.words(word_term((*factors, rest)))
        if base.op == "inverse" and self.formula(forms.definite(base.argument)) is TRUE:
            return self._raised(base.argument, -exponent)
        return self.reduced((make("matrix_power", base, term_of(p)),))

    def _entrywise(self, array: Term) -> Words:
        """Its entries are those of its body, so it is linear in that."""
        closed = self._closed(array)
        t, parts = closed.variable, list[Words]()
        summands = closed.body.args if closed.body.op == "add" else (closed.body,)
        for factors in map(_factors, summands):
            fixed = reduce(self.mul, (self.poly(f) for f in factors if not mentions(f, t)), UNIT)
            moving = tuple((f, 1) for f in factors if mentions(f, t))
            parts.append(self.scaled(fixed, self._represented(t, monomial_term(moving))))
        return combined(*parts)

    def _represented(self, t: Term, body: Term) -> Words:
        if body.op in ("inner", "trace"):
            word = (*map(flipped, letters(body.left)[::-1]), *letters(body.right)) if body.args[1:] else body.args
            places = [k for k, letter in enumerate(word) if mentions(letter, t)]
            if len(places) == 1 and word[k := places[0]] in (t, transpose(t)):
                rest = word_term(word[k + 1 :] + word[:k], rows(t))
                return self.words(transpose(rest) if word[k] is t else rest)
        own = fresh(var(forms.PROBE, t.sort), make("entrywise", t, body))
        return self.reduced((make("entrywise", own, substitute(body, {t: own})),))

    def learn_equation(self, left: Term, right: Term) -> None:
        """A letter that the equation gives outright is eliminated, the left side first. Else the largest word is."""
        gap = self.words(left - right)
        lone: list[Word] = [word for word in gap if len(word) == 1 and self._is_given_by(word, gap)]
        first = max(lone, key=lambda word: (word == (left,), word == (right,), order(word)), default=())
        if not (old := first or max(gap, key=order, default=())) or self.sign(gap[old]) & NOUGHT:
            return
        new = array_of({word: p for word, p in gap.items() if word != old}, left) / -term_of(gap[old])
        stale = {word: value for word, value in self.rules.items() if old in lone and _has((*word, value), old[0])}
        self.rules = {word: value for word, value in self.rules.items() if word not in stale} | {old: new}
        self.forget_answers()
        for word, value in stale.items():
            self.learn_equation(word_term(word), value)

    def _is_given_by(self, word: Word, gap: Words) -> bool:
        (letter,) = word
        others = [*(other for other in gap if other != word), tuple(poly.atoms(*gap.values()))]
        is_named = letter.op in ("var", "entry", "call")
        return is_named and not self.sign(gap[word]) & NOUGHT and not any(_has(other, letter) for other in others)

    @abstractmethod
    def forget_answers(self) -> None: ...


def _number(p: Poly) -> Words:
    return {(): p}


def _has(word: Word, part: Term) -> bool:
    return part in subterms(*word)


def _factors(term: Term) -> list[Term]:
    return [factor for part in term.args for factor in _factors(part)] if term.op == "mul" else [term]
