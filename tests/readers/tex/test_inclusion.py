import pytest

from derivations.readers.tex.tokens import FAULT

START = r"\begin{document}"


@pytest.mark.parametrize(
    "source",
    [
        r"\input{sec/a}",
        r"\input sec/a.tex",
        r"\def\dir{sec} \include{\dir /a}",
        r"\import{sec/}{a}",
        r"\subimport*{sec}{a.tex}",
        r"\inputfrom{sec/}{a}",
        r"\includefrom{./sec/}{a}",
        r"\subfile{sec/a}",
        r"\includestandalone[width=1cm]{sec/a}",
        r"\InputIfFileExists{sec/a}{}{no} \InputIfFileExists{absent}{no}{}",
        r"\IfFileExists{sec/a.tex}{\input{sec/a}}{no}",
        r"\input{sec/a} \input xy \input{paper.bbl} \input{plot.pgf}",
    ],
)
def test_ways_to_include(expanded, source):
    files = {
        "sec/a.tex": r"a\subimport{deep/}{b}",
        "sec/deep/b.tex": r"b\input{c}",
        "sec/deep/c.tex": "c",
        "c.tex": "?",
    }
    if "import" not in source and "from" not in source and "subfile" not in source:
        files["sec/a.tex"] = r"a\import{sec/deep/}{b}"
    assert expanded(source, files) == "abc"


@pytest.mark.parametrize(
    "source", [r"\input{absent}", r"\import{sec/}{absent}", "\\input{" + "x" * 5000 + "}"], ids=len
)
def test_a_missing_file_is_a_fault(tokens_of, source):
    (token,) = tokens_of(source)
    assert token.text.startswith(FAULT + "the file ")
    assert "was not found" in token.text


def test_a_fault_ends_with_its_file(expanded):
    files = {"a.tex": r"\def\p#1{} \iftrue \p", "b.tex": r"\input{paper} b", "c.tex": "c".encode("utf-16")}
    assert expanded(r"\input{a} x \else y \input{b} \input{c} z", files) == "!xy!b!z"


def test_inclusion_has_a_greatest_depth(expanded):
    assert expanded(r"\input{0} end", {f"{k}.tex": rf"\input{{{k + 1}}}" for k in range(40)}) == "!end"


def test_bytes_of_another_encoding_are_harmless(expanded):
    assert expanded(b"% \xe9\n\\usepackage{own}\\p \xfc", {"own.sty": b"% \xa9\n\\def\\p{1}"}) == "1\ufffd"


def test_a_preamble_prints_nothing_but_keeps_its_directives(expanded):
    source = "\\documentclass{article} \\unknown{$} \\def\\n{m}\n% derivations: integer \\n\n" + START + "a"
    assert expanded(source + r"\end{document} b") == "%directiveintegerm%directive" + START + "a"


def test_a_house_style_gives_its_notation_and_not_its_layout(expanded):
    style = r"""\ProvidesPackage{house} \RequirePackage{more} \catcode`\@=11
        \def\section{\@startsection{section}} \def\heading#1{\house@box{#1}} \def\house@box{\@tempboxa\vbox}
        \def\proof{Proof.} \newenvironment{abstract}{A}{} \newtheorem{lem}{Lemma}
        \def\E{\house@op E} \def\house@op{\mathbb} \DeclareOption{bold}{\renewcommand\E{bold}}"""
    files = {"house.cls": style, "more.sty": r"\RequirePackage{more} \newcommand\mode{R}"}
    source = r"\documentclass{house} \section \heading \proof \begin{abstract} \E \mode"
    assert expanded(source, files) == r"%theoremlemLemma\section\heading\proof\begin{abstract}\mathbbER"


@pytest.mark.parametrize(
    "opening",
    ["% derivations: preamble ../main.tex", "% !TEX root = ../main.tex", r"\documentclass[../main]{subfiles}"],
)
def test_a_chapter_has_the_macros_of_its_main_file_up_to_its_own_place(expanded, opening):
    main = r"\documentclass{book} \input{macros} \begin{document} text \input{parts/one} \def\p{2}"
    files = {"main.tex": main, "macros.tex": r"\def\p{1}", "table.tex": "t"}
    assert expanded(opening + "\n\\p \\input{table}", files, name="parts/one.tex") == "1t"
