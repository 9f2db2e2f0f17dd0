"""Proofs that only open quantifiers, and use universal hypotheses at the variables of the same names.

Most uses of a lemma need no more. Trying this first spares the normal form its costly reading of quantifiers.
"""

from __future__ import annotations

from collections.abc import Mapping

from derivations.kernel.claims import Goal
from derivations.kernel.definedness import plainly_integer
from derivations.kernel.facts import FACTS
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import (
    BINDERS,
    INTEGER,
    OUTCOME,
    REAL,
    Term,
    conjuncts,
    fresh,
    is_comparison,
    subterms,
    variables,
)
from derivations.search.engine import EVIDENT, Line, Prover, closes, is_evident
from derivations.search.tactics.matching import applications

_WORK = 50_000


def by_instances(goal: Goal, prover: Prover, names: Mapping[str, Term] | None = None) -> Proof | None:
    """`prover` gets what is left, with the instances in place of the universal hypotheses."""
    shows, line, names = goal.shows, Line(goal), names or {}
    if shows in goal.given:
        return EVIDENT
    if shows.op == "and":
        return _each_part(goal, prover, names)
    if shows.op == "implies":
        line = line.then("suppose")
    elif shows.op == "forall":
        variable = fresh(shows.variable, shows, *goal.given)
        line, names = line.then("fix", variable), {**names, _name(variable): variable}
    elif existential := next((h for h in goal.given if h.op == "exists"), None):
        variable = fresh(existential.variable, shows, *goal.given)
        line, names = line.then("obtain", existential, variable), {**names, _name(variable): variable}
        line = line.keep(h for h in line.goal.given if h is not existential)
    else:
        return _leaf(line, prover, {**{_name(v): v for v in _in_sight(goal)}, **names})
    return line.closed(by_instances(line.goal, prover, names))


def _each_part(goal: Goal, prover: Prover, names: Mapping[str, Term]) -> Proof | None:
    line, parts = Line(goal), conjuncts(goal.shows)
    for part in parts:
        if not (proof := by_instances(line.goal.showing(part), prover, names)):
            return None
        line = line.have(part, proof)
    return line.closed(Proof("split", (), (EVIDENT,) * len(parts)))


def _name(variable: Term) -> str:
    return str(variable.data.name).rstrip("'")


def _in_sight(goal: Goal) -> list[Term]:
    found = {v for formula in (*goal.given, goal.shows) for v in variables(formula)}
    return sorted(found, key=lambda v: v.data.name)


def _leaf(line: Line, prover: Prover, names: Mapping[str, Term]) -> Proof | None:
    shows = line.goal.shows
    for hypothesis in line.goal.given:
        if hypothesis.op in ("forall", "implies"):
            for values in (*(values for _, values in applications(hypothesis, shows)), {}):
                line = _used(line, hypothesis, {**names, **{_name(v): value for v, value in values.items()}})
        if shows in line.goal.given:
            return line.closed(EVIDENT)
    line = line.keep(h for h in line.goal.given if h.op not in ("forall", "implies", "finite") or _is_sure(h))
    return line.closed(prover(line.goal))


def _is_sure(formula: Term) -> bool:
    """A plain fact about all outcomes, which is needed under an expectation, where no outcome is in sight."""
    return formula.op == "forall" and formula.variable.sort == OUTCOME and not formula.body.has_binder


def _used(line: Line, formula: Term, values: Mapping[str, Term]) -> Line:
    """As far as there are values for its variables, and its premises plainly hold."""
    if formula.op == "forall":
        value = values.get(_name(formula.variable))
        if value is None or formula.variable.sort not in _sorts(value):
            return line
        line, formula = line.fact("instance", formula, value), FACTS["instance"](formula, value)
    if formula.op != "implies" or formula not in line.goal.given:
        return line
    rest = tuple(h for h in line.goal.given if h is not formula)
    proofs = tuple(_plainly(Goal(rest, premise)) for premise in conjuncts(formula.premise))
    if all(proofs):
        line = line.then("detach", formula, sides=(Proof("split", (), tuple(filter(None, proofs))),))
        for part in conjuncts(formula.conclusion):
            line = _used(line, part, values)
    return line


def _sorts(value: Term) -> tuple[str, ...]:
    return (INTEGER, REAL) if value.op != "var" and plainly_integer(value) else (value.sort,)


def _plainly(goal: Goal) -> Proof | None:
    """A hypothesis, or a linear consequence of those on plain numbers."""
    if goal.shows in goal.given:
        return EVIDENT
    if not _is_plain(goal.shows):
        return None
    line = Line(goal).keep(filter(_is_plain, goal.given))
    if is_evident(line.goal):
        return line.closed(EVIDENT)
    return line.closed(closes(line.goal, "arithmetic", line.goal.given, "linear", _WORK, 12))


def _is_plain(formula: Term) -> bool:
    return is_comparison(formula) and not any(t.op == "call" or t.op in BINDERS for t in subterms(formula))
