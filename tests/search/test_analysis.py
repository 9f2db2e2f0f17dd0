"""The prover and the hunt on integrals, derivatives, limits, optima and sums under a condition.

A claim is `hypotheses |- conclusion`. One that starts with `doc` also assumes that its terms are defined, as the step
of a document does. Here f, g and p are unknown functions, X is random, and a hypothesis holds for every z and w > 0.
"""

from functools import partial

import pytest

from derivations.kernel.claims import Claim, Goal
from derivations.kernel.definedness import defined
from derivations.kernel.proofs import Proof, replay
from derivations.kernel.terms import OUTCOME, Symbol, call, conjuncts, forall, implies, make, ordered, var
from derivations.readers import text
from derivations.search.analysis.open_ends import from_open_ends
from derivations.search.decide import decide
from derivations.search.engine import Search
from derivations.search.prover import TACTICS, prove
from tests.kernel.analysis import Draw, share_useful

OMEGA, Z, W = var("ω", OUTCOME), var("z"), var("w")
X = call(Symbol("X"), OMEGA)


@pytest.fixture
def read(monkeypatch):
    words = {name: partial(call, Symbol(name)) for name in "fgp"}
    words |= {"Tail": lambda t: make("probability", OMEGA, t < X), "Ex": partial(make, "expect", OMEGA)}
    for name, build in words.items():
        monkeypatch.setitem(text._FUNCTIONS, name, text._Function(1, 2, build))
    monkeypatch.setitem(text._CONSTANTS, "X", X)

    def claim(line):
        given, _, shows = line.removeprefix("doc ").rpartition("|-")
        reader = text.Reader(
            {"n": "integer", "j": "integer", "i": "index", "k": "integer" if "**k" in shows else "real"}
        )
        given, shows = reader.claim(shows.strip(), filter(str.strip, given.split(";")))
        given = [forall(OMEGA, forall(Z, forall(W, implies(W > 0, h)) if W in h.free else h)) for h in given]
        return Claim(conjuncts(*given, *[defined(shows)] * line.startswith("doc ")), shows)

    return claim


