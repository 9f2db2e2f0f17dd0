import json
from pathlib import Path

import pytest

from derivations.errors import InputError
from derivations.printing import show
from tests.readers.reading import readings, steps_in

DOCUMENTS = Path(__file__).parent / "samples"
LABELS = json.loads((DOCUMENTS / "expected.json").read_text())


@pytest.fixture
def read(tmp_path):
    def read(source, name="paper.tex"):
        (tmp_path / name).write_text(source, "utf-8")
        return steps_in(tmp_path / name)

    return read


def given(step):
    return [show(formula) for formula in readings(step)[0].claim.given]


def claims(steps):
    return [show(readings(step)[0].claim.shows) if readings(step) else step.problem for step in steps]


@pytest.mark.parametrize("name", LABELS)
def test_finds_each_labelled_step_and_no_other(name):
    assert {str(step.line) for step in steps_in(DOCUMENTS / name)} == LABELS[name].keys()


@pytest.mark.parametrize("name", ["journal.tex", "post.md"])
def test_crlf_and_a_bom_change_nothing(name, tmp_path):
    (tmp_path / name).write_bytes(b"\xef\xbb\xbf" + (DOCUMENTS / name).read_bytes().replace(b"\n", b"\r\n"))
    clean, saved = (
        [(step.line, step.column, readings(step)) for step in steps_in(f / name)] for f in (DOCUMENTS, tmp_path)
    )
    assert saved == clean


@pytest.mark.parametrize(
    ("prose", "hypotheses"),
    [
        (r"Let $x, y > 0$. Then", ["x > 0", "y > 0"]),
        (r"Fix $x \in \,]0,1]$. Then", ["x > 0", "x <= 1"]),
        (r"Let $0 < x, y < 1$. Then", ["0 < x", "x < 1", "0 < y", "y < 1"]),
        (r"Let $x$ be a positive integer. Then", ["x >= 1"]),
        (r"Let $x$ and $y$ be non-negative reals. Then", ["x >= 0", "y >= 0"]),
        (r"Let $x$ be an integer between $2$ and $9$. Then", ["x >= 2", "x <= 9"]),
        (r"Let $y > 0$, where the integer $x$ lies between $1$ and $y$. Then", ["y > 0", "x >= 1", "x <= y"]),
        (r"Let $x$ be an integer $\ge 2$. Then", ["x >= 2"]),
        (r"For every $x$ in the interval $[0, 1]$ one has", ["x >= 0", "x <= 1"]),
        (r"Let $x > 0$ and $y, z$ be positive integers. Then", ["x > 0", "y >= 1"]),
        (r"Recall that $x > 1$ and that $y$ is a positive integer. Then", ["x > 1", "y >= 1"]),
        (r"Let $x, y > 0$. Then $x y \ge 1$ implies", ["x > 0", "y > 0", "x*y >= 1"]),
        (r"Suppose that $x$ and $y$ are related by \[ x \le 2y. \] Then", ["x <= 2*y"]),
        (r"Let $x > 0$. It peaks at $x = 1$. Next,", ["x > 0"]),
        (r"Let $x > 0$. It peaks at $x = 1$. With this value,", ["x > 0", "x == 1"]),
        (r"Suppose that \[ x \le 2y. \] Then", ["x <= 2*y"]),
        (r"For all $x > 0$, $\log x < x$. Hence", ["x > 0"]),
        (r"Whenever $x \in [0, 1]$, it holds that", ["x >= 0", "x <= 1"]),
        (r"Let $x > 0$. The terms are such that", ["x > 0"]),
        (r"\begin{lemma} \[ x \le 1 \quad \forall x \in (0, 1) \] \end{lemma} \begin{proof}", ["x > 0", "x < 1"]),
        (r"\begin{mylemma} Let $x > 1$. \end{mylemma}", []),
        ("Lemma 1 Let $x > 1$.\n\nLemma 2 Let $y > 1$. Then", ["y > 1"]),
        ("An example: $x = 10$.\n\nSuppose that $x > 1$. Then", ["x > 1"]),
        ("Suppose that\n% derivations: skip\n\\[ x > 1. \\] Then", ["x > 1"]),
        (r"Let $x > 0$, so that $x y > 0$. Then", ["x > 0"]),
        (r"Let $x > 0$. We do not assume $x < 1$. Then", ["x > 0"]),
        (r"Let $x > 0$. Since $x < 1$,", ["x > 0"]),
        (r"Let $x > 0$. The value at $x$ is at least $y$. Then", ["x > 0"]),
        (r"\begin{lemma} Let $x > 1$. \end{lemma} \begin{proof} Clear. \end{proof}", []),
        (r"\begin{lemma} Let $x > 1$. \end{lemma} \begin{lemma} Let $x > 0$. Then", ["x > 0"]),
        (r"Let $x > 1$. \section{Next} Let $x > 0$. Then", ["x > 0"]),
        (r"\iffalse Let $x > 1$. \fi % Let $x > 2$." "\n", []),
        ("% derivations: assume x \\ge 2, 0 < y < 1\n", ["x >= 2", "0 < y", "y < 1"]),
    ],
)
def test_hypotheses(read, prose, hypotheses):
    assert given(read(prose + r" \[ x + y \le x^2 + y^2. \]")[-1]) == hypotheses


