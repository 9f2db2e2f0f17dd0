"""Shannon's inequalities. An entropy is no new kind of term: it is the mean of -log P(the value that was drawn).

So it is defined only for discrete quantities, and only if that mean exists.
"""

from collections.abc import Iterable

from derivations.kernel.claims import RejectedError
from derivations.kernel.definedness import defined
from derivations.kernel.facts.table import fact
from derivations.kernel.terms import (
    ONE,
    OUTCOME,
    Term,
    all_of,
    body_at,
    conjuncts,
    eq,
    fresh,
    implies,
    log,
    make,
    mentions,
    substitute,
    var,
)


def entropy(w: Term, quantities: Iterable[Term]) -> Term:
    """The joint one, in nats."""
    own = list(dict.fromkeys(quantities))
    other = fresh(w, w, *own)
    return make("expect", w, -log(make("probability", other, all_of(*(eq(substitute(x, {w: other}), x) for x in own)))))


def measured_by(term: Term, w: Term) -> list[Term]:
    """The quantities at the outcome w, which must be new to it, if it is their entropy. Else nothing."""
    body = body_at(term, w) if term.op == "expect" else term
    if body is term or body.op != "mul" or len(body.args) != 2 or body.args[0] is not -ONE or body.args[1].op != "log":
        return []
    if (chance := body.args[1].argument).op != "probability":
        return []
    other = fresh(w, w, chance)
    parts = conjuncts(body_at(chance, other))
    is_same = (
        p.op == "==" and not mentions(p.right, other) and p.left is substitute(p.right, {w: other}) for p in parts
    )
    return [part.right for part in parts] if all(is_same) else []


def _sets(*entropies: Term) -> tuple[Term, list[list[Term]]]:
    w = fresh(var("ω", OUTCOME), *entropies)
    found = [measured_by(term, w) for term in entropies]
    if not all(found):
        raise RejectedError("expected an entropy")
    return w, found


@fact
def entropy_submodular(first: Term, second: Term, both: Term, common: Term | None = None) -> Term:
    """Each quantity of `both` is one of the first or of the second, and each of `common` is one of either."""
    given = [first, second, both, *filter(None, [common])]
    _, (a, b, union, *shared) = _sets(*given)
    if not {*union} <= {*a, *b} or not all({*own} <= {*a} & {*b} for own in shared):
        raise RejectedError("the quantities do not fit")
    return implies(
        all_of(*map(defined, given)), all_of(both >= 0, (both + common if common else both) <= first + second)
    )


@fact
def entropy_additive(first: Term, second: Term, both: Term) -> Term:
    w, (a, b, union) = _sets(first, second, both)
    if {*union} != {*a, *b}:
        raise RejectedError("the quantities do not fit")

    def algebra(own: list[Term]) -> Term:
        last = make("generated", w, own[-1])
        return make("join", algebra(own[:-1]), last) if own[1:] else last

    premises = *map(defined, (first, second, both)), make("apart", algebra(a), algebra(b))
    return implies(all_of(*premises), eq(both, first + second))
