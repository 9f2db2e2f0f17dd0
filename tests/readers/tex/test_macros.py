import pytest

from derivations.errors import InputError
from derivations.readers.tex import engine
from derivations.readers.tex.tokens import FAULT

LETTER = r"\def\one#1{\expandafter\gdef\csname v#1\endcsname{(#1)}}"


@pytest.mark.parametrize(
    ("source", "result"),
    [
        (r"\newcommand*{\p}[2][0]{#1+#2} \p a \p[1]{bc}", "0+a1+bc"),
        (r"\def\p{1} \providecommand\p{2} \providecommand\lcm{3} \p\lcm", "13"),
        (r"\def\p(#1,#2)#3\stop{#3#2#1} \p(a,{b,c})de\stop", "deb,ca"),
        (r"\def\p#1::#2 {#2/#1} \p a:b::c d", "c/a:bd"),
        (r"\def\p#1#{[#1]} \p ab{c}", "[ab]{c}"),
        (r"\def\a#1{\def\b##1{#1##1}} \a x \b y", "xy"),
        (r"\def\a{1} \edef\b{\a\noexpand\a} \def\a{2} \b", "12"),
        (r"\let\old\le \renewcommand\le{\old\old} \le", r"\le\le"),
        (r"\let\nc\newcommand \nc\p{1} \p", "1"),
        (r"\let\next\relax \let\vec\relax \next\vec x", r"\vecx"),
        (r"\def\a{\futurelet\n\b} \def\b{\ifx\n*1\else2\fi} \a* \a+", "1*2+"),
        (r"\global\long\def\p#1{\left|#1\right|} \p x", r"\left|x\right|"),
        (r"\def\p{1} {\def\p{2}\p} \p {\global\def\p{3}} \p", "{2}1{}3"),
        (r"\def\p{1} \begin{a}\renewcommand\p{2}\p\end{a} \p", r"\begin{a}2\end{a}1"),
        (r"\def\p{1} \begingroup\def\p{2}\endgroup \p", "1"),
        (r"\DeclareMathOperator*{\am}{arg\,min} \am", r"\operatorname{arg\,min}"),
        (r"\DeclarePairedDelimiter\n\|\| \n*x \n[\big]y", r"\left\|x\right\|\left\|y\right\|"),
        (r"\DeclarePairedDelimiterXPP\p[1]{P}(){}{\def\g{\delimsize|}#1} \p{a\g b}", r"P\left(a\middle|b\right)"),
        (r"\newcommandx\p[3][1=a, 3={c,}]{#1#2#3} \p b \p[x]y[z]", "abc,xyz"),
        (r"\newcommandtwoopt\p[3][a][b]{#1#2#3} \p[x]y", "xby"),
        (r"\def\p{\@ifstar{1}{\@ifnextchar\bgroup{2}{3}}} \p* \p{} \p", "12{}3"),
        (r"\def\R{\ensuremath{R}\xspace} \R", r"\ensuremath{R}"),
        (r"\def\p{\mathchoice{a}{b}{c}{d}} \p", "a"),
        (r"\def\q#1#2{#1[#2]} \mathpalette\q x", r"\displaystyle[x]"),
        (r"\def\a{x+1} \frac\a\a \frac{\a} \a \hat\a x^\a", r"\frac{x+1}{x+1}\frac{x+1}{x+1}\hat{x+1}x^x+1"),
        (r"\def\b{\mbox{\boldmath $x$}} $\b$", r"$\boldsymbol{x}$"),
        (r"$A^{\raisebox{1pt}{$*$}}$", "$A^{*}$"),
        (r"\def\p#1{\bgroup\left(#1\aftergroup\egroup\right)} \p x", r"{\left(x\right)}"),
        (r"\def\p#1{[#1]} \unknown{\p}", r"\unknown{[]}"),
        (r"\ExplSyntaxOn \cs_new:Npn \p #1 { $ } \ExplSyntaxOff a", "a"),
        ("x²³ ≤ 𝑦₁ ∈ ℝ\u200b", r"x^{23}\leqy_{1}\in\mathbb{R}"),
        (r"\let}\relax \def~{x} {a~}", "{a~}"),
        (r"\providecommand\action{a} \action", "a"),
        ("µ 🔬", r"\mu🔬"),
        # xparse
        (
            r"\NewDocumentCommand\p{m O{0} t' d<>}{#1#2\IfBooleanT{#3}{'}\IfValueT{#4}{#4}} \p a \p b[[1]]'<c>",
            "a0b[1]'c",
        ),
        (r"\NewDocumentCommand\p{r() g}{#1\IfNoValueF{#2}{/#2}} \p(f(x)) \p(a){b}", "f(x)a/b"),
        (r"\NewDocumentCommand\p{E{_^}{{0}{1}}}{#1#2} \p \p^a_b \p_c", "01bac1"),
        (
            r"\NewDocumentCommand\p{>{\SplitArgument{1}{|}}m}{\q#1} \def\q#1#2{#1\IfValueT{#2}{;#2}} \p{a|b} \p c",
            "a;bc",
        ),
        (r"\NewDocumentCommand\p{>{\SplitList{;}}m}{\ProcessList{#1}\q} \def\q#1{(#1)} \p{a;b}", "(a)(b)"),
        # Displays
        (r"\def\be{\begin{equation}} \def\ee{\end{equation}} \be a \ee", r"\begin{equation}a\end{equation}"),
        (r"\def\[#1\]{\begin{align}#1\end{align}} \[a\]", r"\begin{align}a\end{align}"),
        (r"\def\d#1#2{\begin{#1}#2\end{#1}} \d{gather*}a", r"\begin{gather*}a\end{gather*}"),
        (r"\newenvironment{e}{\equation}{\endequation} \begin{e}a\end{e}", r"\begin{equation}a\end{equation}"),
        (r"\newenvironment{e}{\csname align*\endcsname}{} \begin{e}", r"\begin{align*}"),
        (r"\def\e{\[} \def\ende{\]} \begin{e}a\end{e}", r"\[a\]"),
        (r"\NewDocumentEnvironment{e}{m}{\[}{\tag{#1}\]} \begin{e}7a\end{e}", r"\[a\tag{7}\]"),
        (r"\NewDocumentEnvironment{e}{+b}{\[#1\]}{} \begin{e}a\end{e}", r"\[a\]"),
        (r"\NewEnviron{e}{\[\BODY\]} \begin{e}a\end{e}", r"\[a\]"),
        (r"\excludecomment{draft} a\begin{draft}b\end{draft}c", "ac"),
        # Looks
        (r"\renewenvironment{proof}{P}{Q} \begin{proof}\end{proof}", r"\begin{proof}\end{proof}"),
        (r"\renewcommand\section{\@startsection} \let\l\left \def\left{\bgroup\l} \section\left", r"\section\left"),
        (r"\def\is{\mathrel{\rlap{.}\raisebox{1pt}{.}}=} \def\p{a\is b} \p", r"a\isb"),
        (r"\def\i{\mathpalette\j\perp} \def\j#1#2{\rlap{$#1#2$}#2} \i", r"\perp"),
        (r"\def\widebar#1{\setbox0\hbox{#1}} \widebar x", r"\overlinex"),
        (r"\begin{tikzpicture} \foreach \x in {1} $ \end{tikzpicture}", r"\begin{tikzpicture}\end{tikzpicture}"),
        # Packages
        (r"\usepackage{physics} \abs*{x} \qty{y} \qty(z)", r"\left\lvertx\right\rvert\left\{y\right\}(z)"),
        (r"\usepackage{physics} \dv[2]{f}{x} \dd{t}", r"\frac{\mathrm{d}^{2}f}{\mathrm{d}x^{2}}\mathrm{d}t"),
        (r"\usepackage{physics} \pdv{x} \qand", r"\frac{\partial}{\partialx}\quad\text{and}\quad"),
        (r"\usepackage{physics} \sin[2](x) \log[y]", r"\sin^{2}(x)\log[y]"),
        (r"\usepackage{commath} \del[1]{x} \pd{f}{x}", r"\left(x\right)\frac{\partialf}{\partialx}"),
        (r"\def\set{S} \usepackage{amsmath, braket} \set \braket{a|b}", r"S\left\langlea|b\right\rangle"),
        (r"\usepackage{esdiff} \diffp*{f}{x}{0}", r"\left.\frac{\partialf}{\partialx}\right|_{0}"),
        (r"\usepackage{siunitx} \num{1e-3}", "1e-3"),
    ],
)
def test_definitions(expanded, source, result):
    assert expanded(source) == result


