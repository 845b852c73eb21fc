"""Each row is a source and its sentences, joined by `|`. X is a stand-in."""

import subprocess
import sys

import pytest

from gec_lsp.core.text import STAND_IN
from gec_lsp.prose.formats.table import FORMATS, format_of, sentences

LATEX = [
    (r"A \textbf{very \emph{big}} cat~sat.", "A very big cat sat."),
    ("It ran % slowly\n  home.\n% a note\n\nThen 5\\% left.", "It ran home.|Then 5% left."),
    (r"Cats\footnote{Not all. See \url{a%b}.} purr.", "Cats purr.|Not all.|See X."),
    (r"\section*{Our plan}\label{s} It works.", "Our plan|It works."),
    (r"As in \cite{a}, nets~\cite[p.~2]{b} learn~\citep{c}.", "As in X, nets learn."),
    (
        r"See Table~\ref{t} for $x$ and \(y\) in \LaTeX{} or \verb|a{b|.",
        "See Table 1 for X and X in X or X.",
    ),
    ("We get\n\\begin{align*}a &= b,\\end{align*}\nwhere it ends.", "We get X|where it ends."),
    ("\\begin{verbatim}\nnot { this\n\\end{verbatim}\nBut this.", "But this."),
    (r"\begin{tabular}{ll} a b & c \\ \hline d & e \end{tabular}", "a b|c|d|e"),
    (r"\begin{itemize}[nosep] \item[a)] one \item two \end{itemize}", "one|two"),
    (r"\href{http://a/%20}{The page} is \textcolor{red}{new}.", "The page is new."),
    (r"``Go,'' said G\"odel---twice, in {\tt a b} {\em now}.", "“Go,” said X—twice, in X now."),
    (r"\newcommand{\a}[1]{some words} \def\b#1{more} Text.", "Text."),
    (
        "\\usepackage{a}\nb=c\n\\title{On cats}\n\\begin{document}\nHi.\n\\end{document}\nNo.",
        "On cats|Hi.",
    ),
    ("\\mylayout{wide}\nWe begin. \\revised{It is now new.}", "We begin.|It is now new."),
    ("One $ left.\n\nTwo \\ref{ left.\n\nThree $x$.", "One X left.|Two X left.|Three X."),
    ("A.\n% gec: off\nB.\n% gec: on\nC. \\iffalse D. \\fi", "A.|C."),
    (r"Use \lstinline[language=C]|a % b| or \lstinline{c % d}. Next.", "Use X or X.|Next."),
    (r"Use \mintinline{c}|{ %|, \pyinline!%! or \Verb[a]+%+. Next.", "Use X, X or X.|Next."),
    ("\\lstnewenvironment{a}[1][]{no}{no}\n\\begin{a}\nno {\n\\end{a}\nYes.", "Yes."),
    ("\\newminted{c}{}\\newminted[b]{c}{}\\begin{ccode*}{}no\\end{ccode*}\\begin{b}no\\end{b}", ""),
    (r"\captionof{figure}[Short]{A cat.} \Description{Cats}", "Short|A cat.|Cats"),
    (
        r"\subfloat[A cat]{\includegraphics[width=1cm, alt={A dog, sitting}]{a}}",
        "A cat|A dog, sitting",
    ),
    (
        "\\begin{lstlisting}[caption={[No]Uses \\texttt{a b}.}, label=b]\nno\n\\end{lstlisting}",
        "Uses X.",
    ),
    (r"\lstinputlisting[caption=The loop]{a.c}", "The loop"),
    ("我们\\emph{明天}\n出发\\cite{a}。", "我们明天出发。"),
]
RST = [
    ("=====\nTitle\n=====\nIt is\n*very* **big**.", "Title|It is very big."),
    ("Call :py:meth:`a.b` on ``x y`` or |z|, or `it`.", "Call X on X or X, or X."),
    (
        "Read `the guide <http://a.b>`_ now [1]_.\n\n.. [1] A note\n   here.",
        "Read the guide now.|A note here.",
    ),
    ("Like this::\n\n    not prose\n\n    nor this\n\nBut this.", "Like this:|But this."),
    ("::\n\n  not prose\n\n>>> f(a)\nan output\n\nDone.", "Done."),
    (".. note:: Mind\n   the gap.\n\n   And this.", "Mind the gap.|And this."),
    (".. warning::\n   :class: big\n\n   Hot.\n\n.. math::\n\n   a b", "Hot."),
    (
        ".. function:: f(a, b)\n   :noindex:\n\n   Adds.\n\n   :param a: The\n      first.\n"
        "   :type a: an int",
        "Adds.|The first.",
    ),
    (
        "- one\n  more\n- two\n\n#. three\n\nterm\n   Its sense.",
        "one more|two|three|term|Its sense.",
    ),
    ("- one\n- two", "one|two"),
    (".. a comment\n   goes on\n\n.. _target: http://a.b\n\nText.", "Text."),
    (
        "+-----+\n| a b |\n+-----+\n\n==  ====\nid  Use\n==  ====\na   It is\n    long.\n"
        "==  ====\n\nEnd.",
        "a b|Use|It is long.|End.",
    ),
    (".. list-table:: T\n   :widths: 1\n\n   * - a b\n     - c", "T|a b|c"),
    ("A.\n\n.. gec: off\n\nB.\n\n.. gec: on\n\nC.", "A.|C."),
    (".. versionadded:: 2.1 It is\n   new.\n\n.. deprecated:: 3\n   Old.", "It is new.|Old."),
    (
        ".. versionchanged:: 2\n\n   It is new.\n\n.. ifconfig:: a in b\n\n   Yes.",
        "It is new.|Yes.",
    ),
    (".. tabs::\n   .. code-tab:: py\n\n      no\n\n   .. group-tab:: A b\n      Yes.", "Yes."),
    (".. grid:: 2\n\n   .. grid-item-card:: A cat\n      :link: a\n\n      Yes.", "A cat|Yes."),
    (".. code-block:: c\n   :caption: The\n      loop\n   :name: a b\n\n   no", "The loop"),
    (".. |a| image:: a b.png\n   :alt: A cat\n\n.. csv-table:: Cats\n\n   no, no", "A cat|Cats"),
    (
        ".. table:: Cats\n\n   +---+---+\n   | a | b |\n   | c +---+\n   |   | d |\n   +---+---+",
        "Cats|a c|b|d",
    ),
    ("term\n   its sense\nother\n   one more", "term|its sense|other|one more"),
    (".. gec: off\nB.\n\n.. gec: on\nC.", "C."),
]
HTML = [
    ("<!DOCTYPE html><title>Cats</title><p>A <i>big</i>\n cat<p>Next", "Cats|A big cat|Next"),
    ('<p title="a > b">Salt &amp; caf&eacute;&nbsp;au lait, 1 < 2.', "Salt & café au lait, 1 < 2."),
    ("<style>p { a: b }</style><script>if (a<b) x('<p>no')</script><pre>no</pre>Yes", "Yes"),
    ("Run <code>ls <b>-l</b></code> or <span translate=no>a b</span>.", "Run X or X."),
    (
        'Cats<sup><a href="#n">1</a></sup> purr<span class="sidenote">Most do.</span> a lot.',
        "Cats purr a lot.|Most do.",
    ),
    ("<ul><li>one<li>two</ul><table><tr><td>a<td>b</table>", "one|two|a|b"),
    ("A <del>old</del> <ins>new</ins> car.", "A new car."),
    ("<a href=a>Home</a> <a href=b>About</a>", "Home|About"),
    ("We sang<br>and ran<br>The End", "We sang and ran|The End"),
    ("{% if a %}Hello, {{ b|c }}.{% endif %}{# no #}", "Hello, X."),
    ('See <img title="alt=\'no\'" ALT="A cat &amp; {{ b }}"> here.', "See X here.|A cat & X"),
    ('<img data-alt="no" alt=no><img alt="no" translate=no>', ""),
    ("A. <!-- gec: off --> B. <!-- gec: on --> C. <!-- D.", "A.|C."),
]
TYPST = [
    ("As in #cite(<a>), cats purr #cite(<b>).", "As in X, cats purr."),
    (
        '#import "a.typ": b\n#set text(\n  lang: "en",\n)\n= Our plan <p>\nIt is\n*very* _big_.',
        "Our plan|It is very big.",
    ),
    ("Cats#footnote[Not all.] purr #emph[a lot].", "Cats purr a lot.|Not all."),
    (
        "Take $x$, `y z` and #n.len() from @tab, as we do @smith.",
        "Take X, X and X from X, as we do.",
    ),
    ('See #link("http://a.b")[the page] or #link("http://c.d").', "See the page or X."),
    ('#figure(image("a b.png"), caption: [A *big* cat.]) <f>\nNext.', "A big cat.|Next."),
    ("#table(columns: 2, [a b], [c])\n- one\n+ two", "a b|c|one|two"),
    (
        "It ran // slowly\nhome /* a /* b */ c */ [late].\n```py\nnot this\n```",
        "It ran home [late].",
    ),
    ('#let f(x) = {\n  "no ) words"\n}\nIt costs \\$5.', "It costs $5."),
    ("#context text.lang is set. Next.", "X is set.|Next."),
    ("#context counter(page).display() is last. #context [In here.]", "X is last.|In here."),
    ("It is #if a [big] else if f(b) [small] else { c } today.", "It is X today.|big|small"),
    ("#for a in (1, 2) [One.] Next.\n#if a {\n  b\n} Last.", "One.|Next.|Last."),
    ('#image("no", alt: "A \\"big\\" cat")\n#let a = (alt: "no")', 'A "big" cat'),
    ("#f(a,\n\nStill read.", "Still read."),
    ("A.\n// gec: off\nB.\n/* gec: on */\nC.", "A.|C."),
]
COMMIT = [
    (
        "feat(ui)!: add a menu\n\nIt was\nmissing since 3fa9c21.\n\nSigned-off-by: A <a@b.c>",
        "add a menu|It was missing since X.",
    ),
    (
        "# a hint\n[docs] Fix it\n# more\n\n- one\n- two\n\n    make all\n\nFixes: #1",
        "Fix it|one|two",
    ),
    ("Merge branch 'a' into b\n\ndiff --git a/b b/b\n+some words", ""),
    ("Fix it\n\nA.\n# gec: off\nB.\n# gec: on\nC.", "Fix it|A.|C."),
    ("#12 is fixed\n\n; Lines starting\n; with ';' will be ignored.", "#12 is fixed"),
    ("Fix it\n\n// On branch main\n//\n//\tmodified: a b", "Fix it"),
    ("Fix it\n\n%a hint\n% ---- >8 ----\nsome words", "Fix it"),
    ("Fix it\n\n; a hint\n# another", "Fix it"),
    ("Fix it\n\n> a\n>\n> b\n\n# a hint", "Fix it"),
]
GOOGLE = '''def f(a):
    """Add the
    numbers.

    Args:
        a (int): The first, which
            may be zero.
        b: the second

    Returns:
        int: The sum.

    >>> f(1)
    an output

    Use it so::

        not prose at all
    """
    g(
        """not a docstring""")
'''
NUMPY = '''"""Sort it.

Parameters
----------
a : array of ints
    The input.

:param str b: A name.
:rtype: list of things
"""
'''
JAVADOC = """/**
 * Returns the {@code int} that <b>was</b>
 * read.
 * <pre>
 * not this one
 * </pre>
 * @param id the row
 *        to load
 * @throws IOException if it fails
 * @author some one
 */"""
