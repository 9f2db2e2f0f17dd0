"""Drops each side condition of each rule and fact in turn, and reports those whose loss no test notices.

    python tests/benchmarks/side_conditions.py [FUNCTION or MODULE...]

A side condition is a premise, a check that rejects, or a term that a new variable or a fixed quantity must keep clear
of. The source is never touched: each mutant is compiled into a forked process. Exits with 1 if one survives that
`harmless.txt` does not explain.
"""

import ast
import gc
import os
import re
import sys
from collections import Counter
from functools import cache
from itertools import accumulate
from pathlib import Path
from types import CodeType, FunctionType

import pytest
from _pytest.runner import runtestprotocol

from derivations.kernel import calculus, facts, rules, terms

HELPERS = {"probability": "Space", "sums": "_Fold", "integrals": "_Integral", "limits": "_Limit"}
FAILED = 7  # an exit status that no crash gives
HERE = Path(__file__).parent
TESTS = [
    HERE.parent / "kernel" / f"test_{name}.py"
    for name in ["names", "attacks", "facts", "analysis_facts", "arrays", "probability", "rules", "terms"]
]
SOURCES = [*sorted(Path(facts.__file__).parent.glob("[a-z]*.py")), Path(rules.__file__), Path(calculus.__file__)]


def called(node):
    return ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else None


def premises(node):
    if isinstance(node, ast.Tuple) or called(node) in ("all_of", "always"):
        return [p for part in (node.elts if isinstance(node, ast.Tuple) else node.args) for p in premises(part)]
    return [] if isinstance(node, ast.Starred) or ast.unparse(node) in ("premises", "TRUE") else [node]


def alternatives(test, joint):
    return test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, joint) else [test]


def conditions(node, function):
    """Each side condition, as an expression and the one that switches it off."""
    name, skipped = called(node), []
    if name == "forall" or (name == "make" and ast.unparse(node.args[0]) == "'forall'"):
        skipped = [node.args[-1]]  # the guard of a universal premise, without which that only asks for more
    if name == "implies" and not getattr(node, "is_guard", False):
        yield from ((premise, "TRUE") for premise in premises(node.args[0]))
    elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "premises":
        yield from ((premise, "TRUE") for premise in premises(node.value))
    elif name == "_require":
        yield from ((part, "True") for part in alternatives(node.args[0], ast.And))
    elif name in ("_require_given", "_require_new"):
        yield node, "None"
    elif isinstance(node, ast.If) and isinstance(node.body[0], ast.Raise):
        yield from ((part, "False") for part in alternatives(node.test, ast.Or))
    elif isinstance(node, ast.Return) and function.name in ("_condition", "_regular", "_fits"):
        yield from ((premise, "TRUE") for premise in premises(node.value))
    elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "shadowed":
        yield from ((part, "False") for part in ast.walk(node) if called(part) == "mentions")
    if name in ("Space", "_Fold", "_index", "fresh", "_require_new"):
        yield from ((a, "*()" if isinstance(a, ast.Starred) else "TRUE") for a in node.args[name != "_index" :])
    for part in skipped:
        for inner in ast.walk(part):
            inner.is_guard = True
    for child in ast.iter_child_nodes(node):
        yield from conditions(child, function)


def mutants():
    """Each with a label: its function, the condition, and a number if that occurs again."""
    seen = Counter()
    for path in SOURCES:
        source = path.read_bytes()
        starts = [0, 0, *accumulate(map(len, source.splitlines(keepends=True)))]
        tops = [n for top in ast.parse(source).body for n in (top.body if isinstance(top, ast.ClassDef) else [top])]
        for function in (node for node in tops if isinstance(node, ast.FunctionDef)):
            for node, off in conditions(function, function):
                begin, end = starts[node.lineno] + node.col_offset, starts[node.end_lineno] + node.end_col_offset
                seen[label := f"{function.name}: {ast.unparse(node)}"] += 1
                label += f" #{seen[label]}" if seen[label] > 1 else ""
                yield path, function.name, label, source[:begin] + off.encode() + source[end:]


def install(path, source, functions):
    def codes(code):
        return [code, *(c for part in code.co_consts if isinstance(part, CodeType) for c in codes(part))]

    new = {code.co_qualname: code for code in codes(compile(source, str(path), "exec"))}
    for function in functions:
        if function.__code__.co_filename == str(path) and "<" not in function.__qualname__:
            function.__code__ = new[function.__qualname__]
            function.__globals__["TRUE"] = terms.TRUE


@cache
def mentions():
    tops = [top for source in SOURCES for top in ast.parse(source.read_bytes()).body if hasattr(top, "name")]
    return {top.name: {n.id for n in ast.walk(top) if isinstance(n, ast.Name)} for top in tops}


def concerned(items, path, function):
    """The tests of each rule or fact that can reach the function, then those that name none."""
    table, reached = rules.RULES | facts.FACTS, {function if function != "__init__" else HELPERS[path.stem]}
    while function not in table and (more := {name for name, used in mentions().items() if used & reached} - reached):
        reached |= more
    subjects = {item: re.split(r"[-\] ]", item.name.partition("[")[2])[0] for item in items}
    general = [item for item in items if subjects[item] not in table and item.path.stem != "test_terms"]
    slopes = [item for item in items if "derivative" in item.name and path.stem == "calculus"]
    own = [item for item in items if subjects[item] in reached & table.keys()]
    return [*slopes, *own, *general]


def is_caught(items, *mutant):
    if (child := os.fork()) == 0:
        install(*mutant)
        os._exit(FAILED if any(report.failed for item in items for report in runtestprotocol(item, log=False)) else 0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == FAILED


class Mutator:
    def pytest_runtestloop(self, session):
        lines = (HERE / "harmless.txt").read_text("utf-8").splitlines()
        harmless = {line.strip() for line in lines if line.startswith(" ")}
        functions = [f for f in gc.get_objects() if isinstance(f, FunctionType)]
        if not sys.argv[1:] and is_caught(session.items, SOURCES[0], SOURCES[0].read_bytes(), functions):
            pytest.exit("a test fails even with nothing dropped", 1)
        gc.freeze()  # so that a child does not copy the heap
        counts = dict.fromkeys(["caught", "harmless", "SURVIVED"], 0)
        for path, function, label, source in mutants():
            if sys.argv[1:] and not {function, path.stem} & set(sys.argv[1:]):
                continue
            if label in harmless:
                counts["harmless"] += 1
            elif is_caught(concerned(session.items, path, function), path, source, functions):
                counts["caught"] += 1
            else:
                counts["SURVIVED"] += 1
                print("SURVIVED", label, flush=True)
        print(counts)
        session.testsfailed = counts["SURVIVED"]
        return True


if __name__ == "__main__":
    sys.exit(pytest.main(["-qs", "--tb=no", "-p", "no:cacheprovider", *map(str, TESTS)], plugins=[Mutator()]))
