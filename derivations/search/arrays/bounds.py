"""The classical inequalities, at the arrays in sight: the triangle inequality, Hölder's, and those of a matrix."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, permutations

from derivations.kernel import polynomials as poly
from derivations.kernel.arrays import forms
from derivations.kernel.arrays.forms import NORMS, columns, inner, is_column, norm, rows
from derivations.kernel.arrays.words import letters, order, word_term
from derivations.kernel.context import Context
from derivations.kernel.facts.arrays import dual_of
from derivations.kernel.intervals import NOUGHT
from derivations.kernel.polynomials import Poly, term_of
from derivations.kernel.terms import HALF, Term, make, rebuilt, subterms
from derivations.search.arrays.views import word_of
from derivations.search.tactics.smt import Use

MOST_SIDES = 4  # of a polygon, beside the one that they bound
MOST_POLYGONS = 3
MOST_ARRAYS = 8
_STRETCHES = {"norm": "operator_norm", "operator_norm": "operator_norm"}
_STRETCHES |= dict.fromkeys(("any_norm", "induced_norm"), "induced_norm")


def of(measure: Term, array: Term) -> Term:
    return rebuilt(measure, (array, *measure.args[1:]))


def is_alike(measure: Term, other: Term) -> bool:
    return (measure.op, measure.args[1:], measure.args[0].sort) == (other.op, other.args[1:], other.args[0].sort)


def norms_among(context: Context, found: Sequence[Term]) -> list[Term]:
    """Each once, up to a factor. A weighted norm is the Euclidean one of another vector."""
    plain = (norm(m.args[1] ** HALF * m.argument) if m.op == "weighted_norm" else m for m in found)
    distinct: dict[frozenset[Term], Term] = {}
    for measure in (m for m in plain if m.op in NORMS):
        distinct.setdefault(frozenset(a for a in poly.atoms(context.poly(measure)) if a.has_array), measure)
    return [measure for atoms, measure in distinct.items() if atoms][:MOST_ARRAYS]


def triangles(context: Context, norms: Sequence[Term], written: Sequence[Term]) -> Iterator[Use]:
    """Each array whose norm is in sight, as a combination of the others, of products of them, and of sums."""
    totals = [t for t in written if is_total(t)]
    for measure in norms:
        array = measure.args[0]
        sides: dict[Term, list[Use]] = {m.args[0]: [] for m in norms if m is not measure and is_alike(m, measure)}
        sides |= {t: [("long_triangle", (of(measure, t),))] for t in totals if t.sort == array.sort}
        sides |= {p: _of_product(of(measure, p), norms) for p in _products(measure, norms) if p.sort == array.sort}
        for polygon in islice(_polygons(context, array, list(sides), MOST_SIDES), MOST_POLYGONS):
            rest = array
            for factor, side in polygon:
                rest = rest - factor * side
                yield from [("triangle", (of(measure, factor * side), rest))] * bool(context.words(rest))
                yield from sides[side]


def _of_product(measure: Term, norms: Sequence[Term]) -> list[Use]:
    """By the operator norm of its first factor; and that by what is in sight, if it is not itself."""
    stretch = make("operator_norm", measure.argument.left)
    is_unseen = measure.op in ("norm", "operator_norm") and stretch not in norms
    return [("norm_of_product", (measure,)), *[("norm_laws", (stretch,))] * is_unseen]


def is_total(term: Term) -> bool:
    """A sum or a mean of arrays, as it is written."""
    return term.op == "entrywise" and term.body.op in ("sum", "expect", "conditional") and term.body.body.op == "inner"


def _products(measure: Term, norms: Sequence[Term]) -> Iterator[Term]:
    stretch = _STRETCHES.get(measure.op)
    matrices = [m.args[0] for m in norms if m.op in (stretch, "norm") and not is_column(m.args[0])] if stretch else []
    others = [m.args[0] for m in norms if m.op in (measure.op, stretch)]
    pairs = [a * b for a in matrices for b in others if columns(a) == rows(b)]
    yield from pairs
    yield from (forms.transpose(a) * b for a in matrices for b in others if rows(a) == rows(b))


def _polygons(context: Context, array: Term, sides: list[Term], most: int) -> Iterator[list[tuple[Term, Term]]]:
    """Multiples of some of the sides that add up to the array. Each takes out its largest word."""
    if not (words := context.words(array)):
        yield []
        return
    lead = max(words, key=order)
    for side in sides if most else ():
        if (share := context.words(side).get(lead)) and (factor := _quotient(context, words[lead], share)):
            others = [other for other in sides if other is not side]
            for rest in _polygons(context, context.normal(array - factor * side), others, most - 1):
                yield [(factor, side), *rest]


def _quotient(context: Context, p: Poly, q: Poly) -> Term | None:
    """If q is not 0, or divides p."""
    (c, m), (d, n) = context.factor(p), context.factor(q)
    powers = poly.times(m, poly.raised(n, -1))
    is_defined = d and not any(e < 0 and context.factor_sign(base) & NOUGHT for base, e in powers)
    return term_of(context.expand(c / d, powers)) if is_defined else None


def holders(context: Context, norms: Sequence[Term], found: Sequence[Term], written: Sequence[Term]) -> Iterator[Use]:
    """For each inner product that is written, and each that two norms in sight would bound."""
    entries = set(poly.atoms(*(context.poly(m) for m in found if m.op in ("inner", "trace"))))
    has_others = any(m.op not in ("norm", "operator_norm") for m in norms)
    for measure, other in permutations(norms, 2):
        if measure.op not in ("operator_norm", "induced_norm") and measure.args[0].sort == other.args[0].sort:
            is_dual = context.normal(dual_of(measure, other.args[0])) is context.normal(other)
            is_wanted = entries.intersection(poly.atoms(context.poly(inner(measure.args[0], other.args[0]))))
            is_repeated = measure.op == other.op == "norm" and measure.rank > other.rank
            yield from [("holder", (measure, other.args[0]))] * bool(is_dual and is_wanted and not is_repeated)
    for unit, array in (m.args for m in written if m.left.op == "basis"):
        yield from (("holder", (m, unit)) for m in norms if m.op in ("p_norm", "max_norm") and m.args[0] is array)
    for left, right in [m.args for m in written[:MOST_ARRAYS]] if not has_others else ():
        if context.words(left) != context.words(right):
            yield "holder", (norm(left), right)
            yield from _stretched(norms, left, right)


def _stretched(norms: Sequence[Term], *arrays: Term) -> Iterator[Use]:
    if any(m.op == "operator_norm" or not is_column(m.args[0]) for m in norms):
        yield from (use for a in arrays if a.op == "times" for use in _of_product(norm(a), norms))


def comparisons(context: Context, norms: Sequence[Term], found: Sequence[Term]) -> Iterator[Use]:
    """Between norms of different kinds, and between a norm and an eigenvalue."""
    spectral = any(m.op.endswith("eigenvalue") for m in found)
    for measure in norms:
        others = [m for m in norms if m.op != measure.op or m.args[1:] != measure.args[1:]]
        is_compared = any(context.words(m.args[0]).keys() == context.words(measure.args[0]).keys() for m in others)
        is_matrix = measure.op == "operator_norm"
        if measure.op in ("max_norm", "p_norm", "operator_norm") and (is_compared or is_matrix or spectral):
            yield "norm_laws", (measure,)
        if not is_matrix and measure.args[0].op == "times":
            yield from _stretched(norms, measure.args[0]) if measure.op == "norm" else ()


def squares(context: Context, norms: Sequence[Term], found: Sequence[Term]) -> Iterator[Use]:
    """What the square of each Euclidean norm comes to, and that of each array whose product with itself is written."""
    doubled = [m.left for m in found if m.op == "inner" and context.words(m.left) == context.words(m.right)]
    for array in (*(m.argument for m in norms if m.op == "norm"), *doubled):
        if context.poly(norm(array) ** 2 - inner(array, array)):
            yield "polarised", (norm(array) ** 2,)


def gram_minors(context: Context, found: Sequence[Term]) -> Iterator[Use]:
    """Cauchy-Schwarz for each Gram entry in sight."""
    entries = (a for m in found for a in poly.atoms(context.poly(inner(*m.args * 2) if m.op == "norm" else m)))
    yield from (("holder", (norm(a.left), a.right)) for a in dict.fromkeys(entries) if a.op == "inner")


def columns_for(context: Context, matrix: Term, found: Sequence[Term]) -> list[Term]:
    """Those at which its quadratic form is in sight."""
    written = [t for m in found for t in subterms(*m.args, under_binders=False) if t.sort.parts == (rows(matrix), "1")]
    atoms = [a for m in found for a in poly.atoms(context.poly(m)) if a.op in ("inner", "norm")]
    words = [w for a in atoms for w in (word_of(a), letters(a.args[0]))]
    ends = [word_term(word[k:]) for word in words for k in range(len(word))]
    candidates = dict.fromkeys(context.normal(v) for v in (*written, *ends) if v.sort.parts == (rows(matrix), "1"))
    seen = {*atoms, *(a for m in found if m.op == "norm" for a in poly.atoms(context.poly(inner(*m.args * 2))))}

    def is_seen(v: Term) -> bool:
        own = [a for a in poly.atoms(context.poly(inner(v, matrix * v))) if a.op in ("inner", "norm")]
        return bool(own) and 2 * sum(a in seen for a in own) >= len(own)

    return list(filter(is_seen, candidates))[:MOST_ARRAYS]


def roots(context: Context, matrices: Sequence[Term], found: Sequence[Term]) -> Iterator[Use]:
    """A semidefinite matrix gives an inner product of its own, and two of them have a product of no negative trace."""
    for matrix in matrices:
        root = make("matrix_power", matrix, HALF)
        for u, v in islice(combinations(columns_for(context, matrix, found), 2), MOST_POLYGONS):
            yield "holder", (norm(root * u), root * v)
            yield from (("polarised", (norm(root * w) ** 2,)) for w in (u, v))
    if any(m.op == "trace" or (m.op == "inner" and not is_column(m.left)) for m in found):
        yield from (("polarised", (norm(a**HALF) ** 2,)) for a in matrices)
        yield from (
            ("polarised", (norm(a**HALF * b**HALF) ** 2,)) for a, b in combinations(matrices, 2) if a.sort == b.sort
        )
