"""The error, gamma, beta and Lambert functions."""

from math import factorial

from flint import acb, arb, ctx, fmpq

from derivations.kernel.intervals import EVERYTHING, OF_SIGNS, POSITIVE
from derivations.kernel.numbers import Number, OutOfReachError, power, product, quotient
from derivations.kernel.operators.rows import Operator, always, by_arb, named, natural, reals, span
from derivations.kernel.terms import HALF, PI, Term, all_of, eq, exp, implies, is_integer, log, make, negation, sqrt

LARGEST_SHAPE = 10**12  # of an incomplete function; Arb's time grows with it
HIGHEST_ORDER = 100


def _no_pole(x: Term) -> Term:
    return implies(x <= 0, negation(make("integer", x)))


def _gamma(x: Number) -> Number:
    return fmpq(factorial(int(x.p) - 1)) if isinstance(x, fmpq) and x.q == 1 and x <= 1000 else arb(x).gamma()


def _beta(a: Number, b: Number) -> Number:
    top = product(_gamma(a), _gamma(b))
    return quotient(top, _gamma(a + b)) if a + b > 0 else top * arb(a + b).rgamma()


def _polygamma(order: Number, x: Number) -> Number:
    if not order <= HIGHEST_ORDER:
        raise OutOfReachError
    return acb(x).polygamma(acb(order)).real


def _moderate(*shapes: Number) -> None:
    if not all(1 / fmpq(LARGEST_SHAPE) ** 3 <= shape <= LARGEST_SHAPE for shape in shapes):
        raise OutOfReachError


def _lower_gamma(a: Number, x: Number) -> Number:
    _moderate(a)
    if x == 0:
        return fmpq(0)
    direct = arb(x).gamma_lower(arb(a), regularized=1)  # which is often NaN near the mean
    return direct if direct.rel_accuracy_bits() > 20 else 1 - _upper_gamma(a, x)


def _upper_gamma(a: Number, x: Number) -> Number:
    _moderate(a)
    return fmpq(1) if x == 0 else arb(x).gamma_upper(arb(a), regularized=1)


def _lower_beta(a: Number, b: Number, x: Number) -> Number:
    _moderate(a, b)
    if x == 0 or x == 1 or b == 1:
        return power(x, a)
    if a + b > 40 and (summed := _beta_by_series(arb(a), arb(b), arb(x))) is not None:
        return summed
    return arb(x).beta_lower(arb(a), arb(b), regularized=1)


def _beta_by_series(a: arb, b: arb, x: arb) -> arb | None:
    """The smaller tail, by a series of positive terms. At large shapes, Arb's own choice can take seconds."""
    is_upper = bool(x * (a + b + 2) > a + 1)
    a, b, x = (b, a, 1 - x) if is_upper else (a, b, x)
    for terms in 128, 512, 2048:  # Arb bounds the rest
        series = acb(x).hypgeom([a + b, 1], [a + 1], n=terms).real
        if series.rel_accuracy_bits() > ctx.prec - 16:
            tail = x**a * (1 - x) ** b * (a + b).gamma() / ((a + 1).gamma() * b.gamma()) * series
            return 1 - tail if is_upper else tail
    return None


def _erfc_laws(f: Term, x: Term) -> list[Term]:
    """Bounds on the Mills ratio."""
    bell = 2 * exp(-(x**2)) / sqrt(PI)
    return [implies(x >= 0, all_of(f > bell / (x + sqrt(x**2 + 2)), f <= bell / (x + sqrt(x**2 + 4 / PI))))]


def _gamma_laws(f: Term, x: Term) -> list[Term]:
    """The recurrence, reflection, Stirling's bounds and Wendel's."""
    error, half_on = log(f) - (log(2 * PI) / 2 + (x - HALF) * log(x) - x), make("gamma", x + HALF)
    return [
        eq(make("gamma", x + 1), x * f),
        implies(negation(make("integer", x)), eq(f * make("gamma", 1 - x) * make("sin", PI * x), PI)),
        implies(x > 0, all_of(error > 0, error < 1 / (12 * x))),
        implies(x > 0, all_of(half_on < sqrt(x) * f, half_on > x * f / sqrt(x + HALF))),
    ]


