import random
import re

import pytest
from lsprotocol import types

from gec_lsp.core.text import LineIndex, Span
from gec_lsp.lsp.documents import Document
from gec_lsp.lsp.positions import to_offset, to_ranges, to_span
from tests.support.common import random_text

ENCODINGS = ["utf-8", "utf-16", "utf-32"]


def editor_position(text, offset, encoding):
    """The specification's rule, written without the server's code."""
    *above, line = re.split(r"\r\n|\r|\n", text[:offset])
    sizes = {
        "utf-8": len(line.encode()),
        "utf-16": len(line) + sum(ord(x) > 0xFFFF for x in line),
        "utf-32": len(line),
    }
    return types.Position(len(above), sizes[encoding])


def random_span(rng, text):
    places = [i for i in range(len(text) + 1) if not (i and text[i - 1 : i + 1] == "\r\n")]
    return Span(*sorted(rng.choices(places, k=2)))


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_ranges_convert_to_positions_and_back(encoding):
    rng = random.Random(1)
    for _ in range(1000):
        text = random_text(rng, 30)
        lines, spans = LineIndex(text), [random_span(rng, text) for _ in range(3)]
        for span, converted in zip(spans, to_ranges(lines, spans, encoding), strict=True):
            assert converted == types.Range(*(editor_position(text, x, encoding) for x in span))
            assert to_span(lines, converted, encoding) == span


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_the_servers_copy_equals_the_editors(encoding):
    rng = random.Random(2)
    for _ in range(150):
        text = random_text(rng, 30)
        document = Document.opened(types.TextDocumentItem("file:///a.md", "markdown", 0, text))
        for version in range(1, 10):
            changes = []
            for _ in range(rng.randint(1, 3)):
                (start, end), typed = random_span(rng, text), random_text(rng, 6)
                if rng.random() < 0.05:
                    changes.append(types.TextDocumentContentChangeWholeDocument(text := typed))
                    continue
                where = types.Range(*(editor_position(text, x, encoding) for x in (start, end)))
                changes.append(types.TextDocumentContentChangePartial(where, typed))
                text = text[:start] + typed + text[end:]
            document, _ = document.changed(version, changes, encoding)
            assert (document.lines.text, document.version) == (text, version)


@pytest.mark.parametrize(
    ("line", "character", "offset"), [(0, 99, 3), (0, 2, 1), (1, 0, 5), (7, 0, 6)]
)
def test_a_position_that_is_nowhere_goes_to_the_nearest_place(line, character, offset):
    assert to_offset(LineIndex("a😀b\r\nc"), types.Position(line, character), "utf-16") == offset


def test_half_a_surrogate_pair_is_one_unit():
    assert to_ranges(LineIndex("\ud83dab"), [Span(0, 2)], "utf-16")[0].end == types.Position(0, 2)
