import pickle
import subprocess
import sys

import pytest

from derivations.kernel.claims import Claim
from derivations.kernel.proofs import Proof, replay
from derivations.kernel.terms import FALSE, any_of, eq
from derivations.readers.text import Reader
from derivations.search.hints import Hint
from derivations.search.prover import Stuck, contradiction, prove

KINDS = {"m": "integer", "n": "integer", "i": "index", "j": "index", "k": "index"}

# For each method, a claim that needs it, and a false one next to it.
METHODS = {
    "signs": ("0 < d < 1 |- log(2/d) > 0", "0 < d < 3 |- log(2/d) > 0"),
    "normal form": ("x > 0; y > 0 |- sqrt(x**2 + 2*x*y + y**2) == x + y", "|- sqrt(x**2 + 2*x*y + y**2) == x + y"),
    "definedness": ("x > 0 |- x/x == 1", "x >= 0 |- x/x == 1"),
    "z3": ("a > 0; b > 0; x > 0 |- a/x + b*x >= 2*sqrt(a*b)", "a > 0; b > 0; x > 0 |- a/x + b*x > 2*sqrt(a*b)"),
    "integers": ("n >= 1 |- floor(n/2) + ceiling(n/2) == n", "x >= 1 |- floor(x/2) + ceiling(x/2) == x"),
    "logarithms": (
        "0 < d < 1; e > 0; n >= log(2/d)/e**2 |- 2*exp(-n*e**2) <= d",
        "0 < d < 1; e > 0; n >= log(1/d)/e**2 |- 2*exp(-n*e**2) <= d",
    ),
    "exponentials": ("|- a <= log(exp(a) + exp(b))", "|- a + b <= log(exp(a) + exp(b))"),
    "elimination": ("0 < g < 1; n >= 0 |- g**n <= exp(-(1 - g)*n)", "0 < g < 1 |- g**n <= exp(-(1 - g)*n)"),
    "derivative": (
        "u >= 0 |- (1 + u)*log(1 + u) - u >= u**2/(2 + 2*u/3)",
        "u >= 0 |- (1 + u)*log(1 + u) - u >= u**2/(2 + u/2)",
    ),
    "two derivatives": ("|- cosh(x) <= exp(x**2/2)", "|- cosh(x) <= exp(x**2/3)"),
    "concavity": ("0 <= x <= pi/2 |- sin(x) >= 2*x/pi", "0 <= x <= 2 |- sin(x) >= 2*x/pi"),
    "limit": ("x >= 1 |- log(1 + 1/x) < 1/sqrt(x*(x + 1))", "x >= 1 |- log(1 + 1/x) < 1/(x + 1/2)"),
    "boxes": ("0 <= x <= 10 |- exp(-x/2)*cos(2*x) >= -1/2", "0 <= x <= 10 |- exp(-x/2)*cos(2*x) >= -0.47"),
    "many boxes": ("0 <= x <= 30 |- sin(x) + sin(3*x/2) < 1.93", "0 <= x <= 30 |- sin(x) + sin(3*x/2) < 1.9"),
    "near and far": ("x >= 0 |- sin(x) <= 2*atan(x)", "x >= 0 |- sin(x) <= atan(x)"),
    "zero base": ("a >= 0; b >= 0; 0 < p <= 1 |- (a + b)**p <= a**p + b**p", "a >= 0; p <= 1 |- a**p <= 1 + a"),
    "few integers": ("0 <= n <= 9 |- floor(log(10**n, 10)) == n", "0 <= n <= 9 |- 2**n != n**2"),
    "Stirling": ("n >= 1 |- factorial(n) >= (n/E)**n", "n >= 1 |- factorial(n) >= (n/2)**n"),
    "binomials": ("1 <= m <= n |- binomial(n, m) <= (E*n/m)**m", "1 <= m <= n |- binomial(n, m) <= (n/m)**m"),
    "induction": ("n >= 4 |- 2**n <= factorial(n)", "n >= 3 |- 2**n <= factorial(n)"),
    "recurrence": (
        "n >= 0; r >= 0; a[i + 1] <= r*a[i] |- a[n] <= r**n*a[0]",
        "n >= 0; a[i + 1] <= r*a[i] |- a[n] <= r**n*a[0]",
    ),
    "term by term": (
        "n >= 1; 0 <= a[i] <= 1 |- Sum(a[i]**2, (i, 1, n)) <= Sum(a[i], (i, 1, n))",
        "n >= 1; 0 <= a[i] |- Sum(a[i]**2, (i, 1, n)) <= Sum(a[i], (i, 1, n))",
    ),
    "closed form": (
        "n >= 0; 0 < g < 1 |- Sum(k*g**k, (k, 0, n)) <= g/(1 - g)**2",
        "n >= 0; 0 < g < 1 |- Sum(k*g**k, (k, 0, n)) <= g/(1 - g)",
    ),
    "telescope": (
        "n >= 0 |- Sum(a[i + 1] - a[i], (i, 1, n)) == a[n + 1] - a[1]",
        "|- Sum(a[i + 1] - a[i], (i, 1, n)) == a[n + 1] - a[1]",
    ),
    "integral": ("n >= 1 |- Sum(1/k**3, (k, 1, n)) <= 5/4", "n >= 1 |- Sum(1/k**3, (k, 1, n)) <= 6/5"),
    "running total": (
        "n >= 1; a[i] >= 0 |- Sum(a[i]/(1 + Sum(a[j], (j, 1, i)))**2, (i, 1, n)) <= 1",
        "n >= 1; a[i] >= 0 |- Sum(a[i]/(1 + Sum(a[j], (j, 1, i - 1)))**2, (i, 1, n)) <= 1",
    ),
    "swap to a closed form": (
        "n >= 1; 0 < r < 1; a[i] >= 0 |- Sum(Sum(r**(i - j)*a[j], (j, 1, i)), (i, 1, n))"
        " <= Sum(a[j], (j, 1, n))/(1 - r)",
        "n >= 1; 0 < r < 1; a[i] >= 0 |- Sum(Sum(r**(i - j)*a[j], (j, 1, i)), (i, 1, n)) <= Sum(a[j], (j, 1, n))",
    ),
    "binomial moments": (
        "n >= 1; 0 < p < 1 |- Sum((k - n*p)**2*binomial(n, k)*p**k*(1 - p)**(n - k), (k, 0, n)) == n*p*(1 - p)",
        "n >= 1; 0 < p < 1 |- Sum(k**2*binomial(n, k)*p**k*(1 - p)**(n - k), (k, 0, n)) == n*p*(1 - p)",
    ),
    "Poisson moments": (
        "x > 0 |- Sum(k*x**k/factorial(k), (k, 0, oo)) == x*exp(x)",
        "x > 0 |- Sum(k**2*x**k/factorial(k), (k, 0, oo)) == x**2*exp(x)",
    ),
    "tail of a series": ("m >= 1 |- Sum(1/k**2, (k, m, oo)) <= 2/m", "m >= 1 |- Sum(1/k**2, (k, m, oo)) <= 1/m"),
    "dyadic series": (
        "u >= 2 |- Sum(exp(-2**k*u), (k, 0, oo)) <= 2*exp(-u)",
        "u > 0 |- Sum(exp(-2**k*u), (k, 0, oo)) <= 2*exp(-u)",
    ),
    "even powers in a series": (
        "-1 < x < 1 |- Sum(x**(2*k), (k, 0, oo)) == 1/(1 - x**2)",
        "-1 <= x < 1 |- Sum(x**(2*k), (k, 0, oo)) >= 1",
    ),
    "square of a bounded entry": (
        "n >= 1; Abs(a[i]) <= 1 |- Sum(a[i]**2, (i, 1, n)) - Sum(a[i], (i, 1, n))**2/n <= n",
        "n >= 1; a[i] <= 1 |- Sum(a[i]**2, (i, 1, n)) - Sum(a[i], (i, 1, n))**2/n <= n",
    ),
    "one entry": ("a[i] >= 0 |- a[1]/(1 + a[1]) <= log(1 + a[1])", "a[i] >= 0 |- a[1]/(1 + a[2]) <= log(1 + a[1])"),
    "swap": (
        "n >= 1 |- Sum(Sum(a[j], (j, 1, i)), (i, 1, n)) == Sum((n - j + 1)*a[j], (j, 1, n))",
        "n >= 1 |- Sum(Sum(a[j], (j, 1, i)), (i, 1, n)) == Sum((n - j)*a[j], (j, 1, n))",
    ),
    "a sum inside a sum over the same index": (
        "n >= 1; a[i] >= 1; Sum(a[i], (i, 1, n)) == T |- Sum(sqrt(a[i]*log(T)), (i, 1, n)) <= sqrt(n*T*log(T))",
        "n >= 1; a[i] >= 1; Sum(a[i], (i, 1, n)) == T |- Sum(sqrt(a[i]*log(T)), (i, 1, n)) <= sqrt(T*log(T))",
    ),
    "Cauchy-Schwarz": (
        "n >= 1 |- Sum(a[i], (i, 1, n))**2 <= n*Sum(a[i]**2, (i, 1, n))",
        "n >= 1 |- Sum(a[i], (i, 1, n))**2 <= Sum(a[i]**2, (i, 1, n))",
    ),
    "Jensen": (
        "n >= 1; p[i] > 0; Sum(p[i], (i, 1, n)) == 1 |- -Sum(p[i]*log(p[i]), (i, 1, n)) <= log(n)",
        "n >= 1; p[i] > 0 |- -Sum(p[i]*log(p[i]), (i, 1, n)) <= log(n)",
    ),
    "product": (
        "n >= 1; 0 <= a[i] <= 1 |- Product(1 - a[i], (i, 1, n)) <= exp(-Sum(a[i], (i, 1, n)))",
        "n >= 1; 0 <= a[i] |- Product(1 - a[i], (i, 1, n)) <= exp(-Sum(a[i], (i, 1, n)))",
    ),
    "binomial theorem": (
        "n >= 0 |- Sum(binomial(n, k), (k, 0, n)) == 2**n",
        "|- Sum(binomial(n, k), (k, 0, n)) == 2**n",
    ),
    "geometric series": (
        "0 < g < 1; m >= 0 |- Sum(g**k, (k, m, oo)) == g**m/(1 - g)",
        "0 < g; g != 1; m >= 0 |- Sum(g**k, (k, m, oo)) == g**m/(1 - g)",
    ),
    "zeta series": ("|- Sum(6/(pi*k)**2, (k, 1, oo)) == 1", "|- Sum(6/(pi*k)**2, (k, 0, oo)) == 1"),
    "convergence": ("p > 1 |- Sum(k**-p, (k, 1, oo)) <= p/(p - 1)", "p > 0; p != 1 |- Sum(k**-p, (k, 1, oo)) >= 0"),
}


