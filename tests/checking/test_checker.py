import os
import signal
import subprocess
import sys

import pytest

from gec_lsp import Checker, CheckError
from gec_lsp.checking.document import LARGEST_DOCUMENT, DocumentCheck
from gec_lsp.checking.workers import CachedWorker
from gec_lsp.config.settings import Settings
from tests.support.common import fixed


@pytest.mark.parametrize(
    ("text", "correction", "code"),
    [
        ("My brother live in a small town.", "My brother lives in a small town.", "R:VERB:SVA"),
        ("She is an teacher.", "She is a teacher.", "R:DET"),
        ("She wants to be doctor.", "She wants to be a doctor.", "M:DET"),
        ("We have two dog and a cat.", "We have two dogs and a cat.", "R:NOUN:NUM"),
        ("It was a beautifull day.", "It was a beautiful day.", "R:SPELL"),
        ("“Björk’s songs is great,” he said.", "“Björk’s songs are great,” he said.", "R:VERB:SVA"),
        ("These files is in  the ~ folder.", "These files are in  the ~ folder.", "R:VERB:SVA"),
        ("🙂 These  files\r\nis too big.", "🙂 These  files\r\nare too big.", "R:VERB:SVA"),
    ],
)
def test_mistakes_are_fixed_and_nothing_else_changes(checker, text, correction, code):
    (finding,) = checker.check(text)
    assert (fixed(text, [finding]), finding.code) == (correction, code)
    assert 0 < finding.confidence < 1


@pytest.mark.parametrize(
    "text",
    [
        "",
        "The server sends a response to each request.",
        "## Installing from source\n\n- No daemon\n- Small binaries",
        "Pass an `int` or a `URL` to the [parser](a.md).",
        "The neighbours apologised for the colour of the fence.",
        "We deploy nginx with systemd on 3 hosts.",
        "Nous avons mangé une pomme hier soir.",
        "\0\ud800 ▁ <pad> </s> \u0301",
    ],
)
def test_correct_text_is_left_alone(checker, text):
    assert checker.check(text, format="markdown") == []


@pytest.mark.parametrize(
    ("text", "word"),
    [
        pytest.param(
            "I want to by a new pair of shoos.",
            "shoes",
            marks=pytest.mark.xfail(reason="a known miss: it is found only at high sensitivity"),
        ),
        ("She wore a red dres to the party.", "dress"),
    ],
)
def test_a_spelling_is_chosen_in_context(checker, text, word):
    assert (word,) in [finding.replacements[:1] for finding in checker.check(text)]


def test_higher_sensitivity_only_adds_findings(checker):
    text = "In my opinion peoples should to use bus more often because is cheap and good to nature."
    with Checker(sensitivity="low") as low, Checker(sensitivity="high") as high:
        found = [{x.message for x in each.check(text)} for each in (low, checker, high)]
    assert found[0] <= found[1] <= found[2] != found[0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Checker(sensitivity="loud"), "low, normal or high"),
        (lambda: Checker(english_pack="nowhere"), "learner, open, or a pack's folder"),
        (lambda: Checker().check("a", format="pdf"), "plaintext, markdown"),
        (lambda: Checker().check("a" * (LARGEST_DOCUMENT + 1)), "over the limit"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(CheckError, match=message):
        call()


def test_only_new_sentences_go_to_the_worker_and_in_batches(monkeypatch):
    batches = []

    def correct(self, pack, texts, report):
        batches.append(texts)
        return [()] * len(texts)

    monkeypatch.setattr("gec_lsp.worker.client.Worker.correct", correct)
    worker = CachedWorker("learner")
    lines = [f"This is line {x}." for x in range(worker.batch + 1)]
    for text in (lines * 2, ["A new one.", *lines]):
        DocumentCheck(worker, " ".join(text), "plaintext").finish(print)
    assert batches == [lines[:-1], lines[-1:], ["A new one."]]


def test_a_dead_worker_is_replaced_and_close_ends_it(checker):
    with Checker() as own:
        own.check("The first sentence is fine.")
        first = own._workers.of("en", Settings(cache=False))._backend._worker._process
        os.kill(first.pid, signal.SIGKILL)
        first.wait()
        assert own.check("She is an teacher.") == checker.check("She is an teacher.")
        second = own._workers.of("en", Settings(cache=False))._backend._worker._process
    assert second.poll() is not None


def test_the_calling_process_loads_no_numerical_library(checker):
    script = (
        "import sys, gec_lsp, gec_lsp.cli.main, gec_lsp.lsp.server;"
        "assert gec_lsp.Checker().check('She is an teacher.');"
        "assert not {'numpy', 'onnxruntime', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
