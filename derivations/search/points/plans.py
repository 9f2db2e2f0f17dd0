"""Decides which unknown answers for each hypothesis, so that a point can be built one value after another.

Unknowns (variables, sequences and functions) are eliminated from the last to the first. The last one takes every
hypothesis that mentions it, and hands down what must hold for it to have any value: that each of its lower bounds
is below each upper one, as in Fourier-Motzkin elimination.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from random import Random
from typing import NamedTuple, TypeAlias

from derivations.kernel.definedness import plainly_integer
from derivations.kernel.terms import (
    INFINITY,
    INTEGER,
    ONE,
    TRUE,
    ZERO,
    Symbol,
    Term,
    all_of,
    body_at,
    conjuncts,
    eq,
    implies,
    is_comparison,
    is_number,
    make,
    mentions,
    negation,
    ordered,
    substitute,
    subterms,
    var,
)
from derivations.rewriting import MIRRORED, replaced
from derivations.search.points.solving import bound, is_positive, roots

Unknown: TypeAlias = Term | Symbol  # a variable, or a sequence or function

# In a condition on a sequence or function, the value that is being chosen.
MEMBER = var("·")
_MOST_HANDED_DOWN = 8


def argument(place: int, sort: str = INTEGER) -> Term:
    """In a condition on a sequence or function, an argument at which its value is being chosen."""
    return var(f"·{place}", sort)


INDEX = argument(0)


class Condition(NamedTuple):
    """Where the guard holds, so must the formula. With a `limit`, the formula says `unknown op limit`."""

    formula: Term
    guard: Term = TRUE
    op: str = ""
    limit: Term | None = None
    shapes: bool = True  # whether its boundary is worth finding before it is seen to fail
    soft: bool = False  # it only makes room for later entries, and may be given up


class Plan(NamedTuple):
    order: tuple[Unknown, ...]
    conditions: dict[Unknown, list[Condition]]
    unowned: tuple[Term, ...]  # hypotheses that can only be tested afterwards
    recurrent: frozenset[Symbol]  # sequences whose entries depend on earlier ones


@lru_cache(maxsize=4096)
def unknowns(term: Term) -> tuple[Unknown, ...]:
    return (*(ordered(term.free) if term.op != "var" else [term]), *dict.fromkeys(t.data for t in members(term)))


@lru_cache(maxsize=8192)
def members(term: Term) -> tuple[Term, ...]:
    """The entries and calls."""
    inside = tuple(dict.fromkeys(m for a in term.args if a.args or a.op == "call" for m in members(a)))
    return (*inside, term) if term.op in ("entry", "call") else inside


def opened(formulas: Iterable[Term]) -> Iterator[Term]:
    """The hypotheses in small pieces, with a new variable for whatever is said to exist."""
    for formula in conjuncts(*formulas):
        op, args = formula.op, formula.args
        if op == "exists":
            yield from opened([body_at(formula, var(f"·{formula.rank[1]}", args[0].sort))])
        elif op == "integer":
            yield from [] if plainly_integer(args[0]) else [eq(args[0], var(f"·{formula.rank[1]}", INTEGER))]
        elif op == "not" and negation(args[0]).op != "not":
            yield from opened([negation(args[0])])
        elif op == "forall":
            yield from (make("forall", args[0], part) for part in _pieces(args[1]))
        else:
            yield formula


def _pieces(formula: Term) -> Iterator[Term]:
    for part in conjuncts(formula):
        if part.op in ("implies", "forall"):
            yield from (make(part.op, part.args[0], piece) for piece in _pieces(part.args[1]))
        else:
            yield part


def _peeled(formula: Term) -> tuple[list[Term], Term, Term]:
    """The variables, the guard and the body of a universal hypothesis."""
    quantified: list[Term] = []
    guards: list[Term] = []
    while formula.op in ("forall", "implies"):
        (quantified if formula.op == "forall" else guards).append(formula.args[0])
        formula = formula.args[1]
    return quantified, all_of(*guards), formula


def shift(term: Term) -> tuple[Term, int]:
    """The term as another plus an integer."""
    if term.op == "add" and len(term.args) == 2:
        for rest, step in (term.args, term.args[::-1]):
            if step.op == "num" and step.data.q == 1:
                base, more = shift(rest)
                return base, more + int(step.data.p)
    return term, 0


class Planner:
    def __init__(self, given: Iterable[Term]) -> None:
        self.given = list(opened(given))
        self.positives: set[Term] = set()
        for formula in self.given * 2:
            if formula.op in ("<", "<=", ">", ">="):
                small, large = formula.args if "<" in formula.op else formula.args[::-1]
                if is_positive(small, self.positives) or (small is ZERO and "=" not in formula.op):
                    self.positives.add(large)

    def plan(self, number: int) -> Plan:
        """Plan 0 is the most natural. Later ones leave other variables to the last, and so reach other corners."""
        rng, noise = Random(number), (0, 5, 5, 60)[min(number, 3)]
        pending = {f: True for f in self.given if not self.is_plain(f)}
        left = dict.fromkeys(u for f in self.given for u in unknowns(f))
        plan, order, unowned = Plan((), {}, (), frozenset()), [], []
        while left:
            coupled = [f for f in pending if len(unknowns(f)) > 1]
            last = max(left, key=lambda u: _merit(u, coupled, pending) + noise * rng.random()) if coupled else None
            last = next(reversed(left)) if last is None else last
            del left[last]
            order.append(last)
            owned = {f: pending.pop(f) for f in list(pending) if last in unknowns(f)}
            if isinstance(last, Term):
                conditions = plan.conditions[last] = [self._condition(f, last, shapes=owned[f]) for f in owned]
                needs = self._needs(conditions, last)
            else:
                unowned += [f for f in owned if not self._assign(f, last, plan) and owned[f]]
                needs = self._look_ahead(last, plan)
            pending.update({f: False for f in needs[:_MOST_HANDED_DOWN] if f not in pending and not self.is_plain(f)})
        unowned += [f for f in pending if pending[f]]
        recurrent = (u for u, found in plan.conditions.items() if any(members(c.formula) for c in found))
        return Plan(
            tuple(order[::-1]),
            plan.conditions,
            tuple(unowned),
            frozenset(u for u in recurrent if isinstance(u, Symbol)),
        )

    def is_plain(self, formula: Term) -> bool:
        """Whether it follows from the signs of the variables, as most conditions of definedness do."""
        if formula.op == "or":
            return any(map(self.is_plain, formula.args))
        if formula.op not in (">", ">=", "!=", "<", "<="):
            return False
        large, small = formula.args[::-1] if "<" in formula.op else formula.args
        if small is not ZERO or (large in self.positives and formula.op != "!="):
            return False
        return is_positive(large, self.positives)

    def _condition(self, formula: Term, x: Term, guard: Term = TRUE, shapes: bool = True) -> Condition:
        while formula.op == "implies" and not mentions(formula.premise, x):
            guard, formula = all_of(guard, formula.premise), formula.conclusion
        solvable = is_comparison(formula) and formula.op != "!=" and mentions(formula, x)
        op, limit = (solvable and bound(formula, x, self.positives)) or ("", None)
        return Condition(formula, guard, op, limit, shapes and formula.op != "!=")

    def _needs(self, conditions: list[Condition], x: Term) -> list[Term]:
        sure = [c for c in conditions if c.guard is TRUE]
        for c in sure:
            if c.formula.op == "==" and is_comparison(c.formula) and len(sure) > 1:
                solutions = roots(*c.formula.args, x) or ()
                if len(solutions) == 1 and (x.sort != INTEGER or plainly_integer(solutions[0])):
                    return [substitute(other.formula, {x: solutions[0]}) for other in sure if other is not c]
        return [need for _, need in _overlaps(sure) if unknowns(need)]

    def _assign(self, formula: Term, symbol: Symbol, plan: Plan) -> bool:
        """Make the hypothesis a condition on the last entry or call that it mentions, if its form allows."""
        quantified, guard, body = _peeled(formula)
        outside = [m for m in subterms(body, under_binders=False) if m.op in ("entry", "call")]
        own = [m for m in outside if m.data == symbol]
        if not own:
            found = [] if quantified else list(self._on_sum(body, guard, symbol))
            plan.conditions.setdefault(symbol, []).extend(found)
            return False
        defined = [m for m in body.args[:1] if body.op == "==" and m.op == "entry" and m in outside]
        target = max(own + defined, key=_lateness)
        if not is_number(target):
            return False
        values, matches = {}, []
        for place, arg in enumerate(target.args):
            at, (base, step) = argument(place, INTEGER if target.op == "entry" else arg.sort), shift(arg)
            if base in quantified and base not in values:
                values[base] = at - step if step else at
            else:
                matches.append(eq(at, arg))
        if len(values) < len(quantified) or target in members(guard):
            return False
        body, guard = substitute(replaced(body, target, MEMBER), values), substitute(all_of(*matches, guard), values)
        plan.conditions.setdefault(target.data, []).append(self._condition(body, MEMBER, guard))
        return bool(quantified)

    def _on_sum(self, formula: Term, guard: Term, symbol: Symbol) -> Iterator[Condition]:
        """The last entry of a sum makes up its total, and those before leave room for it."""
        for fold in subterms(formula, under_binders=False):
            if fold.op not in ("sum", "product") or fold.high is INFINITY or not is_comparison(formula):
                continue
            index, body, low, high = fold.args
            target = next((m for m in members(body) if m.data == symbol and m.args == (index,)), None)
            if target is None:
                continue
            last = substitute(replaced(body, target, MEMBER), {index: INDEX})
            before = make(fold.op, index, body, low, INDEX - ONE)
            split = replaced(formula, fold, before + last if fold.op == "sum" else before * last)
            yield self._condition(split, MEMBER, all_of(guard, eq(INDEX, high), low <= INDEX))
            op = formula.op if formula.left is fold else MIRRORED[formula.op]
            if fold.op == "sum" and fold in formula.args and op in ("<", "<=", "=="):
                room = before + last <= formula.args[formula.left is fold]
                yield self._condition(room, MEMBER, all_of(guard, low <= INDEX, high > INDEX))._replace(soft=True)
            return

    def _look_ahead(self, symbol: Symbol, plan: Plan) -> list[Term]:
        """What earlier entries and other unknowns must meet for every entry to have a value."""
        needs = []
        for guard, need in list(_overlaps([c for c in plan.conditions.get(symbol, []) if not c.soft])):
            if INDEX not in need.free:
                needs += [need] if unknowns(need) and not any(v.data.name[0] == "·" for v in need.free) else []
                continue
            index = var("·ahead", INTEGER)
            universal = make("forall", index, substitute(implies(guard, need), {INDEX: index}))
            if symbol in unknowns(need):
                self._assign(universal, symbol, plan)
            elif members(need):
                needs.append(universal)
        return [need for need in needs if symbol not in unknowns(need)]


def _lateness(member: Term) -> int:
    if member.op != "entry":
        return 0
    base, step = shift(member.index)
    return int(base.data.floor()) - 10**6 if base.op == "num" else step


def _overlaps(conditions: list[Condition]) -> Iterator[tuple[Term, Term]]:
    """That each lower limit is below each upper one, with the guard under which both apply."""
    for low in conditions:
        for high in conditions:
            if low.op in (">", ">=", "==") and high.op in ("<", "<=", "==") and low.limit and high.limit:
                if low.op == high.op or low.limit is high.limit or low.limit.op == high.limit.op == "num":
                    continue
                op = "<" if low.op == ">" or high.op == "<" else "<="
                yield all_of(low.guard, high.guard), make(op, low.limit, high.limit)


def _merit(unknown: Unknown, coupled: list[Term], is_stated: dict[Term, bool]) -> float:
    """How well the unknown can answer for the hypotheses that it shares with others."""
    return sum(
        _ease(f, unknown) * (1 if is_stated[f] or f.op == "==" else 0.3) for f in coupled if unknown in unknowns(f)
    )


@lru_cache(maxsize=4096)
def _ease(formula: Term, unknown: Unknown) -> float:
    quantified, _, body = _peeled(formula)
    sides = body.args if is_comparison(body) else ()
    if isinstance(unknown, Symbol):
        is_alone = any(side.op != "num" and side.data == unknown for side in sides)
        is_shared = len({m.data for m in members(formula)}) > 1
        return (8 if body.op == "==" else 3) if is_alone and is_shared else 0.5
    if members(formula) and (quantified or unknown not in sides):
        return -1000 if quantified or unknown.sort == INTEGER else -3
    if body.op == "!=":
        return 0
    alone = unknown in sides and not any(unknown in side.free for side in sides)
    if body.op != "==" or not sides:
        return 2 if alone else -1
    if unknown.sort == INTEGER:
        if alone and all(map(plainly_integer, sides)):
            return 20
        return -20 if unknown.data.name[0] == "·" else -10
    if alone:
        return 20
    rounded = any(t.op in ("floor", "ceiling") and unknown in t.free for t in subterms(body))
    return -15 if rounded or roots(*sides, unknown) is None else 16
