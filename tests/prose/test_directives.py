"""`gec:` directives in every format, and a project's options for reading."""

import random
import re

import pytest

from gec_lsp.core import patterns
from gec_lsp.core.errors import CheckError
from gec_lsp.core.text import STAND_IN, Span
from gec_lsp.prose import passage
from gec_lsp.prose.formats.table import sentences
from gec_lsp.prose.options import Options
from tests.support.common import random_text

COMMENTS = [
    ("markdown", "{}", "<!-- {} -->"),
    ("markdown", "{}", "[//]: # ({})"),
    ("markdown", "{}", "{{/* {} */}}"),
    ("plaintext", "{}", "{}"),
    ("latex", "{}", "% {}"),
    ("restructuredtext", "{}", ".. {}"),
    ("html", "<p>{}</p>", "<!-- {} -->"),
    ("typst", "{}", "// {}"),
    ("gitcommit", "{}", "# {}"),
    ("python", "# {}", "# {}"),
    ("c", "/* {} */", "// {}"),
]


def heard(source, format, code="M:DET"):
    """The capitalised words at which a finding with the code would show."""
    return " ".join(
        word[0]
        for sentence in sentences(source, format)
        for word in re.finditer(r"[A-Z]\w+", sentence.text)
        if not sentence.is_suppressed(sentence.source_span(Span(*word.span())), code)
    )


def texts(source, format="markdown", **options):
    return [x.text.replace(STAND_IN, "X") for x in sentences(source, format, Options(**options))]


@pytest.mark.parametrize(("format", "prose", "comment"), COMMENTS)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("directive", "article", "spelling"),
    [
        ("gec: ignore", "One Three Four", "One Three Four"),
        ("gec: ignore-next-line", "One Three Four", "One Three Four"),
        ("gec: ignore[articles]", "One Three Four", "One Two Three Four"),
        ("gec: off[zh/, M:DET]", "One Four", "One Two Three Four"),
        ("gec: off", "One Four", "One Four"),
    ],
)
def test_every_format_obeys(format, prose, comment, end, directive, article, spelling):
    one, two, three, four = (prose.format(f"{x} is here.") for x in "One Two Three Four".split())
    parts = [one, comment.format(directive), two, three, comment.format("gec: on"), four]
    source = "\ufeff" + (end * 2).join(parts)
    assert (heard(source, format), heard(source, format, "R:SPELL")) == (article, spelling)


@pytest.mark.parametrize(
    ("format", "source", "expected"),
    [
        ("markdown", "One and\nTwo and <!-- gec: ignore -->\nThree.", "One Three"),
        ("markdown", "One <!-- gec: ignore-next-line -->\nTwo and\nThree.", "One Three"),
        ("markdown", "| One |\n|-|\n| Two <!-- gec: ignore --> |\n| Three |", "One Three"),
        ("markdown", "<!-- gec: ignore --> One.\n\nTwo.", "Two"),
        ("markdown", "One `<!-- gec: ignore -->`.\n\nTwo.\n\n<!-- gec: ignore -->", "One Two"),
        ("markdown", "One <!-- gec: off[articles] --> Two <!-- gec: on --> Three", "One Three"),
        ("markdown", "One <!-- gec: off spelling is odd here --> Two", "One"),
        ("markdown", "One <!-- gec: off-by-one --> Two <!--gec: off--> Three", "One Two"),
        ("markdown", "One <!-- gec: off --> Two <!-- GEC: ON --> Three", "One Three"),
        ("markdown", "One <!-- gec: off [see the note] --> Two", "One"),
        ("latex", "One and % gec: ignore because it is quoted\nTwo and\nThree.", "Two Three"),
        ("latex", "One\\footnote{Two.} and % gec: ignore\nThree.", "Three"),
        ("latex", "% gec: ignore[spelling]\n% gec: ignore[articles]\nOne and\nTwo.", "Two"),
        ("latex", "% gec: off[articles]\nOne\n% gec: on[M:DET]\nTwo.", "Two"),
        ("latex", "% gec: off[articles, tense]\nOne\n% gec: on[tense]\nTwo.", ""),
        ("latex", "% gec: off[articles]\nOne\n% gec: off\nTwo\n% gec: on\nThree.", "Three"),
        ("latex", "One. % gec: ignored\nTwo. % gec: ignore-file", "One Two"),
        ("python", "# One has `x` in it.  # gec: ignore\n# Two is next.", "Two"),
        ("python", "# One is here.  # gec: ignore[spelling]\n# Two is next.", "One Two"),
        ("python", "# One says `gec: ignore` here.\n# Two is next.", "One Two"),
        ("python", 'def f():\n    """One.\n\n    Two is it. gec: ignore\n    """', "One"),
    ],
)
def test_what_a_directive_reaches(format, source, expected):
    assert heard(source, format) == expected