def _polygamma_laws(f: Term, n: Term, x: Term) -> list[Term]:
    return [
        eq(make("polygamma", n, x + 1), f + (-1) ** n * make("factorial", n) / x ** (n + 1)),
        implies(eq(n, 0), all_of(f > log(x) - 1 / x, f < log(x) - 1 / (2 * x))),
        implies(eq(n, 1), all_of(f > 1 / x, f < 1 / x + 1 / x**2)),
    ]


def _lower_gamma_laws(f: Term, a: Term, x: Term) -> list[Term]:
    """The recurrence, and Chernoff's bounds on the two tails."""
    tail = (x / a) ** a * exp(a - x)
    return [
        eq(make("gammainc", a + 1, x), f - x**a * exp(-x) / make("gamma", a + 1)),
        implies(x <= a, f <= tail),
        implies(x >= a, 1 - f <= tail),
    ]


ROWS = (
    Operator(
        "erfc",
        by_arb(arb.erfc, {0: 1}),
        range=always("(0, 2)"),
        falls=EVERYTHING,
        partials=lambda x: [-2 * exp(-(x**2)) / sqrt(PI)],
        cases=lambda x: [(eq(x, 0), 1)],
        mirror=2,
        laws=_erfc_laws,
        inverse=lambda y: [make("erfinv", 1 - y)],
        text=("erfc",),
        sympy="erfc",
        latex=named("erfc"),
    ),
    Operator(
        "erf",
        by_arb(arb.erf, {0: 0}),
        range=always("(-1, 1)"),
        rises=EVERYTHING,
        means=lambda x: 1 - make("erfc", x),
        inverse=lambda y: [make("erfinv", y)],
        text=("erf",),
        sympy="erf",
        latex=named("erf"),
    ),
    Operator(
        "erfinv",
        lambda y: fmpq(0) if y == 0 else arb(y).erfinv(),
        domain=lambda y: all_of(y > -1, y < 1),
        rises=EVERYTHING,
        partials=lambda y: [sqrt(PI) / 2 * exp(make("erfinv", y) ** 2)],
        cases=lambda y: [(eq(y, 0), 0)],
        mirror=0,
        laws=lambda f, y: [eq(make("erf", f), y)],
        inverse=lambda x: [make("erf", x)],
        text=("erfinv",),
        sympy="erfinv",
        latex=named("erfinv"),
    ),
    Operator(
        "Phi",  # the standard normal distribution function
        lambda x: fmpq(1, 2) if x == 0 else (-x / arb(2).sqrt()).erfc() / 2,
        range=always("(0, 1)"),
        rises=EVERYTHING,
        means=lambda x: make("erfc", -x / sqrt(2)) / 2,
        inverse=lambda p: [sqrt(2) * make("erfinv", 2 * p - 1)],
        text=("Phi", "Φ"),
        latex=(r"\Phi",),
    ),
    Operator(
        "gamma",
        _gamma,
        domain=_no_pole,
        range=lambda x: OF_SIGNS[POSITIVE] if x.signs == POSITIVE else EVERYTHING,
        rises=span("[731/500, oo)"),
        falls=span("(0, 1461/1000]"),
        partials=lambda x: [make("gamma", x) * make("polygamma", 0, x)],
        smooth=lambda x: x > 0,
        cases=lambda x: [(is_integer(x), make("factorial", x - 1)), (eq(x, HALF), sqrt(PI))],
        ratio=lambda x: x,
        laws=_gamma_laws,
        text=("gamma", "Γ"),
        sympy="gamma",
        latex=(r"\Gamma",),
    ),
    Operator(
        "loggamma",
        by_arb(arb.lgamma, {1: 0, 2: 0}),
        domain=lambda x: x > 0,
        range=always("(-1/8, oo)"),
        rises=span("[731/500, oo)"),
        falls=span("(0, 1461/1000]"),
        partials=lambda x: [make("polygamma", 0, x)],
        cases=lambda x: [(x > 0, log(make("gamma", x)))],
        text=("loggamma", "gammaln", "lgamma"),
        sympy="loggamma",
        latex=named("loggamma"),
    ),
    Operator(
        "polygamma",  # of order 0 it is the digamma function
        _polygamma,
        takes=reals("order", "argument"),
        domain=lambda n, x: all_of(natural(n), x > 0),
        partials=lambda n, x: [None, make("polygamma", n + 1, x)],
        laws=_polygamma_laws,
        text=("polygamma",),
        sympy="polygamma",
        latex=named("polygamma"),
    ),
    Operator(
        "beta",
        _beta,
        takes=reals("left", "right"),
        domain=lambda a, b: all_of(_no_pole(a), _no_pole(b)),
        range=lambda a, b: OF_SIGNS[POSITIVE] if a.signs == b.signs == POSITIVE else EVERYTHING,
        means=lambda a, b: make("gamma", a) * make("gamma", b) / make("gamma", a + b),
        text=("beta",),
        sympy="beta",
        latex=(r"\mathrm{B}", *named("B", "Beta")),
    ),
    Operator(
        "gammainc",  # regularised, as are the next two, with SciPy's names and order of arguments
        _lower_gamma,
        takes=reals("shape", "argument"),
        domain=lambda a, x: all_of(a > 0, x >= 0),
        range=always("[0, 1)"),
        rises=EVERYTHING,
        partials=lambda a, x: [None, x ** (a - 1) * exp(-x) / make("gamma", a)],
        smooth=lambda a, x: all_of(a > 0, x > 0),
        continuous=lambda a, x: all_of(a > 0, x >= 0),
        cases=lambda a, x: [(eq(x, 0), 0), (eq(a, 1), 1 - exp(-x)), (eq(a, HALF), make("erf", sqrt(x)))],
        laws=_lower_gamma_laws,
        text=("gammainc",),
        latex=named("gammainc"),
    ),
    Operator(
        "gammaincc",
        _upper_gamma,
        takes=reals("shape", "argument"),
        domain=lambda a, x: all_of(a > 0, x >= 0),
        range=always("(0, 1]"),
        falls=EVERYTHING,
        means=lambda a, x: 1 - make("gammainc", a, x),
        text=("gammaincc",),
        latex=named("gammaincc"),
    ),
    Operator(
        "betainc",
        _lower_beta,
        takes=reals("left", "right", "argument"),
        domain=lambda a, b, x: all_of(a > 0, b > 0, x >= 0, x <= 1),
        range=always("[0, 1]"),
        rises=EVERYTHING,
        partials=lambda a, b, x: [None, None, x ** (a - 1) * (1 - x) ** (b - 1) / make("beta", a, b)],
        smooth=lambda a, b, x: all_of(a > 0, b > 0, x > 0, x < 1),
        continuous=lambda a, b, x: all_of(a > 0, b > 0, x >= 0, x <= 1),
        cases=lambda a, b, x: [(eq(x, 0), 0), (eq(x, 1), 1), (eq(b, 1), x**a), (eq(a, 1), 1 - (1 - x) ** b)],
        laws=lambda f, a, b, x: [
            eq(f, 1 - make("betainc", b, a, 1 - x)),
            eq(make("betainc", a + 1, b, x), f - x**a * (1 - x) ** b / (a * make("beta", a, b))),
        ],
        text=("betainc",),
        latex=named("betainc"),
    ),
    Operator(
        "lambertw",  # the principal branch
        by_arb(arb.lambertw, {0: 0}),
        domain=lambda x: x >= -exp(-1),
        range=always("[-1, oo)"),
        rises=EVERYTHING,
        partials=lambda x: [1 / (x + exp(make("lambertw", x)))],
        smooth=lambda x: x > -exp(-1),
        continuous=lambda x: x >= -exp(-1),
        cases=lambda x: [(eq(x, 0), 0), (eq(x, exp(1)), 1), (eq(x, -exp(-1)), -1)],
        laws=lambda f, x: [eq(f * exp(f), x), implies(x > 0, eq(f, log(x) - log(f)))],
        inverse=lambda w: [w * exp(w)],
        text=("LambertW", "lambertw"),
        sympy="LambertW",
        latex=(r"\mathrm{W}", *named("W", "LambertW")),
    ),
)
