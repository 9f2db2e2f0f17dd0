"""A step that names a theorem is held against the library's statement of it."""

import itertools
import math
import random
import subprocess
import sys
from fractions import Fraction

import pytest
from flint import fmpq

from derivations import check
from derivations.audit.acceptance import Attempt
from derivations.audit.cache import Cache
from derivations.audit.textbook import by_the_book
from derivations.kernel import terms
from derivations.kernel.counterexamples import Counterexample, Point
from derivations.readers.chance import OMEGA, mean, probability
from derivations.readers.documents import read_document
from derivations.search.textbook.coins import Coins, side

SAMPLE = r"Let $X_1, \dots, X_n$ be %s. Let $r > 0$. "
UNIT = SAMPLE % r"i.i.d. random variables in $[0,1]$ with mean $\mu$"
MEAN = r"\[ \Pr\left( \frac1n \sum_{i=1}^n X_i - \mu \ge r \right) \le e^{-%s n r^2} \]"
SUM = r"\Pr\left(\sum_{i=1}^n X_i \ge r\right)"


@pytest.fixture
def verdict(tmp_path, run_folder):
    def verdict(source):
        (tmp_path / "paper.tex").write_text(source)
        (reading,) = read_document(tmp_path / "paper.tex").statements[-1].steps[-1].task.readings
        return by_the_book(Attempt(reading, Cache(run_folder / "certificates")))

    return verdict


@pytest.mark.parametrize(
    ("theorem", "source", "right", "wrong", "repair"),
    [
        ("Hoeffding's inequality", UNIT + "By Hoeffding's inequality," + MEAN, "2", "3", "e^{-2 n r^2}"),
        (
            "Hoeffding's inequality",
            UNIT + r"By Hoeffding, \[ \Pr(|\hat\mu - \mu| \le r) \ge 1 - %s\exp(-2 n r^2), \]"
            r"where $\hat\mu = \frac1n \sum_{j=1}^n X_j$.",
            "2",
            "",
            r"2 \exp",
        ),
        (
            "Hoeffding's lemma",
            r"Let $X$ be a random variable with $\mathbb{E}[X] = 0$ and $a \le X \le b$. By Hoeffding's lemma,"
            r"\[ \mathbb{E}[e^{\lambda X}] \le e^{\lambda^2 (b-a)^2/%s} \]",
            "8",
            "16",
            "(b-a)^2/8",
        ),
        (
            "Azuma's inequality",
            SAMPLE % r"a martingale difference sequence with $|X_i| \le c$"
            + rf"By Azuma's inequality, \[ {SUM} \le \exp(-%s r^2 / (2 n c^2)) \]",
            "",
            "4",
            "exp",
        ),
        (
            "Bernstein's inequality",
            SAMPLE % r"independent zero-mean random variables with variance $\sigma^2$ and $|X_i| \le M$"
            + rf"By Bernstein's inequality, \[ {SUM} \le \exp(-%s r^2 / (2n\sigma^2 + 2Mr/3)) \]",
            "",
            "2",
            "exp",
        ),
        (
            "the sub-Gaussian tail bound",
            r"Let $X$ be $\sigma$-sub-Gaussian with mean $\mu$. By the sub-Gaussian tail bound,"
            r"\[ \Pr(X \le \mu - t) \le \exp\left(-\frac{t^2}{%s\sigma^2}\right) \]",
            "2",
            "",
            r"\frac{1}{2}",
        ),
    ],
)
def test_a_bound_and_its_misquotation(verdict, theorem, source, right, wrong, repair):
    quoted, misquoted = verdict(source % right), verdict(source % wrong)
    assert (quoted.verdict, quoted.provided[0]) == ("holds-if", theorem)
    assert misquoted.verdict == "suspect"
    assert repair in misquoted.suggestion.partition(" for ")[0]


def test_a_weaker_bound_is_accepted(verdict):
    assert verdict(UNIT + "By Hoeffding's inequality," + MEAN % r"\frac12").verdict == "holds-if"


