"""The search for a proof of one obligation. What it returns is only a certificate, for the kernel to replay."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from derivations.kernel.claims import Goal, RejectedError
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import Term, conjuncts, mentions, variables
from derivations.lemmas.moves import MOVES
from derivations.readers.sympy_reader import OMEGA
from derivations.search.hints import Hint
from derivations.search.instances import by_instances
from derivations.search.prover import prove_goal
from derivations.search.relevance import says_of_averages
from derivations.search.scripts import Script, StuckError, leading_variables, linearly, needed_for
from derivations.theory.tasks import Obligation, Premise

QUICK_EFFORT = 0.1  # for a move that is only tried
INSTANCE_EFFORT = 0.06  # with instances in place of the universal hypotheses


def solve(obligation: Obligation) -> Proof:
    """Raises `StuckError`, with the subgoal that stayed open."""
    hints = [Hint(*hint) for hint in obligation.hints]
    places = [hint for hint in hints if hint.kind == "at"]
    script = _script(obligation.goal, places, 1.0)
    in_sight = {v.data.name: v for h in (script.goal.shows, *script.goal.given) for v in variables(h)}
    try:
        for premise in obligation.premises:
            _unfold(script, premise, in_sight | ({OMEGA.data.name: OMEGA} if _is_partly_fixed(premise.formula) else {}))
        script.use_at(in_sight, [h for h in script.goal.given if h not in {p.formula for p in obligation.premises}])
        for name, args in obligation.moves:
            MOVES[name](script, *args)
        return script.finish() if hints == places else script.close(_prove(hints, 1.0, script.goal))
    except (RejectedError, ArithmeticError) as error:
        raise StuckError(None, str(error)) from None


def _script(goal: Goal, places: list[Hint], effort: float) -> Script:
    quick = partial(_prove, places, min(effort, QUICK_EFFORT))

    def with_instances(part: Goal) -> Proof | None:
        script = Script(part, partial(_prove, places, min(effort, INSTANCE_EFFORT)))
        linearly(script)
        with suppress(StuckError):
            return script.finish()
        return None

    def shortcut(part: Goal) -> Proof | None:
        is_quantified = any(formula.op == "forall" for formula in (part.shows, *part.given))
        return by_instances(part, with_instances) if is_quantified else None

    return Script(goal, partial(_prove, places, effort), quick, shortcut)


def _is_partly_fixed(formula: Term) -> bool:
    """Whether a formula on all outcomes also says what depends on none, so that any one outcome brings that out."""
    while formula.op in ("forall", "implies"):
        formula = formula.args[1]
    return any(not mentions(part, OMEGA) for part in conjuncts(formula))


def _prove(hints: list[Hint], effort: float, goal: Goal) -> Proof:
    if goal.shows.op in ("forall", "implies") and says_of_averages(goal.shows) and all(h.kind == "at" for h in hints):
        script = _script(goal, hints, effort)
        while fixed := script.introduce():
            script.use_at({v.data.name.rstrip("'"): v for v in fixed}, script.goal.given)
        return script.finish()
    attempt = prove_goal(goal, hints, effort)
    if not isinstance(attempt, Proof):
        raise StuckError(attempt.goal.shows)
    return attempt


def _unfold(script: Script, premise: Premise, in_sight: dict[str, Term]) -> None:
    """Use a premise at the values that the author gave, and at variables in sight that share a name with its own."""
    name, formula, values = premise
    if not set(conjuncts(formula)) <= set(script.goal.given):
        return  # it was taken apart already
    own = {v.data.name: v.sort for v in leading_variables(formula)}
    same = {key: v for key, v in in_sight.items() if own.get(key) == v.sort}
    with needed_for(f"a hypothesis of {name}" if name else ""):
        formula = script.specialise(formula, same | values)
        if name:
            script.detach(formula)
        else:
            script.try_to_detach(formula)
