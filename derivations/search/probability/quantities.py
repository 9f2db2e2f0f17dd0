"""Views of random quantities that the tactics share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import permutations

from derivations.kernel import polynomials as poly
from derivations.kernel.claims import Goal
from derivations.kernel.context import Context, context_of
from derivations.kernel.intervals import NEGATIVE, NOUGHT, POSITIVE
from derivations.kernel.polynomials import Monomial, Poly, monomial_term, term_of
from derivations.kernel.terms import ONE, OUTCOME, TRUE, Term, fresh, is_comparison, make, mentions, subterms, var
from derivations.rewriting import replaced
from derivations.search.relevance import says_of_averages
from derivations.search.tactics.shapes import atoms_of, coefficient, gap_of

AVERAGES = ("expect", "conditional", "probability")
ORDERS = ("<", "<=", ">", ">=")


def outcome_for(*terms: Term) -> Term:
    return fresh(var("ω", OUTCOME), *terms)


def exists(w: Term, x: Term) -> Term:
    return make("converges", make("expect", w, x))


def indicator(event: Term) -> Term:
    return make("if", event, 1, 0)


def random_parts(context: Context, w: Term, x: Term) -> dict[Term, Term]:
    """x as a sum of random parts, each with its fixed coefficient. The largest comes first, and the part 1 last."""
    groups: dict[Monomial, Poly] = {}
    for m, c in context.inside(w, TRUE, x).poly(x).items():
        part = tuple(power for power in m if mentions(power[0], w))
        groups.setdefault(part, {})[tuple(power for power in m if power not in part)] = c
    parts = {monomial_term(part): term_of(factor) for part, factor in groups.items()}
    return {part: parts[part] for part in sorted(parts, key=lambda part: (part is not ONE, part.rank), reverse=True)}


def atoms_in(context: Context, formulas: Iterable[Term], *ops: str) -> list[Term]:
    """The atoms of these kinds, in those of the formulas that compare numbers."""
    relevant = (f for f in formulas if is_comparison(f) and any(t.op in ops for t in subterms(f)))
    return [a for a in atoms_of(context, *relevant) if a.op in ops]


def wanted_sides(goal: Goal, atom: Term) -> list[str]:
    """Whether the conclusion needs the atom bounded from "above" or from "below", or it may be either."""
    context = context_of(goal.given)
    gap = gap_of(context, goal.shows)
    slope = coefficient(gap.p, ((atom, 1),)) if gap and ">" in gap.op else {}
    signs = context.sign(slope) if slope else NEGATIVE | POSITIVE
    return [side for side, sign in (("above", NEGATIVE), ("below", POSITIVE)) if signs & ~NOUGHT & sign]


def named_in(term: Term) -> set[object]:
    return {t.data for t in subterms(term) if t.op == "call"}


def linear_in(p: Poly, atoms: list[Term]) -> tuple[dict[Term, Term], Term] | None:
    """The coefficient of each of the atoms in p, and the rest, if none is multiplied by another or raised."""
    slopes: dict[Term, Poly] = {a: {} for a in atoms}
    rest: Poly = {}
    for m, c in p.items():
        inside = [power for power in m if power[0] in slopes]
        if len(inside) > 1 or (inside and inside[0][1] != 1):
            return None
        (slopes[inside[0][0]] if inside else rest)[tuple(power for power in m if power not in inside)] = c
    return {a: term_of(slope) for a, slope in slopes.items() if slope}, term_of(poly.plus(rest))


def means_in(*terms: Term) -> list[Term]:
    """The plain expectations and the probabilities that are under no binder, as they are written."""
    return [t for t in subterms(*terms, under_binders=False) if t.op in ("expect", "probability")]


def has_mean(term: Term) -> bool:
    return term.has_binder and any(t.op in AVERAGES for t in subterms(term))


def is_reciprocal_chance(factor: Term) -> bool:
    """As is left by conditioning on an event."""
    return factor.op == "div" and factor.numerator is ONE and factor.denominator.op == "probability"


def is_existence(formula: Term) -> bool:
    return is_existence(formula.args[1]) if formula.op in ("forall", "implies") else formula.op == "converges"


def is_spoken_of(goal: Goal) -> bool:
    """A hypothesis says how large some mean of these quantities is, which may settle the matter."""
    sizes = (h for h in goal.given if "size" in says_of_averages(h) and not is_existence(h))
    return any(named_in(h) & named_in(goal.shows) for h in sizes)


def levels(event: Term, y: Term, w: Term) -> Iterator[Term]:
    """For Markov's inequality: the value of y where the event begins."""
    for side, threshold in permutations(event.args) if is_comparison(event) else ():
        for x in [side, *side.args] if side.op == "abs" else [side]:
            if mentions(x, w) and not mentions(level := replaced(y, x, threshold), w):
                yield level