@pytest.mark.parametrize(
    "loop",
    [
        r"\def\each#1{\ifx\each#1\else\one{#1}\expandafter\each\fi} \each ABC\each",
        r"\def\each#1{\ifx#1\relax\else\one#1\expandafter\each\fi} \each ABC\relax",
        r"\foreach \x in {A,...,C} {\expandafter\xdef\csname v\x\endcsname{(\x)}}",
        r"\def\all{A/a, C/c} \foreach \x/\y [count=\k] in \all {\expandafter\one\x}",
        r"\@for\x:=A,B,C\do{\expandafter\one\x}",
        r"\@tfor\x:=ABC\do{\csedef{v\x}{(\x)}}",
        r"\forcsvlist\one{A, B, C}",
        r"\renewcommand\do[1]{\csdef{v#1}{(#1)}} \docsvlist{A,C}",
        r"\count@=0 \loop \advance\count@ by 1 \edef\x{\@Alph\count@}\expandafter\one\x \ifnum\count@<26 \repeat",
        r"\newcounter{k} \forloop{k}{1}{\value{k} < 27}{\csedef{v\Alph{k}}{(\Alph{k})}}",
        r"\newcounter{k} \@whilenum\value{k}<3\do{\stepcounter{k}\csedef{v\Alph{k}}{(\Alph{k})}}",
        r"\@tfor\x:=ac\do{\uppercase\expandafter{\expandafter\one\x}}",
    ],
)
def test_a_macro_for_each_letter(expanded, loop):
    assert expanded(LETTER + loop + r" \vA\vC") == "(A)(C)"


