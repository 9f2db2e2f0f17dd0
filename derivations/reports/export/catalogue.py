"""The results of a report, with the names by which they refer to each other."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import inf
from pathlib import PurePath

from derivations.audit.results import Result, Verdict
from derivations.audit.targets import collection, collection_names
from derivations.kernel.terms import Term, subterms
from derivations.models.vocabulary.words import word_of
from derivations.reports.digests import LONG_REPORT, MEANINGS, assumed, counted, finding, terms_of
from derivations.reports.export.blocks import Inline, Key, Reference, Strong, Table, series
from derivations.reports.report import Report

# Red is false, amber undecided, blue trusted and green proved.
COLOURS = {
    Verdict.REFUTED: "B3261E",
    Verdict.VACUOUS: "8E24AA",
    Verdict.SUSPECT: "C2185B",
    Verdict.GAP: "C2570C",
    **dict.fromkeys((Verdict.UNREAD, Verdict.NEEDS_FACT, Verdict.OPEN), "8A6D00"),
    Verdict.HOLDS_IF: "00737A",
    Verdict.CITED: "1F5FA8",
    Verdict.PROVED: "1B7337",
    Verdict.DEFINITION: "666666",
}
_LONGEST_NUMBER, _LONGEST_TITLE = 48, 200
_KINDS = "theorem", "lemma", "proposition", "corollary", "definition", "remark"


def key_of(result: Result) -> Key:
    return result.source, result.id


def paper_number(result: Result) -> str | None:
    """`13` for `theorem-13`, and `13-corrected` for its repair."""
    found = re.fullmatch(rf"{re.escape(result.kind)}-([A-Za-z]?\.?\d[\w.-]{{0,30}})", result.id, re.ASCII)
    return found[1] if found else None


def _in_order(results: list[Result]) -> list[Result]:
    """A paper's own results come first, by their numbers, and those that only support them after.

    A kind whose numbers are also those of an earlier kind has a count of its own, and is kept apart.
    """
    places, numbers = {}, defaultdict[str, set[tuple[float, ...]]](set)
    for result in results:
        if number := paper_number(result):
            digits = re.match(r"\d+(\.\d+)*", number)
            places[result.id] = tuple(map(int, digits[0].split("."))) if digits else (inf,)
            numbers[result.kind].add(places[result.id])
    counts, taken = {}, set[tuple[float, ...]]()
    for position, kind in enumerate(sorted(numbers, key=lambda kind: (*_KINDS, kind).index(kind))):
        counts[kind] = 0 if taken.isdisjoint(numbers[kind]) else position
        taken |= set() if counts[kind] else numbers[kind]
    return sorted(results, key=lambda r: (counts[r.kind], places[r.id]) if r.id in places else (inf, ()))


def number_of(result: Result) -> str:
    return cut_short(paper_number(result) or result.id, _LONGEST_NUMBER)


def cut_short(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def name_of(result: Result) -> str:
    return f"{result.kind.capitalize()} {paper_number(result)}" if paper_number(result) else result.id


def source_name(source: str) -> str:
    """A file without the folders of the machine on which it was checked."""
    return PurePath(source).name if PurePath(source).is_absolute() else source


class Catalogue:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.results = {key_of(result): result for result in report.results}
        self.sources: dict[str, list[Result]] = {}
        self.labels: dict[Key, str] = {}
        self.names: dict[Key, str] = {}  # where a document has its own
        stems = Counter[str]()
        for key, result in self.results.items():
            self.sources.setdefault(result.source, []).append(result)
            parts = (re.findall("[A-Za-z0-9]+", part) for part in (PurePath(result.source).stem, result.id))
            stem = ":".join("-".join(part)[:60] for part in parts)
            stems[stem] += 1
            self.labels[key] = stem if stems[stem] == 1 else f"{stem}:{stems[stem]}"
        # Beside a paper's own numbers, LaTeX's would mislead: the other results then go by their ids.
        self.keeps_numbers = any(paper_number(r) or r.kind == "display" for r in report.results)
        self.sources = {source: _in_order(results) for source, results in self.sources.items()}

    @property
    def title(self) -> str:
        return "Audit of " + "".join(map(str, series([source_name(source)] for source in self.sources or ["nothing"])))

    def find(self, name: str | None, seen_from: Result) -> Result | None:
        source, _, id = (name or "").rpartition(":")
        return self.results.get((seen_from.source, name or "")) or self.results.get((source, id))

    def mention(self, name: str, seen_from: Result) -> Inline:
        """A reference if that result is in the export, and else its bare name."""
        found = self.find(name, seen_from)
        return Reference(key_of(found)) if found else name

    def summary(self) -> Iterator[list[Inline]]:
        tally = self.report.tally()
        for notice in tally.notices:
            yield [Strong(notice.rstrip(".") + ".")]
        for source in filter(self.sources.__contains__, collection_names()):
            if about := collection(source).__doc__:
                yield [re.sub(r'"(.*?)"', r"“\1”", " ".join(about.split()))]
        for noun, counts in (("result", tally.results), ("step", tally.steps)):
            listed = series(([f"{counts[v]:,} ", v] for v in Verdict if counts[v]), ", ")
            if total := counts.total():
                yield [f"{counted(total, noun)}: ", *listed, "."]
        if tally.checked_nothing and not tally.decided_nothing:
            yield ["Nothing was checked."]

    def legend(self) -> list[tuple[Verdict, str]]:
        seen = {part.verdict for result in self.results.values() for part in result.parts}
        return [(verdict, MEANINGS[verdict]) for verdict in Verdict if verdict in seen]

    def tables(self, source: str) -> Iterator[Table]:
        """Of its verdicts. In a long audit, what is wrong comes first."""
        results = self.sources[source]
        graded = sorted(results, key=lambda result: result.severity.rank if result.severity else -result.fails() or inf)
        wrong = [self._finding_row(result, note) for result in graded if (note := finding(result)) is not None]
        if wrong and len(results) > LONG_REPORT:
            yield Table(("Result", "Verdict", "What is wrong", "Correction"), wrong)
        yield Table(("Result", "Verdict", "Title", "Steps"), [_table_row(r, self.keeps_numbers) for r in results])

    def _finding_row(self, result: Result, note: str) -> list[list[Inline]]:
        repair = self.find(result.corrected, result)
        correction: list[Inline] = [Reference(key_of(repair)), ": ", repair.verdict] if repair else []
        grade: list[Inline] = [Strong(f"{result.severity.capitalize()}: ")] if result.severity else []
        return [[Reference(key_of(result))], [result.verdict], [*grade, cut_short(note, _LONGEST_TITLE)], correction]

    def words(self) -> list[Term]:
        """One use of each word of the models' vocabulary, in alphabetical order."""
        uses = subterms(*(term for result in self.results.values() for term in terms_of(result)))
        found = {use.data.name: use for use in uses if word_of(use)}
        return [found[name] for name in sorted(found)]


def _table_row(result: Result, is_named: bool) -> list[list[Inline]]:
    """Its name, verdict and title, and how far its proof got."""
    counts, cited = Counter(step.verdict for step in result.steps), len(assumed(result))
    steps = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    trust = f"assumes {counted(cited, 'cited fact')}" if cited else ""
    title = cut_short(result.title or result.citation or ("" if is_named else result.id), _LONGEST_TITLE)
    return [[Reference(key_of(result))], [result.verdict], [title], ["; ".join(filter(None, (steps, trust)))]]
