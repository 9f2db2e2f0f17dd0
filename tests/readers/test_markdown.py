import time

import pytest

LEMMA = r"\begin{lemma}[{Key}]\label{%s}$x$\end{lemma}"


@pytest.mark.parametrize(
    ("source", "result"),
    [
        # MyST
        ("```{math}\n:label: a\n:nowrap:\n\nx < y\n\ny < z\n```", r"$$\label{a}x<y\\y<z$$"),
        ("```{math}\n---\nlabel: a\n---\nx\n```", r"$$\label{a}x$$"),
        (":::{math}\nx\n:::", "$$x$$"),
        ("```{math} x\n```", "$$x$$"),
        ("- a\n\n  ```math\n  x\n  ```", r"\item{}a$$x$$"),
        ("> ```math\n> x\n> > y\n> ```", "$$x>y$$"),
        ("$$\nx\n$$ (key)", r"$$x\label{key}$$"),
        ("{math}`x_1` and $`y`$", r"\(x_1\)and\(y\)"),
        ("{eq}`a`, {prf:ref}`this <b>`, {cite}`c`", r"\eqref{a},\ref{b},"),
        ("```{prf:lemma} Key\n:label: a\n\n$x$\n```", LEMMA % "a"),
        (":::{prf:lemma} Key\n:label: a\n$x$\n:::", LEMMA % "a"),
        ("````{prf:proof}\n```{math}\nx\n```\n```python\n$y$\n```\n````", r"\begin{proof}$$x$$\end{proof}"),
        ("```{solution-start} a\n```\nx\n```{solution-end}\n```", r"\begin{solution}x\end{solution}"),
        ("(a)=\n% hidden $x$\n```{code-cell} python\n$y$\n```\nz", "z"),
        # Quarto
        ("$$ x $$ {#eq-a}\n\nBy @eq-a and @Lem-b [@knuth].", r"$$x\label{eq-a}$$By\eqref{eq-a}andLemma\ref{lem-b}."),
        ("::: {#lem-a}\n\n## Key\n\n$x$\n:::", LEMMA % "lem-a"),
        ('::: {.boxed #lem-a name="Key"}\n$x$\n:::', LEMMA % "lem-a"),
        (":::: {.callout-tip}\n::: proof\nx\n:::\n::::", r"\begin{callout}\begin{proof}x\end{proof}\end{callout}"),
        ("# Title {#sec-a .wide}\n```{r}\nd$x < d$y\n```\n`r d$x` {{< pagebreak >}}", r"\section{Title}"),
        ("```{=latex}\n\\[x\\]\n```", r"\[x\]"),
        # R Markdown
        ('::: {.lemma #a name="Key"}\n$x$\n:::', LEMMA % "lem:a"),
        ('```{lemma, a, name="Key"}\n$x$\n```', LEMMA % "lem:a"),
        (r"\begin{align} x (\#eq:a) \end{align} \@ref(eq:a)", r"\begin{align}x\label{eq:a}\end{align}\eqref{eq:a}"),
        # Web pages
        ("Let $$x>0$$\nwith $$x < 1$$. Then\n\n$$ y $$", r"Let\(x>0\)with\(x<1\).Then$$y$$"),
        ("$$\nx\n\n+ y\n$$", "$$x+y$$"),
        ("$a &lt; b$ <script>let c = '$d$'</script>", "$a<b$"),
        ('<script type="math/tex; mode=display">x</script>', r"\[x\]"),
        ("$$\\require{physics} {\\def\\a{\\dd}}$$ $\\a$", r"$${}$$$\mathrm{d}$"),
        ("First $$x < y$$ and then $$y < z$$", "First$$x<y$$andthen$$y<z$$"),
        ("#\N{NO-BREAK SPACE}Title", r"\section{Title}"),
        # Faults
        ("$$\nx\n\nText\n\n$$\ny\n$$", "!xText$$y$$"),
        ("```math\nx\n\n$y$", "!x$y$"),
    ],
)
def test_dialects(expanded, source, result):
    assert expanded(source, name="post.md") == result


@pytest.mark.parametrize(
    ("opening", "files"),
    [
        ("\\newcommand{\\p}[1]{\n  \\bar{#1}\n}", {}),
        ("---\nheader-includes:\n  - \\newcommand{\\p}[1]{\\bar{#1}}\n---", {}),
        ('---\nheader-includes:\n  - "\\\\newcommand{\\\\p}[1]{\\\\bar{#1}}"\n---', {}),
        ("---\nmath:\n  '\\q': 'q'\n  '\\p': '\\bar{#1}'\ntitle: 'T'\n---", {}),
        ("---\ninclude-in-header:\n  - file: m.tex\n  - absent.tex\n---", {"book/m.tex": r"text \def\p#1{\bar{#1}}"}),
        ('<script>MathJax = {tex: {macros: {q: "q", p: ["\\\\bar{#1}", 1]}}}</script>', {}),
        ("{{< include _m.qmd >}}", {"book/_m.qmd": r"\def\p#1{\bar{#1}}"}),
        ("```{include} m.md\n```", {"book/m.md": r"\def\p#1{\bar{#1}}"}),
        ("```{r child='m.Rmd'}\n```", {"book/m.Rmd": r"\def\p#1{\bar{#1}}"}),
        ("", {"book/_macros.tex": r"\def\p#1{\bar{#1}}"}),
        ("", {"_quarto.yml": "include-before-body: m.html", "m.html": r"<div>\(\def\p#1{\bar{#1}}\)</div>"}),
        ("", {"_config.yml": 'mathjax3_config:\n  tex:\n    macros:\n      "p": ["\\\\bar{#1}", 1]'}),
    ],
)
def test_where_macros_are_defined(expanded, opening, files):
    assert expanded(opening + "\n\n$\\p{x}$", files, name="book/post.qmd") == r"$\bar{x}$"


def test_places_are_those_of_the_file(tokens_of):
    source = "---\na: b\n---\n```{math}\n:label: a\n x < y\n```\nA {math}`a < b`\n\n::: proof\n$$c < d$$ {#eq-a}\n:::"
    assert [token[2:] for token in tokens_of(source, name="post.Rmd") if token.text == "<"] == [
        (6, 4),
        (8, 12),
        (11, 5),
    ]


@pytest.mark.parametrize(
    "piece", ["`a ", "$$\n", "\\begin{a} ", "::: a\n", "<!-- ", "\\[ ", "\\def\\a{\n", "    a\n\nb\n\n"]
)
def test_many_unclosed_marks_do_not_stall_the_reader(expanded, piece):
    start = time.process_time()
    assert expanded(piece * 2000 + "\n\n$x$", name="post.markdown").endswith("$x$")
    assert time.process_time() - start < 30
