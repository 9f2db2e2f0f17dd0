"""Probability in documents: conditions, events, independence and laws, as papers write them."""

import pytest

from derivations import check
from tests.readers.reading import readings, steps_of

ACCEPTED, ALARMS = {"proved", "holds-if"}, {"refuted", "suspect"}
PAIR, EVENTS = "Let $U$ and $V$ be random variables.", "Let $A$ and $B$ be events."
APART = "Let $U$ and $V$ be independent random variables."
SAMPLE = r"Let $U_1, \dots, U_m$ be i.i.d. with mean $\mu$ and variance $\sigma^2$."
NOISE = r"Suppose that $Z_t$ is independent of $\mathcal{F}_{t-1}$, and that $W_t$ is $\mathcal{F}_{t-1}$-measurable."
ENTROPY = "We turn to the entropy of random variables."

TRUE = {
    "tower": (PAIR, r"\E[UV] = \E[U \, \E[V \mid U]]"),
    "filtration": (PAIR, r"\E[\E[U \mid \mathcal{F}_{t+1}] \mid \mathcal{F}_t] = \E[U \mid \mathcal{F}_t]"),
    "known": (PAIR, r"\E[(U - V)^2 \mid U] = U^2 - 2U \E[V \mid U] + \E[V^2 \mid U]"),
    "conditional chance": (PAIR, r"\Pr(U > 1) = \E[\Pr(U > 1 \mid V)]"),
    "null event": (PAIR, r"\E[2U + 1 \mid V = 0] = 2\E[U \mid V = 0] + 1"),
    "bayes": (EVENTS, r"\Pr(A \mid B) = \frac{\Pr(B \mid A) \Pr(A)}{\Pr(B)}"),
    "total": (EVENTS, r"\E[U] = \E[U \mid A] \Pr(A) + \E[U \mid \bar{A}] \Pr(\bar{A})"),
    "difference": (EVENTS, r"\Pr(A \setminus B) = \Pr(A) - \Pr(A \cap B)"),
    "inclusion": (PAIR, r"\{U + V > 2\} \subseteq \{U > 1\} \cup \{V > 1\}"),
    "union over a set": ("", r"\Pr(\bigcup_{h \in H} A_h) \le \sum_{h \in H} \Pr(A_h)"),
    "parameter": ("", r"\Pr(U > \lambda) \le \Pr(U^2 > \lambda^2)"),
    "product": (APART, r"\E[e^{s(U + V)}] = \E[e^{sU}] \E[e^{sV}]"),
    "uncorrelated": (APART, r"\mathrm{Var}(U - V) = \mathrm{Var}(U) + \mathrm{Var}(V)"),
    "variance of a sample": (SAMPLE, r"\mathrm{Var}(\frac{1}{m} \sum_{j=1}^m U_j) = \frac{\sigma^2}{m}"),
    "generating function": (SAMPLE, r"\E[e^{s \sum_{j=1}^m U_j}] = \prod_{j=1}^m \E[e^{s U_j}]"),
    "one law": (SAMPLE, r"\prod_{j=1}^m \E[e^{s U_j}] = (\E[e^{s U_1}])^m"),
    "one choice": ("", r"r + Q(s, a) \le \max_{a'} (r + Q(s, a'))"),
    "maximum": (SAMPLE, r"\Pr(\max_{1 \le j \le m} U_j \le t) = \Pr(U_1 \le t)^m"),
    "noise": (NOISE, r"\E[W_t Z_t \mid \mathcal{F}_{t-1}] = W_t \E[Z_t]"),
    "gaussian": (r"Let $U \sim \mathcal{N}(\mu, \sigma^2)$.", r"\E[(U - 1)^2] = \sigma^2 + (\mu - 1)^2"),
    "standard": ("Let $U$ be a standard normal variable.", r"\E[e^{sU}] = e^{s^2/2}"),
    "poisson": (r"Let $U \sim \mathrm{Poisson}(\lambda)$.", r"\Pr(U = 0) = e^{-\lambda}"),
    "sub-gaussian": (
        r"Let $U$ be $\sigma^2$-sub-Gaussian with mean $0$, and let $t > 0$.",
        r"\Pr(U \ge t) \le e^{-t^2/(2\sigma^2)}",
    ),
    "chain rule": (ENTROPY, r"H(U, V \mid W) = H(U \mid W) + H(V \mid U, W)"),
    "information": (ENTROPY, r"I(U; V \mid W) \le H(U)"),
    "series": ("", r"\E[\sum_{k=1}^\infty U_k / k] = \sum_{k=1}^\infty \E[U_k] / k"),
    "two laws": ("", r"\E_{x \sim p} \E_{y \sim q} f(x, y) = \E_{y \sim q} \E_{x \sim p} f(x, y)"),
}
SLIPS = {
    "tower": (PAIR, r"\E[U^2 V] = \E[U \, \E[V \mid U]]"),
    "uncorrelated": (APART, r"\mathrm{Var}(U - V) = \mathrm{Var}(U) - \mathrm{Var}(V)"),
    "gaussian": (r"Let $U \sim \mathcal{N}(\mu, \sigma^2)$.", r"\E[U^2] = \sigma^2 - \mu^2"),
    "chain rule": (ENTROPY, r"H(U, V) = H(U) - H(V \mid U)"),
    "total": (EVENTS, r"\Pr(B) = \Pr(B \mid A) \Pr(A) - \Pr(B \mid A^c) \Pr(A^c)"),
}
UNFOUNDED = {
    "dependent": (PAIR, r"\E[UV] = \E[U] \E[V]"),
    "unknown factor": (PAIR, r"\E[UV \mid \mathcal{G}] = U \E[V \mid \mathcal{G}]"),
    "later": (PAIR, r"\E[\E[U \mid \mathcal{F}_t] \mid \mathcal{F}_{t+1}] = \E[U \mid \mathcal{F}_{t+1}]"),
    "two samples": (r"Let $(U_j)$ and $(V_j)$ be two i.i.d. sequences.", r"\E[U_1 V_2] = \E[U_1] \E[V_2]"),
    "same draw": (SAMPLE, r"\E[U_j U_k] = \E[U_j] \E[U_k]"),
    "another law": ("", r"\E_{x \sim p} f(x) = \E_{x \sim q} f(x)"),
    "dependent laws": ("", r"\E_{x \sim p} \E_{y \sim q(x)} f(x, y) = \E_{y \sim q(x)} \E_{x \sim p} f(x, y)"),
}


