"""What a goal's matrices are known to be, and what that says of the numbers in it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations

from derivations.kernel.arrays import forms
from derivations.kernel.arrays.forms import columns, inverse, is_column, rows
from derivations.kernel.arrays.words import flipped, word_term
from derivations.kernel.facts import FACTS
from derivations.kernel.polynomials import term_of
from derivations.kernel.terms import TRUE, Term, body_at, conjuncts, fresh, is_array, subterms
from derivations.search.arrays import bounds
from derivations.search.arrays.views import in_sight, named_arrays
from derivations.search.engine import EVIDENT, Line, Search, is_evident

ORDERS = ("loewner", "strict_loewner")
_WANT_A_SIGN = ("inverse", "matrix_power", "det", "largest_eigenvalue", "smallest_eigenvalue", "weighted_norm")


def evidently(line: Line, name: str, *args: Term) -> Line:
    """Assume a fact, and detach each of its premises that is evident."""
    formula = FACTS[name](*args)
    if set(conjuncts(formula)) <= set(line.goal.given):
        return line
    return _detached(line.fact(name, *args), formula)


def _detached(line: Line, formula: Term) -> Line:
    for part in conjuncts(formula):
        if part.op == "implies" and part in line.goal.given:
            rest = line.keep(h for h in line.goal.given if h is not part)
            if is_evident(rest.goal.showing(part.premise)):
                line = _detached(line.then("detach", part, sides=(EVIDENT,)), part.conclusion)
    return line


def with_signs(search: Search, line: Line) -> Line:
    """Shows of each matrix under an inverse, a root or a determinant that it is semidefinite, where that is plain."""
    parts = in_sight(line.goal.shows, *(h for h in line.goal.given if h.op != "forall"))
    wanted = dict.fromkeys(t.args[-1] if t.op == "weighted_norm" else t.args[0] for t in parts if t.op in _WANT_A_SIGN)
    for matrix in sorted(wanted, key=lambda m: m.size)[: bounds.MOST_ARRAYS]:
        if line.context.formula(forms.symmetric(matrix)) is TRUE and search.is_new("sign", matrix, line.goal):
            shown = _shown(search, line, forms.definite(matrix)) or _shown(search, line, forms.semidefinite(matrix))
            line = evidently(shown, "semidefinite_laws", matrix) if shown else line
    return line


def _shown(search: Search, line: Line, formula: Term) -> Line | None:
    """From the hypotheses on its own arrays and on numbers alone, so that the same question is asked once."""
    if is_evident(line.goal.showing(formula)):
        return line if formula in line.goal.given else line.have(formula)
    own = named_arrays(formula)
    alone = Line(line.goal.showing(formula)).keep(
        h for h in line.goal.given if named_arrays(h) <= own or h.op in (*ORDERS, "==")
    )
    if formula in search.memo.setdefault("asked", set()):
        return None
    search.memo["asked"].add(formula)
    try:
        proof = search.finish(alone, 0)
    finally:
        search.memo["asked"].remove(formula)
    return line.have(formula, proof) if proof else None


def with_orders(line: Line, found: Sequence[Term]) -> Line:
    """Each order between matrices, as one between the quadratic forms in sight."""
    spectral, eigenvectors = dict.fromkeys(m.argument for m in found if m.op.endswith("eigenvalue")), list[Term]()
    has_company = len(spectral) > 1 or any(h.op in ORDERS for h in line.goal.given)
    for matrix in spectral:
        line = evidently(line, "rayleigh", matrix)
    for claim in [h for h in line.goal.given if h.op == "exists" and h.body.has_array and has_company]:
        if any(t.op.endswith("eigenvalue") and t in found for t in subterms(claim)):
            line = line.then("obtain", claim, v := fresh(claim.variable, line.goal.shows, *line.goal.given))
            eigenvectors.append(v)
    if sum(m.op == "det" for m in found) > 1 or any(t.op == "inverse" for t in in_sight(*found)):
        for order in [h for h in line.goal.given if h.op in ORDERS and h.left.op != "zeros"]:
            line = evidently(line, "loewner_monotone", *order.args)
    for order in [h for h in line.goal.given if h.op in ORDERS]:
        vectors = bounds.columns_for(line.context, order.right - order.left, found)
        if vectors := vectors + [v for v in eigenvectors if rows(v) == rows(order.left)]:
            line = evidently(line, "loewner_by_forms", order)
            universal = conjuncts(FACTS["loewner_by_forms"](order))[0].conclusion.args[-1]
            for v in vectors:
                line = _detached(evidently(line, "instance", universal, v), body_at(universal, v))
    return line


def with_determinants(line: Line, found: Sequence[Term]) -> Line:
    """For each determinant of a sum with a product in it, the matrix determinant lemma."""
    for matrix in dict.fromkeys(line.context.normal(m.argument) for m in found if m.op == "det"):
        words = line.context.words(matrix)
        for word in [word for word in words if word[1:] and len(words) > 1][:2]:
            k = next((k for k, letter in enumerate(word[:-1], 1) if columns(letter) != rows(matrix)), 1)
            u, v = word_term(word[:k]), word_term(word[k:])
            factor = term_of(words[word])
            line = evidently(line, "determinant_laws", matrix - factor * u * v, factor * u, v)
    return line


def with_entries(line: Line, found: Sequence[Term]) -> Line:
    """What a matrix with no negative entry does to the columns in sight."""
    parts = [t for t in in_sight(line.goal.shows, *found) if is_array(t) and is_column(t)]
    for matrix in [h.right for h in line.goal.given if h.op == "entries_le" and h.left.op == "zeros"]:
        for v in [v for v in parts if rows(v) == columns(matrix) and not is_column(matrix)][-bounds.MOST_ARRAYS :]:
            line = evidently(line, "nonnegative_matrix", matrix, v)
    return line


def pushed_through(search: Search, line: Line) -> Line:
    """If `M*X` is `X*N`, then X also goes through their inverses, which the normal form does not see."""
    context = line.context
    matrices = dict.fromkeys(context.normal(t.argument) for t in in_sight(line.goal.shows) if t.op == "inverse")
    sums = [m for m in matrices if len(context.words(m)) > 1 and context.is_invertible(m)]
    for left, right in permutations(sums, 2):
        own = dict.fromkeys(letter for word in context.words(left) for letter in word)
        for x in (x for letter in own for x in (letter, flipped(letter)) if x.sort.parts == (rows(left), rows(right))):
            before, after = inverse(left) * x, x * inverse(right)
            if not context.words(left * x - x * right) and line.context.words(before - after):
                line = evidently(line, "cancellation", left * before, left * after)
    return line