@pytest.mark.parametrize(
    ("source", "result"),
    [
        (r"\iffalse a \iftrue b \else c \fi \newif\ifz \iff \ifdraft{}{} \else d \fi", "d"),
        (r"\newif\iflong \iflong a\fi \longtrue \iflong b\else c\fi \unless\iflong d\fi", "b"),
        (r"\def\v{2} \ifnum\v>1 a\fi \ifnum 10=-1 b\fi \ifodd\v c\fi", "a"),
        (r"\ifcase 1 a\or b\or c\else d\fi \ifcase 5 a\or b\else d\fi", "bd"),
        (r"\def\a{1} \def\b{1} \ifx\a\b y\fi \ifx\c\undefined z\fi \ifdefined\c n\fi", "yz"),
        (r"\expandafter\ifx\csname p\endcsname\relax y\fi \ifcsname p\endcsname n\fi", "y"),
        (r"\def\p#1{\ifx&#1&0\else#1\fi} \p{} \p{ab}", "0ab"),
        (r"\def\p#1{\if\relax\detokenize{#1}\relax0\else#1\fi} \p{} \p{\a b}", r"0\ab"),
        (r"\def\blind{1} \if1\blind a\fi \if0\blind b\fi", "a"),
        (r"\def\x{\ifmmode x\else$x$\fi} \x, $\x$ \[\x\text{\x}\]", r"$x$,$x$\[x\text{$x$}\]"),
        (r"\newtoggle{a} \toggletrue{a} \iftoggle{a}12 \newbool{b} \ifbool{b}34", "14"),
        (r"\newboolean{b} \ifthenelse{\boolean{b} \OR \NOT\(1 > 2 \AND \equal{a}{a}\)}yn", "y"),
        (r"\@ifundefined{p}{\def\p{1}}{\def\p{2}} \ifdef\p\p0", "1"),
        (r"\ifwide a\else b\fi \@ifpackageloaded{p}cd", "abcd"),
        (r"$\ifwide a\else b\fi$", "$!ab$"),
        (r"$\ifthenelse{\lengthtest{1pt>\w}}ab$", "$!ab$"),
        (r"\ifwide\def\p{1}\else\def\p{2}\fi $\p$", "$!2$"),
        (r"\newif\ifa \ifwide\atrue\fi $\ifa 1\fi$", "$!1$"),
        (r"\ifwide\endinput\fi a \endinput b", "a"),
    ],
)
def test_conditionals(expanded, source, result):
    assert expanded(source) == result


@pytest.mark.parametrize(
    ("source", "result"),
    [
        (r"\[ \only<1>{a}\only<2>{b} \] \[ \only<1>{c} \]", r"\[b\]\[c\]"),
        (r"$\only<2->{a}\only<-2>{b}\only<1,3>{c}$", "$ac$"),
        (r"$\only<+>{a}\only<+>{b}\uncover<.->{c}$", "$bc$"),
        (r"$\only<1>{?}\visible<2->{a}\pause \alert<2>{b} \onslide<2-> c$", "$abc$"),
        (r"$\alt<1>{a}{b} \temporal<2>{c}{d}{e} \invisible<2>{f} \only{g}<1>$", "$bd$"),
        (r"$\only<1|handout:0>{a}\only<2|handout:1>{b}\only<article>{c}$", "$b$"),
        (r"\usepackage{beamerarticle} \only<article>{a} \mode<presentation>{b}", "a"),
        (r"\only<1>{\[a\]} \only<2>{\[b\]} \item<2-> c", r"\[a\]\[b\]\itemc"),
        (r"\newcommand<>\hot[1]{\alert#2{#1}} $\hot<2>{a} < b, c > d$", "$a<b,c>d$"),
    ],
)
def test_overlays(expanded, source, result):
    assert expanded(source) == result


