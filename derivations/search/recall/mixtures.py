"""A convex function at the mean of many points, which its definition gives for two."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derivations.kernel import polynomials as poly
from derivations.kernel import terms
from derivations.kernel.arrays import forms
from derivations.kernel.context import context_of
from derivations.kernel.terms import INFINITY, OUTCOME, Term, make
from derivations.search.tactics.shapes import coefficient, outer_subterms, replaced
from derivations.theory.readings import Known

_PLACE = terms.var("·value")


def mixtures(known: Known, sides: Sequence[Term]) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Jensen's inequality for each sum or expectation of the function's values, with what it asks of the weights."""
    function = known.formula.left
    for side in sides if function.op == "call" and len(function.args) == 1 else ():
        for mean in (t for t in outer_subterms(side) if t.op == "expect" or (t.op == "sum" and t.high is not INFINITY)):
            values = (t for t in outer_subterms(mean.body) if t.data == function.data and mean.variable in t.free)
            for value in (value for value in values if value.op == "call" and len(value.args) == 1):
                for weight in terms.ordered(_weights(side, mean, value)):
                    point = _mean(mean, value.args[0] if weight is terms.ONE else weight * value.args[0])
                    formula = make(known.formula.op, terms.call(function.data, point), _mean(mean, weight * value))
                    yield formula, _conditions(mean, weight)


def _weights(side: Term, mean: Term, value: Term) -> set[Term]:
    """Guesses: as the step has them before the sum and inside it, or else all the same."""
    if mean.variable.sort == OUTCOME:
        return {terms.ONE}
    context = context_of(())
    shares = (context.poly(replaced(whole, part, _PLACE)) for whole, part in ((side, mean), (mean.body, value)))
    printed = terms.mul(poly.term_of(coefficient(share, ((_PLACE, 1),))) for share in shares)
    return {context.normal(printed), context.normal(1 / (mean.high - mean.low + 1))}


def _mean(mean: Term, body: Term) -> Term:
    def of(number: Term) -> Term:
        return make(mean.op, mean.variable, number, *mean.args[2:])

    return forms.entrywise(of, body) if terms.is_array(body) else of(body)


def _conditions(mean: Term, weight: Term) -> tuple[Term, ...]:
    if mean.op == "expect":
        return ()
    in_range = terms.in_range(mean.variable, mean.low, mean.high)
    return terms.forall(mean.variable, terms.implies(in_range, weight >= 0)), terms.eq(_mean(mean, weight), 1)
