"""How the steps of a proof, and instances of other results, add up to a statement.

A `Derivation` hands out goals. If each has a proof, and each result that is used holds, then so does the statement.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from derivations.kernel.claims import Claim, Goal, RejectedError, meaning
from derivations.kernel.definedness import is_integer, plainly_integer
from derivations.kernel.definitions import Recursion, symbols_of
from derivations.kernel.facts.probability import within
from derivations.kernel.sorts import SINGLE, sort_of
from derivations.kernel.terms import (
    ALGEBRA,
    BINDERS,
    FORMULA,
    INTEGER,
    LEVELS,
    OUTCOME,
    REAL,
    Symbol,
    Term,
    all_of,
    conjuncts,
    forall,
    fresh,
    implies,
    is_number,
    make,
    ordered,
    rebuilt,
    substitute,
    subterms,
    var,
    variables,
)

# The relations that a chain may mix. It concludes with the first of them that it has.
_CHAINS = (("<", "<=", "=="), (">", ">=", "=="), ("implies",))
FILTRATION = Symbol("F[]", INTEGER)


class Value(NamedTuple):
    """What a variable stands for; or a sequence or function, at its parameters."""

    parameters: tuple[Term, ...]
    body: Term

    def at(self, args: Sequence[Term]) -> Term:
        return substitute(self.body, dict(zip(self.parameters, args, strict=True)))


@dataclass(frozen=True)
class Instance:
    """A result, with values for some of its symbols and other sorts for some of its sets.

    A value for `FILTRATION` reads each level k as another, or as a σ-algebra. That must not decrease with k.
    """

    claim: Claim
    values: Mapping[Symbol, Value]
    sorts: Mapping[str, str]

    @cached_property
    def formula(self) -> Term:
        """That its hypotheses imply its conclusion, in the total logic."""
        goal = self.claim.goal()
        self._check(*goal.given, goal.shows)
        free = ordered(variables(all_of(*goal.given, goal.shows)))
        premises = [is_integer(self.of(v)) for v in free if self._sort(v.sort) == INTEGER]
        if FILTRATION in self.values:
            k = fresh(var("k", INTEGER), self.values[FILTRATION].body)
            premises.append(forall(k, within(self._level(k), self._level(k + 1))))
        return implies(all_of(*premises, *map(self.of, goal.given)), self.of(goal.shows))

    def _check(self, *formulas: Term) -> None:
        """An opaque symbol keeps its meaning, and so do the sets on which it lives."""
        meant = [t for t in subterms(*formulas) if isinstance(t.data, Symbol) and t.data.opaque]
        special = {FORMULA, OUTCOME, ALGEBRA}
        kept = {
            REAL,
            INTEGER,
            *special,
            SINGLE,
            *(s for s in self.sorts if sort_of(s).kind == "matrix"),
            *(s for t in meant for part in (t, *t.args) for s in part.sort.within()),
        }
        if any(s.opaque for s in self.values) or kept & set(self.sorts) or special & {*self.sorts.values()}:
            raise RejectedError("only a symbol or a set that stands for any can be instantiated")
        if FILTRATION in self.values and any(t.op == "call" for t in meant):
            raise RejectedError("an opaque function may refer to the filtration, so that must stay as it is")
        if any(p.op != "var" for value in self.values.values() for p in value.parameters):
            raise RejectedError("a parameter must be a variable")

    def _sort(self, sort: str) -> str:
        return sort_of(sort).with_sorts(self.sorts)

    def _level(self, level: Term) -> Term:
        new = self.values[FILTRATION].at([_whole(level)])
        return _whole(new) if is_number(new) else new

    def _rebuilt(self, term: Term, args: Sequence[Term]) -> Term:
        levels = LEVELS.get(term.op, ()) if FILTRATION in self.values else ()
        return rebuilt(term, (self._level(a) if k in levels and is_number(a) else a for k, a in enumerate(args)))

    def of(self, term: Term, bound: Mapping[Term, Term] | None = None) -> Term:
        """The term in this instance. Bound variables are renamed, so that no value is captured."""
        bound = bound or {}
        if term in bound or term.op == "num":
            return bound.get(term, term)
        if term.op in BINDERS:
            return self._binder(term, bound)
        if term.op == "identity":
            return Term(term.op, (), str(self._sort(term.data)))
        args = tuple([self.of(a, bound) for a in term.args])
        if not isinstance(term.data, Symbol):
            return self._rebuilt(term, args)
        sort = self._sort(term.sort)
        if term.data not in self.values:
            return Term(term.op, args, term.data._replace(sort=sort))
        value = self.values[term.data].at(args)
        if value.sort != sort and not {value.sort, sort} <= {REAL, INTEGER}:
            raise RejectedError(f"{term.data.name} is of sort {sort}, and its value of sort {value.sort}")
        return _whole(value) if sort == INTEGER and term.op != "var" else value

    def _binder(self, term: Term, bound: Mapping[Term, Term]) -> Term:
        old, scope = term.variable, BINDERS[term.op]
        loose = [v for value in self.values.values() for v in variables(value.body) - set(value.parameters)]
        new = fresh(old, *loose, *(self.of(v, bound) for v in term.free), sort=self._sort(old.sort))
        args = [self.of(a, {**bound, old: new} if k < scope else bound) for k, a in enumerate(term.args)]
        return self._rebuilt(term, args)


def _whole(term: Term) -> Term:
    return term if plainly_integer(term) else make("floor", term)


class Choice(NamedTuple):
    """`name`, a new variable or a new function of variables, is some value of `variable` that meets the condition."""

    name: Term
    variable: Term
    condition: Term


class Derivation:
    """Facts are numbered as they come, first the choices and then the recursions. A step uses only earlier ones."""

    def __init__(self, statement: Claim, choices: Sequence[Choice] = (), recursions: Sequence[Recursion] = ()) -> None:
        self._statement = statement
        self.facts: list[Term] = []
        self._steps: dict[int, Claim] = {}
        said = [*statement.given, statement.shows]
        for recursion in recursions:
            if recursion.head.data in symbols_of(*said):
                raise RejectedError(f"{recursion.head.data.name} is not a new name")
            said.append(recursion.formula)
        for name, variable, condition in choices:
            said.append(make("exists", variable, meaning(condition)))
            if name.data in symbols_of(*said) or name.data.opaque or name.sort != variable.sort:
                raise RejectedError(f"{name.data.name} is not a new name")
            if name.op not in ("var", "entry", "call") or any(a.op != "var" for a in name.args):
                raise RejectedError("only a variable, or a function of variables, can be chosen")
            said.append(_closed(implies(said.pop(), substitute(meaning(condition), {variable: name})), name.args))
            self.facts.append(said[-1])
        self.facts += [recursion.formula for recursion in recursions]
        self._fixed = variables(all_of(*said))

    def step(self, claim: Claim, facts: Sequence[int], instances: Sequence[Instance], alone: bool = False) -> Goal:
        """Add the fact that the claim holds for all values of the variables that the statement does not fix."""
        goal = self._goal(claim, facts, instances)
        self._add(claim)
        return goal if alone else Goal(conjuncts(*self._statement.goal().given, *goal.given), goal.shows)

    def chain(self, links: Sequence[int]) -> Claim:
        """Add the fact that relates the two ends of a chain of steps."""
        claims = [self._steps[link] for link in links]
        ops = {claim.shows.op for claim in claims}
        family = next((family for family in _CHAINS if ops <= set(family)), None)
        joined = all(a.given == b.given and a.shows.args[1] is b.shows.args[0] for a, b in pairwise(claims))
        if family is None or not joined:
            raise RejectedError("the steps do not form a chain in one direction")
        op = next(op for op in family if op in ops)
        return self._add(Claim(claims[0].given, make(op, claims[0].shows.args[0], claims[-1].shows.args[1])))

    def conclusion(self, facts: Sequence[int], instances: Sequence[Instance]) -> Goal:
        return self._goal(self._statement, facts, instances)

    def _goal(self, claim: Claim, facts: Sequence[int], instances: Sequence[Instance]) -> Goal:
        return claim.goal().assuming(*(self.facts[k] for k in facts), *(self.used(i, claim) for i in instances))

    def used(self, instance: Instance, claim: Claim) -> Term:
        """The instance, for all values of those variables that neither the statement nor this claim has."""
        return self._generalised(instance.formula, variables(all_of(*claim.given, claim.shows)))

    def _generalised(self, formula: Term, keeping: frozenset[Term] = frozenset()) -> Term:
        return _closed(formula, [v for v in ordered(variables(formula) - self._fixed - keeping) if not v.data.opaque])

    def _add(self, claim: Claim) -> Claim:
        goal = claim.goal()
        self._steps[len(self.facts)] = claim
        self.facts.append(self._generalised(implies(all_of(*goal.given), goal.shows)))
        return claim


def _closed(formula: Term, over: Sequence[Term]) -> Term:
    for variable in reversed(over):
        formula = forall(variable, formula)
    return formula
