"""Time in a statement that has one independent sample: where it is spoken of, time k is that of the k-th draw."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import sympy

from derivations.kernel.claims import Claim
from derivations.kernel.terms import LEVELS, Term, conjuncts, forall, implies, is_number, make, subterms
from derivations.readers import sympy_vocabulary as words


def with_clock(claim: Claim, proof_has_time: Callable[[], bool]) -> Claim:
    """With the hypotheses that each draw is known at its time, and independent of all that came before."""
    samples = [t for t in subterms(*claim.given) if t.op == "mutual"]
    if len(samples) != 1 or samples[0] not in claim.given or samples[0].body.op != "generated":
        return claim
    if not has_time(*claim.given, claim.shows) and not proof_has_time():
        return claim
    i, draw, where = samples[0].args
    said = make("known", *draw.args, i), make("independent", *draw.args, i - 1)
    return Claim(conjuncts(*claim.given, *(forall(i, implies(where, part)) for part in said)), claim.shows)


def has_time(*read: Term) -> bool:
    return any(is_number(t.args[k]) for t in subterms(*read) for k in LEVELS.get(t.op, ()))


def is_time(level: Any) -> bool:
    """Of what stands after `given=`."""
    level = words.expression(level)
    if isinstance(level, words.Generated):
        return any(map(is_time, level.args))
    return not any(name.random or name.sort == words.ALGEBRA for name in level.atoms(words.Name))


def speaks_of_time(expr: sympy.Basic) -> bool:
    timed = expr.atoms(words.E, words.P, words.Known, words.Independent)
    return any(is_time(level) for part in timed for level in part.args[1:])
