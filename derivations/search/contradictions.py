"""The search for a contradiction among hypotheses that are not all numeric. What it finds is only a certificate.

The prover works back from a conclusion, and "false" gives it nothing to hold. So this works forwards: it takes
instances of the universal hypotheses, adds what is known of the averages in them, and asks whether the numbers clash.
It runs on every statement and nearly always in vain, so it keeps to short formulas, and to a few of them.
"""

from __future__ import annotations

from collections import deque
from contextlib import suppress
from functools import cache, partial
from itertools import islice

from derivations.kernel.claims import Goal, RejectedError
from derivations.kernel.context import context_of
from derivations.kernel.facts import FACTS
from derivations.kernel.proofs import Proof
from derivations.kernel.terms import (
    BINDERS,
    FALSE,
    INTEGER,
    OUTCOME,
    REAL,
    TRUE,
    Term,
    body_at,
    conjuncts,
    exp,
    forall,
    is_comparison,
    is_number,
    num,
    subterms,
    var,
    variables,
)
from derivations.search.engine import EVIDENT, Line, OutOfWorkError, Search
from derivations.search.probability.consequences import consequences
from derivations.search.probability.limits import limits
from derivations.search.probability.means import pointwise
from derivations.search.probability.quantities import named_in, outcome_for
from derivations.search.prover import TACTICS, prove_goal
from derivations.search.relevance import says_of_averages
from derivations.search.scripts import Script, StuckError, leading_variables
from derivations.search.tactics import smt
from derivations.search.tactics.matching import matches

WORK, SLICE = 400, 60  # in all, and for one goal
LONGEST, LONGEST_GUESS = 80, 50  # operations in a hypothesis, and in a consequence
MOST_ADDED = 600  # operations in all the instances together
MOST_GUESSES = 12
_VALUES = {
    REAL: (num(1), num(-1), num(1, 10), num(-1, 10), num(0), num(10), num(-10), num(1000), num(-1000)),
    INTEGER: (num(1), num(2), num(0), num(-1), num(10)),
}
_U = var("u")
_COSH = forall(_U, exp(_U) + exp(-_U) >= 2 + _U**2)


def contradiction_among(given: tuple[Term, ...]) -> Proof | None:
    """A proof of `Goal(given, FALSE)`."""
    search, outcome = Search(TACTICS, WORK), outcome_for(*given)
    start = Line(Goal(given, FALSE)).keep(sorted(filter(_is_short, given), key=lambda h: (h.has_binder, h.size)))
    with suppress(OutOfWorkError, RejectedError, ArithmeticError):
        line = _instantiated(start, outcome)
        if proof := _clash(search, line):
            return proof
        for moves in limits(start.goal.given):
            script = Script(start.goal, partial(_briefly, search))
            if script.attempt(moves):
                return start.closed(script.line.closed(_briefly(search, script.goal)))
        known = _with_consequences(search, line, outcome)
        return None if known is line else _clash(search, known)
    return None


def _is_short(formula: Term) -> bool:
    """A sum or an average inside another is slow to read, whatever its size."""
    binders = (t for t in subterms(formula) if t.op in BINDERS and is_number(t))
    is_flat = not any(a.has_binder for t in binders for a in t.args)
    return formula.size <= LONGEST and is_flat if formula.op == "forall" else formula.size <= 3 * LONGEST


def _briefly(search: Search, goal: Goal) -> Proof | None:
    reserve = max(search.work - SLICE, 0)
    search.work -= reserve
    try:
        return search.deepen(goal, 2)
    except OutOfWorkError:
        if not reserve:
            raise
        return None
    finally:
        search.work += reserve