CODE = [
    (
        "go",
        "// Open finds the file\n// and reads it\nfunc Open()",
        "X finds the file and reads it",
    ),
    ("python", "# b = a if a is None else a\n# for a in b: f(a)\n# assert a == a", ""),
    (
        "python",
        '"""Note:\n\nSay:\n    this is prose.\n\nRun:\n    make it\n"""',
        "Note:|Say:|this is prose.|Run:",
    ),
    ("c", "// static void f(int a)\n// New in v9.3.0.", "New in X."),
    ("swift", "/// - Parameter a: The size.", "The size."),
    ("erlang", "%% @doc Adds.", "Adds."),
    (
        "python",
        GOOGLE,
        "Add the numbers.|The first, which may be zero.|the second|The sum.|Use it so:",
    ),
    ("python", NUMPY, "Sort it.|The input.|A name."),
    (
        "python",
        "#!/bin/env python\n# -*- coding: utf-8 -*-\na = '# no'  # type: ignore\n"
        "b = 1  # a count  # noqa: E1",
        "a count",
    ),
    (
        "python",
        "# open the door\n# close it\n# We wait for\n# Ann, then we\n# leave.",
        "open the door|close it|We wait for Ann, then we leave.",
    ),
    (
        "python",
        "# import os\n# if a in b:\n#     go on\n# print(a, a)\n# return a\n# return the sum",
        "return the sum",
    ),
    ("python", "# TODO(ann): call f(a, a) if n == 0\n# ---- Set-up ----", "call X if X|Set-up"),
    ("python", "a = 1  # the width\nb = 2  # the height.", "the width|the height."),
    ("python", '# A.\n# gec: off\n# B.\ndef f():\n    """C."""\n# gec: on\n# D.', "A.|D."),
    ("python", "# 读取配置\n# 文件。\n# 返回get_a()的值", "读取配置文件。|返回X的值"),
    ("java", JAVADOC, "Returns the X that was read.|the row to load|if it fails"),
    (
        "javascript",
        "/** @param {{a: b}} [c] - The size. */\n// eslint-disable-line a\nlet u = 'http://no'",
        "The size.",
    ),
    (
        "typescript",
        "// const a = b;\n// }\n/* One. *//* Two. */ /* gec: off */ // Three.",
        "One.|Two.",
    ),
    (
        "php",
        "<?php\n/**\n * @param array<int, string> $a The rows.\n"
        " * @return bool Whether it ran.\n */",
        "The rows.|Whether it ran.",
    ),
    (
        "c",
        "/* Copyright 2001 A\n *\n * It has no warranty.\n *\n * Reads it. */\n#include <a.h>\n"
        "#if 0\n// no\n#endif",
        "Reads it.",
    ),
    ("c", "// It is\n// long.\n/* Next. */\n// int a;\n// free(a);", "It is long.|Next."),
    (
        "go",
        "//go:build linux\n\n// NewReader reads:\n//\n//\tsome code here\n//\n// Then ends.",
        "X reads:|Then ends.",
    ),
    (
        "rust",
        "//! A crate.\n/// Uses [`A`] and\n/// [a link](b).\n/// ```\n/// not this\n/// ```\n"
        "#[test]\n/* a /* b */ c */",
        "A crate.|Uses X and a link.|a /* b */ c",
    ),
    (
        "csharp",
        '/// <summary>\n/// Gets <see cref="A"/>.\n/// </summary>\n'
        '/// <param name="a">The key.</param>',
        "Gets X.|The key.",
    ),
    (
        "lua",
        "--- Adds.\n---@param a integer The first.\n--[[ A\nblock. ]]",
        "Adds.|The first.|A block.",
    ),
    (
        "ruby",
        "# frozen_string_literal: true\n=begin\nA block.\n=end\n# @param a [Array] the list",
        "A block.|the list",
    ),
    ("bash", "#!/bin/sh\n# shellcheck disable=SC1\necho $# # Count them.", "Count them."),
    ("haskell", "{-# LANGUAGE A #-}\n-- | Adds.\n{- A block. -}", "Adds.|A block."),
    (
        "emacs-lisp",
        ';;; A file.\n(defun f (a)\n  "Return A."\n  (g "not this"))',
        "A file.|Return A.",
    ),
    ("elixir", '@doc """\nAdds.\n"""\ndef f, do: "not this"', "Adds."),
    ("julia", '"""\n    f(a)\n\nAdds.\n"""\nf(a) = "no" #= Done. =#', "Adds.|Done."),
    (
        "python",
        'def f(verify, rows, path):\n    """If verify is set, rows is read from path."""',
        "If X is set, X is read from X.",
    ),
    (
        "python",
        "def f(verify, path):\n    # Open and verify a path, to verify it if time is short.",
        "Open and verify a path, to verify it if time is short.",
    ),
    (
        "go",
        "// Set force to skip it when retry fails.\nfunc f(force, retry bool)",
        "Set X to skip it when X fails.",
    ),
    ("python", "force = 1\n" + "a = b\n" * 50 + "# If force is used.", "If force is used."),
    ("powershell", "<#\n.SYNOPSIS\nGets it.\n.PARAMETER Id\nThe key.\n#>", "Gets it.|The key."),
    ("rust", "/// See [the book][].", "See X."),
    ("c", "// TODO：" + "先读取配置" * 7 + "\n// 文件", "先读取配置" * 7 + "文件"),
    (
        "python",
        "# 目的\n# 这个脚本把旧的记录搬到新的表里。",
        "目的|这个脚本把旧的记录搬到新的表里。",
    ),
    ("python", 'a = 1\n"""Its sense."""\nclass B:\n    "A class."', "Its sense.|A class."),
    ("clojure", '(defn f\n  "Adds."\n  [a] a)', "Adds."),
    ("tsx", "// Before.\nconst a = <p>{/* In. */}\n// no\n", "Before.|In."),
    (
        "bash",
        "echo $((1 << a)) '<<A' <<< b # It is a <<B in a note.\n# Next.",
        "It is a <<B in a note.|Next.",
    ),
    ("sql", "-- The users.\n-- SELECT a FROM b\nSELECT '-- no'", "The users."),
    ("yaml", "a: not this # But this.", "But this."),
]
DOCUMENTS = {
    "latex": LATEX,
    "restructuredtext": RST,
    "html": HTML,
    "typst": TYPST,
    "gitcommit": COMMIT,
}
ROWS = [(format, *row) for format, rows in DOCUMENTS.items() for row in rows] + CODE


