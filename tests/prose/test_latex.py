import pytest

from gec_lsp.prose.formats import latex_macros
from gec_lsp.prose.formats.table import sentences
from gec_lsp.prose.options import Options
from tests.prose.test_formats import sentences_in
from tests.prose.test_meanings import told
from tests.support.fixing import corrected, found

EQUATION = r"\def\be{\begin{equation}}\def\ee{\end{equation}}"
MACROS = [
    # Maths.
    (EQUATION + r"So \be a a \ee holds.", "So X|holds."),
    (EQUATION + r"So \be a a \end{equation} or \begin{equation} a \ee holds.", "So X|or X|holds."),
    (r"\newcommand\be{\[}\newcommand*{\ee}{\]}So \be a a \ee holds.", "So X|holds."),
    (r"\def\be{$$}\def\ee{$$}So \be a a \ee or \be b \ee holds.", "So X|or X|holds."),
    (r"\def\bm{$}\def\em@{$}So \bm a a \em@ holds.", "So X holds."),
    (r"\def\be#1\ee{\begin{align*}#1\end{align*}}So \be a a \ee holds.", "So X|holds."),
    (r"\let\be=\equation \let\ee\endequation So \be a a \ee holds.", "So X|holds."),
    (EQUATION + r"\newcommand{\bl}[1]{\be\label{#1}}So \bl{a} a a \ee holds.", "So X|holds."),
    (
        r"\def\bs{\begin{subequations}\begin{align}}\def\es{\end{align}\end{subequations}}"
        r"So \bs a a \es holds.",
        "So X|holds.",
    ),
    (r"\newcommand{\eq}[1]{\[#1\]}So \eq{a a a a} holds.", "So X|holds."),
    (r"\newcommand{\m}[1]{$#1$}So \m{a a a a} holds.", "So X holds."),
    (r"\newenvironment{eq}{\begin{gather}}{\end{gather}}So \begin{eq}a a\end{eq} ok.", "So X|ok."),
    (r"\NewDocumentEnvironment{eq}{}{\[}{\]}So \begin{eq}a a\end{eq} holds.", "So X|holds."),
    (EQUATION + "So \\be a a\n\nNext.", "So X|Next."),
    (r"So $a \text{ if $b b$ or $c$}$ holds.", "So X holds."),
    (
        "So $$ a \\\\\n\n b b $$ holds, as $$ c\n\nThen $$ d $$ too.",
        "So X|holds, as X|c|Then X|too.",
    ),
    # Words.
    (r"\newcommand{\ours}{\textsc{Tern}\xspace}\ours run, as \ours{} do.", "Tern run, as Tern do."),
    (r"\def\a{Tern}\def\b{\a{} Two}The \b\ run.", "The Tern Two run."),
    (r"\newcommand{\ie}{i.e.,\xspace}Birds, \ie terns, fly.", "Birds, i.e., terns, fly."),
    (r"\def\dash{---}Birds\dash terns.", "Birds— terns."),
    (r"\newcommand{\fig}[1]{Fig.~\ref{#1}}\fig{a} show it.", "Fig. 1 show it."),
    (r"\def\a{Tern}我们用\a 运行。", "我们用X 运行。"),
    # Text.
    (r"\newcommand{\new}[1]{{\color{blue}#1}}It \new{is so} here.", "It is so here."),
    (r"\newcommand{\swap}[2]{\emph{#1}}It \swap{is}{not this} here.", "It is here."),
    (r"\newcommand{\swap}[2]{\sout{#1}#2}It \swap{not this} {is} here.", "It is here."),
    (r"\newcommand{\hi}[2][red]{\textcolor{#1}{#2}}It \hi{is} \hi[blue]{so}.", "It is so."),
    (r"\NewDocumentCommand{\hi}{s O{red} +m}{\emph{#3}}It \hi*[a]{is} so.", "It is so."),
    (r"\let\B\textbf\newcommand{\I}{\emph}It \B{is} \I{so}.", "It is so."),
    (r"\newcommand{\vect}[1]{\textbf{#1}}Take a \vect{a} here.", "Take a X here."),
    (r"\newcommand{\pkg}[1]{\textsf{#1}}Use \pkg{teh} here.", "Use X here."),
    (r"\newcommand{\cmd}[1]{\texttt{#1}}Use \cmd{ls is to be run} here.", "Use X here."),
    (r"\newcommand{\head}[1]{\noindent\textbf{#1.}}\head{Our plan} We ran.", "Our plan|We ran."),
    (r"\newcommand{\fn}[1]{\footnote{#1}}Cats\fn{Not all.} purr.", "Cats purr.|Not all."),
    (r"\newcommand{\al}[1]{\emph{[Al: #1]}}Cats \al{not all} purr.", "Cats purr.|not all"),
    (
        r"\newcommand{\pic}[3]{\begin{figure}\includegraphics{#1}\caption{#2}\label{#3}"
        r"\end{figure}}\pic{a b}{A cat}{c d}Next.",
        "A cat|Next.",
    ),
    (r"\def\bi{\begin{itemize}}\def\ei{\end{itemize}}\let\ii\item\bi\ii a \ii b\ei", "a|b"),
    (r"\newcommand{\term}[1]{\emph{#1}\index{#1}}A \term{free group} is.", "A free group is."),
    (r"\newcommand{\key}[1]{\hyperref[#1]{#1}}A \key{is to be a label} is.", "A X is."),
    # Nothing.
    (r"\newcommand{\hide}[1]{}It is \hide{not read at all}.", "It is."),
    ("\\newcommand{\\hide}[1]%\n  {%\n}It is \\hide{not read at all}.", "It is."),
    (r"\newcommand{\src}[1]{\cite{#1}}As in \src{a}, cats \src{b} purr.", "As in X, cats purr."),
    (r"\def\sign{\marginpar{\bend}}Look in \sign it.", "Look in it."),
    # Not learnt.
    (r"\def\a{\b}\def\b{\a\a}It \a is.", "It X is."),
    (r"\def\a(#1){#1}It \a is.", "It X is."),
    ("% \\def\\a{Tern}\n\\iffalse\\def\\a{Tern}\\fi It \\a is.", "It X is."),
    (r"\renewcommand{\section}{\@startsection{a}}\section{Our plan} We ran.", "Our plan|We ran."),
]
CITATIONS = [
    *(
        (rf"It was used~\{x}. Next.", "It was used.|Next.")
        for x in r"""cite{a} citep*[see][]{a} Citep{a} citeyearpar{a} shortcite{a} autocite*{a}
        Parencite{a} parencites(a)(b)[1]{a}[2]{b} cites{a}{b} smartcite{a} footcites{a}{b}
        footfullcite{a} supercite{a} nocite{*} pvolcite{2}[3]{a} cite<see>[]{a}
        citep{a},\citep{b} cite{a}--\cite{b}""".split()
    ),
    (r"As in \citep {a}, cats purr on\footcite{b} it.", "As in X, cats purr on it."),
    (r"\Citet{a} and \textcites{b}{c} ran in \citeyear{a}.", "X and X ran in X."),
    (r"Novak et al.~\cite{a} show it.", "Novak et al. show it."),
    (r"Cats purr.\cite{a} Dogs bark. \cite{b} shows it.", "Cats purr.|Dogs bark.|X shows it."),
]
ACCENTS = [
    (rf"By {x} in May.", "By X in May.")
    for x in r"""Mart\'\i n|Mart\'{\i}n|Mart{\'\i}n|Mart\'\i{}n|Erd\H os|Erd\H{o}s|\v{C}ech
    |Fran\c cois|\L ukasiewicz|Gau\ss{}|{\AA}ngstr\"om|S\o rensen|Poincar\' e|Dvo\v r\'ak
    |{\v C}ech|Y\i ld\i r\i m|Nguy\~{\^e}n""".replace("\n    ", "").split("|")
]
TITLES = [
    ("\\begin{lemma}\n[Main bound]Go.\\begin{proof} {\\bf Now} run.", "Main bound|Go.|Now run."),
    (r"\begin{frame}<2->[fragile] {Our plan}{In short} Go. \end{frame}", "Our plan|In short|Go."),
    (r"\begin{alertblock}{Mind $x$}Go.\end{alertblock}", "Mind X|Go."),
    (r"\begin{proof}[Proof of it]Go.\end{proof}", "Proof of it|Go."),
    (r"\newtheorem{thm}{Theorem}[section]\begin{thm} [Main bound]Go.\end{thm}", "Main bound|Go."),
    (r"\begin{lemma}[label=a b]Go.\end{lemma}\begin{figure}[htb]\end{figure}", "Go."),
    (
        r"\item[Low cost] Go. \item<2->[(ii)] Run. \item[$x$] \alert<1>{Sit}.",
        "Low cost|Go.|Run.|Sit.",
    ),
]
ROWS = MACROS + CITATIONS + ACCENTS + TITLES


