"""The kernel's evaluator, extended to all that a bound may contain."""

from __future__ import annotations

from contextlib import closing, suppress
from typing import Any

from flint import arb, ctx, fmpq, fmpz

from derivations.errors import InputError
from derivations.kernel import enclosures
from derivations.kernel.enclosures import HOLDS_AT, Evaluator, Number, OutOfReachError, UnknownError
from derivations.kernel.terms import CALCULUS, INTEGER, PI, REAL, ZERO, Term, is_comparison, log, make, num, subterms
from derivations.numeric.implicit import extremum
from derivations.numeric.inputs import Point
from derivations.numeric.long_sums import is_expandable, long_sum
from derivations.numeric.minima import optimum
from derivations.numeric.series import series
from derivations.numeric.tails import excess_over_one
from derivations.numeric.ties import proved_sign

LONGEST_EXACT_SUM = 2_000


class MissingEntryError(InputError):
    """A sequence is shorter than the formula needs."""


class PointEvaluator(Evaluator):
    """With `ask_prover`, the prover is asked about each tie that the balls leave: a zero, a floor, a comparison."""

    def __init__(self, inputs: Point, most_terms: int, ask_prover: bool) -> None:
        super().__init__({v: value.data for v, value in inputs.numbers.items() if value.op == "num"})
        self.inputs, self.ask_prover, self.terms_left = inputs, ask_prover, most_terms

    def other(self, term: Term) -> Any:
        match term.op:
            case "var":
                return self.value(self.inputs.numbers[term])
            case "entry":
                return self.value(self._entry(term))
            case "sum" | "product":
                return series(self, term)
            case "inf" | "sup" if term.variable.sort == REAL and term.body is not term.variable:
                return optimum(self, term)
            case "inf" | "sup":
                return extremum(self, term)
            case "forall":
                return self._holds_for_all_entries(term)
        return super().other(term)

    def holds(self, formula: Term) -> bool:
        try:
            return super().holds(formula)
        except UnknownError:
            if not (self.ask_prover and is_comparison(formula)):
                raise
            for side in formula.args:  # each must be defined
                self.value(side)
            if (sign := self._proved_sign(formula.left, formula.right, (0, 1, -1))) is None:
                raise
            return sign in HOLDS_AT[formula.op]

    def _compute(self, term: Term) -> Any:
        if term.op in ("floor", "ceiling"):
            return self._rounded(term)
        if term.op == "log" and (excess := excess_over_one(term.argument)) is not None:
            small = self.value(excess)
            if isinstance(small, arb) and abs(small) < 0.5:  # 1 + exp(-10**6) is beyond any precision
                return small.log1p()
        value = super()._compute(term)
        exact = self._exact(term, value) if isinstance(value, arb) and value.is_finite() else None
        return value if exact is None else exact

    def _exact(self, term: Term, value: arb) -> fmpq | None:
        """The integer that a ball cannot be told from, if the term is proved to be that."""
        if term.op == "div" and term.numerator.op == term.denominator.op == "log":
            return self._exact_logarithm(term, value)
        if not self.ask_prover:
            return None
        if term.op in ("sin", "cos"):
            turns = _integer_in(2 * self.value(term.argument) / arb.pi())
            if turns is not None and self._proved_sign(2 * term.argument, num(turns) * PI, (0,)) == 0:
                return fmpq((0, 1, 0, -1)[(int(turns) + (term.op == "cos")) % 4])
        if (
            term.op in ("add", "log", "sum", *CALCULUS)
            and value.contains(0)
            and self._proved_sign(term, ZERO, (0,)) == 0
        ):
            return fmpq(0)
        return None

    def integer(self, term: Term, within: Term) -> fmpz:
        near = _integer_in(self.value(term)) if self.ask_prover else None
        if near is not None and self._proved_sign(term, num(near), (0,)) == 0:
            return near
        return super().integer(term, within)

    def _fold(self, term: Term) -> Number:
        index, body, low, high = term.args
        first, last = int(self.integer(low, term)), int(self.integer(high, term))
        if last - first < LONGEST_EXACT_SUM:
            return super()._fold(term)
        if term.op == "sum":
            return long_sum(self, term, first, last)
        if is_expandable(body, index):
            with suppress(enclosures.UndefinedError):  # of the logarithm: some factor is not positive
                return long_sum(self, make("sum", index, log(body), low, high), first, last).exp()
        return super()._fold(term)

    def _rounded(self, term: Term) -> Number:
        """A floor or ceiling. One that is not settled is still a ball, which is enough for a huge one."""
        argument, direction = term.argument, 1 if term.op == "ceiling" else -1
        value = self.value(argument)
        with suppress(UnknownError):
            return enclosures.OPERATIONS[term.op](value)
        if self.ask_prover and (near := _integer_in(value)) is not None:
            sign = self._proved_sign(argument, num(near), (0, 1, -1))
            if sign is not None:
                return fmpq(near + direction * (sign == direction))
        return arb(value) + arb(direction / 2, 0.5)

    def _exact_logarithm(self, term: Term, value: arb) -> fmpq | None:
        """log(8)/log(2) is 3, since 2**3 is 8: the commonest tie, which needs no prover."""
        top, base = (self.value(side.argument) for side in term.args)
        near = _integer_in(value)
        if near is None or not (isinstance(top, fmpq) and isinstance(base, fmpq)):
            return None
        raised = enclosures.power(base, fmpq(near))
        return fmpq(near) if isinstance(raised, fmpq) and raised == top else None

    def _proved_sign(self, left: Term, right: Term, signs: tuple[int, ...]) -> int | None:
        if not all(isinstance(x, fmpq) for x in self.point.values()):
            return None
        values = {**self.inputs.numbers, **{v: num(x) for v, x in self.point.items()}}
        return proved_sign(left, right, values, self.inputs.sequences, signs)

    def _entry(self, term: Term) -> Term:
        name, index = term.data.name, int(self.integer(term.index, term))
        entries = self.inputs.sequences[name]
        if index not in entries:
            given = f"{name}[{min(entries)}] to {name}[{max(entries)}]" if entries else "no entries"
            raise MissingEntryError(f"{name}[{index}] is needed, but you gave {given}")
        return entries[index]

    def _holds_for_all_entries(self, formula: Term) -> bool:
        """A hypothesis on a sequence is checked at each index for which the entries were given."""
        index, body = formula.args
        given = [self.inputs.sequences[t.data.name] for t in subterms(body) if t.op == "entry"]
        if index.sort != INTEGER or not given:
            raise OutOfReachError(formula)
        nearby = {k + step for entries in given for k in entries for step in (-1, 0, 1)}
        with closing(self.each(index, map(fmpq, sorted(nearby.union(range(len(nearby))))))) as indices:
            for _ in indices:
                with suppress(MissingEntryError):
                    if not self.holds(body):
                        return False
        return True


def _integer_in(value: Number) -> fmpz | None:
    """The one integer in a narrow ball, if there is one."""
    if isinstance(value, fmpq) or not (value.rad() < 0.25 and abs(value) < 2**ctx.prec):
        return None
    return value.unique_fmpz()
