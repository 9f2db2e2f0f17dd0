"""The proof of an inequality on a box, by Taylor models."""

from __future__ import annotations

from functools import lru_cache

from flint import arb, fmpq

from derivations.kernel.calculus import derivative, smooth
from derivations.kernel.claims import RejectedError
from derivations.kernel.enclosures import Evaluator
from derivations.kernel.precision import precision
from derivations.kernel.terms import Term, all_of, subterms

MOST_BOXES = 50_000
Box = dict[Term, tuple[fmpq, fmpq]]
Sides = tuple[tuple[Term, tuple[fmpq, fmpq]], ...]


@lru_cache(maxsize=16)
def positive_on(term: Term, sides: Sides, hypotheses: tuple[Term, ...], boxes: int, strictly: bool) -> bool:
    """Whether the term is positive (or not negative) at all points of the box that meet the hypotheses."""
    box = dict(sides)
    pending, given = [box], [h for h in hypotheses if h.free <= box.keys() and not _has_integral(h)]
    with precision(80):
        for _ in range(min(boxes, MOST_BOXES)):
            part = pending.pop()
            model = _TaylorModel(part)
            if not model.shows(term, strictly) and not any(map(model.rules_out, given)):
                if not box or model.fails_at_centre(term, given):
                    return False
                x = max(box, key=lambda v: (part[v][1] - part[v][0]) / (box[v][1] - box[v][0] or 1))
                low, high = part[x]
                pending += [part | {x: (low, (low + high) / 2)}, part | {x: ((low + high) / 2, high)}]
            if not pending:
                return True
    return False


def _has_integral(formula: Term) -> bool:
    """Quadrature on each box would take minutes."""
    return any(term.op == "integral" for term in subterms(formula))


class _TaylorModel:
    def __init__(self, box: Box) -> None:
        self.offsets = {x: arb(0, arb((high - low) / 2).upper()) for x, (low, high) in box.items()}
        self.centre = Evaluator({x: arb((low + high) / 2) for x, (low, high) in box.items()})
        self.whole = Evaluator({x: self.centre.point[x] + offset for x, offset in self.offsets.items()})

    def shows(self, term: Term, strictly: bool) -> bool:
        try:
            for order in range(4 if len(self.offsets) == 1 else 3):
                if order == 1 and not all(self.whole.holds(smooth(term, x)) for x in self.offsets):
                    break
                value = self._enclosure(term, order)
                if value > 0 or (value >= 0 and not strictly):
                    return True
        except (ArithmeticError, RejectedError):
            pass
        return False

    def _enclosure(self, term: Term, order: int) -> arb:
        """The mean value form, with each derivative enclosed by one of lower order."""
        if order == 0 or term.op == "num":
            return arb(self.whole.value(term))
        slopes = (self._enclosure(derivative(term, x), order - 1) * offset for x, offset in self.offsets.items())
        return sum(slopes, arb(self.centre.value(term)))

    def rules_out(self, hypothesis: Term) -> bool:
        try:
            return not self.whole.holds(hypothesis)
        except ArithmeticError:
            return False

    def fails_at_centre(self, term: Term, given: list[Term]) -> bool:
        """A reason to give up early."""
        try:
            return self.centre.holds(all_of(term < 0, *given))
        except ArithmeticError:
            return False
