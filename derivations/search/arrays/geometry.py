"""Comparisons of norms and inner products, in any dimension.

The Gram entries are plain unknowns to the rest of the prover. What ties them together is added in stages: the classical
inequalities at the arrays in sight, then what each square comes to, and then squares that are completed.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial, reduce

from derivations.kernel import polynomials as poly
from derivations.kernel.arrays.forms import NORMS, inner, norm, transpose
from derivations.kernel.arrays.words import array_of, order
from derivations.kernel.claims import Goal
from derivations.kernel.context import context_of
from derivations.kernel.facts import FACTS
from derivations.kernel.facts.arrays import multiplied_out
from derivations.kernel.intervals import NOUGHT
from derivations.kernel.polynomials import term_of
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import (
    BINDERS,
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Term,
    conjuncts,
    eq,
    fresh,
    is_comparison,
    make,
    subterms,
    var,
)
from derivations.search.arrays import bounds, matrices
from derivations.search.arrays.views import bearing, in_sight, measures, partners, word_of
from derivations.search.engine import EVIDENT, Line, Prover, Search, is_evident
from derivations.search.tactics import smt
from derivations.search.tactics.shapes import Gap, atoms_of, coefficient, gap_of, occurs, replaced
from derivations.search.tactics.smt import Use

MOST_FACTS = 30


def identity(search: Search, goal: Goal, depth: int) -> Proof | None:
    """The normal form settles it, once the squares of norms are multiplied out."""
    if not (goal.shows.has_array and is_comparison(goal.shows) and search.is_new("identity", goal)):
        return None
    context = context_of(goal.given)
    whole = term_of(context.gap(goal.shows)[0])
    search.spend(whole.size / 60)
    if context.formula(settled := make(goal.shows.op, multiplied_out(whole), ZERO)) is not TRUE:
        return None
    return _polarised(search, Line(goal).have(settled), whole, settled)


def inequality(search: Search, goal: Goal, depth: int) -> Proof | None:
    if not (is_comparison(goal.shows) or goal.shows is FALSE) or not any(
        h.has_array for h in (goal.shows, *goal.given)
    ):
        return None
    if not measures(goal, [goal.shows, *smt.relevant(goal)]) or search.samples.refute(goal):
        return None
    if ("matrices", goal) not in search.memo:
        search.memo["matrices", goal] = _with_matrices(search, goal)
    line: Line = search.memo["matrices", goal]
    if is_evident(line.goal):
        return line.closed(EVIDENT)
    if line.steps and (proof := identity(search, line.goal, depth)):
        return line.closed(proof)
    return line.closed(next(filter(None, _attempts(search, line.goal, depth)), None))


def _found(goal: Goal) -> list[Term]:
    return measures(goal, [goal.shows, *bearing(goal)])


def _with_matrices(search: Search, goal: Goal) -> Line:
    line = matrices.pushed_through(search, matrices.with_signs(search, Line(goal)))
    found = _found(goal)
    return matrices.with_entries(matrices.with_determinants(matrices.with_orders(line, found), found), found)


def _attempts(search: Search, goal: Goal, depth: int) -> Iterator[Proof | None]:
    context, found, hypotheses = context_of(goal.given), _found(goal), bearing(goal)
    norms, written = bounds.norms_among(context, found), in_sight(goal.shows, *hypotheses)
    products = [t for t in found if t.op == "inner" and t in written]
    classical = [
        *bounds.triangles(context, norms, written),
        *bounds.holders(context, norms, found, products),
        *bounds.comparisons(context, norms, found),
        *_in_coordinates(goal, written),
    ]
    semidefinite = [h.right for h in goal.given if h.op in matrices.ORDERS and h.left.op == "zeros"]
    squares = [*bounds.squares(context, norms, found), *bounds.roots(context, semidefinite, found)]
    plain, rebased = _assuming(search, Line(goal), classical), _rebased(Line(goal), norms, products)
    yield _by_z3(search, plain, depth)
    yield rebased.closed(_by_completing(search, rebased.goal, depth))
    quadratic = _with_squared_bounds(search, _assuming(search, rebased, squares), hypotheses)
    yield quadratic.closed(_as_numbers(search, quadratic.goal, lambda part: _by_z3(search, Line(part), depth)))
    yield _by_z3(search, full := _assuming(search, quadratic, classical), depth)
    yield _by_z3(search, _assuming(search, full, bounds.gram_minors(full.context, found)), depth)
    yield from (_through(search, goal, use, depth) for use in classical if use[0] == "long_triangle")
    if any(a.op in BINDERS and a.has_array for a in atoms_of(context, goal.shows)):
        return  # the tactics for sums and means come back here with each term
    with search.without("inequality"):
        for line in dict.fromkeys((quadratic, full)) if depth else ():
            yield (
                line.closed(_as_numbers(search, line.goal, partial(search.prove, depth=depth))) if line.steps else None
            )
        yield search.finish(plain, depth) if depth and plain.steps else None


def _with_squared_bounds(search: Search, line: Line, hypotheses: Iterable[Term]) -> Line:
    for h in hypotheses:
        small, large = h.args[::-1] if ">" in h.op else h.args
        if small.op == "norm" and h.op not in ("==", "!="):
            squared = line.goal.showing(small**2 <= large**2)
            proof = smt.solve(search, squared, [h], "cylindrical")
            line = line.have(squared.shows, proof) if proof else line
    return line


def _as_numbers(search: Search, goal: Goal, prove: Prover) -> Proof | None:
    """With the squares of its conclusion multiplied out."""
    whole = term_of(context_of(goal.given).gap(goal.shows)[0]) if is_comparison(goal.shows) else ZERO
    if multiplied_out(whole) is whole:
        return prove(goal)
    proof = prove(goal.showing(restated := make(goal.shows.op, multiplied_out(whole), ZERO)))
    return proof and _polarised(search, Line(goal).have(restated, proof), whole, restated)


def _polarised(search: Search, line: Line, term: Term, known: Term) -> Proof | None:
    """The conclusion is the known formula, once the squares in the term are multiplied out."""
    line = line.fact("polarised", term)
    return line.closed(smt.solve(search, line.goal, conjuncts(known, FACTS["polarised"](term)), "linear", smt.MEDIUM))


def _assuming(search: Search, line: Line, uses: Iterable[Use]) -> Line:
    for name, args in list(dict.fromkeys(uses))[:MOST_FACTS]:
        search.spend(0.3)
        formula = FACTS[name](*args)
        is_conditional = name == "long_triangle" and formula.op == "implies"
        line = (search.use(line, name, *args) or line) if is_conditional else matrices.evidently(line, name, *args)
    return line


def _by_z3(search: Search, line: Line, depth: int) -> Proof | None:
    used, work = smt.relevant(line.goal), smt.MEDIUM * (1 + 4 * (depth > 1))
    is_small = len(atoms_of(line.context, line.goal.shows, *used)) < 8
    methods = ("linear", "cylindrical", "incremental") if is_small else ("linear", "incremental")
    for method in methods:
        if proof := smt.solve(search, line.goal, used, method, work):
            return line.closed(proof)
        if method != "linear" and search.memo[line.goal, tuple(used), method, work, 12] == "sat":
            break
    return None


def _in_coordinates(goal: Goal, written: Sequence[Term]) -> Iterator[Use]:
    """Where the goal itself has a coordinate."""
    if any(t.op == "basis" for t in subterms(goal.shows, *bearing(goal))):
        for t in dict.fromkeys([*written, *(t for t in _found(goal) if any(a.op == "ones" for a in t.args))]):
            if t.op in ("trace", "p_norm", "max_norm", "basis") or (t.op == "inner" and t.left.op != "basis"):
                yield "in_coordinates", (t,)
            if t.op == "inner" and t.right.op == "times" and t.right.right.op != "basis":
                x, (a, y) = t.left, t.right.args
                yield "in_coordinates", (inner(transpose(a) * x, y) if x.op == "basis" else inner(a, x * transpose(y)),)
            elif t.op == "norm":
                yield from [("in_coordinates", (inner(*t.args * 2),)), ("polarised", (t**2,))]


def _rebased(line: Line, norms: Sequence[Term], products: Sequence[Term]) -> Line:
    """With a name for each combination in sight, in place of one of its letters. That leaves fewer Gram entries."""
    arrays = [*(m.argument for m in norms if m.op == "norm"), *(a for m in products for a in m.args)]
    kept = set[Term]()
    for array in sorted(dict.fromkeys(arrays), key=lambda a: (len(line.context.words(a)), a.size)):
        words = line.context.words(array)
        free = [w for w in words if len(w) == 1 and w[0].op in ("var", "entry", "call") and w[0] not in kept]
        free = [
            w for w in free if poly.value_of(words[w]) and not any(occurs(w[0], x) for v in words if v != w for x in v)
        ]
        if len(words) == 1:
            kept.update(*words)
        elif free:
            (letter,) = word = max(free, key=order)
            name = fresh(var("u", array.sort), line.goal.shows, *line.goal.given)
            rest = array_of({w: p for w, p in words.items() if w != word}, array)
            solved, before = eq(letter, (name - rest) / term_of(words[word])), line.goal.given
            defined = line.then("define", name, array)
            if is_evident(defined.goal.showing(solved)):
                named = [h for h in before if h.op == "==" and h.left.has_array and not is_comparison(h)]
                line = defined.have(solved).keep(dict.fromkeys([*named, solved, *before]))
                kept.add(name)
    return line


def _by_completing(search: Search, goal: Goal, depth: int) -> Proof | None:
    """Takes a square off, so that a vector of which no hypothesis speaks goes. This is Young's inequality."""
    context = context_of(goal.given)
    if not (gap := gap_of(context, goal.shows)) or ">" not in gap.op:
        return None
    whole = term_of(gap.p)
    p = context.poly(multiplied_out(whole))
    spoken = set(atoms_of(context, *(multiplied_out(context.normal(h)) for h in bearing(goal))))
    vectors = [a for a in poly.atoms(p) if a.op == "norm" and a.argument.op != "times"]
    for square in sorted(vectors, key=lambda a: (a in spoken, len(coefficient(p, ((a, 2),))), a.rank))[:2]:
        scale, x = term_of(coefficient(p, ((square, 2),))), square.argument
        mixed = [a for a in poly.atoms(p) if a is not square and occurs(x, a)]
        words = [
            (a, [other for letter, other in partners(word_of(a)) if letter is x]) for a in mixed if a.op == "inner"
        ]
        if scale is ZERO or not mixed or len(words) < len(mixed) or any(len(others) != 1 for _, others in words):
            continue
        completed = reduce(Term.__add__, (term_of(coefficient(p, ((a, 1),))) / 2 * y for a, (y,) in words), scale * x)
        rest = context.poly(scale * term_of(p) - inner(completed, completed))
        if not any(occurs(x, a) for a in poly.atoms(rest)):
            line = search.have(search.have(Line(goal), scale > 0, min(depth, 1)), Gap(rest, gap.op).formula, depth)
            known, restated = inner(completed, completed) >= 0, Gap(p, gap.op).formula
            by = {known: lambda part, v=completed: _polarised(search, Line(part), norm(v) ** 2, TRUE)}
            if line := search.use(line, "elimination", restated, known, scale, ONE, by=by):
                return _polarised(search, line, whole, restated)
    return None


def _through(search: Search, goal: Goal, use: Use, depth: int) -> Proof | None:
    """With the sum of the norms in place of the norm of a sum, which leaves a matter of sums of numbers."""
    context, formula = context_of(goal.given), FACTS[use[0]](*use[1])
    small, large = (formula.conclusion if formula.op == "implies" else formula).args
    atoms, gap = [a for a in poly.atoms(context.poly(small)) if a.op in NORMS], gap_of(context, goal.shows)
    if not gap or ">" not in gap.op or len(atoms) != 1 or atoms[0] not in poly.atoms(gap.p):
        return None
    share = coefficient(context.poly(small), ((atoms[0], 1),))
    if context.sign(share) & NOUGHT:
        return None
    stronger = make(gap.op, replaced(term_of(gap.p), atoms[0], large / term_of(share)), ZERO)
    line = search.use(search.have(Line(goal), stronger, depth), use[0], *use[1], depth=1)
    return line and _by_z3(search, line, depth)
