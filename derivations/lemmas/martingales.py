"""The moment generating function of a sum of martingale differences, by the tower rule.

This is a lemma like any other: an audit that uses it checks it.
"""

from __future__ import annotations

from typing import Any

from sympy import Eq, IndexedBase, Sum, exp, oo, symbols

from derivations.lemmas.hints import induct, rule
from derivations.lemmas.instances import F
from derivations.lemmas.proofs import Lemma
from derivations.readers.sympy_vocabulary import E, ForAll, Generated, Independent, Known, Random

i, j, k, first, last = symbols("i j k first last", integer=True)
Y, D, psi = Random("Y"), Random("D"), IndexedBase("psi")


def _total(end: Any) -> Any:
    return Y + Sum(D[i], (i, first, end))


def _bound(end: Any) -> Any:
    return E(exp(Y)) * exp(Sum(psi[i], (i, first, end)))


def _bounded_up_to(end: Any) -> Any:
    return E(exp(_total(end))) <= _bound(end)


mgf_of_sum = Lemma(
    "mgf-of-a-sum",
    title="Conditional bounds on moment generating functions multiply",
    given=[
        last >= first - 1,
        Known(Y, first - 1),
        E(exp(Y)) < oo,
        ForAll((i, first, last), Known(D[i], i)),
        ForAll((i, first, last), E(exp(D[i]), given=i - 1) <= exp(psi[i])),
    ],
    shows=_bounded_up_to(last),
)
_past, _next, _within = exp(_total(k)), exp(D[k + 1]), [k >= first - 1, k + 1 <= last]
_known = mgf_of_sum.step(Known(_past, k), given=_within)
_one_more = mgf_of_sum.step(E(_next, given=k) <= exp(psi[k + 1]), given=_within)
_split = mgf_of_sum.step(Eq(exp(_total(k + 1)), _past * _next), given=_within, alone=True)
_exists = mgf_of_sum.step(
    [E(_past * E(_next, given=k)) < oo, E(_past * _next) < oo, E(exp(_total(k + 1))) < oo],
    given=[*_within, E(_past) < oo],
    by=[
        _known,
        _one_more,
        _split,
        rule("dominated", _past * E(_next, given=k), 0, _past * exp(psi[k + 1])),
        rule("product_integrable", _past, _next, k),
        rule("same_mean", exp(_total(k + 1)), _past * _next),
    ],
)
_inductive = (
    mgf_of_sum.chain(E(exp(_total(k + 1))), given=[*_within, _bounded_up_to(k)])
    .eq(E(_past * _next), by=[_exists, _split, rule("same_mean", exp(_total(k + 1)), _past * _next)])
    .eq(E(E(_past * _next, given=k)), by=[_exists, rule("tower", _past * _next, k)])
    .eq(
        E(_past * E(_next, given=k)),
        by=[
            _exists,
            _known,
            rule("tower", _past * _next, k),
            rule("known_factor", _past, _next, k),
            rule("same_mean", E(_past * _next, given=k), _past * E(_next, given=k)),
        ],
    )
    .le(exp(psi[k + 1]) * E(_past), by=[_exists, _one_more])
    .le(_bound(k + 1))
)
_always = mgf_of_sum.step(_bounded_up_to(k), given=[k >= first - 1, k <= last], by=[_inductive, induct(k)])
mgf_of_sum.qed(by=_always(k=last))


def martingale(
    increment: Any, exponent: Any, over: tuple[Any, Any, Any], *steps: Any, start: Any = 0, past: Any = None
) -> list[Any]:
    """`E(exp(Sum(increment))) <= exp(Sum(exponent))`, both sums over `(i, low, high)`.

    Each increment must be known at time i, and have `E(exp(increment), given=i - 1) <= exp(exponent)`: by the
    hypotheses, or by these steps. A `start`, known before the first increment, is added to their sum; `E(exp(start))`
    then multiplies the bound. `past` is what is known at time i, if that is not F[i].
    """
    index, low, high = over
    values = {Y: start, D[index]: increment, psi[index]: exponent} | ({} if past is None else {F[index]: past})
    return [*steps, mgf_of_sum(values, first=low, last=high)]


mgf_of_independent_sum = Lemma(
    "mgf-of-an-independent-sum",
    title="Bounds on the moment generating functions of independent variables multiply",
    given=[
        last >= first - 1,
        Independent(D[i], (i, first, last)),
        ForAll((i, first, last), E(exp(D[i])) <= exp(psi[i])),
    ],
    shows=E(exp(Sum(D[i], (i, first, last)))) <= exp(Sum(psi[i], (i, first, last))),
)
_now, _before = (Generated(D[j], over=(j, first, end)) for end in (i, i - 1))
_given_past = mgf_of_independent_sum.step(
    E(exp(D[i]), given=_before) <= exp(psi[i]),
    given=[i >= first, i <= last],
    by=rule("independent_mean", exp(D[i]), _before),
)
mgf_of_independent_sum.qed(by=martingale(D[i], psi[i], (i, first, last), _given_past, past=_now))


def independent_sum(term: Any, exponent: Any, over: tuple[Any, Any, Any], *steps: Any) -> list[Any]:
    """As `martingale`, for independent terms that each have `E(exp(term)) <= exp(exponent)`."""
    index, low, high = over
    return [*steps, mgf_of_independent_sum({D[index]: term, psi[index]: exponent}, first=low, last=high)]