def sentences_in(source, format):
    return "|".join(x.text for x in sentences(source, format)).replace(STAND_IN, "X")


@pytest.mark.parametrize(("format", "source", "expected"), ROWS)
def test_sentences(format, source, expected):
    for saved in (source, "\ufeff" + source.replace("\n", "\r\n")):
        assert sentences_in(saved, format) == expected


@pytest.mark.parametrize(
    ("format", "source"),
    [
        ("latex", r"\section{a b.} \begin{itemize}\item c d.\end{itemize} Prose."),
        ("restructuredtext", "a b.\n----\n\n- c d.\n\nProse."),
        ("html", "<h1>a b.</h1><ul><li><p>c d.</p></ul><p>Prose."),
        ("typst", "= a b.\n- c d.\n\nProse."),
        ("gitcommit", "a b.\n\n- c d.\n\nProse."),
    ],
)
def test_headings_and_items_are_fragments(format, source):
    assert [x.fragment for x in sentences(source, format)] == [True, True, False]


@pytest.mark.parametrize(
    ("name", "language_id", "format"),
    [
        ("A.MD", "", "markdown"),
        ("a.md", "text", "plaintext"),
        ("a.tex", "unheard-of", "latex"),
        ("", "LaTeX", "latex"),
        ("", "rst", "restructuredtext"),
        ("", "git-commit", "gitcommit"),
        (".git/COMMIT_EDITMSG", "text", "gitcommit"),
        ("", "shellscript", "bash"),
        ("", "sh", "bash"),
        ("", "cs", "csharp"),
        ("", "c++", "cpp"),
        ("", "typescriptreact", "tsx"),
        ("a.py", "", "python"),
        ("a.h", "", "c"),
        ("a.pl", "", "perl"),
        ("Makefile", "", "make"),
        ("CMakeLists.txt", "", "cmake"),
        ("a.json", "json", None),
        *[
            (name, "", None)
            for name in """a.min.js pnpm-lock.yaml Cargo.lock a.svg a.csv a.mo a.patch a.pem go.mod
            requirements.txt a.so.1 a.png a.log""".split()
        ],
    ],
)
def test_format(name, language_id, format):
    assert format_of(name, language_id) == format
    assert format is None or format in FORMATS


def test_no_parser_is_loaded_before_it_is_needed():
    script = (
        "import sys, gec_lsp.prose.formats.table as f; f.format_of('a.py'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"pyromark", "pygments.lexer", "gec_lsp.prose.formats.latex"} & set(loaded)


@pytest.mark.parametrize("source", ['<img alt="A cat." src="a">', 'See <img alt="A cat."> here.'])
def test_the_description_of_an_html_image_in_markdown_is_read(source):
    assert "A cat." in [x.text for x in sentences(source, "markdown")]
