"""What one displayed formula is read as."""

import pytest

from derivations.printing import show
from derivations.readers.text import Reader
from tests.readers.reading import readings, renamed, steps_of, tree


def step_of(latex, prose="We have"):
    (step,) = steps_of(rf"{prose} \[ {latex} \ge 0 \]")
    return step


def term_of(latex, prose="We have"):
    (reading,) = readings(step_of(latex, prose))
    return reading.claim.shows.args[0]


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\frac12 x^23", "1/2*x**2*3"),
        (r"\frac\epsilon2 + {a \over b} + \nicefrac{a}{3}", "epsilon/2 + a/b + a/3"),
        (r"\sqrt2\,x - \sqrt[3]{y}", "sqrt(2)*x - y**(1/3)"),
        (r"\ln^2 T + e^{-x} + \mathrm{e}", "log(T)**2 + exp(-x) + E"),
        (r"\log_2 n \cdot \log(2/\delta)", "log(n, 2)*log(2/delta)"),
        (r"\log n \log m + log(x)", "log(n)*log(m) + log(x)"),
        (r"\left\lceil x \right\rceil - \bigl|y\bigr| |z|", "ceiling(x) - Abs(y)*Abs(z)"),
        (r"||a| - |b||", "Abs(Abs(a) - Abs(b))"),
        (r"\max\{a, b\} + (x)_+ + (a \wedge b)", "Max(a, b) + Max(x, 0) + Min(a, b)"),
        (r"\mu(1-\mu)", "mu*(1 - mu)"),
        (r"\hat\mu + \lambda^\star + \pi_{\rm min} + x' + \pi", "mu_hat + lambda_star + pi_min + x' + pi"),
        (r"b + \sum_{i=1}^n a_i + a_{i+1}", "b + Sum(a[i] + a[i + 1], (i, 1, n))"),
        (r"\sum_{i=1}^n a_i + b", "Sum(a[i], (i, 1, n)) + b"),
        (r"\sum_{k\ge1} 2^{-k} + \sum_{i\in[n]} i", "Sum(2**(-k), (k, 1, oo)) + Sum(i, (i, 1, n))"),
        (r"\sum_0^n r^2", "Sum(r**2, (r, 0, n))"),
        (r"\binom{n}{k} n! + {n \choose 2}", "binomial(n, k)*factorial(n) + binomial(n, 2)"),
        (r"δ · 0.25", "delta*(1/4)"),
        (r"\left( a \right. \\ & \left. {} + b \right) c", "(a + b)*c"),
        (r"2{a + b}", "2*a + b"),
        (r"1/{2n} + \underbrace{x}_{\ge 0}", "1/(2*n) + x"),
        (r"\left. x^2 \right|_{x = a}", "a**2"),
        (r"\Gamma(x) + \operatorname{erf}(x) + \arctan x", "gamma(x) + erf(x) + atan(x)"),
        # Numbers as they are typed
        (r"1{,}000 x + 10,000 + 2\,500", "1000*x + 10000 + 2500"),
        (r"0{,}5 + 1e-3 + 2.5E4 + 5\%", "1/2 + 1/1000 + 25000 + 1/20"),
        (r"0.\overline{3} + 0.1\dot{6}", "1/3 + 1/6"),
        (r"2e-1", "2*E - 1"),
    ],
)
def test_reads_as_claim_text_does(latex, text):
    assert show(renamed(term_of(latex), lambda symbol: symbol.name)) == show(Reader().term(text))


@pytest.mark.parametrize(
    ("latex", "question"),
    [
        (r"1/2n", "may divide"),
        (r"a/bc", "may divide"),
        (r"\log 1/\delta", "how far the argument"),
        (r"\log n/n", "how far the argument"),
        (r"\log 2n", "how far the argument"),
        (r"\log(x)^2", "argument or the value"),
    ],
)
def test_what_no_custom_settles_is_read_both_ways(latex, question):
    step = step_of(latex)
    assert len(readings(step)) == 2
    assert question in step.task.question


