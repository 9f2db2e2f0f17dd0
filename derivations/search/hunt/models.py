"""Asks z3 for a point near a trial's. Its model is only a hint: it becomes genes, and the point is built from those.

What z3 cannot read (a logarithm, the length of a sum) keeps the value that it has in the trial.
"""

from __future__ import annotations

import operator
from functools import reduce
from typing import Any

import z3
from flint import arb, fmpq

from derivations.kernel.claims import Claim
from derivations.kernel.enclosures import UndefinedError, UnknownError, rational
from derivations.kernel.terms import HALF, INFINITY, INTEGER, Term, body_at, is_comparison, negation, variables
from derivations.search.points import Sample
from derivations.search.points.estimates import estimator, small_integer
from derivations.search.points.genes import Gene
from derivations.search.points.plans import members

_RELATIONS = {
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
    "==": operator.eq,
    "!=": operator.ne,
}
# z3 overruns its budget on high degrees and long formulas.
_HIGHEST_DEGREE, _LONGEST_SUM, _MOST_UNKNOWNS = 8, 6, 24


def model_genes(claim: Claim, sample: Sample, work: int) -> dict[Any, Gene | None] | None:
    translation = _Translation(sample)
    try:
        formulas = [translation.formula(negation(claim.shows))]
        formulas += map(translation.formula, sorted(claim.given, key=lambda f: f.op == "forall"))
    except (UndefinedError, UnknownError):
        return None
    solver = z3.Solver(ctx=translation.context)
    solver.set(rlimit=work)
    solver.add(*formulas, *translation.definitions)
    if len(translation.unknowns) > _MOST_UNKNOWNS or solver.check() != z3.sat:
        return None
    values = {slot: solver.model().eval(x, model_completion=True) for slot, x in translation.unknowns.items()}
    exact = {slot: x.approx(30) if z3.is_algebraic_value(x) else x for slot, x in values.items()}
    return {slot: Gene("value", fmpq(x.as_string())) for slot, x in exact.items()}


class _Translation:
    def __init__(self, sample: Sample) -> None:
        self.sample, self.context = sample, z3.Context()
        self.unknowns: dict[Any, Any] = {}
        self.definitions: list[Any] = []

    def formula(self, formula: Term) -> Any:
        op, args = formula.op, formula.args
        if is_comparison(formula):
            if max(map(_degree, args)) > _HIGHEST_DEGREE:
                raise UnknownError
            return _RELATIONS[op](*map(self.term, args))
        if op == "forall" and args[0].sort == INTEGER:
            used = [slot[1] for slot in self.unknowns if isinstance(slot, tuple)]
            last = min(max(used, default=0), _LONGEST_SUM)
            return z3.And([self.formula(body_at(formula, k)) for k in range(last + 1)])
        if op not in ("and", "or", "implies", "not") or not args:
            raise UnknownError
        return {"and": z3.And, "or": z3.Or, "implies": z3.Implies, "not": z3.Not}[op](*map(self.formula, args))

    def term(self, term: Term) -> Any:
        op, args = term.op, term.args
        if op == "num":
            return self._numeral(term.data)
        if op in ("var", "entry"):
            return self._unknown(term if op == "var" else (term.data, self._count(args[0])), term.sort)
        if op in ("sum", "product") and args[3] is not INFINITY:
            indices = range(self._count(args[2]), self._count(args[3]) + 1)
            if len(indices) > _LONGEST_SUM:
                raise UnknownError
            parts = [self.term(body_at(term, k)) for k in indices]
            return reduce(operator.add if op == "sum" else operator.mul, parts, self._numeral(fmpq(op != "sum")))
        if op == "pow" and args[1] is not HALF and not (args[1].op == "num" and args[1].data.q == 1):
            return self._frozen(term)
        if op not in ("add", "mul", "div", "pow", "abs", "min", "max", "floor", "ceiling"):
            return self._frozen(term)
        return self._operation(term, *map(self.term, args))

    def _operation(self, term: Term, x: Any, *rest: Any) -> Any:
        match term.op:
            case "add" | "mul":
                return reduce(getattr(operator, term.op), rest, x)
            case "div":
                self.definitions.append(rest[0] != 0)
                return x / rest[0]
            case "abs":
                return z3.If(x < 0, -x, x)
            case "min" | "max":
                return reduce(lambda a, b: z3.If(a < b if term.op == "min" else a > b, a, b), rest, x)
            case "floor" | "ceiling":
                return z3.ToReal(z3.ToInt(x) if term.op == "floor" else -z3.ToInt(-x))
        if term.args[1] is HALF:
            root = z3.Real(f"root{len(self.definitions)}", self.context)
            self.definitions += [root >= 0, root * root == x]
            return root
        count = int(term.args[1].data.p)
        power = reduce(operator.mul, [x] * abs(count), self._numeral(fmpq(1)))
        return power if count >= 0 else 1 / power

    def _unknown(self, slot: Any, sort: str) -> Any:
        if slot not in self.unknowns:
            self.unknowns[slot] = (z3.Int if sort == INTEGER else z3.Real)(f"x{len(self.unknowns)}", self.context)
        return z3.ToReal(self.unknowns[slot]) if sort == INTEGER else self.unknowns[slot]

    def _numeral(self, value: fmpq) -> Any:
        if value.height_bits() > 400:
            raise UnknownError
        return z3.RealVal(str(value), self.context)

    def _short(self, value: arb) -> Any:
        return self._numeral(rational(arb(float(value))))

    def _frozen(self, term: Term) -> Any:
        value = estimator(term)(self.sample)
        for unknown in sorted((*variables(term), *members(term)), key=lambda t: t.rank):
            if unknown.op != "call" and unknown.free <= term.free:
                self.definitions.append(self.term(unknown) == self._short(estimator(unknown)(self.sample)))
        return self._short(value)

    def _count(self, term: Term) -> int:
        self._frozen(term)
        return small_integer(estimator(term)(self.sample), self.sample, term)


def _degree(term: Term) -> int:
    degrees = [_degree(arg) for arg in term.args]
    if term.op == "pow" and term.exponent.op == "num":
        return max(degrees[0], 1) * int(abs(term.exponent.data).ceil())
    return sum(degrees) if term.op in ("mul", "div") else max(degrees, default=term.op == "var") or term.op == "entry"
