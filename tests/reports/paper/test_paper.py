"""The marked-up page, in a real browser too, and the referee's note."""

import random
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from derivations import Report, check, export
from derivations.audit.results import Result, Verdict
from derivations.reports.paper.layout import lay_out
from tests.reports.export.test_export import Page
from tests.reports.programs import compiled, needs_chromium, needs_tex, tex_faults

EXAMPLE = Path(__file__).parents[3] / "docs" / "examples" / "paper.tex"
WIDE = " + ".join(["x"] * 40)
PAPER = rf"""\documentclass{{article}}
\usepackage{{amsmath,amsthm}}
\newtheorem{{thm}}{{Theorem}}[section] \newtheorem{{lem}}[thm]{{Lemma}} \numberwithin{{equation}}{{section}}
\newcommand{{\sq}}[1]{{\left(#1\right)^2}} \newcommand{{\eqa}}{{\overset{{(a)}}{{=}}}} \newcommand{{\e}}{{\varepsilon}}
\title{{Squares \& <b>sums</b>}}
\begin{{document}} \maketitle
\section{{Start}} \section{{Squares}}
\begin{{lem}}[Caf\'e]\label{{first}} Let $x > 0$. Then \begin{{equation}} {WIDE} = 40x. \end{{equation}} \end{{lem}}
\begin{{thm}}\label{{second}} Let $\e > 0$. Then $\sq{{\e + 1}} > 1$. \end{{thm}}
Some \emph{{plain}} words </script><script>alert(1)</script> on Lemma~\ref{{first}} and \eqref{{slip}}.
\begin{{proof}}[Proof of Theorem~\ref{{second}}]
\begin{{align}}
  \sq{{\e + 1}} &\eqa \e^2 + 3\e + 1 \label{{slip}} \\
  &> 1. \nonumber
\end{{align}}
\end{{proof}}
Let $f$ be the loss and $y > 0$. Then \[ f(y) \le f(2y) \text{{ for $y$ <i>}} \]
and \[ \href{{http://localhost/}}{{y}} \oops \le \left( \frac{{y}} \]
\end{{document}}
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("paper") / "paper.tex"
    path.write_text(PAPER)
    return path


@pytest.fixture(scope="module")
def report(source):
    return check(source, jobs=1)


@pytest.fixture(scope="module")
def steps(report):
    return [step for result in report.results for step in result.steps]


def words(page):
    return " ".join(page.text.split())


def test_the_page_follows_the_paper_and_marks_each_step_once(report, steps, source):
    text = export(report, format="html")
    page = Page(text[text.index("<body>") :])
    in_order = "Squares & <b>sums</b>", "1 finding", "2 Squares", "Lemma 2.1 (Café)", "(2.1)", "Theorem 2.2", "plain"
    assert re.search(".*".join(map(re.escape, (*in_order, "Lemma 2.1 and (2.2)", "Proof of Theorem 2.2"))), words(page))
    assert page.values("data-verdict") == [step.verdict for step in steps]
    assert {"proved", "refuted", "unread"} < set(page.values("data-verdict"))
    assert "Section 2, proof of Theorem 2.2, equation (2.2)" in words(page)
    assert "Other steps" not in page.text and str(source.parent) not in text
    assert {link[1:] for link in page.values("href")} | {*page.values("aria-controls")} <= set(page.values("id"))


def test_the_authors_text_stays_text(report):
    page = Page(export(report, format="html"))
    assert [tag for tag, _ in page.tags if tag in ("script", "b", "i")] == ["script"]
    assert "</script><script>alert(1)</script>" in page.text
    assert [link for link in page.values("href") if link[0] != "#"] == ["data:,"] and not page.values("src")


def test_a_step_whose_source_has_moved_is_not_lost(report):
    first = next(result for result in report.results if result.steps)
    moved = replace(first, steps=(replace(first.steps[0], line=999),))
    page = Page(export(Report((moved,)), format="html"))
    assert "Other steps" in page.text and page.values("data-verdict") == [first.steps[0].verdict]


@pytest.mark.parametrize("circle", [(), ("theorem",), ("lemma",)])
def test_the_graph_has_the_papers_own_names(source, circle):
    def made(kind, line, **more):
        return Result(id=kind, source=str(source), kind=kind, file=str(source), line=line, verdict=Verdict.GAP, **more)

    text = export(Report((made("lemma", 8, uses=circle), made("theorem", 9, uses=("lemma",)))), format="html")
    drawn = Page(text[text.index("<svg") : text.index("</svg>")])
    assert sorted(re.findall(r"([A-Z]\w+ [\d.]+): gap", drawn.text)) == ["Lemma 2.1", "Theorem 2.2"]
    assert {link[1:] for link in drawn.values("href")} <= set(Page(text).values("id", "section"))


def test_markdown_and_a_paper_with_no_step(tmp_path):
    (tmp_path / "notes.md").write_text("# Sums\n\nSo\n$$2 + 2 = 5.$$\n\n- an item")
    page = Page(export(tmp_path / "notes.md", format="html", jobs=1))
    assert page.values("data-verdict") == ["refuted"] and "“Sums”" in page.text and "an item" in page.text
    (tmp_path / "empty.tex").write_text("Only words.")
    assert all(
        part in export(tmp_path / "empty.tex", format="html") for part in ("Nothing was checked.", "Only words.")
    )
    assert "No step could be decided" in export(tmp_path / "empty.tex")


NUMBERED = r"""\documentclass{report}\usepackage{amsmath,amsthm}
\newtheorem{thm}{Theorem}[section] \newtheorem{lem}[thm]{Lemma} \newtheorem{cor}{Corollary} \newtheorem*{rem}{Remark}
\begin{document} \chapter{A}\label{a} \section{B}\label{b} \subsection*{C} \subsection{D}\label{d}
\begin{lem}\label{e} x \end{lem} \begin{rem} x \end{rem} \begin{thm}\label{f} x \end{thm}
\begin{cor}\label{g} x \end{cor}
\begin{align} a &= b \nonumber \\ &= c \label{h} \\ &= d \tag{T} \label{i} \\ \intertext{so} &= e \label{j} \end{align}
\begin{equation}\label{k}
\begin{aligned} a &= b \\ &= \begin{cases} c & d \\ e & f \end{cases} \end{aligned} \end{equation}
\[ a \] \begin{equation*} b \end{equation*} \begin{multline} a \\ b \label{l} \end{multline}
\begin{subequations}\label{m} \begin{gather} a \label{n} \\ b \label{o} \end{gather} \end{subequations}
\begin{align} \begin{split} a &= b \\ &= c \end{split} \label{p} \\ d &= e \label{q} \end{align}
\appendix \chapter{E} \section{F}\label{r} \begin{thm}\label{s} x \end{thm} \begin{equation} a \label{t} \end{equation}
\end{document}"""


@needs_tex
def test_the_numbers_are_those_that_latex_gives(tmp_path):
    (tmp_path / "a.tex").write_text(NUMBERED)
    compiled(tmp_path / "a.tex", passes=1)
    expected = dict(re.findall(r"\\newlabel\{(\w)\}\{+([\w.]+)\}", (tmp_path / "a.aux").read_text()))
    assert len(expected) == 19
    assert {name: label.number for name, label in lay_out(tmp_path / "a.tex").labels.items()} == expected


def test_no_jumble_of_a_papers_pieces_breaks_the_page(tmp_path):
    pieces, rng = (
        re.findall(r"\\(?:begin|end)\{\w+\*?\}|\\\w+|\\?\S", PAPER.replace(WIDE, "") + NUMBERED),
        random.Random(0),
    )
    pieces += ["\n\n", r"\item", r"\begin{itemize}", r"\end{itemize}", r"\footnote", "$$", r"\cite", r"\begin{tabular}"]
    for _ in range(40):
        (tmp_path / "a.tex").write_text(" ".join(rng.choices(pieces, k=150)))
        result = Result(id="a", source=str(tmp_path / "a.tex"), kind="display", verdict=Verdict.DEFINITION)
        assert 'class="paper"' in export(Report((result,)), format="html")


@needs_tex
def test_the_note_names_the_finding_and_compiles_without_the_papers_macros(report, tmp_path):
    for _ in range(2):  # The second replaces the first.
        text = export(report, output=tmp_path / "note.tex")
    assert r"\textbf{Section 2, proof of Theorem 2.2, equation (2.2)} (paper.tex:13). This equation is false:" in text
    assert r"At $\varepsilon = " in text and r"2\textbackslash{}e" in text and "Not checked: " in text
    assert tex_faults(tmp_path / "note.tex") == []


def test_the_example_has_the_one_slip_that_the_picture_shows():
    found = [step for result in check(EXAMPLE, jobs=1).results for step in result.steps if not step.verdict.sound]
    assert [(step.verdict.alarm, step.suggestion) for step in found] == [(True, r"write `4\sqrt{n}` for `2\sqrt{n}`")]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@needs_chromium
@pytest.mark.parametrize("width", [1100, 360])
def test_in_a_browser(browser, report, steps, tmp_path, width):
    export(report, output=tmp_path / "page.html")
    page, complaints, requests = browser.new_page(viewport={"width": width, "height": 700}), [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "page.html").as_uri())

    def open_cards():
        return [card.get_attribute("id") for card in page.locator(".card:visible").all()]

    slip = next(number for number, step in enumerate(steps, 1) if step.verdict.alarm)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert open_cards() == [f"step-{slip}"] and "Repair" in page.inner_text(".card:visible")
    colours = page.locator(".sign").evaluate_all("signs => signs.map(sign => getComputedStyle(sign).color)")
    assert colours[0] != colours[slip - 1]
    page.locator(".sign").first.click()
    assert open_cards() == ["step-1"] and "Read as" in page.inner_text("#step-1")
    page.keyboard.press("n")
    assert open_cards() == ["step-2"]
    page.keyboard.press("Enter")
    assert open_cards() == []
    page.click("nav .unread")
    assert page.locator(".sign:visible").count() == sum(step.verdict == "unread" for step in steps)
    assert not page.get_by_text("plain words").is_visible()
    page.keyboard.press("p")
    assert open_cards() == [f"step-{len(steps)}"]
    page.click(".findings a")
    assert open_cards() == [f"step-{slip}"] and page.get_by_text("plain words").is_visible()
    assert 0 < page.locator(".sign:focus").bounding_box()["y"] < 700
    assert (complaints, requests) == ([], [(tmp_path / "page.html").as_uri()])
