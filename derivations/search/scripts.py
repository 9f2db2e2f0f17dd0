"""Proofs written forwards, for arguments of many moves: a move either succeeds or raises `StuckError`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from derivations.kernel.claims import Goal, RejectedError
from derivations.kernel.context import Context
from derivations.kernel.definedness import plainly_integer
from derivations.kernel.facts import FACTS
from derivations.kernel.facts.renaming import nameless
from derivations.kernel.proofs import Proof
from derivations.kernel.rules import RULES
from derivations.kernel.terms import OUTCOME, Term, body_at, conjuncts, fresh, is_comparison, is_number, subterms
from derivations.search.engine import EVIDENT, Line, Prover, Search, closes, is_evident
from derivations.search.relevance import bearing_on

Moves = Callable[["Script"], object]
_LINEAR_WORK = 200_000


class StuckError(Exception):
    """No proof was found of this subgoal. `about` says what it was needed for."""

    def __init__(self, subgoal: Term | None = None, about: str = "") -> None:
        super().__init__(about)
        self.subgoal, self.about = subgoal, about


@contextmanager
def needed_for(about: str) -> Iterator[None]:
    try:
        yield
    except StuckError as stuck:
        raise StuckError(stuck.subgoal, stuck.about or about) from None


class Script:
    """`prover` gets the side goals. `quick` gets those of moves that are only tried. `shortcut` is tried first."""

    def __init__(self, goal: Goal, prover: Prover, quick: Prover | None = None, shortcut: Prover | None = None) -> None:
        self.line, self._prover, self._quick = Line(goal), prover, quick or prover
        self._shortcut, self.is_linear = shortcut, False

    @property
    def goal(self) -> Goal:
        return self.line.goal

    @property
    def context(self) -> Context:
        return self.line.context

    def apply(self, rule: str, *args: object, by: Moves | None = None) -> None:
        """`by` makes the first moves in the proof of each side goal."""
        *sides, last = RULES[rule](self.goal, *args)
        proofs = tuple(self._side(side, by) for side in sides)
        self.line = Line(last, (*self.line.steps, Proof(rule, args, proofs)))

    def _side(self, goal: Goal, by: Moves | None) -> Proof:
        script = Script(goal, self._prover, self._quick, self._shortcut)
        if by is not None:
            by(script)
        return script.finish()

    def have(self, formula: Term, by: Moves | None = None) -> Term:
        if not set(conjuncts(formula)) <= set(self.goal.given):
            self.apply("have", formula, by=by)
        return formula

    def detach(self, formula: Term, by: Moves | None = None) -> Term:
        """The conclusion of a hypothesis, once its premise is proved."""
        if formula.op != "implies":
            return formula
        if formula in self.goal.given:
            self.apply("detach", formula, by=by)
        return self.have(formula.conclusion)

    def fact(self, name: str, *args: Term, by: Moves | None = None) -> Term:
        """The conclusion of a row in the table of facts, once its premises are proved."""
        formula = FACTS[name](*args)
        conclusion = formula.conclusion if formula.op == "implies" else formula
        if not set(conjuncts(conclusion)) <= set(self.goal.given):
            self.apply("fact", name, *args)
            self.detach(formula, by)
        return conclusion

    def instance(self, universal: Term, value: Term) -> Term:
        self.fact("instance", universal, value)
        return body_at(universal, value)

    def specialise(self, formula: Term, values: Mapping[str, Term]) -> Term:
        """A hypothesis at these values of its leading variables, by name. Those without a value stay quantified."""
        return self._at(formula, [values.get(v.data.name) for v in leading_variables(formula)])

    def _at(self, formula: Term, values: list[Term | None]) -> Term:
        if not any(values):
            return formula
        if values[0] is not None:
            return self._at(self.instance(formula, values[0]), values[1:])
        # The first variable stays, so the others are reached by proving the formula anew for each of its values.
        variable = fresh(formula.variable, formula, *self.goal.given, self.goal.shows, *filter(None, values))

        def each(side: Script) -> None:
            side.apply("fix", variable)
            side._at(side.instance(formula, variable), values[1:])

        return self.have(Term("forall", (variable, _at(body_at(formula, variable), values[1:]))), each)

    def introduce(self) -> list[Term]:
        """Open the quantifiers and premises of the conclusion. Returns the variables that were fixed."""
        fixed = []
        while (shows := self.goal.shows).op in ("forall", "implies"):
            if shows.op == "implies":
                self.apply("suppose")
            else:
                fixed.append(fresh(shows.variable, shows, *self.goal.given))
                self.apply("fix", fixed[-1])
        return fixed

    def obtain(self, existential: Term) -> Term:
        """A name for what a hypothesis says exists."""
        variable = fresh(existential.variable, self.goal.shows, *self.goal.given)
        self.apply("obtain", existential, variable)
        self.line = self.line.keep(h for h in self.goal.given if h is not existential)
        return variable

    def use_at(self, values: Mapping[str, Term], hypotheses: Iterable[Term], quickly: bool = True) -> None:
        """Use universal hypotheses at those of these values that share a name and a sort with their variables."""
        for h in hypotheses:
            own = {v.data.name.rstrip("'"): v for v in leading_variables(h)}
            same = {own[name].data.name: value for name, value in values.items() if _fits(own.get(name), value)}
            if same and h in self.goal.given:
                self.try_to_detach(self.specialise(h, same), quickly)

    def try_to_detach(self, formula: Term, quickly: bool = True) -> None:
        """A premise that mentions nothing random is tried without the hypotheses that do."""

        def narrow(side: Script) -> None:
            if quickly and not _is_random(side.goal.shows):
                side.line = side.line.keep(h for h in side.goal.given if not _is_random(h))

        self.attempt(lambda trial: trial.detach(formula, narrow), quickly)

    def attempt(self, moves: Moves, quickly: bool = True) -> bool:
        """Make all of these moves, or none."""
        trial = Script(self.goal, self._quick if quickly else self._prover, self._quick, self._shortcut)
        trial.line = self.line
        try:
            moves(trial)
        except (StuckError, RejectedError):
            return False
        self.line = trial.line
        return True

    def could(self, moves: Moves) -> bool:
        return Script(self.goal, self._prover, self._quick, self._shortcut).attempt(moves)

    def finish(self) -> Proof:
        """Each part of the conclusion in turn, with those before it as hypotheses."""
        parts = conjuncts(self.goal.shows)
        if len(parts) != 1:
            by = linearly if self.line.steps else None
            for part in parts[:-1]:
                self.have(part)
            proofs = [EVIDENT for _ in parts[:-1]] + [self._side(self.goal.showing(p), by) for p in parts[-1:]]
            return self.close(Proof("split", (), tuple(proofs)))
        if self.goal.shows in self.goal.given:
            return self.close(EVIDENT)
        shape = nameless(self.goal.shows) if self.goal.shows.has_binder else None
        for h in self.goal.given:
            if shape and h.size == self.goal.shows.size and nameless(h) == shape:
                self.fact("renamed", h, self.goal.shows)
                return self.close(EVIDENT)
        if self._shortcut and (proof := self._shortcut(self.goal)):
            return self.close(proof)
        is_linear = self.is_linear or bool(self.line.steps)
        self.line = self.line.keep(bearing_on(self.goal))
        return self.close(self.at_once(is_linear) or self._prover(self.goal))

    def close(self, proof: Proof | None) -> Proof:
        if (whole := self.line.closed(proof)) is None:
            raise StuckError(self.goal.shows)
        return whole

    def at_once(self, is_linear: bool = True) -> Proof | None:
        """Most moves add linear relations, from which the conclusion then follows with no search."""
        goal = self.goal
        if is_evident(goal):
            return EVIDENT
        if not is_linear or not is_comparison(goal.shows):
            return None
        return closes(goal, "arithmetic", tuple(filter(is_comparison, goal.given)), "linear", _LINEAR_WORK, 12)


def scripted(search: Search, goal: Goal, depth: int, moves: Moves) -> Proof | None:
    """The proof that starts with these moves, the search doing the rest at this depth."""
    script = Script(goal, lambda part: search.deepen(part, depth), lambda part: search.deepen(part, min(depth, 1)))
    try:
        moves(script)
        return script.finish()
    except (StuckError, RejectedError):
        return None


def using(name: str, *args: Term) -> Moves:
    return lambda script: script.fact(name, *args)


def linearly(script: Script) -> None:
    """For a side goal that is a linear consequence of the hypotheses."""
    script.is_linear = True


def having(formula: Term) -> Moves:
    return lambda script: script.have(formula)


def leading_variables(formula: Term) -> Iterator[Term]:
    while formula.op == "forall":
        yield formula.variable
        formula = formula.body


def _fits(variable: Term | None, value: Term) -> bool:
    return variable is not None and (
        variable.sort == value.sort or (is_number(variable) and value.op != "var" and plainly_integer(value))
    )


def _is_random(formula: Term) -> bool:
    return any(t.sort == OUTCOME for t in subterms(formula))


def _at(formula: Term, values: list[Term | None]) -> Term:
    if not any(values):
        return formula
    if values[0] is not None:
        return _at(body_at(formula, values[0]), values[1:])
    variable = fresh(formula.variable, formula, *filter(None, values))
    return Term("forall", (variable, _at(body_at(formula, variable), values[1:])))