AT_ONCE = [
    "Integral(b*s, (s, 0, 1)) == b/2",
    "Integral(x**2, (x, a, b)) == (b**3 - a**3)/3",
    "t > 0 |- Derivative(b*log(t), t) == b/t",
    "Derivative(log(1 + exp(-z)), z) == -1/(1 + exp(z))",
    "Derivative(log(1+exp(-z)), z) == 1/(1 + exp(-z))*Derivative(1 + exp(-z), z)",
    "l > 0 |- Integral(x**2*l*exp(-l*x), (x, 0, oo)) == Integral(2*x*exp(-l*x), (x, 0, oo))",
    "l > 0 |- 2/l*Integral(exp(-l*x), (x, 0, oo)) == 2/l**2",
    "t > 0 |- Integral(exp(-x**2/2), (x, t, oo)) <= Integral(x/t*exp(-x**2/2), (x, t, oo))",
    "t > 0 |- Integral(x*exp(-x**2/2), (x, t, oo))/t == exp(-t**2/2)/t",
    "s > 0 |- Integral(exp(-(x-m)**2/(2*s**2)), (x, -oo, oo)) == s*sqrt(2*pi)",
    "s > 0 |- Integral(x**2*exp(-(x-m)**2/(2*s**2)), (x, -oo, oo))/(s*sqrt(2*pi)) == s**2 + m**2",
    "Integral(exp(t*x - x**2/2), (x, -oo, oo)) == sqrt(2*pi)*exp(t**2/2)",
    "a > 0; l > 0 |- Integral(x**(a-1)*exp(-l*x), (x, 0, oo)) == gamma(a)/l**a",
    "n >= 0 |- Integral(x**n*exp(-x), (x, 0, oo)) == factorial(n)",
    "a > 0; b > 0 |- Integral(x**(a-1)*(1-x)**(b-1), (x, 0, 1)) == beta(a, b)",
    "p > 0 |- Integral(p*x**(p-1)*exp(-x**2), (x, 0, oo)) == gamma(p/2 + 1)",
    "n >= 0 |- Integral(x**n, (x, 0, 1)) == 1/(n+1)",
    "n >= 0 |- Integral(x**n, (x, a, b)) == (b**(n+1) - a**(n+1))/(n+1)",
    "p > 1 |- Integral(x**(-p), (x, 1, oo)) == 1/(p-1)",
    "Integral(1/(1+x**2), (x, -oo, oo)) == pi",
    "Integral(log(x), (x, 0, 1)) == -1",
    "Integral(x*log(x), (x, 0, 1)) == -1/4",
    "T >= 1 |- Integral(1/sqrt(t), (t, 1, T)) == 2*sqrt(T) - 2",
    "y > 0 |- Integral(1/t, (t, 1, y)) == log(y)",
    "Integral(1/(x*(x+1)), (x, 1, oo)) == log(2)",
    "Integral(sin(x)**2, (x, 0, pi)) == pi/2",
    "Integral(exp(-x)*sin(x), (x, 0, oo)) == 1/2",
    "Integral(sqrt(1-x**2), (x, -1, 1)) == pi/2",
    "Integral(Abs(x), (x, -1, 2)) == 5/2",
    "Integral(Max(x - k, 0), (x, 0, 1)) >= 0",
    "Integral(x*y, (y, 0, x), (x, 0, 1)) == 1/8",
    "Integral(exp(-x-y), (y, 0, oo), (x, 0, oo)) == 1",
    "Integral(exp(x**2), (x, 0, 1)) <= 3/2",
    "a >= 0 |- Integral(exp(-a*x**4), (x, 0, 1)) <= 1",
    "b > 0 |- Integral(exp(b*sin(2*x)), (x, 0, 1)) == Integral(exp(b*sin(u)), (u, 0, 2))/2",
    "n >= 1 |- Sum(1/k, (k, 1, n)) <= 1 + Integral(1/x, (x, 1, n))",
    "n >= 0 |- Integral(Sum(a[i]*x**2, (i, 1, n)), (x, 0, 1)) == Sum(a[i], (i, 1, n))/3",
    "n >= 0 |- Integral(Sum(exp(-i*x), (i, 1, n)), (x, 0, oo)) == Sum(1/i, (i, 1, n))",
    "Derivative(Integral(exp(t**2), (t, 0, x)), x) == exp(x**2)",
    "Derivative(x*sin(x), x, 2) == 2*cos(x) - x*sin(x)",
    "x > 0 |- Derivative(x*log(x), x, 3) == -1/x**2",
    "y > 0 |- Derivative(x**2*log(y), x, y) == 2*x/y",
    "n >= 1 |- Derivative(x**n, x) == n*x**(n-1)",
    "Derivative(Sum((a[i] - m)**2, (i, 1, n)), m) == -2*Sum(a[i] - m, (i, 1, n))",
    "n >= 1 |- Derivative(log(Sum(exp(t*a[i]), (i, 1, n))), t) == Sum(a[i]*exp(t*a[i]), (i, 1,"
    " n))/Sum(exp(t*a[i]), (i, 1, n))",
    "Subs(Derivative(exp(t**2/2), t, 2), t, 0) == 1",
    "Derivative((y - 3)**2, y) == 0 |- y == 3",
    "Limit(sin(x)/x, x, 0) == 1",
    "Limit((1 + x/n)**n, n, oo) == exp(x)",
    "Limit(x*log(x), x, 0, '+') == 0",
    "-1 < q < 1; n >= 0 |- Limit(m*q**k, k, oo) == 0",
    "x > 0 |- Limit((x**a - 1)/a, a, 0) == log(x)",
    "Limit((exp(x+h) - exp(x))/h, h, 0) == exp(x)",
    "Limit(Sum(1/2**k, (k, 0, n)), n, oo) == 2",
    "Limit(a[n], n, oo) == A; Limit(b[n], n, oo) == B |- Limit(a[n]*b[n] + 1/n, n, oo) == A*B",
    "Abs(a[i] - 1) <= 1/(i+1) |- Limit(a[n], n, oo) == 1",
    "a[i] <= b[i]; Limit(a[n], n, oo) == A; Limit(b[n], n, oo) == B |- A <= B",
    "s > 0 |- sup(l*t - l**2*s/2 for l) == t**2/(2*s)",
    "a > 0; b > 0 |- min(a/e + b*e for e if e > 0) == 2*sqrt(a*b)",
    "s > 0; t > 0 |- inf(exp(l**2*s**2/2 - l*t) for l if l > 0) <= exp(-t**2/(4*s**2))",
    "n >= 1 |- max(a[i] + b[i] for i if 1 <= i <= n) <= max(a[i] for i if 1 <= i <= n) + max(b[i] for i"
    " if 1 <= i <= n)",
    "n >= 1; a[i] <= b[i] |- max(a[i] for i if 1 <= i <= n) <= max(b[i] for i if 1 <= i <= n)",
    "1 <= j <= n |- Sum(Piecewise((a[i], i != j), (0, True)), (i, 1, n)) == Sum(a[i], (i, 1, n)) - a[j]",
    "1 <= j <= n |- Sum(Piecewise((a[i], i == j), (0, True)), (i, 1, n)) == a[j]",
    "n >= 0 |- Sum(Piecewise((1, i < k), (0, True)), (k, 1, n), (i, 1, n)) == n*(n-1)/2",
    "doc Integral(2*f(x) + 3*g(x), (x, a, b)) == 2*Integral(f(x), (x, a, b)) + 3*Integral(g(x), (x, a, b))",
    "doc Integral(f(x) + 1, (x, a, b)) == Integral(f(x), (x, a, b)) + b - a",
    "doc Integral((f(x) - g(x))**2, (x, -oo, oo)) == Integral(f(x)**2, (x, -oo, oo)) -"
    " 2*Integral(f(x)*g(x), (x, -oo, oo)) + Integral(g(x)**2, (x, -oo, oo))",
    "doc Integral(f(x), (x, a, b)) + Integral(f(x), (x, b, c)) == Integral(f(x), (x, a, c))",
    "doc Integral(f(x), (x, a, b)) == -Integral(f(x), (x, b, a))",
    "doc u > 0 |- Integral(f(x), (x, 0, oo)) == Integral(f(x), (x, 0, u)) + Integral(f(x), (x, u, oo))",
    "doc f(z) <= g(z); a <= b |- Integral(f(x), (x, a, b)) <= Integral(g(x), (x, a, b))",
    "doc f(z) <= M; a < b |- Integral(f(x), (x, a, b)) <= M*(b-a)",
    "doc a <= b |- Abs(Integral(f(x), (x, a, b))) <= Integral(Abs(f(x)), (x, a, b))",
    "doc f(z) >= 0; t > 0 |- Integral(f(x), (x, t, oo)) <= Integral(f(x), (x, 0, oo))",
    "doc p(z) >= 0; t > 0 |- Integral(x*p(x), (x, t, oo)) >= t*Integral(p(x), (x, t, oo))",
    "doc Integral(p(x), (x, -oo, oo)) == 1; Integral(x*p(x), (x, -oo, oo)) == m |-"
    " Integral((x-m)**2*p(x), (x, -oo, oo)) == Integral(x**2*p(x), (x, -oo, oo)) - m**2",
    "doc p(z) > 0; g(z) > 0 |- Integral(p(x)*log(p(x)/g(x)), (x, -oo, oo)) == Integral(p(x)*log(p(x)),"
    " (x, -oo, oo)) - Integral(p(x)*log(g(x)), (x, -oo, oo))",
    "doc s > 0 |- Integral(f((x-m)/s), (x, -oo, oo)) == s*Integral(f(u), (u, -oo, oo))",
    "doc Integral(f(t), (t, 0, oo)) == Integral(2*u*f(u**2), (u, 0, oo))",
    "doc Integral(f(1-t), (t, 0, 1)) == Integral(f(t), (t, 0, 1))",
    "doc Integral(Sum(a[i]*f(x, i), (i, 1, n)), (x, 0, 1)) == Sum(a[i]*Integral(f(x, i), (x, 0, 1)), (i, 1, n))",
    "doc f(z, y) >= 0 |- Integral(f(x, y)**2, (x, 0, 1), (y, 0, oo)) == Integral(f(x, y)**2, (y, 0, oo), (x, 0, 1))",
    "doc X >= 0 |- Ex(X) == Integral(Tail(t), (t, 0, oo))",
    "doc Derivative(f(x)*g(x), x) == Derivative(f(x), x)*g(x) + f(x)*Derivative(g(x), x)",
    "doc Derivative(f(x)/g(x), x) == (Derivative(f(x), x)*g(x) - f(x)*Derivative(g(x), x))/g(x)**2",
    "doc Derivative(f(g(x)), x) == Subs(Derivative(f(u), u), u, g(x))*Derivative(g(x), x)",
    "doc Derivative(log(p(x)), x) == Derivative(p(x), x)/p(x)",
    "doc Derivative(3*f(2*x) + x, x) == 3*Derivative(f(2*x), x) + 1",
    "doc Derivative(Sum(f(x, i), (i, 1, n)), x) == Sum(Derivative(f(x, i), x), (i, 1, n))",
    "doc Derivative(f(x)*g(x), x, 2) == Derivative(f(x), x, 2)*g(x) + 2*Derivative(f(x),"
    " x)*Derivative(g(x), x) + f(x)*Derivative(g(x), x, 2)",
    "doc Derivative(f(x), x) == Limit((f(x+h) - f(x))/h, h, 0)",
    "doc Limit(f(x) + 2*g(x), x, a) == Limit(f(x), x, a) + 2*Limit(g(x), x, a)",
    "doc Integral(f(x), (x, 0, oo)) == Limit(Integral(f(x), (x, 0, T)), T, oo)",
    "doc Derivative(f(x, y)*y, y) == f(x, y) + y*Derivative(f(x, y), y)",
    "doc a > 0 |- Integral(x**a*exp(-x), (x, 0, oo)) == a*Integral(x**(a-1)*exp(-x), (x, 0, oo))",
    "doc Derivative(Integral(x*t, (t, 0, 1)), x) == 1/2",
    "doc Sum(Integral(x**k, (x, 0, 1)), (k, 1, n)) == Sum(1/(k+1), (k, 1, n))",
]
WITH_WORK = [
    "s > 0; t > 0 |- inf(exp(l**2*s**2/2 - l*t) for l if l > 0) == exp(-t**2/(2*s**2))",
    "b > 0 |- Integral(exp(-Abs(x)/b), (x, -oo, oo)) == 2*b",
    "t > 0 |- Integral(exp(-x**2/2), (x, t, oo)) <= exp(-t**2/2)/t",
    "t > 0 |- Integral(exp(-x**2/2), (x, t, oo)) >= t*exp(-t**2/2)/(1+t**2)",
    "N >= 1 |- Integral(Min(1, N*exp(-t)), (t, 0, oo)) == 1 + log(N)",
    "n >= 1 |- Sum(exp(-k**3), (k, 1, n)) <= Integral(exp(-x**3), (x, 0, n))",
    "t > m; m > 0 |- inf(m*(exp(l) - 1) - l*t for l if l > 0) == t - m - t*log(t/m)",
    "n >= 1; c > 0 |- max(c*a[i] + d for i if 1 <= i <= n) == c*max(a[i] for i if 1 <= i <= n) + d",
    "n >= 1 |- max(-a[i] for i if 1 <= i <= n) == -min(a[i] for i if 1 <= i <= n)",
    "Sum(a[i], (i, 1, n))**2 == Sum(a[i]**2, (i, 1, n)) + Sum(Piecewise((a[i]*a[k], i != k), (0, True)),"
    " (k, 1, n), (i, 1, n))",
    "doc p(z) > 0; g(z) > 0; Integral(p(x), (x, -oo, oo)) == 1; Integral(g(x), (x, -oo, oo)) == 1 |-"
    " Integral(p(x)*log(p(x)/g(x)), (x, -oo, oo)) >= 0",
    "doc Integral(f(x+c), (x, a, b)) == Integral(f(x), (x, a+c, b+c))",
    "doc Derivative(f(z), z) < oo; Derivative(g(z), z) < oo |- Integral(f(x)*Derivative(g(x), x), (x, a,"
    " b)) == f(b)*g(b) - f(a)*g(a) - Integral(g(x)*Derivative(f(x), x), (x, a, b))",
    "X >= 0; s > 0; Tail(w) <= 2*exp(-w**2/(2*s**2)) |- Ex(X) <= s*sqrt(2*pi)",
    "X >= 0; N >= 1; Tail(w) <= N*exp(-w) |- Ex(X) <= 1 + log(N)",
    "doc u > 0 |- Integral(Tail(t), (t, 0, oo)) <= u + Integral(Tail(t), (t, u, oo))",
]


