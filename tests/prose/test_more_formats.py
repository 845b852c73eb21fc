"""MDX, AsciiDoc, Org, mail, notebooks, and the dialects of Markdown.

Each row is a source and its sentences, joined by `|`. X is a stand-in.
"""

import json

import pytest

from gec_lsp.core.errors import CheckError
from gec_lsp.core.text import STAND_IN
from gec_lsp.prose.formats.table import format_of, sentences

MARKDOWN = [
    ("```{note} Mind it.\nAnd this.\n```\nDone.", "Mind it.|And this.|Done."),
    ("```{py:function} f(a b)\n:async:\n\nIt adds.\n```", "It adds."),
    ("```{note}\n:name: |\n  not this\n\nBut this.\n```", "But this."),
    (":::{mermaid}\na to b\n:::\n:::{div}\nRead.\n:::", "Read."),
    ("```{list-table} Our data\n* - a b\n  - c\n```", "Our data|a b|c"),
    ("```{glossary}\nA term\n  Its sense.\n```", ""),
    ("    ```{note}\n    not this\n    ```", ""),
    ("Price: $$\n\nIt is read.\n\nOr: $$$", "Price: $$|It is read.|Or: $$$"),
    ("$$\na = b\n\n- c\n$$\n\nDone.", "Done."),
    ('Now\nimport the file "a b"\nand go.', 'Now import the file "a b" and go.'),
    ("<div>\n\n    <p>One.</p>\n\n\t<p>Two.</p>\n\n</div>\n\n    <p>Code.</p>", "One.|Two."),
    ("<section>\n    <p>See [a](b) now.</p>\n```\nno\n```\n</section>", "See X now."),
    ("> <p\n> id=a>It is\n> here.</p>", "It is here."),
    ("$$\na\n$$ (my-sum)\n\nDone.", "Done."),
    ("+++\na = 'b c'\n+++\nOne.\n+++\nTwo.\n+++\nThree.", "One.|Two.|Three."),
    ("A.\n\n% gec: off\n\nB.\n\n%gec: on\n\nC.", "A.|C."),
    ("Use {external+py:class}`a` or H{sub}`2`O.", "Use X or X."),
    ("@fig-a shows what @ann:2020 [p. 3] and -@{b c} found.", "Figure 1 shows what X and X found."),
    ("Table \\@ref(tab:a) has it.\n\n(ref:b) A plot.", "Table 1 has it.|A plot."),
    ("A [small word]{.smallcaps} and \\textsc{not this}.", "A small word and X."),
    ("# Preface {-}\n\n(@a) An example.", "Preface|An example."),
    ("```{theorem, name='a b'}\nIt holds.\n```\n```{=html}\nno\n```", "It holds."),
    ("See ![a *red* car](a.png), ![logo](b) or ![c d].\n\n[c d]: e", "See X, X or X.|a red car"),
    ("  Name Use\n------ ---\n     a It is `b`.\n    c  d\n\nEnd.", "Name|Use|a|It is X.|c|d|End."),
    ("---  ----\n名字 a b\nc    d\n---  ----", "名字|a b|c|d"),
    (
        "-----------\nA     B\nhead\n----- -----\nOne   It is\nrow   long.\n\n"
        "Two   Short.\n-----------",
        "A head|B|One row|It is long.|Two|Short.",
    ),
    (
        "+------+-----+\n| A    | B   |\n+:=====+=====+\n| It   | - c |\n| is.  | - d |\n"
        "+------+-----+\n| ```  | e   |\n| no   |     |\n| ```  |     |\n+------+-----+",
        "A|B|It is.|c|d|e",
    ),
    ("```\nid  name\n--  ----\n1   a b\n```", ""),
    ("-- -- --\nThis is no table at all.\n\n---", "This is no table at all."),
]
MDX = [
    ("---\ntitle: a {b\n---\n\n# Hi {#hi}\n\n    Not code.", "a {b|Hi|Not code."),
    ("You can\nimport the file, or\nexport it.", "You can import the file, or export it."),
    ('We\nimport "it" and\nexport default values.', 'We import "it" and export default values.'),
    ("# Hi\nimport A from './a'\n\n<A />\nexport const b = 1\n\nYes.", "Hi|Yes."),
    ("A <b>big</b>{' '}<Term id='a'>cat</Term> has <N /> legs.", "A big cat has X legs."),
    ("<>\nOne\n</>\n<Card />\nTwo<br />Three", "One|Two|Three"),
    ("The sum is\n{a + b}\ntoday {/* no */} too.", "The sum is X today too."),
    ("A. {/* gec: off */} B. {/*gec:on*/} C.", "A.|C."),
    ("<pre>\nno <b>words</b>\n</pre>\n\nYes. {never closed\n\nNo.", "Yes."),
    ("export const A = () => <p>\n\n  not read\n</p>\n\nRead.", "Read."),
    ("Go to <https://a.b> if a < b.", "Go to X if a < b."),
]
ASCIIDOC = [
    ("= Our guide\nAnn Lee <a@b.c>\nv1.0, 2020: A draft\n:toc:\n\nHi.", "Our guide|Hi."),
    ("---\ntitle: a b\n---\n== One ==\n\nTwo\n~~~\nText.", "a b|One|Two|Text."),
    ('A **b**ig, *_very_ good* cat`\'s "`old toy`".', 'A big, very good cat\'s "old toy".'),
    ("Use ``a b``c, C++ or C++, E=mc^2^ and menu:File[Save As].", "Use X, C++ or C++, X and X."),
    ("[[a]]A ((cat))indexterm:[b c] sat.", "A cat sat."),
    ("See link:a.html[the page^] or https://a.b[c,role=d].", "See the page or X."),
    ("Name: Ann +\nWe went to +\nRome.", "Name: Ann|We went to Rome."),
    ("It is\n.No title\n:nor: this", "It is .No title :nor: this"),
    ("* one\n  more\n\n  not this\n\n* two", "one more|two"),
    ("* one\n\nNext\n----\n\nRead.\n\n----\nnot this\n----", "one|Next|Read."),
    ("A title\n=======\n\nRun \"`git log`\" as ``told'' by `a`.", 'A title|Run "X" as X by X.'),
    ("[source,sh]\n# not a title\nnor this\n\nRead.", "Read."),
    ("* Run:\n----\nnot this\n----", "Run:"),
    ("[verse]\n____\nnot this\n____\n[normal]\n  But this.", "But this."),
    ("[bibliography]\n== Books\n\n[bibliography]\n* [[[a]]] not this", "Books"),
    ("> Quoted\n> twice.\n> -- An Author\n\n'''\n\n<<<", "Quoted twice."),
    ("|===\n|a \\| b |c\n\n.2+^|d e\na|!===\n!f !g\n!===\n|===", "a X b|c|d e|f|g"),
    ("[format=csv]\n|===\na b,c\n|===\nEnd.", "End."),
    ("A.\n\n////\ngec: off\n////\nB.\n\n// gec: on\nC.", "A.|C."),
    ("我们*明天*\n出发。", "我们明天出发。"),
]
ORG = [
    ("#+TODO: DRAFT(d) | SENT\n* DRAFT A plan [50%]\n** API notes :a:", "A plan|API notes"),
    ("A *very /big/* _cat_ +dog+ sat in /usr/bin/ on a/b.", "A very big cat sat in X on a/b."),
    ("Set =a = b= and *~c~* at <2020-01-02 Thu>--<2020-01-03 Fri>.", "Set X and X at X."),
    ("Take $x$, $5 or $6, \\alpha{} and a_{i j}.", "Take X, $5 or $6, X and X."),
    (
        "Read [[a][the =b= guide]] <<c d>>in cite:ann or <http://a b>.",
        "Read the X guide in X or X.",
    ),
    ("- one\n  more\n- [@3] two\nAfter.", "one more|two|After."),
    ("Ann Lee \\\\\nWe went to \\\\\nRome.", "Ann Lee|We went to Rome."),
    ("| <l> | :=a b |\n| c d | e", "c d|e"),
    ("+-----+\n| a b |\n+-----+\n\nEnd.", "End."),
    (":wave:\nIt is read.\n* Next\n:A:\nno\n:END:", "It is read.|Next"),
    (":wave:\n\nYes.\n\n:A:\n:B:\nno\n:END:", "Yes."),
    ("#+begin_src c\nno\n\nYes.\n\n#+begin_src c\nno\n\nno\n#+end_src\nToo.", "Yes.|Too."),
    ("\\begin{align}\nno\n\nYes.", "Yes."),
    ("#+begin_tikzpicture\nno\n#+end_tikzpicture\n#+begin_proof\nYes.\n#+end_proof", "Yes."),
    ("#+RESULTS:\n:results:\nno\n\nno\n:end:\n\nYes.", "Yes."),
    ("A.\n#+begin_comment\ngec: off\n#+end_comment\nB.\n# gec: on\nC.", "A.|C."),
    ("我们\u200b*明天*\u200b用=a b=出发。", "我们明天用X出发。"),
]
HTML_MAIL = "Content-Type: text/html\n\n"
MAIL = [
    ("Note: this draft\nhas no headers.", "Note: this draft has no headers."),
    (
        "From a@b Mon May 2 10:00:00 2020\nSubject: [list] Our\n plan\nTo: a b\n\nHi.",
        "Our plan|Hi.",
    ),
    ("Subject: Re: Their words\nIn-Reply-To: <a@b>\n\nHi.", "Hi."),
    ("Subject: Fwd: A =?utf-8?q?caf=C3=A9_b?= plan\n\n", "A café b plan"),
    ("Subject: =?gb2312?B?vMa7rg==?=\n =?utf-8?b?5Lmm?=\n\n", "计划书"),
    (">From ann\nReceived: by a host\nX-Note: it are data\nSubject: Hi\n\nYes.", "Hi|Yes."),
    ("\nTo: a@b\nan odd line\nX-Note: it are data\n\nYes.", "Yes."),
    ("One.\n\n--\n\nIt is read too.\n--\nAnn Lee\nan example", "One.|It is read too."),
    ("To: a\n--text follows this line--\nHi.\n<#part filename=a>\n<#/part>", "Hi."),
    ("Yes.\n\n-----Original Message-----\nno", "Yes."),
    ("Yes.\n\nFrom: Ann\nSent: Monday\n\nno", "Yes."),
    ("Yes.\n\nOn May 2, Ann wrote:\nno marks", "Yes."),
    ("Here is what I wrote:\n\nA plan.\n\nSent from my phone", "Here is what I wrote:|A plan."),
    ("好的。\n\n在 2020年5月2日，小明 写道：\n> 不读", "好的。"),
    ("Fix it.\n---\n a.c | 2 +-\n\ndiff --git a/a.c b/a.c\n+no", "Fix it."),
    ("-----BEGIN PGP SIGNED MESSAGE-----\nHash: a\n\nYes.\n-----BEGIN PGP SIGNATURE\nno", "Yes."),
    ("Content-Type: text/plain; delsp=yes\n\nA lo \nng word.\n-- \nno", "A long word."),
    ("Content-Type: text/plain\nContent-Transfer-Encoding: base64\n\nSGku", "Hi."),
    ("Content-Type: text/plain; charset=unheard-of\n\nYes.", "Yes."),
    ("Content-Type: text/plain; charset=hz-gb-2312\n\n~{<F;.~}", "计划"),
    (HTML_MAIL + "<p>A.<div>On May 2, B wrote:<blockquote>no</blockquote></div>C.", "A.|C."),
    (HTML_MAIL + "<p>A.</p><div class='gmail_signature'>no</div>", "A."),
    (
        "Content-Type: multipart/mixed; boundary=a\n\nno\n--a\n\nOne.\n--a\n"
        "Content-Type: message/rfc822\n\nSubject: no\n\nno\n--a\n"
        "Content-Type: text/plain; name=b.txt\n\nno\n--a--\nno",
        "One.",
    ),
]
ROWS = [
    (format, *row)
    for format, rows in {
        "markdown": MARKDOWN,
        "mdx": MDX,
        "asciidoc": ASCIIDOC,
        "org": ORG,
        "mail": MAIL,
    }.items()
    for row in rows
]


