"""Each limit that the manual states, on both of its sides."""

import json

import pytest

from gec_lsp.checking import cache
from gec_lsp.checking.document import LARGEST_DOCUMENT, TOO_LARGE
from gec_lsp.prose.sentences import LONGEST
from tests.support.common import ROOT, run
from tests.worker.test_worker import FAULTY


@pytest.fixture
def check(tmp_path):
    """The real command. Its worker's one fix for a sentence's first letter is the sentence."""
    command = json.dumps([*FAULTY, str(tmp_path)])
    (tmp_path / "gec-lsp.toml").write_text(f"cache = false\nworker_command = {command}")

    def checked(text, format="plaintext"):
        flags = ["--format", "json", "--input-format", format]
        _, output, errors = run("check", *flags, "-", stdin=text.encode(), GEC_LSP_CONFIG=tmp_path)
        refusals = [line for line in errors.splitlines() if line.startswith("gec-lsp: ")]
        return [row["replacements"][0] for row in json.loads(output)], refusals

    return checked


def test_the_manual_states_them():
    limits = (ROOT / "docs/usage.md").read_text("utf-8").partition("## Limits")[2]
    assert f"| {LARGEST_DOCUMENT:,} characters" in limits and f"| {LONGEST} characters" in limits
    assert f"{cache.IN_MEMORY:,} sentences" in limits and f"{cache.ON_DISK:,} sentences" in limits


def test_the_largest_document_is_checked_to_its_end_and_a_larger_is_refused(check):
    text = "\nThe end.".rjust(LARGEST_DOCUMENT, "-")
    assert check(text) == (["The end."], [])
    assert check(f"-{text}") == ([], [f"gec-lsp: -: {TOO_LARGE}"])


def test_the_longest_sentence_is_whole_and_a_longer_one_loses_no_word(check):
    longest = ("It goes on " * LONGEST)[: LONGEST - 2] + "s."
    longer = " ".join(f"Part {x} goes on," for x in range(500)) + " So it ends."
    (whole, *pieces), _ = check(f"{longest}\n\n{longer}")
    assert (whole, " ".join(pieces)) == (longest, longer)
    assert all(len(x) <= LONGEST and x[-1] in ",." for x in pieces)


def test_markup_nests_to_any_depth(check):
    assert check("> " * 20_000 + "It is deep.", "markdown") == (["It is deep."], [])


def test_the_sentences_in_memory_are_the_most_recently_checked(monkeypatch):
    monkeypatch.setattr(cache, "IN_MEMORY", 2)
    held = cache.Cache(None)
    held.hold({"a": (), "b": ()})
    held.recall(["a"])
    held.hold({"c": ()})
    assert held.recall("abc").keys() == {"a", "c"}
