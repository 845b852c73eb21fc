"""Fixes of prose that would make or break markup keep their finding, and are not offered."""

import json

import pytest

from gec_lsp.checking.findings import place
from gec_lsp.core.codes import TERM
from gec_lsp.core.edit import Edit
from gec_lsp.prose.formats.table import sentences
from tests.support.common import fixed

SIMPLE_TABLE = "Head  Use\n----- ------\nan ox a lid\n"
RST_TABLE = "==== ===== ===\n名字 an ox a lid\n==== ===== ===\n"
GRID_TABLE = "+--------+---+\n| an ox  | b |\n+--------+---+\n"
MESSAGE = "Subject: Hi\n{}\n\nIt is an ox.\n"


def notebook(*sources):
    return json.dumps({"cells": [{"cell_type": "markdown", "source": x} for x in sources]})


@pytest.mark.parametrize(
    ("format", "source", "old", "new", "allowed"),
    [
        ("asciidoc", "== An ox\n\nSee <<_an_ox>>.", "ox", "elk", False),
        ("asciidoc", "== An ox\n\nSee <<An ox,it>>.", "ox", "Ox", False),
        ("asciidoc", ":idprefix: id-\n\n== An ox\n\nxref:#id-an-ox[]", "ox", "elk", False),
        ("asciidoc", "[#an-ox]\n== An ox\n\nSee <<an-ox>>.", "An", "The", True),
        ("asciidoc", "An ox\n-----\n\nText.", "ox", "bison", False),
        ("asciidoc", "An ox here\n----\ncode\n----", " here", "", False),
        ("asciidoc", "So it ran.", "So", "", False),  # An indent would make it literal.
        ("asciidoc", "A it ran.", "A", "A.", False),
        ("asciidoc", "NOTE it ran.", "NOTE", "NOTE:", False),
        ("asciidoc", "Note: it ran.", "Note", "Note:", False),
        ("asciidoc", "The *ox*'s leg.", "'s", "s", False),
        ("asciidoc", "The *ox* ran.", " ran", ", ran", True),
        ("asciidoc", "image::a.png[An ox now]", "ox", "ox,", False),
        ("asciidoc", "|===\n|An ox now |b\n|===", " now", " a", True),
        ("asciidoc", "|===\n|An ox now|b\n|===", " now", " m", False),
        ("org", "* An ox [1/2]\n[[*An ox][it]]", "ox", "elk", False),
        ("org", "* TODO An ox :a:\n[[file:a.org::*An ox]]", "ox", "elk", False),
        ("org", "* An ox\n:PROPERTIES:\n:CUSTOM_ID: an-ox\n:END:\n[[#an-ox]]", "ox", "elk", True),
        ("org", "The /ox/'s leg.", "'s", "’s", False),
        ("org", "An ox an elk.", " an ", "/an ", False),
        ("org", "| An ox | b |", "ox", "bison", True),
        ("mdx", "imports it.", "imports", "import", False),
        ("mdx", "## An ox\n\n<Link to='#an-ox'>It</Link>", "ox", "elk", False),
        ("jupyter", notebook("# An ox", "[It](#An-ox)"), "ox", "Ox", False),
        ("jupyter", notebook("# An ox", "[It](#An-elk)"), "ox", "elk", True),
        ("jupyter", notebook("**ox**"), "ox", "", False),
        ("markdown", "It must\nbe > 0 now.", "be ", "", False),
        ("markdown", "It must\nbe over 0.", "be ", "", True),
        ("markdown", "Set it\nto 1. Then go.", "to ", "", False),
        ("markdown", "It is an ox \nand an elk.", "ox", "", False),  # A hard break.
        ("gitcommit", "Hi\n\nIt ends\nin #12 now.", "in ", "", False),
        ("python", "# Go on\n# recieve it, as\n# told.", "recieve", "receive", True),
        ("plaintext", "It is here\nand it ends", "ends", "ends.", True),
        (
            "mail",
            "Content-Type: text/plain\nContent-Transfer-Encoding: base64\n\nQW4gb3gu",
            "ox",
            "elk",
            False,
        ),
        ("mail", "Subject: =?utf-8?q?An_ox?= ran\n\n", "ox", "elk", False),
        ("mail", "Subject: =?utf-8?q?An_ox?= ran\n\n", "ran", "runs", True),
        ("restructuredtext", RST_TABLE, "ox", "bison", False),
        ("restructuredtext", RST_TABLE, "ox", "ax", True),
        ("restructuredtext", RST_TABLE, "lid", "long lid", True),
        ("markdown", SIMPLE_TABLE, "ox", "bison", False),
        ("markdown", SIMPLE_TABLE, "an", "a", False),
        ("markdown", SIMPLE_TABLE, "ox", "ax", True),
        ("markdown", SIMPLE_TABLE, "lid", "long lid", True),
        ("markdown", "--- ---\nan  ox\n--- ---", "ox", "bison", False),
        ("markdown", GRID_TABLE, "ox", "bison", False),
        ("markdown", GRID_TABLE.replace("an ox ", "an > 0"), "an ", "", False),
        ("markdown", "```{r, fig.cap='Its hot'}\n```", "Its", "It's", False),
        ("markdown", '```{r, fig.cap="Its hot"}\n```', "Its", "It's", True),
        ("mail", MESSAGE.format("To: a"), "ox", "élan", False),
        ("mail", MESSAGE.format("Content-Type: text/plain; charset=utf-8"), "Hi", "Hé", False),
        ("mail", "It is an ox.", "ox", "élan", True),
        ("mail", MESSAGE.format("DKIM-Signature: v=1"), "ox", "elk", False),
        (
            "mail",
            "Content-Type: multipart/signed; boundary=a\n\n--a\n\nAn ox.\n--a--",
            "ox",
            "elk",
            False,
        ),
    ],
)
def test_a_fix_is_offered_only_if_it_does_no_harm(format, source, old, new, allowed):
    expected = source.replace(old, new, 1) if allowed else source
    assert after_fix(source, format, old, new) == expected


def after_fix(source, format, old, new):
    sentence = next(x for x in sentences(source, format) if old in x.text)
    start = sentence.text.index(old)
    (finding,) = place(source, sentence, [Edit(start, start + len(old), (new,), TERM, "", 1)])
    return fixed(source, [finding])


def test_a_fix_in_a_grid_takes_its_room_from_the_padding():
    assert after_fix(GRID_TABLE, "markdown", "ox", "elk") == GRID_TABLE.replace("ox ", "elk")


def test_a_fix_in_a_notebook_is_escaped():
    source = notebook('An "ox".')
    assert after_fix(source, "jupyter", '"ox"', '"é\\"') == source.replace("ox", "é\\\\")