def source(setting, step):
    return rf"\newcommand{{\E}}{{\mathbb{{E}}}} {setting} Then \[ {step} . \]"


@pytest.fixture
def verdict(tmp_path):
    def verdict(setting, step):
        (tmp_path / "paper.tex").write_text(source(setting, step))
        (result,) = check(tmp_path / "paper.tex", cache=False, jobs=1).results
        return result.verdict

    return verdict


@pytest.mark.parametrize("name", TRUE)
def test_accepted(verdict, name):
    assert verdict(*TRUE[name]) in ACCEPTED


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_is_caught(verdict, name):
    assert verdict(*SLIPS[name]) in ALARMS


@pytest.mark.parametrize("name", UNFOUNDED)
def test_not_accepted(verdict, name):
    assert verdict(*UNFOUNDED[name]) not in ACCEPTED


def is_independent(setting):
    (reading,) = readings(steps_of(source(setting, r"\E[UV] = \E[U] \E[V]"))[-1])
    return any(h.op == "apart" for h in reading.claim.given)


@pytest.mark.parametrize(
    "setting",
    [
        "Suppose $U, V$ are i.i.d.",
        "Consider independent random variables $U$ and $V$.",
        "Assume that $U$ is independent of $V$.",
        r"Let $U \perp V$.",
        "Let $U$ be a random variable, and let $V$ be an independent copy of $U$.",
        r"Let $U, V \overset{\text{iid}}{\sim} \mathrm{Bernoulli}(p)$.",
    ],
)
def test_independence_is_read(setting):
    assert is_independent(setting)


@pytest.mark.parametrize(
    "setting",
    [
        "Let $U$ and $V$ be random variables, not necessarily independent.",
        "Let $U$ and $V$ be conditionally independent given $W$.",
        "Let $U$ and $V$ be independent of $W$.",
        "Show that $U$ and $V$ are independent.",
        "If $U$ and $V$ are independent, all is well. Now take any two.",
        "Let $U$ and $V$ be independent. Now let $U$ and $V$ be any random variables.",
        r"\section{One} Let $U$ and $V$ be independent. \section{Two}",
        "Let $U$ and $V$ be random variables and $W$ and $Z$ be independent.",
        "Assume that the means of $U$ and $V$ are independent.",
        "Let $U$ and $V$ be linearly independent.",
    ],
)
def test_independence_is_not_presumed(setting):
    assert not is_independent(setting)
