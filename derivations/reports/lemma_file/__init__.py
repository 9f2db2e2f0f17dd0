"""A checked document as a Python lemma file: each step with all that its verdict rested on.

The document's text reaches that file only through `repr`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import NamedTuple

from derivations.audit import results
from derivations.audit.results import Basis, Result, Verdict
from derivations.kernel import terms
from derivations.kernel.terms import Symbol, Term
from derivations.readers.chance import OMEGA
from derivations.reports.lemma_file.expressions import Module, Writer
from derivations.reports.lemma_file.outcomes import untangled
from derivations.search.provisos import customary
from derivations.theory import statements
from derivations.theory.readings import Readings
from derivations.theory.statements import DISPLAY, StepId, Theory

_HEADER = '''"""The steps of a document, each as a lemma with the hypotheses that were read for it.

`provided` has a step's further premises, and `by` the steps that it follows from. `unread` stands for whatever else the
text may assume of an undecided step, so that no point refutes it. Replace it by what you know.
"""
'''
_HOLDING = (Verdict.PROVED, Verdict.HOLDS_IF, Verdict.CITED)


class _Step(NamedTuple):
    read: statements.Step
    checked: results.Step
    part: Result


class _Lemma(NamedTuple):
    name: str
    writer: Writer
    given: list[Term]
    provided: dict[str, list[Term]]


def lemma_file(document: Theory, checked: Iterable[Result]) -> str:
    steps = {
        read.id: _Step(read, step, result)
        for statement, result in zip(document.statements, checked, strict=True)
        for read, step in zip(statement.steps, result.steps, strict=True)
    }
    file = _File(steps)
    body = [line for id in _in_order_of_use(steps) for line in file.lines(steps[id])]
    return "\n".join([_HEADER, *file.module.preamble(), *body, *file.heading(None), ""])


def _in_order_of_use(steps: dict[StepId, _Step]) -> list[StepId]:
    """Each after those that it leans on. The steps of a result stay together, unless two lean on each other."""
    parts, order, seen = defaultdict[str, list[StepId]](list), dict[StepId, None](), set[object]()
    for id, step in steps.items():
        parts[step.part.id].append(id)

    def add_step(id: StepId) -> None:
        for other in () if id in order else _leans_on(steps[id]):
            add_step(other)
        order[id] = None

    def add_part(part: str) -> None:
        if part not in seen:
            seen.add(part)
            for other in (other for id in parts[part] for other in _leans_on(steps[id])):
                add_part(steps[other].part.id)
            for id in parts[part]:
                add_step(id)

    for part in parts:
        add_part(part)
    return list(order)


def _leans_on(step: _Step) -> list[StepId]:
    basis = None if step.checked.verdict.undecided else step.checked.basis
    return [id for _, ids in basis.borrowed for id in ids] if basis else []


def _basis(step: _Step) -> Basis | None:
    """That of its verdict, or else the step as it was read, with the customs."""
    if step.checked.basis and not step.checked.verdict.undecided:
        return step.checked.basis
    if not isinstance(step.read.task, Readings) or step.checked.verdict == Verdict.UNREAD:
        return None
    reading = step.read.task.readings[0]
    is_certain = step.checked.verdict in (Verdict.REFUTED, Verdict.VACUOUS, Verdict.CITED)
    return Basis(reading.claim, () if is_certain else tuple(customary(reading, reading.claim.shows)))


def _place(step: results.Step) -> str:
    return f"line {step.line} of {PurePath(step.file or '').name!r}"


class _File:
    def __init__(self, steps: dict[StepId, _Step]) -> None:
        self.steps, self.module, self.lemmas = steps, Module(), dict[StepId, _Lemma]()
        self.part: Result | None = None

    def heading(self, part: Result | None) -> Iterator[str]:
        """A lemma of the paper is one region, with its proof."""
        if part is not self.part and self.part and self.part.kind != DISPLAY:
            yield from ("", "# endregion")
        if part is not self.part and part and part.kind != DISPLAY:
            yield from ("", "", f"# region {part.title!r} and its proof, from line {part.line}: {part.verdict}")
        self.part = part

    def lines(self, step: _Step) -> Iterator[str]:
        checked = step.checked
        yield from (*self.heading(step.part), "")
        if not (basis := _basis(step)):
            yield f"# Not read, on {_place(checked)}: {checked.reason!r}"
            return
        yield f"# On {_place(checked)}, {checked.verdict}: {checked.text!r}"
        if checked.verdict.undecided or checked.verdict.alarm:
            yield from (f"# {note!r}" for note in (checked.reason, checked.suggestion) if note)
        is_plain = not any(part.op in ("entry", "call") for part in terms.subterms(basis.claim.shows))
        if basis.small and not is_plain:
            yield "# First the small case in which it fails, with each value of an unknown as a number of its own."
            yield from self.lemma(step, Basis(basis.small), " small")
        yield from self.lemma(step, basis)

    def lemma(self, step: _Step, basis: Basis, suffix: str = "") -> Iterator[str]:
        (read, checked, part), module = step, self.module
        operations = read.task.readings[0].operations if isinstance(read.task, Readings) else dict[Symbol, object]()
        writer = Writer(module, operations if checked.verdict.undecided else ())
        name = module.unused(f"{part.id} " * (part.kind != DISPLAY) + f"line {read.line}{suffix}")
        own = _Lemma(name, writer, [], {text: [] for text in checked.provided})
        writer.sentence(untangled([basis.claim.shows])[0])  # so that its own symbols have first choice of the names
        by, uses = self.gathered(own, basis)
        uses += [self.lemmas[read.id].name] if read.id in self.lemmas else []  # its small case
        self.lemmas[read.id] = own
        shows, given, *provided = _sentences(basis.claim.shows, own)
        unread = [module.declared("Predicate", "unread", "opaque=True")] * checked.verdict.undecided
        is_cited = checked.verdict == Verdict.CITED
        yield f"{name} = {module.use('Citation' if is_cited else 'Lemma')}("
        yield f"    {name.replace('_', '-')!r},"
        texts = {"title": part.title, "eq": read.equation, "source": (read.citation or "the author") * is_cited}
        yield from (f"    {option}={text!r}," for option, text in texts.items() if text)
        if hypotheses := [*map(writer.sentence, given), *unread]:
            yield from ("    given=[", *(f"        {hypothesis}," for hypothesis in hypotheses), "    ],")
        if provided:
            listed = (", ".join(dict.fromkeys(map(writer.sentence, formulas))) for formulas in provided)
            rows = (f"        {text!r}: [{code}]," for text, code in zip(own.provided, listed, strict=True))
            yield from ("    provided={", *rows, "    },")
        yield f"    shows={writer.sentence(shows[0])},"
        yield from (f"    {option}=[{', '.join(names)}]," for option, names in (("by", by), ("uses", uses)) if names)
        yield ")"

    def gathered(self, own: _Lemma, basis: Basis) -> tuple[list[str], list[str]]:
        """Fills in its hypotheses and premises. Gives the lemmas that it follows from, and those that it only uses."""
        apart = terms.conjuncts(*(premise.formula for premise in basis.premises), *(f for f, _ in basis.borrowed))
        own.given.extend(h for h in terms.conjuncts(*basis.claim.given) if h not in apart)
        for formula, text in basis.premises:
            own.provided.setdefault(text, []).append(formula)
        by, uses = dict[str, None](), dict[str, None]()
        for formula, ids in basis.borrowed:
            decided = [self.lemmas[id] for id in ids if not self.steps[id].checked.verdict.undecided]
            is_instance = any(formula is premise.formula for premise in basis.premises)
            holds = all(self.steps[id].checked.verdict in _HOLDING for id in ids)
            if not is_instance and holds and all(own.writer.adopts(other.writer) for other in decided):
                by |= dict.fromkeys(other.name for other in decided)
                for other in decided:
                    own.given.extend(h for h in other.given if h not in own.given)
                    for text, formulas in other.provided.items():
                        own.provided[text] = list(dict.fromkeys((*own.provided.get(text, ()), *formulas)))
                continue
            uses |= dict.fromkeys(other.name for other in decided)
            if not is_instance:
                places = [f"the step on line {self.steps[id].read.line}" for id in ids]
                said = (
                    text for text in own.provided if text.startswith(tuple(f"{p}{end}" for p in places for end in ": "))
                )
                own.provided.setdefault(next(said, places[-1]), []).append(formula)
        return list(by), [name for name in uses if name not in by]


def _sentences(shows: Term, lemma: _Lemma) -> list[list[Term]]:
    """Its conclusion, hypotheses and premises. What is supposed of one outcome alone goes into the conclusion."""
    groups = [lemma.given, *lemma.provided.values()]
    local = terms.all_of(*(formula for group in groups for formula in group if OMEGA in formula.free))
    groups = [[formula for formula in group if OMEGA not in formula.free] for group in groups]
    last, *plain = untangled([terms.implies(local, shows), *(formula for group in groups for formula in group)])
    each = iter(plain)
    return [[last], *([*terms.conjuncts(*(next(each) for _ in group))] for group in groups)]
