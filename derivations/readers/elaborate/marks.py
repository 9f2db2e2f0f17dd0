"""Marks that ride along in a term while it is built: where a part was typed, and how it should be shown."""

from __future__ import annotations

from functools import lru_cache

from derivations.kernel import terms
from derivations.kernel.terms import Symbol, Term
from derivations.readers.math.tree import Node
from derivations.rewriting import with_rationals
from derivations.theory.readings import Part

_SHOWN, _SITE = "§shown", "§site "


def shown_as(term: Term, shown: Term) -> Term:
    return terms.call(Symbol(_SHOWN, term.sort), term, shown)


def is_mark(term: Term) -> bool:
    return term.op == "call" and term.data.name.startswith("§")


@lru_cache(maxsize=8192)
def as_printed(term: Term) -> Term:
    """What it means, with a part for each part of the print."""
    return as_printed(term.args[0]) if is_mark(term) else terms.rebuilt(term, map(as_printed, term.args))


def meaning(term: Term) -> Term:
    return with_rationals(as_printed(term))


@lru_cache(maxsize=8192)
def shown(term: Term) -> Term:
    return shown(term.args[-1]) if is_mark(term) else with_rationals(terms.rebuilt(term, map(shown, term.args)))


def is_known_by_its_print(term: Term) -> bool:
    """Whether it is an unknown operation, function or family, which is best shown as the author wrote it."""
    while is_mark(term):
        term = term.args[-1]
    has_arguments = any(argument.sort != terms.OUTCOME for argument in term.args)
    return term.op == "call" and term.data.opaque and has_arguments and term.data.name not in ("Sum", "Product")


class Marks:
    def __init__(self) -> None:
        self.sites: list[tuple[Part, Node]] = []

    def at(self, part: Part, node: Node, term: Term) -> Term:
        self.sites.append((part, node))
        return terms.call(Symbol(f"{_SITE}{len(self.sites) - 1}", term.sort), term)

    def found_in(self, term: Term, path: tuple[int, ...] = ()) -> list[tuple[Part, Node, tuple[int, ...]]]:
        """The sites, each with its path in `as_printed(term)`."""
        if not is_mark(term):
            return [site for k, arg in enumerate(term.args) for site in self.found_in(arg, (*path, k))]
        own = [] if term.data.name == _SHOWN else [(*self.sites[int(term.data.name.removeprefix(_SITE))], path)]
        return own + self.found_in(term.args[0], path)
