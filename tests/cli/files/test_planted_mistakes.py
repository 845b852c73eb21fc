"""`--fix` over documents with mistakes in their prose and in their code mends the prose alone."""

import email
import email.policy
import json
import random
from email.message import EmailMessage
from pathlib import Path

import nbformat
import pytest

from gec_lsp.worker.client import Worker
from tests.support import fake_model
from tests.support.command_line import write
from tests.support.templates import BLOCKS, document, planted

SUFFIXES = {"mdx": ".mdx", "markdown": ".md", "asciidoc": ".adoc", "org": ".org", "mail": ".eml"}


@pytest.fixture
def fix(gec, monkeypatch):
    """From the bytes of some files to what `--fix` makes of them."""
    monkeypatch.setattr(Worker, "correct", fake_model.correct)

    def run(suffix, contents):
        paths = [write(f"docs/{number}{suffix}", x) for number, x in enumerate(contents)]
        status, _, errors = gec("check", "--fix", "--unsafe-fixes", "docs")
        assert status < 2, errors
        return [path.read_bytes() for path in paths]

    return run


@pytest.mark.parametrize("format", SUFFIXES)
def test_in_a_document(fix, format):
    rng = random.Random(format)
    pairs = [planted(rng, f"{block}\n") for block in BLOCKS[format]]
    pairs += [document(rng, format) for _ in range(20)]
    pairs += [[f"\ufeff{x}".replace("\n", "\r\n") for x in document(rng, format)] for _ in range(5)]
    wrong, right = zip(*pairs, strict=True)
    for found, expected in zip(fix(SUFFIXES[format], wrong), right, strict=True):
        assert found.decode() == expected


def notebooks(rng):
    """One with mistakes, and the same with its prose mended."""
    cells, (unread, _) = [], planted(rng, "§\n")
    output = nbformat.v4.new_output("display_data", {"text/markdown": unread})
    for number in range(rng.randint(1, 5)):
        kind = rng.choice(["markdown", "code", "raw"])
        sources = document(rng, "python" if kind == "code" else "markdown")
        cell = {"cell_type": kind, "id": str(number), "metadata": {"source": unread}}
        cell |= {"execution_count": None, "outputs": [output]} if kind == "code" else {}
        lines = rng.random() < 0.7
        sources = sources[:1] * 2 if kind == "raw" else sources
        cells.append([cell | {"source": x.splitlines(True) if lines else x} for x in sources])
    style = {"indent": rng.choice([None, 1]), "ensure_ascii": rng.random() < 0.5}
    rest = {"metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    return [json.dumps({"cells": x} | rest, **style) for x in zip(*cells, strict=True)]


def test_in_a_notebook(fix):
    rng = random.Random(1)
    wrong, right = zip(*(notebooks(rng) for _ in range(25)), strict=True)
    for found, expected in zip(fix(".ipynb", wrong), right, strict=True):
        assert found.decode() == expected
        nbformat.validate(json.loads(found))


def messages(rng):
    charset = rng.choice(["utf-8", "utf-8", "gb18030"])
    encoding = rng.choice(["quoted-printable"] * 2 + ["8bit"] * (charset == "utf-8"))
    policy = email.policy.default.clone(max_line_length=76, linesep=rng.choice(["\n", "\r\n"]))
    (unread, _), texts = planted(rng, "§\n"), document(rng, "mail")
    pages = planted(rng, '<p title="§">¶ ¶</p>\n<blockquote>§</blockquote>\n')
    subjects, nested = ["Open teh door", "Open the door"], rng.random() < 0.6
    for subject, text, page in zip(subjects, texts, pages, strict=True):
        message = EmailMessage(policy)
        message["Subject"], message["X-Note"] = subject, subjects[0]
        message.set_content(f"{text}\n-- \n{unread}", charset=charset, cte=encoding)
        if nested:
            message.add_alternative(page, subtype="html", charset=charset, cte=encoding)
            message.add_attachment(unread, filename="a.txt", cte="quoted-printable")
        yield message.as_bytes()


def contents(data):
    message = email.message_from_bytes(data, policy=email.policy.default)
    assert not any(x.defects for x in message.walk())
    parts = [x.get_content() for x in message.walk() if not x.is_multipart()]
    return message["Subject"], message["X-Note"], parts


def test_in_a_message_with_encoded_parts(fix):
    rng = random.Random(1)
    wrong, right = zip(*(messages(rng) for _ in range(30)), strict=True)
    for found, old, expected in zip(fix(".eml", wrong), wrong, right, strict=True):
        assert contents(found) == contents(expected)
        if b"8bit" not in old:
            assert found.isascii() and max(map(len, found.splitlines())) <= 76
            assert (b"\r" in old) == (found.count(b"\r\n") == found.count(b"\n"))


def test_the_report_names_the_cell_and_counts_in_the_file(gec, rows):
    cells = [nbformat.v4.new_code_cell("x = 1"), nbformat.v4.new_markdown_cell('A "cafe".')]
    text = nbformat.writes(nbformat.v4.new_notebook(cells=cells))
    write("a.ipynb", text)
    (row,) = rows("a.ipynb")
    assert text[row["start"] : row["end"]] == "cafe"
    where = f"a.ipynb:{row['line']}:{row['column']}: cell 2: A mistake."
    assert gec("check", "a.ipynb")[1].startswith(where)


def test_a_notebooks_outputs_do_not_count_towards_the_limit(rows):
    plot = nbformat.v4.new_output("display_data", {"image/png": "A" * 6_000_000})
    cell = nbformat.v4.new_code_cell("# Two dogs barks.", outputs=[plot])
    Path("a.ipynb").write_text(json.dumps(nbformat.v4.new_notebook(cells=[cell])))
    assert len(rows("a.ipynb")) == 1
