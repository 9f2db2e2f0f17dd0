"""`H(X, Y | Z)` and `I(X; Y | Z)`, as sums of joint entropies."""

from __future__ import annotations

from dataclasses import replace

from derivations.kernel import terms
from derivations.readers import chance
from derivations.readers.elaborate.conditions import informed_by
from derivations.readers.elaborate.context import Context, Value
from derivations.readers.elaborate.functions import base_of
from derivations.readers.elaborate.marks import meaning, shown_as
from derivations.readers.math.tree import Node


def measure(at: Context, call: Node) -> Value | None:
    if not (found := informed_by(at.scope, call)):
        return None
    w = terms.fresh(chance.OMEGA, at.outcome)
    inner = replace(at, outcome=w, known={}, is_editable=False)
    *groups, given = ([meaning(inner.term(name)) for name in names] for names in found)
    if not all(terms.mentions(x, w) for own in (*groups, given) for x in own):
        return None
    value = chance.information(groups[0], groups[1], given, w) if groups[1:] else chance.entropy(groups[0], given, w)
    base = base_of(at, "log")
    return Value(shown_as(value if base is None else value / terms.log(base), terms.var(str(call), opaque=True)))
