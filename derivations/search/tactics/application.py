"""Apply a universal hypothesis whose conclusion is the goal, at the values that matching gives all its variables.

It runs before the hypotheses are prepared, so that the glue between the steps of a lemma costs no search.
"""

from __future__ import annotations

from collections.abc import Iterator

from derivations.kernel.claims import Goal
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import BINDERS, Term, body_at, conjuncts
from derivations.search.engine import EVIDENT, Line, Search, is_evident
from derivations.search.tactics.matching import Path, Values, applications


def application(search: Search, goal: Goal, depth: int) -> Proof | None:
    if not any(part.op == "call" or part.op in BINDERS or part.op == "entry" for part in _parts(goal.shows)):
        return None
    for hypothesis in reversed(goal.given):
        for path, values in applications(hypothesis, goal.shows) if hypothesis.op == "forall" else ():
            if proof := _follow(search, goal, hypothesis, path, values, depth):
                return proof
    return None


def _parts(term: Term) -> Iterator[Term]:
    yield term
    for argument in term.args:
        yield from _parts(argument)


def _follow(search: Search, goal: Goal, formula: Term, path: Path, values: Values, depth: int) -> Proof | None:
    """A variable that matching leaves open takes the value of one in sight that has its name."""
    in_sight = {(v.data.name.rstrip("'"), v.sort): v for h in (*goal.given, goal.shows) for v in h.free}
    line: Line | None = Line(goal)
    for step in path:
        assert line is not None
        if isinstance(step, int):
            formula = conjuncts(formula)[step]
        elif step is None:
            line, formula = _detached(search, goal, line, formula, depth), formula.conclusion
        elif (value := values.get(step, in_sight.get((step.data.name.rstrip("'"), step.sort)))) is not None:
            line, formula = search.use(line, "instance", formula, value), body_at(formula, value)
        else:
            return None
        if line is None:
            return None
    assert line is not None
    if is_evident(line.goal):
        return line.closed(EVIDENT)
    alone = line.keep([formula])
    return alone.closed(EVIDENT) if is_evident(alone.goal) else None


def _detached(search: Search, goal: Goal, line: Line, implication: Term, depth: int) -> Line | None:
    """The premise is proved from the goal's own hypotheses, so that a circle is noticed."""
    if implication in goal.given or not (proof := search.prove(goal.showing(implication.premise), depth)):
        return None
    return line.then("detach", implication, sides=(Proof("keep", goal.given, (proof,)),))
