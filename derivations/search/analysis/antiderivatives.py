"""A guess at an antiderivative, which the kernel checks by differentiating.

Each monomial of the body suggests functions whose derivatives would have it, and those derivatives suggest more. The
body is then sought as a combination of them all. That takes in substitution, parts and partial fractions at once.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from flint import fmpq

from derivations.kernel import polynomials as poly
from derivations.kernel.analysis.slopes import slope
from derivations.kernel.context import Context
from derivations.kernel.intervals import NEGATIVE, POSITIVE
from derivations.kernel.polynomials import Monomial, Poly, monomial_term, term_of
from derivations.kernel.terms import (
    ONE,
    TRUE,
    ZERO,
    Term,
    add,
    body_at,
    log,
    make,
    mentions,
    sqrt,
    substitute,
    subterms,
)
from derivations.search.analysis.linear import combination
from derivations.search.analysis.shared import by_variable

MOST_ROUNDS, MOST_CANDIDATES = 9, 40
_PARTNERS = {"sin": "cos", "cos": "sin"}


def antiderivative(context: Context, body: Term, x: Term, spend: Callable[[float], None]) -> Term | None:
    """The context knows where x lies."""
    guesser, target = _Guesser(context, x), context.poly(body)
    own = list(by_variable(target, x))
    slopes: dict[Term, Poly] = {}

    def solved_with(candidates: Iterable[Term]) -> Term | None:
        for candidate in candidates:
            if candidate not in slopes and len(slopes) < MOST_CANDIDATES + len(own):
                spend(0.15 + candidate.size / 60)
                slopes[candidate] = guesser.slope(candidate)
        spend(len(slopes) / 8)
        weights = combination(context, x, target, list(slopes.values()))
        return None if weights is None else add(term_of(c) * list(slopes)[k] for k, c in sorted(weights.items()))

    seen, newest = dict.fromkeys(own), own
    highest = max((dict(m).get(x, 0) for m in own), default=0)
    # A power whose exponent is a symbol leads on for ever, at ever longer coefficients.
    is_endless = any(base.op == "exp" and any(t.op == "log" for t in subterms(base)) for m in own for base, _ in m)
    for turn in range(MOST_ROUNDS):
        if found := solved_with(candidate for m in newest for candidate in guesser.elementary(m)):
            return found
        brought = (m for p in slopes.values() for m in by_variable(p, x))
        newest = [m for m in dict.fromkeys(brought) if m not in seen and dict(m).get(x, 0) <= highest + 1]
        seen |= dict.fromkeys(newest)
        if not newest or len(slopes) >= MOST_CANDIDATES or (is_endless and turn >= _logarithms(own)):
            break
    slopes.clear()
    return solved_with(candidate for m in own for candidate in guesser.incomplete(m))


def _logarithms(monomials: list[Monomial]) -> int:
    """The highest power of one, each of which takes a round to remove."""
    return max((int(fmpq(e).ceil()) for m in monomials for base, e in m if base.op == "log"), default=0)


class _Guesser:
    def __init__(self, context: Context, x: Term) -> None:
        self.context, self.x = context, x

    def slope(self, term: Term) -> Poly:
        return self.context.poly(slope(term, self.x).value)

    def elementary(self, m: Monomial) -> Iterator[Term]:
        x, exponentials = self.x, tuple(power for power in m if power[0].op == "exp")
        exponent = add(e * base.argument for base, e in exponentials)
        yield from self._undone(m, m, exponent) if exponentials else ()
        for base, e in (power for power in m if power not in exponentials):
            without = poly.times(m, ((base, -1),))
            if base.op in _PARTNERS:
                partner = make(_PARTNERS[base.op], base.argument)
                yield from self._undone(m, poly.times(without, ((partner, 1),)), base.argument)
            elif base.op == "pow" and not mentions(base.exponent, x):  # of a base that may not be positive
                yield base.base ** self.context.normal(e * base.exponent + dict(m).get(base.base, 0) + 1)
            elif base.op == "derivative":
                yield from self._undone(m, poly.times(without, ((body_at(base, base.point), 1),)), base.point)
            elif e != -1 and (base is not x or not exponentials):
                yield from self._undone(m, poly.times(m, ((base, 1),)), base)
            if e <= -1 and isinstance(e, int) and not exponentials:
                signs = self.context.factor_sign(base)
                yield log(base if signs == POSITIVE else -base if signs == NEGATIVE else make("abs", base))
                yield from self._of_quadratic(base, is_root=False) if base.op == "add" else ()
        plain = tuple(power for power in m if power[0].op not in _PARTNERS)
        if not exponentials or any(base.op not in ("var", "exp") for base, _ in plain):
            yield monomial_term(poly.times(plain, ((x, 1),)))
        if any(base.op == "add" and e < 0 for base, e in m) and isinstance(degree := dict(m).get(x, 0), int):
            yield from (x**k for k in range(1, min(degree, 8) + 2))
        if roots := [(base, 1) for base, e in m if e.denominator == 2 and base.op != "exp"]:
            yield from self._of_quadratic(monomial_term(tuple(roots)), is_root=True)
        if (parts := self._quadratic(exponent)) and self.context.formula(parts[0] < 0) is TRUE:
            yield make("erfc", self.context.normal(sqrt(-parts[0]) * (x + parts[1] / (2 * parts[0]))))

    def _undone(self, m: Monomial, outer: Monomial, inner: Term) -> Iterator[Term]:
        """`outer`, less what the chain rule would bring from `inner`, if no denominator is then worse than in m."""
        for brought in by_variable(self.slope(inner), self.x):
            found = poly.times(outer, poly.raised(brought, -1))
            if found and all(e >= min(dict(m).get(base, 0), 0) or base.op == "exp" for base, e in found):
                yield monomial_term(found)

    def _quadratic(self, term: Term) -> tuple[Term, Term, Term] | None:
        parts = by_variable(self.context.poly(term), self.x)
        square, line, constant = (parts.pop(m, {}) for m in (((self.x, 2),), ((self.x, 1),), ()))
        return None if parts or not square else (term_of(square), term_of(line), term_of(constant))

    def _of_quadratic(self, term: Term, is_root: bool) -> Iterator[Term]:
        if not (parts := self._quadratic(term)):
            return
        (a, b, c), normal = parts, self.context.normal
        middle, discriminant = 2 * a * self.x + b, b**2 - 4 * a * c
        is_open, has_roots = (self.context.sign(self.context.poly(t)) for t in (a, discriminant))
        if not is_root and has_roots == NEGATIVE:
            yield make("atan", normal(middle / sqrt(-discriminant)))
        elif is_root and is_open == NEGATIVE and has_roots == POSITIVE:
            yield make("asin", normal(-middle / sqrt(discriminant)))
        elif is_root and is_open == POSITIVE:
            yield log(normal(middle + 2 * sqrt(a) * sqrt(term)))

    def incomplete(self, m: Monomial) -> Iterator[Term]:
        """The incomplete gamma function for x**s * exp(-c*x**p) or x**s * log(c/x)**t; beta for x**s * (1 - x)**t."""
        x, normal = self.x, self.context.normal
        if self.context.factor_sign(x) != POSITIVE:
            return
        rates = by_variable(poly.plus(*(poly.scaled(self.slope(log(base)), e) for base, e in m)), x)
        shape = term_of(rates.pop(((x, -1),), {})) + 1
        for rest, weight in rates.items() if len(rates) == 1 else ():
            if not rest or (len(rest) == 1 and rest[0][0] is x and rest[0][1] > -1):
                power = fmpq(rest[0][1] + 1 if rest else 1)
                yield make("gammainc", normal(shape / power), normal(-term_of(weight) / power * x**power))
            elif len(rest) == 2 and dict(rest).get(x) == -1 and all(e == -1 for _, e in rest):
                (inner,) = (base for base, _ in rest if base is not x)
                if not mentions(rate := normal(x * slope(inner, x).value), x):
                    yield make("gammainc", normal(term_of(weight) / rate + 1), normal(-shape * inner / rate))
            elif len(rest) == 1 and rest[0][1] == -1 and normal(substitute(rest[0][0], {x: ONE})) is ZERO:
                yield make("betainc", normal(shape), normal(1 - term_of(weight) / substitute(rest[0][0], {x: ZERO})), x)