def read(text):
    given, shows = text.split("|-")
    return Reader(KINDS).claim(shows, filter(str.strip, given.split(";")))


def term(text):
    return Reader(KINDS).term(text)


def is_proved(claim, hints=(), effort=1.0):
    proof = prove(claim, hints, effort)
    if isinstance(proof, Proof):
        replay(claim.goal(), proof)
    return isinstance(proof, Proof)


@pytest.mark.parametrize(("true", "false"), METHODS.values(), ids=METHODS)
def test_a_method_proves_its_claim_and_not_the_false_one_beside_it(true, false):
    assert is_proved(read(true))
    assert not is_proved(read(false), effort=0.1)


def test_an_open_claim_names_the_part_that_stayed_open():
    stuck = prove(read("x > 0 |- 0 < x < log(x - 1) + x**2"), effort=0.1)
    assert isinstance(stuck, Stuck)
    assert repr(stuck.goal.shows) == "x - 1 > 0"


def test_contradictory_hypotheses_are_found():
    claim = read("x > 0; exp(x) < 1 + x |- x > 1")
    replay(Claim(claim.given, FALSE).goal(), contradiction(claim))
    assert contradiction(read("x > 0 |- x > 1")) is None


def test_a_hypothesis_is_refuted_or_split():
    assert contradiction(read("x > 0; log(1 + x) < x - x**2/2 |- x > 1"), effort=1)
    shows = read("|- Sum(a[i], (i, 1, n))**2 == Sum(a[i]**2, (i, 1, n))").shows
    assert is_proved(Claim((any_of(eq(term("n"), 1), eq(term("n"), -1)),), shows))


