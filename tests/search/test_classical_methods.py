"""Jensen and AM–GM with symbols, Taylor's remainder, the ratio of terms, telescoping products, and equality cases.

A claim is `hypotheses |- conclusion`. The letters n and m are integers, and a hypothesis holds for every i.
"""

import pytest

from derivations.kernel.claims import Claim
from derivations.kernel.proofs import Proof, replay
from derivations.readers.text import Reader
from derivations.search.decide import decide
from derivations.search.prover import prove


def read(line):
    given, _, shows = line.rpartition("|-")
    reader = Reader({"n": "integer", "m": "integer", "i": "index"})
    return Claim(*reader.claim(shows.strip(), filter(str.strip, given.split(";"))))


MEANS = [
    "0 < p <= 1; x > 0; y > 0; a >= 0; b >= 0; a + b == 1 |- a*x**p + b*y**p <= (a*x+b*y)**p",
    "x > 0; y > 0; z > 0; a > 0; b > 0; c > 0; a+b+c == 1 |- x**a*y**b*z**c <= a*x+b*y+c*z",
    "n >= 1; x[i] > 0; w[i] >= 0; Sum(w[i], (i,1,n)) == 1 |- Sum(w[i]*log(x[i]), (i,1,n)) <="
    " log(Sum(w[i]*x[i], (i,1,n)))",
    "n >= 1; x[i] >= 0 |- Product(x[i], (i,1,n)) <= (Sum(x[i], (i,1,n))/n)**n",
    "n >= 1; x[i] > 0; Product(x[i], (i,1,n)) == 1 |- Sum(x[i], (i,1,n)) >= n",
    "n >= 1; x[i] >= 0; Sum(x[i], (i,1,n)) == 1 |- Product(x[i], (i,1,n)) <= n**(-n)",
    "n >= 1; x[i] >= 0 |- n*Product(x[i], (i,1,n)) <= Sum(x[i]**n, (i,1,n))",
]
REMAINDERS = [
    "n >= 1; 0 <= x <= 1 |- Abs(log(1+x) - Sum((-1)**(k+1)*x**k/k, (k,1,n))) <= x**(n+1)/(n+1)",
    "n >= 0 |- Abs(sin(x) - Sum((-1)**k*x**(2*k+1)/factorial(2*k+1), (k,0,n))) <= Abs(x)**(2*n+3)/factorial(2*n+3)",
    "n >= 0 |- Abs(cos(x) - Sum((-1)**k*x**(2*k)/factorial(2*k), (k,0,n))) <= x**(2*n+2)/factorial(2*n+2)",
    "n >= 1 |- E - Sum(1/factorial(k), (k,0,n)) <= 1/(n*factorial(n))",
    "n >= 1; Abs(x) <= 1 |- Abs(exp(x) - Sum(x**k/factorial(k), (k,0,n-1))) <= Abs(x)**n*(n+1)/(factorial(n)*n)",
    "n >= 0; Abs(x) < 1 |- Abs(log(1-x) + Sum(x**k/k, (k,1,n))) <= Abs(x)**(n+1)/(1-Abs(x))",
]
SERIES = [
    "n >= 0 |- x**(2*n)/factorial(2*n+1) <= (x**2/6)**n/factorial(n)",
    "n >= 0 |- factorial(n)**2/factorial(2*n) <= (1/2)**n",
    "Sum(x**(2*k)/factorial(2*k), (k,0,oo)) <= exp(x**2/2)",
    "0 <= x; E*x < 1 |- Sum(k**k*x**k/factorial(k), (k,1,oo)) <= Sum((E*x)**k, (k,1,oo))",
    "x >= 0 |- Sum(x**k/factorial(k)**2, (k,0,oo)) <= exp(x)",
    "Sum(factorial(k)**2/factorial(2*k), (k,0,oo)) <= 2",
    "Sum(x**(2*k)/factorial(2*k), (k,0,oo)) == cosh(x)",
]
PRODUCTS_AND_FLOORS = [
    "n >= 2 |- Product((k**3-1)/(k**3+1), (k,2,n)) == 2*(n**2+n+1)/(3*n*(n+1))",
    "n >= 2 |- Product(1 - 1/k**2, (k,2,n)) > 1/2",
    "n >= 1 |- Sum(Product(1 - 1/j, (j,k+1,n)), (k,1,n)) == (n+1)/2",
    "0 <= x <= y |- factorial(floor(x)) <= factorial(floor(y))",
]
CALCULUS = [
    "n >= 1; s > 0 |- Integral(Min(1, n*exp(-t**2/(2*s**2))), (t,0,oo)) <= s*sqrt(2*log(n)) + s*sqrt(pi/2)",
    "Integral(sqrt(log(1/x)), (x,0,1)) == sqrt(pi)/2",
    "t > -1 |- Integral(log(1/x)**t, (x,0,1)) == gamma(t+1)",
    "Subs(Derivative(x*Abs(x), x), x, 0) == 0",
    "Limit(Sum(k, (k,1,n))/n**2, n, oo) == 1/2",
    "Limit(Sum((k/n)**2, (k,1,n))/n, n, oo) == 1/3",
]


@pytest.mark.parametrize("line", [*MEANS, *REMAINDERS, *SERIES, *PRODUCTS_AND_FLOORS, *CALCULUS])
def test_proved(line):
    claim = read(line)
    proof = prove(claim)
    assert isinstance(proof, Proof), proof.goal.shows
    replay(claim.goal(), proof)


FALSE = [
    "x > 0; y > 0 |- x**3 + 2*y**3 + 5 > 3*10**(1/3)*x*y",
    "x > 0 |- x**4 - 2*x**3 - x**2 + 2*x + 1 > 0",
    "n >= 1 |- max(a[j]+b[j] for j if 1 <= j <= n) == max(a[j] for j if 1 <= j <= n) + max(b[j] for j if 1 <= j <= n)",
    "n >= 1 |- max(c*a[j] for j if 1 <= j <= n) == c*max(a[j] for j if 1 <= j <= n)",
    "Integral(1/x**2, (x,-1,1)) == -2",
    "Subs(Derivative(Abs(x), x), x, 0) == 0",
    "Limit(floor(x), x, 0) == 0",
    "Subs(Derivative(Piecewise((1, x == 0), (0, True)), x), x, 0) == 0",
    "n >= 1; x[i] >= 0 |- Product(x[i], (i,1,n)) < (Sum(x[i], (i,1,n))/n)**n",
    "n >= 0; -1 < x < 0 |- Abs(log(1+x) + Sum((-x)**k/k, (k,1,n))) <= Abs(x)**(n+1)/(n+1)",
    "n >= 1 |- Product(1 - 1/k**2, (k,1,n)) == (n+1)/(2*n)",
]


@pytest.mark.parametrize("line", FALSE)
def test_refuted(line):
    assert decide(read(line)).verdict == "refuted"
