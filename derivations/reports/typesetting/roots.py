"""SymPy takes a number out of a root as it builds it: sqrt(u/(2*n)) becomes sqrt(2)*sqrt(u/n)/2. This puts it back."""

from __future__ import annotations

from math import gcd

from derivations.kernel.terms import HALF, ONE, Term, mul, num, sqrt


def rejoined(term: Term) -> Term:
    """Of a product or quotient, with the same value and domain."""
    top, bottom = (_factors(side) for side in (term.args if term.op == "div" else (term, ONE)))
    roots = [factor for factor in top if factor.op == "pow" and factor.exponent is HALF]
    number = next((root for root in roots if _is_natural(root.base)), None)
    root = next((root for root in roots if root.base.op != "num"), None)
    if number is None or root is None:
        return term
    count, inside = number.base, root.base
    above, below = (_factors(side) for side in (inside.args if inside.op == "div" else (inside, ONE)))
    shared = gcd(int(count.data.p), int(bottom[0].data.p)) if _is_natural(bottom[0]) else 1
    if shared > 1:
        bottom[0], below = num(bottom[0].data / shared), _scaled(below, num(shared))
    above = _scaled(above, num(count.data / shared))
    top[top.index(root)] = sqrt(_quotient(above, below))
    top.remove(number)
    return _quotient(top, bottom)


def _factors(term: Term) -> list[Term]:
    return list(term.args) if term.op == "mul" else [term]


def _is_natural(term: Term) -> bool:
    return term.op == "num" and term.data.q == 1 and term.data > 0


def _scaled(parts: list[Term], count: Term) -> list[Term]:
    return [num(count.data * parts[0].data), *parts[1:]] if parts[0].op == "num" else [count, *parts]


def _quotient(top: list[Term], bottom: list[Term]) -> Term:
    above, below = (mul(factor for factor in side if factor is not ONE) for side in (top, bottom))
    return above if below is ONE else above / below