def read(source, format):
    return "|".join(x.text for x in sentences(source, format)).replace(STAND_IN, "X")


@pytest.mark.parametrize(("format", "source", "expected"), ROWS)
def test_sentences(format, source, expected):
    for saved in (source, "\ufeff" + source.replace("\n", "\r\n"), source.replace("\n", "\r")):
        assert read(saved, format) == expected


def code(source, **metadata):
    return {"cell_type": "code", "source": source, "metadata": metadata}


def text(source, kind="markdown"):
    return {"source": source, "cell_type": kind}


@pytest.mark.parametrize(
    ("cells", "language", "expected"),
    [
        ([text(["It is\r\n", "wrap", "ped."]), text("No.", "raw")], "python", "It is wrapped."),
        ([text("```\nnever closed"), text("Yes.")], "python", "Yes."),
        ([code("# Yes.\nx <- '# no'")], "R", "Yes."),
        ([code("#include <a>\n// Yes.")], "C++17", "Yes."),
        ([code("# No."), text("Yes.")], "unheard-of", "Yes."),
        ([code("-- Yes.", vscode={"languageId": "sql"})], "python", "Yes."),
        (
            [code("%%time\n# A."), code("%%sql\n-- B."), code("%%markdown\nC.")],
            "python",
            "A.|B.|C.",
        ),
        ([code("%%writefile a.py\n# No."), code("%%html\n<p>No.")], "python", ""),
        (
            [
                text("A.\n\n<!-- gec: off -->"),
                text("B."),
                code("# C.\n# gec: on\n# D."),
                text("E."),
            ],
            "python",
            "A.|D.|E.",
        ),
        ([text("Write `<!-- gec: off -->`."), text("Yes.")], "python", "Write X.|Yes."),
    ],
)
def test_a_notebooks_sentences(cells, language, expected):
    notebook = {"cells": cells, "metadata": {"kernelspec": {"language": language}}}
    assert read(json.dumps(notebook), "jupyter") == expected


