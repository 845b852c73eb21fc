"""`gec-lsp parse`."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import click
from rich.cells import cell_len, set_cell_size

from gec_lsp.checking.document import DocumentCheck
from gec_lsp.checking.findings import Finding
from gec_lsp.checking.workers import Workers
from gec_lsp.cli import options
from gec_lsp.cli.files import inputs
from gec_lsp.cli.reports.formats import printable
from gec_lsp.cli.reports.progress import progress
from gec_lsp.config.configuration import configure
from gec_lsp.core.errors import CheckError
from gec_lsp.core.progress import CHECKING
from gec_lsp.core.text import Span, replace
from gec_lsp.engines.english.edits.words import Parse, Word, space_before, split_words
from gec_lsp.packs.manifest import find_pack
from gec_lsp.prose.formats.table import sentences
from gec_lsp.prose.language import language_of
from gec_lsp.prose.passage import Passage

_FORMAT = "plaintext"


class Tree(NamedTuple):
    name: str
    words: Sequence[Word]
    parse: Parse

    @property
    def text(self) -> str:
        return "".join(" " * space_before(self.words, i) + x.text for i, x in enumerate(self.words))


@click.command()
@click.argument("text", default=inputs.STDIN)
@click.option(
    "--format", "style", type=click.Choice(["tree", "conllu"]), default="tree", show_default=True
)
@options.encoding
@options.settings("english_pack", "sensitivity", "dialect")
def parse(text: str, style: str, encoding: str | None, **given: object) -> None:
    """Show the dependency tree of each English sentence in TEXT, and of its correction.

    Without TEXT, or with -, it reads standard input.
    """
    if text == inputs.STDIN:
        text = inputs.load(text, encoding).text
    configuration = configure(Path.cwd(), options.layer(given | {"languages": ("en",)})).validated()
    for problem in configuration.warnings:
        click.echo(printable(f"gec-lsp: {problem}"), err=True)
    english = [x for x in sentences(text, _FORMAT) if language_of(x.text) == "en"]
    if not english:
        raise CheckError("there is no English sentence to parse")

    from gec_lsp.engines.english.engine import English  # It loads onnxruntime.

    with progress() as show:

        def report(message: str, done: float | None) -> None:
            if message != CHECKING:
                show(message, done)

        with closing(Workers()) as workers:
            findings = (
                DocumentCheck(workers, text, _FORMAT, configuration).finish(report).findings()
            )
        engine = English(find_pack(configuration.settings.pack("en")), report)
    for name, source, sentence in _versions(text, english, findings):
        tree = Tree(name, _as_written(source, sentence), engine.parse(sentence.text).parse)
        # CoNLL-U is UTF-8, whatever the console's encoding.
        click.echo(as_conllu(tree).encode() if style == "conllu" else as_tree(tree))


def _versions(
    text: str, english: Sequence[Passage], findings: Sequence[Finding]
) -> Iterator[tuple[str, str, Passage]]:
    """It yields the name, the source and the passage of each sentence, then of its correction."""
    for number, sentence in enumerate(english, 1):
        yield str(number), text, sentence
        start, end = whole = sentence.span
        fixes = [
            (Span(x.start - start, x.end - start), x.replacements[0])
            for x in findings
            if start <= x.start < end and x.replacements
        ]
        corrected = replace(whole.of(text), fixes)
        parts = sentences(corrected, _FORMAT) if fixes else []  # A fix may cut a sentence in two.
        for count, part in enumerate(parts, 1):
            yield f"{number}-corrected" + f"-{count}" * (len(parts) > 1), corrected, part


def _as_written(source: str, sentence: Passage) -> list[Word]:
    """It returns the sentence's words, with a URL or a path in place of its stand-in."""
    return [
        word._replace(text=" ".join(printable(sentence.source_span(word.span).of(source)).split()))
        for word in split_words(sentence.text)
    ]


def as_conllu(tree: Tree) -> str:
    lines, parse = [f"# sent_id = {tree.name}", f"# text = {tree.text}"], tree.parse
    for index, (word, head) in enumerate(zip(tree.words, parse.heads, strict=True)):
        glued = index + 1 < len(tree.words) and not space_before(tree.words, index + 1)
        arc = 0 if head == index else head + 1, _relation(parse, index)
        tags = parse.pos(index), parse.form(index)
        fields = index + 1, word.text, "", *tags, "", *arc, "", "SpaceAfter=No" * glued
        lines.append("\t".join(str(field) or "_" for field in fields))
    return "\n".join([*lines, ""])


def _relation(parse: Parse, index: int) -> str:
    """It returns a word's relation. Heads decide the root, where the labels disagree with them."""
    if parse.heads[index] == index:
        return "root"
    return "dep" if parse.relations[index] == "root" else parse.relations[index]


def as_tree(tree: Tree) -> str:
    """It returns the tree with a word on each line, in the sentence's order unless arcs cross."""
    rows = list(_branch(tree, next(i for i, x in enumerate(tree.parse.heads) if i == x), "", ""))
    width = max(cell_len(label) for label, _ in rows)
    lines = (
        f"{set_cell_size(label, width)}  {tree.parse.pos(i):<6}{_relation(tree.parse, i)}"
        for label, i in rows
    )
    return "\n".join([click.style(f"{tree.name}: {tree.text}", bold=True), *lines, ""])


def _branch(tree: Tree, word: int, margin: str, connector: str) -> Iterator[tuple[str, int]]:
    """It yields the lines of a word and its dependents. `connector` links it to its head."""
    dependents = [i for i, head in enumerate(tree.parse.heads) if head == word != i]
    above, below = (
        margin + ("│  " if connector in passing else "   ") * bool(connector)
        for passing in (("├─ ", "└─ "), ("├─ ", "┌─ "))
    )
    for index in (x for x in dependents if x < word):
        yield from _branch(tree, index, above, "┌─ " if index == dependents[0] else "├─ ")
    yield margin + connector + tree.words[word].text, word
    for index in (x for x in dependents if x > word):
        yield from _branch(tree, index, below, "└─ " if index == dependents[-1] else "├─ ")