@pytest.mark.parametrize(
    ("latex", "message"),
    [
        (r"\foo x", r"`\foo` is not known"),
        (r"\frac{a}{b", "unbalanced braces"),
        (r"a} + b", "unbalanced braces"),
        (r"(a + b\rangle", "unbalanced brackets"),
        ("{" * 400 + "x" + "}" * 400, "nested"),
        ("(" * 400 + "x" + ")" * 400, "nested"),
        ("-" * 400 + "x", "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_parsed_says_why(latex, message):
    step = step_of(latex)
    assert step.task is None
    assert message in step.problem


@pytest.mark.parametrize(
    "latex",
    [
        r"\mathbb{E}_{x \sim p}[f(x) \mid \mathcal{F}_t] + \operatorname{Var}(X) + \Pr[A \cap B^c]",
        r"\|x\|_{A^{-1}}^2 + \langle \nabla f(x), y \rangle + x^\top A^{-1} x + \operatorname{tr}(AB)",
        r"\int_0^\infty e^{-x} \, dx + \int f \, d\mu + \frac{\partial^2 f}{\partial x \partial y} + \frac{d}{dx} x^2",
        r"\sum_{x \in S} f(x) + \sum_{i \ne j} a_{ij} + \sup_{\|v\| \le 1} g(v) + \arg\min_w L(w)",
        r"f(x_{1:n}) + a_1 + \dots + a_n + O(1/n) + \lim_{n \to \infty} b_n + \left[ x^2 \right]_0^1",
        r"\begin{cases} 1 & \text{if } x > 0 \\ 0 & \text{otherwise} \end{cases}"
        r" + \det \begin{pmatrix} a & b \\ c & d \end{pmatrix}",
        r"\max_{j \in [n]} \sum_{i=1}^n |A_{ij}(t) - A_{ij}(0)| + |\{i : a_i > 0\}| + \mathbf{1}_{\{x > 0\}}",
    ],
)
def test_what_has_no_theory_is_still_read(latex):
    assert len(readings(step_of(latex))) == 1


def test_an_operation_is_a_function_of_its_arguments_and_not_of_its_print():
    assert term_of(r"\Pr\left(X \geq t\right)") is term_of(r"\mathbb P(X\ge t)")
    assert term_of(r"\|x\|^2_2") is term_of(r"\lVert x \rVert_2^2") is term_of(r"||x||_2^2")
    assert term_of(r"\arg\min_x (x + x)^2") is term_of(r"\arg\min_x 4x^2")
    assert term_of(r"\int_0^1 x \, dx") is not term_of(r"\int_0^1 x^2 \, dx")
    assert term_of(r"\mathbb{E}[X]") is not term_of(r"\mathbb{E}[Y]")
    assert term_of(r"\mathbb{E}(X - m)^2") is term_of(r"\mathbb{E}[(X - m)^2]")
    assert term_of(r"\mathbb{E}[X]").op == "expect"


@pytest.mark.parametrize(
    ("prose", "op"),
    [("Let $u > 0$.", "mul"), ("Let $u$ be a function.", "call"), ("We know that $u(0) < u(y)$.", "call")],
)
def test_the_text_and_other_uses_tell_a_call_from_a_product(prose, op):
    assert term_of("u(x + 1)", prose).op == op


@pytest.mark.parametrize(
    ("typed", "plainly"),
    [
        (r"a \left( K \over r \right)", r"a \left( \frac{K}{r} \right)"),
        (r"\begin{cases} 1 \over 2 & x > 0 \end{cases}", r"\begin{cases} \frac12 & x > 0 \end{cases}"),
        (r"\sum_{i > 0 \atop i < n} \Tilde{x}_i \index{sum}", r"\sum_{i > 0, i < n} \tilde{x}_i"),
        (r"\gamma^{*2}", r"{\gamma^*}^2"),
        (r"\lvert\lvert x \rvert\rvert^2", r"\|x\|^2"),
        (r"a \le_p b", r"a \asymp b"),
    ],
)
def test_rarer_spellings(typed, plainly):
    assert tree(typed) == tree(plainly)
