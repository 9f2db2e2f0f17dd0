"""Integrals, derivatives and limits in documents."""

import pytest

from derivations import check

ACCEPTED, ALARMS = {"proved", "holds-if"}, {"refuted", "suspect"}


@pytest.fixture
def verdict(tmp_path):
    def verdict(step, setting=""):
        (tmp_path / "paper.tex").write_text(rf"Let $c > 0$. {setting} Then \[ {step} \]")
        return check(tmp_path / "paper.tex", cache=False, jobs=1).results[-1].steps[-1].verdict

    return verdict


@pytest.mark.parametrize(
    ("step", "right", "wrong"),
    [
        (r"\int_0^c s^2 \, ds = \frac{c^3}{%s}", "3", "2"),
        (r"\int_{[0, c]} 2 \, \mathrm{d}s = %s c", "2", "3"),
        (r"\int_0^\infty e^{-cs} \, ds = \frac{%s}{c}", "1", "2"),
        (r"\int_0^1 (2 f(s) + c) \, ds = c + %s \int_0^1 f(u) \, du", "2", "4"),
        (r"\int_0^c s \, ds = \left[ \frac{s^2}{%s} \right]_0^c", "2", "3"),
        (r"\left. -e^{-cs} \right|_{s=0}^{\infty} = %s", "1", "2"),
        (r"\frac{d}{ds} e^{-c s^2} = %s c s e^{-c s^2}", "-2", "2"),
        (r"\frac{\partial^2}{\partial s^2} (\kappa s^3) = %s \kappa s", "6", "3"),
        (r"\frac{d}{ds} (s f(s)) = f(s) %s s f'(s)", "+", "-"),
        (r"\frac{d}{ds} y^2 = %s y \frac{dy}{ds}", "2", "3"),
        (r"\frac{\partial}{\partial w_1} (w_1^2 w_2) = %s w_1 w_2", "2", "3"),
        (r"\lim_{n \to \infty} \frac{c n + 1}{2n} = \frac{c}{%s}", "2", "3"),
        (r"\lim_{s \to 0^+} (c + s \ln s) = %s c", "1", "2"),
    ],
)
def test_a_true_step_and_its_slip(verdict, step, right, wrong):
    assert verdict(step % right) in ACCEPTED
    assert verdict(step % wrong) in ALARMS


@pytest.mark.parametrize(
    ("setting", "step"),
    [
        ("", r"\frac{dy}{ds} = 0"),
        ("", r"\frac{\partial}{\partial s} (L + M) = 0"),
        ("", r"\lim_{n \to \infty} \rho = \rho"),
        (r"We study $\frac{dy}{ds}$.", r"\frac{d}{ds} (s y) = y"),
        (r"Let $y = s^2$.", r"\frac{d}{ds} (s y) = y"),
        ("", r"\frac{\partial}{\partial w_j} \sum_{i=1}^n w_i^2 = 0"),
        (r"Let $w \in \mathbb{R}^d$.", r"\frac{\partial}{\partial w_j} f(w) = 0"),
        (r"Let $z \in \mathbb{R}^d$.", r"\int f(2z) \, dz = \frac12 \int f(z) \, dz"),
        ("", r"\int f \, d\mu = f \int 1 \, d\mu"),
    ],
)
def test_what_may_vary_unseen_is_not_taken_for_a_constant(verdict, setting, step):
    assert verdict(step, setting) not in ACCEPTED


@pytest.mark.parametrize(
    "step",
    [
        r"\frac{\partial L}{\partial w} = \frac{\partial L}{\partial y} \frac{\partial y}{\partial w}",
        r"\int s \, ds = \frac{s^2}{2} + C",
        r"\int_{-\infty}^{\infty} c \, p(s) \, ds = c",
        r"\frac{d}{ds} \sigma(s) = \sigma(s) (1 - \sigma(s))",
    ],
)
def test_no_alarm_on_what_the_author_knows(verdict, step):
    assert verdict(step) not in ALARMS
