"""`holds-if` and `suspect`: true steps pass with no directive, and slips stand out from what is only undecided."""

import random
import re

import pytest

from derivations import check

ACCEPTED, ALARMS = {"proved", "holds-if"}, {"refuted", "suspect"}


@pytest.fixture
def checked(tmp_path):
    def checked(source):
        (tmp_path / "paper.tex").write_text(source)
        return [step for result in check(tmp_path / "paper.tex", cache=False, jobs=1).results for step in result.steps]

    return checked


@pytest.mark.parametrize(
    ("step", "premise"),
    [
        (r"\sqrt{\eta^2 T} = \eta \sqrt{T}", "eta > 0"),
        (r"\frac{x^2 - 1}{x - 1} = x + 1", "x - 1 != 0"),
        (r"\log\frac{2}{\delta} \ge \log 2", "delta < 1"),
        (r"\mathbb{E}[X + Y] = \mathbb{E}[X] + \mathbb{E}[Y]", "its expectations exist"),
    ],
)
def test_a_customary_premise_is_shown(checked, step, premise):
    (found,) = checked(rf"Then \[ {step}. \]")
    assert (found.verdict, premise in found.provided) == ("holds-if", True)


@pytest.mark.parametrize(
    "source",
    [
        r"Let $c$ be any real number. Then \[ \sqrt{c^2} = c. \]",
        r"Let $Z$ be a random variable. Then \[ \mathbb{E}|Z| = \mathbb{E} Z. \]",
        r"Let $S, U$ be symmetric matrices. Then \[ S U = U S. \]",
        r"We bound $\|G H^\top\|$. We have \[ (G + H)^2 = G^2 + 2 G H + H^2. \]",
        r"Then \[ \mathbb{E}[U V] = U \mathbb{E}[V]. \]",
        r"Then \[ \mathbb{E} \sup_{s} Z_s = \sup_{s} \mathbb{E} Z_s. \]",
        r"\section{One} Let $w > 2$. \section{Two} Then \[ w^2 > 4. \]",
        r"\begin{proof} Base case: $m = 1$. Now the inductive step. \[ m^2 = m \]",
        r"We argue by induction. For $m = 1$ the claim is clear. Now \[ m^2 = m. \]",
    ],
)
def test_custom_does_not_grant_too_much(checked, source):
    assert checked(source)[-1].verdict not in ACCEPTED


@pytest.mark.parametrize(
    ("step", "old", "new"),
    [
        (r"(\sd + 3)^2 = \sd^2 + 6\sd + 8", "+ 8", "+ 9"),
        (r"\|v\| (1 - \rho) = \|v\| + \rho \|v\|", r"+ \rho \|v\|", r"- \rho \|v\|"),
        (r"e^{-\rho} e^{\sd^2/2} = e^{\sd/2 - \rho}", r"e^{\sd/2 - \rho}", r"e^{\sd^2/2 - \rho}"),
        (r"\sum_{j=1}^m (w_j + \sd) = m \sd + \sum_{j=2}^m w_j", r"+ \sum_{j=2}^m w_j", r"+ \sum_{j=1}^m w_j"),
        (r"\mathbb{E}[(Z - 1)^2] = \mathbb{E}[Z^2] - 3 \mathbb{E}[Z] + 1", r"- 3 \mathbb{E}[Z]", r"- 2 \mathbb{E}[Z]"),
    ],
)
def test_a_slip_is_suspect_and_its_repair_is_in_the_authors_source(checked, step, old, new):
    source = rf"\newcommand\sd{{\varsigma}} Let $\sd$ be the standard deviation. Then \[ {step} \]"
    (found,) = checked(source)
    assert (found.verdict, found.suggestion) == ("suspect", f"write `{new}` for `{old}`")
    assert found.counterexample.values
    assert checked(source.replace(old, new))[0].verdict in ACCEPTED


def test_a_bound_that_is_misapplied_is_suspect(checked):
    source = r"Suppose that $f(u) \ge -c \|u\|$. Then \[ f(u) + h(u) \ge h(u) %s c \|u\|. \]"
    assert [checked(source % sign)[0].verdict for sign in "-+"] == ["proved", "suspect"]


