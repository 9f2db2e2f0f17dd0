"""A document as a theory: a step for each relation sign that claims something."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from derivations.kernel.terms import IllFormedError
from derivations.printing import decimals_in
from derivations.readers.elaborate.calls import Calls, Habits
from derivations.readers.elaborate.choices import Choices
from derivations.readers.elaborate.grouping import Grouper
from derivations.readers.elaborate.quotes import Quoter
from derivations.readers.elaborate.shelf import Shelf
from derivations.readers.elaborate.steps import Assembler, Document
from derivations.readers.elaborate.uses import Uses
from derivations.readers.manuscripts import read_manuscript
from derivations.readers.prose.assertions import Assertion
from derivations.readers.prose.documents import read_prose
from derivations.readers.prose.scopes import Scope
from derivations.readers.results import results
from derivations.readers.tex.outline import Sentence, events
from derivations.readers.tex.tokens import UnreadError
from derivations.theory.readings import Reading, Readings
from derivations.theory.statements import Step, Theory

MOST_READINGS = 8
_CHANCE = re.compile(r"\b(expect|random|probabilit|variance|distribut|stochastic)", re.IGNORECASE)


def read_document(path: Path) -> Theory:
    manuscript = read_manuscript(path)
    outline = list(events(manuscript.tokens))
    assertions, record = read_prose(outline)
    trees = list(dict.fromkeys(record.trees))
    habits, is_chancy = Habits(trees), any(_CHANCE.search(e.text) for e in outline if isinstance(e, Sentence))
    grouped = (Grouper(Calls(Scope(), habits, [tree], is_chancy), Choices())(tree) for tree in trees)
    uses = Uses(grouped, text=" ".join(event.text for event in outline if isinstance(event, Sentence)))
    shelf = Shelf(record.sources, record.cited, record.headings)
    document = Document(habits, uses, record.conditions, is_chancy, Quoter(manuscript.sources), shelf)
    steps = [_step(number, assertion, document) for number, assertion in enumerate(assertions)]
    return Theory(tuple(results(assertions, steps, shelf.named, str(path))))


def _step(number: int, assertion: Assertion, document: Document) -> Step:
    at, problem = assertion.sign, assertion.problem
    step = Step(
        id=number,
        problem=problem,
        text=assertion.text,
        decimals=decimals_in(assertion.text),
        equation=assertion.equation,
        file=at.file,
        line=at.line,
        column=at.column,
        citation=assertion.citation,
        is_missing_file=problem.startswith("the file ") and "was not found" in problem,
    )
    if assertion.tree is None:
        return step
    try:
        task, conventions = _readings(Assembler(assertion, assertion.tree, document))
    except UnreadError as error:
        return replace(step, problem=str(error))
    except (IllFormedError, RecursionError):
        return replace(step, problem="its parts do not fit together as a formula")
    except Exception as error:  # A fault of the reader's own costs this step too, and not the document.
        return replace(step, problem=f"the reader failed on it ({type(error).__name__}); please report that")
    claim = None if task.readings[1:] else task.readings[0].shown.shows  # to show, should its check be stopped
    return replace(step, task=task, claim=claim, conventions=conventions)


def _readings(assembler: Assembler) -> tuple[Readings, tuple[str, ...]]:
    """One for each way to answer the questions that custom leaves open."""
    pending, tried, question = [Choices()], set[object](), ""
    found, conventions = dict[object, Reading](), dict[str, None]()
    while pending:
        choices = pending.pop(0)
        if (answers := frozenset(choices.answers.items())) in tried:
            continue
        tried.add(answers)
        reading, used = assembler.reading(choices)
        found.setdefault(reading.claim.shows, reading)
        conventions |= dict.fromkeys(used)
        for text, other in choices.others(is_open=True):
            pending.append(other)
            question = question or text.strip()
        if len(tried) > MOST_READINGS:
            raise UnreadError(question)
    informed = assembler.informed() if len(found) == 1 else None
    return Readings(tuple(found.values()), question, informed), tuple(conventions)