@pytest.mark.parametrize(
    ("format", "source"),
    [
        ("plaintext", "It is on\ngec: ignore\ntwo lines."),
        ("python", "# It is on\n# gec: off[articles]\n# two lines."),
        ("python", "# It is on  # gec: ignore\n# two lines."),
        ("gitcommit", "Merge branch 'a'\n\nIt is on\n# gec: ignore\ntwo lines."),
        ("markdown", "It is on <!-- gec: ignore -->\ntwo lines."),
    ],
)
def test_a_directive_for_a_line_or_a_code_leaves_the_sentence_whole(format, source):
    assert texts(source, format) == ["It is on two lines."]


@pytest.mark.parametrize(
    ("pattern", "source", "expected"),
    [
        (r"ACME-\d+", "See ACME-12 and ACME-3.", ["See X and X."]),
        (r"Ye\s+Olde", "At *Ye\r\nOlde* shop.", ["At X shop."]),
        (r"^Owner: .*$", "It is.\r\nOwner: an team\r\nIt was.", ["It is.", "It was."]),
        (
            r"(?s)<!-- a -->.*?<!-- z -->",
            "A.\n\n<!-- a -->\nB.\n\nC.\n<!-- z -->\nD.",
            ["A.", "D."],
        ),
        (r"Lorem[^.]*\.", "It is. Lorem ipsum. It was.", ["It is.", "It was."]),
        (r"「[^」]*」", "他说「很不好看」就走了。", ["他说X就走了。"]),
        (r"^> |q*", "> It is\n> here.", ["It is here."]),
        (r"(a+)+$", "a" * 50 + "!", ["a" * 50 + "!"]),
    ],
)
def test_skip_patterns(pattern, source, expected):
    assert texts(source, skip_patterns=(pattern,)) == expected


def test_a_finding_does_not_ask_every_directive_above_it(monkeypatch):
    asked = []
    monkeypatch.setattr(passage, "covered", lambda *question: asked.append(question))
    assert heard("% gec: off[a]\nOne.\n\n% gec: on[a]\n" * 100, "latex").count("One") == 100
    assert len(asked) <= 200


def test_many_slow_searches_are_refused(monkeypatch):
    monkeypatch.setattr(patterns, "_SECONDS", 0.05)
    monkeypatch.setattr(patterns, "_SECONDS_PER_MILLION", 0)
    with pytest.raises(CheckError, match="matching skip_patterns takes over the limit"):
        texts("a " * 100_000, "plaintext", skip_patterns=("[a ]*b|a",))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"It is \aside[me]{this are not read at all}.", ["It is."]),
        (r"We use \ours{this are not read at all} here.", ["We use X here."]),
        (r"It \changed{was}{is} here.", ["It is here."]),
        (r"It is \emph{so} here.", ["It is X here."]),
        (r"A. \begin{ask}B. \begin{ask*}C.\end{ask*} D.\end{ask} E.", ["A.", "E."]),
        ("A. \\begin{ask}B.\n\nC.", ["A.", "C."]),
        (r"We use \begin{sym}an b\end{sym} here.", ["We use X here."]),
    ],
)
def test_a_projects_latex(source, expected):
    commands = (("aside", "skip"), ("ours", "name"), ("changed", "text"), ("emph", "name"))
    environments = (("ask", "skip"), ("sym", "name"))
    found = texts(source, "latex", latex_commands=commands, latex_environments=environments)
    assert found == expected


@pytest.mark.parametrize(("format", "prose", "comment"), COMMENTS)
def test_any_mixture_keeps_each_characters_place(format, prose, comment):
    rng = random.Random(0)
    directives = ["gec: ignore", "gec: ignore-next-line[a]", "gec: off[a]", "gec: on", "gec: off["]
    pieces = [*map(comment.format, directives), prose.format("It is."), *"\n\n\r ab*`中", "&amp;"]
    for _ in range(40):
        source = random_text(rng, 25, pieces)
        for sentence in sentences(source, format, Options(skip_patterns=("a+", "^b.*", "t i|mp"))):
            assert len(sentence.text) == len(sentence.starts) == len(sentence.ends)
            assert len(sentence.suppressions) in (0, len(sentence.text))
            assert sentence.starts == sorted(sentence.starts)
