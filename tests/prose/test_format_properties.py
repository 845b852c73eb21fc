import json
import random
import re
from itertools import chain, pairwise, product

import pytest
from markdown_it import MarkdownIt

from gec_lsp.checking.findings import place
from gec_lsp.core.edit import Edit
from gec_lsp.core.errors import CheckError
from gec_lsp.core.text import STAND_IN
from gec_lsp.prose.formats import runs
from gec_lsp.prose.formats.table import FORMATS, sentences
from gec_lsp.prose.normalisation import folded
from tests.prose import test_formats, test_more_formats
from tests.support.common import AWKWARD, fixed, random_text

# In a message with headers, a character may be encoded. `test_planted_mistakes` has those.
ROWS = [
    x
    for x in test_formats.ROWS + test_more_formats.ROWS
    if not re.search(r"Content-Type|=\?", x[1])
]
MAIN = ["plaintext", *dict.fromkeys(format for format, _, _ in ROWS)]
PIECES = [
    *AWKWARD,
    *"*_`#>|[](){}<$\\-%@:;=&~\"'。，",
    *'``` &amp; &#x20; <!-- --> <kbd> // /* */ -- ^[ \ud800 """'.split(),
    *r"$$ \( \) !!! ~~ <p> </p> <sup> <br> :a: --- [!a]".split(),
    *["word ", "Some more words. "] * 6,
]


def sources(format, count):
    """Noise, and the format's examples with noise put in and parts cut out."""
    rng = random.Random(format)
    examples = [source for name, source, _ in ROWS if name == format] or [x[1] for x in ROWS]
    for _ in range(count):
        yield random_text(rng, 40, PIECES)
        source = "\n".join(rng.choices(examples, k=2))
        for _ in range(rng.randint(1, 5)):
            at = rng.randint(0, len(source))
            source = source[:at] + random_text(rng, 2, PIECES) + source[at + rng.randint(0, 4) :]
        yield source


def assert_maps_back(source, format):
    spans = []
    for sentence in sentences(source, format):
        assert sentence.text == " ".join(sentence.text.split()), source
        assert sentence.starts == sorted(sentence.starts), source
        masks = {sentence.source_span(span) for span, _ in sentence.masked}
        for character, start, end in zip(
            sentence.text, sentence.starts, sentence.ends, strict=True
        ):
            assert 0 <= start < end <= len(source)
            if character.isalpha() and source[start] != "&" and (start, end) not in masks:
                assert folded(character) in folded(source[start:end]), source
                spans += [(start, end)] * (spans[-1:] != [(start, end)])  # A ligature is one.
    assert all(a[1] <= b[0] for a, b in pairwise(sorted(spans))), source


def assert_fixes_spare_markup(source, format, rng):
    """Random edits of words and of the spaces between them may change nothing else."""
    findings, prose = [], set()
    for sentence in sentences(source, format):
        edits = []
        for words in re.finditer(r"[^\W_]+(?: [^\W_]+)?", sentence.text):
            start, end, fix = rng.choice(
                [(*words.span(), "zz"), (*words.span(), ""), (words.end(), words.end(), " zz")]
            )
            edits.append(Edit(start, end, (fix,), "R:OTHER", "", 1.0))
        findings += place(source, sentence, edits)
        if sentence.in_grid:  # Its fixes reach to the wall. A test with docutils holds those.
            prose.update(x for finding in findings for x in range(finding.start, finding.end))
        for character, start, end in zip(
            sentence.text, sentence.starts, sentence.ends, strict=True
        ):
            written = folded(source[start:end]).strip(" \t")
            if character != STAND_IN and written == folded(character).strip():
                prose.update(range(start, end))
    prose.update(offset for offset, character in enumerate(source) if not folded(character))
    for finding in findings:
        assert not finding.replacements or prose >= set(range(finding.start, finding.end)), source
    assert re.findall("\r|\n", fixed(source, findings)) == re.findall("\r|\n", source), source


@pytest.mark.parametrize("format", MAIN)
def test_any_text_maps_back_and_keeps_its_markup(format):
    rng = random.Random(1)
    for source in sources(format, 300 if format in FORMATS[:7] else 40):
        assert_maps_back(source, format)
        assert_fixes_spare_markup(source, format, rng)


def test_so_does_text_in_every_other_language():
    rng = random.Random(1)
    for format in (x for x in FORMATS if x != "jupyter"):
        for source in sources(format, 2):
            assert_maps_back(source, format)
            assert_fixes_spare_markup(source, format, rng)


