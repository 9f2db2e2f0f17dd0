"""The inference rules. Each takes a goal, and returns goals that together imply it or raises `RejectedError`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from types import MappingProxyType

from derivations.kernel import solver
from derivations.kernel.analysis.boxes import positive_on
from derivations.kernel.claims import Goal, RejectedError
from derivations.kernel.context import Contexts, context_of
from derivations.kernel.enclosures import truth
from derivations.kernel.facts import FACTS
from derivations.kernel.terms import (
    BINDERS,
    FORMULA,
    REAL,
    TRUE,
    Term,
    body_at,
    conjuncts,
    eq,
    is_array,
    is_number,
    mentions,
    negation,
    ordered,
    rebuilt,
)

Rule = Callable[..., list[Goal]]
_ON_GOALS: dict[str, Rule] = {}
_IN_CONTEXT: dict[str, Rule] = {}


def rule(function: Rule) -> Rule:
    _ON_GOALS[function.__name__] = function
    return function


def rule_in_context(function: Rule) -> Rule:
    """One that also reads signs and ranges, from the store that it gets first."""
    _IN_CONTEXT[function.__name__] = function
    return function


def rules(contexts: Contexts) -> Mapping[str, Rule]:
    return MappingProxyType({name: partial(function, contexts) for name, function in _IN_CONTEXT.items()} | _ON_GOALS)


def _require(condition: object, reason: str) -> None:
    if not condition:
        raise RejectedError(reason)


def _require_given(goal: Goal, formulas: Iterable[Term]) -> None:
    _require(set(formulas) <= set(goal.given), "not a hypothesis")


def _require_new(variable: Term, *terms: Term) -> None:
    _require(variable.op == "var" and not any(mentions(t, variable) for t in terms), "the variable is not new")


@rule_in_context
def evident(contexts: Contexts, goal: Goal) -> list[Goal]:
    """The conclusion is a hypothesis, or its normal form is true by the table of signs."""
    _require(goal.shows in goal.given or contexts(goal.given).formula(goal.shows) is TRUE, "not evident")
    return []


@rule
def compute(goal: Goal) -> list[Goal]:
    """The conclusion has no variables, and evaluates to true."""
    _require(truth(goal.shows), "evaluation does not show it")
    return []


@rule_in_context
def arithmetic(contexts: Contexts, goal: Goal, used: tuple[Term, ...], method: str, work: int, bits: int) -> list[Goal]:
    """z3 finds that these hypotheses imply the conclusion."""
    _require_given(goal, used := tuple(used))
    answer = solver.answer(contexts(goal.given), (*used, negation(goal.shows)), method, work, bits)
    _require(answer == "unsat", "z3 found no proof")
    return []


@rule_in_context
def boxes(contexts: Contexts, goal: Goal, count: int) -> list[Goal]:
    """An inequality in bounded variables holds on each of so many boxes."""
    op, (left, right) = goal.shows.op, goal.shows.args
    _require(op in ("<", "<=", ">", ">="), "not an inequality")
    ranges = {x: contexts(goal.given).range(x) for x in ordered(goal.shows.free)}
    _require(all(is_number(x) and r.is_bounded for x, r in ranges.items()), "a variable is not bounded")
    sides, gap = tuple((x, (r.low, r.high)) for x, r in ranges.items()), left - right if ">" in op else right - left
    _require(positive_on(gap, sides, goal.given, count, "=" not in op), "the boxes do not show it")
    return []


@rule
def fact(goal: Goal, name: str, *args: Term) -> list[Goal]:
    """Assume an instance of a row in the table of facts."""
    _require(all(isinstance(a, Term) for a in args), "a fact is about terms")
    return [goal.assuming(FACTS[name](*args))]


@rule
def have(goal: Goal, formula: Term) -> list[Goal]:
    """Prove a formula, then assume it."""
    _require(formula.sort == FORMULA, "not a formula")
    return [goal.showing(formula), goal.assuming(formula)]


@rule
def cases(goal: Goal, formula: Term) -> list[Goal]:
    """Assume a formula, then its negation."""
    _require(formula.sort == FORMULA, "not a formula")
    return [goal.assuming(formula), goal.assuming(negation(formula))]


@rule
def keep(goal: Goal, *given: Term) -> list[Goal]:
    """Go on with only these hypotheses, in this order."""
    _require_given(goal, given)
    return [Goal(given, goal.shows)]


@rule
def split(goal: Goal) -> list[Goal]:
    """Prove each part of a conjunction."""
    return [goal.showing(part) for part in conjuncts(goal.shows)]


@rule
def suppose(goal: Goal) -> list[Goal]:
    """Assume the premise of an implication."""
    _require(goal.shows.op == "implies", "not an implication")
    premise, conclusion = goal.shows.args
    return [goal.assuming(premise).showing(conclusion)]


@rule
def detach(goal: Goal, implication: Term) -> list[Goal]:
    """Prove the premise of a hypothesis, then assume its conclusion."""
    _require(implication.op == "implies" and implication in goal.given, "not an implication among the hypotheses")
    premise, conclusion = implication.args
    rest = Goal(tuple(h for h in goal.given if h is not implication), goal.shows)
    return [rest.showing(premise), rest.assuming(conclusion)]


@rule
def fix(goal: Goal, variable: Term) -> list[Goal]:
    """Prove a universal formula at a new variable."""
    _require(goal.shows.op == "forall" and variable.sort == goal.shows.variable.sort, "not universal in that sort")
    _require_new(variable, goal.shows, *goal.given)
    return [goal.showing(body_at(goal.shows, variable))]


@rule
def obtain(goal: Goal, existential: Term, variable: Term) -> list[Goal]:
    """Name, by a new variable, what a hypothesis says exists."""
    _require(existential.op == "exists" and existential in goal.given, "not an existential hypothesis")
    _require(variable.sort == existential.variable.sort, "the variable has another sort")
    _require_new(variable, goal.shows, *goal.given)
    return [goal.assuming(body_at(existential, variable))]


@rule
def define(goal: Goal, variable: Term, value: Term) -> list[Goal]:
    """Name a number by a new real variable, or an array by one of its shape."""
    _require(variable.sort == REAL or is_array(variable), "the variable is not real")
    _require_new(variable, value, goal.shows, *goal.given)
    return [goal.assuming(eq(variable, value))]


@rule
def rewrite(goal: Goal, old: Term, new: Term) -> list[Goal]:
    """Prove two terms equal, then put the new for the old throughout. The equation stays."""
    done: dict[Term, Term] = {old: new}

    def replaced(term: Term) -> Term:
        if term not in done:
            done[term] = rebuilt(term, map(within, term.args)) if term.op == "converges" else within(term)
        return done[term]

    def within(term: Term) -> Term:
        scope = BINDERS.get(term.op, 0)
        # Under a binder of one of their variables, the two terms mean something else.
        shadowed = scope if scope and (mentions(old, term.variable) or mentions(new, term.variable)) else 0
        return rebuilt(term, (*term.args[:shadowed], *map(replaced, term.args[shadowed:])))

    equation = eq(old, new)
    return [goal.showing(equation), Goal(conjuncts(*map(replaced, goal.given), equation), replaced(goal.shows))]


RULES = rules(context_of)  # for search
