"""Lemmas, and the steps and chains in which their proofs are written."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import sympy

from derivations.errors import InputError
from derivations.lemmas import clocks
from derivations.lemmas.hints import Argument
from derivations.lemmas.instances import F
from derivations.lemmas.statements import Number, Place, Statement, Use, caller, formulas, graded, listed
from derivations.readers.sympy_reader import SympyReader
from derivations.theory.statements import Severity


class Fact:
    """What a proof has shown, for a later step to use: as it is, or at values of its own variables, `fact(k=k + 1)`."""

    def __call__(self, values: Mapping[Any, Any] | None = None, /, **named: Any) -> Use:
        return Use(self, {**(values or {}), **named})


@dataclass(eq=False)
class Step(Fact):
    """`shows` is a formula, a link `(left, relation, right)` of a chain, or the `Use` whose conclusion it is."""

    shows: Any
    given: Any = ()
    by: Any = ()
    eq: Number = None
    erratum: str | None = None
    model: Any = None
    alone: bool = False
    severity: Severity | None = None
    chosen: Any = None
    place: Place = field(default_factory=caller)

    @property
    def numbers(self) -> list[str]:
        return [str(number) for number in listed(self.eq)]

    @property
    def name(self) -> str:
        return f"({self.numbers[-1]})" if self.numbers else f"the step at line {self.place.line}"


class Chain(Fact):
    """Steps in a row. As a fact, it relates the first expression to the last."""

    def __init__(self, lemma: Lemma, start: Any, given: Any, alone: bool) -> None:
        self.lemma, self.end, self.given, self.alone = lemma, start, formulas(given), alone
        self.links: list[Step] = []
        self.place = caller()

    def _link(self, relation: str, right: Any, options: dict[str, Any]) -> Self:
        self.links.append(self.lemma.step((self.end, relation, right), given=self.given, alone=self.alone, **options))
        self.end = right
        return self

    def le(self, right: Any, **options: Any) -> Self:
        """The last expression is at most this one. The options are those of a step, but for `given` and `alone`."""
        return self._link("<=", right, options)

    def lt(self, right: Any, **options: Any) -> Self:
        return self._link("<", right, options)

    def ge(self, right: Any, **options: Any) -> Self:
        return self._link(">=", right, options)

    def gt(self, right: Any, **options: Any) -> Self:
        return self._link(">", right, options)

    def eq(self, right: Any, **options: Any) -> Self:
        return self._link("==", right, options)

    def implies(self, event: Any, **options: Any) -> Self:
        return self._link("implies", event, options)

    def __getitem__(self, number: int | str) -> Step:
        """The link with this equation number."""
        for link in self.links:
            if str(number) in link.numbers:
                return link
        raise InputError(f"this chain has no equation ({number})", *caller()[:2])


class Lemma(Statement):
    """A statement with its proof. With no steps, the prover gets the statement itself, and `by` if that is given.

    `provided` has further hypotheses, each under the words that a report gives for it. With any, a proof is `holds-if`.
    """

    def __init__(self, id: str, *, by: Any = None, provided: Mapping[str, Any] | None = None, **statement: Any) -> None:
        provided = {} if provided is None else provided
        if not isinstance(provided, Mapping) or not all(isinstance(words, str) for words in provided):
            raise InputError(f"'provided' is as in {{'x is positive': x > 0}}, not {provided!r}", *caller()[:2])
        statement["given"] = [statement.get("given"), *provided.values()]
        super().__init__(id, **statement)
        self.provided = tuple(provided)
        self.steps: list[Step] = []
        self.chains: list[Chain] = []
        self.last = Step(self.shows, by=by, place=self.place)

    def step(
        self,
        shows: Any,
        *,
        given: Any = (),
        by: Any = (),
        eq: Number = None,
        erratum: str | None = None,
        severity: str | None = None,
        model: Any = None,
        alone: bool = False,
    ) -> Step:
        """One claim, for all values of the variables that the statement does not have, wherever `given` holds.

        It may use the lemma's hypotheses (unless `alone`), and what `by` lists: earlier steps, results and hints.
        """
        grade = graded(erratum, severity, self.severity)
        self.steps.append(Step(shows, formulas(given), listed(by), eq, erratum, model, alone, grade))
        return self.steps[-1]

    def chain(self, start: Any, *, given: Any = (), alone: bool = False) -> Chain:
        self.chains.append(Chain(self, start, given, alone))
        return self.chains[-1]

    def use(self, result: Statement | Use, **options: Any) -> Step:
        """A step that shows what a result does, once its hypotheses are proved."""
        return self.step(result() if isinstance(result, Statement) else result, **options)

    def choose(self, name: Any, such_that: Any, **options: Any) -> Step:
        """Let a new symbol, or a new function `f(k)`, meet a condition. The step is to show that something does."""
        step = self.step(such_that, **options)
        step.chosen = name
        return step

    def qed(self, by: Any, eq: Number = None) -> None:
        """Say how the statement follows. By default, it does from the steps that no other step uses."""
        self.last = Step(self.shows, by=by, eq=eq)

    def corrected(self, *, shows: Any = None, given: Any = None, **statement: Any) -> Lemma:
        """`ID-corrected`, with the same hypotheses or conclusion unless others are given."""
        statement.setdefault("title", self.title and f"{self.title}, corrected")
        shows, given = self.shows if shows is None else shows, self.given if given is None else given
        return Lemma(f"{self.id}-corrected", shows=shows, given=given, corrects=self, **statement)

    def _proof_has_time(self) -> bool:
        last, steps, self.last, self.steps = self.last, self.steps, Step(()), []  # its uses may run in a circle
        try:
            return any(map(_has_time, listed([(step.shows, step.given, step.by) for step in (*steps, last)])))
        finally:
            self.last, self.steps = last, steps

    @property
    def equations(self) -> list[str]:
        return [*self.numbers, *(number for step in (*self.steps, self.last) for number in step.numbers)]


def _has_time(item: Any) -> bool:
    """Of a formula or a reason in a proof."""
    match item:
        case Statement():
            given, shows = item.read(SympyReader())
            return clocks.has_time(*given, shows)
        case Use(used=Statement() as used):
            levels = [value for key, value in item.values.items() if getattr(key, "base", None) == F]
            return all(map(clocks.is_time, levels)) and _has_time(used)
        case Argument():
            is_tower = item.move.name == "tower" and clocks.is_time(*item.expressions)
            return is_tower or any(map(_has_time, listed([item.expressions, item.needs])))
    return isinstance(item, sympy.Basic) and clocks.speaks_of_time(item)