# What holds a paragraph, and what stands before each of its later lines.
PARAGRAPHS = {
    "plaintext": [("{}", "")],
    "markdown": [("{}", ""), ("1. A.\n\n    - {}", "      "), ("> {}", "> ")],
    "mdx": [("<Note>\n  {}\n</Note>", "  ")],
    "restructuredtext": [("{}\n\n  A quote.", ""), (".. note::\n\n   {}", "   ")],
    "asciidoc": [("{}", ""), ("* {}", "")],
    "org": [("{}", ""), ("- {}", "  ")],
    "latex": [("{}", "")],
    "typst": [("{}", ""), ("#box[\n  {}\n]", "  ")],
    "html": [("<p>{}</p>", "  ")],
    "gitcommit": [("A subject\n\n{}", "")],
    "mail": [("To: a@b\n\n{}", "")],
    "jupyter": [("{}", "")],
    "python": [
        ("# {}", "# "),
        ('def f():\n    """' + "Long.\n\n    " * 40 + '{}\n    """', "    "),
    ],
    "c": [("/* {}\n */", " * ")],
}
OPENERS = "> # 1. 1) - + * = == | : :: .. . / // --- === @a a. NOTE: [1]: 2".split()


def planted(sentence, rng):
    """Each "zap" is at a line's start or end. It goes, or a word or a mark comes beside it."""
    for word in re.finditer(r"zap (?=\S)| zap\b", sentence.text):
        start, end = word.span()
        edge = (start, start, "zz ") if word[0][0] == "z" else (end, end, rng.choice(",;"))
        *span, fix = rng.choice([(start, end, ""), (start, end, ""), edge])
        yield Edit(*span, (fix,), "U:OTHER", "", 1.0)


def marks(source, format):
    return re.sub(
        rf"[A-Za-z\s,;:{STAND_IN}]", "", "".join(x.text for x in sentences(source, format))
    )


def blocks(source):
    tokens = MarkdownIt().parse(source)
    return [(x.type, [y.type for y in x.children or () if y.type != "text"]) for x in tokens]


@pytest.mark.parametrize("format", PARAGRAPHS)
def test_a_fix_at_the_start_or_end_of_a_line_leaves_the_structure(format):
    rng, made = random.Random(0), 0
    # In a comment, a bar is no markup, but it makes a line that gets shorter look like code.
    openers = [x for x in OPENERS if x != "|" or format not in ("c", "python")]
    for (holder, margin), opener in product(PARAGRAPHS[format], openers * 2):
        lead, rest = rng.choice([("zap ", ""), ("zap ", " Then zap"), ("zap zap ", " Then we go")])
        lines = ["We all set the limit of", lead + opener + rest, "and we stop at zap"]
        source = holder.format(f"\n{margin}".join(lines)).replace("\n", rng.choice(["\n", "\r\n"]))
        if format == "jupyter":
            source = json.dumps({"cells": [{"cell_type": "markdown", "source": source}]})
        found = [place(source, x, list(planted(x, rng))) for x in sentences(source, format)]
        after = fixed(source, chain(*found))
        made += after != source
        assert marks(after, format) == marks(source, format), (source, after)
        assert format != "markdown" or blocks(after) == blocks(source), (source, after)
    assert made > len(OPENERS)


@pytest.mark.parametrize(
    ("format", "source", "expected"),
    [
        ("latex", r"\emph{cat} $cat$ \ref{cat} % cat", r"\emph{dog} $cat$ \ref{cat} % cat"),
        ("html", "<b id=cat>cat</b> <tt>cat</tt>", "<b id=cat>dog</b> <tt>cat</tt>"),
        ("typst", '#link("cat")[cat] `cat` <cat>', '#link("cat")[dog] `cat` <cat>'),
        ("restructuredtext", "`cat <cat>`_ :cat:`cat`", "`dog <cat>`_ :cat:`cat`"),
        ("gitcommit", "cat: cat\r\n# cat\r\n", "cat: dog\r\n# cat\r\n"),
        ("java", "/** @param cat cat\r\n */ cat", "/** @param cat dog\r\n */ cat"),
    ],
)
def test_a_word_is_fixed_only_where_it_is_prose(format, source, expected):
    (sentence,) = sentences(source, format)
    edits = [Edit(*x.span(), ("dog",), "R:NOUN", "", 1) for x in re.finditer("cat", sentence.text)]
    assert fixed(source, place(source, sentence, edits)) == expected


@pytest.mark.parametrize(
    ("format", "opener", "closer"),
    [
        ("markdown", "> ", ""),
        ("markdown", "- ", ""),
        ("latex", r"\emph{", "}"),
        ("latex", r"\footnote{", "}"),
        ("html", "<div><b>", "</b></div>"),
        ("typst", "#box(f[", "])"),
        ("restructuredtext", "- ", ""),
    ],
)
def test_prose_is_found_at_any_depth(format, opener, closer):
    source = opener * 5000 + "It is deep." + closer * 5000
    assert [x.text for x in sentences(source, format)] == ["It is deep."]


@pytest.mark.parametrize("language", ["python", "javascript"])
def test_a_lexer_that_takes_too_long_is_refused(monkeypatch, language):
    monkeypatch.setattr(runs, "_SECONDS", -1)
    with pytest.raises(CheckError, match="over the limit of"):
        sentences("# A comment.", language)
