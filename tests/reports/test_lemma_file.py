"""`derivations lemmas` writes a file that gets the verdicts of its document."""

import ast

import pytest
from sympy import Symbol, log

from derivations import InputError, Lemma, check
from derivations.cli import main

ARGUMENT = r"""\begin{lemma}\label{half} Let $x \ge 2$. Then $x^2 \ge 2x$. \end{lemma}
\begin{theorem}\label{main} Let $n \ge 1$. Then \[ R \le \frac{5}{n}. \] \end{theorem}
\begin{proof} \[ R \le \frac{1}{n} + \frac{3}{n}
  = \frac{4}{n}. \] \end{proof}
\section{A} \begin{lemma}\label{tail} For all $u > 0$, \[ \Pr[Y \ge u] \le e^{-u^2}. \] \end{lemma}
Let $r > 0$. By Lemma~\ref{tail}, \[ \Pr[Y \ge 3r] \le e^{-9 r^2}. \]
\section{B} Let $0 < v < 1$. \[ v^2 + 2v = v(v+3) \]
Hence \[ 2v^2 + 4v = 2v(v+3) + 0 \cdot K \]
\section{C} \[ (a + b)^2 - c = a^2 + a b + b^2 - c \]
\[ \log(\alpha\beta) = \log\alpha + \log\beta \]"""
CHANCE = r"""Let $X$ be a random variable. \[ \mathrm{Var}(X) = \mathbb{E}[X^2] - \mathbb{E}[X]^2 \]
\[ \mathbb{E}[\mathbb{E}[X \mid Z]] = \mathbb{E}[X] \]
\[ \mathbb{E}_{w \sim Q}[2 h(w)] = 2 \mathbb{E}_{w \sim Q}[h(w)] \]
\[ \mathrm{Var}(3X) = 3 \mathrm{Var}(X) \]"""
CALCULUS = r"""\[ \int_0^1 x^2 \, dx = \frac13 \]
\[ \frac{d}{dx} x e^{x} = (1 + x) e^x \]
\[ \lim_{n \to \infty} \frac{n+1}{2n} = \frac12 \]
\[ \sup_{x \in [0,1]} x(1-x) \le \frac14 \]"""
VECTORS = r"""Let $v, w \in \mathbb{R}^d$. \[ \|v - w\|^2 = \|v\|^2 - \langle v, w\rangle + \|w\|^2 \]
Let $A, B$ be invertible matrices. \[ (AB)^{-1} = B^{-1} A^{-1} \]
Let $f$ be $L$-smooth. Then \[ f(v) \le f(w) + \langle \nabla f(w), v - w \rangle + \frac{L}{2} \|v - w\|^2 \]"""
TEXTBOOK = r"""Let $X$ be a random variable taking values in $[0, 1]$.
By Hoeffding's lemma, \[ \mathbb{E}[e^{s(X - \mathbb{E}[X])}] \le e^{s^2/8} \]"""


def written(folder, source):
    (folder / "paper.tex").write_text(source)
    assert main(["lemmas", str(folder / "paper.tex"), "-o", str(folder / "paper.py"), "--jobs", "1"]) == 0
    return (folder / "paper.py").read_text("utf-8")


def kind(verdict):
    return "alarm" if verdict.alarm else "undecided" if verdict.undecided else verdict


@pytest.mark.parametrize(
    ("source", "kinds", "words"),
    [
        (ARGUMENT, {"proved", "holds-if", "alarm", "undecided"}, ["P(Y >= 3 * r)", "Lemma 2, on line 5"]),
        (CHANCE, {"holds-if", "alarm"}, ["Var(X)", "E(X, given=Z)"]),
        (CALCULUS, {"proved"}, ["Integral(", "Derivative(", "Limit(", "Sup("]),
        (VECTORS, {"holds-if", "alarm"}, ["Norm(v - w)", "Inverse(A * B)", "f is smooth"]),
        (TEXTBOOK, {"holds-if"}, ["Hoeffding's lemma"]),
    ],
    ids=["argument", "chance", "calculus", "vectors", "textbook"],
)
def test_the_file_gets_the_verdicts_of_the_document(tmp_path, source, kinds, words):
    text = written(tmp_path, source)
    steps = {s.line: s for result in check(tmp_path / "paper.tex", jobs=1).results for s in result.steps}
    lemmas = [(int(r.id.rpartition("line-")[2].split("-")[0]), r) for r in check(tmp_path / "paper.py", jobs=1).results]
    assert {line for line, _ in lemmas} == steps.keys()
    for line, lemma in lemmas:
        assert kind(lemma.verdict) == kind(steps[line].verdict), lemma.id
        assert lemma.steps[-1].provided == steps[line].provided or lemma.verdict == "gap", lemma.id
    assert {kind(step.verdict) for step in steps.values()} >= kinds
    assert [word for word in words if word not in text] == []
    assert "Opaque" not in text


def test_a_misquoted_bound_fails_in_its_small_case(tmp_path):
    written(tmp_path, TEXTBOOK.replace("/8", "/16"))
    small, general = check(tmp_path / "paper.py", jobs=1).results
    assert (small.id, small.verdict) == ("line-2-small", "refuted")
    assert general.verdict in ("refuted", "gap")


def test_a_theorem_is_one_region_with_its_proof(tmp_path):
    region = written(tmp_path, ARGUMENT).split("# region 'Theorem 1'")[1].split("# endregion")[0]
    names = [node.targets[0].id for node in ast.parse(region.partition("\n")[2]).body]
    assert names == ["main_line_3", "main_line_4", "main_line_2"]


def test_a_step_that_follows_from_another_is_checked_against_it(tmp_path):
    source = "Let $x, y > 0$.\n" + r"\[ e^{x} \ge 1 + x \] Suppose $F \ge e^x$." + "\n" + r"\[ F \ge 1 + x \]"
    written(tmp_path, source)
    assert [result.verdict for result in check(tmp_path / "paper.py", jobs=1).results] == ["proved", "proved"]


def test_the_text_of_a_document_is_only_data(tmp_path):
    attack = r"\text{'''" + '"""' + r"); raise SystemExit \# \\ }"
    source = rf"\begin{{lemma}}[{attack}]\label{{a');b}} \[ \Pr({attack}) \le 1 \tag{{{attack}}} \] \end{{lemma}}"
    tree = ast.parse(written(tmp_path, source + rf"\[ {attack} \le \]"))
    assert {type(node) for node in tree.body} == {ast.Expr, ast.ImportFrom, ast.Assign}
    assert "SystemExit" not in {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    assert [result.verdict for result in check(tmp_path / "paper.py", jobs=1).results] == ["proved"]


def test_a_lemma_with_premises_holds_if_they_do():
    x = Symbol("x")
    first = Lemma("first", provided={"x is positive": x > 0}, shows=log(x) <= x - 1)
    second = Lemma("second", given=x > 1, shows=log(x) <= x, by=first)
    false = Lemma("false", provided={"x is positive": x > 0}, shows=log(x) <= x - 2)
    results = check(first, second, false, jobs=1).results
    assert [(result.verdict, result.steps[-1].provided) for result in results] == [
        ("holds-if", ("x is positive",)),
        ("holds-if", ("x is positive",)),
        ("refuted", ()),
    ]
    with pytest.raises(InputError, match="'provided' is as in"):
        Lemma("listed", provided=[x > 0], shows=log(x) <= x)
