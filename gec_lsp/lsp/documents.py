"""The server's copy of an open document."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from lsprotocol import types

from gec_lsp.core.text import Change, LineIndex, difference, replace
from gec_lsp.lsp.positions import to_span
from gec_lsp.prose.formats.code_names import LANGUAGES
from gec_lsp.prose.formats.jupyter import code_cell
from gec_lsp.prose.formats.table import format_of
from gec_lsp.prose.scanning import blanked


@dataclass(frozen=True)
class Document:
    """One version of it. Work on a version is never disturbed by the next."""

    uri: str
    version: int
    format: str | None  # None: a kind of file that is not checked.
    lines: LineIndex
    file: str  # The URI of its notebook if it is a cell, or else its own.

    @classmethod
    def opened(cls, item: types.TextDocumentItem, notebook: str | None = None) -> "Document":
        """It returns a document that was just opened, without its text if it is not checked."""
        name = "" if notebook else unquote(urlsplit(item.uri).path)
        format = format_of(name, item.language_id, lambda: item.text)
        lines = LineIndex(item.text if format else "")
        return cls(item.uri, item.version, format, lines, notebook or item.uri)

    @property
    def name(self) -> str:
        if self.file.startswith("vscode-scm:"):
            return "The commit message"
        return unquote(self.file.rpartition("/")[2])

    def prose(self) -> tuple[str, str]:
        """It returns the format and the text to read. A magic may change a cell's language."""
        assert self.format
        if self.uri == self.file or self.format not in LANGUAGES:
            return self.format, self.lines.text
        format, hidden = code_cell(self.lines.text, self.format)
        return (format, blanked(self.lines.text, hidden)) if format else (self.format, "")

    def changed(
        self, version: int, events: Iterable[types.TextDocumentContentChangeEvent], encoding: str
    ) -> tuple["Document", list[list[Change]]]:
        """It returns the new version, and the steps to it, each of ordered, disjoint changes.

        Editors send a fix of the whole document from its end to its start. That is one step, so
        the text is copied and indexed once, not once for each change.
        """
        lines, steps, step = self.lines, [], list[Change]()

        def change_of(event: types.TextDocumentContentChangeEvent) -> Change:
            if isinstance(event, types.TextDocumentContentChangePartial):
                return Change(to_span(lines, event.range, encoding), event.text)
            return difference(lines.text, event.text)

        for event in events:
            partial = isinstance(event, types.TextDocumentContentChangePartial)
            if step and not (partial and change_of(event).span.end < step[-1].span.start):
                steps.append(step[::-1])
                lines, step = LineIndex(replace(lines.text, step)), []
            step.append(change_of(event))
        if step:
            steps.append(step[::-1])
            lines = LineIndex(replace(lines.text, step))
        return Document(self.uri, version, self.format, lines, self.file), steps
