import pytest

from gec_lsp.core.text import STAND_IN
from gec_lsp.prose.formats.table import sentences
from gec_lsp.prose.options import Options
from tests.prose.test_format_properties import MAIN, sources


def told(source, format, **options):
    found = sentences(source, format, Options(**options))
    return [f"{x.kind}:{x.text}" for sentence in found for x in sentence.stand_ins]


@pytest.mark.parametrize(
    ("format", "markup", "expected"),
    [
        ("plaintext", "https://a.org/b", "code:https://a.org/b"),
        ("plaintext", "/usr/bin", "code:/usr/bin"),
        ("plaintext", "$HOME", "code:$HOME"),
        ("plaintext", "--force", "code:--force"),
        ("markdown", "`grep`", "code:grep"),
        ("markdown", "`` a`b ``", "code:a`b"),
        ("markdown", "`$x$`", "code:$x$"),
        ("markdown", "`Node`s", "code:Nodes"),
        ("markdown", "<code>ls -l</code>", "code:ls -l"),
        ("markdown", "<https://a.org>", "code:https://a.org"),
        ("markdown", r"$x \in A$", r"formula:x \in A"),
        ("markdown", "$n$th", "formula:nth"),
        ("markdown", r"\(a+b\)", "formula:a+b"),
        ("markdown", "{math}`a+b`", "formula:a+b"),
        ("markdown", "{func}`open`", "code:open"),
        ("markdown", "[see @ito05, p. 3]", "reference:"),
        ("markdown", "@ito05", "name:"),
        ("markdown", "[[Home|the start]]", "name:the start"),
        ("markdown", "{{ site.name }}", "name:"),
        ("mdx", "{props.name}", "name:"),
        ("latex", r"\texttt{max\_size}", "code:max_size"),
        ("latex", r"\verb|a b|", "code:a b"),
        ("latex", r"\mintinline{c}{free}", "code:free"),
        ("latex", r"{\tt ls}", "code:ls"),
        ("latex", r"\url{http://a.org}", "code:http://a.org"),
        ("latex", r"$x \in A$", r"formula:x \in A"),
        ("latex", r"\begin{equation}a=b\end{equation}", "formula:a=b"),
        ("latex", r"\ref{a}", "reference:"),
        ("latex", r"\cite{a}", "reference:"),
        ("latex", r"\unknown", "name:"),
        ("latex", r"\unknown{a}", "name:"),
        ("restructuredtext", "``grep``", "code:grep"),
        ("restructuredtext", ":class:`~io.Reader`", "code:Reader"),
        ("restructuredtext", ":math:`x`", "formula:x"),
        ("restructuredtext", ":term:`index <idx>`", "name:index"),
        ("restructuredtext", ":cite:p:`a`", "reference:"),
        ("html", "<code><b>ls</b></code>", "code:ls"),
        ("html", "<math><mi>x</mi></math>", "formula:x"),
        ("typst", "`grep`", "code:grep"),
        ("typst", "$x$", "formula:x"),
        ("typst", "@ito05", "reference:"),
        ("typst", "#product", "name:"),
        ("asciidoc", "`grep`", "code:grep"),
        ("asciidoc", "stem:[x]", "formula:x"),
        ("asciidoc", "<<intro>>", "reference:"),
        ("org", "~grep~", "code:grep"),
        ("org", "=a=b=", "code:a=b"),
        ("org", "[cite:@a]", "reference:"),
        ("org", "[cite/t:@a]", "name:"),
    ],
)
def test_a_stand_in_says_what_it_is(format, markup, expected):
    assert told(f"It is found in {markup} as well.\r\n", format) == [expected]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("{@link Reader}", "Reader"),
        ("{@link #close() closing}", "close()"),
        ("{@code null}", "null"),
        ('<see cref="Reader"/>', "Reader"),
        ("<c>null</c>", "null"),
        ("[`Reader`]", "Reader"),
        ("[Reader]", "Reader"),
        (r"\p size", "size"),
        ("InputStream", "InputStream"),
    ],
)
def test_so_does_one_in_a_comment(markup, expected):
    assert told(f"/** It is found in {markup} as well. */", "java") == [f"code:{expected}"]


@pytest.mark.parametrize("markup", ["key-123", "`key-123`", "`a`key-123", "`a key-123`"])
def test_what_a_project_skips_is_not_told(markup):
    assert told(f"Use {markup} here.", "markdown", skip_patterns=(r"key-\d+",)) == ["name:"]


@pytest.mark.parametrize("format", MAIN)
def test_each_stand_in_has_one_meaning(format):
    for source in sources(format, 10):
        for sentence in sentences(source, format):
            assert len(sentence.stand_ins) == sentence.text.count(STAND_IN)
