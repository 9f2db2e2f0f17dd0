"""The meaning of terms, written again on mpmath, with nothing of the kernel's arithmetic. None is undefined."""

import operator
from itertools import accumulate

import mpmath
from flint import arb, fmpq


def mpf(x):
    if isinstance(x, fmpq):
        return mpmath.mpf(int(x.p)) / int(x.q)
    if not x.is_finite():
        return mpmath.inf if x > 0 else -mpmath.inf
    mantissa, exponent = x.man_exp()
    return mpmath.ldexp(int(mantissa), int(exponent))


def holds_value(enclosure, expected):
    """Whether the rational or ball contains the value, which is itself good to 500 bits."""
    with mpmath.workprec(600):
        centre, radius = (enclosure, fmpq(0)) if isinstance(enclosure, fmpq) else (enclosure.mid(), enclosure.rad())
        return abs(mpf(centre) - expected) <= mpf(radius) + mpmath.ldexp(abs(expected) + 1e-60, -500)


def _power(base, exponent):
    if (base < 0 and not mpmath.isint(exponent)) or (base == 0 and exponent < 0):
        return None
    return base**exponent


def _on_naturals(function):
    return lambda *args: function(*args) if all(mpmath.isint(x) and x >= 0 for x in args) else None


def _where(domain, function):
    return lambda *args: function(*args) if domain(*args) else None


def _no_poles(*args):
    return not any(x <= 0 and mpmath.isint(x) for x in args)


REFERENCE = {
    "pi": lambda: +mpmath.pi,
    "add": lambda *parts: mpmath.fsum(parts),
    "mul": lambda *parts: mpmath.fprod(parts),
    "div": lambda a, b: a / b if b else None,
    "pow": _power,
    "log": lambda x: mpmath.log(x) if x > 0 else None,
    "abs": abs,
    "max": lambda *parts: max(parts),
    "min": lambda *parts: min(parts),
    "ceiling": mpmath.ceil,
    "factorial": _on_naturals(mpmath.factorial),
    "binomial": _on_naturals(mpmath.binomial),
    **{name: getattr(mpmath, name) for name in ("floor", "exp", "sinh", "cosh", "tanh", "sin", "cos")},
    **{name: getattr(mpmath, name) for name in ("expm1", "atan", "erf", "erfc")},
    "log1p": _where(lambda x: x > -1, mpmath.log1p),
    "xlogy": lambda x, y: x if x == 0 else x * mpmath.log(y) if y > 0 else None,
    "tan": mpmath.tan,
    "asin": _where(lambda x: abs(x) <= 1, mpmath.asin),
    "acos": _where(lambda x: abs(x) <= 1, mpmath.acos),
    "atanh": _where(lambda x: abs(x) < 1, mpmath.atanh),
    "erfinv": _where(lambda x: abs(x) < 1, mpmath.erfinv),
    "Phi": mpmath.ncdf,
    "gamma": _where(_no_poles, mpmath.gamma),
    "loggamma": _where(lambda x: x > 0, mpmath.loggamma),
    "polygamma": _where(lambda n, x: mpmath.isint(n) and n >= 0 and x > 0, mpmath.psi),
    "beta": _where(_no_poles, mpmath.beta),
    "gammainc": _where(lambda a, x: a > 0 and x >= 0, lambda a, x: mpmath.gammainc(a, 0, x, regularized=True)),
    "gammaincc": _where(lambda a, x: a > 0 and x >= 0, lambda a, x: mpmath.gammainc(a, x, regularized=True)),
    "betainc": _where(
        lambda a, b, x: a > 0 and b > 0 and 0 <= x <= 1, lambda a, b, x: mpmath.betainc(a, b, 0, x, regularized=True)
    ),
    "lambertw": _where(lambda x: x >= -1 / mpmath.e, lambda x: mpmath.lambertw(x).real),
}
RELATIONS = dict(
    zip(
        ("<=", "<", ">=", ">", "==", "!="),
        (operator.le, operator.lt, operator.ge, operator.gt, operator.eq, operator.ne),
        strict=True,
    )
)


class UnsureError(Exception):
    """The reference cannot tell."""


_COMPUTED = {*REFERENCE, *RELATIONS, "num", "var", "entry", "call", "if", "sum", "product", "oo"}
_COMPUTED |= {"and", "or", "not", "implies", "integer", "forall", "expect", "probability"}


