"""Documents with norms, inner products and matrices: what is accepted, what raises an alarm, and what does neither."""

from ast import literal_eval

import pytest
from sympy import Matrix

from derivations import check

VECTORS = r"Let $x, y, z \in \mathbb{R}^d$ and $\eta > 0$."
SQUARE = r"Let $A, B \in \mathbb{R}^{d \times d}$ and $x, y \in \mathbb{R}^d$."
TALL = r"Let $X \in \mathbb{R}^{n \times d}$, $y \in \mathbb{R}^n$, $w \in \mathbb{R}^d$ and $\lambda > 0$."
DEFINITE = r"Let $A$ be a symmetric positive definite matrix, and let $x, b \in \mathbb{R}^d$."

ACCEPTED = {
    "an expansion": (VECTORS, r"\|x - \eta y\|^2 = \|x\|^2 - 2\eta x^T y + \eta^2 \|y\|^2"),
    "a dot": (VECTORS, r"x \cdot (y - z) = x \cdot y - z \cdot x"),
    "young": (VECTORS, r"\langle x, y - z \rangle \le \frac{\eta}{2} \|x\|^2 + \frac{1}{2\eta} \|y - z\|^2"),
    "any norm": ("", r"\|f - h\|_\infty \le \|f - g\|_\infty + \|g - h\|_\infty"),
    "a norm that the text names": (
        VECTORS + " We use the Euclidean norm.",
        r"\|x + y\|^2 + \|x - y\|^2 = 2\|x\|^2 + 2\|y\|^2",
    ),
    "a dual norm": (VECTORS, r"\langle x, y - z \rangle \le \|x\|_* \|y - z\|"),
    "holder": (VECTORS, r"x^\top y \le \|x\|_1 \|y\|_\infty"),
    "norms compared": (VECTORS, r"\|x\|_\infty \le \|x\|_2"),
    "a sum": (r"Let $n \ge 1$.", r"\| \sum_{i=1}^n g_i \|_2^2 \le n \sum_{i=1}^n \|g_i\|_2^2"),
    "a mean": (
        "Let $g$ be a random vector.",
        r"\mathbb{E}\|g - \mathbb{E}[g]\|_2^2 = \mathbb{E}\|g\|_2^2 - \|\mathbb{E}[g]\|_2^2",
    ),
    "inside a mean": (
        r"Let $g$ be a random vector and $u \in \mathbb{R}^d$.",
        r"\mathbb{E}[\langle g, u \rangle] \le \|u\| \, \mathbb{E}[\|g\|]",
    ),
    "a covariance": (
        "Let $Z$ be a random vector.",
        r"\mathrm{Cov}(Z) = \mathbb{E}[(Z - \mathbb{E}[Z]) (Z - \mathbb{E}[Z])^\top]",
    ),
    "coordinates": (VECTORS, r"\langle x, y \rangle = \sum_{i=1}^d x_i y_i"),
    "entries": (TALL, r"y^\top X w = \sum_{i=1}^n \sum_{j=1}^d X_{ij} y_i w_j"),
    "bold coordinates and dots": ("", r"\mathbf{u}^\top \mathbf{v} = u_1 v_1 + \dots + u_n v_n"),
    "partial derivatives": ("", r"\|\nabla f(w)\|_2^2 = \sum_{i=1}^d (\nabla_i f(w))^2"),
    "ones": (VECTORS, r"\mathbf{1}^\top x = \sum_{i=1}^d x_i"),
    "the dimension": (VECTORS, r"\|x\|_1 \le \sqrt{d} \|x\|_2"),
    "a trace": (SQUARE, r"\operatorname{tr}(A x x^\top B) = x^\top B A x"),
    "a determinant": (SQUARE, r"\det(A B^\top) = \det(B) \det(A)"),
    "an operator norm": (SQUARE, r"\|A x - A y\|_2 \le \|A\|_2 \|x - y\|_2"),
    "an induced norm": (SQUARE, r"\|A B x\| \le \|A\| \|B x\|"),
    "push-through": (TALL, r"(X^\top X + \lambda I)^{-1} X^\top y = X^\top (X X^\top + \lambda I)^{-1} y"),
    "primes": (TALL, r"(X'X)^{-1} X' (X w + y) = w + (X'X)^{-1} X' y"),
    "an order": (TALL, r"X^\top X + \lambda I \succeq \lambda I"),
    "a completed square": (
        DEFINITE,
        r"x^\top A x - 2 b^\top x = (x - A^{-1} b)^\top A (x - A^{-1} b) - b^\top A^{-1} b",
    ),
    "a weighted norm": (DEFINITE, r"x^\top b \le \|x\|_A \|b\|_{A^{-1}}"),
    "an eigenvalue": (DEFINITE, r"x^\top A x \ge \lambda_{\min}(A) \|x\|^2"),
    "symmetric in words": (SQUARE + " Suppose that $A$ is symmetric.", r"x^\top A y = y^\top A x"),
    "orthogonal in words": (r"Let $Q$ be an orthogonal matrix and $x \in \mathbb{R}^d$.", r"\|Q x\|_2 = \|x\|_2"),
    "stochastic in words": (
        r"Let $P$ be a stochastic matrix and $v \in \mathbb{R}^d$.",
        r"\|P v\|_\infty \le \|v\|_\infty",
    ),
    "an order assumed": (SQUARE + r" Assume $\mu I \preceq A \preceq L I$.", r"x^\top A x \le L \|x\|^2"),
    "a cone": (r"Let $A \in \mathbb{S}^d_+$ and $x \in \mathbb{R}^d$.", r"x^\top A x \ge 0"),
    "bold letters together": ("", r"\mathbf{A}(\mathbf{x} + \mathbf{y}) = \mathbf{Ax} + \mathbf{Ay}"),
    "terms that cancel in turn": ("", r"\|u - w\| = \|u - v_0 + v_0 - v_1 + v_1 - \dots - w\|"),
}

