"""Findings for other programs to show beside the source: SARIF 2.1.0, and GitHub's workflow commands."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote

from derivations.audit.results import Result
from derivations.errors import printable
from derivations.reports.coverage import Coverage
from derivations.reports.diagnostics import ERRATUM, Diagnoser, Diagnostic, Level, Place, in_order, meaning_of

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def write_sarif(results: Iterable[Result], file: IO[str], strict: bool = False) -> None:
    found, coverage = _gathered(results, strict)
    codes = list(dict.fromkeys(diagnostic.code for diagnostic in found))
    rules = [{"id": code, "shortDescription": {"text": meaning_of(code)}} for code in codes]
    notices = [(Level.ERROR, notice) for notice in coverage.notices] + [(Level.NOTE, s) for s in coverage.sentences()]
    notifications = [{"level": level, "message": _message(text)} for level, text in notices]
    run = {
        "tool": {"driver": {"name": "derivations", "version": version("derivations"), "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(diagnostic, codes.index(diagnostic.code)) for diagnostic in found],
        "properties": {"steps": {verdict: count for verdict, count in coverage.steps.items() if count}},
    }
    file.write(json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n")


def write_github(results: Iterable[Result], file: IO[str], strict: bool = False) -> None:
    found, coverage = _gathered(results, strict)
    lines = [_command("error", notice, title="derivations") for notice in coverage.notices]
    for diagnostic in found:
        place = diagnostic.place
        at = (
            {"file": Path(place.file).as_posix(), "line": place.line, "col": place.column, "endColumn": place.end - 1}
            if place
            else {}
        )
        title = f"derivations ({': '.join(filter(None, (diagnostic.code, diagnostic.severity)))})"
        level = "notice" if diagnostic.level == Level.NOTE else diagnostic.level
        lines.append(_command(level, "\n".join(_sentences(diagnostic)), **at, title=title))
    if sentences := coverage.sentences():
        lines.append(_command("notice", "\n".join(sentences), title="derivations (coverage)"))
    file.write("".join(line + "\n" for line in lines))


def _gathered(results: Iterable[Result], strict: bool) -> tuple[list[Diagnostic], Coverage]:
    coverage, diagnose = Coverage(strict), Diagnoser(strict)
    return in_order(found for result in results for found in diagnose(coverage.add(result))), coverage


def _sentences(found: Diagnostic) -> Iterator[str]:
    yield printable(found.message)
    yield from (printable(f"{label}: {text}") for label, text in found.all_details)


def _result(found: Diagnostic, rule: int) -> dict[str, Any]:
    result: dict[str, Any] = {
        "ruleId": found.code,
        "ruleIndex": rule,
        "level": found.level,
        "message": _message("\n".join(_sentences(found))),
        "properties": {"result": found.result.id, "verdict": found.part.verdict, "severity": found.severity},
    }
    if place := found.place:
        location = {"artifactLocation": _artifact(place), "region": _region(place)}
        if found.source_line:
            location["contextRegion"] = {"startLine": place.line, "snippet": {"text": found.source_line}}
        result["locations"] = [{"physicalLocation": location}]
    if edit := found.edit:
        replacement = {"deletedRegion": _region(edit.place), "insertedContent": {"text": edit.new}}
        change = {"artifactLocation": _artifact(edit.place), "replacements": [replacement]}
        result["fixes"] = [{"description": _message(found.repair), "artifactChanges": [change]}]
    if found.code == ERRATUM:
        result["suppressions"] = [{"kind": "inSource", "justification": found.part.erratum or found.message}]
    return result


def _message(text: str) -> dict[str, str]:
    """SARIF takes `{0}` for a placeholder and `[a](b)` for a link, and formulas have both."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}


def _artifact(place: Place) -> dict[str, str]:
    path = Path(place.file)
    return {"uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))}


def _region(place: Place) -> dict[str, int]:
    return {"startLine": place.line, "startColumn": place.column, "endColumn": place.end}


def _command(level: str, message: str, **properties: object) -> str:
    def escaped(text: str, signs: str) -> str:
        return "".join(f"%{ord(c):02X}" if c in signs else c for c in text)

    listed = ",".join(f"{name}={escaped(printable(str(value)), '%:,')}" for name, value in properties.items())
    lines = "\n".join(map(printable, message.split("\n")))
    return f"::{level} {listed}::" + escaped(lines, "%\n")