@pytest.mark.parametrize(("line", "effort"), [*((x, 0.03) for x in AT_ONCE), *((x, 0.3) for x in WITH_WORK)])
def test_proved(read, line, effort):
    claim = read(line)
    proof = prove(claim, (), effort)
    assert isinstance(proof, Proof), proof.goal.shows
    replay(claim.goal(), proof)


@pytest.mark.parametrize(
    "line",
    [
        "l > 0 |- 2/l*Integral(exp(-l*x), (x, 0, oo)) == 1/l**2",
        "t > 0 |- Integral(exp(-x**2/2), (x, t, oo)) >= exp(-t**2/2)/t",
        "Integral(exp(-x**2), (x, -oo, oo)) == sqrt(2*pi)",
        "Integral(x**2, (x, a, b)) >= 0",
        "a > 0 |- Integral(x**a*exp(-x), (x, 0, oo)) == gamma(a)",
        "s > 0 |- Integral(x**(-s), (x, 1, oo)) < oo",
        "Integral(x*y, (y, 0, x), (x, 0, 1)) == 1/4",
        "n >= 1 |- Sum(1/k, (k, 1, n)) <= Integral(1/x, (x, 1, n))",
        "Derivative(log(1 + exp(-y)), y) == exp(-y)/(1 + exp(-y))",
        "Derivative((3*t + 2)**5, t) == 15*(3*t + 2)",
        "Derivative(log(x), x) == 1/x",
        "Derivative(Sum((a[i] - m)**2, (i, 1, n)), m) == 2*Sum(a[i] - m, (i, 1, n))",
        "Limit((1 - x/n)**n, n, oo) == exp(x)",
        "Limit(Abs(x)/x, x, 0) == 1",
        "s > 0 |- sup(l*t - l**2*s/2 for l) == t**2/s",
    ],
)
def test_refuted(read, line):
    assert decide(read(line)).verdict == "refuted"


