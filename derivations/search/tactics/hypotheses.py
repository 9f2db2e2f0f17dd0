"""Puts the hypotheses in working order before any other tactic sees them.

Equations are solved and substituted, existentials named, universals used at the terms in sight, and implications
detached. A sign that the normal form lacks is proved, if z3 does so at once. Simple hypotheses come first.
"""

from __future__ import annotations

from collections.abc import Callable

from flint import fmpq

from derivations.kernel.claims import Goal
from derivations.kernel.context import Context, context_of
from derivations.kernel.facts import FACTS
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import (
    FALSE,
    INTEGER,
    ONE,
    REAL,
    TRUE,
    Term,
    conjuncts,
    eq,
    fresh,
    is_array,
    is_comparison,
    is_number,
    make,
    mentions,
    ne,
    num,
    ordered,
    var,
)
from derivations.search.engine import EVIDENT, Line, Search, final, is_evident
from derivations.search.tactics import smt
from derivations.search.tactics.matching import matches, patterns
from derivations.search.tactics.shapes import TRANSCENDENTAL, atoms_of, occurs, outer_subterms, root_of

MOST_INSTANCES = 40


def prepare(search: Search, goal: Goal, depth: int) -> Proof | None:
    if ("prepared", goal) in search.memo:
        return None
    line = prepared(search, goal)
    return None if line.goal == goal else final(search.finish(line, depth))


def prepared(search: Search, goal: Goal) -> Line:
    if ("line", goal) not in search.memo:
        line = _in_order(_without_equations(search, _in_order(_obtained(search, Line(goal)))))
        for _ in range(3):
            before = line
            line = _obtained(search, _detached(search, _instantiated(search, line)))
            if line is before:
                break
        line = _with_signs(search, _in_order(line))
        search.memo["line", goal] = line
        search.memo["prepared", line.goal] = None
    return search.memo["line", goal]  # type: ignore[no-any-return]


def _in_order(line: Line) -> Line:
    """An equation between arrays changes how the others are read, so it comes before them; but after plain signs."""

    def place(h: Term) -> tuple[object, ...]:
        return (
            h.op != "forall",
            h.has_array and not (h.op == "==" and is_array(h.left)),
            h.has_array,
            h.size,
            h.op == "!=",
        )

    return line.keep(sorted(line.goal.given, key=place))


def _obtained(search: Search, line: Line) -> Line:
    while existential := next((h for h in line.goal.given if h.op == "exists" and h not in search.instances), None):
        line = line.then("obtain", existential, fresh(existential.variable, line.goal.shows, *line.goal.given))
        line = line.keep(h for h in line.goal.given if h is not existential)
    return line


def _without_equations(search: Search, line: Line) -> Line:
    while solved := _solution(line.goal):
        x, value = solved
        proof = smt.directly(search, line.goal.showing(eq(x, value)))
        if not proof:
            break
        if x.sort == INTEGER:
            line = line.have(make("integer", x))
        line = line.then("rewrite", x, value, sides=(proof,))
        line = line.keep(h for h in line.goal.given if x not in h.free and not (h.op == "==" and h.left is h.right))
    return line


def _solution(goal: Goal) -> tuple[Term, Term] | None:
    """A variable that the hypotheses determine, with its value."""
    equations = [h for h in goal.given if h.op == "=="]
    for x, value in (sides for h in equations for sides in (h.args, h.args[::-1])):
        if x.op == "var" and not mentions(value, x):
            return x, value
    context = context_of(goal.given)
    for x in ordered(x for x in context.bounds if x.op == "var"):
        if context.bounds[x].low == context.bounds[x].high:
            return x, num(context.bounds[x].low)
    for h in filter(is_comparison, equations):
        for x in ordered(x for x in h.free if x.sort == REAL):
            if root := root_of(context, context.gap(h)[0], x):
                return x, root
    return None


def _instantiated(search: Search, line: Line) -> Line:
    """An instance with one pattern may answer another instance. One with more could go on for ever."""
    goal = line.goal
    if not any(h.op == "forall" for h in goal.given):
        return line
    plain = [h for h in goal.given if h.op != "forall"]
    unrolled = (
        [a for a in atoms_of(line.context, goal.shows) if a.op in ("entry", "call")] if goal.shows.has_binder else []
    )
    own = [goal.shows, *unrolled, *(h for h in plain if h not in search.instances)]
    pending, count = [h for h in goal.given if h.op == "forall"], 0
    for universal in pending:
        variable, body = universal.args
        sources = [*own, *plain] if len(patterns(variable, body)) == 1 else own
        asked = [p for p in search.places if p.sort == variable.sort or (is_number(p) and is_number(variable))]
        values = [*asked, *matches(variable, body, sources)]
        if not values and variable.sort == INTEGER and any(v.sort == REAL for v in universal.free & goal.shows.free):
            values = [ONE]  # that some entry lies between two bounds says something of the bounds
        if not values and is_array(variable):  # what is said of f(y) bears on the gradient at y
            values = [
                a for t in outer_subterms(goal.shows) if t.op == "call" for a in t.args if a.sort == variable.sort
            ]
        for value in values:
            if count < MOST_INSTANCES and search.is_new("instance", universal, value, goal):
                line, new = _instance(search, line, universal, value)
                pending += [h for h in new if h.op == "forall"]
                count += bool(new)
    return line


