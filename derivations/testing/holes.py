"""Inputs that the hypotheses allow, but at which the formula is undefined, so that no code can be tested there."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain

from derivations.kernel.enclosures import UndefinedError, UnknownError
from derivations.kernel.terms import Term, make, mul, subterms
from derivations.numeric.boxes import factors
from derivations.testing.certified import certified
from derivations.testing.diagnosis import listed
from derivations.testing.sampling import Sampler, Values

_MOST_SHOWN = 3


def holes(sampler: Sampler, seen: Iterable[Values]) -> str | None:
    """A warning that shows one such input for each part that can be undefined. `seen` are some that a run met."""
    term, found = sampler.bound.term, dict[Term, Values]()
    for values in chain(sampler.outside_the_domain(), seen):
        try:
            certified(term, sampler.inputs.point(values, ()), 3)
        except UndefinedError as error:
            found.setdefault(error.args[0] if error.args else term, values)
        except UnknownError:
            continue
    if not found:
        return None
    lines = [f"  {part} is undefined at {listed(values)}" for part, values in found.items()][:_MOST_SHOWN]
    rewrites = [f"write {new} for {old}" for part in found for old, new in _with_xlogy(term, part)[:1]]
    offers = [*rewrites[:_MOST_SHOWN], "give the value there with Piecewise((value, condition), (formula, True))"]
    return "\n".join(
        [
            "the hypotheses allow inputs at which the formula is undefined, and the code was not tested there:",
            *lines,
            f"To test it, {', or '.join(offers)}. To leave them out, add a hypothesis.",
        ]
    )


def _with_xlogy(term: Term, logarithm: Term) -> list[tuple[Term, Term]]:
    """The products of the logarithm with a factor of its argument, each as an `xlogy`, which is 0 at 0."""
    if logarithm.op != "log":
        return []
    inside = factors(logarithm.argument)
    products = (factors(t)[0] for t in subterms(term) if t.op == "mul")
    weights = (w for tops in products if logarithm in tops for w in tops if w in inside[0] and w.op != "num")
    return [(mul([w, logarithm]), make("xlogy", w, logarithm.argument)) for w in weights]