def test_the_coins_of_a_misquotation_really_break_it(tmp_path):
    (tmp_path / "paper.tex").write_text(UNIT + "By Hoeffding's inequality," + MEAN % "4")
    ((step,),) = (result.steps for result in check(tmp_path / "paper.tex", jobs=1).results)
    point = {name: Fraction(str(value)) for name, value in step.counterexample.values.items()}
    n, p, heads, tails = int(point["n"]), point["P(heads)"], point["X on heads"], point["X on tails"]
    exceeding = (k for k in range(n + 1) if (k * heads + (n - k) * tails) / n - point["mu"] >= point["r"])
    assert step.verdict == "suspect"
    assert {heads, tails} <= {0, 1}
    assert point["mu"] == p * heads + (1 - p) * tails
    assert sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in exceeding) > math.exp(-4 * n * point["r"] ** 2)


@pytest.mark.parametrize(
    "setting",
    [
        UNIT + "Clearly,",
        UNIT + "By Azuma's inequality,",
        SAMPLE % r"i.i.d. random variables with mean $\mu$" + "By Hoeffding's inequality,",
        SAMPLE % r"i.i.d. random variables with mean $\mu$ in $[0,1]$" + "By Hoeffding's inequality,",
        SAMPLE % r"pairwise independent random variables in $[0,1]$ with mean $\mu$" + "By Hoeffding's inequality,",
        r"\begin{theorem}[Hoeffding's inequality]" + UNIT + r"It holds.\end{theorem}\begin{proof} By Hoeffding,",
    ],
)
def test_a_theorem_is_not_used_unless_it_is_named_and_applies(verdict, setting):
    step = verdict(setting + MEAN % "2" + r"\end{proof}" * ("proof" in setting))
    assert step is None or step.verdict == "needs-fact"


def test_a_missing_hypothesis_is_named(verdict):
    step = verdict(SAMPLE % r"random variables in $[0,1]$ with mean $\mu$" + "By Hoeffding's inequality," + MEAN % "2")
    assert step.verdict == "needs-fact"
    assert "needs `independent(" in step.reason


def test_a_wider_range_is_not_overlooked(verdict):
    wider = SAMPLE % r"i.i.d. random variables in $[-1,1]$ with mean $\mu$"
    assert verdict(wider + "By Hoeffding's inequality," + MEAN % "2").verdict == "suspect"


def test_no_alarm_where_the_text_rules_the_coins_out(verdict):
    assert verdict(UNIT + r"Suppose that $r > 1$. By Hoeffding's inequality," + MEAN % "4") is None


def test_a_document_that_names_no_theorem_loads_no_library(tmp_path):
    (tmp_path / "paper.tex").write_text(UNIT + r"\[ \Pr(X_1 \ge r) \le 1 \]")
    program = (
        "import sys, pathlib\n"
        "from derivations.audit.readings import examine\n"
        "from derivations.readers.documents import read_document\n"
        "print(examine(read_document(pathlib.Path(sys.argv[1])).statements[0].steps[0].task, None).step.verdict)\n"
        "print('sympy' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program, tmp_path / "paper.tex"], capture_output=True, text=True)
    assert done.stdout.split() == ["proved", "False"]


@pytest.mark.parametrize("seed", range(10))
def test_coins_agree_with_a_count_of_all_tosses(seed):
    rng, x, past = random.Random(seed), terms.Symbol("X"), terms.Symbol("past", terms.ALGEBRA)
    size, bias, is_a_walk = rng.randint(2, 4), fmpq(rng.randint(1, 4), 5), seed % 2
    values, level = {True: rng.randint(1, 5), False: -rng.randint(0, 5)}, rng.randint(-3, 6)
    i, n = terms.var("i", terms.INTEGER), terms.var("n", terms.INTEGER)
    total = terms.make("sum", i, i * terms.call(x, i, OMEGA), 1, n)
    chance, moment, steps = fmpq(0), fmpq(0), itertools.accumulate if is_a_walk else list
    for toss in itertools.product(values, repeat=size):
        mass = math.prod(bias if is_heads else 1 - bias for is_heads in toss)
        draws = list(steps(values[is_heads] for is_heads in toss))
        value = sum(k * draw for k, draw in enumerate(draws, 1))
        chance, moment = chance + mass * int(value >= level), moment + mass * value * draws[0]
    given_the_first = mean(total, terms.call(past, 1)) * terms.call(x, 1, OMEGA)
    claim = terms.all_of(terms.eq(probability(total >= level), chance), terms.eq(mean(given_the_first), moment))
    coins = Coins({n: terms.num(size)}, range(1, size + 1), bias, frozenset([x] * is_a_walk))
    point = Counterexample(tuple((side(x, is_heads), terms.num(value)) for is_heads, value in values.items()))
    assert Point(point, lambda _: None).truth(coins.of(claim))
