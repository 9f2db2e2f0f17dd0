"""Backward proof search: a table of tactics, tried at rising depth, within a budget of work.

A tactic takes the search, a goal and a depth, and returns a proof or None. At depth 0 only cheap tactics run. A move
that may lose the proof (a bound, a derivative) costs one level; a move that cannot is free. Work is counted, never
timed, so that a verdict is the same on any machine.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, NamedTuple

from derivations.kernel.claims import Goal, RejectedError
from derivations.kernel.context import Context, context_of
from derivations.kernel.facts import FACTS
from derivations.kernel.proofs import Proof
from derivations.kernel.rules import RULES
from derivations.kernel.terms import TRUE, IllFormedError, Term, conjuncts
from derivations.search.pruning import Samples

Tactic = Callable[["Search", Goal, int], Proof | None]
Prover = Callable[[Goal], Proof | None]
EVIDENT = Proof("evident")
INDUCTIONS = ("over_terms", "over_powers")
LONGEST_BRANCH = 70
FIRST_SLICE, SLICE_GROWTH = 150, 2.4


class OutOfWorkError(Exception):
    """The budget is spent."""


class DeadEndError(Exception):
    """A restatement that loses nothing led nowhere, so the goal as it stood is not worth another tactic."""


def final(proof: Proof | None) -> Proof:
    if proof is None:
        raise DeadEndError
    return proof


class Row(NamedTuple):
    """A tactic, and the least depth at which it is tried. One that is a gamble gets only a slice of the work."""

    depth: int
    tactic: Tactic
    is_gamble: bool = True
    slices: int = 1  # more for one that is mostly right where it applies at all


class Line(NamedTuple):
    """A goal reached by a run of rules, each of which left it as the last of its goals."""

    goal: Goal
    steps: tuple[Proof, ...] = ()

    def then(self, rule: str, *args: Any, sides: tuple[Proof, ...] = ()) -> Line:
        return Line(RULES[rule](self.goal, *args)[-1], (*self.steps, Proof(rule, args, sides)))

    def have(self, formula: Term, proof: Proof = EVIDENT) -> Line:
        return self.then("have", formula, sides=(proof,))

    def fact(self, name: str, *args: Term) -> Line:
        return self.then("fact", name, *args)

    def keep(self, given: Iterable[Term]) -> Line:
        kept = tuple(given)
        return self if kept == self.goal.given else self.then("keep", *kept)

    def closed(self, proof: Proof | None) -> Proof | None:
        if proof is not None:
            for rule, args, sides in reversed(self.steps):
                proof = Proof(rule, args, (*sides, proof))
        return proof

    @property
    def context(self) -> Context:
        return context_of(self.goal.given)


def is_evident(goal: Goal) -> bool:
    return goal.shows in goal.given or context_of(goal.given).formula(goal.shows) is TRUE


def closes(goal: Goal, rule: str, *args: Any) -> Proof | None:
    """The proof by one rule that leaves no goal, if it applies."""
    try:
        RULES[rule](goal, *args)
    except RejectedError:
        return None
    return Proof(rule, args)


def prune(search: Search, goal: Goal, depth: int) -> None:
    if search.samples.refute(goal) or (search.is_gambling and search.samples.refute_far_out(goal)):
        raise DeadEndError


class Search:
    def __init__(self, tactics: Sequence[Row], work: float):
        self.tactics, self.work = tactics, work
        self.samples, self.blind_samples = Samples(self.spend), Samples(self.spend, is_blind=True)
        self.is_gambling = False
        self.moving: Term | None = None  # the variable in which the goal is a derivative
        self.is_termwise = False  # the goal is about one term or one step, so its sums are only numbers
        self.places: tuple[Term, ...] = ()  # where the author asks for universal hypotheses to be used
        self.instances: set[Term] = set()
        self.stuck: Goal | None = None
        self.memo: dict[Any, Any] = {}
        self._proofs: dict[Goal, Proof] = {}
        self._failed_at: dict[Goal, int] = {}
        self._branch = 0

    def spend(self, work: float) -> None:
        """A unit is roughly a millisecond."""
        self.work -= work
        if self.work < 0:
            raise OutOfWorkError

    def without(self, *names: str) -> AbstractContextManager[None]:
        """Leave these tactics out for a while."""
        return self.setting(tactics=[row for row in self.tactics if row.tactic.__name__ not in names])

    @contextmanager
    def setting(self, **values: Any) -> Iterator[None]:
        before = {name: getattr(self, name) for name in values}
        vars(self).update(values)
        try:
            yield
        finally:
            vars(self).update(before)

    def is_new(self, *key: Any) -> bool:
        """True once for each key, for an attempt whose outcome does not depend on the depth."""
        seen = key in self.memo
        self.memo.setdefault(key, None)
        return not seen

    def prove(self, goal: Goal, depth: int) -> Proof | None:
        depth = max(depth, 0)
        if goal in self._proofs or self._failed_at.get(goal, -1) >= depth or self._branch > LONGEST_BRANCH:
            return self._proofs.get(goal)
        self.spend(0.3 + goal.shows.size / 60)
        self._failed_at[goal] = depth  # also stops a branch that comes back to this goal
        self._branch += 1
        try:
            proof = self._prove(goal, depth)
        except (ArithmeticError, DeadEndError):  # the first if the goal is too large for the normal form
            proof = None
        except OutOfWorkError:
            self._failed_at[goal] = depth - 1
            raise
        finally:
            self._branch -= 1
        if proof:
            self._proofs[goal] = proof
        return proof

    def _prove(self, goal: Goal, depth: int) -> Proof | None:
        if goal.shows.op != "and" and is_evident(goal):
            return EVIDENT
        for row in self.tactics:
            if depth >= row.depth:
                with suppress(RejectedError, IllFormedError):  # a tactic's guess may make no sense
                    is_gamble = row.is_gamble and depth
                    if proof := self._gamble(row, goal, depth) if is_gamble else row.tactic(self, goal, depth):
                        return proof
        return None

    def _gamble(self, row: Row, goal: Goal, depth: int) -> Proof | None:
        reserve = max(self.work - row.slices * FIRST_SLICE * SLICE_GROWTH ** (depth - 1), 0)
        self.work -= reserve
        try:
            # An induction on what a gamble leaves costs much, and seldom pays.
            with self.without("over_terms"), self.setting(is_gambling=True):
                return row.tactic(self, goal, depth)
        except OutOfWorkError:
            if not reserve:
                raise
            return None
        finally:
            self.work += reserve

    def deepen(self, goal: Goal, depth: int) -> Proof | None:
        """The shallowest proof, up to this depth."""
        return next(filter(None, (self.prove(goal, d) for d in range(max(depth, 0) + 1))), None)

    def finish(self, line: Line | None, depth: int) -> Proof | None:
        return line.closed(self.prove(line.goal, depth)) if line else None

    def have(self, line: Line | None, formula: Term, depth: int = 0) -> Line | None:
        if line is None or formula in line.goal.given:
            return line
        proof = self.prove(line.goal.showing(formula), depth)
        return line.have(formula, proof) if proof else None

    def use(
        self, line: Line | None, name: str, *args: Term, depth: int = 0, by: Mapping[Term, Prover] | None = None
    ) -> Line | None:
        """Prove the premises of a fact, each by its own prover if it has one, and assume the conclusion."""
        if line is None:
            return None
        formula = FACTS[name](*args)
        if formula.op != "implies":
            return line.fact(name, *args)
        before = Goal(tuple(h for h in line.goal.given if h is not formula), formula.premise)
        premises, by = conjuncts(formula.premise), by or {}
        proofs: dict[Term, Proof] = {}
        for premise in sorted(premises, key=lambda p: p in by):
            goal = before.showing(premise)
            if not (proof := by[premise](goal) if premise in by else self.prove(goal, depth)):
                return None
            proofs[premise] = proof
        together = Proof("split", (), tuple(proofs[p] for p in premises))
        return line.fact(name, *args).then("detach", formula, sides=(together,))

    def rewrite(self, line: Line | None, old: Term, new: Term, depth: int = 0) -> Line | None:
        proof = line and self.prove(line.goal.showing(Term("==", (old, new))), depth)
        return line.then("rewrite", old, new, sides=(proof,)) if line and proof else None

    def cases(self, goal: Goal, formula: Term, prove: Prover) -> Proof | None:
        first, second = RULES["cases"](goal, formula)
        if (proof := prove(first)) and (other := prove(second)):
            return Proof("cases", (formula,), (proof, other))
        return None
