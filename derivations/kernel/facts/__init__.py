"""The table of facts: the mathematics that the kernel takes on trust.

A fact is a function from terms to a formula that holds for all values of its variables, in the total logic of
`terms.py`. Its side conditions are its premises; it raises `RejectedError` on terms of the wrong form.
"""

from derivations.kernel.facts import (
    algebras,
    analysis,
    arrays,
    elementary,
    information,
    integrals,
    limits,
    logic,
    probability,
    renaming,
    sums,
)
from derivations.kernel.facts.table import FACTS, fact

__all__ = [
    "FACTS",
    "algebras",
    "analysis",
    "arrays",
    "elementary",
    "fact",
    "information",
    "integrals",
    "limits",
    "logic",
    "probability",
    "renaming",
    "sums",
]
