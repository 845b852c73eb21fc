"""The table of formats. A new one is a module with `passages`, and a row here."""

import re
from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import NamedTuple

from gec_lsp.prose import markdown, plain
from gec_lsp.prose.passage import Passage
from gec_lsp.prose.sentences import split


class Format(NamedTuple):
    passages: Callable[[str], Iterator[Passage]]
    language_ids: tuple[str, ...]
    suffixes: tuple[str, ...]


FORMATS = {
    "plaintext": Format(plain.passages, ("plaintext", "text", "txt"), (".txt", ".text")),
    "markdown": Format(
        markdown.passages, ("markdown", "gfm"), (".md", ".markdown", ".mdown", ".mkd")
    ),
}

# An editor may hold half of a surrogate pair, which no encoding can carry to a parser.
_SURROGATE = re.compile("[\ud800-\udfff]")


def format_of(name: str, language_id: str = "") -> str | None:
    """From the editor's language id, else from the file's name."""
    suffix = PurePath(name).suffix.lower()
    by_id = (key for key, row in FORMATS.items() if language_id in row.language_ids)
    by_name = (key for key, row in FORMATS.items() if suffix in row.suffixes)
    return next(by_id, None) or next(by_name, None)


def sentences(source: str, format: str) -> list[Passage]:
    passages = FORMATS[format].passages(_SURROGATE.sub("\N{REPLACEMENT CHARACTER}", source))
    return [sentence for passage in passages if passage.text for sentence in split(passage)]