@pytest.mark.parametrize(
    "source",
    [
        r"Then \[ f(u) + \langle g, u \rangle \le f(u). \]",
        r"Then \[ \rho \|u\| \le \|u\|. \]",
        r"Then \[ \Pr(|Z| > s) \le 2^{-s}. \]",
        r"Then \[ \mathbb{E}[Z + W] = \mathbb{E}[Z] + m(W). \]",
        r"Then \[ \log(8 \kappa) = 3 + \log \kappa. \]",
        r"\section{A} Suppose $2 \kappa = \nu$. \section{B} Then \[ \kappa \nu + \nu^2 = 3 \kappa \nu. \]",
        r"Setting the derivative to zero, \[ 2 \kappa \nu = \kappa \nu^2. \]",
        r"Then \begin{align} M(i) &= 1 \quad \text{if } i > 0 \\ &= 0 \quad \text{otherwise} \end{align}",
        r"We have $G_1(u) > 0$ and $G_0 = 1$. Then \[ G_2(u v) = 3 \] and \[ G_2(v v) = 6. \]",
        r"Then \[ (\kappa + 1)^2 = \kappa^2 + O(\kappa). \]",
    ],
)
def test_no_alarm_where_a_fact_may_be_at_work(checked, source):
    assert not {step.verdict for step in checked(source)} & ALARMS


def test_what_follows_from_a_slip_is_a_gap(checked):
    steps = checked(r"Let $s$ be the spread. Then \[ s (s + f(s)) = s^2 + 2 f(s). \] So \[ s f(s) = 2 f(s). \]")
    assert [step.verdict for step in steps] == ["suspect", "gap"]


def test_a_suggested_directive_settles_its_step(checked):
    source = "\\section{A} Suppose that $\\eta \\le 1/4$.\n\\section{B} Let $\\eta > 0$ be the rate.\n%s\n"
    source += r"Then \[ 4 \eta^2 \|g\| \le \eta \|g\|. \]"
    (step,) = checked(source % "")
    assert step.verdict == "needs-fact"
    assert checked(source % re.search("`(%.*)`", step.suggestion)[1])[0].verdict in ACCEPTED


def test_hypotheses_that_contradict_each_other_prove_nothing(checked):
    steps = checked(r"Let $k > 2$ and $k < 1$. Then \[ f(k) = 2 f(k) - f(k) \] and \[ f(k) \le g(k). \]")
    assert [step.verdict for step in steps] == ["proved", "needs-fact"]


QUANTITIES = (r"\|v\|", r"\mathbb{E}[Z]", r"\Pr(A)", r"\sum_{j=1}^m w_j", r"\sup_{s \in S} f(s)", r"g(\kappa)", r"\nu")


@pytest.mark.parametrize("seed", range(12))
def test_a_random_expansion_is_accepted_just_if_it_is_right(checked, seed):
    rng = random.Random(seed)
    p, q = (rf"\left({quantity}\right)" for quantity in rng.sample(QUANTITIES, 2))
    a, b = rng.randrange(2, 6), rng.randrange(2, 6)
    step = rf"Then \[ [{a} \cdot {p} - {b} \cdot {q}]^2 = {a * a} {p}^2 - %d \cdot {p} \cdot {q} + {b * b} {q}^2 \]"
    right, wrong = (checked(step % (2 * a * b + error))[0].verdict for error in (0, rng.choice((-1, 1))))
    assert (right in ACCEPTED, wrong) == (True, "suspect")


def test_no_refutation_from_the_first_entries_of_a_sequence(checked):
    source = r"Let $a_k \in \mathbb{R}$ with $a_{k+1} \ge 2 a_k$ and $a_k \le 100$ for all $k \ge 1$."
    assert checked(source + r" Then \[ a_1 + a_2 \le 0. \]")[0].verdict != "refuted"
    source = r"Let $a_k > 0$ with $a_{k+1} \le a_k/2$ for all $k \ge 0$. Then \[ a_5 \le \frac{a_0}{32}. \]"
    assert checked(source)[0].verdict not in ALARMS