SLIPS = {
    "a lost factor": (VECTORS, r"\|x - \eta y\|^2 = \|x\|^2 - \eta x^T y + \eta^2 \|y\|^2"),
    "a sign": (VECTORS, r"\langle x - y, x + y \rangle = \|x\|^2 + \|y\|^2"),
    "a constant of young": (VECTORS, r"\langle x, y \rangle \le \frac{1}{4} \|x\|^2 + \frac{1}{2} \|y\|^2"),
    "a sign in a triangle": ("", r"\|f - h\| \le \|f - g\| - \|g - h\|"),
    "a lost inverse": (DEFINITE, r"(A^{-1} b)^\top A (A^{-1} b) = b^\top A b"),
    "a lost transpose": (SQUARE, r"\langle A x, y \rangle = \langle x, A y \rangle"),
    "an order of factors": (SQUARE, r"(A B)^\top = A^\top B^\top"),
}

NOT_ACCEPTED = {
    "errors named e": ("", r"\mathbb{E}[e_i^2 X_i X_i^\top] = \mathbb{E}[e_i^2] \, \mathbb{E}[X_i X_i^\top]"),
    "an unnamed norm": (VECTORS, r"\|x + y\|^2 + \|x - y\|^2 = 2\|x\|^2 + 2\|y\|^2"),
    "a norm that may be any": (VECTORS + " Fix an arbitrary norm.", r"\langle x, y \rangle \le \|x\| \|y\|"),
    "norms of functions": ("", r"\|f\|_\infty \le \|f\|_2"),
    "norms of random variables": ("Let $X$ and $Y$ be random variables.", r"\|X Y\|_2 \le \|X\|_2 \|Y\|_2"),
    "iterates for coordinates": (VECTORS, r"\|x\|_2^2 = \sum_{i=1}^d \|x_i\|_2^2"),
    "dots that may hide a term": ("", r"\|u - v_0 + v_0 - v_1 + v_1 - \dots + v_n\| = \|u + v_n\|"),
    "symmetry denied": (SQUARE + " Here $A$ is not symmetric.", r"x^\top A y = y^\top A x"),
    "skew": (SQUARE + " Suppose that $A$ is skew-symmetric.", r"x^\top A y = y^\top A x"),
    "a property of another": (SQUARE + " Suppose that the square of $A$ is symmetric.", r"x^\top A y = y^\top A x"),
    "a property out of scope": (
        r"\begin{lemma}Let $A$ be a symmetric matrix.\end{lemma}\section{Next}" + SQUARE,
        r"x^\top A y = y^\top A x",
    ),
}

NO_ALARM = {
    "a symmetry that is only mentioned": (
        SQUARE + " The Hessian $A$ comes from $f$.",
        r"\langle A x, y \rangle = \langle x, A y \rangle",
    ),
    "orthogonal vectors": (VECTORS + " Let $x$ be orthogonal to $y$.", r"\|x + y\|_2^2 = \|x\|_2^2 + \|y\|_2^2"),
    "a matrix that depends on another": (SQUARE + " Here $B$ is a function of $A$.", "A B = B A"),
    "a remark on all matrices": ("All matrices are diagonal. " + SQUARE, "A B = B A"),
    "a small dimension": (r"Let $x \in \mathbb{R}^2$.", r"\|x\|_1 \le 2 \|x\|_\infty"),
    "a matrix that a condition may settle": (
        "",
        r"\mathbb{E}[\mathbf{A} \mathbf{Y} \mid \mathbf{X}] = \mathbf{A} \mathbb{E}[\mathbf{Y} \mid \mathbf{X}]",
    ),
    "matrices that commute": (SQUARE + " Suppose that $A$ and $B$ commute.", "A B = B A"),
}


def verdict(tmp_path, text, formula):
    (path := tmp_path / "note.tex").write_text(f"{text} Then\n\\[ {formula} . \\]\n", "utf-8")
    return check(path, jobs=1).results[-1].verdict


@pytest.mark.parametrize("name", ACCEPTED)
def test_is_accepted(name, tmp_path):
    assert verdict(tmp_path, *ACCEPTED[name]) in ("proved", "holds-if")


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_is_caught(name, tmp_path):
    assert verdict(tmp_path, *SLIPS[name]) in ("suspect", "refuted")


@pytest.mark.parametrize("name", NOT_ACCEPTED)
def test_is_not_accepted(name, tmp_path):
    assert verdict(tmp_path, *NOT_ACCEPTED[name]) not in ("proved", "holds-if")


@pytest.mark.parametrize("name", NO_ALARM)
def test_raises_no_alarm(name, tmp_path):
    assert verdict(tmp_path, *NO_ALARM[name]) in ("needs-fact", "open")


def test_two_small_matrices_refute_that_they_commute(tmp_path):
    (path := tmp_path / "note.tex").write_text(SQUARE + r" Then \[ A B = B A . \]", "utf-8")
    (step,) = check(path, jobs=1).results[-1].steps
    a, b = (Matrix(literal_eval(str(step.counterexample.values[name]))) for name in "AB")
    assert step.verdict == "refuted" and a.shape == (2, 2) and a * b != b * a