@pytest.mark.parametrize(
    "line",
    [
        "Integral(1/x**2, (x, -1, 1)) == -2",
        "Integral(x/(1 + x**2), (x, -oo, oo)) == 0",
        "Derivative(Abs(x), x) == x/Abs(x)",
        "Limit(sin(x), x, oo) == 0",
        "Integral(f(x) + g(x), (x, 0, 1)) < oo |- Integral(f(x), (x, 0, 1)) < oo",
        "doc f(z) <= g(z) |- Integral(f(x), (x, a, b)) <= Integral(g(x), (x, a, b))",
        "doc Integral(Derivative(f(x), x), (x, 0, 1)) == f(1) - f(0)",  # f may jump at an end
        "doc Integral(f(x, y), (x, 0, 1), (y, 0, 1)) == Integral(f(x, y), (y, 0, 1), (x, 0, 1))",
        "doc Derivative(f(x)*g(x), x) == Derivative(f(x), x)*Derivative(g(x), x)",
        "doc a[i] > 0 |- Limit(a[n], n, oo) > 0",
    ],
)
def test_not_proved(read, line):
    assert not isinstance(prove(read(line), (), 0.04), Proof)


@pytest.mark.parametrize(
    "line",
    [
        "n >= 1; p >= 1; a[i] > 0; w[i] > 0; Sum(w[i], (i, 1, n)) == 1 |- Sum(w[i]*a[i], (i, 1, n))**p <="
        " Sum(w[i]*a[i]**p, (i, 1, n))",
        "n >= 1; a[i] > 0 |- Product(a[i], (i, 1, n))**(1/n) <= Sum(a[i], (i, 1, n))/n",
        "n >= 0; x >= 0 |- exp(x) - Sum(x**k/factorial(k), (k, 0, n)) <= exp(x)*x**(n+1)/factorial(n+1)",
        "n >= 0; x >= 0 |- x**n/factorial(n) <= exp(x)",
        "0 <= x < 3 |- Sum(x**k/factorial(k), (k, 2, oo)) <= Sum(x**k/(2*3**(k-2)), (k, 2, oo))",
        "n >= 2 |- Product(1 - 1/k**2, (k, 2, n)) == (n+1)/(2*n)",
        "a > 0; n >= 4 |- 2*a*floor(n/2)*log(floor(n/2), 2) + n >= a*(n-1)*log((n-1)/2, 2) + n",
        "x > 0 |- Sum(x**k/factorial(2*k), (k, 0, oo)) <= Sum(x**k/(2**k*factorial(k)), (k, 0, oo))",
        "n >= 0; x <= 0 |- Abs(exp(x) - Sum(x**k/factorial(k), (k, 0, n))) <= Abs(x**(n+1))/factorial(n+1)",
    ],
)
def test_means_remainders_series_and_floors(read, line):
    assert decide(read(line)).verdict == "proved"