@pytest.mark.parametrize(
    ("source", "result"),
    [
        (r"\newtheorem{a}[b]{Key Lemma} \newtheorem*{c}{\bf Fact}", "%theoremaKeyLemma%theoremcFact"),
        (r"\newtheorem{a}{\protect\lemmaname}", "%theoremalemma"),
        (r"\declaretheorem[style=x, name=Lemma]{a} \declaretheorem{fact}[sibling=a]", "%theoremaLemma%theoremfactFact"),
        (r"\newmdtheoremenv[linewidth=1pt]{a}{Lemma}[section]", "%theoremaLemma"),
        (r"\newtcbtheorem{a}{Lemma}{}{l} \begin{a}{T}{x}", r"%theoremaLemma\begin{a}[{T}]\label{l:x}"),
    ],
)
def test_kinds_of_theorem(expanded, source, result):
    assert expanded(source) == result


@pytest.mark.parametrize(
    ("broken", "problem"),
    [
        (r"\def\a{\b}\def\b{\a} $\a$", r"the macro `\a` loops"),
        (r"\newcommand{\a}[1]{\a{#1#1}} $\a{x}$", "loops"),
        (r"\def\a#1{#1#1} \a\a", "loops"),
        (r"\def\a{x\a} \edef\b{\a}", "loops"),
        (r"\def\a#1{\a} \a", "is missing"),
        (r"\def\a{\csname\a\endcsname} \a", "nested too deep"),
        (r"\newcommand{\a}{\frac{1}{2} text", r"never closed, in the definition of `\a`"),
        (r"\def\a#1;{} \a x", "the `;` that ends an argument"),
        (r"\def\a#1{} $\a$", r"an argument of `\a` is missing"),
        (r"\NewDocumentCommand\a{Q}{} \a", "the argument type `Q` is not read"),
        (r"\iffalse text", r"the `\fi` of this `\iffalse` is missing"),
        (r"\input{paper}", r"circular \input: paper.tex → paper.tex"),
        (r"\csname a", r"`\endcsname` is missing"),
        (r"\begin{tikzpicture}", r"`\end{tikzpicture}` is missing"),
    ],
)
def test_a_fault_is_placed_and_reading_goes_on(tokens_of, broken, problem):
    tokens = tokens_of(f"\\def\\two{{2}}\n{broken}\n\n\\[1<\\two\\]")
    assert {(problem in t.text, t.line) for t in tokens if t.text.startswith(FAULT)} == {(True, 2)}
    assert [token.text for token in tokens[-5:]] == [r"\[", "1", "<", "2", r"\]"]
    assert len(tokens) < 40


def test_many_uses_of_a_macro_that_loops(expanded):
    assert expanded(r"\def\a{x\a}" + r"$\a$ " * 100) == "$!$" * 100


def test_a_macro_may_wrap_a_chapter(expanded):
    assert expanded(r"\def\a#1{\b{#1}} \def\b#1{#1} \def\c{yy} \a{" + r"xxxx\c " * 40_000 + "}") == "xxxxyy" * 40_000


def test_the_expansion_of_a_document_has_a_limit(expanded, monkeypatch):
    monkeypatch.setattr(engine, "MOST_IN_ALL", 50_000)
    with pytest.raises(InputError, match="may expand to at most"):
        expanded(r"\def\a{" + "x" * 1000 + "}" + r"\a" * 100)


def test_a_body_is_placed_at_the_call_and_an_argument_where_it_was_typed(tokens_of):
    tokens = tokens_of("\\def\\p#1{<#1}\n \\p{\nx}")
    assert [(t.text, t.line, t.column) for t in tokens if t.text.strip()] == [("<", 2, 2), ("x", 3, 1)]


def test_a_formula_that_comes_to_nothing_opens_no_display(tokens_of):
    assert [token.text for token in tokens_of(r"$\def\a{}$")] == ["$", " ", "$"]
