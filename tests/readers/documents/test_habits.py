"""One short document for each habit of writing, with the verdicts of its steps."""

import pytest

from derivations import check

SQUARES = r" \[ x^2 \le x \] and \[ x^2 \le x/2. \]"  # true, then false, for x in (0, 1)
DOUBLES = r" \[ x^2 \ge 2x \] and \[ x^2 \ge 3x. \]"  # the same for x >= 2
VERTEX = r" \[ s t - s^2/2 = t^2/2 \] and \[ s t = t^2/2. \]"  # the same for s = t
LEMMAS = r"\begin{theorem}\label{t} Let $x \ge 2$. \end{theorem} \begin{lemma} Let $x > 0$. \end{lemma}"


@pytest.fixture
def verdicts(tmp_path):
    def verdicts(source, name="paper.tex"):
        (tmp_path / name).write_text(source, "utf-8")
        return [step.verdict for result in check(tmp_path / name, cache=False, jobs=1).results for step in result.steps]

    return verdicts


@pytest.mark.parametrize(
    "source",
    [
        # Sets and ranges
        r"Let $x \in [0, 1] \setminus \{0\}$." + SQUARES,
        r"Let $(x, y) \in (0; 1)^2$." + SQUARES,
        r"Let $x \in \llbracket 2, 9 \rrbracket$." + DOUBLES,
        r"Let $2 \le x \in \mathbb{N}$." + DOUBLES,
        r"The discount $x$ lies in $(0,1)$ and rewards lie in $[0, 2]$." + SQUARES,
        r"Multiply each weight by $x$, a fixed number in $(0,1)$." + SQUARES,
        r"We keep $x \in (0,1)$ fixed in this section." + SQUARES,
        r"Let $x \in (0,1)$ be the target error." + SQUARES,
        r"Let $f$ be convex or concave, and let $x \in (0,1)$." + SQUARES,
        r"Assume: (i) $x > 0$; (ii) $x < 1$." + SQUARES,
        r"We make the assumption \[ 0 < x < 1. \]" + SQUARES,
        r"Fix a step size \[ 0 < x \le 1. \]" + SQUARES,
        r"Suppose we have $x \ge 2$ independent samples." + DOUBLES,
        r"The game has $x$ arms and lasts long, with $x \ge 2$." + DOUBLES,
        r"Let $c \in (0,1)$. Take $x$ so large that \[ x \ge 2/c. \] Then" + DOUBLES,
        r"Let $x > 0$. Suppose that, for some $c \in (0,1)$, \[ x \le c. \] Then" + SQUARES,
        r"Suppose that each of $n \ge 1$ samples has weight $x > 0$, with $n x \le 1$. Then" + SQUARES,
        r"We descend using a step $x$ such that $0 < 2x < 2$." + SQUARES,
        # Remarks that are no hypotheses
        r"Let $x \in (0,1)$. The loss of a run with step $x$ is at most $1/2$." + SQUARES,
        r"Fix $x \in (0,1)$, e.g. $x = 0.05$. Then" + SQUARES,
        r"Fix $x \in [0,1]$. Both sides agree when $x = 0$, so" + SQUARES,
        r"Fix $x \in (0,1)$. The bound is tight as $x \to 0$." + SQUARES,
        r"Fix $x \in (0,1)$. Because $x$ is at most one," + SQUARES,
        r"Fix $x \in (0,1)$. Assume that the losses are nonnegative." + SQUARES,
        r"Let $x \ge 2$. The case $x = 2$ is clear." + DOUBLES,
        # Definitions and choices
        r"Let $y \in (0,1)$, and let $x$ be the complementary share $1 - y$." + SQUARES,
        r"Let $x > 0$. Choose $y = 2x$ so that \[ x \le y \le x^2. \]",
        r"With decay $x$ (a number in $[0,1)$)," + SQUARES,
        r"Let $y \in (0,1)$, and write $x$ for $1 - y$." + SQUARES,
        r"Let $y \in (0,1)$, and denote $1 - y$ by $x$." + SQUARES,
        r"Let $y \in (0,1)$. Then \[ x^2 \le x \quad\text{with } x = 1 - y. \] So \[ x^2 \le x/2. \]",
        r"Let $p \in (0,1)$. Write $p = 1 - x$." + SQUARES,
        r"Let $s, t > 0$. This is maximised by $s = t$, giving" + VERTEX,
        r"Let $s, t > 0$. It is largest when $s = t$. Then" + VERTEX,
        r"Let $s, t > 0$. We set the step to \[ s = t. \]" + VERTEX,
        r"Let $p > 0$, $q = 1 - p$ and $h(p) := p q$. For $a > 0$, \[ h(a) = a - a^2 \] and \[ h(a) \ge 0. \]",
        r"Let $h \colon u \mapsto u^3$. For $x > 0$, \[ h'(x) = 3x^2 \] and \[ h''(x) = 3x. \]",
        r"Let $\mathrm{KL}(p \| q) = p \ln\frac pq$. If $a > 0$, \[ \mathrm{KL}(a \| a) = 0 \le \mathrm{KL}(a \| 1) \]",
        r"Let $r(u) := \begin{cases} u & u > 0 \\ 0 & u \le 0 \end{cases}$. For real $x$, \[ x \le r(x) \le 1 \]",
        # Sums
        r"Let $p_1, \dots, p_n > 0$ sum to one. Then \[ \sum_i p_i = 1 \le \sum_i p_i^2. \]",
        r"Let $(p_1, \dots, p_n)$ be a probability vector. Then \[ \sum_i p_i = 1 \le \sum_i p_i^2. \]",
        r"Let $n \ge 1$ be an integer. Then \[ \sum_{k > n} 2^{-k} = 2^{-n} \ge \sum_{k = 1, \dots, n} k. \]",
        # Logarithms
        r"We measure information in bits. For $x \ge 2$, \[ 1 \le \log x \le \ln x. \]",
        r"Here $\log$ is natural and $\log_2$ is to base 2. For $x \ge 2$, \[ \ln x = \log x \ge 1. \]",
        r"\section{A} In this section logs are base 2. \[ \log 2 = 1 \] \section{B} \[ \log 2 = 1 \]",
        r"Logarithms and exponentials are to base 2. Then \[ \exp(1) = 2 \le \log 3. \]",
        # Which statement a proof is of, and where a hypothesis ends
        LEMMAS + r"\begin{proof}(of Theorem~\ref{t})" + DOUBLES,
        LEMMAS + r"\begin{proof}[Proof of the theorem]" + DOUBLES,
        LEMMAS + r"\textbf{Proof of Theorem~\ref{t}.}" + DOUBLES,
        LEMMAS + r"\begin{proof} Clear. \end{proof} We now prove Theorem~\ref{t}. \begin{proof}" + DOUBLES,
        r"\begin{lemma} Let $x \ge 2$. \end{lemma} \begin{lemma} Under the same assumptions," + DOUBLES,
        r"Let $x \ge 2$. Then \[ x^2 \ge 2x. \] \section{B} If $x > 0$ then \[ x^2 \ge 2x. \]",
        r"We have \[ x^2 \ge 2x \] for $x \ge 2$. Also \[ x^2 \ge 2x \] for $x > 0$.",
        r"Let $c > 0$. Then \[ c + 1 \ge 1 \] and \[ c \ge 1. \]",
        r"\[ x^2 \ge 4, \quad x \ge 2 \] and \[ x^2 \ge 5, \quad x \ge 2. \]",
        "% derivations: real C\n" + r"We have \[ 0 \le C \le 1, \] where $C > 0$ is a constant.",
        # Layout
        r"Let $x > 0$. \begin{multline} x^2 = x^2 + x \\ - x \le x \end{multline}",
        r"Let $x > 0$. \begin{align} x^2 &= x^2 + x \\ & - x \le x \end{align}",
        r"Let $x > 0$. \begin{align} x^2 &\ge 0 \\ -x &\ge -x^2 \end{align}",
        r"Let $x > 0$. \begin{align} x + 1 &\ge 1 && \ln(1+u) \le u \\ &\ge^{(b)} x \end{align}",
        r"Let $x > 0$. \begin{align} \MoveEqLeft x + 1 \\ &\hskip2em\ge 1 \addtocounter{equation}{1} \ge x \end{align}",
        r"Let $x \ge 2$. Then \[ 2x \overset{x \ge 2}{\le} x^2 \le \lparen x + 1 \rparen. \]",
        # Macros that test their arguments
        r"\NewDocumentCommand\p{s o m}{\IfNoValueTF{#2}{#3}{#3^#2}} \[ \p*{2} < \p[3]{2} < 8 \]",
        r"\newcommand\p[1][]{2\ifthenelse{\equal{#1}{}}{}{^#1}} \[ \p < \p[3] < 8 \]",
        r"\def\p#1{2\ifx\relax#1\relax\else^#1\fi} \[ \p{} < \p{3} < 8 \]",
        r"\def\p{\@ifstar{8}{2}} \newtoggle{a} \iftoggle{a}{\[ 1 < 0 \]}{\[ \p < \p* < 8 \]}",
    ],
)
def test_a_true_step_and_a_false_one(verdicts, source):
    assert verdicts(source) == ["proved", "refuted"]


