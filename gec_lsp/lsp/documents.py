"""The server's copy of an open document."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from lsprotocol import types

from gec_lsp.lsp.positions import to_span
from gec_lsp.prose.formats import format_of
from gec_lsp.text import LineIndex, replace


@dataclass(frozen=True)
class Document:
    """One version of it. Work on a version is never disturbed by the next."""

    uri: str
    version: int
    format: str | None  # None: a kind of file that is not checked.
    lines: LineIndex

    @classmethod
    def opened(cls, item: types.TextDocumentItem) -> "Document":
        format = format_of(unquote(urlsplit(item.uri).path), item.language_id)
        return cls(item.uri, item.version, format, LineIndex(item.text))

    def changed(
        self, version: int, changes: Iterable[types.TextDocumentContentChangeEvent], encoding: str
    ) -> "Document":
        lines = self.lines
        for change in changes:
            text = change.text
            if isinstance(change, types.TextDocumentContentChangePartial):
                text = replace(lines.text, [(to_span(lines, change.range, encoding), text)])
            lines = LineIndex(text)
        return Document(self.uri, version, self.format, lines)
