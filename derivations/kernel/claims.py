"""Claims, as people mean them, and the goals in total logic to which they reduce."""

from __future__ import annotations

from typing import NamedTuple, NoReturn, Self

from derivations.kernel.definedness import defined
from derivations.kernel.terms import Term, all_of, conjuncts


class RejectedError(Exception):
    """A certificate, or one step of it, does not show what it is offered for."""


class Checked:
    """What the kernel alone makes, once it has checked a certificate. Unpickling one checks it again."""

    __slots__ = ()

    def __new__(cls, *args: object) -> Self:
        raise TypeError(f"only the kernel makes a {cls.__name__}")

    def __init_subclass__(cls) -> None:
        if not cls.__module__.startswith("derivations.kernel."):
            raise TypeError("only the kernel makes kinds of evidence")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Checked) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash(self.__reduce__())

    @classmethod
    def _made(cls, **parts: object) -> Self:
        self = object.__new__(cls)
        for name, part in parts.items():
            object.__setattr__(self, name, part)
        return self


class Goal(NamedTuple):
    """Wherever all the hypotheses hold, so does the conclusion. Nothing is said of definedness."""

    given: tuple[Term, ...]
    shows: Term

    def assuming(self, *formulas: Term) -> Goal:
        return Goal(conjuncts(*self.given, *formulas), self.shows)

    def showing(self, formula: Term) -> Goal:
        return Goal(self.given, formula)


class Claim(NamedTuple):
    """Wherever the hypotheses are defined and hold, the conclusion is defined and holds."""

    given: tuple[Term, ...]
    shows: Term

    def goal(self) -> Goal:
        return Goal(conjuncts(*map(meaning, self.given)), meaning(self.shows))


def meaning(formula: Term) -> Term:
    """ "Is defined and holds", as a formula of the total logic."""
    if formula.op == "and":
        return all_of(*map(meaning, formula.args))
    return all_of(defined(formula), formula)