def _instantiated(line: Line, outcome: Term) -> Line:
    """Breadth first, so that each hypothesis gets its share. A premise that is not evident stays a premise."""
    plain = [h for h in line.goal.given if h.op != "forall"]
    numeric = tuple(h for h in plain if not h.has_binder and h.op != "implies")
    context, added = context_of(numeric), 0

    def value_of(premise: Term) -> Term | None:
        return None if premise.has_binder else context.formula(premise)

    pending = deque((h, h) for h in line.goal.given)
    while pending:
        formula, origin = pending.popleft()
        if formula.op == "implies" and formula in line.goal.given:
            premises = conjuncts(formula.premise)
            if all(p in line.goal.given or value_of(p) is TRUE for p in premises):
                proofs = tuple(
                    EVIDENT if p in line.goal.given else Proof("keep", numeric, (EVIDENT,)) for p in premises
                )
                line = line.then("detach", formula, sides=(Proof("split", (), proofs),))
                pending += [(part, origin) for part in conjuncts(formula.conclusion)]
        elif formula.op == "forall" and added < MOST_ADDED:
            for value in _values(formula, origin, plain, outcome):
                body = body_at(formula, value)
                if body.op != "implies" or value_of(body.premise) is not FALSE:
                    line, added = line.fact("instance", formula, value), added + body.size
                    pending.appendleft((FACTS["instance"](formula, value), origin))
    return line


def _values(universal: Term, origin: Term, plain: list[Term], outcome: Term) -> list[Term]:
    """Those at which other hypotheses speak of the same thing, the ends of its range, and a few that are telling."""
    variable, body = universal.args
    if variable.sort == OUTCOME:
        return [outcome]
    guards = conjuncts(body.premise) if body.op == "implies" else ()
    ends = [side for g in guards if is_comparison(g) and variable in g.args for side in g.args]
    found = [*matches(variable, body, plain)[:4], *(end for end in ends if variables(end) <= universal.free)]
    is_single = sum(v.sort != OUTCOME for v in leading_variables(origin)) == 1
    most = 2 if not is_single else 4 if says_of_averages(body) or variable.sort != REAL else 12
    # Any other set has some member too, which the variable itself may name.
    return list(dict.fromkeys([*found, *_VALUES.get(variable.sort, [variable])]))[:most]


def _clash(search: Search, line: Line) -> Proof | None:
    ground = (h for h in line.goal.given if not any(t.op == "forall" for t in subterms(h)) and _has_numbers(h))
    line = line.keep(sorted(ground, key=lambda h: (h.op == "implies", h.has_binder, h.size)))
    return line.closed(smt.directly(search, line.goal))


def _has_numbers(formula: Term) -> bool:
    return formula.op not in ("finite", "known", "independent", "coarser", "apart", "mutual", "converges")


def _with_consequences(search: Search, line: Line, outcome: Term) -> Line:
    guesses = (guess for guess in dict.fromkeys(consequences(line.goal.given, outcome)) if guess.size <= LONGEST_GUESS)
    usable = [h for h in line.goal.given if h.op != "implies" and "size" not in says_of_averages(h)]
    for guess in islice(guesses, MOST_GUESSES):
        if search.work < 2 * SLICE:
            break
        names = named_in(guess)
        names = names.union(*(named_in(h) for h in usable if not h.has_binder and named_in(h) & names))
        given = tuple(h for h in usable if named_in(h) <= names and (named_in(h) or not h.has_binder))
        script = Script(Goal(given, guess), partial(_at_an_outcome, search, guess))
        with suppress(StuckError, RejectedError, ArithmeticError):
            pointwise(script)
            line = line.have(guess, Proof("keep", given, (script.finish(),)))
    return line


def _at_an_outcome(search: Search, guess: Term, goal: Goal) -> Proof | None:
    """A guess on a pair of exponentials follows from one bound, which the prover does not find within a slice."""
    pair = [t for t in guess.args[0].args if t.op == "expect" and t.body.op == "exp"]
    if len(pair) != 2 or goal.shows.op != "forall" or not isinstance(proof := _proof_of_cosh(), Proof):
        return _briefly(search, goal)
    script = Script(goal, partial(_briefly, search))
    (outcome,) = script.introduce()
    script.line = script.line.have(_COSH, Proof("keep", (), (proof,)))
    script.instance(_COSH, body_at(pair[0], outcome).argument)
    return script.finish()


@cache
def _proof_of_cosh() -> object:
    return prove_goal(Goal((), _COSH))
