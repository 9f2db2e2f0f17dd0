"""Short ways from LaTeX to what the reader makes of it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from derivations.kernel.terms import Symbol, Term
from derivations.readers.documents import read_document
from derivations.readers.math.parser import parse, plain
from derivations.readers.tex.tokens import tokenise


def steps_in(path):
    return [step for display in read_document(path).statements for step in display.steps]


def steps_of(source, name="paper.tex"):
    with TemporaryDirectory() as folder:
        Path(folder, name).write_text(source, "utf-8")
        return steps_in(Path(folder, name))


def readings(step):
    return step.task.readings if step.task else ()


def tree(source):
    return parse(plain(list(tokenise(source))))


def renamed(term, name):
    """With `name(symbol)` for the name of each symbol, none of them opaque."""
    data = Symbol(name(term.data), term.sort) if isinstance(term.data, Symbol) else term.data
    return Term(term.op, tuple(renamed(arg, name) for arg in term.args), data)
