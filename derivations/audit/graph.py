"""Verdicts through the dependency graph.

Every step is first checked on its own, with what it uses as hypotheses. Verdicts then flow along the edges, so that
nothing counts as proved that leans on what is not. Last, a counterexample is sought to whatever is left undecided.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from graphlib import CycleError, TopologicalSorter

from derivations.audit import obligations
from derivations.audit.obligations import Outcome
from derivations.audit.results import Result, Step, Verdict, verdict_of_proof, worst
from derivations.audit.runner import Runner
from derivations.errors import InputError
from derivations.lemmas import proofs, statements
from derivations.lemmas.plans import Obligation, Plan
from derivations.lemmas.proofs import Lemma
from derivations.lemmas.statements import Citation, Definition, Statement, Use
from derivations.readers.sympy_reader import SympyReader

Node = statements.Result
_Checked = Statement | proofs.Step
_UNDECIDED = (Verdict.GAP, Verdict.NEEDS_FACT, Verdict.OPEN)


class Graph:
    """The results that are wanted, and all that they use. Building it reads them, and raises on bad input."""

    def __init__(self, wanted: Sequence[Node], sources: Mapping[Node, str]) -> None:
        self._wanted, self._sources = wanted, sources
        self._plans: dict[Node, Plan] = {}
        self._edges: dict[Node, list[Node]] = {}
        self._outcomes: dict[_Checked, Outcome] = {}
        self._seconds: dict[_Checked, float] = {}
        pending = list(reversed(wanted))
        while pending:
            if (node := pending.pop()) not in self._edges:
                self._edges[node] = self._read(node)
                pending += self._edges[node]
        try:
            self._order = list(TopologicalSorter(self._edges).static_order())
        except CycleError as error:
            cycle = error.args[1][::-1]
            raise InputError(f"a cycle: {' uses '.join(n.id for n in cycle)}", *cycle[0].place[:2]) from None

    def _read(self, node: Node) -> list[Node]:
        used = list(node.uses)
        if stray := [item for item in used if not isinstance(item, Node)]:
            raise InputError(f"'uses' lists results, not {stray[0]!r}", *node.place[:2])
        if isinstance(node, Lemma):
            self._plans[node] = Plan(node)
            used += [result for o in self._plans[node].obligations for result in o.reasons.results]
        elif isinstance(node, Statement):
            _ = node.claim  # which reads it
        elif isinstance(node, Definition):
            with node.place.blamed():
                SympyReader().formula(statements.formulas(node))
        return list(dict.fromkeys(used))

    def source(self, node: Node) -> str:
        """For a result from outside the target: the name of its package, or else its file."""
        package = node.place.module.get("__package__")
        return self._sources.get(node) or (package.rpartition(".")[2] if package else node.place.file)

    def judge(self, runner: Runner) -> Iterator[Result]:
        stated = [node for node in self._order if isinstance(node, Statement)]
        self._run({node: partial(obligations.check_statement, node, runner) for node in stated}, runner)
        checks: dict[_Checked, Callable[[], object]] = {}
        for plan in self._plans.values():
            checks |= {o.step: partial(obligations.check_step, o, runner) for o in plan.obligations}
            if self._outcomes[plan.lemma].step.verdict != Verdict.OPEN:  # so no proof can reach the statement
                self._outcomes[plan.lemma.last], self._seconds[plan.lemma.last] = self._outcomes[plan.lemma], 0.0
                del checks[plan.lemma.last]
        self._run(checks, runner)
        self._run(dict(self._hunts(self._verdicts(), runner)), runner)
        judged = self._verdicts()
        yield from (judged[node] for node in self._wanted)

    def _run(self, checks: Mapping[_Checked, Callable[[], object]], runner: Runner) -> None:
        """A check that returns nothing, or is killed, leaves an earlier outcome as it was."""
        keys = list(checks)
        for done in runner.map(lambda number: checks[keys[number]](), range(len(keys))):
            key = keys[done.item]
            failed = Outcome(Step(verdict=Verdict.OPEN, reason=done.failure or ""))
            self._outcomes[key] = done.value or self._outcomes.get(key, failed)
            self._seconds[key] = self._seconds.get(key, 0.0) + done.seconds

    def _hunts(self, judged: Mapping[Node, Result], runner: Runner) -> Iterator[tuple[_Checked, Callable[[], object]]]:
        for node, plan in self._plans.items():
            is_settled = self._outcomes[plan.lemma.last].hunted or self._follows_from_results(plan, judged)
            if judged[node].verdict in _UNDECIDED and not is_settled:
                yield plan.lemma, partial(obligations.hunt, plan.statement, runner)
            for o, step in zip(plan.obligations[:-1], judged[node].steps, strict=False):
                if step.verdict in _UNDECIDED and not self._outcomes[o.step].hunted:
                    yield o.step, partial(obligations.hunt, o.claim, runner)

    def _follows_from_results(self, plan: Plan, judged: Mapping[Node, Result]) -> bool:
        """The statement is true whatever its steps are, as it was proved from sound results alone."""
        reasons = plan.obligations[-1].reasons
        is_proved = self._outcomes[plan.lemma.last].step.verdict == Verdict.PROVED
        return is_proved and not reasons.steps and all(judged[result].verdict.sound for result in reasons.results)

    def _verdicts(self) -> dict[Node, Result]:
        judged: dict[Node, Result] = {}
        for node in self._order:
            used = self._edges[node]
            result = Result(
                id=node.id,
                source=self.source(node),
                verdict=Verdict.DEFINITION,
                title=node.title,
                kind=node.kind,
                note=node.note,
                equation=", ".join(node.numbers) or None,
                uses=tuple(self._name(other, node) for other in used),
                rests_on=tuple(sorted({self._name(other, node) for other in self._citations(node)})),
                file=node.place.file,
                line=node.place.line,
            )
            judged[node] = self._judged(node, result, judged) if isinstance(node, Statement) else _stated(node, result)
        return judged

    def _name(self, other: Node, seen_from: Node) -> str:
        return other.id if self.source(other) == self.source(seen_from) else f"{self.source(other)}:{other.id}"

    def _citations(self, node: Node) -> set[Node]:
        reached, pending = set(), list(self._edges[node])
        while pending:
            if (other := pending.pop()) not in reached:
                reached.add(other)
                pending += self._edges[other]
        return {other for other in reached if isinstance(other, Citation)}

    def _judged(self, node: Statement, result: Result, judged: Mapping[Node, Result]) -> Result:
        display, plan, own = SympyReader(for_display=True), self._plans.get(node), self._outcomes[node]
        shown = plan.shown if plan else node.read(display)
        used = {self._name(other, node): judged[other].verdict for other in self._edges[node]}
        steps: list[Step] = []
        if plan:
            steps, own = self._proof(plan, own, judged)
        only_cites = all(step.verdict == Verdict.CITED for step in steps) and len(steps) <= 1
        of_proof = verdict_of_proof(map(_as_step, steps), map(_inherited, used.values()))
        verdict = worst([Verdict.CITED if only_cites else Verdict.PROVED, of_proof])
        is_settled = own.step.verdict in (Verdict.REFUTED, Verdict.VACUOUS)
        parts: list[_Checked] = [node, *((*node.steps, node.last) if isinstance(node, Lemma) else ())]
        return replace(
            result,
            verdict=own.step.verdict if is_settled else verdict,
            statement=shown.shows,
            given=shown.given,
            definitions=plan.definitions if plan else tuple(display.definitions.items()),
            steps=tuple(steps),
            reason=own.step.reason if is_settled else _leaning(used, "uses"),
            counterexample=own.step.counterexample if own.step.verdict == Verdict.REFUTED else None,
            model=own.step.model,
            erratum=node.erratum,
            inherited_errata=tuple(dict.fromkeys(n for other in self._edges[node] for n in _faults(judged[other]))),
            corrected=node.correction.id if node.correction else None,
            citation=node.source if isinstance(node, Citation) else None,
            seconds=sum(self._seconds[part] for part in parts),
        )

    def _proof(self, plan: Plan, own: Outcome, judged: Mapping[Node, Result]) -> tuple[list[Step], Outcome]:
        """The steps to show, and what is known of the statement itself, which the last obligation restates."""
        steps: dict[proofs.Step, Step] = {}
        for o in plan.obligations:
            steps[o.step] = self._step(o, plan.lemma, steps, judged)
        last, ending = steps.pop(plan.lemma.last), self._outcomes[plan.lemma.last]
        own = ending if ending.step.verdict in (Verdict.REFUTED, Verdict.VACUOUS) else own
        if own.step.verdict == Verdict.REFUTED:
            refuted = replace(last, verdict=Verdict.REFUTED, counterexample=own.step.counterexample, stuck=None)
            refuted = replace(refuted, reason=own.step.reason, model=own.step.model, suggestion=own.step.suggestion)
            last = replace(refuted, erratum=plan.lemma.erratum)
        goes_without_saying = ending.step.verdict == Verdict.PROVED or last.verdict == Verdict.REFUTED
        return [*steps.values(), *([] if steps and goes_without_saying and not last.equation else [last])], own

    def _step(
        self, o: Obligation, lemma: Lemma, earlier: Mapping[proofs.Step, Step], judged: Mapping[Node, Result]
    ) -> Step:
        step = self._outcomes[o.step].step
        leans_on = {s.name: verdict for s in o.reasons.steps if not (verdict := _as_step(earlier[s]).verdict).sound}
        leans_on |= {self._name(result, lemma): judged[result].verdict for result in o.reasons.results}
        if step.verdict in (Verdict.PROVED, Verdict.VACUOUS):
            unsound = [_inherited(v) for v in leans_on.values() if not v.sound]
            restates = isinstance(o.step.shows, Use) or (o.step is lemma.last and not lemma.steps)
            cited = restates and [judged[r].verdict for r in o.reasons.results if isinstance(r, Statement)] == [
                Verdict.CITED
            ]
            verdict = worst([Verdict.CITED if cited else Verdict.PROVED, *unsound])
            verdict = verdict if unsound or step.verdict == Verdict.PROVED else step.verdict
            step = replace(step, verdict=verdict, reason=_leaning(leans_on, "follows from") or step.reason)
        return replace(
            step,
            claim=o.shown.shows,
            given=o.shown.given,
            chosen=None if o.step.chosen is None else SympyReader(for_display=True).term(o.step.chosen),
            by=", ".join(dict.fromkeys(filter(None, o.reasons.labels))),
            equation=", ".join(o.step.numbers) or None,
            file=o.step.place.file,
            line=o.step.place.line,
            erratum=o.step.erratum,
            uses=tuple(self._name(result, lemma) for result in o.reasons.results),
            seconds=self._seconds[o.step],
        )


def _as_step(step: Step) -> Step:
    """A case that cannot arise is shown as vacuous, but is a valid part of a proof."""
    return replace(step, verdict=Verdict.PROVED) if step.verdict == Verdict.VACUOUS else step


def _faults(result: Result) -> Iterator[str | None]:
    """The erratum of each error that makes a gap of what uses this result, or None where there is none."""
    if result.verdict in (Verdict.REFUTED, Verdict.VACUOUS):
        yield result.erratum
    elif result.verdict == Verdict.GAP:
        yield from (step.erratum for step in result.steps if step.verdict.alarm)
        yield from result.inherited_errata


def _inherited(verdict: Verdict) -> Verdict:
    return Verdict.GAP if verdict in (Verdict.REFUTED, Verdict.VACUOUS) else verdict


def _stated(node: Node, result: Result) -> Result:
    """With what a definition states."""
    display, states = SympyReader(for_display=True), statements.formulas(node) if isinstance(node, Definition) else []
    statement = display.sentence(states) if states else None
    return replace(result, statement=statement, definitions=tuple(display.definitions.items()))


def _leaning(used: Mapping[str, Verdict], verb: str) -> str:
    states = {Verdict.GAP: "has a gap", Verdict.NEEDS_FACT: "needs a fact"}
    unsound = [f"{name}, which {states.get(v, f'is {v}')}" for name, v in used.items() if not v.sound]
    return f"{verb} {'; and '.join(unsound)}" if unsound else ""
