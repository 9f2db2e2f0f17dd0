"""z3, on the hypotheses that share an atom with the conclusion, and on facts about the functions in them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations

from derivations.kernel import polynomials as poly
from derivations.kernel import solver
from derivations.kernel.claims import Goal
from derivations.kernel.context import Context, context_of
from derivations.kernel.definedness import plainly_integer
from derivations.kernel.facts import FACTS
from derivations.kernel.operators import OPERATORS
from derivations.kernel.polynomials import monomial_term
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import FALSE, ONE, ZERO, Term, is_comparison, log, make, negation, num
from derivations.search.engine import EVIDENT, Line, Search, is_evident
from derivations.search.tactics.shapes import SPECIAL, atoms_of, outer_subterms, varying_exp

Use = tuple[str, tuple[Term, ...]]
SHORT, MEDIUM, LONG = 6_000, 60_000, 3_000_000
_RLIMIT_A_UNIT = 2_500
_CONGRUENT = ("entry", "call", "pow", "factorial", "sin", "cos", *SPECIAL)


def solve(
    search: Search, goal: Goal, used: Iterable[Term], method: str, work: int = SHORT, bits: int = 12
) -> Proof | None:
    return _first_proof(search, goal, tuple(used), [method], work, bits)


def _first_proof(
    search: Search, goal: Goal, used: tuple[Term, ...], methods: list[str], work: int, bits: int
) -> Proof | None:
    has_real_model = False
    for method in methods:
        if has_real_model and method != "integer":
            continue
        key = (goal, used, method, work, bits)
        if key not in search.memo:
            search.spend(2.5 + len(used) / 4)
            search.memo[key] = _answer(*key)
            search.spend(min(work / _RLIMIT_A_UNIT * (search.memo[key] not in ("sat", "unsat")), search.work))
        if search.memo[key] == "unsat":
            return Proof("arithmetic", key[1:])
        has_real_model = search.memo[key] == "sat"
    return None


@lru_cache(maxsize=512)
def _answer(goal: Goal, used: tuple[Term, ...], method: str, work: int, bits: int) -> str:
    return solver.answer(context_of(goal.given), (*used, negation(goal.shows)), method, work, bits)


def relevant(goal: Goal) -> list[Term]:
    """Those that are linked to the conclusion by atoms, and say more than the ranges that z3 is given anyway."""
    context = context_of(goal.given)
    atoms = {h: set(atoms_of(context, h)) for h in goal.given if h.op != "forall"}
    reached = {a for a in atoms_of(context, goal.shows) if _is_unknown(a)}
    if goal.shows is FALSE or not reached:
        return list(atoms)
    chosen = {h for h, own in atoms.items() if not is_comparison(h) and (not own or _has_opaque_part(h))}
    while more := {h for h, own in atoms.items() if h not in chosen and own & reached}:
        chosen |= more
        reached.update(a for h in more for a in atoms[h] if _is_unknown(a))
    return [h for h in atoms if h in chosen]


def _is_unknown(atom: Term) -> bool:
    return atom.op in ("var", "entry", "call") or bool(atom.free) or atom.has_binder


def _has_opaque_part(formula: Term) -> bool:
    if formula.op in ("and", "or", "not", "implies"):
        return any(map(_has_opaque_part, formula.args))
    return not is_comparison(formula) and formula.op != "integer"


def directly(search: Search, goal: Goal) -> Proof | None:
    """Evidently, or by one short run of z3."""
    return EVIDENT if is_evident(goal) else plainly(search, goal, 0)


def follows(search: Search, line: Line | None, count: int = 1) -> Proof | None:
    """The conclusion is little more than the last so many hypotheses."""
    if line is None or is_evident(line.goal):
        return line and line.closed(EVIDENT)
    used = line.goal.given[-count:]
    return line.closed(
        solve(search, line.goal, used, "linear", MEDIUM) or solve(search, line.goal, used, "cylindrical")
    )


def plainly(search: Search, goal: Goal, depth: int) -> Proof | None:
    return _attempts(search, goal, SHORT)


def _attempts(search: Search, goal: Goal, work: int, bits: int = 12) -> Proof | None:
    context, used = context_of(goal.given), relevant(goal)
    atoms = atoms_of(context, goal.shows, *used)
    methods = ["cylindrical"] if len(atoms) < 5 else ["incremental", "cylindrical"]
    if work == LONG:
        methods = ["reduced", "incremental"]
    if any(a.op in ("floor", "ceiling") for a in atoms) or _about_integers(goal, atoms, work):
        methods.append("integer")
    return _first_proof(search, goal, tuple(used), methods, work, bits)


def _about_integers(goal: Goal, atoms: list[Term], work: int) -> bool:
    formulas = outer_subterms(goal.shows, *goal.given)
    return any(f.op == "integer" for f in formulas) or (
        work > SHORT and sum(map(plainly_integer, atoms)) * 2 > len(atoms)
    )


def with_facts(search: Search, goal: Goal, depth: int) -> Proof | None:
    line = _with(goal, facts(goal, tier=1))
    return line.closed(_attempts(search, line.goal, MEDIUM if depth > 1 else SHORT * 3, bits=24))


def with_series(search: Search, goal: Goal, depth: int) -> Proof | None:
    """In one variable z3 can afford Taylor bounds of high order, wherever the functions stand."""
    context = context_of(goal.given)
    angles = list(dict.fromkeys(a.argument for a in atoms_of(context, goal.shows) if a.op in ("sin", "cos")))
    kinds = {a.op for a in atoms_of(context, goal.shows)}
    powers, logs = exponents(context, goal.shows), log_arguments(context, goal.shows)
    if len(goal.shows.free) != 1 or not 0 < len(angles) + len(powers) + len(logs) <= 3:
        return None
    degrees = [n for n in range(2 * depth - 2, 2 * depth + 2) if ("sin" if n % 2 else "cos") in kinds]
    uses: list[Use] = [("wave_taylor", (u, num(n))) for u in angles for n in degrees]
    uses += [("exp_taylor", (sign * u, num(n))) for u in powers for sign in (1, -1) for n in (depth + 1, depth + 2)]
    line = _with(goal, [*uses, *(("log_pade", (u,)) for u in logs)])
    return line.closed(solve(search, line.goal, relevant(line.goal), "cylindrical", MEDIUM * depth, bits=24))


def at_length(search: Search, goal: Goal, depth: int) -> Proof | None:
    if search.stuck is None or goal.shows.size < search.stuck.shows.size / 3 or not search.is_new("at length", goal):
        return None
    line = _with(goal, facts(goal, tier=2))
    return line.closed(_attempts(search, line.goal, LONG if not line.steps else MEDIUM * 4, bits=48))


def _with(goal: Goal, uses: Iterable[Use]) -> Line:
    line = Line(goal)
    for name, args in list(dict.fromkeys(uses))[:24]:
        if FACTS[name](*args) not in line.goal.given:
            line = line.fact(name, *args)
    return line


def exponents(context: Context, *formulas: Term) -> list[Term]:
    """Each u for which exp(u) is in the formulas, as they are written or in normal form."""
    found = [t.argument for t in outer_subterms(*formulas) if t.op == "exp" and t.free]
    for f in filter(is_comparison, outer_subterms(*formulas)):
        found += [log(monomial_term(part)) for m in context.gap(f)[0] if (part := varying_exp(m))]
    found += [log(a) for a in atoms_of(context, *formulas) if a.op == "exp" and a.free and not found]
    return list(dict.fromkeys(map(context.normal, found)))


def log_arguments(context: Context, *formulas: Term) -> list[Term]:
    """Each u for which log(u) is in the formulas, as they are written or in normal form."""
    written = [
        t.args[0] for t in outer_subterms(*formulas) if t.op == "log" or (t.op == "pow" and t.exponent.op != "num")
    ]
    found = [*written, *(a.argument for a in atoms_of(context, *formulas) if a.op == "log")]
    return list(dict.fromkeys(u for u in map(context.normal, found) if poly.value_of(context.poly(u)) is None))


def real_powers(*formulas: Term) -> list[Term]:
    """As they are written, and those of a number that the normal form has made exp(u*log(b))."""
    parts = list(outer_subterms(*formulas))
    products = [
        t.argument.args for t in parts if t.op == "exp" and t.argument.op == "mul" and len(t.argument.args) == 2
    ]
    hidden = [b.argument**u for pair in products for u, b in (pair, pair[::-1]) if b.op == "log" and not b.free]
    return [*(t for t in parts if t.op == "pow" and t.exponent.op != "num"), *hidden]


def facts(goal: Goal, tier: int) -> Iterator[Use]:
    context = context_of(goal.given)
    formulas = (goal.shows, *relevant(goal))
    atoms = atoms_of(context, *formulas)
    powers, logs = exponents(context, *formulas), log_arguments(context, *formulas)
    yield from _special_facts(context, [a for a in atoms if a.op in SPECIAL])
    yield from (("exp_taylor", (u, ONE)) for u in powers)
    yield from (("exp_increases", (u, ZERO)) for u in powers)
    yield from (("log_tangent", (u,)) for u in logs)
    yield from (("log_increases", (u, ONE)) for u in logs)
    yield from (("power_laws", t.args) for t in outer_subterms(*formulas, *atoms) if _is_awkward_power(t, atoms))
    yield from (("bernoulli", t.args) for t in real_powers(*formulas))
    for first, second in combinations(atoms, 2):
        if first.op in _CONGRUENT and (first.op, first.data, len(first.args)) == (
            second.op,
            second.data,
            len(second.args),
        ):
            if context.formula(FACTS["congruence"](first, second)).op != "and":
                yield "congruence", (first, second)
            if first.op == "factorial":
                yield from (
                    ("factorial_increases", (a.args[0], b.args[0])) for a, b in ((first, second), (second, first))
                )
    for angle in dict.fromkeys(a.argument for a in atoms if a.op in ("sin", "cos")):
        yield from [("pythagoras", (angle,)), ("wave_signs", (angle,)), ("wave_taylor", (angle, ONE))]
        yield from [("angle_sum", (angle / 2, angle / 2)), ("pythagoras", (angle / 2,))] if tier > 1 else ()
    constants = [a.argument for a in atoms if a.op == "log" and not a.free]
    if tier > 1 or len(powers) + len(logs) <= 4:
        yield from (("exp_increases", pair) for pair in combinations(powers, 2))
        yield from (("log_increases", pair) for pair in combinations([*logs, *constants], 2) if pair[0] in logs)
    if tier > 1:
        yield from (("exp_taylor", (u, num(2))) for u in powers)
        yield from (("exp_taylor", (-u, ONE)) for u in powers)
        yield from (("log_tangent", (1 / u,)) for u in logs)


def _special_facts(context: Context, atoms: list[Term]) -> Iterator[Use]:
    """The laws of each function, and the order of its values, among them those that the laws bring in."""
    yield from (("laws", (atom,)) for atom in atoms)
    yield from (("monotone", (a, make(a.op, 0))) for a in atoms if OPERATORS[a.op].mirror is not None)
    brought = atoms_of(context, *(FACTS["laws"](atom) for atom in atoms))
    for first, second in combinations(dict.fromkeys([*atoms, *(a for a in brought if a.op in SPECIAL)]), 2):
        if first in atoms and (first.op, first.args[:-1]) == (second.op, second.args[:-1]):
            yield "monotone", (first, second)
            if OPERATORS[first.op].mirror is not None:
                yield "monotone", (first, make(first.op, -second.argument))


def _is_awkward_power(term: Term, atoms: list[Term]) -> bool:
    return term.op == "pow" and term.exponent.op != "num" and (term in atoms or plainly_integer(term.base))
