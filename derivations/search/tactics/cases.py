"""Case splits: on the pieces of a piecewise function, on signs, and on the values of a small integer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice, permutations

from flint import fmpq

from derivations.kernel import polynomials as poly
from derivations.kernel.claims import Goal
from derivations.kernel.context import Context, context_of
from derivations.kernel.intervals import NEGATIVE, NOUGHT, POSITIVE
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import FALSE, INTEGER, TRUE, Term, conjuncts, negation, ordered, subterms, variables
from derivations.search.engine import Line, Search, final
from derivations.search.tactics import smt
from derivations.search.tactics.shapes import TRANSCENDENTAL, atoms_of, coefficient, inequality

MOST_VALUES = 128


def _split(search: Search, goal: Goal, conditions: Iterable[Term], depth: int, tries: int = 1) -> Proof | None:
    for condition in islice((c for c in conditions if _is_open(goal, c)), tries):
        if proof := search.cases(goal, condition, lambda case: search.deepen(case, depth)):
            return proof
    return None


def _pieces(context: Context, atoms: Iterable[Term]) -> Iterator[Term]:
    for atom in ordered(atoms):
        match atom.op, atom.args:
            case "abs", (u,):
                yield u >= 0
            case "min" | "max", parts:
                yield from (a <= b for k, a in enumerate(parts) for b in parts[k + 1 :])
            case "if", (condition, _, _):
                yield condition
            case "binomial", (n, k):
                yield k <= n
            case "pow", (base, exponent) if exponent.op != "num":
                signs = context.sign(context.poly(base))
                yield exponent > 0 if signs == NOUGHT else base > 0 if signs & POSITIVE else base < 0


def piecewise(search: Search, goal: Goal, depth: int) -> Proof | None:
    context = context_of(goal.given)
    atoms = atoms_of(context, goal.shows)
    # A base that may be 0 keeps a power whole inside a sum, too.
    atoms += [t for t in subterms(*atoms) if t.op == "pow" and variables(t.base) <= goal.shows.free]
    pieces = [p for p in _pieces(context, atoms) if p.free <= goal.shows.free and _is_open(goal, p)]
    return final(_split(search, goal, pieces, depth)) if pieces else None


def _is_open(goal: Goal, condition: Term) -> bool:
    is_given = any(set(conjuncts(side)) <= set(goal.given) for side in (condition, negation(condition)))
    return not is_given and context_of(goal.given).formula(condition) not in (TRUE, FALSE)


def signs(search: Search, goal: Goal, depth: int) -> Proof | None:
    """The classical bounds for a function differ on the two sides of 0 or 1, and with the sign of its weight."""
    context = context_of(goal.given)
    if not (gap := inequality(goal)):
        return None
    weights = [coefficient(gap.p, ((a, 1),)) for a in poly.atoms(gap.p) if a.op in TRANSCENDENTAL and a.free]
    sides = [*smt.exponents(context, goal.shows), *(u - 1 for u in smt.log_arguments(context, goal.shows))]
    sides += [a.argument for a in poly.atoms(gap.p) if a.op == "sin"]
    conditions = []
    for p in (*map(context.poly, sides), *filter(None, weights)):
        unknown = context.split_by_sign(context.factor(p)[1])[1]
        changing = [
            base for base, e in unknown if context.factor_sign(base) & NEGATIVE and context.factor_sign(base) & POSITIVE
        ]
        conditions += [base >= 0 for base in changing]
    # A sign that is known but for the case of 0 hides the logarithm of a factor.
    roots = [a for m in gap.p for a, e in m if context.factor_sign(a) == POSITIVE | NOUGHT and a.op in ("var", "add")]
    conditions += [a > 0 for a in roots]
    return _split(search, goal, dict.fromkeys(conditions), depth - 1, tries=2)


def ordered_floors(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Inside a factorial, a power or a limit of a sum, z3 does not see that floors keep their order."""
    context, line = context_of(goal.given), Line(goal)
    rounded = [a for a in atoms_of(context, goal.shows) if a.op in ("floor", "ceiling")]
    for first, second in permutations(rounded[:4], 2):
        order = first <= second
        if first.op == second.op and _is_open(goal, order) and not search.samples.refute(goal.showing(order)):
            line = search.have(search.have(line, first.argument <= second.argument, depth - 1), order) or line
    with search.without("ordered_floors"):
        return search.finish(line, depth) if line.steps else None


def few_integers(search: Search, goal: Goal, depth: int) -> Proof | None:
    context = context_of(goal.given)
    for n in ordered(v for v in goal.shows.free if v.sort == INTEGER):
        low, high, *_ = bounds = context.range(n)
        if bounds.is_bounded and high - low < MOST_VALUES:
            return _halves(search, goal, n, low, high, depth - 1)
    return None


def _halves(search: Search, goal: Goal, n: Term, low: fmpq, high: fmpq, depth: int) -> Proof | None:
    if low == high:
        return search.deepen(goal, depth)
    middle = fmpq(((low + high) / 2).floor())

    def prove(case: Goal) -> Proof | None:
        ends = (low, middle) if case.given[-1] is (n <= middle) else (middle + 1, high)
        return _halves(search, case, n, *ends, depth)

    return search.cases(goal, n <= middle, prove)


def near_and_far(search: Search, goal: Goal, depth: int) -> Proof | None:
    """In one variable, boxes serve in the middle of its range, and bounds near a point of equality or far out."""
    context = context_of(goal.given)
    if len(goal.shows.free) != 1 or not inequality(goal) or any(t.op == "entry" for t in subterms(goal.shows)):
        return None
    (x,) = goal.shows.free
    low, high, *_ = bounds = context.range(x)
    if bounds.is_bounded:
        cuts = [low + min((high - low) / 8, fmpq(1, 2)), high - min((high - low) / 8, fmpq(1, 2))]
    elif isinstance(low, fmpq):
        cuts = [low + step for step in (1, 4, 30)]
    else:
        cuts = [high - step for step in (1, 4, 30)] if isinstance(high, fmpq) else [fmpq(0)]
    return _split(search, goal, (x <= cut for cut in cuts), depth - 1, tries=3)
