import difflib
import random
from itertools import pairwise
from pathlib import Path

import pytest

from gec_lsp.cli.files import inputs
from gec_lsp.cli.files.fixes import apply_fixes
from gec_lsp.cli.files.patches import patch, readable_patch
from gec_lsp.core.text import Span
from tests.support.command_line import call, write
from tests.support.common import random_text

# In UTF-16, one of the bytes of 上 is a line feed's.
PIECES = ["a", "b ", "上", "中", "\n", "\n", "\n\n\n\n", "\r\n"]


def text(rng, longest):
    return "".join(x for x in random_text(rng, longest, PIECES) if x in "".join(PIECES))


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-16-be", "iso2022_jp"])
def test_a_patch_of_any_fixes_applies(project, codec):
    rng, patches, expected = random.Random(0), b"", {}
    for name in (f"{number}.txt" for number in range(150)):
        data = f"a{text(rng, 60)}".encode(codec)
        old = inputs.decode(str(write(name, data)), data, codec)
        cuts = sorted(rng.choices(range(len(old.text) + 1), k=rng.randint(0, 8)))
        spans = [Span(*pair) for pair in pairwise(cuts) if pair[0] < pair[1] and rng.random() < 0.6]
        fixes = [(span, text(rng, 2)) for span in spans]
        new = apply_fixes(old, fixes)
        patches += patch(old, new, fixes)
        expected[name] = new.data
    call("git", "apply", "--whitespace=nowarn", input=patches)
    assert {name: Path(name).read_bytes() for name in expected} == expected


def test_it_is_the_usual_diff_but_needs_no_search(project, monkeypatch):
    data = "".join(f"Line {number:02} is x\n" for number in range(40)).encode()
    old = inputs.decode("a.md", data)
    fixes = [(Span(13 * line + 11, 13 * line + 12), "y") for line in (0, 1, 8, 16, 39)]
    new = apply_fixes(old, fixes)
    versions = (x.text.splitlines(keepends=True) for x in (old, new))
    usual = "".join(difflib.unified_diff(*versions, "a/a.md", "b/a.md"))
    monkeypatch.delattr(difflib, "SequenceMatcher")
    assert patch(old, new, fixes).decode() == readable_patch(old, new, fixes) == usual