@pytest.mark.parametrize(("source", "expected"), ROWS)
def test_sentences(source, expected):
    for saved in (source, "\ufeff" + source.replace("\n", "\r\n")):
        assert sentences_in(saved, "latex") == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (EQUATION + r"So \be a = b\ee", "formula: a = b"),
        (r"\newcommand{\R}{\mathbb{R}}So \R is.", r"formula:\mathbb{R}"),
        (r"\newcommand{\m}[1]{\ensuremath{#1}}So \m{x} is.", "formula:x"),
        (r"\DeclareMathOperator*{\rank}{rank}So \rank is.", "formula:f(x)"),
        (r"\newcommand{\cmd}[1]{\texttt{#1}}So \cmd{ls} is.", "code:ls"),
        (r"\let\cmd\texttt So \cmd{ls} is.", "code:ls"),
        (r"\newcommand{\pkg}[1]{\textsf{#1}}So \pkg{lme} is.", "name:lme"),
        (r"So Erd\H os is.", "name:Erdos"),
        (r"So \citet{a} is.", "name:"),
    ],
)
def test_what_a_stand_in_is(source, expected):
    assert told(source, "latex") == [expected]


def test_the_settings_win():
    source, options = r"\def\a#1{#1}It \a{is} so.", Options(latex_commands=(("a", "skip"),))
    assert [x.text for x in sentences(source, "latex", options)] == ["It so."]


def test_a_macros_words_are_seen_but_get_no_finding():
    source = r"\def\a{Ibis teh}We saw a \a{} and teh \a."
    fixes = {"teh": "the", r"\ba(?= Ibis)": "an"}
    assert corrected(source, "latex", fixes) == r"\def\a{Ibis teh}We saw an \a{} and the \a."


def test_no_fix_of_a_title_is_safe():
    source = r"\begin{frame}{On teh cat}We saw teh cat.\end{frame}"
    assert [x.safe for x in found(source, "latex", {"teh": "the"})] == [False, True]


def test_the_limits_of_depth_and_size():
    def chain(length):
        names = ["m" + "x" * i for i in range(length)]
        bodies = ["Tern", *(rf"\{name}{{}}" for name in names)]
        return "".join(map(r"\def\{}{{{}}}".format, names, bodies)) + rf"So \{names[-1]} is."

    assert sentences_in(chain(latex_macros.DEEPEST), "latex") == "So Tern is."
    assert sentences_in(chain(latex_macros.DEEPEST + 1), "latex") == "So X is."
    padding = " " * latex_macros.LONGEST_BODY
    assert sentences_in(rf"\def\a{{Tern{padding}}}So \a is.", "latex") == "So X is."