@pytest.mark.parametrize(
    "source",
    [
        "\\newcommand{\\y}{x}\n\nLet $\\y > 0$. Then $$x \\le 2x \\le x^2$$",
        "---\nheader-includes: |\n  \\newcommand{\\y}{x}\n---\nLet $\\y > 0$. Then $$x \\le 2x \\le x^2$$",
        "$$\\def\\y{x}$$\n\nNotation: $x > 0$ is the step size.\n\n$$x \\le 2x \\le x^2$$",
        "Let \\\\(x > 0\\\\). Then \\\\[x \\le 2x \\le \\max\\\\{x^2, 1\\\\}\\\\]",
        "!!! note\n    Let $x > 0$. Then\n\n    $$x \\le 2x \\le x^2$$ ~~$$1 < 0$$~~",
        "::: {#lem-a}\nLet $x \\ge 2$.\n:::\n\n::: proof\n$$x^2 \\ge 2x$$\n:::\n\nIf $x > 1$ then $$x^2 \\ge 2x$$",
        "**Lemma A.** Let $x \\ge 2$. $$x^2 \\ge 2x$$\n\n### Lemma 2 — all\nIf $x > 1$ then $$x^2 \\ge 2x$$",
        "Take a number $$x$$, with $$x, y > 0$$.\n\n$$x \\le 2x \\le x^2$$",
        "**Assumption 1.** We have $0 < x \\le 1$.\n\nNow $$x^2 \\le x \\le x/2$$",
    ],
)
def test_markdown(verdicts, source):
    assert verdicts(source, "post.md") == ["proved", "refuted"]


