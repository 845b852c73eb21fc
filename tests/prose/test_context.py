"""What lies around a sentence: the block that it goes on after, and what its names refer to."""

import pytest

from gec_lsp.checking.findings import place
from gec_lsp.config.ignored import key_of
from gec_lsp.core.edit import Edit
from gec_lsp.core.text import STAND_IN
from gec_lsp.prose.formats.table import sentences
from gec_lsp.prose.masks import unmasked
from tests.support.fixing import corrected, found

CAPITALS = {"^you": "You", "^where": "Where"}


@pytest.mark.parametrize(
    ("format", "source"),
    [
        ("markdown", "By running\n\n```\ntool\n```\n\nyou start it."),
        ("markdown", "If you have:\n\n- A key.\n- A door.\n\nyou can go in."),
        ("markdown", "The loss is as follows.\n\n$$\na\n$$\n\nwhere it ends."),
        ("restructuredtext", "With this flag::\n\n    tool\n\nyou start it."),
        ("restructuredtext", "With\n\n.. math::\n\n   a\n\nyou start it."),
        ("restructuredtext", "1. Take the road on which\nyou came."),
        ("restructuredtext", "1. Take the road, and so also\nyou come.\n\n2. Stop."),
        ("restructuredtext", "Take the road on which\n  you came."),
        ("latex", "With\n\\begin{verbatim}\ntool\n\\end{verbatim}\nyou start it."),
        ("latex", "With\n\n\\[ a \\]\n\nyou start it."),
        ("latex", "With\n\\begin{itemize}\\item a key,\\end{itemize}\nyou start it."),
        ("html", "<p>With</p><pre>tool</pre><p>you start it.</p>"),
        ("typst", "With\n\n```\ntool\n```\n\nyou start it."),
        ("plaintext", "By running:\n\n    make all\n\nyou start it."),
        ("gitcommit", "Add it\n\nBy running:\n\n    make all\n\nyou start it."),
    ],
)
def test_a_sentence_that_goes_on_takes_no_capital(format, source):
    assert any("you" in x.text or "where" in x.text for x in sentences(source, format))
    assert found(source, format, CAPITALS) == []


@pytest.mark.parametrize(
    ("format", "source"),
    [
        ("markdown", "Run it.\n\n```\ntool\n```\n\nyou are done."),
        ("markdown", "# Title\n\nyou are done."),
        ("markdown", "By running\n\n    tool\n\nit starts. you are done."),
        ("plaintext", "Dear Ann,\n\nyou are done."),
        ("plaintext", "It ran.\n\nwhere is it?"),
    ],
)
def test_a_new_sentence_still_does(format, source):
    assert len(found(source, format, CAPITALS)) == 1


@pytest.mark.parametrize(
    ("format", "source", "expected"),
    [
        ("latex", r"\Cref{tab:a} show it.", "Table 1 show it."),
        ("latex", r"As \autoref*{fig:a} and \cref{b} show.", "As Figure 1 and Section 1 show."),
        ("latex", r"Fig.~\ref{a} and \eqref{b} show.", "Fig. 1 and Equation 1 show."),
        ("latex", r"Equation~\eqref{b} hold.", "Equation 1 hold."),
        ("latex", r"\Cref{tab:a,tab:b} show it.", "X show it."),
        ("latex", r"Tables~\ref{a} and~\ref{b} show it.", "Tables X and X show it."),
        ("latex", r"Equations \eqref{a}, \eqref{b} hold.", "Equations X, X hold."),
        ("latex", r"The \cref{a} rows show it.", "The X rows show it."),
        ("latex", r"如\cref{a}所示。", "如X所示。"),
        ("restructuredtext", ":numref:`Table %s <tab-a>` show it.", "Table 1 show it."),
        ("restructuredtext", "So :eq:`a` hold for :ref:`b`.", "So Equation 1 hold for X."),
        ("typst", "Note that @fig:a show it.", "Note that Figure 1 show it."),
        ("typst", "#ref(<tab-a>) and @b show it. <b>", "Table 1 and Section 1 show it."),
        ("typst", "@smith show it.", "X show it."),
        ("go", "// Keys returns them.\nfunc (s *Store) Keys() {}", "X returns them."),
        ("go", "// A Set holds them.\ntype Set struct{}", "A X holds them."),
        ("go", "// Package stores is small.\npackage stores", "Package X is small."),
        ("go", "// Keys also sorts them.\nvar Keys int", "X also sorts them."),
        ("go", "// Close the file.\nfunc Close() {}", "Close the file."),
        ("go", "// Keys is sorted.\nfunc Values() {}", "Keys is sorted."),
        ("rust", "/// Options holds them.\npub struct Options;", "X holds them."),
        ("typescript", "/** items lists them. */\nfunction items() {}", "X lists them."),
        ("python", 'class Rules:\n    """Rules holds them."""', "X holds them."),
    ],
)
def test_what_an_engine_sees_of_a_name(format, source, expected):
    assert [x.text.replace(STAND_IN, "X") for x in sentences(source, format)] == [expected]


@pytest.mark.parametrize(
    ("fixes", "expected"),
    [
        ({"show": "shows"}, r"So \Cref{tab:a} shows it."),
        ({"(?<=1)": ","}, r"So \Cref{tab:a}, show it."),
        ({"Table": "Tables"}, None),
        ({"1 show": "shows"}, None),
        ({"(?<=Table)": " no."}, None),
    ],
)
def test_no_finding_touches_a_reference(fixes, expected):
    source = r"So \Cref{tab:a} show it."
    assert corrected(source, "latex", fixes) == (expected or source)
    assert len(found(source, "latex", fixes)) == bool(expected)


def test_a_message_names_a_reference_as_it_is_written():
    source = r"\Cref{tab:a} show it."
    edit = Edit(8, 12, ("shows",), "R:VERB:SVA", "‘Table 1’ is singular.", 1, governor_end=7)
    (finding,) = place(source, *sentences(source, "latex"), [edit])
    assert finding.message == r"‘\Cref{tab:a}’ is singular."


@pytest.mark.parametrize(
    ("format", "source", "stored"),
    [
        ("latex", r"\Cref{tab:a} has teh \cref{b} too.", f"{STAND_IN} has teh {STAND_IN} too."),
        ("go", "// Keys holds teh rest.\nfunc Keys() {}", "Keys holds teh rest."),
    ],
)
def test_a_mask_leaves_the_key_of_an_ignored_finding(format, source, stored):
    def edit(text):
        return Edit(text.index("teh"), text.index("teh") + 3, ("the",), "R:SPELL", "", 1)

    (sentence,) = sentences(source, format)
    assert sentence.text != stored
    assert key_of(*unmasked(edit(sentence.text), sentence)) == key_of(edit(stored), stored)