@pytest.mark.parametrize(
    ("prose", "is_plain"),
    [
        (r"Pick a multiplier $x > 0$.", True),
        (r"Let $x \in (0, 1]$ be the compression parameter.", True),
        (r"Let $x \in (0, 1)$. All is well, except with probability $x$.", True),
        (r"Keep each record with probability $x \in (0, 1]$.", True),
        (r"There are $x \ge 2$ experts.", True),
        (r"Clipping at a level $x > 0$ moves nothing far.", True),
        (r"Let $x > 0$ be the girth.", False),
        (r"Let $x > 0$ be a dyadic number.", False),
        (r"Let $x > 0$ and $y > 0$ be the $\ell_1$ and $\ell_2$ sensitivities.", False),
        (r"The girth $x$ satisfies $x \ge 3$.", False),
        (r"Take any $x > 0$ dividing ten.", False),
        (r"Let $x, y > 0$ with product one.", False),
        (r"Since $x > 0$, all is well.", False),
    ],
)
def test_words_that_leave_a_number_plain(read, prose, is_plain):
    (reading,) = readings(read(prose + r" Then \[ x \le x^2. \]")[0])
    assert (not reading.obstacle) == is_plain


def test_each_claim_in_a_display_has_its_own_condition(read):
    first, second = read(
        r"\[ x^2 \le x \quad\text{if } 0 \le x \le 1, \quad\text{and}\quad x \le x^2 \text{ if } x > 1. \]"
    )
    assert (given(first), given(second)) == (["0 <= x", "x <= 1"], ["x > 1"])


def test_an_equation_on_a_defined_name_is_a_claim(read):
    assert claims(read(r"Let $z := 2x$. We can write \[ z = 3x. \]")) == ["z == 3*x"]


def test_a_step_is_placed_at_its_sign_even_inside_a_macro(read):
    steps = read("\\newcommand{\\eq}[1]{\\[#1\\]}\n\\eq{a\n  \\stackrel{(i)}{\\le} b \\tag{7}}")
    assert [(step.line, step.column, step.equation) for step in steps] == [(3, 18, "7")]


def test_the_base_of_the_logarithm_is_read_and_reported(read):
    natural, binary = (read(prose + r" \[ \log x < x \]")[0] for prose in ("", "All logarithms are to base 2."))
    assert claims([natural, binary]) == ["log(x) < x", "log(x)/log(2) < x"]
    assert natural.conventions == (r"\log is the natural logarithm",)


def test_input_and_preamble(read, tmp_path):
    (tmp_path / "main.tex").write_text(r"\def\two{2} \begin{document} \[ 0 < 1 \] \input{paper} \end{document}")
    (tmp_path / "part.tex").write_text(r"\[ 1 < \two \]")
    steps = read("% derivations: preamble main.tex\n\\input part \\include{absent}")
    assert claims(steps) == ["1 < 2", "the file `absent` was not found, so it was not read"]
    assert steps[0].file == str(tmp_path / "part.tex")
    assert steps[1].text == ""


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("% derivations: asume x > 0", "the directives are"),
        ("% derivations: assume x >", "paper.tex:1: in the directive"),
        ("% derivations: preamble absent.tex", "was not found"),
    ],
)
def test_bad_input(read, source, message):
    with pytest.raises(InputError, match=message):
        read(source)


@pytest.mark.parametrize(
    "broken", [r"\[ \frac{a}{b \le c \]", r"\[ a} \le c \]", "\\[ a \\le c\n\n", r"$$ a \le {c $$", r"\[ a \le \foo \]"]
)
def test_one_broken_display_does_not_stop_the_rest(read, broken):
    first, second = read(broken + "\n\nNext, \\[ 1 < 2. \\]")
    assert first.problem
    assert claims([second]) == ["1 < 2"]


def test_markdown_prices_and_code_are_no_mathematics(read):
    source = "It costs $5 or $6, 50% off.\nLet $x > 0$.\n\n    $$ 1 < 0 $$\n\n`$$2 < 0$$`\n\n$$x < 2x$$ (4)\n"
    (step,) = read(source, "post.md")
    assert (claims([step]), given(step), step.equation) == (["x < 2*x"], ["x > 0"], "4")


def test_a_stray_dollar_in_markdown_does_not_stall_the_reader(tmp_path):
    path = tmp_path / "paper.md"
    path.write_text("A stray $" + r"\alpha " * 60 + "\n\n$$ 1 < 2 $$\n")
    assert claims(steps_in(path)) == ["1 < 2"]
