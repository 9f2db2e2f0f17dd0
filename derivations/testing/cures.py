"""The standard rewrites, for those parts of a formula that lose digits or overflow at a point."""

from __future__ import annotations

from collections.abc import Iterator

from flint import arb

from derivations.kernel.enclosures import UndefinedError, UnknownError
from derivations.kernel.terms import BINDERS, FORMULA, HALF, INFINITY, ONE, Term, body_at, make
from derivations.numeric.boxes import factors
from derivations.numeric.inputs import Point
from derivations.numeric.tails import excess_over_one
from derivations.testing.certified import certified
from derivations.testing.formats import Format

_SMALL, _MOST_TERMS = 1e-3, 12
_COMPLEMENTS = {
    "erf": "erfc({0}), or erfc(-x) for 1 + erf(x)",
    "Phi": "Phi(-x), the survival function, in place of 1 - Phi(x)",
    "gammainc": "gammaincc({0})",
    "betainc": "betainc(b, a, 1 - x), or betaincc, in place of 1 - betainc(a, b, x)",
    "cos": "2*sin(x/2)**2 in place of 1 - cos(x)",
    "cosh": "2*sinh(x/2)**2 in place of cosh(x) - 1",
    "tanh": "2/(exp(2*x) + 1) in place of 1 - tanh(x)",
}
SHIFT = "a shift by the maximum: take the largest exponent out of the sum, as logaddexp, logsumexp and softmax do"
LOGARITHMS = "logarithms throughout, with lgamma for a factorial, and exp only at the end"


def cures(term: Term, point: Point, format: Format, broke_down: bool) -> list[str]:
    doctor = _Doctor(point, format, broke_down)
    found = {kind: cure for part in reversed(list(doctor.parts(term))) for kind, cure in doctor.cures(part)}
    covered = {LOGARITHMS: SHIFT in found, "log1p": "log1p(" in found.get("expm1", "")}
    return [cure for kind, cure in found.items() if not covered.get(kind)]


class _Doctor:
    def __init__(self, point: Point, format: Format, broke_down: bool) -> None:
        self.point, self.format, self.broke_down = point, format, broke_down

    def value(self, term: Term) -> arb:
        """NaN, of which no comparison holds, if it has none."""
        try:
            return certified(term, self.point, 3)
        except (UndefinedError, UnknownError):
            return arb.nan()

    def parts(self, term: Term) -> Iterator[Term]:
        """Its subterms, with the first terms of each sum written out."""
        yield term
        for part in self._terms(term) if term.op in BINDERS else term.args:
            yield from self.parts(part) if part.sort != FORMULA else ()

    def _terms(self, fold: Term) -> list[Term]:
        if fold.op not in ("sum", "product") or not (low := self.value(fold.low)).is_finite():
            return []
        first = int(float(low))
        count = _MOST_TERMS if fold.high is INFINITY else min(_MOST_TERMS, float(self.value(fold.high)) - first + 1)
        return [body_at(fold, first + k) for k in range(int(count))]

    def cures(self, term: Term) -> Iterator[tuple[str, str]]:
        """Each with its kind, of which one is enough."""
        if term.op in ("add", "sum"):
            parts = _summands(term) if term.op == "add" else self._terms(term)
            is_wide = any(t.op == "exp" and self._is_out_of_range(t) for part in parts for t in factors(part)[0])
            if is_wide and (self.broke_down or self._is_out_of_range(term)):
                yield SHIFT, SHIFT
            elif abs(self.value(term)) < _SMALL * max((abs(self.value(t)) for t in parts), default=0):
                yield from self._for_cancellation(term, parts)
        elif term.op == "log" and self._is_small(term.argument - 1):
            if excess := excess_over_one(term.argument):
                yield "log1p", f"log1p({excess}) in place of {term}"
            elif term.argument.op in ("add", "sum"):
                yield "log1p", "a shift by the maximum, and then log1p of the sum without its largest term"
            else:
                yield "log1p", f"log1p(u) in place of {term}, with u = {term.argument - 1} in a form that is stable"
        elif term.op == "pow" and term.exponent.op != "num" and (excess := excess_over_one(term.base)):
            if self._is_small(excess) and self._is_small(1 / term.exponent):
                yield "log1p", f"exp({term.exponent * make('log1p', excess)}) in place of {term}"
        elif term.op in ("expm1", "log1p") and self._is_small(term.argument):
            yield term.op, f"{term} itself, as the formula has it"
        if term.args and self._is_out_of_range(term):
            yield LOGARITHMS, LOGARITHMS

    def _for_cancellation(self, whole: Term, parts: list[Term]) -> Iterator[tuple[str, str]]:
        has_one = any(t is ONE for t in parts)
        for part in parts:
            if part.op == "exp" and has_one:
                yield "expm1", f"expm1({part.argument}) in place of {part} - 1"
            elif part.op == "pow" and part.exponent is HALF:
                yield "roots", f"(a - b**2)/(sqrt(a) + b) in place of sqrt(a) - b, for {whole}"
            elif part.op == "pow" and has_one:
                excess = excess_over_one(part.base)
                logarithm = make("log1p", excess) if excess else make("log", part.base)
                yield "expm1", f"expm1({part.exponent * logarithm}) in place of {part} - 1"
            elif part.op == "exp":
                yield "expm1", "exp(b)*expm1(a - b) in place of exp(a) - exp(b)"
            elif part.op == "log" and len(parts) == 2 and all(t.op == "log" for t in parts):
                yield "log1p", "log1p((a - b)/b) in place of log(a) - log(b)"
            elif part.op in _COMPLEMENTS and has_one:
                yield part.op, _COMPLEMENTS[part.op].format(", ".join(map(str, part.args)))

    def _is_small(self, term: Term) -> bool:
        return bool(0 < abs(self.value(term)) < _SMALL)

    def _is_out_of_range(self, term: Term) -> bool:
        size = abs(self.value(term))
        return bool(size > self.format.normal.most or 0 < size < self.format.normal.least)


def _summands(term: Term) -> list[Term]:
    """Without their signs."""
    if term.op == "add":
        return [part for a in term.args for part in _summands(a)]
    if term.op == "mul" and len(term.args) == 2 and term.args[0] is -ONE:
        return _summands(term.args[1])
    return [ONE if term is -ONE else term]