@pytest.mark.parametrize(
    "source",
    [
        r"Let $x, t > 0$. On the good event, \[ t^2 \le t x. \]",
        r"Let $x, t > 0$. If arm $i$ is pulled again, then \[ t^2 \le t x. \]",
        r"Let $x, t > 0$. By our choice of the step, \[ t^2 \le t x. \]",
        r"Let $x, t > 0$. By Theorem 3, \[ t^2 \le t x. \]",
        r"Let $x, t > 0$. By symmetry we may take the first to be the larger. Then \[ t^2 \le t x. \]",
        r"Let $x > 0$. Up to constants, \[ 2x \le x. \]",
        r"Let $x > 0$. Either \[ x^2 \le x \] or we are done.",
        r"Let $x > 0$. By the mean value theorem, \[ e^x = 1 + x e^\xi \] with $\xi \in (0, x)$.",
        r"Let $n \ge 1$. We check $n = 1, 2, 3$ by hand. Then \[ 2 \sqrt n \le n. \]",
        r"Let $n \ge 1$, and assume that $\sqrt n$ is an integer. Then \[ \lceil \sqrt n \rceil = \sqrt n. \]",
        r"Let $n \ge 1$, with $n/2 \in \mathbb{N}$. Then \[ 2 \lfloor n/2 \rfloor = n. \]",
        r"Let $t \ge 1$ and $T \ge 1$. Then \[ t^2 \le t T. \]",
        r"Let $k \ge 1$, and suppose that $h_k \le 1/k$. Then \[ h_{k+1} \le h_k^2 + 1/k. \]",
        r"Let $a_1, \dots, a_n \ge 0$ with $\|a\|_1 \le 1$. Then \[ \sum_{i=1}^n a_i^2 \le 1. \]",
        r"Consider a prefix code with lengths $l_1, \dots, l_n \ge 1$. Then \[ \sum_{i=1}^n 2^{-l_i} \le 1. \]",
        r"Let $a, b \in [0, 1/2]$. Their convolution has \[ a * b \ge a. \]",
        r"Let $x \ge 0$. Its fractional part has \[ \{x\} \le 1. \]",
        r"Let $q \ge 2$. Logarithms are to base $q$. Then \[ \log q = 1. \]",
        r"Let $y > 0$, and let $x$ be the square of $y$. Then \[ x \le y. \]",
        r"Let $X$ be sub-Gaussian with parameter $s > 0$, and let $b > 0$. Then \[ s^2 \le s b. \]",
        r"Let $x > 0$. Plugging in $\ln(1+x) \le x/2$, \[ 2 \ln(1+x) \le x. \]",
        r"Let $x > 0$. Taking $y = x^2$ makes $y \le x$. So \[ y \le x. \]",
        r"Let $x > 0$. Using $e^x \le 1 + 2x$ for $x \le 1$, \[ e^x - 1 \le 2x. \]",
        r"Let $x > 0$. Then \[ x^2 \le x, \] a bound that is best for $x \le 1$.",
        r"Let $x > 0$. Then \[ x - x^2 \ge 1/4, \] the maximum being at $x = 1/2$.",
        r"Let $x > 0$. \[ \begin{aligned} & x^2 = x^2 + x \\ & - x \le x \end{aligned} \]",
        r"Let $x > 0$. \begin{gather} x^2 + x = x \\ (x + 1) \end{gather}",
        # A constant or a remainder that is only said to exist
        r"Let $n \ge 1$. Then \[ \ln n \le C \sqrt n, \] where $C > 0$ is a constant.",
        r"Let $n \ge 1$. Then \[ \ln n \le C \sqrt n, \] where $C > 0$.",
        r"Let $n \ge 1$. Then \[ \ln n \le K \sqrt n \] for a constant $K > 0$.",
        r"Throughout, $C > 0$ denotes a constant. Let $n \ge 1$. Then \[ \ln n \le C \sqrt n. \]",
        r"Let $n \ge 1$. Then \[ \ln n \le C \sqrt n, \quad C > 0. \]",
        r"Let $x > 0$. Then \[ e^x = 1 + x e^\xi. \] Here $0 < \xi < x$.",
        r"Let $x > 0$. Then \[ e^x = 1 + x e^{\theta x}, \] where $0 < \theta < 1$.",
        r"Let $x > 0$. Then \[ e^x = 1 + x e^{\theta x}, \quad 0 < \theta < 1. \]",
        r"Let $x > 0$. Then \[ e^x = 1 + x e^\xi \quad (0 < \xi < x). \]",
        r"Let $x > 0$. Then \[ x = \lfloor x \rfloor + r, \quad r \in [0, 1). \]",
        r"Let $0 < a \le x \le b$. Then \[ x = \lambda a + (1 - \lambda) b \] with $\lambda \in [0, 1]$.",
        r"Let $n \ge 1$. Then \[ \ln n \le C \sqrt n, \quad n \ge 1, C > 0. \]",
        r"Let $x > 0$. Then \[ e^x = 1 + x e^{\theta x}, \quad x > 0, \ 0 < \theta < 1. \]",
        # A condition that goes without saying
        r"\begin{lemma}Let $n \ge 2$.\end{lemma} \begin{lemma}For the same $n \ge 1$, \[ n^2 \ge 2n. \]\end{lemma}",
        r"Let $b \ge 1$ be the batch size and $n \ge 1$ the sample size. Then \[ b^2 \le b n. \]",
        r"Let $p_{\min} > 0$ and $p_{\max} > 0$. Then \[ p_{\min}^2 \le p_{\min} p_{\max}. \]",
        r"Let $m > 0$ and $M > 0$. Then \[ m^2 \le m M. \]",
        r"Let $n_0 \ge 1$ and $n \ge 1$. Then \[ n_0^2 \le n_0 n. \]",
        r"We pick $k \ge 1$ out of $n \ge 1$ items. Then \[ k^2 \le k n. \]",
    ],
)
def test_no_verdict_where_the_text_may_mean_more(verdicts, source):
    assert verdicts(source)[-1] in ("needs-fact", "unread")