def rules_of(proof):
    return [(proof.rule, *proof.args), *(rule for part in proof.parts for rule in rules_of(part))]


@pytest.mark.parametrize(
    ("text", "hint", "step"),
    [
        ("|- x**2 + 1 >= x", Hint("cases", (term("x") > 7,)), ("cases", term("x") > 7)),
        ("x > 2 |- x**2 > x", Hint("have", (term("x**3") > 8,)), ("have", term("x**3") > 8)),
        ("x > -1 |- log(x + 1) <= x", Hint("substitute", (term("t"), term("x + 1"))), ("define", term("t"))),
        ("|- exp(x) + exp(x)**-1 >= 2", Hint("substitute", (term("t"), term("exp(x)"))), ("define", term("t"))),
        ("n >= 0 |- n**2 >= n", Hint("induct", (term("n"),)), ("fact", "induction")),
        ("x > 0 |- log(x) < x", Hint("fact", ("log_tangent", term("x"))), ("fact", "log_tangent")),
        ("a[i] > i*c; a[i] < 1; c >= 0 |- 5*c < 1", Hint("at", (term("5"),)), ("fact", "instance")),
    ],
)
def test_a_hint_is_followed(text, hint, step):
    claim = read(text)
    proof = prove(claim, [hint])
    replay(claim.goal(), proof)
    assert step in [rule[:2] for rule in rules_of(proof)]


def test_a_false_hint_proves_nothing():
    stuck = prove(read("x > 0 |- x > 1"), [Hint("have", (term("x") > 2,))], effort=0.1)
    assert repr(stuck.goal.shows) == "x > 2"


def test_a_proof_does_not_depend_on_the_process_or_on_what_came_before():
    claims = [read(METHODS[name][0]) for name in ("elimination", "derivative", "recurrence", "Jensen", "induction")]
    program = (
        "import pickle, sys; from derivations.search.prover import prove;"
        "pickle.dump([prove(claim) for claim in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], input=pickle.dumps(claims[::-1]), capture_output=True, check=True
    )
    assert pickle.loads(done.stdout)[::-1] == [prove(claim) for claim in claims]