def test_a_notebook_may_be_empty_or_of_version_3():
    assert read("", "jupyter") == read('{"cells": [3, {"source": null}]}', "jupyter") == ""
    cells = [text(["A title"], "heading"), {"cell_type": "code", "input": ["# Yes."]}]
    assert read(json.dumps({"worksheets": [{"cells": cells}]}), "jupyter") == "A title|Yes."


@pytest.mark.parametrize("source", ['{"cells": [', "[]", '{"a": 1}', "[" * 100_000], ids=len)
def test_what_is_no_notebook_is_refused(source):
    with pytest.raises(CheckError, match="it is not a notebook"):
        sentences(source, "jupyter")


@pytest.mark.parametrize(
    ("format", "opener", "closer"),
    [
        ("markdown", "```{note}\n", "\n```"),
        ("markdown", ":::{note}\n", "\n:::"),
        ("mdx", "<A b={{c: `${d}`}}>\n", "\n</A>"),
        ("asciidoc", "====\n****\n", "\n****\n===="),
        ("org", "#+begin_quote\n", "\n#+end_quote"),
        ("mail", "Content-Type: multipart/mixed; boundary=a\n\n--a\n", "\n--a--"),
    ],
)
def test_prose_is_found_at_any_depth(format, opener, closer):
    assert read(opener * 1500 + "\nIt is deep.\n" + closer * 1500, format) == "It is deep."


@pytest.mark.parametrize(
    ("name", "language_id", "format"),
    [
        ("a.mdx", "markdown", "mdx"),  # Helix
        ("", "markdown.mdx", "mdx"),
        ("", "qmd", "markdown"),
        ("a.adoc", "", "asciidoc"),
        ("", "adoc", "asciidoc"),  # Eglot
        ("a.org", "text", "org"),  # Eglot, for any mode that derives from text-mode
        ("a.ipynb", "json", "jupyter"),  # Neovim and Helix
        ("a.ipynb", "python", "python"),  # A plugin shows it as a script.
        ("a.eml", "", "mail"),
        ("", "message", "mail"),
        ("/tmp/neomutt-host-1000-512-8071", "text", "mail"),
        ("mutt-config.txt", "", "plaintext"),
    ],
)
def test_format(name, language_id, format):
    assert format_of(name, language_id) == format
