"""Fixes that would harm what is around them: links, tables and quotes."""

import pytest

from tests.support.fixing import corrected, found

FIXES = {r"\ba(?= egg)": "an", r"\ban(?= dog)": "a", r"\bteh\b": "the", r"\busers$": "users'"}


@pytest.mark.parametrize(
    ("format", "source"),
    [
        ("markdown", "[Go](#boil-a-egg)\n\n## Boil a egg\n"),
        ("markdown", "Boil a *egg*!\n====\n\n[go]: README.md#boil-a-egg-1\n"),
        ("markdown", '## 2. Boil a egg in `a_pan`\n\n<a href="#2-boil-a-egg-in-a_pan">Go</a>'),
        ("markdown", "## Sauté a egg\n\n[Go](#saut%C3%A9-a-egg)"),
        ("markdown", "## [Boil](http://b.c/d) a egg\n\nSee [[#Boil a egg]]."),
        ("markdown", "## Boil a egg\n\nSee [Boil a egg]."),
        ("restructuredtext", "Boil a egg\n===============\n\nSee `boil a\negg`_."),
        ("restructuredtext", "Boil a egg\n===============\n\nSee `this <Boil a egg_>`_."),
        ("restructuredtext", "Boil a egg\n===============\n\nSee `this <#boil-a-egg>`__."),
        ("restructuredtext", "Boil a egg\n===============\n\nSee :ref:`it <cook:Boil a egg>`."),
        ("restructuredtext", "Boil a egg\n===============\n\n.. _other: `Boil a egg`_"),
        ("restructuredtext", "teh\n===\n\nSee teh_."),
        ("restructuredtext", ".. glossary::\n\n   a egg\n      Food.\n\nSee :term:`a egg`."),
        ("html", "<img alt='Shoes of the users'>"),
        ("python", "'''For the users'''"),
        ("restructuredtext", "+-------+\n| a egg |\n+-------+"),
        ("restructuredtext", "+----------------+\n| an dog. Later. |\n+----------------+"),
    ],
)
def test_a_fix_is_withheld(format, source):
    assert [finding.replacements for finding in found(source, format, FIXES)] == [()]


@pytest.mark.parametrize(
    ("format", "source"),
    [
        ("markdown", "## Boil a egg\n\n[Go](#other)"),
        ("markdown", "## Boil a egg {#boil-a-egg}\n\n[Go](#boil-a-egg)"),
        ("markdown", "Boil a egg\n\n[Go](#boil-a-egg)"),
        ("restructuredtext", "Boil a egg\n===========\n\nSee ``Boil a egg`_`` and `Other`_."),
        ("restructuredtext", ".. _boil-a-egg:\n\nBoil a egg\n===========\n\n:ref:`boil-a-egg`"),
        ("html", '<img alt="Boil a egg">'),
    ],
)
def test_a_fix_that_harms_nothing_is_made(format, source):
    assert corrected(source, format, FIXES) == source.replace("a egg", "an egg", 1)


def test_a_links_text_stays_if_another_link_goes_by_it():
    source = "See `a egg <http://b.c>`_, and again `a egg`_."
    assert corrected(source, "restructuredtext", FIXES) == source


GRID = """\
+----------------+----------+-----+
| Boil a egg     | 鸡蛋 teh | teh |
+================+==========+=====+
| We saw an      | It is *an dog*.|
| dog, a | teh.  +----------+-----+
|                | - a egg  | a   |
| ::             |          |     |
|                |          |     |
|   a egg        |          |     |
+----------------+----------+-----+
"""
FIXED_GRID = """\
+----------------+----------+-----+
| Boil an egg    | 鸡蛋 the | the |
+================+==========+=====+
| We saw a       | It is *a dog*. |
| dog, a | the.  +----------+-----+
|                | - an egg | a   |
| ::             |          |     |
|                |          |     |
|   a egg        |          |     |
+----------------+----------+-----+
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_grid_keeps_its_walls(line_end):
    source, expected = (x.replace("\n", line_end) for x in (GRID, FIXED_GRID))
    assert corrected(source, "restructuredtext", FIXES) == expected


def test_of_two_fixes_on_a_cells_line_the_last_takes_the_padding():
    source = "+-------------------+\n| a egg, an dog     |\n+-------------------+"
    once = corrected(source, "restructuredtext", FIXES)
    assert "| a egg, a dog      |" in once
    assert "| an egg, a dog     |" in corrected(once, "restructuredtext", FIXES)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (
            "==========  =====\nBoil a egg  a egg\n==========  =====",
            "==========  =====\nBoil a egg  an egg\n==========  =====",
        ),
        ("Boil a egg  a egg\n----------  -----\nBoil a egg  a egg", None),
    ],
)
def test_a_table_in_a_docstring_keeps_its_columns(table, expected):
    frame = '"""Cook.\n\n{}\n\nThen eat {} egg.\n"""'
    assert corrected(frame.format(table, "a"), "python", FIXES) == frame.format(
        expected or table, "an"
    )


@pytest.mark.parametrize(
    ("format", "heading"),
    [
        ("markdown", "## Boil *a* egg"),
        ("markdown", "Boil a egg\n---"),
        ("markdown", "<h2>Boil a egg</h2>"),
        ("mdx", "## Boil a egg"),
        ("html", "<h2>Boil a egg<br>Now</h2>"),
        ("restructuredtext", "Boil a egg\n==============="),
        ("asciidoc", "== Boil a egg"),
        ("org", "* Boil a egg"),
        ("typst", "= Boil a egg"),
        ("latex", "\\section{Boil a egg}"),
    ],
)
def test_a_headings_fix_is_offered_but_never_safe(format, heading):
    findings = found(f"{heading}\n\nBoil a egg.\n", format, FIXES)
    assert [(x.replacements, x.safe) for x in findings] == [(("an",), False), (("an",), True)]