def is_computed(term, bounded=False):
    """Whether `Reading` can evaluate it. With `bounded`, a quantifier over all integers may be tried on a few."""
    if term.op == "forall" and (term.args[0].sort == "real" or (term.args[0].sort == "integer" and not bounded)):
        return False
    if term.op not in _COMPUTED or (term.op in ("call", "var") and term.sort == "formula"):
        return False
    return all(is_computed(a, bounded and term.op in ("and", "forall")) for a in term.args)


class Reading:
    """Evaluates at a sample of the search, which gives each symbol its values. Any set has the elements 0 and 1."""

    def __init__(self, sample):
        self.sample, self.largest, self.work = sample, 1, 0

    def value(self, term, scope):
        op, args = term.op, term.args
        self.work += 1
        if self.work > 30_000:
            raise UnsureError
        if op == "num":
            return mpf(term.data)
        if op == "var":
            return scope[term] if term in scope else _of_sort(term, self.sample[term])
        if op == "if":
            return self.value(args[1] if self.holds(args[0], scope) else args[2], scope)
        if op in ("expect", "probability"):
            read = self.value if op == "expect" else self.holds
            return mpmath.fsum(int(x) if op != "expect" else x for x in self._over(read, term, (0, 1), scope)) / 2
        if op in ("sum", "product"):
            return self._fold(term, scope)
        values = [self.value(a, scope) for a in args]
        if op in ("entry", "call"):
            return _of_sort(term, self.sample.member(term.data, tuple(map(arb, values))))
        self.largest = max(self.largest, *map(abs, values if op == "add" else ()), 1)
        if (op in ("floor", "ceiling") and self._ties(values[0], mpmath.nint(values[0]))) or any(
            abs(x) > 1e300 for x in values
        ):
            raise UnsureError
        if (result := REFERENCE[op](*values)) is None:
            raise UnsureError
        return result

    def holds(self, formula, scope):
        op, args = formula.op, formula.args
        if op in RELATIONS:
            left, right = (self.value(a, scope) for a in args)
            if not self._ties(left, right):
                return RELATIONS[op](left, right)
            if op in ("<", ">", "!=") and not all(map(_is_counted, args)):
                raise UnsureError
            return op in ("<=", ">=", "==")
        if op == "forall":
            return all(self._over(self.holds, formula, range(-1, 14) if args[0].sort == "integer" else (0, 1), scope))
        if op == "integer":
            return self._ties(x := self.value(args[0], scope), mpmath.nint(x))
        if op == "implies":
            return not self.holds(args[0], scope) or self.holds(args[1], scope)
        parts = (self.holds(a, scope) for a in args)
        return any(parts) if op == "or" else all(parts) == (op == "and")

    def _ties(self, a, b):
        return abs(a - b) <= 1e-20 * max(abs(a), self.largest)

    def _over(self, read, binder, values, scope):
        return (read(binder.args[1], {**scope, binder.args[0]: mpmath.mpf(x)}) for x in values)

    def _fold(self, fold, scope):
        first = int(mpmath.nint(self.value(fold.args[2], scope)))
        if fold.args[3].op != "oo":
            last = int(mpmath.nint(self.value(fold.args[3], scope)))
            if last > 12:  # past the integers at which hypotheses are tried
                raise UnsureError
            return REFERENCE["add" if fold.op == "sum" else "mul"](
                *self._over(self.value, fold, range(first, last + 1), scope)
            )
        terms = list(self._over(self.value, fold, range(first, first + 60), scope))
        sums = list(accumulate(terms))
        if fold.op == "sum" and not _has_members(fold):
            if abs(terms[-1]) + abs(terms[-2]) < 1e-25 * abs(sums[-1]):
                return sums[-1]
            rough, fine = (mpmath.richardson(sums[:count])[0] for count in (50, 60))
            if abs(rough - fine) < 1e-22:
                return fine
        raise UnsureError


def _of_sort(term, ball):
    """An element of a set must be one of the two over which quantifiers run."""
    value = mpf(ball.mid())
    return value if term.sort in ("real", "integer") else mpmath.mpf(int(value > 0))


def _is_counted(term):
    """Made of integers alone, so that a tie is a true one."""
    return term.sort != "real" or term.op == "num" or (term.op in ("add", "mul") and all(map(_is_counted, term.args)))


def _has_members(term):
    return term.op in ("entry", "call") or any(map(_has_members, term.args))
