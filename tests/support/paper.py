"""A LaTeX project with macros, a loop of inputs and a missing file. WRONG marks its prose."""

FILES = {
    "main.tex": r"""\documentclass{article}
\usepackage{amsmath,notation}
\input{preamble}
\input{glyphtounicode}
\title{On WRONG}
\begin{document}
\include{chapters/one}
% \input{old}
\iffalse \input{old} \fi
\input{chapters/gone}
\input{../outside}
\begin{equation}\input{formula}\end{equation}
\subfile{\parts/two}
\import{parts/}{three}
\end{document}
\input{old}
""",
    "notation.sty": r"""\RequirePackage{notation}
\newcommand{\beq}{\begin{equation}}
\newcommand{\eeq}{\end{equation}}
\lstnewenvironment{shell}{}{}
""",
    "preamble.tex": r"""\def\parts{parts}
\newcommand{\new}[1]{\textcolor{blue}{#1}}
\newcommand{\hide}[1]{}
\unknownsetup{this is no prose but DATA, and is not to be read.}
""",
    "chapters/one.tex": r"""We saw \new{WRONG} in
\beq DATA \eeq
and \hide{so we also saw DATA}left.
\begin{shell}
DATA
\end{shell}
\input chapters/loop
""",
    "chapters/loop.tex": r"We saw WRONG. \input{chapters/one}\input{main.tex}",
    "parts/two.tex": r"""\documentclass[../main.tex]{subfiles}
\begin{document}We saw WRONG in \beq DATA \eeq\end{document}
""",
    "parts/three.tex": r"We saw WRONG. \input{four}",
    "parts/four.tex": r"We saw WRONG in \beq DATA \eeq",
    "old.tex": "We saw DATA.",
    "formula.tex": "DATA",
    "../outside.tex": "We saw DATA.",
}


def texts(prose, data):
    return {name: x.replace("WRONG", prose).replace("DATA", data) for name, x in FILES.items()}


def write_paper(folder, mistake):
    for name, text in texts(mistake, mistake).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def read_paper(folder):
    return {name: (folder / name).read_text() for name in FILES}