def _instance(search: Search, line: Line, universal: Term, value: Term) -> tuple[Line, tuple[Term, ...]]:
    conclusion = FACTS["instance"](universal, value).conclusion
    parts = {*conjuncts(conclusion), *(conjuncts(conclusion.conclusion) if conclusion.op == "implies" else ())}
    if parts - {conclusion} <= set(line.goal.given) and (len(parts) > 1 or conclusion in line.goal.given):
        return line, ()
    if conclusion in line.goal.given or (
        conclusion.op == "implies" and line.context.formula(conclusion.premise) is FALSE
    ):
        return line, ()
    search.spend(0.3)
    whole = [make("integer", value)] if is_number(value) else []
    longer = search.use(line, "instance", universal, value, by=dict.fromkeys(whole, lambda g: smt.directly(search, g)))
    if longer is None:
        return line, ()
    if conclusion.op == "implies" and is_evident(line.goal.showing(conclusion.premise)):
        longer = longer.then("detach", conclusion, sides=(Proof("keep", line.goal.given, (EVIDENT,)),))
    search.instances |= {h for h in parts if h.op != "exists"}
    return longer, tuple(h for h in longer.goal.given if h not in line.goal.given)


def _detached(search: Search, line: Line) -> Line:
    for h in line.goal.given:
        if h.op == "implies":
            premise = Goal(tuple(g for g in line.goal.given if g is not h), h.premise)
            if proof := smt.directly(search, premise):
                line = line.then("detach", h, sides=(proof,))
    return line


def _with_signs(search: Search, line: Line) -> Line:
    """Prove the conditions for want of which the normal form left a division, root, power or logarithm whole."""
    for _ in range(3):
        context, goal = line.context, line.goal
        found = line
        for atom in ordered(atoms_of(context, goal.shows, *goal.given)):
            for condition in _conditions(context, atom):
                if (
                    condition is not goal.shows
                    and condition not in found.goal.given
                    and (proof := smt.directly(search, goal.showing(condition)))
                ):
                    found = found.have(condition, Proof("keep", goal.given, (proof,)))
                    break
        if found is line:
            break
        line = _in_order(found)
    return line


def _conditions(context: Context, atom: Term) -> list[Term]:
    match atom.op, atom.args:
        case "div", (_, u):
            return [u > 0, ne(u, 0)]
        case "log", (u,) if context.formula(u > 0) is not TRUE:
            return [u > 0]
        case "pow", (u, _):
            return [c for c in (u > 0, u >= 0) if context.formula(c) not in (TRUE, FALSE)]
        case "binomial", (n, k):
            return [k <= n]
    return []


def substituted(search: Search, goal: Goal, name: Term, value: Term) -> Line | None:
    """Write a new variable for a term: by solving for one of the term's own, or else by forgetting what it is."""
    new = fresh(name, goal.shows, *goal.given, value, sort=REAL)
    line = Line(goal).then("define", new, value)
    roots = (
        (x, root_of(line.context, line.context.poly(value - new), x)) for x in ordered(value.free) if x.sort == REAL
    )
    old, replacement = next(((x, root) for x, root in roots if root), (value, new))
    rewritten = search.rewrite(line, old, replacement)
    return rewritten and forgetting(rewritten, lambda h: h is eq(old, replacement) or (h.op == "==" and h.left is new))


def name_entries(search: Search, goal: Goal, depth: int) -> Proof | None:
    """An entry such as a[1] has no variable, so inside a function the other tactics would take it for a constant."""
    atoms = atoms_of(context_of(goal.given), goal.shows)
    for entry in (a for a in atoms if a.op in ("entry", "call") and not a.free):
        if any(a.op in TRANSCENDENTAL and occurs(entry, a) for a in atoms) and not any(a.has_binder for a in atoms):
            normal = context_of(goal.given).formula(goal.shows)
            named = substituted(search, goal.showing(normal), var("x"), entry)
            proof = search.finish(named, depth)
            return proof and smt.follows(search, Line(goal).have(normal, proof))
    return None


def forgetting(line: Line, is_dropped: Callable[[Term], bool]) -> Line:
    """Drop some hypotheses, but keep the ranges that they give to the variables of the others."""
    before, given = line.context, line.goal.given
    kept = [h for h in given if not is_dropped(h)]
    after = context_of(tuple(kept))
    for x in ordered({x for h in (*kept, line.goal.shows) for x in h.free if is_number(x)}):
        low, high, low_open, high_open = before.range(x)
        for end, op, known in (
            (low, ">" if low_open else ">=", after.range(x)[0::2]),
            (high, "<" if high_open else "<=", after.range(x)[1::2]),
        ):
            if isinstance(end, fmpq) and known != (end, len(op) == 1):
                bound = make(op, x, end)
                line = line.have(bound, Proof("keep", given, (EVIDENT,)))
                kept.append(bound)
    return line.keep(dict.fromkeys(kept))