@pytest.mark.parametrize(
    "line",
    [
        "x > 0 |- x*log(x) > -1/E",
        "x > 0 |- 7/x + 5*x > 2*sqrt(35)",
        "x > 0; y > 0 |- x**2 + 3*y**2 > 2*sqrt(3)*x*y",
        "exp(x) > 2*(1 + x - log(2))",
    ],
)
def test_a_strict_inequality_fails_where_its_sides_touch(read, line):
    assert decide(read(line)).verdict == "refuted"


@pytest.mark.parametrize(
    ("line", "fact"),
    [
        ("0 < x < 1/10 |- x*log(x) < (1 - x)*log(1 - x)", "rises_from_limit"),
        ("x > 0 |- log(1 + 1/x) > 1/(1 + x)", "rises_from_limit"),
        ("0 < x < 1/2 |- x*log(x) <= (1 - x)*log(1 - x)", "concave_between_limits"),
    ],
)
def test_a_bound_that_is_tight_where_it_is_undefined(read, line, fact):
    goal = Goal(read(line).goal().given, read(line).shows)
    proof = from_open_ends(Search(TACTICS, 2000), goal, 2)
    assert fact in str(replay(goal, proof).proof)


@pytest.mark.parametrize("kind", [Draw.integral, Draw.derivative, Draw.limit])
def test_what_is_proved_of_a_random_term_is_true(kind):
    def trial(draw):
        term, true = kind(draw), draw.world
        signs = (make(op, v, 0) for v in ordered(term.free) for op in ("<", "==", ">"))
        shows = draw.choice([make("finite", term), term >= 0, term <= 1, make("==", term, 0)])
        claim = Claim(tuple(filter(true, signs)), shows)
        if not isinstance(proof := prove(claim, (), 0.02), Proof):
            return False
        assert true(replay(claim.goal(), proof).goal.shows), (claim, true.point)
        return True

    assert share_useful(kind.__name__, 40, trial) > 0.1
